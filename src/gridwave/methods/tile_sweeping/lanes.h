/* A vector of doubles, and all that the sweeps do with one besides arithmetic, for each kind of processor.

   gw_min(a, b) is a < b ? a : b and gw_max(a, b) is a > b ? a : b, so both ignore an `a` that is NaN.
   A comparison gives a mask, and gw_bits has a bit for each of its lanes.
   gw_transpose copies a square of GW_LANES rows, which are `stride` apart, with rows and columns swapped. */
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
#define GW_ROLLED _Pragma("GCC unroll 1") /* a short loop that is unrolled first is not made vector code */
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
#define gw_bits(mask) ((uint32_t)(mask))
#define gw_select(mask, yes, no) _mm512_mask_blend_pd(mask, no, yes)
#define gw_powers_of_two(rounded) ((__m512d)_mm512_slli_epi64((__m512i)(rounded), 52))

GW_INLINE void gw_transpose(const double *from, double *to, int stride) {
    __m512d pairs[8], fours[8];
    for (int i = 0; i < 8; i += 2) {
        const __m512d upper = _mm512_loadu_pd(from + i * stride);
        const __m512d lower = _mm512_loadu_pd(from + (i + 1) * stride);
        pairs[i] = _mm512_unpacklo_pd(upper, lower), pairs[i + 1] = _mm512_unpackhi_pd(upper, lower);
    }
    for (int i = 0; i < 8; i += i % 2 ? 3 : 1) {
        fours[i] = _mm512_shuffle_f64x2(pairs[i], pairs[i + 2], 0x88);
        fours[i + 2] = _mm512_shuffle_f64x2(pairs[i], pairs[i + 2], 0xdd);
    }
    for (int i = 0; i < 4; i++) {
        _mm512_storeu_pd(to + i * stride, _mm512_shuffle_f64x2(fours[i], fours[i + 4], 0x88));
        _mm512_storeu_pd(to + (i + 4) * stride, _mm512_shuffle_f64x2(fours[i], fours[i + 4], 0xdd));
    }
}

#elif defined(GW_FOR_AVX2)
enum { GW_LANES = 4 };
typedef __m256d gw_vector;
#define gw_splat _mm256_set1_pd
#define gw_min _mm256_min_pd
#define gw_max _mm256_max_pd
#define gw_less(a, b) _mm256_cmp_pd(a, b, _CMP_LT_OQ)
#define gw_at_most(a, b) _mm256_cmp_pd(a, b, _CMP_LE_OQ)
#define gw_bits(mask) ((uint32_t)_mm256_movemask_pd(mask))
#define gw_select(mask, yes, no) _mm256_blendv_pd(no, yes, mask)
#define gw_powers_of_two(rounded) ((__m256d)_mm256_slli_epi64((__m256i)(rounded), 52))

GW_INLINE void gw_transpose(const double *from, double *to, int stride) {
    for (int i = 0; i < 4; i += 2) {
        const __m256d even = _mm256_loadu2_m128d(from + 2 * stride + i, from + i);
        const __m256d odd = _mm256_loadu2_m128d(from + 3 * stride + i, from + stride + i);
        _mm256_storeu_pd(to + i * stride, _mm256_unpacklo_pd(even, odd));
        _mm256_storeu_pd(to + (i + 1) * stride, _mm256_unpackhi_pd(even, odd));
    }
}

#else
#ifdef __GNUC__ /* GCC and Clang turn these into SSE2 or NEON. */
enum { GW_LANES = 2 };
typedef double gw_vector __attribute__((vector_size(16)));
typedef uint64_t gw_words __attribute__((vector_size(16)));
#define gw_splat(value) ((gw_vector){value, value})
#define gw_bits(mask) ((uint32_t)(((mask)[0] & 1) | ((mask)[1] & 2)))
#define gw_select(mask, yes, no) \
    ((gw_vector)(((gw_words)(mask) & (gw_words)(yes)) | (~(gw_words)(mask) & (gw_words)(no))))
#define gw_powers_of_two(rounded) ((gw_vector)((gw_words)(rounded) << 52))
#else
enum { GW_LANES = 1 };
typedef double gw_vector;
#define gw_splat(value) ((double)(value))
#define gw_bits(mask) ((uint32_t)(mask))
#define gw_select(mask, yes, no) ((mask) ? (yes) : (no))
#define gw_powers_of_two gw_power_of_two
#endif
#define gw_less(a, b) ((a) < (b))
#define gw_at_most(a, b) ((a) <= (b))
GW_INLINE gw_vector gw_min(gw_vector a, gw_vector b) { return gw_select(a < b, a, b); }
GW_INLINE gw_vector gw_max(gw_vector a, gw_vector b) { return gw_select(a > b, a, b); }

GW_INLINE void gw_transpose(const double *from, double *to, int stride) {
    for (int i = 0; i < GW_LANES; i++)
        for (int j = 0; j < GW_LANES; j++) to[j * stride + i] = from[i * stride + j];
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

#endif
