"""Build a contraction hierarchy (Geisberger, Sanders, Schultes and Delling, 2008).

Nodes are *contracted*, which takes them out of the graph, one by one. Two neighbours of such a node get a
*shortcut*, unless a *witness*, a way of at most three arcs that avoids the node, is as short.

    a --2-- m --3-- b      becomes      a ----5---- b

So the lengths between the remaining nodes never change, and a missed witness costs only an arc. A node takes
time in the cube of its degree.

The order decides only the speed. Each node starts with a weight of 1, and shares its weight among its
neighbours when it is contracted. A heavy node thus stands for much of the graph, and contracting it late
keeps the hub labels short. In place of a priority queue, each round sweeps the nodes in the caller's order,
which suits the cache, and contracts those whose priority is under a bound that rises with the rounds.
"""

cimport cython
from libc.math cimport INFINITY, log2
from libc.stdint cimport int32_t, int64_t

from gridwave.grid._buffers cimport address_of, enlarge
from gridwave.grid._owner cimport Owner
from gridwave.grid._watch cimport Watch, need
from gridwave.methods._queues cimport Cells, append
from gridwave.methods.hierarchy._hierarchy cimport Arc, Hierarchy, with_rounding

import numpy as np


# A node's priority is log2 of its weight, plus the first two of these.
cdef double PER_DEGREE = 0.8   # for each doubling of its arcs
cdef double PER_LEVEL = 0.1    # for each level
cdef double BOUND_RISE = 0.15  # from one round to the next


cdef struct Node:
    Arc *arcs  # to the remaining nodes; once it is contracted, these are its upward arcs
    int64_t room
    int32_t degree
    int32_t level  # one more than that of any contracted neighbour
    float inherited  # its weight, less its own 1
    float priority


def contract(int32_t count, const int32_t[:, ::1] ends, const double[::1] lengths, double effort, progress):
    """The hierarchy of a graph, not yet labelled, or None if it would take over `effort` rough nanoseconds.

    Edge k joins the two different nodes `ends[k]`, and has a positive length. It may be given twice.
    """
    cdef Watch watch = Watch(progress)
    cdef Contraction contraction = Contraction(count, watch)
    cdef int32_t[::1] order = np.arange(count, dtype=np.int32)
    cdef int64_t k
    cdef bint done = False
    watch.total = count
    with nogil:
        for k in range(lengths.shape[0]):
            contraction.join(ends[k, 0], ends[k, 1], -1, lengths[k])
            if watch.must_stop(50, 0):
                break
        else:
            done = contraction.contract_all(order, effort)
    watch.check()
    return contraction.hierarchy(order) if done else None


