"""The mistakes that change a tomato program's answer, each as variants of one plain search."""

from collections.abc import Collection
from itertools import permutations
from math import prod
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridwave.contest.problems.base import Answer
from gridwave.contest.problems.exam import Mistake, detail, variant
from gridwave.contest.problems.tomato.exam._spread import spread
from gridwave.contest.problems.tomato.puzzle import EMPTY, RIPE, UNRIPE, Box
from gridwave.language import N_

Days: TypeAlias = NDArray[np.int32]

UNREACHED, WALL = -1, -2
QUEUE_SIZES = (1000, 1024, 10_000, 65_536, 100_000)
ALONG = N_("along the axis whose length is number {number} of the header")
ONE_WAY = N_("{sign:+} along the axis whose length is number {number} of the header")


def search(
    box: Box,
    *,
    sources: slice = slice(None),
    walls: Collection[int] = (EMPTY,),
    skipped: Collection[tuple[int, int]] = (),
    leaky: Collection[int] = (),
    capacity: int | None = None,
    in_turn: bool = False,
) -> tuple[Days, int]:
    """Each cell's day, flat, and the days that the waves took in all. The defaults make no mistake.

    Only that slice of the ripe tomatoes are `sources`. The wave enters no cell whose value is in `walls`.
    It never makes the `skipped` moves (axis, sign), and does not check the edges of the `leaky` axes.
    """
    shape, cells = box.cells.shape, box.cells.ravel()
    moves = [
        (prod(shape[axis + 1 :]), sign, 0 if axis in leaky else length)
        for axis, length in enumerate(shape)
        for sign in (-1, 1)
        if (axis, sign) not in skipped and (length > 1 or axis in leaky)
    ]
    days = np.full(cells.size, UNREACHED, np.int32)
    for value in walls:
        days[cells == value] = WALL
    starts = np.flatnonzero(cells == RIPE)[sources].astype(np.int64)
    table = np.array(moves, np.int64).reshape(-1, 3)
    return days, spread(days, UNREACHED, starts, table, capacity or cells.size, in_turn)


def last_day(box: Box, found: tuple[Days, int]) -> Answer:
    """The answer that follows from a search."""
    days = found[0][box.cells.ravel() == UNRIPE]
    return (-1 if (days < 0).any() else int(days.max(initial=0)),)


def one_source(box: Box, sources: slice, walls: Collection[int]) -> Answer:
    return last_day(box, search(box, sources=sources, walls=walls))


def sources_in_turn(box: Box, summed: bool) -> Answer:
    found = search(box, in_turn=True)
    answer = last_day(box, found)
    return (found[1],) if summed and answer != (-1,) else answer


def misread_header(box: Box, order: tuple[int, ...]) -> Answer:
    return Box(box.cells.reshape([box.cells.shape[axis] for axis in order])).answer()


def skipping(box: Box, axis: int, signs: tuple[int, ...]) -> Answer:
    return last_day(box, search(box, skipped=[(axis, sign) for sign in signs]))


def leaking(box: Box, axes: Collection[int]) -> Answer:
    return last_day(box, search(box, leaky=axes))


def ripening_empty_cells(box: Box) -> Answer:
    return Box(np.maximum(box.cells, UNRIPE)).answer()


def waiting_for_empty_cells(box: Box) -> Answer:
    return (-1,) if (box.cells == EMPTY).any() else box.answer()


def crossing_empty_cells(box: Box) -> Answer:
    return last_day(box, search(box, walls=()))


def off_by(box: Box, error: int, keeps_zero: bool) -> Answer:
    (days,) = box.answer()
    return (days if days == -1 or (keeps_zero and days == 0) else days + error,)


def ignoring_unreached(box: Box) -> Answer:
    return (int(search(box)[0].max(initial=0)),)


def when_all_ripe(box: Box, printed: int) -> Answer:
    return box.answer() if (box.cells == UNRIPE).any() else (printed,)


def short_counter(box: Box, kind: type[np.integer], in_cells: bool, first_day: int) -> Answer:
    """The day wraps round: in one counter, or `in_cells`, of which the program prints the greatest."""
    (days,) = box.answer()
    if days == -1:
        return (days,)
    counted = np.arange(first_day, first_day + days + 1).astype(kind)
    return (int(counted.max() if in_cells else counted[-1]) - first_day,)


def short_queue(box: Box, capacity: int) -> Answer:
    return last_day(box, search(box, capacity=capacity))


def mistakes_of(ndim: int) -> list[Mistake[Box]]:
    return [*SOURCE_MISTAKES, *_axis_mistakes(ndim), *EMPTY_CELL_MISTAKES, *COUNTING_MISTAKES]


