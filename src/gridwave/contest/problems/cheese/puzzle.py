"""Cheese melts in the hour that equals the fewest cheese cells on a way to it from the border."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gridwave.contest.integers import Reader, Table
from gridwave.contest.problems.base import (
    MAX_CELLS,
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

CONTEST_SIDES = (3, 100)
ROWS, COLUMNS = N_("the number of rows"), N_("the number of columns")


@dataclass(frozen=True, eq=False)
class Tray(Puzzle):
    """The cells, where 1 is cheese. There is none on the border."""

    cells: NDArray[np.int8]

    def text(self) -> str:
        rows, columns = self.cells.shape
        return f"{rows} {columns}\n{format_rows(self.cells)}"

    def broken_limit(self) -> str | None:
        rows, columns = self.cells.shape
        return (
            outside(ROWS, rows, *CONTEST_SIDES)
            or outside(COLUMNS, columns, *CONTEST_SIDES)
            or (None if self.cells.any() else _("there must be some cheese, found none"))
            or (_("the border must hold no cheese") if _on_border(self.cells).any() else None)
        )

    def hours(self) -> NDArray[np.int32]:
        """The hour in which each cheese cell melts, or after which any other cell is air."""
        from gridwave.methods.zero_one_bfs import zero_one_distance

        return zero_one_distance(self.cells != 0, (0, 0))  # the clear border joins a corner to all the air

    def solve(self) -> Solution:
        melted = np.bincount(self.hours()[self.cells != 0], minlength=1)
        left = int(melted.sum()) - melted.cumsum()
        return Solution((len(melted) - 1, int(melted[-1])), {"cheese_left": left.tolist()})

    def boards(self) -> Iterator[Board]:
        return self._boards(self.hours())

    def steps(self) -> Iterator[str]:
        hours = self.hours()
        check_step_count(int(hours.max()) + 1, hours.size)
        return format_steps(self._boards(hours))

    def _boards(self, hours: NDArray[np.int32]) -> Iterator[Board]:
        return (self.cells * (hours > hour) for hour in range(int(hours.max()) + 1))


def _on_border(cells: NDArray[np.int8]) -> NDArray[np.bool_]:
    cheese: NDArray[np.bool_] = cells != 0
    cheese[1:-1, 1:-1] = False
    return cheese


def parse(reader: Reader) -> Tray:
    rows = reader.number(ROWS, 1, MAX_CELLS)
    columns = reader.number(COLUMNS, 1, MAX_CELLS)
    check_cell_count(reader, rows * columns)
    (cells,) = reader.tables(
        Table(N_("cell"), rows, columns, 0, 1),
        why=lambda: _("for a tray of {sides}").format(sides=f"{rows} x {columns}"),
    )
    reader.note_if_transposed(rows, columns, N_("the rows first"))
    misplaced = _on_border(cells)
    if misplaced.any():
        row, column = first_cell(misplaced)
        raise reader.error(
            row * columns + column,
            _(
                "found cheese in row {row}, column {column} (counting from 0), expected 0: "
                "the border holds no cheese"
            ).format(row=row, column=column),
        )
    return Tray(cells)


_EXAMPLE = """\
7 9
0 0 0 0 0 0 0 0 0
0 1 1 1 1 1 1 0 0
0 1 1 1 1 1 1 1 0
0 1 0 0 1 1 1 1 0
0 1 1 1 1 1 1 1 0
0 0 1 1 1 1 1 1 0
0 0 0 0 0 0 0 0 0
"""

_LAYOUT = N_("the rows and the columns, then the cells (1 cheese, 0 none)")

PROBLEMS = {"cheese": Problem("cheese", 1, 128, _LAYOUT, _EXAMPLE, parse)}
