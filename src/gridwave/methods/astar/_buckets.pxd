# Dial's queue (1969): a list of cells for each range of keys of one width, first in, first out.
# Keys past the last range wait in a heap, until the ranges are used up and begin again at its least.
# A key may lie below those taken already, since estimates are rounded, which a radix heap does not allow.
# It stays apart from the shared heap because A* expands a list as one batch, whose cache misses overlap.

from libc.stdint cimport int32_t, int64_t
from libc.string cimport memset

from gridwave.grid._buffers cimport enlarge
from gridwave.methods._queues cimport Heap, Keyed, pop, push


cdef enum:
    BUCKETS = 4096


cdef struct Link:
    int64_t cell
    int32_t next


cdef struct Buckets:
    double base, width, per_width
    int current, highest   # all the lists outside these two are empty
    int32_t first[BUCKETS]  # places among the links, where 0 is none
    int32_t last[BUCKETS]
    Link *links
    int64_t count, room
    Heap later


cdef inline void restart(Buckets *queue, double base) noexcept nogil:
    """Empty the lists, but not the heap."""
    memset(&queue.first[queue.current], 0, (queue.highest + 1 - queue.current) * sizeof(int32_t))
    queue.base, queue.current, queue.highest, queue.count = base, 0, 0, 1


cdef inline bint put(Buckets *queue, double key, int64_t cell) noexcept nogil:
    """A key below the base joins the first list. False if memory ran out."""
    cdef double place = (key - queue.base) * queue.per_width
    if place >= BUCKETS:
        return push(&queue.later, key, cell)
    if not enlarge(<void **>&queue.links, &queue.room, queue.count + 1, sizeof(Link)):
        return False
    cdef int bucket = <int>max(place, 0.0)
    cdef int32_t *end = &queue.links[queue.last[bucket]].next if queue.first[bucket] else &queue.first[bucket]
    queue.links[queue.count] = Link(cell, 0)
    end[0] = queue.last[bucket] = queue.count
    queue.count += 1
    queue.current, queue.highest = min(queue.current, bucket), max(queue.highest, bucket)
    return True


cdef inline int64_t take(Buckets *queue, double bound) noexcept nogil:
    """A cell from the first list that has one, or -1 if no list does whose range begins within `bound`."""
    while not queue.first[queue.current] and queue.current < queue.highest:
        queue.current += 1
    if not queue.first[queue.current] or queue.base + queue.current * queue.width > bound:
        return -1
    cdef Link link = queue.links[queue.first[queue.current]]
    queue.first[queue.current] = link.next
    return link.cell


cdef inline bint refill(Buckets *queue) noexcept nogil:
    """Begin the ranges again at the least key of the heap, which has one. False if memory ran out."""
    cdef Keyed least
    restart(queue, queue.later.items[0].key)
    while queue.later.count and (queue.later.items[0].key - queue.base) * queue.per_width < BUCKETS:
        least = pop(&queue.later)
        if not put(queue, least.key, least.cell):
            return False
    return True
