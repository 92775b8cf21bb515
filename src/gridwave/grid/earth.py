"""Metres on the ground, for a grid that has a reference system.

A projection whose scale stays near 1 is taken as flat. If the grid's rows are parallels and its columns are
evenly spaced meridians, as in longitude and latitude or in Mercator, a move is as long as the geodesic
between its ends, which depends only on its row. Any other grid is refused.
"""

import math
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.errors import InputError
from gridwave.grid.geometry import Geometry, describe, is_geographic, point_unit, reference_system

if TYPE_CHECKING:
    from pyproj import Geod, Transformer

FLAT = 0.01  # how far from 1 the scale of a flat grid may be
POLE = 90.001  # a header in single precision puts the pole a little past 90 degrees
SAMPLES = 9  # points on each axis at which a projection is examined


class Graticule(NamedTuple):
    """How a plane follows the parallels and meridians."""

    latitude_axis: int
    width: float  # of a column, in degrees of longitude


def is_flat(geometry: Geometry | None, shape: tuple[int, ...]) -> bool:
    """Whether `flat_spacing` gives its lengths, as it does with no reference system."""
    if geometry is None or not _is_on_earth(geometry):
        return True
    if is_geographic(geometry):
        return False
    least, greatest = _scales(geometry, tuple(shape))
    return least >= 1 - FLAT and greatest <= 1 + FLAT


def flat_spacing(geometry: Geometry) -> tuple[float, ...]:
    """The size of a cell of a flat grid, in metres if a reference system says what its unit is."""
    return tuple(side * _metres(geometry) for side in geometry.spacing)


def graticule(geometry: Geometry, shape: tuple[int, ...]) -> Graticule:
    """How to measure a grid that is not flat. It is refused if that cannot be done row by row."""
    if is_geographic(geometry):
        _check_globe(geometry, shape)
    found = _graticule(geometry, tuple(shape))
    if found is not None:
        return found
    assert geometry.crs is not None
    least, greatest = _scales(geometry, tuple(shape))
    fault = f"draws lengths at {least:.3g} to {greatest:.3g} times their size on this grid"
    raise InputError(
        f"the projection, {reference_system(geometry.crs).name}, "
        f"{fault if math.isfinite(greatest) else 'puts a part of this grid off the Earth'}: "
        "reproject the grid to longitude and latitude or to a local system such as UTM, "
        "or give `spacing` as numbers to take it as flat"
    )


def wrapping_axis(geometry: Geometry | None, shape: tuple[int, ...]) -> int | None:
    """The axis that spans 360 degrees of longitude, if there is one."""
    found = _graticule(geometry, tuple(shape)) if geometry is not None and _is_on_earth(geometry) else None
    if found is None:
        return None
    axis = 1 - found.latitude_axis
    # A header rounds the width, so the span need only be nearer to 360 degrees than a column more or less.
    return axis if abs(shape[axis] * found.width - 360) < found.width / 2 else None


def across(geometry: Geometry, shape: tuple[int, ...], axis: int) -> float:
    """The length from the first centre on an axis to the last, through the middle of the grid."""
    if is_flat(geometry, shape):
        return (shape[axis] - 1) * flat_spacing(geometry)[axis]
    points = np.tile(np.subtract(shape, 1) / 2, (shape[axis], 1))
    points[:, axis] = range(shape[axis])
    return ground_length(geometry, shape, points)


def ground_length(geometry: Geometry, shape: tuple[int, ...], points: ArrayLike) -> float:
    """The length of a polyline in cell coordinates. On a globe, each piece goes the shorter way round."""
    if not is_flat(geometry, shape):
        graticule(geometry, shape)
        return float(_ellipsoid(geometry).line_length(*_degrees(geometry, geometry.point(points)).tolist()))
    pieces = np.abs(np.diff(np.asarray(points, np.float64), axis=0))
    if (axis := wrapping_axis(geometry, shape)) is not None:
        pieces[:, axis] = np.minimum(pieces[:, axis], shape[axis] - pieces[:, axis])
    return float(np.linalg.norm(pieces * flat_spacing(geometry), axis=1).sum())


def middle_spacing(geometry: Geometry, shape: tuple[int, ...]) -> tuple[float, ...]:
    """The size in metres of the middle cell of a plane that is not flat."""
    middle = np.subtract(shape, 1) / 2
    return tuple(ground_length(geometry, shape, [middle - half, middle + half]) for half in np.eye(2) / 2)


def move_lengths(
    geometry: Geometry, lines: Graticule, rows: range, moves: NDArray[np.int64]
) -> NDArray[np.float64]:
    """The geodesic of each move from each of these rows, at [row, move].

    Each pair of rows is measured once and in one order, so a move is as long as the move back, to the bit.
    A move that leaves the rows gets the length of the nearest one that does not.
    """
    axis, lengths = lines.latitude_axis, np.empty((len(rows), len(moves)))
    for number, (down, columns) in enumerate(moves[:, [axis, 1 - axis]].tolist()):
        upper_rows = np.arange(len(rows)) + min(down, 0)
        found = _geodesics(geometry, lines, rows, min(abs(down), len(rows) - 1), abs(columns))
        lengths[:, number] = found.take(upper_rows, mode="clip")
    return lengths


