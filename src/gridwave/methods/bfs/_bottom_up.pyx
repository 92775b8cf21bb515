"""The bottom-up steps of direction-optimising BFS (Beamer, Asanovic and Patterson, SC 2012).

In many dimensions the front soon lies in a large share of all tiles. Then it is cheaper for every tile to
pull from its neighbours, a bundle of tiles in a few vectors, than for each patch to push. The front is laid
out as one word a tile. A step reads one such array and writes another, and a tile changes only itself, so
threads share out the tiles freely. Words of earlier fronts may stay and do no harm, because none of their
neighbours is open. Such a step is taken only when one tile in `SHARE` has a patch, so time stays linear.
"""

cimport cython
from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport calloc

from gridwave.grid._watch cimport need
from gridwave.grid.intrinsics cimport atomic_add, lowest_bit
from gridwave.methods.bfs._tiled cimport Tile
from gridwave.methods.bfs._front cimport cells_for_progress, reserve
from gridwave.methods.bfs._tiling cimport Tables, Link, Patch


cdef enum:
    SHARE = 16
    TILES_WORTH_A_THREAD = 2048
    BUNDLES_IN_A_RUN = 16  # threads take runs in turn, as a wave finishes one end of the grid first


@cython.final
cdef class BottomUp(Owner):
    def __cinit__(self, TiledMask tiled, Recorder recorder):
        cdef const Tables *tables = tiled.bitmap.tables
        cdef const Link *link
        cdef int direction, at_edge
        self.tiled = tiled
        self.recorder = recorder
        if tables.walled or tables.connectivity != 1 or tables.tiles < SHARE * BUNDLE:
            return
        self.own(&self.memory)
        self.own(&self.bundles)
        self.pull_bundle = puller_for(tiled.vector_level)
        self.parts = max(1, min(tiled.team.size, tables.tiles // TILES_WORTH_A_THREAD))
        for direction in range(2 * tables.ndim):
            for at_edge in range(tables.axes[direction >> 1].tiles == 1, 2):
                link = &tables.across[direction][at_edge]
                if link.mask:
                    self.pulls[self.count] = reverse(link, <uint64_t>1 << direction, at_edge)
                    self.count += 1
                    self.guard = max(self.guard, link.offset)

    cdef bint pays(self, int64_t patches) noexcept nogil:
        """Whether a front of so many patches is dense enough for a bottom-up step."""
        return self.pull_bundle != NULL and patches * SHARE >= self.tiled.bitmap.tables.tiles

    cdef bint lay_out(self) noexcept nogil:
        cdef int64_t tile, tiles = self.tiled.bitmap.tables.tiles, span = self.guard + tiles + BUNDLE
        cdef const uint64_t *edges = self.tiled.bitmap.edges
        self.memory = <uint64_t *>calloc(2 * span + self.guard, sizeof(uint64_t))
        self.bundles = <Bundle *>calloc(tiles // BUNDLE + 1, sizeof(Bundle))
        if not need(self.tiled.watch, self.memory != NULL and self.bundles != NULL):
            return False
        self.front = self.memory + self.guard
        self.following = self.front + span
        for tile in range(tiles):
            if tile % BUNDLE == 0:
                self.bundles[tile // BUNDLE] = Bundle(edges[tile], 0, 1)
            self.bundles[tile // BUNDLE].varying |= self.bundles[tile // BUNDLE].edges ^ edges[tile]
        return True

    cdef bint take(self, const Patches *front) noexcept nogil:
        """Copy a claimed front from its list to one word a tile. Return False if memory runs out."""
        cdef int64_t i
        if not self.front and not self.lay_out():
            return False
        for i in range(front.count):
            self.front[front.items[i].tile] |= front.items[i].bits
        return True

    cdef int64_t step(self, int64_t value) noexcept nogil:
        """Reach the front's neighbours, make them the front, and count their patches."""
        self.value = value
        self.patches = self.cells = 0
        self.tiled.team.run(pull_part, <void *>self, self.parts)
        self.front, self.following = self.following, self.front
        self.tiled.watch.done += self.cells
        return self.patches

    cdef void give(self, Patches *front) noexcept nogil:
        """Turn the front back into a list. Harmless words of earlier fronts may come with it."""
        cdef int64_t tile
        front.count = 0
        for tile in range(self.tiled.bitmap.tables.tiles):
            if self.front[tile] and reserve(self.tiled, front, 1):
                front.items[front.count] = Patch(tile, self.front[tile])
                front.count += 1


cdef Pull reverse(const Link *link, uint64_t edge, bint at_edge) noexcept:
    """Turn a link that pushes cells out into one that pulls them in. Its rotation becomes a plain shift."""
    cdef int here = lowest_bit(link.mask), there = (here + link.turn) % 64
    return Pull(link.mask, edge, edge * at_edge, link.offset, max(here - there, 0), max(there - here, 0))


cdef void pull_part(void *context, int part) noexcept nogil:
    pull_runs(<BottomUp>context, part)


cdef inline void pull_runs(BottomUp bottom_up, int part) noexcept nogil:
    cdef int64_t bundles = (bottom_up.tiled.bitmap.tables.tiles + BUNDLE - 1) // BUNDLE
    cdef int64_t bundle, first = part * BUNDLES_IN_A_RUN, count, patches = 0, cells = 0
    cdef Patch[BUNDLES_IN_A_RUN * BUNDLE] reached
    while first < bundles and not bottom_up.tiled.watch.must_stop(10 * BUNDLE * BUNDLES_IN_A_RUN, part):
        count = 0
        for bundle in range(first, min(first + BUNDLES_IN_A_RUN, bundles)):
            if bottom_up.bundles[bundle].open:
                count += step_bundle(bottom_up, bundle, &reached[count])
        if count and bottom_up.recorder is not None:
            bottom_up.recorder.record(reached, count, bottom_up.value)
        patches += count
        cells += cells_for_progress(bottom_up.tiled, reached, count)
        first += bottom_up.parts * BUNDLES_IN_A_RUN
    atomic_add(&bottom_up.patches, patches)
    atomic_add(&bottom_up.cells, cells)


cdef inline int step_bundle(BottomUp bottom_up, int64_t bundle, Patch *reached) noexcept nogil:
    """Take the step in one bundle of tiles. List the patches that it reaches, and return their number."""
    cdef const Tables *tables = bottom_up.tiled.bitmap.tables
    cdef int64_t tile, first = bundle * BUNDLE
    cdef Tile *tiles = bottom_up.tiled.bitmap.tiles
    cdef uint64_t *following = bottom_up.following
    cdef uint64_t[BUNDLE] offers
    cdef uint64_t bits, still_open = 0
    cdef int count = 0
    bottom_up.pull_bundle(
        offers, bottom_up.front + first, bottom_up.tiled.bitmap.edges + first, &bottom_up.bundles[bundle],
        &tables.can_rise[0], bottom_up.pulls, bottom_up.count,
    )
    for tile in range(first, min(first + BUNDLE, tables.tiles)):
        bits = following[tile] = offers[tile - first] & tiles[tile].open
        tiles[tile].open ^= bits
        still_open |= tiles[tile].open
        reached[count] = Patch(tile, bits)
        count += bits != 0
    if not still_open:
        bottom_up.bundles[bundle].open = 0
    return count
