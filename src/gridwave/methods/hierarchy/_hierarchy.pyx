"""A contraction hierarchy's arcs, and hub labels for as many of its top nodes as memory allows.

A node's label lists the nodes that a shortest way can reach from it by going only up, with their lengths.
Some shortest way between any two nodes goes up and then down, so its top is in both labels. The listed nodes
are its *hubs*. A label is made by merging those of the node's upward neighbours, and pruning each hub that is
as near by way of a higher one. That takes time (arcs + hubs) * hubs for a node. See Abraham, Delling,
Goldberg and Werneck, "Hierarchical hub labelings for shortest paths" (2012).
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t

from gridwave.grid._buffers cimport address_of
from gridwave.grid._watch cimport Watch

import numpy as np


@cython.final
cdef class Hierarchy:
    """Made by `contract`. Once it is labelled nothing changes it, so threads may share it."""

    def __cinit__(self):
        self.places = None

    @property
    def nbytes(self):
        cdef int64_t arcs = self.first_arc[self.count]
        cdef int64_t hubs = self.first_hub[self.labelled] if self.labelled else 0
        return self.count * 2 * (sizeof(int32_t) + sizeof(int64_t)) + arcs * sizeof(Arc) + hubs * sizeof(Hub)

    def place(self, points):
        """Say where the nodes lie on a plane, on which no edge is shorter than a straight line."""
        self.places = points[np.asarray(self.node_of)]

    def label(self, int64_t nbytes):
        """Label nodes from the top down, until the whole hierarchy takes so many bytes."""
        cdef Watch watch = Watch(None)
        cdef int64_t room = min(max(nbytes - self.nbytes, 0) // sizeof(Hub), (self.count + 1LL) ** 2)
        cdef int32_t node
        self.first_hub = np.zeros(self.count + 1, np.int64)
        self.memory = np.empty(room * sizeof(Hub), np.uint8)
        self.hubs = <Hub *>address_of(self.memory)
        candidates = np.empty(self.count * sizeof(Candidate), np.uint8)
        cdef Candidate *best = <Candidate *>address_of(candidates)
        with nogil:
            for node in range(self.count):
                best[node] = Candidate(INFINITY, -1, 0)
                if not self.add_label(best, room, watch):
                    break
        watch.check()
        self.memory.resize(self.first_hub[self.labelled] * sizeof(Hub), refcheck=False)
        self.hubs = <Hub *>address_of(self.memory)

    cdef bint add_label(self, Candidate *best, int64_t room, Watch watch) noexcept nogil:
        """Label the next node. Return False if its label may not fit, or if it is time to stop.

        `best` is scratch memory. Each node above this one must be blank there, and is left blank.
        """
        cdef int32_t node = self.labelled
        cdef int64_t first = self.first_hub[node], end = first, kept = first, needed = first + 1, a, i, k
        cdef Arc arc
        for a in range(self.first_arc[node], self.first_arc[node + 1]):
            needed += self.first_hub[self.arcs[a].head + 1] - self.first_hub[self.arcs[a].head]
        if needed > room:
            return False

        cdef Hub *hubs = self.hubs
        cdef Candidate *candidate
        cdef bint is_nearer
        for a in range(self.first_arc[node], self.first_arc[node + 1]):
            arc = self.arcs[a]
            for i in range(self.first_hub[arc.head], self.first_hub[arc.head + 1]):
                candidate, hubs[end].node = &best[hubs[i].node], hubs[i].node
                end += candidate.votes == 0
                candidate.votes += 1
                is_nearer = arc.length + hubs[i].length < candidate.length
                candidate.towards += (arc.head - candidate.towards) * is_nearer
                candidate.length = min(candidate.length, arc.length + hubs[i].length)

        cdef double bound
        for i in range(first, end):
            candidate = &best[hubs[i].node]
            hubs[i].towards, hubs[i].length = candidate.towards, candidate.length
            if candidate.votes == self.first_arc[node + 1] - self.first_arc[node]:
                continue  # it is in every neighbour's label, so no way by a higher hub is as short
            bound = with_rounding(candidate.length)
            for k in range(self.first_hub[hubs[i].node], self.first_hub[hubs[i].node + 1] - 1):
                if best[hubs[k].node].length + hubs[k].length <= bound:
                    hubs[i].towards = -1
                    break
        for i in range(first, end):
            best[hubs[i].node] = Candidate(INFINITY, -1, 0)
            hubs[kept] = hubs[i]
            kept += hubs[i].towards >= 0
        hubs[kept] = Hub(node, node, 0)  # a label ends with its own node
        self.labelled += 1
        self.first_hub[self.labelled] = kept + 1
        return not watch.must_stop(needed - first + (end - first) * (end - first), 0)
