"""The tables that turn a step on the grid into masks and rotations of 64-bit tiles."""

cimport cython
from libc.stdint cimport int64_t, uint64_t

from gridwave.grid._buffers cimport address_of
from gridwave.grid.intrinsics cimport lowest_bit

from math import comb

import numpy as np


cdef enum:
    WORK_IN_A_BATCH = 1 << 16


@cython.final
cdef class Tiling:
    """`counts` tiles of `sides` cells along each axis. Nothing changes it once it is in use."""

    def __cinit__(self, hood, sides, counts, bint walled):
        cdef Tables *tables = &self.tables
        cdef int64_t stride = 1
        cdef int axis, direction, bit_stride = 1
        tables.ndim = len(sides)
        tables.connectivity = hood.connectivity
        tables.cut_corners = hood.cut_corners
        tables.walled = walled
        tables.tiles = 1
        for axis in reversed(range(tables.ndim)):
            tables.axes[axis] = Axis(
                hood.shape[axis], stride, counts[axis], tables.tiles, sides[axis], bit_stride, 0, 0, 0
            )
            stride *= tables.axes[axis].length
            bit_stride *= tables.axes[axis].side
            tables.tiles *= tables.axes[axis].tiles
            describe_cells(tables, axis)
            describe_steps(tables, axis, hood.periodic[axis])
        for direction in range(2 * tables.ndim if walled else 0):
            tables.exits.mask[direction] = tables.across[direction][0].mask
            tables.exits.offset[direction] = tables.across[direction][0].offset
            tables.exits.turn[direction] = tables.across[direction][0].turn
        tables.fanout = sum([comb(len(sides), axes) << axes for axes in range(hood.connectivity + 1)])
        tables.work = tables.fanout * (2 if tables.cut_corners else 4 << tables.connectivity)
        tables.batch = 1 + WORK_IN_A_BATCH // tables.work
        tables.band = tables.axes[0].tile_stride

    def set_jumps(self, jumps, open_jumps):
        cdef Tables *tables = &self.tables
        cdef int64_t links = sum([len(given.links) for given in jumps])
        memory = np.zeros((len(jumps) * sizeof(Jump) + links * sizeof(Link)) // 8 + 1, np.uint64)
        cdef Jump *jump = <Jump *>address_of(memory)
        cdef Link *end = <Link *>(jump + len(jumps))
        self.memory = memory, jumps, open_jumps
        tables.jumps, tables.open_jumps = jump, <const uint64_t *>address_of(open_jumps)
        tables.jump_words, tables.fanout, tables.work = len(open_jumps), len(jumps), 2 + min(links, 24)
        tables.batch = 1 + WORK_IN_A_BATCH // (1 + links)
        for given in jumps:
            jump[0] = Jump(0, end, end + len(given.links), as_gate(given.leaving), as_gate(given.entering))
            for axis, tiles in enumerate(given.tiles):
                jump.offset += tiles * tables.axes[axis].tile_stride
            for turn, cells in given.links.items():
                end[0] = Link(cells, jump.offset, turn)
                end += 1
            tables.skips_bands |= abs(given.tiles[0]) > 1
            jump += 1


cdef Gate as_gate(gate) except *:
    if gate is None:
        return Gate(NULL, NULL)
    return Gate(<const uint64_t *>address_of(gate.words), <const Py_ssize_t *>address_of(gate.places))


cdef uint64_t layer(const Axis *along, int64_t x) noexcept:
    """The cells of a tile at coordinate x on this axis."""
    cdef uint64_t cells = 0
    cdef int bit
    for bit in range(64):
        cells |= <uint64_t>(bit // along.bit_stride % along.side == x) << bit
    return cells


cdef void describe_cells(Tables *tables, int axis) noexcept:
    cdef Axis *along = &tables.axes[axis]
    cdef int64_t x, in_last_tile = along.length - (along.tiles - 1) * along.side
    cdef int bit
    for bit in range(64):
        tables.cell_offset[bit] += bit // along.bit_stride % along.side * along.stride
    for x in range(in_last_tile):
        along.rim |= layer(along, x)
    along.first_layer = layer(along, 0)
    along.last_layer = layer(along, (along.length - 1) % along.side)
    if in_last_tile < along.side:
        tables.ragged |= <uint64_t>2 << 2 * axis


cdef Link link(const Axis *along, int64_t start, int64_t end, int64_t tiles) noexcept:
    """From coordinate `start` within a tile to coordinate `end` within the one `tiles` further on."""
    return Link(layer(along, start), tiles * along.tile_stride, (end - start) * along.bit_stride & 63)


cdef void describe_steps(Tables *tables, int axis, bint periodic) noexcept:
    cdef const Axis *along = &tables.axes[axis]
    cdef int down = 2 * axis, up = down + 1
    cdef int64_t top = along.side - 1, last = (along.length - 1) % along.side
    tables.within[down] = Link(~layer(along, 0), 0, -along.bit_stride & 63)
    tables.within[up] = Link(~layer(along, top), 0, along.bit_stride & 63)
    tables.across[down][0] = link(along, 0, top, -1)
    tables.across[up][0] = link(along, top, 0, 1)
    tables.directions |= <uint64_t>3 << down
    if periodic:
        tables.across[down][1] = link(along, 0, last, along.tiles - 1)
        tables.across[up][1] = link(along, last, 0, 1 - along.tiles)
    else:  # the links at the edges stay empty
        tables.closed |= <uint64_t>3 << down
    if along.side > 1:
        tables.can_rise[lowest_bit(along.bit_stride)] = tables.within[up].mask
