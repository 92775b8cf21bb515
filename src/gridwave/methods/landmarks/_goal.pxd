# The end that a search heads for, and two lower bounds on the time to it: the most that any potential drops
# on the way (`potentials.py` defines them), and the time across an open grid.

from libc.float cimport DBL_EPSILON
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint16_t, uint32_t
from libc.string cimport memcpy

from gridwave.grid.intrinsics cimport lowest_bit
from gridwave.methods._graph cimport Graph, step_time
from gridwave.methods._ranks cimport rank
from gridwave.methods.astar._estimates cimport Left, estimate, locate
from gridwave.methods.astar._pages cimport PAGE_CELLS, Page, Pages, page_of
from gridwave.methods.landmarks._table cimport LandmarkTable


cdef enum:
    MOST_LANES = 32
    UNREACHED = 65535  # as a potential


cdef struct Goal:
    bint is_start  # whether it is the query's start, so that the search goes backwards
    int64_t origin, cell  # where the search begins, and the goal itself
    int64_t at[32]  # the goal's coordinates
    uint16_t floors[MOST_LANES]  # How far a potential is below its floor or above its ceiling is a bound.
    uint16_t ceilings[MOST_LANES]
    bint is_straight  # whether the time across an open grid is close enough to be worth computing


cdef inline bint choose_goal(LandmarkTable table, Goal *goal, int64_t start, int64_t end) noexcept nogil:
    """Fill in `goal`. False if the regions, or a landmark that only one end reaches, rule out a way.

    The search heads for the end that has the best landmark beyond it. Ways toward a landmark merge, so its
    bound leads along one of them. Ways away from it branch, and its bound is as good on every branch. Where
    all cells cost the same, neither direction is better, and the search goes forwards.
    """
    cdef int64_t first = rank(&table.ranks[0], start), last = rank(&table.ranks[0], end)
    cdef int lanes = table.rows.shape[1], ahead = 0, behind = 0, lane, here, there
    if table.regions[first] != table.regions[last]:
        return False
    for lane in range(lanes):
        here, there = table.rows[first, lane], table.rows[last, lane]
        if not table.is_directed:
            ahead, behind = max(ahead, here - there), max(behind, there - here)
        elif here > there and (there == 0 if lane & 1 else here == UNREACHED):
            return False
        elif lane & 1:
            behind = max(behind, here - there)
        else:
            ahead = max(ahead, here - there)

    goal.is_start = behind > ahead and not table.graph.is_even
    goal.cell, goal.origin = (start, end) if goal.is_start else (end, start)
    locate(table.graph.lattice, goal.cell, goal.at)
    for lane in range(lanes):
        there = table.rows[first if goal.is_start else last, lane]
        goal.floors[lane] = max(there - table.slack, 0)
        goal.ceilings[lane] = min(there + table.slack, UNREACHED)
        if table.is_directed and goal.is_start:
            goal.ceilings[lane] = UNREACHED
        elif table.is_directed:
            goal.floors[lane] = 0
    cdef double straight = across_open_grid(table.graph, goal, goal.origin).time
    goal.is_straight = straight > 0.8 * drop(table, goal, goal.origin)
    return True


cdef inline double drop(LandmarkTable table, const Goal *goal, int64_t cell) noexcept nogil:
    """The landmarks' bound. A lane is the column of one potential in the table."""
    cdef const uint16_t *row = &table.rows[rank(&table.ranks[0], cell), 0]
    cdef uint16_t most = 0, above, below
    cdef int lane
    for lane in range(table.rows.shape[1]):
        above = row[lane] - goal.ceilings[lane] if row[lane] > goal.ceilings[lane] else 0
        below = goal.floors[lane] - row[lane] if goal.floors[lane] > row[lane] else 0
        most = max(most, <uint16_t>(above | below))
    return most * table.quantum


cdef inline Left across_open_grid(Graph graph, const Goal *goal, int64_t cell) noexcept nogil:
    cdef int64_t at[32]
    locate(graph.lattice, cell, at)
    return estimate(graph, at, goal.at, graph.pace)


cdef inline double go_straight(LandmarkTable table, const Goal *goal, Pages *pages) noexcept nogil:
    """Walk to the goal as across an open grid, and note the moves. Infinity if the walk gets stuck.

    It keeps its move for as long as that loses neither time nor steps, and never turns back.
    """
    cdef int64_t at[32]
    cdef int64_t ahead[32]
    cdef int64_t cell = goal.origin, target
    cdef uint32_t moves
    cdef Page *page
    cdef int ndim = table.graph.lattice.ndim, move = 0, axis
    cdef double step, time = 0
    locate(table.graph.lattice, cell, at)
    cdef Left left = estimate(table.graph, at, goal.at, table.graph.pace), after
    while cell != goal.cell:
        moves = table.moves[rank(&table.ranks[0], cell)]
        while True:
            if not moves:
                return INFINITY
            if not moves >> move & 1:
                move = lowest_bit(moves)
            moves ^= <uint32_t>1 << move
            target = cell + table.graph.lattice.moves[move].offset
            for axis in range(ndim):
                ahead[axis] = at[axis] + table.graph.lattice.moves[move].change[axis]
            after = estimate(table.graph, ahead, goal.at, table.graph.pace)
            step = step_time(&table.graph.steps, cell, target, move)
            if after.steps < left.steps and step + after.time <= left.time * (1 + 8 * DBL_EPSILON):
                break
        memcpy(at, ahead, ndim * sizeof(int64_t))
        cell, left, time = target, after, time + step
        if not (page := page_of(pages, cell)):
            return INFINITY
        page.move[cell % PAGE_CELLS] = move
    return time
