"""What a wave needs to know of a block's cells, or of a window's."""

import hashlib
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave.blocks.rims import BLOCKED, Rim
from gridwave.formats.lazy import Box, Shape
from gridwave.grid.arrays import Mask


class Ground(NamedTuple):
    passable: Mask  # less the cells that their cost blocks
    cost: NDArray[Any] | None  # 0 where a cell is blocked

    def placed(self, box: Box, shape: Shape) -> "Ground":
        """This ground at `box` of a larger one, of which the rest is blocked."""
        if shape == self.passable.shape:
            return self
        passable, cost = np.zeros(shape, bool), None
        passable[box] = self.passable
        if self.cost is not None:
            cost = np.zeros(shape, self.cost.dtype)
            cost[box] = self.cost
        return Ground(passable, cost)

    def lay(self, box: Box, part: Rim) -> None:
        """Take the cells at `box` from a part of a neighbour's rim."""
        self.passable[box] = part[0] != BLOCKED
        if self.cost is not None:
            self.cost[box] = np.maximum(part[1], 0)


class Digests(NamedTuple):
    """What identifies a block of the input."""

    passable: int
    sources: int
    cost: int


class Contents(NamedTuple):
    ground: Ground
    sources: Mask | None  # None where there is none

    def digests(self) -> Digests:
        return Digests(digest(self.ground.passable), digest(self.sources), digest(self.ground.cost))


def digest(array: NDArray[Any] | None) -> int:
    """The first 8 bytes of its SHA-256, or 0 if there is no array. Booleans count as bits."""
    if array is None:
        return 0
    data = np.packbits(array) if array.dtype == bool else array
    return int.from_bytes(hashlib.sha256(data.data).digest()[:8], "little")
