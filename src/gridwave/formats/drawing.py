"""The picture of a field or of routes: the grid itself, or for a volume a projection along each axis."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.formats.colours import shown
from gridwave.formats.kind import Layer
from gridwave.formats.lazy import ArrayGrid, Box, LazyGrid, Shape, boxes, sides
from gridwave.formats.memory import require_memory
from gridwave.formats.painting import PATH, Pixels, paint_field, paint_labels, paint_mask
from gridwave.grid.options import Progress

_GAP = 8  # white pixels between two projections
_MOST_STRETCH = 16


def draw_field(layer: Layer, progress: Progress | None) -> Pixels:
    """A projection shows the largest value along each line of sight."""
    field, passable = layer.grid, layer.passable
    assert passable is not None and layer.largest is not None
    largest = max(layer.largest, 0)

    def painter(values: NDArray[Any], is_open: NDArray[np.bool_]) -> Pixels:
        return paint_labels(values, is_open) if layer.is_labels else paint_field(values, is_open, largest)

    axes = _long_axes(field.shape)
    if len(axes) < 3:
        return _flat(field.shape, lambda box: painter(field[box], passable[box]))
    lowest = 0 if layer.is_labels else -1
    values = _project(field, np.maximum, np.full((), lowest, field.dtype), progress)
    is_open = _project(passable, np.logical_or, np.array(False))
    spacing = layer.spacing or (layer.geometry.spacing if layer.geometry else None)
    return _side_by_side(list(map(painter, values, is_open)), axes, spacing)


def draw_routes(
    cells: NDArray[np.int64],
    grid: LazyGrid,
    passable: NDArray[np.bool_],
    cost: NDArray[Any] | None,
    spacing: Sequence[float] | None,
) -> Pixels:
    """A projection is the lighter, the more passable cells lie along the line of sight."""
    axes = _long_axes(grid.shape)
    if len(axes) < 3:
        pixels = _flat(grid.shape, _background(grid, passable, cost))
        pixels.reshape(*grid.shape, 3)[*cells.T] = PATH
        return pixels
    panels = []
    for axis, depth in zip(axes, _project(ArrayGrid("", passable), np.add, np.array(0)), strict=True):
        grey = np.where(depth > 0, 80 + 175 * depth // max(depth.max(), 1), 0).astype(np.uint8)
        panels.append(np.stack([grey] * 3, axis=-1))
        panels[-1][*cells.T[[other for other in axes if other != axis]]] = PATH
    return _side_by_side(panels, axes, spacing)


def _background(
    grid: LazyGrid, passable: NDArray[np.bool_], cost: NDArray[Any] | None
) -> Callable[[Box], Pixels]:
    """The costs if there are any, else the user's own picture, else the mask."""
    if cost is not None:
        costs = np.ma.getdata(cost)
        is_open = passable & ~np.ma.getmask(cost)
        largest = float(costs.max(where=is_open & np.isfinite(costs), initial=0))
        return lambda box: paint_field(costs[box], is_open[box], largest)
    return lambda box: shown(np.ma.getdata(grid[box])) if grid.is_picture else paint_mask(passable[box])


def _long_axes(shape: Shape) -> list[int]:
    return [axis for axis, side in enumerate(shape) if side > 1]


def _flat(shape: Shape, painter: Callable[[Box], Pixels]) -> Pixels:
    """A box at a time, which bounds the memory that the painter takes."""
    _require_pixels(shape)
    pixels = np.empty((*shape, 3), np.uint8)
    for box in boxes(shape, (1,) * len(shape)):
        pixels[box] = painter(box)
    kept = shape if len(shape) == 2 else [side for side in shape if side > 1]
    return pixels.reshape(*[1, 1, *kept][-2:], 3)


def _require_pixels(shape: Shape) -> None:
    require_memory(7 * math.prod(shape), f"a picture of {sides(shape)} pixels")  # with the encoder's buffer


def _project(
    grid: LazyGrid, combine: np.ufunc, empty: NDArray[Any], progress: Progress | None = None
) -> list[NDArray[Any]]:
    """Combine the finite cells along each of the three long axes, in one pass over the grid."""
    axes = _long_axes(grid.shape)
    planes = [np.full((*grid.shape[:axis], 1, *grid.shape[axis + 1 :]), empty) for axis in axes]
    for box, cells in grid.parts(progress):
        finite = np.where(np.isfinite(cells), cells, empty) if cells.dtype.kind == "f" else cells
        for axis, plane in zip(axes, planes, strict=True):
            part = plane[*box[:axis], :, *box[axis + 1 :]]
            combine(part, combine.reduce(finite, axis, keepdims=True), out=part)
    return [plane.squeeze() for plane in planes]


def _side_by_side(panels: list[Pixels], axes: list[int], spacing: Sequence[float] | None) -> Pixels:
    """Each is stretched to the proportions of its cells."""
    sizes = np.ones(3) if spacing is None else np.take(spacing, axes)
    stretch = np.minimum(sizes / sizes.min(), _MOST_STRETCH)
    shapes = [
        np.rint(panel.shape[:2] * np.delete(stretch, at)).astype(int) for at, panel in enumerate(panels)
    ]
    whole = (int(max(rows for rows, _ in shapes)), int(sum(columns + _GAP for _, columns in shapes)) - _GAP)
    _require_pixels(whole)
    sheet, left = np.full((*whole, 3), 255, np.uint8), 0
    for panel, shape in zip(panels, shapes, strict=True):
        nearest = (np.arange(count) * side // count for count, side in zip(shape, panel.shape, strict=False))
        sheet[: shape[0], left : left + shape[1]] = panel[np.ix_(*nearest)]
        left += shape[1] + _GAP
    return sheet
