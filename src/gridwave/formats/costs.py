"""Grids of costs and heights, as views of the grid that a file holds."""

import threading
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.formats.colours import is_colour, is_grey
from gridwave.formats.lazy import Box, LazyGrid


class NumberGrid(LazyGrid):
    """A picture's greys count as numbers, and any other colour is refused. `what` names them, as "costs"."""

    def __init__(self, grid: LazyGrid, what: str) -> None:
        super().__init__(
            grid.name, grid.shape, grid.dtype["r"] if is_colour(grid.dtype) else grid.dtype, grid.grain
        )
        self.inherit(grid)
        self.grid, self.what, self.is_masked = grid, what, grid.is_masked

    def read(self, box: Box) -> NDArray[Any]:
        values = self.grid.read(box)
        if not is_colour(values.dtype):
            return values
        if not is_grey(values):
            raise InputError(
                f"{self.name}: {self.what} are numbers or grey levels, found colours or transparency"
            )
        return values["r"]


class OpenGrid(LazyGrid):
    """The passable cells, less those that no-data or an infinite cost blocks."""

    def __init__(self, passable: LazyGrid, cost: LazyGrid | None) -> None:
        super().__init__(passable.name, passable.shape, bool, passable.grain)
        self.passable, self.cost = passable, cost

    def read(self, box: Box) -> NDArray[Any]:
        mask = self.passable.read(box)
        return mask if self.cost is None else mask & np.ma.filled(self.cost.read(box) != np.inf, False)


class SharedGrid(LazyGrid):
    """A file that gives both the mask and the costs. A thread that asks twice for a box decodes it once."""

    def __init__(self, grid: LazyGrid) -> None:
        super().__init__(grid.name, grid.shape, grid.dtype, grid.grain)
        self.inherit(grid)
        self.grid, self.is_masked, self._thread = grid, grid.is_masked, threading.local()

    def __reduce__(self) -> tuple[Any, ...]:
        return SharedGrid, (self.grid,)

    def read(self, box: Box) -> NDArray[Any]:
        last_box, cells = vars(self._thread).pop("last", (None, None))
        if last_box != box:
            cells = self.grid.read(box)
            self._thread.last = box, cells
        found: NDArray[Any] = cells
        return found
