"""Pulling a way taut, like a string.

A trail is a list of knots. Each knot is a point and the cell that the way crosses next, so each segment lies
in one passable box. The first and last points are centres, and the others lie on the gate between two cells.

    +-------+-------+        Two steps take turns. `relax` slides each knot along its gate, and `pull`
    |   o---o       |        replaces a stretch of knots with a straight line where that is no slower. Neither
    |       | \\     |        can take the way out of the free space.
    +-------+---o---+
    |#######|   o   |
    +-------+-------+
"""

cimport cython
from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int64_t
from libc.string cimport memcpy

from gridwave.grid._lattice cimport Lattice
from gridwave.grid._owner cimport Owner
from gridwave.grid._watch cimport Watch, need
from gridwave.methods._queues cimport enlarge
from gridwave.methods.fast_marching._medium cimport (
    MAX_AXES, Many, Medium, Walk, aim, cell_ahead, clamp, clear_axis, cost_of, cross, describe, next_axis
)

import numpy as np


cdef enum:
    ROUNDS = 12  # an even number, since each turns the trail round

cdef Many *axes = NULL


cdef struct Knot:
    int64_t cell
    int64_t is_bend  # else `pull` has put it on the line between two that are
    # In cells: the point, and then the centre of the cell. A trail keeps only the axes that there are.
    double point[2 * MAX_AXES]


cdef struct Trail:
    char *knots
    int64_t count
    int64_t room


