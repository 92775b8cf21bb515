# A lamp is a source or a corner, with the time of the way to it. It offers times to the cells and corners
# that it sees in its cone, and its beams narrow as it loses them to other lamps.
#
#     lamp L                  The beam of L has reached the cell c, which the way from the lamp M wins. Every
#         \ ' .               ray of L that crosses the segment from M to c is beaten too, and dropped.
#          \    ' .
#           c-------'--M
#
# The reason is that shortest ways do not cross, by the triangle inequality. That leaves a beam little wider
# than the region that it wins. Only a loss by more than rounding counts, so no shortest way is ever dropped.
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
    TO_CORNER = -2  # as the `end` of a beam that leaves its strip: it is only an offer to the corner at `low`
    LONG = 10_000_000  # the work after which any beam is held back, to let Ctrl-C through


# A strip is a band of rows. Only its own thread writes to its cells and corners, and what it finds for
# another strip is delivered after the round.
cdef struct Strip:
    Plane plane
    double limit
    double *times            # These three have an entry for each cell of the plane.
    Point *roots
    uint32_t *labels         # or NULL
    Arrival *arrivals        # These two have an entry for each corner.
    uint32_t *corner_labels
    int64_t number
    int64_t shift            # A strip has 2**shift rows.
    Buckets queue            # of corners, each with its number above it, and of the tickets of held beams
    Pool pool                # the beams that are held back
    Pool leaving             # the beams, and the offers to corners, that belong to other strips
    Beam *stack              # the beams of one cone that wait their turn
    int64_t reached          # the cells that have a time
    int64_t work             # in rough nanoseconds, since the last look at the watch
    bint failed              # memory ran out


cdef inline int64_t strip_of(const Strip *strip, const Lamp *lamp, int64_t y) noexcept nogil:
    """The number of the strip that holds the places at `y` in a lamp's cone."""
    return (lamp.cone.y + lamp.cone.down * y) >> (strip.shift + 1)


cdef inline int64_t cell_of(const Plane *plane, int64_t y, int64_t x) noexcept nogil:
    return ((y >> 1) - 1) * plane.width + (x >> 1) - 1


cdef inline bint wins(
    double time, uint32_t label, double best, const uint32_t *labels, int64_t at
) noexcept nogil:
    if labels and abs(time - best) <= TIE * time and label != labels[at]:
        return label < labels[at]
    return time < best


cdef inline void reach(Strip *strip, const Lamp *lamp, Ray ray) noexcept nogil:
    """Offer a lamp's time to the corner at the end of a ray."""
    if strip_of(strip, lamp, ray.y) != strip.number:
        strip.failed |= not hold(&strip.leaving, lamp[0], Beam(ray, ray, ray.y, ray.x, TO_CORNER))
        return
    cdef Point corner = point_in(&strip.plane, &lamp.cone, ray)
    cdef int64_t number = number_of(&strip.plane, corner)
    cdef double time = lamp.time + length_of(&strip.plane, ray.y, ray.x)
    if time > strip.limit:
        return
    if wins(time, lamp.label, strip.arrivals[number].time, strip.corner_labels, number):
        strip.arrivals[number].time, strip.arrivals[number].parent = time, lamp.root
        if strip.labels:
            strip.corner_labels[number] = lamp.label
        strip.failed |= not put(&strip.queue, time, number << 32 | corner)


cdef inline void take(Strip *strip, const Lamp *lamp, int64_t cell, double time) noexcept nogil:
    strip.reached += strip.times[cell] > strip.limit
    strip.times[cell], strip.roots[cell] = time, lamp.root
    if strip.labels:
        strip.labels[cell] = lamp.label


cdef inline void narrow(
    Strip *strip, const Lamp *lamp, Beam *beam, Ray ray, int64_t cell, double time
) noexcept nogil:
    """Drop the rays that are beaten by the way to a cell that the beam has lost."""
    cdef Ray winner = ray_to(&strip.plane, &lamp.cone, strip.roots[cell])
    cdef int64_t side = turn(ray, winner)
    if ray.x == 1 and strip.times[cell] < (lamp.time + ray.y * strip.plane.half_y) * (1 - TIE):
        beam.low = ray  # a lower ray keeps to this column until it crosses the middle, and is beaten there
    if winner.y <= ray.y:  # its last segment is not ahead, so the rays have crossed it
        if side > 0 and turn(beam.high, winner) >= 0:
            beam.high = ray
            return
        if side < 0 and turn(beam.low, winner) <= 0:
            beam.low = ray
            return
    if strip.times[cell] < (lamp.time + ray.x * strip.plane.half_x) * (1 - TIE):
        beam.high = ray  # to go on along the row beats every higher ray
    if strip.times[cell] + 4 * strip.plane.half_x < time and turn(beam.low, Ray(ray.y, ray.x - 2)) <= 0:
        beam.low = ray  # to go back a cell beats every lower one


