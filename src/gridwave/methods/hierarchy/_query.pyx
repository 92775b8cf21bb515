"""The shortest way between two sets of nodes of a hierarchy: `begin`, `offer` each node, `meet`, `trace`.

In a contraction hierarchy, some shortest way goes up in rank to its *top* and then down. So Dijkstra's search
climbs from both sides, or A* if the nodes have coordinates. The highest nodes have a *hub label*: the list of
the nodes above them, their *hubs*, that may be such a top, each with its distance. The search stops at those
nodes, its *entries*, and joins their labels. Where all nodes have labels, a query does nothing else.

                 top               The top is a hub in the labels of both entries.
               :     :
           entry     entry         Nodes from here up have labels.
             |         |
           start     goal
"""

cimport cython
from libc.float cimport DBL_MAX
from libc.math cimport INFINITY, fabs, nextafter
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memset

from gridwave.grid._buffers cimport address_of
from gridwave.grid.intrinsics cimport prefetch
from gridwave.methods._queues cimport Cells, Keyed, append, pop, push
from gridwave.methods.hierarchy._hierarchy cimport Arc, Hierarchy, Hub

import numpy as np


@cython.final
cdef class Query(Owner):
    """The memory for one thread's queries. None of them takes time in proportion to the graph."""

    def __cinit__(self, Hierarchy hierarchy):
        self.hierarchy = hierarchy
        marks = np.zeros((2, hierarchy.count * sizeof(Mark)), np.uint8)
        self.arrays = marks, np.full(hierarchy.labelled, INFINITY)
        self.marks[0] = <Mark *>address_of(marks)
        self.marks[1] = self.marks[0] + hierarchy.count
        self.to_hub = <double *>address_of(self.arrays[1])
        self.own_each(&self.entries[0].items, 2, sizeof(Cells))
        self.own(&self.heap.items)
        self.own(&self.pending.items)
        self.own(&self.way.items)

    cdef void begin(self) noexcept nogil:
        """A new number makes all older marks void. They are cleared only when the number wraps round."""
        self.work += 200
        self.number += 1
        if self.number == 0:
            self.number = 1
            memset(self.marks[0], 0, 2 * sizeof(Mark) * self.hierarchy.count)
        self.entries[0].count = self.entries[1].count = self.heap.count = 0
        self.out_of_memory = False

    cdef void offer(self, int side, int32_t node, double length) noexcept nogil:
        """Say that a node is so far from the start (side 0) or the goal (side 1)."""
        self.reach(side, self.hierarchy.rank_of[node], -1, length)

    cdef double meet(self, double limit) noexcept nogil:
        """The least length from the start to the goal, or infinity if none is within the limit."""
        cdef Keyed least
        self.best, self.top = limit if limit > DBL_MAX else nextafter(limit, INFINITY), -1
        while self.heap.count and self.heap.items[0].key < self.best:
            least = pop(&self.heap)
            self.climb(least.cell & 1, least.cell >> 1, least.key)
        self.join_labels()
        return self.best if self.top >= 0 else INFINITY

    cdef inline void reach(self, int side, int32_t node, int32_t before, double length) noexcept nogil:
        """Relax a node. If that shortens its way, it joins the heap, or with a label the entries."""
        cdef Mark *mark = &self.marks[side][node]
        cdef bint is_new = mark.query != self.number
        cdef double key
        if is_new or length < mark.length:
            mark[0] = Mark(length, before, self.number)
            if node >= self.hierarchy.labelled:
                key = length + self.estimate(side, node)
                self.out_of_memory |= not push(&self.heap, key, 2 * <int64_t>node + side)
            elif is_new:
                prefetch(&self.hierarchy.first_hub[node])
                self.add(&self.entries[side], node)

    cdef inline double estimate(self, int side, int32_t node) noexcept nogil:
        """A*'s heuristic: a little under the straight line to the other end, with no square to overflow.

        It is the longest of that line's projections onto directions at 0, 22.5 and 45 degrees to an axis.
        """
        if self.hierarchy.places is None:
            return 0
        cdef double y = fabs(self.hierarchy.places[node, 0] - self.ends[1 - side][0])
        cdef double x = fabs(self.hierarchy.places[node, 1] - self.ends[1 - side][1])
        return max(0.9999 * max(y, x), 0.9238 * max(y, x) + 0.3826 * min(y, x), 0.7071 * (y + x))

    cdef inline void climb(self, int side, int32_t node, double key) noexcept nogil:
        """Settle a node from the heap: see whether the two sides meet there, and relax its upward arcs."""
        cdef Mark *marks = self.marks[side]
        cdef Mark opposite = self.marks[1 - side][node]
        cdef Arc *arcs = self.hierarchy.arcs
        cdef int64_t first = self.hierarchy.first_arc[node], end = self.hierarchy.first_arc[node + 1], a
        cdef double length = marks[node].length
        if key > length + self.estimate(side, node):  # The node has been reached by a shorter way since.
            return
        self.work += 50 + 5 * (end - first)
        if opposite.query == self.number and length + opposite.length < self.best:
            self.best, self.top, self.top_is_hub = length + opposite.length, node, False
        # Stall on demand: if a way down from a higher node is shorter, no shortest way climbs on from here.
        for a in range(first, end):
            if marks[arcs[a].head].query == self.number:
                if marks[arcs[a].head].length + arcs[a].length < length:
                    return
        for a in range(first, end):
            if length + arcs[a].length < self.best:
                self.reach(side, arcs[a].head, node, length + arcs[a].length)

    cdef bint keep_near_entries(self, int side) noexcept nogil:
        """Drop the entries that are too far to improve on the best way. Return False if none is left."""
        cdef Cells *entries = &self.entries[side]
        cdef int64_t kept = 0, node, k
        for k in range(entries.count):
            entries.items[kept] = entries.items[k]
            node = entries.items[k]
            if self.best > DBL_MAX or self.marks[side][node].length + self.estimate(side, node) < self.best:
                kept += 1
        entries.count = kept
        return kept > 0

    cdef void join_labels(self) noexcept nogil:
        """Find the best common hub: copy one side's labels into `to_hub`, and look the other's up there."""
        cdef const Hub *hubs = self.hierarchy.hubs
        cdef const int64_t *first_hub = &self.hierarchy.first_hub[0]
        cdef double *to_hub = self.to_hub
        cdef double length, least, winning = 0
        cdef int64_t winner = -1, node, i, k
        cdef int side
        if not (self.keep_near_entries(0) and self.keep_near_entries(1)):
            return
        for side in range(2):
            for k in range(self.entries[side].count):
                node = self.entries[side].items[k]
                self.work += 3 * (first_hub[node + 1] - first_hub[node])
                for i in range(4):
                    prefetch(&hubs[min(first_hub[node] + 4 * i, first_hub[node + 1])])
        side = self.entries[1].count < self.entries[0].count
        for k in range(self.entries[side].count):
            node = self.entries[side].items[k]
            length = self.marks[side][node].length
            for i in range(first_hub[node], first_hub[node + 1]):
                to_hub[hubs[i].node] = min(to_hub[hubs[i].node], length + hubs[i].length)
        for k in range(self.entries[1 - side].count):
            node, least = self.entries[1 - side].items[k], INFINITY
            for i in range(first_hub[node], first_hub[node + 1]):
                least = min(least, to_hub[hubs[i].node] + hubs[i].length)
            length = self.marks[1 - side][node].length + least
            if length < self.best:
                self.best, winner, winning = length, node, least
        if winner >= 0:  # The inner loop above kept only the length, so find again which hub gave it.
            i = first_hub[winner]
            while to_hub[hubs[i].node] + hubs[i].length > winning:
                i += 1
            self.top, self.top_is_hub = hubs[i].node, True
        for k in range(self.entries[side].count):
            node = self.entries[side].items[k]
            for i in range(first_hub[node], first_hub[node + 1]):
                to_hub[hubs[i].node] = INFINITY

    cdef void trace(self) noexcept nogil:
        """Fill `way`, once `meet` has found one: list the ends of its arcs, then open each shortcut."""
        cdef Cells *way = &self.way
        cdef Cells *pending = &self.pending
        cdef int32_t here = -1, ahead
        cdef Arc *arc
        cdef int64_t i
        pending.count = way.count = 0
        self.trace_side(1)
        self.add(pending, self.top)
        i = pending.count
        self.trace_side(0)
        reverse(pending.items + i, pending.count - i)
        while pending.count and not self.out_of_memory:
            ahead = pending.items[pending.count - 1]
            if here >= 0:
                arc = &self.hierarchy.arcs[self.hierarchy.first_arc[max(here, ahead)]]
                while arc.head != min(here, ahead):
                    arc += 1
                if arc.middle >= 0:
                    self.add(pending, arc.middle)
                    continue
            self.add(way, self.hierarchy.node_of[ahead])
            here = ahead
            pending.count -= 1

    cdef void trace_side(self, int side) noexcept nogil:
        """Add to `pending` the nodes from the offered one up to the top, which is left out."""
        cdef Mark *marks = self.marks[side]
        cdef int32_t entry = self.top, node
        cdef int64_t first = self.pending.count, k
        cdef double least = INFINITY
        cdef Hub *hub
        for k in range(self.entries[side].count if self.top_is_hub else 0):
            node = self.entries[side].items[k]
            hub = self.top_in_label(node)
            if hub and marks[node].length + hub.length < least:
                entry, least = node, marks[node].length + hub.length
        node = marks[entry].before
        while node >= 0:
            self.add(&self.pending, node)
            node = marks[node].before
        reverse(self.pending.items + first, self.pending.count - first)
        while entry != self.top:
            self.add(&self.pending, entry)
            entry = self.top_in_label(entry).towards

    cdef Hub *top_in_label(self, int32_t node) noexcept nogil:
        cdef int64_t i
        for i in range(self.hierarchy.first_hub[node], self.hierarchy.first_hub[node + 1]):
            if self.hierarchy.hubs[i].node == self.top:
                return &self.hierarchy.hubs[i]
        return NULL

    cdef inline void add(self, Cells *nodes, int32_t node) noexcept nogil:
        self.out_of_memory |= not append(nodes, node)


cdef inline void reverse(int64_t *items, int64_t count) noexcept nogil:
    cdef int64_t i
    for i in range(count // 2):
        items[i], items[count - 1 - i] = items[count - 1 - i], items[i]
