# How a settled cell offers its ray to its neighbours.
#
# One ray for each cell loses a way that is second at a centre and yet first beyond it. That costs at most a
# part of a cell, which matters only near the source. So there a ray beside a wall also goes to the diagonal
# neighbours, which skips a cell that it has lost, and in long cells it may go on by their ends: _ends.pxd.

from libc.math cimport fabs, sqrt
from libc.stdint cimport int64_t, uint8_t, uint64_t

from gridwave.grid.intrinsics cimport lowest_bit
from gridwave.methods.fast_marching._buckets cimport Queue, copy_ray, enqueue
from gridwave.methods.fast_marching._crossings cimport light_points
from gridwave.methods.fast_marching._ends cimport lead_of, wins_an_end
from gridwave.methods.fast_marching._front cimport Front, accept, care_for, is_near, least_gain, time_to_beat
from gridwave.methods.fast_marching._hinges cimport slide
from gridwave.methods.fast_marching._medium cimport (
    MAX_AXES, Axes, Medium, Place, cost_of, count_axes, finite, joined_neighbour, jump_from, neighbour, norm
)
from gridwave.methods.fast_marching._rays cimport (
    FAR, FIXED, HIDDEN, IN_SIGHT, SEEN, SURE, UNCHECKED, Care, Ray, Sight, mend, pass_gate
)
from gridwave.methods.fast_marching._survey cimport GRADED, HAS_POINTS, OPEN, WALLED


cdef inline void go_straight(
    Axes *axes, const Medium *medium, const Ray *ray, int move, int64_t cell, Ray *onward
) noexcept nogil:
    """Extend a ray from its anchor to the centre of the cell that a move leads to."""
    cdef int axis
    cdef double mean = 0.5 * cost_of(medium, ray.cell) + 0.5 * cost_of(medium, cell)
    copy_ray(axes, medium, onward, ray)
    for axis in range(count_axes(axes, medium)):
        onward.vector[axis] += medium.moves[move].change[axis] * medium.side[axis]
    onward.cell, onward.via, onward.kind = cell, move, UNCHECKED
    onward.length = norm(axes, medium, onward.vector)
    onward.time = finite(ray.time + mean * (onward.length - ray.length))
    if onward.edge >= 0:
        slide(axes, medium, onward, mean)


cdef inline void offer_with_care(
    Axes *axes, Front *front, Queue *queue, const Place *place, const Ray *ray, int move, int64_t cell,
    double lead
) noexcept nogil:
    """Offer a ray that may be hidden: straight if it is in sight, else round the wall, else through the gate.

    A ray that is less than `lead` too late for the centre may still win an end.
    """
    cdef const Medium *medium = &front.medium
    cdef const int *change = medium.moves[move].change
    cdef int axis
    cdef int64_t index[MAX_AXES]
    cdef double cost = cost_of(medium, ray.cell), next_cost = cost_of(medium, cell)
    cdef double bar = time_to_beat(front, ray.origin, cell), dearest = next_cost
    cdef bint is_graded = front.flags[cell] & GRADED, is_face = move < 2 * count_axes(axes, medium)
    cdef const Care *care = care_for(front, ray)
    cdef Sight sight = HIDDEN
    cdef Ray onward
    if front.flags[cell] & front.flags[ray.cell] & HAS_POINTS:  # The points do the work of the ends.
        lead = 0
    if bar < front.times[cell]:  # Otherwise the ray has the lower rank, and wins a tie.
        bar = min(bar, front.times[cell] - care.gains * least_gain(front, cell))
    go_straight(axes, medium, ray, move, cell, &onward)
    if is_graded or cost == next_cost:
        if onward.time >= bar and not (onward.time < bar + lead and wins_an_end(axes, front, &onward, False)):
            return
        # A ray that turned back might reach its anchor from a cell that only touches the anchor's own.
        if onward.time >= ray.time:
            for axis in range(count_axes(axes, medium)):
                index[axis] = place.index[axis] + change[axis]
            dearest = jump_from(next_cost) if is_graded else next_cost
            sight = mend(axes, medium, care, index, &onward, (cost + next_cost) / 2, dearest, bar + lead)
    if sight == HIDDEN or sight == FAR and not is_face:
        sight = HIDDEN
        pass_gate(axes, medium, care, place, ray, change, &onward, bar + lead)
    onward.time = max(onward.time, ray.time - lead)
    if not onward.time < bar + lead:
        return
    onward.kind = UNCHECKED if sight == FAR else IN_SIGHT if sight == SEEN and is_graded and is_face else SURE
    cdef bint has_an_end = lead and onward.kind != UNCHECKED and wins_an_end(axes, front, &onward, True)
    if onward.time < bar:
        accept(axes, front, queue, &onward)
    elif has_an_end:
        onward.kind = SURE
        enqueue(axes, medium, queue, &onward)


