"""A* (Hart, Nilsson and Raphael, 1968), with memory only for the parts of the grid that it visits.

A cell's *estimate* is a lower bound on the time from it to the goal: that across an open grid, or with a
table of landmarks, theirs (Goldberg and Harrelson, 2005). Its *total* is its time plus its estimate. To
*expand* a cell is to offer its way to its neighbours.

The queue sorts totals only roughly, and landmarks' estimates are rounded, so a cell's time may improve after
it was expanded. It is then queued again. No estimate is too high, so the goal's time is the least once no
queued cell has a smaller total. Of ways that tie in time, the one of fewest steps is best, so that no route
wanders on free ground. The queue has three tiers, and each is emptied before the next:

  stack    Cells that keep both totals of the cell before them, of time and of steps. The newest is first,
           so open ground is crossed without a look to either side.
  tied     Cells that keep the total of time alone, by their totals of steps.
  buckets  The rest, by their totals of time. They are expanded in batches, whose cache misses overlap.
"""

cimport cython
from libc.float cimport DBL_EPSILON, DBL_MIN
from libc.math cimport INFINITY, NAN, fabs
from libc.stdint cimport int64_t, uint32_t, uint64_t

from gridwave.grid._buffers cimport address_of
from gridwave.grid._lattice cimport Lattice, Move, find_neighbours
from gridwave.grid._owner cimport Owner
from gridwave.grid._watch cimport Watch, need
from gridwave.grid.intrinsics cimport lowest_bit, prefetch
from gridwave.methods._graph cimport UINT8, Graph, Steps, arrival, least_step_into, step_time
from gridwave.methods._queues cimport Cells, Heap, append, pop, push
from gridwave.methods._ranks cimport rank
from gridwave.methods.astar._buckets cimport Buckets, put, refill, restart, take
from gridwave.methods.astar._estimates cimport locate
from gridwave.methods.astar._pages cimport (
    PAGE_CELLS, Page, Pages, Slot, cell_before, clear_pages, free_pages, index_directly, page_of,
)
from gridwave.methods.landmarks._goal cimport Goal, across_open_grid, choose_goal, drop, go_straight
from gridwave.methods.landmarks._table cimport LandmarkTable

import numpy as np


cdef enum:
    BATCH = 16  # the most cells that are expanded together


cdef struct Parent:  # a cell that is being expanded
    int64_t cell
    double time, total
    uint32_t steps
    int64_t steps_left  # an estimate, or 0 until it is needed


cdef struct Offer:
    uint64_t cell
    Page *page
    double time
    int parent, move


