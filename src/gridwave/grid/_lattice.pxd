from libc.stdint cimport int64_t, uint8_t, uint64_t

from gridwave.grid._owner cimport Owner
from gridwave.grid.intrinsics cimport lowest_bit


# A set of edges of the grid is one word: bit 2 * axis is the low end of an axis, the next bit its high end.
cdef struct Move:
    int64_t offset
    uint64_t exits  # the edges from which this move leaves the grid
    int axes        # how many axes it changes
    int *change     # of each coordinate
    # A diagonal has the `axes` moves that each leave one of its axes alone, and a knight's move has the moves
    # to the two cells that it crosses. They come before it, and at most `spare` of them may be forbidden.
    int *shorter
    int spare


cdef class Lattice(Owner):
    cdef int ndim
    cdef int64_t size
    cdef int64_t shape[32]
    cdef int64_t stride[32]
    cdef uint64_t closed  # the edges that do not wrap around
    cdef int64_t reach[32]  # the most that a move changes each coordinate, and so the width of its edges
    cdef bint has_long_moves  # whether any reach is over 1
    cdef bint cut_corners
    cdef int count
    cdef int onward  # how many of the moves, from the first, a way may take
    cdef Move *moves  # in the order of Neighbourhood.moves()


cdef inline uint64_t edges_of(Lattice lattice, int64_t cell) noexcept nogil:
    """The edges that a cell lies on."""
    cdef uint64_t edges = 0, rest = cell, side, reach, x
    cdef int axis
    for axis in range(lattice.ndim - 1, -1, -1):
        side, reach = lattice.shape[axis], lattice.reach[axis]
        x = rest % side if axis else rest
        rest //= side
        edges = edges << 2 | (x < reach) | (x + reach >= side) << 1
    return edges


cdef inline int64_t long_move_target(Lattice lattice, int64_t cell, uint64_t near, int move) noexcept nogil:
    """Where a move leads that heads for these edges, from a cell which may be too far in to cross them."""
    cdef int64_t target = cell + lattice.moves[move].offset, side, x
    cdef int axis
    while near:
        axis = lowest_bit(near) >> 1
        near &= near - 1
        side = lattice.shape[axis]
        x = cell // lattice.stride[axis] % side + lattice.moves[move].change[axis]
        if not 0 <= x < side:
            if lattice.closed >> 2 * axis & 1:
                return -1
            target += ((x % side + side) % side - x) * lattice.stride[axis]
    return target


cdef inline int64_t move_target(Lattice lattice, int64_t cell, uint64_t edges, int move) noexcept nogil:
    """Where a move leads from a cell on these edges, or -1 if off the grid."""
    cdef int64_t target = cell + lattice.moves[move].offset, span
    cdef uint64_t crossed = lattice.moves[move].exits & edges
    cdef int edge
    if crossed and lattice.has_long_moves:
        return long_move_target(lattice, cell, crossed, move)
    if crossed & lattice.closed:
        return -1
    while crossed:
        edge = lowest_bit(crossed)
        crossed &= crossed - 1
        span = lattice.shape[edge >> 1] * lattice.stride[edge >> 1]
        target += -span if edge & 1 else span
    return target


cdef inline bint cuts_a_corner(Lattice lattice, int move, const int64_t *found) noexcept nogil:
    """Whether the corner rule forbids a move, given that `found` is -1 for each earlier move not allowed.

    A diagonal's box is its target and the boxes of its shorter moves, which come before it.
    """
    cdef int i, forbidden = 0
    if lattice.cut_corners or lattice.moves[move].axes == 1:
        return False
    for i in range(lattice.moves[move].axes):
        forbidden += found[lattice.moves[move].shorter[i]] < 0
    return forbidden > lattice.moves[move].spare


cdef inline void find_neighbours(
    Lattice lattice, const uint8_t *passable, int64_t cell, int64_t *found
) noexcept nogil:
    """Set found[move] to the cell that each move leads to, or to -1 where it is not allowed."""
    cdef uint64_t edges = edges_of(lattice, cell)
    cdef int64_t target
    cdef int move
    for move in range(lattice.count):
        target = move_target(lattice, cell, edges, move)
        if target < 0 or not passable[target] or cuts_a_corner(lattice, move, found):
            target = -1
        found[move] = target
