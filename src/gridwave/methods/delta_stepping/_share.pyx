"""One thread's share of the front of a travel-time wave. _wave.pyx says how the rounds go."""

cimport cython
from libc.math cimport INFINITY, NAN, fabs, isnan, signbit
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from gridwave.grid._lattice cimport Move, edges_of, find_neighbours, move_target
from gridwave.grid.intrinsics cimport AVX2
from gridwave.methods._graph cimport Steps, arrival, step_time
from gridwave.methods._queues cimport append, reserve


cdef enum:
    SLICE = 1 << 21  # neighbours looked at in one call of `work`
    MAX_CLEARANCE = 127


@cython.final
cdef class Share(Owner):
    def __cinit__(self, Graph graph, double[::1] field, uint32_t[::1] ranks, int vector_level):
        self.graph, self.lattice, self.field = graph, graph.lattice, &field[0]
        self.ranks = NULL if ranks is None else &ranks[0]
        self.high = self.lattice.shape[0] - 1
        self.least = INFINITY
        self.found = <int64_t *>self.allocate(1, self.lattice.count * sizeof(int64_t) + sizeof(self.gap))
        self.own(&self.front.items)
        self.own(&self.following.items)
        self.own(&self.handed.items)
        self.own(&self.disputed.items)
        cdef int move
        for move in range(self.lattice.count):
            if graph.steps.halves[move] < graph.steps.halves[self.sampled_move]:
                self.sampled_move = move
        if vector_level >= AVX2 and not graph.may_overflow:
            self.block.field, self.block.ranks = self.field, self.ranks
            lay_out_rows(&self.block, graph)

    cdef void confine(self, int axis, int64_t low, int64_t high) noexcept nogil:
        self.axis, self.low, self.high = axis, low, high

    cdef void begin_round(self, double threshold, double horizon) noexcept nogil:
        self.threshold, self.horizon, self.least = threshold, horizon, INFINITY
        self.front, self.following = self.following, self.front
        self.cursor = self.following.count = self.reached = self.relaxed = 0

    cdef void work(self) noexcept nogil:
        """Go on through this round's front, for a bounded time."""
        cdef int64_t ready[BATCH + 3]
        cdef uint8_t ties[BATCH]
        cdef int64_t stop = min(self.front.count, self.cursor + SLICE // self.lattice.count)
        cdef int64_t *end
        cdef int count, room, i
        self.looked = stop - self.cursor
        while self.cursor < stop:
            count = min(stop - self.cursor, BATCH)
            room = count * self.lattice.count + 4
            if not (reserve(&self.following, room) and reserve(&self.handed, count)):
                self.out_of_memory = True
                return
            count = self.sort(count, ready)
            if not count:
                continue
            self.relaxed += count
            self.sample_step(ready[count // 2] & CELL_MASK)
            if self.block.rows:
                end = self.following.items + self.following.count
                end = relax_rows(&self.block, ready, count, end, &self.reached, ties)
                self.following.count = end - self.following.items
                for i in range(count if self.ranks else 0):
                    if ties[i] and not signbit(self.field[ready[i] & CELL_MASK]):
                        self.relax(ready[i])  # it improves on nothing now, and only sees to the ties
            else:
                for i in range(count):
                    self.relax(ready[i])

    cdef int sort(self, int count, int64_t *ready) noexcept nogil:
        """Send the next `count` cells of the front their ways. Returns how many are put in `ready`.

        A ready cell on an edge is relaxed on the spot.
        """
        cdef int64_t others[BATCH + 3]
        cdef int64_t *end = self.following.items + self.following.count
        cdef Sieve sieve = Sieve(self.field, self.threshold, self.horizon, self.least, ready, end, &others[0])
        cdef int64_t cell, clearance, i
        if self.block.rows:
            sift_fours(&sieve, self.front.items + self.cursor, count)
        else:
            sift(&sieve, self.front.items + self.cursor, count)
        self.following.count += sieve.waiting - end
        self.cursor += count
        self.least, count = sieve.least, sieve.ready - ready
        for i in range(sieve.others - others):
            cell = others[i] & CELL_MASK
            clearance = self.clearance(cell) if fabs(self.field[cell]) <= self.threshold else -1
            if clearance < 0:
                self.handed.items[self.handed.count] = cell
                self.handed.count += 1
            elif clearance:
                ready[count] = cell | clearance << CELL_BITS
                count += 1
            else:
                self.relaxed += 1
                self.relax(cell)
                if not count:  # a thin grid is all edge
                    self.sample_step(cell)
        return count

    cdef int64_t clearance(self, int64_t cell) noexcept nogil:
        """A cell's clearance, or -1 if it is not this share's to relax."""
        cdef int64_t clearance = MAX_CLEARANCE, side, reach, x
        cdef int axis, last = self.lattice.ndim - 1
        for axis in range(last, -1, -1):
            side, reach = self.lattice.shape[axis], self.lattice.reach[axis]
            x = cell % side if axis else cell
            cell //= side
            if axis == self.axis:
                if not self.low <= x <= self.high:
                    return -1
                clearance = min(clearance, moves_in(min(x - self.low, self.high - x), reach) + 1)
            # The vector code touches one more cell on the last axis.
            clearance = min(clearance, moves_in(min(x, side - 1 - x - (axis == last)), reach))
        return max(clearance, 0)

    cdef void relax(self, int64_t entry) noexcept nogil:
        """Offer a cell's time to each neighbour. relax.h does the same with vectors, off the edges."""
        cdef int64_t cell = entry & CELL_MASK, target
        cdef int64_t heir = entry - cell - (CELL_MASK + 1) if entry != cell else 0
        cdef uint64_t edges = edges_of(self.lattice, cell) if entry == cell else 0
        cdef double *field = self.field
        cdef Steps steps = self.graph.steps
        cdef uint32_t *ranks = self.ranks
        cdef int move
        cdef bint cut_corners = self.lattice.cut_corners
        cdef double time = fabs(field[cell]), old, offer
        field[cell] = time
        if not cut_corners:
            find_neighbours(self.lattice, self.graph.open, cell, self.found)
        for move in range(self.lattice.onward):
            target = move_target(self.lattice, cell, edges, move) if cut_corners else self.found[move]
            if target < 0:
                continue
            old = field[target]
            offer = arrival(time, step_time(&steps, cell, target, move))
            if offer < fabs(old):
                field[target] = -offer
                self.reached += old == INFINITY
                self.following.items[self.following.count] = heir + target
                self.following.count += not signbit(old)
                if ranks:
                    ranks[target] = ranks[cell]
            elif ranks and offer == fabs(old) and ranks[target] != ranks[cell]:
                self.tie(target, ranks[cell])

    cdef void tie(self, int64_t target, uint32_t rank) noexcept nogil:
        """A cell in the front has not passed this time on, so it can still take the lesser rank."""
        cdef bint is_in_front = signbit(self.field[target])
        if is_in_front:
            self.ranks[target] = min(self.ranks[target], rank)
        if not (is_in_front and self.graph.is_even):
            self.out_of_memory |= not append(&self.disputed, target)

    cdef void sample_step(self, int64_t cell) noexcept nogil:
        """With slopes, look each way in turn, as uphill and downhill differ. A step off the edge will do."""
        if self.graph.is_even:
            return
        cdef int move = self.graph.opposite[self.sampled_move]
        cdef int64_t target = cell + self.lattice.moves[move].offset
        cdef bint has_slopes = self.graph.steps.elevation.values or self.graph.steps.factors
        if not (has_slopes and 0 <= target < self.lattice.size) or isnan(self.field[target]):
            target = cell
        cdef double step = step_time(&self.graph.steps, cell, target, move)
        self.sampled_move = move
        if step > self.typical_step:
            self.typical_step = min(step, self.typical_step * 1.125) if self.typical_step else step
        elif step > 0:
            self.typical_step = max(step, self.typical_step * 0.875)


cdef inline int64_t moves_in(int64_t cells, int64_t reach) noexcept nogil:
    return cells // reach if reach > 1 else cells


cdef void lay_out_rows(Block *block, Graph graph) noexcept:
    """Group the moves by what they do on all axes but the last. Leaves no rows unless 3, 5 or 9 come out."""
    cdef Lattice lattice = graph.lattice
    cdef int last_edges = 2 * (lattice.ndim - 1), move, row, lane, i
    cdef uint64_t along
    cdef Move *step
    block.cost, block.cut_corners = graph.steps.cost, lattice.cut_corners
    if lattice.count > 3 * MAX_ROWS or lattice.has_long_moves or graph.steps.listed:
        return
    if graph.steps.bands > 1 or graph.steps.elevation.values or graph.steps.factors:
        return
    # The moves to the rows' middles name the rows.
    rows = {0: 0}
    for move in range(lattice.count):
        if not lattice.moves[move].exits >> last_edges:
            rows[lattice.moves[move].exits] = len(rows)
    if len(rows) not in (3, 5, 9):
        return
    block.rows = len(rows)
    for row in range(block.rows):
        block.halves[row] = [NAN, NAN, NAN, NAN]
    block.offsets[0], block.offsets[2] = -1, 1
    for move in range(lattice.count):
        step = &lattice.moves[move]
        along = step.exits >> last_edges
        row = rows[step.exits ^ along << last_edges]
        lane = 1 if along == 0 else 0 if along == 1 else 2
        block.halves[row][lane] = graph.steps.halves[move]
        if along == 0:
            for lane in range(3):
                block.offsets[3 * row + lane] = step.offset + lane - 1
            for i in range(step.axes if step.axes > 1 else 0):
                block.shorter[row][i] = rows[lattice.moves[step.shorter[i]].exits]
