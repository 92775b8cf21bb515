"""One step of a wave whose steps may change several axes.

A diagonal step is at most one shift along each axis in turn, whatever lies in between. So a patch is
shifted along the first axis, each resulting patch along the second, and so on; only where the cells end
up are they offered.
"""

from libc.stdint cimport int64_t, uint64_t

from gridwave.grid.intrinsics cimport rotate_left
from gridwave.methods.bfs._spread cimport exit_of, follow, is_within, offer
from gridwave.methods.bfs._tiling cimport Tables, Link


cdef void spread_diagonals(const Bitmap *bitmap, const Patch *front, int64_t count, Fence *to) noexcept nogil:
    cdef int[32] taken
    cdef int64_t i
    for i in range(count):
        if bitmap.tables.cut_corners:
            spread_freely(bitmap, front[i].tile, front[i].bits, 0, bitmap.tables.connectivity, to)
        else:
            spread_in_boxes(bitmap, front[i].tile, front[i].bits, 0, taken, 0, to)


cdef inline void go_on_freely(
    const Bitmap *bitmap, int64_t tile, uint64_t bits, int axis, int shifts, Fence *to
) noexcept nogil:
    if axis == bitmap.tables.ndim or shifts == 0:
        offer(bitmap.tiles, tile, bits, to)
    elif bits:
        spread_freely(bitmap, tile, bits, axis, shifts, to)


cdef void spread_freely(
    const Bitmap *bitmap, int64_t tile, uint64_t bits, int axis, int shifts, Fence *to
) noexcept nogil:
    """Offer the cells that up to `shifts` shifts, along `axis` and later ones, lead to."""
    cdef const Tables *tables = bitmap.tables
    cdef const Link *down = exit_of(tables, bitmap.edges[tile], 2 * axis)
    cdef const Link *up = exit_of(tables, bitmap.edges[tile], 2 * axis + 1)
    cdef uint64_t within = follow(&tables.within[2 * axis], bits) | follow(&tables.within[2 * axis + 1], bits)
    if shifts >= tables.ndim - axis:  # a shift to spare, so cells that stay can go on with those that move
        within |= bits
    else:
        go_on_freely(bitmap, tile, bits, axis + 1, shifts, to)
    go_on_freely(bitmap, tile + down.offset, follow(down, bits), axis + 1, shifts - 1, to)
    go_on_freely(bitmap, tile, within, axis + 1, shifts - 1, to)
    go_on_freely(bitmap, tile + up.offset, follow(up, bits), axis + 1, shifts - 1, to)


cdef void spread_in_boxes(
    const Bitmap *bitmap, int64_t tile, uint64_t bits, int axis, int *taken, int shifts, Fence *to
) noexcept nogil:
    """Go on from cells that came here by the directions taken[:shifts], cutting no corner."""
    cdef const Tables *tables = bitmap.tables
    cdef const Link *links[2]
    cdef const Link *link
    cdef uint64_t moved
    cdef int direction
    # Boxes are dear, and most cells on offer are taken already.
    if is_within(to, tile) and bits & bitmap.tiles[tile].open & ~bitmap.tiles[tile].incoming:
        offer(bitmap.tiles, tile, bits & clear_boxes(bitmap, tile, taken, shifts), to)
    if shifts == tables.connectivity:
        return
    for direction in range(2 * axis, 2 * tables.ndim):
        taken[shifts] = direction
        links[0] = &tables.within[direction]
        links[1] = exit_of(tables, bitmap.edges[tile], direction)
        for link in links:
            moved = follow(link, bits) & bitmap.passable[tile + link.offset]
            if moved:
                spread_in_boxes(bitmap, tile + link.offset, moved, direction // 2 + 1, taken, shifts + 1, to)


cdef uint64_t clear_boxes(const Bitmap *bitmap, int64_t tile, const int *taken, int shifts) noexcept nogil:
    """The cells of a tile whose box, back against the directions taken[:shifts], is all passable.

    Such a box is two boxes with one direction less: the cell's own, and that of the cell behind it.
    """
    if shifts == 0:
        return bitmap.passable[tile]
    cdef int direction = taken[shifts - 1]
    cdef const Link *back = exit_of(bitmap.tables, bitmap.edges[tile], direction ^ 1)
    cdef uint64_t here = clear_boxes(bitmap, tile, taken, shifts - 1)
    cdef uint64_t behind = follow(&bitmap.tables.within[direction], here)
    cdef uint64_t there
    if here & back.mask:
        there = clear_boxes(bitmap, tile + back.offset, taken, shifts - 1)
        behind |= rotate_left(there, -back.turn) & back.mask
    return here & behind
