"""Legal boxes of `ndim` axes, from the smallest to the largest."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np

from gridwave.contest.problems.exam import Cells, Random
from gridwave.contest.problems.tomato.puzzle import EMPTY, RIPE, UNRIPE, Box

SMALL_CELLS = 8
LEAST_SHAPE = {2: (2, 2), 3: (1, 2, 2), 11: (1,) * 11}
LARGEST_SHAPE = {2: (1000, 1000), 3: (100, 100, 100), 11: (3,) * 5 + (4,) * 6}
LONG_SIDE = {2: 1000, 3: 100, 11: 66_000}  # the limit, or else past 16 bits

# A corridor from the first cell of a box, and the flat index of its end.
Corridor: TypeAlias = tuple[Cells, int]


def beyond_small_counters(ndim: int, random: Random) -> Iterator[tuple[str, Box]]:
    """What no small box can show: a day that needs 17 bits, and a queue that 100,000 places do not hold."""
    yield "open-past-100000-cells", _open((48, 47, 46) if ndim == 3 else _flat_shape(ndim, 320))
    yield "corridor-past-65535-days", _corridor((53, 53, 100) if ndim == 3 else _flat_shape(ndim, 375))


def edges(ndim: int, random: Random) -> Iterator[tuple[str, Box]]:
    least = LEAST_SHAPE[ndim]
    yield "all-ripe", Box(np.full(least, RIPE, np.int8))
    yield "none-ripe", Box(np.full(least, UNRIPE, np.int8))
    yield "one-ripe-alone", _line(ndim, ndim - 1, [RIPE, EMPTY])
    yield "one-unripe-alone", _line(ndim, ndim - 1, [UNRIPE, EMPTY])
    for axis in reversed(range(ndim)):
        yield f"forward-on-axis-{ndim - axis}", _line(ndim, axis, [RIPE, UNRIPE])
        yield f"back-on-axis-{ndim - axis}", _line(ndim, axis, [UNRIPE, RIPE])
    yield "walled-off", _line(ndim, ndim - 1, [RIPE, EMPTY, UNRIPE])
    yield "two-waves", _line(ndim, ndim - 1, [RIPE, UNRIPE, UNRIPE, RIPE])
    for axis in reversed(range(1, ndim)):
        yield f"end-of-axis-{ndim - axis}", _row_ends(ndim, axis, RIPE, UNRIPE)
        yield f"start-of-axis-{ndim - axis}", _row_ends(ndim, axis, UNRIPE, RIPE)


def draw_small(ndim: int, random: Random) -> Box:
    shape = _shape(ndim, random, int(random.integers(4, SMALL_CELLS + 1)), SMALL_CELLS)
    return _scattered(shape, random, empty=random.choice([0, 0.2, 0.35]), ripe=random.choice([0, 0, 0.2]))


def rare(ndim: int, random: Random) -> Iterator[tuple[str, Box]]:
    yield "corridor-of-300-days", _corridor(_flat_shape(ndim, 25))
    if ndim == 11:
        yield "every-axis-in-use", _open((2,) * ndim)


def draw_medium(ndim: int, random: Random) -> Box:
    shape = _shape(ndim, random, int(2 ** random.uniform(4, 11)), 100)
    box = _scattered(shape, random, empty=random.choice([0, 0.1, 0.3]), ripe=random.choice([0, 0.01, 0.1]))
    return _reachable(box) if random.random() < 0.75 else box


def largest(ndim: int, random: Random) -> Iterator[tuple[str, Box]]:
    shape = LARGEST_SHAPE[ndim]
    wide = shape if ndim == 3 else _flat_shape(ndim, 1000)
    for axis in reversed(range(ndim)):
        yield f"long-axis-{ndim - axis}", _there_and_back(ndim, axis)
    yield "largest-open", _open(shape)
    yield "largest-all-ripe", Box(np.full(shape, RIPE, np.int8))
    yield "largest-nearly-empty", _ending_in(shape, EMPTY, [UNRIPE, RIPE])
    yield "largest-one-never-ripens", _with_the_last_walled_in(_open(shape))
    yield "largest-cluttered", _reachable(_scattered(shape, random, empty=0.3, ripe=1e-5))
    yield "largest-half-ripe", _scattered(shape, random, empty=0, ripe=0.5)
    yield "largest-corridor-backwards", Box(np.flip(_corridor(wide).cells).copy())
    yield "largest-staircases", _corridor(wide, _staircases)
    if ndim == 11:
        yield "longest-first-axis", _open((1,) * 10 + (10**6,))
        yield "longest-last-axis", _open((10**6,) + (1,) * 10)


def _line(ndim: int, axis: int, values: list[int]) -> Box:
    """The least box that has `values` along an axis, and is empty elsewhere."""
    shape = list(LEAST_SHAPE[ndim])
    shape[axis] = len(values)
    cells = np.full(shape, EMPTY, np.int8)
    cells[tuple(slice(None) if other == axis else 0 for other in range(ndim))] = values
    return Box(cells)


def _there_and_back(ndim: int, axis: int) -> Box:
    """A long line whose ripe tomato is off the middle, so that the wave must reach both ends."""
    values = [UNRIPE] * LONG_SIDE[ndim]
    values[len(values) // 3] = RIPE
    return _line(ndim, axis, values)


def _ending_in(shape: tuple[int, ...], filling: int, last: list[int]) -> Box:
    cells = np.full(shape, filling, np.int8)
    cells.flat[-len(last) :] = last
    return Box(cells)


def _with_the_last_walled_in(box: Box) -> Box:
    cells = box.cells.copy()
    for axis in range(cells.ndim):
        np.moveaxis(cells, axis, 0)[-2].flat[-1] = EMPTY
    return Box(cells)


def _row_ends(ndim: int, axis: int, last: int, first: int) -> Box:
    """Tomatoes at the end of one row along `axis` and the start of the next: neighbours by offset only."""
    shape = list(LEAST_SHAPE[ndim])
    shape[axis - 1] = shape[axis] = 2
    cells = np.full(shape, EMPTY, np.int8)
    stride = int(np.prod(shape[axis + 1 :]))
    cells.flat[[stride, 2 * stride]] = last, first
    return Box(cells)


def _shape(ndim: int, random: Random, size: int, longest: int) -> tuple[int, ...]:
    """A shape of at most `size` cells, grown along a random choice of axes."""
    shape = np.array(LEAST_SHAPE[ndim])
    axes = random.choice(ndim, random.integers(1, ndim + 1), replace=False)
    while len(
        axes := axes[(shape[axes] < longest) & (shape.prod() * (shape[axes] + 1) <= size * shape[axes])]
    ):
        shape[random.choice(axes)] += 1
    return tuple(shape.tolist())


def _flat_shape(ndim: int, side: int) -> tuple[int, ...]:
    return (1,) * (ndim - 2) + (side, side)


def _scattered(shape: tuple[int, ...], random: Random, *, empty: float, ripe: float) -> Box:
    """Those shares of empty and ripe cells, and one more ripe tomato."""
    luck = random.random(shape, np.float32)
    cells = np.full(shape, UNRIPE, np.int8)
    cells[luck < ripe + empty] = EMPTY
    cells[luck < ripe] = RIPE
    cells.flat[random.integers(cells.size)] = RIPE
    return Box(cells)


def _reachable(box: Box) -> Box:
    """Without the tomatoes that never ripen, for one of them turns every answer into -1."""
    return Box(np.where(box.days() < 0, np.int8(EMPTY), box.cells))


def _open(shape: tuple[int, ...]) -> Box:
    cells = np.full(shape, UNRIPE, np.int8)
    cells.flat[0] = RIPE
    return Box(cells)


def _corridor(shape: tuple[int, ...], floor: Callable[[int], Corridor] | None = None) -> Box:
    """`floor` gives its course in the square of the last two axes, if that is not to be row by row."""
    corridor = floor(shape[-1]) if floor else (np.ones((), np.int8), 0)
    for length in reversed(shape[: len(shape) - corridor[0].ndim]):
        corridor = _stacked(corridor, length)
    cells = np.where(corridor[0], np.int8(UNRIPE), np.int8(EMPTY))
    cells.flat[0] = RIPE
    return Box(cells)


def _stacked(corridor: Corridor, length: int) -> Corridor:
    """One axis more. Every other slice holds the corridor, and a door joins them at its two ends in turn."""
    inner, end = corridor
    slices = np.zeros((length, inner.size), np.int8)
    slices[::2] = inner.ravel()
    slices[1::4, end] = slices[3::4, 0] = 1
    last = length - 1
    return slices.reshape(length, *inner.shape), last * inner.size + (end if last % 4 < 2 else 0)


def _staircases(side: int) -> Corridor:
    """Every third diagonal is a wall with a door, so two cells in three are corridor, and not one in two."""
    diagonal = np.add.outer(np.arange(side), np.arange(side))
    cells = (diagonal % 3 != 2).astype(np.int8)
    for wall in range(2, 2 * side - 1, 3):
        near = min(wall, side - 1)
        cells[(near, wall - near) if wall % 2 else (wall - near, near)] = 1
    return cells, cells.size - 1
