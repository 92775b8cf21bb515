# No time may be above that of the grid with all neighbours, since every way on the grid is a way at any
# angle.
#
# That holds if no cell is later than a neighbour and the step between them. The march can miss this by a
# little, where it corrects a ray or two waves meet. So a quick pass finds the cells that may be at fault, and
# Dijkstra's method from those lowers whatever it can.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint8_t, uint64_t

from gridwave.grid._watch cimport Watch
from gridwave.grid.intrinsics cimport lowest_bit
from gridwave.methods._queues cimport Cells, Heap, Keyed, append, pop, push
from gridwave.methods.fast_marching._front cimport Front
from gridwave.methods.fast_marching._medium cimport (
    Many, Medium, Place, cost_of, finite, joined_neighbour, locate, neighbour
)
from gridwave.methods.fast_marching._survey cimport OPEN
from gridwave.methods.fast_marching._tiles cimport Box, first_row, next_row


cdef enum:
    RUN = 64  # the most cells that are tested together


cdef inline double bar_of(const Front *front, int64_t cell) noexcept nogil:
    """The time below which an offer gains more than rounding."""
    return front.times[cell] * (1 - 1e-14)


cdef inline double time_by_step(const Front *front, int64_t cell, int64_t other, double half) noexcept nogil:
    return front.times[cell] + half * (cost_of(&front.medium, cell) + cost_of(&front.medium, other))


cdef inline uint64_t late_cells(
    const Front *front, const Place *first, int count, const double *halves
) noexcept nogil:
    """A bit for each cell of a run that a step may lower. Each move has the same offset all along the run.

    This quick test ignores walls, whose times are infinite, and the rule on corners.
    """
    cdef const Medium *medium = &front.medium
    cdef double least[RUN]
    cdef double half
    cdef const double *cost = <const double *>medium.cost
    cdef int move, i
    cdef uint64_t late = 0
    cdef int64_t other, cell = first.cell
    for i in range(count):
        least[i] = INFINITY
    for move in range(medium.move_count):
        other, half = neighbour(medium, first, move), halves[move]
        if other < 0:
            continue
        if not medium.cost:
            for i in range(count):
                least[i] = min(least[i], front.times[other + i] + 2 * half)
        elif medium.cost_size == 8:  # This case is written out so that the compiler vectorises it.
            for i in range(count):
                least[i] = min(least[i], front.times[other + i] + half * (cost[other + i] + cost[cell + i]))
        else:
            for i in range(count):
                least[i] = min(least[i], time_by_step(front, other + i, cell + i, half))
    for i in range(count):
        late |= <uint64_t>(front.flags[cell + i] & OPEN & (least[i] < bar_of(front, cell + i))) << i
    return late


cdef inline int64_t best_step(
    const Front *front, const Place *place, const double *halves, uint8_t *is_joined
) noexcept nogil:
    """The neighbour from which a step lowers a cell the most, or -1 if none does."""
    cdef int move
    cdef int64_t other, best = -1
    cdef double bar = bar_of(front, place.cell)
    for move in range(front.medium.move_count):
        other = joined_neighbour(&front.medium, place, move, is_joined)
        if other >= 0 and time_by_step(front, other, place.cell, halves[move]) < bar:
            best, bar = other, time_by_step(front, other, place.cell, halves[move])
    return best


cdef inline bint find_suspects(
    const Front *front, const Box *box, const double *halves, uint8_t *is_joined, Cells *suspects
) noexcept nogil:
    """List the best step into each late cell of a box. `halves` are half of each move's length.

    False, here and below, means that memory ran out.
    """
    cdef const Medium *medium = &front.medium
    cdef int last = medium.ndim - 1
    cdef int64_t x, end, count, cell, other, start
    cdef uint64_t late
    cdef Place row, place
    first_row(medium, box, &row)
    while True:
        x, end, start = box.low[last], box.high[last], row.cell - box.low[last]
        while x < end and not front.flags[start + x] & OPEN:
            x += 1
        while x < end and not front.flags[start + end - 1] & OPEN:
            end -= 1
        while x < end:  # A cell on the edge of the grid is a run by itself.
            count = max(min(end, medium.shape[last] - 1, x + RUN) - x, 1) if x else 1
            locate(<Many *>NULL, medium, start + x, &place)
            late = late_cells(front, &place, count, halves)
            while late:
                cell, late = start + x + lowest_bit(late), late & (late - 1)
                locate(<Many *>NULL, medium, cell, &place)
                other = best_step(front, &place, halves, is_joined)
                if other >= 0 and not append(suspects, other):
                    return False
            x += count
        if not next_row(medium, box, &row):
            return True


cdef inline bint lower_by_steps(
    Front *front, Heap *heap, const double *halves, double horizon, uint8_t *is_joined, Watch watch
) noexcept nogil:
    """Go on from the cells of the heap by steps on the grid, up to the time `horizon`."""
    cdef const Medium *medium = &front.medium
    cdef int move
    cdef int64_t other
    cdef double time
    cdef Keyed item
    cdef Place place
    while heap.count and not watch.must_stop(10 * medium.move_count, 0):
        item = pop(heap)
        if item.key != front.times[item.cell] or item.key > horizon:
            continue
        locate(<Many *>NULL, medium, item.cell, &place)
        for move in range(medium.move_count):
            other = joined_neighbour(medium, &place, move, is_joined)
            if other < 0 or not front.flags[other] & OPEN:
                continue
            time = finite(time_by_step(front, item.cell, other, halves[move]))
            if time < bar_of(front, other):
                front.times[other] = time
                if front.ranks:
                    front.ranks[other] = front.ranks[item.cell]
                if not push(heap, time, other):
                    return False
    return True
