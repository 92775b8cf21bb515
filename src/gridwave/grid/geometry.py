"""Where the cells of a grid lie in the world."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.errors import require_extra

if TYPE_CHECKING:
    from pyproj import CRS

_SQUARE = 2e-3  # the cosine up to which axes meet at a right angle: it changes a length on a plane by 0.1%
_SAME_PLACE = 1e-2  # in cells: a header in single precision moves a far corner by less
_SYMBOLS = {"metre": "m", "kilometre": "km", "foot": "ft", "US survey foot": "ftUS"}


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Geometry:
    """Where a grid lies.

    `affine` is a homogeneous matrix that takes a cell's centre, in NumPy order, to a point in the world's
    order: x, y, z, or longitude and latitude. `crs` is a coordinate reference system, as text that pyproj
    reads, and `unit` is that of the points, such as "m" or "mm".
    """

    affine: NDArray[np.float64]
    crs: str | None
    unit: str | None

    def __init__(self, affine: ArrayLike, crs: str | None = None, unit: str | None = None) -> None:
        for name, text in (("crs", crs), ("unit", unit)):
            if not isinstance(text, str | None):
                raise TypeError(f"{name} must be a string or None, not {type(text).__name__}")
        vars(self).update(affine=_checked_affine(affine), crs=crs or None, unit=unit or None)

    @property
    def spacing(self) -> tuple[float, ...]:
        """The size of a cell along each axis of the array, in the unit of the points."""
        return tuple(np.linalg.norm(self.affine[:-1, :-1], axis=0).tolist())

    def point(self, cells: ArrayLike) -> NDArray[np.float64]:
        """The centre of a cell, or of each of an array of cells. Fractions lie between the centres."""
        return self._coordinates(cells, "cells") @ self.affine[:-1, :-1].T + self.affine[:-1, -1]

    def cell(self, points: ArrayLike) -> NDArray[np.int64]:
        """The index of the cell that holds a point, or each of an array of points. It may be off the grid."""
        offsets = self._coordinates(points, "points") - self.affine[:-1, -1]
        # A point on a border goes to the later cell, as in GDAL and ITK, unless rounding leaves it short.
        places = np.linalg.solve(self.affine[:-1, :-1], offsets.reshape(-1, offsets.shape[-1]).T).T
        return np.asarray(np.floor(np.clip(places + 0.5, -(2.0**62), 2.0**62)), np.int64).reshape(
            offsets.shape
        )

    def _coordinates(self, given: ArrayLike, name: str) -> NDArray[np.float64]:
        array, count = np.asarray(given, np.float64), len(self.affine) - 1
        if array.shape[-1:] != (count,):
            raise ValueError(f"{name} must have {count} coordinates each, but have shape {array.shape}")
        if not np.isfinite(array).all():
            raise ValueError(f"{name} must be finite, but hold {array[~np.isfinite(array)][0]}")
        return array

    def _fields(self) -> tuple[Any, ...]:
        return tuple(map(tuple, self.affine.tolist())), self.crs, self.unit

    def __eq__(self, other: object) -> bool:
        return self._fields() == other._fields() if isinstance(other, Geometry) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._fields())

    def __reduce__(self) -> tuple[Any, ...]:
        return Geometry, self._fields()

    def __repr__(self) -> str:
        return f"Geometry({self.affine.tolist()}, crs={self.crs!r}, unit={self.unit!r})"


def _checked_affine(affine: ArrayLike) -> NDArray[np.float64]:
    matrix = np.array(affine, np.float64) + 0.0  # without negative zeros
    if matrix.ndim != 2 or not 1 < len(matrix) == matrix.shape[1]:
        raise ValueError(
            f"affine must be a square matrix with a row more than the grid has axes, not shape {matrix.shape}"
        )
    if not np.isfinite(matrix).all():
        raise ValueError(f"affine must be finite, but holds {matrix[~np.isfinite(matrix)][0]}")
    if matrix[-1, :-1].any() or matrix[-1, -1] != 1:
        raise ValueError(f"the last row of affine must be zeros and then 1, not {matrix[-1].tolist()}")
    lengths = np.linalg.norm(matrix[:-1, :-1], axis=0)
    if not (np.isfinite(lengths).all() and lengths.all()) or (
        abs(np.linalg.det(matrix[:-1, :-1] / lengths)) < 1e-12
    ):
        raise ValueError(f"affine must give the cells a size in every direction, but is {matrix.tolist()}")
    matrix.flags.writeable = False
    return matrix


def aligned(
    spacing: Sequence[float], origin: Sequence[float] | None = None, unit: str | None = None
) -> Geometry:
    """A grid whose last axis is x, the one before it y, and so on. Both sequences are in NumPy order."""
    affine = np.eye(len(spacing) + 1)
    affine[:-1, :-1] = np.diag(spacing)[::-1]
    affine[:-1, -1] = 0 if origin is None else origin[::-1]
    return Geometry(affine, unit=unit)


@cache
def reference_system(crs: str) -> "CRS":
    """pyproj's object, whose `get_geod()` measures on its ellipsoid."""
    require_extra("geo", "a coordinate reference system", "pyproj")
    from pyproj import CRS
    from pyproj.exceptions import CRSError

    try:
        return CRS.from_user_input(crs)
    except CRSError:
        raise ValueError(
            f"crs must name a coordinate reference system, such as 'EPSG:4326', not {crs!r}"
        ) from None


