"""A block's rim as one row of numbers: for each axis that is cut, its first face and then its last.

A cell near an edge of the block lies in several faces, and has the same value in each.
"""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave.blocks.layout import Layout, Neighbour
from gridwave.formats.lazy import Box, Shape, box_shape, whole


class Face(NamedTuple):
    box: Box  # in the block
    shape: Shape
    span: slice  # in the row

    def of(self, row: NDArray[Any]) -> NDArray[Any]:
        """A view of its cells."""
        return row[self.span].reshape(self.shape)


def faces(layout: Layout, extent: Shape) -> tuple[Face, ...]:
    return _faces(layout.cut_axes, layout.reach.depth, extent)


def rim_of(layout: Layout, cells: NDArray[Any]) -> NDArray[Any]:
    """The row of the rim of a block that holds these cells."""
    found = faces(layout, cells.shape)
    row = np.empty(found[-1].span.stop if found else 0, cells.dtype)
    for face in found:
        face.of(row)[...] = cells[face.box]
    return row


def halo_part(layout: Layout, near: Neighbour, row: NDArray[Any]) -> NDArray[Any]:
    """A view of the cells that a neighbour's rim gives to the halo."""
    return faces(layout, near.extent)[near.face].of(row)[near.part]


@lru_cache(maxsize=256)
def _faces(cut_axes: tuple[int, ...], depth: int, extent: Shape) -> tuple[Face, ...]:
    found, start = [], 0
    for axis in cut_axes:
        side = extent[axis]
        for part in (slice(0, min(depth, side)), slice(max(side - depth, 0), side)):
            box = (*whole(extent[:axis]), part, *whole(extent[axis + 1 :]))
            stop = start + math.prod(box_shape(box))
            found.append(Face(box, box_shape(box), slice(start, stop)))
            start = stop
    return tuple(found)
