/* A vector of doubles, and all that a visit does with one besides arithmetic, for each kind of processor.

   gw_min(a, b) is a < b ? a : b and gw_max(a, b) is a > b ? a : b, so both ignore an `a` that is NaN.
   A comparison gives a mask, and gw_bits has a bit for each of its lanes.
   gw_where(bits, vector) keeps the lanes whose bits are set, and has NaN in the others.
   gw_nonzero has a bit for each of 32 bytes that is not 0. */
#ifndef GRIDWAVE_LANES_H
#define GRIDWAVE_LANES_H

#include "gridwave/grid/intrinsics.h"
#include "gridwave/methods/step.h"

#if defined(GW_FOR_AVX512)
#define GW_TARGET GW_TARGET_AVX512
#elif defined(GW_FOR_AVX2)
#define GW_TARGET GW_TARGET_AVX2
#else
#define GW_TARGET
#endif

#ifdef __GNUC__
#define GW_INLINE static inline __attribute__((always_inline)) GW_TARGET
#define GW_APART static __attribute__((noinline)) GW_TARGET
#define GW_UNROLL _Pragma("GCC unroll 16")
#define GW_ROLLED _Pragma("GCC unroll 1") /* A short loop that is unrolled first is not made vector code. */
#else
#define GW_INLINE static __forceinline
#define GW_APART static
#define GW_UNROLL
#define GW_ROLLED
#endif

#if defined(GW_FOR_AVX512)
enum { GW_LANES = 8 };
typedef __m512d gw_vector;
#define gw_splat _mm512_set1_pd
#define gw_min _mm512_min_pd
#define gw_max _mm512_max_pd
#define gw_less(a, b) _mm512_cmp_pd_mask(a, b, _CMP_LT_OQ)
#define gw_at_most(a, b) _mm512_cmp_pd_mask(a, b, _CMP_LE_OQ)
#define gw_equal(a, b) _mm512_cmp_pd_mask(a, b, _CMP_EQ_OQ)
#define gw_bits(mask) ((uint32_t)(mask))
#define gw_select(mask, yes, no) _mm512_mask_blend_pd(mask, no, yes)
#define gw_where(bits, vector) gw_select((__mmask8)(bits), vector, gw_splat(NAN))
#define gw_powers_of_two(rounded) ((__m512d)_mm512_slli_epi64((__m512i)(rounded), 52))

#elif defined(GW_FOR_AVX2)
enum { GW_LANES = 4 };
typedef __m256d gw_vector;
#define gw_splat _mm256_set1_pd
#define gw_min _mm256_min_pd
#define gw_max _mm256_max_pd
#define gw_less(a, b) _mm256_cmp_pd(a, b, _CMP_LT_OQ)
#define gw_at_most(a, b) _mm256_cmp_pd(a, b, _CMP_LE_OQ)
#define gw_equal(a, b) _mm256_cmp_pd(a, b, _CMP_EQ_OQ)
#define gw_bits(mask) ((uint32_t)_mm256_movemask_pd(mask))
#define gw_select(mask, yes, no) _mm256_blendv_pd(no, yes, mask)
#define gw_powers_of_two(rounded) ((__m256d)_mm256_slli_epi64((__m256i)(rounded), 52))

/* A double with every bit set is NaN. */
#define GW_PAIRS(third, fourth) \
    {-1, -1, third, fourth}, {0, -1, third, fourth}, {-1, 0, third, fourth}, {0, 0, third, fourth}
static const __m256i gw_blots[16] = {GW_PAIRS(-1, -1), GW_PAIRS(0, -1), GW_PAIRS(-1, 0), GW_PAIRS(0, 0)};
#define gw_where(bits, vector) _mm256_or_pd(vector, (__m256d)gw_blots[(bits) & 15])

#elif defined(__GNUC__) /* GCC and Clang turn these into SSE2 or NEON. */
enum { GW_LANES = 2 };
typedef double gw_vector __attribute__((vector_size(16)));
typedef int64_t gw_words __attribute__((vector_size(16)));
#define gw_splat(value) ((gw_vector){value, value})
#define gw_bits(mask) ((uint32_t)(((mask)[0] & 1) | ((mask)[1] & 2)))
#define gw_select(mask, yes, no) \
    ((gw_vector)(((gw_words)(mask) & (gw_words)(yes)) | (~(gw_words)(mask) & (gw_words)(no))))
static const gw_words gw_blots[4] = {{-1, -1}, {0, -1}, {-1, 0}, {0, 0}};
#define gw_where(bits, vector) ((gw_vector)((gw_words)(vector) | gw_blots[(bits) & 3]))
#define gw_powers_of_two(rounded) ((gw_vector)((gw_words)(rounded) << 52))

#else
enum { GW_LANES = 1 };
typedef double gw_vector;
#define gw_splat(value) ((double)(value))
#define gw_bits(mask) ((uint32_t)(mask))
#define gw_select(mask, yes, no) ((mask) ? (yes) : (no))
#define gw_where(bits, vector) gw_select((bits) & 1, vector, NAN)
#define gw_powers_of_two gw_power_of_two
#endif

#ifdef GW_FOR_PORTABLE
#define gw_less(a, b) ((a) < (b))
#define gw_at_most(a, b) ((a) <= (b))
#define gw_equal(a, b) ((a) == (b))
GW_INLINE gw_vector gw_min(gw_vector a, gw_vector b) { return gw_select(a < b, a, b); }
GW_INLINE gw_vector gw_max(gw_vector a, gw_vector b) { return gw_select(a > b, a, b); }
GW_INLINE uint32_t gw_nonzero(const uint8_t *bytes) {
    uint32_t bits = 0;
    for (int i = 0; i < 32; i++) bits |= (uint32_t)(bytes[i] != 0) << i;
    return bits;
}
#else
GW_INLINE uint32_t gw_nonzero(const uint8_t *bytes) {
    const __m256i zeros = _mm256_cmpeq_epi8(_mm256_loadu_si256((const __m256i *)bytes), (__m256i){0});
    return ~(uint32_t)_mm256_movemask_epi8(zeros);
}
#endif

/* A vector that may start at any double. */
#ifdef __GNUC__
typedef double gw_loose __attribute__((vector_size(8 * GW_LANES), aligned(8)));
#else
typedef double gw_loose;
#endif
#define gw_get(values) ((gw_vector) * (const gw_loose *)(values))
#define gw_put(values, vector) (*(gw_loose *)(values) = (vector))

#define GW_ALL(count) (UINT32_MAX >> (32 - (count))) /* This is a word with so many bits. */
#define GW_EACH_BIT(index, word)                                                                          \
    for (uint32_t index##_bits = (word), index; index##_bits && (index = gw_lowest_bit(index##_bits), 1); \
         index##_bits &= index##_bits - 1)

/* The first column of each vector that holds any of these columns. */
GW_INLINE uint32_t gw_vectors_of(uint32_t columns) {
    for (int width = 1; width < GW_LANES; width *= 2) columns |= columns >> width;
    return columns & UINT32_MAX / GW_ALL(GW_LANES);
}

#endif
