from libc.stdint cimport int64_t


cdef class Watch:
    cdef object progress
    cdef object error
    cdef int64_t stopped
    cdef char gap[64]    # every thread reads `stopped`, so keep it from the line that one of them writes
    cdef int64_t credit  # work left before the next look
    cdef int64_t done
    cdef int64_t total

    # Count `work`, in rough nanoseconds, and say whether to stop. Any part of a team may call it.
    cdef bint must_stop(self, int64_t work, int part) noexcept nogil
    cdef void look(self) noexcept nogil
    cdef void out_of_memory(self) noexcept nogil
    cdef int check(self) except -1


cdef inline bint need(Watch watch, bint has_memory) noexcept nogil:
    """Stop the work if memory ran out, as in `need(watch, append(...))`. Returns `has_memory`."""
    if not has_memory:
        watch.out_of_memory()
    return has_memory
