cimport cython
from libc.stdint cimport uint64_t

from gridwave.grid._owner cimport Owner
from gridwave.stacks._board cimport MAX_CELLS, Board
from gridwave.stacks._plates cimport Plates


cdef struct Room:
    Board cells
    int top


cdef struct RoomList:
    int count
    Room rooms[MAX_CELLS >> 1]  # rooms share no cell, and each has at least two


@cython.final
cdef class Rooms(Owner):
    cdef Plates plates
    cdef RoomList *alone  # by pose, its rooms with no layer above
    cdef RoomList *laid  # by height

    cdef void lay(self, int height, int pose) noexcept nogil
    cdef uint64_t poses_under(self, int height, int top) noexcept nogil
    cdef bint has_loop(self, int height, int top, Board below, Board ways_down, Board known) noexcept nogil
