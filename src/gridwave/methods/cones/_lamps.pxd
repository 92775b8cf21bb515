# A lamp is a cone, with the time and label of the way that reached its root. A pool keeps beams that must
# wait, and uses their places again. All zeros is an empty pool; its owner frees `items`.

from libc.stdint cimport int64_t, uint32_t

from gridwave.methods._queues cimport enlarge
from gridwave.methods.cones._beams cimport Beam, Cone
from gridwave.methods.cones._walls cimport Point


cdef struct Lamp:
    Cone cone
    double time  # of the way to its root
    Point root
    uint32_t label


cdef struct Held:
    Lamp lamp
    Beam beam


cdef struct Pool:
    Held *items
    int64_t count
    int64_t room
    int64_t vacant  # the ticket of a free place, or 0. The beam's `y` there is the next such ticket


cdef inline int64_t hold(Pool *pool, Lamp lamp, Beam beam) noexcept nogil:
    """Give a ticket, which is negative so that a queue can tell it from a point; or 0 if memory ran out."""
    cdef int64_t ticket = pool.vacant
    if ticket:
        pool.vacant = pool.items[~ticket].beam.y
    elif pool.count < pool.room or enlarge(<void **>&pool.items, &pool.room, pool.count + 16, sizeof(Held)):
        ticket = ~pool.count
        pool.count += 1
    if ticket:
        pool.items[~ticket] = Held(lamp, beam)
    return ticket


cdef inline Held release(Pool *pool, int64_t ticket) noexcept nogil:
    cdef Held held = pool.items[~ticket]
    pool.items[~ticket].beam.y, pool.vacant = pool.vacant, ticket
    return held
