# The upwind equation of fast marching, which corrects a ray by the times of the cell's neighbours.
#
# Along each axis, the difference of times gives one cosine of the ray's direction, and their squares add up
# to 1. A plain difference is the cosine half a cell back. It is carried to the centre by the curvature of a
# sphere round the ray's anchor, and by the bending of rays toward dearer ground. So the equation is exact for
# a point source in even ground, as in factored marching (Fomel, Luo and Zhao, 2009), and the factor is local
# (Qi and Vladimirsky, 2019).

from libc.math cimport INFINITY, fabs, sqrt
from libc.stdint cimport int64_t

from gridwave.methods.fast_marching._medium cimport (
    MAX_AXES, Axes, Medium, Place, cost_of, count_axes, is_jump, neighbour
)
from gridwave.methods.fast_marching._rays cimport VIRTUAL, Ray


cdef inline double above_zero(double value) noexcept nogil:
    return 0.5 * (value + fabs(value))  # This takes no branch.


cdef inline bint is_shaded(
    Axes *axes, const Medium *medium, const double *times, const Place *place, const Ray *ray, double margin
) noexcept nogil:
    """Whether a neighbour toward the anchor is later than the ray says: then something casts a shadow."""
    cdef int axis, end
    cdef int64_t other
    cdef double cost = cost_of(medium, ray.cell), side, reach, shorter
    if not cost:
        return False
    cdef double speed = 1 / cost, square = ray.length * ray.length
    for axis in range(count_axes(axes, medium)):
        side, end = medium.side[axis], ray.vector[axis] < 0
        other = neighbour(medium, place, 2 * axis + end)
        if other >= 0:
            reach = ray.length - margin + (times[other] - ray.time) * speed
            shorter = side * (2 * fabs(ray.vector[axis]) - side)
            if reach * fabs(reach) > square - shorter and shorter > 0 and medium.passable[other]:
                return True
    return False


cdef inline bint is_same_ground(const Medium *medium, int64_t cell, double cost) noexcept nogil:
    return cell >= 0 and medium.passable[cell] and not is_jump(cost, cost_of(medium, cell))


cdef inline double solve(Axes *axes, const Medium *medium, double *cosine, double *rate) noexcept nogil:
    """The x for which cosine + x * rate, with no part below 0, is a unit vector; else infinity."""
    cdef int axis
    cdef double a, b, c, x, least
    while True:
        a, b, c = 0, 0, -1
        for axis in range(count_axes(axes, medium)):
            a += rate[axis] * rate[axis]
            b += rate[axis] * cosine[axis]
            c += cosine[axis] * cosine[axis]
        if not a > 0:
            return INFINITY
        c = b * b - a * c
        x = (sqrt(above_zero(c)) - b) * (1 / a)
        least = INFINITY
        for axis in range(count_axes(axes, medium)):
            least = min(least, cosine[axis] + x * rate[axis])
        if not least < 0:
            return x if c >= 0 else INFINITY
        for axis in range(count_axes(axes, medium)):
            if cosine[axis] + x * rate[axis] < 0.5 * least:
                rate[axis] = cosine[axis] = 0


cdef inline void correct(
    Axes *axes, const Medium *medium, const double *times, const Place *place, Ray *ray, int64_t parent,
    bint is_plain, bint is_seen, bint may_turn,
) noexcept nogil:
    """Correct the time of a ray that came from `parent` and, if it `may_turn`, its direction too.

    A plain cell has all its face neighbours, and no jump to any. A ray that `is_seen` is in no shadow.
    """
    cdef int axis, end
    cdef int64_t back, front, other
    cdef double cost = cost_of(medium, ray.cell), curvature = 1 / ray.length
    cdef double side, near, plain, time, x, along = 0, slack = 0
    cdef double cosine[MAX_AXES]
    cdef double rate[MAX_AXES]   # how fast the cosine grows with the time, times the cost
    cdef double grade[MAX_AXES]  # the relative growth of the cost along the axis
    cdef double sign[MAX_AXES]
    cdef bint has_back = True, has_front = True
    for axis in range(count_axes(axes, medium)):
        side, end = medium.side[axis], ray.vector[axis] < 0
        back, front = neighbour(medium, place, 2 * axis + end), neighbour(medium, place, 2 * axis + 1 - end)
        if not is_plain:
            has_back = is_same_ground(medium, back, cost)
            has_front = is_same_ground(medium, front, cost)
        other, sign[axis] = back, 1 - 2 * end
        if has_front and times[front] < (times[other] if has_back else ray.time):
            other, sign[axis] = front, -sign[axis]
        elif not has_back:  # There is nothing to measure by, so the ray keeps its own cosine.
            near = fabs(ray.vector[axis])
            cosine[axis] = curvature * (min(near, 0.5 * side) if back < 0 else near)
            rate[axis] = grade[axis] = 0
            continue
        near = cost_of(medium, other)
        x = 2 / ((cost + near) * side)
        plain = (ray.time - min(times[other], ray.time + cost * side)) * x
        cosine[axis] = plain + above_zero(1 - plain * plain) * (0.5 * side * curvature)
        rate[axis], grade[axis] = cost * x, (cost - near) * x
        along += cosine[axis] * grade[axis]
        slack += fabs(cost - near) * side
    for axis in range(count_axes(axes, medium)):
        if is_plain or rate[axis]:
            cosine[axis] += 0.5 * medium.side[axis] * cosine[axis] * (grade[axis] - cosine[axis] * along)
    x = solve(axes, medium, cosine, rate)
    time = ray.time + cost * x
    # A change of cost can move the time by `slack` at most. If the equation makes it earlier still, it has
    # mixed two waves that meet, and is ignored. Only a shadow can make it later by more.
    if not time >= max(ray.time - min(slack, 0.125 * ray.time), times[parent]):
        return
    if time < (ray.time + slack if is_seen else INFINITY):
        ray.time = time
        if not may_turn:
            return
        ray.edge, ray.was_turned = VIRTUAL, True
        ray.length *= cost / cost_of(medium, parent)  # Refraction moves the apparent anchor.
        for axis in range(count_axes(axes, medium)):
            ray.vector[axis] = sign[axis] * ray.length * (cosine[axis] + x * rate[axis])
