# A queue that is nearly in order of time, and keeps to one part of the plane for as long as it can.
#
# Time goes in *spells*. Within one, each strip of rows has a turn at Dial's queue: buckets of equal width,
# each unsorted. What is due after the spell waits in the heap of its strip. A wave's whole front is too long
# for the cache, and a strip's part of it is not. All zeros but for `scale` is an empty queue.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t
from libc.stdlib cimport free

from gridwave.methods._queues cimport Heap, Keyed, enlarge, pop, push


cdef enum:
    SPELL = 64  # buckets
    STRIPS = 64


cdef struct Bucket:
    Keyed *items
    int64_t count
    int64_t room


cdef struct Buckets:
    Bucket due[SPELL]
    Heap later[STRIPS]
    double scale      # buckets in a unit of time
    double start      # of the spell
    int64_t current   # the bucket in hand


cdef inline bint put(Buckets *queue, double time, int64_t item, int64_t strip) noexcept nogil:
    """False, here and below, means that memory ran out. What is overdue joins the current bucket."""
    cdef double ahead = (time - queue.start) * queue.scale
    if not ahead < SPELL:
        return push(&queue.later[strip], time, item)
    cdef Bucket *bucket = &queue.due[<int64_t>max(ahead, <double>queue.current)]
    if bucket.count == bucket.room:
        if not enlarge(<void **>&bucket.items, &bucket.room, bucket.count + 8, sizeof(Keyed)):
            return False
    bucket.items[bucket.count] = Keyed(time, item)
    bucket.count += 1
    return True


cdef inline bint begin_spell(Buckets *queue, int64_t strips) noexcept nogil:
    """Begin at the least time that waits. False if there is none."""
    cdef int64_t strip
    queue.start = INFINITY
    for strip in range(strips):
        if queue.later[strip].count:
            queue.start = min(queue.start, queue.later[strip].items[0].key)
    return queue.start < INFINITY


cdef inline bint is_due(const Buckets *queue, int64_t strip) noexcept nogil:
    return queue.later[strip].count and (queue.later[strip].items[0].key - queue.start) * queue.scale < SPELL


cdef inline bint begin_turn(Buckets *queue, int64_t strip) noexcept nogil:
    cdef Keyed item
    queue.current = 0
    while is_due(queue, strip):
        item = pop(&queue.later[strip])
        if not put(queue, item.key, item.cell, strip):
            return False
    return True


cdef inline void free_buckets(Buckets *queue) noexcept nogil:
    cdef int i
    for i in range(SPELL):
        free(queue.due[i].items)
    for i in range(STRIPS):
        free(queue.later[i].items)
