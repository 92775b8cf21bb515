"""What the judge needs of a problem: inputs to try, ways to simplify one, and the mistakes people make.

Each problem's folder has an ``exam`` package, whose ``make(problem)`` gives its `Exam`.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridwave.contest.problems.base import PLANE_AXES, Answer, AnyPuzzle
from gridwave.contest.spans import spans
from gridwave.language import _

Cells: TypeAlias = NDArray[np.int8]
Random: TypeAlias = np.random.Generator
Maker: TypeAlias = Callable[[Random], Iterable[tuple[str, AnyPuzzle]]]  # gives legal inputs, each with a name


@dataclass(frozen=True)
class Detail:
    """A marked text and what fills its fields. `str` gives it in the language of the moment."""

    text: str
    fields: tuple[tuple[str, int | str], ...]

    def __str__(self) -> str:
        values = {name: _(value) if isinstance(value, str) else value for name, value in self.fields}
        return _(self.text).format(**values)


def detail(text: str, **fields: int | str) -> Detail:
    return Detail(text, tuple(fields.items()))


@dataclass(frozen=True)
class Variant(Generic[AnyPuzzle]):
    """A solver that makes one mistake in one particular way."""

    answer: Callable[[AnyPuzzle], Answer]
    detail: Detail | None = None  # what sets it apart from the other variants, if a learner would care


def variant(solver: Callable[..., Answer], detail: Detail | None = None, **choices: object) -> Variant[Any]:
    """The variant that answers ``solver(puzzle, **choices)``."""
    return Variant(partial(solver, **choices), detail)


@dataclass(frozen=True)
class Mistake(Generic[AnyPuzzle]):
    name: str  # for --json, so it never changes
    summary: str  # completes "consistent with ..."
    hint: str  # what to look for in the code
    variants: Sequence[Variant[AnyPuzzle]]


@dataclass(frozen=True)
class Exam(Generic[AnyPuzzle]):
    """Its hints, and those of its mistakes and their summaries, are marked texts, not yet translated."""

    first: Maker[AnyPuzzle]  # a few that together show every variant of every mistake, whatever the seed
    edges: Maker[AnyPuzzle]
    draw_small: Callable[[Random], AnyPuzzle]  # small enough to follow by hand
    small_count: int
    rare: Maker[AnyPuzzle]  # what random inputs would miss
    draw_medium: Callable[[Random], AnyPuzzle]
    medium_count: int
    largest: Maker[AnyPuzzle]

    # A move offers inputs like the given one, the boldest first. The judge passes over any that is not
    # legal, or whose complexity is not less.
    moves: Sequence[Callable[[AnyPuzzle], Iterable[AnyPuzzle]]]
    complexity: Callable[[AnyPuzzle], tuple[int, ...]]

    mistakes: Sequence[Mistake[AnyPuzzle]]
    time_hint: str
    memory_hint: str

    time_unit: str | None  # what one step is called; None if the problem has no time
    axes: Sequence[str] = PLANE_AXES  # what a board's axes are called
    settles: bool = False  # whether the last board stays as it is for ever


def joined(*makers: Maker[AnyPuzzle]) -> Maker[AnyPuzzle]:
    return lambda random: (case for maker in makers for case in maker(random))


def ends(length: int) -> Iterator[slice]:
    """The last and the first half of ``range(length)``, then its last and first quarter, and so on."""
    width = length // 2
    while width:
        yield slice(length - width, length)
        yield slice(0, width)
        width //= 2


def refilled(cells: Cells, where: NDArray[np.bool_], value: int) -> Iterator[Cells]:
    """Copies of `cells` with `value` in some of the places `where`: all of them first, single ones last."""
    places = np.flatnonzero(where)
    for span in spans(len(places)):
        copy = cells.copy()
        copy.flat[places[span]] = value
        yield copy


def cut(cells: Cells, stretches: Callable[[int], Iterable[slice]]) -> Iterator[Cells]:
    """Copies of `cells` that lack one of the `stretches` of one axis."""
    for axis, length in enumerate(cells.shape):
        for stretch in stretches(length):
            if (rest := np.delete(cells, stretch, axis)).size:
                yield rest


def around(cells: Cells, where: NDArray[np.bool_]) -> Cells:
    """The box of `cells` that holds the places `where`, of which there are some, and their neighbours."""
    return cells[tuple(slice(max(found.min() - 1, 0), found.max() + 2) for found in np.nonzero(where))]
