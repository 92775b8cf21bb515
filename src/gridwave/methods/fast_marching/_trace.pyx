"""The way back through a field of times at any angle: steepest descent, then pulled taut like a string.

A trail is a chain of cells, each joined to the one before, with one point in each: the first centre, then a
point of the gate from the cell before, and lastly the last centre, for which the last cell stands twice. So
each segment lies in one passable box, and no step here can take it out of the free space.
"""

cimport cython
from libc.math cimport INFINITY, fabs, sqrt
from libc.stdint cimport int64_t, uint16_t, uint32_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from gridwave.grid._buffers cimport address_of
from gridwave.grid._watch cimport Watch
from gridwave.methods._queues cimport enlarge
from gridwave.methods.fast_marching._medium cimport (
    MAX_AXES, Many, Medium, Walk, aim, clamp, clear_axis, cost_of, cross, describe, is_jump, locate, next_axis
)

import numpy as np


cdef enum:
    ROUNDS = 12

cdef Many *axes = NULL


cdef struct Knot:
    int64_t cell
    int64_t is_bend         # else `pull` has put it on the line between two that are
    double point[MAX_AXES]  # in cells; a trail keeps only the axes that there are


cdef struct Trail:
    char *knots
    int64_t count
    int64_t room


@cython.final
cdef class Tracer:
    cdef Medium medium
    cdef Watch watch
    cdef Trail trail, pulled
    cdef size_t knot_size

    def __dealloc__(self):
        free(self.trail.knots)
        free(self.pulled.knots)

    cdef inline Knot *knot(self, int64_t number) noexcept nogil:
        return <Knot *>(self.trail.knots + number * self.knot_size)

    cdef void add(self, Trail *trail, int64_t cell, const double *point, bint is_bend) noexcept nogil:
        if trail.count == trail.room:
            if not enlarge(<void **>&trail.knots, &trail.room, trail.count + 64, self.knot_size):
                self.watch.out_of_memory()
                return
        cdef Knot *knot = <Knot *>(trail.knots + trail.count * self.knot_size)
        knot.cell, knot.is_bend = cell, is_bend
        memcpy(knot.point, point, 8 * self.medium.ndim)
        trail.count += 1

    cdef double length(self, const double *start, const double *end) noexcept nogil:
        cdef double square = 0, part
        cdef int axis
        for axis in range(self.medium.ndim):
            part = (end[axis] - start[axis]) * self.medium.side[axis]
            square += part * part
        return sqrt(square)

    cdef void put_on_gate(self, double *point, int64_t cell, int64_t other) noexcept nogil:
        cdef int64_t one[MAX_AXES]
        cdef int64_t two[MAX_AXES]
        cdef int axis
        locate(axes, &self.medium, cell, one)
        locate(axes, &self.medium, other, two)
        for axis in range(self.medium.ndim):
            point[axis] = clamp(point[axis], max(one[axis], two[axis]) - 0.5, min(one[axis], two[axis]) + 0.5)

    cdef void descend(
        self, int64_t cell, const double *times, const uint32_t *origins, const uint16_t *arrivals,
        const int64_t *offsets,
    ) noexcept nogil:
        """Go down to a seed. Each step is to a time below all so far, or back the way the wave came."""
        cdef const Medium *medium = &self.medium
        cdef int64_t index[MAX_AXES]
        cdef double point[MAX_AXES]
        cdef double slope[MAX_AXES]
        cdef int64_t other, after
        cdef int axis, sign
        cdef double lowest = INFINITY, due, soonest, drop, cost
        cdef bint is_bent
        locate(axes, medium, cell, index)
        for axis in range(medium.ndim):
            point[axis] = index[axis]
        self.add(&self.trail, cell, point, True)
        while arrivals[cell] and not self.watch.must_stop(100, 0):
            lowest, soonest, cost = min(lowest, times[cell]), INFINITY, cost_of(medium, cell)
            after = cell - offsets[arrivals[cell] - 1]
            is_bent = arrivals[cell] > 2 * medium.ndim or is_jump(cost, cost_of(medium, after))
            for axis in range(0 if is_bent else medium.ndim):
                slope[axis] = 0
                for sign in range(-1, 2, 2):
                    other = cell + sign * medium.stride[axis]
                    if not 0 <= index[axis] + sign < medium.shape[axis] or not times[other] < lowest:
                        continue
                    if is_jump(cost, cost_of(medium, other)) or origins and origins[other] != origins[cell]:
                        continue
                    drop = (1 - times[other] / times[cell]) / (medium.side[axis] * medium.side[axis])
                    if drop > fabs(slope[axis]):
                        slope[axis] = sign * drop
                if slope[axis]:
                    sign = 1 if slope[axis] > 0 else -1
                    due = (index[axis] + 0.5 * sign - point[axis]) / slope[axis]
                    if due < soonest:
                        soonest, after = due, cell + sign * medium.stride[axis]
            for axis in range(medium.ndim):
                if is_bent:  # by the gate's middle, since knots that meet at a corner could not slide apart
                    point[axis] = index[axis]
                elif soonest < INFINITY:
                    point[axis] += soonest * slope[axis]
            self.put_on_gate(point, cell, after)
            cell = after
            self.add(&self.trail, cell, point, True)
            locate(axes, medium, cell, index)
        for axis in range(medium.ndim):
            point[axis] = index[axis]
        self.add(&self.trail, cell, point, True)

    cdef double go_straight(self, int64_t first, int64_t last, Trail *out) noexcept nogil:
        """The time of the line between two knots, or infinity. `out`, if any, gets the knots between."""
        cdef const Medium *medium = &self.medium
        cdef const double *start = self.knot(first).point
        cdef const double *end = self.knot(last).point
        cdef int64_t goal = self.knot(last - 1).cell, before
        cdef int64_t goal_index[MAX_AXES]
        cdef double point[MAX_AXES]
        cdef double time = 0, done = 0, due
        cdef int axis, other
        cdef Walk walk
        walk.cell = self.knot(first).cell
        locate(axes, medium, walk.cell, walk.index)
        locate(axes, medium, goal, goal_index)
        for axis in range(medium.ndim):
            aim(&walk, axis, start[axis] - walk.index[axis], end[axis] - start[axis])
        while True:
            axis = next_axis(axes, medium, &walk)
            due = clamp(walk.due[axis], done, 1) if walk.due[axis] < 1 - 1e-11 else 1
            time, done = time + (due - done) * cost_of(medium, walk.cell), due
            if done == 1:  # the end is on this box; it must also be reached from the box that it was
                if walk.cell == goal:
                    return time * self.length(start, end)
                for axis in range(medium.ndim):
                    walk.sign[axis] = 1 if goal_index[axis] > walk.index[axis] else -1
                    walk.due[axis] = INFINITY if goal_index[axis] == walk.index[axis] else 1
                axis = next_axis(axes, medium, &walk)
            axis, before = clear_axis(axes, medium, &walk, axis, INFINITY), walk.cell
            if axis < 0:
                return INFINITY
            cross(medium, &walk, axis)
            if out:
                for other in range(medium.ndim):
                    point[other] = start[other] + done * (end[other] - start[other])
                self.put_on_gate(point, before, walk.cell)
                self.add(out, walk.cell, point, False)

    cdef bint is_shortcut(self, int64_t first, int64_t last) noexcept nogil:
        cdef double time = 0, cost
        cdef int64_t i
        for i in range(first, last):
            cost = cost_of(&self.medium, self.knot(i).cell)
            time += cost * self.length(self.knot(i).point, self.knot(i + 1).point)
        return self.go_straight(first, last, NULL) <= time * (1 + 1e-11)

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
            self.add(&self.pulled, self.knot(first).cell, self.knot(first).point, True)
            if last > first + 1:
                self.go_straight(first, last, &self.pulled)
            if self.watch.must_stop(500 * (last - first), 0):
                return
            first = last
        self.add(&self.pulled, self.knot(end).cell, self.knot(end).point, True)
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
                self.put_on_gate(knot.point, before.cell, knot.cell)

    cdef void turn_round(self) noexcept nogil:
        cdef int64_t i
        self.pulled.count = 0
        for i in range(self.trail.count - 1, -1, -1):
            self.add(&self.pulled, self.knot(max(i - 1, 0)).cell, self.knot(i).point, True)
        self.trail, self.pulled = self.pulled, self.trail


