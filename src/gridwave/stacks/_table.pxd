cimport cython
from libc.stdint cimport int64_t

from gridwave.grid._owner cimport Owner
from gridwave.stacks._board cimport MAX_LAYERS, Board
from gridwave.stacks._pile cimport Pile
from gridwave.stacks._plates cimport Plates


cdef enum:
    NEVER = 10000  # more detours than any walk has


cdef struct Gain:
    # A knot that added cells to the wave of a set.
    int earlier  # the gain of that set before this one, or 0
    int height
    int poses[MAX_LAYERS >> 1]


@cython.final
cdef class Table(Owner):
    cdef Plates plates
    cdef Pile pile  # for `complete`
    cdef int levels
    cdef Board *waves
    cdef int *latest  # by set, its last gain, or 0
    cdef Gain *gains  # from 1
    cdef int64_t gain_count, gain_room

    cdef const Board *wave(self, int used) noexcept nogil
    cdef int fewest(self, int used) noexcept nogil
    cdef int add(self, int used, const Board *wave, const int *knot, int height) except -1 nogil
    cdef int meet(self, const Board *wave, int rest, int budget) noexcept nogil
    cdef void complete(self, int used, int *stack, int height, int budget) noexcept nogil
    cdef void _finish(self, int used, int *stack, int height, int budget) noexcept nogil
