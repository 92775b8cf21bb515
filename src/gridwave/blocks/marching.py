"""Fields at any angle, in blocks. Each window is marched, even on a plane, whose exact method needs it all.

A rim carries each cell's front with its time, so the march goes on across a seam from the vertices where it
stopped. Marching is an approximation whose last digits depend on the order, so the field is close to the one
in memory, and `window.py` lets only a real gain wake a neighbour.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from gridwave.blocks.contents import Arrivals, Layers
from gridwave.blocks.layout import Reach
from gridwave.blocks.method import Frame, Seeds, Solver
from gridwave.blocks.times import Times
from gridwave.formats.lazy import Box, box_shape, whole
from gridwave.grid.arrays import flat_indices
from gridwave.methods.fast_marching.window import spread_window
from gridwave.methods.terrain import Terrain

# The halo's depth in cells. Steiner points are not handed on, and this keeps their loss from the block.
DEPTH = 4


@dataclass(frozen=True)
class Marching(Times):
    is_exact: ClassVar[bool] = False
    is_repaired_quickly: ClassVar[bool] = False

    @property
    def reach(self) -> Reach:
        return Reach(DEPTH, len(self.moves.periodic), self.moves.periodic)

    def solver(self, layers: Layers, frame: Frame) -> Solver:
        shape = layers.passable.shape
        # A terrain has no axis of length 1, but a front must have the same axes in every window.
        wall = [(0, int(side == 1 < length)) for side, length in zip(shape, frame.whole, strict=True)]
        terrain = self.terrain(layers.map(lambda layer: np.pad(layer, wall)), frame, any_angle=True)
        return _Marcher(terrain, whole(shape), self.last)


class _Marcher:
    found: Arrivals

    def __init__(self, terrain: Terrain, window: Box, limit: float) -> None:
        self.terrain, self._window, self._limit = terrain, window, limit

    def solve(self, seeds: Seeds) -> None:
        shape, (times, ranks, fronts) = self.terrain.passable.shape, seeds.arrivals
        cells = flat_indices(np.transpose(np.unravel_index(seeds.cells, box_shape(self._window))), shape)
        field, fronts = spread_window(self.terrain, cells, times, fronts, ranks, self._limit)
        self.found = Arrivals(*field, fronts).map(lambda part: part.reshape(shape)[self._window])

    def repair(self, seeds: Seeds) -> bool:
        return False