def is_geographic(geometry: Geometry) -> bool:
    """Whether its points are longitude and latitude."""
    return geometry.crs is not None and reference_system(geometry.crs).is_geographic


def is_sheared(geometry: Geometry) -> bool:
    """Whether its axes meet at other than right angles, so that `spacing` does not give lengths."""
    directions = geometry.affine[:-1, :-1] / geometry.spacing
    return bool(np.abs(directions.T @ directions - np.eye(len(directions))).max() > _SQUARE)


def point_unit(geometry: Geometry) -> str | None:
    """The unit of its points: its own, or else that of its reference system."""
    if geometry.unit or geometry.crs is None:
        return geometry.unit
    name = next((axis.unit_name for axis in reference_system(geometry.crs).axis_info), "unknown")
    return None if name == "unknown" else _SYMBOLS.get(name, name)


def length_unit(geometry: Geometry) -> str | None:
    """The unit of lengths measured on it, which with a reference system are metres on the ground."""
    unit = point_unit(geometry)
    return "m" if is_geographic(geometry) or (geometry.crs and unit) else unit


def agree(one: Geometry, other: Geometry, shape: Sequence[int]) -> bool:
    """Whether both put each cell of a grid in the same place. One may lack a system or a unit."""
    if one.affine.shape != other.affine.shape or len({one.unit, other.unit} - {None}) > 1:
        return False
    if one.crs and other.crs and one.crs != other.crs:
        first, second = reference_system(one.crs).to_2d(), reference_system(other.crs).to_2d()
        code = first.to_authority()  # a .prj file words the same system in its own way
        if not (first.equals(second, ignore_axis_order=True) or (code and code == second.to_authority())):
            return False
    # The drift is affine in the cell, so it is largest at a corner.
    drift = (np.linalg.solve(one.affine, other.affine) - np.eye(len(one.affine)))[:-1]
    half = np.divide(shape, 2)
    worst = np.abs(drift @ [*(half - 0.5), 1]) + np.abs(drift[:, :-1]) @ half
    return bool(worst.max() <= _SAME_PLACE)


def cell_size(geometry: Geometry) -> str:
    """Such as "0.5 x 0.5 m"."""
    return " x ".join(f"{side:.6g}" for side in geometry.spacing) + (
        f" {geometry.unit}" if geometry.unit else ""
    )


def describe(geometry: Geometry) -> str:
    """One line that tells two geometries apart."""
    first, *steps = (
        "(" + ", ".join(f"{number:.10g}" for number in column) + ")"
        for column in np.roll(geometry.affine[:-1].T, 1, axis=0)
    )
    unit = f" {geometry.unit}" if geometry.unit else ""
    crs = geometry.crs and (geometry.crs if len(geometry.crs) < 40 else reference_system(geometry.crs).name)
    return f"first cell at {first}, steps of {' and '.join(steps)}{unit}" + (f", in {crs}" if crs else "")


def to_json(geometry: Geometry) -> dict[str, Any]:
    return {"affine": geometry.affine.tolist(), "crs": geometry.crs, "unit": geometry.unit}


def from_json(stored: Mapping[str, Any]) -> Geometry:
    return Geometry(stored["affine"], stored.get("crs"), stored.get("unit"))
