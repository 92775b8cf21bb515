"""The cells that a polyline passes, in any dimensions: the voxel traversal of Amanatides and Woo (1987).

The walk stays in a cell while the line is in its closed box, so a line along a wall keeps to the free side.
Where the line leaves through an edge or a corner, a small search finds allowed moves round that point.
"""

cimport cython
from libc.math cimport copysign, llround, sqrt
from libc.stdint cimport int64_t, uint8_t, uint64_t

from gridwave.grid._buffers cimport address_of, enlarge
from gridwave.grid._lattice cimport Lattice, find_neighbours
from gridwave.grid._owner cimport Owner
from gridwave.grid.intrinsics cimport count_bits, lowest_bit
from gridwave.methods._queues cimport Cells, copy_into, reserve

import numpy as np

cdef double NEAR = 1e-9  # in cells: a point so near to a side is on it


# A set of a cell's sides is a word, as in a Lattice: bit 2 * axis is the low side, and the next the high.
cdef struct Visit:
    int64_t cell
    uint64_t crossed  # the sides of the first cell that it lies beyond
    int64_t before    # the visit that it was reached from
    bint is_waiting   # its neighbours are yet to be looked at


cdef inline uint64_t opposite(uint64_t sides) noexcept nogil:
    return (sides & 0x5555555555555555ULL) << 1 | sides >> 1 & 0x5555555555555555ULL


