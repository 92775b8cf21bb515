"""What the slope of a step does to its time."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.errors import InputError
from gridwave.grid.arrays import Mask
from gridwave.grid.neighbourhood import Neighbourhood
from gridwave.methods.metric import Lengths

Reals: TypeAlias = NDArray[np.float64]
SlopeCost: TypeAlias = Callable[[Reals], ArrayLike]

CHUNK = 1 << 15  # cells whose slopes go to `slope_cost` in one call, so that its arrays stay in the cache


class Slopes(NamedTuple):
    elevation: NDArray[Any]
    factors: NDArray[np.float64] | None  # at [cell, move], and NaN for no step; None for Tobler's walk
    least: float  # no factor is outside these two
    greatest: float


def toblers_walk(elevation: NDArray[Any]) -> Slopes:
    """Bound the factors of Tobler's hiking function. The kernels compute each one themselves, in step.h."""
    return Slopes(elevation, None, 0.6, 1e259)


def tabulate(
    slope_cost: SlopeCost, elevation: NDArray[Any], passable: Mask, hood: Neighbourhood, lengths: Lengths
) -> Slopes:
    """Tabulate `slope_cost` for every step, since a kernel cannot call Python."""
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
            crossed = [_targets(cells, at, part, hood)[0] for part in _crossed(move)]
            for others in (targets, *crossed):
                exists &= is_open[others]
            exists &= runs > 0
            if exists.any():
                first, last, *between = (
                    heights[others[exists]].astype(np.float64) for others in (cells, targets, *crossed)
                )
                found = _factors(slope_cost, first, between, last, runs[exists])
                factors[cells[exists], number] = found
                least = float(np.fmin.reduce(found, initial=least))
                greatest = float(np.fmax.reduce(found, initial=greatest))
    return Slopes(elevation, factors, min(least, greatest), greatest)


def _crossed(move: list[int]) -> list[list[int]]:
    """The moves to the two cells that a knight's move crosses, and none for any other."""
    straight = [int(change / 2) for change in move]
    return [straight, np.subtract(move, straight).tolist()] if any(straight) else []


def _factors(slope_cost: SlopeCost, first: Reals, between: list[Reals], last: Reals, runs: Reals) -> Reals:
    """Return the factor of each step. That of a knight's move is the mean of its halves, as in step.h."""
    if not between:
        return _ask(slope_cost, (last - first) / runs)
    middle = (between[0] + between[1]) / 2
    halves = [_ask(slope_cost, rises / (runs / 2)) for rises in (middle - first, last - middle)]
    return halves[0] / 2 + halves[1] / 2


def _targets(
    cells: NDArray[np.intp], at: tuple[NDArray[np.intp], ...], move: list[int], hood: Neighbourhood
) -> tuple[NDArray[np.intp], Mask]:
    """Where a move leads if every axis wraps, and whether it does so on this grid."""
    targets, exists = cells.copy(), np.ones(len(cells), bool)
    for axis, change in enumerate(move):
        if change:
            side, stride = hood.shape[axis], math.prod(hood.shape[axis + 1 :])
            moved = at[axis] + change
            leaves = (moved < 0) | (moved >= side)
            targets += change * stride
            targets[leaves] -= int(math.copysign(stride * side, change))
            if not hood.periodic[axis]:
                exists &= ~leaves
    return targets, exists


def _ask(slope_cost: SlopeCost, slopes: Reals) -> Reals:
    factors = np.asarray(slope_cost(slopes.copy()))
    if factors.dtype.kind == "b":
        raise TypeError(
            "slope_cost returned booleans, and False would make a step free: to forbid steps, "
            "return np.where(allowed, 1, np.inf)"
        )
    if factors.dtype.kind not in "iuf" or factors.shape not in (slopes.shape, ()):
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
