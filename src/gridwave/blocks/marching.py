"""Fields at any angle, in blocks. Each window is marched, even on a plane, whose exact method needs it all.

A rim carries each cell's ray with its time, so a straight way stays straight across a seam. Marching is an
approximation whose last digits depend on where it starts, so the field is close to the one in memory, and
`window.py` lets only a real gain wake a neighbour.

The kernel follows a ray back to see that nothing is in its way, and takes all beyond its grid to be open.
So a window is walled in wherever the grid goes on. That can only make a time later, by a part of a cell.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from gridwave.blocks.contents import Arrivals, Layers
from gridwave.blocks.layout import Reach
from gridwave.blocks.method import Frame, Seeds, Solver
from gridwave.blocks.times import Times
from gridwave.formats.lazy import Box, box_shape
from gridwave.grid.arrays import flat_indices
from gridwave.methods.any_angle import spread_window
from gridwave.methods.terrain import Terrain

DEPTH = 4  # of the halo, in cells. It keeps that wall from the block, and is doubled where cells are long
LONG = 1.5  # the ratio of a cell's sides from which it is long


@dataclass(frozen=True)
class Marching(Times):
    is_exact: ClassVar[bool] = False
    is_repaired_quickly: ClassVar[bool] = False

    @property
    def reach(self) -> Reach:
        sides = self.spacing or (self.geometry.spacing if self.geometry else (1,))
        depth = DEPTH * (2 if max(sides) > LONG * min(sides) else 1)
        return Reach(depth, len(self.moves.periodic), self.moves.periodic)

    def solver(self, layers: Layers, frame: Frame) -> Solver:
        shape = layers.passable.shape
        start, wraps = np.array(frame.corner), np.array(self.moves.periodic) & ~np.array(frame.periodic)
        wall = np.transpose([wraps | (start > 0), wraps | (start + shape < frame.whole)]).astype(int)
        terrain = self.terrain(layers.map(lambda layer: np.pad(layer, wall)), frame, any_angle=True)
        window = tuple(slice(x, x + side) for x, side in zip(wall[:, 0].tolist(), shape, strict=True))
        return _Marcher(terrain, window, self.last)


class _Marcher:
    found: Arrivals

    def __init__(self, terrain: Terrain, window: Box, limit: float) -> None:
        self.terrain, self._window, self._limit = terrain, window, limit

    def solve(self, seeds: Seeds) -> None:
        shape, (times, ranks, packed) = self.terrain.passable.shape, seeds.arrivals
        within = np.unravel_index(seeds.cells, box_shape(self._window))
        cells = flat_indices(np.transpose(within) + [part.start for part in self._window], shape)
        rays = np.zeros(len(times) * len(shape), np.float32) if packed is None else packed.view(np.float32)
        times, rays, ranks = spread_window(
            self.terrain, cells, times, rays.reshape(-1, len(shape)), ranks, self._limit
        )
        found = Arrivals(times, ranks, rays.view(f"V{rays.itemsize * len(shape)}")[..., 0])
        self.found = found.map(lambda part: part[self._window])

    def repair(self, seeds: Seeds) -> bool:
        return False
