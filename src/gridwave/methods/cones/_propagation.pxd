# How a root relaxes the cells and corners that it sees in its cone.
#
#     root R                  An interval of R has come to the cell c, where the way from the root M is
#         \ ' .               shorter. Shortest ways do not cross, by the triangle inequality, so every ray
#          \    ' .           of R that crosses the segment from M to c is beaten too, and is *trimmed* off.
#           c-------'--M      That leaves an interval little wider than the region that it wins.
#
# Only a loss by more than rounding counts, so no shortest way is ever dropped.
#
# An interval that ran far ahead of the wavefront would win cells only to lose them later: in a street, each
# corner would fill all the rest of it. So it is *deferred*, back to the queue, whenever it has doubled its
# distance from the root.

from libc.math cimport sqrt
from libc.stdint cimport int64_t, uint32_t

from gridwave.grid.intrinsics cimport prefetch
from gridwave.methods.cones._buckets cimport Buckets, put
from gridwave.methods.cones._intervals cimport (
    Interval, Ray, enter, is_walled, leave, point_in, ray_to, split, turn,
)
from gridwave.methods.cones._nodes cimport Pool, Root, hold
from gridwave.methods.cones._walls cimport TIE, Arrival, Plane, Point, cell_of, is_wall, length_of, number_of


cdef enum:
    NEAR = 24  # how far an interval goes, in doubled cells, before it is first deferred
    FLAT = 16  # the columns that a ray must cross in one row to be deferred in the middle of it
    LONG = 10_000_000  # the work after which any interval is deferred, to let Ctrl-C through
    TO_CORNER = -2  # As an interval's `end`, it marks a node that only relaxes the corner at its (y, x).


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
    Buckets queue            # An entry is a corner, with its number in the upper half, or a ticket.
    Pool pool                # the nodes that are deferred
    Pool leaving             # the nodes that belong to other strips
    Interval *stack          # those that were split off, and wait for their turn
    int64_t reached          # the cells that have a time
    int64_t work             # in rough nanoseconds, since the last look at the watch
    bint failed              # memory ran out
    char gap[128]            # Two threads' strips must not share a cache line.


cdef inline int64_t strip_of(const Strip *strip, const Root *root, int64_t y) noexcept nogil:
    """The number of the strip that holds the places at `y` in a root's cone."""
    return (root.cone.y + root.cone.down * y) >> (strip.shift + 1)


cdef inline bint wins(
    double time, uint32_t label, double best, const uint32_t *labels, int64_t at
) noexcept nogil:
    """Whether a time replaces the best so far. A tie goes to the lower label."""
    if labels and abs(time - best) <= TIE * time and label != labels[at]:
        return label < labels[at]
    return time < best


cdef inline void relax_corner(Strip *strip, const Root *root, int64_t y, int64_t x) noexcept nogil:
    """Offer the root's time to the corner at (y, x) in its cone."""
    if strip_of(strip, root, y) != strip.number:
        strip.failed |= not hold(&strip.leaving, root[0], Interval(Ray(1, 0), Ray(1, 0), y, x, TO_CORNER))
        return
    cdef Point corner = point_in(&strip.plane, &root.cone, Ray(y, x))
    cdef int64_t number = number_of(&strip.plane, corner)
    cdef double time = root.time + length_of(&strip.plane, y, x)
    if time > strip.limit:
        return
    if wins(time, root.label, strip.arrivals[number].time, strip.corner_labels, number):
        strip.arrivals[number].time, strip.arrivals[number].parent = time, root.point
        if strip.labels:
            strip.corner_labels[number] = root.label
        strip.failed |= not put(&strip.queue, time, number << 32 | corner)


cdef inline void take(Strip *strip, const Root *root, int64_t cell, double time) noexcept nogil:
    strip.reached += strip.times[cell] > strip.limit
    strip.times[cell], strip.roots[cell] = time, root.point
    if strip.labels:
        strip.labels[cell] = root.label


cdef inline void trim(
    Strip *strip, const Root *root, Interval *interval, Ray ray, int64_t cell, double time
) noexcept nogil:
    """Drop the rays that are beaten by the way to a cell that the interval has lost."""
    cdef Ray winner = ray_to(&strip.plane, &root.cone, strip.roots[cell])
    cdef int64_t side = turn(ray, winner)
    if ray.x == 1 and strip.times[cell] < (root.time + ray.y * strip.plane.half_y) * (1 - TIE):
        interval.low = ray  # A lower ray stays in this column until it crosses its middle, and loses there.
    if winner.y <= ray.y:  # The winner's last segment is not ahead, so the rays have crossed it.
        if side > 0 and turn(interval.high, winner) >= 0:
            interval.high = ray
            return
        if side < 0 and turn(interval.low, winner) <= 0:
            interval.low = ray
            return
    if strip.times[cell] < (root.time + ray.x * strip.plane.half_x) * (1 - TIE):
        interval.high = ray  # Going on along the row from this cell beats every higher ray.
    if strip.times[cell] + 4 * strip.plane.half_x < time and turn(interval.low, Ray(ray.y, ray.x - 2)) <= 0:
        interval.low = ray  # Going back along the row beats every lower ray.


