"""Ways to make a box simpler."""

from collections.abc import Iterator

import numpy as np

from gridwave.contest.problems.exam import around, cut, ends, refilled
from gridwave.contest.problems.tomato.exam.cases import SMALL_CELLS, draw_small
from gridwave.contest.problems.tomato.puzzle import EMPTY, RIPE, UNRIPE, Box
from gridwave.contest.spans import spans

FRESH_DRAWS = 200


def complexity(box: Box) -> tuple[int, ...]:
    """Fewer cells, then fewer that are ripe or empty, then fewer that are ripe."""
    return (
        box.cells.size,
        int(np.count_nonzero(box.cells != UNRIPE)),
        int(np.count_nonzero(box.cells == RIPE)),
    )


def drop_axes(box: Box) -> Iterator[Box]:
    for axis, length in enumerate(box.cells.shape):
        for index in sorted({0, length // 2, length - 1}):
            yield Box(box.cells.take([index], axis))


def crop(box: Box) -> Iterator[Box]:
    return map(Box, cut(box.cells, ends))


def drop_days(box: Box) -> Iterator[Box]:
    """Start some days later, with only the part of the box that is still to ripen."""
    days = box.days()
    for stretch in ends(int(days.max()) + 1):
        later = np.where((days >= 0) & (days < max(stretch.start, 1)), np.int8(RIPE), box.cells)
        if (later == UNRIPE).any():
            yield Box(around(later, later == UNRIPE))


def drop_rows(box: Box) -> Iterator[Box]:
    return map(Box, cut(box.cells, spans))


def simplify_cells(box: Box) -> Iterator[Box]:
    yield from map(Box, refilled(box.cells, box.cells != UNRIPE, UNRIPE))
    yield from map(Box, refilled(box.cells, box.cells == RIPE, EMPTY))


def start_afresh(box: Box) -> Iterator[Box]:
    """A box that resists every other move may have a small relative that looks nothing like it."""
    random = np.random.default_rng(0)
    for _ in range(FRESH_DRAWS if box.cells.size > SMALL_CELLS else 0):
        yield draw_small(box.cells.ndim, random)


MOVES = (drop_axes, crop, drop_days, drop_rows, simplify_cells, start_afresh)
