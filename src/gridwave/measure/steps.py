"""Waves that count steps: `distance`, `fill_time` and `nearest`."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from gridwave.errors import InputError
from gridwave.grid.arrays import (
    Mask,
    as_grid,
    as_labels,
    as_passable,
    as_sources,
    check_out,
    deliver,
    direct_target,
)
from gridwave.grid.neighbourhood import Neighbourhood, Periodic, as_neighbourhood
from gridwave.grid.options import Progress, as_bound, as_flag, as_workers, check_progress, result_dtype
from gridwave.methods.bfs.fields import fill_labels, fill_steps, steps_to_fill


def distance(
    passable: ArrayLike,
    sources: ArrayLike,
    *,
    connectivity: int = 1,
    cut_corners: bool = True,
    periodic: Periodic = False,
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
    passable, connectivity, cut_corners, periodic
        As for `Map`.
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
    mask, hood = _as_maze(passable, connectivity, cut_corners, periodic)
    seeds = as_sources(sources, mask)
    bound, threads = as_bound(limit, "limit"), as_workers(workers)
    check_progress(progress)
    if out is not None:
        check_out(out, mask.shape, passable=passable, sources=sources)
    wanted = result_dtype(dtype, out, np.int32)
    if wanted.kind != "i":
        raise TypeError(f"steps need a signed integer type, as -1 marks a cell not reached; found {wanted}")
    field = direct_target(out, mask.shape, wanted.newbyteorder("="))
    if mask.size:
        fill_steps(field, mask, seeds, hood, bound, threads, progress)
    return deliver(field, out, wanted)


def fill_time(
    passable: ArrayLike,
    sources: ArrayLike,
    *,
    connectivity: int = 1,
    cut_corners: bool = True,
    periodic: Periodic = False,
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
    mask, hood = _as_maze(passable, connectivity, cut_corners, periodic)
    seeds = as_sources(sources, mask)
    return steps_to_fill(mask, seeds, hood, as_workers(None)) if mask.size else 0


def nearest(
    passable: ArrayLike,
    labels: ArrayLike,
    *,
    connectivity: int = 1,
    cut_corners: bool = True,
    periodic: Periodic = False,
    limit: float | None = None,
    out: NDArray[Any] | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
    cost: ArrayLike | None = None,
    spacing: ArrayLike | None = None,
    any_angle: bool = False,
) -> NDArray[Any]:
    """Give each cell the label of the seed that is the fewest steps away.

    With `cost`, `spacing` or `any_angle` it is the seed that arrives first, and `limit` is a time. The
    arguments are those of `Map` and `Map.spread`, and `out` is that of `distance`.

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
    mask, hood = _as_maze(passable, connectivity, cut_corners, periodic)
    seeds = as_labels(labels, mask.shape)
    bound, threads = as_bound(limit, "limit"), as_workers(workers)
    check_progress(progress)
    if out is not None:
        check_out(out, mask.shape, passable=passable, labels=labels, cost=cost)
        _check_labels_fit(int(seeds.max(initial=0, where=mask)), out.dtype)
    wanted = seeds.dtype if out is None else out.dtype
    if as_flag(any_angle, "any_angle") or cost is not None or spacing is not None:
        # Counting steps loads none of this, which a command would wait for.
        from gridwave.measure.times import first_labels
        from gridwave.methods.seeds import of_labels
        from gridwave.methods.terrain import as_terrain

        terrain = as_terrain(
            mask,
            cost=cost,
            spacing=spacing,
            connectivity=connectivity,
            cut_corners=cut_corners,
            periodic=periodic,
            any_angle=any_angle,
        )
        return deliver(
            first_labels(terrain, of_labels(terrain, seeds), bound, threads, progress), out, wanted
        )
    field = direct_target(out, mask.shape, wanted.newbyteorder("="))
    if mask.size:
        fill_labels(field, mask, seeds, hood, bound, threads, progress)
    return deliver(field, out, wanted)


def _as_maze(
    passable: ArrayLike, connectivity: int, cut_corners: bool, periodic: Periodic
) -> tuple[Mask, Neighbourhood]:
    grid = as_grid(passable)
    hood = as_neighbourhood(grid.shape, connectivity, cut_corners, periodic)
    return as_passable(grid), hood


def _check_labels_fit(largest: int, dtype: np.dtype[Any]) -> None:
    if dtype.kind not in "iu":
        raise TypeError(f"out must hold integers, found {dtype}")
    if largest > np.iinfo(dtype).max:
        raise InputError(f"label {largest} does not fit in out, which holds {dtype}")
