"""Routes as files: CSV, GeoJSON (RFC 7946), a picture, or a maze of text."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, require_extra
from gridwave.formats.degrees import (
    cut_at_antimeridian,
    is_in_wgs84,
    is_on_earth,
    legs_in_degrees,
    to_degrees,
)
from gridwave.formats.kind import check_axes, image_shape
from gridwave.formats.lazy import LazyGrid, Shape
from gridwave.formats.passable import WALL
from gridwave.formats.text import STANDARD_STREAM
from gridwave.grid.geometry import Geometry
from gridwave.grid.route import Route, Trip

_MARKS = "*o+@\u2022"  # A route gets the first that the maze does not use.


class Backdrop(NamedTuple):
    """What a picture shows under the routes."""

    grid: LazyGrid  # as its file holds it, since it may be a picture itself
    passable: NDArray[np.bool_]
    shading: NDArray[Any] | None
    spacing: Sequence[float] | None


class Routes(NamedTuple):
    trips: Sequence[Trip]
    shape: Shape
    geometry: Geometry | None
    unit: str | None  # of the lengths
    backdrop: Callable[[], Backdrop]


def check(path: Path, shape: Shape, geometry: Geometry | None) -> None:
    if path.suffix.lower() == ".png":
        require_extra("images", "writing PNG", "PIL", "imagecodecs", "cmap")
        image_shape("a PNG", shape, ".csv or .json")
    elif path.suffix.lower() == ".txt" or path == STANDARD_STREAM:
        check_axes("a maze of text", shape, 2, 2, ".csv")
    elif path.suffix.lower() == ".geojson":
        check_axes("GeoJSON", shape, 2, 3, ".csv")
        if geometry is None:
            raise InputError("GeoJSON holds points of the world, and the grid has none: write .csv")


def _write_csv(path: Path, found: Routes) -> None:
    """A heading, and then a point a line. With several routes, a last column counts them from 1."""
    ndim, geometry = len(found.shape), found.geometry
    if geometry is None:
        names = ["row", "column"] if ndim == 2 else [f"axis{axis}" for axis in range(ndim)]
    else:
        names = ["lon", "lat"] if is_in_wgs84(geometry) else ["x", "y"]
        names = [*names, "z", *(f"axis{axis}" for axis in range(3, ndim))][:ndim]
    several = len(found.trips) > 1
    with path.open("w", encoding="ascii", newline="\n") as file:
        file.write(",".join(names + ["route"] * several) + "\n")
        for number, (_, _, route) in enumerate(found.trips, 1):
            if route is not None:
                points = route.points if geometry is None else geometry.point(route.points)
                np.savetxt(file, points, "%.15g", ",", newline=f",{number}\n" if several else "\n")


def _write_geojson(path: Path, found: Routes) -> None:
    """In longitude and latitude, if the grid has a reference system. A goal not reached has no line."""
    assert found.geometry is not None
    features = []
    for number, (start, goal, route) in enumerate(found.trips, 1):
        properties = {"route": number, "from": start, "to": goal, "unit": found.unit}
        properties |= {"length": route and route.length, "distance": route and route.distance}  # type: ignore[dict-item]
        line = route and _line(route, found.geometry)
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

    routes = (route.cells for _, _, route in found.trips if route is not None)
    cells = np.concatenate([np.empty((0, len(found.shape)), np.int64), *routes])
    save_png(path, draw_routes(cells, *found.backdrop()))


def as_maze(found: Routes) -> str:
    """The grid's own characters, or else # and dots, with the routes marked. An end keeps its own letter."""
    grid, passable = found.backdrop()[:2]
    cells = grid.load() if grid.dtype.kind == "U" else np.where(passable, ".", WALL)
    characters, counts = np.unique(cells[passable], return_counts=True)
    mark = next((mark for mark in _MARKS if not (cells == mark).any()), _MARKS[0])
    routes = [route.cells for _, _, route in found.trips if route is not None]
    ends = {tuple(route[end].tolist()): cells[*route[end]] for route in routes for end in (0, -1)}
    for route in routes:
        cells[*route.T] = mark
    for cell, character in ends.items():
        if character not in (".", " ", characters[counts.argmax()]):
            cells[cell] = character
    return "".join("".join(row) + "\n" for row in cells.tolist())


def _write_text(path: Path, found: Routes) -> None:
    path.write_bytes(as_maze(found).encode())


WRITERS: dict[str, Callable[[Path, Routes], None]] = {
    ".csv": _write_csv,
    ".geojson": _write_geojson,
    ".png": _write_png,
    ".txt": _write_text,
}
