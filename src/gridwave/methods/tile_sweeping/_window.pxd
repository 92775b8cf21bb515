# window.h for Cython, and a graph in its terms.

from libc.stdint cimport int64_t, uint8_t, uint32_t

from gridwave.grid._lattice cimport Lattice
from gridwave.methods._graph cimport Graph, Layer, Steps


cdef extern from "gridwave/methods/tile_sweeping/window.h" nogil:
    enum:
        COLUMNS "GW_COLUMNS"
        MOST_ROWS "GW_MOST_ROWS"

    int window_layers "GW_LAYERS"(int axes)
    int window_rows "GW_ROWS"(int axes)
    size_t window_bytes "GW_WINDOW_BYTES"(int axes)

    ctypedef struct Marks "gw_marks":
        uint32_t columns

    ctypedef struct Grid "gw_grid":
        int axes
        int64_t shape[3]
        bint wraps[3]
        int halo[3]
        bint cut_corners
        int moves[3][5][5]
        double halves[2][3][3]
        int band_axis
        Steps steps
        const uint8_t *open
        Layer objects
        double *field
        uint32_t *ranks
        double limit

    ctypedef struct News "gw_news":
        double time
        int layer, row

    ctypedef struct Window "gw_window":
        const Grid *grid
        int64_t start[3]
        int size[3]
        News earliest
        Marks *marks[3]
        News news[27]
        uint32_t neighbours
        int64_t swept, passable
        bint has_ranks
        uint32_t disputed[MOST_ROWS]
        int64_t offsets[3][COLUMNS]

    void visit_portable "gw_visit_portable"(Window *window)
    void visit_avx2 "gw_visit_avx2"(Window *window)
    void visit_avx512 "gw_visit_avx512"(Window *window)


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
        grid.halves[abs(change[0])][abs(change[1])][abs(change[2])] = graph.steps.halves[move]
    grid.band_axis = 2 if graph.steps.band_stride == 1 else 1
    grid.cut_corners = lattice.cut_corners or lattice.count == 2 * lattice.ndim  # Face moves pass no corner.
    grid.steps, grid.open = graph.steps, graph.open
