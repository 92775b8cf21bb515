# Before the wave comes near a tile, a survey gives each of its vertices a word. Until then the word is 0,
# and it may stay 0 inside a wall.

from libc.stdint cimport int64_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memset

from gridwave.methods.fast_marching._medium cimport Axes, Place, count_axes
from gridwave.methods.fast_marching._mesh cimport (
    FACE_CORNERS, UNREACHED, Mesh, all_cells, in_medium, largest_group, wrapped
)
from gridwave.methods.fast_marching._tiles cimport Box, first_row, next_row


cdef enum:
    STRETCH = 128  # the most vertices of a row that are surveyed together


cdef inline void add_columns(
    const Mesh *mesh, const int64_t *rows, int row_count, int64_t first, int count, uint8_t *columns
) noexcept nogil:
    """For each of some places on the last axis of the medium, set a bit for each row that is passable."""
    cdef int row, i
    cdef uint8_t bit
    cdef const uint8_t *passable
    for row in range(row_count):
        passable, bit = mesh.medium.passable + max(rows[row], 0) + first, 1 << row
        for i in range(count if rows[row] >= 0 else 0):
            columns[i] |= bit if passable[i] else 0


cdef inline void survey_stretch(
    Axes *axes, const Mesh *mesh, const int64_t *rows, int64_t start, int count, uint64_t *words,
    uint64_t blank
) noexcept nogil:
    """`rows` are where each row of cells beside the stretch starts in the medium, or -1 off the grid."""
    cdef int i, last = count_axes(axes, &mesh.medium) - 1
    cdef uint8_t columns[STRETCH + 1]  # the cells before each vertex, and lastly those after the last one
    cdef int64_t pieces = mesh.pieces[last], first = start // pieces
    cdef int64_t inside = min(count, mesh.shape[last] - start)
    cdef uint8_t any_cells = 0
    memset(columns, 0, count + 1)
    if start or mesh.medium.wraps[last]:
        add_columns(mesh, rows, 1 << last, in_medium(mesh, last, start - 1), 1, columns)
    if inside:
        add_columns(mesh, rows, 1 << last, first, (start + inside - 1) // pieces + 1 - first, columns + 1)
    for i in range(inside - 1 if pieces > 1 else 0, 0, -1):
        columns[1 + i] = columns[1 + (start + i) // pieces - first]
    for i in range(count + 1):
        any_cells |= columns[i]
    for i in range(count if any_cells else 0):
        words[i] = blank | largest_group(axes, mesh, columns[i] | <uint32_t>columns[i + 1] << (1 << last))


cdef inline void survey(Axes *axes, const Mesh *mesh, const Box *box) noexcept nogil:
    cdef int axis, cell, last = count_axes(axes, &mesh.medium) - 1
    cdef int64_t rows[FACE_CORNERS]
    cdef int64_t x, start, low, high, width = box.high[last] - box.low[last]
    cdef uint64_t blank, on_surface = all_cells(axes, mesh) + 1
    cdef Place row
    first_row(&mesh.grid, box, &row)
    while True:
        rows[0], blank = 0, UNREACHED
        for axis in range(last):
            x = row.index[axis]
            blank |= 0 if box.low[axis] < x < box.high[axis] - 1 else on_surface
            low = in_medium(mesh, axis, x - 1) if wrapped(mesh, axis, x - 1) >= 0 else -1
            high = in_medium(mesh, axis, x) if x < mesh.shape[axis] else -1
            for cell in range(1 << axis):
                rows[1 << axis | cell] = -1 if min(rows[cell], high) < 0 else rows[cell] + high
                rows[cell] = -1 if min(rows[cell], low) < 0 else rows[cell] + low
        for x in range((width + STRETCH - 1) // STRETCH):
            start = x * STRETCH
            survey_stretch(
                axes, mesh, rows, box.low[last] + start, min(width - start, <int64_t>STRETCH),
                mesh.words + row.cell + start, blank,
            )
        for x in range(2):
            if mesh.words[row.cell + x * (width - 1)]:
                mesh.words[row.cell + x * (width - 1)] |= on_surface
        if not next_row(&mesh.grid, box, &row):
            return
