"""Travel times by a heap of tiles, after the heap-cell method of Chacon and Vladimirsky (2012).

A tile has news if some of its cells were lowered from outside. The tile with the earliest news is visited:
it is swept until no move from it improves on anything, and what it lowers around it is news for those tiles.

Why it is right. Every time in the field is the sum along some way. When no tile has news, no move improves on
anything, so each time is the least such sum. A rounded addition never puts two numbers in the other order, so
this holds to the last bit, in whatever order the tiles were visited, and on any number of threads.

Why it is fast. Sweeps look at a cell several times, but in the nearest cache and a vector at a time, and the
heap has a thousand times fewer entries than a heap of cells. Most tiles are visited once or twice.

Ranks ride along with the times, and the least wins a tie. Rounding can leave one without support, so a cell
that a greater rank reaches just as early is noted as disputed, and _ties.pyx has the last word.

Why threads do not meet. They share the heap under a lock, and none takes a tile that touches a busy one.
"""

cimport cython
from cpython.pythread cimport (
    NOWAIT_LOCK,
    WAIT_LOCK,
    PyThread_acquire_lock,
    PyThread_allocate_lock,
    PyThread_free_lock,
    PyThread_release_lock,
    PyThread_type_lock,
)
from libc.float cimport DBL_MAX
from libc.math cimport INFINITY, fabs
from libc.stdint cimport int64_t, uint32_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from gridwave.grid._buffers cimport address_of
from gridwave.grid._team cimport Team
from gridwave.grid.intrinsics cimport AVX2, AVX512, lowest_bit, pause
from gridwave.methods._graph cimport Graph, least_step_into
from gridwave.methods._queues cimport Cells, Heap, Keyed, append, pop, push
from gridwave.methods.tile_sweeping._tiling cimport (
    Tiling, cut_into_tiles, locate, neighbour, place, touch, window_start
)
from gridwave.methods.tile_sweeping._window cimport (
    Grid, News, Spots, Visit, describe, visit_avx2, visit_avx512, visit_portable, window_bytes
)

import numpy as np

from gridwave.grid._cpu import vector_level


cdef enum:
    SLICE = 1 << 20    # cells that a thread sweeps in one call of `advance`
    SHORT = 1 << 16    # and between two looks at whether there is work for more threads
    MAX_PASSED = 64    # tiles that a thread passes over, because they touch a busy one, before it gives up
    SPINS = 200        # tries for the lock before a thread sleeps on it


cdef struct Worker:
    int64_t tile  # or -1 while it has none
    double least  # of that tile's news
    int64_t next  # the tile that it fetches from memory meanwhile, or -1
    Visit visit


