# The front of a wave, and the offers by which a settled cell passes its ray on.

from libc.math cimport fabs, sqrt
from libc.stdint cimport int8_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t

from gridwave.grid._lattice cimport Move
from gridwave.methods.fast_marching._buckets cimport Buckets, make_room
from gridwave.methods.fast_marching._medium cimport Axes, Medium, cost_of, count_axes, finite, is_jump, norm
from gridwave.methods.fast_marching._rays cimport HIDDEN, SEEN, Ray, Sight, mend, pass_gate
from gridwave.methods.fast_marching._survey cimport DONE, GRADED, ROUGH


cdef enum:  # in the queue, a ray's cell has above it how far the ray is trusted, and the move that it came by
    TRUST_BIT = 46
    MOVE_BIT = 48

cdef enum Trust:
    UNCHECKED  # it may have run into a shadow
    IN_SIGHT   # only a gradual change of cost can make it wrong
    AT_GATE    # it bent as it entered the cell

cdef enum:  # how a cell is joined to one that touches it
    APART
    BY_GATE   # only by their gate, or through cells of other costs
    BY_FACES  # by a chain of faces, which a ray follows by itself


cdef struct Front:
    Medium medium
    double *times
    uint8_t *flags
    uint16_t *arrivals     # 1 + the move by which the wave came to each cell; 0 at a seed
    uint32_t *origins      # 1 + the seed's place in the list; NULL if there is one seed
    const Move *moves      # the faces come first: move 2 * axis goes down, and the next one up
    const int8_t *changes  # of each move, along each axis
    uint8_t *joined        # for each move
    int move_count
    int squeeze            # the most axes that a move between walls may change
    double shade           # the least length by which a neighbour is late if it is in a shadow
    double margin          # the least gain that is worth a new offer, to a cell that will be corrected
    bint is_out_of_memory
    Buckets queue


cdef struct Offer:
    double time
    double length
    const Ray *ray
    int64_t move


cdef inline double time_to_beat(const Front *front, const Ray *ray, int64_t cell) noexcept nogil:
    """Times that differ only by rounding are a tie, which the earlier seed wins."""
    if front.origins and front.origins[ray.cell] < front.origins[cell]:
        return front.times[cell] * (1 + 1e-13) + 1e-300
    return front.times[cell] * (1 - 1e-13) - front.margin * (front.flags[cell] & GRADED != 0)


cdef inline Ray *enqueue(
    Front *front, const Ray *ray, int64_t cell, double time, int64_t move, int64_t trust
) noexcept nogil:
    """Give a cell a better time. The caller sets the length and vector of the result, unless it is NULL."""
    time = max(time, ray.time)
    cdef Ray *item = <Ray *>make_room(&front.queue, time)
    if item:
        front.times[cell] = item.time = time
        item.cell = cell | trust << TRUST_BIT | move << MOVE_BIT
        if front.origins:
            front.origins[cell] = front.origins[ray.cell]
    else:
        front.is_out_of_memory = True
    return item


cdef inline void offer_with_care(Axes *axes, Front *front, const Ray *ray, int move) noexcept nogil:
    """Offer a ray to a rough cell: straight if it is in sight, else round the wall, else through the gate."""
    cdef const Medium *medium = &front.medium
    cdef int axis, ndim = count_axes(axes, medium)
    cdef const int8_t *change = front.changes + move * ndim
    cdef Ray onward
    onward.cell = ray.cell + front.moves[move].offset
    cdef double cost = cost_of(medium, ray.cell), next_cost = cost_of(medium, onward.cell)
    cdef double mean = 0.5 * cost + 0.5 * next_cost, bar = time_to_beat(front, ray, onward.cell)
    cdef Sight sight = HIDDEN
    if ray.time >= bar:
        return
    if move < 2 * ndim and not is_jump(cost, next_cost):
        for axis in range(ndim):
            onward.vector[axis] = ray.vector[axis] + change[axis] * medium.side[axis]
        onward.length = norm(axes, medium, onward.vector)
        onward.time = finite(ray.time + mean * (onward.length - ray.length))
        if onward.time >= bar:
            return
        sight = mend(axes, medium, &onward, mean, bar)
    if sight == HIDDEN:
        pass_gate(axes, medium, ray, change, &onward, bar)
    if onward.time >= bar:
        return
    cdef Trust trust = AT_GATE if sight == HIDDEN else IN_SIGHT if sight == SEEN else UNCHECKED
    cdef Ray *item = enqueue(front, ray, onward.cell, onward.time, move, trust)
    if item:
        item.length = onward.length
        for axis in range(ndim):
            item.vector[axis] = onward.vector[axis]


