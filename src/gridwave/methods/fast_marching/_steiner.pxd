# Dijkstra's method over Steiner points, for the start of a wave on ground whose cost jumps.
#
# Interpolation across a cell may err by a fifth of that cell's own time. That matters while the wave's time
# is still only a few such cells: round a source, and in dear ground that a quick road leads to. Such a cell
# is *near*. There ways also cross between fixed points on the cells' surfaces. Each of those is a real way,
# and is as long as the way back.
#
# A vertex is also a point, and each of the two lowers the time of the other.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, intptr_t, uint32_t, uint64_t
from libc.stdlib cimport malloc

from gridwave.grid.intrinsics cimport lowest_bit
from gridwave.methods._queues cimport Cells, Heap, append, push, reserve
from gridwave.methods.fast_marching._buckets cimport POINT, task_of
from gridwave.methods.fast_marching._medium cimport Axes, count_axes, finite
from gridwave.methods.fast_marching._mesh cimport Mesh, Site, corner_of, cost_at, largest_group
from gridwave.methods.fast_marching._points cimport Points, lengths_from


cdef enum:
    BLOCK = 256  # vertices whose arrivals are allocated at once


cdef struct Arrival:
    double time
    uint32_t origin
    int crossed  # at a point, the cell that the way has just crossed, or -1


cdef struct Steiner:
    Points points
    double near      # A cell is near while the time is less than this length at its cost,
    double end       # and after this time no vertex touches one that is.
    Arrival **owned  # for each vertex, those at the points that it owns, itself first; or NULL


cdef struct PointQueue:  # one thread's
    Heap heap      # of tasks
    Cells blocks   # the addresses of the memory that it has taken for arrivals
    Arrival *free  # the first of those that no vertex has yet
    int64_t left


cdef inline bint touches_near(
    Axes *axes, const Mesh *mesh, const Steiner *steiner, const Site *site, uint64_t cells, double time
) noexcept nogil:
    """Whether one of a site's cells is near, or was so lately that its far corners are still to come."""
    cdef int cell
    cdef double dearest = 0
    if time >= steiner.end:
        return False
    for cell in range(1 << count_axes(axes, &mesh.medium)):
        dearest = max(dearest, cost_at(mesh, site, cell) if cells >> cell & 1 else 0)
    return time < dearest * (steiner.near + mesh.diagonal)


cdef inline Arrival *make_arrivals(const Steiner *steiner, PointQueue *queue, int64_t vertex) noexcept nogil:
    """Give a vertex its arrivals if it has none. NULL means that memory ran out."""
    cdef int i, size = steiner.points.own_count
    if steiner.owned[vertex]:
        return steiner.owned[vertex]
    if not queue.left:
        queue.free = <Arrival *>malloc(BLOCK * size * sizeof(Arrival)) if reserve(&queue.blocks, 1) else NULL
        if not queue.free:
            return NULL
        append(&queue.blocks, <intptr_t>queue.free)
        queue.left = BLOCK
    for i in range(size):
        queue.free[i].time = INFINITY
    steiner.owned[vertex], queue.free, queue.left = queue.free, queue.free + size, queue.left - 1
    return steiner.owned[vertex]


cdef inline uint64_t cells_at_point(
    Axes *axes, const Mesh *mesh, const Steiner *steiner, int64_t vertex, int slot
) noexcept nogil:
    return largest_group(axes, mesh, mesh.words[vertex] & <uint32_t>steiner.points.sharers[slot])


cdef inline bint offer_to_vertex(
    const Steiner *steiner, PointQueue *queue, int64_t vertex, Arrival offer, double least_gain
) noexcept nogil:
    """False, here and below, means that memory ran out."""
    cdef Arrival *own = make_arrivals(steiner, queue, vertex)
    if not own or not offer.time + least_gain < own.time:
        return own != NULL
    own[0] = Arrival(offer.time, offer.origin, -1)
    return push(&queue.heap, offer.time, task_of(vertex, POINT))


cdef inline bint offer_across(
    Axes *axes, const Mesh *mesh, const Steiner *steiner, PointQueue *queue, const Site *site, int cell,
    int start, Arrival arrival
) noexcept nogil:
    """Offer the ways from one point of a site's cell to all its others."""
    cdef const Points *points = &steiner.points
    cdef const double *lengths = lengths_from(points, start)
    cdef int corner, point, slot, last = (1 << count_axes(axes, &mesh.medium)) - 1
    cdef int64_t vertex
    cdef double time, cost = cost_at(mesh, site, cell)
    cdef Arrival *owned
    for corner in range(last + 1):
        vertex = corner_of(axes, mesh, site, cell, corner ^ cell ^ last)
        owned = make_arrivals(steiner, queue, vertex)
        if not owned:
            return False
        for point in range(points.first_points[corner], points.first_points[corner + 1]):
            slot, time = points.slots[point], finite(arrival.time + cost * lengths[point])
            if time < owned[slot].time * (1 - 1e-13):
                if cells_at_point(axes, mesh, steiner, vertex, slot) >> (corner ^ last) & 1:
                    owned[slot] = Arrival(time, arrival.origin, corner ^ last)
                    if not push(&queue.heap, time, task_of(vertex, POINT + slot)):
                        return False
    return True


cdef inline bint pass_point(
    Axes *axes, const Mesh *mesh, const Steiner *steiner, PointQueue *queue, const Site *site, int slot,
    Arrival arrival
) noexcept nogil:
    """Go on from a point of a site into each cell that shares it, if one of them is near."""
    cdef uint64_t cells = cells_at_point(axes, mesh, steiner, site.vertex, slot)
    cdef int cell
    cdef const int *numbers = steiner.points.numbers + (slot << count_axes(axes, &mesh.medium))
    if not touches_near(axes, mesh, steiner, site, cells, arrival.time):
        return True
    cells &= ~(<uint64_t>1 << arrival.crossed + 1 >> 1)  # A way across that cell was offered with this one.
    while cells:
        cell, cells = lowest_bit(cells), cells & (cells - 1)
        if not offer_across(axes, mesh, steiner, queue, site, cell, numbers[cell], arrival):
            return False
    return True


cdef inline Arrival arrival_at_centre(
    Axes *axes, const Mesh *mesh, const Steiner *steiner, const Site *site, double cost
) noexcept nogil:
    """The first way from a point to the centre of the cell whose lowest corner is the site."""
    cdef const Points *points = &steiner.points
    cdef const double *lengths = lengths_from(points, points.count)
    cdef int corner, point, slot, last = (1 << count_axes(axes, &mesh.medium)) - 1
    cdef int64_t vertex
    cdef const Arrival *owned
    cdef Arrival best = Arrival(INFINITY, 0, -1)
    if not steiner.owned[site.vertex]:
        return best
    for corner in range(last + 1):
        vertex = corner_of(axes, mesh, site, last, corner)
        owned = steiner.owned[vertex]
        for point in range(points.first_points[corner], points.first_points[corner + 1] if owned else 0):
            slot = points.slots[point]
            if owned[slot].time + cost * lengths[point] < best.time:
                if cells_at_point(axes, mesh, steiner, vertex, slot) >> (corner ^ last) & 1:
                    best = Arrival(owned[slot].time + cost * lengths[point], owned[slot].origin, -1)
    return best if best.time < cost * (steiner.near + 0.5 * mesh.diagonal) else Arrival(INFINITY, 0, -1)
