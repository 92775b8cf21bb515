from libc.stdint cimport int64_t

from gridwave.grid._owner cimport Owner
from gridwave.methods.bfs._tiled cimport TiledMask
from gridwave.methods.bfs._recorder cimport Recorder
from gridwave.methods.bfs._front cimport Patches, Touched
from gridwave.methods.bfs._spread cimport Fence


cdef struct Slab:
    Fence range  # the tiles that it owns
    Touched touched
    Patches front
    # Patches that can step out of the range: seams[step & 1][end], where end 0 is the low one.
    Patches seams[2][2]
    int64_t patches  # in the last front
    int64_t cells    # in the last front, for progress
    char gap[64]     # keeps two slabs out of one cache line


cdef class Slabs(Owner):
    cdef TiledMask tiled
    cdef Recorder recorder
    cdef Slab *slabs
    cdef int count  # in use
    cdef int64_t value

    cdef int worth(self, int64_t touched) noexcept nogil
    cdef void divide(self, const Touched *touched, int count) noexcept nogil
    cdef int64_t step(self, int64_t value, Touched *loose) noexcept nogil
    cdef void collect(self, Touched *touched) noexcept nogil
