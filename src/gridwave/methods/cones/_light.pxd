# One lamp's light: it offers its times to the cells and corners in its cone, and narrows as it loses them.
#
# Shortest ways do not cross. If a lamp loses a cell to the way from another root, it loses every point of
# that way's last segment too, by the triangle inequality, and so all its rays that cross the segment are
# dropped. That leaves a beam little wider than the region that it wins. Only a loss by more than rounding
# counts, so no shortest way is ever dropped.
#
# A beam that ran far ahead of the wave would win cells only to lose them later: in a street, each corner
# would light all the rest of it. So a beam is held back each time that it doubles its distance from the root.

from libc.math cimport sqrt
from libc.stdint cimport int64_t, uint32_t

from gridwave.grid.intrinsics cimport prefetch
from gridwave.methods.cones._beams cimport Beam, Ray, enter, is_walled, leave, point_in, ray_to, split, turn
from gridwave.methods.cones._buckets cimport Buckets, put
from gridwave.methods.cones._lamps cimport Lamp, Pool, hold
from gridwave.methods.cones._walls cimport TIE, Arrival, Plane, Point, is_wall, length_of, number_of


cdef enum:
    NEAR = 24  # how far a beam goes, in doubled cells, before it is first held back
    FLAT = 16  # the columns that a ray must cross in one row to be held back in the middle of it
    LONG = 10_000_000  # the work after which any beam is held back, to let Ctrl-C through


cdef struct Run:
    Plane plane
    double limit
    double *times            # these three for each cell
    Point *roots
    uint32_t *labels         # or NULL
    Arrival *arrivals        # and these two for each corner
    uint32_t *corner_labels
    Buckets queue            # of corners, each with its number above it, and of the tickets of held beams
    int64_t strip_shift      # from a point to its strip in the queue
    Pool pool
    Beam *stack              # the beams of one cone that wait their turn
    int64_t reached          # cells
    int64_t work             # in rough nanoseconds, since the last look at the watch
    bint failed


cdef inline int64_t cell_of(const Plane *plane, int64_t y, int64_t x) noexcept nogil:
    return ((y >> 1) - 1) * plane.width + (x >> 1) - 1


cdef inline bint wins(
    double time, uint32_t label, double best, const uint32_t *labels, int64_t at
) noexcept nogil:
    if labels and abs(time - best) <= TIE * time and label != labels[at]:
        return label < labels[at]
    return time < best


cdef inline void reach(Run *run, const Lamp *lamp, Ray ray) noexcept nogil:
    cdef Point corner = point_in(&run.plane, &lamp.cone, ray)
    cdef int64_t number = number_of(&run.plane, corner)
    cdef double time = lamp.time + length_of(&run.plane, ray.y, ray.x)
    if wins(time, lamp.label, run.arrivals[number].time, run.corner_labels, number) and time <= run.limit:
        run.arrivals[number].time, run.arrivals[number].parent = time, lamp.root
        if run.labels:
            run.corner_labels[number] = lamp.label
        run.failed |= not put(&run.queue, time, number << 32 | corner, <int64_t>corner >> run.strip_shift)


cdef inline void take(Run *run, const Lamp *lamp, int64_t cell, double time) noexcept nogil:
    run.reached += run.times[cell] > run.limit
    run.times[cell], run.roots[cell] = time, lamp.root
    if run.labels:
        run.labels[cell] = lamp.label


cdef inline void narrow(
    Run *run, const Lamp *lamp, Beam *beam, Ray ray, int64_t cell, double time
) noexcept nogil:
    """Drop the rays that are beaten by the way to a cell that the beam has lost."""
    cdef Ray winner = ray_to(&run.plane, &lamp.cone, run.roots[cell])
    cdef int64_t side = turn(ray, winner)
    if ray.x == 1 and run.times[cell] < (lamp.time + ray.y * run.plane.half_y) * (1 - TIE):
        beam.low = ray  # a lower ray keeps to this column until it crosses the middle, and is beaten there
    if winner.y <= ray.y:  # its last segment is not ahead, so the rays have crossed it
        if side > 0 and turn(beam.high, winner) >= 0:
            beam.high = ray
            return
        if side < 0 and turn(beam.low, winner) <= 0:
            beam.low = ray
            return
    if run.times[cell] < (lamp.time + ray.x * run.plane.half_x) * (1 - TIE):
        beam.high = ray  # to go on along the row beats every higher ray
    if run.times[cell] + 4 * run.plane.half_x < time and turn(beam.low, Ray(ray.y, ray.x - 2)) <= 0:
        beam.low = ray  # to go back a cell beats every lower one


