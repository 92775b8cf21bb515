"""The way back from a cell to a source: a search by weighted A* (Pohl, 1970) over the cells' Steiner points.

A node is a point and the cell that was crossed to get there. The field tells how long the rest of the way is,
so the search keeps close to the best way. The smaller the weight of that estimate, the wider it spreads.
"""

cimport cython
from libc.math cimport INFINITY, fabs
from libc.stdint cimport int64_t, uint32_t, uint8_t

from gridwave.grid._buffers cimport address_of
from gridwave.grid._lattice cimport Lattice
from gridwave.grid._owner cimport Owner
from gridwave.grid._watch cimport Watch, need
from gridwave.methods._queues cimport Heap, Keyed, pop, push
from gridwave.methods.astar._pages cimport PAGE_CELLS, Page, Pages, free_pages, page_of
from gridwave.methods.fast_marching._medium cimport (
    MAX_AXES, Many, Medium, Place, cost_of, describe, finite, is_beside_jump, joined_neighbour, locate,
    neighbour, shifted
)
from gridwave.methods.fast_marching._points cimport Link, Points, describe_points, lengths_from

import numpy as np

cdef Many *axes = NULL


cdef enum:
    EXPANDED = 0x10000  # a flag above a node's move


@cython.final
cdef class Search(Owner):
    cdef Medium medium
    cdef Points points
    cdef Watch watch
    cdef const double *times
    cdef const uint32_t *ranks  # or NULL
    cdef const int64_t[::1] sources
    cdef int64_t goal
    cdef double weight, least_side
    # A node's number is cell * (points.count + 1) + point, where the last point is the centre. Its page holds
    # its time from the goal; as `steps`, the move into its cell; and as `move`, the
    # point that the way passed before.
    cdef Pages pages
    cdef Heap heap
    cdef uint8_t *is_joined

    def __dealloc__(self):
        free_pages(&self.pages)

    cdef bint is_source(self, int64_t cell) noexcept nogil:
        cdef int64_t low = 0, high = self.sources.shape[0] - 1, middle
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if self.sources[middle] < cell else (low, middle)
        return self.sources[low] == cell

    cdef bint is_known(self, int64_t cell) noexcept nogil:
        """Whether the field has a time for a cell, from a source with the goal's label."""
        if cell < 0 or not self.medium.passable[cell] or self.times[cell] == INFINITY:
            return False
        if self.ranks and self.ranks[cell] != self.ranks[self.goal]:
            return False
        return self.times[cell] > 0 or cost_of(&self.medium, cell) == 0 or self.is_source(cell)

    cdef void find_rises(self, int64_t cell, double *rises) noexcept nogil:
        """How much the time grows over one cell toward each face. Beside a jump, assume the steepest fall."""
        cdef double cost = cost_of(&self.medium, cell)
        cdef int face, side
        cdef int64_t other
        cdef Place place
        cdef bint is_even = not is_beside_jump(&self.medium, cell)
        locate(axes, &self.medium, cell, &place)
        for face in range(2 * self.medium.ndim):
            rises[face] = -cost * self.medium.side[face >> 1]
            for side in range(2 * is_even):
                other = neighbour(&self.medium, &place, face ^ side)
                if self.is_known(other):
                    rises[face] = (1 - 2 * side) * (self.times[other] - self.times[cell])
                    break
                if other >= 0 and self.medium.passable[other]:
                    break

    cdef void cross(
        self, int64_t cell, int entry, double time, double rest, int move, int last
    ) noexcept nogil:
        """Offer a way from a point of a cell to its other points. `rest` is the estimate at that point."""
        cdef const Points *points = &self.points
        cdef const double *lengths = lengths_from(points, entry)
        cdef double cost = cost_of(&self.medium, cell), offer, best, estimate = rest, offset
        cdef double rises[2 * MAX_AXES]
        cdef bint is_known = self.is_known(cell)
        cdef bint is_end = is_known and self.times[cell] == 0 and self.is_source(cell)
        cdef int64_t node, point
        cdef int axis
        cdef Page *page
        self.find_rises(cell, rises)
        for point in range(points.count + is_end):
            node, offer = cell * (points.count + 1) + point, finite(time + cost * lengths[point])
            page = page_of(&self.pages, node)
            if not need(self.watch, page != NULL):
                return
            best = page.time[node % PAGE_CELLS]
            if best < INFINITY and page.steps[node % PAGE_CELLS] & EXPANDED:  # It needs a real gain.
                best = best * (1 - 1e-9) - 0.1 * cost * self.least_side
            if not offer < best:
                continue
            if is_known:
                estimate = 0
                for axis in range(self.medium.ndim if point < points.count else 0):
                    offset = points.offsets[point * self.medium.ndim + axis]
                    estimate += fabs(offset) * rises[2 * axis + (offset > 0)]
                estimate = self.times[cell] + max(estimate, -cost * lengths_from(points, point)[points.count])
                estimate = max(estimate, 0)
            page.time[node % PAGE_CELLS] = offer
            page.steps[node % PAGE_CELLS], page.move[node % PAGE_CELLS] = move, last
            need(self.watch, push(&self.heap, finite(offer + self.weight * estimate), node))

    cdef int64_t run(self, double most) noexcept nogil:
        """The node of the source's centre, or -1 if the search was stopped or has expanded `most` nodes."""
        cdef const Points *points = &self.points
        cdef int64_t other
        cdef int point, number
        cdef double time, rest
        cdef Keyed item
        cdef Page *page
        cdef Place place
        cdef Link link
        self.cross(self.goal, points.count, 0, 0, 0, points.count)
        while self.heap.count and most > 0 and not self.watch.must_stop(30 * points.count, 0):
            item = pop(&self.heap)
            page, point = page_of(&self.pages, item.cell), item.cell % (points.count + 1)
            if point == points.count:
                return item.cell
            if not page or page.steps[item.cell % PAGE_CELLS] & EXPANDED:
                continue
            time = page.time[item.cell % PAGE_CELLS]
            page.steps[item.cell % PAGE_CELLS] |= EXPANDED
            most -= 1
            rest = max(item.key - time, 0) / self.weight
            locate(axes, &self.medium, item.cell // (points.count + 1), &place)
            for number in range(points.first_links[point], points.first_links[point + 1]):
                link = points.links[number]
                other = joined_neighbour(&self.medium, &place, link.move, self.is_joined)
                if other >= 0:
                    self.cross(other, link.point, time, rest, link.move, point)
        return -1

    cdef list chain(self, int64_t node):
        cdef int64_t cell = node // (self.points.count + 1)
        cdef int axis, change, move, point = node % (self.points.count + 1), last
        cdef Page *page
        cdef Place place
        rows = []
        while True:
            node = cell * (self.points.count + 1) + point
            page = page_of(&self.pages, node)
            if not page:
                raise MemoryError
            move, last = page.steps[node % PAGE_CELLS] & ~EXPANDED, page.move[node % PAGE_CELLS]
            rows.append((cell, move, point % self.points.count))
            if last == self.points.count:
                return rows
            locate(axes, &self.medium, cell, &place)
            for axis in range(self.medium.ndim):
                change = self.medium.moves[move].change[axis]
                cell = shifted(&self.medium, cell, axis, place.index[axis], -change)
            point = last


def search(terrain, Lattice gates, points, sources, field, int64_t goal, double weight, double most):
    """A row for each cell of the way from a source to `goal`, or None if `most` nodes do not find one.

    A row holds the cell, the move to it from the next, and the number of the point where the way enters it.
    """
    cdef Search search = Search()
    describe(&search.medium, terrain, gates)
    describe_points(&search.points, points)
    search.watch, search.sources, search.goal = Watch(None), sources, goal
    search.weight, search.least_side = weight, min(terrain.spacing)
    search.times = <double *>address_of(field.times)
    search.ranks = NULL if field.ranks is None else <uint32_t *>address_of(field.ranks)
    search.is_joined = <uint8_t *>search.allocate(gates.count, 1)
    search.own(&search.heap.items)
    cdef int64_t end
    with nogil:
        end = search.run(most)
    search.watch.check()
    return None if end < 0 else np.array(search.chain(end), np.int64)
