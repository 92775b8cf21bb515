"""Write an input of a layout, at given sizes and in given styles."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gridwave.contest.judge.growing import values
from gridwave.contest.judge.growing.fields import Field, Form
from gridwave.contest.judge.growing.formulas import Place
from gridwave.contest.judge.growing.grids import PATTERNS, Grid
from gridwave.contest.judge.growing.layout import Layout
from gridwave.contest.judge.growing.values import REPEATED, Table

MAX_WORDS = 4_100_000
LETTERS_A_WORD = 3  # so many letters cost about as much to write as one number
DIFFERENT_TURNS = 16  # of a loop; further turns repeat these
LARGEST_NUMBER = 2**63 - 2


class TooLargeError(Exception):
    pass


@dataclass(frozen=True)
class Grammar:
    layout: Layout
    forms: list[list[Form]]  # of each part
    ending: str  # the text after the loop
    turns: Field  # stands for the number of turns of a loop that nothing counts


@dataclass(frozen=True)
class Recipe:
    sizes: Mapping[Field, int]  # the value of a number, or the length of a word
    style: str
    example: int  # whose values are copied
    exceptions: Mapping[Field, str] = field(default_factory=dict)  # fields that have another style


class Writer:
    def __init__(self, grammar: Grammar, recipe: Recipe) -> None:
        self._grammar, self._recipe = grammar, recipe
        self._random = np.random.default_rng(0)
        self._numbers: dict[Place, Any] = {}
        self._weight = 1.0  # how many times what is being written will be repeated
        self.words = 0.0
        self.sizes: dict[Field, int] = {}  # as they were written, within their bounds

    def write(self) -> str:
        grammar = self._grammar
        parts, loop = grammar.layout
        head = self._parts(range(loop.start if loop else len(parts)))
        if not loop:
            return head
        turns = loop.turns(self._numbers) if loop.turns else self._recipe.sizes[grammar.turns]
        self.sizes[grammar.turns], different = turns, max(1, min(turns, DIFFERENT_TURNS))
        self._weight = turns / different
        tests = [self._parts(range(loop.start, len(parts))) for _turn in range(different)]
        rounds, rest = divmod(turns, different)
        return head + "".join(tests) * rounds + "".join(tests[:rest]) + grammar.ending

    def _parts(self, parts: range) -> str:
        texts = []
        for part in parts:
            counted, forms = self._grammar.layout.parts[part], self._grammar.forms[part]
            height = 1 if counted is None else counted(self._numbers)
            if height < 1 or not forms:
                continue
            self._spend(height / 2)
            if len(forms) == 1:
                texts.append(self._lines(forms[0], height))
                continue
            kinds = self._kinds(forms, height)
            lines = np.empty(height, object)
            for kind in np.unique(kinds).tolist():
                lines[kinds == kind] = self._lines(forms[kind], int(np.sum(kinds == kind))).splitlines(True)
            texts.append("".join(lines))
        return "".join(texts)

    def _kinds(self, forms: list[Form], height: int) -> Table:
        """The form of each line. An example's own order may matter, as when a pop must follow a push."""
        seen = [(one.example, one.line, kind) for kind, form in enumerate(forms) for one in form.head[0].seen]
        own = [kind for example, _line, kind in sorted(seen) if example == self._recipe.example]
        if own and self._recipe.style in ("copied", REPEATED):
            return np.resize(own, height)
        return self._random.choice([kind for *_place, kind in seen], height)

    def _spend(self, words: float) -> None:
        """Count words before they are made, so that an input that is too large is refused at once."""
        self.words += words * self._weight
        if self.words > MAX_WORDS:
            raise TooLargeError

    def _lines(self, form: Form, height: int) -> str:
        self._spend(height * max(0, len(form.head) - 0.5))
        columns = [column.reshape(height, 1) for column in self._head(form, height)]
        if form.tail and form.width:
            width = max(0, int(np.max(form.width(self._numbers))))
            self._spend(height * width)
            columns.append(self._tail(form.tail, form.grid, height, width))
        table = np.hstack([np.empty((height, 0), object), *columns])
        return (" ".join(["%s"] * table.shape[1]) + "\n") * height % tuple(table.ravel().tolist())

    def _head(self, form: Form, height: int) -> Iterator[Table]:
        joint: dict[Field, Table] = {}
        for one in form.head:
            if (pair := form.pair) and one is pair.first and height > 1 and self._style(one) != REPEATED:
                self._numbers[one.place] = self._bounds(one)[0]
                bounds = [(int(np.max(low)), int(np.min(high))) for low, high in map(self._bounds, pair[:2])]
                if (both := values.pairs(pair, self._style(one), bounds, height, self._random)) is not None:
                    joint = dict(zip(pair[:2], both, strict=True))
            column = joint[one] if one in joint else self._values(one, form.grid, (1, height))[0]
            if one.is_number:
                self._numbers[one.place] = column.astype(np.int64) if height > 1 else int(column[0])
            yield column

    def _tail(self, tail: Field, grid: Grid | None, height: int, width: int) -> Table:
        if grid and width:
            cells = self._map(tail, grid, height, width)
            cells = self._values(tail, None, (height, width), across=True) if cells is None else cells
            return grid.made_legal(cells, self._recipe.example, self._style(tail) in PATTERNS)
        return self._values(tail, None, (height, width), across=True)

    def _map(self, one: Field, grid: Grid, height: int, width: int) -> Table | None:
        """The grid's cells, or None if the field's style is not particular to grids."""
        style = self._style(one)
        if style in PATTERNS and grid.is_map:
            return grid.drawn(style, height, width, self._random)
        if style == "copied" and not one.is_distinct:
            return grid.tiled(self._recipe.example, height, width)
        return None

    def _values(self, one: Field, grid: Grid | None, shape: tuple[int, int], across: bool = False) -> Table:
        """A run in each row. A run is a list if it lies `across` a line, and otherwise a column."""
        style, words = self._style(one), one.words_of(self._recipe.example)
        if one.is_choice and style not in ("copied", REPEATED):
            return self._random.choice(words, shape)
        if one.is_choice or (style == REPEATED and one.is_number and one not in self._recipe.sizes):
            return np.resize(words, shape)
        if not one.is_number:
            return self._words(one, grid, shape[0] * shape[1]).reshape(shape)
        low, high = self._bounds(one)
        if one in self._recipe.sizes:
            self.sizes[one] = size = int(np.min(np.clip(self._recipe.sizes[one], low, high)))
            return np.full(shape, size)
        if across:
            low, high = (bound[:, None] if np.ndim(bound) else bound for bound in (low, high))
        seen = np.resize(np.array(words, np.int64), shape)
        return values.integers(one, style, (low, high), seen, self._random)

    def _words(self, one: Field, grid: Grid | None, count: int) -> Table:
        length = max(0, int(np.max(one.length(self._numbers)))) if one.length else self._recipe.sizes[one]
        self.sizes[one] = length
        self._spend(count * length / LETTERS_A_WORD)
        if not length or not count:
            return np.full(count, "")
        style, example = self._style(one), self._recipe.example
        table = self._map(one, grid, count, length) if grid else None
        if table is None:
            table = values.letters(one, style, example, (count, length), self._random)
        if grid:
            table = grid.made_legal(table, example, style in PATTERNS)
        words = np.ascontiguousarray(table, "U1").view(f"U{length}").ravel()
        return np.sort(words)[:: one.order] if one.order else words

    def _bounds(self, one: Field) -> tuple[Any, Any]:
        """The validator's bounds, or else the examples' range. A size may rise above that range."""
        low = one.low(self._numbers) if one.low else min(int(seen.word) for seen in one.seen)
        if one.high:
            high = one.high(self._numbers)
        else:
            high = LARGEST_NUMBER if one in self._recipe.sizes else max(int(seen.word) for seen in one.seen)
        if np.ndim(low) == np.ndim(high) == 0:
            return low, max(low, min(high, LARGEST_NUMBER + min(low, 0)))
        return low, np.maximum(low, high)

    def _style(self, one: Field) -> str:
        return self._recipe.exceptions.get(one, self._recipe.style)
