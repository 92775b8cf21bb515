/* Vectors of doubles and of words, on which the kernels use the ordinary operators. _vectors.pxd says what
   each macro does. A function would not do: it passes a vector in one way with AVX2, and another without. */
#ifndef GRIDWAVE_VECTORS_H
#define GRIDWAVE_VECTORS_H

#include <math.h>
#include <stdint.h>

#ifdef __GNUC__
#ifdef __x86_64__
#define GW_WIDTH 4
#define GW_EACH(f, ...) {f(0, __VA_ARGS__), f(1, __VA_ARGS__), f(2, __VA_ARGS__), f(3, __VA_ARGS__)}
#else
#define GW_WIDTH 2
#define GW_EACH(f, ...) {f(0, __VA_ARGS__), f(1, __VA_ARGS__)}
#endif
typedef double gw_doubles __attribute__((vector_size(8 * GW_WIDTH), aligned(8), may_alias));
typedef uint64_t gw_words __attribute__((vector_size(8 * GW_WIDTH), aligned(8), may_alias));
typedef int64_t gw_signed __attribute__((vector_size(8 * GW_WIDTH)));
#define GW_SAME(lane, value) (value)
#define GW_WORD(lane, words, at) (words)[(int64_t)(at)[lane]]
#define GW_ROOT(lane, value) sqrt((value)[lane])
#define GW_NUMBER(lane, numbers) (double)(numbers)[lane]
#define gw_widen(numbers) ((gw_doubles)GW_EACH(GW_NUMBER, numbers))
#define gw_all(value) ((gw_doubles)GW_EACH(GW_SAME, value))
#define gw_all_words(value) ((gw_words)GW_EACH(GW_SAME, (uint64_t)(value)))
#define gw_gather(words, at) ((gw_words)GW_EACH(GW_WORD, words, at))
#define gw_root(value) ((gw_doubles)GW_EACH(GW_ROOT, value))
#define gw_mask(comparison) ((gw_words)(comparison))
#define gw_is_signed(word) gw_mask((gw_signed)(word) < 0)
#define gw_as_doubles(word) ((gw_doubles)(word))
#define gw_as_words(value) ((gw_words)(value))
#else
#define GW_WIDTH 1
typedef double gw_doubles;
typedef uint64_t gw_words;
typedef union { double value; uint64_t word; } gw_either;
#define gw_widen(numbers) ((double)*(numbers))
#define gw_all(value) ((double)(value))
#define gw_all_words(value) ((uint64_t)(value))
#define gw_gather(words, at) ((words)[(int64_t)(at)])
#define gw_root sqrt
#define gw_mask(comparison) (0 - (uint64_t)(comparison))
#define gw_is_signed(word) gw_mask((int64_t)(word) < 0)
#define gw_as_doubles(bits) ((gw_either){.word = (bits)}.value)
#define gw_as_words(number) ((gw_either){.value = (number)}.word)
#endif

#define gw_doubles_at(address) (*(const gw_doubles *)(address))
#define gw_costs_at(costs, size, cell)                               \
    ((size) == 0   ? gw_all(1)                                       \
     : (size) == 8 ? gw_doubles_at((const double *)(costs) + (cell)) \
     : (size) == 4 ? gw_widen((const float *)(costs) + (cell))       \
     : (size) == 2 ? gw_widen((const uint16_t *)(costs) + (cell))    \
                   : gw_widen((const uint8_t *)(costs) + (cell)))
#define gw_words_at(address) (*(const gw_words *)(address))
#define gw_put(address, value) (*(gw_doubles *)(address) = (value))
#define gw_put_words(address, word) (*(gw_words *)(address) = (word))
#define gw_is_less(a, b) gw_mask((a) < (b))
#define gw_is_same(a, b) gw_mask((a) == (b))
#define gw_pick_words(mask, yes, no) (((mask) & (yes)) | (~(mask) & (no)))
#define gw_pick_at(mask, yes, no) gw_pick_words(mask, gw_words_at(yes), gw_words_at(no))
#define gw_pick(mask, yes, no) gw_as_doubles(gw_pick_words(mask, gw_as_words(yes), gw_as_words(no)))
#define gw_least(a, b) gw_pick(gw_is_less(b, a), b, a)
#define gw_time_if_joined(word, cells, low_bits)                                       \
    gw_pick(gw_is_same((word) & (cells), 0) | gw_is_signed(word), gw_all(INFINITY), \
            gw_as_doubles((word) & ~(low_bits)))

#endif
