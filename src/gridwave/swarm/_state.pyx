"""The state of a swarm, and the rule that steps it.

The living agents are packed at the front of one array, in the order of their indices. A step has two
passes. In the first all choose, and no cell is written. In the second each scents its new cell, unless it
is stamped with this very step already: then a smaller index came first, and this agent leaves.
"""

cimport cython
from libc.stdint cimport INT64_MAX, int8_t, int64_t, uint8_t, uint32_t

from gridwave.grid._buffers cimport address_of
from gridwave.grid.intrinsics cimport prefetch
from gridwave.swarm._plane cimport Plane, lay_out, move_on_plane
from gridwave.swarm._records cimport AHEAD, EDGE_BITS, EDGES, Agent, Departure

import numpy as np

cdef enum:
    MAX_AXES = 32  # as in grid.neighbourhood
    CACHED_CELLS = 1 << 17  # a larger grid does not fit a core's cache, so its cells are prefetched
    STAY = -1

cdef enum Sight:  # as in moves.py
    WALL
    OTHER
    OWN
    CLEAN

AGENT = np.dtype([("cell", "i8"), ("index", "u4"), ("facing", "u1"), ("edges", "u1")], align=True)
DEPARTURE = np.dtype([("time", "i8"), ("place", "i8"), ("loser", "u4"), ("winner", "u4")])


