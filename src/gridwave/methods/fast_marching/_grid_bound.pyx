"""No time may be above that of the grid with all neighbours, since a way on the grid is a way at any angle.

That holds if no cell is later than a neighbour and the step between them. The march can miss this by a
little, along the grid's own directions and where two waves meet. So a quick pass finds the cells that may be
at fault, and Dijkstra's method from those lowers whatever it can.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t, uint64_t, uint8_t

from gridwave.grid._buffers cimport address_of
from gridwave.grid._lattice cimport Lattice
from gridwave.grid._team cimport Team
from gridwave.grid._watch cimport need
from gridwave.grid.intrinsics cimport with_avx2
from gridwave.methods._queues cimport Cells, Heap, Keyed, append, pop, push
from gridwave.methods.fast_marching._march cimport March
from gridwave.methods.fast_marching._medium cimport (
    Many, Medium, Place, cost_of, finite, has_passable, joined_neighbour, locate, neighbour, next_passable
)
from gridwave.methods.fast_marching._runs cimport Pass
from gridwave.methods.fast_marching._vectors cimport (
    WIDTH, Doubles, Words, costs_at, doubles_at, each_word, is_less, put_words
)


cdef enum:
    MAX_ROWS = 27  # round a cell, with its own
    MAX_MOVES = 80


cdef struct Seat:
    Cells suspects  # the cells from which a step may lower a neighbour
    uint8_t is_joined[MAX_MOVES]


# The steps into the cells of one row, in three groups: from the column before, the same one, and the next.
cdef struct Steps:
    int counts[3]
    int64_t offsets[3][MAX_ROWS]
    double halves[3][MAX_ROWS]
    int64_t first, last  # the cells at which a vector may start, so that it reads only inside the grid


cdef inline void list_steps(
    const Medium *medium, const double *halves, int64_t cell, Steps *steps
) noexcept nogil:
    cdef int move, group, last = medium.ndim - 1
    cdef int64_t offset
    cdef Place place
    locate(<Many *>NULL, medium, cell, &place)
    place.edges &= ~(<uint64_t>3 << 2 * last)
    steps.counts[0] = steps.counts[1] = steps.counts[2] = steps.first = 0
    steps.last = medium.size - WIDTH
    for move in range(medium.move_count):
        if not place.edges & medium.moves[move].exits & (<Lattice>medium.lattice).closed:
            group, offset = 1 + medium.moves[move].change[last], neighbour(medium, &place, move) - cell
            steps.offsets[group][steps.counts[group]] = offset
            steps.halves[group][steps.counts[group]] = halves[move]
            steps.counts[group] += 1
            steps.first, steps.last = max(steps.first, -offset), min(steps.last, medium.size - WIDTH - offset)


cdef inline void test_steps(
    const Medium *medium, const double *times, const Steps *steps, int group, int64_t cell, uint64_t *fails
) noexcept nogil:
    """Whether a step of a group lowers each of a vector of cells. This ignores the rule on corners."""
    cdef Doubles own = costs_at(medium.cost, medium.cost_size, cell), costs
    cdef Doubles bar = doubles_at(times + cell) * (1 - 1e-14)
    cdef Words is_lowered = each_word(0)
    cdef int64_t other
    cdef int i
    for i in range(steps.counts[group]):
        other = cell + steps.offsets[group][i]
        costs = own + costs_at(medium.cost, medium.cost_size, other)
        is_lowered |= is_less(doubles_at(times + other) + steps.halves[group][i] * costs, bar)
    put_words(fails, is_lowered)


@cython.final
cdef class Bound(Pass):
    cdef Medium medium
    cdef double *times
    cdef uint32_t *ranks
    cdef const double *halves  # half of each move's length
    cdef double limit
    cdef Seat seats[64]
    cdef Heap heap

    def __init__(self):
        self.own_each(&self.seats[0].suspects.items, 64, sizeof(Seat))
        self.own(&self.heap.items)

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
        cdef double earliest = INFINITY
        cdef Place place
        locate(<Many *>NULL, &self.medium, cell, &place)
        for move in range(self.medium.move_count):
            other = joined_neighbour(&self.medium, &place, move, seat.is_joined)
            if other >= 0 and self.by_step(other, cell, move) < earliest:
                best, earliest = other, self.by_step(other, cell, move)
        if self.lowers(earliest, cell):
            need(self.team.watch, append(&seat.suspects, best))

    cdef inline void test_run(self, const int64_t *index, int count, Seat *seat) noexcept nogil:
        """Check each cell of a run that fails a quick test."""
        cdef const Medium *medium = &self.medium
        cdef int axis, i, group, last = medium.ndim - 1
        cdef int64_t row = 0
        cdef uint64_t fails[3][WIDTH]
        cdef Steps steps
        for axis in range(last):
            row += index[axis] * medium.stride[axis]
        cdef int64_t cell = row + index[last], end = cell + count, row_end = row + medium.shape[last]
        if not has_passable(medium, cell, count):
            return
        steps.first = -1
        while cell < end:
            if not self.needs_test(cell):
                cell = next_passable(medium, cell + 1, end)
                continue
            if steps.first < 0:
                list_steps(medium, self.halves, cell, &steps)
            for group in range(3):
                put_words(fails[group], each_word(1))
                if steps.first <= cell <= steps.last:
                    test_steps(medium, self.times, &steps, group, cell, fails[group])
            if cell == row:  # Past an end of the row the test has read the wrong cells.
                fails[0][0] = medium.wraps[last]
            if row_end - cell <= WIDTH:
                fails[2][row_end - cell - 1] = medium.wraps[last]
            for i in range(min(<int64_t>WIDTH, end - cell)):
                if (fails[0][i] | fails[1][i] | fails[2][i] != 0) & (medium.passable[cell + i] != 0):
                    self.check(cell + i, seat)
            cell += WIDTH

    cdef void do_run(self, const int64_t *index, int count, int part) noexcept nogil:
        if self.medium.has_avx2:
            test_run_quickly(self, index, count, self.seats + part)
        else:
            self.test_run(index, count, self.seats + part)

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


cdef with_avx2 test_run_quickly(Bound bound, const int64_t *index, int count, Seat *seat) noexcept nogil:
    bound.test_run(index, count, seat)


def hold_to_grid(March march, shape, halves, field):
    """`halves` are half of each move's length."""
    cdef Team team = march.team
    cdef Bound bound = Bound()
    bound.medium, bound.limit = march.front.mesh.medium, march.front.limit
    bound.times, bound.halves = <double *>address_of(field.times), <double *>address_of(halves)
    bound.ranks = NULL if field.ranks is None else <uint32_t *>address_of(field.ranks)
    bound.run(team, shape, 0, shape[0])
    with nogil:
        need(team.watch, bound.lower())
    team.watch.check()
    team.watch.report_done()
