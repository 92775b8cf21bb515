# The upwind equation of fast marching, which corrects a ray by the times of the cell's neighbours.
#
# Along each axis, the difference of times gives one cosine of the ray's direction, and their squares add up
# to 1. A plain difference is the cosine half a cell back. It is carried to the centre by the curvature of a
# sphere round the ray's anchor, and by the bending of rays toward dearer ground. So the equation is exact for
# a point source in even ground, as in factored marching (Fomel, Luo and Zhao, 2009), and the factor is local
# (Qi and Vladimirsky, 2019).

from libc.math cimport INFINITY, fabs, sqrt
from libc.stdint cimport int64_t, uint64_t

from gridwave.methods.fast_marching._medium cimport MAX_AXES, Axes, Medium, cost_of, count_axes, is_jump
from gridwave.methods.fast_marching._rays cimport Ray


cdef inline double above_zero(double value) noexcept nogil:
    return 0.5 * (value + fabs(value))  # with no branch to foresee


cdef inline bint is_shaded(
    Axes *axes, const Medium *medium, const double *times, const Ray *ray, uint64_t edges, double margin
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
        other = ray.cell + (2 * end - 1) * medium.stride[axis]
        if not edges >> (2 * axis + end) & 1:
            reach = ray.length - margin + (times[other] - ray.time) * speed
            shorter = side * (2 * fabs(ray.vector[axis]) - side)
            if reach * fabs(reach) > square - shorter and shorter > 0 and medium.passable[other]:
                return True
    return False


cdef inline bint is_same_ground(
    const Medium *medium, int64_t cell, uint64_t edges, int axis, int end, double cost
) noexcept nogil:
    cell += (2 * end - 1) * medium.stride[axis]
    if edges >> (2 * axis + end) & 1 or not medium.passable[cell]:
        return False
    return not is_jump(cost, cost_of(medium, cell))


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
    Axes *axes, const Medium *medium, const double *times, Ray *ray, int64_t parent, uint64_t edges,
    bint is_plain, bint is_seen,
) noexcept nogil:
    """Correct a ray that came from `parent`. A plain cell has all its neighbours, and on the same ground."""
    cdef int axis, end
    cdef int64_t step, other
    cdef double cost = cost_of(medium, ray.cell), curvature = 1 / ray.length
    cdef double side, near, plain, time, x, along = 0, slack = 0
    cdef double cosine[MAX_AXES]
    cdef double rate[MAX_AXES]   # how fast the cosine grows with the time, times the cost
    cdef double grade[MAX_AXES]  # the relative growth of the cost along the axis
    cdef double sign[MAX_AXES]
    cdef bint has_back = True, has_front = True
    for axis in range(count_axes(axes, medium)):
        side, end = medium.side[axis], ray.vector[axis] < 0
        step = (2 * end - 1) * medium.stride[axis]
        if not is_plain:
            has_back = is_same_ground(medium, ray.cell, edges, axis, end, cost)
            has_front = is_same_ground(medium, ray.cell, edges, axis, 1 - end, cost)
        other, sign[axis] = ray.cell + step, 1 - 2 * end
        if has_front and times[ray.cell - step] < (times[other] if has_back else ray.time):
            other, sign[axis] = ray.cell - step, -sign[axis]
        elif not has_back:  # nothing to measure by, so the ray keeps its own cosine
            near = fabs(ray.vector[axis])
            cosine[axis] = curvature * (min(near, 0.5 * side) if edges >> (2 * axis + end) & 1 else near)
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
    # Only a change of cost can make a cell earlier than its best ray; more than that is two waves that meet.
    # And only a shadow can make it later by more.
    if not time >= max(ray.time - min(slack, 0.125 * ray.time), times[parent]):
        return
    if time < (ray.time + slack if is_seen else INFINITY):
        ray.time = time
        ray.length *= cost / cost_of(medium, parent)  # refraction moves the anchor, as it does a pool's floor
        for axis in range(count_axes(axes, medium)):
            ray.vector[axis] = sign[axis] * ray.length * (cosine[axis] + x * rate[axis])
