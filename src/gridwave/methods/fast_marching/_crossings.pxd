# Dijkstra's method over the Steiner points of the cells where the cost jumps.
#
# There one ray cannot speak for a whole cell: the best way to the centre of a dear cell says little about
# the best way across its corner. The points carry those other ways. Each is a real way, and is as long as
# the way back.

from libc.math cimport fabs
from libc.stdint cimport int64_t

from gridwave.methods.fast_marching._buckets cimport Queue, copy_ray, enqueue
from gridwave.methods.fast_marching._ends cimport lead_of, wins_an_end
from gridwave.methods.fast_marching._front cimport Front, accept, is_near, least_gain, time_to_beat
from gridwave.methods.fast_marching._medium cimport (
    MAX_AXES, Axes, Medium, Place, cost_of, count_axes, finite, joined_neighbour, locate, neighbour, norm
)
from gridwave.methods.fast_marching._points cimport Link, Points, lengths_from
from gridwave.methods.fast_marching._rays cimport AT_POINT, FIXED, LIT_POINT, SURE, Ray, is_in_sight
from gridwave.methods.fast_marching._survey cimport HAS_POINTS, OPEN


cdef inline double *times_of_owner(const Front *front, const Place *place, int move) noexcept nogil:
    """The times of the points that a neighbour owns, or NULL if it has none. Move -1 is the cell itself."""
    cdef int64_t owner = place.cell if move < 0 else neighbour(&front.medium, place, move)
    return NULL if owner < 0 else front.point_times[owner]


cdef inline bint is_current_point(const Front *front, const Place *place, const Ray *ray) noexcept nogil:
    return ray.time == times_of_owner(front, place, front.points.owners[ray.via])[front.points.slots[ray.via]]


cdef inline void offer_to_points(
    Axes *axes, Front *front, Queue *queue, const Place *place, const Ray *ray, const double *lengths
) noexcept nogil:
    """Offer the ways from one point of a cell, which a ray has reached, to its others."""
    cdef const Points *points = &front.points
    cdef double cost = cost_of(&front.medium, place.cell), offer
    cdef double *times = NULL
    cdef int point, owner = -2
    cdef Ray onward
    copy_ray(axes, &front.medium, &onward, ray)
    onward.cell, onward.kind = place.cell, AT_POINT
    for point in range(points.count):
        if points.owners[point] != owner:
            owner = points.owners[point]
            times = times_of_owner(front, place, owner)
        offer = ray.time + cost * lengths[point]
        if times and offer * (1 + 1e-13) < times[points.slots[point]]:
            times[points.slots[point]] = onward.time = offer
            onward.via = point
            enqueue(axes, &front.medium, queue, &onward)


cdef inline bint is_last_with_points(Axes *axes, const Front *front, const Place *place) noexcept nogil:
    """Whether a face leads to a cell that has no points, so that only a ray can take a way on."""
    cdef int move
    cdef int64_t cell
    for move in range(2 * count_axes(axes, &front.medium)):
        cell = neighbour(&front.medium, place, move)
        if cell >= 0 and front.flags[cell] & (OPEN | HAS_POINTS) == OPEN:
            return True
    return False


cdef inline void pass_point(
    Axes *axes, Front *front, Queue *queue, const Place *place, const Ray *ray
) noexcept nogil:
    """Go on from a point into each other cell that shares it, to that cell's points and to its centre."""
    cdef const Medium *medium = &front.medium
    cdef const Points *points = &front.points
    cdef const double *lengths
    cdef int axis, number, ndim = count_axes(axes, medium)
    cdef double bar
    cdef Link link
    cdef Place beyond
    cdef Ray onward
    copy_ray(axes, medium, &onward, ray)
    onward.kind, onward.edge = SURE, FIXED
    if ray.kind == LIT_POINT:  # It may see points of its own cell that the anchor does not.
        offer_to_points(axes, front, queue, place, ray, lengths_from(points, ray.via))
    for number in range(points.first_links[ray.via], points.first_links[ray.via + 1]):
        link = points.links[number]
        onward.cell = joined_neighbour(medium, place, link.move, queue.is_joined)
        if onward.cell < 0:
            continue
        lengths = lengths_from(points, link.point)
        locate(axes, medium, onward.cell, &beyond)
        if front.flags[onward.cell] & HAS_POINTS:
            offer_to_points(axes, front, queue, &beyond, ray, lengths)
        onward.length = lengths[points.count]
        onward.time = finite(ray.time + cost_of(medium, onward.cell) * onward.length)
        bar = time_to_beat(front, ray.origin, onward.cell)
        if onward.time >= bar + lead_of(front, &onward):
            continue
        for axis in range(ndim):
            onward.vector[axis] = -points.offsets[link.point * ndim + axis] * medium.side[axis]
        if onward.time < bar:
            accept(axes, front, queue, &onward)
        elif is_near(front, &onward) and is_last_with_points(axes, front, &beyond):
            if wins_an_end(axes, front, &onward, True):
                enqueue(axes, medium, queue, &onward)


cdef inline void light_points(
    Axes *axes, Front *front, Queue *queue, const Place *place, const Ray *ray
) noexcept nogil:
    """Offer a cell's ray to its points: from the anchor if that sees them, or else from its entry."""
    cdef const Medium *medium = &front.medium
    cdef const Points *points = &front.points
    cdef const double *offset
    cdef int axis, point, ndim = count_axes(axes, medium)
    cdef double boxes = 1, cost = cost_of(medium, ray.cell), bar
    cdef bint is_in_doubt
    cdef double *times
    cdef double leg[MAX_AXES]
    cdef Ray onward
    copy_ray(axes, medium, &onward, ray)
    onward.kind = LIT_POINT
    for axis in range(ndim):
        boxes = max(boxes, 2 * fabs(ray.vector[axis]) / medium.side[axis])
    for point in range(points.count):
        times, offset = times_of_owner(front, place, points.owners[point]), points.offsets + point * ndim
        if not times:
            continue
        bar = times[points.slots[point]] - least_gain(front, ray.cell)
        for axis in range(ndim):
            leg[axis] = ray.vector[axis] + offset[axis] * medium.side[axis]
        onward.time = ray.time + cost * (norm(axes, medium, leg) - ray.length)
        is_in_doubt = onward.time < bar and boxes > 1 + 1e-9  # An anchor in the cell sees all its points.
        if is_in_doubt and not is_in_sight(axes, medium, &front.care_near, place, offset, leg):
            for axis in range(ndim):
                leg[axis] = ray.vector[axis] / boxes + offset[axis] * medium.side[axis]
            onward.time = ray.time + cost * (norm(axes, medium, leg) - ray.length / boxes)
        if onward.time < bar:
            onward.time, onward.via = max(onward.time, 0), point
            times[points.slots[point]] = onward.time
            enqueue(axes, medium, queue, &onward)
