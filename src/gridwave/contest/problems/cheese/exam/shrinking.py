"""Ways to make a tray simpler."""

from collections.abc import Iterator

import numpy as np

from gridwave.contest.problems.cheese.exam.cases import bordered
from gridwave.contest.problems.cheese.puzzle import Tray
from gridwave.contest.problems.exam import around, cut, ends, refilled
from gridwave.contest.spans import spans


def complexity(tray: Tray) -> tuple[int, ...]:
    """Fewer cells, then less cheese."""
    return tray.cells.size, int(np.count_nonzero(tray.cells))


def crop(tray: Tray) -> Iterator[Tray]:
    return map(bordered, cut(tray.cells[1:-1, 1:-1], ends))


def drop_hours(tray: Tray) -> Iterator[Tray]:
    """Start some hours later, with only the part of the tray that still holds cheese."""
    melts = tray.hours() * tray.cells
    for hour in reversed(range(melts.max())):
        yield Tray(around((melts > hour).astype(np.int8), melts > hour))


def drop_rows(tray: Tray) -> Iterator[Tray]:
    return map(bordered, cut(tray.cells[1:-1, 1:-1], spans))


def drop_cheese(tray: Tray) -> Iterator[Tray]:
    return map(Tray, refilled(tray.cells, tray.cells == 1, 0))


MOVES = (crop, drop_hours, drop_rows, drop_cheese)
