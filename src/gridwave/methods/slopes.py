"""What the slope of a step does to its time."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.errors import InputError
from gridwave.grid.arrays import Mask
from gridwave.grid.geometry import Geometry, length_unit
from gridwave.grid.neighbourhood import Neighbourhood
from gridwave.methods.metric import Lengths

SlopeCost: TypeAlias = Callable[[NDArray[np.float64]], ArrayLike]

CHUNK = 1 << 15  # cells whose slopes go to `slope_cost` in one call, so that its arrays stay in the cache


class Slopes(NamedTuple):
    elevation: NDArray[Any]
    factors: NDArray[np.float64] | None  # at [cell, move], and NaN for no step; None for Tobler's walk
    least: float  # no factor is outside these two
    greatest: float


def toblers_walk(elevation: NDArray[Any], geometry: Geometry | None) -> Slopes:
    """The kernels work its factors out as they go, up to the slope at which step.h stops."""
    unit = None if geometry is None else length_unit(geometry)
    if unit and unit.lower().removesuffix("s") not in ("m", "metre", "meter"):
        raise InputError(
            f"`elevation` times a walk in metres, up as well as along, and the grid's cells are in {unit}: "
            "give the size of a cell in metres with `spacing`"
        )
    return Slopes(elevation, None, 0.6, 1e259)


def tabulate(
    slope_cost: SlopeCost, elevation: NDArray[Any], passable: Mask, hood: Neighbourhood, lengths: Lengths
) -> Slopes:
    """A kernel cannot call Python, so the function is asked about every step beforehand."""
    heights, is_open, moves = elevation.reshape(-1), passable.reshape(-1), hood.moves()
    factors = np.full((heights.size, len(moves)), np.nan)
    least, greatest = math.inf, 0.0
    for start in range(0, heights.size, CHUNK):
        cells = start + np.flatnonzero(is_open[start : start + CHUNK])
        at = np.unravel_index(cells, hood.shape)
        bands = at[lengths.band_axis] % len(lengths.halves)
        for number, move in enumerate(moves.tolist()):
            targets, exists = _targets(cells, at, move, hood)
            runs = 2 * lengths.halves[bands, number]
            exists &= is_open[targets] & (runs > 0)
            if exists.any():
                rises = np.subtract(heights[targets[exists]], heights[cells[exists]], dtype=np.float64)
                found = _ask(slope_cost, rises / runs[exists])
                factors[cells[exists], number] = found
                least = float(np.fmin.reduce(found, initial=least))
                greatest = float(np.fmax.reduce(found, initial=greatest))
    return Slopes(elevation, factors, min(least, greatest), greatest)


def _targets(
    cells: NDArray[np.intp], at: tuple[NDArray[np.intp], ...], move: list[int], hood: Neighbourhood
) -> tuple[NDArray[np.intp], Mask]:
    """Where a move leads if every axis wraps, and whether it does so on this grid."""
    targets, exists = cells.copy(), np.ones(len(cells), bool)
    for axis, change in enumerate(move):
        if change:
            side, stride = hood.shape[axis], math.prod(hood.shape[axis + 1 :])
            leaves = at[axis] == (side - 1 if change > 0 else 0)
            targets += change * stride
            targets[leaves] -= change * stride * side
            if not hood.periodic[axis]:
                exists &= ~leaves
    return targets, exists


def _ask(slope_cost: SlopeCost, slopes: NDArray[np.float64]) -> NDArray[np.float64]:
    factors = np.asarray(slope_cost(slopes.copy()))
    if factors.dtype.kind not in "biuf" or factors.shape not in (slopes.shape, ()):
        raise TypeError(
            f"slope_cost must return a number for each of its {len(slopes)} slopes, "
            f"found {factors.dtype} of shape {factors.shape}"
        )
    factors = np.broadcast_to(factors.astype(np.float64, copy=False), slopes.shape)
    if not (factors >= 0).all():
        first = (factors >= 0).argmin()
        raise InputError(
            f"slope_cost is {factors[first]} at the slope {slopes[first]:.6g}; "
            "it must be 0 or more, or inf to forbid the step"
        )
    return np.where(factors < math.inf, factors, np.nan)
