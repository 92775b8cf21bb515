"""The lengths of many pairs of cells: by a search for each, or by one wave for all that share a start."""

import math
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.options import Progress
from gridwave.grid.route import Route
from gridwave.methods import engines, fields
from gridwave.methods.astar import routes
from gridwave.methods.seeds import of_cells
from gridwave.methods.terrain import Terrain

Cells: TypeAlias = NDArray[np.int64]
Places: TypeAlias = NDArray[np.intp]  # of some pairs, among all
Job: TypeAlias = Callable[[Places, Progress], NDArray[np.float64]]

BATCH = 256  # pairs in one job of searches, roughly
MAX_FIELDS = 1 << 27  # cells in all the fields that threads hold at once, which is 1 GiB


class Index(Protocol):
    """What `Map.prepare` builds. Cells are flat and passable."""

    @property
    def effort(self) -> float:
        """What one length takes, in cells of a wave."""

    def route(self, start: int, goal: int, limit: float) -> Route | None: ...

    def lengths(
        self, starts: Cells, goals: Cells, workers: int, progress: Progress | None
    ) -> NDArray[np.float64]: ...


def measure_pairs(
    terrain: Terrain,
    index: Index | None,
    starts: Cells,
    goals: Cells,
    workers: int,
    progress: Progress | None,
) -> NDArray[np.float64]:
    """The choice of method rests on counted work and never on a clock, so that results repeat to the bit."""
    if len(starts) == 0 or (index is not None and len(starts) * index.effort <= routes.wave_effort(terrain)):
        return np.empty(0) if index is None else index.lengths(starts, goals, workers, progress)
    table = _Table(terrain, starts, goals, workers, progress)
    if index is not None:
        sizes = np.diff(table.firsts, append=len(starts))
        asked = table.order[np.repeat(sizes * index.effort <= routes.wave_effort(terrain), sizes)]
        if len(asked):
            table.lengths[asked] = index.lengths(starts[asked], goals[asked], workers, table.report)
            table.done += len(asked)
    elif not terrain.metric.any_angle:
        table.search()
    table.spread()
    return table.lengths


class _Table:
    """Pairs, turned round if fewer of their goals differ than of their starts."""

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
        """Try A* on the pairs of each start, for as long as that is much less work than a wave."""

        def job(places: Places, pulse: Progress) -> NDArray[np.float64]:
            return routes.lengths(self.terrain, self.starts[places], self.goals[places], pulse)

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

        def job(places: Places, pulse: Progress) -> NDArray[np.float64]:
            start = int(self.starts[places[0]])
            return _from_one(self.terrain, start, self.goals[places], self.workers // threads, pulse)

        self._run(job, groups, threads)

    def _run(self, job: Job, parts: list[Places], threads: int) -> None:
        abandoned = Event()

        def pulse(_done: int, _total: int) -> None:
            """Ctrl-C reaches only the calling thread, so the others learn of it here."""
            if abandoned.is_set():
                raise KeyboardInterrupt

        def results(pool: ThreadPoolExecutor) -> Iterator[NDArray[np.float64]]:
            run = pool.map if min(threads, len(parts)) > 1 else map
            return run(lambda places: job(places, pulse), parts)

        pool = ThreadPoolExecutor(threads)
        try:
            self._store(zip(parts, results(pool), strict=True))
        finally:
            abandoned.set()
            pool.shutdown(cancel_futures=True)

    def _store(self, results: Iterable[tuple[Places, NDArray[np.float64]]]) -> None:
        for places, lengths in results:
            self.lengths[places] = lengths
            self.done += int(np.count_nonzero(lengths >= 0))
            self.report()


def _from_one(
    terrain: Terrain, start: int, goals: Cells, workers: int, pulse: Progress
) -> NDArray[np.float64]:
    if not terrain.metric.any_angle:
        return fields.toward_goals(terrain, start, goals, math.inf, workers, pulse)[1]
    if len(goals) == 1:
        route = engines.route(terrain, start, int(goals[0]), math.inf)
        return np.array([math.inf if route is None else route.length])
    times = np.empty(terrain.passable.shape)
    engines.spread(terrain, of_cells(np.array([start])), times, None, math.inf, workers, pulse)
    return times.reshape(-1)[goals]


def _firsts(ascending: NDArray[np.integer]) -> Places:
    """Where each run of equal values begins."""
    return np.flatnonzero(np.diff(ascending, prepend=-1))
