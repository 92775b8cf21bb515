"""Walking down a field of steps."""

from libc.stdint cimport int64_t, uint64_t

from gridwave.grid._buffers cimport Item
from gridwave.grid._lattice cimport Lattice, cuts_a_corner, edges_of, move_target
from gridwave.grid._watch cimport Watch

import numpy as np


def walk_down(Lattice lattice, const Item[::1] field, int64_t cell, int64_t[::1] walk):
    """Fill `walk` with flat indices from `cell` on, each a step lower, and return how many there are."""
    cdef int64_t[::1] found = np.empty(lattice.count, np.int64)
    cdef Watch watch = Watch(None)
    cdef int64_t count = 0
    with nogil:
        while cell >= 0 and count < walk.shape[0] and not watch.must_stop(4 * lattice.count, 0):
            walk[count] = cell
            count += 1
            cell = step_down(lattice, &field[0], cell, &found[0])
    watch.check()
    return count


cdef inline int64_t step_down(
    Lattice lattice, const Item *field, int64_t cell, int64_t *found
) noexcept nogil:
    """A neighbour one step closer to the source, or -1.

    The field alone decides the corner rule, even if a limit cut it short: every cell of an allowed box is
    at most one step from the lower cell, so it was reached.
    """
    cdef uint64_t edges = edges_of(lattice, cell)
    cdef int64_t target
    cdef int move
    for move in range(lattice.count):
        target = move_target(lattice, cell, edges, move)
        if target < 0 or field[target] < 0 or cuts_a_corner(lattice, move, found):
            target = -1
        elif field[target] == field[cell] - 1:
            return target
        found[move] = target
    return -1
