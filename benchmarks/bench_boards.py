"""Listed moves beside a compiled queue or heap written for the one puzzle. Every field is compared."""

import heapq
import statistics
import sys
from collections.abc import Callable
from typing import Any, TypeAlias

import numba
import numpy as np
from numpy.typing import NDArray

import gridwave
from benchmarks.grids import Mask, summary
from benchmarks.harness import report, timed
from gridwave import Move

Steps: TypeAlias = NDArray[np.int32]
Calls: TypeAlias = tuple[Callable[[int | None], NDArray[Any]], Callable[[], NDArray[Any]]]

SIDES = ((-1, 0), (0, 1), (1, 0), (0, -1))  # clockwise
KNIGHT = ((-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1))
BREAKS, KEYS, TURN = 10, 6, 3.0


def maze(side: int) -> Mask:
    """Three cells in ten are walls."""
    passable = np.random.default_rng(side).random((side, side)) >= 0.3
    passable[:4, :4] = True
    return passable


@numba.njit
def knight_queue(side: int) -> Steps:
    steps, queue = np.full((side, side), -1, np.int32), np.empty((side * side, 2), np.int16)
    steps[0, 0], queue[0], head, tail = 0, 0, 0, 1
    while head < tail:
        row, column = queue[head, 0], queue[head, 1]
        head += 1
        following = steps[row, column] + 1
        for down, right in KNIGHT:
            y, x = row + down, column + right
            if 0 <= y < side and 0 <= x < side and steps[y, x] < 0:
                steps[y, x], queue[tail, 0], queue[tail, 1] = following, y, x
                tail += 1
    return steps


def knight() -> Calls:
    board = np.ones((2000, 2000), bool)
    return (
        lambda workers: gridwave.distance(board, (0, 0), moves="knight", workers=workers),
        lambda: knight_queue(len(board)),
    )


@numba.njit
def breaking_queue(passable: Mask) -> Steps:
    side = len(passable)
    steps = np.full((BREAKS + 1, side, side), -1, np.int32)
    queue = np.empty((steps.size, 3), np.int16)
    steps[0, 0, 0], queue[0], head, tail = 0, 0, 0, 1
    while head < tail:
        broken, row, column = queue[head, 0], queue[head, 1], queue[head, 2]
        head += 1
        following = steps[broken, row, column] + 1
        for down, right in SIDES:
            y, x = row + down, column + right
            if 0 <= y < side and 0 <= x < side:
                z = broken + (not passable[y, x])
                if z <= BREAKS and steps[z, y, x] < 0:
                    steps[z, y, x], queue[tail, 0], queue[tail, 1], queue[tail, 2] = following, z, y, x
                    tail += 1
    return steps


def breaking_walls() -> Calls:
    floor = maze(1000)

    def ours(workers: int | None) -> Steps:
        walls = ~floor
        moves = [Move((0, *side), entering=floor) for side in SIDES]
        moves += [Move((1, *side), entering=walls) for side in SIDES]
        return gridwave.distance(
            np.ones((BREAKS + 1, *floor.shape), bool), (0, 0, 0), moves=moves, workers=workers
        )

    return ours, lambda: breaking_queue(floor)


@numba.njit
def keys_queue(passable: Mask, keys: NDArray[np.uint8], doors: NDArray[np.uint8]) -> Steps:
    side = len(passable)
    steps = np.full((1 << KEYS, side, side), -1, np.int32)
    queue = np.empty((steps.size, 3), np.int16)
    steps[0, 0, 0], queue[0], head, tail = 0, 0, 0, 1
    while head < tail:
        held, row, column = queue[head, 0], queue[head, 1], queue[head, 2]
        head += 1
        following = steps[held, row, column] + 1
        for down, right in SIDES:
            y, x = row + down, column + right
            if 0 <= y < side and 0 <= x < side and passable[y, x] and not doors[y, x] & ~held:
                z = held | keys[y, x]
                if steps[z, y, x] < 0:
                    steps[z, y, x], queue[tail, 0], queue[tail, 1], queue[tail, 2] = following, z, y, x
                    tail += 1
    return steps


