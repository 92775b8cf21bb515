# Cutting a grid into tiles, which are numbered in C order.
#
# A tile is as large as fits in a window with its halo. The last on each axis takes what is left, but at least
# two halos' width, which it borrows from the one before. So windows overlap only if their tiles touch.

from libc.stdint cimport int64_t, uint32_t

from gridwave.methods.tile_sweeping._window cimport PLANE_SIDE, VOLUME_SIDE, Grid, Spots, Visit


cdef struct Axis:
    int64_t length, tiles
    int64_t last_start  # of the last tile
    int size, halo
    bint wraps


cdef struct Tiling:
    Axis axes[3]
    int64_t count


cdef inline Tiling cut_into_tiles(const Grid *grid) noexcept nogil:
    cdef Tiling tiling
    cdef Axis *axis
    cdef int i
    tiling.count = 1
    for i in range(3):
        axis = &tiling.axes[i]
        axis.length, axis.halo, axis.wraps = grid.shape[i], grid.halo[i], grid.wraps[i]
        axis.size = (<int>PLANE_SIDE if grid.axes == 2 else <int>VOLUME_SIDE) - 2 * axis.halo
        axis.tiles = (axis.length + axis.size - 1) // axis.size
        axis.last_start = max(0, min((axis.tiles - 1) * axis.size, axis.length - 2 * axis.halo))
        tiling.count *= axis.tiles
    return tiling


cdef inline int64_t start_of(const Axis *axis, int64_t index) noexcept nogil:
    return axis.length if index == axis.tiles else min(index * axis.size, axis.last_start)


cdef inline int size_of(const Axis *axis, int64_t index) noexcept nogil:
    return start_of(axis, index + 1) - start_of(axis, index)


cdef inline int64_t index_on(const Tiling *tiling, int64_t tile, int axis) noexcept nogil:
    """A tile's place among those on one axis."""
    if axis < 2:
        tile //= tiling.axes[2].tiles * (tiling.axes[1].tiles if axis == 0 else 1)
    return tile % tiling.axes[axis].tiles


cdef inline void place(const Tiling *tiling, int64_t tile, Visit *visit) noexcept nogil:
    """Tell a visit where its tile lies."""
    cdef int64_t index
    cdef int i
    for i in range(3):
        index = index_on(tiling, tile, i)
        visit.start[i], visit.size[i] = start_of(&tiling.axes[i], index), size_of(&tiling.axes[i], index)


cdef inline int64_t window_start(const Tiling *tiling, int64_t tile) noexcept nogil:
    """The flat index of the first cell of a tile's window, as if the grid had no edge."""
    cdef int64_t cell = 0
    cdef int i
    for i in range(3):
        cell *= tiling.axes[i].length
        cell += start_of(&tiling.axes[i], index_on(tiling, tile, i)) - tiling.axes[i].halo
    return cell


cdef inline int64_t locate(const Tiling *tiling, int64_t cell, Spots *spot) noexcept nogil:
    """The tile of a flat cell. Sets `spot` to the cell's place in that tile's window."""
    cdef int64_t tile = 0, stride = 1, x, index
    cdef const Axis *axis
    cdef int i
    for i in range(2, -1, -1):
        axis = &tiling.axes[i]
        x = cell % axis.length
        cell //= axis.length
        index = axis.tiles - 1 if x >= axis.last_start else x // axis.size
        spot.bits[i] = <uint32_t>1 << (x - start_of(axis, index) + axis.halo)
        tile += index * stride
        stride *= axis.tiles
    return tile


cdef inline int64_t neighbour(const Tiling *tiling, int64_t tile, int side, Spots *spots) noexcept nogil:
    """The tile on one of 27 sides. Moves `spots` from the window of `tile` to the window of that one."""
    cdef int64_t found = 0, stride = 1, index
    cdef const Axis *axis
    cdef int i
    for i in range(2, -1, -1):
        axis = &tiling.axes[i]
        index = index_on(tiling, tile, i)
        if side % 3 == 0:
            index = (index or axis.tiles) - 1
            spots.bits[i] <<= size_of(axis, index)
        elif side % 3 == 2:
            spots.bits[i] >>= size_of(axis, index)
            index = index + 1 if index + 1 < axis.tiles else 0
        found += index * stride
        stride *= axis.tiles
        side //= 3
    return found


cdef inline bint touch(const Tiling *tiling, int64_t one, int64_t other) noexcept nogil:
    cdef int64_t gap
    cdef int i
    for i in range(2, -1, -1):
        gap = index_on(tiling, one, i) - index_on(tiling, other, i)
        gap = max(gap, -gap)
        if gap > 1 and not (tiling.axes[i].wraps and gap == tiling.axes[i].tiles - 1):
            return False
    return True
