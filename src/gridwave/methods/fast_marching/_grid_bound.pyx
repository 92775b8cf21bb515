"""No time may be above that of the grid with all neighbours, since a way on the grid is a way at any angle.

That holds if no cell is later than a neighbour and the step between them. The march can miss this by a
little, along the grid's own directions and where two waves meet. So a quick pass finds the cells that may be
at fault, and Dijkstra's method from those lowers whatever it can.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t, uint64_t, uint8_t
from libc.stdlib cimport free

from gridwave.grid._buffers cimport address_of
from gridwave.grid._lattice cimport Lattice
from gridwave.grid._team cimport Team
from gridwave.grid.intrinsics cimport with_avx2
from gridwave.methods._queues cimport Cells, Heap, Keyed, append, pop, push
from gridwave.methods.fast_marching._march cimport March
from gridwave.methods.fast_marching._medium cimport (
    Many, Medium, Place, cost_of, finite, joined_neighbour, locate, neighbour, next_passable
)
from gridwave.methods.fast_marching._runs cimport RUN, Pass


cdef enum:
    MAX_MOVES = 80


cdef struct Seat:
    Cells suspects  # the cells from which a step may lower a neighbour
    uint8_t is_joined[MAX_MOVES]


cdef inline void find_steps(
    const Medium *medium, const double *times, const double *halves, const Place *first, int count,
    double *least
) noexcept nogil:
    """The earliest step into each of some cells in a row, other than round the row's ends.

    This quick test ignores walls, whose times are infinite, and the rule on corners.
    """
    cdef const double *cost = <const double *>medium.cost
    cdef double half, step
    cdef int move, i, start, stop, last = medium.ndim - 1
    cdef uint64_t closed = (<Lattice>medium.lattice).closed
    cdef int64_t other, cell = first.cell, x = first.index[last]
    for i in range(count):
        least[i] = INFINITY
    for move in range(medium.move_count):
        if first.edges & medium.moves[move].exits & closed:
            continue
        other, half = neighbour(medium, first, move), halves[move]
        start = x + medium.moves[move].change[last] < 0
        stop = count - (x + count + medium.moves[move].change[last] > medium.shape[last])
        if not medium.cost:
            for i in range(start, stop):
                least[i] = min(least[i], times[other + i] + 2 * half)
        elif medium.cost_size == 8:  # This case is written out so that the compiler vectorises it.
            for i in range(start, stop):
                least[i] = min(least[i], times[other + i] + half * (cost[other + i] + cost[cell + i]))
        else:
            for i in range(start, stop):
                step = half * (cost_of(medium, other + i) + cost_of(medium, cell + i))
                least[i] = min(least[i], times[other + i] + step)


cdef with_avx2 find_steps_quickly(
    const Medium *medium, const double *times, const double *halves, const Place *first, int count,
    double *least
) noexcept nogil:
    find_steps(medium, times, halves, first, count, least)


@cython.final
cdef class Bound(Pass):
    cdef Medium medium
    cdef double *times
    cdef uint32_t *ranks
    cdef const double *halves  # half of each move's length
    cdef double limit
    cdef Seat seats[64]
    cdef Heap heap

    def __dealloc__(self):
        cdef int part
        for part in range(64):
            free(self.seats[part].suspects.items)
        free(self.heap.items)

    cdef inline double by_step(self, int64_t cell, int64_t other, int move) noexcept nogil:
        cdef double costs = cost_of(&self.medium, cell) + cost_of(&self.medium, other)
        return self.times[cell] + self.halves[move] * costs

    cdef inline bint lowers(self, double time, int64_t cell) noexcept nogil:
        return time < self.times[cell] * (1 - 1e-14) and time <= self.limit

    cdef inline bint needs_test(self, int64_t cell) noexcept nogil:
        """Only with four axes can the mesh fail to join two cells that the grid joins."""
        return self.medium.passable[cell] if self.medium.ndim == 4 else self.times[cell] < INFINITY

    cdef void check(self, int64_t cell, Seat *seat) noexcept nogil:
        """List the neighbour from which a step lowers a cell the most, if one does."""
        cdef int move
        cdef int64_t other, best = -1
        cdef double least = INFINITY
        cdef Place place
        locate(<Many *>NULL, &self.medium, cell, &place)
        for move in range(self.medium.move_count):
            other = joined_neighbour(&self.medium, &place, move, seat.is_joined)
            if other >= 0 and self.by_step(other, cell, move) < least:
                best, least = other, self.by_step(other, cell, move)
        if self.lowers(least, cell) and not append(&seat.suspects, best):
            self.team.watch.out_of_memory()

    cdef void do_run(self, const int64_t *index, int count, int part) noexcept nogil:
        cdef const Medium *medium = &self.medium
        cdef int axis, i, last = medium.ndim - 1
        cdef int64_t row = 0, x = index[last], end = x + count, stop
        cdef double least[RUN]
        cdef Place place
        for axis in range(last):
            row += index[axis] * medium.stride[axis]
        while x < end:
            if not self.needs_test(row + x):
                x = next_passable(medium, row + x + 1, row + end) - row
                continue
            stop = x + 1  # A stretch ends at a long gap.
            for i in range(x + 1, end):
                if self.needs_test(row + i):
                    stop = i + 1
                elif i > stop + 12:
                    break
            locate(<Many *>NULL, medium, row + x, &place)
            place.edges &= ~(<uint64_t>3 << 2 * last)
            if medium.has_avx2:
                find_steps_quickly(medium, self.times, self.halves, &place, stop - x, least)
            else:
                find_steps(medium, self.times, self.halves, &place, stop - x, least)
            if medium.wraps[last]:
                least[0] = least[stop - x - 1] = 0
            for i in range(stop - x):
                if self.lowers(least[i], row + x + i) & (medium.passable[row + x + i] != 0):
                    self.check(row + x + i, self.seats + part)
            x = stop

    cdef bint lower(self) noexcept nogil:
        """False means that memory ran out."""
        cdef const Medium *medium = &self.medium
        cdef Cells *suspects
        cdef int move, part
        cdef int64_t other, i
        cdef double time
        cdef Keyed item
        cdef Place place
        for part in range(self.team.size):
            suspects = &self.seats[part].suspects
            for i in range(suspects.count):
                if not push(&self.heap, self.times[suspects.items[i]], suspects.items[i]):
                    return False
        while self.heap.count and not self.team.watch.must_stop(10 * medium.move_count, 0):
            item = pop(&self.heap)
            if item.key != self.times[item.cell]:
                continue
            locate(<Many *>NULL, medium, item.cell, &place)
            for move in range(medium.move_count):
                other = joined_neighbour(medium, &place, move, self.seats[0].is_joined)
                time = finite(self.by_step(item.cell, other, move)) if other >= 0 else INFINITY
                if other >= 0 and self.lowers(time, other):
                    self.times[other] = time
                    if self.ranks:
                        self.ranks[other] = self.ranks[item.cell]
                    if not push(&self.heap, time, other):
                        return False
        return True


def hold_to_grid(March march, shape, halves, field):
    """`halves` are half of each move's length."""
    cdef Team team = march.team
    cdef Bound bound = Bound()
    bound.medium, bound.limit = march.front.mesh.medium, march.front.limit
    bound.times, bound.halves = <double *>address_of(field.times), <double *>address_of(halves)
    bound.ranks = NULL if field.ranks is None else <uint32_t *>address_of(field.ranks)
    bound.run(team, shape, 0, shape[0])
    with nogil:
        if not bound.lower():
            team.watch.out_of_memory()
    team.watch.check()
    team.watch.report_done()
