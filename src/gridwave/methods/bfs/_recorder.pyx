"""Writing a wave's values into an array.

A front is a diagonal sliver, so writing it cell by cell touches a new cache line each time, and takes
longer than finding it. Instead each tile has 64 stamps of 16 bits, side by side, which two masked stores
fill; one pass at the end turns them into rows. The stamps need no memory of their own where the array is
roomy enough: they live in its front part, and the array is written from the back.
"""

cimport cython
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint16_t, uint64_t, uintptr_t
from libc.stdlib cimport malloc
from libc.string cimport memcpy

from gridwave.grid._buffers cimport Item, address_of
from gridwave.grid.intrinsics cimport AVX2, lowest_bit
from gridwave.methods.bfs._tiled cimport TILES_BETWEEN_CHECKS, Bitmap
from gridwave.methods.bfs._runs cimport TO_GRID, copy_tile, read_stamps_avx2, stamper_for
from gridwave.methods.bfs._tiling cimport Cursor, Tables, advance, inside, origin_of, seek


cdef enum:
    STAMP_BYTES = 128           # for each tile
    MOST_OWN_BYTES = 32 << 20  # past this, do without stamps rather than allocate them


cdef struct Writing:
    void *recorder
    int64_t first
    int64_t end
    int parts


cdef uint16_t[16][4] SPREAD_BITS  # SPREAD_BITS[bits][i] is all ones where bit i is set
for _bits in range(16):
    for _i in range(4):
        SPREAD_BITS[_bits][_i] = 0xffff * (_bits >> _i & 1)


@cython.final
cdef class Recorder(Owner):
    """Fills `array`, which is C-contiguous and of a native integer type, as cells are reached.

    Until `write_out`, values run from `least` to `least + STAMP_VALUES - 1`.
    """

    def __cinit__(self, TiledMask tiled, array, int64_t blank, int64_t least):
        cdef int64_t needed = tiled.bitmap.tables.tiles * STAMP_BYTES + 64
        self.tiled = tiled
        self.array = array
        self.cells = <char *>address_of(array)
        self.itemsize = array.itemsize
        self.blank = blank
        self.least = least
        self.stamper = stamper_for(tiled.vector_level)
        self.own(&self.own_stamps)
        if 5 * needed <= 4 * <int64_t>array.nbytes:
            self.stamps = aligned(self.cells)
        elif needed <= MOST_OWN_BYTES:
            self.own_stamps = malloc(needed)
            if not self.own_stamps:
                raise MemoryError()
            self.stamps = aligned(self.own_stamps)
        else:
            with nogil:  # nothing is reached yet, so this reads no stamp and writes only blanks
                self.write_tiles(0, tiled.bitmap.tables.tiles)
            tiled.watch.check()

    cdef void record(self, const Patch *patches, int64_t count, int64_t value) noexcept nogil:
        if self.stamps:
            self.stamper(self.stamps, <const uint64_t *>patches, count, value - self.least)
        else:
            self.record_steps(patches, &count, 1, value)

    cdef void record_steps(
        self, const Patch *patches, const int64_t *ends, int steps, int64_t value
    ) noexcept nogil:
        cdef const Tables *tables = self.tiled.bitmap.tables
        if self.stamps:
            write_patches(NULL, <int16_t *>self.stamps, patches, ends, steps, value - self.least)
        elif self.itemsize == 4:
            write_patches(tables, <int32_t *>self.cells, patches, ends, steps, value)
        elif self.itemsize == 8:
            write_patches(tables, <int64_t *>self.cells, patches, ends, steps, value)
        elif self.itemsize == 2:
            write_patches(tables, <int16_t *>self.cells, patches, ends, steps, value)
        else:
            write_patches(tables, <int8_t *>self.cells, patches, ends, steps, value)

    cdef void write_out(self) noexcept nogil:
        # A band of tiles fills one stretch of the array.
        cdef const Tables *tables = self.tiled.bitmap.tables
        cdef int64_t band_tiles = tables.band
        cdef int64_t band_bytes = tables.axes[0].side * tables.axes[0].stride * self.itemsize
        cdef int64_t first, end = tables.axes[0].tiles
        while self.stamps and not self.own_stamps:
            # Write the bands that lie past all the stamps that are left. That frees some more.
            first = (<char *>self.stamps - self.cells + end * band_tiles * STAMP_BYTES - 1) // band_bytes + 1
            if first < end:
                self.write_tiles(first * band_tiles, end * band_tiles)
                end = first
            else:
                self.move_stamps(end * band_tiles)
        if self.stamps:
            self.write_tiles(0, end * band_tiles)
        self.stamps = NULL

    cdef void move_stamps(self, int64_t tiles) noexcept nogil:
        """Take the stamps of the first tiles out of the array."""
        self.own_stamps = malloc(tiles * STAMP_BYTES + 64)
        if self.own_stamps:
            self.stamps = <uint16_t *>memcpy(aligned(self.own_stamps), self.stamps, tiles * STAMP_BYTES)
        else:
            self.stamps = NULL
            self.tiled.watch.out_of_memory()

    cdef void write_tiles(self, int64_t first, int64_t end) noexcept nogil:
        cdef Writing writing = Writing(<void *>self, first, end, self.tiled.parts_for(end - first))
        self.tiled.team.run(write_part, &writing, writing.parts)


