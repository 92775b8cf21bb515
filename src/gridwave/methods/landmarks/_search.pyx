"""A* (Hart, Nilsson and Raphael, 1968) with a table of landmarks, on arrays that last from query to query.

Potentials are rounded, and the queue sorts only roughly, so a cell's time may improve after its turn. It then
takes another. Estimates are never too high, so the goal's time is the least once no waiting cell has a
smaller sum of time and estimate. A cell that keeps that sum goes on a stack, so that where many ways tie
only one is followed.

It stays apart from the search in `astar`, which may keep nothing in proportion to the grid, and so finds each
cell in a hash table and takes one at a time from a heap. Dense arrays, buckets and batches of turns make a
cell take little over half as long here, its estimate included.
"""

cimport cython
from libc.float cimport DBL_EPSILON
from libc.math cimport INFINITY, NAN, fabs
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.stdlib cimport free

from gridwave.grid._buffers cimport address_of
from gridwave.grid._lattice cimport Lattice, Move, edges_of, find_neighbours, move_target
from gridwave.grid._watch cimport Watch
from gridwave.grid.intrinsics cimport lowest_bit, prefetch
from gridwave.methods._graph cimport Graph, Steps, step_time
from gridwave.methods._queues cimport Cells, append
from gridwave.methods._ranks cimport rank
from gridwave.methods.astar._estimates cimport locate
from gridwave.methods.landmarks._buckets cimport Buckets, put, refill, restart, take
from gridwave.methods.landmarks._goal cimport Goal, across_open_grid, aim, go_straight, time_left
from gridwave.methods.landmarks._notes cimport Note, decode, encode, noise
from gridwave.methods.landmarks._table cimport Table

import numpy as np


cdef enum:
    BATCH = 16  # the most cells that take their turns together


cdef struct Turn:
    int64_t cell
    double time, total  # the second with the estimate
    int32_t steps


cdef struct Offer:
    int64_t cell
    double time
    int turn, move


