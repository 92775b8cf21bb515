# A strip's queue, which is nearly in order of time.
#
# What is due in the current round goes to Dial's buckets, each of which holds one span of time, unsorted.
# What is due later waits in the shared heap. That heap alone takes about a sixth longer among many corners,
# since most of them are due very soon.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t

from gridwave.methods._queues cimport Heap, Keyed, append_keyed, pop, push


cdef enum:
    BUCKETS = 64  # in a round


cdef struct Buckets:
    Heap due[BUCKETS]  # Each is only a list, in no order.
    Heap later
    double scale       # the buckets in a unit of time
    double start       # the time at which the round starts, or minus infinity between rounds
    int64_t current    # the bucket that is being emptied


cdef inline bint put(Buckets *queue, double time, int64_t item) noexcept nogil:
    """False, here and below, means that memory ran out. What is overdue joins the current bucket."""
    cdef double ahead = (time - queue.start) * queue.scale
    if not ahead < BUCKETS:
        return push(&queue.later, time, item)
    return append_keyed(&queue.due[<int64_t>max(ahead, <double>queue.current)], time, item)


cdef inline double least_time(const Buckets *queue) noexcept nogil:
    return queue.later.items[0].key if queue.later.count else INFINITY


cdef inline bint is_due(const Buckets *queue, double start) noexcept nogil:
    """Whether anything is due in a round that begins at `start`."""
    return (least_time(queue) - start) * queue.scale < BUCKETS


cdef inline bint begin_round(Buckets *queue, double start) noexcept nogil:
    cdef Keyed item
    queue.start, queue.current = start, 0
    while is_due(queue, start):
        item = pop(&queue.later)
        if not put(queue, item.key, item.cell):
            return False
    return True
