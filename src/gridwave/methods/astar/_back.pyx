"""The way back through a finished field, from a cell to a seed of its rank.

A step is *tight* if its first cell's time plus the step is just its last cell's time. The quickest ways are
those whose steps are all tight. While only one tight step leads into a cell, the way follows it. Where
several do, A* counts steps over the tight ones, until they meet again, and so finds the fewest.

Tight steps can fill an area. So once a search has seen PATIENCE cells more than a narrow way would have, the
rest of the way is *hasty*: it goes greedily to the earliest cell, and searches only where time stands still.

Ways back soon merge. The rest of a way depends only on the cell and on whether it is hasty, so the tracer
keeps its ways, and links one to another that it meets. No way depends on which were asked for before.
"""

cimport cython
from libc.math cimport INFINITY, fabs
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memset

from gridwave.grid._buffers cimport address_of
from gridwave.grid._lattice cimport find_neighbours
from gridwave.grid._owner cimport Owner
from gridwave.grid._watch cimport Watch, need
from gridwave.grid.intrinsics cimport prefetch
from gridwave.methods._graph cimport Graph, Layer, arrival, step_time
from gridwave.methods._queues cimport Cells, Heap, append, pop, push, reserve
from gridwave.methods.astar._estimates cimport estimate, locate
from gridwave.methods.astar._pages cimport (
    PAGE_CELLS, Page, Pages, cell_before, clear_pages, free_pages, page_of
)

import numpy as np


cdef enum:
    PATIENCE = 2048
    AHEAD = 7            # Memory is prefetched so many steps ahead.
    SETTLED = -1         # This stands for the count of steps, which a page keeps as its time.
    MOST_KEPT = 1 << 21  # The kept ways are forgotten once they take so many words.
    MOST_SIGNS = 1 << 15
    AT_SEED = -1         # In place of a move, this ends a way. Below it, AT_SEED - 1 - i links to `ways[i]`.


# It points to where a cell lies in the kept ways.
cdef struct Sign:
    int64_t key  # This is 1 + 2 * the cell + whether the way is hasty, or 0 for none.
    int64_t place


