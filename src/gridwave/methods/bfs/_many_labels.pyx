"""Multi-source BFS that carries very many labels, cell by cell and without sorting them.

The tiles find the cells of each step, and each of those takes the smallest label among its neighbours. A
step's labels are all chosen before any is written, so a neighbour that has one is of the step before. By
induction, that is the smallest label among the closest seeds. The cost is one read for each neighbour.

Those reads miss the cache. So the front's cells are listed first, and a loop that has no branch to
mispredict then keeps many reads under way at once.
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t

from gridwave.grid._buffers cimport address_of
from gridwave.grid._lattice cimport Lattice, Move, find_neighbours
from gridwave.grid._owner cimport Owner
from gridwave.grid.intrinsics cimport count_bits, lowest_bit, prefetch
from gridwave.methods.bfs._front cimport Patches, Touched, claim, list_incoming, spread
from gridwave.methods.bfs._tiled cimport TiledMask
from gridwave.methods.bfs._tiling cimport Patch, Tables, origin_of, outermost

import numpy as np

ctypedef fused Label:
    uint8_t
    uint16_t
    uint32_t
    uint64_t


cdef enum:
    PATCHES_WORTH_A_THREAD = 1024
    DENSE = 16  # a front in one tile of so many is listed afresh, in the order of the field's memory
    AHEAD = 24  # how many cells on to prefetch
    GAP = 8     # words that keep two parts' scratch out of one cache line


def run_many_labels(TiledMask tiled, Lattice lattice, passable, field, int64_t limit):
    """Fill `field`, which holds the labels of the incoming cells, and 0 elsewhere."""
    cdef ManyLabelsWave wave = ManyLabelsWave.__new__(ManyLabelsWave)
    wave.tiled = tiled
    wave.lattice = lattice
    wave.passable = <uint8_t *>address_of(passable)
    wave.field = address_of(field)
    wave.itemsize = field.itemsize
    wave.found = <int64_t *>wave.allocate(tiled.team.size * (lattice.count + GAP), sizeof(int64_t))
    with nogil:
        wave.run(limit)
    tiled.watch.check()


@cython.final
cdef class ManyLabelsWave(Owner):
    cdef TiledMask tiled
    cdef Lattice lattice
    cdef const uint8_t *passable
    cdef void *field
    cdef int itemsize
    cdef int64_t *found      # room for a cell's neighbours, for each part
    cdef Touched touched
    cdef Patches front
    cdef int64_t *cells      # those of the front; ~cell where its neighbours are not just at fixed offsets
    cdef void *chosen        # a label for each
    cdef object memory       # of those two
    cdef int64_t room
    cdef int parts
    cdef int64_t[65] starts  # where each part begins in `cells`, and where the last ends
    cdef bint writing

    def __cinit__(self):
        self.own(&self.touched.items)
        self.own(&self.front.items)

    cdef void run(self, int64_t limit) noexcept nogil:
        list_incoming(self.tiled, &self.touched)
        claim(self.tiled, &self.touched, &self.front)
        self.divide_front()
        while self.front.count and limit and not self.tiled.watch.must_stop(50, 0):
            spread(self.tiled, self.front.items, self.front.count, &self.touched, 0, NULL)
            if self.touched.count * DENSE > self.tiled.bitmap.tables.tiles:
                self.touched.count = 0
                list_incoming(self.tiled, &self.touched)
            self.front.count = 0
            claim(self.tiled, &self.touched, &self.front)
            self.divide_front()
            self.label_front()
            limit -= 1

    cdef void divide_front(self) noexcept nogil:
        cdef int64_t i, cells = 0
        cdef int part
        self.parts = max(1, min(self.tiled.team.size, self.front.count // PATCHES_WORTH_A_THREAD))
        for part in range(self.parts):
            for i in range(self.first_patch(part), self.first_patch(part + 1)):
                cells += count_bits(self.front.items[i].bits)
            self.starts[part + 1] = cells
        self.tiled.watch.done += cells

    cdef inline int64_t first_patch(self, int part) noexcept nogil:
        return self.front.count * part // self.parts

    cdef bint make_room(self, int64_t count) noexcept with gil:
        """NumPy asks for huge pages, and a wide front would otherwise spend long on page faults."""
        self.memory = None
        try:
            self.memory = np.empty(count * (8 + self.itemsize), np.uint8)
        except MemoryError:
            self.tiled.watch.out_of_memory()
            return False
        self.cells = <int64_t *>address_of(self.memory)
        self.room = count
        return True

    cdef void label_front(self) noexcept nogil:
        cdef int64_t count = self.starts[self.parts]
        if count > self.room and not self.make_room(2 * count):
            return
        self.chosen = self.cells + count
        self.writing = False
        self.tiled.team.run(label_part, <void *>self, self.parts)
        self.writing = True
        if not self.tiled.watch.must_stop(0, 0):  # or else some cells were never listed
            self.tiled.team.run(label_part, <void *>self, self.parts)


cdef void label_part(void *wave, int part) noexcept nogil:
    cdef void *field = (<ManyLabelsWave>wave).field
    cdef int itemsize = (<ManyLabelsWave>wave).itemsize
    if itemsize == 4:
        choose_or_write(<ManyLabelsWave>wave, <uint32_t *>field, part)
    elif itemsize == 8:
        choose_or_write(<ManyLabelsWave>wave, <uint64_t *>field, part)
    elif itemsize == 2:
        choose_or_write(<ManyLabelsWave>wave, <uint16_t *>field, part)
    else:
        choose_or_write(<ManyLabelsWave>wave, <uint8_t *>field, part)


cdef inline void choose_or_write(ManyLabelsWave wave, Label *field, int part) noexcept nogil:
    cdef const int64_t *cells = wave.cells
    cdef const Label *chosen = <Label *>wave.chosen
    cdef int64_t i
    if wave.writing:
        for i in range(wave.starts[part], wave.starts[part + 1]):
            field[max(cells[i], ~cells[i])] = chosen[i]
    else:
        list_cells(wave, part)
        choose_labels(wave, field, part)


cdef void list_cells(ManyLabelsWave wave, int part) noexcept nogil:
    cdef const Tables *tables = wave.tiled.bitmap.tables
    cdef int64_t *cell = wave.cells + wave.starts[part]
    cdef int64_t i, origin, bit
    cdef uint64_t awkward
    cdef Patch patch
    for i in range(wave.first_patch(part), wave.first_patch(part + 1)):
        patch = wave.front.items[i]
        origin = origin_of(tables, patch.tile)
        awkward = outermost(tables, patch.tile) if tables.cut_corners else patch.bits
        while patch.bits:
            bit = lowest_bit(patch.bits)
            cell[0] = (origin + tables.cell_offset[bit]) ^ -<int64_t>(awkward >> bit & 1)
            cell += 1
            patch.bits &= patch.bits - 1


cdef void choose_labels(ManyLabelsWave wave, const Label *field, int part) noexcept nogil:
    cdef const Move *table = wave.lattice.moves
    cdef int moves = wave.lattice.count
    cdef int64_t *found = wave.found + part * (moves + GAP)
    cdef const int64_t *cells = wave.cells
    cdef Label *chosen = <Label *>wave.chosen
    cdef int64_t i, end = wave.starts[part + 1]
    for i in range(wave.starts[part], end):
        if i % 64 == 0 and wave.tiled.watch.must_stop(64 * 3 * moves, part):
            return
        if i + AHEAD < end and cells[i + AHEAD] >= 0:
            prefetch(field + cells[i + AHEAD])
        if cells[i] < 0:
            find_neighbours(wave.lattice, wave.passable, ~cells[i], found)
            chosen[i] = smallest_among(field, found, moves)
        elif moves == 4:  # the usual counts are constants, so that the loop unrolls
            chosen[i] = smallest_around(field + cells[i], table, 4)
        elif moves == 6:
            chosen[i] = smallest_around(field + cells[i], table, 6)
        else:
            chosen[i] = smallest_around(field + cells[i], table, moves)


# These two compare labels less 1, which makes 0, no label, the largest.
cdef inline Label smallest_among(const Label *field, const int64_t *cells, int count) noexcept nogil:
    cdef Label least = <Label>-1
    cdef int i
    for i in range(count):
        if cells[i] >= 0:
            least = min(least, <Label>(field[cells[i]] - 1))
    return least + 1


cdef inline Label smallest_around(const Label *cell, const Move *moves, int count) noexcept nogil:
    """For a cell on no edge of the grid, where corners may be cut."""
    cdef Label least = <Label>-1
    cdef int move
    for move in range(count):
        least = min(least, <Label>(cell[moves[move].offset] - 1))
    return least + 1
