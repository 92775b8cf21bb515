# Settling a cell: its earliest ray is checked for a shadow or corrected for a gradual change of cost.

from libc.stdint cimport int64_t, uint8_t

from gridwave.methods.fast_marching._front cimport Front, care_for, is_near, record, time_to_beat
from gridwave.methods.fast_marching._medium cimport (
    MAX_AXES, Axes, Medium, Place, cost_of, count_axes, finite, jump_from, locate, neighbour, norm
)
from gridwave.methods.fast_marching._rays cimport FAR, IN_SIGHT, SEEN, SURE, Ray, Sight, mend
from gridwave.methods.fast_marching._survey cimport GRADED, HAS_POINTS, IS_SURE, WALLED
from gridwave.methods.fast_marching._upwind cimport correct, is_shaded


cdef inline double straight_line(
    Axes *axes, const Front *front, const Place *place, const Ray *ray
) noexcept nogil:
    """The time of the straight line from the ray's seed at the least cost, which no way can beat."""
    cdef const Medium *medium = &front.medium
    cdef int axis
    cdef int64_t apart
    cdef double vector[MAX_AXES]
    cdef Place seed
    locate(axes, medium, front.seeds[ray.origin], &seed)
    for axis in range(count_axes(axes, medium)):
        apart = max(place.index[axis] - seed.index[axis], seed.index[axis] - place.index[axis])
        if medium.wraps[axis]:
            apart = min(apart, medium.shape[axis] - apart)
        vector[axis] = medium.side[axis] * apart
    return finite(medium.least_cost * norm(axes, medium, vector))


cdef inline void adjust(Axes *axes, const Front *front, const Place *place, Ray *ray) noexcept nogil:
    """Correct a ray that came straight through a face. It is never later than the step from its parent."""
    cdef const Medium *medium = &front.medium
    cdef uint8_t flags = front.flags[ray.cell]
    if not flags & GRADED and not is_shaded(axes, medium, front.times, place, ray, 0.03 * front.least_side):
        return
    cdef Sight sight = FAR
    cdef int64_t parent = neighbour(medium, place, ray.via ^ 1)
    cdef double cost = cost_of(medium, ray.cell), side = medium.side[ray.via >> 1], bar
    cdef double latest = front.times[parent] + 0.5 * (cost + cost_of(medium, parent)) * side
    if not flags & GRADED:
        # At the edge of a shadow the way round is barely longer. A long one has gone round the wrong side.
        bar = min(latest, ray.time + 0.25 * cost * side)
        sight = mend(axes, medium, care_for(front, ray), place.index, ray, cost, jump_from(cost), bar)
        if sight == SEEN:
            return
    # A ray that is turned no longer starts at a real place, and among near walls that would mislead `mend`.
    cdef bint may_turn = sight == FAR or not is_near(front, ray)
    if flags & (WALLED | HAS_POINTS) or place.edges:
        correct(axes, medium, front.times, place, ray, parent, False, ray.kind == IN_SIGHT, may_turn)
    else:  # This call is compiled apart, with no tests for walls.
        correct(axes, medium, front.times, place, ray, parent, True, False, may_turn)
    ray.time = min(ray.time, latest)


cdef inline bint settle(Axes *axes, Front *front, const Place *place, Ray *ray) noexcept nogil:
    """Give a cell its ray, after any correction. False if that has made the ray lose."""
    cdef int axis, ndim = count_axes(axes, &front.medium)
    cdef bint holds_centre = ray.kind != SURE or ray.time == front.times[ray.cell]
    if ray.kind != SURE:
        adjust(axes, front, place, ray)
    # On dearer ground a time is well above the straight line at the least cost.
    if ray.was_turned and cost_of(&front.medium, ray.cell) < 1.05 * front.medium.least_cost:
        ray.time = max(ray.time, straight_line(axes, front, place, ray))
    if not holds_centre:  # It holds only an end of a long cell.
        return True
    if ray.kind != SURE and front.flags[ray.cell] & IS_SURE:
        if not ray.time < time_to_beat(front, ray.origin, ray.cell):
            return False
    record(front, ray)
    for axis in range(ndim if front.vectors else 0):
        front.vectors[ray.cell * ndim + axis] = ray.vector[axis]
    return True
