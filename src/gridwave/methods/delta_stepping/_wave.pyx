"""Travel times by delta-stepping (Meyer and Sanders, 2003), with a near and a far pile for buckets.

It is the general method, for any number of axes and any moves, and for networks too thin for the tiles.
The front holds the cells whose time has dropped since they were last relaxed. The field doubles as the
state of the search, as _share.pxd says.

Why it is right. To relax a cell is to offer its time plus a step to each neighbour. Every time in the
field is the sum along some way, and a cell whose time drops is relaxed again. So when no cell is left,
no step improves on anything, and each time is the least such sum. A rounded addition never puts two
numbers in the other order, so this holds to the last bit, in whatever order the cells were taken.

Why it is fast. A round relaxes the cells within `width` of the least time in the front. While that is
the cheapest step they are all final, as in Dijkstra's algorithm, and none needs sorting. Where costs
vary, the cheapest step may be tiny or zero, and a round as wide as a few typical steps relaxes some cells
twice but leaves far fewer waiting. If such rounds take more than a fixed allowance for each cell reached,
the width falls back to the cheapest step. Cells with long to wait are parked in a radix heap, so at width
zero this is Dijkstra's algorithm, and the work is never more than a constant factor beyond that.

Why threads do not meet. Each owns a slab of the grid, and relaxes only cells whose neighbours are all in
it. The cells along the seams are handed to the calling thread, which relaxes them after the others stop.
"""

cimport cython
from libc.float cimport DBL_MAX
from libc.math cimport INFINITY, NAN, fabs, signbit
from libc.stdint cimport int64_t, uint8_t, uint32_t

from gridwave.grid._lattice cimport Lattice
from gridwave.grid._owner cimport Owner
from gridwave.grid._team cimport Task, Team
from gridwave.methods._graph cimport Graph, least_step_into
from gridwave.methods._queues cimport Cells, Heap, Keyed, append, copy_into, extend
from gridwave.methods.delta_stepping._parking cimport Parking, earliest, park, unpark
from gridwave.methods.delta_stepping._share cimport CELL_MASK, Share
from gridwave.methods.delta_stepping._slabs cimport Slabs, choose_slabs, coordinate, inside_seams, slab_at

import numpy as np

from gridwave.grid._cpu import vector_level


cdef enum:
    SLICE = 1 << 23         # neighbours looked at in one call of `advance`, roughly
    MAX_UNPARKED = 1 << 19  # in one go
    MAX_CUT = 1 << 22       # the largest front that is dealt out afresh, which Ctrl-C must wait for
    CUT_ROUNDS = 16         # the fewest rounds between two cuts into slabs
    WIDE_STEPS = 4          # the width of a wide round, in typical steps
    PLATEAU = 32            # rounds at one floor that show wide free ground, on which a goal may well lie
    HORIZON = 16            # a cell more than this many widths ahead is parked

    # The work of the wide rounds, in looks at a waiting cell.
    RELAXING = 8    # what it takes to relax a cell
    PARKING = 32    # and to park one and fetch it back
    ALLOWANCE = 28  # what each cell that a wide round reaches may take
    SAVING = 2      # what each cell that a narrow round reaches puts by, for another try at wide ones


