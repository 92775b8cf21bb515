cimport cython

from gridwave.grid._owner cimport Owner
from gridwave.stacks._board cimport MAX_LAYERS, Board


@cython.final
cdef class Pile(Owner):
    cdef bint counted  # whether detours count; if not there is one level, of all that can be reached
    cdef int levels
    cdef int stride  # the room for each wave, should `levels` be lowered
    cdef Board open[MAX_LAYERS + 1]  # by layer, from 1
    cdef const Board *bottom[MAX_LAYERS + 1]  # by height, the wave in the last layer; the entries at 0
    cdef Board *waves

    cdef int lay(self, int height, Board passable) noexcept nogil
    cdef int _count(self, Board *waves, int height) noexcept nogil
    cdef int _soak(self, Board *waves, int height) noexcept nogil
