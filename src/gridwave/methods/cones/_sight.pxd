from libc.stdint cimport int64_t

from gridwave.grid._owner cimport Owner
from gridwave.methods._queues cimport Cells
from gridwave.methods.cones._intervals cimport Cone, Interval, Ray
from gridwave.methods.cones._walls cimport Plane, Point, Walls


cdef class Sight(Owner):
    cdef Walls walls
    cdef Plane plane
    cdef Interval *stack    # the intervals of one cone that wait their turn
    cdef Cells seen     # the corners that have been grazed
    cdef Point goal     # a centre to look out for, or 0
    cdef Ray range      # how far to look along each axis
    cdef bint sees_goal
    cdef bint failed    # memory ran out
    cdef readonly int64_t work  # in rough nanoseconds

    cdef void note(self, const Cone *cone, Ray corner) noexcept nogil
    cdef bint defers(self, const Cone *cone, Interval interval) noexcept nogil
    cdef void scan(self, const Cone *cone, Interval interval) noexcept nogil
    cdef void look_round(self, Point centre) noexcept nogil
