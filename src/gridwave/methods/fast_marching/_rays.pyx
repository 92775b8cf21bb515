"""How a ray bends: round the edges of walls, and at the gate between two cells.

A ray is a time at a cell's centre, and the vector to that centre from its anchor, the point where the way
last bent. So it tells the time anywhere near: time + cost * (|vector + offset| - |vector|). The gate of two
cells is what their boxes share: a face, an edge or a corner. To a ray, ground that is dearer by a jump is a
wall. Every way made here is a real one, so a bend that is not the best errs only upwards.
"""

from libc.math cimport INFINITY, fabs, sqrt
from libc.stdint cimport int8_t, int64_t, uint64_t

from gridwave.methods.fast_marching._medium cimport (
    MAX_AXES, Axes, Medium, Walk, aim, cell_ahead, clamp, clear_axis, cost_of, count_axes, cross, finite,
    is_clear, jump_from, locate, next_axis, norm
)


cdef enum:
    RANGE = 16  # cells that a ray is followed back. A further wall is left to the upwind equation
    BENDS = 2   # the most that mend a ray
    ROUNDS = 4  # of the search for a point on a gate

cdef enum:  # what `look` finds, if not the axis of a wall's face
    ARRIVED = -1
    OUT_OF_RANGE = -2


cdef struct Place:
    int64_t cell
    int64_t index[MAX_AXES]
    double offset[MAX_AXES]  # from the cell's centre, in cells


cdef inline int look(
    Axes *axes, const Medium *medium, Walk *walk, const Place *place, const double *vector, double dearest
) noexcept nogil:
    """Walk from a place against `vector`, until a wall is next."""
    cdef int first, axis, _
    cdef int64_t ahead
    walk.cell = place.cell
    for axis in range(count_axes(axes, medium)):
        walk.index[axis] = place.index[axis]
        aim(walk, axis, place.offset[axis], -vector[axis] / medium.side[axis])
    for _ in range(RANGE):
        axis = first = next_axis(axes, medium, walk)
        if walk.due[first] >= 1 - 1e-9:
            return ARRIVED
        ahead = cell_ahead(medium, walk, first)
        if ahead < 0:
            break
        if not is_clear(medium, ahead, dearest):
            axis = clear_axis(axes, medium, walk, first, dearest)
            if axis < 0:
                return first
        cross(medium, walk, axis)
    return OUT_OF_RANGE


cdef inline int64_t cells_to_edge(
    const Medium *medium, const Walk *walk, int face, int axis, double reach, double dearest
) noexcept nogil:
    """After how many cells along `axis`, up to `reach`, the wall ends that a walk has met; else 0."""
    cdef int64_t count, cell = walk.cell, behind = walk.sign[face] * medium.stride[face]
    for count in range(1, <int64_t>min(reach, RANGE) + 1):
        cell += walk.sign[axis] * medium.stride[axis]
        if <uint64_t>(walk.index[axis] + count * walk.sign[axis]) >= <uint64_t>medium.shape[axis]:
            break
        if not is_clear(medium, cell, dearest):
            break
        if is_clear(medium, cell + behind, dearest):
            return count
    return 0


cdef Sight find_way(
    Axes *axes, const Medium *medium, const Place *place, const double *vector, double dearest, int bends,
    double *length, double *last,
) noexcept nogil:
    """Find a way to a place from the anchor at `vector` before it, that is shorter than length[0].

    It sets that length and, if it bends, its `last` leg. Where the straight line meets a wall's face, the way
    may bend at the nearest edge of that face along any axis. Unfolded about the edge, the way is straight.
    """
    cdef Walk walk, second
    cdef int axis, edge, ndim = count_axes(axes, medium)
    cdef int face = look(axes, medium, &walk, place, vector, dearest)
    if face < 0:
        length[0] = norm(axes, medium, vector)
        return SEEN if face == ARRIVED else FAR
    cdef Sight sight = HIDDEN
    cdef Place bend
    cdef int64_t count
    cdef double near, far, rest
    cdef double behind[MAX_AXES]  # from the centre of the walk's cell to the place, in cells
    cdef double before[MAX_AXES]  # the leg to the bend
    cdef double after[MAX_AXES]   # and from it
    cdef double unused[MAX_AXES]
    for axis in range(ndim):
        behind[axis] = place.index[axis] - walk.index[axis] + place.offset[axis]
    for edge in range(ndim if bends else 0):
        far = fabs(vector[edge]) / medium.side[edge] + walk.sign[edge] * behind[edge] + 0.5 + 1e-9
        count = 0 if edge == face else cells_to_edge(medium, &walk, face, edge, far, dearest)
        if not count:
            continue
        after[face] = (behind[face] - 0.5 * walk.sign[face]) * medium.side[face]
        after[edge] = (behind[edge] - (count - 0.5) * walk.sign[edge]) * medium.side[edge]
        before[face], before[edge] = vector[face] - after[face], vector[edge] - after[edge]
        near = sqrt(after[face] * after[face] + after[edge] * after[edge])
        far = sqrt(before[face] * before[face] + before[edge] * before[edge])
        for axis in range(ndim):
            if axis != face and axis != edge:
                after[axis] = vector[axis] * (near / (near + far)) if near else 0
                before[axis] = vector[axis] - after[axis]
        near = norm(axes, medium, after)
        rest = length[0] - near
        if not norm(axes, medium, before) < rest:
            continue
        if look(axes, medium, &second, place, after, dearest) != ARRIVED:
            continue
        bend.cell = second.cell
        for axis in range(ndim):
            bend.index[axis] = second.index[axis]
            bend.offset[axis] = place.index[axis] - second.index[axis] + place.offset[axis]
            bend.offset[axis] -= after[axis] / medium.side[axis]
        if find_way(axes, medium, &bend, before, dearest, bends - 1, &rest, unused) != HIDDEN:
            sight, length[0] = SEEN, near + rest
            for axis in range(ndim):
                last[axis] = after[axis]
    return sight


