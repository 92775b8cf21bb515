from libc.stdint cimport int64_t

from gridwave.grid._owner cimport Owner
from gridwave.grid._team cimport Team
from gridwave.methods._queues cimport Cells
from gridwave.methods.fast_marching._front cimport Front, Worker
from gridwave.methods.fast_marching._mesh cimport Mesh
from gridwave.methods.fast_marching._tiles cimport Tile


cdef class March(Owner):
    cdef Front front
    cdef object held     # keeps the memory of the front's pointers
    cdef Team team
    cdef Worker *workers
    cdef int worker_count
    cdef Tile *tiles
    cdef Tile seeds      # its list holds the first tasks
    cdef Cells pending   # the tiles that tasks wait for
    cdef Cells chosen    # those whose turn it is
    cdef Cells surveyed  # those that have been, or are about to be
    cdef const int64_t *listed  # the tiles that the threads are working on
    cdef int64_t listed_count, handed_out


cdef void note(March march, bint has_room) noexcept nogil
cdef bint must_stop(March march, int64_t work) noexcept nogil
cdef int64_t vertex_of(const Mesh *mesh, int64_t cell, const int64_t *spot, int *piece) noexcept nogil
cdef void survey_round(March march, const int64_t[::1] cells, const int64_t *spot) noexcept nogil