@lru_cache(maxsize=512)  # Blocks that lie side by side ask for the same rows.
def _geodesics(
    geometry: Geometry, lines: Graticule, rows: range, down: int, columns: int
) -> NDArray[np.float64]:
    cells = np.zeros((len(rows), 2))
    cells[:, lines.latitude_axis] = rows
    latitudes, count = _degrees(geometry, geometry.point(cells))[1].tolist(), len(rows) - down
    west, east = [0.0] * count, [columns * lines.width] * count
    return np.array(_ellipsoid(geometry).inv(west, latitudes[:count], east, latitudes[down:])[2])


def _is_on_earth(geometry: Geometry) -> bool:
    """A system may also be a local one, such as a building's."""
    if geometry.crs is None:
        return False
    return is_geographic(geometry) or (
        len(geometry.spacing) > 1 and reference_system(geometry.crs).is_projected
    )


def _metres(geometry: Geometry) -> float:
    """The metres in one unit of its points."""
    if geometry.crs is None or point_unit(geometry) is None:
        return 1.0
    return next((axis.unit_conversion_factor for axis in reference_system(geometry.crs).axis_info), 1.0)


def _ellipsoid(geometry: Geometry) -> "Geod":
    assert geometry.crs is not None
    return _inverse(geometry.crs)[2]


@cache
def _inverse(crs: str) -> tuple["Transformer | None", float, "Geod"]:
    """What takes points to angles, the degrees in their unit, which may be grads, and the ellipsoid."""
    from pyproj import Transformer

    system = reference_system(crs)
    angles, ellipsoid = system if system.is_geographic else system.geodetic_crs, system.get_geod()
    assert angles is not None
    assert ellipsoid is not None
    transformer = None if system.is_geographic else Transformer.from_crs(system, angles, always_xy=True)
    return transformer, round(math.degrees(angles.axis_info[0].unit_conversion_factor), 12), ellipsoid


def _degrees(geometry: Geometry, points: NDArray[np.float64]) -> NDArray[np.float64]:
    """The longitudes and the latitudes of a list of points, which are NaN off the Earth."""
    assert geometry.crs is not None
    transformer, unit, _ = _inverse(geometry.crs)
    angles = points.T[:2] if transformer is None else np.array(transformer.transform(*points.T[:2].tolist()))
    angles = np.where(np.isfinite(angles), angles * unit, np.nan)
    angles[1] = np.clip(angles[1], -90, 90)
    return angles


def _samples(geometry: Geometry, last: NDArray[np.int64]) -> NDArray[np.float64]:
    """A list of points, evenly spread from the first cell to the `last`."""
    cells = np.stack(np.meshgrid(*np.linspace(0, last, SAMPLES).T, indexing="ij"), axis=-1)
    return geometry.point(cells.reshape(-1, cells.shape[-1]))


@lru_cache(maxsize=16)
def _scales(geometry: Geometry, shape: tuple[int, ...]) -> tuple[float, float]:
    """The least and greatest scale of a projection on a grid, in any direction; NaN off the Earth."""
    points = _samples(geometry, np.subtract(shape, 1))[:, :2]
    metre = 1 / _metres(geometry)
    here = _degrees(geometry, points)
    xx, yy, diagonal = (
        np.square(_ellipsoid(geometry).inv(*here, *_degrees(geometry, points + step))[2])
        for step in ([metre, 0], [0, metre], [metre, metre])
    )
    # These give the metric tensor, whose eigenvalues are the squared axes of Tissot's indicatrix.
    mean, spread = (xx + yy) / 2, np.hypot(xx - yy, diagonal - xx - yy) / 2
    with np.errstate(all="ignore"):
        return float((mean + spread).max() ** -0.5), float((mean - spread).min() ** -0.5)


@lru_cache(maxsize=16)
def _graticule(geometry: Geometry, shape: tuple[int, ...]) -> Graticule | None:
    if len(shape) != 2:
        return None
    axis = int(abs(geometry.affine[1, :2]).argmax())
    if abs(geometry.affine[1, 1 - axis]) > 1e-9 * geometry.spacing[1 - axis]:
        return None
    assert geometry.crs is not None
    if is_geographic(geometry):
        return Graticule(axis, geometry.spacing[1 - axis] * _inverse(geometry.crs)[1])
    last = np.maximum(np.subtract(shape, 1), 1)
    angles = _degrees(geometry, _samples(geometry, last)).reshape(2, SAMPLES, SAMPLES)
    longitudes, latitudes = angles.swapaxes(1, 2) if axis else angles
    widths = abs((np.diff(longitudes) + 180) % 360 - 180) * (SAMPLES - 1) / last[1 - axis]
    width = float(widths.mean())
    drift = max(np.ptp(widths), np.ptp(latitudes, axis=1).max(), np.ptp(longitudes, axis=0).max())
    return Graticule(axis, width) if drift <= 1e-6 * width else None


def _check_globe(geometry: Geometry, shape: tuple[int, ...]) -> None:
    if len(shape) != 2:
        raise InputError(f"a grid in longitude and latitude must have 2 axes, found {len(shape)}")
    if _graticule(geometry, tuple(shape)) is None:
        raise InputError(
            f"the grid is rotated ({describe(geometry)}), and in longitude and latitude its axes must "
            "follow the parallels and meridians: resample it"
        )
    assert geometry.crs is not None
    ends = geometry.point(np.maximum(np.subtract(shape, 1), 0) * [[0], [1]])[:, 1] * _inverse(geometry.crs)[1]
    if abs(ends).max() > POLE:
        raise InputError(
            f"the grid's latitudes run from {ends[0]:.6g} to {ends[1]:.6g}, which is past a pole: "
            "are longitude and latitude swapped, or is the reference system wrong?"
        )
