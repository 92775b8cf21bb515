"""The way back through a finished field, from a cell to a seed of its rank.

A step is *tight* if its first cell's time plus the step is just its last cell's time. The quickest ways are
those whose steps are all tight. While only one tight step leads into a cell, the way follows it. Where
several do, A* counts steps over the tight ones, until they meet again, and so finds the fewest.

Tight steps can fill an area. So once the searches have seen PATIENCE cells more than a narrow way would have,
the way goes greedily to the earliest cell, and searches only where the time stands still.
"""

cimport cython
from libc.math cimport INFINITY, fabs
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint32_t
from libc.stdlib cimport free

from gridwave.grid._buffers cimport address_of
from gridwave.grid._lattice cimport find_neighbours
from gridwave.grid._watch cimport Watch
from gridwave.grid.intrinsics cimport prefetch
from gridwave.methods._graph cimport Graph, Layer, arrival, step_time
from gridwave.methods._queues cimport Cells, Heap, append, pop, push, reserve
from gridwave.methods.astar._estimates cimport estimate, locate
from gridwave.methods.astar._pages cimport PAGE_CELLS, Page, Pages, cell_before, free_pages, page_of

import numpy as np


cdef enum:
    PATIENCE = 2048
    AHEAD = 7     # steps
    SETTLED = -1  # in place of the count of steps, which a page keeps as its time


def trace_back(Graph graph, field, ranks, const int64_t[::1] seeds, seed_ranks, int64_t cell):
    """The flat cells from the seed to a cell that was reached, and the time of each step.

    The field holds times, whose signs are ignored, or counts of steps. The seeds ascend.
    """
    cdef Tracer tracer = Tracer(graph)
    cdef bint has_arrived
    tracer.field, tracer.count_size = address_of(field), field.itemsize if field.dtype.kind == "i" else 0
    tracer.seeds, tracer.seed_count = &seeds[0], seeds.shape[0]
    if ranks is not None:
        tracer.ranks, tracer.seed_ranks = <uint32_t *>address_of(ranks), <uint32_t *>address_of(seed_ranks)
    with nogil:
        has_arrived = tracer.run(cell)
    tracer.watch.check()
    if not has_arrived:
        raise ValueError("the field has no way back: its arrays were changed after it was made")

    cdef int64_t count = tracer.way.count // 2, i
    route, steps = np.empty(count + 1, np.int64), np.empty(count)
    cdef int64_t *cells = <int64_t *>address_of(route)
    cdef double *times = <double *>address_of(steps)
    cells[count] = cell
    for i in reversed(range(count)):
        cells[i] = tracer.way.items[2 * (count - i) - 1]
        times[i] = step_time(&graph.steps, cells[i], cells[i + 1], tracer.way.items[2 * (count - i) - 2])
    return route, steps


