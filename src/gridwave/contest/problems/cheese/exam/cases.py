"""Legal trays, from the smallest to the largest."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from gridwave.contest.problems.cheese.puzzle import Tray
from gridwave.contest.problems.exam import Random

INSIDE = 98  # the longest side of the largest tray, without its border


def bordered(inside: ArrayLike) -> Tray:
    return Tray(np.pad(np.asarray(inside, np.int8), 1))


def edges(random: Random) -> Iterator[tuple[str, Tray]]:
    yield "one-piece", bordered([[1]])
    yield "one-row", bordered([[1, 1, 1]])
    yield "one-column", bordered([[1], [1], [1]])
    yield "two-pieces", bordered([[1, 0, 1]])
    yield "two-hours", bordered(np.ones((3, 3)))
    yield "ring", bordered(_rings(3, 1))
    yield "hole-closed-at-a-corner", bordered([[0, 1, 1], [1, 0, 1], [1, 1, 1], [1, 1, 1]])
    yield "island-in-a-hole", bordered(_rings(5, 1))


def draw_small(random: Random) -> Tray:
    return _scattered(random.integers(2, 7, 2).tolist(), random)


def rare(random: Random) -> Iterator[tuple[str, Tray]]:
    yield "hole-that-opens-late", bordered(_rings(11, 3))
    yield "holes-within-holes", bordered(_rings(13, 1))
    yield "holes-on-diagonals", bordered(np.indices((9, 9)).sum(axis=0) % 2)


def draw_medium(random: Random) -> Tray:
    return _scattered(random.integers(5, 30, 2).tolist(), random)


def largest(random: Random) -> Iterator[tuple[str, Tray]]:
    yield "longest-row", bordered(np.ones((1, INSIDE)))
    yield "longest-column", bordered(np.ones((INSIDE, 1)))
    yield "largest-nearly-bare", bordered(np.pad([[1]], (INSIDE - 1, 0)))
    yield "largest-solid", bordered(np.ones((INSIDE, INSIDE)))
    yield "largest-rings", bordered(_rings(INSIDE, 2))
    yield "largest-full-of-holes", _scattered([INSIDE, INSIDE], random)


def _rings(side: int, thickness: int) -> ArrayLike:
    """Square rings of cheese, one inside another, with a gap of one cell between them."""
    inward = np.minimum(np.arange(side), np.arange(side)[::-1])
    return np.minimum.outer(inward, inward) % (thickness + 1) < thickness


def _scattered(shape: list[int], random: Random) -> Tray:
    inside = random.random(shape) < random.uniform(0.55, 0.95)
    inside.flat[random.integers(inside.size)] = True
    return bordered(inside)
