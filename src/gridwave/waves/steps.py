"""Waves that count steps: `distance`, `fill_time` and `nearest`."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from gridwave.errors import InputError
from gridwave.grid.arrays import (
    as_array,
    as_mask,
    as_sources,
    check_out,
    check_shape,
    deliver,
    direct_target,
)
from gridwave.grid.neighbourhood import Periodic, as_neighbourhood
from gridwave.grid.options import Progress, as_bound, as_workers, check_progress, result_dtype
from gridwave.waves.bfs.fields import fill_labels, fill_steps, steps_to_fill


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
    passable : array_like of booleans or integers
        The grid, in any number of dimensions. Nonzero cells are passable.
    sources : array_like
        Booleans are a mask of the grid's shape, whose blocked cells are ignored. Integers are the
        coordinates of passable cells, of shape ``(ndim,)`` or ``(k, ndim)``.
    connectivity : int
        How many axes one step may change: 1 for face neighbours, up to ``ndim`` for all.
    cut_corners : bool
        If false, a diagonal step needs the whole box that it spans to be passable.
    periodic : bool, or one for each axis
        Which axes wrap around.
    limit : number, optional
        The wave stops after this many steps.
    dtype : signed integer type, optional
        That of `out`, else int32. A distance that does not fit is an error.
    out : ndarray, optional
        Where to write the result. It must not overlap an input, and holds anything after an error.
    workers : int, optional
        The most threads to use; by default one for each CPU. The result does not depend on it.
    progress : callable, optional
        Called now and then with the cells reached and the cells that are passable.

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
    mask = as_mask(passable)
    hood = as_neighbourhood(mask.shape, connectivity, cut_corners, periodic)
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
    mask = as_mask(passable)
    hood = as_neighbourhood(mask.shape, connectivity, cut_corners, periodic)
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
) -> NDArray[Any]:
    """Give each cell the label of the seed that is the fewest steps away.

    Time is linear in the cells. The other arguments are those of `distance`.

    Parameters
    ----------
    labels : array_like of integers from 0 up
        The seeds, in the grid's shape. 0 is no seed, and a seed on a blocked cell is ignored.

    Returns
    -------
    ndarray
        Labels, in the type of `out`, else of `labels`. A tie goes to the smallest label, and a cell that
        is blocked or not reached is 0.

    Examples
    --------
    >>> nearest([1, 1, 1, 1, 1, 0, 1], [7, 0, 0, 0, 3, 0, 0]).tolist()
    [7, 7, 3, 3, 3, 0, 0]
    """
    mask = as_mask(passable)
    hood = as_neighbourhood(mask.shape, connectivity, cut_corners, periodic)
    seeds = as_array(labels, "labels")
    if seeds.dtype.kind not in "iu" and seeds.size:
        raise TypeError(
            f"labels must be integers, found {seeds.dtype}: convert them, as in labels.astype(int)"
        )
    check_shape(seeds, mask.shape, "labels")
    bound, threads = as_bound(limit, "limit"), as_workers(workers)
    check_progress(progress)
    if seeds.size and seeds.dtype.kind == "i" and seeds.min() < 0:
        cell = tuple(map(int, np.unravel_index(seeds.argmin(), seeds.shape)))
        raise InputError(f"labels must be 0 or more, found {seeds.min()} at {cell}")
    if out is not None:
        check_out(out, mask.shape, passable=passable, labels=labels)
        _check_labels_fit(int(seeds.max(initial=0, where=mask)), out.dtype)
    wanted = seeds.dtype if out is None else out.dtype
    field = direct_target(out, mask.shape, wanted.newbyteorder("="))
    if mask.size:
        fill_labels(field, mask, seeds, hood, bound, threads, progress)
    return deliver(field, out, wanted)


def _check_labels_fit(largest: int, dtype: np.dtype[Any]) -> None:
    if dtype.kind not in "iu":
        raise TypeError(f"out must hold integers, found {dtype}")
    if largest > np.iinfo(dtype).max:
        raise InputError(f"label {largest} does not fit in out, which holds {dtype}")
