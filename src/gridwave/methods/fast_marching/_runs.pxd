from libc.stdint cimport int64_t

from gridwave.grid._owner cimport Owner
from gridwave.grid._team cimport Team
from gridwave.methods.fast_marching._medium cimport MAX_AXES


cdef enum:
    RUN = 192  # the most places of a run


cdef class Pass(Owner):
    cdef Team team
    cdef int ndim
    cdef int64_t shape[MAX_AXES]
    cdef int64_t taken, stop  # in runs

    cdef int run(self, Team team, shape, int64_t first, int64_t last) except -1
    cdef void take_runs(self, int part) noexcept nogil
    cdef void do_run(self, const int64_t *index, int count, int part) noexcept nogil
