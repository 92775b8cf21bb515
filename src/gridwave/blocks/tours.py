"""Spreading the wave through blocks. A visit lowers one block's rim, and a tour is the visits of one task.

Why it is right. A rim holds the values of real ways from a source, so each is an upper bound, and solving a
block again from its halo only lowers them. When no block can lower a cell of another's rim, induction along a
shortest way shows that all are exact.

Why it ends. Only a visit that lowered its own rim wakes a neighbour, and a value can fall only to that of
another way without a loop. That holds where costs are zero, and however the sums are rounded.

Why labels take a second pass. A label that rode along with an upper bound could outlive it, where rounding
hides the gain of a better way. Once the values are final, ranks only fall, and both arguments hold for them.

Why a task may die. What it reports depends on what it computed and on what the driver knew, never on whether
the store changed. So one that died after writing, and is run again, wakes all that it would have woken.

Most tours are one visit. A thin wave that runs to and fro between a few blocks would pay for a task and for
the store at each crossing, so the driver lends those blocks to one tour, which follows the wave among them.
"""

import time
from typing import NamedTuple

import numpy as np

from gridwave.blocks import cache
from gridwave.blocks.contents import Arrivals, digest
from gridwave.blocks.tasks import Run
from gridwave.blocks.waiting import Waiting
from gridwave.blocks.window import Window

FEW_CHANGES = 64  # a visit that lowers no more cells of its rim than this was one of a thin wave
TOUR_SECONDS = 1  # between two chances for Ctrl-C, and at most so much is lost in a kill


class Stop(NamedTuple):
    """What the driver knows of a block that a tour may visit."""

    block: int
    rim_digest: int  # of the rim that this pass last stored, or 0
    unentered: frozenset[int]  # the neighbours that this pass has not entered


class Visited(NamedTuple):
    rim_digest: int
    is_thin: bool
    crossing: float  # from the least value on its rim to the largest, at a first visit


class Report(NamedTuple):
    visits: int
    visited: dict[int, Visited]  # the blocks that the wave entered
    woken: dict[int, float]  # for each block that may improve, the least value that it may gain


def tour(run: Run, stops: list[Stop]) -> Report:
    """Visit the first stop, and the others for as long as the wave stays among them."""
    return _Tour(run, stops).go(stops[0].block)


class _Tour:
    def __init__(self, run: Run, stops: list[Stop]) -> None:
        self._run, self._stops = run, {stop.block: stop for stop in stops}
        self._waiting = Waiting()
        self._rims: dict[int, Arrivals | None] = {}
        self._visited: dict[int, Visited] = {}
        self._woken: dict[int, float] = {}  # the blocks that are no stop

    def go(self, first: int) -> Report:
        work, visits, deadline = self._run.work, 0, time.monotonic() + TOUR_SECONDS
        block: int | None = first
        while block is not None:
            self._visit(self._stops[block])
            visits += 1
            block = None if self._woken or time.monotonic() > deadline else self._waiting.take()
        work.check_owner()
        for block, visited in self._visited.items():
            if (rim := self._rims[block]) is not None and visited.rim_digest != self._stops[block].rim_digest:
                work.write_rim(block, rim)
        return Report(visits, self._visited, self._woken | self._waiting.due)

    def _visit(self, stop: Stop) -> None:
        run, block = self._run, stop.block
        known = self._visited[block].rim_digest if block in self._visited else stop.rim_digest
        window = cache.take(run.work.owner, block, known) or run.window(block)
        before = window.rim or (self._rim(block) if known else None)
        rim = window.spread((self._rim(near.block) for near in window.neighbours), before)
        if not window.is_entered():
            return
        self._rims[block] = rim
        window.is_recrossed |= block in self._visited
        is_thin = int(np.count_nonzero(rim.beats(before))) <= FEW_CHANGES
        self._visited[block] = visited = Visited(digest(*rim), is_thin, 0 if known else rim.span())
        if visited.rim_digest != known:
            self._wake_neighbours(stop, window)
        if is_thin or run.method.is_repaired_quickly or run.ranking is not None:
            cache.keep(run.work.owner, block, visited.rim_digest, window, is_thin and window.is_recrossed)

    def _rim(self, block: int) -> Arrivals | None:
        if len(self._stops) == 1 and block not in self._stops:
            return self._run.work.read_rim(block)  # one visit needs it once, and in space all 26 are large
        if block not in self._rims:
            self._rims[block] = rim = self._run.work.read_rim(block)
            if block in self._stops and self._stops[block].rim_digest not in (0, digest(*rim or ())):
                self._waiting.wake(block, 0)  # this task was here before, and died
        return self._rims[block]

    def _wake_neighbours(self, stop: Stop, window: Window) -> None:
        """One that this pass has entered is woken if the wave beats its rim.

        Any other is woken if the wave reaches it, whatever its rim holds: so a resumed run, or the pass for
        labels, finds its way to every block that was entered before.
        """
        for number, near in enumerate(window.neighbours):
            value = window.gain(number, near.block in self._visited or near.block not in stop.unentered)
            if value is None:
                continue
            if near.block in self._stops:
                self._waiting.wake(near.block, value)
            else:
                self._woken[near.block] = min(value, self._woken.get(near.block, value))
