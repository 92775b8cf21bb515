"""A tomato ripens on the day that equals its distance from the nearest ripe one."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

import gridwave
from gridwave.contest.integers import Reader, Table
from gridwave.contest.problems.base import (
    MAX_CELLS,
    PLANE_AXES,
    Answer,
    Board,
    Problem,
    Puzzle,
    Solution,
    check_cell_count,
    check_step_count,
    first_cell,
    format_rows,
    format_steps,
    outside,
)
from gridwave.language import N_, _

EMPTY, UNRIPE, RIPE = -1, 0, 1

AXES = {"tomato": 2, "tomato-3d": 3, "hyper-tomato": 11}

# In NumPy order. The eleven are the letters of the problem's own statement, whose header is m n o ... w.
AXIS_NAMES = {2: PLANE_AXES, 3: (N_("layer"), *PLANE_AXES), 11: tuple("wvutsrqponm")}

# The contest's range for each side, in the header's order, by the number of axes.
CONTEST_SIDES = {2: [(2, 1000)] * 2, 3: [(2, 100), (2, 100), (1, 100)], 11: [(1, 10**6)] * 11}
CONTEST_CELLS = 10**6


@dataclass(frozen=True, eq=False)
class Box(Puzzle):
    """The cells, whose shape is the header reversed."""

    cells: NDArray[np.int8]

    def text(self) -> str:
        return " ".join(map(str, self.cells.shape[::-1])) + "\n" + format_rows(self.cells)

    def broken_limit(self) -> str | None:
        for axis, (low, high) in enumerate(CONTEST_SIDES[self.cells.ndim], 1):
            if broken := outside(N_("side {axis}"), self.cells.shape[-axis], low, high, axis=axis):
                return broken
        if self.cells.max() == EMPTY:
            return _("there must be at least one tomato, found none")
        return outside(N_("the number of cells"), self.cells.size, 1, CONTEST_CELLS)

    def answer(self) -> Answer:
        days = gridwave.fill_time(self.cells != EMPTY, self.cells == RIPE)
        return (-1 if days is None else days,)

    def days(self) -> NDArray[np.int32]:
        """The day on which each tomato is ripe; -1 for an empty cell and for one that never is."""
        return gridwave.distance(self.cells != EMPTY, self.cells == RIPE)

    def solve(self) -> Solution:
        days = self.days()
        last_day = max(int(days.max()), 0)
        stranded = (days < 0) & (self.cells == UNRIPE)
        if stranded.any():
            return Solution((-1,), {"last_to_ripen": None, "never_ripens": first_cell(stranded)})
        last = first_cell(days == last_day) if last_day else None
        return Solution((last_day,), {"last_to_ripen": last, "never_ripens": None})

    def boards(self) -> Iterator[Board]:
        return self._boards(self.days())

    def steps(self) -> Iterator[str]:
        days = self.days()
        check_step_count(max(int(days.max()), 0) + 1, days.size)
        return format_steps(self._boards(days))

    def _boards(self, days: NDArray[np.int32]) -> Iterator[Board]:
        board = self.cells
        for day in range(max(int(days.max()), 0) + 1):
            board = board.copy()
            board[days == day] = RIPE
            yield board


def parse(reader: Reader, axes: int) -> Box:
    name = N_("side {axis} of {axes}")
    sides = [reader.number(name, 1, MAX_CELLS, axis=axis, axes=axes) for axis in range(1, axes + 1)]
    size, width = math.prod(sides), sides[0]
    check_cell_count(reader, size)
    (cells,) = reader.tables(
        Table(N_("cell"), size // width, width, EMPTY, RIPE),
        why=lambda: _("for a box of {sides}").format(sides=" x ".join(map(str, sides))),
    )
    if axes == 2:
        reader.note_if_transposed(sides[1], width, N_("the columns first"))
    return Box(cells.reshape(sides[::-1]))


def _problem(name: str, megabytes: int, layout: str, example: str) -> Problem[Box]:
    return Problem(name, 1, megabytes, layout, example, partial(parse, axes=AXES[name]))


_FLAT = """\
5 3
1 0 -1 0 0
0 0 -1 0 -1
-1 0 0 0 1
"""

_SOLID = """\
3 2 2
1 -1 0
0 -1 0
-1 0 0
0 0 -1
"""

_HYPER = """\
3 2 1 1 2 1 1 1 1 1 2
1 0 -1
-1 0 -1
-1 -1 0
-1 0 0
0 -1 0
0 -1 -1
0 0 0
-1 -1 -1
"""

_FLAT_LAYOUT = N_("the columns and the rows, then the cells (1 ripe, 0 unripe, -1 empty)")
_SOLID_LAYOUT = N_("the columns, the rows and the layers, then the cells (1 ripe, 0 unripe, -1 empty)")
_HYPER_LAYOUT = N_(
    "11 sides, of which the first is a line's length, then the cells (1 ripe, 0 unripe, -1 empty)"
)

PROBLEMS = {
    "tomato": _problem("tomato", 256, _FLAT_LAYOUT, _FLAT),
    "tomato-3d": _problem("tomato-3d", 256, _SOLID_LAYOUT, _SOLID),
    "hyper-tomato": _problem("hyper-tomato", 512, _HYPER_LAYOUT, _HYPER),
}
