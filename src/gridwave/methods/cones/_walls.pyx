"""Pack a mask into bits, and find its convex corners a word at a time."""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t

from gridwave.grid._buffers cimport address_of
from gridwave.grid.intrinsics cimport count_bits, lowest_bit, reverse_bits

import numpy as np


cdef struct Place:
    double y, x


cdef void add_border(const Plane *plane, uint64_t *rows) noexcept nogil:
    """Turn rows of free cells into rows of walls, moved along by one cell, and write them backwards too."""
    cdef int64_t row, i, words = plane.stride // 64
    cdef uint64_t *mirrored = rows + (plane.height + 2) * words
    cdef uint64_t carry, free
    for row in range(plane.height + 2):
        carry = 0
        for i in range(words):
            free = rows[row * words + i]
            rows[row * words + i], carry = ~(free << 1 | carry), free >> 63
            mirrored[(row + 1) * words - 1 - i] = reverse_bits(rows[row * words + i])


cdef int64_t find_corners(const Plane *plane, const uint64_t *walls, uint64_t *corners) noexcept nogil:
    """A corner has one wall among its four cells or, if a way may squeeze, two that are opposite."""
    cdef int64_t i, count = 0, words = plane.stride // 64
    cdef uint64_t above, below, above_left, below_left, bits
    for i in range(words, (plane.height + 2) * words):
        above, below = walls[i - words], walls[i]
        # The word before a row's first is the last of another row, which ends in wall, as the border does.
        above_left = above << 1 | (walls[i - words - 1] >> 63 if i > words else 1)
        below_left = below << 1 | walls[i - 1] >> 63
        bits = (above_left | below) ^ (above | below_left)
        if not plane.squeeze:
            bits &= ~(above_left & below | above & below_left)
        corners[2 * i], corners[2 * i + 1] = bits, count
        count += count_bits(bits)
    return count


@cython.final
cdef class Walls:
    """All that the kernels know of a plane. It never changes, so threads may share it."""

    def __init__(self, passable, double size_y, double size_x, bint squeeze):
        cdef Plane *plane = &self.plane
        plane.height, plane.width = passable.shape
        plane.stride = (plane.width + 2 + 63) // 64 * 64
        plane.shift = (2 * int(plane.width) + 3).bit_length()
        plane.squeeze, plane.half_y, plane.half_x = squeeze, size_y / 2, size_x / 2

        rows = plane.height + 2
        bits = np.zeros((2 * rows + 1, plane.stride // 8), np.uint8)  # a window may reach past the last row
        bits[1:rows - 1, :(plane.width + 7) // 8] = np.packbits(passable, axis=1, bitorder="little")
        self.arrays = bits, np.zeros((rows * plane.stride // 64, 2), np.uint64)
        cdef uint64_t *walls = <uint64_t *>address_of(bits)
        cdef uint64_t *corners = <uint64_t *>address_of(self.arrays[1])
        plane.walls, plane.corners = <uint8_t *>walls, corners
        with nogil:
            add_border(plane, walls)
            self.corner_count = find_corners(plane, walls, corners)

    def corners(self):
        """The point of each corner, by its number."""
        cdef const Plane *plane = &self.plane
        cdef Point[::1] points = np.empty(self.corner_count, np.uint32)
        cdef int64_t i, bit, count = 0
        cdef uint64_t bits
        with nogil:
            for i in range((plane.height + 2) * plane.stride // 64):
                bits = plane.corners[2 * i]
                while bits:
                    bit = 64 * i + lowest_bit(bits)
                    points[count] = point_at(plane, 2 * (bit // plane.stride), 2 * (bit % plane.stride))
                    bits, count = bits & (bits - 1), count + 1
        return points.base

    def cells_beside(self, const Point[::1] corners):
        """A free cell at each corner. Of the two cells below a convex corner, at most one is a wall."""
        cdef int64_t[::1] cells = np.empty(len(corners), np.int64)
        cdef int64_t k, y, x
        for k in range(corners.shape[0]):
            y, x = y_of(&self.plane, corners[k]), x_of(&self.plane, corners[k])
            cells[k] = cell_of(&self.plane, y, x - 2 * is_wall(&self.plane, y, x))
        return cells.base

    cdef object polyline(self, const int64_t *points, int64_t count):
        """Points that are given last first, in cell coordinates, less those where the way goes straight."""
        line = np.empty((count, 2))
        cdef Place *places = <Place *>address_of(line)
        cdef Place here, last, before
        cdef int64_t i, kept = 0
        cdef Point point
        for i in reversed(range(count)):
            point = <Point>points[i]
            here = Place(0.5 * y_of(&self.plane, point) - 1.5, 0.5 * x_of(&self.plane, point) - 1.5)
            if kept == 1:
                kept -= point == points[i + 1]
            elif kept:
                last, before = places[kept - 1], places[kept - 2]
                kept -= (here.y - last.y) * (here.x - before.x) == (here.x - last.x) * (here.y - before.y)
            places[kept] = here
            kept += 1
        return line[:kept]

    cdef object trace(self, const Arrival *arrivals, Point last, Point end):
        """The polyline from a centre, through the parents of `last`, to `last` and on to `end`."""
        points = [end, last]
        while not is_centre(last):
            last = arrivals[number_of(&self.plane, last)].parent
            points.append(last)
        points = np.array(points, np.int64)
        return self.polyline(<int64_t *>address_of(points), len(points))