def _axis_mistakes(ndim: int) -> list[Mistake[Box]]:
    axes = range(ndim)
    along = [detail(ALONG, number=ndim - axis) for axis in axes]
    orders = list(permutations(axes))[1:] if ndim <= 3 else [tuple(reversed(axes))]
    leaks = [variant(leaking, along[axis], axes=[axis]) for axis in axes[1:]]
    return [
        Mistake(
            "header-order",
            N_("reading the header in the wrong order"),
            N_("The header's first number is the length of a line, so it belongs to the innermost loop."),
            [variant(misread_header, order=order) for order in orders],
        ),
        Mistake(
            "missing-axis",
            N_("leaving out an axis"),
            N_("A cell has two neighbours on each axis. Check the table of moves, and the loop over it."),
            [variant(skipping, along[axis], axis=axis, signs=(-1, 1)) for axis in axes],
        ),
        Mistake(
            "missing-direction",
            N_("leaving out a direction"),
            N_("Every axis needs a move of +1 and one of -1. Check the table of moves, and the edge tests."),
            [
                variant(skipping, detail(ONE_WAY, sign=sign, number=ndim - axis), axis=axis, signs=(sign,))
                for axis in axes
                for sign in (-1, 1)
            ],
        ),
        Mistake(
            "edge-leak",
            N_("a wave that leaks from the end of one row into the next"),
            N_(
                "A flat offset can stay inside the array and still cross an edge. Check the "
                "coordinate itself."
            ),
            [*leaks, variant(leaking, axes=axes)] if ndim > 2 else leaks,
        ),
    ]


SOURCE_MISTAKES: list[Mistake[Box]] = [
    Mistake(
        "one-source",
        N_("starting from one ripe tomato only"),
        N_("Put every ripe tomato in the queue before the search begins."),
        [
            variant(one_source, sources=sources, walls=walls)
            for sources in (slice(1), slice(-1, None))
            for walls in ((EMPTY,), (EMPTY, RIPE))
        ],
    ),
    Mistake(
        "sources-in-turn",
        N_("running the ripe tomatoes' waves one after another"),
        N_("All waves spread at once. Queue every ripe tomato first, then run one search."),
        [variant(sources_in_turn, summed=summed) for summed in (False, True)],
    ),
]

EMPTY_CELL_MISTAKES: list[Mistake[Box]] = [
    Mistake(
        "empty-as-unripe",
        N_("treating empty cells as unripe tomatoes"),
        N_(
            "Only a 0 is an unripe tomato. Look for a test such as `!= 1` or `<= 0`, in the search "
            "and after it."
        ),
        [variant(ripening_empty_cells), variant(waiting_for_empty_cells)],
    ),
    Mistake(
        "empty-as-passable",
        N_("letting the wave pass through empty cells"),
        N_("Nothing passes a -1. Test a neighbour's value, and not only whether it has been visited."),
        [variant(crossing_empty_cells)],
    ),
]

COUNTING_MISTAKES: list[Mistake[Box]] = [
    Mistake(
        "off-by-one",
        N_("an answer that is off by one"),
        N_("The first tomatoes are ripe on day 0, and a last round in which nothing ripens is not a day."),
        [
            variant(off_by, detail(text), error=error, keeps_zero=keeps_zero)
            for error, text in ((1, N_("one too many")), (-1, N_("one too few")))
            for keeps_zero in (False, True)
        ],
    ),
    Mistake(
        "missed-unreachable",
        N_("missing a tomato that never ripens"),
        N_("After the search, print -1 if any cell still holds an unripe tomato."),
        [variant(ignoring_unreached)],
    ),
    Mistake(
        "all-ripe",
        N_("a wrong answer when no tomato is unripe at the start"),
        N_("The answer is then 0. Look at the value that the answer starts from."),
        [variant(when_all_ripe, printed=printed) for printed in (-1, 1)],
    ),
    Mistake(
        "short-counter",
        N_("a day counter that is too small"),
        N_("A winding corridor takes hundreds of thousands of days. Keep days in 32 bits."),
        [
            variant(
                short_counter,
                detail(N_("{bits} bits"), bits=np.iinfo(kind).bits),
                kind=kind,
                in_cells=cells,
                first_day=first,
            )
            for kind in (np.int8, np.uint8, np.int16, np.uint16)
            for cells in (False, True)
            for first in (0, 1)
        ],
    ),
    Mistake(
        "short-queue",
        N_("a queue that is too small"),
        N_("Every cell may pass through the queue, so it needs room for 1,000,000."),
        [
            variant(short_queue, detail(N_("about {size:,} places"), size=size), capacity=size)
            for size in QUEUE_SIZES
        ],
    ),
]
