"""One pass of the Euclidean distance transform (Felzenszwalb and Huttenlocher, Theory of Computing 8, 2012).

Before the pass, each cell holds its squared distance to the nearest cell of another label, looking only
along the axes that are done. A cell at x on a line offers the parabola (side * (y - x))^2 + value[x] to
every y, and the pass gives each cell the lowest offer, in time that is linear in the line.

    labels   0  7  7  7  7  3  3
                [---run---]
    walls    ^              ^        Each offers a parabola whose vertex is 0.

A run of one label is treated alone. Whatever lies beyond its two walls is farther away than they are.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int64_t

from gridwave.grid._buffers cimport Item

import numpy as np


# The parabolas that are lowest somewhere, from left to right.
cdef struct Envelope:
    double *vertices
    double *heights
    double *starts  # where each becomes the lowest
    int64_t count


cdef inline void add(Envelope *envelope, double vertex, double height) noexcept nogil:
    """Add a parabola to the right of all others, and drop those that it hides."""
    cdef double start = -INFINITY, other
    cdef int64_t last
    while envelope.count:
        last = envelope.count - 1
        other = envelope.vertices[last]
        start = ((height - envelope.heights[last]) / (vertex - other) + vertex + other) / 2
        if start > envelope.starts[last]:
            break
        envelope.count -= 1
        start = -INFINITY
    envelope.vertices[envelope.count] = vertex
    envelope.heights[envelope.count] = height
    envelope.starts[envelope.count] = start
    envelope.count += 1


def lower_lines(double[:, :, :] squares, const Item[:, :, :] labels, double side):
    """Do the pass along the middle axis. Cells of label 0 hold 0, and keep it."""
    cdef int64_t length = squares.shape[1], outer, inner, first, end, x, lowest
    cdef double[:, ::1] room = np.empty((3, length + 2))
    cdef Envelope envelope = Envelope(&room[0, 0], &room[1, 0], &room[2, 0], 0)
    cdef double gap
    with nogil:
        for outer in range(squares.shape[0]):
            for inner in range(squares.shape[2]):
                end = 0
                while end < length:
                    first = end
                    while end < length and labels[outer, end, inner] == labels[outer, first, inner]:
                        end += 1
                    if labels[outer, first, inner] == 0:
                        continue
                    envelope.count = 0
                    if first > 0:
                        add(&envelope, side * (first - 1), 0)
                    for x in range(first, end):
                        if squares[outer, x, inner] < INFINITY:
                            add(&envelope, side * x, squares[outer, x, inner])
                    if end < length:
                        add(&envelope, side * end, 0)
                    lowest = 0
                    for x in range(first, end if envelope.count else first):
                        while lowest + 1 < envelope.count and envelope.starts[lowest + 1] < side * x:
                            lowest += 1
                        gap = side * x - envelope.vertices[lowest]
                        squares[outer, x, inner] = gap * gap + envelope.heights[lowest]
