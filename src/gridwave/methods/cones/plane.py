"""A plane's fields and routes. Cells are flat, and a way is a polyline with its length."""

import math
from collections.abc import Callable
from functools import cached_property, partial
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.arrays import Mask
from gridwave.grid.options import Progress
from gridwave.methods.cones._field import Wave
from gridwave.methods.cones._search import Search
from gridwave.methods.cones._visibility import HierarchySearch, find_edges
from gridwave.methods.cones._walls import Walls
from gridwave.methods.hierarchy._contraction import contract

Way: TypeAlias = tuple[NDArray[np.float64], float]
Outcome: TypeAlias = tuple[NDArray[np.float64] | None, float]  # as `Search.route` gives it
NewSearch: TypeAlias = Callable[[], HierarchySearch | Search]

MAX_CELLS = 2**30  # with the border, so that a point fits in 32 bits

# Work is counted in rough nanoseconds, and never by a clock, so that results repeat to the bit.
# Each pair is a fixed allowance, and one for each cell of the plane.
SEARCH, SEARCH_A_CELL = 200_000, 20  # the work after which a search gives way to a wave
INDEX, INDEX_A_CELL = 2_000_000_000, 2_000  # the work after which a hierarchy is given up
INDEX_BYTES, INDEX_BYTES_A_CELL = 1 << 24, 16  # the memory of a hierarchy's labels
EDGES, EDGES_A_CELL = 1 << 22, 2  # the most edges of the visibility graph
EDGES_A_CORNER = 30  # with more than these, a hierarchy is not worth trying
LANDMARKS = 16
WINDOW = 1 << 14  # To set up a window costs as much as to read this many cells.


class Plane:
    """Threads may share one."""

    def __init__(self, passable: Mask, sides: tuple[float, ...], squeeze: bool) -> None:
        self._passable, self._sides, self._squeeze = passable, sides, squeeze
        self._size, self._budget = passable.size, SEARCH + SEARCH_A_CELL * passable.size
        self._window_cells = passable.size  # what windows may still read, before it pays to read the whole
        self._idle: list[Search] = []  # one that is in use is not here

    @cached_property
    def _walls(self) -> Walls:
        self._window_cells = 0
        return Walls(self._passable, self._sides[0], self._sides[1], self._squeeze)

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
        points, length = self._search_nearby(start, goal, limit) or self._search(start, goal, limit)
        if not math.isnan(length):
            return None if points is None else (points, length)
        times = np.empty(self._size)
        wave = self.spread(np.array([start], np.int64), times, None, limit, workers)
        return (wave.trace(goal), float(times[goal])) if times[goal] < np.inf else None

    def _search(self, start: int, goal: int, limit: float) -> Outcome:
        try:
            search = self._idle.pop()
        except IndexError:
            search = Search(self._walls, self._budget)
        points, length = search.route(start, goal, limit)
        if not math.isnan(length):  # One that gave up has grown large.
            self._idle.append(search)
        return points, length

    def _search_nearby(self, start: int, goal: int, limit: float) -> Outcome | None:
        """Search with a bound that doubles, so that a short route is quick on any plane. None if it is long.

        A way no longer than the bound stays within half of it from the point midway between its ends. So
        the search finds the same way in a window round that point as in the whole plane.
        """
        (height, width), (tall, wide) = self._passable.shape, self._sides
        (y, x), (goal_y, goal_x) = divmod(start, width), divmod(goal, width)
        bound = min(limit, 1.25 * math.hypot((goal_y - y) * tall, (goal_x - x) * wide) + 16 * min(tall, wide))
        while 8 * (cells := WINDOW + min(bound / tall, height) * min(bound / wide, width)) <= self._size:
            if self._window_cells > 0:
                self._window_cells -= int(cells)
                rows, columns = _span(y, goal_y, bound / tall), _span(x, goal_x, bound / wide)
                points, length = self._search_window(rows, columns, [(y, x), (goal_y, goal_x)], bound)
            else:
                points, length = self._search(start, goal, bound)
            if length != math.inf or bound == limit:
                return points, length
            bound = min(limit, 2 * bound)
        return None

    def _search_window(
        self, rows: slice, columns: slice, ends: list[tuple[int, int]], limit: float
    ) -> Outcome:
        window, origin = self._passable[rows, columns], (rows.start, columns.start)
        start, goal = ((y - rows.start) * window.shape[1] + x - columns.start for y, x in ends)
        walls = Walls(window, self._sides[0], self._sides[1], self._squeeze)
        points, length = Search(walls, self._budget).route(start, goal, limit)
        return None if points is None else points + origin, length

    def prepare(self, progress: Progress, workers: int) -> NewSearch:
        """What makes a thread's memory for queries: on a hierarchy if one can be had, else with landmarks."""
        corners, effort = self._walls.corners(), INDEX + INDEX_A_CELL * self._size
        most = min(EDGES_A_CORNER * len(corners), EDGES + EDGES_A_CELL * self._size)
        edges = find_edges(self._walls, corners, most, effort)
        hierarchy = edges and contract(len(corners), *edges, effort, lambda k, n: progress(k, 2 * n))
        if hierarchy is None:
            table = self._measure_landmarks(lambda k, n: progress(n + k, 2 * n), workers)
            return partial(Search, self._walls, self._budget, table, table[self._walls.cells_beside(corners)])
        hierarchy.label(INDEX_BYTES + INDEX_BYTES_A_CELL * self._size)
        return partial(HierarchySearch, self._walls, corners, hierarchy)

    def _measure_landmarks(self, progress: Progress, workers: int) -> NDArray[np.float32]:
        """The length from each landmark to each cell, in diagonals of a cell.

        Each is the cell farthest from those before it, unless a random cell shows a region that has none.
        """
        table, times = np.empty((self._size, LANDMARKS), np.float32), np.empty(self._size)
        nearest = np.full(self._size, np.inf)
        for k, cell in enumerate(np.random.default_rng(0).choice(np.flatnonzero(self._passable), LANDMARKS)):
            landmark = cell if nearest[cell] == np.inf else np.where(nearest < np.inf, nearest, -1).argmax()
            self.spread(np.array([landmark], np.int64), times, None, np.inf, workers)
            table[:, k] = times / math.hypot(*self._sides)
            np.minimum(nearest, times, out=nearest)
            progress(k + 1, LANDMARKS)
        return table


def _span(one: int, other: int, size: float) -> slice:
    """At least `size` places round the middle of two, and the two themselves."""
    half = int(max(size, abs(one - other))) // 2 + 2
    return slice(max(0, (one + other) // 2 - half), (one + other) // 2 + half + 1)