cdef inline void offer_diagonals(Axes *axes, Front *front, const Ray *ray, uint64_t edges) noexcept nogil:
    """Offer a ray through each edge and corner that no chain of faces on its own ground goes round."""
    cdef int i, number, joined
    cdef const Move *move
    cdef int64_t cell
    cdef double cost = cost_of(&front.medium, ray.cell)
    for number in range(front.move_count):
        move = front.moves + number
        cell, joined = ray.cell + move.offset, APART
        if not move.exits & edges and front.medium.passable[cell]:
            joined = BY_FACES if move.axes == 1 else BY_GATE if move.axes <= front.squeeze else APART
            for i in range(move.axes if move.axes > 1 else 0):
                joined = max(joined, front.joined[move.shorter[i]])
            if joined == BY_GATE and not front.flags[cell] & DONE:
                offer_with_care(axes, front, ray, number)
            if joined == BY_FACES and is_jump(cost, cost_of(&front.medium, cell)):
                joined = BY_GATE
        front.joined[number] = joined


cdef inline uint64_t list_offers(
    Axes *axes, const Front *front, const Ray *ray, uint64_t edges, Offer **end
) noexcept nogil:
    """Add the straight offers that gain to a list. Returns the set of moves that lead to rough cells.

    The neighbour away from the anchor comes first, and the list grows by arithmetic, so that the processor
    foresees the branches.
    """
    cdef const Medium *medium = &front.medium
    cdef int axis, turn, high
    cdef int64_t cell
    cdef uint64_t rough = 0
    cdef double cost = 0.5 * cost_of(medium, ray.cell), square = ray.length * ray.length, step
    cdef Offer *offer = end[0]
    for axis in range(count_axes(axes, medium)):
        for turn in range(2):
            high = (ray.vector[axis] > 0) ^ turn
            cell = ray.cell + (2 * high - 1) * medium.stride[axis]
            if edges >> (2 * axis + high) & 1 or front.flags[cell] & DONE:
                continue
            if front.flags[cell] & ROUGH:
                rough |= <uint64_t>1 << (2 * axis + high)
                continue
            step = (2 * high - 1) * medium.side[axis]
            offer.length = sqrt(fabs(square + step * (2 * ray.vector[axis] + step)))
            offer.time = finite(ray.time + (cost + 0.5 * cost_of(medium, cell)) * (offer.length - ray.length))
            offer.ray, offer.move = ray, 2 * axis + high
            offer += offer.time < time_to_beat(front, ray, cell)
    end[0] = offer
    return rough


cdef inline void make_offers(Axes *axes, Front *front, const Offer *offer, const Offer *end) noexcept nogil:
    cdef int axis, ndim = count_axes(axes, &front.medium)
    cdef const int8_t *change
    cdef int64_t cell
    cdef Ray *item
    while offer < end:
        cell, change = offer.ray.cell + front.moves[offer.move].offset, front.changes + offer.move * ndim
        if max(offer.time, offer.ray.time) < time_to_beat(front, offer.ray, cell):
            item = enqueue(front, offer.ray, cell, offer.time, offer.move, UNCHECKED)
            if not item:
                return
            item.length = offer.length
            for axis in range(ndim):
                item.vector[axis] = offer.ray.vector[axis] + change[axis] * front.medium.side[axis]
        offer += 1
