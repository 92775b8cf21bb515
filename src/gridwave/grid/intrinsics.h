/* What C does not say portably: bit counts, prefetching, atomics, and the CPU's vector level. */
#ifndef GRIDWAVE_INTRINSICS_H
#define GRIDWAVE_INTRINSICS_H

#include <stdint.h>

enum { GW_PORTABLE, GW_AVX2, GW_AVX512 };

#if defined(__GNUC__) && defined(__x86_64__)
/* A function marked GW_TARGET_x may be called only where gw_cpu_level() is at least GW_x. */
#define GW_X86 1
#include <immintrin.h>
#define GW_TARGET_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define GW_TARGET_AVX512 __attribute__((target("avx2,bmi,bmi2,popcnt,avx512f,avx512bw,avx512dq,avx512vl")))

static inline int gw_cpu_level(void) {
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2")) return GW_PORTABLE;
    if (!__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512dq") ||
        !__builtin_cpu_supports("avx512vl"))
        return GW_AVX2;
    return GW_AVX512;
}
#define gw_pause() _mm_pause()
#else
#define GW_TARGET_AVX2
#define gw_cpu_level() GW_PORTABLE
#if defined(__GNUC__) && defined(__aarch64__)
#define gw_pause() __asm__ volatile("isb") /* it takes about as long as x86's pause, and `yield` takes none */
#else
#define gw_pause() ((void)0)
#endif
#endif

#if defined(__GNUC__)
#define gw_lowest_bit(word) __builtin_ctzll(word)
#define gw_highest_bit(word) (63 - __builtin_clzll(word))
#define gw_prefetch(address) __builtin_prefetch(address)
#define gw_load(address) __atomic_load_n(address, __ATOMIC_SEQ_CST)
#define gw_swap(address, value) __atomic_exchange_n(address, value, __ATOMIC_SEQ_CST)
#define gw_add(address, value) __atomic_fetch_add(address, value, __ATOMIC_SEQ_CST)
#else
#include <intrin.h>
static inline int gw_lowest_bit(uint64_t word) {
    unsigned long bit;
    _BitScanForward64(&bit, word);
    return (int)bit;
}
static inline int gw_highest_bit(uint64_t word) {
    unsigned long bit;
    _BitScanReverse64(&bit, word);
    return (int)bit;
}
#define gw_prefetch(address) ((void)0)
#define gw_load(address) _InterlockedOr64(address, 0)
#define gw_swap(address, value) _InterlockedExchange64(address, value)
#define gw_add(address, value) _InterlockedExchangeAdd64(address, value)
#endif

/* Keep a new thread off the caller's CPU. Linux often starts it there, most of all in a virtual machine,
 * and moves it only milliseconds later, when a short call is over. */
#if defined(__linux__) && defined(_GNU_SOURCE) && !defined(__ANDROID__)
#include <pthread.h>
#include <sched.h>
static inline void gw_steer_away(unsigned long thread) {
    cpu_set_t allowed;
    int here = sched_getcpu();
    if (here < 0 || sched_getaffinity(0, sizeof allowed, &allowed)) return;
    CPU_CLR(here, &allowed);
    if (CPU_COUNT(&allowed)) pthread_setaffinity_np((pthread_t)thread, sizeof allowed, &allowed);
}
#else
#define gw_steer_away(thread) ((void)(thread))
#endif

/* Compilers turn this into one instruction where the target has it, and never into a library call. */
static inline int gw_count_bits(uint64_t word) {
    word -= (word >> 1) & 0x5555555555555555u;
    word = (word & 0x3333333333333333u) + ((word >> 2) & 0x3333333333333333u);
    return (int)((((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0fu) * 0x0101010101010101u) >> 56);
}

static inline uint64_t gw_rotate_left(uint64_t word, unsigned by) {
    return (word << (by & 63)) | (word >> (-by & 63));
}

#endif
