"""Which steps a grid has and how long they are: all of a map that needs no array."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.errors import InputError
from gridwave.grid.arrays import as_array
from gridwave.grid.geometry import Geometry, describe, is_geographic, is_sheared, reference_system
from gridwave.grid.neighbourhood import Neighbourhood, Periodic, as_neighbourhood
from gridwave.grid.options import as_flag

MIN_SPACING, MAX_SPACING = 1e-100, 1e100  # their squares are still ordinary numbers
POLE = 90.001  # a header in single precision puts the pole a little past 90 degrees


class Metric(NamedTuple):
    shape: tuple[int, ...]
    hood: Neighbourhood
    spacing: tuple[float, ...]  # on each axis of `hood`; in longitude and latitude, these are angles
    geometry: Geometry | None
    is_geographic: bool
    any_angle: bool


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


def as_metric(
    shape: tuple[int, ...],
    *,
    spacing: ArrayLike | None = None,
    geometry: Geometry | None = None,
    connectivity: int = 1,
    cut_corners: bool = True,
    periodic: Periodic = False,
    any_angle: bool = False,
) -> Metric:
    hood = as_neighbourhood(shape, connectivity, cut_corners, periodic)
    on_globe = False
    if geometry is not None:
        if spacing is not None:
            raise InputError("give `spacing` or `geometry`, not both: a geometry has its own spacing")
        _check_geometry(geometry, len(shape))
        spacing, on_globe = geometry.spacing, is_geographic(geometry)
        if on_globe:
            _check_globe(geometry, shape, hood)
    sides = _as_spacing(spacing, len(shape))
    kept = tuple(sides[axis] for axis in hood.axes)
    return Metric(shape, hood, kept, geometry, on_globe, as_flag(any_angle, "any_angle"))


def lengths_of(metric: Metric, origin: tuple[int, ...]) -> Lengths:
    """`origin` is where the first cell lies in the grid that the geometry describes."""
    if not metric.is_geographic:
        return _flat_lengths(metric.hood, metric.spacing)
    assert metric.geometry is not None
    hood, axis = metric.hood, _latitude_axis(metric.geometry)
    moves = np.zeros((len(hood.moves()), 2), np.int64)
    moves[:, hood.axes] = hood.moves()
    table = _geodesics(metric.geometry, origin[axis], max(metric.shape[axis], 1))
    lengths = np.ascontiguousarray(table[moves[:, axis] + 1, abs(moves[:, 1 - axis])].T)

    least = lengths.min(axis=0)
    faces = abs(hood.moves()).sum(axis=1) == 1
    sides = tuple(float(least[faces & (changes != 0)].min()) for changes in hood.moves().T)
    flat = _flat_lengths(hood, sides)
    ratios = np.divide(least, 2 * flat.halves[0], out=np.ones_like(least), where=flat.halves[0] > 0)
    band_axis = hood.axes.index(axis) if axis in hood.axes else 0
    extremes = float(least.min()), float(lengths.max())
    return Lengths(lengths / 2, band_axis, flat.opposite, *extremes, sides, float(ratios.min()))


@lru_cache(maxsize=16)
def _flat_lengths(hood: Neighbourhood, sides: tuple[float, ...]) -> Lengths:
    moves = hood.moves()
    lengths = [math.sqrt(math.fsum(row)) for row in np.square(moves * np.array(sides)).tolist()]
    numbers = {move.tobytes(): number for number, move in enumerate(moves)}
    opposite = np.array([numbers[move.tobytes()] for move in -moves], np.intc)
    return Lengths(np.array([lengths]) / 2, 0, opposite, min(lengths), max(lengths), sides, 1.0)


def _geodesics(geometry: Geometry, first: int, rows: int) -> NDArray[np.float64]:
    """Metres on the ellipsoid, at [change of row + 1, columns crossed, row].

    Each pair of rows is measured once and in one order, so a step is as long as the step back, to the bit.
    """
    assert geometry.crs is not None
    ellipsoid = reference_system(geometry.crs).get_geod()
    assert ellipsoid is not None
    latitudes = np.clip(_latitudes(geometry, np.arange(first, first + rows)), -90, 90)
    width = geometry.spacing[1 - _latitude_axis(geometry)] * _degrees(geometry)

    def between(one: NDArray[np.float64], other: NDArray[np.float64], columns: int) -> list[float]:
        west, east = [0.0] * len(one), [columns * width] * len(one)
        return list(ellipsoid.inv(west, one.tolist(), east, other.tolist())[2])

    table = np.zeros((3, 2, rows))
    table[1, 1] = between(latitudes, latitudes, 1)
    if rows > 1:
        for columns in (0, 1):
            # No step leaves the grid, so the two outer entries only repeat their neighbours.
            gaps = np.pad(between(latitudes[:-1], latitudes[1:], columns), 1, "edge")
            table[0, columns], table[2, columns] = gaps[:-1], gaps[1:]
    return table


def _latitude_axis(geometry: Geometry) -> int:
    return int(abs(geometry.affine[1, :2]).argmax())


def _degrees(geometry: Geometry) -> float:
    """In one unit of its angles, which may be grads."""
    assert geometry.crs is not None
    return round(math.degrees(reference_system(geometry.crs).axis_info[0].unit_conversion_factor), 12)


def _latitudes(geometry: Geometry, rows: NDArray[np.int64]) -> NDArray[np.float64]:
    angles: NDArray[np.float64] = geometry.affine[1, _latitude_axis(geometry)] * rows + geometry.affine[1, 2]
    return angles * _degrees(geometry)


def _check_geometry(geometry: object, ndim: int) -> None:
    if not isinstance(geometry, Geometry):
        raise TypeError(f"geometry must be a Geometry, found {type(geometry).__name__}")
    if len(geometry.spacing) != ndim:
        raise InputError(f"the geometry has {len(geometry.spacing)} axes, but the grid has {ndim}")
    if is_sheared(geometry):
        raise InputError(
            f"the grid is sheared ({describe(geometry)}), and lengths need axes at right angles: "
            "resample it, or give `spacing` as numbers"
        )


def _check_globe(geometry: Geometry, shape: tuple[int, ...], hood: Neighbourhood) -> None:
    if len(shape) != 2:
        raise InputError(f"a grid in longitude and latitude must have 2 axes, found {len(shape)}")
    axis = _latitude_axis(geometry)
    if abs(geometry.affine[1, 1 - axis]) > 1e-9 * geometry.spacing[1 - axis]:
        raise InputError(
            f"the grid is rotated ({describe(geometry)}), and in longitude and latitude its axes must "
            "follow the parallels and meridians: resample it"
        )
    if axis in hood.axes and hood.periodic[hood.axes.index(axis)]:
        raise InputError(f"axis {axis} is latitude, which cannot be `periodic`")
    ends = _latitudes(geometry, np.array([0, max(shape[axis] - 1, 0)]))
    if abs(ends).max() > POLE:
        raise InputError(
            f"the grid's latitudes run from {ends[0]:.6g} to {ends[1]:.6g}, which is past a pole: "
            "are longitude and latitude swapped, or is the reference system wrong?"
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
