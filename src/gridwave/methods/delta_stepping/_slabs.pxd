# Cutting a grid across one axis into slabs that hold equal parts of a front.

from libc.stdint cimport int64_t

from gridwave.grid._lattice cimport Lattice
from gridwave.methods._queues cimport Cells, sort_integers
from gridwave.methods.delta_stepping._share cimport CELL_MASK


cdef enum:
    SAMPLES = 256  # cells of the front that stand for all of it


cdef struct Slabs:
    int count
    int axis
    int64_t starts[65]  # slab i has the coordinates from starts[i] up to starts[i + 1]


cdef inline int64_t coordinate(Lattice lattice, int64_t entry, int axis) noexcept nogil:
    return (entry & CELL_MASK) // lattice.stride[axis] % lattice.shape[axis]


cdef inline int slab_at(const Slabs *slabs, int64_t x) noexcept nogil:
    cdef int slab = 0, i
    for i in range(1, slabs.count):
        slab += x >= slabs.starts[i]
    return slab


cdef inline (int64_t, int64_t) inside_seams(const Slabs *slabs, Lattice lattice, int slab) noexcept nogil:
    """The first and last coordinate from which relaxing a cell touches nothing outside its slab."""
    cdef bint wraps = not lattice.closed >> 2 * slabs.axis & 1
    cdef int64_t low = slabs.starts[slab], high = slabs.starts[slab + 1] - 1
    if wraps or slab > 0:
        low += lattice.reach[slabs.axis]
    if wraps or slab < slabs.count - 1:
        # The vector code reaches one cell further on the last axis.
        high -= lattice.reach[slabs.axis] + (slabs.axis == lattice.ndim - 1)
    return low, high


cdef inline int cut_across(Slabs *slabs, Lattice lattice, const Cells *front) noexcept nogil:
    """Set the starts. Returns how long a round would take, where one thread takes SAMPLES."""
    cdef int64_t sample[SAMPLES]
    cdef int loads[64]
    cdef int64_t low, high
    cdef int i, slab, seams = 0, heaviest = 0
    for i in range(SAMPLES):
        sample[i] = coordinate(lattice, front.items[i * front.count // SAMPLES], slabs.axis)
    sort_integers(sample, SAMPLES)
    for slab in range(slabs.count):
        slabs.starts[slab] = sample[slab * SAMPLES // slabs.count] if slab else 0
        loads[slab] = 0
    slabs.starts[slabs.count] = lattice.shape[slabs.axis]
    for i in range(SAMPLES):
        slab = slab_at(slabs, sample[i])
        low, high = inside_seams(slabs, lattice, slab)
        if low <= sample[i] <= high:
            loads[slab] += 1
            heaviest = max(heaviest, loads[slab])
        else:
            seams += 1
    return heaviest + seams


cdef inline Slabs choose_slabs(Lattice lattice, const Cells *front, int count) noexcept nogil:
    """So many slabs, or none if they would gain little. Early axes, whose slabs are compact, come first."""
    cdef Slabs best, trial
    cdef int axis, duration, to_beat = SAMPLES * 7 // 8
    best.count, best.axis, trial.count = 0, 0, count
    for axis in range(lattice.ndim):
        if to_beat <= SAMPLES // count:
            break
        trial.axis = axis
        duration = cut_across(&trial, lattice, front)
        if duration < to_beat:
            best, to_beat = trial, duration * 7 // 8
    return best
