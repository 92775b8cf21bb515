"""A Terrain as the kernels read it: the graph whose nodes are its cells, and whose edges are its steps."""

cimport cython
from libc.math cimport INFINITY, NAN
from libc.stdint cimport int64_t, uint8_t, uint16_t

from gridwave.grid._buffers cimport address_of
from gridwave.grid._lattice cimport Move, edges_of, find_neighbours

import numpy as np

from gridwave.grid.neighbourhood import lattice_of

ctypedef fused Value:
    uint8_t
    uint16_t
    float
    double

cdef enum:
    RUN = 128  # cells whose values are looked over together

LAYER_TYPES = {"B": UINT8, "H": UINT16, "f": FLOAT32, "d": FLOAT64}


@cython.final
cdef class Graph(Owner):
    """Nothing changes it once it is built, so calls and threads may share one."""

    def __init__(self, terrain):
        hood, lengths, slopes = terrain.hood, terrain.lengths, terrain.slopes
        cdef double least = terrain.least_cost, greatest = terrain.greatest_cost
        self.arrays = [terrain.passable, terrain.cost, lengths, slopes]
        self.lattice = Lattice(hood) if hood.listed else lattice_of(hood)  # A cache would keep the masks.
        self.connectivity = hood.connectivity
        self.open = <const uint8_t *>address_of(terrain.passable)
        self.opposite = self.steps.opposite = <const int *>address_of(lengths.opposite)
        self.steps.cost = as_layer(terrain.cost)
        self.steps.halves = <const double *>address_of(lengths.halves)
        self.steps.bands, self.steps.moves = lengths.halves.shape
        self.steps.band_stride = self.lattice.stride[<int>lengths.band_axis]
        if hood.is_sixteen:
            self.steps.knights = describe_knights(self.lattice, self.knights)
        self.cheapest = (least + least) * (lengths.shortest / 2)
        self.steps.reversed = terrain.is_reversed
        if slopes is not None:
            if slopes.factors is None:
                self.steps.elevation = as_layer(slopes.elevation)
            else:
                self.steps.factors = <const double *>address_of(slopes.factors)
            least, greatest = least * slopes.least, greatest * slopes.greatest
            self.cheapest *= slopes.least
        for axis, side in enumerate(lengths.sides):
            self.sides[axis] = side
        self.pace = least * lengths.shrinkage
        self.is_even = terrain.is_regular and least == greatest > 0
        # The square roots of 1, 2, 3 and 5 have no common measure, but those of 1 and 4 do.
        self.is_uniform = self.is_even and len(set(lengths.sides)) == 1 and self.connectivity < 4
        if hood.listed:
            self.steps.listed = describe_listed(self, hood.listed)
            self.is_even = least == greatest and self.cheapest > 0
        if hood.listed or lengths.face:
            self.face = lengths.face
            self.is_uniform = self.is_even and lengths.shortest == lengths.longest
        self.may_overflow = (
            max(greatest, terrain.greatest_cost) * max(lengths.longest, 1.0) * self.lattice.size > 1e300
        )

    def with_crossed(self, const int64_t[::1] ends):
        """The flat cells of a 16-way route, given the ends of its moves.

        Several moves may join two cells of a narrow grid that wraps, and then the quickest is meant.
        """
        route = np.empty(3 * ends.shape[0], np.int64)
        cdef int64_t[::1] cells = route
        cdef int64_t found[16]
        cdef int64_t i, lead, count = 1
        cdef double least, time
        cdef int move, best
        cells[0] = ends[0]
        for i in range(1, ends.shape[0]):
            if not edges_of(self.lattice, ends[i - 1]):  # Only one move then has the right offset.
                lead = 0
                for move in range(8):
                    lead += self.knights[move].lead * (self.knights[move].offset == ends[i] - ends[i - 1])
                cells[count], cells[count + 1] = ends[i - 1] + lead, ends[i] - lead
                count += 1 + 2 * (lead != 0)
                cells[count - 1] = ends[i]
                continue
            find_neighbours(self.lattice, self.open, ends[i - 1], found)
            least, best = INFINITY, 0
            for move in range(16):
                if found[move] == ends[i]:
                    time = step_time(&self.steps, ends[i - 1], ends[i], move)
                    least, best = (time, move) if time < least else (least, best)
            if best >= FIRST_KNIGHT:
                cells[count] = found[self.lattice.moves[best].shorter[0]]
                cells[count + 1] = found[self.lattice.moves[best].shorter[1]]
                count += 2
            cells[count] = ends[i]
            count += 1
        return route[:count]


