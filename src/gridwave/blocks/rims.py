"""A block's rim as one row of numbers: for each axis that is cut, its first face and then its last.

A cell on an edge of the block lies in several faces, and has the same value in each. Where there are costs,
a second row holds those of the same cells.
"""

import math
from functools import lru_cache
from typing import Any, TypeAlias

from numpy.typing import NDArray

from gridwave.blocks.layout import Layout
from gridwave.formats.lazy import Box, Shape

Values: TypeAlias = NDArray[Any]  # steps or times, or else one of the two marks below
Rim: TypeAlias = NDArray[Any]  # values, and perhaps costs, along the first axis

UNREACHED = -1
BLOCKED = -2

_SIDES = {-1: slice(0, 1), 0: slice(None), 1: slice(-1, None)}


@lru_cache(maxsize=1024)
def edge(offset: Shape) -> Box:
    """The cells of a block that touch its neighbour at `offset`."""
    return tuple(_SIDES[change] for change in offset)


def rim_length(layout: Layout) -> int:
    """The length of the row. A smaller block at the grid's edge leaves the end of its row unused."""
    return max(sum(2 * math.prod(layout.chunks) // layout.chunks[axis] for axis in layout.cut_axes), 1)


def faces(layout: Layout, rim: Rim, extent: Shape) -> dict[Shape, Rim]:
    """A view of each face of a block of this `extent`, by the way that it looks."""
    places = _places(layout.cut_axes, extent)
    return {way: rim[:, span].reshape(-1, *shape) for way, (span, shape) in places.items()}


def rim_edge(layout: Layout, rim: Rim, extent: Shape, offset: Shape) -> Rim:
    """A view of a block's cells that touch its neighbour at `offset`."""
    span, shape = _places(layout.cut_axes, extent)[_a_face_at(offset)]
    return rim[:, span].reshape(-1, *shape)[:, *edge(offset)]


@lru_cache(maxsize=256)
def _places(cut_axes: tuple[int, ...], extent: Shape) -> dict[Shape, tuple[slice, Shape]]:
    places, start = {}, 0
    for axis in cut_axes:
        shape = (*extent[:axis], 1, *extent[axis + 1 :])
        for change in (-1, 1):
            way = tuple(change * (other == axis) for other in range(len(extent)))
            places[way] = slice(start, start + math.prod(shape)), shape
            start += math.prod(shape)
    return places


@lru_cache(maxsize=1024)
def _a_face_at(offset: Shape) -> Shape:
    first = next(axis for axis, change in enumerate(offset) if change)
    return tuple(change * (axis == first) for axis, change in enumerate(offset))