cdef Sight mend(Axes *axes, const Medium *medium, Ray *ray, double cost, double bar) noexcept nogil:
    """Look back along a ray, and bend it round what is in its way. It is HIDDEN unless that beats `bar`."""
    cdef int axis
    cdef Place centre
    cdef double last[MAX_AXES]
    cdef double length = ray.length + (bar - ray.time) / cost if cost else INFINITY
    cdef double dearest = jump_from(cost_of(medium, ray.cell))
    centre.cell = ray.cell
    locate(axes, medium, ray.cell, centre.index)
    for axis in range(count_axes(axes, medium)):
        centre.offset[axis], last[axis] = 0, ray.vector[axis]
    cdef Sight sight = find_way(axes, medium, &centre, ray.vector, dearest, BENDS, &length, last)
    if sight == SEEN:
        ray.time = finite(ray.time + cost * (length - ray.length))
        ray.length = norm(axes, medium, last)
        for axis in range(count_axes(axes, medium)):
            ray.vector[axis] = last[axis]
    return sight


cdef inline void refract(
    Axes *axes, const Medium *medium, const double *vector, const int8_t *change,
    double cost, double next_cost, double *point, double *before, double *after,
) noexcept nogil:
    """Find the best `point` of a gate, from the centre of the cell before it, and the two legs' lengths.

    Snell's law holds there. Weiszfeld's iteration finds it, and may be held to a box axis by axis.
    """
    cdef int axis, _
    cdef double share = 0, half, first = 0, second = 0, dearer = max(cost, next_cost)
    cdef double pull = cost / dearer if cost else 0, next_pull = next_cost / dearer if cost else 1
    for _ in range(ROUNDS):
        first = second = 0
        for axis in range(count_axes(axes, medium)):
            half = 0.5 * medium.side[axis]
            point[axis] = change[axis] * half if change[axis] else clamp(-share * vector[axis], -half, half)
            first += (vector[axis] + point[axis]) * (vector[axis] + point[axis])
            second += point[axis] * point[axis]
        first, second = sqrt(first), sqrt(second)
        share = pull * second / (pull * second + next_pull * first) if pull else 0
    before[0], after[0] = first, second


cdef void pass_gate(
    Axes *axes, const Medium *medium, const Ray *ray, const int8_t *change, Ray *onward, double bar
) noexcept nogil:
    """Take a ray through the gate to onward.cell. Of a ray that cannot beat `bar`, only the time is set."""
    cdef int axis
    cdef double cost = cost_of(medium, ray.cell), next_cost = cost_of(medium, onward.cell)
    cdef double before, after, boxes = 1
    cdef double point[MAX_AXES]
    cdef double leg[MAX_AXES]
    cdef double unused[MAX_AXES]
    cdef Place gate
    refract(axes, medium, ray.vector, change, cost, next_cost, point, &before, &after)
    onward.time = finite(ray.time + (cost * (before - ray.length) + next_cost * after))
    if onward.time >= bar:
        return
    for axis in range(count_axes(axes, medium)):
        leg[axis], gate.offset[axis] = ray.vector[axis] + point[axis], point[axis] / medium.side[axis]
        boxes = max(boxes, 2 * fabs(ray.vector[axis]) / medium.side[axis])
    if boxes > 1 + 1e-9:  # the anchor is outside the cell, and may not see the point
        gate.cell, before = ray.cell, INFINITY
        locate(axes, medium, ray.cell, gate.index)
        if find_way(axes, medium, &gate, leg, jump_from(cost), BENDS, &before, unused) == HIDDEN:
            for axis in range(count_axes(axes, medium)):  # where the ray entered the box sees all of it
                leg[axis] = ray.vector[axis] / boxes
            refract(axes, medium, leg, change, cost, next_cost, point, &before, &after)
            before += ray.length * (1 - 1 / boxes)
        onward.time = finite(ray.time + (cost * (before - ray.length) + next_cost * after))
    onward.length = after
    for axis in range(count_axes(axes, medium)):
        onward.vector[axis] = change[axis] * medium.side[axis] - point[axis]
