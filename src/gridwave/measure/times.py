"""The calls that give one array: `travel_time` and `nearest`. Each takes the keywords of `Map`."""

from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from gridwave.errors import InputError
from gridwave.formats.raster import Raster
from gridwave.grid.arrays import check_out, deliver, direct_target
from gridwave.grid.options import Progress, as_bound, as_workers, check_progress, result_dtype
from gridwave.measure.plan import MapArguments, Plan
from gridwave.measure.seeding import label_array, of_labels, of_sources
from gridwave.measure.steps import as_step_type, count_steps
from gridwave.measure.waves import STEPS, StepField, TimeField, field_type, fill_times
from gridwave.methods.bfs.fields import fill_labels
from gridwave.methods.layers import slices
from gridwave.methods.rounding import FLOAT64, as_time_type, round_into


def travel_time(
    passable: ArrayLike | Raster,
    sources: Any,  # noqa: ANN401
    *,
    limit: float | None = None,
    dtype: DTypeLike | None = None,
    out: NDArray[Any] | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
    **map_arguments: Unpack[MapArguments],
) -> NDArray[Any]:
    """The least time from any source to each cell, or with no `cost`, the length of the shortest way.

    It is ``inf`` where a cell is blocked or not reached. The other arguments are those of `Map` and
    `Map.spread`. A C-contiguous `cost` of uint8, uint16, float32 or float64 is not copied; any other
    is, and so is the mask if a passable cell has an infinite cost.

    Parameters
    ----------
    out : ndarray, optional
        Receives the result, and sets the default `dtype`. It must not overlap an input, and holds anything
        after an error. Unless it is C-contiguous float64, the sums take 8 bytes a cell beside it.

    Examples
    --------
    >>> travel_time([[1, 1, 1], [1, 0, 1]], (0, 0), connectivity=2).round(2)
    array([[0.  , 1.  , 2.  ],
           [1.  ,  inf, 2.41]])
    >>> travel_time([1, 1, 1], [0], cost=[1, 255, 3])
    array([  0., 128., 257.])
    """
    plan = Plan(passable, **map_arguments)
    if field_type(plan) is StepField:
        return count_steps(plan, sources, limit, dtype, out, workers, progress)
    if out is not None:
        check_out(out, plan.shape, sources=sources, **plan.arrays_given)
    check_progress(progress)
    seeds, size = of_sources(plan, sources).seeds, plan.mask.size
    bound, threads = as_bound(limit, "limit"), as_workers(workers)
    if plan.steps:
        kind = as_step_type(result_dtype(dtype, out, STEPS))
        return deliver(TimeField(plan, seeds, False, bound, kind, threads, progress).times, out, kind)
    kind = as_time_type(result_dtype(dtype, out, FLOAT64))
    if out is None and kind != FLOAT64:
        # The sums are rounded into the start of their own memory, and the rest is given back.
        result = np.empty(size * 8 // kind.itemsize, kind)
        fill_times(plan, seeds, bound, kind, result.view(FLOAT64), threads, progress)
        for part in slices(size):
            round_into(result[part], result.view(FLOAT64)[part].copy())
        result.resize(plan.shape, refcheck=False)  # No view of it is left.
        return result
    sums = direct_target(out, plan.shape, FLOAT64)
    fill_times(plan, seeds, bound, kind, sums, threads, progress)
    if out is None or sums is out:
        return sums
    round_into(out, sums)
    return out


def nearest(
    passable: ArrayLike | Raster,
    labels: ArrayLike | Raster,
    *,
    limit: float | None = None,
    out: NDArray[Any] | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
    **map_arguments: Unpack[MapArguments],
) -> NDArray[Any]:
    """Give each cell the label of the seed that arrives first.

    On a board with no cost, that is the seed which is the fewest steps away. The arguments are those of `Map`
    and `Map.spread`, and `out` is that of `distance`.

    Returns
    -------
    ndarray
        Labels, in the type of `out`, else of `labels`. A tie goes to the smallest label, and a cell that
        is blocked or not reached is 0.

    Examples
    --------
    >>> nearest([1, 1, 1, 1, 1, 0, 1], [7, 0, 0, 0, 3, 0, 0]).tolist()
    [7, 7, 3, 3, 3, 0, 0]
    >>> nearest([1, 1, 1, 1, 1], [7, 0, 0, 0, 3], cost=[1, 1, 1, 1, 9]).tolist()
    [7, 7, 7, 7, 3]
    """
    map_arguments.setdefault("steps", None)
    plan = Plan(passable, **map_arguments)
    seeds = label_array(plan, labels)
    bound, threads = as_bound(limit, "limit"), as_workers(workers)
    check_progress(progress)
    if out is not None:
        check_out(out, plan.shape, labels=labels, **plan.arrays_given)
        _check_labels_fit(int(seeds.max(initial=0, where=plan.mask)), out.dtype)
    wanted = seeds.dtype if out is None else out.dtype
    if field_type(plan) is TimeField:
        wave = TimeField(plan, of_labels(plan, seeds).seeds, limit=bound, workers=threads, progress=progress)
        return deliver(wave.labels, out, wanted)
    field = direct_target(out, plan.shape, wanted.newbyteorder("="))
    if field.size:
        fill_labels(field, plan.mask, seeds, plan.hood, bound, threads, progress)
    return deliver(field, out, wanted)


def _check_labels_fit(largest: int, dtype: np.dtype[Any]) -> None:
    if dtype.kind not in "iu":
        raise TypeError(f"out must hold integers, found {dtype}")
    if largest > np.iinfo(dtype).max:
        raise InputError(f"label {largest} does not fit in out, which holds {dtype}")
