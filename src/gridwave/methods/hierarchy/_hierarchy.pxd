from libc.stdint cimport int32_t, int64_t

from gridwave.grid._watch cimport Watch


cdef struct Arc:
    int32_t head
    int32_t middle  # the node that a shortcut skips, or -1 on an edge of the graph
    double length


cdef struct Hub:
    int32_t node
    int32_t towards  # the head of the first arc on the way up to it
    double length


cdef struct Candidate:
    double length
    int32_t towards
    int32_t votes  # how many of the labels above have it


cdef class Hierarchy:
    # Inside, a node is known by its rank. The top has rank 0, and every arc leads up.
    cdef int32_t count
    cdef const int32_t[::1] rank_of, node_of
    cdef const int64_t[::1] first_arc  # a node's arcs end where those of the next begin
    cdef Arc *arcs
    cdef object arc_memory
    cdef const double[:, ::1] places  # on a plane, or None
    cdef int32_t labelled  # so many nodes from the top have a label
    cdef int64_t[::1] first_hub
    cdef Hub *hubs
    cdef object memory  # of the hubs, for which NumPy asks huge pages

    cdef bint add_label(self, Candidate *best, int64_t room, Watch watch) noexcept nogil


cdef inline double with_rounding(double length) noexcept nogil:
    """The most that the same steps may add up to in another order."""
    return length * (1 + 1e-14)
