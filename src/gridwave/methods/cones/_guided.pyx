"""Prepared routes where corners see too many of each other for a hierarchy, as on a floor of pillars.

A query is A* over the visibility graph. Its estimate is the straight line, which is close among pillars, or
a bound from landmarks (Goldberg and Harrelson, 2005), which is close among rooms, whichever is greater.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t
from libc.stdlib cimport free

from gridwave.grid._watch cimport Watch
from gridwave.methods._queues cimport Heap, Keyed, append, pop, push
from gridwave.methods.cones._visibility cimport CornerSearch
from gridwave.methods.cones._walls cimport Point, Walls, between, number_of

import numpy as np


cdef enum:
    LANDMARKS = 8


cdef struct Mark:  # what a query knows of a corner
    double length    # from the start
    double estimate  # of the rest
    double to_goal   # the length of the straight line to the goal if it grazes the corner, or else infinity
    int64_t before   # the corner before it on its way, or -1
    int64_t query    # a mark from an earlier query counts for nothing


@cython.final
cdef class CornerGraph:
    """The visibility graph and its landmarks. It never changes, so threads may share it."""

    cdef const int64_t[::1] first_arcs
    cdef const int32_t[::1] heads
    cdef const double[::1] lengths
    cdef double[:, ::1] table  # from each landmark to each corner, and 0 where no way leads
    cdef Heap heap

    def __init__(self, int64_t count, ends, lengths):
        tails = ends.reshape(-1)
        order = np.argsort(tails, kind="stable")
        degrees = np.bincount(tails, minlength=count)
        self.first_arcs = np.concatenate([[0], degrees.cumsum()], dtype=np.int64)
        self.heads, self.lengths = tails[order ^ 1], lengths[order >> 1]
        self.table = table = np.empty((count, LANDMARKS))
        nearest = self.measure_from(degrees.argmax())
        for landmark in range(LANDMARKS):  # Each is as far as can be from the others.
            table[:, landmark] = self.measure_from(nearest.argmax())
            nearest = table[:, : landmark + 1].min(axis=1)

    def __dealloc__(self):
        free(self.heap.items)

    cdef measure_from(self, int64_t source):
        """The length of the way to each corner by Dijkstra's method, and 0 where there is none."""
        cdef double[::1] best = np.full(self.table.shape[0], np.inf)
        cdef Watch watch = Watch(None)
        cdef Keyed item = Keyed(0, source)
        cdef int64_t arc
        best[source] = 0
        with nogil:
            while not watch.must_stop(1000, 0):
                for arc in range(self.first_arcs[item.cell], self.first_arcs[item.cell + 1]):
                    if item.key + self.lengths[arc] < best[self.heads[arc]]:
                        best[self.heads[arc]] = item.key + self.lengths[arc]
                        if not push(&self.heap, item.key + self.lengths[arc], self.heads[arc]):
                            watch.out_of_memory()
                while self.heap.count and self.heap.items[0].key > best[self.heap.items[0].cell]:
                    pop(&self.heap)
                if not self.heap.count:
                    break
                item = pop(&self.heap)
        watch.check()
        return np.nan_to_num(best, posinf=0)


@cython.final
cdef class GuidedSearch(CornerSearch):
    cdef CornerGraph graph
    cdef Mark[::1] marks
    cdef Heap heap
    cdef int64_t query
    cdef int64_t last  # the last corner of the best way
    cdef Point end
    # A corner is no nearer to the goal than its entry in the table is below `above`, or above `below`.
    cdef double above[LANDMARKS]
    cdef double below[LANDMARKS]

    def __cinit__(self, Walls walls, const Point[::1] corners, CornerGraph graph):
        self.graph, self.marks = graph, np.zeros(len(corners), "f8, f8, f8, i8, i8")

    def __dealloc__(self):
        free(self.heap.items)

    cdef inline Mark *mark_of(self, int64_t corner) noexcept nogil:
        cdef Mark *mark = &self.marks[corner]
        cdef int k
        if mark.query != self.query:
            mark[0] = Mark(INFINITY, 0, INFINITY, -1, self.query)
            mark.estimate = between(&self.plane, self.corners[corner], self.end)
            for k in range(LANDMARKS):
                mark.estimate = max(mark.estimate, self.above[k] - self.graph.table[corner, k])
                mark.estimate = max(mark.estimate, self.graph.table[corner, k] - self.below[k])
        return mark

    cdef inline void reach(self, int64_t corner, int64_t before, double length, double bar) noexcept nogil:
        cdef Mark *mark = self.mark_of(corner)
        if length < mark.length * (1 - 1e-14) and length + mark.estimate <= bar:
            mark.length, mark.before = length, before
            self.failed |= not push(&self.heap, length + mark.estimate, corner)

    cdef void aim_at(self, Point goal) noexcept nogil:
        cdef int64_t i, corner
        cdef int k
        cdef double length
        self.query, self.end, self.seen.count = self.query + 1, goal, 0
        self.look_round(goal)
        for k in range(LANDMARKS):
            self.above[k], self.below[k] = INFINITY, -INFINITY
        for i in range(self.seen.count):
            corner = number_of(&self.plane, <Point>self.seen.items[i])
            length = between(&self.plane, goal, self.corners[corner])
            for k in range(LANDMARKS):
                self.above[k] = min(self.above[k], self.graph.table[corner, k] + length)
                self.below[k] = max(self.below[k], self.graph.table[corner, k] - length)
        for i in range(self.seen.count):
            corner = number_of(&self.plane, <Point>self.seen.items[i])
            self.mark_of(corner).to_goal = between(&self.plane, goal, self.corners[corner])

    cdef double meet(self, Point start, Point goal, double limit) noexcept nogil:
        cdef int64_t i, first, end
        cdef double length, best = INFINITY
        cdef Point corner
        cdef Keyed item
        cdef Mark *mark
        self.aim_at(goal)
        self.heap.count = self.seen.count = 0
        self.look_round(start)
        for i in range(self.seen.count):
            corner = <Point>self.seen.items[i]
            self.reach(number_of(&self.plane, corner), -1, between(&self.plane, start, corner), limit)
        while self.heap.count and self.heap.items[0].key < best:
            item = pop(&self.heap)
            mark = &self.marks[item.cell]
            if item.key > mark.length + mark.estimate:
                continue
            if mark.length + mark.to_goal < best:
                best, self.last = mark.length + mark.to_goal, item.cell
            first, end = self.graph.first_arcs[item.cell], self.graph.first_arcs[item.cell + 1]
            for i in range(first, end):
                length = mark.length + self.graph.lengths[i]
                self.reach(self.graph.heads[i], item.cell, length, min(best, limit))
            self.work += 50 + 5 * (end - first)
        return best if best <= limit else INFINITY

    cdef void add_corners(self) noexcept nogil:
        cdef int64_t corner = self.last
        while corner >= 0:
            self.failed |= not append(&self.seen, self.corners[corner])
            corner = self.marks[corner].before
