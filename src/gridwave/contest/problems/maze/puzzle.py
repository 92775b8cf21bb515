"""The maze is `best_stack` on five plates of 5 x 5."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

import gridwave
from gridwave.contest.integers import Reader, Table
from gridwave.contest.problems.base import Board, Problem, Puzzle, Solution, format_rows, outside
from gridwave.errors import InputError, UndecidedError
from gridwave.grid.options import Progress
from gridwave.language import N_, _
from gridwave.stacks import SearchTimeout, Stack, best_stack
from gridwave.stacks.plates import MAX_LAYERS, MAX_SIDE

CONTEST_LAYERS = CONTEST_SIDE = 5


@dataclass(frozen=True, eq=False)
class Maze(Puzzle):
    """The plates, of shape (layers, side, side), where 1 is open."""

    plates: NDArray[np.int8]

    def text(self) -> str:
        return format_rows(self.plates)

    def broken_limit(self) -> str | None:
        layers, side = self.plates.shape[:2]
        if (layers, side) == (CONTEST_LAYERS, CONTEST_SIDE):
            return None
        return _("there must be 5 plates of 5 x 5, found {layers} of {side} x {side}").format(
            layers=layers, side=side
        )

    def best(self, timeout: float | None = None, progress: Progress | None = None) -> Stack | None:
        try:
            return best_stack(self.plates, timeout=timeout, progress=progress)
        except SearchTimeout as error:
            raise UndecidedError(_bounds(error)) from None

    def stacked(self, stack: Stack) -> NDArray[np.int8]:
        """The plates in the stack's order, each with its turns."""
        return np.stack([np.rot90(self.plates[p], t) for p, t in zip(stack.order, stack.turns, strict=True)])

    def solve(self) -> Solution:
        return solution(self.best())

    def boards(self) -> Iterator[Board]:
        stack = self.best()
        return iter(() if stack is None else self._distances(stack))

    def steps(self) -> Iterator[str]:
        return self.layers(self.best())

    def layers(self, stack: Stack | None) -> Iterator[str]:
        """The text of `steps` for a stack that has been found already."""
        if stack is None:
            yield "no stack has a way through\n"
            return
        for layer, board in enumerate(self._distances(stack)):
            yield f"layer {layer}: plate {stack.order[layer]}, turns {stack.turns[layer]}\n"
            yield format_rows(board)

    def _distances(self, stack: Stack) -> NDArray[np.int32]:
        return gridwave.distance(self.stacked(stack), (0, 0, 0))


def _bounds(timeout: SearchTimeout) -> str:
    message = _("the search ran out of time: no stack takes under {least} moves, and {found}")
    found = _("no way through was found yet")
    if timeout.best:
        found = _("the best so far takes {length}").format(length=timeout.best.length)
    return message.format(least=timeout.lower_bound, found=found)


def solution(stack: Stack | None) -> Solution:
    if stack is None:
        return Solution((-1,), {"order": None, "turns": None, "path": None})
    path = [list(cell) for cell in stack.path]
    return Solution((stack.length,), {"order": list(stack.order), "turns": list(stack.turns), "path": path})


def parse(reader: Reader, layers: int = CONTEST_LAYERS, side: int = CONTEST_SIDE) -> Maze:
    (cells,) = reader.tables(
        Table(N_("cell"), layers * side, side, 0, 1),
        why=lambda: _("for `layers` {layers} and `side` {side}").format(layers=layers, side=side),
    )
    return Maze(cells.reshape(layers, side, side))


def resized(layers: int = CONTEST_LAYERS, side: int = CONTEST_SIDE) -> Problem[Maze]:
    """The problem for plates of another size, which the input itself does not state."""
    if broken := outside("`layers`", layers, 1, MAX_LAYERS) or outside("`side`", side, 1, MAX_SIDE):
        raise InputError(broken)
    return replace(PROBLEMS["maze"], parse=partial(parse, layers=layers, side=side))


_EXAMPLE = """\
0 1 0 0 0
1 1 0 0 0
0 0 1 1 1
0 0 0 0 0
0 1 0 0 0
0 0 1 1 1
0 1 0 0 0
0 1 0 0 1
1 1 0 0 0
0 1 0 0 0
0 0 0 0 1
0 1 0 0 1
0 0 0 0 1
0 1 1 0 0
0 1 0 0 0
0 0 0 1 1
1 0 1 0 0
0 0 1 0 0
0 1 1 1 0
0 0 0 0 0
1 0 0 0 0
0 1 0 0 1
1 0 1 0 0
0 0 0 0 0
0 0 1 1 0
"""

_LAYOUT = N_("the plates, one below another (1 open, 0 blocked)")

PROBLEMS = {"maze": Problem("maze", 2, 512, _LAYOUT, _EXAMPLE, parse)}
