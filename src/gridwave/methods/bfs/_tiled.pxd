from libc.stdint cimport int64_t, uint64_t

from gridwave.grid._team cimport Team
from gridwave.grid._watch cimport Watch
from gridwave.methods.bfs._tiling cimport Tables, Tiling


cdef struct Tile:
    uint64_t open      # passable, and not yet reached
    uint64_t incoming  # the open cells that the next step will reach


# The grid as bits, which is all that a step reads and writes.
cdef struct Bitmap:
    const Tables *tables
    Tile *tiles
    uint64_t *passable  # one word for each tile
    uint64_t *edges     # for each tile, the sides of the grid that it lies on; NULL in a walled tiling


cdef class TiledMask:
    cdef Bitmap bitmap
    cdef Tiling tiling
    cdef Team team
    cdef readonly Watch watch
    cdef int vector_level
    cdef object memory

    cdef int parts_for(self, int64_t tiles) noexcept nogil


cdef enum:
    TILES_BETWEEN_CHECKS = 4096
