"""What a search knows of each passable cell: its moves, its region, and its potentials.

Regions are found by union-find with path halving, in one pass over the steps, whatever their direction.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint32_t

from gridwave.grid._lattice cimport edges_of, find_neighbours
from gridwave.grid._watch cimport Watch
from gridwave.methods._graph cimport Graph, step_time
from gridwave.methods._ranks cimport fill_ranks, rank, rank_words

import numpy as np


@cython.final
cdef class LandmarkTable:
    """Once it has its potentials nothing changes it, so threads may share it."""

    def __cinit__(self, Graph graph, bint is_directed):
        cdef Watch watch = Watch(None)
        cdef int64_t[::1] found = np.empty(graph.lattice.count, np.int64)
        cdef int64_t count, own
        self.graph, self.is_directed = graph, is_directed
        self.ranks = np.empty(rank_words(graph.lattice.size), np.uint64)
        with nogil:
            count = fill_ranks(&self.ranks[0], graph.open, graph.lattice.size)
        self.moves, self.regions = np.zeros(count, np.uint32), np.arange(count, dtype=np.int32)
        with nogil:
            self.join_neighbours(&found[0], watch)
            for own in range(count):  # a cell's parent comes before it, and so has its number by now
                if self.regions[own] == own:
                    self.regions[own] = self.region_count
                    self.region_count += 1
                else:
                    self.regions[own] = self.regions[self.regions[own]]
        watch.check()

    def set_potentials(self, potentials):
        self.rows, self.quantum, self.slack = potentials

    cdef void join_neighbours(self, int64_t *found, Watch watch) noexcept nogil:
        cdef int32_t *parents = &self.regions[0]
        cdef int count = self.graph.lattice.count, move
        cdef int64_t cell, own = 0
        cdef int32_t one, other
        cdef uint32_t allowed
        for cell in range(self.graph.lattice.size):
            if not self.graph.open[cell]:
                continue
            find_neighbours(self.graph.lattice, self.graph.open, cell, found)
            allowed, one = 0, root(parents, own)
            for move in range(count):
                if found[move] < 0:
                    continue
                allowed |= <uint32_t>1 << (move & 31)
                if self.is_directed and not step_time(&self.graph.steps, cell, found[move], move) < INFINITY:
                    continue
                if self.is_directed or found[move] < cell:
                    other = root(parents, rank(&self.ranks[0], found[move]))
                    parents[max(one, other)] = min(one, other)
                    one = min(one, other)
            if count <= 32 and not edges_of(self.graph.lattice, cell) & ~self.graph.lattice.closed:
                self.moves[own] = allowed
            own += 1
            if watch.must_stop(10 * count, 0):
                return


cdef inline int32_t root(int32_t *parents, int32_t item) noexcept nogil:
    while parents[item] != item:
        parents[item] = parents[parents[item]]
        item = parents[item]
    return item
