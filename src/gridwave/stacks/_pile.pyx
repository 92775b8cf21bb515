"""A wave through layers that are laid one under another, and taken away again.

A *detour* is a move away from the exit: a climb, or a move to a lower row or column. Level k of a wave is the
board of the cells that are reached with at most k detours. The wave enters layer 1 from above, at the cells
and levels of `bottom[0]`. Each height keeps its own copy of the wave in all its layers, so going back to a
smaller height costs nothing.
"""

cimport cython
from libc.string cimport memcpy

from gridwave.stacks._board cimport (
    Board, behind, both, either, flood, flood_ahead, has_cells, no_cells, within, without,
)


@cython.final
cdef class Pile(Owner):
    def __cinit__(self, int layers, budget):
        """`budget` is the most detours to follow, or None to follow any number without counting them."""
        self.counted = budget is not None
        self.levels = self.stride = budget + 1 if self.counted else 1
        self.waves = <Board *> self.allocate(self.stride * layers * (layers + 1) // 2, sizeof(Board))

    cdef int lay(self, int height, Board passable) noexcept nogil:
        """Lay layer `height` under those above it. Return the highest layer in which the wave gained."""
        cdef int older = (height - 1) * self.stride
        cdef Board *waves = self.waves + older * height // 2
        if older:
            memcpy(waves, waves - older, sizeof(Board) * older)
        self.open[height] = passable
        self.bottom[height] = waves + older
        return self._count(waves, height) if self.counted else self._soak(waves, height)

    cdef int _count(self, Board *waves, int height) noexcept nogil:
        """A level needs only the level before it and the layer above, so one sweep settles each."""
        cdef int level, layer, here, highest = height
        cdef Board seeds
        for level in range(self.levels):
            for layer in range(max(highest - 1, 1) if level else height, height + 1):
                here = (layer - 1) * self.stride + level
                seeds = waves[here - self.stride] if layer > 1 else self.bottom[0][level]
                if level:
                    seeds = either(seeds, either(waves[here - 1], behind(waves[here - 1])))
                    if layer < height:
                        seeds = either(seeds, waves[here + self.stride - 1])
                seeds = both(seeds, self.open[layer])
                if layer == height:
                    waves[here] = flood_ahead(seeds, self.open[layer])
                elif not within(seeds, waves[here]):
                    waves[here] = flood_ahead(either(seeds, waves[here]), self.open[layer])
                    highest = min(highest, layer)
        return highest

    cdef int _soak(self, Board *waves, int height) noexcept nogil:
        """Flood each layer from its two neighbours, until none of them gains."""
        cdef int layer = height, highest = height
        cdef Board seeds
        waves[height - 1] = no_cells()
        while layer <= height:
            seeds = waves[layer - 2] if layer > 1 else self.bottom[0][0]
            if layer < height:
                seeds = either(seeds, waves[layer])
            seeds = without(both(seeds, self.open[layer]), waves[layer - 1])
            if has_cells(seeds):
                waves[layer - 1] = either(waves[layer - 1], flood(seeds, self.open[layer]))
                highest = min(highest, layer)
                layer = layer - 1 if layer > 1 else 2
            else:
                layer += 1
        return highest
