# window.h for Cython, and a graph in its terms.

from libc.stdint cimport int64_t, uint8_t, uint32_t

from gridwave.grid._lattice cimport Lattice
from gridwave.methods._graph cimport Graph, Steps


cdef extern from "gridwave/methods/tile_sweeping/window.h" nogil:
    enum:
        PLANE_SIDE "GW_PLANE_SIDE"
        VOLUME_SIDE "GW_VOLUME_SIDE"
        PLANE_BYTES "GW_PLANE_BYTES"
        VOLUME_BYTES "GW_VOLUME_BYTES"
        SLOPE_BYTES "GW_SLOPE_BYTES"
        NO_SIDE "GW_NO_SIDE"
        ONE_SIDE "GW_ONE_SIDE"
        BOTH_SIDES "GW_BOTH_SIDES"

    ctypedef struct Grid "gw_grid":
        int axes
        int64_t shape[3]
        bint wraps[3]
        int halo[3]
        int corner_rule
        int moves[3][5][5]
        int band_axis
        Steps steps
        const uint8_t *open
        double *field
        uint32_t *ranks
        double limit

    ctypedef struct Spots "gw_spots":
        uint32_t bits[3]

    ctypedef struct News "gw_news":
        double least
        Spots spots

    ctypedef struct Visit "gw_visit":
        int64_t start[3]
        int size[3]
        Spots lowered
        bint has_upcoming
        int64_t upcoming
        void *memory
        News news[27]
        uint32_t neighbours
        int64_t *disputed
        int disputes
        int64_t swept, reached

    void visit_portable "gw_visit_portable"(const Grid *grid, Visit *visit)
    void visit_avx2 "gw_visit_avx2"(const Grid *grid, Visit *visit)
    void visit_avx512 "gw_visit_avx512"(const Grid *grid, Visit *visit)


cdef inline void describe(Grid *grid, Graph graph) noexcept:
    """Fill in all that a graph says, in a grid of zeros."""
    cdef Lattice lattice = graph.lattice
    cdef int first = 3 - lattice.ndim, axis, move
    cdef int change[3]
    grid.axes, grid.shape[0], change[0] = lattice.ndim, 1, 0
    for axis in range(lattice.ndim):
        grid.shape[first + axis], grid.halo[first + axis] = lattice.shape[axis], lattice.reach[axis]
        grid.wraps[first + axis] = not lattice.closed >> 2 * axis & 1
    for move in range(lattice.count):
        for axis in range(lattice.ndim):
            change[first + axis] = lattice.moves[move].change[axis]
        grid.moves[1 + change[0]][2 + change[1]][2 + change[2]] = move
    grid.corner_rule = NO_SIDE if lattice.cut_corners else ONE_SIDE if lattice.has_long_moves else BOTH_SIDES
    grid.band_axis = 2 if graph.steps.band_stride == 1 else 1
    grid.steps, grid.open = graph.steps, graph.open


cdef inline int window_bytes(const Grid *grid) noexcept:
    if grid.axes == 3:
        return VOLUME_BYTES
    return PLANE_BYTES + (SLOPE_BYTES if grid.steps.elevation.values or grid.steps.factors else 0)
