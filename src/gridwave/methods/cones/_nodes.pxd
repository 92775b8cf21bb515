# The nodes that wait in a queue. An entry of a queue has room for only one number, so the node is kept in a
# pool, and the entry is its ticket. All zeros is an empty pool.

from libc.stdint cimport int64_t, uint32_t

from gridwave.grid._buffers cimport enlarge
from gridwave.methods.cones._intervals cimport Interval, Cone
from gridwave.methods.cones._walls cimport Point


cdef struct Root:
    Cone cone
    double time  # of the way to it
    Point point
    uint32_t label


cdef struct Node:
    Root root
    Interval interval


cdef struct Pool:
    Node *items
    int64_t count
    int64_t room
    int64_t vacant  # the ticket of a free place, or 0. The interval's `y` there is the next such ticket


cdef inline int64_t hold(Pool *pool, Root root, Interval interval) noexcept nogil:
    """Give a ticket, which is negative so that a queue can tell it from a point; or 0 if memory ran out."""
    cdef int64_t ticket = pool.vacant
    if ticket:
        pool.vacant = pool.items[~ticket].interval.y
    elif enlarge(<void **>&pool.items, &pool.room, pool.count + 1, sizeof(Node)):
        ticket = ~pool.count
        pool.count += 1
    if ticket:
        pool.items[~ticket] = Node(root, interval)
    return ticket


cdef inline Node release(Pool *pool, int64_t ticket) noexcept nogil:
    cdef Node node = pool.items[~ticket]
    pool.items[~ticket].interval.y, pool.vacant = pool.vacant, ticket
    return node
