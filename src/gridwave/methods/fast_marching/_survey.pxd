# Before the wave comes near a tile, a survey gives each of its vertices a word. Until then the word is 0,
# and it may stay 0 inside a wall.

from libc.stdint cimport int64_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memset

from gridwave.methods.fast_marching._medium cimport Axes, Place, count_axes, has_passable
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


cdef inline bint survey_stretch(
    Axes *axes, const Mesh *mesh, const int64_t *rows, int64_t start, int count, uint64_t *words,
    uint64_t blank
) noexcept nogil:
    """False if it lies inside a wall. `rows` are where the cells beside it start, or -1 off the grid."""
    cdef int i, last = count_axes(axes, &mesh.medium) - 1
    cdef uint8_t columns[STRETCH + 1]  # the cells before each vertex, and lastly those after the last one
    cdef int64_t pieces = mesh.pieces[last], first = start // pieces
    cdef int64_t inside = min(count, mesh.shape[last] - start)
    cdef int64_t span = (start + inside - 1) // pieces + 1 - first, before = in_medium(mesh, last, start - 1)
    cdef bint has_before = start or mesh.medium.wraps[last], has_cells = False
    for i in range(1 << last):
        if rows[i] >= 0:
            has_cells |= has_passable(&mesh.medium, rows[i] + first, span if inside else 0)
            has_cells |= has_before and mesh.medium.passable[rows[i] + before] != 0
    if not has_cells:
        return False
    memset(columns, 0, count + 1)
    add_columns(mesh, rows, 1 << last, before, has_before, columns)
    add_columns(mesh, rows, 1 << last, first, span if inside else 0, columns + 1)
    for i in range(inside - 1 if pieces > 1 else 0, 0, -1):
        columns[1 + i] = columns[1 + (start + i) // pieces - first]
    for i in range(count):
        words[i] = blank | largest_group(axes, mesh, columns[i] | <uint32_t>columns[i + 1] << (1 << last))
    return True


cdef inline void survey(Axes *axes, const Mesh *mesh, const Box *box) noexcept nogil:
    cdef int axis, cell, last = count_axes(axes, &mesh.medium) - 1
    cdef int64_t rows[FACE_CORNERS]
    cdef uint64_t *words
    cdef int64_t x, start, count, low, high, width = box.high[last] - box.low[last]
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
            start, count = x * STRETCH, min(width - x * STRETCH, <int64_t>STRETCH)
            words = mesh.words + row.cell + start
            if survey_stretch(axes, mesh, rows, box.low[last] + start, count, words, blank):
                words[0] |= on_surface if start == 0 else 0
                words[count - 1] |= on_surface if start + count == width else 0
        if not next_row(axes, &mesh.grid, box, &row):
            return
