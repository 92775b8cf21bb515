from libc.stdint cimport int64_t, uint64_t

from gridwave.grid.intrinsics cimport lowest_bit


cdef extern from "gridwave/methods/bfs/crossings.h" nogil:
    ctypedef struct Exits "gw_exits":
        uint64_t mask[8]
        int64_t offset[8]
        int64_t turn[8]

    int64_t *cross_avx2 "gw_cross_avx2"(
        uint64_t *tiles, const Exits *exits, int ndim, const uint64_t *front, int64_t count, int64_t *end
    )


# Some cells of one tile. Tiles are numbered in C order, and so are the 64 bits within each.
cdef struct Patch:
    int64_t tile
    uint64_t bits


# One way to take a step: the cells in `mask` go to the tile `offset` on, their bits rotated by `turn`.
cdef struct Link:
    uint64_t mask
    int64_t offset
    unsigned turn


# Gate and Jump serve listed moves, and are described in jumps.py.
cdef struct Gate:
    const uint64_t *words  # or NULL for no mask
    const Py_ssize_t *places


cdef struct Jump:
    int64_t offset
    const Link *first
    const Link *end
    Gate leaving, entering


cdef struct Axis:
    int64_t length       # cells in the grid
    int64_t stride       # between cells
    int64_t tiles        # tiles in the grid
    int64_t tile_stride  # between tiles
    int64_t side         # cells in a tile
    int bit_stride       # between cells within a tile
    uint64_t rim         # the cells of the last tile that are inside the grid
    uint64_t first_layer, last_layer  # the cells at the two ends of the grid, in the tiles that have them


# Direction 2 * axis lowers a coordinate and the next raises it. A tile's `edges` has one bit a direction,
# set where the grid ends that way.
cdef struct Tables:
    int ndim
    int connectivity       # 0 for listed moves
    bint cut_corners
    bint walled            # 8x8 or 4x4x4 tiles, with a wall at the end of every row, and guards at both ends
    int64_t tiles
    int64_t fanout         # the most tiles that one tile's cells can step to
    int64_t work           # about how many nanoseconds that takes
    int64_t batch          # how many patches to spread between two checks for Ctrl-C
    int64_t band           # how many tiles share one first coordinate
    bint skips_bands       # whether a step may go further than to the next band, as a listed move can
    Axis axes[32]
    uint64_t ragged        # the edges whose tiles stick out of the grid
    int64_t cell_offset[64]
    Link within[64]        # by direction: steps that stay in the tile
    Link across[64][2]     # by direction, and whether the tile is at that edge: steps that leave it
    Exits exits            # the same for vectors, if the tiling is walled
    uint64_t directions    # a bit for each direction of the grid
    uint64_t closed        # the directions that do not wrap around
    uint64_t can_rise[6]   # the cells that a shift by 1 << i takes one step up within the tile
    const Jump *jumps      # or NULL, unless the moves are listed
    const uint64_t *open_jumps
    int jump_words         # how many words of `open_jumps` each tile has


cdef class Tiling:
    cdef Tables tables
    cdef object memory  # of the jumps


# A walk over the tiles in order, without divisions.
cdef struct Cursor:
    int64_t origin  # the flat index of the tile's first cell
    uint64_t edges
    int64_t position[32]


cdef inline void place_on_axis(const Tables *tables, Cursor *cursor, int axis, int64_t x) noexcept nogil:
    cdef const Axis *along = &tables.axes[axis]
    cursor.origin += (x - cursor.position[axis]) * along.side * along.stride
    cursor.position[axis] = x
    cursor.edges &= ~(<uint64_t>3 << 2 * axis)
    cursor.edges |= <uint64_t>((x == 0) | (x == along.tiles - 1) << 1) << 2 * axis


cdef inline void seek(const Tables *tables, Cursor *cursor, int64_t tile) noexcept nogil:
    cdef int axis
    cursor.origin = cursor.edges = 0
    for axis in range(tables.ndim):
        cursor.position[axis] = 0
        place_on_axis(tables, cursor, axis, tile // tables.axes[axis].tile_stride)
        tile %= tables.axes[axis].tile_stride


cdef inline void advance(const Tables *tables, Cursor *cursor) noexcept nogil:
    cdef int axis = tables.ndim - 1
    if 0 < cursor.position[axis] < tables.axes[axis].tiles - 2:  # within a row, no edge changes
        cursor.position[axis] += 1
        cursor.origin += tables.axes[axis].side
        return
    while axis and cursor.position[axis] == tables.axes[axis].tiles - 1:
        place_on_axis(tables, cursor, axis, 0)
        axis -= 1
    place_on_axis(tables, cursor, axis, cursor.position[axis] + 1)


cdef inline uint64_t inside(const Tables *tables, uint64_t edges) noexcept nogil:
    """The cells of a tile on these edges that are inside the grid."""
    cdef uint64_t cells = ~<uint64_t>0
    edges &= tables.ragged
    while edges:
        cells &= tables.axes[lowest_bit(edges) >> 1].rim
        edges &= edges - 1
    return cells


cdef inline int64_t origin_of(const Tables *tables, int64_t tile) noexcept nogil:
    """The flat index of a tile's first cell."""
    cdef int64_t origin = 0
    cdef int axis
    for axis in range(tables.ndim - 1):
        origin += tile // tables.axes[axis].tile_stride * tables.axes[axis].side * tables.axes[axis].stride
        tile %= tables.axes[axis].tile_stride
    return origin + tile * tables.axes[tables.ndim - 1].side


cdef inline uint64_t outermost(const Tables *tables, int64_t tile) noexcept nogil:
    """The cells of a tile that lie on an edge of the grid."""
    cdef const Axis *along
    cdef uint64_t cells = 0
    cdef int64_t x
    cdef int axis
    for axis in range(tables.ndim):
        along = &tables.axes[axis]
        x = tile // along.tile_stride * along.side
        tile %= along.tile_stride
        cells |= along.first_layer if x == 0 else 0
        cells |= along.last_layer if x + along.side >= along.length else 0
    return cells


cdef inline Patch patch_of(const Tables *tables, int64_t cell) noexcept nogil:
    """The tile and the bit of the cell with this flat index."""
    cdef Patch patch = Patch(0, 1)
    cdef const Axis *along
    cdef int64_t x
    cdef int axis
    for axis in range(tables.ndim):
        along = &tables.axes[axis]
        x = cell // along.stride
        cell %= along.stride
        patch.tile += (x >> lowest_bit(along.side)) * along.tile_stride
        patch.bits <<= (x & (along.side - 1)) * along.bit_stride
    return patch
