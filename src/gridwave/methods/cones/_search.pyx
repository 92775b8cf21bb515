"""One shortest way at any angle, by A* on corners and intervals.

This is Anya (Harabor, Grastien, Öz and Aksakalli, 2016), but a corner's whole cone is scanned at once, until
its intervals' keys exceed the corner's own. No key is too great, so the search may end at the first that is
no less than the best way found.

    root                       A corner's key is its time plus the straight line to the goal.
      |  ' .                   An interval's key is the least length of a way that follows one of its rays
    --+======+------- row      to its row, and then goes straight to the goal.
               ' - . goal

On a prepared plane, landmarks may raise a corner's key (Goldberg and Harrelson, 2005): by the triangle
inequality, two points are at least as far apart as their lengths from a landmark differ.
"""

cimport cython
from libc.math cimport INFINITY, NAN
from libc.stdint cimport int64_t

from gridwave.grid._watch cimport Watch
from gridwave.methods._queues cimport Cells, Heap, Keyed, append, pop, push
from gridwave.methods.cones._intervals cimport (
    FAR, Cone, Interval, Ray, corner_along, ray_to, taut_interval, turn,
)
from gridwave.methods.cones._nodes cimport Node, Pool, Root, hold, release
from gridwave.methods.cones._sight cimport Sight
from gridwave.methods.cones._walls cimport (
    TIE, Arrival, Point, Walls, between, centre_of, length_of, number_of,
)


@cython.final
cdef class Search(Sight):
    """It may be used again and again, and then costs nothing in proportion to the grid."""

    cdef Arrival *arrivals  # with a parent of 0 until the corner is reached
    cdef Cells reached      # the numbers of the corners to forget
    cdef Heap heap          # of corners, and of the tickets of deferred nodes
    cdef Pool pool
    cdef Root root          # of the node in hand
    cdef double key         # of the node in hand
    cdef double best        # the length to beat
    cdef Point last         # the point before the goal on the best way, or 0
    cdef int64_t budget     # the work after which a query is given up
    # The lengths from the landmarks, in diagonals of a cell, or None. A corner has those of a cell beside it.
    cdef const float[:, ::1] at_cells, at_corners
    cdef const float *at_goal  # NULL if this query does without them
    cdef double diagonal

    def __cinit__(self, Walls walls, int64_t budget, at_cells=None, at_corners=None):
        self.budget, self.at_cells, self.at_corners = budget, at_cells, at_corners
        self.diagonal = length_of(&self.plane, 2, 2)
        self.arrivals = <Arrival *>self.allocate(walls.corner_count, sizeof(Arrival))
        self.own(&self.reached.items)
        self.own(&self.heap.items)
        self.own(&self.pool.items)

    cdef double landmark_bound(self, const float *row) noexcept nogil:
        """The least length from any point of this row's cell to the goal, allowing for rounding."""
        cdef float gap, most = 0
        cdef int64_t k
        for k in range(self.at_cells.shape[1]):
            gap = max(row[k], self.at_goal[k]) * <float>0.999999 - min(row[k], self.at_goal[k])
            most = gap if gap > most else most  # It is NaN if the landmark reaches neither.
        return (most - 0.5) * self.diagonal

    cdef double estimate(self, Point corner, int64_t number) noexcept nogil:
        cdef double line = between(&self.plane, corner, self.goal)
        return max(line, self.landmark_bound(&self.at_corners[number, 0])) if self.at_goal else line

    cdef bint defers(self, const Cone *cone, Interval interval) noexcept nogil:
        cdef int64_t y = interval.y, ticket
        cdef Ray side, goal = ray_to(&self.plane, cone, self.goal)
        cdef double key, x
        goal.y = max(goal.y, 2 * y - goal.y)  # A goal behind the row is as far as its mirror image.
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
            key = time + self.estimate(corner, number)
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
        cdef int64_t number
        self.key = item.key
        if item.cell < 0:
            node = release(&self.pool, item.cell)
            self.root, interval = node.root, node.interval
        else:
            number = number_of(&self.plane, <Point>item.cell)
            arrival = self.arrivals[number]
            if arrival.time + self.estimate(<Point>item.cell, number) < item.key:
                return  # It has been reached sooner since.
            self.root.point, self.root.time = <Point>item.cell, arrival.time
            interval = taut_interval(&self.plane, cone, self.root.point, arrival.parent)
            if interval.low.x == 0:
                self.note(cone, corner_along(&self.plane, cone, 2, 0, self.range.y))
            if interval.high.y == 0:
                self.note(cone, corner_along(&self.plane, cone, 0, 2, self.range.x))
        self.scan(cone, interval)
        self.take_seen()

    cdef double length(self, int64_t start, int64_t goal, double limit, Watch watch) noexcept nogil:
        """Infinity if there is no way within the limit, and NaN if the search is given up."""
        cdef int64_t i, counted = self.work, allowed = self.work + self.budget
        cdef double bound
        for i in range(self.reached.count):
            self.arrivals[self.reached.items[i]].parent = 0
        self.reached.count = self.heap.count = self.pool.count = self.pool.vacant = self.seen.count = 0
        self.last, self.failed, self.sees_goal, self.best = 0, False, False, limit
        self.root.point, self.root.time = centre_of(&self.plane, start), 0
        self.goal = centre_of(&self.plane, goal)
        self.work += 200
        self.range.y = <int64_t>min(limit / self.plane.half_y + 2, <double>FAR)
        self.range.x = <int64_t>min(limit / self.plane.half_x + 2, <double>FAR)
        self.key = between(&self.plane, self.root.point, self.goal) * (1 + TIE)
        if self.at_cells is not None:
            self.at_goal = &self.at_cells[goal, 0]
            bound = self.landmark_bound(&self.at_cells[start, 0])
            if bound == INFINITY:
                return INFINITY
            if bound < self.key:  # They tell no more than the straight line does, as among pillars.
                self.at_goal = NULL
        self.look_round(self.root.point)
        self.take_seen()
        while self.heap.count and not self.failed and (not self.last or self.heap.items[0].key < self.best):
            if self.work > allowed or watch.must_stop(self.work - counted, 0):
                return NAN
            counted = self.work
            self.work += 100
            self.expand(pop(&self.heap))
        if self.failed:
            watch.out_of_memory()
        return self.best if self.last else INFINITY

    def lengths(self, const int64_t[::1] starts, const int64_t[::1] goals, double[::1] out):
        cdef Watch watch = Watch(None)
        cdef int64_t k
        with nogil:
            for k in range(out.shape[0]):
                out[k] = self.length(starts[k], goals[k], INFINITY, watch)
        watch.check()

    def route(self, int64_t start, int64_t goal, double limit):
        """A polyline or None, and its `length`."""
        cdef Watch watch = Watch(None)
        cdef double length
        with nogil:
            length = self.length(start, goal, limit, watch)
        watch.check()
        return self.walls.trace(self.arrivals, self.last, self.goal) if length < INFINITY else None, length
