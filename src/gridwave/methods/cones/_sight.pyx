"""Which corners a point sees, with no cell lit: the cost is a few nanoseconds for each row of each beam."""

from libc.stdint cimport int64_t
from libc.stdlib cimport free, malloc

from gridwave.methods._queues cimport append
from gridwave.methods.cones._beams cimport (
    Beam, Cone, Ray, cone_at, enter, leave, point_in, ray_to, split, turn, whole_quadrant,
)
from gridwave.methods.cones._walls cimport Point, Walls


cdef class Sight:
    """The working memory of one thread."""

    def __cinit__(self, Walls walls, *_):
        self.walls, self.plane = walls, walls.plane
        self.stack = <Beam *>malloc((self.plane.height + 1) * sizeof(Beam))  # one waits for each row
        if not self.stack:
            raise MemoryError

    def __dealloc__(self):
        free(self.stack)
        free(self.seen.items)

    cdef void note(self, const Cone *cone, Ray corner) noexcept nogil:
        if corner.y or corner.x:
            self.failed |= not append(&self.seen, point_in(&self.plane, cone, corner))

    cdef bint puts_off(self, const Cone *cone, Beam beam) noexcept nogil:
        """Asked every few rows: whether to leave the rest of a beam for later."""
        return False

    cdef void scan(self, const Cone *cone, Beam beam) noexcept nogil:
        """Add to `seen` the corners that a beam grazes, and set `sees_goal` if it holds the goal."""
        cdef Ray grazed, goal = ray_to(&self.plane, cone, self.goal)
        cdef int64_t waiting = 0, first_y = beam.y, goal_y = goal.y - 1 if self.goal and goal.x >= 0 else -2
        cdef bint goes_on
        while True:
            goes_on = True
            while goes_on:
                if beam.y & 14 == 8 and beam.y > first_y and self.puts_off(cone, beam):
                    break
                if not enter(&self.plane, cone, &beam, &grazed):
                    break
                if grazed.y:
                    self.note(cone, grazed)
                waiting += split(&beam, self.stack + waiting)
                if beam.y == goal_y and goal.x < beam.end:
                    self.sees_goal |= goal.y == 0 or turn(beam.low, goal) >= 0 and turn(goal, beam.high) > 0
                goes_on = leave(&self.plane, cone, &beam, &grazed)
                if grazed.y:
                    self.note(cone, grazed)
                self.work += 12
            if not waiting:
                return
            waiting -= 1
            beam = self.stack[waiting]

    cdef void look_round(self, Point centre) noexcept nogil:
        cdef int quadrant
        cdef Cone cone
        for quadrant in range(4):
            cone = cone_at(&self.plane, centre, 1 - (quadrant & 2), 1 - 2 * (quadrant & 1))
            self.scan(&cone, whole_quadrant(&cone))