cdef inline void hold_back(Strip *strip, const Lamp *lamp, Beam beam) noexcept nogil:
    """Let a beam wait until the wave has come as far."""
    if strip_of(strip, lamp, beam.y + 1) != strip.number:
        strip.failed |= not hold(&strip.leaving, lamp[0], beam)
        return
    cdef int64_t ticket = hold(&strip.pool, lamp[0], beam)
    cdef double time = lamp.time + length_of(&strip.plane, beam.y, beam.x)
    strip.failed |= not (ticket and put(&strip.queue, time, ticket))


cdef inline void light_row(Strip *strip, const Lamp *lamp, Beam *beam) noexcept nogil:
    """Offer the lamp's times to the centres in a beam's run. Hold back its flattest rays."""
    cdef Ray ray = Ray(beam.y + 1, beam.x + 1)
    ray.x += 2 * (turn(beam.low, ray) < 0)
    if turn(beam.low, ray) < 0:
        ray.x = (beam.low.x * ray.y + beam.low.y - 1) // beam.low.y
        ray.x += (ray.x ^ ray.y) & 1
    cdef int64_t start = ray.x, horizon = 2 * ray.x + FLAT * ray.y, right = lamp.cone.right
    cdef int64_t y = lamp.cone.y + lamp.cone.down * ray.y
    cdef int64_t cell = cell_of(&strip.plane, y, lamp.cone.x + right * ray.x)
    cdef double time, across, rise = ray.y * strip.plane.half_y
    rise *= rise
    while (ray.x < beam.end) & (turn(ray, beam.high) > 0):
        across = ray.x * strip.plane.half_x
        time = lamp.time + sqrt(rise + across * across)
        if time > strip.limit:
            beam.high = ray
            break
        if ray.x > horizon:
            hold_back(strip, lamp, Beam(ray, beam.high, beam.y, ray.x - 1, 0))
            beam.high = ray
            break
        if wins(time, lamp.label, strip.times[cell], strip.labels, cell):
            take(strip, lamp, cell, time)
        elif strip.times[cell] < time * (1 - TIE):
            narrow(strip, lamp, beam, ray, cell, time * (1 - TIE))
        ray.x += 2
        cell += right
    if beam.y > 4:  # a beam that has come so far will go further, and each row lies far from the last
        cell += lamp.cone.down * 6 * strip.plane.width + right * (6 * ray.x // ray.y)
        prefetch(strip.times + cell)
        prefetch(strip.roots + cell)
    strip.work += 30 + ray.x - start


cdef inline void light_axis(Strip *strip, const Lamp *lamp) noexcept nogil:
    """Light the row that a seed lies in. It is the high ray of a whole quadrant, which no beam holds."""
    cdef int64_t x = 2, y = lamp.cone.y, cell
    cdef double time
    while not is_wall(&strip.plane, y, lamp.cone.x + lamp.cone.right * x):
        cell, time = cell_of(&strip.plane, y, lamp.cone.x + lamp.cone.right * x), x * strip.plane.half_x
        if time > strip.limit or not wins(time, lamp.label, strip.times[cell], strip.labels, cell):
            break
        take(strip, lamp, cell, time)
        x += 2
    strip.work += 2 * x


cdef inline void shine(Strip *strip, const Lamp *lamp, const Beam *first) noexcept nogil:
    """Follow a beam and all that it splits into, until they are twice as far from the root."""
    cdef const Plane *plane = &strip.plane
    cdef Beam beam = first[0]
    cdef Beam *top = strip.stack
    cdef int64_t horizon = max(<int64_t>NEAR, 2 * max(beam.y, beam.x))
    cdef bint goes_on, is_far
    cdef Ray grazed
    while True:
        while enter(plane, &lamp.cone, &beam, &grazed):
            if grazed.y:
                reach(strip, lamp, grazed)
            is_far = max(beam.y, beam.x) > horizon or strip.work > LONG and beam.y > first.y
            if is_far or strip_of(strip, lamp, beam.y + 1) != strip.number:
                hold_back(strip, lamp, beam)
                break
            if is_walled(&beam):
                top += split(&beam, top)
            light_row(strip, lamp, &beam)
            goes_on = leave(plane, &lamp.cone, &beam, &grazed)
            if grazed.y:
                reach(strip, lamp, grazed)
            if not goes_on:
                break
        if top == strip.stack:
            return
        top -= 1
        beam = top[0]
