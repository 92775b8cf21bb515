from gridwave.methods.cones._sight cimport Sight
from gridwave.methods.cones._walls cimport Point


cdef class CornerSearch(Sight):
    cdef const Point[::1] corners

    cdef double length(self, Point start, Point goal, double limit) noexcept nogil
    # An index provides these two. The first gives the length of the shortest way by corners, or infinity past
    # the limit. The second adds the corners of that way to `seen`, from the goal's end.
    cdef double meet(self, Point start, Point goal, double limit) noexcept nogil
    cdef void add_corners(self) noexcept nogil