@cython.final
cdef class State:
    """The cells and agents of a swarm at one time. It trusts its arguments, and is not thread-safe.

    Stamps come from `clock`, which is 1 at time 0 and is set back before it outgrows its bits. The time is
    always `epoch + clock`.
    """

    cdef readonly object shape, periodic, priorities, words, agents, departures
    cdef readonly int64_t life, living, clock, epoch
    cdef readonly int directions, stamp_shift
    cdef int64_t count, cells, owner_mask, last_stamp
    cdef int64_t table_step  # from one agent's priorities to the next: 0 if they share a table
    cdef int64_t last_difference  # the cell that last told two states apart
    cdef int64_t sides[MAX_AXES]
    cdef int64_t strides[MAX_AXES]
    cdef bint wraps[MAX_AXES]
    cdef int64_t *board
    cdef Agent *lineup  # the memory of `agents`, with the living ones first
    cdef Departure *gone
    cdef const uint8_t *tables
    cdef Plane plane

    def __cinit__(self, periodic, priorities, life, words, agents, departures, living, clock, epoch):
        words, agents, departures = [np.require(x, requirements="CAW") for x in (words, agents, departures)]
        self.periodic, self.priorities, self.life = periodic, priorities, life
        self.words, self.agents, self.departures = words, agents, departures
        self.living, self.clock, self.epoch = living, clock, epoch
        self.board, self.lineup = <int64_t *>address_of(words), <Agent *>address_of(agents)
        self.gone, self.tables = <Departure *>address_of(departures), <uint8_t *>address_of(priorities)
        self.shape, self.cells, self.count = words.shape, words.size, len(agents)
        self.directions = 2 * words.ndim
        self.table_step = self.directions * self.directions if len(priorities) > 1 else 0
        self.stamp_shift = EDGE_BITS + len(agents).bit_length()
        self.owner_mask = (<int64_t>1 << self.stamp_shift) - 1 - EDGES
        self.last_stamp = (INT64_MAX >> self.stamp_shift) - 1
        stride = 1
        for axis in reversed(range(words.ndim)):
            self.sides[axis], self.strides[axis] = words.shape[axis], stride
            self.wraps[axis] = periodic[axis] and words.shape[axis] > 1
            stride *= words.shape[axis]
        if words.ndim == 2:
            lay_out(&self.plane, self.sides, self.wraps)

    @staticmethod
    def start(passable, periodic, agents, priorities, life):
        """The state at time 0, which takes over `agents`."""
        words = np.full(passable.shape, INT64_MAX, np.int64)
        np.copyto(words, 0, where=passable)
        if words.ndim == 2:
            for direction, edge in enumerate([words[:1], words[::-1][:1], words.T[:1], words.T[::-1][:1]]):
                edge |= 1 << direction
        departures = np.zeros(len(agents), DEPARTURE)
        cdef State state = State(periodic, priorities, life, words, agents, departures, len(agents), 0, -1)
        state.commit(state.cells > CACHED_CELLS)
        return state

    def __reduce__(self):
        arrays = self.words.copy(), self.agents.copy(), self.departures.copy()
        counts = self.living, self.clock, self.epoch
        return State, (self.periodic, self.priorities, self.life, *arrays, *counts)

    def copy(self):
        return State(*self.__reduce__()[1])

    @property
    def time(self):
        return self.epoch + self.clock

    cdef inline int64_t fresh(self) noexcept nogil:
        """The least word whose scent has not faded."""
        return max(self.clock - self.life + 1, <int64_t>1) << self.stamp_shift

    cdef inline const uint8_t *preference(self, Agent *agent) noexcept nogil:
        return self.tables + agent.index * self.table_step + agent.facing * self.directions

    cdef inline Sight look(self, Agent *agent, int direction, int64_t *target) noexcept nogil:
        """What the agent sees in a direction. `target` gets that cell, if there is one."""
        cdef int axis = direction >> 1
        cdef int64_t side = self.sides[axis], stride = self.strides[axis]
        cdef int64_t x = agent.cell // stride % side, change = 2 * (direction & 1) - 1
        if not 0 <= x + change < side:
            if not self.wraps[axis]:
                return WALL
            change *= 1 - side
        target[0] = agent.cell + change * stride
        cdef int64_t word = self.board[target[0]]
        if word < self.fresh():
            return CLEAN
        if word & self.owner_mask == <int64_t>agent.index << EDGE_BITS:
            return OWN
        return WALL if word == INT64_MAX else OTHER

    cdef inline int choose(self, Agent *agent, int64_t *target) noexcept nogil:
        """Return the rank of the first clean direction, else of the first with its own scent, else STAY."""
        cdef const uint8_t *preference = self.preference(agent)
        cdef int rank, retreat = STAY
        cdef int64_t cell = 0
        cdef Sight sight
        for rank in range(self.directions):
            sight = self.look(agent, preference[rank], &cell)
            if sight == CLEAN:
                target[0] = cell
                return rank
            if sight == OWN and retreat == STAY:
                target[0], retreat = cell, rank
        return retreat

    cdef void move(self) noexcept nogil:
        """The first pass, in any number of dimensions: each agent chooses and moves, and writes no cell."""
        cdef int64_t i, target = 0
        cdef int rank
        cdef Agent *agent
        for i in range(self.living):
            if i + AHEAD < self.living:
                prefetch(self.board + self.lineup[i + AHEAD].cell)
            agent = &self.lineup[i]
            rank = self.choose(agent, &target)
            if rank != STAY:
                agent.cell, agent.facing = target, self.preference(agent)[rank]

    cdef inline void commit(self, bint looks_ahead) noexcept nogil:
        """The second pass: each agent scents its cell, or leaves if a smaller index has just done so."""
        cdef int64_t now = (self.clock + 1) << self.stamp_shift, living = self.living, kept = 0, i, word
        cdef int64_t *board = self.board
        cdef Agent *lineup = self.lineup
        cdef Agent agent
        self.clock += 1
        for i in range(living):
            if looks_ahead and i + AHEAD < living:
                prefetch(board + lineup[i + AHEAD].cell)
            agent = lineup[i]
            word = board[agent.cell]
            if word >= now:
                self.gone[self.count - living + i - kept] = Departure(
                    self.epoch + self.clock,
                    agent.cell * self.directions + agent.facing,
                    agent.index,
                    <uint32_t>((word & self.owner_mask) >> EDGE_BITS),
                )
                continue
            agent.edges = word & EDGES
            board[agent.cell] = now | <int64_t>agent.index << EDGE_BITS | agent.edges
            lineup[kept] = agent
            kept += 1
        self.living = kept

    cdef int rewind(self) except -1 nogil:
        """Set the clock and all stamps back by half of their range, which changes no scent's age."""
        cdef int64_t back = self.last_stamp // 2, cell, word
        cdef int64_t change = back << self.stamp_shift, oldest = (back + 1) << self.stamp_shift
        for cell in range(self.cells):
            if self.fresh() <= self.board[cell] < oldest:
                with gil:
                    raise OverflowError(f"a scent of this swarm cannot last more than {back:,} steps")
        for cell in range(self.cells):
            word = self.board[cell]
            if word != INT64_MAX:
                self.board[cell] = word - change if word >= oldest else word & EDGES
        self.clock -= back
        self.epoch += back
        return 0

    cdef inline void both_passes(self, bint looks_ahead) noexcept nogil:
        if self.directions == 4:
            move_on_plane(
                &self.plane, self.board, self.lineup, self.living,
                self.tables, self.table_step, self.fresh(), self.owner_mask, looks_ahead,
            )
        else:
            self.move()
        self.commit(looks_ahead)

    cdef int step(self) except -1 nogil:
        if self.clock == self.last_stamp:
            self.rewind()
        if self.cells > CACHED_CELLS:  # spelt out, so that each case is compiled with no test in its loops
            self.both_passes(True)
        else:
            self.both_passes(False)
        return 0

    def advance(self, int64_t steps, int64_t least):
        """Take this many steps, but none with fewer than `least` agents left."""
        with nogil:
            while steps > 0 and self.living >= least:
                self.step()
                steps -= 1

    cdef bint same_as(self, State other, int64_t *compared) noexcept nogil:
        """Whether two times of one swarm have the same agents, and each scent the same owner and age.

        The cells are compared from the last one that differed. An old scent that alone tells two states
        apart does so for many steps, and is then found at once.
        """
        cdef int64_t i, cell = self.last_difference, mine, theirs
        cdef int64_t lead = (self.clock - other.clock) * (<int64_t>1 << self.stamp_shift)
        cdef int64_t fresh = self.fresh(), other_fresh = other.fresh()
        if self.living != other.living:  # equally many are the same agents, since none comes back
            return False
        for i in range(self.living):
            if self.lineup[i].cell != other.lineup[i].cell or self.lineup[i].facing != other.lineup[i].facing:
                return False
        for i in range(self.cells):
            compared[0] = i
            mine, theirs = self.board[cell], other.board[cell]
            if mine != INT64_MAX and (mine >= fresh or theirs >= other_fresh):
                if mine < fresh or theirs < other_fresh or mine - theirs != lead:
                    self.last_difference = cell
                    return False
            cell = cell + 1 if cell + 1 < self.cells else 0
        return True

    def equals(self, State other not None):
        cdef int64_t compared = 0
        return self.same_as(other, &compared)

    def chase(self, State other not None, int64_t steps, bint together):
        """Step until equal to `other`, which steps too if `together`; give up once an agent is alone.

        Long comparisons are counted as steps, so fewer than `steps` may be taken, though at least one.
        """
        cdef bint met = False
        cdef int64_t compared
        with nogil:
            while steps > 0 and self.living > 1 and not met:
                self.step()
                if together:
                    other.step()
                compared = 0
                met = self.same_as(other, &compared)
                steps -= 1 + compared // 16
        return met

    def explain(self):
        """For each living agent: its order of preference, what it sees in each, and the rank it takes."""
        cdef uint8_t[:, ::1] directions = np.empty((self.living, self.directions), np.uint8)
        cdef uint8_t[:, ::1] sights = np.empty((self.living, self.directions), np.uint8)
        cdef int8_t[::1] taken = np.empty(self.living, np.int8)
        cdef int64_t i, target = 0
        cdef int rank
        for i in range(self.living):
            for rank in range(self.directions):
                directions[i, rank] = self.preference(&self.lineup[i])[rank]
                sights[i, rank] = self.look(&self.lineup[i], directions[i, rank], &target)
            taken[i] = self.choose(&self.lineup[i], &target)
        return directions.base, sights.base, taken.base

    def scent_owner(self):
        cdef int64_t[::1] owner = np.empty(self.cells, np.int64)
        cdef int64_t cell, word, fresh = self.fresh()
        with nogil:
            for cell in range(self.cells):
                word = self.board[cell]
                owner[cell] = (word & self.owner_mask) >> EDGE_BITS if fresh <= word < INT64_MAX else -1
        return owner.base.reshape(self.shape)

    def scent_left(self):
        cdef int64_t[::1] left = np.empty(self.cells, np.int64)
        cdef int64_t cell, word, fresh = self.fresh(), spare = self.life - self.clock
        with nogil:
            for cell in range(self.cells):
                word = self.board[cell]
                left[cell] = spare + (word >> self.stamp_shift) if fresh <= word < INT64_MAX else 0
        return left.base.reshape(self.shape)
