# Copying one tile between the grid's rows and 64 consecutive items. A whole tile goes run by run, where
# a run is its part of one row; giving each common length its own loop makes a run a single move.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy

from gridwave.grid._buffers cimport Item
from gridwave.grid.intrinsics cimport lowest_bit
from gridwave.methods.bfs._tiling cimport Tables

ctypedef void (*Stamper)(
    uint16_t *stamps, const uint64_t *patches, int64_t count, uint16_t stamp
) noexcept nogil

cdef extern from "gridwave/methods/bfs/tiles.h" nogil:
    uint64_t nonzero_bits "gw_nonzero_bits"(const uint8_t *bytes, int level)
    Stamper stamper_for "gw_stamper_for"(int level)
    void read_stamps_avx2 "gw_read_stamps_avx2"(
        int32_t *values, const uint16_t *stamps, uint64_t reached, int32_t least, int32_t blank
    )


cdef enum Direction:  # Each caller gives a constant, so no test of it is left in the compiled loops.
    FROM_GRID
    TO_GRID


cdef inline void copy_run(Item *packed, Item *grid, int run, Direction direction) noexcept nogil:
    if direction == TO_GRID:
        memcpy(grid, packed, run * sizeof(Item))
    else:
        memcpy(packed, grid, run * sizeof(Item))


cdef inline void copy_runs(
    const int64_t *offset, Item *packed, Item *corner, int run, Direction direction
) noexcept nogil:
    cdef int i
    for i in range(64 // run):
        copy_run(packed + i * run, corner + offset[i * run], run, direction)


cdef inline void copy_tile(
    const Tables *tables, Item *packed, Item *corner, uint64_t cells, Direction direction
) noexcept nogil:
    """Copy the `cells` of a tile between `packed` and the grid, in which its first cell is at `corner`."""
    cdef int64_t run = tables.axes[tables.ndim - 1].side
    if ~cells:
        while cells:
            copy_run(packed + lowest_bit(cells), corner + tables.cell_offset[lowest_bit(cells)], 1, direction)
            cells &= cells - 1
    elif run == 1:
        copy_runs(tables.cell_offset, packed, corner, 1, direction)
    elif run == 2:
        copy_runs(tables.cell_offset, packed, corner, 2, direction)
    elif run == 4:
        copy_runs(tables.cell_offset, packed, corner, 4, direction)
    else:
        copy_runs(tables.cell_offset, packed, corner, 8, direction)
