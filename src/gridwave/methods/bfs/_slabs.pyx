"""Parallel BFS by slab decomposition, in which each thread writes only its own tiles, with no lock or atomic.

A *slab* is a range of whole bands. They are chosen so that all have equal shares of the front.

    band    0   1   2   3 | 4   5   6 | 7   8   9
                        s | s       s | s              s: a seam
               slab 0     |  slab 1   |  slab 2

A patch in the band at either end, a *seam*, is spread twice: by its own slab's thread, within that slab,
and at the start of the next step by the thread beyond that end, within its slab. So every offer that a
single thread would make is made, once, before its cell is claimed. A thread reads only the seams of the step
before, and the team's join lies between the two steps, so this holds under a weak memory order too.
"""

cimport cython
from libc.stdint cimport int64_t

from gridwave.grid._watch cimport need
from gridwave.methods._queues cimport append, extend, sort_integers
from gridwave.methods.bfs._tiled cimport Bitmap
from gridwave.methods.bfs._front cimport cells_for_progress, claim, reserve, spread
from gridwave.methods.bfs._spread cimport exit_of, follow, offer
from gridwave.methods.bfs._tiling cimport Tables, Link, Patch


cdef enum:
    WORK_WORTH_A_SLAB = 5000  # nanoseconds in one step
    SAMPLE = 256


