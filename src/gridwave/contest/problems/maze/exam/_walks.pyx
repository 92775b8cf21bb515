"""The search of every stack that a learner writes, compiled so that its variants keep up.

A 5x5 plate is 25 bits, with cell (row, column) at bit 5 * row + column.
"""

from libc.stdint cimport uint8_t, uint32_t

cdef enum:
    SIDE = 5
    ENTRANCE = 1
    EXIT = 0x1000000
    FIRST_COLUMN = 0x108421
    LAST_COLUMN = 0x1084210


def fewest_moves(const uint32_t[::1] faces, const uint8_t[:, ::1] stacks, int enough, bint climbs,
                 bint checks_entrance, bint keeps_marks):
    """The shortest walk over the `stacks`, each five indices into `faces`; -1 if none has one.

    It stops at the first walk of at most `enough` moves. With `keeps_marks`, a cell that was visited in
    one stack is closed in all later ones.
    """
    cdef uint32_t open_cells[SIDE]
    cdef uint32_t visited[SIDE]
    cdef int layer, moves, best = -1
    cdef Py_ssize_t stack
    visited[:] = [0, 0, 0, 0, 0]
    with nogil:
        for stack in range(stacks.shape[0]):
            for layer in range(SIDE):
                open_cells[layer] = faces[stacks[stack, layer]]
                if not keeps_marks:
                    visited[layer] = 0
            if not open_cells[SIDE - 1] & EXIT or (checks_entrance and not open_cells[0] & ENTRANCE):
                continue
            moves = walk(open_cells, visited, climbs)
            if moves >= 0 and (best < 0 or moves < best):
                best = moves
                if best <= enough:
                    break
    return best


cdef int walk(const uint32_t* open_cells, uint32_t* visited, bint climbs) noexcept nogil:
    """Breadth-first search, a whole front at a time. After `moves` rounds, the front is that far away."""
    cdef uint32_t front[SIDE + 1]  # the last stays empty, to stand below the bottom layer
    cdef uint32_t here, above, near, alive = ENTRANCE
    cdef int layer, moves = 0
    front[:] = [ENTRANCE, 0, 0, 0, 0, 0]
    visited[0] |= ENTRANCE
    while alive:
        moves += 1
        alive = above = 0
        for layer in range(SIDE):
            here = front[layer]
            near = (here & ~LAST_COLUMN) << 1 | (here & ~FIRST_COLUMN) >> 1 | here << SIDE | here >> SIDE
            near |= above | (front[layer + 1] if climbs else 0)
            front[layer] = near & open_cells[layer] & ~visited[layer]
            visited[layer] |= front[layer]
            alive |= front[layer]
            above = here
        if front[SIDE - 1] & EXIT:
            return moves
    return -1
