"""What lies within each band of time, as polygons in a GeoPackage or a GeoJSON file."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from gridwave.errors import InputError, require_extra
from gridwave.formats.degrees import is_on_earth
from gridwave.formats.lazy import LazyGrid, Shape, sides
from gridwave.formats.memory import require_memory
from gridwave.grid.geometry import Geometry

DRIVERS = {".gpkg": "GPKG", ".geojson": "GeoJSON"}


def check(shape: Shape, geometry: Geometry | None) -> None:
    require_extra("geo", "writing isochrones", "rasterio", "pyogrio", "shapely")
    if len(shape) != 2:
        raise InputError(f"isochrones are polygons on a plane, and the grid has {sides(shape)} cells")
    if geometry is None:
        raise InputError("isochrones lie in the world, and the grid does not say where it lies")


def write(path: Path, times: LazyGrid, geometry: Geometry, bands: Sequence[float], unit: str | None) -> None:
    """A feature for each band holds all cells within it. The largest comes first, to be drawn below."""
    import pyogrio.raw
    import rasterio.features
    import shapely

    require_memory(times.size * 2, f"tracing {sides(times.shape)} cells")
    corner = geometry.point([-0.5, -0.5])
    (x_down, x_along, _), (y_down, y_along, _), _ = geometry.affine
    transform = rasterio.Affine(x_along, x_down, corner[0], y_along, y_down, corner[1])
    limits, areas, inside = sorted(set(bands), reverse=True), [], np.empty(times.shape, bool)
    for limit in limits:
        for box, part in times.parts():
            inside[box] = (part >= 0) & (part <= limit)
        outlines = rasterio.features.shapes(inside.view(np.uint8), inside, transform=transform)
        areas.append(shapely.MultiPolygon([shapely.geometry.shape(outline) for outline, _ in outlines]))
    driver = DRIVERS[path.suffix.lower()]
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "'crs' was not provided")
        try:
            pyogrio.raw.write(
                path,
                shapely.to_wkb(areas),
                [np.array(limits, float), np.array([unit] * len(limits), object)],
                ["within", "unit"],
                layer="isochrones",
                driver=driver,
                geometry_type="MultiPolygon",
                crs=geometry.crs,
                layer_options={"RFC7946": "YES"} if driver == "GeoJSON" and is_on_earth(geometry) else None,
            )
        except (pyogrio.errors.DataSourceError, pyogrio.errors.DataLayerError) as error:
            raise OSError(str(error)) from error
