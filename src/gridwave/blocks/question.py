"""What a run is asked for. `Map` has checked all of it but the grids' cells, which are not read yet."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave.blocks.method import Method
from gridwave.formats.lazy import Box, Shape
from gridwave.grid.geometry import Geometry


class Sources(NamedTuple):
    """Where the wave starts, in forms that need no array of the grid's size. Each has a positive label."""

    cells: NDArray[np.int64]  # coordinates, which must be passable
    labels: NDArray[Any]  # of those cells
    boxes: list[tuple[Box, int]]  # such as faces
    grids: list[tuple[Any, int | None]]  # a mask with its label, or a grid of labels with None


class Question(NamedTuple):
    """A grid is anything that has a shape and a dtype, and that can be sliced."""

    passable: Any
    cost: Any  # or None
    elevation: Any  # or None
    sources: Sources
    method: Method
    label_type: np.dtype[Any] | None  # None if each cell's label is not to be stored
    geometry: Geometry | None  # only to be stored with the field, as are the next two
    method_name: str
    unit: str | None
    extras: tuple[str, ...]  # the arguments that only a Map in memory takes, of which no digest is made

    @property
    def shape(self) -> Shape:
        return tuple(map(int, self.passable.shape))

    @property
    def layers(self) -> tuple[Any, Any, Any]:
        return self.passable, self.cost, self.elevation
