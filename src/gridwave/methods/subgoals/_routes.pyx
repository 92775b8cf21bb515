"""A query on a subgoal graph: find both ends' jump points, ask the hierarchy, and walk the legs.

A shortest way is one leg, or it has a first jump point. Seen from the goal, the rest is again one leg,
or has a first jump point. So there are three cases, and only the last needs the hierarchy.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t

from gridwave.grid._buffers cimport address_of
from gridwave.grid._owner cimport Owner
from gridwave.grid._watch cimport Watch
from gridwave.grid.intrinsics cimport prefetch
from gridwave.methods._queues cimport Cells
from gridwave.methods._ranks cimport rank
from gridwave.methods.hierarchy._hierarchy cimport Hierarchy, with_rounding
from gridwave.methods.hierarchy._query cimport Query
from gridwave.methods.subgoals._graph cimport (
    Leg, Spot, SubgoalGraph, cell_of, leg_between, length_between, spot_of
)

import numpy as np


@cython.final
cdef class SubgoalSearch(Owner):
    """The memory for one thread's queries."""

    cdef SubgoalGraph graph
    cdef Query query
    cdef Cells found
    cdef bint has_subgoals  # whether the last way found came from the hierarchy
    cdef Spot turn          # if it did not, where its two legs meet

    def __cinit__(self, SubgoalGraph graph, Hierarchy hierarchy):
        self.graph, self.query = graph, Query(hierarchy)
        self.own(&self.found.items)

    @property
    def work(self):
        return self.query.work

    def lengths(self, const int64_t[::1] starts, const int64_t[::1] goals, double[::1] out):
        cdef Watch watch = Watch(None)
        cdef int64_t k
        with nogil:
            for k in range(out.shape[0]):
                if k + 1 < out.shape[0]:
                    prefetch(&self.graph.jumps[cell_of(self.graph, self.spot(starts[k + 1])), 0])
                out[k] = self.length(self.spot(starts[k]), self.spot(goals[k]), INFINITY)
                if self.query.out_of_memory:
                    watch.out_of_memory()
                if watch.must_stop(10_000, 0):
                    break
        watch.check()

    def route(self, int64_t start, int64_t goal, double limit):
        cdef Spot first = self.spot(start), last = self.spot(goal)
        cdef double length
        with nogil:
            length = self.length(first, last, limit)
            if length < INFINITY and self.has_subgoals and not self.query.out_of_memory:
                self.query.trace()
        if self.query.out_of_memory:
            raise MemoryError()
        if length == INFINITY:
            return None, length
        cells = np.empty((self.walk(first, last, NULL), 2), np.int64)
        self.walk(first, last, <int64_t *>address_of(cells))
        return cells, length

    cdef inline Spot spot(self, int64_t cell) noexcept nogil:
        return Spot(cell // (self.graph.width - 2), cell % (self.graph.width - 2))

    cdef double length(self, Spot start, Spot goal, double limit) noexcept nogil:
        """The least length, or infinity if it is over the limit."""
        cdef double straight = length_between(self.graph, start, goal), best = straight, length
        prefetch(&self.graph.jumps[cell_of(self.graph, goal), 0])
        self.query.begin()
        self.turn, self.has_subgoals = goal, False
        if not self.graph.is_clear(start, leg_between(self.graph, start, goal)):
            self.find_subgoals(start)
            best = self.by_two_legs(start, goal)
            if best > with_rounding(straight):
                self.offer(0, start, goal, min(best, limit))
                self.find_subgoals(goal)
                self.offer(1, goal, start, min(best, limit))
                length = self.query.meet(min(best, limit))
                best, self.has_subgoals = min(best, length), length < best
        return best if best <= limit else INFINITY

    cdef void find_subgoals(self, Spot end) noexcept nogil:
        """Set `found` to the numbers of the jump points of one end."""
        cdef int64_t k
        self.found.count = 0
        self.query.out_of_memory |= not self.graph.find_jump_points(end, &self.found)
        for k in range(self.found.count):  # a loop of its own, so that its cache misses overlap
            self.found.items[k] = rank(&self.graph.ranks[0], self.found.items[k])
            prefetch(&self.graph.spots[self.found.items[k], 0])
            prefetch(&self.query.hierarchy.rank_of[self.found.items[k]])

    cdef double by_two_legs(self, Spot start, Spot goal) noexcept nogil:
        """The least length by way of one of the subgoals found, which is left in `turn`."""
        cdef double best = INFINITY, length
        cdef int64_t k
        cdef Spot turn
        for k in range(self.found.count):
            turn = spot_of(self.graph, self.found.items[k])
            length = length_between(self.graph, start, turn) + length_between(self.graph, turn, goal)
            if length < best and self.graph.is_clear(goal, leg_between(self.graph, goal, turn)):
                best, self.turn = length, turn
        return best

    cdef void offer(self, int side, Spot end, Spot other_end, double limit) noexcept nogil:
        """Offer those of the subgoals found that a way within the limit may pass."""
        cdef double length
        cdef int64_t k
        cdef Spot turn
        self.query.ends[1 - side][0] = other_end.y * self.graph.down
        self.query.ends[1 - side][1] = other_end.x * self.graph.across
        for k in range(self.found.count):
            turn = spot_of(self.graph, self.found.items[k])
            length = length_between(self.graph, end, turn)
            if length + length_between(self.graph, turn, other_end) <= limit:
                self.query.offer(side, self.found.items[k], length)

    cdef int64_t walk(self, Spot here, Spot goal, int64_t *cells) noexcept nogil:
        """Count the cells of the way, and write their coordinates if there is a place for them."""
        cdef int64_t count = 1, turns = self.query.way.count if self.has_subgoals else 1, k
        cdef Spot ahead
        cdef Leg leg
        if cells:
            cells[0], cells[1] = here.y, here.x
        for k in range(turns + 1):
            if k == turns:
                ahead = goal
            else:
                ahead = spot_of(self.graph, self.query.way.items[k]) if self.has_subgoals else self.turn
            leg = leg_between(self.graph, here, ahead)
            if k == turns:  # it was found from the goal
                leg = Leg(leg.along, leg.lead, leg.alongs, leg.leads)
            if cells:
                go(cells + 2 * (count - 1), self.graph.headings[leg.lead], leg.leads)
                go(cells + 2 * (count - 1 + leg.leads), self.graph.headings[leg.along], leg.alongs)
            here, count = ahead, count + leg.leads + leg.alongs
        return count


cdef inline void go(int64_t *cells, Spot step, int32_t count) noexcept nogil:
    """Write the coordinates of `count` more cells after the first, each one step on."""
    cdef int64_t y = cells[0], x = cells[1], i
    for i in range(1, count + 1):
        y, x = y + step.y, x + step.x
        cells[2 * i], cells[2 * i + 1] = y, x
