"""Give each cell the least rank among the seeds that reach it first, by deleting and deriving again.

A step is tight if its cell's time plus the step is just its target's time. A cell's right rank is the least
among the seeds from which tight steps lead to it, which depends on the times alone, and so on no order.

In the wave a rank rides along with each better time, and the target of a tight step between two ranks is
noted as disputed. So a rank can be wrong only at a disputed cell or downstream of one, in two ways:
  - too large, because the better rank came second;
  - without support, because the cell that gave it was lowered by another seed, and rounding lost the gain.
So first erase each rank that no earlier neighbour supports, with all that lies downstream under that rank.
Then flood from the disputed and the erased cells, least rank first, so that the flood passes a cell once.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport UINT32_MAX, int64_t, uint32_t

from gridwave.grid._lattice cimport find_neighbours
from gridwave.grid._owner cimport Owner
from gridwave.grid._watch cimport Watch, need
from gridwave.methods._graph cimport Graph, step_time
from gridwave.methods._queues cimport Cells, Heap, Keyed, append, pop, push


def settle_ties(Graph graph, const double[::1] field, uint32_t[::1] ranks, const int64_t[::1] disputed):
    cdef Ties ties = Ties(graph, field, ranks)
    cdef int64_t i
    with nogil:
        for i in range(disputed.shape[0]):
            if ties.lacks_support(disputed[i]):
                ties.erase(disputed[i])
        for i in range(disputed.shape[0]):
            ties.pull(disputed[i])
        for i in range(ties.erased.count):
            ties.pull(ties.erased.items[i])
        ties.flood()
    ties.watch.check()


def flood_ranks(
    Graph graph,
    const double[::1] field,
    uint32_t[::1] ranks,
    const int64_t[::1] cells,
    const uint32_t[::1] offers,
):
    """Offer ranks to cells, and pass those that are lower on along the tight steps."""
    cdef Ties ties = Ties(graph, field, ranks)
    cdef int64_t i
    with nogil:
        for i in range(cells.shape[0]):
            need(ties.watch, push(&ties.lowered, offers[i], cells[i]))
        ties.flood()
    ties.watch.check()


@cython.final
cdef class Ties(Owner):
    cdef Graph graph
    cdef const double *field
    cdef uint32_t *ranks  # UINT32_MAX where erased
    cdef Watch watch
    cdef int64_t *found
    cdef Cells erased, stack
    cdef Heap lowered  # cells whose rank has dropped, by that rank

    def __cinit__(self, Graph graph, const double[::1] field, uint32_t[::1] ranks):
        self.graph, self.field, self.ranks, self.watch = graph, &field[0], &ranks[0], Watch(None)
        self.found = <int64_t *>self.allocate(graph.lattice.count, sizeof(int64_t))
        self.own(&self.erased.items)
        self.own(&self.stack.items)
        self.own(&self.lowered.items)

    cdef int tight_neighbours(self, int64_t cell, bint upstream) noexcept nogil:
        """List them at the start of `found`, and return how many. There are none once the work must stop."""
        cdef int move, forward, count = 0
        cdef int64_t other, early, late
        cdef double step
        if self.watch.must_stop(8 * self.graph.lattice.count, 0):
            return 0
        find_neighbours(self.graph.lattice, self.graph.open, cell, self.found)
        for move in range(self.graph.lattice.count):
            other = self.found[move]
            early, late = (other, cell) if upstream else (cell, other)
            if other >= 0 and self.field[early] <= self.field[late] < INFINITY:
                forward = self.graph.opposite[move] if upstream else move
                step = step_time(&self.graph.steps, early, late, forward)
                self.found[count] = other
                count += self.field[early] + step == self.field[late]
        return count

    cdef bint lacks_support(self, int64_t cell) noexcept nogil:
        """Neighbours of the same time do not count, as they might only support each other."""
        cdef int i
        if not 0 < self.field[cell] < INFINITY or self.ranks[cell] == UINT32_MAX:
            return False
        for i in range(self.tight_neighbours(cell, True)):
            if self.ranks[self.found[i]] == self.ranks[cell] and self.field[self.found[i]] < self.field[cell]:
                return False
        return True

    cdef void erase(self, int64_t cell) noexcept nogil:
        cdef uint32_t rank = self.ranks[cell]
        cdef int64_t done = self.erased.count
        cdef int i
        self.relabel(cell, UINT32_MAX, &self.erased)
        while done < self.erased.count:
            for i in range(self.tight_neighbours(self.erased.items[done], False)):
                if self.ranks[self.found[i]] == rank:
                    self.relabel(self.found[i], UINT32_MAX, &self.erased)
            done += 1

    cdef void pull(self, int64_t cell) noexcept nogil:
        cdef uint32_t rank = self.ranks[cell]
        cdef int i
        for i in range(self.tight_neighbours(cell, True)):
            rank = min(rank, self.ranks[self.found[i]])
        if rank < self.ranks[cell]:
            need(self.watch, push(&self.lowered, rank, cell))

    cdef void flood(self) noexcept nogil:
        cdef Keyed first
        cdef uint32_t rank
        cdef int i
        while self.lowered.count:
            first = pop(&self.lowered)
            rank = <uint32_t>first.key
            if rank < self.ranks[first.cell]:
                self.relabel(first.cell, rank, &self.stack)
            while self.stack.count:
                self.stack.count -= 1
                for i in range(self.tight_neighbours(self.stack.items[self.stack.count], False)):
                    if rank < self.ranks[self.found[i]]:
                        self.relabel(self.found[i], rank, &self.stack)

    cdef inline void relabel(self, int64_t cell, uint32_t rank, Cells *changed) noexcept nogil:
        self.ranks[cell] = rank
        need(self.watch, append(changed, cell))
