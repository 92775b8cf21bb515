"""A* (Hart, Nilsson and Raphael, 1968), with memory only for the parts of the grid that it visits.

Ways are ordered by time, and then by steps, so that none wanders on free ground. The estimates of both never
drop by more than a step adds. So cells leave the queue in the order of their sums with the estimates, each
by its best way. The queue has three tiers, each emptied before the next:
  stack  cells that keep both sums of the cell before them, which are the least. The newest is first, so
         open ground is crossed without a look to either side.
  tied   cells that keep the sum of time, by their sums of steps.
  later  the rest, by their sums of time.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.float cimport DBL_EPSILON, DBL_MAX
from libc.math cimport INFINITY, NAN
from libc.stdint cimport int64_t, uint16_t, uint32_t
from libc.stdlib cimport free

from gridwave.grid._buffers cimport address_of
from gridwave.grid._lattice cimport Lattice, find_neighbours
from gridwave.grid._watch cimport Watch
from gridwave.grid.intrinsics cimport prefetch
from gridwave.methods._graph cimport Graph, arrival, least_step_into, step_time
from gridwave.methods._queues cimport Cells, Heap, Keyed, append, pop, push
from gridwave.methods.astar._estimates cimport Left, estimate, locate
from gridwave.methods.astar._pages cimport PAGE_CELLS, Page, Pages, cell_before, free_pages, page_of

import numpy as np


cdef enum:
    SLICE = 1 << 20  # neighbours looked at in one call
    SETTLED = -1     # in place of the time of a cell that has left the queue


cdef struct Offer:
    int64_t cell
    Page *page
    double step
    double time
    int move


@cython.final
cdef class Search:
    """Call `aim`, `advance` until it is False, and `trace`."""

    cdef Graph graph
    cdef Lattice lattice
    cdef int64_t start
    cdef int64_t goal
    cdef int64_t goal_at[32]
    cdef double limit
    cdef double last_step  # no way into the goal ends with a quicker one

    cdef Pages pages
    cdef Cells stack
    cdef Heap tied, later
    cdef object memory  # of the next two, which have room for each move
    cdef int64_t *found
    cdef Offer *offers
    cdef readonly int64_t settled
    cdef double length  # infinite until the goal is settled
    cdef bint out_of_memory

    def __cinit__(self, Graph graph):
        self.graph, self.lattice = graph, graph.lattice
        self.memory = np.empty(self.lattice.count * (sizeof(int64_t) + sizeof(Offer)), np.uint8)
        self.found = <int64_t *>address_of(self.memory)
        self.offers = <Offer *>(self.found + self.lattice.count)

    def __dealloc__(self):
        free_pages(&self.pages)
        free(self.stack.items)
        free(self.tied.items)
        free(self.later.items)

    def aim(self, int64_t start, int64_t goal, double limit):
        self.begin(start, goal, limit)
        return self

    def advance(self, int64_t settled):
        """Go on until so many cells are settled in all, but not for long. False once the search is over."""
        cdef bint more
        with nogil:
            more = self.run(min(settled, self.settled + SLICE // (self.lattice.count + 8)))
        if self.out_of_memory:
            raise MemoryError()
        return more

    def measure(self, const int64_t[::1] starts, const int64_t[::1] goals, int64_t patience, pulse):
        """The length of each pair. `pulse` is called now and then, and may raise.

        A run of pairs with one start may settle `patience` cells in all. Those that this leaves get NaN.
        """
        found = np.full(starts.shape[0], NAN)
        cdef double[::1] lengths = found
        cdef Watch watch = Watch(pulse)
        cdef int64_t pair, left = 0, turn = SLICE // (self.lattice.count + 8)
        cdef bint more
        watch.total = starts.shape[0]
        with nogil:
            for pair in range(starts.shape[0]):
                if pair == 0 or starts[pair] != starts[pair - 1]:
                    left = patience
                if left == 0 or watch.stopped or self.out_of_memory:
                    continue
                self.begin(starts[pair], goals[pair], INFINITY)
                more = True
                while more and self.settled < left and not watch.stopped:
                    more = self.run(min(left, self.settled + turn))
                    watch.must_stop(min(self.settled, turn) * 30 * self.lattice.count, 0)
                lengths[pair] = NAN if more else self.length
                left -= self.settled
        watch.check()
        if self.out_of_memory:
            raise MemoryError()
        return found

    cdef inline void check(self, bint enough_memory) noexcept nogil:
        self.out_of_memory |= not enough_memory

    cdef void begin(self, int64_t start, int64_t goal, double limit) noexcept nogil:
        self.start, self.goal, self.limit = start, goal, limit
        locate(self.lattice, goal, self.goal_at)
        self.last_step = 0 if self.graph.pace else least_step_into(self.graph, goal, self.found)
        free_pages(&self.pages)
        self.stack.count = self.tied.count = self.later.count = self.settled = 0
        self.length = INFINITY
        cdef Page *page = page_of(&self.pages, start)
        self.check(page and append(&self.stack, start))
        if page:
            page.time[start % PAGE_CELLS] = page.steps[start % PAGE_CELLS] = 0

    cdef bint run(self, int64_t settled) noexcept nogil:
        while self.length == INFINITY and self.stack.count + self.tied.count + self.later.count:
            if self.out_of_memory:
                break
            if self.settled >= settled:
                return True
            self.settle(self.take())
        return False

    cdef int64_t take(self) noexcept nogil:
        if self.stack.count:
            self.stack.count -= 1
            return self.stack.items[self.stack.count]
        if self.tied.count:
            return pop(&self.tied).cell
        cdef Keyed first = pop(&self.later)
        if self.graph.is_uniform or not (self.later.count and self.later.items[0].key == first.key):
            return first.cell
        self.tie(first.cell)
        while self.later.count and self.later.items[0].key == first.key:
            self.tie(pop(&self.later).cell)
        return pop(&self.tied).cell if self.tied.count else first.cell

    cdef void tie(self, int64_t cell) noexcept nogil:
        cdef Page *page = page_of(&self.pages, cell)
        cdef int64_t at[32]
        if page.time[cell % PAGE_CELLS] != SETTLED:
            locate(self.lattice, cell, at)
            self.check(push(&self.tied, page.steps[cell % PAGE_CELLS] + self.left(at, -1).steps, cell))

    cdef inline Left left(self, const int64_t *at, int move) noexcept nogil:
        """The estimates from the cell that is one move from `at`, or at it if the move is -1."""
        cdef int64_t moved[32]
        cdef Left left
        cdef int axis
        for axis in range(self.lattice.ndim):
            moved[axis] = at[axis] + (self.lattice.moves[move].change[axis] if move >= 0 else 0)
        left = estimate(self.graph, moved, self.goal_at, self.graph.pace)
        return Left(max(left.time, self.last_step), left.steps) if left.steps else left

    cdef void settle(self, int64_t cell) noexcept nogil:
        """Offer a cell's way to its neighbours, unless that is done."""
        cdef Page *page = page_of(&self.pages, cell)
        cdef double time = page.time[cell % PAGE_CELLS]
        cdef uint32_t steps = page.steps[cell % PAGE_CELLS] + 1
        cdef int64_t at[32]
        cdef Offer *offer
        cdef Left left
        cdef int i, slot
        if time == SETTLED:
            return
        page.time[cell % PAGE_CELLS] = SETTLED
        self.settled += 1
        if cell == self.goal:
            self.length = time
            return

        cdef int count = self.gather_offers(cell, time)
        if not count:
            return
        locate(self.lattice, cell, at)
        cdef Left own = self.left(at, -1)
        cdef double rounding = own.time * (4 * DBL_EPSILON) if self.graph.pace else 0
        for i in range(count):
            offer = &self.offers[i]
            page, slot = offer.page, offer.cell % PAGE_CELLS
            if offer.time > page.time[slot] or (offer.time == page.time[slot] and steps >= page.steps[slot]):
                continue
            left = self.left(at, offer.move)
            if min(offer.time + left.time, DBL_MAX) > self.limit:
                continue
            page.time[slot], page.steps[slot], page.move[slot] = offer.time, steps, <uint16_t>offer.move
            if offer.step + left.time - own.time > rounding:
                self.check(push(&self.later, offer.time + left.time, offer.cell))
            elif left.steps < own.steps or self.graph.is_uniform:
                self.check(append(&self.stack, offer.cell))
            else:
                self.check(push(&self.tied, steps + left.steps, offer.cell))

    cdef int gather_offers(self, int64_t cell, double time) noexcept nogil:
        """List the neighbours whose time a cell equals or improves, and return how many.

        Each sifting is a loop of its own with no branch to guess, so that its cache misses overlap.
        """
        cdef Offer *offers = self.offers
        cdef int move, i, neighbours = 0, count = 0
        find_neighbours(self.lattice, self.graph.open, cell, self.found)
        for move in range(self.lattice.onward):
            offers[neighbours].cell, offers[neighbours].move = self.found[move], move
            neighbours += self.found[move] >= 0
        for i in range(neighbours):
            offers[i].page = page_of(&self.pages, offers[i].cell)
            if not offers[i].page:
                self.out_of_memory = True
                return 0
            prefetch(&offers[i].page.time[offers[i].cell % PAGE_CELLS])
            offers[i].step = step_time(&self.graph.steps, cell, offers[i].cell, offers[i].move)
            offers[i].time = arrival(time, offers[i].step)
        for i in range(neighbours):
            offers[count] = offers[i]
            count += offers[i].time <= offers[i].page.time[offers[i].cell % PAGE_CELLS]
        return count

    def trace(self):
        """The flat cells from the goal to the start, and each step's time; or None."""
        if self.length == INFINITY:
            return None
        # No route has more cells than were settled, and only the memory that is written is ever taken.
        route, steps = np.empty(self.settled, np.int64), np.empty(self.settled)
        cdef int64_t *cells = <int64_t *>address_of(route)
        cdef double *times = <double *>address_of(steps)
        cdef int64_t count = 0
        cdef int move
        cells[0] = self.goal
        while cells[count] != self.start:
            cells[count + 1] = cell_before(self.graph, &self.pages, cells[count], &move)
            times[count] = step_time(&self.graph.steps, cells[count + 1], cells[count], move)
            count += 1
            if count % SLICE == 0:
                PyErr_CheckSignals()
        return route[:count + 1], steps[:count]
