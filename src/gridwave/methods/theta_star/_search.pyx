"""Theta* (Nash, Daniel, Koenig and Felner, 2007), as a field: Dijkstra's method with straight shortcuts.

Each cell has a *parent*, the cell at whose centre its way last bends. When a cell is settled, it may take the
parent of a settled neighbour, if the straight line from there is quicker than its step. So each time is
that of a real way, no time is above that of the steps, and open ground of one cost is exact.
"""

cimport cython
from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int64_t, uint32_t, uint8_t

from gridwave.grid._buffers cimport address_of
from gridwave.grid._lattice cimport Lattice
from gridwave.grid._owner cimport Owner
from gridwave.grid._watch cimport Watch, need
from gridwave.methods._queues cimport Heap, pop, push
from gridwave.methods.fast_marching._medium cimport (
    Many, Medium, Place, Walk, aim, cell_ahead, clear_axis, cost_of, cross, describe, finite,
    joined_neighbour, locate, neighbour, next_axis
)

cdef Many *axes = NULL


cdef double go_straight(const Medium *medium, int64_t start, int64_t end, list cells) except? -1 nogil:
    """The time of the line between two centres, or infinity. A list of `cells` gets those that it enters."""
    cdef int axis
    cdef int64_t change, side
    cdef double square = 0, time = 0, done = 0, due
    cdef Place one, other
    cdef Walk walk
    locate(axes, medium, start, &one)
    locate(axes, medium, end, &other)
    walk.cell = start
    for axis in range(medium.ndim):
        walk.index[axis], change = one.index[axis], other.index[axis] - one.index[axis]
        if medium.wraps[axis]:
            side = medium.shape[axis]
            change += side * ((2 * change < -side) - (2 * change > side))
        aim(&walk, axis, 0, change)
        square += (change * medium.side[axis]) * (change * medium.side[axis])
    while True:
        axis = next_axis(axes, medium, &walk)
        due = max(min(walk.due[axis], 1.0), done)
        time, done = time + (due - done) * cost_of(medium, walk.cell), due
        if done == 1:
            return finite(time * sqrt(square))
        axis = clear_axis(axes, medium, &walk, axis)
        if axis < 0:
            return INFINITY
        cross(&walk, axis, cell_ahead(medium, &walk, axis))
        if cells is not None:
            with gil:
                cells.append(walk.cell)


@cython.final
cdef class Search(Owner):
    cdef Medium medium
    cdef Heap heap
    cdef double *times
    cdef uint32_t *ranks  # or NULL
    cdef int64_t *parents
    cdef uint8_t *is_settled
    cdef uint8_t *is_joined

    def __cinit__(self):
        self.own(&self.heap.items)

    cdef bint lowers(self, int64_t cell, double time, int64_t parent) noexcept nogil:
        """Take a time if it is less, or if it is the same but for rounding and has a lesser rank."""
        cdef double rounding = 1e-13 if self.ranks and self.ranks[parent] < self.ranks[cell] else -1e-13
        if self.parents[cell] == cell or not time < self.times[cell] * (1 + rounding):
            return False
        self.times[cell], self.parents[cell] = time, parent
        if self.ranks:
            self.ranks[cell] = self.ranks[parent]
        return True

    cdef bint settle(self, int64_t cell, const double *halves, double limit) noexcept nogil:
        """False means that memory ran out."""
        cdef const Medium *medium = &self.medium
        cdef int move
        cdef int64_t other, tried = -1
        cdef double time
        cdef Place place
        locate(axes, medium, cell, &place)
        for move in range(-1, 2 * medium.ndim):  # First comes the neighbour whose step it was queued by.
            other = neighbour(medium, &place, move) if move >= 0 else self.parents[cell]
            if other >= 0 and self.is_settled[other] and self.parents[other] != tried:
                tried = self.parents[other]
                self.lowers(cell, self.times[tried] + go_straight(medium, tried, cell, None), tried)
        self.is_settled[cell] = True
        for move in range(medium.move_count if self.times[cell] <= limit else 0):
            other = joined_neighbour(medium, &place, move, self.is_joined)
            if other >= 0 and not self.is_settled[other]:
                time = halves[move] * (cost_of(medium, cell) + cost_of(medium, other))
                time = finite(self.times[cell] + time)
                if self.lowers(other, time, cell) and not push(&self.heap, time, other):
                    return False
        return True


def fill(
    terrain, Lattice gates, const double[::1] halves, const int64_t[::1] sources, field, parents,
    double limit, int64_t goal, progress
):
    """The sources have their times, ranks and parents, which are themselves. Other cells are at infinity."""
    cdef Search search = Search()
    cdef Watch watch = Watch(progress)
    cdef int64_t i, cell
    describe(&search.medium, terrain, gates)
    search.times, search.parents = <double *>address_of(field.times), <int64_t *>address_of(parents)
    search.ranks = NULL if field.ranks is None else <uint32_t *>address_of(field.ranks)
    search.is_settled = <uint8_t *>search.allocate(search.medium.size, 1)
    search.is_joined, watch.total = <uint8_t *>search.allocate(gates.count + 1, 1), search.medium.size
    with nogil:
        for i in range(sources.shape[0]):
            need(watch, push(&search.heap, 0, sources[i]))
        while search.heap.count and not watch.must_stop(500 + 10 * gates.count, 0):
            cell = pop(&search.heap).cell
            if not search.is_settled[cell]:
                watch.done += 1
                need(watch, search.settle(cell, &halves[0], limit))
                if cell == goal:
                    break
    watch.check()
    watch.report_done()


def cells_between(terrain, Lattice gates, int64_t start, int64_t end):
    """The cells after `start` on the way's line to `end`. A step that squeezes has only its end."""
    cdef Medium medium
    describe(&medium, terrain, gates)
    cells = []
    return cells if go_straight(&medium, start, end, cells) < INFINITY else [end]
