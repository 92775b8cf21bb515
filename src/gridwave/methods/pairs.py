"""The lengths of many pairs of cells: by a search for each, or by one wave for all that share a start."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.options import Progress
from gridwave.methods import engines, fields
from gridwave.methods.astar import routes
from gridwave.methods.fields import Cells, Times
from gridwave.methods.jobs import run_jobs
from gridwave.methods.seeds import of_cells
from gridwave.methods.terrain import Terrain

if TYPE_CHECKING:
    from gridwave.methods.prepared import Prepared

Positions: TypeAlias = NDArray[np.intp]  # of some pairs, among all
Job: TypeAlias = Callable[[Positions, Progress], Times]

BATCH = 256  # pairs in one job of searches, roughly
DETOUR = 3  # a search at any angle gives way to a wave at so many times the straight line
SEARCH_SETUP = 1000  # cells that such a wave would reach in the time that it takes to start a search
MAX_FIELDS = 1 << 27  # cells in all the fields that threads hold at once, which is 1 GiB


def measure_pairs(
    terrain: Terrain,
    index: "Prepared | None",
    starts: Cells,
    goals: Cells,
    workers: int,
    progress: Progress | None,
) -> Times:
    """Return each pair's length. Methods are chosen by counted work, not time, so results repeat exactly."""
    if len(starts) == 0 or (index is not None and len(starts) * index.effort <= routes.wave_effort(terrain)):
        return np.empty(0) if index is None else index.lengths(starts, goals, workers, progress)
    pairs = _Pairs(terrain, starts, goals, workers, progress)
    if index is not None:
        sizes = np.diff(pairs.firsts, append=len(starts))
        asked = pairs.order[np.repeat(sizes * index.effort <= routes.wave_effort(terrain), sizes)]
        if len(asked):
            pairs.lengths[asked] = index.lengths(starts[asked], goals[asked], workers, pairs.report)
            pairs.done += len(asked)
    else:
        pairs.search()
    pairs.spread()
    return pairs.lengths


class _Pairs:
    """The pairs, grouped by start. They are reversed first if that leaves fewer distinct starts."""

    def __init__(
        self, terrain: Terrain, starts: Cells, goals: Cells, workers: int, progress: Progress | None
    ) -> None:
        if len(_firsts(np.sort(goals))) < len(_firsts(np.sort(starts))):
            terrain, starts, goals = terrain.reversed(), goals, starts
        self.terrain, self.starts, self.goals = terrain, starts, goals
        self.workers, self.progress = workers, progress
        self.order = np.argsort(starts, kind="stable")
        self.firsts = _firsts(starts[self.order])  # where the pairs of each start begin, in that order
        self.lengths = np.full(len(starts), np.nan)  # NaN until it is known
        self.done = 0

    def report(self, done: int = 0, _total: int = 0) -> None:
        if self.progress is not None:
            self.progress(self.done + done, len(self.lengths))

    def search(self) -> None:
        """Search for the pairs of each start, for as long as that is less work than a wave."""

        def job(positions: Positions, pulse: Progress) -> Times:
            measure = _near_lengths if self.terrain.metric.any_angle else routes.lengths
            return measure(self.terrain, self.starts[positions], self.goals[positions], pulse)

        batch = min(BATCH, len(self.order) // (4 * self.workers) + 1)
        cuts = self.firsts[_firsts(self.firsts // batch)]
        self._run(job, np.split(self.order, cuts[1:]), self.workers)

    def spread(self) -> None:
        """Send a wave from each start that has pairs left. Threads take whole waves if there are enough."""
        left = self.order[np.isnan(self.lengths[self.order])]
        if len(left) == 0:
            return
        groups = np.split(left, _firsts(self.starts[left])[1:])
        threads = max(1, min(self.workers, len(groups), MAX_FIELDS // self.terrain.passable.size))

        def job(positions: Positions, pulse: Progress) -> Times:
            start = int(self.starts[positions[0]])
            return _from_one(self.terrain, start, self.goals[positions], self.workers // threads, pulse)

        self._run(job, groups, threads)

    def _run(self, job: Job, parts: list[Positions], threads: int) -> None:
        def store(positions: Positions, pulse: Progress) -> int:
            self.lengths[positions] = lengths = job(positions, pulse)
            return int(np.count_nonzero(lengths >= 0))

        run_jobs(store, parts, threads, self.report)
        self.done = int(np.count_nonzero(self.lengths >= 0))


def _near_lengths(terrain: Terrain, starts: Cells, goals: Cells, pulse: Progress) -> Times:
    """As `routes.lengths`, at any angle. A limit keeps each search near its start, and so bounds its work."""
    shape, lengths = terrain.hood.shape, np.full(len(starts), np.nan)
    gaps = np.subtract(np.unravel_index(starts, shape), np.unravel_index(goals, shape)).T
    radii = DETOUR * np.linalg.norm((abs(gaps) + 1) * terrain.spacing, axis=1)
    boxes = np.minimum(radii[:, None] / terrain.spacing, shape).prod(axis=1)
    for pairs in np.split(np.arange(len(starts)), _firsts(starts)[1:]):
        if len(pairs) > 1 and (boxes[pairs] + SEARCH_SETUP).sum() < terrain.passable.size:
            start = int(starts[pairs[0]])
            for pair in pairs:
                pace = terrain.greatest_cost if terrain.cost is None else terrain.cost.item(start)
                route = engines.route(terrain, start, int(goals[pair]), radii[pair] * pace)
                if route is None:
                    break
                lengths[pair] = route.length
                pulse(0, 0)
    return lengths


def _from_one(terrain: Terrain, start: int, goals: Cells, workers: int, pulse: Progress) -> Times:
    if not terrain.metric.any_angle:
        return fields.toward_goals(terrain, start, goals, math.inf, workers, pulse)[1]
    if len(goals) == 1:
        route = engines.route(terrain, start, int(goals[0]), math.inf)
        return np.array([math.inf if route is None else route.length])
    times = np.empty(terrain.passable.shape)
    engines.spread(terrain, of_cells(np.array([start])), times, None, math.inf, workers, pulse)
    return times.reshape(-1)[goals]


def _firsts(ascending: NDArray[np.integer]) -> Positions:
    """Where each run of equal values begins."""
    return np.flatnonzero(np.diff(ascending, prepend=-1))