@cython.final
cdef class Tracer(Owner):
    """The field holds times, whose signs are ignored, or counts of steps. The seeds ascend.

    A tracer serves one thread at a time, and none after it has raised an error.
    """

    cdef Graph graph
    cdef object arrays  # This keeps the memory of the pointers below.
    cdef Watch watch
    cdef const void *field
    cdef int count_size  # This is the bytes of a count of steps, or 0 for times.
    cdef const uint32_t *ranks
    cdef const uint32_t *seed_ranks
    cdef const int64_t *seeds
    cdef int64_t seed_count

    cdef Cells ways   # Going back, each cell is followed by the wave's move into it.
    cdef Sign *signs  # This is a direct-mapped cache, which is made for the second way.
    cdef int64_t sign_count
    cdef bint is_hasty
    cdef Pages pages
    cdef Heap heap
    cdef int64_t *found  # This and the next have room for each move.
    cdef int64_t *tight

    def __cinit__(self, Graph graph, field, ranks, const int64_t[::1] seeds, seed_ranks):
        self.graph, self.watch, self.arrays = graph, Watch(None), (field, ranks, seeds, seed_ranks)
        self.field, self.count_size = address_of(field), field.itemsize if field.dtype.kind == "i" else 0
        self.seeds, self.seed_count = &seeds[0], seeds.shape[0]
        if ranks is not None:
            self.ranks, self.seed_ranks = <uint32_t *>address_of(ranks), <uint32_t *>address_of(seed_ranks)
        self.found = <int64_t *>self.allocate(2 * graph.lattice.count, sizeof(int64_t))
        self.tight = self.found + graph.lattice.count
        self.own(&self.ways.items)
        self.own(&self.heap.items)

    def __dealloc__(self):
        free_pages(&self.pages)

    def trace(self, int64_t cell, bint is_timed=False):
        """The flat cells from the seed to a cell that was reached, and if asked the time of each step."""
        cdef bint has_arrived
        self.make_room()
        cdef int64_t first = self.ways.count
        with nogil:
            has_arrived = self.run(cell)
        self.watch.check()
        if not has_arrived:
            raise ValueError("the field has no way back: its arrays were changed after it was made")

        cdef int64_t count = 0, place = self.followed(first), i
        while self.ways.items[place + 1] != AT_SEED:
            place, count = self.followed(place + 2), count + 1
        route, steps = np.empty(count + 1, np.int64), np.empty(count) if is_timed else None
        cdef int64_t *cells = <int64_t *>address_of(route)
        cdef double *times = <double *>address_of(steps) if is_timed else NULL
        cdef int move
        cells[count], place = cell, self.followed(first)
        for i in reversed(range(count)):
            move, place = self.ways.items[place + 1], self.followed(place + 2)
            cells[i] = self.ways.items[place]
            if times:
                times[i] = step_time(&self.graph.steps, cells[i], cells[i + 1], move)
        return route, steps

    cdef make_room(self):
        if self.ways.count and not self.signs:
            self.sign_count = min(<int64_t>MOST_SIGNS, self.graph.lattice.size // 16 + 1)
            self.signs = <Sign *>self.allocate(self.sign_count, sizeof(Sign))
        if self.ways.count > MOST_KEPT:
            self.ways.count = 0
            memset(self.signs, 0, self.sign_count * sizeof(Sign))

    cdef inline int64_t followed(self, int64_t place) noexcept nogil:
        """The place in `ways` at which the way from the cell at `place` goes on."""
        while self.ways.items[place + 1] < AT_SEED:
            place = AT_SEED - 1 - self.ways.items[place + 1]
        return place

    cdef inline int64_t meet(self, int64_t cell) noexcept nogil:
        """Where an earlier way passed the newest cell, or else -1, and then its sign points to this way."""
        if not self.signs:
            return -1
        cdef int64_t key = 1 + 2 * cell + self.is_hasty
        cdef Sign *sign = &self.signs[(<uint64_t>key * 0x9E3779B97F4A7C15ULL >> 32) * self.sign_count >> 32]
        if sign.key == key:
            return sign.place
        sign[0] = Sign(key, self.ways.count - 1)
        return -1

    cdef bint run(self, int64_t cell) noexcept nogil:
        """Add the way back from a cell to `ways`, up to a seed or an earlier way. False if it has none."""
        cdef int64_t first = self.ways.count, met = -1, work = 10 * self.graph.lattice.count
        cdef int count, move
        self.is_hasty = self.graph.is_uniform
        need(self.watch, append(&self.ways, cell))
        while not self.watch.must_stop(work, 0) and cell >= 0 and not self.is_seed(cell):
            met = self.meet(cell)
            if met >= 0:
                break
            if self.ways.count - first > 2 * AHEAD:
                self.prefetch_rows(2 * cell - self.ways.items[self.ways.count - 1 - 2 * AHEAD])
            count = self.find_tight(cell)
            move = self.tight[0]
            if count and (count == 1 or self.is_hasty) and self.time(self.found[move]) < self.time(cell):
                cell = self.found[move]
                need(self.watch, append(&self.ways, self.graph.opposite[move]) and append(&self.ways, cell))
            else:
                cell = self.search(cell)
        need(self.watch, append(&self.ways, AT_SEED - 1 - met))
        return cell >= 0

    cdef inline void prefetch_rows(self, int64_t around) noexcept nogil:
        """Each step comes to rows that are not in the cache, so ask for those where the way is heading."""
        cdef Layer cost = self.graph.steps.cost
        cdef int64_t row, cell
        for row in range(-1, 2):
            cell = min(max(around + row * self.graph.lattice.stride[0], 0), self.graph.lattice.size - 1)
            prefetch(self.graph.open + cell)
            prefetch(<const char *>self.field + cell * (self.count_size or sizeof(double)))
            if cost.values:
                prefetch(<const char *>cost.values + (cell << cost.type >> 1))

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
        cdef int i, move, patience = 0 if self.is_hasty else PATIENCE
        clear_pages(&self.pages)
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
                patience -= 1
                if not self.heap.count or patience + 2 * steps <= 0:
                    self.is_hasty |= self.heap.count > 0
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
        if need(self.watch, page != NULL) and steps < page.time[cell % PAGE_CELLS]:
            page.time[cell % PAGE_CELLS], page.move[cell % PAGE_CELLS] = steps, move
            if self.seed_count == 1:
                locate(self.graph.lattice, cell, at)
                locate(self.graph.lattice, self.seeds[0], seed)
                left = estimate(self.graph, at, seed, 0).steps
            need(self.watch, push(&self.heap, steps + left + 0.5 / (steps + 1), cell))

    cdef int64_t keep(self, int64_t start, int64_t end, int64_t steps) noexcept nogil:
        """Add to the way the steps by which the search came to `end`, and return that cell."""
        cdef int64_t cell = end, place = self.ways.count + 2 * steps
        cdef int move
        need(self.watch, reserve(&self.ways, 2 * steps))
        if not self.watch.stopped:
            self.ways.count = place
            while cell != start:
                place -= 2
                self.ways.items[place + 1] = cell
                cell = cell_before(self.graph, &self.pages, cell, &move)
                self.ways.items[place] = self.graph.opposite[move]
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
