"""Parallel BFS with a one-dimensional partition, in which the owner computes: no lock and no atomic.

Each lane owns a range of whole bands, chosen so that all have equal shares of the front, and touches no
other tile. A patch in the band at either end, a seam, is spread twice: by its own lane, within the range,
and at the start of the next step by the lane beyond that end, within that lane's range. So every offer of
a single thread is made, once, before its cell is claimed. A lane reads only the seams of the step before,
and the team's join lies between the two steps, so this holds under a weak memory order too.
"""

cimport cython
from libc.stdint cimport int64_t
from libc.stdlib cimport calloc, free, qsort
from libc.string cimport memcpy

from gridwave.methods.bfs._tiled cimport Ground
from gridwave.methods.bfs._front cimport cells_for_progress, claim, reserve, spread
from gridwave.methods.bfs._spread cimport exit_of, follow, offer
from gridwave.methods.bfs._tiling cimport Tables, Link, Patch


cdef enum:
    WORK_WORTH_A_LANE = 5000  # nanoseconds in one step
    SAMPLE = 256


@cython.final
cdef class Lanes:
    def __cinit__(self, TiledMask tiled, Recorder recorder):
        self.tiled = tiled
        self.recorder = recorder
        self.lanes = <Lane *>calloc(tiled.team.size + 1, sizeof(Lane))  # the last stays 0, and ends them
        if not self.lanes:
            raise MemoryError()

    def __dealloc__(self):
        cdef Lane *lane = self.lanes
        cdef int i
        while lane and lane.range.span:
            free(lane.touched.items)
            free(lane.front.items)
            for i in range(4):
                free(lane.seams[i >> 1][i & 1].items)
            lane += 1
        free(self.lanes)

    cdef int worth(self, int64_t touched) noexcept nogil:
        """How many lanes a front of this many tiles is worth."""
        cdef const Tables *tables = self.tiled.ground.tables
        cdef int64_t by_work = touched * tables.work // WORK_WORTH_A_LANE
        if by_work < 2 or tables.skips_bands:
            return 1
        return min(self.tiled.team.size, by_work, tables.axes[0].tiles // 3)

    cdef void divide(self, const Touched *touched, int count) noexcept nogil:
        """Set the ranges of `count` lanes from a sample of the front, each of two bands at least."""
        cdef const Tables *tables = self.tiled.ground.tables
        cdef int64_t i, first = 0, end, bands = tables.axes[0].tiles
        cdef int64_t[SAMPLE] sample
        cdef int lane
        for i in range(SAMPLE):
            sample[i] = touched.items[touched.count * i // SAMPLE]
        qsort(sample, SAMPLE, sizeof(int64_t), compare)
        for lane in range(count):
            end = bands
            if lane < count - 1:
                end = (sample[SAMPLE * (lane + 1) // count] + tables.band // 2) // tables.band
                end = min(max(end, first + 2), bands - 2 * (count - 1 - lane))
            self.lanes[lane].range = Fence(first * tables.band, (end - first) * tables.band, NULL)
            first = end
        self.count = count

    cdef int64_t step(self, int64_t value, Touched *loose) noexcept nogil:
        """Reach the incoming cells, those of `loose` too, offer their neighbours, and count the patches."""
        cdef int64_t patches = 0
        cdef int lane
        self.value = value
        deal(self, loose)
        self.tiled.team.run(step_part, <void *>self, self.count)
        for lane in range(self.count):
            self.tiled.watch.done += self.lanes[lane].cells
            patches += self.lanes[lane].patches
        # The others' work counts too, or a caller with little of its own would never look for Ctrl-C.
        self.tiled.watch.must_stop((patches - self.lanes[0].patches) * self.tiled.ground.tables.work, 0)
        return patches

    cdef void collect(self, Touched *touched) noexcept nogil:
        """Make the offers that are still due across seams, and move all touched tiles back to one list."""
        cdef Lane *lane
        cdef int part, i
        self.tiled.team.run(catch_up_part, <void *>self, self.count)
        for part in range(self.count):
            lane = &self.lanes[part]
            if lane.touched.count and reserve(self.tiled, touched, lane.touched.count):
                memcpy(touched.items + touched.count, lane.touched.items, 8 * lane.touched.count)
                touched.count += lane.touched.count
            lane.touched.count = 0
            for i in range(4):
                lane.seams[i >> 1][i & 1].count = 0


cdef int compare(const void *a, const void *b) noexcept nogil:
    return ((<int64_t *>a)[0] > (<int64_t *>b)[0]) - ((<int64_t *>a)[0] < (<int64_t *>b)[0])


cdef void deal(Lanes lanes, Touched *touched) noexcept nogil:
    """Move each touched tile to the lane that owns it."""
    cdef int64_t i, tile
    cdef Lane *lane = lanes.lanes
    for i in range(touched.count):
        tile = touched.items[i]
        while tile < lane.range.first:
            lane -= 1
        while tile >= lane.range.first + <int64_t>lane.range.span:
            lane += 1
        if reserve(lanes.tiled, &lane.touched, 1):
            lane.touched.items[lane.touched.count] = tile
            lane.touched.count += 1
    touched.count = 0


cdef void step_part(void *context, int part) noexcept nogil:
    step_lane(<Lanes>context, part)


cdef void catch_up_part(void *context, int part) noexcept nogil:
    catch_up(<Lanes>context, part, (<Lanes>context).value & 1)


cdef inline bint has_neighbour(Lanes lanes, int part, int end) noexcept nogil:
    """Whether there is a lane beyond this end. The first and the last meet round a periodic axis."""
    return not lanes.tiled.ground.tables.closed & 1 or part != (lanes.count - 1 if end else 0)


cdef void catch_up(Lanes lanes, int part, int parity) noexcept nogil:
    """Spread the neighbours' seams of one step."""
    cdef Lane *lane = &lanes.lanes[part]
    cdef Patches seam
    cdef int end
    for end in range(2):
        if has_neighbour(lanes, part, end):
            seam = lanes.lanes[(part + lanes.count + 2 * end - 1) % lanes.count].seams[parity][1 - end]
            if lanes.tiled.ground.tables.connectivity == 1:
                cross_seam(lanes.tiled, &seam, 1 - end, &lane.touched)
            else:
                spread(lanes.tiled, seam.items, seam.count, &lane.touched, part, &lane.range)


cdef inline void cross_seam(
    TiledMask tiled, const Patches *seam, int direction, Touched *touched
) noexcept nogil:
    """Of the steps to face neighbours, exactly those in one direction leave a seam for the next lane."""
    cdef const Ground *ground = &tiled.ground
    cdef const Link *link
    cdef int64_t *end
    cdef Patch patch
    cdef int64_t i
    if not seam.count or not reserve(tiled, touched, seam.count):
        return
    end = touched.items + touched.count
    link = exit_of(ground.tables, ground.edges[seam.items[0].tile] if ground.edges else 0, direction)
    for i in range(seam.count):
        patch = seam.items[i]
        end = offer(ground.tiles, patch.tile + link.offset, follow(link, patch.bits), end)
    touched.count = end - touched.items


cdef inline void step_lane(Lanes lanes, int part) noexcept nogil:
    cdef Lane *lane = &lanes.lanes[part]
    cdef Patches *seams = lane.seams[lanes.value & 1]
    catch_up(lanes, part, ~lanes.value & 1)
    lane.front.count = seams[0].count = seams[1].count = 0
    claim(lanes.tiled, &lane.touched, &lane.front)
    lane.patches = lane.front.count
    lane.cells = cells_for_progress(lanes.tiled, lane.front.items, lane.front.count)
    if lanes.recorder is not None:
        lanes.recorder.record(lane.front.items, lane.front.count, lanes.value)
    set_seams_aside(lanes, part, seams)
    spread(lanes.tiled, lane.front.items, lane.front.count, &lane.touched, part, NULL)
    spread(lanes.tiled, seams[0].items, seams[0].count, &lane.touched, part, &lane.range)
    spread(lanes.tiled, seams[1].items, seams[1].count, &lane.touched, part, &lane.range)


cdef inline void set_seams_aside(Lanes lanes, int part, Patches *seams) noexcept nogil:
    cdef Lane *lane = &lanes.lanes[part]
    cdef int64_t band = lanes.tiled.ground.tables.band, i, kept = 0
    cdef int64_t first = lane.range.first + band * has_neighbour(lanes, part, 0)
    cdef int64_t end = lane.range.first + lane.range.span - band * has_neighbour(lanes, part, 1)
    cdef Patch *front = lane.front.items
    cdef Patches *seam
    for i in range(lane.front.count):
        if first <= front[i].tile < end:
            front[kept] = front[i]
            kept += 1
        else:
            seam = &seams[front[i].tile >= end]
            if reserve(lanes.tiled, seam, 1):
                seam.items[seam.count] = front[i]
                seam.count += 1
    lane.front.count = kept
