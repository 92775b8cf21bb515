from libc.stdint cimport uint8_t, uint64_t

from gridwave.grid._owner cimport Owner
from gridwave.stacks._board cimport MAX_CELLS, MAX_LAYERS, Board


cdef enum:
    MAX_POSES = 4 * MAX_LAYERS


cdef struct Pose:
    Board open
    int kind
    int turn  # of the first plate of that kind
    int twin  # the pose that is half a turn away
    int step  # what a plate of that kind adds to the number of a set


cdef struct PlateSet:
    uint64_t spare  # the poses of the plates that are not in the set, a bit for each
    int size


cdef class Plates(Owner):
    cdef readonly int layers, side
    cdef int kind_count, pose_count
    cdef int everything  # the number of the set of all plates
    cdef Pose poses[MAX_POSES]
    cdef PlateSet *sets
    cdef int copies[MAX_LAYERS]  # by kind
    cdef uint64_t poses_of[MAX_LAYERS]  # by kind
    cdef int pose_of[MAX_LAYERS]  # by plate, as it was given
    cdef uint64_t open_at[MAX_CELLS]  # by bit of a board, the poses that are open there

    cdef void _add_plate(self, int plate, const uint8_t[:, :, ::1] cells) noexcept
    cdef void _number_sets(self) except *
    cdef void _index_cells(self) noexcept
    cdef uint64_t open_in(self, Board cells, int least) noexcept nogil
    cdef tuple order_and_turns(self, const int *stack)
