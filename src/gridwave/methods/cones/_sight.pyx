"""Which corners a root sees. No cell is relaxed, so the cost is a few nanoseconds for each row."""

from libc.stdint cimport int64_t

from gridwave.grid._owner cimport Owner
from gridwave.methods._queues cimport append
from gridwave.methods.cones._intervals cimport (
    FAR, Cone, Interval, Ray, cone_at, enter, leave, point_in, ray_to, split, turn, whole_quadrant,
)
from gridwave.methods.cones._walls cimport Point, Walls


cdef class Sight(Owner):
    """The working memory of one thread."""

    def __cinit__(self, Walls walls, *_):
        self.walls, self.plane, self.range = walls, walls.plane, Ray(FAR, FAR)
        self.stack = <Interval *>self.allocate(self.plane.height + 1, sizeof(Interval))  # one for each row
        self.own(&self.seen.items)

    cdef void note(self, const Cone *cone, Ray corner) noexcept nogil:
        if corner.y or corner.x:
            self.failed |= not append(&self.seen, point_in(&self.plane, cone, corner))

    cdef bint defers(self, const Cone *cone, Interval interval) noexcept nogil:
        """Asked every few rows: whether to leave the rest of an interval for later."""
        return False

    cdef void scan(self, const Cone *cone, Interval interval) noexcept nogil:
        """Add to `seen` the corners that an interval grazes, and set `sees_goal` if it holds the goal."""
        cdef Ray grazed, goal = ray_to(&self.plane, cone, self.goal)
        cdef int64_t waiting = 0, first_y = interval.y
        cdef int64_t goal_y = goal.y - 1 if self.goal and goal.x >= 0 else -2
        cdef bint goes_on
        while True:
            goes_on = True
            while goes_on:
                if interval.y & 14 == 8 and interval.y > first_y and self.defers(cone, interval):
                    break
                if interval.x > self.range.x or not enter(&self.plane, cone, &interval, &grazed):
                    break
                if grazed.y:
                    self.note(cone, grazed)
                waiting += split(&interval, self.stack + waiting)
                if interval.y == goal_y and goal.x < interval.end:
                    self.sees_goal |= goal.y == 0 or turn(interval.low, goal) >= 0 > turn(interval.high, goal)
                goes_on = leave(&self.plane, cone, &interval, &grazed)
                if grazed.y:
                    self.note(cone, grazed)
                self.work += 12
            if not waiting:
                return
            waiting -= 1
            interval = self.stack[waiting]

    cdef void look_round(self, Point centre) noexcept nogil:
        cdef int quadrant
        cdef Cone cone
        for quadrant in range(4):
            cone = cone_at(&self.plane, centre, 1 - (quadrant & 2), 1 - 2 * (quadrant & 1))
            self.scan(&cone, whole_quadrant(&cone))
