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


cdef inline void gather_runs(
    const int64_t *offset, uint8_t *packed, const uint8_t *corner, int run
) noexcept nogil:
    cdef int i
    for i in range(64 // run):
        memcpy(packed + i * run, corner + offset[i * run], run)


cdef inline void gather(
    const Tables *tables, uint8_t *packed, const uint8_t *grid, int64_t origin, uint64_t cells
) noexcept nogil:
    """Copy the `cells` of the tile at `origin` from `grid` to `packed`."""
    cdef int64_t run = tables.axes[tables.ndim - 1].side
    if ~cells:
        while cells:
            packed[lowest_bit(cells)] = grid[origin + tables.cell_offset[lowest_bit(cells)]]
            cells &= cells - 1
    elif run == 1:
        gather_runs(tables.cell_offset, packed, grid + origin, 1)
    elif run == 2:
        gather_runs(tables.cell_offset, packed, grid + origin, 2)
    elif run == 4:
        gather_runs(tables.cell_offset, packed, grid + origin, 4)
    else:
        gather_runs(tables.cell_offset, packed, grid + origin, 8)


cdef inline void scatter_runs(
    const int64_t *offset, const Item *packed, Item *corner, int run
) noexcept nogil:
    cdef int i
    for i in range(64 // run):
        memcpy(corner + offset[i * run], packed + i * run, run * sizeof(Item))


cdef inline void scatter(
    const Tables *tables, const Item *packed, Item *grid, int64_t origin, uint64_t cells
) noexcept nogil:
    """Copy the `cells` of the tile at `origin` from `packed` to `grid`."""
    cdef int64_t run = tables.axes[tables.ndim - 1].side
    if ~cells:
        while cells:
            grid[origin + tables.cell_offset[lowest_bit(cells)]] = packed[lowest_bit(cells)]
            cells &= cells - 1
    elif run == 1:
        scatter_runs(tables.cell_offset, packed, grid + origin, 1)
    elif run == 2:
        scatter_runs(tables.cell_offset, packed, grid + origin, 2)
    elif run == 4:
        scatter_runs(tables.cell_offset, packed, grid + origin, 4)
    else:
        scatter_runs(tables.cell_offset, packed, grid + origin, 8)
