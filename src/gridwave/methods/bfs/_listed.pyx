"""One step of a wave by listed moves. jumps.py says what jumps, links and gates are.

A jump is applied to a bundle of patches at a time, so that each loop is short, has no branch that is hard to
predict, and can be turned into vector code by the compiler.
"""

from libc.stdint cimport uint64_t

from gridwave.grid.intrinsics cimport lowest_bit
from gridwave.methods.bfs._spread cimport follow, gather_offer, is_within
from gridwave.methods.bfs._tiled cimport Tile
from gridwave.methods.bfs._tiling cimport Gate, Jump, Link, Tables


cdef enum:
    BUNDLE = 64


cdef struct Bundle:
    int64_t count
    int64_t tiles[BUNDLE]
    uint64_t bits[BUNDLE]
    uint64_t open_jumps[BUNDLE]


cdef void spread_listed(const Ground *ground, const Patch *front, int64_t count, Fence *to) noexcept nogil:
    cdef const Tables *tables = ground.tables
    cdef Bundle bundle
    cdef uint64_t wanted
    cdef int64_t i
    cdef int word, number
    while count:
        bundle.count = min(count, <int64_t>BUNDLE)
        for word in range(tables.jump_words):
            wanted = 0
            for i in range(bundle.count):
                bundle.tiles[i], bundle.bits[i] = front[i].tile, front[i].bits
                bundle.open_jumps[i] = tables.open_jumps[word * tables.tiles + front[i].tile]
                wanted |= bundle.open_jumps[i]
            while wanted:
                number = lowest_bit(wanted)
                wanted &= wanted - 1
                take_jump(ground.tiles, &bundle, tables.jumps[64 * word + number], number, to)
        front += bundle.count
        count -= bundle.count


cdef inline void take_jump(Tile *tiles, Bundle *bundle, Jump jump, int number, Fence *to) noexcept nogil:
    cdef uint64_t gated[BUNDLE]
    cdef uint64_t moved[BUNDLE]
    cdef Patch offers[BUNDLE]
    cdef const uint64_t *bits = bundle.bits
    cdef int64_t i, k, count = bundle.count, kept = 0, target
    cdef Link link = jump.first[0]
    cdef Fence fence = to[0]
    if jump.leaving.words:
        for i in range(count):
            gated[i] = bits[i] & cells_of(jump.leaving, bundle.tiles[i])
        bits = gated
    for i in range(count):
        moved[i] = follow(&link, bits[i])
    for k in range(1, jump.end - jump.first):
        link = jump.first[k]
        for i in range(count):
            moved[i] |= follow(&link, bits[i])
    for i in range(count):
        target = bundle.tiles[i] + jump.offset
        offers[kept] = Patch(target, moved[i])
        kept += (moved[i] != 0) & (bundle.open_jumps[i] >> number) & is_within(&fence, target)
    if jump.entering.words:
        for i in range(kept):
            offers[i].bits &= cells_of(jump.entering, offers[i].tile)
    for i in range(kept):
        fence.end = gather_offer(tiles, offers[i].tile, offers[i].bits, fence.end)
    to.end = fence.end


cdef inline uint64_t cells_of(Gate gate, int64_t tile) noexcept nogil:
    return gate.words[gate.places[tile]]
