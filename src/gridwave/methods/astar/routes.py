"""Running A* on arguments that are already checked. Cells are flat indices."""

import math
import sys
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.options import Progress, as_workers
from gridwave.grid.route import Route
from gridwave.methods.astar._back import Tracer
from gridwave.methods.astar._search import Search
from gridwave.methods.fields import Cells, Times, toward_goals
from gridwave.methods.rounding import with_slack
from gridwave.methods.seeds import Seeds
from gridwave.methods.terrain import Terrain, overflow

Way: TypeAlias = tuple[Cells, Times]  # the cells, and the time of each step

FIRST_TURN = 1024  # cells that A* expands before anything else is tried
GOAL_SHARE = 8  # cells expanded from the start for each one from the goal
WAVE_SHARE = 96  # A* gives way to a wave once it has expanded one in so many of the passable cells
MAX_WAVE = 1 << 28  # unless the grid is larger than this, and its field would take over 2 GiB
SETTING_UP = 10_000  # cells that a wave would reach in the time that it takes to start one


def route(terrain: Terrain, start: int, goal: int, limit: float, workers: int | None = None) -> Route | None:
    way = _find(terrain, start, goal, with_slack(limit), workers)
    if way is None or (length := within(way[1], limit)) is None:
        return None
    return terrain.route(way[0], length)


class WaysBack:
    """The routes by which the wave that left these times, or these counts of steps, came to its cells."""

    def __init__(
        self, terrain: Terrain, seeds: Seeds, times: NDArray[Any], ranks: NDArray[np.uint32] | None
    ) -> None:
        self._terrain, self._seeds, self._times, self._ranks = terrain, seeds, times, ranks
        self._idle: list[Tracer] = []  # Each thread takes one out while it traces.

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_idle": []}

    def __call__(self, cell: int) -> Route:
        try:
            tracer = self._idle.pop()
        except IndexError:
            seeds = self._seeds
            tracer = Tracer(self._terrain.graph, self._times, self._ranks, seeds.cells, seeds.ranks)
        cells, _ = tracer.trace(cell)
        self._idle.append(tracer)
        return self._terrain.route(cells, float(self._times.item(cell)))


def lengths(terrain: Terrain, starts: Cells, goals: Cells, pulse: Progress) -> Times:
    """For pairs in the order of their starts. Those that a wave would measure sooner are left NaN."""
    patience = max(FIRST_TURN, int(min(wave_effort(terrain), MAX_WAVE) / WAVE_SHARE))
    found = np.empty(len(starts))
    Search(terrain.graph, None, patience).lengths(starts, goals, found, pulse)
    if terrain.passable.size > MAX_WAVE:
        for pair in np.flatnonzero(np.isnan(found)):
            best = route(terrain, starts[pair], goals[pair], math.inf)
            found[pair] = math.inf if best is None else best.length
            pulse(0, len(found))
    if sys.float_info.max in found:
        raise overflow(found.dtype)
    return found


def wave_effort(terrain: Terrain) -> float:
    """In cells: the passable ones, by a sample, a tenth of the blocked ones, and the wave's setting up."""
    passable = terrain.passable
    sample = passable.reshape(-1)[:: passable.size // 500 | 1]
    return SETTING_UP + passable.size * (0.1 + 0.9 * int(np.count_nonzero(sample)) / sample.size)


def within(steps: Times, limit: float) -> float | None:
    """The steps summed in order. Ways that tie can differ in rounding, which must not decide the limit."""
    with np.errstate(all="ignore"):
        length = np.add.accumulate(steps).item(-1) if len(steps) else 0.0
    if length <= limit:
        if length >= sys.float_info.max:
            raise overflow(steps.dtype)
        return length
    if length > limit * (1 + len(steps) * sys.float_info.epsilon):
        return None
    are_round = not (steps % (math.ulp(length) * 2**20)).any()  # as whole numbers are, whose sums are exact
    return None if are_round else limit


def _find(terrain: Terrain, start: int, goal: int, limit: float, workers: int | None) -> Way | None:
    """A* while it keeps to a small part of the grid, else a wave, which is much quicker for each cell.

    A lesser search from the goal runs beside it, so that a goal that is shut in ends the search early.
    The wave stops at the goal's time.
    """
    search, expanded = Search(terrain.graph).aim(start, goal, limit), FIRST_TURN
    if search.advance(expanded):
        from_goal = Search(terrain.reversed().graph).aim(goal, start, limit)
        patience = math.inf if terrain.passable.size > MAX_WAVE else wave_effort(terrain) / WAVE_SHARE
        while search.advance(expanded):
            if not from_goal.advance(expanded // GOAL_SHARE):
                return from_goal.trace()
            if expanded >= patience:
                del search, from_goal  # their memory
                return _find_by_wave(terrain, start, goal, limit, workers)
            expanded += expanded // 4 + 1
    way = search.trace()
    return None if way is None else (way[0][::-1], way[1][::-1])


def _find_by_wave(terrain: Terrain, start: int, goal: int, limit: float, workers: int | None) -> Way | None:
    field, (time,) = toward_goals(terrain, start, np.array([goal], np.int64), limit, as_workers(workers))
    if time == math.inf:
        return None
    return Tracer(terrain.graph, field, None, np.array([start], np.int64), None).trace(goal, is_timed=True)
