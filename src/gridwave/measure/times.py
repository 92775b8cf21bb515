"""Travel times: the least cost of a way from any source to each cell."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from gridwave.grid.arrays import check_out, direct_target
from gridwave.grid.neighbourhood import Periodic
from gridwave.grid.options import Progress, as_bound, as_workers, check_progress, result_dtype
from gridwave.methods import engines
from gridwave.methods.layers import slices
from gridwave.methods.rounding import FLOAT64, as_time_type, last_within, round_into
from gridwave.methods.seeds import Seeds, of_sources
from gridwave.methods.terrain import Terrain, as_terrain


def travel_time(
    passable: ArrayLike,
    sources: ArrayLike,
    *,
    cost: ArrayLike | None = None,
    spacing: ArrayLike | None = None,
    connectivity: int = 1,
    cut_corners: bool = True,
    periodic: Periodic = False,
    limit: float | None = None,
    dtype: DTypeLike | None = None,
    out: NDArray[Any] | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
    any_angle: bool = False,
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
    terrain = as_terrain(
        passable,
        cost=cost,
        spacing=spacing,
        connectivity=connectivity,
        cut_corners=cut_corners,
        periodic=periodic,
        any_angle=any_angle,
    )
    engines.check(terrain)
    if out is not None:
        check_out(out, terrain.passable.shape, passable=passable, sources=sources, cost=cost)
    check_progress(progress)
    return fill_times(
        terrain,
        of_sources(terrain, sources, numbered=False),
        limit=as_bound(limit, "limit"),
        dtype=as_time_type(result_dtype(dtype, out, FLOAT64)),
        out=out,
        workers=as_workers(workers),
        progress=progress,
    )


def fill_times(
    terrain: Terrain,
    seeds: Seeds,
    *,
    limit: float = math.inf,
    dtype: np.dtype[Any] = FLOAT64,
    out: NDArray[Any] | None = None,
    workers: int = 1,
    progress: Progress | None = None,
) -> NDArray[Any]:
    """The times alone, in no more memory than their sums take."""
    shape, size = terrain.passable.shape, terrain.passable.size

    def fill(sums: NDArray[np.float64]) -> None:
        plain, bound = replace(seeds, ranks=None), last_within(limit, dtype)
        engines.spread(terrain, plain, np.asarray(sums).reshape(shape), None, bound, workers, progress)

    if out is None and dtype != FLOAT64:
        # Round into the start of the same memory, and give back the rest.
        result = np.empty(size * 8 // dtype.itemsize, dtype)
        fill(result.view(FLOAT64))
        for part in slices(size):
            round_into(result[part], result.view(FLOAT64)[part].copy())
        result.resize(shape, refcheck=False)  # no view of it is left
        return result
    sums = direct_target(out, shape, FLOAT64)
    fill(sums)
    if out is None or sums is out:
        return sums
    round_into(out, sums)
    return out


def first_labels(
    terrain: Terrain, seeds: Seeds, limit: float, workers: int, progress: Progress | None
) -> NDArray[Any]:
    """The labels alone."""
    engines.check(terrain)
    sums, ranks = np.empty(terrain.passable.shape), seeds.blank_ranks(terrain.passable.shape)
    engines.spread(terrain, seeds, sums, ranks, limit, workers, progress)
    return seeds.labels(sums, ranks)
