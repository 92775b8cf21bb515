# The vertices cut into tiles, which threads march through side by side. At most three axes are cut.
#
# Marching through a tile touches vertices up to two places outside it. A tile is at least four thick, so no
# vertex is touched from two tiles that do not touch each other. Here `medium` gives a grid's shape.

from libc.stdint cimport int64_t, uint8_t

from gridwave.methods._queues cimport Heap, Keyed
from gridwave.methods.fast_marching._medium cimport MAX_AXES, Axes, Many, Medium, Place, count_axes, locate


cdef enum:
    MAX_AROUND = 27  # a tile and those that touch it


cdef struct Tiling:
    int shift[MAX_AXES]       # a tile has 2**shift vertices along the axis; the last has all that are left
    int64_t count[MAX_AXES]   # the tiles along the axis
    int64_t size              # the tiles in all
    double span               # of a turn, as a length


cdef struct Tile:
    Heap waiting    # a plain list of its tasks, and just after its turn also of those that it sends away
    Keyed first     # the earliest of those that wait for it
    int64_t round   # the last round in which it or a tile that touches it was chosen
    uint8_t is_pending, has_had_turn
    uint8_t is_listed, is_surveyed  # for a survey
    uint8_t is_surrounded           # the tiles that touch it are listed too


cdef struct Box:
    int64_t low[MAX_AXES]
    int64_t high[MAX_AXES]  # one past the last place


cdef inline int64_t tile_of(
    Axes *axes, const Medium *medium, const Tiling *tiling, const Place *place
) noexcept nogil:
    cdef int64_t tile = 0
    cdef int axis
    for axis in range(count_axes(axes, medium)):
        tile *= tiling.count[axis]
        tile += min(place.index[axis] >> tiling.shift[axis], tiling.count[axis] - 1)
    return tile


cdef inline void box_of(const Medium *medium, const Tiling *tiling, int64_t tile, Box *box) noexcept nogil:
    cdef int axis
    cdef int64_t x
    for axis in range(medium.ndim - 1, -1, -1):
        x, tile = tile % tiling.count[axis], tile // tiling.count[axis]
        box.low[axis] = x << tiling.shift[axis]
        box.high[axis] = medium.shape[axis] if x + 1 == tiling.count[axis] else (x + 1) << tiling.shift[axis]


cdef inline int tiles_around(
    const Medium *medium, const Tiling *tiling, int64_t tile, bint faces_only, int64_t *around
) noexcept nogil:
    """List a tile and then those that touch it, and return their count. A wrap may list one twice."""
    cdef int axis, i, known, count = 1
    cdef int64_t stride = 1, side, x, other, sign
    around[0] = tile
    for axis in range(medium.ndim - 1, -1, -1):
        side, known = tiling.count[axis], 1 if faces_only else count
        x = tile // stride % side
        for sign in range(-1, 2, 2):
            other = (x + sign + side) % side if medium.wraps[axis] else x + sign
            if other != x and 0 <= other < side:
                for i in range(known):
                    around[count + i] = around[i] + (other - x) * stride
                count += known
        stride *= side
    return count


# A row is the places of a box that differ only on the last axis. These two find the first of each.
cdef inline void first_row(const Medium *medium, const Box *box, Place *row) noexcept nogil:
    cdef int axis
    cdef int64_t cell = 0
    for axis in range(medium.ndim):
        cell += box.low[axis] * medium.stride[axis]
    locate(<Many *>NULL, medium, cell, row)


cdef inline bint next_row(Axes *axes, const Medium *medium, const Box *box, Place *row) noexcept nogil:
    """False after the last row. It does not keep the place's edges."""
    cdef int axis
    for axis in range(count_axes(axes, medium) - 2, -1, -1):
        if row.index[axis] + 1 < box.high[axis]:
            row.index[axis] += 1
            row.cell += medium.stride[axis]
            return True
        row.cell -= (row.index[axis] - box.low[axis]) * medium.stride[axis]
        row.index[axis] = box.low[axis]
    return False
