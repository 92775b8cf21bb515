# The Steiner points of a cell, as the kernels read them. points.py has a diagram, and says what each array
# is.

from libc.stdint cimport int64_t

from gridwave.grid._buffers cimport address_of


cdef struct Link:
    int move
    int point


cdef struct Points:
    int count
    int own_count  # the points that a vertex owns
    const double *offsets
    const double *lengths
    const int *first_points
    const int *slots
    const int *sharers
    const int *numbers
    const int *first_links
    const Link *links


cdef inline int describe_points(Points *points, object table) except -1:
    """The caller keeps the table alive."""
    points.count, points.own_count = len(table.offsets), len(table.sharers)
    points.offsets, points.lengths = <double *>address_of(table.offsets), <double *>address_of(table.lengths)
    points.first_points, points.slots = <int *>address_of(table.first_points), <int *>address_of(table.slots)
    points.sharers, points.numbers = <int *>address_of(table.sharers), <int *>address_of(table.numbers)
    points.first_links, points.links = <int *>address_of(table.first_links), <Link *>address_of(table.links)
    return 0


cdef inline const double *lengths_from(const Points *points, int64_t point) noexcept nogil:
    """The lengths from a point to each point of its cell, and lastly to the centre."""
    return points.lengths + point * (points.count + 1)
