# One thread's queue of rays during one tile's turn: Dial's buckets, each a list in order of arrival.
#
# The buckets divide the time of the turn evenly, and one more takes all that is later. A bucket is a small
# part of a step wide, which is order enough for fast marching (Yatziv, Bartesaghi and Sapiro, 2006). The
# shared heap would cost more than all the rest of a cell in open ground.

from libc.stdint cimport int32_t, int64_t, uint8_t

from gridwave.methods._queues cimport enlarge
from gridwave.methods.fast_marching._medium cimport MAX_AXES, Axes, Medium, count_axes
from gridwave.methods.fast_marching._rays cimport Ray
from gridwave.methods.fast_marching._tiles cimport Rays


cdef enum:
    BUCKETS = 512


cdef struct Queue:
    # A ray's `link` is the place in the pool of the next in its list. Place 0 is not used, and ends a list.
    Rays pool
    int32_t vacant  # the list of free places
    int32_t first[BUCKETS + 1]
    int32_t last[BUCKETS + 1]
    int current    # the bucket that is being emptied
    double start   # the time at which bucket 0 begins
    double scale   # buckets in a unit of time
    bint is_out_of_memory
    bint is_rough  # the tile, or one that touches it, has a wall or a jump of cost
    uint8_t *is_joined  # room for a flag for each move
    int *moves          # room for a list of moves


cdef inline size_t ray_size(Axes *axes, const Medium *medium) noexcept nogil:
    return sizeof(Ray) - (MAX_AXES - count_axes(axes, medium)) * sizeof(double)


cdef inline Ray *ray_at(Axes *axes, const Medium *medium, const Rays *rays, int64_t place) noexcept nogil:
    return <Ray *>(rays.items + place * ray_size(axes, medium))


cdef inline void copy_ray(Axes *axes, const Medium *medium, Ray *copy, const Ray *ray) noexcept nogil:
    cdef int axis
    copy.time, copy.cell, copy.origin, copy.link = ray.time, ray.cell, ray.origin, ray.link
    copy.kind, copy.edge, copy.via, copy.length = ray.kind, ray.edge, ray.via, ray.length
    copy.was_turned, copy.hinge = ray.was_turned, ray.hinge
    for axis in range(count_axes(axes, medium)):
        copy.vector[axis] = ray.vector[axis]


cdef inline bint append_ray(Axes *axes, const Medium *medium, Rays *rays, const Ray *ray) noexcept nogil:
    """False means that memory ran out."""
    if rays.count >= rays.room:
        if not enlarge(<void **>&rays.items, &rays.room, rays.count + 128, ray_size(axes, medium)):
            return False
    copy_ray(axes, medium, ray_at(axes, medium, rays, rays.count), ray)
    rays.count += 1
    return True


cdef inline void begin(Queue *queue, double start, double span) noexcept nogil:
    """Set an empty queue for a turn that lasts `span` from `start`."""
    queue.pool.count, queue.vacant, queue.current, queue.start, queue.scale = 1, 0, 0, start, BUCKETS / span


cdef inline void enqueue(Axes *axes, const Medium *medium, Queue *queue, const Ray *ray) noexcept nogil:
    """A ray that is overdue joins the current bucket."""
    cdef int32_t place = queue.vacant
    cdef double ahead = min((ray.time - queue.start) * queue.scale, <double>BUCKETS)
    cdef int bucket = <int>max(ahead, <double>queue.current)
    if place:
        queue.vacant = ray_at(axes, medium, &queue.pool, place).link
        copy_ray(axes, medium, ray_at(axes, medium, &queue.pool, place), ray)
    elif append_ray(axes, medium, &queue.pool, ray):
        place = queue.pool.count - 1
    else:
        queue.is_out_of_memory = True
        return
    ray_at(axes, medium, &queue.pool, place).link = 0
    ray_at(axes, medium, &queue.pool, queue.last[bucket]).link = place
    queue.first[bucket] = queue.first[bucket] if queue.first[bucket] else place
    queue.last[bucket] = place


cdef inline bint find_bucket(Queue *queue) noexcept nogil:
    """Make the first bucket that has a ray the current one. False if there is none."""
    while not queue.first[queue.current]:
        if queue.current == BUCKETS:
            return False
        queue.current += 1
    return True


cdef inline void dequeue(Axes *axes, const Medium *medium, Queue *queue, Ray *ray) noexcept nogil:
    """Take the first ray of the current bucket."""
    cdef int32_t place = queue.first[queue.current]
    cdef Ray *stored = ray_at(axes, medium, &queue.pool, place)
    copy_ray(axes, medium, ray, stored)
    queue.first[queue.current] = stored.link
    queue.last[queue.current] *= stored.link != 0
    stored.link, queue.vacant = queue.vacant, place
