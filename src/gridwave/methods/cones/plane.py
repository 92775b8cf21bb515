"""A plane's fields and routes. Cells are flat, and a way is a polyline with its length."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.arrays import Mask
from gridwave.grid.options import Progress
from gridwave.methods.cones._field import Wave
from gridwave.methods.cones._guided import CornerGraph, GuidedSearch
from gridwave.methods.cones._search import Search
from gridwave.methods.cones._visibility import CornerSearch, HierarchySearch, find_edges
from gridwave.methods.cones._walls import Walls
from gridwave.methods.hierarchy._contraction import contract

Way: TypeAlias = tuple[NDArray[np.float64], float]

MAX_CELLS = 2**30  # with the border, so that a point fits in 32 bits

# Work is counted in rough nanoseconds, and never by a clock, so that results repeat to the bit.
# Each pair is a fixed allowance, and one for each cell of the plane.
SEARCH, SEARCH_A_CELL = 200_000, 20  # the work after which a search gives way to a wave
INDEX, INDEX_A_CELL = 2_000_000_000, 2_000  # the work after which a step of preparing is given up
EDGES, EDGES_A_CELL = 1 << 22, 2  # the most edges of the visibility graph
INDEX_BYTES, INDEX_BYTES_A_CELL = 1 << 24, 16  # the memory of a hierarchy's labels

SPARSE = 30  # the most edges for each corner with which a hierarchy is worth trying
TRIAL = 1_000  # the work that a plain search may try for, for each edge of an average corner


class TrialFirst:
    """One thread's prepared queries, which try a plain search before the index.

    To use the index, each end must find all the corners that it sees. Among pillars those are so many that a
    plain search, which looks only toward the goal, is often done sooner.
    """

    def __init__(self, walls: Walls, new_indexed: Callable[[], CornerSearch], budget: int) -> None:
        self._plain, self._indexed, self._budget = Search(walls), new_indexed(), budget
        self._trials = 0

    @property
    def work(self) -> int:
        return self._indexed.work + self._trials * self._budget

    def route(self, start: int, goal: int, limit: float) -> tuple[NDArray[np.float64] | None, float]:
        self._trials += 1
        if self._plain.find(start, goal, limit, self._budget):
            return self._plain.way() or (None, np.inf)
        return self._indexed.route(start, goal, limit)

    def lengths(self, starts: NDArray[np.int64], goals: NDArray[np.int64], out: NDArray[np.float64]) -> None:
        out[:] = [self.route(start, goal, np.inf)[1] for start, goal in zip(starts, goals, strict=True)]


NewSearch: TypeAlias = Callable[[], CornerSearch | TrialFirst]


class Plane:
    """Threads may share one."""

    def __init__(self, passable: Mask, sides: tuple[float, ...], squeeze: bool) -> None:
        self._size = passable.size
        self._walls = Walls(passable, sides[0], sides[1], squeeze)
        self._idle: list[Search] = []  # one that is in use is not here

    def spread(
        self,
        seeds: NDArray[np.int64],
        times: NDArray[np.float64],
        ranks: NDArray[np.uint32] | None,
        limit: float,
        workers: int,
        progress: Progress | None = None,
        total: int = 0,
    ) -> Wave:
        return Wave(self._walls, seeds, times, ranks, limit, workers, progress, total)

    def route(self, start: int, goal: int, limit: float, workers: int) -> Way | None:
        """A search trims no cone, so among many specks a whole wave can be quicker."""
        try:
            search = self._idle.pop()
        except IndexError:
            search = Search(self._walls)
        if search.find(start, goal, limit, SEARCH + SEARCH_A_CELL * self._size):
            way = search.way()
            self._idle.append(search)
            return way
        del search  # it has grown large
        times = np.empty(self._size)
        wave = self.spread(np.array([start], np.int64), times, None, limit, workers)
        return (wave.trace(goal), float(times[goal])) if times[goal] < np.inf else None

    def prepare(self, progress: Progress | None) -> NewSearch | None:
        """What makes a thread's memory for queries, or None if the corners see too many of each other."""
        corners, effort = self._walls.corners(), INDEX + INDEX_A_CELL * self._size
        edges = find_edges(self._walls, corners, EDGES + EDGES_A_CELL * self._size, effort)
        if edges is None:
            return None
        hierarchy = (
            contract(len(corners), *edges, effort, progress)
            if len(edges[1]) <= SPARSE * len(corners)
            else None
        )
        if hierarchy is None:
            guided = partial(GuidedSearch, self._walls, corners, CornerGraph(len(corners), *edges))
            return partial(TrialFirst, self._walls, guided, TRIAL * len(edges[1]) // len(corners))
        hierarchy.label(INDEX_BYTES + INDEX_BYTES_A_CELL * self._size)
        return partial(HierarchySearch, self._walls, corners, hierarchy)
