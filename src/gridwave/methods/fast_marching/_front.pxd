# The front of a wave: what all threads share, and when an offer is taken.

from libc.stdint cimport int64_t, uint8_t, uint32_t

from gridwave.methods.fast_marching._buckets cimport Queue, enqueue
from gridwave.methods.fast_marching._medium cimport Axes, Medium, cost_of
from gridwave.methods.fast_marching._points cimport Points
from gridwave.methods.fast_marching._rays cimport SURE, Care, Ray
from gridwave.methods.fast_marching._survey cimport GRADED, IS_SURE, PASSED, SOURCE


cdef struct Front:
    Medium medium
    Points points
    double *times          # these five have an entry for each cell
    uint8_t *flags
    uint32_t *ranks        # or NULL
    float *vectors         # the vector of its ray, or NULL
    double **point_times   # the times of the points that it owns, or NULL
    double *end_times      # two for each long cell: the times at its ends, or 0. NULL if cells are not long
    const int64_t *seeds   # the cell of each seed
    const uint32_t *seed_ranks
    double least_side, longest_side
    int long_axis
    double near  # the length within which a cell is near the source
    Care care_near, care_far


cdef inline bint is_near(const Front *front, const Ray *ray) noexcept nogil:
    """Whether a ray's time is so small that a part of its cell's time matters."""
    return ray.time < front.near * cost_of(&front.medium, ray.cell)


cdef inline const Care *care_for(const Front *front, const Ray *ray) noexcept nogil:
    return &front.care_near if is_near(front, ray) else &front.care_far


cdef inline double least_gain(const Front *front, int64_t cell) noexcept nogil:
    """What an offer must gain in a cell to be worth undoing work for: a hundredth of a step."""
    return 0.01 * front.least_side * cost_of(&front.medium, cell)


cdef inline double time_to_beat(const Front *front, uint32_t origin, int64_t cell) noexcept nogil:
    """Times that differ only by rounding are a tie, which the lower rank wins.

    A cell that has passed its ray on would have to do so again, so it takes only a gain that is worth that.
    So does a graded cell, whose ray will be corrected in any case.
    """
    if front.ranks and front.seed_ranks[origin] < front.ranks[cell] and not front.flags[cell] & SOURCE:
        return front.times[cell] * (1 + 1e-13) + 1e-300
    if front.flags[cell] & (PASSED | GRADED):
        return front.times[cell] * (1 - 1e-13) - least_gain(front, cell)
    return front.times[cell] * (1 - 1e-13)


cdef inline void record(Front *front, const Ray *ray) noexcept nogil:
    front.times[ray.cell] = ray.time
    if front.ranks:
        front.ranks[ray.cell] = front.seed_ranks[ray.origin]


cdef inline void accept(Axes *axes, Front *front, Queue *queue, const Ray *ray) noexcept nogil:
    """Queue a ray that beats its cell's time.

    A correction may yet make an unsure ray later. So it leaves a sure time alone until it has been corrected.
    """
    if ray.kind == SURE:
        front.flags[ray.cell] |= IS_SURE
    if ray.kind == SURE or not front.flags[ray.cell] & IS_SURE:
        record(front, ray)
    enqueue(axes, &front.medium, queue, ray)


cdef inline bint is_current(const Front *front, const Ray *ray) noexcept nogil:
    """Whether a ray to a cell's centre is still worth settling."""
    if ray.kind != SURE and front.flags[ray.cell] & IS_SURE:
        return ray.time < time_to_beat(front, ray.origin, ray.cell)
    if front.ranks and front.ranks[ray.cell] != front.seed_ranks[ray.origin]:
        return False
    return ray.time == front.times[ray.cell]