def keys_and_doors() -> Calls:
    """A key or a door is the bit of its kind. There are three keys and a hundred doors of each."""
    floor = maze(300)
    keys, doors = np.zeros((2, *floor.shape), np.uint8)
    spots = np.random.default_rng(0).permutation(np.flatnonzero(floor)[1000:])
    keys.flat[spots[: 3 * KEYS]] = doors.flat[spots[-100 * KEYS :]] = 1 << np.arange(KEYS)

    def ours(workers: int | None) -> Steps:
        held = np.arange(1 << KEYS, dtype=np.uint8)[:, None, None]
        moves = [Move((0, *side)) for side in SIDES]
        for key in 1 << np.arange(KEYS):
            lacks, here = held & key == 0, keys == key
            moves += [Move((key, *side), leaving=lacks, entering=here) for side in SIDES]
        return gridwave.distance(
            floor & ((keys | doors) & ~held == 0), (0, 0, 0), moves=moves, workers=workers
        )

    return ours, lambda: keys_queue(floor, keys, doors)


@numba.njit
def turning_heap(passable: Mask) -> NDArray[np.float64]:
    side = len(passable)
    times = np.full((4, side, side), np.inf)
    times[1, 0, 0], heap = 0, [(0.0, np.int16(1), np.int16(0), np.int16(0))]
    while heap:
        time, heading, row, column = heapq.heappop(heap)
        if time > times[heading, row, column]:
            continue
        y, x = row + SIDES[heading][0], column + SIDES[heading][1]
        if 0 <= y < side and 0 <= x < side and passable[y, x] and time + 1 < times[heading, y, x]:
            times[heading, y, x] = time + 1
            heapq.heappush(heap, (time + 1, heading, np.int16(y), np.int16(x)))
        for turned in ((heading + 1) & 3, (heading + 3) & 3):
            if time + TURN < times[turned, row, column]:
                times[turned, row, column] = time + TURN
                heapq.heappush(heap, (time + TURN, np.int16(turned), row, column))
    return times


def turning() -> Calls:
    floor = maze(1000)

    def ours(workers: int | None) -> NDArray[np.float64]:
        heading = np.arange(4)[:, None, None]
        moves = [Move((0, *side), leaving=heading == number) for number, side in enumerate(SIDES)]
        moves += [Move((1, 0, 0), TURN), Move((-1, 0, 0), TURN)]
        board = gridwave.Map(
            np.broadcast_to(floor, (4, *floor.shape)), moves=moves, periodic=(True, False, False)
        )
        return board.spread((1, 0, 0), workers=workers).times

    return ours, lambda: turning_heap(floor)


def speed_up(puzzle: Callable[[], Calls]) -> float:
    """Print one row. Our time includes making the moves and their masks."""
    ours, theirs = puzzle()
    expected = theirs()  # which compiles it
    (seconds, field), (alone, _), (peer, _) = timed(ours, None), timed(ours, 1), timed(theirs)
    if not np.array_equal(field, expected):
        sys.exit(f"{puzzle.__name__}: the field differs from that of the compiled search")
    row = f"gridwave {seconds * 1e3:.1f} ms  one-thread {alone * 1e3:.1f} ms  compiled {peer * 1e3:.1f} ms"
    print(f"{puzzle.__name__:16}{row}", flush=True)
    return peer / seconds


if __name__ == "__main__":
    ratios = [speed_up(puzzle) for puzzle in (knight, breaking_walls, keys_and_doors)]
    report("steps over a compiled queue", summary(ratios), "3x", statistics.geometric_mean(ratios) >= 3)
    ratio = speed_up(turning)
    report("costs over a compiled heap", f"{ratio:.1f}x", "1.5x", ratio >= 1.5)
