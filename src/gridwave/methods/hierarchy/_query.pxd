from libc.stdint cimport int32_t, int64_t, uint32_t

from gridwave.grid._owner cimport Owner
from gridwave.methods._queues cimport Cells, Heap
from gridwave.methods.hierarchy._hierarchy cimport Hierarchy, Hub


cdef struct Mark:
    double length
    int32_t before  # the node from which it was reached, or -1 if it was offered
    uint32_t query  # a mark from an earlier query counts for nothing


cdef class Query(Owner):
    cdef Hierarchy hierarchy
    cdef uint32_t number
    cdef object arrays      # keeps the memory of `marks` and `to_hub`
    cdef Mark *marks[2]     # for the side of the start, 0, and that of the goal, 1
    cdef Cells entries[2]   # the labelled nodes that each side has reached
    cdef Heap heap          # the others, each as 2 * node + side
    cdef double *to_hub     # from one side; infinite between queries
    cdef double ends[2][2]  # where each side begins, for the caller to set if the nodes have places
    cdef double best
    cdef int32_t top        # of the best way, or -1
    cdef bint top_is_hub
    cdef Cells pending      # the nodes that `trace` has yet to go to, the next one last
    cdef Cells way          # the nodes of the best way, from the start's side, after `trace`
    cdef int64_t work       # of all queries, in rough nanoseconds
    cdef bint out_of_memory  # since `begin`; then no answer counts

    cdef void begin(self) noexcept nogil
    cdef void offer(self, int side, int32_t node, double length) noexcept nogil
    cdef double meet(self, double limit) noexcept nogil
    cdef void trace(self) noexcept nogil

    cdef void reach(self, int side, int32_t node, int32_t before, double length) noexcept nogil
    cdef void climb(self, int side, int32_t node, double key) noexcept nogil
    cdef double estimate(self, int side, int32_t node) noexcept nogil
    cdef bint keep_near_entries(self, int side) noexcept nogil
    cdef void join_labels(self) noexcept nogil
    cdef Hub *top_in_label(self, int32_t node) noexcept nogil
    cdef void trace_side(self, int side) noexcept nogil
    cdef void add(self, Cells *nodes, int32_t node) noexcept nogil
