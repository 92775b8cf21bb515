"""A mask, packed into tiles."""

cimport cython
from libc.stdint cimport int8_t, int64_t, uint8_t, uint64_t
from libc.string cimport memset

from gridwave.grid._buffers cimport address_of
from gridwave.grid.intrinsics cimport count_bits
from gridwave.methods.bfs._runs cimport FROM_GRID, copy_tile, nonzero_bits
from gridwave.methods.bfs._tiling cimport Cursor, advance, inside, seek

import numpy as np

from gridwave.grid._cpu import vector_level


cdef enum:
    TILES_WORTH_A_THREAD = 8192
    SPARE_EDGES = 64  # a bottom-up step reads the edges of a whole bundle, past the last tile


cdef struct Packing:
    void *tiled
    int8_t *passable
    int8_t *sources  # or NULL
    int parts


@cython.final
cdef class TiledMask:
    """The open cells of `passable`, with those of the mask `sources` incoming. Both are C-contiguous."""

    def __cinit__(self, Tiling tiling, passable, sources, int workers, progress):
        cdef const Tables *tables = &tiling.tables
        cdef int64_t tile, guard = tables.band if tables.walled else 0
        cdef Packing packing
        self.tiling = tiling
        self.watch = Watch(progress)
        self.team = Team(workers, self.watch)
        self.vector_level = vector_level()

        words = 3 * tables.tiles + (4 * guard if tables.walled else tables.tiles + SPARE_EDGES)
        self.memory = np.empty(words, np.uint64)
        self.bitmap.tables = tables
        self.bitmap.tiles = <Tile *>address_of(self.memory) + guard
        self.bitmap.passable = <uint64_t *>(self.bitmap.tiles + tables.tiles + guard)
        self.bitmap.edges = NULL if tables.walled else self.bitmap.passable + tables.tiles

        packing.tiled = <void *>self
        packing.passable = <int8_t *>address_of(passable)
        packing.sources = NULL if sources is None else <int8_t *>address_of(sources)
        packing.parts = self.parts_for(tables.tiles)
        with nogil:
            memset(self.bitmap.tiles - guard, 0, guard * sizeof(Tile))
            memset(self.bitmap.tiles + tables.tiles, 0, guard * sizeof(Tile))
            self.team.run(pack_part, &packing, packing.parts)
        self.watch.check()
        if progress is not None:
            for tile in range(tables.tiles):
                self.watch.total += count_bits(self.bitmap.passable[tile])

    cdef int parts_for(self, int64_t tiles) noexcept nogil:
        """Into how many parts to split a pass over this many tiles."""
        return max(1, min(self.team.size, tiles // TILES_WORTH_A_THREAD))

    def all_reached(self):
        cdef int64_t tile
        for tile in range(self.bitmap.tables.tiles):
            if self.bitmap.tiles[tile].open:
                return False
        return True


cdef void pack_part(void *context, int part) noexcept nogil:
    cdef const Packing *packing = <Packing *>context
    cdef Bitmap bitmap = (<TiledMask>packing.tiled).bitmap
    cdef const Tables *tables = bitmap.tables
    cdef int level = (<TiledMask>packing.tiled).vector_level
    cdef int64_t tile, first = tables.tiles * part // packing.parts
    cdef uint64_t cells, passable, sources = 0
    cdef uint8_t[64] packed
    cdef Cursor cursor
    memset(packed, 0, 64)
    seek(tables, &cursor, first)
    for tile in range(first, tables.tiles * (part + 1) // packing.parts):
        if tile % TILES_BETWEEN_CHECKS == 0:
            if (<TiledMask>packing.tiled).watch.must_stop(32 * TILES_BETWEEN_CHECKS, part):
                return
        cells = inside(tables, cursor.edges)
        copy_tile(tables, <int8_t *>packed, packing.passable + cursor.origin, cells, FROM_GRID)
        passable = nonzero_bits(packed, level) & cells
        if packing.sources:
            copy_tile(tables, <int8_t *>packed, packing.sources + cursor.origin, cells, FROM_GRID)
            sources = nonzero_bits(packed, level)
        bitmap.tiles[tile] = Tile(passable, passable & sources)
        bitmap.passable[tile] = passable
        if bitmap.edges:
            bitmap.edges[tile] = cursor.edges
        advance(tables, &cursor)
