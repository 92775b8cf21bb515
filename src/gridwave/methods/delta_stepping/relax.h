/* Relaxing all neighbours of a cell with AVX2, one row of its 3 x ... x 3 block at a time.

   That serves all neighbourhoods in 2-D and 3-D, and faces in 5-D, without slopes or latitude.
   The field's encoding and the entries of a front are described in _share.pxd. */
#ifndef GRIDWAVE_RELAX_H
#define GRIDWAVE_RELAX_H

#include "gridwave/grid/intrinsics.h"
#include "gridwave/methods/delta_stepping/sift.h"
#include "gridwave/methods/step.h"

enum {
    GW_BATCH = 256,   /* the most cells in one call */
    GW_MAX_ROWS = 9,  /* a block has 3, 5 or 9 */
    GW_AHEAD = 16     /* cells between the prefetch of a block and its use */
};

/* A row is four cells side by side on the last axis: three of the block, and one to fill the vector.
   Row 0 holds the centre. */
typedef struct {
    double halves[GW_MAX_ROWS][4];    /* half the length of the step to each cell, or NaN for no step */
    int64_t offsets[3 * GW_MAX_ROWS]; /* from the centre to the cell in a lane, at [3 * row + lane] */
    int shorter[GW_MAX_ROWS][2];      /* the earlier rows that each leave one of a row's axes alone, else 0 */
    int rows;
    int cut_corners;
    gw_layer cost;
    double *field;
    uint32_t *ranks;
} gw_block;

#ifdef GW_X86
#define GW_UNROLL _Pragma("GCC unroll 9")
#define gw_lane_1(row) _mm256_permute4x64_pd(row, 0x55)

/* What the loops are compiled apart for. */
typedef struct {
    int rows, cut_corners, has_ranks, cost_type;
} gw_kind;

GW_INLINE __m256d gw_four(const void *values, int type, int64_t cell) {
    int32_t bytes;
    switch (type) {
    case GW_FLOAT64:
        return _mm256_loadu_pd((const double *)values + cell);
    case GW_FLOAT32:
        return _mm256_cvtps_pd(_mm_loadu_ps((const float *)values + cell));
    case GW_UINT16:
        return _mm256_cvtepi32_pd(_mm_cvtepu16_epi32(_mm_loadu_si64((const uint16_t *)values + cell)));
    case GW_UINT8:
        memcpy(&bytes, (const uint8_t *)values + cell, 4);
        return _mm256_cvtepi32_pd(_mm_cvtepu8_epi32(_mm_cvtsi32_si128(bytes)));
    default:
        return _mm256_set1_pd(1);
    }
}

/* gw_step_time from a cell to each lane of one row. */
GW_INLINE __m256d gw_flat_steps(const gw_block *block, int64_t cell, int r, __m256d half, int type) {
    const void *costs = block->cost.values;
    const __m256d own = _mm256_set1_pd(gw_value((gw_layer){costs, type}, cell));
    return GW_FLAT_TIME(own, gw_four(costs, type, cell + block->offsets[3 * r]), half);
}

/* Both ends, as a row may lie in two cache lines, and the far one is just where the wave has not been. */
GW_INLINE void gw_prefetch_row(const void *values, int size, int64_t first) {
    if (!size) return;
    gw_prefetch((const char *)values + first * size);
    gw_prefetch((const char *)values + (first + 3) * size);
}

GW_INLINE void gw_prefetch_block(const gw_block *block, int64_t entry, gw_kind kind) {
    const int64_t cell = entry & GW_CELL_MASK;
    GW_UNROLL for (int r = 0; r < kind.rows; r++) {
        const int64_t first = cell + block->offsets[3 * r];
        gw_prefetch_row(block->field, sizeof(double), first);
        if (kind.has_ranks) gw_prefetch_row(block->ranks, sizeof(uint32_t), first);
        gw_prefetch_row(block->cost.values, gw_size_of(kind.cost_type), first);
    }
}

typedef struct {
    const int64_t *entries;
    int count;
    uint8_t *ties;  /* for each entry, whether it equals the time of a neighbour with another rank */
    int64_t *joined; /* the end of the entries that join the front */
    __m256i reached;
} gw_batch;