cdef inline uint16_t *aligned(void *memory) noexcept nogil:
    return <uint16_t *>(<char *>memory + (-<uintptr_t>memory & 63))


cdef inline void write_patches(
    const Tables *tables, Item *cells, const Patch *patches, const int64_t *ends, int steps, int64_t value
) noexcept nogil:
    """Cell by cell, into rows under these tables or, if it is NULL, into 64 items a tile."""
    cdef int64_t i, bit, step = 0, tile = -1, origin = 0
    cdef uint64_t bits
    for i in range(ends[steps - 1]):
        step += i == ends[step]
        if patches[i].tile != tile:
            tile = patches[i].tile
            origin = origin_of(tables, tile) if tables else 64 * tile
        bits = patches[i].bits
        while bits:
            bit = lowest_bit(bits)
            cells[origin + (tables.cell_offset[bit] if tables else bit)] = <Item>(value + step)
            bits &= bits - 1


cdef void write_part(void *context, int part) noexcept nogil:
    cdef const Writing *writing = <Writing *>context
    cdef int64_t first = writing.first + (writing.end - writing.first) * part // writing.parts
    cdef int64_t end = writing.first + (writing.end - writing.first) * (part + 1) // writing.parts
    cdef char *cells = (<Recorder>writing.recorder).cells
    cdef int itemsize = (<Recorder>writing.recorder).itemsize
    if itemsize == 4:
        write_rows(<Recorder>writing.recorder, <int32_t *>cells, first, end, part)
    elif itemsize == 8:
        write_rows(<Recorder>writing.recorder, <int64_t *>cells, first, end, part)
    elif itemsize == 2:
        write_rows(<Recorder>writing.recorder, <int16_t *>cells, first, end, part)
    else:
        write_rows(<Recorder>writing.recorder, <int8_t *>cells, first, end, part)


cdef void write_rows(Recorder recorder, Item *cells, int64_t first, int64_t end, int part) noexcept nogil:
    cdef Bitmap bitmap = recorder.tiled.bitmap
    cdef Item[64] blanks
    cdef Item[64] values
    cdef Cursor cursor
    cdef uint64_t reached
    cdef int64_t tile
    for tile in range(64):
        blanks[tile] = <Item>recorder.blank
    seek(bitmap.tables, &cursor, first)
    for tile in range(first, end):
        if tile % TILES_BETWEEN_CHECKS == 0:
            if recorder.tiled.watch.must_stop(64 * TILES_BETWEEN_CHECKS, part):
                return
        reached = bitmap.passable[tile] ^ bitmap.tiles[tile].open
        if reached:
            read_stamps(recorder, tile, reached, &values[0])
        copy_tile(
            bitmap.tables, &values[0] if reached else &blanks[0], cells + cursor.origin,
            inside(bitmap.tables, cursor.edges), TO_GRID,
        )
        advance(bitmap.tables, &cursor)


cdef inline void read_stamps(Recorder recorder, int64_t tile, uint64_t reached, Item *values) noexcept nogil:
    """The 64 values of a tile. The stamp of a cell that was not reached holds anything."""
    cdef const uint16_t *stamps = recorder.stamps + 64 * tile
    cdef Item least = <Item>recorder.least, blank = <Item>recorder.blank
    cdef int16_t[64] keep
    cdef int i
    if Item is int32_t and recorder.tiled.vector_level >= AVX2:
        read_stamps_avx2(<int32_t *>values, stamps, reached, least, blank)
        return
    for i in range(16):
        memcpy(&keep[4 * i], SPREAD_BITS[reached >> 4 * i & 15], 8)
    for i in range(64):
        values[i] = (<Item>(<uint64_t>least + stamps[i]) & keep[i]) | (blank & ~keep[i])
