from libc.stdint cimport int64_t

from gridwave.methods.fast_marching._front cimport Front, Worker
from gridwave.methods.fast_marching._tiles cimport Tile


cdef double span_of(const Front *front, const Tile *tile) noexcept nogil
cdef void put_off_all(Worker *worker, Tile *tile) noexcept nogil
cdef int64_t take_turn(const Front *front, Worker *worker, Tile *tile, int64_t number) noexcept nogil
