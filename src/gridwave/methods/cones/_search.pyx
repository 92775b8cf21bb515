"""One shortest way at any angle, by A* on corners and intervals.

This is Anya (Harabor, Grastien, Öz and Aksakalli, 2016), but a corner's whole cone is scanned at once, until
its intervals' keys exceed the corner's own. No key is too great, so the search may end at the first that is
no less than the best way found.

    root                       A corner's key is its time plus the straight line to the goal.
      |  ' .                   An interval's key is the least length of a way that follows one of its rays
    --+======+------- row      to its row, and then goes straight to the goal.
               ' - . goal
"""

cimport cython
from libc.stdint cimport int64_t
from libc.stdlib cimport free

from gridwave.grid._watch cimport Watch
from gridwave.methods._queues cimport Cells, Heap, Keyed, append, pop, push
from gridwave.methods.cones._intervals cimport Cone, Interval, Ray, corner_along, ray_to, taut_interval, turn
from gridwave.methods.cones._nodes cimport Node, Pool, Root, hold, release
from gridwave.methods.cones._sight cimport Sight
from gridwave.methods.cones._walls cimport (
    TIE, Arrival, Point, Walls, between, centre_of, length_of, number_of,
)


@cython.final
cdef class Search(Sight):
    """It may be used again and again, and then costs nothing in proportion to the grid."""

    cdef Arrival *arrivals  # with a parent of 0 until the corner is reached
    cdef Cells reached  # the numbers of the corners to forget
    cdef Heap heap      # of corners, and of the tickets of deferred nodes
    cdef Pool pool
    cdef Root root      # in hand
    cdef double key     # of the node in hand
    cdef double best    # the length to beat
    cdef Point last     # the point before the goal on the best way, or 0

    def __cinit__(self, Walls walls):
        self.arrivals = <Arrival *>self.allocate(walls.corner_count, sizeof(Arrival))

    def __dealloc__(self):
        free(self.reached.items)
        free(self.heap.items)
        free(self.pool.items)

    cdef bint defers(self, const Cone *cone, Interval interval) noexcept nogil:
        cdef int64_t y = interval.y, ticket
        cdef Ray side, goal = ray_to(&self.plane, cone, self.goal)
        cdef double key, x
        goal.y = max(goal.y, 2 * y - goal.y)  # a goal that is behind the row is as far as its mirror image
        if turn(interval.low, goal) >= 0 and turn(goal, interval.high) >= 0:
            key = length_of(&self.plane, goal.y, goal.x)
        else:
            side = interval.low if turn(interval.low, goal) < 0 else interval.high
            x = <double>(side.x * y) / side.y
            key = length_of(&self.plane, y, x) + length_of(&self.plane, goal.y - y, goal.x - x)
        key += self.root.time
        if key <= self.key:
            return False
        if key * (1 - TIE) <= self.best:
            ticket = hold(&self.pool, Root(cone[0], self.root.time, self.root.point, 0), interval)
            self.failed |= not (ticket and push(&self.heap, key, ticket))
        return True

    cdef void take_seen(self) noexcept nogil:
        """Offer the way through the root to all that it has just been found to see."""
        cdef int64_t i, number
        cdef Point corner, root = self.root.point
        cdef double time, key, root_time = self.root.time
        if self.sees_goal:
            time = root_time + between(&self.plane, root, self.goal)
            if time <= self.best:
                self.best, self.last = time, root
        for i in range(self.seen.count):
            corner = <Point>self.seen.items[i]
            number, time = number_of(&self.plane, corner), root_time + between(&self.plane, root, corner)
            if self.arrivals[number].parent and self.arrivals[number].time <= time:
                continue
            key = time + between(&self.plane, corner, self.goal)
            if key * (1 - TIE) > self.best:
                continue
            if not (append(&self.reached, number) and push(&self.heap, key, corner)):
                self.failed = True
                break
            self.arrivals[number] = Arrival(time, root)
        self.seen.count, self.sees_goal = 0, False

    cdef void expand(self, Keyed item) noexcept nogil:
        cdef Cone *cone = &self.root.cone
        cdef Node node
        cdef Interval interval
        cdef Arrival arrival
        self.key = item.key
        if item.cell < 0:
            node = release(&self.pool, item.cell)
            self.root, interval = node.root, node.interval
        else:
            arrival = self.arrivals[number_of(&self.plane, <Point>item.cell)]
            if arrival.time + between(&self.plane, <Point>item.cell, self.goal) < item.key:
                return  # it has been reached sooner since
            self.root.point, self.root.time = <Point>item.cell, arrival.time
            interval = taut_interval(&self.plane, cone, self.root.point, arrival.parent)
            if interval.low.x == 0:
                self.note(cone, corner_along(&self.plane, cone, 2, 0))
            if interval.high.y == 0:
                self.note(cone, corner_along(&self.plane, cone, 0, 2))
        self.scan(cone, interval)
        self.take_seen()

    cdef bint run(self, Point start, int64_t budget, Watch watch) noexcept nogil:
        cdef int64_t i
        for i in range(self.reached.count):
            self.arrivals[self.reached.items[i]].parent = 0
        self.reached.count = self.heap.count = self.pool.count = self.pool.vacant = self.seen.count = 0
        self.last, self.failed, self.sees_goal, self.work = 0, False, False, 0
        self.key = between(&self.plane, start, self.goal) * (1 + TIE)
        self.root.point, self.root.time = start, 0
        self.look_round(start)
        self.take_seen()
        while self.heap.count and not self.failed and (not self.last or self.heap.items[0].key < self.best):
            budget -= self.work + 100
            if budget < 0 or watch.must_stop(self.work + 100, 0):
                return False
            self.work = 0
            self.expand(pop(&self.heap))
        if self.failed:
            watch.out_of_memory()
        return True

    def find(self, int64_t start, int64_t goal, double limit, int64_t budget):
        """Search between two cells. False if that would take more than about `budget` nanoseconds."""
        cdef Watch watch = Watch(None)
        cdef bint is_done
        self.goal, self.best = centre_of(&self.plane, goal), limit
        with nogil:
            is_done = self.run(centre_of(&self.plane, start), budget, watch)
        watch.check()
        return is_done

    def way(self):
        """What `find` found: a polyline and its length, or None."""
        return (self.walls.trace(self.arrivals, self.last, self.goal), self.best) if self.last else None
