"""Lowering a field of steps from new seeds, by a breadth-first search that visits only what improves.

Why it is right. Each cell that is lowered offers its value to its neighbours, so at the end no step improves
on anything. The seeds come in ascending order and are merged with the queue, so few cells are lowered twice.
"""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t

from gridwave.grid._lattice cimport Lattice, find_neighbours

import numpy as np

ctypedef fused Step:
    int32_t
    int64_t


def repair(
    Lattice lattice,
    const uint8_t[::1] passable,
    Step[::1] field,
    const int64_t[::1] cells,
    const int64_t[::1] steps,
    int64_t limit,
    int64_t most,
):
    """Lower `field`, where -1 is not reached. False, and half done, if more than `most` cells improve."""
    cdef int64_t[::1] queue = np.empty(most + lattice.count, np.int64)
    cdef int64_t *found = &queue[most]
    cdef int64_t head = 0, tail = 0, seed = 0, cell, step
    cdef int move
    with nogil:
        while seed < cells.shape[0] or head < tail:
            if head == tail or (seed < cells.shape[0] and steps[seed] <= field[queue[head]]):
                cell, step = cells[seed], steps[seed]
                seed += 1
                if step > limit or 0 <= field[cell] <= step:
                    continue
                field[cell] = <Step>step
            else:
                cell = queue[head]
                head += 1
            step = field[cell] + 1
            if step > limit:
                continue
            find_neighbours(lattice, &passable[0], cell, found)
            for move in range(lattice.count):
                if found[move] >= 0 and not 0 <= field[found[move]] <= step:
                    if tail == most:
                        with gil:
                            return False
                    field[found[move]] = <Step>step
                    queue[tail] = found[move]
                    tail += 1
    return True


def flood_ranks(
    Lattice lattice,
    const uint8_t[::1] passable,
    const Step[::1] field,
    uint32_t[::1] ranks,
    const int64_t[::1] cells,
    const uint32_t[::1] offers,
):
    """Offer ascending ranks to reached cells of a final field, and pass each on to the cells one step later.

    The ranks ascend, so a cell is lowered at most once, and the stack cannot outgrow the field.
    """
    cdef int64_t[::1] stack = np.empty(field.shape[0] + lattice.count, np.int64)
    cdef int64_t *found = &stack[field.shape[0]]
    cdef int64_t height = 0, seed, cell, target
    cdef uint32_t rank
    cdef int move
    with nogil:
        for seed in range(cells.shape[0]):
            rank = offers[seed]
            if rank < ranks[cells[seed]]:
                ranks[cells[seed]] = rank
                stack[0], height = cells[seed], 1
            while height:
                height -= 1
                cell = stack[height]
                find_neighbours(lattice, &passable[0], cell, found)
                for move in range(lattice.count):
                    target = found[move]
                    if target >= 0 and field[target] == field[cell] + 1 and rank < ranks[target]:
                        ranks[target] = rank
                        stack[height] = target
                        height += 1
