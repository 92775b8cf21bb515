"""Which steps a grid has and how long they are: all of a map that needs no array."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.errors import InputError
from gridwave.grid import earth
from gridwave.grid.arrays import as_array
from gridwave.grid.geometry import Geometry, describe, is_sheared
from gridwave.grid.moves import Moves, MoveTable
from gridwave.grid.neighbourhood import Neighbourhood, Periodic, as_neighbourhood

MIN_SPACING, MAX_SPACING = 1e-100, 1e100  # their squares are still ordinary numbers


class Metric(NamedTuple):
    shape: tuple[int, ...]
    hood: Neighbourhood
    spacing: tuple[float, ...]  # on each axis of `hood`; where it depends on the row, that of the middle one
    geometry: Geometry | None
    graticule: earth.Graticule | None  # None on a flat grid
    any_angle: bool

    @property
    def is_curved(self) -> bool:
        """Whether lengths depend on the row, as they do in longitude and latitude and in Mercator."""
        return self.graticule is not None


class Lengths(NamedTuple):
    """The lengths of the moves. A band is a row of latitude, and a flat grid is one band."""

    halves: NDArray[np.float64]  # half of each, at [band, move]
    band_axis: int
    opposite: NDArray[np.intc]  # of each move
    shortest: float
    longest: float
    # No move is shorter than `shrinkage` times its length on a flat grid whose cells have these sides.
    sides: tuple[float, ...]
    shrinkage: float
    # Where a length is not Euclidean, that holds along each axis, and no face is crossed in less than this.
    face: float = 0.0


def as_metric(
    shape: tuple[int, ...],
    *,
    spacing: ArrayLike | None = None,
    geometry: Geometry | None = None,
    connectivity: int = 1,
    cut_corners: bool = True,
    periodic: Periodic = False,
    moves: Moves | MoveTable | None = None,
    any_angle: bool = False,
    whole: tuple[int, ...] | None = None,
) -> Metric:
    """Check the moves and the cell size. For a block, `whole` is the shape that the geometry describes."""
    hood, graticule = as_neighbourhood(shape, connectivity, cut_corners, periodic, moves), None
    if geometry is None:
        sides = _as_spacing(spacing, len(shape))
    elif is_sheared(geometry):
        raise InputError(
            f"the grid is sheared ({describe(geometry)}), and lengths need axes at right angles: "
            "resample it, or give `spacing` as numbers"
        )
    else:
        sides = _as_spacing(earth.flat_spacing(geometry), len(shape))
        if not earth.is_flat(geometry, whole or shape):
            graticule = earth.graticule(geometry, whole or shape)
            sides = earth.middle_spacing(geometry, whole or shape)
            axis = graticule.latitude_axis
            if axis in hood.axes and hood.periodic[hood.axes.index(axis)]:
                raise InputError(f"axis {axis} is latitude, which cannot be `periodic`")
    kept = tuple(sides[axis] for axis in hood.axes)
    return Metric(shape, hood, kept, geometry, graticule, any_angle)


def lengths_of(metric: Metric, origin: tuple[int, ...]) -> Lengths:
    """Measure each move. `origin` is where the first cell lies in the grid that the geometry describes."""
    if metric.hood.listed:
        return _listed_lengths(metric.hood.listed)
    if metric.graticule is None:
        return _flat_lengths(metric.hood, metric.spacing)
    assert metric.geometry is not None
    hood, axis = metric.hood, metric.graticule.latitude_axis
    moves = np.zeros((len(hood.moves()), 2), np.int64)
    moves[:, hood.axes] = hood.moves()
    rows = range(origin[axis], origin[axis] + max(metric.shape[axis], 1))
    lengths = earth.move_lengths(metric.geometry, metric.graticule, rows, moves)

    least = lengths.min(axis=0)
    faces = abs(hood.moves()).sum(axis=1) == 1
    sides = tuple(float(least[faces & (changes != 0)].min()) for changes in hood.moves().T)
    flat = _flat_lengths(hood, sides)
    ratios = np.divide(least, 2 * flat.halves[0], out=np.ones_like(least), where=flat.halves[0] > 0)
    band_axis = hood.axes.index(axis) if axis in hood.axes else 0
    extremes = float(least.min()), float(lengths.max())
    return Lengths(lengths / 2, band_axis, flat.opposite, *extremes, sides, float(ratios.min()))


def unit_lengths(hood: Neighbourhood) -> Lengths:
    """Give every move a length of 1, diagonal or not, for counting steps."""
    if hood.listed:
        return _listed_lengths(hood.listed)
    flat = _flat_lengths(hood, (1.0,) * len(hood.shape))
    if hood.connectivity == 1:
        return flat
    return flat._replace(halves=np.full_like(flat.halves, 0.5), longest=1.0, face=1 / hood.connectivity)


@lru_cache(maxsize=16)
def _flat_lengths(hood: Neighbourhood, sides: tuple[float, ...]) -> Lengths:
    moves = hood.moves()
    lengths = [math.sqrt(math.fsum(row)) for row in np.square(moves * np.array(sides)).tolist()]
    numbers = {move.tobytes(): number for number, move in enumerate(moves)}
    opposite = np.array([numbers[move.tobytes()] for move in -moves], np.intc)
    return Lengths(np.array([lengths]) / 2, 0, opposite, min(lengths), max(lengths), sides, 1.0)


def _listed_lengths(table: MoveTable) -> Lengths:
    """A listed move is as long as its cost, and a side is the least cost of one cell along its axis."""
    costs, count = table.costs, len(table.costs)
    sides = tuple(
        float((costs[changes > 0] / changes[changes > 0]).min()) if changes.any() else 0.0
        for changes in abs(table.offsets).T
    )
    opposite = np.roll(np.arange(2 * count, dtype=np.intc), count)
    face = float((costs / abs(table.offsets).sum(axis=1).clip(1)).min())
    return Lengths(
        np.tile(costs / 2, (1, 2)), 0, opposite, float(costs.min()), float(costs.max()), sides, 1.0, face
    )


def _as_spacing(spacing: ArrayLike | None, ndim: int) -> tuple[float, ...]:
    if spacing is None:
        return (1.0,) * ndim
    array = as_array(spacing, "spacing")
    if array.dtype.kind not in "iuf":
        raise TypeError(f"spacing must be numbers, found {spacing!r}")
    if array.shape not in ((), (ndim,)):
        raise InputError(
            f"spacing must be one number, or one for each of {ndim} axes, found {array.tolist()}"
        )
    sides = tuple(map(float, np.broadcast_to(array, ndim)))
    if not all(MIN_SPACING <= side <= MAX_SPACING for side in sides):
        raise InputError(
            f"spacing must be positive, from {MIN_SPACING:g} to {MAX_SPACING:g}, found {array.tolist()}"
        )
    return sides