@cython.final
cdef class Slabs(Owner):
    def __cinit__(self, TiledMask tiled, Recorder recorder):
        self.tiled = tiled
        self.recorder = recorder
        cdef int size = tiled.team.size, i
        self.slabs = <Slab *>self.allocate(size, sizeof(Slab))
        if size > 1:  # One thread never divides the grid.
            self.own_each(&self.slabs.touched.items, size, sizeof(Slab))
            self.own_each(&self.slabs.front.items, size, sizeof(Slab))
            for i in range(4):
                self.own_each(&self.slabs.seams[i >> 1][i & 1].items, size, sizeof(Slab))

    cdef int worth(self, int64_t touched) noexcept nogil:
        """How many slabs a front of this many tiles is worth."""
        cdef const Tables *tables = self.tiled.bitmap.tables
        cdef int64_t by_work = touched * tables.work // WORK_WORTH_A_SLAB
        if by_work < 2 or tables.skips_bands:
            return 1
        return min(self.tiled.team.size, by_work, tables.axes[0].tiles // 3)

    cdef void divide(self, const Touched *touched, int count) noexcept nogil:
        """Set the ranges of `count` slabs from a sample of the front, each of two bands at least."""
        cdef const Tables *tables = self.tiled.bitmap.tables
        cdef int64_t i, first = 0, end, bands = tables.axes[0].tiles
        cdef int64_t[SAMPLE] sample
        cdef int slab
        for i in range(SAMPLE):
            sample[i] = touched.items[touched.count * i // SAMPLE]
        sort_integers(sample, SAMPLE)
        for slab in range(count):
            end = bands
            if slab < count - 1:
                end = (sample[SAMPLE * (slab + 1) // count] + tables.band // 2) // tables.band
                end = min(max(end, first + 2), bands - 2 * (count - 1 - slab))
            self.slabs[slab].range = Fence(first * tables.band, (end - first) * tables.band, NULL)
            first = end
        self.count = count

    cdef int64_t step(self, int64_t value, Touched *loose) noexcept nogil:
        """Reach the incoming cells, those of `loose` too, offer their neighbours, and count the patches."""
        cdef int64_t patches = 0
        cdef int slab
        self.value = value
        deal(self, loose)
        self.tiled.team.run(step_part, <void *>self, self.count)
        for slab in range(self.count):
            self.tiled.watch.done += self.slabs[slab].cells
            patches += self.slabs[slab].patches
        # The others' work counts too, or a caller with little of its own would never look for Ctrl-C.
        self.tiled.watch.must_stop((patches - self.slabs[0].patches) * self.tiled.bitmap.tables.work, 0)
        return patches

    cdef void collect(self, Touched *touched) noexcept nogil:
        """Make the offers that are still due across seams, and move all touched tiles back to one list."""
        cdef Slab *slab
        cdef int part, i
        self.tiled.team.run(catch_up_part, <void *>self, self.count)
        for part in range(self.count):
            slab = &self.slabs[part]
            need(self.tiled.watch, extend(touched, &slab.touched))
            for i in range(4):
                slab.seams[i >> 1][i & 1].count = 0


cdef void deal(Slabs slabs, Touched *touched) noexcept nogil:
    """Move each touched tile to the slab that owns it."""
    cdef int64_t i, tile
    cdef Slab *slab = slabs.slabs
    for i in range(touched.count):
        tile = touched.items[i]
        while tile < slab.range.first:
            slab -= 1
        while tile >= slab.range.first + <int64_t>slab.range.span:
            slab += 1
        need(slabs.tiled.watch, append(&slab.touched, tile))
    touched.count = 0


cdef void step_part(void *context, int part) noexcept nogil:
    step_slab(<Slabs>context, part)


cdef void catch_up_part(void *context, int part) noexcept nogil:
    catch_up(<Slabs>context, part, (<Slabs>context).value & 1)


cdef inline bint has_neighbour(Slabs slabs, int part, int end) noexcept nogil:
    """Whether there is a slab beyond this end. The first and the last meet round a periodic axis."""
    return not slabs.tiled.bitmap.tables.closed & 1 or part != (slabs.count - 1 if end else 0)


cdef void catch_up(Slabs slabs, int part, int parity) noexcept nogil:
    """Spread into this slab the seams that its neighbours set aside in the last step of this parity."""
    cdef Slab *slab = &slabs.slabs[part]
    cdef Patches seam
    cdef int end
    for end in range(2):
        if has_neighbour(slabs, part, end):
            seam = slabs.slabs[(part + slabs.count + 2 * end - 1) % slabs.count].seams[parity][1 - end]
            if slabs.tiled.bitmap.tables.connectivity == 1:
                cross_seam(slabs.tiled, &seam, 1 - end, &slab.touched)
            else:
                spread(slabs.tiled, seam.items, seam.count, &slab.touched, part, &slab.range)


cdef inline void cross_seam(
    TiledMask tiled, const Patches *seam, int direction, Touched *touched
) noexcept nogil:
    """Offer a seam's face neighbours in the next slab, which all lie in one direction."""
    cdef const Bitmap *bitmap = &tiled.bitmap
    cdef const Link *link
    cdef int64_t *end
    cdef Patch patch
    cdef int64_t i
    if not seam.count or not reserve(tiled, touched, seam.count):
        return
    end = touched.items + touched.count
    link = exit_of(bitmap.tables, bitmap.edges[seam.items[0].tile] if bitmap.edges else 0, direction)
    for i in range(seam.count):
        patch = seam.items[i]
        end = offer(bitmap.tiles, patch.tile + link.offset, follow(link, patch.bits), end)
    touched.count = end - touched.items


cdef inline void step_slab(Slabs slabs, int part) noexcept nogil:
    cdef Slab *slab = &slabs.slabs[part]
    cdef Patches *seams = slab.seams[slabs.value & 1]
    catch_up(slabs, part, ~slabs.value & 1)
    slab.front.count = seams[0].count = seams[1].count = 0
    claim(slabs.tiled, &slab.touched, &slab.front)
    slab.patches = slab.front.count
    slab.cells = cells_for_progress(slabs.tiled, slab.front.items, slab.front.count)
    if slabs.recorder is not None:
        slabs.recorder.record(slab.front.items, slab.front.count, slabs.value)
    set_seams_aside(slabs, part, seams)
    spread(slabs.tiled, slab.front.items, slab.front.count, &slab.touched, part, NULL)
    spread(slabs.tiled, seams[0].items, seams[0].count, &slab.touched, part, &slab.range)
    spread(slabs.tiled, seams[1].items, seams[1].count, &slab.touched, part, &slab.range)


cdef inline void set_seams_aside(Slabs slabs, int part, Patches *seams) noexcept nogil:
    cdef Slab *slab = &slabs.slabs[part]
    cdef int64_t band = slabs.tiled.bitmap.tables.band, i, kept = 0
    cdef int64_t first = slab.range.first + band * has_neighbour(slabs, part, 0)
    cdef int64_t end = slab.range.first + slab.range.span - band * has_neighbour(slabs, part, 1)
    cdef Patch *front = slab.front.items
    cdef Patches *seam
    for i in range(slab.front.count):
        if first <= front[i].tile < end:
            front[kept] = front[i]
            kept += 1
        else:
            seam = &seams[front[i].tile >= end]
            if reserve(slabs.tiled, seam, 1):
                seam.items[seam.count] = front[i]
                seam.count += 1
    slab.front.count = kept
