"""The calls that count steps, whatever the grid's size: `distance` and `fill_time`."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from gridwave.formats.raster import Raster
from gridwave.grid.arrays import as_sources, check_out, deliver, direct_target, is_one_cell
from gridwave.grid.moves import Moves
from gridwave.grid.neighbourhood import Periodic
from gridwave.grid.options import Progress, as_bound, as_workers, check_progress, result_dtype
from gridwave.measure.plan import Plan
from gridwave.methods.bfs.fields import fill_steps, steps_to_fill


def distance(
    passable: ArrayLike | Raster,
    sources: Any,  # noqa: ANN401
    *,
    connectivity: int | None = None,
    cut_corners: bool | None = None,
    periodic: Periodic | None = None,
    moves: Moves | None = None,
    limit: float | None = None,
    dtype: DTypeLike | None = None,
    out: NDArray[Any] | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> NDArray[Any]:
    """Count the fewest steps from any source to each cell.

    Time is linear in the cells, whatever their shape.

    Parameters
    ----------
    passable, connectivity, cut_corners, periodic, moves
        As for `Map`. Moves that differ in what they take need `travel_time`.
    sources, workers, progress
        As for `Map.spread`.
    limit : number, optional
        The wave stops after this many steps.
    dtype : signed integer type, optional
        That of `out`, else int32. A distance that does not fit is an error.
    out : ndarray, optional
        Where to write the result. It must not overlap an input, and holds anything after an error.

    Returns
    -------
    ndarray
        The steps, with -1 where a cell is blocked or not reached.

    Examples
    --------
    >>> distance([[1, 1, 1], [0, 0, 1], [1, 0, 1]], (0, 0))
    array([[ 0,  1,  2],
           [-1, -1,  3],
           [-1, -1,  4]], dtype=int32)
    """
    plan = Plan(
        passable,
        connectivity=connectivity,
        cut_corners=cut_corners,
        periodic=periodic,
        moves=moves,
        steps=True,
    )
    return count_steps(plan, sources, limit, dtype, out, workers, progress)


def fill_time(
    passable: ArrayLike | Raster,
    sources: Any,  # noqa: ANN401
    *,
    connectivity: int | None = None,
    cut_corners: bool | None = None,
    periodic: Periodic | None = None,
    moves: Moves | None = None,
    workers: int | None = None,
) -> int | None:
    """Count the steps until a wave has reached every passable cell.

    The arguments are those of `distance`. No field is written, so this is faster, and from a few sources
    it needs about half a byte a cell.

    Returns
    -------
    int or None
        The steps; 0 if no cell is passable; None if some cell is never reached.

    Examples
    --------
    >>> fill_time([1, 1, 1, 1], [1])
    2
    >>> print(fill_time([1, 1, 0, 1], [1]))
    None
    """
    plan = Plan(
        passable,
        connectivity=connectivity,
        cut_corners=cut_corners,
        periodic=periodic,
        moves=moves,
        steps=True,
    )
    seeds, threads = _seeds(plan, sources), as_workers(workers)
    return steps_to_fill(plan.mask, seeds, plan.hood, threads) if plan.mask.size else 0


def count_steps(
    plan: Plan,
    sources: Any,  # noqa: ANN401
    limit: float | None,
    dtype: DTypeLike | None,
    out: NDArray[Any] | None,
    workers: int | None,
    progress: Progress | None,
) -> NDArray[Any]:
    if out is not None:
        check_out(out, plan.shape, sources=sources, **plan.arrays_given)
    seeds = _seeds(plan, sources)
    bound, threads = as_bound(limit, "limit"), as_workers(workers)
    check_progress(progress)
    wanted = as_step_type(result_dtype(dtype, out, np.int32))
    field = direct_target(out, plan.shape, wanted.newbyteorder("="))
    if field.size:
        fill_steps(field, plan.mask, seeds, plan.hood, bound, threads, progress)
    return deliver(field, out, wanted)


def as_step_type(dtype: DTypeLike | None) -> np.dtype[Any]:
    kind = np.dtype(np.int32 if dtype is None else dtype)
    if kind.kind != "i":
        raise TypeError(f"steps need a signed integer type, as -1 marks a cell not reached; found {kind}")
    return kind


def _seeds(plan: Plan, sources: Any) -> NDArray[Any]:  # noqa: ANN401
    """A mask, or flat cells. The code for places is imported only if there may be any."""
    if isinstance(sources, np.ndarray) or is_one_cell(sources):
        return as_sources(sources, plan.mask)
    from gridwave.measure.seeding import of_sources

    return of_sources(plan, sources).seeds.cells
