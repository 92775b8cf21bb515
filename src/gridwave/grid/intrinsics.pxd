from libc.stdint cimport int64_t, uint64_t


cdef extern from "gridwave/grid/intrinsics.h" nogil:
    enum:
        AVX2 "GW_AVX2"
        AVX512 "GW_AVX512"

    # As the return type of a function, this has it compiled for AVX2, with all that is inlined into it.
    ctypedef void with_avx2 "GW_TARGET_AVX2 void"

    int cpu_level "gw_cpu_level"()

    int lowest_bit "gw_lowest_bit"(uint64_t word)  # the word must not be 0
    int highest_bit "gw_highest_bit"(uint64_t word)  # the word must not be 0
    int count_bits "gw_count_bits"(uint64_t word)
    uint64_t rotate_left "gw_rotate_left"(uint64_t word, unsigned by)
    void prefetch "gw_prefetch"(const void *address)

    # Sequentially consistent. The last two return the value that was there.
    int64_t atomic_load "gw_load"(int64_t *address)
    int64_t atomic_swap "gw_swap"(int64_t *address, int64_t value)
    int64_t atomic_add "gw_add"(int64_t *address, int64_t value)
    void pause "gw_pause"()
    void steer_away "gw_steer_away"(unsigned long thread)


cdef inline uint64_t reverse_bits(uint64_t word) noexcept nogil:
    word = (word & 0x5555555555555555ULL) << 1 | word >> 1 & 0x5555555555555555ULL
    word = (word & 0x3333333333333333ULL) << 2 | word >> 2 & 0x3333333333333333ULL
    word = (word & 0x0F0F0F0F0F0F0F0FULL) << 4 | word >> 4 & 0x0F0F0F0F0F0F0F0FULL
    word = (word & 0x00FF00FF00FF00FFULL) << 8 | word >> 8 & 0x00FF00FF00FF00FFULL
    word = (word & 0x0000FFFF0000FFFFULL) << 16 | word >> 16 & 0x0000FFFF0000FFFFULL
    return word << 32 | word >> 32
