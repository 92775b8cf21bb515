"""The cells that a polyline passes, in any dimensions: the voxel traversal of Amanatides and Woo (1987).

The walk stays in a cell while the line is in its closed box, so a line along a wall keeps to the free side.
Where the line leaves through an edge or a corner, a small search finds allowed moves round that point.
"""

cimport cython
from libc.math cimport INFINITY, lround
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy

from gridwave.grid._buffers cimport address_of
from gridwave.grid._lattice cimport Lattice, find_neighbours
from gridwave.grid.intrinsics cimport count_bits, lowest_bit
from gridwave.waves._queues cimport Cells, append, enlarge

import numpy as np

cdef double NEAR = 1e-9  # in cells: a point so near to a side is on it


# A set of a cell's sides is a word, as in a Lattice: bit 2 * axis is the low side, and the next the high.
cdef struct Visit:
    int64_t cell
    uint64_t crossed  # the sides of the first cell that it lies beyond
    int64_t before    # the visit that it was reached from
    bint is_open      # its neighbours are yet to be looked at


cdef inline uint64_t opposite(uint64_t sides) noexcept nogil:
    return (sides & 0x5555555555555555ULL) << 1 | sides >> 1 & 0x5555555555555555ULL


@cython.final
cdef class Walk:
    cdef Lattice lattice
    cdef const uint8_t *passable
    cdef int64_t[32] place  # the coordinates of the last cell
    cdef Cells cells
    cdef Visit *visits
    cdef int64_t room
    cdef int64_t *found     # a cell's neighbours

    def __dealloc__(self):
        free(self.cells.items)
        free(self.visits)
        free(self.found)

    cdef int add(self, int64_t cell) except -1 nogil:
        if not append(&self.cells, cell):
            raise MemoryError
        return 0

    cdef int follow(self, const double *start, const double *end) except -1 nogil:
        """Go along one segment, which starts in the last cell."""
        cdef double[32] pace
        cdef double share, offset, change, beyond
        cdef uint64_t side, touched, ahead, along
        cdef int axis, ndim = self.lattice.ndim
        for axis in range(ndim):
            change = end[axis] - start[axis]
            pace[axis] = 1 / change if change else 0
        while True:
            share = INFINITY  # of the segment, at which it leaves the cell
            for axis in range(ndim):
                if abs(end[axis] - self.place[axis]) > 0.5 + NEAR:
                    offset = 0.5 if end[axis] > self.place[axis] else -0.5
                    share = min(share, (self.place[axis] + offset - start[axis]) * pace[axis])
            if share == INFINITY:
                return 0
            touched = ahead = along = 0
            for axis in range(ndim):
                offset = start[axis] + share * (end[axis] - start[axis]) - self.place[axis]
                if abs(offset) >= 0.5 - NEAR:
                    side = <uint64_t>1 << (2 * axis + (offset > 0))
                    beyond = (end[axis] - self.place[axis]) * (1 if offset > 0 else -1) - 0.5
                    touched |= side
                    ahead |= side * (beyond > NEAR)
                    along |= side * (abs(beyond) <= NEAR)
            self.cross(touched, ahead, along)

    cdef inline int cross(self, uint64_t touched, uint64_t ahead, uint64_t along) except -1 nogil:
        """Of the sides that a point touches, cross those `ahead`, and if need be those it runs `along`."""
        cdef int64_t cell = self.cells.items[self.cells.count - 1]
        cdef uint64_t crossed = ahead
        cdef int side
        if ahead == 0:
            raise RuntimeError("a route's polyline is broken")
        if touched & (touched - 1):
            crossed = self.go_round(cell, touched, ahead, along)
        while crossed:
            side = lowest_bit(crossed)
            crossed &= crossed - 1
            self.place[side >> 1] += 2 * (side & 1) - 1
            cell += (2 * (side & 1) - 1) * self.lattice.stride[side >> 1]
        if not (0 <= self.place[side >> 1] < self.lattice.shape[side >> 1] and self.passable[cell]):
            raise RuntimeError("a route's polyline enters a wall")
        return self.add(cell)

    cdef uint64_t go_round(
        self, int64_t cell, uint64_t touched, uint64_t ahead, uint64_t along
    ) except 0 nogil:
        """Best-first search of the cells round a point. Add all but the last, and give its `crossed`."""
        cdef int64_t count = 0, best, i
        cdef uint64_t crossed, exits
        cdef int move, missing, least
        self.visit(&count, Visit(cell, 0, -1, True))
        while True:
            best, least = -1, 64
            for i in range(count):
                missing = count_bits((self.visits[i].crossed ^ ahead) & ~along)
                if self.visits[i].is_open and missing < least:
                    best, least = i, missing
            if best < 0:
                raise RuntimeError("a route's polyline passes where no move can")
            if least == 0:
                self.add_chain(self.visits[best].before)
                return self.visits[best].crossed
            self.visits[best].is_open, crossed = False, self.visits[best].crossed
            find_neighbours(self.lattice, self.passable, self.visits[best].cell, self.found)
            for move in range(self.lattice.count):
                exits = self.lattice.moves[move].exits
                if self.found[move] >= 0 and not exits & ~(touched & ~crossed | opposite(crossed)):
                    exits = exits & touched | opposite(exits) & crossed
                    self.visit(&count, Visit(self.found[move], crossed ^ exits, best, True))

    cdef inline int visit(self, int64_t *count, Visit visit) except -1 nogil:
        cdef int64_t i
        for i in range(count[0]):
            if self.visits[i].cell == visit.cell:
                return 0
        if count[0] == self.room:
            if not enlarge(<void **>&self.visits, &self.room, self.room + 8, sizeof(Visit)):
                raise MemoryError
        self.visits[count[0]] = visit
        count[0] += 1
        return 0

    cdef int add_chain(self, int64_t last) except -1 nogil:
        if last > 0:
            self.add_chain(self.visits[last].before)
            self.add(self.visits[last].cell)
        return 0


def cells_along(Lattice lattice, passable, const double[:, ::1] points):
    """The flat cells, each an allowed move from the last. `points` are on the lattice's axes."""
    cdef Walk walk = Walk()
    cdef int64_t i, cell = 0
    walk.lattice, walk.passable = lattice, <uint8_t *>address_of(passable)
    walk.found = <int64_t *>malloc(lattice.count * sizeof(int64_t))
    if not walk.found:
        raise MemoryError
    for i in range(lattice.ndim):
        walk.place[i] = lround(points[0, i])
        cell += walk.place[i] * lattice.stride[i]
    with nogil:
        walk.add(cell)
        for i in range(points.shape[0] - 1):
            walk.follow(&points[i, 0], &points[i + 1, 0])
    cells = np.empty(walk.cells.count, np.int64)
    memcpy(address_of(cells), walk.cells.items, walk.cells.count * sizeof(int64_t))
    return cells