cdef inline void hold_back(Run *run, const Lamp *lamp, Beam beam) noexcept nogil:
    """Let a beam wait until the wave has come as far."""
    cdef int64_t ticket = hold(&run.pool, lamp[0], beam)
    cdef double time = lamp.time + length_of(&run.plane, beam.y, beam.x)
    run.failed |= not (ticket and put(&run.queue, time, ticket, <int64_t>lamp.root >> run.strip_shift))


cdef inline void light_row(Run *run, const Lamp *lamp, Beam *beam) noexcept nogil:
    """Offer the lamp's times to the centres in a beam's run. Hold back its flattest rays."""
    cdef Ray ray = Ray(beam.y + 1, beam.x + 1)
    ray.x += 2 * (turn(beam.low, ray) < 0)
    if turn(beam.low, ray) < 0:
        ray.x = (beam.low.x * ray.y + beam.low.y - 1) // beam.low.y
        ray.x += (ray.x ^ ray.y) & 1
    cdef int64_t start = ray.x, horizon = 2 * ray.x + FLAT * ray.y, right = lamp.cone.right
    cdef int64_t cell = cell_of(&run.plane, lamp.cone.y + lamp.cone.down * ray.y, lamp.cone.x + right * ray.x)
    cdef double time, across, rise = ray.y * run.plane.half_y
    rise *= rise
    while (ray.x < beam.end) & (turn(ray, beam.high) > 0):
        across = ray.x * run.plane.half_x
        time = lamp.time + sqrt(rise + across * across)
        if time > run.limit:
            beam.high = ray
            break
        if ray.x > horizon:
            hold_back(run, lamp, Beam(ray, beam.high, beam.y, ray.x - 1, 0))
            beam.high = ray
            break
        if wins(time, lamp.label, run.times[cell], run.labels, cell):
            take(run, lamp, cell, time)
        elif run.times[cell] < time * (1 - TIE):
            narrow(run, lamp, beam, ray, cell, time * (1 - TIE))
        ray.x += 2
        cell += right
    if beam.y > 4:  # a beam that has come so far will go further, and each row lies far from the last
        cell += lamp.cone.down * 6 * run.plane.width + right * (6 * ray.x // ray.y)
        prefetch(run.times + cell)
        prefetch(run.roots + cell)
    run.work += 30 + ray.x - start


cdef inline void light_axis(Run *run, const Lamp *lamp) noexcept nogil:
    """Light the row that a seed lies in. It is the high ray of a whole quadrant, which no beam holds."""
    cdef int64_t x = 2, y = lamp.cone.y, cell
    cdef double time
    while not is_wall(&run.plane, y, lamp.cone.x + lamp.cone.right * x):
        cell, time = cell_of(&run.plane, y, lamp.cone.x + lamp.cone.right * x), x * run.plane.half_x
        if time > run.limit or not wins(time, lamp.label, run.times[cell], run.labels, cell):
            break
        take(run, lamp, cell, time)
        x += 2
    run.work += 2 * x


cdef inline void shine(Run *run, const Lamp *lamp, const Beam *first) noexcept nogil:
    """Follow a beam and all that it splits into, until they are twice as far from the root."""
    cdef const Plane *plane = &run.plane
    cdef Beam beam = first[0]
    cdef Beam *top = run.stack
    cdef int64_t horizon = max(<int64_t>NEAR, 2 * max(beam.y, beam.x))
    cdef bint goes_on
    cdef Ray grazed
    while True:
        while enter(plane, &lamp.cone, &beam, &grazed):
            if grazed.y:
                reach(run, lamp, grazed)
            if max(beam.y, beam.x) > horizon or run.work > LONG and beam.y > first.y:
                hold_back(run, lamp, beam)
                break
            if is_walled(&beam):
                top += split(&beam, top)
            light_row(run, lamp, &beam)
            goes_on = leave(plane, &lamp.cone, &beam, &grazed)
            if grazed.y:
                reach(run, lamp, grazed)
            if not goes_on:
                break
        if top == run.stack:
            return
        top -= 1
        beam = top[0]
