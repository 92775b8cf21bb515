/* The operations on a whole tile that vector instructions do much better than a loop. */
#ifndef GRIDWAVE_TILES_H
#define GRIDWAVE_TILES_H

#include "gridwave/grid/intrinsics.h"

/* Bit i says whether bytes[i] is nonzero, for 64 bytes. */
static inline uint64_t gw_nonzero_bits(const uint8_t *bytes, int level) {
    uint64_t bits = 0;
#ifdef GW_X86
    if (level != GW_PORTABLE) {
        for (int i = 0; i < 64; i += 16) {
            __m128i zero = _mm_cmpeq_epi8(_mm_loadu_si128((const __m128i *)(bytes + i)), _mm_setzero_si128());
            bits |= (uint64_t)_mm_movemask_epi8(zero) << i;
        }
        return ~bits;
    }
#endif
    (void)level;
    for (int i = 0; i < 64; i += 8) {
        const uint8_t *b = bytes + i;
        const uint64_t low7 = 0x7f7f7f7f7f7f7f7fu;
        uint64_t word = (uint64_t)b[0] | (uint64_t)b[1] << 8 | (uint64_t)b[2] << 16 | (uint64_t)b[3] << 24 |
                        (uint64_t)b[4] << 32 | (uint64_t)b[5] << 40 | (uint64_t)b[6] << 48 | (uint64_t)b[7] << 56;
        uint64_t top_bits = (((word & low7) + low7) | word) & ~low7;
        bits |= (top_bits * 0x0002040810204081u >> 56) << i; /* the product gathers them in its top byte */
    }
    return bits;
}

/* A stamp sets the stamp of every cell in `count` patches. A patch is two words, its tile and its bits,
 * and each tile has 64 stamps, aligned to 64 bytes. */
typedef void (*gw_stamper)(uint16_t *stamps, const uint64_t *patches, int64_t count, uint16_t stamp);

static void gw_stamp_portable(uint16_t *stamps, const uint64_t *patches, int64_t count, uint16_t stamp) {
    for (const uint64_t *patch = patches; patch < patches + 2 * count; patch += 2)
        for (uint64_t bits = patch[1]; bits; bits &= bits - 1) stamps[64 * patch[0] + gw_lowest_bit(bits)] = stamp;
}

#ifdef GW_X86
/* A tile's stamps are far from the last one's, so ask for them some patches ahead. */
static inline __attribute__((always_inline)) void gw_fetch_ahead(const uint16_t *stamps, const uint64_t *patch,
                                                                 const uint64_t *end) {
    enum { AHEAD = 2 * 24 };
    if (end - patch > AHEAD) {
        gw_prefetch(stamps + 64 * patch[AHEAD]);
        gw_prefetch(stamps + 64 * patch[AHEAD] + 32);
    }
}

GW_TARGET_AVX2 static void gw_stamp_avx2(uint16_t *stamps, const uint64_t *patches, int64_t count, uint16_t stamp) {
    const __m256i own_bit = _mm256_setr_epi16(1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192,
                                              16384, -32768);
    for (const uint64_t *patch = patches; patch < patches + 2 * count; patch += 2) {
        __m256i *tile = (__m256i *)(stamps + 64 * patch[0]);
        const __m256i bits = _mm256_set1_epi64x(patch[1]);
        gw_fetch_ahead(stamps, patch, patches + 2 * count);
        for (int i = 0; i < 4; i++) {
            __m256i quarter = _mm256_shuffle_epi8(bits, _mm256_set1_epi16(0x0100 + 0x0202 * i));
            __m256i chosen = _mm256_cmpeq_epi16(quarter & own_bit, own_bit);
            tile[i] = _mm256_blendv_epi8(tile[i], _mm256_set1_epi16((short)stamp), chosen);
        }
    }
}

GW_TARGET_AVX512 static void gw_stamp_avx512(uint16_t *stamps, const uint64_t *patches, int64_t count,
                                             uint16_t stamp) {
    for (const uint64_t *patch = patches; patch < patches + 2 * count; patch += 2) {
        uint16_t *tile = stamps + 64 * patch[0];
        gw_fetch_ahead(stamps, patch, patches + 2 * count);
        uint64_t bits = patch[1];
        _mm512_mask_storeu_epi16(tile, (__mmask32)bits, _mm512_set1_epi16((short)stamp));
        _mm512_mask_storeu_epi16(tile + 32, (__mmask32)(bits >> 32), _mm512_set1_epi16((short)stamp));
    }
}
#endif

/* values[i] = least + stamps[i] where bit i of `reached` is set, and `blank` elsewhere, for 64 cells. */
#ifdef GW_X86
GW_TARGET_AVX2 static inline void gw_read_stamps_avx2(int32_t *values, const uint16_t *stamps, uint64_t reached,
                                                     int32_t least, int32_t blank) {
    const __m256i own_bit = _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128);
    for (int i = 0; i < 64; i += 8, reached >>= 8) {
        __m256i chosen = _mm256_cmpeq_epi32(_mm256_set1_epi32((int)reached) & own_bit, own_bit);
        __m256i stamp = _mm256_cvtepu16_epi32(_mm_load_si128((const __m128i *)(stamps + i)));
        __m256i value = _mm256_add_epi32(stamp, _mm256_set1_epi32(least));
        _mm256_storeu_si256((__m256i *)(values + i), _mm256_blendv_epi8(_mm256_set1_epi32(blank), value, chosen));
    }
}
#else
#define gw_read_stamps_avx2(values, stamps, reached, least, blank) ((void)0) /* the level is never AVX2 */
#endif

static inline gw_stamper gw_stamper_for(int level) {
#ifdef GW_X86
    if (level == GW_AVX512) return gw_stamp_avx512;
    if (level == GW_AVX2) return gw_stamp_avx2;
#endif
    (void)level;
    return gw_stamp_portable;
}

#endif