cdef inline void defer(Strip *strip, const Root *root, Interval interval) noexcept nogil:
    """Let an interval wait until the wavefront has come as far."""
    if strip_of(strip, root, interval.y + 1) != strip.number:
        strip.failed |= not hold(&strip.leaving, root[0], interval)
        return
    cdef int64_t ticket = hold(&strip.pool, root[0], interval)
    cdef double time = root.time + length_of(&strip.plane, interval.y, interval.x)
    strip.failed |= not (ticket and put(&strip.queue, time, ticket))


cdef inline void relax_row(Strip *strip, const Root *root, Interval *interval) noexcept nogil:
    """Offer the root's times to the centres in an interval's run. Defer its flattest rays."""
    cdef Ray ray = Ray(interval.y + 1, interval.x + 1)
    ray.x += 2 * (turn(interval.low, ray) < 0)
    if turn(interval.low, ray) < 0:
        ray.x = (interval.low.x * ray.y + interval.low.y - 1) // interval.low.y
        ray.x += (ray.x ^ ray.y) & 1
    cdef int64_t start = ray.x, horizon = 2 * ray.x + FLAT * ray.y, right = root.cone.right
    cdef int64_t y = root.cone.y + root.cone.down * ray.y
    cdef int64_t cell = cell_of(&strip.plane, y, root.cone.x + right * ray.x)
    cdef double time, across, rise = ray.y * strip.plane.half_y
    rise *= rise
    while (ray.x < interval.end) & (turn(ray, interval.high) > 0):
        across = ray.x * strip.plane.half_x
        time = root.time + sqrt(rise + across * across)
        if time > strip.limit:
            interval.high = ray
            break
        if ray.x > horizon:
            defer(strip, root, Interval(ray, interval.high, interval.y, ray.x - 1, 0))
            interval.high = ray
            break
        if wins(time, root.label, strip.times[cell], strip.labels, cell):
            take(strip, root, cell, time)
        elif strip.times[cell] < time * (1 - TIE):
            trim(strip, root, interval, ray, cell, time * (1 - TIE))
        ray.x += 2
        cell += right
    if interval.y > 4:  # It is likely to go further, and each row lies far from the last in memory.
        cell += root.cone.down * 6 * strip.plane.width + right * (6 * ray.x // ray.y)
        prefetch(strip.times + cell)
        prefetch(strip.roots + cell)
    strip.work += 30 + ray.x - start


cdef inline void relax_axis(Strip *strip, const Root *root) noexcept nogil:
    """Relax the row that a seed lies in. It is the high ray of a whole quadrant, which no interval holds."""
    cdef int64_t x = 2, y = root.cone.y, cell
    cdef double time
    while not is_wall(&strip.plane, y, root.cone.x + root.cone.right * x):
        cell, time = cell_of(&strip.plane, y, root.cone.x + root.cone.right * x), x * strip.plane.half_x
        if time > strip.limit or not wins(time, root.label, strip.times[cell], strip.labels, cell):
            break
        take(strip, root, cell, time)
        x += 2
    strip.work += 2 * x


cdef inline void propagate(Strip *strip, const Root *root, const Interval *first) noexcept nogil:
    """Follow an interval and all that it splits into, until they are twice as far from the root."""
    cdef const Plane *plane = &strip.plane
    cdef Interval interval = first[0]
    cdef Interval *top = strip.stack
    cdef int64_t horizon = max(<int64_t>NEAR, 2 * max(interval.y, interval.x))
    cdef bint goes_on, is_far
    cdef Ray grazed
    while True:
        while enter(plane, &root.cone, &interval, &grazed):
            if grazed.y:
                relax_corner(strip, root, grazed.y, grazed.x)
            is_far = max(interval.y, interval.x) > horizon or strip.work > LONG and interval.y > first.y
            if is_far or strip_of(strip, root, interval.y + 1) != strip.number:
                defer(strip, root, interval)
                break
            if is_walled(&interval):
                top += split(&interval, top)
            relax_row(strip, root, &interval)
            goes_on = leave(plane, &root.cone, &interval, &grazed)
            if grazed.y:
                relax_corner(strip, root, grazed.y, grazed.x)
            if not goes_on:
                break
        if top == strip.stack:
            return
        top -= 1
        interval = top[0]
