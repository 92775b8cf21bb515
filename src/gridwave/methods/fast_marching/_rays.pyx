"""How a ray bends: round the edge of a wall, and at the gate between two cells.

A ray tells the time anywhere near its cell: time + cost * (|vector + offset| - |vector|). That is the time of
a real way only if the anchor is in sight, so beside a wall the ray is followed back.

    anchor o.                      The straight line from the centre meets a face of the wall. The way bends
            ' .  * . .             at the nearest edge of that face (*), which becomes the ray's anchor. If no
              ####     ' .         such bend is found, it bends at the gate from the cell before. A gate is
              ####'  .  .  o       what two cells share: a face, an edge or a corner.
              ####       centre

To a ray, ground that is dearer by a jump is a wall. A bend that is not the best one only makes a time later.
"""

from libc.math cimport INFINITY, fabs, sqrt
from libc.stdint cimport int64_t, uint64_t

from gridwave.methods.fast_marching._hinges cimport set_hinge, slide
from gridwave.methods.fast_marching._medium cimport (
    MAX_AXES, Axes, Medium, Place, Three, Walk, aim, cell_ahead, clamp, clear_axis, cost_of, count_axes,
    cross, finite, is_clear, jump_from, next_axis, norm, shifted
)


cdef enum:
    ROUNDS = 4  # of the search for a point on a gate

cdef enum:  # what `look` finds, if not the axis of a wall's face
    ARRIVED = -1
    OUT_OF_RANGE = -2


cdef struct Spot:  # a point in a cell
    int64_t cell
    int64_t index[MAX_AXES]
    double offset[MAX_AXES]  # from the cell's centre, in cells


cdef struct Way:  # from an anchor to a spot
    double length
    int bends
    int edge       # the axis of the edge that it last bends round, in three dimensions
    double height  # of that bend in its cell, along the edge
    double last[MAX_AXES]    # its last leg
    double before[MAX_AXES]  # the leg before that


cdef inline int64_t in_ticks(double share) noexcept nogil:
    """A share of a segment in fixed point, with its two lowest bits clear. All past the end are alike."""
    return <int64_t>(clamp(share, -2, 2) * 2.0 ** 58) * 4


cdef inline int stride_along(Axes *axes, const Medium *medium, Walk *walk, int most) noexcept nogil:
    """Walk over at most `most` passable cells, far from the grid's edges, and return how many.

    It stops where the segment ends, or where a wall is next. Each time is an integer whose lowest bits name
    its axis, so the least of the three tells which way to go, and that takes no branch.
    """
    cdef int64_t due[3]
    cdef int64_t period[3]
    cdef int64_t step[3]
    cdef int64_t cell = walk.cell, soonest, end = in_ticks(1 - 1e-9)
    cdef int axis, walked = 0
    for axis in range(3):
        due[axis], period[axis] = in_ticks(walk.due[axis]) + axis, in_ticks(walk.period[axis])
        step[axis] = walk.sign[axis] * medium.stride[axis]
    while walked < most:
        soonest = min(min(due[0], due[1]), due[2])
        if soonest >= end or not medium.passable[cell + step[soonest & 3]]:
            break
        cell, walked = cell + step[soonest & 3], walked + 1
        walk.index[soonest & 3] += walk.sign[soonest & 3]
        for axis in range(3):
            due[axis] += period[axis] & -<int64_t>(due[axis] == soonest)
    walk.cell = cell
    for axis in range(3):
        walk.due[axis] = due[axis] * 2.0 ** -60
    return walked


cdef inline int look(
    Axes *axes, const Medium *medium, int most, Walk *walk, const Spot *place, const double *vector,
    double dearest
) noexcept nogil:
    """Walk from a spot against `vector`, over at most `most` cells, until a wall is next."""
    cdef int first, axis, walked = 0
    cdef int64_t ahead, end
    cdef double change
    cdef bint is_inside = True
    walk.cell = place.cell
    for axis in range(count_axes(axes, medium)):
        walk.index[axis], change = place.index[axis], -vector[axis] / medium.side[axis]
        aim(walk, axis, place.offset[axis], change)
        end = place.index[axis] + walk.sign[axis] * <int64_t>min(fabs(change) + 1, <double>most)
        is_inside &= max(<uint64_t>end, <uint64_t>place.index[axis]) < <uint64_t>medium.shape[axis]
    if Axes is Three and is_inside and not medium.cost:
        walked = stride_along(axes, medium, walk, most)
    while walked < most:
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
            ahead = cell_ahead(medium, walk, axis)
        cross(walk, axis, ahead)
        walked += 1
    return OUT_OF_RANGE


