"""One tile's turn: its rays are settled in the order of their times, until the turn's span is over."""

from libc.stdint cimport int64_t

from gridwave.grid.intrinsics cimport prefetch
from gridwave.methods.fast_marching._buckets cimport (
    BUCKETS, Queue, append_ray, begin, dequeue, enqueue, find_bucket, ray_at
)
from gridwave.methods.fast_marching._crossings cimport is_current_point, pass_point
from gridwave.methods.fast_marching._ends cimport holds_an_end
from gridwave.methods.fast_marching._front cimport Front, is_current
from gridwave.methods.fast_marching._medium cimport Axes, Many, Medium, Place, Three, Two, count_axes, locate
from gridwave.methods.fast_marching._offers cimport pass_on
from gridwave.methods.fast_marching._rays cimport AT_POINT, SURE, Ray
from gridwave.methods.fast_marching._settling cimport settle
from gridwave.methods.fast_marching._survey cimport IS_SURE, PASSED
from gridwave.methods.fast_marching._tiles cimport Tile, Tiling, tile_of


cdef enum:
    BATCH = 16  # Rays are settled so many at a time, so that the processor can overlap their work.


cdef int64_t march_through(
    Axes *axes, Front *front, Queue *queue, const Tiling *tiling, Tile *tile, int64_t number
) noexcept nogil:
    cdef const Medium *medium = &front.medium
    cdef int64_t i, taken = 0, put_off = 0
    cdef int count
    cdef Ray rays[BATCH]
    cdef Place places[BATCH]
    cdef bint stands[BATCH]
    cdef Ray *ray
    begin(queue, tile.key, tile.span)
    for i in range(tile.waiting.count):
        enqueue(axes, medium, queue, ray_at(axes, medium, &tile.waiting, i))
    tile.waiting.count = tile.passed = 0
    while find_bucket(queue):
        count = 0
        while count < BATCH and queue.first[queue.current]:
            ray = rays + count
            dequeue(axes, medium, queue, ray)
            taken += 1
            if ray.kind < AT_POINT and not is_current(front, ray):
                if not (front.end_times and ray.kind == SURE and holds_an_end(axes, front, ray)):
                    continue
            locate(axes, medium, ray.cell, places + count)
            if ray.kind >= AT_POINT and not is_current_point(front, places + count, ray):
                continue
            ray.link = tile_of(axes, medium, tiling, places + count)
            if ray.link != number or queue.current == BUCKETS:
                put_off += ray.link == number
                queue.is_out_of_memory |= not append_ray(axes, medium, &tile.waiting, ray)
            elif ray.kind >= AT_POINT:
                pass_point(axes, front, queue, places + count, ray)
            else:
                for i in range(count_axes(axes, medium) - 1):
                    prefetch(front.times + ray.cell - medium.stride[i])
                    prefetch(front.times + ray.cell + medium.stride[i])
                    prefetch(front.flags + ray.cell + medium.stride[i])
                    prefetch(front.flags + ray.cell - medium.stride[i])
                count += 1
        for i in range(count):
            stands[i] = settle(axes, front, places + i, rays + i)
            if rays[i].time == front.times[rays[i].cell]:  # Otherwise it holds only an end of the cell.
                tile.passed += not front.flags[rays[i].cell] & PASSED
                front.flags[rays[i].cell] |= IS_SURE | PASSED
        for i in range(count):
            if stands[i]:
                pass_on(axes, front, queue, places + i, rays + i)
    if 2 * put_off > taken:  # The turn was too short to be worth its start.
        tile.span = min(2 * tile.span, 1e300)
    return taken


cdef int64_t take_turn(
    Front *front, Queue *queue, const Tiling *tiling, Tile *tile, int64_t number
) noexcept nogil:
    if front.medium.ndim == 2:
        return march_through(<Two *>NULL, front, queue, tiling, tile, number)
    if front.medium.ndim == 3:
        return march_through(<Three *>NULL, front, queue, tiling, tile, number)
    return march_through(<Many *>NULL, front, queue, tiling, tile, number)
