/* The offers that leave their tile, in a walled tiling, four directions to a vector.
 *
 * Most of them are empty or meet no open cell, and no branch could predict which. So one loop lists the few
 * that count, without a branch, and a second makes them.
 */
#ifndef GRIDWAVE_CROSSINGS_H
#define GRIDWAVE_CROSSINGS_H

#include "gridwave/grid/intrinsics.h"

/* By direction: the cells in `mask` go to the tile `offset` on, their bits rotated by `turn`. */
typedef struct {
    uint64_t mask[8];
    int64_t offset[8], turn[8];
} gw_exits;

#ifdef GW_X86
enum { GW_PATCHES_AT_A_TIME = 128 };

/* Row i is the permutation that moves to the front those of four words whose bits are set in i. */
#define GW_WORDS(a, b, c, d) {2 * a, 2 * a + 1, 2 * b, 2 * b + 1, 2 * c, 2 * c + 1, 2 * d, 2 * d + 1}
static const int32_t gw_to_front[16][8] __attribute__((aligned(32))) = {
    GW_WORDS(0, 0, 0, 0), GW_WORDS(0, 0, 0, 0), GW_WORDS(1, 0, 0, 0), GW_WORDS(0, 1, 0, 0),
    GW_WORDS(2, 0, 0, 0), GW_WORDS(0, 2, 0, 0), GW_WORDS(1, 2, 0, 0), GW_WORDS(0, 1, 2, 0),
    GW_WORDS(3, 0, 0, 0), GW_WORDS(0, 3, 0, 0), GW_WORDS(1, 3, 0, 0), GW_WORDS(0, 1, 3, 0),
    GW_WORDS(2, 3, 0, 0), GW_WORDS(0, 2, 3, 0), GW_WORDS(1, 2, 3, 0), GW_WORDS(0, 1, 2, 3),
};

#define GW_LOAD(words) _mm256_loadu_si256((const __m256i *)(words))
#define GW_STORE(words, vector) _mm256_storeu_si256((__m256i *)(words), vector)

GW_TARGET_AVX2 static inline __attribute__((always_inline)) int64_t *gw_cross_some(
    uint64_t *tiles, const gw_exits *exits, int directions, const uint64_t *front, int64_t count, int64_t *end) {
    int64_t targets[6 * GW_PATCHES_AT_A_TIME + 4], listed = 0;
    uint64_t offers[6 * GW_PATCHES_AT_A_TIME + 4];
    const gw_exits way = *exits;
    for (const uint64_t *patch = front; patch < front + 2 * count; patch += 2) {
        const uint64_t *here = tiles + 2 * patch[0];
        __m256i tile = _mm256_set1_epi64x(patch[0]), bits = _mm256_set1_epi64x(patch[1]);
        for (int d = 0; d < directions; d += 4) {
            const int64_t *to = way.offset + d;
            __m256i open = d + 4 > directions
                ? _mm256_setr_epi64x(here[2 * to[0]], here[2 * to[1]], 0, 0)
                : _mm256_setr_epi64x(here[2 * to[0]], here[2 * to[1]], here[2 * to[2]], here[2 * to[3]]);
            __m256i leaving = bits & GW_LOAD(way.mask + d), turn = GW_LOAD(way.turn + d);
            __m256i offer = (_mm256_sllv_epi64(leaving, turn) | _mm256_srlv_epi64(leaving, 64 - turn)) & open;
            int kept = 15 ^ _mm256_movemask_pd((__m256d)(offer == 0));
            GW_STORE(targets + listed, _mm256_permutevar8x32_epi32(tile + GW_LOAD(to), GW_LOAD(gw_to_front[kept])));
            GW_STORE(offers + listed, _mm256_permutevar8x32_epi32(offer, GW_LOAD(gw_to_front[kept])));
            listed += __builtin_popcount(kept);
        }
    }
    for (int64_t i = 0; i < listed; i++) {
        uint64_t *incoming = tiles + 2 * targets[i] + 1, before = *incoming;
        *incoming = before | offers[i];
        *end = targets[i];
        end += !before;
    }
    return end;
}

/* Offer what leaves `count` patches, append at `end` the tiles that get their first incoming cells, and return
 * the new end. A patch is two words, its tile and its bits; so is a tile, its open and its incoming cells. */
GW_TARGET_AVX2 static inline int64_t *gw_cross_avx2(uint64_t *tiles, const gw_exits *exits, int ndim,
                                                    const uint64_t *front, int64_t count, int64_t *end) {
    for (; count > 0; count -= GW_PATCHES_AT_A_TIME, front += 2 * GW_PATCHES_AT_A_TIME) {
        int64_t some = count < GW_PATCHES_AT_A_TIME ? count : GW_PATCHES_AT_A_TIME;
        end = ndim == 2 ? gw_cross_some(tiles, exits, 4, front, some, end)
                        : gw_cross_some(tiles, exits, 6, front, some, end);
    }
    return end;
}
#else
#define gw_cross_avx2(tiles, exits, ndim, front, count, end) (end) /* the level is never AVX2 */
#endif

#endif
