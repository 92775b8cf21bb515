# While a wave runs, the field says everything about a cell:
#   NaN            blocked; no offer compares below it
#   inf            not reached yet
#   sign bit set   in the front: the neighbours have not heard of this time yet
#   otherwise      relaxed at this time, or parked with it
#
# An entry of the front is a flat cell with a clearance in its top byte. Clearance c says that all
# cells fewer than c steps away are off the grid's edges and this share's to relax. A cell hands c - 1
# down to its neighbours, so coordinates are worked out only when that runs down to 0.

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t

from gridwave.grid._lattice cimport Lattice
from gridwave.grid._owner cimport Owner
from gridwave.methods._graph cimport Graph, Layer
from gridwave.methods._queues cimport Cells


cdef extern from "gridwave/methods/delta_stepping/sift.h" nogil:
    enum:
        CELL_BITS "GW_CELL_BITS"
    const int64_t CELL_MASK "GW_CELL_MASK"

    ctypedef struct Sieve "gw_sieve":
        const double *field
        double threshold, horizon, least
        int64_t *ready
        int64_t *waiting
        int64_t *others

    void sift "gw_sift"(Sieve *sieve, const int64_t *entries, int count)
    void sift_fours "gw_sift_fours"(Sieve *sieve, const int64_t *entries, int count)


cdef extern from "gridwave/methods/delta_stepping/relax.h" nogil:
    enum:
        BATCH "GW_BATCH"
        MAX_ROWS "GW_MAX_ROWS"

    ctypedef struct Block "gw_block":
        double halves[MAX_ROWS][4]
        int64_t offsets[3 * MAX_ROWS]
        int shorter[MAX_ROWS][2]
        int rows
        int cut_corners
        Layer cost
        double *field
        uint32_t *ranks

    int64_t *relax_rows "gw_relax_rows"(
        const Block *block, const int64_t *entries, int count, int64_t *out, int64_t *reached, uint8_t *ties
    )


@cython.final
cdef class Share(Owner):
    cdef Graph graph
    cdef Lattice lattice
    cdef double *field
    cdef uint32_t *ranks  # of the seed that each time is from, or NULL
    cdef Block block  # it has no rows if the vector code cannot be used
    cdef int64_t *found

    # It may relax the cells whose coordinate on `axis` is from `low` to `high`, both included.
    cdef int axis
    cdef int64_t low, high
    cdef double threshold  # cells up to this time are relaxed in this round
    cdef double horizon    # cells past this time leave the front

    cdef Cells front
    cdef int64_t cursor    # how much of `front` this round has been through
    cdef Cells following   # the next round's front
    cdef Cells handed      # cells past the horizon, or not this share's to relax
    cdef Cells disputed    # for _ties.pyx

    cdef double least         # of the times in this round's front
    cdef double typical_step  # a running median of the relaxed cells' shortest moves, zeros aside
    cdef int sampled_move
    cdef int64_t reached, relaxed  # in this round; the first is counted only if the graph is uneven
    cdef int64_t looked            # at so many cells, in the last call of `work`
    cdef bint out_of_memory
    cdef char gap[128]  # This keeps the counters off the cache lines of the next thread's share.

    cdef void confine(self, int axis, int64_t low, int64_t high) noexcept nogil
    cdef void begin_round(self, double threshold, double horizon) noexcept nogil
    cdef void work(self) noexcept nogil
    cdef int sort(self, int count, int64_t *ready) noexcept nogil
    cdef int64_t clearance(self, int64_t cell) noexcept nogil
    cdef void relax(self, int64_t entry) noexcept nogil
    cdef void tie(self, int64_t target, uint32_t rank) noexcept nogil
    cdef void sample_step(self, int64_t cell) noexcept nogil
