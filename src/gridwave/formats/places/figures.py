"""The cells that lines and polygons cover or touch."""

import math
from itertools import product
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from rasterio import Affine
from rasterio.features import rasterize

from gridwave.formats.degrees import full_turn, reproject
from gridwave.formats.lazy import Shape
from gridwave.grid.geometry import Geometry, is_geographic, reference_system

_TILE = 2048  # a long road on a large grid is drawn a tile at a time
_PIECES = 64  # a straight edge bends in another system, so none stays longer than this part of the whole


def cells_of(figure: Any, crs: str | None, shape: Shape, geometry: Geometry) -> NDArray[np.int64] | None:  # noqa: ANN401
    """Those of a plane, for a figure in `crs`. None if a part of it has no place in the grid's system."""
    if not _is_finite(figure):
        return None
    if not figure.is_valid:  # GEOS would drop a lobe of a polygon that crosses itself
        figure = shapely.make_valid(figure)
    if crs is not None and crs != geometry.crs:
        figure = shapely.segmentize(figure, figure.length / _PIECES or 1)
        figure = shapely.transform(figure, lambda points: _converted(points, crs, geometry))
        if figure.is_empty or not _is_finite(figure):
            return None
    inverse = np.linalg.inv(geometry.affine)
    turn = full_turn(geometry) if is_geographic(geometry) else 0
    parts = []
    for east in {0, -turn, turn}:  # the grid may count its longitudes from 0 to 360
        corner = inverse[:2] @ [east, 0, 1] + 0.5
        parts += _drawn(shapely.transform(figure, lambda p, at=corner: p @ inverse[:2, :2].T + at), shape)
    if len(parts) < 2:
        return parts[0] if parts else np.empty((0, 2), np.int64)
    return np.stack(np.divmod(np.unique(np.concatenate(parts) @ [shape[1], 1]), shape[1]), axis=1)


def _is_finite(figure: Any) -> bool:  # noqa: ANN401
    return bool((abs(shapely.get_coordinates(figure)) < 1e100).all())


def _converted(points: NDArray[np.float64], crs: str, geometry: Geometry) -> NDArray[np.float64]:
    """A projected figure that crosses the antimeridian stays in one piece."""
    moved = reproject(points, crs, str(geometry.crs))
    if is_geographic(geometry) and not reference_system(crs).is_geographic and np.isfinite(moved).all():
        moved[:, 0] = np.unwrap(moved[:, 0], period=full_turn(geometry))
    return moved


def _drawn(figure: Any, shape: Shape) -> list[NDArray[np.int64]]:  # noqa: ANN401
    """The cells in each tile, for a figure whose x and y are rows and columns from the grid's corner."""
    top, left, bottom, right = figure.bounds
    rows = range(max(math.floor(top), 0), min(math.floor(bottom) + 1, shape[0]), _TILE)
    columns = range(max(math.floor(left), 0), min(math.floor(right) + 1, shape[1]), _TILE)
    parts = []
    for row, column in product(rows, columns):
        sides = min(_TILE, rows.stop - row), min(_TILE, columns.stop - column)
        if len(rows) * len(columns) == 1 or figure.intersects(
            shapely.box(row, column, row + sides[0], column + sides[1])
        ):
            to_figure = Affine(0, 1, row, 1, 0, column)
            drawn = rasterize([figure], sides, transform=to_figure, all_touched=True, dtype="uint8")
            parts.append(np.argwhere(drawn) + (row, column))  # noqa: RUF005
    return parts
