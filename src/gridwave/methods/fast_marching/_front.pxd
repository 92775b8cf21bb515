# The front of a wave: what all threads share, what each keeps to itself, and how a vertex is queued.

from libc.stdint cimport int64_t, uint32_t, uint64_t

from gridwave.methods.fast_marching._buckets cimport SOLVE, SOLVE_AGAIN, Buckets, enqueue, rounded_up, task_of
from gridwave.methods.fast_marching._medium cimport Axes
from gridwave.methods.fast_marching._mesh cimport UNSETTLED, Mesh, bits_of, low_bits_of
from gridwave.methods.fast_marching._steiner cimport PointQueue, Steiner
from gridwave.methods.fast_marching._tiles cimport Tiling
from gridwave.methods.fast_marching._upwind cimport Batch


cdef struct Front:
    Mesh mesh
    Steiner steiner
    Tiling tiling
    double width  # of a bucket, as a length
    double limit


cdef struct Worker:
    Buckets buckets
    PointQueue points
    int64_t settled  # vertices, for the first time
    bint is_out_of_memory
    Batch batch


cdef inline double key_after(const Front *front, double time, double cost) noexcept nogil:
    """The key for a vertex that has a time by other means than a step: as late as a step's would be."""
    return rounded_up(time + 0.4 * cost * front.mesh.least_side, cost * front.width)


cdef inline void offer(
    Axes *axes, const Front *front, Worker *worker, int64_t vertex, double key, double bar, uint32_t origin
) noexcept nogil:
    """Queue a vertex if the key is its least, or if it is settled and yet later than `bar`."""
    cdef uint64_t low_bits = low_bits_of(axes, &front.mesh), word = front.mesh.words[vertex]
    cdef int kind = SOLVE if word >= UNSETTLED else SOLVE_AGAIN
    if word > (bits_of(key) | UNSETTLED if kind == SOLVE else bits_of(bar)) | low_bits:
        if kind == SOLVE:
            front.mesh.words[vertex] = (bits_of(key) | UNSETTLED) & ~low_bits | word & low_bits
            if front.mesh.origins:
                front.mesh.origins[vertex] = origin
        if not enqueue(&worker.buckets, key, task_of(vertex, kind)):
            worker.is_out_of_memory = True
