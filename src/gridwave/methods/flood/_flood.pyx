"""Breadth-first flood fills. Each cell enters the queue once."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t

from gridwave.grid._buffers cimport address_of
from gridwave.grid._lattice cimport Lattice, find_neighbours
from gridwave.grid._watch cimport Watch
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
    """
    cdef Lattice lattice = graph.lattice
    cdef uint32_t *rank = NULL if ranks is None else <uint32_t *>address_of(ranks)
    cdef int64_t[::1] queue = np.empty(times.shape[0], np.int64)
    cdef int64_t[::1] found = np.empty(lattice.count, np.int64)
    cdef Watch watch = Watch(None)
    cdef int64_t head = 0, tail = 0, cell, target
    cdef int move
    with nogil:
        for head in range(seeds.shape[0]):
            queue[head], moves[seeds[head]] = seeds[head], -1
        head, tail = 0, seeds.shape[0]
        while head < tail and not watch.must_stop(5 * lattice.count, 0):
            cell = queue[head]
            head += 1
            find_neighbours(lattice, graph.open, cell, &found[0])
            for move in range(lattice.onward):
                target = found[move]
                if target < 0 or moves[target] or not times[cell] <= times[target] < INFINITY:
                    continue
                if rank != NULL and rank[target] != rank[cell]:
                    continue
                if arrival(times[cell], step_time(&graph.steps, cell, target, move)) == times[target]:
                    moves[target], queue[tail] = move + 1, target
                    tail += 1
    watch.check()
