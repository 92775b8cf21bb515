"""The rule that says which values of a grid file are passable."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.formats.colours import (
    as_colours,
    colour_name,
    comparable,
    is_colour,
    is_grey,
    lightness,
    parse_colour,
)
from gridwave.formats.lazy import Box, LazyGrid, View
from gridwave.formats.raster import Raster, Values
from gridwave.formats.views import loaded, stored_of

WALL = "#"


@dataclass(frozen=True)
class Rule:
    """With no values and no threshold, the file itself must make the choice plain."""

    values: tuple[str, ...] = ()
    threshold: float | None = None
    invert: bool = False
    any_value: bool = False  # every cell that is neither masked nor NaN
    asks_of_zero: bool = False  # The values are also costs, so a 0 might be a wall or free ground.


def as_rule(values: Values, threshold: float | None, invert: bool, wall: Values) -> Rule:
    passable, walls = _as_texts(values), _as_texts(wall)
    if sum(map(bool, (passable, walls, threshold is not None))) > 1:
        raise InputError("give one of `passable`, `wall` and `threshold`, not several")
    if threshold is not None and not math.isfinite(threshold):
        raise InputError(f"`threshold` must be a finite number, found {threshold}")
    return Rule(passable or walls, threshold, bool(invert) != bool(walls))


def _as_texts(values: Values) -> tuple[str, ...]:
    if values is None:
        return ()
    listed = values if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    return tuple(str(int(value) if isinstance(value, bool | np.bool_) else value) for value in listed)


def ruled(raster: Raster, rule: Rule) -> Raster:
    """The Raster of booleans that a rule makes. It is lazy if `raster` is."""
    grid = PassableGrid(stored_of(raster, "the raster"), rule)
    is_lazy = isinstance(raster.values, LazyGrid)
    stored = grid if is_lazy else loaded(grid)
    mask = Raster(grid if is_lazy else loaded(stored).array, raster.geometry)
    mask._stored, mask._rule, mask._ruled = stored, grid.words, grid.grid
    return mask


class PassableGrid(View):
    """The booleans that a rule makes of a grid. `words` says which cells are passable. No-data never is.

    With an empty rule, only as much is read at first as it takes to meet the two values. Each later read
    checks that there is no third. So a file is not decoded twice, and a cluster's workers do the checking.
    """

    def __init__(self, grid: LazyGrid, rule: Rule) -> None:
        super().__init__(grid, bool)
        self.scaling, self.value_unit, self.is_masked, self.rule = LazyGrid.scaling, None, False, rule
        self.allowed = np.empty(0, grid.dtype)  # the only values that may occur, unless it is empty
        if grid.dtype.kind == "U":
            self.rule = rule = _of_characters(grid, rule)
        subject = "colour" if is_colour(grid.dtype) else "grey level" if grid.is_picture else "value"
        subject = "character" if grid.dtype.kind == "U" else subject
        if rule.any_value:
            self.words = "every cell that has a value"
        elif rule.threshold is not None:
            subject = "lightness" if is_colour(grid.dtype) else subject
            self.words = f"{subject} {'below' if rule.invert else 'at or above'} {rule.threshold:.15g}"
        elif rule.values:
            self.chosen = np.concatenate([_parse(text, grid) for text in rule.values])
            self.words = (
                f"{'any ' * rule.invert}{subject} {'but ' * rule.invert}{_names(self.chosen, ' or ')}"
            )
        elif grid.dtype.kind == "b":
            self.chosen = np.array([True])
            self.words = f"all but {grid.true_means}" if rule.invert else grid.true_means
        else:
            self._choose_of_two(subject)

    def _choose_of_two(self, subject: str) -> None:
        self.allowed = two = _first_two(self.grid)
        if self.grid.is_picture:
            # Of white and transparent, which looks white, the visible one is the drawing.
            two = two[np.lexsort((two["a"] if is_colour(two.dtype) else two, lightness(two)))]
        black = len(two) == 1 and lightness(two)[0] == 0
        self.chosen = two[:0] if black else two[-1:]
        shown = two[:1] if self.rule.invert else two[-1:]
        if not len(two):
            self.words = "no cell, since none has data"
        elif len(two) == 1:
            which = "no" if black != self.rule.invert else "every"
            self.words = f"{which} cell, since all have {subject} {_names(two)}"
        elif self.grid.is_picture:
            self.words = (
                f"{subject} {_names(shown)}, the {'darker' if self.rule.invert else 'lighter'} of two"
            )
        else:
            self.words = f"{subject} {_names(shown)}"

    def read(self, box: Box) -> NDArray[Any]:
        values = self.grid.read(box)
        if self.rule.asks_of_zero and np.ma.filled(values == 0, False).any():
            raise InputError(
                f"{self.name}: it gives both the mask and the cost, and holds zeros, which may be walls or "
                "free ground: say which, with `wall` 0 or `threshold` 0"
            )
        if not self.grid.is_masked:
            return self._apply(values)
        values, has_data = np.ma.getdata(values), _has_data(values)
        if not self.allowed.size:
            return self._apply(values) & has_data
        passable = np.zeros(has_data.shape, bool)
        passable[has_data] = self._apply(values[has_data])
        return passable

    def _apply(self, values: NDArray[Any]) -> NDArray[np.bool_]:
        if self.rule.any_value:
            return ~np.isnan(values) if values.dtype.kind == "f" else np.ones(values.shape, bool)
        if self.rule.threshold is not None:
            return _compare(lightness(values), self.rule.threshold, self.rule.invert)
        if self.allowed.size and not _among(values, self.allowed).all():
            raise self._unclear(values)
        passable = _among(values, self.chosen)
        if self.rule.invert:
            np.logical_not(passable, out=passable)
            if values.dtype.kind == "f":
                passable &= ~np.isnan(values)
        return passable

    def _unclear(self, values: NDArray[Any]) -> InputError:
        expected = "two colours" if self.grid.is_picture else "0 and one other value"
        met = self.allowed if self.grid.is_picture else self.allowed[1:]  # 0 is allowed without being met
        distinct = np.unique(comparable(np.concatenate([met, values.ravel()]))).view(values.dtype)
        advice = "say which cells are passable with `passable` or `threshold`"
        if is_colour(values.dtype) or not np.any(np.nan_to_num(distinct) % 1):
            advice += ", or if they are the labels of objects, give `within_labels`"
        return InputError(f"{self.name}: expected {expected}, found {_names(distinct)}: {advice}")


def _of_characters(grid: LazyGrid, rule: Rule) -> Rule:
    """A value may hold several characters. With none, # is the wall."""
    if rule.threshold is not None:
        raise InputError(
            f"{grid.name}: it holds characters, so it takes `wall` or `passable`, not `threshold`"
        )
    if rule.values:
        return replace(rule, values=tuple(dict.fromkeys("".join(rule.values))) or ("",))
    if not any((cells == WALL).any() for _, cells in grid.parts()):
        found = np.unique(grid.load())
        if not set(found.tolist()) <= {".", " "}:
            raise InputError(
                f"{grid.name}: it holds the characters {_names(found, most=12)}, and no {WALL} for a wall: "
                "name the walls with `wall`, or the floor with `passable`"
            )
    return replace(rule, values=(WALL,), invert=not rule.invert)


