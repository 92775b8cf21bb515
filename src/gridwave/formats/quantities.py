"""The quantities that stored values stand for, by the scale, offset and unit that a file declares."""

import re
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave.formats.lazy import Box, LazyGrid, View
from gridwave.formats.metadata import UNITS, unit_symbol
from gridwave.formats.views import as_numbers

_SURVEY_FOOT = 1200 / 3937


class CostUnit(NamedTuple):
    time: str
    metres: float  # in its unit of length
    is_speed: bool


COST_UNITS = {
    "s/m": CostUnit("s", 1, False),
    "min/m": CostUnit("min", 1, False),
    "h/km": CostUnit("h", 1000, False),
    "m/s": CostUnit("s", 1, True),
    "km/h": CostUnit("h", 1000, True),
}
_ALIASES = {"kph": "km/h", "kmh": "km/h", "kmph": "km/h", "mps": "m/s"}
_TIMES = {
    **dict.fromkeys(("s", "sec", "second", "seconds"), "s"),
    **dict.fromkeys(("min", "mins", "minute", "minutes"), "min"),
    **dict.fromkeys(("h", "hr", "hour", "hours"), "h"),
}


class _Scaled(View):
    def __init__(self, grid: LazyGrid, scale: float, offset: float) -> None:
        super().__init__(grid, np.float64)
        self.scale, self.offset, self.scaling = scale, offset, LazyGrid.scaling

    def read(self, box: Box) -> NDArray[Any]:
        cells = self.grid.read(box)
        with np.errstate(all="ignore"):  # No-data may be the least float, or a signalling NaN.
            return cells.astype(np.float64) * self.scale + self.offset


class _Paces(View):
    """Speeds as the time that a length takes. A speed of 0 gives infinity, which blocks."""

    def __init__(self, speeds: LazyGrid, length: float) -> None:
        super().__init__(speeds, np.float64)
        self.length = length

    def read(self, box: Box) -> NDArray[Any]:
        speeds = self.grid.read(box)
        with np.errstate(all="ignore"):  # Adding 0.0 turns -0.0 into 0.0.
            paces: NDArray[Any] = self.length / (np.ma.getdata(speeds).astype(np.float64) + 0.0)
        return np.ma.masked_array(paces, np.ma.getmaskarray(speeds)) if self.is_masked else paces


def declared(grid: LazyGrid, factor: float = 1) -> LazyGrid:
    """The stored values with their declared scale and offset applied, and then multiplied by `factor`."""
    scale, offset = (factor * number for number in grid.scaling)
    return grid if (scale, offset) == (1, 0) else _Scaled(grid, scale, offset)


def as_costs(grid: LazyGrid, unit: CostUnit | None, metres: float) -> LazyGrid:
    """What it takes to go so many `metres` in each cell. With no unit, the values themselves."""
    numbers = as_numbers(grid, "costs")
    if unit is None:
        return declared(numbers)
    length = metres / unit.metres
    return _Paces(declared(numbers), length) if unit.is_speed else declared(numbers, length)


def as_heights(grid: LazyGrid) -> LazyGrid:
    """The heights in metres."""
    return declared(as_numbers(grid, "heights"), metres_in(grid.value_unit) or 1)


def cost_unit_in(text: str) -> str | None:
    """The key of `COST_UNITS` for a band's free text, such as "minutes per metre" or "km h-1"."""
    text = text.strip().lower()
    words = re.fullmatch(
        r"([a-z]+)(?: */ *([a-z]+)| per ([a-z]+)|[ .*]([a-z]+)\^?-1)", _ALIASES.get(text, text)
    )
    if words is None:
        return None
    key = "/".join(_TIMES.get(word) or unit_symbol(word) or "" for word in words.groups() if word)
    return key if key in COST_UNITS else None


def metres_in(unit: str | None) -> float | None:
    """None if it is no known length. A band's unit is free text, such as "ftUS" or "US survey foot"."""
    if unit and re.search(r"(?i)f(oo|ee)?t[ _(]*us\b|\bus[ _-]?(survey[ _])?f(oo|ee)?t", unit):
        return _SURVEY_FOOT
    return UNITS[symbol].metres if (symbol := unit_symbol(unit)) in UNITS else None
