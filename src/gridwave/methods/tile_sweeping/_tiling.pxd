# Cutting a grid into tiles, which are numbered in C order.
#
# A tile is as large as fits in a window with its halo. The last on each axis takes what is left, but at least
# two halos' width, which it borrows from the one before. So windows overlap only if their tiles touch.

from libc.stdint cimport int64_t

from gridwave.methods.tile_sweeping._window cimport COLUMNS, Grid, window_layers, window_rows


cdef struct Axis:
    int64_t length, tiles
    int64_t last_start  # The last tile starts here.
    int size, halo
    bint wraps


cdef struct Tiling:
    Axis axes[3]
    int64_t count


cdef struct Tile:
    int64_t index[3]  # This is its place among the tiles on each axis.


cdef inline Tiling cut_into_tiles(const Grid *grid) noexcept nogil:
    cdef Tiling tiling
    cdef Axis *axis
    cdef int i
    tiling.count = 1
    for i in range(3):
        axis = &tiling.axes[i]
        axis.length, axis.halo, axis.wraps = grid.shape[i], grid.halo[i], grid.wraps[i]
        axis.size = window_layers(grid.axes) if i == 0 else window_rows(grid.axes) if i == 1 else <int>COLUMNS
        axis.size -= 2 * axis.halo
        axis.tiles = (axis.length + axis.size - 1) // axis.size
        axis.last_start = max(0, min((axis.tiles - 1) * axis.size, axis.length - 2 * axis.halo))
        tiling.count *= axis.tiles
    return tiling


cdef inline int64_t start_of(const Axis *axis, int64_t index) noexcept nogil:
    return axis.length if index == axis.tiles else min(index * axis.size, axis.last_start)


cdef inline int64_t number_of(const Tiling *tiling, Tile tile) noexcept nogil:
    return (tile.index[0] * tiling.axes[1].tiles + tile.index[1]) * tiling.axes[2].tiles + tile.index[2]


cdef inline Tile numbered(const Tiling *tiling, int64_t number) noexcept nogil:
    cdef int64_t row = number // tiling.axes[2].tiles
    return Tile([row // tiling.axes[1].tiles, row % tiling.axes[1].tiles, number % tiling.axes[2].tiles])


cdef inline Tile locate(const Tiling *tiling, int64_t cell, int *in_window) noexcept nogil:
    """The tile of a flat cell. Sets `in_window` to the cell's layer, row and column in that tile's window."""
    cdef Tile tile
    cdef const Axis *axis
    cdef int64_t x
    cdef int i
    for i in range(2, -1, -1):
        axis = &tiling.axes[i]
        x = cell % axis.length
        cell //= axis.length
        tile.index[i] = axis.tiles - 1 if x >= axis.last_start else x // axis.size
        in_window[i] = x - start_of(axis, tile.index[i]) + axis.halo
    return tile


cdef inline int64_t beside(const Axis *axis, int64_t index, int change) noexcept nogil:
    """The index of the tile before or after another, as if the axis wrapped."""
    index += change
    return axis.tiles - 1 if index < 0 else 0 if index == axis.tiles else index


cdef inline Tile neighbour(const Tiling *tiling, Tile tile, int side) noexcept nogil:
    """The tile on one of 27 sides."""
    cdef int i
    for i in range(2, -1, -1):
        tile.index[i] = beside(&tiling.axes[i], tile.index[i], side % 3 - 1)
        side //= 3
    return tile


cdef inline bint touch(const Tiling *tiling, Tile one, Tile other) noexcept nogil:
    cdef int64_t gap
    cdef int i
    for i in range(3):
        gap = max(one.index[i] - other.index[i], other.index[i] - one.index[i])
        if gap > 1 and not (tiling.axes[i].wraps and gap == tiling.axes[i].tiles - 1):
            return False
    return True