@cython.final
cdef class Tracer:
    cdef Graph graph
    cdef Watch watch
    cdef const void *field
    cdef int count_size  # the bytes of a count of steps, or 0 for times
    cdef const uint32_t *ranks
    cdef const uint32_t *seed_ranks
    cdef const int64_t *seeds
    cdef int64_t seed_count

    cdef Cells way  # for each step back, the wave's move and then the cell that it left
    cdef int64_t patience
    cdef Pages pages
    cdef Heap heap
    cdef object memory  # of the next two, which have room for each move
    cdef int64_t *found
    cdef int64_t *tight

    def __cinit__(self, Graph graph):
        self.graph, self.watch, self.memory = graph, Watch(None), np.empty(2 * graph.lattice.count, np.int64)
        self.found = <int64_t *>address_of(self.memory)
        self.tight = self.found + graph.lattice.count
        self.patience = 0 if graph.is_uniform else PATIENCE

    def __dealloc__(self):
        free_pages(&self.pages)
        free(self.way.items)
        free(self.heap.items)

    cdef bint run(self, int64_t cell) noexcept nogil:
        cdef int count, move
        cdef bint has_no_choice
        cdef int64_t stride = self.graph.lattice.stride[0], row, ahead
        cdef Layer cost = self.graph.steps.cost
        cdef int64_t work = 10 * self.graph.lattice.count
        while cell >= 0 and not (self.is_seed(cell) or self.watch.must_stop(work, 0)):
            # Each step comes to rows that are not in the cache, so ask for those where the way is heading.
            for row in range(-1, 2 if self.way.count >= 2 * AHEAD else -1):
                ahead = 2 * cell - self.way.items[self.way.count - 2 * AHEAD + 1] + row * stride
                ahead = min(max(ahead, 0), self.graph.lattice.size - 1)
                prefetch(self.graph.open + ahead)
                prefetch(<const char *>self.field + ahead * (self.count_size or sizeof(double)))
                if cost.values:
                    prefetch(<const char *>cost.values + (ahead << cost.type >> 1))
            count = self.find_tight(cell)
            move, has_no_choice = self.tight[0], count == 1 or self.patience <= 0
            if count and has_no_choice and self.time(self.found[move]) < self.time(cell):
                cell = self.found[move]
                self.check(append(&self.way, self.graph.opposite[move]) and append(&self.way, cell))
            else:
                cell = self.search(cell)
        return cell >= 0

    cdef int find_tight(self, int64_t cell) noexcept nogil:
        """List the moves back along the tight steps into a cell, that to the earliest neighbour first."""
        cdef double late = self.time(cell), earliest = INFINITY, early, step
        cdef int move, i, candidates = 0, count = 0
        cdef int64_t other
        find_neighbours(self.graph.lattice, self.graph.open, cell, self.found)
        for move in range(self.graph.lattice.count):  # This has no branch, so that its cache misses overlap.
            self.tight[candidates] = move
            candidates += (self.found[move] >= 0) & (self.time(max(self.found[move], 0)) <= late)
        for i in range(candidates):
            move = self.tight[i]
            other = self.found[move]
            early = self.time(other)
            step = step_time(&self.graph.steps, other, cell, self.graph.opposite[move])
            if arrival(early, step) == late and not (self.ranks and self.ranks[other] != self.ranks[cell]):
                self.tight[count] = move
                if early < earliest:
                    earliest, self.tight[count], self.tight[0] = early, self.tight[0], move
                count += 1
        return count

    cdef int64_t search(self, int64_t start) noexcept nogil:
        """Extend the way to a seed, or to an earlier cell that it is to pass. Returns that cell, or -1."""
        cdef int64_t cell
        cdef double steps
        cdef Page *page
        cdef int i, move
        free_pages(&self.pages)
        self.heap.count = 0
        self.offer(start, 0, 0)
        while self.heap.count and not self.watch.must_stop(30 * self.graph.lattice.count, 0):
            cell = pop(&self.heap).cell
            page = page_of(&self.pages, cell)
            steps, page.time[cell % PAGE_CELLS] = page.time[cell % PAGE_CELLS], SETTLED
            if steps == SETTLED:
                continue
            if self.is_seed(cell):
                return self.keep(start, cell, <int64_t>steps)
            if steps and self.time(cell) < self.time(cell_before(self.graph, &self.pages, cell, &move)):
                self.patience -= 1
                if not self.heap.count or self.patience + 2 * steps <= 0:
                    self.patience += <int64_t>steps if not self.heap.count else 0
                    return self.keep(start, cell, <int64_t>steps)
            for i in range(self.find_tight(cell)):
                self.offer(self.found[self.tight[i]], steps + 1, self.tight[i])
        return -1

    cdef void offer(self, int64_t cell, double steps, int move) noexcept nogil:
        """Of cells with one sum, the one with the most steps is first. Several seeds give no estimate."""
        cdef Page *page = page_of(&self.pages, cell)
        cdef int64_t at[32]
        cdef int64_t seed[32]
        cdef double left = 0
        self.check(page != NULL)
        if page and steps < page.time[cell % PAGE_CELLS]:
            page.time[cell % PAGE_CELLS], page.move[cell % PAGE_CELLS] = steps, move
            if self.seed_count == 1:
                locate(self.graph.lattice, cell, at)
                locate(self.graph.lattice, self.seeds[0], seed)
                left = estimate(self.graph, at, seed, 0).steps
            self.check(push(&self.heap, steps + left + 0.5 / (steps + 1), cell))

    cdef int64_t keep(self, int64_t start, int64_t end, int64_t steps) noexcept nogil:
        """Add to the way the steps by which the search came to `end`, and return that cell."""
        cdef int64_t cell = end, place = self.way.count + 2 * steps
        cdef int move
        self.check(reserve(&self.way, 2 * steps))
        if not self.watch.stopped:
            self.way.count = place
            while cell != start:
                place -= 2
                self.way.items[place + 1] = cell
                cell = cell_before(self.graph, &self.pages, cell, &move)
                self.way.items[place] = self.graph.opposite[move]
        return end

    cdef inline double time(self, int64_t cell) noexcept nogil:
        cdef int64_t count
        if not self.count_size:
            return fabs((<const double *>self.field)[cell])
        if self.count_size == 4:
            count = (<const int32_t *>self.field)[cell]
        elif self.count_size == 8:
            count = (<const int64_t *>self.field)[cell]
        elif self.count_size == 2:
            count = (<const int16_t *>self.field)[cell]
        else:
            count = (<const int8_t *>self.field)[cell]
        return count if count >= 0 else INFINITY

    cdef bint is_seed(self, int64_t cell) noexcept nogil:
        """On free ground, a seed may lie under the rank of another."""
        cdef int64_t low = 0, high = self.seed_count - 1, middle
        if self.time(cell) != 0:
            return False
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if self.seeds[middle] < cell else (low, middle)
        return self.seeds[low] == cell and (not self.ranks or self.seed_ranks[low] == self.ranks[cell])

    cdef inline void check(self, bint enough_memory) noexcept nogil:
        if not enough_memory:
            self.watch.out_of_memory()
