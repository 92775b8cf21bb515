"""Legal trays, from the smallest to the largest."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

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
    for slits in (2, 5):
        yield "last-hour-melts-the-most", bordered(_slits(slits, 16))
    yield "last-hour-melts-more-than-the-one-before", bordered(np.pad(_slits(3, 9), 2, constant_values=1))
    for hours in (7, 16, 32, 33):
        yield f"takes-{hours}-hours", bordered(np.ones(random.integers(2 * hours - 1, 2 * hours + 1, 2)))


def draw_medium(random: Random) -> Tray:
    return _scattered(random.integers(5, 30, 2).tolist(), random)


def largest(random: Random) -> Iterator[tuple[str, Tray]]:
    yield "longest-row", bordered(np.ones((1, INSIDE)))
    yield "longest-column", bordered(np.ones((INSIDE, 1)))
    yield "largest-nearly-bare", bordered(np.pad([[1]], (INSIDE - 1, 0)))
    yield "largest-solid", bordered(np.ones((INSIDE, INSIDE)))
    yield "largest-rings", bordered(_rings(INSIDE, 2))
    yield "largest-comb", bordered(_comb(INSIDE))
    yield "largest-slits", bordered(_slits(INSIDE // 3 - 1, INSIDE))
    yield "largest-hole", bordered(np.pad(np.zeros((INSIDE - 4,) * 2), 2, constant_values=1))
    yield "largest-winding-air", bordered(_winding(INSIDE))
    yield "wide-and-full-of-holes", _scattered([int(random.integers(30, 70)), INSIDE], random)
    yield "tall-and-full-of-holes", _scattered([INSIDE, int(random.integers(30, 70))], random)
    yield "largest-full-of-holes", _scattered([INSIDE, INSIDE], random)


def _rings(side: int, thickness: int) -> ArrayLike:
    """Square rings of cheese, one inside another, with a gap of one cell between them."""
    inward = np.minimum(np.arange(side), np.arange(side)[::-1])
    return np.minimum.outer(inward, inward) % (thickness + 1) < thickness


def _comb(side: int) -> NDArray[np.bool_]:
    """Stripes of cheese, two cells wide, which all melt in the first hour."""
    return np.tile(np.arange(side) % 3 != 2, (side, 1))


def _slits(count: int, length: int) -> NDArray[np.bool_]:
    """A block with so many closed slits. They open together, and bare far more cheese than its outside."""
    cheese = np.ones((length, 3 * count + 2), np.bool_)
    cheese[1:-1, 2:-1:3] = False
    return cheese


def _winding(side: int) -> NDArray[np.bool_]:
    """One passage of air that runs to and fro from a single opening, so that a recursive flood goes deep."""
    cheese = np.ones((side, side), np.bool_)
    cheese[1:-1:2, 1:-1] = cheese[2:-2:4, -2] = cheese[4:-2:4, 1] = cheese[1, 0] = False
    return cheese


def _scattered(shape: list[int], random: Random) -> Tray:
    inside = random.random(shape) < random.uniform(0.55, 0.95)
    inside.flat[random.integers(inside.size)] = True
    return bordered(inside)
