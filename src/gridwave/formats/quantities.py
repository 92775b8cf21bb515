"""The quantities that stored values stand for, by the scale, offset and unit that a file declares."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.formats.costs import NumberGrid
from gridwave.formats.lazy import Box, LazyGrid
from gridwave.formats.metadata import UNITS, unit_symbol

_SURVEY_FOOT = 1200 / 3937


class _Scaled(LazyGrid):
    def __init__(self, grid: LazyGrid, scale: float, offset: float) -> None:
        super().__init__(grid.name, grid.shape, np.float64, grid.grain)
        self.inherit(grid)
        self.grid, self.scale, self.offset = grid, scale, offset
        self.is_masked, self.scaling = grid.is_masked, LazyGrid.scaling

    def read(self, box: Box) -> NDArray[Any]:
        cells = self.grid.read(box).astype(np.float64)
        with np.errstate(over="ignore"):  # no-data may be the least float
            return cells * self.scale + self.offset


def declared(grid: LazyGrid, factor: float = 1) -> LazyGrid:
    scale, offset = (factor * number for number in grid.scaling)
    return grid if (scale, offset) == (1, 0) else _Scaled(grid, scale, offset)


def as_costs(grid: LazyGrid) -> LazyGrid:
    return declared(NumberGrid(grid, "costs"))


def as_heights(grid: LazyGrid) -> LazyGrid:
    """In metres."""
    return declared(NumberGrid(grid, "heights"), metres_in(grid.value_unit) or 1)


def metres_in(unit: str | None) -> float | None:
    """None if it is no known length. A band's unit is free text, such as "ftUS" or "US survey foot"."""
    if unit and re.search(r"(?i)f(oo|ee)?t[ _(]*us\b|\bus[ _-]?(survey[ _])?f(oo|ee)?t", unit):
        return _SURVEY_FOOT
    return UNITS[symbol].metres if (symbol := unit_symbol(unit)) in UNITS else None
