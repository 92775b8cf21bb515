# Lower bounds on the time and on the steps that are left to a goal: those across an open grid.
#
# With all neighbours, the best way across an open grid moves on every axis that has some way to go, as long
# as it has. With fewer, a step also covers only so much of the sum over the axes.

from libc.float cimport DBL_MAX
from libc.math cimport sqrt
from libc.stdint cimport int64_t
from libc.stdlib cimport llabs

from gridwave.grid._lattice cimport Lattice
from gridwave.methods._graph cimport Graph


cdef struct Left:
    double time
    int64_t steps


cdef inline void locate(Lattice lattice, int64_t cell, int64_t *at) noexcept nogil:
    cdef int axis
    for axis in range(lattice.ndim - 1, 0, -1):
        at[axis] = cell % lattice.shape[axis]
        cell //= lattice.shape[axis]
    at[0] = cell


cdef inline Left sixteen_way(
    const int64_t *gaps, const double *sides, double pace, bint is_uniform
) noexcept nogil:
    """The best way mixes knight's moves with straight or with diagonal ones. The longer gap is first.

    On a uniform graph the steps only order ways of one time, so the steps of that way serve as their bound.
    """
    cdef int64_t knights = min(gaps[1], gaps[0] - gaps[1])
    cdef int64_t diagonals = gaps[1] - knights, straights = gaps[0] - 2 * knights - diagonals
    cdef double along = sides[0] * sides[0], across = sides[1] * sides[1]
    cdef double length = straights * sides[0] + diagonals * sqrt(along + across)
    length += knights * sqrt(4 * along + across)
    cdef int64_t fewest = max((gaps[0] + 1) // 2, (gaps[0] + gaps[1] + 2) // 3)
    return Left(min(length * pace, DBL_MAX), gaps[0] - knights if is_uniform else fewest)


cdef inline Left estimate(Graph graph, const int64_t *at, const int64_t *goal, double pace) noexcept nogil:
    """`at` may be one move off a periodic axis."""
    cdef int64_t gaps[33]  # longest first
    cdef double sides[32]
    cdef int64_t gap, all_gaps = 0
    cdef int axis, place, ndim = graph.lattice.ndim
    cdef int64_t fewest = 0
    cdef double by_faces = 0, by_diagonals = 0, square = 0
    for axis in range(ndim):
        gap = llabs(at[axis] - goal[axis])
        if not graph.lattice.closed >> 2 * axis & 1:
            gap = min(gap, llabs(graph.lattice.shape[axis] - gap))
        all_gaps += gap
        by_faces += gap * graph.sides[axis]
        if graph.steps.listed or graph.face:
            by_diagonals = max(by_diagonals, gap * graph.sides[axis])
            fewest = max(fewest, (gap + graph.lattice.reach[axis] - 1) // max(graph.lattice.reach[axis], 1))
            continue
        place = axis
        while place and gaps[place - 1] < gap:
            gaps[place], sides[place] = gaps[place - 1], sides[place - 1]
            place -= 1
        gaps[place], sides[place] = gap, graph.sides[axis]
    if graph.steps.listed or graph.face:
        return Left(min(max(by_diagonals, all_gaps * graph.face) * pace, DBL_MAX), fewest)
    if graph.connectivity == 1:
        return Left(min(by_faces * pace, DBL_MAX), all_gaps)
    if graph.steps.knights:
        return sixteen_way(gaps, sides, pace, graph.is_uniform)
    gaps[ndim] = 0
    for place in range(ndim if pace else 0):
        square += sides[place] * sides[place]
        by_diagonals += (gaps[place] - gaps[place + 1]) * sqrt(square)
    if graph.connectivity < ndim:
        by_diagonals = max(by_diagonals, by_faces / sqrt(graph.connectivity))
        gaps[0] = max(gaps[0], (all_gaps + graph.connectivity - 1) // graph.connectivity)
    return Left(min(by_diagonals * pace, DBL_MAX), gaps[0])
