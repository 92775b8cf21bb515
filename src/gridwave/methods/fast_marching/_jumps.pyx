"""Whether a terrain's cost jumps anywhere. If not, the march needs no Steiner points."""

from libc.stdint cimport int64_t

from gridwave.grid._lattice cimport Lattice
from gridwave.grid._watch cimport Watch
from gridwave.methods.fast_marching._medium cimport Medium, cost_of, describe, is_jump


cdef enum:
    STRETCH = 1 << 14  # the pairs of cells that are compared at once


cdef bint jumps_between(
    const Medium *medium, int64_t one, int64_t other, int64_t count, Watch watch
) noexcept nogil:
    """Compare `count` cells from `one` on with those from `other` on."""
    cdef int64_t i, done = 0, jumps = 0
    while done < count and not jumps and not watch.must_stop(min(count, <int64_t>STRETCH), 0):
        for i in range(done, min(done + STRETCH, count)):
            if is_jump(cost_of(medium, one + i), cost_of(medium, other + i)):
                jumps += medium.passable[one + i] and medium.passable[other + i]
        done += STRETCH
    return jumps > 0


def has_jumps(terrain, Lattice gates):
    """It looks at each two passable cells that share a face."""
    cdef Medium medium
    cdef Watch watch = Watch(None)
    cdef bint found = False
    cdef int axis
    cdef int64_t start, step, last
    if not is_jump(terrain.least_cost, terrain.greatest_cost):
        return False
    describe(&medium, terrain, gates)
    with nogil:
        for axis in range(medium.ndim):
            start, step, last = 0, medium.stride[axis], medium.stride[axis] * (medium.shape[axis] - 1)
            while start < medium.size and not found:
                found = jumps_between(&medium, start, start + step, last, watch)
                found |= medium.wraps[axis] and jumps_between(&medium, start, start + last, step, watch)
                start += last + step
    watch.check()
    return found
