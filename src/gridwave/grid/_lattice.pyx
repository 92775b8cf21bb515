"""A neighbourhood as flat offsets, for kernels that go from cell to cell."""

cimport cython


@cython.final
cdef class Lattice(Owner):
    """Nothing changes it once it is built, so calls and threads may share one."""

    def __cinit__(self, hood):
        cdef int axis, move
        self.ndim = len(hood.shape)
        self.size = 1
        self.cut_corners = hood.cut_corners
        for axis in reversed(range(self.ndim)):
            self.shape[axis] = hood.shape[axis]
            self.stride[axis] = self.size
            self.size *= self.shape[axis]
            if not hood.periodic[axis]:
                self.closed |= <uint64_t>3 << 2 * axis

        rows = hood.moves().tolist()
        self.count = len(rows)
        self.onward = self.count // 2 if hood.listed else self.count
        self.moves = <Move *>self.allocate(self.count, sizeof(Move))
        cdef int *tables = <int *>self.allocate(self.count * 2 * self.ndim, sizeof(int))
        numbers = {tuple(row): number for number, row in enumerate(rows)}
        for move, row in enumerate(rows):
            self.moves[move].change = tables + move * 2 * self.ndim
            self.moves[move].shorter = self.moves[move].change + self.ndim
            describe(self, &self.moves[move], row)
            for axis, shorter in enumerate([] if hood.listed else shorter_moves(row)):
                self.moves[move].shorter[axis] = numbers.get(shorter, -1)
            # A 16-way diagonal needs only one of the two cells beside it.
            self.moves[move].spare = hood.is_sixteen and abs(row[0]) == abs(row[1])


cdef describe(Lattice lattice, Move *move, list row):
    cdef int axis, change
    for axis, change in enumerate(row):
        move.change[axis] = change
        if change:
            move.offset += change * lattice.stride[axis]
            move.exits |= <uint64_t>1 << (2 * axis + (change > 0))
            move.axes += 1
            lattice.reach[axis] = max(lattice.reach[axis], abs(change))
            lattice.has_long_moves |= abs(change) > 1


cdef list shorter_moves(list row):
    """The moves that `Move.shorter` names. For a knight's move, the straight one is first."""
    if 2 in row or -2 in row:
        straight = [int(change / 2) for change in row]
        return [tuple(straight), tuple([change - part for change, part in zip(row, straight)])]
    return [(*row[:axis], 0, *row[axis + 1:]) for axis, change in enumerate(row) if change]
