from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport abs

from gridwave.grid._watch cimport Watch
from gridwave.methods._queues cimport Cells


# The coordinates of a cell. A "cell" itself is a flat index in the grid with its border.
cdef struct Spot:
    int32_t y, x


# The way across open ground from one cell to another: steps on a quadrant's lead, then along an axis.
cdef struct Leg:
    int lead, along  # their headings
    int32_t leads, alongs  # how many steps of each


cdef class SubgoalGraph:
    cdef int64_t width  # with a border of walls, which cells count and spots leave out
    cdef bint diagonal, cuts_corners
    cdef double down, across, aslant  # the lengths of a vertical, a horizontal and a diagonal step
    cdef Spot headings[8]
    cdef int64_t offsets[8]
    cdef const uint8_t[::1] allowed, forced, grazed  # as in `Corners`
    cdef uint8_t[:, ::1] jumps  # for each cell and heading
    cdef uint64_t[::1] ranks    # gives a subgoal's number from its cell; see _ranks.pxd
    cdef const int32_t[:, ::1] spots  # of the subgoals
    cdef readonly int32_t count

    cdef void fill_jumps(self, int64_t row, int heading) noexcept nogil
    cdef bint find_jump_points(self, Spot spot, Cells *found) noexcept nogil
    cdef bint is_clear(self, Spot spot, Leg leg) noexcept nogil
    cdef bint find_edges(self, int32_t subgoal, int quadrant, Cells *pairs, Watch watch) noexcept nogil


cdef inline Spot spot_of(SubgoalGraph graph, int64_t subgoal) noexcept nogil:
    return Spot(graph.spots[subgoal, 0], graph.spots[subgoal, 1])


cdef inline int64_t cell_of(SubgoalGraph graph, Spot spot) noexcept nogil:
    return (spot.y + 1) * graph.width + spot.x + 1


cdef inline int vertical_of(int quadrant) noexcept nogil:
    return 4 + (quadrant >> 1)


cdef inline int horizontal_of(int quadrant) noexcept nogil:
    return 6 + (quadrant & 1)


cdef inline Leg leg_between(SubgoalGraph graph, Spot one, Spot other) noexcept nogil:
    cdef int32_t rows = abs(other.y - one.y), columns = abs(other.x - one.x)
    cdef int quadrant = 2 * (other.y < one.y) + (other.x < one.x)
    if not graph.diagonal:
        return Leg(quadrant, horizontal_of(quadrant), rows, columns)
    cdef int along = vertical_of(quadrant) if rows > columns else horizontal_of(quadrant)
    return Leg(quadrant, along, min(rows, columns), abs(rows - columns))


cdef inline double length_between(SubgoalGraph graph, Spot one, Spot other) noexcept nogil:
    cdef int32_t rows = abs(other.y - one.y), columns = abs(other.x - one.x)
    cdef int32_t both = min(rows, columns) * graph.diagonal
    return both * graph.aslant + (rows - both) * graph.down + (columns - both) * graph.across
