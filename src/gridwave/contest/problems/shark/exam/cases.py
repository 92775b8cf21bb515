"""Legal seas, from the smallest to the largest."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, islice

import numpy as np
from numpy.typing import NDArray

from gridwave.contest.problems.exam import Random
from gridwave.contest.problems.shark.exam.game import neighbours
from gridwave.contest.problems.shark.puzzle import LAST_SECOND, Sea

UP, DOWN, LEFT, RIGHT = PLAIN_ORDER = (1, 2, 3, 4)
SMALL_SIDE, LARGEST_SIDE = 4, 20
LONGEST_SCENT = 1000
ENDINGS_ON_THE_WAY = (128, 256, 300, 512, 750)
CLOSE_ENDINGS = (LAST_SECOND - 1, LAST_SECOND, LAST_SECOND + 1, LAST_SECOND + 2)


def edges(random: Random) -> Iterator[tuple[str, Sea]]:
    yield "meet-at-once", _heading([[1, 0], [0, 2]], [RIGHT, UP])
    yield "meet-the-other-way", _heading([[2, 0], [0, 1]], [LEFT, DOWN])
    yield "never-meet", _heading([[1, 2], [0, 0]], [DOWN, DOWN])
    yield "three-on-a-cell", _heading([[0, 2, 0], [1, 0, 3], [0, 0, 0]], [RIGHT, DOWN, LEFT])
    yield "four-on-a-cell", _heading([[0, 2, 0], [4, 0, 3], [0, 1, 0]], [UP, DOWN, LEFT, RIGHT])
    yield "two-meetings-at-once", _heading([[1, 0, 3], [0, 0, 0], [4, 0, 2]], [RIGHT, LEFT, LEFT, RIGHT])


def draw_small(random: Random) -> Sea:
    side = int(random.choice([2, 3, SMALL_SIDE], p=[0.1, 0.5, 0.4]))
    sharks, life = random.integers([2, 1], [side + 2, 7]).tolist()
    return _scattered(side, sharks, life, random)


def rare(random: Random) -> Iterator[tuple[str, Sea]]:
    for second in (*ENDINGS_ON_THE_WAY, *CLOSE_ENDINGS):
        yield f"ends-at-{second}", _ending_at(second, random)
    for side in range(SMALL_SIDE + 1, LARGEST_SIDE):
        yield f"side-{side}", _ending_late(side, side**2 // 4, int(random.integers(3, side)), random)


def draw_medium(random: Random) -> Sea:
    side = int(random.integers(SMALL_SIDE, 11))
    return _scattered(side, int(random.integers(2, 3 * side)), int(2 ** random.uniform(0, 6)), random)


def largest(random: Random) -> Iterator[tuple[str, Sea]]:
    side = LARGEST_SIDE
    yield "largest-two-sharks", _scattered(side, 2, LONGEST_SCENT, random)
    yield "largest-longest-scent", _scattered(side, side**2, LONGEST_SCENT, random, one_colour=False)
    yield "largest-crowded", _scattered(side, side**2, 3, random, one_colour=False)
    for life in (2, 6):  # with a scent of one second, a large game hardly ever ends
        yield "largest-long-game", _ending_late(side, side**2, life, random)


def _heading(board: Sequence[Sequence[int]], headings: Sequence[int]) -> Sea:
    """Sharks that each prefer one direction, whichever way they face."""
    orders = [[[first, *(other for other in PLAIN_ORDER if other != first)]] * 4 for first in headings]
    return Sea(np.array(board, np.int32), np.array(headings, np.int8), np.array(orders, np.int8), 1)


def _scattered(side: int, sharks: int, life: int, random: Random, one_colour: bool | None = None) -> Sea:
    """Up to `sharks` sharks, as many as can each have an empty neighbour.

    Most seas keep to one colour of the chessboard, for otherwise the answer is always -1.
    """
    cells = random.permutation(side * side)
    if random.random() < 0.9 if one_colour is None else one_colour:
        cells = cells[(cells // side + cells % side) % 2 == random.integers(2)]
    else:
        cells = _with_room(side, cells.tolist())
    return placed(side, cells[:sharks], life, random)


def placed(side: int, cells: NDArray[np.int64], life: int, random: Random) -> Sea:
    """Sharks on these flat cells, in the order of their numbers, with random habits."""
    board = np.zeros((side, side), np.int32)
    board.flat[cells] = np.arange(1, len(cells) + 1)
    priorities = random.permuted(np.tile(np.array(PLAIN_ORDER, np.int8), (len(cells), 4, 1)), axis=2)
    return Sea(board, random.integers(1, 5, len(cells), np.int8), priorities, life)


def _ending_late(side: int, sharks: int, life: int, random: Random) -> Sea:
    """The longest of some games that end. Nearly any slip changes its answer, while few change a -1."""
    seas = (_scattered(side, sharks, life, random, one_colour=True) for _ in count())
    return max(islice((sea for sea in seas if sea.answer() != (-1,)), 3), key=Sea.answer)


def _with_room(side: int, cells: list[int]) -> NDArray[np.int64]:
    """Take the cells in turn, but keep one neighbour of each empty."""
    taken: list[int] = []
    kept_empty: set[int] = set()
    for cell in cells:
        room = [near for near in neighbours(side)[cell] if near is not None and near not in taken]
        if room and cell not in kept_empty:
            taken.append(cell)
            if kept_empty.isdisjoint(room):
                kept_empty.add(room[0])
    return np.array(taken, np.int64)


def _ending_at(second: int, random: Random) -> Sea:
    """A small sea in which shark 1 is first alone at `second`, which may be past the last.

    Sharks that have used up the clean cells pace their own scent until the oldest scent fades. So a game
    that ends soon after that often ends as much later as the scent is made longer.
    """
    trial_life = 24
    while True:
        sea = _scattered(random.choice([3, SMALL_SIDE]), 2, trial_life, random, one_colour=True)
        end = sea.swarm().run(3 * trial_life)
        if end is not None and end > trial_life:
            sea = replace(sea, scent_life=trial_life + second - end)
            if sea.scent_life <= LONGEST_SCENT and sea.swarm().run(second) == second:
                return sea