@cython.final
cdef class Contraction(Owner):
    """The nodes and arcs of a graph while it is contracted."""

    cdef int32_t count
    cdef Node *nodes
    cdef double *tentative  # lengths from the source of a witness search; infinite between searches
    cdef Cells shortcuts    # those that the current node needs, each as the positions of two of its arcs
    cdef int32_t *gone      # the nodes that this round has contracted
    cdef int64_t work
    cdef Watch watch

    def __cinit__(self, int32_t count, Watch watch):
        cdef int32_t node
        self.tentative = <double *>self.allocate(count, sizeof(double))
        self.nodes = <Node *>self.allocate(count + 1, sizeof(Node))
        self.gone = <int32_t *>self.allocate(count, sizeof(int32_t))
        self.own_each(&self.nodes.arcs, count, sizeof(Node))
        self.own(&self.shortcuts.items)
        self.watch, self.count = watch, count
        for node in range(count):
            self.tentative[node] = INFINITY

    cdef bint contract_all(self, int32_t[::1] order, double effort) noexcept nogil:
        """Contract every node, and list them in `order`, last first. Return False if it gives up."""
        cdef int32_t left = self.count, kept, gone, node, i
        cdef double bound = 0, expected = 0
        cdef int64_t work_before
        for node in range(left):
            set_priority(&self.nodes[node])
        while left and expected <= effort and not self.watch.must_stop(10 * <int64_t>left, 0):
            bound += BOUND_RISE
            kept, gone, work_before = 0, 0, self.work
            for i in range(left):
                node = order[i]
                if self.nodes[node].priority <= bound and self.find_shortcuts(node):
                    self.contract_node(node)
                    self.gone[gone] = node
                    gone += 1
                else:
                    order[kept] = node
                    kept += 1
                if self.work > effort or self.watch.stopped:
                    break
            for i in range(gone):
                order[left - 1 - i] = self.gone[i]
            left -= gone
            expected = self.work
            if self.work < effort / 4:  # give up early, since later nodes cost more than these
                expected += left * <double>(self.work - work_before) / max(gone, 10)
        return left == 0

    cdef bint find_shortcuts(self, int32_t middle) noexcept nogil:
        """List the shortcuts that a node needs. Return False if it is time to stop."""
        cdef Node *node = &self.nodes[middle]
        cdef int64_t first, kept, k, work_before
        cdef int32_t i, j
        cdef Arc source
        self.shortcuts.count = 0
        for i in range(node.degree - 1):
            source, first, work_before = node.arcs[i], self.shortcuts.count, self.work
            self.relax_arcs(source.head, 0)
            self.tentative[middle] = INFINITY
            for j in range(i + 1, node.degree):
                if not self.has_witness(node.arcs[j].head, source.length + node.arcs[j].length):
                    need(self.watch, append(&self.shortcuts, <int64_t>i << 32 | j))
            if self.shortcuts.count > first:  # only now is it worth a second arc from the source
                self.relax_second_arcs(source.head, middle)
                kept = first
                for k in range(first, self.shortcuts.count):
                    j = <int32_t>self.shortcuts.items[k]
                    self.shortcuts.items[kept] = self.shortcuts.items[k]
                    kept += not self.has_witness(node.arcs[j].head, source.length + node.arcs[j].length)
                self.shortcuts.count = kept
                for j in range(self.nodes[source.head].degree):
                    self.reset_heads(self.nodes[source.head].arcs[j].head)
            self.reset_heads(source.head)
            if self.watch.must_stop(self.work - work_before, 0):
                return False
        return True

    cdef inline void relax_arcs(self, int32_t tail, double length) noexcept nogil:
        cdef Arc *arcs = self.nodes[tail].arcs
        cdef int32_t i, degree = self.nodes[tail].degree
        cdef double *tentative = self.tentative
        for i in range(degree):
            tentative[arcs[i].head] = min(tentative[arcs[i].head], length + arcs[i].length)
        self.work += 10 + 2 * degree

    cdef inline void relax_second_arcs(self, int32_t source, int32_t middle) noexcept nogil:
        cdef Arc *arcs = self.nodes[source].arcs
        cdef int32_t i
        for i in range(self.nodes[source].degree):
            if arcs[i].head != middle:
                self.relax_arcs(arcs[i].head, arcs[i].length)
        self.tentative[middle] = INFINITY

    cdef inline void reset_heads(self, int32_t tail) noexcept nogil:
        cdef Arc *arcs = self.nodes[tail].arcs
        cdef int32_t i
        for i in range(self.nodes[tail].degree):
            self.tentative[arcs[i].head] = INFINITY

    cdef inline bint has_witness(self, int32_t target, double length) noexcept nogil:
        """Whether the target is within `length` of the source, by at most one arc more than was searched."""
        cdef Arc *arcs = self.nodes[target].arcs
        cdef int32_t i, degree = self.nodes[target].degree
        length = with_rounding(length)
        if self.tentative[target] <= length:
            return True
        self.work += 10 + degree
        for i in range(degree):
            if self.tentative[arcs[i].head] + arcs[i].length <= length:
                return True
        return False

    cdef void contract_node(self, int32_t middle) noexcept nogil:
        cdef Node *node = &self.nodes[middle]
        cdef Node *neighbour
        cdef Arc one, other
        cdef int64_t k
        for k in range(node.degree):
            neighbour = &self.nodes[node.arcs[k].head]
            neighbour.arcs[place_of(neighbour, middle)] = neighbour.arcs[neighbour.degree - 1]
            neighbour.degree -= 1
            neighbour.inherited += (node.inherited + 1) / node.degree
            neighbour.level = max(neighbour.level, node.level + 1)
        for k in range(self.shortcuts.count):
            one, other = node.arcs[self.shortcuts.items[k] >> 32], node.arcs[<int32_t>self.shortcuts.items[k]]
            self.join(one.head, other.head, middle, one.length + other.length)
        for k in range(node.degree):
            set_priority(&self.nodes[node.arcs[k].head])
        self.watch.done += 1

    cdef void join(self, int32_t one, int32_t other, int32_t middle, double length) noexcept nogil:
        if not self.watch.stopped and not (
            add_arc(&self.nodes[one], Arc(other, middle, length))
            and add_arc(&self.nodes[other], Arc(one, middle, length))
        ):
            self.watch.out_of_memory()

    cdef Hierarchy hierarchy(self, const int32_t[::1] order):
        cdef int32_t[::1] rank_of = np.empty(self.count, np.int32)
        cdef int64_t[::1] first_arc = np.zeros(self.count + 1, np.int64)
        cdef int32_t rank, i
        for rank in range(self.count):
            rank_of[order[rank]] = rank
            first_arc[rank + 1] = first_arc[rank] + self.nodes[order[rank]].degree
        cdef Hierarchy made = Hierarchy()
        made.count, made.rank_of, made.node_of, made.first_arc = self.count, rank_of, order, first_arc
        made.arc_memory = np.empty(first_arc[self.count] * sizeof(Arc), np.uint8)
        made.arcs = <Arc *>address_of(made.arc_memory)
        cdef Arc arc
        with nogil:
            for rank in range(self.count):
                for i in range(self.nodes[order[rank]].degree):
                    arc = self.nodes[order[rank]].arcs[i]
                    arc.head, arc.middle = rank_of[arc.head], -1 if arc.middle < 0 else rank_of[arc.middle]
                    made.arcs[first_arc[rank] + i] = arc
        return made


cdef inline void set_priority(Node *node) noexcept nogil:
    node.priority = log2(1 + node.inherited) + PER_DEGREE * log2(1 + node.degree) + PER_LEVEL * node.level


cdef inline int32_t place_of(Node *node, int32_t head) noexcept nogil:
    """Where among a node's arcs the one to `head` is, or would be added."""
    cdef int32_t place = 0
    while place < node.degree and node.arcs[place].head != head:
        place += 1
    return place


cdef inline bint add_arc(Node *node, Arc arc) noexcept nogil:
    """Add an arc, or keep the shorter if there is one to its head. False if memory ran out."""
    cdef int32_t place = place_of(node, arc.head)
    if not enlarge(<void **>&node.arcs, &node.room, place + 1, sizeof(Arc)):
        return False
    if place == node.degree or arc.length < node.arcs[place].length:
        node.arcs[place] = arc
    node.degree += place == node.degree
    return True
