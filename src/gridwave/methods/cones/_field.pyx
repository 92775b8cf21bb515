"""The length of the shortest way to every cell of a plane, by the continuous Dijkstra method.

Corners are taken in order of their times, and each relaxes the cells and corners in its cone. See Mitchell,
Mount and Papadimitriou, "The discrete geodesic problem" (1987). Every time written is that of a real way, and
the last corner of a shortest way sees its end, so the field is exact. The order decides only the speed: a
corner whose time improves is expanded again.

The plane is cut into strips of rows. The wave goes in rounds of a fixed time, in which threads take the
strips side by side. The strips do not depend on the threads, so neither does the result.
"""

cimport cython
from libc.float cimport DBL_MAX
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t

from gridwave.grid._buffers cimport address_of
from gridwave.grid._owner cimport Owner
from gridwave.grid._team cimport Team
from gridwave.grid._watch cimport Watch
from gridwave.grid.intrinsics cimport atomic_swap, prefetch
from gridwave.methods._queues cimport Heap, Keyed
from gridwave.methods.cones._buckets cimport BUCKETS, begin_round, is_due, least_time
from gridwave.methods.cones._intervals cimport (
    FAR, Interval, Ray, cone_at, corner_along, taut_interval, turn, walls_in, whole_quadrant,
)
from gridwave.methods.cones._nodes cimport Node, Root, release
from gridwave.methods.cones._propagation cimport (
    TO_CORNER, Strip, defer, propagate, relax_axis, relax_corner, strip_of,
)
from gridwave.methods.cones._walls cimport Arrival, Point, Walls, centre_of

import numpy as np


cdef enum:
    MAX_STRIPS = 64
    LEAST_ROWS = 16  # in a strip


cdef struct Round:
    Strip *strips
    int64_t count
    Strip *due[MAX_STRIPS]     # those that have work in this round, the busiest first
    int64_t taken[MAX_STRIPS]  # whether a thread has each of those
    int64_t due_count
    int64_t threads
    double start
    void *watch


cdef inline void expand_corner(Strip *strip, Point corner, int64_t number, double time) noexcept nogil:
    if time != strip.arrivals[number].time:
        return  # It has been reached sooner since.
    cdef Root root
    cdef Interval interval = taut_interval(&strip.plane, &root.cone, corner, strip.arrivals[number].parent)
    root.time, root.point, root.label = time, corner, strip.corner_labels[number] if strip.labels else 0
    cdef Ray along
    if interval.low.x == 0:
        along = corner_along(&strip.plane, &root.cone, 2, 0, FAR)
        if along.y:
            relax_corner(strip, &root, along.y, along.x)
    if interval.high.y == 0:
        along = corner_along(&strip.plane, &root.cone, 0, 2, FAR)
        if along.x:
            relax_corner(strip, &root, along.y, along.x)
    propagate(strip, &root, &interval)


cdef inline void expand_seed(Strip *strip, int64_t cell) noexcept nogil:
    cdef Root root
    cdef Interval interval
    cdef int64_t quadrant, down, right, beyond
    root.time, root.point, root.label = 0, strip.roots[cell], strip.labels[cell] if strip.labels else 0
    for quadrant in range(4):
        down, right = 1 - (quadrant & 2), 1 - 2 * (quadrant & 1)
        root.cone = cone_at(&strip.plane, root.point, down, right)
        interval = whole_quadrant(&root.cone)
        # A ray that enters another seed's cell is beaten there.
        beyond = cell + down * strip.plane.width
        if not walls_in(&strip.plane, &root.cone, 1, -1) & 1 and strip.times[beyond] == 0:
            interval.low = Ray(1, 1)
        if not walls_in(&strip.plane, &root.cone, -1, 1) & 1 and strip.times[cell + right] == 0:
            interval.high = Ray(1, 1)
        elif down > 0:
            relax_axis(strip, &root)
        if turn(interval.low, interval.high) > 0:
            propagate(strip, &root, &interval)


cdef inline bint must_stop(Strip *strip, Watch watch, int part) noexcept nogil:
    strip.work += 100
    if strip.failed:
        watch.out_of_memory()
    elif strip.work < 100_000:
        return False
    cdef int64_t work = strip.work
    strip.work = 0
    return watch.must_stop(work, part)


cdef bint drain(Strip *strip, Heap *bucket, Watch watch, int part) noexcept nogil:
    """Expand all that is in a bucket, or joins it meanwhile. False if it is time to stop."""
    cdef int64_t i = 0
    cdef Node node
    cdef Keyed item
    while i < bucket.count:
        item = bucket.items[i]
        i += 1
        if i + 1 < bucket.count and bucket.items[i + 1].cell >= 0:
            prefetch(strip.arrivals + (bucket.items[i + 1].cell >> 32))
        if item.cell >= 0:
            expand_corner(strip, <Point>item.cell, item.cell >> 32, item.key)
        else:
            node = release(&strip.pool, item.cell)
            propagate(strip, &node.root, &node.interval)
        if must_stop(strip, watch, part):
            return False
    bucket.count = 0
    return True


cdef void serve(void *context, int part) noexcept nogil:
    """One thread's share of a round: first the strips that its cache holds from the last, then any other."""
    cdef Round *round = <Round *>context
    cdef Strip *strip
    cdef int64_t i, k
    for k in range(2 * round.due_count):
        strip = round.due[k % round.due_count]
        if k < round.due_count and strip.number % round.threads != part:
            continue
        if atomic_swap(&round.taken[k % round.due_count], 1):
            continue
        strip.failed |= not begin_round(&strip.queue, round.start)
        for i in range(BUCKETS):
            strip.queue.current = i
            if strip.queue.due[i].count and not drain(strip, &strip.queue.due[i], <Watch>round.watch, part):
                return
        strip.queue.start = -INFINITY


