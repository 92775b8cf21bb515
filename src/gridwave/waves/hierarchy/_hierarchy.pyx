"""A contraction hierarchy's arcs, and hub labels for as many of its top nodes as memory allows.

A node's label lists the nodes that a shortest way can reach from it by going only up, with their lengths.
Some shortest way between any two nodes goes up and then down, so its top is in both labels. A label is
the merger of those above it, less each hub that is as near by way of a higher one. That takes time
(arcs + hubs) * hubs for a node. See Abraham, Delling, Goldberg and Werneck, "Hierarchical hub labelings
for shortest paths" (2012).
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t
from libc.stdlib cimport free, malloc

from gridwave.grid._watch cimport Watch
from gridwave.waves._queues cimport enlarge

import numpy as np


@cython.final
cdef class Hierarchy:
    """Made by `contract`. Once it is labelled nothing changes it, so threads may share it."""

    def __dealloc__(self):
        free(self.arcs)
        free(self.hubs.items)

    @property
    def nbytes(self):
        cdef int64_t arcs = self.first_arc[self.count]
        return self.count * (2 * sizeof(int32_t) + 2 * sizeof(int64_t)) + arcs * sizeof(Arc) + (
            self.hubs.count * sizeof(Hub)
        )

    def label(self, int64_t nbytes):
        """Label nodes from the top down, until the whole hierarchy takes so many bytes."""
        cdef Watch watch = Watch(None)
        cdef int64_t most = (nbytes - self.nbytes) // sizeof(Hub)
        cdef int32_t node
        self.first_hub = np.zeros(self.count + 1, np.int64)
        cdef Hub *best = <Hub *>malloc((self.count + 1) * sizeof(Hub))
        if not best:
            raise MemoryError()
        with nogil:
            for node in range(self.count):
                best[node] = Hub(node, -1, INFINITY)
                if self.hubs.count >= most or not self.add_label(best, watch):
                    break
        free(best)
        watch.check()

    cdef bint add_label(self, Hub *best, Watch watch) noexcept nogil:
        """Label the next node. `best` has each node above it at an infinite length, and is left so."""
        cdef int32_t node = self.labelled
        cdef int64_t first = self.hubs.count, end = first, needed = first + 1, a, i, k
        cdef Arc arc
        for a in range(self.first_arc[node], self.first_arc[node + 1]):
            needed += self.first_hub[self.arcs[a].head + 1] - self.first_hub[self.arcs[a].head]
        if needed > self.hubs.room:
            if not enlarge(<void **>&self.hubs.items, &self.hubs.room, needed, sizeof(Hub)):
                watch.out_of_memory()
                return False

        cdef Hub *hubs = self.hubs.items
        cdef Hub *hub
        for a in range(self.first_arc[node], self.first_arc[node + 1]):
            arc = self.arcs[a]
            for i in range(self.first_hub[arc.head], self.first_hub[arc.head + 1]):
                hub = &best[hubs[i].node]
                if arc.length + hubs[i].length < hub.length:
                    hubs[end].node = hub.node
                    end += hub.length == INFINITY
                    hub.towards, hub.length = arc.head, arc.length + hubs[i].length

        cdef double bound
        for i in range(first, end):
            hubs[i] = best[hubs[i].node]
            bound = with_rounding(hubs[i].length)
            for k in range(self.first_hub[hubs[i].node], self.first_hub[hubs[i].node + 1] - 1):
                if best[hubs[k].node].length + hubs[k].length <= bound:
                    hubs[i].towards = -1
                    break
        for i in range(first, end):
            best[hubs[i].node].length = INFINITY
            hubs[self.hubs.count] = hubs[i]
            self.hubs.count += hubs[i].towards >= 0
        hubs[self.hubs.count] = Hub(node, node, 0)  # a label ends with its own node
        self.hubs.count += 1
        self.labelled += 1
        self.first_hub[self.labelled] = self.hubs.count
        return not watch.must_stop(needed - first + (end - first) * (end - first), 0)