/* Relax one cell. All loads come before all stores, so none waits to learn whether a store overlaps it. */
GW_INLINE void gw_relax_block(const gw_block *block, gw_batch *batch, int i, gw_kind kind) {
    const int64_t cell = batch->entries[i] & GW_CELL_MASK, heir = batch->entries[i] - (GW_CELL_MASK + 1);
    const __m256d sign = _mm256_set1_pd(-0.0), unreached = _mm256_set1_pd(INFINITY);
    double *const centre = block->field + cell;
    uint32_t *const centre_rank = kind.has_ranks ? block->ranks + cell : NULL;
    const __m256d flagged = _mm256_broadcast_sd(centre); /* offers are negative too, as in the front */
    const __m128i rank = _mm_set1_epi32(kind.has_ranks ? (int)*centre_rank : 0);
    __m256d results[GW_MAX_ROWS], boxes[GW_MAX_ROWS], ties = _mm256_setzero_pd();
    __m128i ranks[GW_MAX_ROWS];
    unsigned joining[GW_MAX_ROWS];

    GW_UNROLL for (int r = 0; r < kind.rows; r++) {
        const int64_t offset = block->offsets[3 * r];
        __m256d old = _mm256_loadu_pd(centre + offset);
        const __m256d half = _mm256_loadu_pd(block->halves[r]);
        const __m256d offer = flagged - gw_flat_steps(block, cell, r, half, kind.cost_type);
        const __m256d to_beat = _mm256_or_pd(old, sign);
        __m256d better = _mm256_cmp_pd(offer, to_beat, _CMP_GT_OQ);
        if (!kind.cut_corners) {
            /* A box is its far corner, the middle of that row, and the shorter rows' boxes. */
            __m256d open = _mm256_cmp_pd(old, old, _CMP_ORD_Q);
            open = _mm256_and_pd(open, gw_lane_1(open));
            for (int i = 0; r > 0 && i < 2; i++) open = _mm256_and_pd(open, boxes[block->shorter[r][i]]);
            better = _mm256_and_pd(better, boxes[r] = open);
        }
        results[r] = _mm256_blendv_pd(old, offer, better);
        if (r == 0) results[r] = _mm256_xor_pd(results[r], _mm256_setr_pd(0, -0.0, 0, 0)); /* it leaves */
        joining[r] = _mm256_movemask_pd(_mm256_andnot_pd(old, better));
        if (kind.cost_type != GW_ONES)
            batch->reached -= (__m256i)_mm256_and_pd(better, _mm256_cmp_pd(old, unreached, _CMP_EQ_OQ));
        if (kind.has_ranks) {
            const __m128i old_ranks = _mm_loadu_si128((const __m128i *)(centre_rank + offset));
            const __m256d same = (__m256d)_mm256_cvtepi32_epi64(_mm_cmpeq_epi32(old_ranks, rank));
            const __m256i low_words = _mm256_setr_epi32(0, 2, 4, 6, 0, 0, 0, 0);
            const __m256i taken = _mm256_permutevar8x32_epi32((__m256i)better, low_words);
            ties = _mm256_or_pd(ties, _mm256_andnot_pd(same, _mm256_cmp_pd(offer, to_beat, _CMP_EQ_OQ)));
            ranks[r] = _mm_blendv_epi8(old_ranks, rank, _mm256_castsi256_si128(taken));
        }
    }
    GW_UNROLL for (int r = 0; r < kind.rows; r++) {
        const int64_t offset = block->offsets[3 * r];
        _mm256_storeu_pd(centre + offset, results[r]);
        if (kind.has_ranks) _mm_storeu_si128((__m128i *)(centre_rank + offset), ranks[r]);
    }
    if (kind.has_ranks) batch->ties[i] = (uint8_t)_mm256_movemask_pd(ties);
    /* The lanes that join, for each set of three bits. */
    static const __m256i lanes[8] = {{0}, {0}, {1}, {0, 1}, {2}, {0, 2}, {1, 2}, {0, 1, 2}};
    GW_UNROLL for (int r = 0; r < kind.rows; r++) {
        _mm256_storeu_si256((__m256i *)batch->joined, lanes[joining[r]] + (heir + block->offsets[3 * r]));
        batch->joined += _mm_popcnt_u64(joining[r]);
    }
}

GW_INLINE void gw_relax_batch(const gw_block *restrict block, gw_batch *batch, gw_kind kind) {
    const int count = batch->count;
    for (int i = 0; i < count && i < GW_AHEAD; i++) gw_prefetch_block(block, batch->entries[i], kind);
    for (int i = 0; i < count; i++) {
        if (i + GW_AHEAD < count) gw_prefetch_block(block, batch->entries[i + GW_AHEAD], kind);
        gw_relax_block(block, batch, i, kind);
    }
}

GW_INLINE void gw_relax_shaped(const gw_block *block, gw_batch *batch, int has_ranks, int cost_type) {
#define GW_BATCH_OF(rows, cut) gw_relax_batch(block, batch, (gw_kind){rows, cut, has_ranks, cost_type})
    if (block->rows == 3)
        block->cut_corners ? GW_BATCH_OF(3, 1) : GW_BATCH_OF(3, 0);
    else if (block->rows == 5)
        GW_BATCH_OF(5, 1); /* faces in 3 dimensions, which have no corners */
    else
        block->cut_corners ? GW_BATCH_OF(9, 1) : GW_BATCH_OF(9, 0);
}

GW_INLINE void gw_relax_typed(const gw_block *block, gw_batch *batch, int has_ranks) {
    switch (block->cost.type) {
    case GW_ONES: gw_relax_shaped(block, batch, has_ranks, GW_ONES); break;
    case GW_UINT8: gw_relax_shaped(block, batch, has_ranks, GW_UINT8); break;
    case GW_UINT16: gw_relax_shaped(block, batch, has_ranks, GW_UINT16); break;
    case GW_FLOAT32: gw_relax_shaped(block, batch, has_ranks, GW_FLOAT32); break;
    default: gw_relax_shaped(block, batch, has_ranks, GW_FLOAT64);
    }
}

/* Relax the cells of `entries`, and write those that join the front from `out` on, with up to four words
   of rubbish after them. Returns their end. If steps vary, adds to `reached` those that had no time. */
static GW_TARGET_AVX2 __attribute__((unused)) int64_t *gw_relax_rows(
    const gw_block *restrict block, const int64_t *entries, int count, int64_t *out, int64_t *reached,
    uint8_t *ties) {
    gw_batch batch = {entries, count, ties, out, {0}};
    block->ranks ? gw_relax_typed(block, &batch, 1) : gw_relax_typed(block, &batch, 0);
    *reached += batch.reached[0] + batch.reached[1] + batch.reached[2];
    return batch.joined;
}
#else
/* Never called, as the level is portable. */
#define gw_relax_rows(block, entries, count, out, reached, ties) (memset(ties, 0, GW_BATCH), (out))
#endif

#endif
