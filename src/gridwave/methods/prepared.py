"""The index behind `Map.prepare`: which one suits a terrain, and how threads share it. Cells are flat."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.arrays import Mask
from gridwave.grid.options import Progress, as_workers
from gridwave.grid.route import Route
from gridwave.methods import any_angle, engines
from gridwave.methods.astar import _search as astar
from gridwave.methods.fields import Cells, Times
from gridwave.methods.hierarchy._contraction import contract
from gridwave.methods.jobs import run_jobs
from gridwave.methods.landmarks._table import LandmarkTable
from gridwave.methods.landmarks.potentials import find_potentials
from gridwave.methods.pairs import measure_pairs
from gridwave.methods.rounding import with_slack
from gridwave.methods.subgoals._graph import SubgoalGraph
from gridwave.methods.subgoals._routes import SubgoalSearch
from gridwave.methods.terrain import Terrain

MAX_CELLS = 2**31 - 1  # the kernels number cells in 32 bits

# Work is counted in rough nanoseconds, and never by a clock, so that results repeat to the bit.
WAVE_CELL = 10  # the work of a wave on one cell
BATCH = 2_000_000  # the work that a thread takes on at a time
CONTRACTION, CONTRACTION_A_CELL = 300_000_000, 1500  # past their sum a plane gets landmarks instead
TRIALS = 16  # the sample queries from which the work of a query is estimated

LABEL_BYTES, LABEL_BYTES_A_CELL = 1 << 22, 4  # hub labels take at most their sum
# A search with landmarks gives way to a wave after FEWEST_TURNS, plus one for every WAVE_SHARE cells.
FEWEST_TURNS, WAVE_SHARE = 2048, 6


class Search(Protocol):
    """One thread's memory for queries. A length is inf where there is no way, and NaN if it gave up."""

    @property
    def work(self) -> int: ...

    def lengths(self, starts: Cells, goals: Cells, out: Times) -> None: ...

    def route(self, start: int, goal: int, limit: float) -> tuple[NDArray[Any] | None, float]:
        """Return the coordinates of the route's cells, or at any angle of its bends, and its length."""


class Prepared:
    """What `Map.prepare` builds. `effort` is what one length takes, in cells of a wave."""

    def __init__(self, terrain: Terrain, new_search: Callable[[], Search]) -> None:
        self._terrain, self._new_search = terrain, new_search
        self._idle = [new_search()]  # a search that is interrupted is not put back
        self._drops_axes = len(terrain.hood.shape) < terrain.passable.ndim

        starts, goals = _some_cells(terrain.passable, 2 * TRIALS).reshape(2, -1)
        self.gives_up = bool(np.isnan(self._measure(starts, goals)).mean() > 0.25)
        self.effort = self._idle[0].work / TRIALS / WAVE_CELL

    def __reduce__(self) -> tuple[object, ...]:
        return prepare, (self._terrain, None, as_workers(None))

    def route(self, start: int, goal: int, limit: float) -> Route | None:
        search = self._borrow()
        cells, length = search.route(start, goal, with_slack(limit))
        self._idle.append(search)
        if length == math.inf:
            return None
        if cells is None or length > limit:  # the plain search knows whether only rounding is to blame
            return engines.route(self._terrain, start, goal, limit)
        if self._terrain.metric.any_angle:
            return any_angle.route_along(self._terrain, cells, length)
        if self._terrain.hood.is_sixteen:
            return self._terrain.route(cells @ (self._terrain.hood.shape[1], 1), length)
        if self._drops_axes:
            cells, kept = np.zeros((len(cells), self._terrain.passable.ndim), np.int64), cells
            cells[:, self._terrain.hood.axes] = kept
        return Route(cells, length)

    def lengths(self, starts: Cells, goals: Cells, workers: int, progress: Progress | None) -> Times:
        lengths, size = np.empty(len(starts)), int(BATCH / WAVE_CELL / self.effort) + 1
        parts = [slice(first, first + size) for first in range(0, len(starts), size)]

        def job(part: slice, _pulse: Progress) -> int:
            lengths[part] = self._measure(starts[part], goals[part])
            return int(np.count_nonzero(lengths[part] >= 0))

        run_jobs(job, parts, workers, lambda done: progress and progress(done, len(starts)))
        left = np.flatnonzero(np.isnan(lengths))
        if len(left):
            report = progress and (lambda more, _: progress(len(starts) - len(left) + more, len(starts)))
            lengths[left] = measure_pairs(self._terrain, None, starts[left], goals[left], workers, report)
        return lengths

    def _measure(self, starts: Cells, goals: Cells) -> Times:
        search, lengths = self._borrow(), np.empty(len(starts))
        search.lengths(starts, goals, lengths)
        self._idle.append(search)
        return lengths

    def _borrow(self) -> Search:
        try:
            return self._idle.pop()
        except IndexError:
            return self._new_search()


