"""A plane's fields and routes. Cells are flat, and a way is a polyline with its length."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.arrays import Mask
from gridwave.grid.options import Progress
from gridwave.methods.cones._field import Wave
from gridwave.methods.cones._search import Search
from gridwave.methods.cones._visibility import CornerSearch, find_edges
from gridwave.methods.cones._walls import Walls
from gridwave.methods.hierarchy._contraction import contract

Way: TypeAlias = tuple[NDArray[np.float64], float]

MAX_CELLS = 2**30  # with the border, so that a point fits in 32 bits

# Work is counted in rough nanoseconds, and never by a clock, so that results repeat to the bit.
SEARCH, SEARCH_A_CELL = 200_000, 20  # past their sum a search gives way to a wave
INDEX, INDEX_A_CELL = 2_000_000_000, 2_000  # past their sum a plane goes without an index
EDGES, EDGES_A_CELL = 1 << 20, 1  # and so it does past theirs
INDEX_BYTES, INDEX_BYTES_A_CELL = 1 << 24, 16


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
        progress: Progress | None = None,
        total: int = 0,
    ) -> Wave:
        return Wave(self._walls, seeds, times, ranks, limit, progress, total)

    def route(self, start: int, goal: int, limit: float) -> Way | None:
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
        wave = self.spread(np.array([start], np.int64), times, None, limit)
        return (wave.trace(goal), float(times[goal])) if times[goal] < np.inf else None

    def prepare(self, progress: Progress | None) -> Callable[[], CornerSearch] | None:
        """What makes a thread's memory for queries, or None if the corners see too many of each other."""
        corners, effort = self._walls.corners(), INDEX + INDEX_A_CELL * self._size
        edges = find_edges(self._walls, corners, EDGES + EDGES_A_CELL * self._size, effort)
        hierarchy = edges and contract(len(corners), *edges, effort, progress)
        if hierarchy is None:
            return None
        hierarchy.label(INDEX_BYTES + INDEX_BYTES_A_CELL * self._size)
        return partial(CornerSearch, self._walls, corners, hierarchy)
