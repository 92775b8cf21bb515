# Number the nonzero cells of a mask, in two bits a cell and constant time (Jacobson's rank, 1989).
# The table has two words for each 64 cells: a bit for each, and how many are set before them.

from libc.stdint cimport int64_t, uint8_t, uint64_t

from gridwave.grid.intrinsics cimport count_bits


cdef inline int64_t rank_words(int64_t cells) noexcept nogil:
    return (cells + 63) // 64 * 2


cdef inline int64_t fill_ranks(uint64_t *table, const uint8_t *mask, int64_t cells) noexcept nogil:
    """Returns how many cells are nonzero."""
    cdef int64_t count = 0, word, i
    cdef uint64_t bits
    for word in range((cells + 63) // 64):
        bits = 0
        for i in range(min(64, cells - 64 * word)):
            bits |= <uint64_t>(mask[64 * word + i] != 0) << i
        table[2 * word], table[2 * word + 1] = bits, count
        count += count_bits(bits)
    return count


cdef inline int64_t rank(const uint64_t *table, int64_t cell) noexcept nogil:
    """How many nonzero cells come before this one."""
    cdef const uint64_t *words = table + 2 * (cell >> 6)
    return words[1] + count_bits(words[0] & ((<uint64_t>1 << (cell & 63)) - 1))
