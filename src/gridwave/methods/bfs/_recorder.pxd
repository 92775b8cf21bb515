from libc.stdint cimport int64_t, uint16_t

from gridwave.grid._owner cimport Owner
from gridwave.methods.bfs._tiled cimport TiledMask
from gridwave.methods.bfs._runs cimport Stamper
from gridwave.methods.bfs._tiling cimport Patch


cdef enum:
    STAMP_VALUES = 65536


cdef class Recorder(Owner):
    cdef TiledMask tiled
    cdef object array
    cdef char *cells
    cdef int itemsize
    cdef int64_t blank    # the value of a cell that is not reached
    cdef int64_t least    # a stamp is a cell's value less this, in 16 bits
    cdef uint16_t *stamps  # NULL once the array is written
    cdef void *own_stamps  # their memory, if it is not the array's
    cdef Stamper stamper

    # Give the cells of these patches a value. Threads may record in different tiles at once.
    cdef void record(self, const Patch *patches, int64_t count, int64_t value) noexcept nogil
    # The same for several thin fronts: patches[ends[i - 1]:ends[i]], never empty, get `value + i`.
    cdef void record_steps(
        self, const Patch *patches, const int64_t *ends, int steps, int64_t value
    ) noexcept nogil
    # Write the array from the stamps. Later values go straight to the array, and may be of any size.
    cdef void write_out(self) noexcept nogil
    cdef void write_tiles(self, int64_t first, int64_t end) noexcept nogil
    cdef void move_stamps(self, int64_t tiles) noexcept nogil
