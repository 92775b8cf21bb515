from libc.stdint cimport int64_t, uint64_t

from gridwave.grid._owner cimport Owner
from gridwave.methods.bfs._tiled cimport TiledMask
from gridwave.methods.bfs._recorder cimport Recorder
from gridwave.methods.bfs._front cimport Patches


cdef extern from "gridwave/methods/bfs/bottom_up.h" nogil:
    enum:
        BUNDLE "GW_BUNDLE"

    ctypedef struct Pull "gw_pull":
        uint64_t mask
        uint64_t edge
        uint64_t at
        int64_t offset
        unsigned left
        unsigned right

    ctypedef struct Bundle "gw_bundle":
        uint64_t edges
        uint64_t varying
        uint64_t open

    ctypedef void (*PullBundle "gw_puller")(
        uint64_t *offers, const uint64_t *front, const uint64_t *edges, const Bundle *bundle,
        const uint64_t *can_rise, const Pull *pulls, int count
    ) noexcept nogil
    PullBundle puller_for "gw_puller_for"(int level)


cdef class BottomUp(Owner):
    cdef TiledMask tiled
    cdef Recorder recorder
    cdef PullBundle pull_bundle  # NULL if no step goes bottom-up
    cdef Pull pulls[128]
    cdef int count
    cdef int64_t guard
    cdef Bundle *bundles
    cdef uint64_t *memory
    cdef uint64_t *front         # one word for each tile
    cdef uint64_t *following
    cdef int parts
    cdef int64_t value           # the number of the current step
    cdef int64_t patches, cells  # how many that step has reached

    cdef bint pays(self, int64_t patches) noexcept nogil
    cdef bint lay_out(self) noexcept nogil
    cdef bint take(self, const Patches *front) noexcept nogil
    cdef int64_t step(self, int64_t value) noexcept nogil
    cdef void give(self, Patches *front) noexcept nogil
