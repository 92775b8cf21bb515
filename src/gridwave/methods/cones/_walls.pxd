# A plane's walls and their convex corners, a bit each.
#
# Cells are counted with a border of wall all round. A point's coordinates are doubled, so that they are
# integers: the centre of cell (y, x) is (2y + 1, 2x + 1), and its first corner is (2y, 2x).
#
#     (2y, 2x) +-------+          A corner is convex if just one of its four cells is a wall. Two walls
#              |   o   |          that touch there make a *pinch*, which counts as a corner if a way may
#              +-------+          squeeze through it.

from libc.math cimport sqrt
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from gridwave.methods._ranks cimport rank

ctypedef uint32_t Point  # a centre or a corner, packed. 0 is none


cdef extern from *:
    const double TIE "1e-13"  # times that differ by a smaller share are one length, summed two ways

cdef enum:
    LOADED = 56  # the bits that `walls_from` gives at the least


cdef struct Plane:
    const uint8_t *walls    # the rows, and then each of them backwards, so that a scan goes up the bits
    # A table for `rank`, with a bit for each cell whose first corner is convex.
    const uint64_t *corners
    int64_t height, width   # without the border
    int64_t stride          # the bits in a row, a multiple of 64
    int shift               # the bits of a Point that hold x
    bint squeeze            # whether a way may pass where two walls touch at a point
    double half_y, half_x   # half of a cell's size, which is the length of one doubled unit


cdef packed struct Arrival:  # of the best way so far at a corner
    double time
    Point parent


cdef class Walls:
    cdef Plane plane
    cdef object arrays
    cdef readonly int64_t corner_count
    cdef object polyline(self, const int64_t *points, int64_t count)
    cdef object trace(self, const Arrival *arrivals, Point last, Point end)


cdef inline Point point_at(const Plane *plane, int64_t y, int64_t x) noexcept nogil:
    return <Point>((y >> 1) << plane.shift | x)


cdef inline int64_t x_of(const Plane *plane, Point point) noexcept nogil:
    return point & ((<int64_t>1 << plane.shift) - 1)


cdef inline int64_t y_of(const Plane *plane, Point point) noexcept nogil:
    return 2 * (<int64_t>point >> plane.shift) + (point & 1)


cdef inline bint is_centre(Point point) noexcept nogil:
    return point & 1


cdef inline Point centre_of(const Plane *plane, int64_t cell) noexcept nogil:
    """The centre of a cell that is given by its flat index in the mask."""
    return point_at(plane, 2 * (cell // plane.width) + 3, 2 * (cell % plane.width) + 3)


cdef inline int64_t cell_of(const Plane *plane, int64_t y, int64_t x) noexcept nogil:
    """The flat index in the mask of the cell that holds this point, or has it as its first corner."""
    return ((y >> 1) - 1) * plane.width + (x >> 1) - 1


cdef inline uint64_t walls_from(const Plane *plane, int64_t bit) noexcept nogil:
    cdef uint64_t word
    memcpy(&word, plane.walls + (bit >> 3), 8)
    return word >> (bit & 7)


cdef inline uint64_t is_wall(const Plane *plane, int64_t y, int64_t x) noexcept nogil:
    """1 if the cell that holds this point, or has it as its first corner, is a wall."""
    return walls_from(plane, (y >> 1) * plane.stride + (x >> 1)) & 1


cdef inline int64_t number_of(const Plane *plane, Point corner) noexcept nogil:
    """Corners are numbered from 0 in reading order."""
    cdef int64_t bit = (<int64_t>corner >> plane.shift) * plane.stride + (x_of(plane, corner) >> 1)
    return rank(plane.corners, bit)


cdef inline double length_of(const Plane *plane, double down, double across) noexcept nogil:
    cdef double y = down * plane.half_y, x = across * plane.half_x
    return sqrt(y * y + x * x)


cdef inline double between(const Plane *plane, Point a, Point b) noexcept nogil:
    return length_of(plane, y_of(plane, a) - y_of(plane, b), x_of(plane, a) - x_of(plane, b))
