from libc.stdint cimport int64_t

from gridwave.methods.fast_marching._buckets cimport Queue
from gridwave.methods.fast_marching._front cimport Front
from gridwave.methods.fast_marching._tiles cimport Tile, Tiling


# Returns how many rays it took from the queue.
cdef int64_t take_turn(
    Front *front, Queue *queue, const Tiling *tiling, Tile *tile, int64_t number
) noexcept nogil
