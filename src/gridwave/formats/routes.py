"""Routes as files: CSV, JSON, GeoJSON (RFC 7946) or a picture."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, require_extra
from gridwave.formats.degrees import cut_at_antimeridian, is_on_earth, legs_in_degrees, to_degrees
from gridwave.formats.kind import check_axes, image_shape
from gridwave.formats.lazy import LazyGrid
from gridwave.grid.geometry import Geometry, is_geographic


class Route(Protocol):
    @property
    def length(self) -> float: ...

    @property
    def cells(self) -> NDArray[Any]: ...

    @property
    def points(self) -> NDArray[Any]: ...


class Routes(NamedTuple):
    routes: Sequence[Route | None]  # one for each goal
    grid: LazyGrid
    passable: NDArray[np.bool_]
    cost: NDArray[Any] | None
    geometry: Geometry | None
    world: bool  # whether a CSV holds points of the world
    spacing: Sequence[float] | None
    unit: str | None  # of the lengths
    facts: dict[str, Any]


def check(path: Path, grid: LazyGrid) -> None:
    if path.suffix.lower() == ".png":
        require_extra("images", "writing PNG", "PIL", "imagecodecs", "cmap")
        image_shape("a PNG", grid.shape, ".csv or .json")
    elif path.suffix.lower() == ".geojson":
        check_axes("GeoJSON", grid.shape, 2, 3, ".csv")
        if grid.lacks_extra:
            grid.required_geometry()
        if grid.geometry is None:
            raise InputError(f"GeoJSON holds points of the world, and {grid.name} has none: write .csv")


def _write_csv(path: Path, found: Routes) -> None:
    """A heading, and then a point a line. With several goals, a last column counts their routes from 1."""
    ndim, geometry = found.grid.ndim, found.geometry if found.world else None
    if geometry is None:
        names = ["row", "column"] if ndim == 2 else [f"axis{axis}" for axis in range(ndim)]
    else:
        names = ["lon", "lat"] if is_geographic(geometry) else ["x", "y"]
        names = [*names, "z", *(f"axis{axis}" for axis in range(3, ndim))][:ndim]
    several = len(found.routes) > 1
    with path.open("w", encoding="ascii", newline="\n") as file:
        file.write(",".join(names + ["route"] * several) + "\n")
        for number, route in enumerate(found.routes, 1):
            if route is not None:
                points = route.points if geometry is None else geometry.point(route.points)
                np.savetxt(file, points, "%.15g", ",", newline=f",{number}\n" if several else "\n")


def _write_json(path: Path, found: Routes) -> None:
    path.write_bytes(json.dumps(found.facts).encode() + b"\n")


def _write_geojson(path: Path, found: Routes) -> None:
    """In longitude and latitude, if the grid has a reference system. A goal not reached has no line."""
    assert found.geometry is not None
    features = []
    for number, route in enumerate(found.routes, 1):
        line = None if route is None else _line(route, found.geometry)
        properties = {"route": number, "length": None if route is None else route.length, "unit": found.unit}
        features.append({"type": "Feature", "properties": properties, "geometry": line})
    path.write_bytes(json.dumps({"type": "FeatureCollection", "features": features}).encode() + b"\n")


def _line(route: Route, geometry: Geometry) -> dict[str, Any]:
    points = geometry.point(route.points)
    if is_on_earth(geometry):
        is_steps = np.array_equal(route.points, route.cells)
        parts = cut_at_antimeridian((to_degrees if is_steps else legs_in_degrees)(points, geometry))
    else:
        parts = [points.tolist()]
    if len(parts) > 1:
        return {"type": "MultiLineString", "coordinates": parts}
    return {"type": "LineString", "coordinates": parts[0] if len(parts[0]) > 1 else parts[0] * 2}


def _write_png(path: Path, found: Routes) -> None:
    from gridwave.formats.drawing import draw_routes
    from gridwave.formats.kinds.pictures import save_png

    cells = [np.empty((0, found.grid.ndim), np.int64), *(r.cells for r in found.routes if r is not None)]
    spacing = found.spacing or (found.geometry.spacing if found.geometry else None)
    save_png(path, draw_routes(np.concatenate(cells), found.grid, found.passable, found.cost, spacing))


WRITERS: dict[str, Callable[[Path, Routes], None]] = {
    ".csv": _write_csv,
    ".json": _write_json,
    ".geojson": _write_geojson,
    ".png": _write_png,
}
