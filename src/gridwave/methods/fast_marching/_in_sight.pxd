# A tile of even ground that is wholly in sight of a source needs no march: its times are straight lengths.
#
#                  o+---------+
#              . ' o| . . . . |      Each line from the source into the tile passes the vertices just outside
#     source *  . .o| . . . . |      a face that is turned toward the source. If all of those have the time of
#              ' . o| . . . . |      a straight line, then so has every vertex of the tile.
#                  o+---------+

from libc.math cimport fabs, sqrt
from libc.stdint cimport int64_t, uint64_t

from gridwave.methods.fast_marching._front cimport Front, Worker, key_after, offer
from gridwave.methods.fast_marching._medium cimport Axes, Medium, Place, cost_of, count_axes
from gridwave.methods.fast_marching._mesh cimport Mesh, low_bits_of, time_of, with_time
from gridwave.methods.fast_marching._origins cimport square_along
from gridwave.methods.fast_marching._tiles cimport Box, box_of, first_row, next_row


cdef enum Step:  # what is done to each vertex of a box
    TEST   # whether it has the straight line's time
    FILL   # give it that time
    OFFER  # queue it, as a step from the tile would


cdef inline double even_cost(Axes *axes, const Mesh *mesh, const Box *box) noexcept nogil:
    """The cost of all the cells round a box of vertices, or 0 unless they are passable and cost the same."""
    cdef const Medium *medium = &mesh.medium
    cdef int axis, last = medium.ndim - 1
    cdef int64_t cell
    cdef bint is_even = True
    cdef Box cells
    cdef Place row
    for axis in range(medium.ndim):
        cells.low[axis] = max(box.low[axis] - 1, 0) // mesh.pieces[axis]
        cells.high[axis] = (min(box.high[axis], mesh.shape[axis]) - 1) // mesh.pieces[axis] + 1
    first_row(medium, &cells, &row)
    cdef double cost = cost_of(medium, row.cell)
    while is_even:
        for cell in range(row.cell, row.cell + cells.high[last] - cells.low[last]):
            is_even &= (medium.passable[cell] != 0) & (cost_of(medium, cell) == cost)
        if not next_row(axes, medium, &cells, &row):
            break
    return cost if is_even else 0


cdef inline bint go_over(
    Axes *axes, const Front *front, Worker *worker, const Box *box, Step step, double cost
) noexcept nogil:
    """False if a test fails."""
    cdef const Mesh *mesh = &front.mesh
    cdef int axis, x, last = count_axes(axes, &mesh.medium) - 1
    cdef int64_t vertex
    cdef uint64_t word, low_bits = low_bits_of(axes, mesh)
    cdef double across, time
    cdef Place row
    first_row(&mesh.grid, box, &row)
    while True:
        across = 0
        for axis in range(last):
            across += square_along(mesh, 0, axis, row.index[axis])
        for x in range(box.high[last] - box.low[last]):
            vertex = row.cell + x
            time = cost * sqrt(across + square_along(mesh, 0, last, box.low[last] + x))
            word = mesh.words[vertex]
            if step == TEST and not fabs(time_of(word, low_bits) - time) <= 1e-9 * time:
                return False
            if step == FILL and with_time(word, time, low_bits) < word:
                mesh.words[vertex] = with_time(word, time, low_bits)
                worker.settled += 1
            if step == OFFER and time <= front.limit + 3 * cost * mesh.diagonal:
                offer(axes, front, worker, vertex, key_after(front, time, cost), time * (1 + 1e-9), 0)
        if not next_row(axes, &mesh.grid, box, &row):
            return True


cdef inline bint layer_beyond(const Mesh *mesh, const Box *box, int heading, Box *layer) noexcept nogil:
    """Find the vertices just outside a box in a heading. False if the grid ends there."""
    cdef int axis = heading >> 1
    layer[0] = box[0]
    layer.low[axis] = box.high[axis] if heading & 1 else box.low[axis] - 1
    layer.high[axis] = layer.low[axis] + 1
    return 0 <= layer.low[axis] < mesh.grid.shape[axis]


cdef inline void fill_in_sight(
    Axes *axes, const Front *front, Worker *worker, int64_t number, double key
) noexcept nogil:
    """Fill a tile before its first turn, if a wave has one origin and that sees it all."""
    cdef const Mesh *mesh = &front.mesh
    cdef int heading, axis, headings = 2 * count_axes(axes, &mesh.medium)
    cdef Box box, layer
    box_of(&mesh.grid, &front.tiling, number, &box)
    cdef double cost = 0 if mesh.origins or mesh.wraps else even_cost(axes, mesh, &box)
    if not 1e-100 < cost < 1e100 or mesh.has_jumps and key < cost * (front.steiner.near + 2 * mesh.diagonal):
        return
    for heading in range(headings):
        axis = heading >> 1
        if mesh.positions[axis] > box.high[axis] - 1 if heading & 1 else mesh.positions[axis] < box.low[axis]:
            if not layer_beyond(mesh, &box, heading, &layer):
                return
            if not go_over(axes, front, worker, &layer, TEST, cost):
                return
    go_over(axes, front, worker, &box, FILL, cost)
    for heading in range(headings):
        if layer_beyond(mesh, &box, heading, &layer):
            go_over(axes, front, worker, &layer, OFFER, cost)
