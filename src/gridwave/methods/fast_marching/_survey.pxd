# The passes over the whole grid: before the wave, to mark the cells that need care, and after it.

from libc.float cimport DBL_MAX
from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t

from gridwave.grid._watch cimport Watch
from gridwave.methods.fast_marching._medium cimport MAX_AXES, Many, Medium, is_jump, locate


cdef enum:  # a cell's flags
    DONE = 1    # its time is final, or it is a wall
    BORDER = 2  # it is on the border of the grid
    ROUGH = 4   # it touches a wall, or its cost jumps at a face
    GRADED = 8  # its cost changes at a face, by less than a jump

cdef enum:
    STRETCH = 4096  # cells that are surveyed together

ctypedef fused Cost:
    uint8_t
    uint16_t
    float
    double


cdef inline void compare_costs(
    const Cost *cost, const uint8_t *passable, uint8_t *flags, int64_t count, int64_t stride
) noexcept nogil:
    cdef int64_t i
    cdef uint8_t changes[STRETCH]
    for i in range(count):
        changes[i] = ROUGH if is_jump(cost[i], cost[i + stride]) else GRADED * (cost[i] != cost[i + stride])
    for i in range(count):
        changes[i] *= (passable[i] != 0) & (passable[i + stride] != 0)
        flags[i] |= changes[i]
    for i in range(count):
        flags[i + stride] |= changes[i]


cdef inline void mark_costs(
    const Medium *medium, uint8_t *flags, int64_t at, int64_t count, int64_t stride
) noexcept nogil:
    cdef const uint8_t *passable = medium.passable + at
    if medium.cost_size == 8:
        compare_costs(<const double *>medium.cost + at, passable, flags + at, count, stride)
    elif medium.cost_size == 4:
        compare_costs(<const float *>medium.cost + at, passable, flags + at, count, stride)
    elif medium.cost_size == 2:
        compare_costs(<const uint16_t *>medium.cost + at, passable, flags + at, count, stride)
    else:
        compare_costs(<const uint8_t *>medium.cost + at, passable, flags + at, count, stride)


cdef inline void survey(const Medium *medium, uint8_t *flags, double *times, Watch watch) noexcept nogil:
    """Set every flag, and every time to infinity."""
    cdef int axis
    cdef int64_t i, stride, block, pairs, start, at, size = medium.size
    cdef const uint8_t *passable = medium.passable
    cdef uint8_t *line
    for at in range(size // STRETCH + 1):
        for i in range(at * STRETCH, min((at + 1) * STRETCH, size)):
            flags[i], times[i] = 0 if passable[i] else DONE | ROUGH, INFINITY
        if watch.must_stop(4 * STRETCH, 0):
            return
    # Along an axis the grid is blocks, in which a neighbour is `stride` on. ROUGH grows by one each way.
    for axis in range(medium.ndim):
        stride = medium.stride[axis]
        block = stride * medium.shape[axis]
        for start in range(size // block):
            line, pairs = flags + start * block, block - stride
            for i in range(pairs):
                line[i] |= line[i + stride] & ROUGH
            for i in range(pairs - 1, -1, -1):
                line[i + stride] |= line[i] & ROUGH
            for i in range(stride):
                line[i] |= BORDER
                line[pairs + i] |= BORDER
            if watch.must_stop(block, 0):
                return
    for axis in range(medium.ndim if medium.cost else 0):
        stride = medium.stride[axis]
        block = stride * medium.shape[axis]
        for start in range(size // block):
            for at in range((block - stride) // STRETCH + 1):
                pairs = min(<int64_t>STRETCH, block - stride - at * STRETCH)
                mark_costs(medium, flags, start * block + at * STRETCH, pairs, stride)
                if watch.must_stop(2 * pairs, 0):
                    return


cdef inline bint finish(
    const Medium *medium, const uint8_t *flags, double *times, uint32_t *origins, const int64_t *seeds,
    double least_cost, double limit, Watch watch,
) noexcept nogil:
    """Hold each time to the straight line at the least cost, and clear what is not final or is past `limit`.

    False if a time has overflowed.
    """
    cdef int axis, last = medium.ndim - 1
    cdef int64_t row, column, cell, seed, placed = -1, width = medium.shape[last]
    cdef int64_t index[MAX_AXES]
    cdef int64_t source[MAX_AXES]
    cdef double aside = 0, along, time
    cdef bint fits = True
    for row in range(medium.size // width):
        locate(<Many *>NULL, medium, row * width, index)
        placed = -1
        for column in range(width):
            cell = row * width + column
            time = times[cell]
            if time == INFINITY:
                continue
            seed = seeds[origins[cell] - 1 if origins else 0]
            if seed != placed:
                placed, aside = seed, 0
                locate(<Many *>NULL, medium, seed, source)
                for axis in range(last):
                    along = (index[axis] - source[axis]) * medium.side[axis]
                    aside += along * along
            along = (column - source[last]) * medium.side[last]
            along = least_cost * sqrt(aside + along * along)
            time = along if time <= along * (1 + 1e-12) else time
            if not flags[cell] & DONE or time > limit:
                time = INFINITY
                if origins:
                    origins[cell] = 0
            elif time >= DBL_MAX:
                fits = False
            times[cell] = time
        if watch.must_stop(3 * width, 0):
            break
    return fits
