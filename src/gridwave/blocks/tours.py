"""Spreading the wave through blocks. A visit lowers one block's rim, and a tour is the visits of one task.

Why it is right. A rim holds the values of real ways from a source, so each is an upper bound, and solving a
block again from its halo only lowers them. When no block can lower a cell of another's rim, induction along a
shortest way shows that all are exact.

Why it ends. Only a visit that lowered its own rim wakes a neighbour, and a value can fall only to that of
another way without a loop. That holds on free ground, and however the sums are rounded.

Why a task may die. What it reports depends on what it computed and on what the driver knew, never on whether
the store changed. So one that died after writing, and is run again, wakes all that it would have woken.

Most tours are one visit. A thin wave that runs to and fro between a few blocks would pay for a task and for
the store at each crossing, so the driver lends those blocks to one tour, which follows the wave among them.
"""

import time
from typing import NamedTuple

import numpy as np

from gridwave.blocks import kept
from gridwave.blocks.front import Front
from gridwave.blocks.ground import Contents, Digests, digest
from gridwave.blocks.inputs import Piece, read_piece
from gridwave.blocks.layout import Neighbour
from gridwave.blocks.rims import Rim, edge, rim_edge
from gridwave.blocks.tasks import Run
from gridwave.blocks.window import Window, bare_rim
from gridwave.errors import InputError

FEW_CHANGES = 64  # of a rim's values in one visit: the mark of a thin wave
TOUR_SECONDS = 1  # between two chances for Ctrl-C, and at most so much is lost in a kill


class Surveyed(NamedTuple):
    """A block of the input, and what the survey found it to hold."""

    piece: Piece
    digests: Digests


class Stop(NamedTuple):
    """What the driver knows of a block that a tour may visit."""

    block: int
    rim_digest: int  # of the rim that this run last stored, or 0
    surveyed: Surveyed | None  # unless this run has entered it before
    strangers: dict[int, Surveyed | None]  # the neighbours not entered, given where corners may not be cut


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
        self._front = Front()
        self._rims: dict[int, Rim | None] = {}
        self._visited: dict[int, Visited] = {}
        self._woken: dict[int, float] = {}
        self._has_left = False  # whether the wave has lowered a block that is no stop

    def go(self, first: int) -> Report:
        work, visits, deadline = self._run.work, 0, time.monotonic() + TOUR_SECONDS
        block: int | None = first
        while block is not None:
            self._visit(self._stops[block])
            visits += 1
            block = None if self._has_left or time.monotonic() > deadline else self._front.take()
        work.check_owner()  # a worker that does not see the store has found no halo
        for block, visited in self._visited.items():
            if (rim := self._rims[block]) is not None and visited.rim_digest != self._stops[block].rim_digest:
                work.write_rim(block, rim)
        return Report(visits, self._visited, self._woken | self._front.due)

    def _visit(self, stop: Stop) -> None:
        run, block = self._run, stop.block
        known = self._visited[block].rim_digest if block in self._visited else stop.rim_digest
        window = (
            self._enter(block, stop.surveyed) if stop.surveyed and not known else self._return(block, known)
        )
        if window is None:
            return
        self._rims[block] = window.rim
        self._visited[block] = visited = Visited(
            digest(window.rim), window.changes() <= FEW_CHANGES, 0 if known else window.crossing()
        )
        if visited.rim_digest != known:
            self._wake_neighbours(stop, window)
        if visited.is_thin or run.measure.is_repaired_quickly:
            kept.keep(run.work.owner, block, visited.rim_digest, window)

    def _enter(self, block: int, surveyed: Surveyed) -> Window | None:
        """Spread through a block of the input. None if the wave does not get in."""
        run, contents = self._run, _read(surveyed)
        neighbours = run.layout.neighbours(block)
        if contents.sources is None and not any(self._may_enter(contents, near) for near in neighbours):
            return None
        window = Window(run.layout, run.measure, block, contents, neighbours)
        window.spread(self._halo(block, window))
        if not window.is_entered():
            return None
        run.work.check_owner()
        run.work.write_contents(block, contents)
        return window

    def _return(self, block: int, rim_digest: int) -> Window:
        """Spread through a block that this run has entered."""
        run = self._run
        window = kept.take(run.work.owner, block, rim_digest)
        if window is None:
            contents, rim = run.work.read_contents(block), self._rim(block)
            window = Window(run.layout, run.measure, block, contents, run.layout.neighbours(block))
            if rim is not None and digest(rim) == rim_digest:
                window.rim = rim  # so that only what is news to the neighbours counts as a change
        window.spread(self._halo(block, window))
        return window

    def _may_enter(self, contents: Contents, near: Neighbour) -> bool:
        """False if no step leads from a reached cell of this neighbour to a passable cell of the block."""
        layout = self._run.layout
        if (rim := self._rim(near.block)) is None:
            return False
        doors = contents.ground.passable[edge(near.offset)]
        reached = rim_edge(layout, rim, layout.extent(near.block), near.back)[0] >= 0
        is_straight = layout.moves.connectivity == 1
        return bool(np.any(doors & reached) if is_straight else doors.any() and reached.any())

    def _halo(self, block: int, window: Window) -> dict[Neighbour, Rim]:
        """The neighbours' cells that touch the block.

        A neighbour with no rim has no value to give. But a step that may cut no corner must know its cells.
        """
        layout, strangers, halo = self._run.layout, self._stops[block].strangers, {}
        for near, extent, _ in window.sides:
            rim = self._rim(near.block)
            if rim is None and near not in window.halo and (surveyed := strangers.get(near.block)):
                rim = bare_rim(layout, self._run.measure, _read(surveyed).ground)
            if rim is not None:
                halo[near] = rim_edge(layout, rim, extent, near.back)
        return halo

    def _rim(self, block: int) -> Rim | None:
        if block not in self._rims:
            self._rims[block] = rim = self._run.work.read_rim(block)
            if block in self._stops and self._stops[block].rim_digest not in (0, digest(rim)):
                self._front.wake(block, 0)  # this task was here before, and died
        return self._rims[block]

    def _wake_neighbours(self, stop: Stop, window: Window) -> None:
        """One that this run has entered is woken if the wave lowered a cell of it.

        A stranger is woken if the wave touches it, whatever its rim holds: so a resumed run finds its way to
        every block that was entered.
        """
        for side in window.sides:
            other, is_stranger = side.near.block, side.near.block in stop.strangers
            value = window.touch(side)
            if value is not None and not is_stranger:
                value = window.gain(side)
            if value is None:
                continue
            if other in self._stops:
                self._front.wake(other, value)
            else:
                self._woken[other] = min(value, self._woken.get(other, value))
                self._has_left |= not is_stranger


def _read(surveyed: Surveyed) -> Contents:
    contents, _ = read_piece(surveyed.piece)
    if contents.digests() != surveyed.digests:
        raise InputError(
            f"the input changed during the run, in the block that starts at {surveyed.piece.corner}"
        )
    return contents
