# The two ends of a long cell.
#
#     ####|   |#########|   |####      The way a, along the ceiling, loses the centre of each cell to the
#     ----+ a +---------+ . +----      way b, along the floor. But it is first at the top, and so it is
#         |  ' . . . . . .' |          first through the next opening. Therefore a ray that loses a long
#         |        o        |          cell's centre still goes on, if it is clearly first at an end.
#       b . . . . . . . . . . . .
#     ###########################

from gridwave.methods.fast_marching._buckets cimport copy_ray
from gridwave.methods.fast_marching._front cimport Front, least_gain
from gridwave.methods.fast_marching._hinges cimport slide
from gridwave.methods.fast_marching._medium cimport Axes, Medium, cost_of, count_axes, norm
from gridwave.methods.fast_marching._rays cimport Ray


cdef inline double lead_of(const Front *front, const Ray *ray) noexcept nogil:
    """The most by which a ray may lose a centre and yet win an end. It is 0 unless cells are long."""
    return 0.5 * front.longest_side * cost_of(&front.medium, ray.cell) if front.end_times else 0


cdef inline double time_at_end(Axes *axes, const Front *front, const Ray *ray, int end) noexcept nogil:
    """The time of a ray at the middle of one of the two end faces of its long cell."""
    cdef const Medium *medium = &front.medium
    cdef double cost = cost_of(medium, ray.cell)
    cdef int axis
    cdef Ray moved
    copy_ray(axes, medium, &moved, ray)
    for axis in range(count_axes(axes, medium)):
        moved.vector[axis] += (end - 0.5) * front.longest_side if axis == front.long_axis else 0
    moved.length = norm(axes, medium, moved.vector)
    moved.time += cost * (moved.length - ray.length)
    if moved.edge >= 0:
        slide(axes, medium, &moved, cost)
    return moved.time


cdef inline bint wins_an_end(Axes *axes, Front *front, const Ray *ray, bint takes_it) noexcept nogil:
    """Whether a ray is clearly first at an end of its cell. With `takes_it`, its times there are recorded."""
    cdef double *best = front.end_times + 2 * ray.cell
    cdef double time, margin = max(5 * least_gain(front, ray.cell), 0.003 * ray.time)
    cdef int end
    cdef bint wins = False
    for end in range(2):
        time = time_at_end(axes, front, ray, end)
        wins |= best[end] == 0 or time < best[end] - margin
        if takes_it and (best[end] == 0 or time < best[end]):
            best[end] = time
    return wins


cdef inline bint holds_an_end(Axes *axes, const Front *front, const Ray *ray) noexcept nogil:
    cdef const double *best = front.end_times + 2 * ray.cell
    if not best[0]:
        return False
    return best[0] == time_at_end(axes, front, ray, 0) or best[1] == time_at_end(axes, front, ray, 1)
