"""The sharks are a `Swarm`. The text counts sharks and directions from 1, and the engine from 0."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

import gridwave
from gridwave.contest.integers import Reader, Table
from gridwave.contest.problems.base import (
    MAX_CELLS,
    MAX_STEP_CELLS,
    Answer,
    Board,
    Problem,
    Puzzle,
    Solution,
    check_step_count,
    first_cell,
    format_rows,
    format_steps,
    outside,
)
from gridwave.language import N_, _

if TYPE_CHECKING:
    from gridwave.swarm import Swarm

LAST_SECOND = 1000
DIRECTIONS = (N_("up"), N_("down"), N_("left"), N_("right"))
SIDE, SHARKS, SCENT_LIFE = N_("the side N"), N_("the number of sharks M"), N_("the scent's life k")

CONTEST_SIDES = (2, 20)
CONTEST_SCENT_LIVES = (1, 1000)

MAX_SIDE = math.isqrt(MAX_CELLS)
MAX_SCENT_LIFE = 10**18


@dataclass(frozen=True, eq=False)
class Sea(Puzzle):
    """The input in the text's own numbers. Row s - 1 of `facing` and `priorities` belongs to shark s."""

    board: NDArray[np.int32]
    facing: NDArray[np.int8]
    priorities: NDArray[np.int8]
    scent_life: int

    def text(self) -> str:
        header = f"{len(self.board)} {len(self.facing)} {self.scent_life}\n"
        return header + format_rows(self.board) + format_rows(self.facing) + format_rows(self.priorities)

    def broken_limit(self) -> str | None:
        return (
            outside(SIDE, len(self.board), *CONTEST_SIDES)
            or outside(SHARKS, len(self.facing), 2, self.board.size)
            or outside(SCENT_LIFE, self.scent_life, *CONTEST_SCENT_LIVES)
            or self._hemmed_in()
        )

    def _hemmed_in(self) -> str | None:
        empty = np.zeros((len(self.board) + 2,) * 2, np.bool_)
        empty[1:-1, 1:-1] = self.board == 0
        has_room = empty[:-2, 1:-1] | empty[2:, 1:-1] | empty[1:-1, :-2] | empty[1:-1, 2:]
        stuck = self.board[(self.board > 0) & ~has_room]
        if not stuck.size:
            return None
        return _("every shark must start with an empty neighbour, and shark {shark} has none").format(
            shark=stuck.min()
        )

    def swarm(self) -> Swarm:
        """The sharks at second 0."""
        cells = np.argwhere(self.board)
        positions = np.empty_like(cells)
        positions[self.board[self.board > 0] - 1] = cells
        water = np.ones(self.board.shape, np.bool_)
        return gridwave.Swarm(
            water, positions, self.facing - 1, self.priorities - 1, scent_life=self.scent_life
        )

    def answer(self) -> Answer:
        return _play(self.swarm())

    def solve(self) -> Solution:
        swarm = self.swarm()
        return Solution(_play(swarm), evidence(swarm))

    def boards(self) -> Iterator[Board]:
        swarm = self.swarm()
        while True:
            agents = np.flatnonzero(swarm.alive)
            board = np.zeros(self.board.shape, np.int32)
            board[tuple(swarm.positions[agents].T)] = agents + 1
            yield board
            if len(agents) == 1 or swarm.time == LAST_SECOND:
                return
            swarm.step()

    def steps(self) -> Iterator[str]:
        # A game that outlasts what could be printed is not played to its end.
        second = self.swarm().run(min(LAST_SECOND, MAX_STEP_CELLS // self.board.size))
        check_step_count((LAST_SECOND if second is None else second) + 1, self.board.size)
        return format_steps(self.boards())


def _play(swarm: Swarm) -> Answer:
    second = swarm.run(LAST_SECOND)
    return (-1 if second is None else second,)


def evidence(swarm: Swarm) -> dict[str, object]:
    """Who has driven out whom so far, and who remains."""
    cells = swarm.positions.tolist()  # a shark that has left keeps the cell that it lost
    departures = [
        {"second": second, "loser": loser + 1, "winner": winner + 1, "cell": cells[loser]}
        for second, loser, winner in swarm.departures.tolist()
    ]
    return {"departures": departures, "remaining": (np.flatnonzero(swarm.alive) + 1).tolist()}


def parse(reader: Reader) -> Sea:
    side = reader.number(SIDE, 1, MAX_SIDE)
    sharks = reader.number(SHARKS, 1, side * side)
    scent_life = reader.number(SCENT_LIFE, 1, MAX_SCENT_LIFE)
    board, facing, preferences = reader.tables(
        Table(N_("cell"), side, side, 0, sharks),
        Table(N_("facing"), 1, sharks, 1, 4),
        Table(N_("direction"), 4 * sharks, 4, 1, 4),
        why=lambda: _("after the header, for N = {side} and M = {sharks}").format(side=side, sharks=sharks),
    )
    _check_each_shark_once(reader, board.ravel(), sharks)
    _check_preferences(reader, preferences, board.size + sharks)
    return Sea(board.astype(np.int32, copy=False), facing[0], preferences.reshape(sharks, 4, 4), scent_life)


def _check_each_shark_once(reader: Reader, cells: Board, sharks: int) -> None:
    counts = np.bincount(cells[cells > 0], minlength=sharks + 1)[1:]
    if counts.max() > 1:
        shark = first_cell(counts > 1)[0] + 1
        first, second = np.flatnonzero(cells == shark)[:2].tolist()
        message = _(
            "found shark {shark} again, after line {line}; expected each of the sharks 1 to {sharks} once"
        )
        raise reader.error(second, message.format(shark=shark, line=reader.line_of(first), sharks=sharks))
    if counts.min() == 0:
        shark = first_cell(counts == 0)[0] + 1
        message = _(
            "found no shark {shark} on the board that ends here; "
            "expected each of the sharks 1 to {sharks} once"
        )
        raise reader.error(cells.size - 1, message.format(shark=shark, sharks=sharks))


def _check_preferences(reader: Reader, preferences: Board, start: int) -> None:
    """Four directions are all different if their bits fill a mask."""
    repeats = np.bitwise_or.reduce(1 << preferences, axis=1) != 0b11110
    if repeats.any():
        (row,) = first_cell(repeats)
        shark, facing = divmod(row, 4)
        raise reader.error(
            start + 4 * row,
            _(
                "found {found} as the preference of shark {shark} facing {direction}, expected a "
                "permutation: each of 1, 2, 3 and 4 once"
            ).format(
                found=format_rows(preferences[row]).strip(), shark=shark + 1, direction=_(DIRECTIONS[facing])
            ),
        )


_EXAMPLE = """\
3 3 2
1 0 0
0 3 0
0 0 2
2 4 4
1 4 3 2
2 4 1 3
2 3 4 1
3 2 4 1
4 1 2 3
4 2 3 1
3 1 4 2
1 3 2 4
3 4 2 1
4 3 2 1
2 3 4 1
1 4 2 3
"""

_LAYOUT = N_("N M k, the N x N board, the M facings, then four lines of preferences for each shark")

PROBLEMS = {"shark": Problem("shark", 1, 512, _LAYOUT, _EXAMPLE, parse)}
