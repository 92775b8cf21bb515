from libc.stdint cimport int64_t

from gridwave.methods._queues cimport Cells
from gridwave.methods.cones._beams cimport Beam, Cone, Ray
from gridwave.methods.cones._walls cimport Plane, Point, Walls


cdef class Sight:
    cdef Walls walls
    cdef Plane plane
    cdef Beam *stack    # the beams of one cone that wait their turn
    cdef Cells seen     # the corners that have been grazed
    cdef Point goal     # a centre to look out for, or 0
    cdef bint sees_goal
    cdef bint failed    # memory ran out
    cdef readonly int64_t work  # in rough nanoseconds

    cdef void note(self, const Cone *cone, Ray corner) noexcept nogil
    cdef bint puts_off(self, const Cone *cone, Beam beam) noexcept nogil
    cdef void scan(self, const Cone *cone, Beam beam) noexcept nogil
    cdef void look_round(self, Point centre) noexcept nogil