cdef const Knight *describe_knights(Lattice lattice, Knight *knights) noexcept:
    cdef const Move *move
    cdef int i
    for i in range(8):
        move = &lattice.moves[FIRST_KNIGHT + i]
        knights[i].offset, knights[i].lead = move.offset, lattice.moves[move.shorter[0]].offset
        knights[i].span = lattice.size if abs(move.change[0]) == 2 else lattice.shape[1]
    return knights


cdef const Listed *describe_listed(Graph graph, table) except NULL:
    cdef Listed *listed = <Listed *>graph.allocate(graph.lattice.count, sizeof(Listed))
    cdef int move
    for move in range(graph.lattice.onward):
        listed[move].cost, listed[graph.opposite[move]].cost = table.costs[move], NAN
        listed[move].leaving = describe_mask(graph, table.leaving[move])
        listed[move].entering = describe_mask(graph, table.entering[move])
    return listed


cdef const Mask *describe_mask(Graph graph, values) except? NULL:
    if values is None:
        return NULL
    cdef Mask *mask = <Mask *>graph.allocate(1, sizeof(Mask))
    cdef int axis
    graph.arrays.append(values)
    mask.values = <const uint8_t *>address_of(values)
    for axis in reversed(range(graph.lattice.ndim)):
        if values.shape[axis] == 1:
            continue
        if axis == graph.lattice.ndim - 1 or values.shape[axis + 1] == 1:
            mask.runs[mask.count] = Run(graph.lattice.stride[axis], 1, values.strides[axis])
            mask.count += 1
        mask.runs[mask.count - 1].cells *= graph.lattice.shape[axis] if axis else 0
    return mask


cdef Layer as_layer(values) except *:
    if values is None:
        return Layer(NULL, 0)
    return Layer(address_of(values), LAYER_TYPES[values.dtype.char])


def coordinates(const int64_t[::1] cells, tuple shape):
    """The coordinates of a route's flat cells, a row for each."""
    cdef int ndim = len(shape), axis
    found = np.empty((cells.shape[0], ndim), np.int64)
    cdef int64_t *rows = <int64_t *>address_of(found)
    cdef int64_t i, side, cell, rest
    cdef double inverse
    for i in range(cells.shape[0] if ndim else 0):
        rows[i * ndim] = cells[i]
    for axis in range(ndim - 1, 0, -1):
        side = shape[axis]
        inverse = 1.0 / side
        for i in range(cells.shape[0]):
            cell = rows[i * ndim]
            rest = <int64_t>((cell + 0.5) * inverse)  # It is exact below 2^50, and quicker than a division.
            rows[i * ndim], rows[i * ndim + axis] = rest, cell - rest * side
    return found


def value_range(const Value[::1] values, const uint8_t[::1] passable):
    """The least and the greatest value of a passable cell. The least is -inf if any is NaN."""
    cdef double least = INFINITY, greatest = -INFINITY, value
    cdef int64_t run, cell, count
    with nogil:
        for run in range((values.shape[0] + RUN - 1) // RUN):
            count = min(<int64_t>RUN, values.shape[0] - run * RUN)
            if least <= greatest and all_within(&values[run * RUN], count, <Value>least, <Value>greatest):
                continue
            for cell in range(run * RUN, run * RUN + count):
                value = values[cell]
                # One test that nearly always fails, so the walls' pattern costs no wrong guesses.
                if (passable[cell] != 0) & ((value >= least) & (value <= greatest) == 0):
                    least = min(least, value) if value == value else -INFINITY
                    greatest = max(greatest, value)
    return least, greatest


cdef inline bint all_within(const Value *values, int64_t count, Value least, Value greatest) noexcept nogil:
    """In a form that compilers turn into vector code."""
    cdef Value strays = 0
    cdef int64_t i
    for i in range(count):
        strays = strays if (values[i] >= least) & (values[i] <= greatest) else 1
    return strays == 0