cdef void deliver(Strip *strips, Strip *sender) noexcept nogil:
    """Hand what has left a strip to the strips that it belongs to."""
    cdef Strip *receiver
    cdef Node *node
    cdef int64_t i
    for i in range(sender.leaving.count):
        node = sender.leaving.items + i
        if node.interval.end == TO_CORNER:
            receiver = strips + strip_of(sender, &node.root, node.interval.y)
            relax_corner(receiver, &node.root, node.interval.y, node.interval.x)
        else:
            defer(strips + strip_of(sender, &node.root, node.interval.y + 1), &node.root, node.interval)
    sender.leaving.count = 0


cdef void list_due(Round *round) noexcept nogil:
    """Sort them by insertion. With the busiest first, the threads end at nearly the same time."""
    cdef int64_t i, k
    round.due_count = 0
    for i in range(round.count):
        if is_due(&round.strips[i].queue, round.start):
            k = round.due_count
            while k and round.due[k - 1].queue.later.count < round.strips[i].queue.later.count:
                round.due[k] = round.due[k - 1]
                k -= 1
            round.due[k], round.taken[round.due_count] = round.strips + i, 0
            round.due_count += 1


cdef void spread(Round *round, const int64_t *seeds, int64_t count, Team team, Watch watch) noexcept nogil:
    cdef Strip *strips = round.strips
    cdef Strip *strip
    cdef int64_t i, reached
    for i in range(count):
        strips.times[seeds[i]], strips.roots[seeds[i]] = 0, centre_of(&strips.plane, seeds[i])
    for i in range(count):
        strip = strips + ((seeds[i] // strips.plane.width + 1) >> strips.shift)
        expand_seed(strip, seeds[i])
        if must_stop(strip, watch, 0):
            return
    while True:
        for i in range(round.count):
            deliver(strips, strips + i)
        round.start, reached = INFINITY, count
        for i in range(round.count):
            round.start, reached = min(round.start, least_time(&strips[i].queue)), reached + strips[i].reached
            if strips[i].failed:
                watch.out_of_memory()
        list_due(round)
        watch.done = reached
        if not round.due_count or watch.must_stop(500, 0):
            return
        # Threads take longer to start than a small wave lasts.
        round.threads = min(team.size, round.due_count) if reached > 20_000 else 1
        team.run(serve, round, round.threads)


@cython.final
cdef class Wave:
    """Fill `times`, and `labels`, if given, from what it holds at the seeds. Keep the way back."""

    cdef Walls walls
    cdef object roots, arrivals

    def __init__(self, Walls walls, seeds, times, labels, double limit, int workers, progress, int64_t total):
        cdef Watch watch = Watch(progress)
        watch.total = total
        times.fill(np.inf)
        self.walls, self.roots = walls, np.empty(times.size, np.uint32)
        self.arrivals = np.empty(walls.corner_count, [("time", np.float64), ("parent", np.uint32)])
        self.arrivals["time"] = np.inf
        corner_labels = np.empty(0 if labels is None else walls.corner_count, np.uint32)

        cdef Round round
        cdef Strip *strip
        # A strip is about as tall as the wavefront goes in two rounds, so that little of a round leaves it.
        cdef double half_side = min(walls.plane.half_y, walls.plane.half_x)
        rows = max(LEAST_ROWS, int(2 * BUCKETS * (half_side / walls.plane.half_y)))
        cdef int shift = max(rows // 2, int((walls.plane.height + 2) // MAX_STRIPS)).bit_length()
        round.count, round.watch = ((walls.plane.height + 2) >> shift) + 1, <void *>watch
        stacks = np.empty((round.count, (1 << shift) + 2, sizeof(Interval) // 8), np.int64)
        cdef Owner memory = Owner()  # The strips are not needed for the way back, so they end with this call.
        round.strips = <Strip *>memory.allocate(round.count, sizeof(Strip))
        for number in range(round.count):
            strip = round.strips + <int64_t>number
            strip.plane, strip.limit = walls.plane, min(limit, DBL_MAX)
            strip.number, strip.shift, strip.stack = number, shift, <Interval *>address_of(stacks[number])
            strip.times, strip.roots = <double *>address_of(times), <Point *>address_of(self.roots)
            strip.arrivals = <Arrival *>address_of(self.arrivals)
            if labels is not None:
                strip.labels = <uint32_t *>address_of(labels)
                strip.corner_labels = <uint32_t *>address_of(corner_labels)
            strip.queue.scale = 0.5 / half_side
            strip.queue.start = -INFINITY
            memory.own_each(&strip.queue.due[0].items, BUCKETS, sizeof(Heap))
            memory.own(&strip.queue.later.items)
            memory.own(&strip.pool.items)
            memory.own(&strip.leaving.items)
        cdef const int64_t *cells = <int64_t *>address_of(seeds)
        cdef int64_t count = len(seeds)
        cdef Team team = Team(workers, watch)
        with nogil:
            spread(&round, cells, count, team, watch)
        watch.check()
        watch.report_done()

    def trace(self, int64_t cell):
        """The way from a seed to a cell that was reached, as a polyline in cell coordinates."""
        cdef Point root = (<Point *>address_of(self.roots))[cell], end = centre_of(&self.walls.plane, cell)
        return self.walls.trace(<Arrival *>address_of(self.arrivals), root, end)
