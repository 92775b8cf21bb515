# The grid as the march sees it, where each cell is a box of one cost, and a walk along a line through it.

from libc.float cimport DBL_MAX
from libc.math cimport INFINITY, fabs
from libc.stdint cimport int64_t, uint16_t, uint64_t, uint8_t
from libc.string cimport memcmp, memcpy

from gridwave.grid._buffers cimport address_of
from gridwave.grid._lattice cimport Lattice, Move, move_target
from gridwave.grid.intrinsics cimport AVX2


cdef extern from *:
    """
    /* Left to itself, GCC stops inlining long before the loops over axes are unrolled. */
    #if defined(__GNUC__) && defined(__OPTIMIZE__)
    #undef CYTHON_INLINE
    #define CYTHON_INLINE __inline__ __attribute__((always_inline))
    #endif
    /* It cannot know that a grid has an axis, and so warns of each array that a loop over the axes fills. */
    #if defined(__GNUC__) && !defined(__clang__)
    #pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
    #endif
    """


cdef enum:
    MAX_AXES = 32


cdef struct Medium:
    int ndim
    int64_t size
    int64_t shape[MAX_AXES]
    int64_t stride[MAX_AXES]
    double side[MAX_AXES]
    bint wraps[MAX_AXES]
    const uint8_t *passable
    const void *cost
    int cost_size      # the bytes of one cost, which tell its type; 0 where every cost is 1
    double least_cost
    void *lattice      # a Lattice with a move for each gate: a face, edge or corner that two cells share
    const Move *moves  # the faces come first: move 2 * axis goes down, and the next one goes up
    int move_count
    bint has_avx2
    int squeeze        # the most axes that a move between walls may change


cdef struct Place:
    int64_t cell
    uint64_t edges  # the edges of the grid that it lies on, as a Lattice counts them
    int64_t index[MAX_AXES]


# A function that takes Axes is compiled once for each, so that its loops unroll in two and three dimensions.
cdef struct Two:
    char unused

cdef struct Three:
    char unused

cdef struct Many:
    char unused

ctypedef fused Axes:
    Two
    Three
    Many


cdef inline int count_axes(Axes *axes, const Medium *medium) noexcept nogil:
    if Axes is Two:
        return 2
    elif Axes is Three:
        return 3
    else:
        return medium.ndim


cdef inline int describe(Medium *medium, object terrain, Lattice gates) except -1:
    """Fill a Medium. The caller keeps the terrain and the lattice alive."""
    medium.ndim, medium.size = len(terrain.hood.shape), 1
    for axis in reversed(range(medium.ndim)):
        medium.shape[axis], medium.side[axis] = terrain.hood.shape[axis], terrain.spacing[axis]
        medium.stride[axis], medium.wraps[axis] = medium.size, terrain.hood.periodic[axis]
        medium.size *= medium.shape[axis]
    medium.passable = <const uint8_t *>address_of(terrain.passable)
    medium.cost, medium.cost_size, medium.least_cost = NULL, 0, terrain.least_cost
    if terrain.cost is not None:
        medium.cost, medium.cost_size = address_of(terrain.cost), terrain.cost.itemsize
    medium.lattice, medium.moves, medium.move_count = <void *>gates, gates.moves, gates.count
    medium.squeeze = terrain.hood.connectivity if terrain.hood.cut_corners else 1
    from gridwave.grid._cpu import vector_level  # A .pxd can import only inside a function.
    medium.has_avx2 = vector_level() >= AVX2
    return 0


cdef inline double cost_of(const Medium *medium, int64_t cell) noexcept nogil:
    if medium.cost_size == 0:
        return 1
    if medium.cost_size == 8:
        return (<const double *>medium.cost)[cell]
    if medium.cost_size == 4:
        return (<const float *>medium.cost)[cell]
    if medium.cost_size == 2:
        return (<const uint16_t *>medium.cost)[cell]
    return (<const uint8_t *>medium.cost)[cell]


cdef inline bint has_passable(const Medium *medium, int64_t first, int count) noexcept nogil:
    """Whether any of some cells is passable. They are all walls if the first is and each is like the next."""
    cdef const uint8_t *cells = medium.passable + first
    return count > 0 and (cells[0] != 0 or memcmp(cells, cells + 1, count - 1) != 0)


cdef inline int64_t next_passable(const Medium *medium, int64_t cell, int64_t end) noexcept nogil:
    """The first passable cell from `cell` on, or else `end`. It passes over walls eight at a time."""
    cdef uint64_t eight = 0
    while cell + 8 <= end and not eight:
        memcpy(&eight, medium.passable + cell, 8)
        cell += 0 if eight else 8
    while cell < end and not medium.passable[cell]:
        cell += 1
    return cell


cdef inline double jump_from(double cost) noexcept nogil:
    """A neighbour that costs up to this much is the same ground, changing gradually. More is a jump."""
    return 1.2 * cost


cdef inline bint is_jump(double cost, double other) noexcept nogil:
    return max(cost, other) > jump_from(min(cost, other))


