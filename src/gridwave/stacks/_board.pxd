"""A board is a set of cells of one layer, a bit for each.

Row r is the 16 bits from bit 16 * (r // 4) of word r % 4. Dealing the rows out in this way makes a move
between rows a renaming of words, with no carry from one to the next.
"""

from libc.stdint cimport uint64_t

from gridwave.grid.intrinsics cimport count_bits, reverse_bits


cdef enum:
    MAX_LAYERS = 12
    MAX_SIDE = 16
    MAX_CELLS = MAX_SIDE * MAX_SIDE


cdef struct Board:
    uint64_t a, b, c, d


cdef inline Board no_cells() noexcept nogil:
    return Board(0, 0, 0, 0)


cdef inline Board one_cell(int row, int column) noexcept nogil:
    cdef uint64_t bit = <uint64_t> 1 << (16 * (row >> 2) + column)
    cdef int word = row & 3
    return Board(bit * (word == 0), bit * (word == 1), bit * (word == 2), bit * (word == 3))


cdef inline uint64_t word_of(Board x, int word) noexcept nogil:
    return x.a if word == 0 else x.b if word == 1 else x.c if word == 2 else x.d


cdef inline Board both(Board x, Board y) noexcept nogil:
    return Board(x.a & y.a, x.b & y.b, x.c & y.c, x.d & y.d)


cdef inline Board either(Board x, Board y) noexcept nogil:
    return Board(x.a | y.a, x.b | y.b, x.c | y.c, x.d | y.d)


cdef inline Board without(Board x, Board y) noexcept nogil:
    return Board(x.a & ~y.a, x.b & ~y.b, x.c & ~y.c, x.d & ~y.d)


cdef inline bint has_cells(Board x) noexcept nogil:
    return (x.a | x.b | x.c | x.d) != 0


cdef inline bint overlap(Board x, Board y) noexcept nogil:
    return has_cells(both(x, y))


cdef inline bint within(Board x, Board y) noexcept nogil:
    return not has_cells(without(x, y))


cdef inline bint same(Board x, Board y) noexcept nogil:
    return within(x, y) and within(y, x)


cdef inline int count_cells(Board x) noexcept nogil:
    return count_bits(x.a) + count_bits(x.b) + count_bits(x.c) + count_bits(x.d)


cdef inline Board first_cell(Board x) noexcept nogil:
    if x.a:
        return Board(x.a & (~x.a + 1), 0, 0, 0)
    if x.b:
        return Board(0, x.b & (~x.b + 1), 0, 0)
    if x.c:
        return Board(0, 0, x.c & (~x.c + 1), 0)
    return Board(0, 0, 0, x.d & (~x.d + 1))


cdef inline uint64_t _right(uint64_t rows) noexcept nogil:
    return rows << 1 & 0xfffefffefffefffeULL


cdef inline uint64_t _left(uint64_t rows) noexcept nogil:
    return rows >> 1 & 0x7fff7fff7fff7fffULL


cdef inline Board ahead(Board x) noexcept nogil:
    """The cells one move away, towards the exit."""
    return Board(_right(x.a) | x.d << 16, _right(x.b) | x.a, _right(x.c) | x.b, _right(x.d) | x.c)


cdef inline Board behind(Board x) noexcept nogil:
    """The cells one move away, towards the entrance."""
    return Board(_left(x.a) | x.b, _left(x.b) | x.c, _left(x.c) | x.d, _left(x.d) | x.a >> 16)


cdef inline Board around(Board x) noexcept nogil:
    return either(ahead(x), behind(x))


cdef inline Board flood_ahead(Board cells, Board passable) noexcept nogil:
    """`cells` and all that they reach by moves towards the exit."""
    cdef Board front = cells
    while True:
        front = both(ahead(front), without(passable, cells))
        if not has_cells(front):
            return cells
        cells = either(cells, front)


cdef inline Board flood(Board cells, Board passable) noexcept nogil:
    """`cells` and all that they reach by any moves."""
    cdef Board front = cells
    while True:
        front = both(around(front), without(passable, cells))
        if not has_cells(front):
            return cells
        cells = either(cells, front)


cdef inline Board half_turn(Board x, int side) noexcept nogil:
    """Turn all 16x16 cells, then slide the plate back to the first row and column."""
    cdef int _row, gap = MAX_SIDE - side, shift = 16 * (gap >> 2) + gap
    x = Board(reverse_bits(x.d), reverse_bits(x.c), reverse_bits(x.b), reverse_bits(x.a))
    x = Board(x.a >> shift, x.b >> shift, x.c >> shift, x.d >> shift)
    for _row in range(gap & 3):
        x = Board(x.b, x.c, x.d, x.a >> 16)
    return x
