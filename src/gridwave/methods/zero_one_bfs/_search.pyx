"""0-1 BFS: Dial's buckets (CACM 12, 1969) where a step costs 0 or 1. Time is linear in the cells.

Entering a cell costs its *weight*, and its *total* is the least sum of weights from a source. The weight does
not depend on the way in, so the first offer that a cell gets, from one of the lowest total still waiting, is
its best. Two stacks are thus enough: the cells at that total, and those at one more. No cell is in both, so
they share one array:

    even totals ->  . . . . . . . .  <- odd totals
"""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from gridwave.grid._lattice cimport Lattice, edges_of, move_target
from gridwave.grid._watch cimport Watch

import numpy as np


cdef struct Waiting:
    int64_t *tops[2]  # the next free place of each stack, by whether its totals are odd


cdef inline void push(Waiting *waiting, int32_t *totals, int64_t cell, int32_t total) noexcept nogil:
    totals[cell] = total
    waiting.tops[total & 1][0] = cell
    waiting.tops[total & 1] += -1 if total & 1 else 1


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
                waiting.tops[odd] -= -1 if odd else 1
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
