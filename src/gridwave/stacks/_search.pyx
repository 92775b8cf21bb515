"""One round of the search for the best stack. PROOFS.md proves each rule.

A *knot* is a run of layers that a walk ties together by climbing: it enters the run once and leaves it once.
Between knots only the set of plates used and the cell matter, so the table merges all orders and turns there,
and only knots are enumerated. A round first fills the table for the sets of up to half of the plates, then
lets two halves meet, and last tries the knots that lie across the middle.
"""

cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from gridwave.grid._owner cimport Owner
from gridwave.grid.intrinsics cimport lowest_bit
from gridwave.stacks._board cimport MAX_LAYERS, Board, both, overlap
from gridwave.stacks._maze cimport Maze, measure, trace
from gridwave.stacks._pile cimport Pile
from gridwave.stacks._plates cimport Plates
from gridwave.stacks._rooms cimport Rooms
from gridwave.stacks._table cimport NEVER, Table


cdef enum:
    SLICE = 200_000  # boards of work between two returns to Python: a few milliseconds


cdef struct Node:
    # A pile of some height, under the set that the knot starts from.
    int used  # that set, with the plates of the pile
    int tied  # the layer down to which the wave's own climbs tie the pile
    uint64_t pending  # the poses still to try under it


@cython.final
cdef class Round(Owner):
    """Look at every walk with no knot taller than `tallest` and at most `budget` detours.

    Each stack found lowers the budget. With a budget of None any walk will do, and the first ends the round.
    No walk has fewer than `least` detours, so one that has so few ends the round too.
    """

    cdef Plates plates
    cdef Table table
    cdef Pile pile
    cdef Rooms rooms
    cdef int *toll  # by set, the detours that a walk must still make after it has left those plates for good
    cdef int tallest, budget, least
    cdef int half  # the size of the largest sets in the table
    cdef bint across  # whether the table is full, and the knots are those across the middle
    cdef bint over

    cdef int start, start_size  # the set above the knot
    cdef int height, max_height  # the height is -1 between two starts
    cdef Node nodes[MAX_LAYERS + 1]
    cdef int knot[MAX_LAYERS]
    cdef int starts_done

    cdef int best[MAX_LAYERS]
    cdef int best_length
    cdef Maze maze

    def __cinit__(self, Plates plates not None, int tallest, budget, int least):
        self.plates, self.tallest, self.least = plates, tallest, least
        self.table = Table(plates, budget)
        self.pile = Pile(plates.layers, budget)
        self.rooms = Rooms(plates) if tallest > 1 else None
        self.toll = <int *> self.allocate(plates.everything + 1, sizeof(int))
        self.budget = self.pile.levels - 1
        self.half = (plates.layers + 1) // 2
        self.start = self.height = self.best_length = -1

    def advance(self):
        """Do a slice of the work, and return whether the round is over."""
        cdef int work = 0
        with nogil:
            while work < SLICE and not self.over:
                if self.height < 0:
                    self.next_start()
                elif not self.nodes[self.height].pending:
                    self.height -= 1
                else:
                    work += self.pile.levels * (self.height + 1)
                    self.try_next_pose()
        return self.over

    def found(self):
        """The order, turns, path and length of the best stack that this round has found, or None."""
        if self.best_length < 0:
            return None
        order, turns = self.plates.order_and_turns(self.best)
        return order, turns, trace(&self.maze, self.best_length), self.best_length

    def share_done(self):
        """From 0 to 1. The table is one sweep over the sets, and each size of set above a knot is another."""
        return self.starts_done / ((self.plates.everything + 1.0) * (1 + self.plates.layers // 2))

    cdef void next_start(self) noexcept nogil:
        """Go to the next set. The table takes subsets first; knots across the middle come shortest first."""
        cdef int size, layers = self.plates.layers
        self.start += 1
        if self.start > self.plates.everything:
            if not self.across:
                self.meet_halves()
            self.start = 0
            self.start_size -= 1
            if self.start_size < 0 or self.start_size + self.tallest <= self.half:
                self.over = True
                return
        self.starts_done += 1
        size = self.plates.sets[self.start].size
        if self.across and size != self.start_size:
            return
        self.max_height = min(self.tallest, layers - 2 * size if self.across else self.half - size)
        if self.max_height > 0 and self.table.fewest(self.start) <= self.budget:
            self.height = 0
            self.nodes[0] = Node(self.start, 1, self.plates.sets[self.start].spare)
            self.pile.bottom[0] = self.table.wave(self.start)

    cdef void meet_halves(self) noexcept nogil:
        """Find the best walk that has no knot across the middle, and prepare for the others."""
        cdef int used, detours, best = -1, budget = self.budget
        for used in range(self.plates.everything + 1):
            if self.plates.sets[used].size == self.half and budget >= 0:
                detours = self.table.meet(self.table.wave(used), self.plates.everything - used, budget)
                if detours != NEVER:
                    best, budget = used, detours - 1
        if best >= 0:
            self.keep(best, 0, budget + 1)
        self.across = True
        self.start_size = self.plates.layers // 2
        if self.tallest > 1:
            self.find_tolls()

    cdef void find_tolls(self) noexcept nogil:
        """A set of half the plates or more pays for the rest. A smaller one pays its cheapest superset's."""
        cdef int used, size
        cdef uint64_t spare
        for used in range(self.plates.everything, -1, -1):
            size = self.plates.sets[used].size
            if size == self.half and self.table.fewest(used) == NEVER:
                self.toll[used] = NEVER
            elif size >= self.half:
                self.toll[used] = self.table.fewest(self.plates.everything - used)
            else:
                self.toll[used], spare = NEVER, self.plates.sets[used].spare
                while spare:
                    self.toll[used] = min(
                        self.toll[used], self.toll[used + self.plates.poses[lowest_bit(spare)].step]
                    )
                    spare &= spare - 1

    cdef int try_next_pose(self) except -1 nogil:
        """One step of the depth-first search over the piles under the set `start`."""
        cdef Node *above = &self.nodes[self.height]
        cdef int pose = lowest_bit(above.pending), height = self.height + 1
        cdef Node node = Node(above.used + self.plates.poses[pose].step, above.tied, 0)
        above.pending &= above.pending - 1
        if not self.admits(self.plates.poses[pose].open, node.used):
            return 0
        self.knot[height - 1] = pose
        if self.pile.lay(height, self.plates.poses[pose].open) <= node.tied:
            node.tied = height
            self.end_knot(node.used, height)
        if height < self.max_height:
            self.rooms.lay(height, pose)
            node.pending = self.plates.sets[node.used].spare & self.rooms.poses_under(height, node.tied)
            self.nodes[height], self.height = node, height
        return 0

    cdef bint admits(self, Board below, int used) noexcept nogil:
        """Whether a knot could go on from the pile into the layer `below`, which makes the set `used`.

        `allowed` is what the budget leaves for the way down to that layer ("The budget" in the proofs).
        """
        cdef const Board *wave = self.pile.bottom[self.height]
        cdef int tied = self.nodes[self.height].tied, level = 0
        cdef int climbs = self.height + 1 - tied  # those of a loop from the new layer up to layer `tied`
        cdef int allowed = self.budget - (self.toll[used] if self.across else 0)
        if not self.pile.counted:
            climbs = 0
        elif self.across:
            allowed -= max(self.half - self.start_size - self.height, 0)
        allowed -= climbs
        if allowed < 0 or not overlap(wave[allowed], below):
            return False
        if self.height == 0:
            return True
        while not overlap(wave[level], below):
            level += 1
        return self.rooms.has_loop(self.height, tied, below, both(wave[allowed], below), wave[level + climbs])

    cdef int end_knot(self, int used, int height) except -1 nogil:
        cdef int detours
        if not self.across:
            self.table.add(used, self.pile.bottom[height], self.knot, height)
        elif self.start_size + height > self.half:
            detours = self.table.meet(self.pile.bottom[height], self.plates.everything - used, self.budget)
            if detours != NEVER:
                self.keep(self.start, height, detours)
        return 0

    cdef void keep(self, int used, int height, int detours) noexcept nogil:
        """Build the stack that has the knot under the set `used`, and from now on seek only better ones."""
        cdef int layer, straight = self.plates.layers + 2 * self.plates.side - 3
        memcpy(self.best, self.knot, sizeof(self.knot))
        self.table.complete(used, self.best, height, detours)
        self.maze.layers, self.maze.side = self.plates.layers, self.plates.side
        for layer in range(self.plates.layers):
            self.maze.open[layer] = self.plates.poses[self.best[layer]].open
        self.best_length = measure(&self.maze)
        self.budget = (self.best_length - straight) // 2 - 1
        if self.budget < self.least or not self.pile.counted:
            self.over = True
        else:
            self.pile.levels = self.budget + 1
