# One step of a wave from one patch: its cells are shifted each way, and offered to the tile they land in.

from libc.stdint cimport int64_t, uint64_t

from gridwave.grid.intrinsics cimport lowest_bit, rotate_left
from gridwave.methods.bfs._tiled cimport Bitmap, Tile
from gridwave.methods.bfs._tiling cimport Tables, Link, Patch, cross_avx2


# A fence keeps a thread to its own tiles, [first, first + span). `end` is the end of its list of offers.
cdef struct Fence:
    int64_t first
    uint64_t span
    int64_t *end


# Offers are appended to a list, of which these functions take and return the end.
ctypedef fused Entry:
    int64_t  # a wide front: cells gather in `incoming`, and each tile that gets some is listed once
    Fence    # the same, where other threads own the other tiles
    Patch    # a thin front: a plain queue, in which cells are reached as they are offered


cdef inline int64_t *gather_offer(Tile *tiles, int64_t tile, uint64_t bits, int64_t *end) noexcept nogil:
    """Add to a tile's incoming cells. To avoid a branch, it is always listed, and kept only if it is new."""
    cdef uint64_t before = tiles[tile].incoming, after = before | (bits & tiles[tile].open)
    tiles[tile].incoming = after
    end[0] = tile
    return end + (after - 1 < before - 1)  # unsigned, so true only if it was 0 and is no longer


cdef inline bint is_within(const Fence *fence, int64_t tile) noexcept nogil:
    return <uint64_t>(tile - fence.first) < fence.span


cdef inline Entry *offer(Tile *tiles, int64_t tile, uint64_t bits, Entry *end) noexcept nogil:
    if Entry is Patch:
        if bits and bits & tiles[tile].open:
            end[0] = Patch(tile, bits & tiles[tile].open)
            tiles[tile].open &= ~bits
            end += 1
    elif Entry is Fence:
        if is_within(end, tile):
            end.end = gather_offer(tiles, tile, bits, end.end)
    else:
        end = gather_offer(tiles, tile, bits, end)
    return end


cdef inline uint64_t within_square(uint64_t bits) noexcept nogil:
    """The face neighbours in the same tile, where cell (y, x) is bit 8 * y + x."""
    cdef uint64_t sideways = 0x7f7f7f7f7f7f7f7fULL
    return (bits & sideways) << 1 | bits >> 1 & sideways | bits << 8 | bits >> 8


cdef inline uint64_t within_cube(uint64_t bits) noexcept nogil:
    """The same where cell (z, y, x) is bit 16 * z + 4 * y + x."""
    cdef uint64_t x = 0x7777777777777777ULL, y = 0x0fff0fff0fff0fffULL
    return (bits & x) << 1 | bits >> 1 & x | (bits & y) << 4 | bits >> 4 & y | bits << 16 | bits >> 16


cdef inline Entry *spread_square(Tile *tiles, int64_t row, Patch patch, Entry *end) noexcept nogil:
    """Offer the face neighbours of an 8x8 patch. A step off the grid lands on padding or on a guard."""
    cdef uint64_t left = 0x0101010101010101ULL, bits = patch.bits
    end = offer(tiles, patch.tile - row, bits << 56, end)
    end = offer(tiles, patch.tile - 1, (bits & left) << 7, end)
    end = offer(tiles, patch.tile, within_square(bits), end)
    end = offer(tiles, patch.tile + 1, bits >> 7 & left, end)
    return offer(tiles, patch.tile + row, bits >> 56, end)


cdef inline Entry *spread_cube(
    Tile *tiles, int64_t plane, int64_t row, Patch patch, Entry *end
) noexcept nogil:
    cdef uint64_t left = 0x1111111111111111ULL, back = 0x000f000f000f000fULL, bits = patch.bits
    end = offer(tiles, patch.tile - plane, bits << 48, end)
    end = offer(tiles, patch.tile - row, (bits & back) << 12, end)
    end = offer(tiles, patch.tile - 1, (bits & left) << 3, end)
    end = offer(tiles, patch.tile, within_cube(bits), end)
    end = offer(tiles, patch.tile + 1, bits >> 3 & left, end)
    end = offer(tiles, patch.tile + row, bits >> 12 & back, end)
    return offer(tiles, patch.tile + plane, bits >> 48, end)


cdef inline int64_t *spread_in_vectors(
    const Tables *tables, Tile *tiles, const Patch *front, int64_t count, int64_t *end
) noexcept nogil:
    """Do what `spread_square` or `spread_cube` does, for a whole front and with AVX2."""
    cdef int64_t i
    if tables.ndim == 2:
        for i in range(count):
            end = gather_offer(tiles, front[i].tile, within_square(front[i].bits), end)
    else:
        for i in range(count):
            end = gather_offer(tiles, front[i].tile, within_cube(front[i].bits), end)
    return cross_avx2(<uint64_t *>tiles, &tables.exits, tables.ndim, <const uint64_t *>front, count, end)


cdef inline uint64_t follow(const Link *link, uint64_t bits) noexcept nogil:
    return rotate_left(bits & link.mask, link.turn)


cdef inline const Link *exit_of(const Tables *tables, uint64_t edges, int direction) noexcept nogil:
    return &tables.across[direction][edges >> direction & 1]


cdef inline Entry *spread_linked(const Bitmap *bitmap, Patch patch, Entry *end) noexcept nogil:
    """Offer a patch's face neighbours in any tiling, by its tables of links."""
    cdef const Tables *tables = bitmap.tables
    cdef uint64_t edges = bitmap.edges[patch.tile], within = 0
    cdef uint64_t directions = tables.directions & ~(edges & tables.closed)
    cdef Tile *tiles = bitmap.tiles
    cdef const Link *link
    cdef int i
    for i in range(6):
        within |= (patch.bits & tables.can_rise[i]) << (1 << i)
        within |= (patch.bits >> (1 << i)) & tables.can_rise[i]
    end = offer(tiles, patch.tile, within, end)
    while directions:
        link = exit_of(tables, edges, lowest_bit(directions))
        end = offer(tiles, patch.tile + link.offset, follow(link, patch.bits), end)
        directions &= directions - 1
    return end


cdef inline Entry *spread_faces(
    const Bitmap *bitmap, const Patch *front, int64_t count, Entry *end
) noexcept nogil:
    cdef const Tables *tables = bitmap.tables
    cdef Tile *tiles = bitmap.tiles
    cdef int64_t i, first = tables.axes[0].tile_stride, second = tables.axes[1].tile_stride
    if not tables.walled:
        for i in range(count):
            end = spread_linked(bitmap, front[i], end)
    elif tables.ndim == 2:
        for i in range(count):
            end = spread_square(tiles, first, front[i], end)
    else:
        for i in range(count):
            end = spread_cube(tiles, first, second, front[i], end)
    return end