def trace(terrain, int64_t cell, times, origins, arrivals, offsets):
    """The bends and the flat cells of the way from a seed to a reached cell. `offsets` are the moves'."""
    cdef Tracer tracer = Tracer()
    describe(&tracer.medium, terrain)
    tracer.watch, tracer.knot_size = Watch(None), 16 + 8 * tracer.medium.ndim
    cdef const double *field = <const double *>address_of(times)
    cdef uint32_t *seeds = NULL if origins is None else <uint32_t *>address_of(origins)
    cdef const uint16_t *moves = <const uint16_t *>address_of(arrivals)
    cdef const int64_t *steps = <const int64_t *>address_of(offsets)
    cdef int _
    with nogil:
        tracer.descend(cell, field, seeds, moves, steps)
        for _ in range(ROUNDS):
            if tracer.watch.must_stop(0, 0):
                break
            tracer.relax()
            tracer.relax()
            tracer.turn_round()
            tracer.pull()
    tracer.watch.check()
    knots = np.frombuffer(tracer.trail.knots[: tracer.trail.count * tracer.knot_size], np.float64)
    knots = knots.reshape(tracer.trail.count, -1)[::-1]
    return knots[knots.view(np.int64)[:, 1] != 0, 2:], knots.view(np.int64)[:, 0]
