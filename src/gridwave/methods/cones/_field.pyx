"""The length of the shortest way to every cell of a plane, by the continuous Dijkstra method.

Corners are taken in order of their times, and each lights the cells in its cone. See Mitchell, Mount and
Papadimitriou, "The discrete geodesic problem" (1987). Every time written is that of a real way, and the last
corner of a shortest way sees its end, so the field is exact. The order decides only the speed: a corner that
is reached sooner shines again. Beams narrow as they lose cells, which keeps the cost near to linear.
"""

cimport cython
from libc.float cimport DBL_MAX
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t
from libc.stdlib cimport free
from libc.string cimport memset

from gridwave.grid._buffers cimport address_of
from gridwave.grid._watch cimport Watch
from gridwave.methods._queues cimport Keyed
from gridwave.methods.cones._beams cimport (
    Beam, Ray, cone_at, corner_along, taut_beam, turn, walls_in, whole_quadrant,
)
from gridwave.methods.cones._buckets cimport (
    SPELL, STRIPS, Bucket, begin_spell, begin_turn, free_buckets, is_due,
)
from gridwave.methods.cones._lamps cimport Held, Lamp, release
from gridwave.methods.cones._light cimport Run, light_axis, reach, shine
from gridwave.methods.cones._walls cimport Arrival, Point, Walls, centre_of

import numpy as np


cdef inline void light_corner(Run *run, Point corner, int64_t number, double time) noexcept nogil:
    if time != run.arrivals[number].time:
        return
    cdef Lamp lamp
    cdef Beam beam = taut_beam(&run.plane, &lamp.cone, corner, run.arrivals[number].parent)
    lamp.time, lamp.root, lamp.label = time, corner, run.corner_labels[number] if run.labels else 0
    cdef Ray along
    if beam.low.x == 0:
        along = corner_along(&run.plane, &lamp.cone, 2, 0)
        if along.y:
            reach(run, &lamp, along)
    if beam.high.y == 0:
        along = corner_along(&run.plane, &lamp.cone, 0, 2)
        if along.x:
            reach(run, &lamp, along)
    shine(run, &lamp, &beam)


cdef inline void light_seed(Run *run, int64_t cell) noexcept nogil:
    cdef Lamp lamp
    cdef Beam beam
    cdef int64_t quadrant, down, right
    lamp.time, lamp.root, lamp.label = 0, run.roots[cell], run.labels[cell] if run.labels else 0
    for quadrant in range(4):
        down, right = 1 - (quadrant & 2), 1 - 2 * (quadrant & 1)
        lamp.cone = cone_at(&run.plane, lamp.root, down, right)
        beam = whole_quadrant(&lamp.cone)
        # A ray that enters another seed's cell is beaten there.
        if not walls_in(&run.plane, &lamp.cone, 1, -1) & 1 and run.times[cell + down * run.plane.width] == 0:
            beam.low = Ray(1, 1)
        if not walls_in(&run.plane, &lamp.cone, -1, 1) & 1 and run.times[cell + right] == 0:
            beam.high = Ray(1, 1)
        elif down > 0:
            light_axis(run, &lamp)
        if turn(beam.low, beam.high) > 0:
            shine(run, &lamp, &beam)


cdef inline bint must_stop(Run *run, Watch watch) noexcept nogil:
    run.work += 100
    if run.failed:
        watch.out_of_memory()
    elif run.work < 100_000:
        return False
    cdef int64_t work = run.work
    run.work, watch.done = 0, run.reached
    return watch.must_stop(work, 0)


cdef bint drain(Run *run, Bucket *bucket, Watch watch) noexcept nogil:
    """Light all that is in a bucket, or joins it meanwhile. False if it is time to stop."""
    cdef int64_t i = 0
    cdef Held held
    cdef Keyed item
    while i < bucket.count:
        item = bucket.items[i]
        i += 1
        if item.cell >= 0:
            light_corner(run, <Point>item.cell, item.cell >> 32, item.key)
        else:
            held = release(&run.pool, item.cell)
            shine(run, &held.lamp, &held.beam)
        if must_stop(run, watch):
            return False
    bucket.count = 0
    return True


cdef void spread(Run *run, const int64_t *seeds, int64_t count, Watch watch) noexcept nogil:
    cdef int64_t i, strip, strips = 1 + ((run.plane.height + 1) << run.plane.shift >> run.strip_shift)
    for i in range(count):
        run.times[seeds[i]], run.roots[seeds[i]] = 0, centre_of(&run.plane, seeds[i])
    run.reached = count
    run.queue.start = -INFINITY  # nothing is due yet
    for i in range(count):
        light_seed(run, seeds[i])
        if must_stop(run, watch):
            return
    while begin_spell(&run.queue, strips):
        for strip in range(strips):
            if not is_due(&run.queue, strip):
                continue
            if not begin_turn(&run.queue, strip):
                watch.out_of_memory()
                return
            for i in range(SPELL):
                run.queue.current = i
                if run.queue.due[i].count and not drain(run, &run.queue.due[i], watch):
                    return


@cython.final
cdef class Wave:
    """Fill `times`, and `labels`, if given, from what it holds at the seeds. Keep the way back."""

    cdef Walls walls
    cdef object roots, arrivals

    def __init__(self, Walls walls, seeds, times, labels, double limit, progress, int64_t total):
        cdef Watch watch = Watch(progress)
        watch.total = total
        times.fill(np.inf)
        self.walls, self.roots = walls, np.empty(times.size, np.uint32)
        self.arrivals = np.empty(walls.corner_count, [("time", np.float64), ("parent", np.uint32)])
        self.arrivals["time"] = np.inf
        corner_labels = np.empty(0 if labels is None else walls.corner_count, np.uint32)
        stack = np.empty((walls.plane.height + 1, sizeof(Beam) // 8), np.int64)  # one waits for each row

        cdef Run run
        memset(&run, 0, sizeof(run))
        run.plane, run.limit, run.stack = walls.plane, min(limit, DBL_MAX), <Beam *>address_of(stack)
        run.times, run.roots = <double *>address_of(times), <Point *>address_of(self.roots)
        run.arrivals = <Arrival *>address_of(self.arrivals)
        if labels is not None:
            run.labels = <uint32_t *>address_of(labels)
            run.corner_labels = <uint32_t *>address_of(corner_labels)
        run.queue.scale = 0.5 / min(run.plane.half_y, run.plane.half_x)
        run.strip_shift = run.plane.shift + max(8, int((run.plane.height + 1) // STRIPS).bit_length())
        cdef const int64_t *cells = <int64_t *>address_of(seeds)
        cdef int64_t count = len(seeds)
        with nogil:
            spread(&run, cells, count, watch)
        free_buckets(&run.queue)
        free(run.pool.items)
        watch.check()
        watch.report_done()

    def trace(self, int64_t cell):
        """The way from a seed to a cell that was reached, as a polyline in cell coordinates."""
        cdef Point root = (<Point *>address_of(self.roots))[cell], end = centre_of(&self.walls.plane, cell)
        return self.walls.trace(<Arrival *>address_of(self.arrivals), root, end)