def prepare(terrain: Terrain, progress: Progress | None, workers: int = 1) -> Prepared | None:
    """Build the index that suits a terrain, or return None. Progress is scaled to its passable cells."""
    total, done = int(np.count_nonzero(terrain.passable)), 0

    def stage(end: int) -> Progress:
        first = done

        def report(part: int, whole: int) -> None:
            nonlocal done
            done = first + (end - first) * part // whole
            if progress is not None:
                progress(done, total)

        return report

    index = None
    if (
        total
        and terrain.passable.size <= MAX_CELLS
        and not (terrain.hood.listed or terrain.graph.may_overflow)
    ):
        if not terrain.metric.any_angle:
            index = _with_subgoals(terrain, stage(total // 2)) or _with_landmarks(
                terrain, stage(total - 1), workers
            )
        elif new_search := any_angle.prepare(terrain, stage(total - 1), workers):
            index = Prepared(terrain, new_search)
    stage(total)(1, 1)
    return index


def _some_cells(passable: Mask, count: int) -> Cells:
    """Draw passable cells at random, without listing them all unless they are scarce."""
    rng, flat = np.random.default_rng(0), passable.reshape(-1)
    cells = rng.integers(flat.size, size=100 * count)
    cells = cells[flat[cells]]
    return cells[:count] if len(cells) >= count else rng.choice(np.flatnonzero(flat), count)


def _with_subgoals(terrain: Terrain, progress: Progress) -> Prepared | None:
    """Index a plane of one cost. Return None for any other terrain, or if contraction would take too long."""
    hood, cells = terrain.hood, terrain.passable.size
    sides = [side * terrain.least_cost for side in terrain.spacing]
    is_even = terrain.is_regular and terrain.least_cost == terrain.greatest_cost
    is_even &= not terrain.lengths.face
    if len(sides) != 2 or any(hood.periodic) or hood.is_sixteen or not is_even or min(sides) < 1e-290:
        return None
    plane = terrain.passable.reshape(hood.shape)
    graph = SubgoalGraph(plane, sides[0], sides[1], hood.connectivity == 2, hood.cut_corners)
    hierarchy = contract(graph.count, *graph.edges(), CONTRACTION + CONTRACTION_A_CELL * cells, progress)
    if hierarchy is None:
        return None
    hierarchy.place(graph.points())
    hierarchy.label(hierarchy.nbytes + LABEL_BYTES + LABEL_BYTES_A_CELL * cells)
    return Prepared(terrain, partial(SubgoalSearch, graph, hierarchy))


def _with_landmarks(terrain: Terrain, progress: Progress, workers: int) -> Prepared:
    table = LandmarkTable(terrain.graph, terrain.is_directed)
    regions = np.asarray(table.regions)
    table.set_potentials(find_potentials(terrain, regions, progress, workers))
    searcher = partial(astar.Search, terrain.graph, table)
    index = Prepared(terrain, partial(searcher, FEWEST_TURNS + len(regions) // WAVE_SHARE))
    if not index.gives_up:
        return index
    # Landmarks say little of this terrain, so only a short search is worth trying.
    short_search = Prepared(terrain, partial(searcher, FEWEST_TURNS))
    short_search.effort = index.effort
    return short_search
