"""The plates as the kernels see them: each different picture once.

Plates that are turns of each other are of one *kind*. A *pose* is one of the 1, 2 or 4 different pictures
that a kind shows as it turns. A *set* of plates says only how many of each kind it holds, and these counts
are the digits of its number. So a subset has a smaller number, and `everything - s` is the rest of set `s`.
"""

from libc.stdint cimport uint8_t, uint64_t

from gridwave.grid.intrinsics cimport count_bits, lowest_bit
from gridwave.stacks._board cimport MAX_LAYERS, MAX_SIDE, Board, half_turn, same, word_of


cdef class Plates(Owner):
    def __cinit__(self, const uint8_t[:, :, ::1] cells not None):
        cdef int plate
        if not (0 < cells.shape[0] <= MAX_LAYERS and 0 < cells.shape[1] == cells.shape[2] <= MAX_SIDE):
            raise ValueError("the plates do not fit the kernels")
        self.layers, self.side = cells.shape[0], cells.shape[1]
        for plate in range(self.layers):
            self._add_plate(plate, cells)
        self._number_sets()
        self._index_cells()

    def kinds(self):
        """For each kind, how many plates and how many poses it has."""
        return [(self.copies[kind], count_bits(self.poses_of[kind])) for kind in range(self.kind_count)]

    cdef void _add_plate(self, int plate, const uint8_t[:, :, ::1] cells) noexcept:
        cdef Board turned[4]
        cdef int pose, turn, period, first = self.pose_count, kind = self.kind_count
        turned[0] = pack(&cells[plate, 0, 0], self.side, self.side, 1)
        for pose in range(self.pose_count):
            if same(turned[0], self.poses[pose].open):
                self.pose_of[plate] = pose
                self.copies[self.poses[pose].kind] += 1
                return
        turned[1] = pack(&cells[plate, 0, self.side - 1], self.side, -1, self.side)
        turned[2] = half_turn(turned[0], self.side)
        turned[3] = half_turn(turned[1], self.side)
        period = 1 if same(turned[0], turned[1]) else 2 if same(turned[0], turned[2]) else 4
        for turn in range(period):
            pose = first + turn
            self.poses[pose].open, self.poses[pose].kind, self.poses[pose].turn = turned[turn], kind, turn
            self.poses[pose].twin = first + (turn + 2) % period
            self.poses_of[kind] |= <uint64_t> 1 << pose
        self.pose_of[plate] = first
        self.copies[kind] = 1
        self.pose_count += period
        self.kind_count += 1

    cdef void _number_sets(self) except *:
        cdef int kind, pose, held, lower, step = 1
        self.sets = <PlateSet *> self.allocate(1 << self.layers, sizeof(PlateSet))
        for kind in range(self.kind_count):
            for held in range(self.copies[kind], -1, -1):
                for lower in range(step):
                    self.sets[held * step + lower] = PlateSet(
                        self.sets[lower].spare | (self.poses_of[kind] if held < self.copies[kind] else 0),
                        self.sets[lower].size + held,
                    )
            for pose in range(self.pose_count):
                if self.poses[pose].kind == kind:
                    self.poses[pose].step = step
            step *= self.copies[kind] + 1
        self.everything = step - 1

    cdef void _index_cells(self) noexcept:
        cdef int pose, word
        cdef uint64_t bits
        for pose in range(self.pose_count):
            for word in range(4):
                bits = word_of(self.poses[pose].open, word)
                while bits:
                    self.open_at[64 * word + lowest_bit(bits)] |= <uint64_t> 1 << pose
                    bits &= bits - 1

    cdef uint64_t open_in(self, Board cells, int least) noexcept nogil:
        """The poses in which at least `least` of these cells are open, where that is 1 or 2."""
        cdef uint64_t bits, here, once = 0, twice = 0
        cdef int word
        for word in range(4):
            bits = word_of(cells, word)
            while bits:
                here = self.open_at[64 * word + lowest_bit(bits)]
                twice |= once & here
                once |= here
                bits &= bits - 1
        return once if least == 1 else twice

    cdef tuple order_and_turns(self, const int *stack):
        """Plates, and turns of them, that show the poses of `stack`."""
        cdef int layer, plate, taken = 0
        cdef Pose *wanted
        cdef Pose *given
        order, turns = [], []
        for layer in range(self.layers):
            wanted = &self.poses[stack[layer]]
            for plate in range(self.layers):
                given = &self.poses[self.pose_of[plate]]
                if given.kind == wanted.kind and not taken >> plate & 1:
                    taken |= 1 << plate
                    order.append(plate)
                    turns.append((wanted.turn - given.turn + 4) % count_bits(self.poses_of[given.kind]))
                    break
        return tuple(order), tuple(turns)


cdef Board pack(const uint8_t *corner, int side, int row_stride, int column_stride) noexcept:
    cdef uint64_t words[4]
    cdef uint64_t bit
    cdef int row, column
    words[:] = [0, 0, 0, 0]
    for row in range(side):
        for column in range(side):
            bit = corner[row * row_stride + column * column_stride] != 0
            words[row & 3] |= bit << (16 * (row >> 2) + column)
    return Board(words[0], words[1], words[2], words[3])
