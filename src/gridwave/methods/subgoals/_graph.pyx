"""A subgoal graph (Uras, Koenig and Hernandez, 2013), which a query enters by jump points (Harabor and
Grastien, 2011), read from a table as in JPS+ (2014). None of it depends on the spacing.

A shortest way across open ground needs only two kinds of step: its *lead*, which is the diagonal step toward
the goal (the vertical one with four neighbours), and a step along an axis. corners.py numbers these headings.
Every order of those steps is as short, and together they fill a parallelogram. The order with the leading
steps first is a *leg*.

    a o o o . .
    . * o o o .      * is the leg from a to b, and o is the rest of its parallelogram.
    . . * * * b

A *subgoal* of a quadrant is a cell beside a corner that a way into that quadrant, or the opposite one, can
graze. It is the only place where two steps cannot change their order.

    a s .            The way a, s, b cannot take its diagonal step first, which would cut the corner of #.
    # . b            So s is a subgoal of the quadrant down and to the right.

Edges. Reorder a shortest way wherever that brings it past a subgoal, and cut it there. Each part is a leg
with no wall or subgoal in its parallelogram, and it either keeps to an axis or is cut at subgoals of its
own quadrant. Only those legs are edges.

Jump points. Of the shortest ways from a cell, take the one whose leading steps come earliest. It is one
leg as far as its first jump point: a subgoal at which a corner behind it may force a turn. No shortest
way goes on from there but by an edge, or its leading step could have come earlier still.
"""

cimport cython
from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint8_t

from gridwave.grid._owner cimport Owner
from gridwave.grid._watch cimport Watch, need
from gridwave.grid.intrinsics cimport prefetch
from gridwave.methods._queues cimport Cells, append
from gridwave.methods._ranks cimport fill_ranks, rank, rank_words

import math

import numpy as np

from gridwave.methods.subgoals.corners import find_corners


# A *jump* goes straight on from a cell in one heading. Its byte holds a count of steps, and a flag.
cdef enum:
    FAR = 127    # The mask of the count. A count of FAR means that many steps or more.
    FINDS = 128  # It ends on a jump point, or for a lead on a cell with such a jump; otherwise before a wall.


