from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t, uint64_t

from gridwave.grid._watch cimport Watch
from gridwave.methods._graph cimport Graph


cdef class LandmarkTable:
    cdef Graph graph
    cdef uint64_t[::1] ranks  # the arrays below have an item for each passable cell
    cdef uint32_t[::1] moves  # a bit for each that walls allow; 0 where the lattice has to be asked
    cdef readonly int32_t[::1] regions  # no way leads from one to another
    cdef readonly int32_t region_count

    # See `Potentials`.
    cdef const uint16_t[:, ::1] rows
    cdef double quantum
    cdef int slack
    cdef bint is_directed

    cdef void join_neighbours(self, int64_t *found, Watch watch) noexcept nogil
