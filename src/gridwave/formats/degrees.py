"""Between a grid's reference system and the longitude and latitude that GeoJSON holds."""

import math

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.formats.lazy import Shape
from gridwave.grid.geometry import Geometry, is_geographic, reference_system

WGS84 = "OGC:CRS84"


def is_on_earth(geometry: Geometry) -> bool:
    """A robot's map, a scan or a site's own system has no longitude, and its GeoJSON holds its own points."""
    return geometry.crs is not None and reference_system(geometry.crs).geodetic_crs is not None


def to_degrees(points: NDArray[np.float64], geometry: Geometry) -> NDArray[np.float64]:
    if not is_on_earth(geometry):
        return points
    degrees = reproject(points, str(geometry.crs), WGS84)
    if not np.isfinite(degrees).all():
        raise InputError("the route leaves the part of the earth that the grid's reference system covers")
    degrees[:, 0] -= 360 * np.rint(degrees[:, 0] / 360)
    return degrees


def wrapped(points: NDArray[np.float64], geometry: Geometry, shape: Shape) -> NDArray[np.float64]:
    """With longitudes as the grid counts them, which may be from 0 to 360, or on past 180."""
    if not is_geographic(geometry):
        return points
    turn = round(math.tau / reference_system(str(geometry.crs)).axis_info[0].unit_conversion_factor, 9)
    middle = geometry.point(np.subtract(shape, 1) / 2)[0]
    moved = points.copy()
    moved[..., 0] -= turn * np.clip(np.floor((points[..., 0] - middle) / turn + 0.5), -1, 1)
    return moved


def reproject(points: NDArray[np.float64], source: str, target: str) -> NDArray[np.float64]:
    """A height stays as it is. A point that has no place in `target` becomes infinite."""
    from pyproj import Transformer
    from pyproj.exceptions import ProjError

    try:
        transformer = Transformer.from_crs(reference_system(source), reference_system(target), always_xy=True)
    except ProjError:
        names = " and ".join(reference_system(crs).name for crs in (source, target))
        raise InputError(f"no conversion is known between {names}") from None
    moved = points.copy()
    moved[:, 0], moved[:, 1] = transformer.transform(points[:, 0].tolist(), points[:, 1].tolist())
    return moved