cdef inline double clamp(double value, double low, double high) noexcept nogil:
    return min(max(value, low), high)


cdef inline double finite(double time) noexcept nogil:
    """A time that overflows stays the largest number, so that its cell is still reached."""
    return time if time < DBL_MAX else DBL_MAX


cdef inline void locate(Axes *axes, const Medium *medium, int64_t cell, Place *place) noexcept nogil:
    cdef int axis
    cdef uint64_t rest = cell, edges = 0, side, x
    for axis in range(count_axes(axes, medium) - 1, -1, -1):
        side = medium.shape[axis]
        x = rest % side if axis else rest
        rest //= side
        place.index[axis] = x
        edges = edges << 2 | (x == 0) | (x + 1 == side) << 1
    place.cell, place.edges = cell, edges


cdef inline int64_t neighbour(const Medium *medium, const Place *place, int move) noexcept nogil:
    """The cell that a move leads to, or -1 if it leaves the grid."""
    if not place.edges:
        return place.cell + medium.moves[move].offset
    return move_target(<Lattice>medium.lattice, place.cell, place.edges, move)


cdef inline bint is_beside_jump(const Medium *medium, int64_t cell) noexcept nogil:
    cdef int move
    cdef int64_t other
    cdef Place place
    locate(<Many *>NULL, medium, cell, &place)
    for move in range(medium.move_count if medium.cost else 0):
        other = neighbour(medium, &place, move)
        if other >= 0 and medium.passable[other] and is_jump(cost_of(medium, cell), cost_of(medium, other)):
            return True
    return False


cdef inline int64_t joined_neighbour(
    const Medium *medium, const Place *place, int move, uint8_t *is_joined
) noexcept nogil:
    """The cell that a move leads to if a way may pass their gate, or else -1.

    A way may pass if it may squeeze through, or if a chain of moves goes round the gate. `is_joined` holds
    the answers for the move's shorter moves, and takes this one's.
    """
    cdef const Move *step = medium.moves + move
    cdef int64_t cell = neighbour(medium, place, move)
    cdef bint passes = step.axes <= medium.squeeze
    cdef int i
    for i in range(0 if passes else step.axes):
        passes |= is_joined[step.shorter[i]]
    is_joined[move] = passes and cell >= 0 and medium.passable[cell]
    return cell if is_joined[move] else -1


cdef inline int64_t shifted(
    const Medium *medium, int64_t cell, int axis, int64_t index, int64_t count
) noexcept nogil:
    """The cell `count` places along an axis from the one at `index`, or -1 if that is off the grid.

    On an axis that wraps, an index goes on counting past the ends.
    """
    cdef int64_t side = medium.shape[axis]
    if (<uint64_t>index < <uint64_t>side) & (<uint64_t>(index + count) < <uint64_t>side):
        return cell + count * medium.stride[axis]
    if not medium.wraps[axis]:
        return -1
    index = (index % side + side) % side
    return cell + (((index + count) % side + side) % side - index) * medium.stride[axis]


# The cells along a segment, a face at a time (Amanatides and Woo, 1987). Times are shares of the segment.
cdef struct Walk:
    int64_t cell
    int64_t index[MAX_AXES]
    int64_t sign[MAX_AXES]
    double due[MAX_AXES]     # when it next crosses a face of each axis
    double period[MAX_AXES]


cdef inline void aim(Walk *walk, int axis, double start, double change) noexcept nogil:
    """Set one axis. In cells, the segment begins at `start` from the centre of the walk's cell."""
    walk.sign[axis] = 1 if change > 0 else -1
    walk.period[axis] = walk.due[axis] = INFINITY
    if fabs(change) > 1e-10:
        walk.period[axis] = 1 / fabs(change)
        walk.due[axis] = (0.5 - walk.sign[axis] * start) * walk.period[axis]


cdef inline int next_axis(Axes *axes, const Medium *medium, const Walk *walk) noexcept nogil:
    cdef int axis, first = 0
    for axis in range(1, count_axes(axes, medium)):
        first = axis if walk.due[axis] < walk.due[first] else first
    return first


cdef inline int64_t cell_ahead(const Medium *medium, const Walk *walk, int axis) noexcept nogil:
    """The cell beyond the next face of an axis, or -1 off the grid."""
    return shifted(medium, walk.cell, axis, walk.index[axis], walk.sign[axis])


cdef inline void cross(Walk *walk, int axis, int64_t ahead) noexcept nogil:
    walk.cell = ahead
    walk.index[axis] += walk.sign[axis]
    walk.due[axis] += walk.period[axis]


cdef inline int clear_axis(Axes *axes, const Medium *medium, const Walk *walk, int first) noexcept nogil:
    """An axis that is due with `first` and leads to a passable cell, or -1: a line may graze a wall."""
    cdef int axis
    cdef int64_t cell
    for axis in range(count_axes(axes, medium)):
        cell = cell_ahead(medium, walk, axis) if walk.due[axis] <= walk.due[first] + 1e-12 else -1
        if cell >= 0 and medium.passable[cell]:
            return axis
    return -1