cdef inline uint64_t offer_plainly(Axes *axes, Front *front, Queue *queue, const Ray *ray) noexcept nogil:
    """The quick case: a ray with no hinge, in a cell that touches no wall and no edge of the grid.

    Returns a bit for each face that is left to `offer_with_care`.
    """
    cdef const Medium *medium = &front.medium
    cdef int axis, high, other
    cdef int64_t cell
    cdef uint64_t left = 0
    cdef double cost = 0.5 * cost_of(medium, ray.cell), square = ray.length * ray.length, step, length, time
    cdef Ray onward
    for axis in range(count_axes(axes, medium)):
        for high in range(2):
            cell, step = ray.cell + (2 * high - 1) * medium.stride[axis], (2 * high - 1) * medium.side[axis]
            if front.times[cell] < ray.time:
                continue
            if front.flags[cell] & (WALLED | HAS_POINTS):
                left |= <uint64_t>1 << (2 * axis + high)
                continue
            length = sqrt(fabs(square + step * (2 * ray.vector[axis] + step)))
            time = finite(ray.time + (cost + 0.5 * cost_of(medium, cell)) * max(length - ray.length, 0))
            if time < time_to_beat(front, ray.origin, cell):
                copy_ray(axes, medium, &onward, ray)
                onward.time, onward.cell, onward.length = time, cell, length
                onward.kind, onward.via = UNCHECKED, 2 * axis + high
                for other in range(count_axes(axes, medium)):
                    onward.vector[other] += step if other == axis else 0
                accept(axes, front, queue, &onward)
    return left


cdef inline uint64_t later_faces(
    Axes *axes, const Front *front, const Place *place, double time
) noexcept nogil:
    """A bit for each face beyond which lies a passable cell that is no earlier than a time."""
    cdef int move
    cdef int64_t cell
    cdef uint64_t faces = 0
    for move in range(2 * count_axes(axes, &front.medium)):
        cell = neighbour(&front.medium, place, move)
        if cell >= 0:
            faces |= <uint64_t>(front.flags[cell] & OPEN & (front.times[cell] >= time)) << move
    return faces


cdef inline int list_diagonals(
    const Front *front, Queue *queue, const Place *place, double time, bint only_squeezes, int *moves
) noexcept nogil:
    """List the diagonal moves to cells that are no earlier than a time, and return their count.

    With `only_squeezes`, a cell that a chain of shorter moves leads to is left out.
    """
    cdef const Medium *medium = &front.medium
    cdef int i, move, count = 0
    cdef int64_t cell
    cdef bint has_chain
    for move in range(medium.move_count):
        cell, has_chain = joined_neighbour(medium, place, move, queue.is_joined), False
        if cell < 0 or medium.moves[move].axes == 1 or front.times[cell] < time:
            continue
        for i in range(medium.moves[move].axes if only_squeezes else 0):
            has_chain |= queue.is_joined[medium.moves[move].shorter[i]]
        moves[count] = move
        count += not has_chain
    return count


cdef inline void pass_on(
    Axes *axes, Front *front, Queue *queue, const Place *place, const Ray *ray
) noexcept nogil:
    cdef const Medium *medium = &front.medium
    cdef uint8_t flags = front.flags[ray.cell]
    cdef bint is_careful = queue.is_rough and is_near(front, ray)
    cdef double lead = lead_of(front, ray) if is_careful else 0
    cdef int i, move, count = 0
    cdef int64_t cell
    cdef uint64_t faces
    cdef Ray onward
    if flags & (WALLED | HAS_POINTS) or place.edges or lead or ray.edge >= 0:
        faces = later_faces(axes, front, place, ray.time - lead)
    else:
        faces = offer_plainly(axes, front, queue, ray)
    while faces:
        move = lowest_bit(faces)
        faces &= faces - 1
        cell = neighbour(medium, place, move)
        if lead or front.flags[cell] & (WALLED | HAS_POINTS):
            queue.moves[count] = move
            count += 1
            continue
        go_straight(axes, medium, ray, move, cell, &onward)
        onward.time = max(onward.time, ray.time)
        if not care_for(front, ray).has_hinges:
            onward.edge = min(onward.edge, FIXED)
        if onward.time < time_to_beat(front, ray.origin, cell):
            accept(axes, front, queue, &onward)
    is_careful &= not flags & HAS_POINTS  # The points carry the ways that its ray would lose.
    if flags & WALLED and (is_careful or medium.squeeze > 1):
        count += list_diagonals(front, queue, place, ray.time, not is_careful, queue.moves + count)
    for i in range(count):
        cell = neighbour(medium, place, queue.moves[i])
        offer_with_care(axes, front, queue, place, ray, queue.moves[i], cell, lead)
    if flags & HAS_POINTS:
        light_points(axes, front, queue, place, ray)