@cython.final
cdef class LandmarkSearch:
    """The memory for one thread's queries. None of them takes time in proportion to the grid."""

    cdef Table table
    cdef Graph graph
    cdef Lattice lattice
    cdef int64_t patience  # the most turns in one query
    cdef readonly int64_t work  # of all queries, in rough nanoseconds

    cdef object arrays    # keeps the memory of the pointers, for which NumPy asks huge pages
    cdef uint64_t *times  # encoded, so that 0 is infinity; all 0 between queries
    cdef Note *notes
    cdef Cells reached, stack
    cdef Buckets queue
    cdef Turn turns[BATCH]
    cdef int64_t *found  # for each move
    cdef Offer *offers   # for each move of each turn
    cdef bint out_of_memory

    cdef Goal goal
    cdef bint counts_steps  # whether of two ways that tie, that of fewer steps is better

    def __cinit__(self, Table table, int64_t patience):
        self.table, self.graph, self.lattice = table, table.graph, table.graph.lattice
        self.patience = patience
        self.queue.width = max(table.quantum, self.graph.cheapest / 64)
        self.queue.per_width = 1 / self.queue.width
        self.arrays = (
            np.zeros(self.lattice.size, np.uint64),
            np.empty(self.lattice.size * sizeof(Note), np.uint8),
            np.empty(self.lattice.count, np.int64),
            np.empty(BATCH * self.lattice.count * sizeof(Offer), np.uint8),
        )
        self.times, self.notes = <uint64_t *>address_of(self.arrays[0]), <Note *>address_of(self.arrays[1])
        self.found, self.offers = <int64_t *>address_of(self.arrays[2]), <Offer *>address_of(self.arrays[3])

    def __dealloc__(self):
        free(self.reached.items)
        free(self.stack.items)
        free(self.queue.links)
        free(self.queue.later.items)

    def lengths(self, const int64_t[::1] starts, const int64_t[::1] goals, double[::1] out):
        cdef Watch watch = Watch(None)
        cdef int64_t k
        self.counts_steps = False
        with nogil:
            for k in range(out.shape[0]):
                out[k] = self.length(starts[k], goals[k], INFINITY, watch)
                if watch.must_stop(100, 0):
                    break
        watch.check()

    def route(self, int64_t start, int64_t goal, double limit):
        cdef Watch watch = Watch(None)
        cdef int64_t count = 1, cell, row, k
        cdef double length
        self.counts_steps = not self.graph.is_uniform
        with nogil:
            length = self.length(start, goal, limit, watch)
            cell = self.goal.cell
            while length < INFINITY and cell != self.goal.origin:
                cell, count = self.before(cell), count + 1
        watch.check()
        if not length < INFINITY:
            return None, length
        cells = np.empty((count, self.lattice.ndim), np.int64)
        cdef int64_t *rows = <int64_t *>address_of(cells)
        for k in range(count):
            cell = self.before(cell) if k else self.goal.cell
            row = k if self.goal.is_start else count - 1 - k
            locate(self.lattice, cell, rows + row * self.lattice.ndim)
        return cells, length

    cdef inline int64_t before(self, int64_t cell) noexcept nogil:
        cdef int back = self.graph.opposite[self.notes[cell].move]
        return move_target(self.lattice, cell, edges_of(self.lattice, cell), back)

    cdef double length(self, int64_t start, int64_t goal, double limit, Watch watch) noexcept nogil:
        """Infinity if there is no way within the limit, and NaN if patience ran out."""
        self.work += 300
        if not aim(self.table, &self.goal, start, goal):
            return INFINITY
        cdef double best = INFINITY
        if self.graph.is_even and self.goal.is_straight:
            best = go_straight(self.table, &self.goal, self.notes)
        if best == INFINITY:
            best = self.search(self.goal.origin, limit, watch)
        return INFINITY if best > limit else best

    cdef double search(self, int64_t start, double limit, Watch watch) noexcept nogil:
        cdef double best = INFINITY
        cdef int64_t turns = 0, k
        cdef int count
        self.notes[start] = Note(time_left(self.table, &self.goal, start), 0, 0, True)
        restart(&self.queue, self.notes[start].left)
        self.stack.count = self.queue.later.count = 0
        self.out_of_memory = not (append(&self.reached, start) and append(&self.stack, start))
        self.times[start] = encode(0)
        while count := self.choose_turns(best, limit):
            self.accept(self.gather_offers(count), limit)
            best = decode(self.times[self.goal.cell])
            turns += count
            if self.out_of_memory:
                watch.out_of_memory()
            if turns > self.patience or watch.must_stop(20 * count * self.lattice.count, 0):
                best = NAN
                break
        if self.out_of_memory:
            watch.out_of_memory()
        for k in range(self.reached.count):
            self.times[self.reached.items[k]] = 0
        self.reached.count = 0
        self.work += turns * (30 + 6 * self.lattice.count)
        return best

    cdef inline bint may_improve(self, int64_t cell, double best) noexcept nogil:
        cdef double gain = best - (decode(self.times[cell]) + self.notes[cell].left)
        if fabs(gain) > noise(self.graph, best):
            return gain > 0
        cdef int64_t steps = self.notes[cell].steps + across_open_grid(self.table, &self.goal, cell).steps
        return self.counts_steps and steps < self.notes[self.goal.cell].steps

    cdef inline int choose_turns(self, double best, double limit) noexcept nogil:
        """List the next cells, or only the one on top of the stack. Returns how many."""
        cdef int count = 0
        cdef int64_t cell
        cdef double time, bound = min(best * (1 + 4 * DBL_EPSILON), limit)
        cdef bint dives = False
        while count < BATCH and not (dives and count):
            dives = self.stack.count > 0
            if dives:
                self.stack.count -= 1
                cell = self.stack.items[self.stack.count]
            elif (cell := take(&self.queue, bound)) < 0:
                if count or not self.queue.later.count or self.queue.later.items[0].key > bound:
                    break
                self.out_of_memory |= not refill(&self.queue)
                continue
            time = decode(self.times[cell])
            self.turns[count] = Turn(cell, time, time + self.notes[cell].left, self.notes[cell].steps)
            count += self.notes[cell].waits & (best == INFINITY or self.may_improve(cell, best))
            self.notes[cell].waits = False
            if count:  # a later list may yet be improved by this one
                bound = min(bound, self.queue.base + self.queue.current * self.queue.width)
        return count

    cdef inline int gather_offers(self, int turns) noexcept nogil:
        """List the steps from these cells that may improve a neighbour. Returns how many.

        Each sifting is a loop of its own with no branch to guess, so that its cache misses overlap.
        """
        cdef Offer *offers = self.offers
        cdef const uint64_t *times = self.times
        cdef const Move *all_moves = self.lattice.moves
        cdef Steps steps = self.graph.steps
        cdef double margin = noise(self.graph, self.turns[0].total) * (-1 if self.counts_steps else 1), time
        cdef int turn, move, i, later = 0, count = 0
        cdef uint64_t soonest
        cdef uint32_t moves
        cdef int64_t cell, target
        steps.reversed = self.goal.is_start
        for turn in range(turns):
            cell = self.turns[turn].cell
            soonest = encode(self.turns[turn].time + self.graph.cheapest + margin)
            moves = self.table.moves[rank(&self.table.ranks[0], cell)]
            if not moves:
                find_neighbours(self.lattice, self.graph.open, cell, self.found)
                for move in range(self.lattice.count):
                    offers[later] = Offer(self.found[move], 0, turn, move)
                    later += self.found[move] >= 0
            while moves:
                move = lowest_bit(moves)
                moves &= moves - 1
                target = cell + all_moves[move].offset
                offers[later].cell, offers[later].turn, offers[later].move = target, turn, move
                later += times[target] <= soonest
        for i in range(later):
            target, turn, move = offers[i].cell, offers[i].turn, offers[i].move
            time = self.turns[turn].time + step_time(&steps, self.turns[turn].cell, target, move)
            offers[count] = Offer(target, time, turn, move)
            count += time + margin <= decode(times[target])
        for i in range(count):
            cell = rank(&self.table.ranks[0], offers[i].cell)
            prefetch(&self.table.rows[cell, 0])
            prefetch(&self.table.moves[cell])
            prefetch(&self.notes[offers[i].cell])
        return count

    cdef inline void accept(self, int count, double limit) noexcept nogil:
        """Take each offer that is better than what its cell has."""
        cdef double rounding = noise(self.graph, self.turns[0].total), before
        cdef int32_t steps
        cdef Offer offer
        cdef Note *note
        cdef bint fits = True
        cdef int i
        for i in range(count):
            offer = self.offers[i]
            note, before = &self.notes[offer.cell], decode(self.times[offer.cell])
            steps = self.turns[offer.turn].steps + 1
            if before == INFINITY:
                note.left = time_left(self.table, &self.goal, offer.cell)
                if offer.time + note.left > limit or offer.time == INFINITY:
                    continue
                fits &= append(&self.reached, offer.cell)
            elif offer.time + rounding >= before:
                if not (self.counts_steps and steps < note.steps and offer.time - rounding <= before):
                    continue
            self.times[offer.cell] = encode(offer.time)
            note.steps, note.move, note.waits = steps, offer.move, True
            if fabs(offer.time + note.left - self.turns[offer.turn].total) < rounding:
                fits &= append(&self.stack, offer.cell)
            else:
                fits &= put(&self.queue, offer.time + note.left, offer.cell)
        self.out_of_memory |= not fits
