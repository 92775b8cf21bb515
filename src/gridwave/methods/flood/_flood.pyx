"""Breadth-first flood fills. Each cell enters the queue once."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t

from gridwave.grid._buffers cimport address_of
from gridwave.grid._lattice cimport Lattice, edges_of, find_neighbours, move_target
from gridwave.grid._watch cimport Watch
from gridwave.grid.intrinsics cimport lowest_bit, prefetch
from gridwave.methods._graph cimport Graph, arrival, step_time

import numpy as np


def number_pieces(Lattice lattice, const uint8_t[::1] passable, int32_t[::1] pieces):
    """Number the connected pieces from 1, in the order of their first cells. `pieces` holds zeros."""
    cdef int64_t[::1] queue = np.empty(np.count_nonzero(passable), np.int64)
    cdef int64_t[::1] found = np.empty(lattice.count, np.int64)
    cdef Watch watch = Watch(None)
    cdef int64_t first, head, tail
    cdef int32_t count = 0
    cdef int move
    with nogil:
        for first in range(passable.shape[0]):
            if not passable[first] or pieces[first]:
                continue
            count += 1
            pieces[first], queue[0], head, tail = count, first, 0, 1
            while head < tail and not watch.must_stop(3 * lattice.count, 0):
                find_neighbours(lattice, &passable[0], queue[head], &found[0])
                head += 1
                for move in range(lattice.count):
                    if found[move] >= 0 and not pieces[found[move]]:
                        pieces[found[move]], queue[tail] = count, found[move]
                        tail += 1
            if head < tail:
                break
    watch.check()
    return count


def find_arrivals(Graph graph, const double[::1] times, ranks, const int64_t[::1] seeds, int32_t[::1] moves):
    """Store for each reached cell 1 + the move by which the wave came. `moves` holds zeros; a seed gets -1.

    The flood follows the tight moves, whose time is just the difference of their ends' times, within one
    rank. It thus gives ways of the fewest moves, and no loop even on free ground. `ranks` may be None.

    Where the moves fit in a word, the tight ones are first found in C order, which spares the cache.
    """
    cdef Lattice lattice = graph.lattice
    cdef uint32_t *rank = NULL if ranks is None else <uint32_t *>address_of(ranks)
    cdef bint has_words = lattice.onward <= 32
    cdef uint32_t[::1] words = np.zeros(times.shape[0] if has_words else 0, np.uint32)
    cdef int64_t[::1] queue = np.empty(times.shape[0], np.int64)
    cdef int64_t[::1] found = np.empty(lattice.count, np.int64), tight = np.empty(lattice.count, np.int64)
    cdef Watch watch = Watch(None)
    cdef int64_t head = 0, tail = 0, cell, target
    cdef uint64_t edges
    cdef int count, i
    with nogil:
        for cell in range(words.shape[0]):
            if times[cell] < INFINITY and not watch.must_stop(5 * lattice.count, 0):
                for i in range(list_tight(graph, &times[0], rank, cell, &found[0], &tight[0])):
                    words[cell] |= 1U << tight[i]
        for head in range(seeds.shape[0]):
            queue[head], moves[seeds[head]] = seeds[head], -1
        head, tail = 0, seeds.shape[0]
        while head < tail and not watch.must_stop(5 * lattice.count, 0):
            cell, edges = queue[head], edges_of(lattice, queue[head])
            head += 1
            if has_words:
                count = list_bits(words[cell], &tight[0])
            else:
                count = list_tight(graph, &times[0], rank, cell, &found[0], &tight[0])
            for i in range(count):
                target = move_target(lattice, cell, edges, tight[i])
                if not moves[target]:
                    moves[target], queue[tail] = tight[i] + 1, target
                    tail += 1
                    if has_words:
                        prefetch(&words[target])
    watch.check()


cdef inline int list_tight(
    Graph graph, const double *times, const uint32_t *rank, int64_t cell, int64_t *found, int64_t *tight
) noexcept nogil:
    """List the tight moves out of a cell, and return how many. Neither loop has a branch to guess."""
    cdef int move, later = 0, count = 0, i
    cdef int64_t target
    cdef double time = times[cell]
    find_neighbours(graph.lattice, graph.open, cell, found)
    for move in range(graph.lattice.onward):
        tight[later], target = move, max(found[move], 0)
        later += (found[move] >= 0) & (time <= times[target]) & (times[target] < INFINITY)
    for i in range(later):
        move = tight[count] = tight[i]
        target = found[move]
        count += (arrival(time, step_time(&graph.steps, cell, target, move)) == times[target]) & (
            rank == NULL or rank[target] == rank[cell]
        )
    return count


cdef inline int list_bits(uint32_t word, int64_t *bits) noexcept nogil:
    cdef int count = 0
    while word:
        bits[count], word, count = lowest_bit(word), word & (word - 1), count + 1
    return count
