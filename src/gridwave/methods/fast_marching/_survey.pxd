# Before the wave enters a tile, a survey marks what lies round each of its cells.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memset

from gridwave.methods.fast_marching._medium cimport Medium, Place, cost_of, jump_from, neighbour, shifted
from gridwave.methods.fast_marching._tiles cimport Box, first_row, next_row


cdef enum:  # a cell's flags, which are 0 before the survey
    OPEN = 1        # it is passable
    WALLED = 2      # it touches a wall
    GRADED = 4      # the cost changes round it, but gradually
    HAS_POINTS = 8  # it has Steiner points, since the cost jumps round it. A wall may have them too
    IS_SURE = 16    # its time needs no correction
    PASSED = 32     # it has passed a ray on
    SOURCE = 64     # the wave starts in it, so no other label may take it

cdef enum:
    STRETCH = 128  # the most cells of a row that are surveyed together


# For a stretch of a row, with one more place at each end: what the row and the rows beside it hold there.
cdef struct Summary:
    uint8_t all_open[STRETCH + 2]
    double least[STRETCH + 2]  # cost
    double most[STRETCH + 2]


cdef inline void add_cells(
    const Medium *medium, Summary *summary, int64_t at, int64_t cell, int64_t count
) noexcept nogil:
    cdef const uint8_t *passable = medium.passable + cell
    cdef int64_t i
    cdef double cost
    for i in range(count):
        summary.all_open[at + i] &= passable[i] != 0
    for i in range(count if medium.cost else 0):
        cost = cost_of(medium, cell + i)
        summary.least[at + i] = min(summary.least[at + i], cost if passable[i] else INFINITY)
        summary.most[at + i] = max(summary.most[at + i], cost if passable[i] else 0)


cdef inline void add_row(
    const Medium *medium, Summary *summary, int64_t cell, int64_t column, int64_t count
) noexcept nogil:
    cdef int last = medium.ndim - 1
    cdef int64_t end, other
    if 0 < column and column + count < medium.shape[last]:
        add_cells(medium, summary, 0, cell - 1, count + 2)
        return
    add_cells(medium, summary, 1, cell, count)
    for end in range(2):
        other = shifted(medium, cell, last, column, count if end else -1)
        if other >= 0:
            add_cells(medium, summary, end * (count + 1), other, 1)


cdef inline void survey_stretch(
    const Medium *medium, const Place *row, int64_t start, int64_t count, uint8_t *flags
) noexcept nogil:
    cdef Summary summary
    cdef int move, last = medium.ndim - 1
    cdef int64_t i, other
    cdef const uint8_t *passable = medium.passable + row.cell + start
    cdef uint8_t is_walled, any_open = medium.cost != NULL
    cdef double least, most
    for i in range(count):
        any_open |= passable[i]
    if not any_open:
        return
    flags += row.cell + start
    memset(summary.all_open, 1, count + 2)
    for i in range(count + 2 if medium.cost else 0):
        summary.least[i], summary.most[i] = INFINITY, 0
    add_row(medium, &summary, row.cell + start, row.index[last] + start, count)
    for move in range(medium.move_count):
        other = -1 if medium.moves[move].change[last] else neighbour(medium, row, move)
        if other >= 0:
            add_row(medium, &summary, other + start, row.index[last] + start, count)
    for i in range(count):
        is_walled = 1 ^ summary.all_open[i] & summary.all_open[i + 1] & summary.all_open[i + 2]
        flags[i] = OPEN * (passable[i] != 0) | WALLED * is_walled
    for i in range(count if medium.cost else 0):
        least = min(summary.least[i], summary.least[i + 1], summary.least[i + 2])
        most = max(summary.most[i], summary.most[i + 1], summary.most[i + 2])
        flags[i] |= HAS_POINTS if most > jump_from(least) else GRADED * (most > least)


cdef inline int64_t survey(
    const Medium *medium, const Box *box, uint8_t *flags, double *times, uint8_t *is_rough
) noexcept nogil:
    """Set the flags of a box, and its times to infinity. Returns how many of its cells have points."""
    cdef Place row
    cdef int64_t i, start, count = 0, width = box.high[medium.ndim - 1] - box.low[medium.ndim - 1]
    cdef uint8_t all_open = OPEN
    first_row(medium, box, &row)
    while True:
        for i in range((width - 1) // STRETCH + 1):
            start = i * STRETCH
            survey_stretch(medium, &row, start, min(<int64_t>STRETCH, width - start), flags)
        for i in range(row.cell, row.cell + width):
            times[i] = INFINITY
        for i in range(row.cell, row.cell + width):
            all_open &= flags[i]
            count += flags[i] & HAS_POINTS != 0
        if not next_row(medium, box, &row):
            is_rough[0] = count or not all_open
            return count


cdef inline double typical_cost(const Medium *medium, const Box *box) noexcept nogil:
    """The harmonic mean of a sample of a box's positive costs, or 0. A wave goes by the cheap cells."""
    cdef Place row
    cdef int64_t i, cell, count = 0, width = box.high[medium.ndim - 1] - box.low[medium.ndim - 1]
    cdef double speeds = 0
    if not medium.cost:
        return 1
    first_row(medium, box, &row)
    while True:
        for i in range((width + 2) // 3):
            cell = row.cell + 3 * i
            if medium.passable[cell] and cost_of(medium, cell) > 0:
                speeds, count = speeds + 1 / cost_of(medium, cell), count + 1
        if not next_row(medium, box, &row):
            return count / speeds if count else 0
