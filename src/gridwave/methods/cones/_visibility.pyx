"""Prepared routes: the reduced visibility graph of a plane's corners, and queries of a hierarchy on it.

An edge joins two corners that see each other along a line that grazes both, since no shortest way uses any
other. A query joins each end to the corners that it grazes, and asks the hierarchy for the rest.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t

from gridwave.grid._watch cimport Watch
from gridwave.methods._queues cimport append
from gridwave.methods.cones._intervals cimport (
    FAR, Cone, Ray, cone_at, corner_along, ray_to, turn, walls_in, whole_quadrant,
)
from gridwave.methods.cones._sight cimport Sight
from gridwave.methods.cones._walls cimport Plane, Point, Walls, between, centre_of, number_of
from gridwave.methods.hierarchy._hierarchy cimport Hierarchy
from gridwave.methods.hierarchy._query cimport Query

import numpy as np


def find_edges(Walls walls, const Point[::1] corners, int64_t most, int64_t effort):
    """Their ends and lengths. None if there are over `most`, or it takes over `effort` rough nanoseconds."""
    cdef Sight sight = Sight(walls)
    cdef Watch watch = Watch(None)
    cdef int64_t[::1] counts = np.zeros(len(corners), np.int64)
    cdef int64_t k, count_before, work_before
    with nogil:
        for k in range(corners.shape[0]):
            count_before, work_before = sight.seen.count, sight.work
            look_ahead(sight, corners[k])
            counts[k] = sight.seen.count - count_before
            if sight.failed:
                watch.out_of_memory()
            if watch.must_stop(sight.work - work_before, 0) or sight.seen.count > most or sight.work > effort:
                break
    watch.check()
    if sight.seen.count > most or sight.work > effort:
        return None

    cdef int32_t[:, ::1] ends = np.empty((sight.seen.count, 2), np.int32)
    cdef double[::1] lengths = np.empty(sight.seen.count)
    ends.base[:, 0] = np.repeat(np.arange(len(corners), dtype=np.int32), counts.base)
    with nogil:
        for k in range(sight.seen.count):
            ends[k, 1] = number_of(&sight.plane, <Point>sight.seen.items[k])
            lengths[k] = between(&sight.plane, corners[ends[k, 0]], <Point>sight.seen.items[k])
    return ends.base, lengths.base


cdef void look_ahead(Sight sight, Point corner) noexcept nogil:
    """Find a corner's edges to those after it in reading order. One quadrant below it is beside its wall."""
    cdef Cone cone = cone_at(&sight.plane, corner, 1, 1)
    sight.note(&cone, corner_along(&sight.plane, &cone, 2, 0, FAR))
    sight.note(&cone, corner_along(&sight.plane, &cone, 0, 2, FAR))
    if (walls_in(&sight.plane, &cone, 0, 0) | walls_in(&sight.plane, &cone, -2, -2)) & 1:
        cone = cone_at(&sight.plane, corner, 1, -1)
    sight.scan(&cone, whole_quadrant(&cone))


cdef bint is_clear(const Plane *plane, Point start, Point goal) noexcept nogil:
    """Whether two centres see each other: go from cell to cell along the line."""
    cdef Cone cone = cone_at(plane, start, 1, 1)
    cdef Ray line = ray_to(plane, &cone, goal)
    cone = cone_at(plane, start, line.y >> 63 | 1, line.x >> 63 | 1)
    line = ray_to(plane, &cone, goal)
    cdef int64_t side, y = -1, x = -1  # the first corner of the cell in hand
    while y + 1 < line.y or x + 1 < line.x:
        side = turn(line, Ray(y + 2, x + 2))
        if side == 0 and not plane.squeeze:
            if walls_in(plane, &cone, y + 2, x) & walls_in(plane, &cone, y, x + 2) & 1:
                return False
        y, x = y + 2 * (side >= 0), x + 2 * (side <= 0)
        if walls_in(plane, &cone, y, x) & 1:
            return False
    return True


@cython.final
cdef class HierarchySearch(Sight):
    """The memory for one thread's queries."""

    cdef const Point[::1] corners
    cdef Query query

    def __cinit__(self, Walls walls, const Point[::1] corners, Hierarchy hierarchy):
        self.corners, self.query = corners, Query(hierarchy)

    def lengths(self, const int64_t[::1] starts, const int64_t[::1] goals, double[::1] out):
        cdef Watch watch = Watch(None)
        cdef int64_t k, work_before
        cdef Point start, goal
        with nogil:
            for k in range(out.shape[0]):
                work_before = self.work
                start, goal = centre_of(&self.plane, starts[k]), centre_of(&self.plane, goals[k])
                out[k] = self.length(start, goal, INFINITY)
                if self.failed:
                    watch.out_of_memory()
                if watch.must_stop(self.work - work_before, 0):
                    break
        watch.check()

    def route(self, int64_t start, int64_t goal, double limit):
        """A polyline and its length, or None and infinity."""
        cdef Point first = centre_of(&self.plane, start), last = centre_of(&self.plane, goal)
        cdef double length
        with nogil:
            length = self.length(first, last, limit)
            self.seen.count = 0
            self.failed |= not append(&self.seen, last)
            if length < INFINITY and not (self.sees_goal or self.failed):
                self.add_corners()
            self.failed |= not append(&self.seen, first)
        if self.failed:
            raise MemoryError
        return self.walls.polyline(self.seen.items, self.seen.count) if length < INFINITY else None, length

    cdef double length(self, Point start, Point goal, double limit) noexcept nogil:
        cdef double length = between(&self.plane, start, goal)
        self.failed = False
        self.work += 200
        if length > limit:
            return INFINITY
        self.sees_goal = is_clear(&self.plane, start, goal)
        if self.sees_goal:
            return length
        self.query.begin()
        self.join(0, start)
        self.join(1, goal)
        length = self.query.meet(limit)
        self.failed |= self.query.out_of_memory
        return length

    cdef void add_corners(self) noexcept nogil:
        """Add to `seen` the corners of the way that was found, from the goal's end."""
        cdef int64_t k
        self.query.trace()
        self.failed |= self.query.out_of_memory
        for k in reversed(range(self.query.way.count)):
            self.failed |= not append(&self.seen, self.corners[self.query.way.items[k]])

    cdef void join(self, int side, Point end) noexcept nogil:
        cdef Point corner
        cdef int64_t k
        self.seen.count = 0
        self.look_round(end)
        self.work += 200 * self.seen.count
        for k in range(self.seen.count):
            corner = <Point>self.seen.items[k]
            self.query.offer(side, number_of(&self.plane, corner), between(&self.plane, end, corner))
