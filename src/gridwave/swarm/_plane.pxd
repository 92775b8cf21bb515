"""The agents' choice in two dimensions, by table look-up.

Trying one direction after another costs a division and an unpredictable branch each. Here an agent reads
all four neighbours at once, which gives a set of directions as four bits, and a table gives the first of
that set in its order of preference. Beyond an edge that does not wrap it reads its own cell, which it has
just scented, so that direction is never clean; it is struck from those with its own scent.
"""

from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.string cimport memcpy

from gridwave.grid.intrinsics cimport prefetch
from gridwave.swarm._records cimport AHEAD, EDGE_BITS, Agent


cdef struct Plane:
    int64_t offsets[16][4]  # [edges][direction]
    uint8_t first[256][16]  # [order][set of directions]
    unsigned closed  # the edges that do not wrap


cdef inline unsigned order_of(const uint8_t *preference) noexcept nogil:
    """Four directions as one byte. The product brings two bits from each byte to the top."""
    cdef uint32_t four = 0
    memcpy(&four, preference, 4)
    return <uint32_t>(four * 0x01041040U) >> 24


cdef inline void lay_out(Plane *plane, const int64_t *sides, const bint *wraps) noexcept nogil:
    """Fill the tables: each neighbour's offset, and the preferred direction of each set in each order."""
    cdef int direction, axis, edges, order, rank, choices
    cdef int64_t offset
    cdef uint8_t preference[4]
    plane.closed = (0 if wraps[0] else 0b0011) | (0 if wraps[1] else 0b1100)
    for direction in range(4):
        axis = direction >> 1
        offset = (1 if direction & 1 else -1) * (1 if axis else sides[1])
        for edges in range(16):
            plane.offsets[edges][direction] = offset
            if edges >> direction & 1:
                plane.offsets[edges][direction] *= 1 - sides[axis] if wraps[axis] else 0
    for order in range(256):
        choices = 0
        for rank in range(4):
            preference[rank] = order >> 2 * rank & 3
            choices |= 1 << preference[rank]
        if choices != 0b1111:  # not a permutation
            continue
        for choices in range(1, 16):
            rank = 0
            while not choices >> preference[rank] & 1:
                rank += 1
            plane.first[order_of(preference)][choices] = preference[rank]


cdef inline void move_on_plane(
    const Plane *plane,
    const int64_t *board,
    Agent *agents,
    int64_t living,
    const uint8_t *tables,
    int64_t table_step,
    int64_t fresh,
    int64_t owner_mask,
    bint looks_ahead,
) noexcept nogil:
    """The first pass of a step. A word below `fresh` is a cell whose scent has faded."""
    cdef const int64_t *here
    cdef const int64_t *offsets
    cdef Agent *agent
    cdef int64_t i, own
    cdef unsigned choices
    cdef int direction
    for i in range(living):
        agent = agents + i
        if looks_ahead and i + AHEAD < living:
            for direction in range(4):
                prefetch(board + agent[AHEAD].cell + plane.offsets[agent[AHEAD].edges][direction])
        here = board + agent.cell
        offsets = plane.offsets[agent.edges]
        choices = 0
        for direction in range(3, -1, -1):
            choices = 2 * choices + (here[offsets[direction]] < fresh)
        if not choices:
            own = <int64_t>agent.index << EDGE_BITS
            for direction in range(3, -1, -1):
                choices = 2 * choices + (here[offsets[direction]] & owner_mask == own)
            choices &= ~(agent.edges & plane.closed)
            if not choices:
                continue
        direction = plane.first[order_of(tables + agent.index * table_step + 4 * agent.facing)][choices]
        agent.cell += offsets[direction]
        agent.facing = direction
