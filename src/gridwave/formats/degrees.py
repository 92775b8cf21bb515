"""Between a grid's reference system and the longitude and latitude that GeoJSON holds."""

import math
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.formats.lazy import Shape
from gridwave.grid.geometry import Geometry, is_geographic, reference_system

if TYPE_CHECKING:
    from pyproj import Transformer

WGS84 = "OGC:CRS84"


def is_on_earth(geometry: Geometry) -> bool:
    """A robot's map, a scan or a site's own system has no longitude, and its GeoJSON holds its own points."""
    return geometry.crs is not None and reference_system(geometry.crs).geodetic_crs is not None


def is_in_wgs84(geometry: Geometry) -> bool:
    """Whether its own points are those longitudes and latitudes, to within some ten metres."""
    if not is_geographic(geometry):
        return False
    point = geometry.affine[None, :-1, -1]
    with suppress(InputError):  # It may be on another planet.
        return np.allclose(reproject(point, WGS84, str(geometry.crs)), point, 0, 1e-4)
    return False


def to_degrees(points: NDArray[np.float64], geometry: Geometry) -> NDArray[np.float64]:
    degrees = reproject(points, str(geometry.crs), WGS84)
    if not np.isfinite(degrees).all():
        raise InputError("the route leaves the part of the earth that the grid's reference system covers")
    degrees[:, 0] -= 360 * np.rint(degrees[:, 0] / 360)
    return degrees


def legs_in_degrees(bends: NDArray[np.float64], geometry: Geometry) -> NDArray[np.float64]:
    """In quarters if one spans more than 180 degrees, since its ends alone would say the other way round."""
    quarters = np.linspace(bends[:-1], bends[1:], 4, endpoint=False, axis=1)
    degrees = to_degrees(np.concatenate([*quarters, bends[-1:]]), geometry)
    spans = np.diff(np.unwrap(degrees[:, 0], period=360)[::4])
    return degrees if (abs(spans) > 180).any() else degrees[::4]


def cut_at_antimeridian(degrees: NDArray[np.float64]) -> list[list[list[float]]]:
    """The parts of a line, none of which crosses it, as RFC 7946 asks in section 3.1.9."""
    parts = [[degrees[0].tolist()]]
    for start, end in pairwise(degrees):
        if abs(end[0] - start[0]) > 180:
            edge = math.copysign(180, start[0])
            share = (edge - start[0]) / ((end[0] + 2 * edge - start[0]) or 1)
            rest = (start + share * (end - start))[1:].tolist()
            if start[0] != edge:
                parts[-1].append([edge, *rest])
            parts.append([[-edge, *rest]] if end[0] != -edge else [])
        parts[-1].append(end.tolist())
    return [part for part in parts if len(part) > 1] or parts[:1]


def full_turn(geometry: Geometry) -> float:
    """360 degrees in the unit of a grid's longitudes."""
    return round(math.tau / reference_system(str(geometry.crs)).axis_info[0].unit_conversion_factor, 9)


def wrapped(points: NDArray[np.float64], geometry: Geometry, shape: Shape) -> NDArray[np.float64]:
    """With longitudes as the grid counts them, which may be from 0 to 360, or on past 180."""
    if not is_geographic(geometry):
        return points
    turn, middle = full_turn(geometry), geometry.point(np.subtract(shape, 1) / 2)[0]
    moved = points.copy()
    moved[..., 0] -= turn * np.clip(np.floor((points[..., 0] - middle) / turn + 0.5), -1, 1)
    return moved


def reproject(points: NDArray[np.float64], source: str, target: str) -> NDArray[np.float64]:
    """A height stays as it is. A point that has no place in `target` becomes infinite."""
    moved = points.copy()
    moved[:, 0], moved[:, 1] = _transformer(source, target).transform(*points[:, :2].T.tolist())
    return moved


@lru_cache
def _transformer(source: str, target: str) -> "Transformer":
    from pyproj import Transformer
    from pyproj.exceptions import ProjError

    try:
        return Transformer.from_crs(reference_system(source), reference_system(target), always_xy=True)
    except ProjError:
        names = " and ".join(reference_system(crs).name for crs in (source, target))
        raise InputError(f"no conversion is known between {names}") from None
