"""Ways to make a sea simpler."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np
from numpy.typing import NDArray

from gridwave.contest.problems.exam import refilled
from gridwave.contest.problems.shark.exam.cases import PLAIN_ORDER, SMALL_SIDE, draw_small
from gridwave.contest.problems.shark.puzzle import LAST_SECOND, Sea
from gridwave.contest.spans import spans

FRESH_DRAWS = 400


def complexity(sea: Sea) -> tuple[int, ...]:
    """A smaller board, fewer sharks, a shorter game, shorter scents, and then more numbers in plain order."""
    disorder = (sea.priorities != PLAIN_ORDER).sum() + (sea.facing != PLAIN_ORDER[0]).sum()
    return len(sea.board), len(sea.facing), _seconds(sea), sea.scent_life, int(disorder)


def drop_rows(sea: Sea) -> Iterator[Sea]:
    """Keep a square in a corner, or else all but one row and one column."""
    side = len(sea.board)
    for kept in range(2, side):
        for row, column in product((0, side - kept), repeat=2):
            yield from _on_board(sea, sea.board[row : row + kept, column : column + kept])
    for row, column in product(range(0, side, -(-side // 5)), repeat=2):
        yield from _on_board(sea, np.delete(np.delete(sea.board, row, 0), column, 1))


def drop_sharks(sea: Sea) -> Iterator[Sea]:
    numbers = np.arange(1, len(sea.facing) + 1)
    for span in spans(len(numbers)):
        yield from _on_board(sea, np.where(np.isin(sea.board, numbers[span]), 0, sea.board))


def drop_seconds(sea: Sea) -> Iterator[Sea]:
    """Start from where the sharks are later on: just before the end, or soon after the start."""
    end = _seconds(sea)
    gaps = [1 << power for power in range(end.bit_length()) if 1 << power < end]
    for second in sorted({*gaps, *(end - gap for gap in gaps)}, reverse=True):
        swarm = sea.swarm()
        swarm.step(second)
        board = np.zeros_like(sea.board)
        board[tuple(swarm.positions[swarm.alive].T)] = np.flatnonzero(swarm.alive) + 1
        yield from _on_board(replace(sea, facing=(swarm.facing + 1).astype(np.int8)), board)


def shorten_scents(sea: Sea) -> Iterator[Sea]:
    life = sea.scent_life
    for shorter in sorted({1, 2, 3, 4, life // 2, life - 2, life - 1}):
        yield replace(sea, scent_life=shorter)


def order_preferences(sea: Sea) -> Iterator[Sea]:
    lines = sea.priorities.reshape(-1, 4)
    unordered = np.flatnonzero((lines != PLAIN_ORDER).any(axis=1))
    for span in spans(len(unordered)):
        ordered = lines.copy()
        ordered[unordered[span]] = PLAIN_ORDER
        yield replace(sea, priorities=ordered.reshape(-1, 4, 4))


def face_up(sea: Sea) -> Iterator[Sea]:
    for facing in refilled(sea.facing, sea.facing != PLAIN_ORDER[0], PLAIN_ORDER[0]):
        yield replace(sea, facing=facing)


def start_afresh(sea: Sea) -> Iterator[Sea]:
    """Any change to a long game makes another game, so a small one is often easier to find than to reach."""
    random = np.random.default_rng(0)
    for _ in range(FRESH_DRAWS if len(sea.board) > SMALL_SIDE else 0):
        yield draw_small(random)


def _seconds(sea: Sea) -> int:
    (second,) = sea.answer()
    return second if second >= 0 else LAST_SECOND + 1


def _on_board(sea: Sea, board: NDArray[np.int32]) -> Iterator[Sea]:
    """The sea of the sharks that are on `board`, numbered afresh; nothing if it has fewer than two."""
    kept = np.sort(board[board > 0])
    if len(kept) >= 2:
        numbers = np.searchsorted(kept, board, side="right").astype(np.int32)
        yield Sea(numbers, sea.facing[kept - 1], sea.priorities[kept - 1], sea.scent_life)


MOVES = (drop_rows, drop_sharks, drop_seconds, shorten_scents, order_preferences, face_up, start_afresh)
