"""For each set of up to half of the plates, the wave that leaves its last layer, over all orders and turns.

The same table serves the bottom of the stack, since a stack read backwards is a stack too.
"""

cimport cython
from libc.string cimport memcpy

from gridwave.grid._buffers cimport enlarge
from gridwave.stacks._board cimport Board, either, half_turn, has_cells, one_cell, overlap, within
from gridwave.stacks._pile cimport Pile
from gridwave.stacks._plates cimport Plates, Pose


@cython.final
cdef class Table(Owner):
    def __cinit__(self, Plates plates not None, budget):
        cdef int level
        self.plates = plates
        self.pile = Pile(plates.layers, budget)
        self.levels = self.pile.levels
        self.waves = <Board *> self.allocate((plates.everything + 1) * self.levels, sizeof(Board))
        self.latest = <int *> self.allocate(plates.everything + 1, sizeof(int))
        self.own(&self.gains)
        for level in range(self.levels):
            self.waves[level] = one_cell(0, 0)

    cdef const Board *wave(self, int used) noexcept nogil:
        return self.waves + used * self.levels

    cdef int fewest(self, int used) noexcept nogil:
        """The fewest detours with which any walk passes through the set, or NEVER."""
        cdef int level
        for level in range(self.levels):
            if has_cells(self.wave(used)[level]):
                return level
        return NEVER

    cdef int add(self, int used, const Board *wave, const int *knot, int height) except -1 nogil:
        """Take in the wave that leaves a knot which is the last part of the set."""
        cdef Board *known = self.waves + used * self.levels
        cdef bint gained = False
        cdef int level
        for level in range(self.levels):
            gained |= not within(wave[level], known[level])
            known[level] = either(known[level], wave[level])
        if not gained:
            return 0
        self.gain_count += 1
        if not enlarge(<void **>&self.gains, &self.gain_room, self.gain_count + 1, sizeof(Gain)):
            raise MemoryError
        self.gains[self.gain_count].earlier = self.latest[used]
        self.gains[self.gain_count].height = height
        memcpy(self.gains[self.gain_count].poses, knot, sizeof(int) * height)
        self.latest[used] = self.gain_count
        return 0

    cdef int meet(self, const Board *wave, int rest, int budget) noexcept nogil:
        """The fewest detours with which `wave` goes on through the set `rest` to the exit, or NEVER if that
        is over the budget."""
        cdef const Board *back = self.wave(rest)
        cdef Board cells
        cdef int level, best = budget + 1
        for level in range(budget + 1):
            if level < best and has_cells(wave[level]):
                cells = half_turn(wave[level], self.plates.side)
                while level < best and overlap(cells, back[best - 1 - level]):
                    best -= 1
        return best if best <= budget else NEVER

    cdef void complete(self, int used, int *stack, int height, int budget) noexcept nogil:
        """Make a whole stack of a knot that lies under the set `used` and meets the rest within the budget.

        The knot is the first `height` poses of `stack`. First the layers under it are chosen. Then that is
        read backwards, which puts the set `used` underneath, to be chosen in the same way.
        """
        cdef Pose *poses = self.plates.poses
        cdef int layer, known = self.plates.layers - self.plates.sets[used].size
        self._finish(used, stack, height, budget)
        for layer in range((known + 1) // 2):
            stack[layer], stack[known - 1 - layer] = (
                poses[stack[known - 1 - layer]].twin, poses[stack[layer]].twin
            )
        self._finish(0, stack, known, budget)

    cdef void _finish(self, int used, int *stack, int height, int budget) noexcept nogil:
        """Add layers down to the exit. Each cell in the table came from a gain, so some gain always fits."""
        cdef Pose *poses = self.plates.poses
        cdef int layer, pose, left, rest = self.plates.everything - used
        cdef Gain *gain
        cdef int index
        self.pile.bottom[0] = self.wave(used)
        for layer in range(height):
            self.pile.lay(layer + 1, poses[stack[layer]].open)
            rest -= poses[stack[layer]].step
        index = self.latest[rest]
        while index:
            gain, left = &self.gains[index], rest
            for layer in range(gain.height):
                stack[height + layer] = pose = poses[gain.poses[gain.height - 1 - layer]].twin
                self.pile.lay(height + layer + 1, poses[pose].open)
                left -= poses[pose].step
            if self.meet(self.pile.bottom[height + gain.height], left, budget) == NEVER:
                index = gain.earlier
            else:
                height, rest, index = height + gain.height, left, self.latest[left]
