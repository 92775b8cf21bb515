"""Travel times by a heap of tiles, after the heap-cell method of Chacon and Vladimirsky (2012).

A cell that is lowered from outside its tile is marked, and the tile has news. The tile with the earliest news
is visited: it is swept until no move from it improves on anything, which may mark cells of the tiles nearby.

Why it is right. Every time in the field is the sum along some way. When no tile has news, no move improves on
anything, so each time is the least such sum. A rounded addition never puts two numbers in the other order, so
this holds to the last bit, in whatever order the tiles were visited, and on any number of threads.

Why it is fast. Sweeps may relax a cell more than once, but in the nearest caches and a vector at a time, and
the heap has a thousand times fewer entries than a heap of cells. Most tiles are visited once or twice.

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

from gridwave.grid._buffers cimport address_of
from gridwave.grid._owner cimport Owner
from gridwave.grid._team cimport Team
from gridwave.grid.intrinsics cimport AVX2, AVX512, lowest_bit, pause
from gridwave.methods._graph cimport Graph, Layer, least_step_into
from gridwave.methods._queues cimport Cells, Heap, Keyed, append, copy_into, pop, push
from gridwave.methods.tile_sweeping._tiling cimport (
    Axis, Tile, Tiling, beside, cut_into_tiles, locate, neighbour, number_of, numbered, start_of, touch
)
from gridwave.methods.tile_sweeping._window cimport (
    MOST_ROWS,
    Grid,
    Marks,
    News,
    Window,
    describe,
    visit_avx2,
    visit_avx512,
    visit_portable,
    window_bytes,
    window_rows,
)

import numpy as np

from gridwave.grid._cpu import vector_level
from gridwave.methods._graph import LAYER_TYPES


cdef enum:
    SLICE = 1 << 18  # A thread sweeps so many cells in one call of `advance`,
    SHORT = 1 << 14  # and so many between two looks at whether there is work for more threads.
    VISIT = 64       # Each visit counts as so many cells, besides those that it relaxes.
    MAX_PASSED = 64  # A thread gives up once it has passed over so many tiles that touch a busy one.
    SPINS = 200      # A thread tries the lock so many times before it sleeps on it.


cdef struct Worker:
    bint is_busy
    Tile tile
    Window *window


cdef struct Inbox:
    bint has_news, was_visited
    News news


@cython.final
cdef class Wave(Owner):
    """Call `clear` on the whole field, `add_sources`, and `advance` until it is False.

    Or on a field that has its times already, `offer` or `offer_ranks`, and then `advance`.
    With `goals`, it stops once their times are final. It has a thread for each `grain` tiles that wait.
    With `objects`, which is a label image, no move changes its value.
    """

    cdef Graph graph
    cdef Grid grid
    cdef Tiling tiling
    cdef void (*visit)(Window *) noexcept nogil
    cdef object arrays  # This keeps the memory of the grid's pointers.
    cdef const int64_t[::1] goals
    cdef Team team
    cdef int grain
    cdef bint has_final_times
    cdef Worker workers[64]
    cdef Marks *marks  # They are at [the tile's index on the last axis][the row of the grid].
    cdef int64_t start, stop  # The cells between these are being cleared.

    cdef PyThread_type_lock lock  # It guards all that follows.
    cdef Inbox *inboxes      # Each tile has one.
    cdef Heap heap           # It orders the tiles by their news, and may hold entries that are out of date.
    cdef int64_t waiting     # So many tiles have news.
    cdef int64_t goals_left  # The goals from here on are final. It is -1 if there are none.
    cdef int64_t budget      # The threads may sweep so many more cells in this turn.
    cdef Cells disputes
    cdef bint out_of_memory
    cdef readonly int64_t reached  # This counts the passable cells of the tiles that were visited.
    cdef readonly int64_t swept    # This counts the cells that were relaxed, with repeats.

    def __cinit__(
        self, Graph graph, field, double limit, int workers, int grain, ranks=None, goals=None, objects=None
    ):
        self.graph, self.arrays, self.grain = graph, (field, ranks, objects), grain
        self.goals, self.goals_left = goals, -1 if goals is None else len(goals)
        describe(&self.grid, graph)
        self.grid.field, self.grid.limit = <double *>address_of(field), min(limit, DBL_MAX)
        self.grid.ranks = NULL if ranks is None else <uint32_t *>address_of(ranks)
        if objects is not None:
            self.grid.objects = Layer(address_of(objects), LAYER_TYPES[objects.dtype.char])
        self.tiling = cut_into_tiles(&self.grid)
        cdef int level = vector_level(), part
        self.visit = visit_avx512 if level == AVX512 else visit_avx2 if level == AVX2 else visit_portable
        # A front of `grain` tiles lasts only in a grid of many more.
        self.team = Team(min(workers, self.tiling.count // (grain * grain * grain)))
        self.inboxes = <Inbox *>self.allocate(self.tiling.count, sizeof(Inbox))
        self.marks = <Marks *>self.allocate(self.tiling.axes[2].tiles * self.row_count(), sizeof(Marks))
        for part in range(self.team.size):
            self.workers[part].window = <Window *>self.allocate(1, window_bytes(self.grid.axes))
            self.workers[part].window.grid = &self.grid
        self.own(&self.heap.items)
        self.own(&self.disputes.items)
        self.lock = PyThread_allocate_lock()
        if not self.lock:
            raise MemoryError()

    def __dealloc__(self):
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
            self.grid.field[cell] = time
            self.announce(cell)

    cdef inline void announce(self, int64_t cell) noexcept nogil:
        cdef int at[3]
        cdef Tile tile = locate(&self.tiling, cell, at)
        self.marks[tile.index[2] * self.row_count() + cell // self.grid.shape[2]].columns |= 1U << at[2]
        self.tell(tile, News(self.grid.field[cell], at[0], at[1]))

    cdef inline int64_t row_count(self) noexcept nogil:
        return self.grid.shape[0] * self.grid.shape[1]

    def disputed(self):
        """The cells at which two ranks arrived together, with repeats."""
        return copy_into(np.empty(self.disputes.count, np.int64), &self.disputes)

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
        while self.budget > 0 and not self.is_over() and self.assign(worker):
            PyThread_release_lock(self.lock)
            self.visit(worker.window)
            self.acquire()
            self.publish(worker)
        self.budget = min(self.budget, SHORT)  # The others soon stop too, and then all start afresh.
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
            if self.workers[part].is_busy:
                floor = min(floor, self.workers[part].window.earliest.time)
        return time < INFINITY and time < floor + least_step_into(self.graph, goal, neighbours)

    cdef bint assign(self, Worker *worker) noexcept nogil:
        """Give a worker the tile with the earliest news that touches no busy one. False if none is found."""
        cdef Keyed passed[MAX_PASSED]
        cdef Keyed first
        cdef Inbox *inbox
        cdef int count = 0, i
        while not worker.is_busy and self.heap.count and count < MAX_PASSED:
            first = pop(&self.heap)
            inbox = &self.inboxes[first.cell]
            if not inbox.has_news or inbox.news.time != first.key:
                continue
            worker.tile = numbered(&self.tiling, first.cell)
            if self.touches_busy(worker.tile):
                passed[count] = first
                count += 1
            else:
                worker.is_busy, worker.window.earliest, inbox.has_news = True, inbox.news, False
                self.waiting -= 1
                self.place(worker.window, worker.tile)
        for i in range(count):
            push(&self.heap, passed[i].key, passed[i].cell)  # There is room, as they came out of it.
        return worker.is_busy

    cdef inline bint touches_busy(self, Tile tile) noexcept nogil:
        cdef int part
        for part in range(self.team.size):
            if self.workers[part].is_busy and touch(&self.tiling, tile, self.workers[part].tile):
                return True
        return False

    cdef inline void place(self, Window *window, Tile tile) noexcept nogil:
        cdef Axis *axes = self.tiling.axes
        cdef int i
        for i in range(3):
            window.start[i] = start_of(&axes[i], tile.index[i])
            window.size[i] = start_of(&axes[i], tile.index[i] + 1) - window.start[i]
            window.marks[i] = self.marks + beside(&axes[2], tile.index[2], i - 1) * self.row_count()

    cdef void publish(self, Worker *worker) noexcept nogil:
        """Hand on what a visit has found."""
        cdef Window *window = worker.window
        cdef Inbox *inbox
        cdef int side
        while window.neighbours:
            side = lowest_bit(window.neighbours)
            window.neighbours &= window.neighbours - 1
            self.tell(neighbour(&self.tiling, worker.tile, side), window.news[side])
        if window.has_ranks and not self.has_final_times:
            self.list_disputes(window)
        self.budget -= window.swept + VISIT
        self.swept += window.swept + VISIT
        inbox = &self.inboxes[number_of(&self.tiling, worker.tile)]
        self.reached += 0 if inbox.was_visited else window.passable
        inbox.was_visited = True
        worker.is_busy = False

    cdef void list_disputes(self, Window *window) noexcept nogil:
        cdef int rows = window_rows(self.grid.axes), i
        cdef int64_t row, column
        for i in range(MOST_ROWS):
            while window.disputed[i]:
                row = window.offsets[0][i // rows] + window.offsets[1][i % rows]
                column = window.offsets[2][lowest_bit(window.disputed[i])]
                window.disputed[i] &= window.disputed[i] - 1
                self.out_of_memory |= not append(&self.disputes, row * self.grid.shape[2] + column)

    cdef inline void tell(self, Tile tile, News news) noexcept nogil:
        cdef int64_t number = number_of(&self.tiling, tile)
        cdef Inbox *inbox = &self.inboxes[number]
        if not inbox.has_news or news.time < inbox.news.time:
            self.waiting += not inbox.has_news
            inbox.has_news, inbox.news = True, news
            self.out_of_memory |= not push(&self.heap, news.time, number)


cdef void work(void *wave, int part) noexcept nogil:
    (<Wave>wave).work(&(<Wave>wave).workers[part])


cdef void clear(void *wave, int part) noexcept nogil:
    cdef int64_t size = (<Wave>wave).stop - (<Wave>wave).start, parts = (<Wave>wave).team.size, cell
    cdef int64_t start = (<Wave>wave).start + size * part // parts
    cdef int64_t stop = (<Wave>wave).start + size * (part + 1) // parts
    cdef double *field = (<Wave>wave).grid.field
    for cell in range(start, stop):
        field[cell] = INFINITY
