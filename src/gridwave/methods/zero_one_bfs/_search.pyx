"""0-1 BFS: Dial's buckets (CACM 12, 1969) where a step costs 0 or 1. Time is linear in the cells.

A cell's weight does not depend on the way in, so the first offer that it gets, from a cell of the lowest
total still waiting, is its best. Two lists are enough: the cells at that total, and those at one more.
"""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from gridwave.grid._lattice cimport Lattice, edges_of, move_target
from gridwave.grid._watch cimport Watch

import numpy as np


# Two stacks in one array of as many items as there are cells, growing from its two ends.
cdef struct Waiting:
    int64_t *tops[2]  # by whether the total is odd


cdef inline void push(Waiting *waiting, int32_t *totals, int64_t cell, int32_t total) noexcept nogil:
    totals[cell] = total
    waiting.tops[total & 1][0] = cell
    waiting.tops[total & 1] += 1 - 2 * (total & 1)


def run_zero_one_bfs(
    Lattice lattice, const uint8_t[::1] weights, const int64_t[::1] sources, int32_t[::1] totals
):
    """Fill `totals`, which holds -1 throughout."""
    cdef int64_t[::1] room = np.empty(lattice.size + 2, np.int64)
    cdef Watch watch = Watch(None)
    cdef Waiting waiting, empty
    cdef int64_t i, cell, target
    cdef int32_t total = 0
    cdef uint64_t edges
    cdef int move, odd
    empty.tops[0] = &room[0]
    empty.tops[1] = &room[lattice.size + 1]
    waiting = empty
    with nogil:
        for i in range(sources.shape[0]):
            if totals[sources[i]] < 0:
                push(&waiting, &totals[0], sources[i], weights[sources[i]] != 0)
        while waiting.tops[0] != empty.tops[0] or waiting.tops[1] != empty.tops[1]:
            odd = total & 1
            while waiting.tops[odd] != empty.tops[odd] and not watch.must_stop(20, 0):
                waiting.tops[odd] -= 1 - 2 * odd
                cell = waiting.tops[odd][0]
                edges = edges_of(lattice, cell)
                for move in range(lattice.count):
                    target = move_target(lattice, cell, edges, move)
                    if target >= 0 and totals[target] < 0:
                        push(&waiting, &totals[0], target, total + (weights[target] != 0))
            if watch.must_stop(0, 0):
                break
            total += 1
    watch.check()