@cython.final
cdef class Wave(Owner):
    """Call `clear` on the whole field, `add_sources`, `advance` until it is False, and `finish`.

    Or on a field that has its times already, `offer`, `advance` and `withdraw`.
    With `goals`, it stops once it is past them all.
    A round has a thread for each `grain` neighbours.
    """

    cdef Graph graph
    cdef Lattice lattice
    cdef double[::1] field
    cdef double limit
    cdef const int64_t[::1] goals
    cdef int64_t goals_left  # those from here on are passed, or -1 if there are none
    cdef readonly int64_t reached
    cdef readonly int64_t looked  # at so many cells of a front, in all

    cdef double cheapest  # of all steps
    cdef double floor  # no cell still to be relaxed is below it
    cdef int64_t standstill  # rounds since it last rose
    cdef double width
    cdef int64_t credit  # what is left of the allowance
    cdef Parking parked
    cdef bint out_of_memory

    cdef Team team
    cdef int64_t grain
    cdef Slabs slabs
    cdef int64_t rounds_since_cut
    cdef list owned        # the objects that `shares` points to
    cdef void *shares[65]  # `rest`, and then one for each slab
    cdef Share rest        # has the seams, or the whole front if there are no slabs

    cdef int64_t start, stop  # of a pass over the field
    cdef int parts

    def __cinit__(
        self, Graph graph, double[::1] field, double limit, int workers, int64_t grain, ranks=None, goals=None
    ):
        self.graph, self.lattice, self.field = graph, graph.lattice, field
        self.limit, self.grain, self.cheapest = limit, grain, graph.cheapest
        self.goals, self.goals_left = goals, -1 if goals is None else len(goals)
        self.team = Team(min(workers, self.lattice.size // grain))
        level = vector_level()
        self.owned = [Share(graph, field, ranks, level) for _ in range(self.team.size + (self.team.size > 1))]
        for index, share in enumerate(self.owned):
            self.shares[index] = <void *>share
        self.rest = self.owned[0]
        self.rounds_since_cut = CUT_ROUNDS
        self.own(&self.parked.opened.items)
        self.own_each(&self.parked.piles[0].items, 64, sizeof(Heap))

    def clear(self, int64_t start, int64_t stop):
        """Mark these cells of the field as blocked or not reached."""
        self.run_pass(clear_part, start, stop)

    def finish(self, int64_t start, int64_t stop):
        """Give these cells of the field their public values."""
        self.run_pass(finish_part, start, stop)

    cdef run_pass(self, Task task, int64_t start, int64_t stop):
        self.start, self.stop = start, stop
        self.parts = max(1, min((stop - start) // (32 * self.grain), self.team.size))
        with nogil:
            self.team.run(task, <void *>self, self.parts)

    def add_sources(self, const int64_t[::1] cells):
        cdef int64_t i
        with nogil:
            for i in range(cells.shape[0]):
                self.lower(cells[i], 0)

    def offer(self, const int64_t[::1] cells, const double[::1] times):
        cdef int64_t i
        self.credit = ALLOWANCE * self.lattice.size  # a cell that had a time earns nothing when it drops
        with nogil:
            for i in range(cells.shape[0]):
                self.lower(cells[i], fabs(times[i]))

    cdef inline void lower(self, int64_t cell, double time) noexcept nogil:
        cdef double old = self.field[cell]
        if time < fabs(old) and time <= self.limit:
            self.field[cell] = -time
            self.rest.least = min(self.rest.least, time)
            self.reached += old == INFINITY and not self.graph.is_even
            self.check(signbit(old) or append(&self.rest.following, cell))

    def withdraw(self):
        """Forget the times of the cells that are left waiting, all of which are past the limit."""
        cdef int64_t i
        cdef Keyed late
        cdef Share share
        for share in self.owned:
            for i in range(share.following.count):
                self.field[share.following.items[i] & CELL_MASK] = INFINITY
        while earliest(&self.parked) < INFINITY:
            late = unpark(&self.parked, &self.field[0], self.floor)
            if self.field[late.cell] > self.limit:
                self.field[late.cell] = INFINITY

    def disputed(self):
        """The cells at which two ranks arrived together, with repeats."""
        cdef Share share
        cdef Cells *cells = &self.rest.disputed
        for share in self.owned[1:]:
            if not extend(cells, &share.disputed):
                raise MemoryError()
        return copy_into(np.empty(cells.count, np.int64), cells)

    def advance(self):
        """Do a bounded amount of work. False once the wave is over."""
        cdef int64_t left = SLICE // (self.lattice.count + 16)
        cdef bint more = True
        with nogil:
            while left > 0 and more and not self.out_of_memory:
                left -= 1 + self.work_in_slabs() + self.work_on_rest()
                if self.round_is_over():
                    more = self.next_round()
        if self.out_of_memory:
            raise MemoryError()
        return more

    cdef inline void check(self, bint enough_memory) noexcept nogil:
        self.out_of_memory |= not enough_memory

    cdef int64_t work_in_slabs(self) noexcept nogil:
        """Returns how many cells were looked at."""
        cdef int64_t looked = 0
        cdef int i
        if self.slabs.count:
            self.team.run(work_part, <void *>self, self.slabs.count)
        for i in range(1, self.slabs.count + 1):
            looked += (<Share>self.shares[i]).looked
            self.check(not (<Share>self.shares[i]).out_of_memory)
            self.check(extend(&self.rest.front, &(<Share>self.shares[i]).handed))
        return looked

    cdef int64_t unpark_due(self) noexcept nogil:
        """Move the cells that are due to the front. Returns how many were looked at."""
        cdef int64_t popped = 0
        cdef Keyed item
        while popped < MAX_UNPARKED and self.has_due():
            item = unpark(&self.parked, &self.field[0], self.floor)
            popped += 1
            if item.key > self.rest.threshold:
                self.check(park(&self.parked, item.key, item.cell))
            elif self.field[item.cell] == item.key:  # else a better time has brought it back already
                self.field[item.cell] = -item.key
                self.check(append(&self.rest.front, item.cell))
        return popped

    cdef int64_t work_on_rest(self) noexcept nogil:
        """Unpark the cells that are due, relax, and park those with long to wait."""
        cdef int64_t popped = self.unpark_due(), i, cell
        self.rest.work()
        self.check(not self.rest.out_of_memory)
        for i in range(self.rest.handed.count):
            cell = self.rest.handed.items[i]
            self.field[cell] = fabs(self.field[cell])
            self.check(park(&self.parked, self.field[cell], cell))
        self.rest.handed.count = 0
        if self.slabs.count:
            self.deal()
        return popped + self.rest.looked

    cdef inline bint has_due(self) noexcept nogil:
        return earliest(&self.parked) <= self.rest.threshold

    cdef bint round_is_over(self) noexcept nogil:
        cdef int i
        for i in range(self.slabs.count + 1):
            if (<Share>self.shares[i]).cursor < (<Share>self.shares[i]).front.count:
                return False
        return not self.has_due()

    cdef bint next_round(self) noexcept nogil:
        """False if there is nothing left to do within the limit."""
        cdef int64_t waiting = 0, longest = 0
        cdef double floor = INFINITY, step = INFINITY
        cdef int i
        for i in range(self.slabs.count + 1):
            self.count_work(<Share>self.shares[i])
            floor = min(floor, (<Share>self.shares[i]).least)
            step = min(step, (<Share>self.shares[i]).typical_step or INFINITY)
            waiting += (<Share>self.shares[i]).following.count
            longest = max(longest, (<Share>self.shares[i]).following.count)
        # A cell that is left either waited, or is a step on from one that was relaxed.
        if floor <= self.rest.threshold:
            floor = min(floor + self.cheapest, self.rest.threshold)
        floor = min(floor, earliest(&self.parked))
        while self.goals_left > 0 and self.is_final(self.goals[self.goals_left - 1], floor):
            self.goals_left -= 1
        if floor > self.limit or self.goals_left == 0 or not (waiting or earliest(&self.parked) < INFINITY):
            return False

        self.standstill = self.standstill + 1 if floor == self.floor else 0
        self.floor = floor
        self.choose_width(step, waiting)
        self.balance(waiting, longest)
        cdef double threshold = min(floor + self.width, self.limit, DBL_MAX)
        for i in range(self.slabs.count + 1):
            # A width that is lost in rounding does not raise the floor, so no cell may wait on it.
            (<Share>self.shares[i]).begin_round(threshold, floor + HORIZON * (threshold - floor))
        return True

    cdef bint is_final(self, int64_t goal, double floor) noexcept nogil:
        """Whether no cell that is left can better or equal its time."""
        cdef double time = fabs(self.field[goal])
        return time < INFINITY and time < floor + least_step_into(self.graph, goal, self.rest.found)

    cdef void count_work(self, Share share) noexcept nogil:
        # On an even graph no round is wide, so each cell is relaxed just once.
        self.reached += share.relaxed if self.graph.is_even else share.reached
        self.looked += share.front.count
        if self.width > self.cheapest:
            self.credit += ALLOWANCE * share.reached - RELAXING * share.relaxed - share.front.count
        else:
            self.credit += SAVING * share.reached

    cdef void choose_width(self, double typical_step, int64_t waiting) noexcept nogil:
        if self.standstill > PLATEAU and self.goals_left > 0:
            self.width = self.cheapest
        elif not self.graph.is_even and self.credit >= 0 and typical_step < INFINITY:
            self.width = max(self.cheapest, WIDE_STEPS * typical_step)
        else:
            if self.width > self.cheapest:
                self.credit -= PARKING * waiting  # for parking the front, paid before the next try
            self.width = self.cheapest

    cdef void balance(self, int64_t waiting, int64_t longest) noexcept nogil:
        """Cut the grid afresh, if the front has grown, shrunk, or moved into one slab."""
        cdef int count = min(waiting * self.lattice.count // self.grain, self.team.size), i
        cdef int64_t low, high
        count *= count > 1
        self.rounds_since_cut += 1
        if self.rounds_since_cut < CUT_ROUNDS or waiting > MAX_CUT:
            return
        if count == self.slabs.count and longest * count <= waiting + waiting // 8:
            return
        self.rounds_since_cut = 0
        for i in range(1, self.slabs.count + 1):
            self.check(extend(&self.rest.following, &(<Share>self.shares[i]).following))
        self.slabs.count = 0
        if count and not self.out_of_memory:
            self.slabs = choose_slabs(self.lattice, &self.rest.following, count)
        for i in range(self.slabs.count):
            low, high = inside_seams(&self.slabs, self.lattice, i)
            (<Share>self.shares[i + 1]).confine(self.slabs.axis, low, high)
        if self.slabs.count:
            self.deal()

    cdef void deal(self) noexcept nogil:
        """Give the cells that `rest` holds for the next round to their slabs, with no clearance."""
        cdef int64_t i, cell
        cdef int slab
        for i in range(self.rest.following.count):
            cell = self.rest.following.items[i] & CELL_MASK
            slab = slab_at(&self.slabs, coordinate(self.lattice, cell, self.slabs.axis))
            self.check(append(&(<Share>self.shares[slab + 1]).following, cell))
        self.rest.following.count = 0


cdef void work_part(void *wave, int part) noexcept nogil:
    (<Share>(<Wave>wave).shares[part + 1]).work()


cdef inline int64_t part_start(Wave wave, int part) noexcept nogil:
    return wave.start + (wave.stop - wave.start) * part // wave.parts


cdef void clear_part(void *wave, int part) noexcept nogil:
    cdef double *field = &(<Wave>wave).field[0]
    cdef const uint8_t *passable = (<Wave>wave).graph.open
    cdef int64_t cell
    for cell in range(part_start(<Wave>wave, part), part_start(<Wave>wave, part + 1)):
        field[cell] = INFINITY if passable[cell] else NAN


cdef void finish_part(void *wave, int part) noexcept nogil:
    cdef double *field = &(<Wave>wave).field[0]
    cdef double limit = (<Wave>wave).limit
    cdef uint32_t *ranks = (<Wave>wave).rest.ranks
    cdef int64_t cell
    if ranks and limit < INFINITY:
        for cell in range(part_start(<Wave>wave, part), part_start(<Wave>wave, part + 1)):
            if limit < fabs(field[cell]) < INFINITY:
                ranks[cell] = 0
    for cell in range(part_start(<Wave>wave, part), part_start(<Wave>wave, part + 1)):
        field[cell] = fabs(field[cell]) if fabs(field[cell]) <= limit else INFINITY
