# The front of a wave, and the two halves of a step.
#
# `spread` offers the neighbours of the front, which gather as their tiles' incoming cells; `claim` then
# makes those the new front. A cell leaves `open` when it is claimed, so it is in one front only, that of
# its distance. A tile is visited only when it has a cell in the front, so the work is linear in the cells.

from libc.stdint cimport int64_t, uint64_t

from gridwave.grid._buffers cimport enlarge
from gridwave.grid._watch cimport need
from gridwave.grid.intrinsics cimport AVX2, count_bits
from gridwave.methods._queues cimport Cells, append
from gridwave.methods.bfs._tiled cimport TiledMask, Tile
from gridwave.methods.bfs._diagonals cimport spread_diagonals
from gridwave.methods.bfs._listed cimport spread_listed
from gridwave.methods.bfs._spread cimport Fence, offer, spread_faces, spread_in_vectors
from gridwave.methods.bfs._tiling cimport Tables, Patch, patch_of


cdef struct Patches:
    Patch *items
    int64_t count
    int64_t room


ctypedef Cells Touched  # the tiles that have incoming cells, each once


ctypedef fused Listing:
    Patches
    Touched


cdef inline bint reserve(TiledMask tiled, Listing *listing, int64_t more) noexcept nogil:
    """Make room for `more` items and a spare one, or stop the watch."""
    cdef int64_t size = listing.count + more + 1
    return need(tiled.watch, enlarge(<void **>&listing.items, &listing.room, size, sizeof(listing.items[0])))


cdef inline void list_incoming(TiledMask tiled, Touched *touched) noexcept nogil:
    """List every tile that has incoming cells, in order."""
    cdef int64_t tile
    for tile in range(tiled.bitmap.tables.tiles):
        if tiled.bitmap.tiles[tile].incoming:
            need(tiled.watch, append(touched, tile))


cdef inline void enter(TiledMask tiled, const int64_t *cells, int64_t count, Touched *touched) noexcept nogil:
    """Offer cells by their flat indices."""
    cdef int64_t *end
    cdef Patch patch
    cdef int64_t i
    for i in range(count):
        if tiled.watch.must_stop(20, 0) or not reserve(tiled, touched, 1):
            return
        patch = patch_of(tiled.bitmap.tables, cells[i])
        end = offer(tiled.bitmap.tiles, patch.tile, patch.bits, touched.items + touched.count)
        touched.count = end - touched.items


cdef inline void spread(
    TiledMask tiled, const Patch *front, int64_t count, Touched *touched, int part, const Fence *only
) noexcept nogil:
    """Offer every neighbour of the front or, unless it is NULL, every one in the range of `only`."""
    cdef const Tables *tables = tiled.bitmap.tables
    cdef Fence fence = only[0] if only else Fence(0, tables.tiles, NULL)
    cdef int64_t batch
    while count:
        batch = min(count, tables.batch)
        if not reserve(tiled, touched, batch * tables.fanout):
            return
        fence.end = touched.items + touched.count
        if tables.jumps:
            spread_listed(&tiled.bitmap, front, batch, &fence)
        elif tables.connectivity > 1:
            spread_diagonals(&tiled.bitmap, front, batch, &fence)
        elif only:
            spread_faces(&tiled.bitmap, front, batch, &fence)
        elif tables.walled and tiled.vector_level >= AVX2:
            fence.end = spread_in_vectors(tables, tiled.bitmap.tiles, front, batch, fence.end)
        else:
            fence.end = spread_faces(&tiled.bitmap, front, batch, fence.end)
        touched.count = fence.end - touched.items
        if tiled.watch.must_stop(batch * tables.work, part):
            return
        front += batch
        count -= batch


cdef inline void claim(TiledMask tiled, Touched *touched, Patches *front) noexcept nogil:
    """Reach the incoming cells, and append them to the front."""
    cdef Tile *tiles = tiled.bitmap.tiles
    cdef const int64_t *listed = touched.items
    cdef int64_t i, tile, count = touched.count
    cdef uint64_t bits
    cdef Patch *end
    touched.count = 0
    if not reserve(tiled, front, count):
        return
    end = front.items + front.count
    front.count += count
    for i in range(count):
        tile = listed[i]
        bits = tiles[tile].incoming
        tiles[tile] = Tile(tiles[tile].open ^ bits, 0)
        end[i] = Patch(tile, bits)


cdef inline int64_t cells_for_progress(TiledMask tiled, const Patch *front, int64_t count) noexcept nogil:
    """Count the cells of a front, or return 0 if progress is not reported."""
    cdef int64_t i, cells = 0
    if tiled.watch.total:
        for i in range(count):
            cells += count_bits(front[i].bits)
    return cells
