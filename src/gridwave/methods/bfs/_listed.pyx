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
    uint64_t open_from_all  # the jumps that are open from every tile
    bint is_fenced          # whether only some tiles take offers


cdef void spread_listed(const Bitmap *bitmap, const Patch *front, int64_t count, Fence *to) noexcept nogil:
    cdef const Tables *tables = bitmap.tables
    cdef Bundle bundle
    cdef uint64_t from_any, from_all
    cdef int64_t i
    cdef int word, number
    bundle.is_fenced = to.span < <uint64_t>tables.tiles
    while count:
        bundle.count = min(count, <int64_t>BUNDLE)
        for word in range(tables.jump_words):
            from_any, from_all = 0, ~<uint64_t>0
            for i in range(bundle.count):
                bundle.tiles[i], bundle.bits[i] = front[i].tile, front[i].bits
                bundle.open_jumps[i] = tables.open_jumps[word * tables.tiles + front[i].tile]
                from_any |= bundle.open_jumps[i]
                from_all &= bundle.open_jumps[i]
            bundle.open_from_all = from_all
            while from_any:
                number = lowest_bit(from_any)
                from_any &= from_any - 1
                take_jump(bitmap.tiles, &bundle, tables.jumps[64 * word + number], number, to)
        front += bundle.count
        count -= bundle.count


cdef inline void take_jump(Tile *tiles, Bundle *bundle, Jump jump, int number, Fence *to) noexcept nogil:
    cdef uint64_t gated[BUNDLE]
    cdef uint64_t moved[BUNDLE]
    cdef int64_t movers[BUNDLE]  # the places of the patches that have something to offer
    cdef const uint64_t *bits = bundle.bits
    cdef int64_t *end = to.end
    cdef int64_t i, k, count = bundle.count, kept = 0, target
    cdef Link link = jump.first[0]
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
    if not bundle.open_from_all >> number & 1:
        for i in range(count):
            moved[i] &= -(bundle.open_jumps[i] >> number & 1)
    if bundle.is_fenced:
        for i in range(count):
            moved[i] &= -<uint64_t>is_within(to, bundle.tiles[i] + jump.offset)
    for i in range(count):
        movers[kept] = i
        kept += moved[i] != 0
    for k in range(kept):
        i = movers[k]
        target = bundle.tiles[i] + jump.offset
        if jump.entering.words:
            moved[i] &= cells_of(jump.entering, target)
        end = gather_offer(tiles, target, moved[i], end)
    to.end = end


cdef inline uint64_t cells_of(Gate gate, int64_t tile) noexcept nogil:
    return gate.words[gate.places[tile]]