@cython.final
cdef class String(Owner):
    cdef Medium medium
    cdef Watch watch
    cdef Trail trail, pulled
    cdef size_t knot_size

    def __init__(self):
        self.own(&self.trail.knots)
        self.own(&self.pulled.knots)

    cdef inline Knot *knot(self, int64_t number) noexcept nogil:
        return <Knot *>(self.trail.knots + number * self.knot_size)

    cdef inline double *centre(self, int64_t number) noexcept nogil:
        return self.knot(number).point + self.medium.ndim

    cdef void add(
        self, Trail *trail, int64_t cell, const double *centre, const double *point, bint is_bend
    ) noexcept nogil:
        if not need(self.watch, enlarge(<void **>&trail.knots, &trail.room, trail.count + 1, self.knot_size)):
            return
        cdef Knot *knot = <Knot *>(trail.knots + trail.count * self.knot_size)
        knot.cell, knot.is_bend = cell, is_bend
        memcpy(knot.point, point, 8 * self.medium.ndim)
        memcpy(knot.point + self.medium.ndim, centre, 8 * self.medium.ndim)
        trail.count += 1

    cdef double length(self, const double *start, const double *end) noexcept nogil:
        cdef double square = 0, part
        cdef int axis
        for axis in range(self.medium.ndim):
            part = (end[axis] - start[axis]) * self.medium.side[axis]
            square += part * part
        return sqrt(square)

    cdef void put_on_gate(self, double *point, const double *one, const double *two) noexcept nogil:
        """Move a point to the nearest place that the cells with these centres share."""
        cdef int axis
        for axis in range(self.medium.ndim):
            point[axis] = clamp(point[axis], max(one[axis], two[axis]) - 0.5, min(one[axis], two[axis]) + 0.5)

    cdef double go_straight(self, int64_t first, int64_t last, Trail *out) noexcept nogil:
        """The time of the line between two knots, or infinity. `out`, if any, gets the knots between."""
        cdef const Medium *medium = &self.medium
        cdef const double *start = self.knot(first).point
        cdef const double *end = self.knot(last).point
        cdef const double *goal = self.centre(last - 1)
        cdef double before[MAX_AXES]
        cdef double after[MAX_AXES]
        cdef double point[MAX_AXES]
        cdef double time = 0, done = 0, due
        cdef int axis, other
        cdef Walk walk
        walk.cell = self.knot(first).cell
        for axis in range(medium.ndim):
            walk.index[axis] = <int64_t>self.centre(first)[axis]
            aim(&walk, axis, start[axis] - walk.index[axis], end[axis] - start[axis])
        while True:
            axis = next_axis(axes, medium, &walk)
            due = clamp(walk.due[axis], done, 1) if walk.due[axis] < 1 - 1e-11 else 1
            time, done = time + (due - done) * cost_of(medium, walk.cell), due
            if done == 1:  # The end is on this box, but the line must reach it in the same box as the trail.
                for axis in range(medium.ndim):
                    walk.sign[axis] = 1 if goal[axis] > walk.index[axis] else -1
                    walk.due[axis] = INFINITY if goal[axis] == walk.index[axis] else 1
                axis = next_axis(axes, medium, &walk)
                if walk.due[axis] == INFINITY:
                    return time * self.length(start, end)
            axis = clear_axis(axes, medium, &walk, axis)
            if axis < 0:
                return INFINITY
            for other in range(medium.ndim if out else 0):
                before[other] = after[other] = walk.index[other]
                point[other] = start[other] + done * (end[other] - start[other])
            cross(&walk, axis, cell_ahead(medium, &walk, axis))
            if out:
                after[axis] = walk.index[axis]
                self.put_on_gate(point, before, after)
                self.add(out, walk.cell, after, point, False)

    cdef double time_along(self, int64_t first, int64_t last) noexcept nogil:
        cdef double time = 0, cost
        cdef int64_t i
        for i in range(first, last):
            cost = cost_of(&self.medium, self.knot(i).cell)
            time += cost * self.length(self.knot(i).point, self.knot(i + 1).point)
        return time

    cdef bint is_shortcut(self, int64_t first, int64_t last) noexcept nogil:
        return self.go_straight(first, last, NULL) <= self.time_along(first, last) * (1 + 1e-11)

    cdef void pull(self) noexcept nogil:
        """From each knot go straight to a far one, where that is no slower. It is found by doubling."""
        cdef int64_t first = 0, last, step, end = self.trail.count - 1
        self.pulled.count = 0
        while first < end:
            last, step = first + 1, 1
            while last < end and self.is_shortcut(first, min(last + step, end)):
                last, step = min(last + step, end), 2 * step
            while step > 1:
                step //= 2
                if last + step <= end and self.is_shortcut(first, last + step):
                    last += step
            self.add(&self.pulled, self.knot(first).cell, self.centre(first), self.knot(first).point, True)
            if last > first + 1:
                self.go_straight(first, last, &self.pulled)
            if self.watch.must_stop(500 * (last - first), 0):
                return
            first = last
        self.add(&self.pulled, self.knot(end).cell, self.centre(end), self.knot(end).point, True)
        self.trail, self.pulled = self.pulled, self.trail

    cdef void relax(self) noexcept nogil:
        """Slide each point on its gate toward the least time, by a step of Weiszfeld's iteration."""
        cdef Knot *before
        cdef Knot *knot
        cdef Knot *after
        cdef double back, on, share
        cdef int64_t i
        cdef int axis
        for i in range(1, self.trail.count - 1):
            before, knot, after = self.knot(i - 1), self.knot(i), self.knot(i + 1)
            back = cost_of(&self.medium, before.cell) * self.length(knot.point, after.point)
            on = cost_of(&self.medium, knot.cell) * self.length(before.point, knot.point)
            if 0 < back + on < INFINITY:
                share = on / (back + on)
                for axis in range(self.medium.ndim):
                    knot.point[axis] = before.point[axis] + share * (after.point[axis] - before.point[axis])
                self.put_on_gate(knot.point, self.centre(i - 1), self.centre(i))

    cdef void turn_round(self) noexcept nogil:
        cdef int64_t i, before
        self.pulled.count = 0
        for i in range(self.trail.count - 1, -1, -1):
            before = max(i - 1, 0)
            self.add(&self.pulled, self.knot(before).cell, self.centre(before), self.knot(i).point, True)
        self.trail, self.pulled = self.pulled, self.trail


def pull_taut(
    terrain, Lattice gates, const int64_t[::1] cells, const double[:, ::1] centres,
    const double[:, ::1] points,
):
    """Pull a trail taut. Returns its bends, its cells' centres and its time. The last cell stands twice."""
    cdef String string = String()
    describe(&string.medium, terrain, gates)
    string.watch, string.knot_size = Watch(None), 16 + 16 * string.medium.ndim
    cdef int64_t i, _
    with nogil:
        for i in range(cells.shape[0]):
            string.add(&string.trail, cells[i], &centres[i, 0], &points[i, 0], True)
        for _ in range(ROUNDS):
            if string.watch.must_stop(0, 0):
                break
            string.relax()
            string.relax()
            string.turn_round()
            string.pull()
    string.watch.check()
    knots = np.frombuffer(string.trail.knots[: string.trail.count * string.knot_size], np.float64)
    knots = knots.reshape(string.trail.count, -1)
    pulled_points, pulled_centres = np.hsplit(knots[:, 2:], 2)
    bends = pulled_points[knots.view(np.int64)[:, 1] != 0]
    return bends, np.ascontiguousarray(pulled_centres), string.time_along(0, string.trail.count - 1)