@cython.final
cdef class SubgoalGraph:
    def __cinit__(self, passable, double down, double across, bint diagonal, bint cut_corners):
        cdef Watch watch = Watch(None)
        cdef int64_t rows = passable.shape[0], row
        cdef int heading
        self.down, self.across, self.aslant = down, across, math.hypot(down, across)
        self.diagonal, self.cuts_corners = diagonal, diagonal and cut_corners
        self.width = passable.shape[1] + 2
        headings, self.allowed, self.forced, self.grazed = find_corners(passable, diagonal, cut_corners)
        for heading, (y, x) in enumerate(headings):
            self.headings[heading], self.offsets[heading] = Spot(y, x), y * self.width + x
        subgoals = np.flatnonzero(np.asarray(self.grazed) > 0) - self.width - 1
        self.spots = np.column_stack(np.divmod(subgoals, self.width)).astype(np.int32)
        self.ranks = np.empty(rank_words(self.grazed.shape[0]), np.uint64)
        self.jumps = np.zeros((self.grazed.shape[0], 8), np.uint8)
        with nogil:
            self.count = fill_ranks(&self.ranks[0], &self.grazed[0], self.grazed.shape[0])
            for row in range(2 * rows):  # down the grid for the headings that go up, then up it for the rest
                for heading in range(7, -1, -1):
                    if (self.headings[heading].y > 0) == (row >= rows):
                        self.fill_jumps(min(row + 1, 2 * rows - row), heading)
                if watch.must_stop(10 * self.width, 0):
                    break
        watch.check()

    cdef void fill_jumps(self, int64_t row, int heading) noexcept nogil:
        """Fill a row's jumps in one heading, each from the next cell's. The axes go before the leads."""
        cdef const uint8_t *allowed = &self.allowed[0]
        cdef const uint8_t *forced = &self.forced[0]
        cdef uint8_t *jumps = &self.jumps[0, 0]
        cdef int64_t offset = self.offsets[heading], sense = -1 if offset == 1 else 1, ahead, _column
        cdef int64_t cell = row * self.width + (self.width - 2 if offset == 1 else 1)
        cdef int horizontal = horizontal_of(heading), jump, finds
        cdef int vertical = vertical_of(heading) if self.diagonal else horizontal
        for _column in range(self.width - 2):
            ahead = cell + offset
            finds = forced[ahead] >> heading & 1
            if heading < 4:
                finds |= (jumps[8 * ahead + vertical] | jumps[8 * ahead + horizontal]) & FINDS
            jump = jumps[8 * ahead + heading]
            jump = FINDS | 1 if finds else jump + (jump & FAR != FAR)
            jumps[8 * cell + heading] = jump * (allowed[cell] >> heading & 1)
            cell += sense

    cdef bint find_jump_points(self, Spot spot, Cells *found) noexcept nogil:
        """Add to `found` the jump points that one leg reaches. Return False if memory ran out.

        The four leads take turns, so that their cache misses overlap.
        """
        cdef int64_t start = cell_of(self, spot), cell
        cdef int64_t[4] stops = [start, start, start, start]  # how far each lead has come
        cdef int heading, going = 0  # The second has a bit for each lead that may find more.
        cdef bint fits = True
        for heading in range(4):
            going |= go_on(self, &stops[heading], heading) << heading
        for heading in range(4 if self.diagonal else 6, 8):
            fits &= add_jump_point(self, start, heading, found)
        while going:
            for heading in range(4):
                if not going >> heading & 1:
                    continue
                cell = stops[heading]
                if self.cuts_corners and self.forced[cell] >> heading & 1:
                    fits &= append(found, cell)
                    going ^= 1 << heading
                    continue
                going ^= (not go_on(self, &stops[heading], heading)) << heading
                fits &= add_jump_point(self, cell, horizontal_of(heading), found)
                if self.diagonal:
                    fits &= add_jump_point(self, cell, vertical_of(heading), found)
        return fits

    cdef bint is_clear(self, Spot spot, Leg leg) noexcept nogil:
        """Whether the leg from a spot meets no wall."""
        cdef int64_t cell = cell_of(self, spot)
        return can_go(self, cell, leg.lead, leg.leads) and can_go(
            self, cell + leg.leads * self.offsets[leg.lead], leg.along, leg.alongs
        )

    def points(self):
        """Where each subgoal lies, in the unit of lengths."""
        return np.asarray(self.spots) * (self.down, self.across)

    def edges(self):
        """The two subgoals of each edge, and its length."""
        cdef Owner memory = Owner()
        cdef Cells *pairs = <Cells *>memory.allocate(1, sizeof(Cells))  # An item is two subgoals of 32 bits.
        memory.own(&pairs.items)
        cdef Watch watch = Watch(None)
        cdef int64_t k
        with nogil:
            for k in range(3 * <int64_t>self.count):  # the last quadrant has only earlier subgoals
                if not self.find_edges(k // 3, k % 3, pairs, watch):
                    break
        watch.check()
        cdef int32_t[:, ::1] ends = np.empty((pairs.count, 2), np.int32)
        cdef double[::1] lengths = np.empty(pairs.count)
        with nogil:
            for k in range(pairs.count):
                ends[k, 0], ends[k, 1] = pairs.items[k] >> 32, <int32_t>pairs.items[k]
                lengths[k] = length_between(self, spot_of(self, ends[k, 0]), spot_of(self, ends[k, 1]))
        return np.asarray(ends), np.asarray(lengths)

    cdef bint find_edges(self, int32_t subgoal, int quadrant, Cells *pairs, Watch watch) noexcept nogil:
        """Add the edges to higher-numbered subgoals in a quadrant. Return False if it is time to stop.

        From each cell on the lead, a scan goes along each axis to the first wall or subgoal. An edge's
        parallelogram must be empty, and it covers the earlier scans as far as its own goes. So no scan need
        go farther than the shortest before it, whose length is in `most`.
        """
        cdef int64_t cell = cell_of(self, spot_of(self, subgoal)), work = 0, end, steps
        cdef int[2] along = [horizontal_of(quadrant), vertical_of(quadrant)]
        cdef int64_t[2] most = [INT64_MAX, INT64_MAX * self.diagonal]
        cdef int grazes = 1 << quadrant, axis
        cdef bint leads = quadrant < 2 and self.grazed[cell] & grazes
        while True:
            for axis in range(2):
                end, steps = cell, 0
                while steps < most[axis] and self.allowed[end] >> along[axis] & 1:
                    end += self.offsets[along[axis]]
                    if self.grazed[end] & grazes:
                        add_edge(self, subgoal, end, pairs, watch)
                        break
                    steps += 1
                most[axis] = steps
                work += steps + 10
            if not (self.allowed[cell] & grazes and (leads or not self.diagonal and quadrant < 2)):
                break
            if not leads:  # with four neighbours the lead is an axis too
                most[0] = 0
            cell += self.offsets[quadrant]
            if self.grazed[cell] & grazes:
                add_edge(self, subgoal, cell, pairs, watch)
                break
        return not watch.must_stop(work, 0)


cdef inline void add_edge(
    SubgoalGraph graph, int64_t subgoal, int64_t cell, Cells *pairs, Watch watch
) noexcept nogil:
    cdef int64_t other = rank(&graph.ranks[0], cell)
    if other > subgoal:
        need(watch, append(pairs, subgoal << 32 | other))


cdef inline int64_t end_of_jump(SubgoalGraph graph, int64_t cell, int heading) noexcept nogil:
    while graph.jumps[cell, heading] & FAR == FAR:
        cell += (FAR - 1) * graph.offsets[heading]
    return cell + (graph.jumps[cell, heading] & FAR) * graph.offsets[heading]


cdef inline bint go_on(SubgoalGraph graph, int64_t *cell, int heading) noexcept nogil:
    """Move `cell` to the end of its jump if that has the flag FINDS, and return whether it has."""
    cdef bint finds = graph.jumps[cell[0], heading] >= FINDS
    if finds:
        cell[0] = end_of_jump(graph, cell[0], heading)
        prefetch(&graph.jumps[cell[0], 0])
    return finds


cdef inline bint add_jump_point(SubgoalGraph graph, int64_t cell, int heading, Cells *found) noexcept nogil:
    return graph.jumps[cell, heading] < FINDS or append(found, end_of_jump(graph, cell, heading))


cdef inline bint can_go(SubgoalGraph graph, int64_t cell, int heading, int64_t steps) noexcept nogil:
    """Whether so many steps in one heading meet no wall."""
    cdef int64_t jump
    while steps > 0:
        jump = graph.jumps[cell, heading] & FAR
        if not jump:
            return False
        cell += jump * graph.offsets[heading]
        steps -= jump
    return True
