/* Sending the entries of a front their ways, by their times.

   Whether a cell is ready or waits a round is more than a branch predictor can guess, so each entry is
   written to every list and counted in one. Each list needs room for three more than it gets. */
#ifndef GRIDWAVE_SIFT_H
#define GRIDWAVE_SIFT_H

#include <math.h>

#include "gridwave/grid/intrinsics.h"

enum { GW_CELL_BITS = 56 };
#define GW_CELL_MASK (((int64_t)1 << GW_CELL_BITS) - 1)

typedef struct {
    const double *field;
    double threshold, horizon;
    double least;     /* of the times seen */
    int64_t *ready;   /* the end of those up to the threshold that have clearance */
    int64_t *waiting; /* of those from there to the horizon */
    int64_t *others;
} gw_sieve;

static inline void gw_sift(gw_sieve *sieve, const int64_t *entries, int count) {
    gw_sieve s = *sieve;
    for (int i = 0; i < count; i++) {
        const double time = fabs(s.field[entries[i] & GW_CELL_MASK]);
        const int is_ready = (time <= s.threshold) & (entries[i] > GW_CELL_MASK);
        const int waits = (time > s.threshold) & (time <= s.horizon);
        s.least = time < s.least ? time : s.least;
        *s.ready = *s.waiting = *s.others = entries[i];
        s.ready += is_ready, s.waiting += waits, s.others += 1 - is_ready - waits;
    }
    *sieve = s;
}

#ifdef GW_X86
#define GW_INLINE static inline __attribute__((always_inline)) GW_TARGET_AVX2
#define gw_abs(row) _mm256_andnot_pd(_mm256_set1_pd(-0.0), row)

/* Write the lanes whose bits are set side by side from `end` on, and rubbish after them. Returns their end. */
GW_INLINE int64_t *gw_append_lanes(int64_t *end, __m256i lanes, unsigned bits) {
#define L(lane) 2 * lane, 2 * lane + 1
    static const int32_t orders[16][8] __attribute__((aligned(32))) = {
        {0}, {L(0)}, {L(1)}, {L(0), L(1)}, {L(2)}, {L(0), L(2)}, {L(1), L(2)}, {L(0), L(1), L(2)},
        {L(3)}, {L(0), L(3)}, {L(1), L(3)}, {L(0), L(1), L(3)}, {L(2), L(3)}, {L(0), L(2), L(3)},
        {L(1), L(2), L(3)}, {L(0), L(1), L(2), L(3)}};
#undef L
    _mm256_storeu_si256((__m256i *)end, _mm256_permutevar8x32_epi32(lanes, *(const __m256i *)orders[bits]));
    return end + _mm_popcnt_u64(bits);
}

static GW_TARGET_AVX2 __attribute__((unused)) void gw_sift_fours(gw_sieve *sieve, const int64_t *entries,
                                                                 int count) {
    gw_sieve s = *sieve;
    __m256d least = _mm256_set1_pd(s.least);
    for (; count >= 4; count -= 4, entries += 4) {
#define TIME(lane) s.field[entries[lane] & GW_CELL_MASK]
        const __m256d times = gw_abs(_mm256_setr_pd(TIME(0), TIME(1), TIME(2), TIME(3)));
#undef TIME
        const __m256i four = _mm256_loadu_si256((const __m256i *)entries);
        const unsigned due = _mm256_movemask_pd((__m256d)(times <= s.threshold));
        const unsigned ready = due & _mm256_movemask_pd((__m256d)(four > GW_CELL_MASK));
        const unsigned waiting = ~due & _mm256_movemask_pd((__m256d)(times <= s.horizon));
        least = _mm256_min_pd(least, times);
        s.ready = gw_append_lanes(s.ready, four, ready);
        s.waiting = gw_append_lanes(s.waiting, four, waiting);
        s.others = gw_append_lanes(s.others, four, 15 ^ ready ^ waiting);
    }
    for (int lane = 0; lane < 4; lane++) s.least = least[lane] < s.least ? least[lane] : s.least;
    *sieve = s;
    gw_sift(sieve, entries, count);
}
#else
#define gw_sift_fours gw_sift
#endif

#endif