cdef inline int64_t cells_to_edge(
    const Medium *medium, const Walk *walk, int face, int axis, double reach, double dearest
) noexcept nogil:
    """After how many cells along `axis`, up to `reach`, the wall ends that a walk has met; else 0."""
    cdef int64_t count, cell, behind = cell_ahead(medium, walk, face) - walk.cell
    for count in range(1, <int64_t>reach + 1):
        cell = shifted(medium, walk.cell, axis, walk.index[axis], count * walk.sign[axis])
        if not is_clear(medium, cell, dearest):
            break
        if is_clear(medium, cell + behind, dearest):
            return count
    return 0


cdef Sight find_way(
    Axes *axes, const Medium *medium, const Care *care, const Spot *place, const double *vector,
    double dearest, int bends, Way *way,
) noexcept nogil:
    """Find a way to a place from the anchor at `vector` before it, that is shorter than way.length.

    Where the straight line meets a wall's face, the way
    may bend at the nearest edge of that face along any axis. Unfolded about the edge, the way is straight.
    """
    cdef Walk walk, second
    cdef int axis, edge, ndim = count_axes(axes, medium)
    cdef int face = look(axes, medium, care.look_back, &walk, place, vector, dearest)
    if face < 0:
        way.length, way.bends = norm(axes, medium, vector), 0
        for axis in range(ndim):
            way.last[axis] = vector[axis]
        return SEEN if face == ARRIVED else FAR
    cdef Sight sight = HIDDEN
    cdef Spot bend
    cdef int64_t count
    cdef double near, far
    cdef Way rest
    cdef double behind[MAX_AXES]  # from the centre of the walk's cell to the place, in cells
    cdef double before[MAX_AXES]  # the leg to the bend
    cdef double after[MAX_AXES]   # and from it
    for axis in range(ndim):
        behind[axis] = place.index[axis] - walk.index[axis] + place.offset[axis]
    for edge in range(ndim if bends else 0):
        far = fabs(vector[edge]) / medium.side[edge] + walk.sign[edge] * behind[edge] + 0.5 + 1e-9
        far = min(far, <double>care.look_back)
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
        rest.length = way.length - near
        if not norm(axes, medium, before) < rest.length:
            continue
        if look(axes, medium, care.look_back, &second, place, after, dearest) != ARRIVED:
            continue
        bend.cell = second.cell
        for axis in range(ndim):
            bend.index[axis] = second.index[axis]
            bend.offset[axis] = place.index[axis] - second.index[axis] + place.offset[axis]
            bend.offset[axis] -= after[axis] / medium.side[axis]
        if find_way(axes, medium, care, &bend, before, dearest, bends - 1, &rest) != HIDDEN:
            sight, way.length, way.bends = SEEN, near + rest.length, rest.bends + 1
            for axis in range(ndim):
                way.last[axis], way.before[axis] = after[axis], rest.last[axis]
                if axis != face and axis != edge:
                    way.edge, way.height = axis, (bend.offset[axis] + 0.5) * medium.side[axis]
    return sight


cdef Sight mend(
    Axes *axes, const Medium *medium, const Care *care, const int64_t *index, Ray *ray, double cost,
    double dearest, double bar
) noexcept nogil:
    """Look back along a ray, and bend it round what is in its way. It is HIDDEN unless that beats `bar`."""
    cdef int axis
    cdef Spot centre
    cdef double side
    cdef Way way
    way.length = ray.length + (bar - ray.time) / cost if cost else INFINITY
    centre.cell = ray.cell
    for axis in range(count_axes(axes, medium)):
        centre.index[axis], centre.offset[axis] = index[axis], 0
    cdef Sight sight = find_way(axes, medium, care, &centre, ray.vector, dearest, care.bends, &way)
    if sight == HIDDEN:
        return HIDDEN
    if not way.bends:
        return FAR if ray.edge == VIRTUAL else sight
    ray.time = finite(ray.time + cost * (way.length - ray.length))
    ray.length = norm(axes, medium, way.last)
    for axis in range(count_axes(axes, medium)):
        ray.vector[axis] = way.last[axis]
    ray.edge = ray.edge if care.has_hinges and Axes is Three else FIXED
    if Axes is Three and care.has_hinges:
        set_hinge(axes, medium, ray, way.edge, way.height, way.before, way.bends == 1)
        side = medium.side[way.edge]
        if ray.edge >= 0 and fabs(way.last[way.edge] + way.height - 0.5 * side) < 1e-9 * side:
            slide(axes, medium, ray, cost)  # The cell is in the anchor's layer, so it still sees the anchor.
    return sight