@cython.final
cdef class Search(Owner):
    """One thread's memory for any number of queries. Each may expand `patience` cells.

    `route` and `lengths` are whole queries. To search by turns, call `aim`, `advance` and `trace`.
    """

    cdef Graph graph
    cdef Lattice lattice
    cdef LandmarkTable table  # or None
    cdef Watch watch
    cdef int64_t patience
    cdef readonly int64_t expanded  # in this query
    cdef readonly int64_t work      # of all queries, in rough nanoseconds

    cdef Goal goal
    cdef double limit
    cdef double last_step   # no way into the goal ends with a quicker one
    cdef double best        # the goal's time so far
    cdef int64_t best_steps  # and its steps
    cdef bint counts_steps  # whether steps break ties; a length alone needs that only to cross free ground

    cdef Pages pages
    cdef Cells stack
    cdef Heap tied
    cdef double least_tied  # no cell in `tied` has a smaller total of time
    cdef Buckets buckets
    cdef Parent parents[BATCH]
    cdef int64_t *found  # for each move
    cdef Offer *offers   # for each move of each parent

    def __cinit__(self, Graph graph, LandmarkTable table=None, int64_t patience=0):
        self.graph, self.lattice, self.table, self.patience = graph, graph.lattice, table, patience
        self.watch = Watch(None)
        self.buckets.width = max(DBL_MIN if table is None else table.quantum, graph.cheapest / 64)
        self.buckets.per_width = 1 / self.buckets.width
        self.found = <int64_t *>self.allocate(self.lattice.count, sizeof(int64_t))
        self.offers = <Offer *>self.allocate(BATCH * self.lattice.count, sizeof(Offer))
        self.own(&self.stack.items)
        self.own(&self.tied.items)
        self.own(&self.buckets.links)
        self.own(&self.buckets.later.items)
        if table is not None and not index_directly(&self.pages, self.lattice.size):
            raise MemoryError()

    def __dealloc__(self):
        free_pages(&self.pages)

    def lengths(self, const int64_t[::1] starts, const int64_t[::1] goals, double[::1] out, pulse=None):
        """A length is NaN where patience ran out. `pulse` is called now and then, and may raise.

        Without landmarks, pairs in a row with one start share their patience, as one wave would serve all.
        """
        cdef int64_t pair, left = 0
        self.watch = Watch(pulse)
        self.watch.total = out.shape[0]
        with nogil:
            for pair in range(out.shape[0]):
                if pair == 0 or starts[pair] != starts[pair - 1] or self.table is not None:
                    left = self.patience
                out[pair] = NAN
                if left > 0 and not self.watch.must_stop(100, 0):
                    self.begin(starts[pair], goals[pair], INFINITY, self.graph.cheapest == 0)
                    out[pair] = NAN if self.run(left) else self.best
                    left -= self.expanded
        self.watch.check()

    def route(self, int64_t start, int64_t goal, double limit):
        """The coordinates of the route's cells or None, and its length: inf if none, and NaN as above."""
        cdef int64_t i, count, row
        self.aim(start, goal, limit)
        if self.advance(self.patience):
            return None, NAN
        if not (count := self.walk_back()):
            return None, INFINITY
        cells = np.empty((count, self.lattice.ndim), np.int64)
        cdef int64_t *rows = <int64_t *>address_of(cells)
        for i in range(count):
            row = i if self.goal.is_start else count - 1 - i
            locate(self.lattice, self.stack.items[i], rows + row * self.lattice.ndim)
        return cells, self.best

    cpdef Search aim(self, int64_t start, int64_t goal, double limit):
        with nogil:
            self.begin(start, goal, limit, not self.graph.is_uniform)
        return self

    cpdef bint advance(self, int64_t expanded) except -1:
        """Go on until so many cells are expanded in all. False once the search is over."""
        cdef bint more
        with nogil:
            more = self.run(expanded)
        self.watch.check()
        return more

    def trace(self):
        """The flat cells from the goal to the start, and each step's time; or None."""
        cdef int64_t i, count = self.walk_back()
        cdef int move
        if not count:
            return None
        route, steps = np.empty(count, np.int64), np.empty(count - 1)
        cdef int64_t *cells = <int64_t *>address_of(route)
        cdef double *times = <double *>address_of(steps)
        cells[0] = self.goal.cell
        for i in range(1, count):
            cells[i] = self.stack.items[i]
            move = self.page(cells[i - 1]).move[cells[i - 1] % PAGE_CELLS]
            times[i - 1] = step_time(&self.graph.steps, cells[i], cells[i - 1], move)
        return route, steps

    cdef int64_t walk_back(self) except -1:
        """List the best way on the stack, from the goal, and count its cells. 0 if there is no way."""
        cdef int64_t cell = self.goal.cell
        cdef int move
        self.stack.count = 0
        if self.best == INFINITY or self.best > self.limit:
            return 0
        with nogil:
            need(self.watch, append(&self.stack, cell))
            while cell != self.goal.origin:
                if self.stack.count % 1024 == 0 and self.watch.must_stop(20 * 1024, 0):
                    break
                cell = cell_before(self.graph, &self.pages, cell, &move)
                need(self.watch, append(&self.stack, cell))
        self.watch.check()
        return self.stack.count

    cdef inline Page *page(self, int64_t cell) noexcept nogil:
        cdef Page *page = page_of(&self.pages, cell)
        need(self.watch, page != NULL)
        return page

    cdef void begin(self, int64_t start, int64_t goal, double limit, bint counts_steps) noexcept nogil:
        """Queue the first cell, unless the table alone gives the answer."""
        self.limit, self.counts_steps, self.best = limit, counts_steps, INFINITY
        self.stack.count = self.tied.count = self.buckets.later.count = self.expanded = 0
        self.work += 300
        clear_pages(&self.pages)
        restart(&self.buckets, 0)
        if self.table is None:
            self.goal.origin, self.goal.cell, self.goal.is_straight = start, goal, True
            locate(self.lattice, goal, self.goal.at)
        elif not choose_goal(self.table, &self.goal, start, goal):
            return
        elif self.graph.is_even and self.goal.is_straight:
            self.best = go_straight(self.table, &self.goal, &self.pages)
        self.last_step = 0
        if not self.graph.pace and not (self.goal.is_start and self.table.is_directed):
            self.last_step = least_step_into(self.graph, self.goal.cell, self.found)
        start = self.goal.origin
        cdef Page *page = self.page(start)
        cdef int i = start % PAGE_CELLS
        if start == self.goal.cell:
            self.best = 0
        elif self.best == INFINITY and page and need(self.watch, append(&self.stack, start)):
            page.time[i], page.steps[i], page.is_queued[i] = 0, 0, True
            self.buckets.base = page.estimate[i] = self.estimate(start)

    cdef bint run(self, int64_t expanded) noexcept nogil:
        """As `advance`."""
        cdef int count
        while self.expanded < expanded and not self.watch.stopped:
            if not (count := self.choose_parents()):
                return False
            self.accept(self.gather_offers(count))
            self.expanded += count
            self.work += count * (30 + 6 * self.lattice.count)
            self.watch.must_stop(20 * count * self.lattice.count, 0)
        return True

    cdef inline double estimate(self, int64_t cell) noexcept nogil:
        cdef double left = 0 if self.table is None else drop(self.table, &self.goal, cell)
        if self.goal.is_straight and self.graph.pace:
            left = max(left, across_open_grid(self.graph, &self.goal, cell).time)
        return 0 if cell == self.goal.cell else max(left, self.last_step)

    cdef inline int64_t steps_left(self, int64_t cell) noexcept nogil:
        return across_open_grid(self.graph, &self.goal, cell).steps

    cdef inline double rounding(self, double time) noexcept nogil:
        """How far the same steps in another order may be from this time, but far less than any step."""
        return min(time * (256 * DBL_EPSILON), self.graph.cheapest * 1e-7)

    cdef inline bint may_improve(self, const Parent *parent) noexcept nogil:
        """Whether a way through this cell may be better than the one that has reached the goal."""
        if fabs(self.best - parent.total) > self.rounding(self.best):
            return parent.total < self.best
        return self.counts_steps and parent.steps + self.steps_left(parent.cell) < self.best_steps

    cdef inline int choose_parents(self) noexcept nogil:
        """List one cell of the upper tiers, or a batch from one bucket. Return how many."""
        cdef int count = 0, i
        cdef int64_t cell
        cdef Page *page
        cdef double bound = min(self.best * (1 + 4 * DBL_EPSILON), self.limit), total
        cdef bint is_tied = False
        if self.tied.count and self.least_tied >= self.best and self.tied.items[0].key >= self.best_steps:
            self.tied.count = 0  # None of them can lead to a better way.
        while count < BATCH and not (is_tied and count):
            is_tied = self.stack.count or self.tied.count
            if self.stack.count:
                self.stack.count -= 1
                cell = self.stack.items[self.stack.count]
            elif self.tied.count:
                cell = pop(&self.tied).cell
            elif (cell := take(&self.buckets, bound)) < 0:
                if count or not self.buckets.later.count or self.buckets.later.items[0].key > bound:
                    break
                need(self.watch, refill(&self.buckets))
                continue
            page, i = self.page(cell), <uint64_t>cell % PAGE_CELLS
            total = arrival(page.time[i], page.estimate[i])
            self.parents[count] = Parent(cell, page.time[i], total, page.steps[i], 0)
            count += page.is_queued[i] & (self.best == INFINITY or self.may_improve(&self.parents[count]))
            page.is_queued[i] = False
            if count:  # These cells may yet improve those of a later bucket.
                bound = min(bound, self.buckets.base + self.buckets.current * self.buckets.width)
        return count

    cdef inline int list_neighbours(self, int parents, double margin) noexcept nogil:
        """List the parents' neighbours that the cheapest step of all would improve. Return how many."""
        cdef const Move *all_moves = self.lattice.moves
        cdef const Slot *slots = self.pages.slots
        cdef Offer *end = self.offers
        cdef uint64_t cell, target
        cdef uint32_t moves
        cdef int parent, move
        cdef double soonest
        cdef Page *page
        for parent in range(parents):
            cell = self.parents[parent].cell
            soonest = arrival(self.parents[parent].time, self.graph.cheapest) + margin
            moves = 0 if self.table is None else self.table.moves[rank(&self.table.ranks[0], cell)]
            if not moves:
                find_neighbours(self.lattice, self.graph.open, cell, self.found)
                for move in range(self.lattice.onward):
                    if self.found[move] >= 0 and (page := self.page(self.found[move])):
                        end.cell, end.page, end.parent, end.move = self.found[move], page, parent, move
                        end += page.time[end.cell % PAGE_CELLS] >= soonest
            while moves:  # With a table, the moves are known and the pages are indexed directly.
                move, moves = lowest_bit(moves), moves & (moves - 1)
                target = cell + all_moves[move].offset
                page = slots[target // PAGE_CELLS].page
                if page or (page := self.page(target)):
                    end.cell, end.page, end.parent, end.move = target, page, parent, move
                    end += page.time[target % PAGE_CELLS] >= soonest
        return end - self.offers

    cdef inline int gather_offers(self, int parents) noexcept nogil:
        """List the steps from the parents that may improve a neighbour. Return how many.

        Each filter is a loop of its own with no branch to mispredict, so that its cache misses overlap.
        """
        cdef Offer *offers = self.offers
        cdef Steps steps = self.graph.steps
        cdef double margin = self.rounding(self.parents[0].total) * (-1 if self.counts_steps else 1), time
        cdef int i, count = 0
        cdef int64_t row
        cdef Offer offer
        steps.reversed ^= self.goal.is_start
        cdef int listed = self.list_neighbours(parents, margin)
        for i in range(listed if steps.cost.values else 0):  # Each type of cost is twice as wide as the last.
            prefetch(<const char *>steps.cost.values + (offers[i].cell << (steps.cost.type - UINT8)))
        for i in range(listed):
            offer = offers[i]
            time = step_time(&steps, self.parents[offer.parent].cell, offer.cell, offer.move)
            offer.time = arrival(self.parents[offer.parent].time, time)
            offers[count] = offer
            count += offer.time + margin <= offer.page.time[offer.cell % PAGE_CELLS]
        for i in range(0 if self.table is None else count):
            offer, row = offers[i], rank(&self.table.ranks[0], offers[i].cell)
            prefetch(&self.table.rows[row, 0])
            prefetch(&self.table.moves[row])
            prefetch(&offer.page.estimate[offer.cell % PAGE_CELLS])
            prefetch(&offer.page.steps[offer.cell % PAGE_CELLS])
            prefetch(&offer.page.move[offer.cell % PAGE_CELLS])
        return count

    cdef inline void accept(self, int count) noexcept nogil:
        """Take each offer that is better than what its cell has, and queue the cell."""
        cdef double rounding = self.rounding(self.parents[0].total), total
        cdef Parent *parent
        cdef Offer offer
        cdef Page *page
        cdef uint32_t steps
        cdef int k, i
        for k in range(count):
            offer = self.offers[k]
            parent, page, i = &self.parents[offer.parent], offer.page, offer.cell % PAGE_CELLS
            steps = parent.steps + 1
            if page.time[i] == INFINITY:
                page.estimate[i] = self.estimate(offer.cell)
            elif offer.time + rounding >= page.time[i]:
                if not self.counts_steps or steps >= page.steps[i] or offer.time - rounding > page.time[i]:
                    continue
            if (total := arrival(offer.time, page.estimate[i])) > self.limit:
                continue
            page.time[i], page.steps[i], page.move[i], page.is_queued[i] = offer.time, steps, offer.move, True
            if <int64_t>offer.cell == self.goal.cell:
                self.best, self.best_steps = offer.time, steps
            elif fabs(total - parent.total) > rounding:
                need(self.watch, put(&self.buckets, total, offer.cell))
            else:
                self.queue_tie(parent, offer.cell)

    cdef inline void queue_tie(self, Parent *parent, int64_t cell) noexcept nogil:
        """Queue a cell that has its parent's total of time."""
        cdef int64_t left = self.steps_left(cell) if self.counts_steps else -1
        if self.counts_steps and not parent.steps_left:
            parent.steps_left = self.steps_left(parent.cell)
        if left < parent.steps_left:
            need(self.watch, append(&self.stack, cell))
        else:
            self.least_tied = min(self.least_tied, parent.total) if self.tied.count else parent.total
            need(self.watch, push(&self.tied, parent.steps + 1 + left, cell))