@cython.final
cdef class Walk(Owner):
    cdef Lattice lattice
    cdef const uint8_t *passable
    cdef int64_t cell       # the last one
    cdef int64_t[32] index  # its coordinates
    cdef int64_t[32] place  # those on the polyline, which go on counting past the ends of an axis that wraps
    cdef Cells places       # the coordinates of all
    cdef Visit *visits
    cdef int64_t room
    cdef int64_t *found     # a cell's neighbours

    def __cinit__(self, Lattice lattice, passable):
        self.lattice, self.passable = lattice, <uint8_t *>address_of(passable)
        self.found = <int64_t *>self.allocate(lattice.count, sizeof(int64_t))
        self.own(&self.places.items)
        self.own(&self.visits)

    cdef inline int move(self, uint64_t sides) except -1 nogil:
        """Cross some sides of the last cell, and add the cell beyond."""
        cdef int axis, change
        if not reserve(&self.places, self.lattice.ndim):
            raise MemoryError
        for axis in range(self.lattice.ndim):
            change = <int>(sides >> 2 * axis + 1 & 1) - <int>(sides >> 2 * axis & 1)
            if change:
                self.cell = self.beyond(2 * axis + (change > 0))
                self.place[axis] += change
                self.index[axis] = self.wrapped(axis, change)
            self.places.items[self.places.count + axis] = self.index[axis]
        self.places.count += self.lattice.ndim
        return 0

    cdef inline int64_t wrapped(self, int axis, int change) noexcept nogil:
        cdef int64_t x = self.index[axis] + change, side = self.lattice.shape[axis]
        return x + side * ((x < 0) - (x == side))

    cdef inline int64_t beyond(self, int side) noexcept nogil:
        """The cell beyond a side of the last one, or -1 if that is off the grid."""
        cdef int axis = side >> 1, change = 2 * (side & 1) - 1
        cdef int64_t moved = self.wrapped(axis, change) - self.index[axis]
        if moved != change and self.lattice.closed >> side & 1:
            return -1
        return self.cell + moved * self.lattice.stride[axis]

    cdef inline bint is_open(self, int side) noexcept nogil:
        cdef int64_t cell = self.beyond(side)
        return cell >= 0 and self.passable[cell]

    cdef int follow(self, const double *start, const double *end) except -1 nogil:
        """Go along one segment, which starts in the last cell."""
        cdef double[32] sign, span, pace, exits  # exits: at what share of the segment it leaves the cell
        cdef double share, gone
        cdef uint64_t ahead, is_left
        cdef int axis, ndim = self.lattice.ndim
        for axis in range(ndim):
            sign[axis], span[axis] = copysign(1, end[axis] - start[axis]), abs(end[axis] - start[axis])
            pace[axis] = 1 / max(span[axis], NEAR)
        while True:
            share, ahead = 2, 0
            for axis in range(ndim):
                gone = (self.place[axis] - start[axis]) * sign[axis] + 0.5
                exits[axis] = gone * pace[axis] if gone < span[axis] - NEAR else 2
                share = min(share, exits[axis])
            if share == 2:
                return 0
            for axis in range(ndim):
                if exits[axis] < 2:
                    is_left = (exits[axis] - share) * span[axis] <= NEAR
                    ahead |= is_left << 2 * axis + (sign[axis] > 0)
            if ahead & (ahead - 1) == 0 and self.is_open(lowest_bit(ahead)):
                self.move(ahead)
            else:
                self.go_round(start, end, share, ahead)

    cdef int go_round(
        self, const double *start, const double *end, double share, uint64_t ahead
    ) except -1 nogil:
        """Cross the sides `ahead` by a best-first search of the cells that touch the segment's point."""
        cdef uint64_t side, crossed, exits, touched = ahead, along = 0  # the line runs in `along`
        cdef int64_t count = 0, best, i
        cdef int axis, move, missing, least
        cdef double offset
        for axis in range(self.lattice.ndim):
            offset = start[axis] + share * (end[axis] - start[axis]) - self.place[axis]
            if abs(offset) >= 0.5 - NEAR:
                side = <uint64_t>1 << 2 * axis + (offset > 0)
                touched |= side
                along |= side * (abs(end[axis] - self.place[axis] - copysign(0.5, offset)) <= NEAR)
        self.visit(&count, Visit(self.cell, 0, -1, True))
        while True:
            best, least = -1, 64
            for i in range(count):
                missing = count_bits((self.visits[i].crossed ^ ahead) & ~along)
                if self.visits[i].is_waiting and missing < least:
                    best, least = i, missing
            if best < 0:
                raise RuntimeError("a route's polyline leaves the free space")
            if least == 0:
                return self.move_to(best)
            self.visits[best].is_waiting, crossed = False, self.visits[best].crossed
            find_neighbours(self.lattice, self.passable, self.visits[best].cell, self.found)
            for move in range(self.lattice.count):
                exits = self.lattice.moves[move].exits
                if self.found[move] >= 0 and not exits & ~(touched & ~crossed | opposite(crossed)):
                    exits = exits & touched | opposite(exits) & crossed
                    self.visit(&count, Visit(self.found[move], crossed ^ exits, best, True))

    cdef inline int visit(self, int64_t *count, Visit visit) except -1 nogil:
        cdef int64_t i
        for i in range(count[0]):
            if self.visits[i].crossed == visit.crossed:
                return 0
        if not enlarge(<void **>&self.visits, &self.room, count[0] + 1, sizeof(Visit)):
            raise MemoryError
        self.visits[count[0]] = visit
        count[0] += 1
        return 0

    cdef int move_to(self, int64_t visit) except -1 nogil:
        if visit == 0:
            return 0
        self.move_to(self.visits[visit].before)
        cdef uint64_t now = self.visits[visit].crossed
        cdef uint64_t before = self.visits[self.visits[visit].before].crossed
        return self.move(now & ~before | opposite(before & ~now))


def cells_along(Lattice lattice, passable, const double[:, ::1] points):
    """Their coordinates, each an allowed move from the last. Points and cells are on the lattice's axes."""
    cdef Walk walk = Walk(lattice, passable)
    cdef int64_t i
    for i in range(lattice.ndim):
        walk.index[i] = walk.place[i] = llround(points[0, i])
        walk.cell += walk.place[i] * lattice.stride[i]
    with nogil:
        walk.move(0)
        for i in range(points.shape[0] - 1):
            walk.follow(&points[i, 0], &points[i + 1, 0])
    return copy_into(np.empty((walk.places.count // lattice.ndim, lattice.ndim), np.int64), &walk.places)


def length_of(const double[:, :] points, const double[::1] sides):
    """The length of a polyline in cell coordinates, where a cell has these sides."""
    cdef double length = 0, square, change
    cdef Py_ssize_t point, axis
    for point in range(1, points.shape[0]):
        square = 0
        for axis in range(points.shape[1]):
            change = (points[point, axis] - points[point - 1, axis]) * sides[axis]
            square += change * change
        length += sqrt(square)
    return length