def _first_two(grid: LazyGrid) -> NDArray[Any]:
    """The first two colours of a picture, or 0 and the first other value; fewer if there are no more."""
    found = np.zeros(0 if grid.is_picture else 1, grid.dtype)
    for _, cells in grid.parts():
        values = np.ma.getdata(cells)[_has_data(cells)] if grid.is_masked else cells
        while not (known := _among(values, found)).all():
            found = np.concatenate([found, values.flat[[known.argmin()]]])
            if len(found) == 2:
                return found
    return found


def _has_data(cells: NDArray[Any]) -> NDArray[np.bool_]:
    mask: NDArray[Any] = np.ma.getmaskarray(cells)
    return ~(mask["a"] if is_colour(cells.dtype) else mask)


def _among(values: NDArray[Any], chosen: NDArray[Any]) -> NDArray[np.bool_]:
    found = np.zeros(values.shape, bool)
    for value in comparable(chosen):
        found |= comparable(values) == value
    return found


def _compare(values: NDArray[Any], threshold: float, below: bool) -> NDArray[np.bool_]:
    """NaN is neither above nor below. Floats meet the threshold in their own precision, so 0.7 is at 0.7."""
    with np.errstate(over="ignore"):
        bound = values.dtype.type(threshold) if values.dtype.kind == "f" else math.ceil(threshold)
    values = values.view(np.uint8) if values.dtype.kind == "b" else values
    return values < bound if below else values >= bound


def _parse(text: str, grid: LazyGrid) -> NDArray[Any]:
    """A value of the rule as an array of one cell. For colours, a number is a grey."""
    if grid.dtype.kind == "U":
        return np.array([text], grid.dtype)
    coloured = is_colour(grid.dtype)
    sample = grid.dtype["a"] if coloured else grid.dtype
    colour = parse_colour(text, sample) if grid.is_picture else None
    if colour is not None and (coloured or is_grey(colour)):
        return colour if coloured else colour["r"]
    number = _as_number(text, sample)
    if number is None:
        kinds = "colours, such as '#ff8000', white or transparent" if coloured else f"{sample} numbers"
        raise InputError(f"{grid.name}: no cell can be `passable` {text}: it holds {kinds}")
    return as_colours(np.stack([number] * 3, axis=-1)) if coloured else number


def _as_number(text: str, dtype: np.dtype[Any]) -> NDArray[Any] | None:
    """None if the type cannot hold it."""
    try:
        if dtype.kind == "f":
            with np.errstate(over="raise"):
                return None if math.isnan(float(text)) else np.array([float(text)]).astype(dtype)
        number = int(text) if text.isdecimal() else float(text)
        low, high = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
        return np.array([int(number)], dtype) if low <= number <= high and number == int(number) else None
    except (ValueError, FloatingPointError):
        return None


def _names(values: NDArray[Any], joint: str = ", ", most: int = 5) -> str:
    """A few of them, from the first to the last."""
    name = colour_name if is_colour(values.dtype) else "'{}'".format if values.dtype.kind == "U" else str
    names = [name(value) for value in values[:most]]
    if len(values) > most:
        names[-1:] = ["...", name(values[-1])]
    return joint.join(names)