cdef bint is_in_sight(
    Axes *axes, const Medium *medium, const Care *care, const Place *place, const double *offset,
    const double *vector
) noexcept nogil:
    """Whether nothing dearer than a cell lies on the `vector` that leads to an `offset` from its centre."""
    cdef int axis
    cdef Spot spot
    cdef Walk walk
    spot.cell = place.cell
    for axis in range(count_axes(axes, medium)):
        spot.index[axis], spot.offset[axis] = place.index[axis], offset[axis]
    return look(axes, medium, care.look_back, &walk, &spot, vector, cost_of(medium, place.cell)) < 0


cdef inline void refract(
    Axes *axes, const Medium *medium, const double *vector, const int *change,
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
    Axes *axes, const Medium *medium, const Care *care, const Place *place, const Ray *ray, const int *change,
    Ray *onward, double bar,
) noexcept nogil:
    """Take a ray through the gate to onward.cell. Of a ray that cannot beat `bar`, only the time is set."""
    cdef int axis
    cdef double cost = cost_of(medium, ray.cell), next_cost = cost_of(medium, onward.cell)
    cdef double before, after, boxes = 1
    cdef double point[MAX_AXES]
    cdef double leg[MAX_AXES]
    cdef Spot gate
    cdef Way way
    refract(axes, medium, ray.vector, change, cost, next_cost, point, &before, &after)
    onward.time = finite(ray.time + (cost * (before - ray.length) + next_cost * after))
    if onward.time >= bar:
        return
    for axis in range(count_axes(axes, medium)):
        leg[axis], gate.offset[axis] = ray.vector[axis] + point[axis], point[axis] / medium.side[axis]
        boxes = max(boxes, 2 * fabs(ray.vector[axis]) / medium.side[axis])
        way.last[axis] = leg[axis]
    way.bends = 0
    if boxes > 1 + 1e-9:  # The anchor is outside the cell, and may not see the point.
        gate.cell, way.length = ray.cell, INFINITY
        for axis in range(count_axes(axes, medium)):
            gate.index[axis] = place.index[axis]
        if find_way(axes, medium, care, &gate, leg, jump_from(cost), care.bends, &way) == HIDDEN:
            for axis in range(count_axes(axes, medium)):  # Where the ray entered, it sees the whole cell.
                leg[axis] = ray.vector[axis] / boxes
            refract(axes, medium, leg, change, cost, next_cost, point, &before, &after)
            way.length, way.bends = before + ray.length * (1 - 1 / boxes), 1
            for axis in range(count_axes(axes, medium)):
                way.last[axis] = leg[axis] + point[axis]
        onward.time = finite(ray.time + (cost * (way.length - ray.length) + next_cost * after))
    onward.length, onward.edge, onward.hinge = after, ray.edge, ray.hinge
    cdef int edge = -1
    cdef double room, most = -1
    for axis in range(count_axes(axes, medium)):
        onward.vector[axis] = change[axis] * medium.side[axis] - point[axis]
        room = medium.side[axis] * (1 + 1e-6) - 2 * fabs(point[axis])
        if not change[axis] and room > most:
            edge, most = axis, room
    if Axes is Three and care.has_hinges and cost == next_cost and edge >= 0:
        set_hinge(axes, medium, onward, edge, point[edge] + 0.5 * medium.side[edge], way.last, not way.bends)
        if onward.edge >= 0:
            slide(axes, medium, onward, cost)
    else:
        onward.edge = FIXED
