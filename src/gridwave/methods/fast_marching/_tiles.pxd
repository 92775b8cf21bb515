# The grid cut into tiles, which threads march through side by side. At most three axes are cut.
#
# Marching through a tile touches cells up to two places outside it. A tile is at least four cells thick, so
# two tiles that do not touch each other never touch the same cell.

from libc.stdint cimport int64_t, uint8_t

from gridwave.methods._queues cimport Cells
from gridwave.methods.fast_marching._medium cimport MAX_AXES, Axes, Many, Medium, Place, count_axes, locate


cdef enum:
    MAX_AROUND = 27  # a tile and those that touch it


cdef struct Tiling:
    int shift[MAX_AXES]       # a tile has 2**shift cells along the axis; the last has all that are left
    int64_t count[MAX_AXES]   # the tiles along the axis
    int64_t size              # the tiles in all
    double diagonal           # the length of a tile's diagonal


cdef struct Rays:  # a growing list, whose rays have only the grid's axes
    char *items
    int64_t count
    int64_t room


cdef struct Tile:
    Rays waiting        # the rays that wait for it, and just after its turn also those that it sends away
    double key          # the least time of those that wait for it
    double span         # how long a turn lasts
    double *points      # the times of the Steiner points that its cells own, or NULL
    Cells suspects      # its cells that may be later than a step on the grid makes them
    int64_t passed      # the cells that its last turn passed for the first time
    int64_t round       # the last round in which it or a tile that touches it was chosen
    uint8_t is_pending  # rays wait for it
    uint8_t is_surveyed
    uint8_t has_had_turn
    uint8_t is_rough  # it has a wall or a jump of cost


cdef struct Box:
    int64_t low[MAX_AXES]
    int64_t high[MAX_AXES]  # one past the last cell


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


cdef inline bint is_near_rough(
    const Medium *medium, const Tiling *tiling, const Tile *tiles, int64_t tile
) noexcept nogil:
    cdef int64_t around[MAX_AROUND]
    cdef int i
    for i in range(tiles_around(medium, tiling, tile, False, around)):
        if tiles[around[i]].is_rough:
            return True
    return False


# A row is the cells of a box that differ only on the last axis. These two go through the first cells of all.
cdef inline void first_row(const Medium *medium, const Box *box, Place *row) noexcept nogil:
    cdef int axis
    cdef int64_t cell = 0
    for axis in range(medium.ndim):
        cell += box.low[axis] * medium.stride[axis]
    locate(<Many *>NULL, medium, cell, row)


cdef inline bint next_row(const Medium *medium, const Box *box, Place *row) noexcept nogil:
    """False after the last row."""
    cdef int axis
    cdef int64_t cell = row.cell
    for axis in range(medium.ndim - 2, -1, -1):
        if row.index[axis] + 1 < box.high[axis]:
            locate(<Many *>NULL, medium, cell + medium.stride[axis], row)
            return True
        cell -= (row.index[axis] - box.low[axis]) * medium.stride[axis]
    return False
