# What a wave crosses: boxes of one cost each, and a walk along a straight line through them.

from libc.float cimport DBL_MAX
from libc.math cimport INFINITY, fabs, sqrt
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint64_t

from gridwave.grid._buffers cimport address_of


cdef extern from *:
    """
    /* Left to itself, GCC stops inlining long before the loops over axes are unrolled. */
    #if defined(__GNUC__) && defined(__OPTIMIZE__)
    #undef CYTHON_INLINE
    #define CYTHON_INLINE __inline__ __attribute__((always_inline))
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
    const uint8_t *passable
    const void *cost
    int cost_size  # the bytes of one cost, which tell its type; 0 where every cost is 1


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


cdef inline int describe(Medium *medium, object terrain) except -1:
    """The caller keeps the terrain alive."""
    medium.ndim, medium.size = len(terrain.hood.shape), 1
    for axis in reversed(range(medium.ndim)):
        medium.shape[axis], medium.side[axis] = terrain.hood.shape[axis], terrain.spacing[axis]
        medium.stride[axis] = medium.size
        medium.size *= medium.shape[axis]
    medium.passable = <const uint8_t *>address_of(terrain.passable)
    medium.cost, medium.cost_size = NULL, 0
    if terrain.cost is not None:
        medium.cost, medium.cost_size = address_of(terrain.cost), terrain.cost.itemsize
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


cdef inline double jump_from(double cost) noexcept nogil:
    """Up to this, a neighbour's cost is the same ground, changing gradually."""
    return 1.1 * cost


cdef inline bint is_jump(double cost, double other) noexcept nogil:
    return max(cost, other) > jump_from(min(cost, other))


cdef inline double norm(Axes *axes, const Medium *medium, const double *vector) noexcept nogil:
    cdef double square = 0
    cdef int axis
    for axis in range(count_axes(axes, medium)):
        square += vector[axis] * vector[axis]
    return sqrt(square)


cdef inline double clamp(double value, double low, double high) noexcept nogil:
    return min(max(value, low), high)


cdef inline double finite(double time) noexcept nogil:
    """A time that overflows stays the largest number, so that its cell is still reached."""
    return time if time < DBL_MAX else DBL_MAX


cdef inline void locate(Axes *axes, const Medium *medium, int64_t cell, int64_t *index) noexcept nogil:
    cdef int axis
    cdef uint64_t rest = cell
    for axis in range(count_axes(axes, medium) - 1, 0, -1):
        index[axis] = rest % <uint64_t>medium.shape[axis]
        rest //= <uint64_t>medium.shape[axis]
    index[0] = rest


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
    if <uint64_t>(walk.index[axis] + walk.sign[axis]) >= <uint64_t>medium.shape[axis]:
        return -1
    return walk.cell + walk.sign[axis] * medium.stride[axis]


cdef inline void cross(const Medium *medium, Walk *walk, int axis) noexcept nogil:
    walk.cell += walk.sign[axis] * medium.stride[axis]
    walk.index[axis] += walk.sign[axis]
    walk.due[axis] += walk.period[axis]


cdef inline bint is_clear(const Medium *medium, int64_t cell, double dearest) noexcept nogil:
    return medium.passable[cell] and cost_of(medium, cell) <= dearest


cdef inline int clear_axis(
    Axes *axes, const Medium *medium, const Walk *walk, int first, double dearest
) noexcept nogil:
    """An axis that is due with `first` and leads to a clear cell, or -1: a line may graze a wall's edge."""
    cdef int axis
    cdef int64_t ahead
    for axis in range(count_axes(axes, medium)):
        if walk.due[axis] <= walk.due[first] + 1e-12:
            ahead = cell_ahead(medium, walk, axis)
            if ahead >= 0 and is_clear(medium, ahead, dearest):
                return axis
    return -1