@cython.final
cdef class Wave:
    """Call `clear` on the whole field, `add_sources`, and `advance` until it is False.

    Or on a field that has its times already, `offer` or `offer_ranks`, and then `advance`.
    With `goals`, it stops once their times are final. It has a thread for each `grain` tiles that wait.
    """

    cdef Graph graph
    cdef Grid grid
    cdef Tiling tiling
    cdef void (*visit)(const Grid *, Visit *) noexcept nogil
    cdef object arrays  # keeps the memory of the grid's pointers
    cdef const int64_t[::1] goals
    cdef Team team
    cdef int grain
    cdef bint has_final_times
    cdef Worker *workers[64]
    cdef int64_t start, stop  # of the cells to clear

    cdef PyThread_type_lock lock  # guards all below
    cdef News *news    # of each tile
    cdef Heap heap     # of tiles by their news, with entries that are out of date
    cdef int64_t waiting  # tiles with news
    cdef int64_t goals_left  # those from here on are final, or -1 if there are none
    cdef int64_t budget  # cells that the threads may still sweep in this turn
    cdef Cells disputes
    cdef bint out_of_memory
    cdef readonly int64_t reached, swept  # cells, the second with repeats

    def __cinit__(self, Graph graph, field, double limit, int workers, int grain, ranks=None, goals=None):
        self.graph, self.arrays, self.grain = graph, (field, ranks), grain
        self.goals, self.goals_left = goals, -1 if goals is None else len(goals)
        describe(&self.grid, graph)
        self.grid.field, self.grid.limit = <double *>address_of(field), min(limit, DBL_MAX)
        self.grid.ranks = NULL if ranks is None else <uint32_t *>address_of(ranks)
        self.tiling = cut_into_tiles(&self.grid)
        cdef int level = vector_level(), part
        self.visit = visit_avx512 if level == AVX512 else visit_avx2 if level == AVX2 else visit_portable
        # A front of `grain` tiles lasts only in a grid of many more.
        self.team = Team(min(workers, self.tiling.count // (grain * grain * grain)))
        self.lock = PyThread_allocate_lock()
        self.news = <News *>calloc(self.tiling.count, sizeof(News))
        if not (self.lock and self.news):
            raise MemoryError()
        for part in range(self.team.size):
            self.workers[part] = <Worker *>calloc(1, sizeof(Worker) + window_bytes(&self.grid))
            if not self.workers[part]:
                raise MemoryError()
            self.workers[part].next = -1
            self.workers[part].tile, self.workers[part].visit.memory = -1, self.workers[part] + 1

    def __dealloc__(self):
        cdef Worker *worker
        for worker in self.workers:
            free(worker)
        free(self.news)
        free(self.heap.items)
        free(self.disputes.items)
        if self.lock:
            PyThread_free_lock(self.lock)

    def clear(self, int64_t start, int64_t stop):
        """Mark these cells as not reached."""
        self.start, self.stop = start, stop
        with nogil:
            self.team.run(clear, <void *>self, self.team.size)

    def add_sources(self, const int64_t[::1] cells):
        cdef int64_t i
        with nogil:
            for i in range(cells.shape[0]):
                self.lower(cells[i], 0)

    def offer(self, const int64_t[::1] cells, const double[::1] times):
        cdef int64_t i
        with nogil:
            for i in range(cells.shape[0]):
                self.lower(cells[i], fabs(times[i]))

    def offer_ranks(self, const int64_t[::1] cells, const uint32_t[::1] ranks):
        """For a field whose times are final. Ranks then only drop, so none is disputed."""
        cdef int64_t i
        self.has_final_times = True
        with nogil:
            for i in range(cells.shape[0]):
                if ranks[i] < self.grid.ranks[cells[i]] and self.grid.field[cells[i]] <= self.grid.limit:
                    self.grid.ranks[cells[i]] = ranks[i]
                    self.announce(cells[i])

    cdef inline void lower(self, int64_t cell, double time) noexcept nogil:
        if time < self.grid.field[cell] and time <= self.grid.limit:
            self.reached += self.grid.field[cell] == INFINITY
            self.grid.field[cell] = time
            self.announce(cell)

    cdef inline void announce(self, int64_t cell) noexcept nogil:
        cdef News news
        cdef int64_t tile = locate(&self.tiling, cell, &news.spots)
        news.least = self.grid.field[cell]
        self.tell(tile, news)

    def disputed(self):
        """The cells at which two ranks arrived together, with repeats."""
        found = np.empty(self.disputes.count, np.int64)
        if self.disputes.count:
            memcpy(address_of(found), self.disputes.items, self.disputes.count * sizeof(int64_t))
        return found

    def advance(self):
        """Do a bounded amount of work. False once the wave is over."""
        cdef int64_t stop = self.swept + SLICE * self.team.size
        cdef int parts
        with nogil:
            while self.swept < stop and not self.is_over():
                parts = max(1, min(self.waiting // self.grain, self.team.size))
                self.budget = stop - self.swept if parts == self.team.size else SHORT * parts
                self.team.run(work, <void *>self, parts)
        if self.out_of_memory:
            raise MemoryError()
        return not self.is_over()

    cdef void work(self, Worker *worker) noexcept nogil:
        self.acquire()
        while self.budget > 0 and not self.is_over() and self.reserve(worker):
            self.move_on(worker)
            PyThread_release_lock(self.lock)
            self.visit(&self.grid, &worker.visit)
            self.acquire()
            self.publish(worker)
        if worker.next >= 0:
            self.out_of_memory |= not push(&self.heap, self.news[worker.next].least, worker.next)
            worker.next = -1
        self.budget = min(self.budget, SHORT)  # the others soon stop too, and then all start afresh
        PyThread_release_lock(self.lock)

    cdef inline void acquire(self) noexcept nogil:
        cdef int _spin
        for _spin in range(SPINS):
            if PyThread_acquire_lock(self.lock, NOWAIT_LOCK):
                return
            pause()
        PyThread_acquire_lock(self.lock, WAIT_LOCK)

    cdef bint is_over(self) noexcept nogil:
        """Whether nothing is left for a thread to start on."""
        while self.goals_left > 0 and self.is_final(self.goals[self.goals_left - 1]):
            self.goals_left -= 1
        return self.waiting == 0 or self.goals_left == 0 or self.out_of_memory

    cdef bint is_final(self, int64_t goal) noexcept nogil:
        """Whether no news can better or equal its time."""
        cdef int64_t neighbours[26]
        cdef double time = self.grid.field[goal]
        cdef double floor = self.heap.items[0].key if self.heap.count else INFINITY
        cdef int part
        for part in range(self.team.size):
            if self.workers[part].tile >= 0:
                floor = min(floor, self.workers[part].least)
            if self.workers[part].next >= 0:
                floor = min(floor, self.news[self.workers[part].next].least)
        return time < INFINITY and time < floor + least_step_into(self.graph, goal, neighbours)

    cdef bint reserve(self, Worker *worker) noexcept nogil:
        """See that a worker has a next tile: that with the earliest news which touches no other worker's."""
        cdef Keyed passed[MAX_PASSED]
        cdef Keyed first
        cdef int count = 0, i
        while worker.next < 0 and self.heap.count and count < MAX_PASSED:
            first = pop(&self.heap)
            if not self.news[first.cell].spots.bits[0] or self.news[first.cell].least != first.key:
                continue
            if self.is_free(first.cell, worker):
                worker.next = first.cell
            else:
                passed[count] = first
                count += 1
        for i in range(count):
            push(&self.heap, passed[i].key, passed[i].cell)  # there is room, as they came out of it
        return worker.next >= 0

    cdef inline bint is_free(self, int64_t tile, Worker *worker) noexcept nogil:
        cdef Worker *other
        for other in self.workers[:self.team.size]:
            if other != worker and other.tile >= 0 and touch(&self.tiling, tile, other.tile):
                return False
            if other != worker and other.next >= 0 and touch(&self.tiling, tile, other.next):
                return False
        return True

    cdef void move_on(self, Worker *worker) noexcept nogil:
        """Prepare the visit to a worker's next tile."""
        cdef News *news = &self.news[worker.next]
        worker.tile, worker.next = worker.next, -1
        worker.least, worker.visit.lowered = news.least, news.spots
        news.spots = Spots([0, 0, 0])
        self.waiting -= 1
        place(&self.tiling, worker.tile, &worker.visit)
        worker.visit.has_upcoming = self.reserve(worker)
        if worker.visit.has_upcoming:
            worker.visit.upcoming = window_start(&self.tiling, worker.next)

    cdef void publish(self, Worker *worker) noexcept nogil:
        """Hand on what a visit has found."""
        cdef Visit *visit = &worker.visit
        cdef int64_t tile
        cdef int side, i
        while visit.neighbours:
            side = lowest_bit(visit.neighbours)
            visit.neighbours &= visit.neighbours - 1
            tile = neighbour(&self.tiling, worker.tile, side, &visit.news[side].spots)
            self.tell(tile, visit.news[side])
        for i in range(0 if self.has_final_times else visit.disputes):
            self.out_of_memory |= not append(&self.disputes, visit.disputed[i])
        self.budget -= visit.swept
        self.swept += visit.swept
        self.reached += visit.reached
        worker.tile = -1

    cdef inline void tell(self, int64_t tile, News news) noexcept nogil:
        cdef News *known = &self.news[tile]
        cdef int axis
        self.waiting += not known.spots.bits[0]
        if not known.spots.bits[0] or news.least < known.least:
            known.least = news.least
            self.out_of_memory |= not push(&self.heap, news.least, tile)
        for axis in range(3):
            known.spots.bits[axis] |= news.spots.bits[axis]


cdef void work(void *wave, int part) noexcept nogil:
    (<Wave>wave).work((<Wave>wave).workers[part])


cdef void clear(void *wave, int part) noexcept nogil:
    cdef int64_t size = (<Wave>wave).stop - (<Wave>wave).start, parts = (<Wave>wave).team.size, cell
    cdef int64_t start = (<Wave>wave).start + size * part // parts
    cdef int64_t stop = (<Wave>wave).start + size * (part + 1) // parts
    cdef double *field = (<Wave>wave).grid.field
    for cell in range(start, stop):
        field[cell] = INFINITY
