from libc.stdint cimport int64_t, uint64_t


cdef extern from "gridwave/grid/intrinsics.h" nogil:
    enum:
        PORTABLE "GW_PORTABLE"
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
