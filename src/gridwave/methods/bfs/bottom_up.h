/* The inner loop of a bottom-up step. It is plain C, compiled once for each vector level. */
#ifndef GRIDWAVE_BOTTOM_UP_H
#define GRIDWAVE_BOTTOM_UP_H

#include "gridwave/grid/intrinsics.h"

enum { GW_BUNDLE = 32 };

/* A tile whose edges, under `edge`, equal `at` takes the cells in `mask` from the tile `offset` on, shifted. */
typedef struct {
    uint64_t mask, edge, at;
    int64_t offset;
    unsigned left, right;
} gw_pull;

/* What the tiles of a bundle have in common. */
typedef struct {
    uint64_t edges;   /* those of the first tile */
    uint64_t varying; /* the edges in which some other differs */
    uint64_t open;    /* 0 once no tile has an open cell */
} gw_bundle;

typedef void (*gw_puller)(uint64_t *offers, const uint64_t *front, const uint64_t *edges, const gw_bundle *bundle,
                         const uint64_t *can_rise, const gw_pull *pulls, int count);

#ifdef GW_X86
/* Set offers[i] to the face neighbours of the front in tile i, for one bundle of tiles. */
static inline __attribute__((always_inline)) void gw_pull_bundle(
    uint64_t *offers, const uint64_t *front, const uint64_t *edges, const gw_bundle *bundle,
    const uint64_t *can_rise, const gw_pull *pulls, int count) {
    uint64_t sum[GW_BUNDLE] = {0};
    for (int bit = 0; bit < 6; bit++)
        for (int i = 0; i < GW_BUNDLE; i++)
            sum[i] |= (front[i] & can_rise[bit]) << (1 << bit) | (front[i] >> (1 << bit) & can_rise[bit]);
    for (const gw_pull *pull = pulls; pull < pulls + count; pull++) {
        const uint64_t *from = front + pull->offset;
        if (bundle->varying & pull->edge) {
            for (int i = 0; i < GW_BUNDLE; i++) {
                uint64_t moved = from[i] << pull->left >> pull->right & pull->mask;
                sum[i] |= (edges[i] & pull->edge) == pull->at ? moved : 0;
            }
        } else if ((bundle->edges & pull->edge) == pull->at) {
            for (int i = 0; i < GW_BUNDLE; i++) sum[i] |= from[i] << pull->left >> pull->right & pull->mask;
        }
    }
    for (int i = 0; i < GW_BUNDLE; i++) offers[i] = sum[i];
}

#define GW_PULLER(name, target)                                                                               \
    target static void name(uint64_t *offers, const uint64_t *front, const uint64_t *edges,                 \
                            const gw_bundle *bundle, const uint64_t *can_rise, const gw_pull *pulls, int count) { \
        gw_pull_bundle(offers, front, edges, bundle, can_rise, pulls, count);                                 \
    }
GW_PULLER(gw_pull_avx2, GW_TARGET_AVX2)
GW_PULLER(gw_pull_avx512, GW_TARGET_AVX512)
#endif

/* NULL where there are no wide vectors, without which pulling is slower than spreading. */
static inline gw_puller gw_puller_for(int level) {
#ifdef GW_X86
    if (level == GW_AVX512) return gw_pull_avx512;
    if (level == GW_AVX2) return gw_pull_avx2;
#endif
    (void)level;
    return 0;
}

#endif
