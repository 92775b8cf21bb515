# A few doubles or words that the processor works on at once. To Cython each is one number, so the operators
# work as usual, also with a plain number on one side. A *mask* is all ones where a test holds, and else 0.

from libc.stdint cimport int64_t, uint64_t


cdef extern from "gridwave/methods/fast_marching/vectors.h" nogil:
    enum:
        WIDTH "GW_WIDTH"

    ctypedef double Doubles "gw_doubles"
    ctypedef uint64_t Words "gw_words"

    Doubles doubles_at "gw_doubles_at"(const double *address)
    Words words_at "gw_words_at"(const void *address)
    Doubles costs_at "gw_costs_at"(const void *costs, int size, int64_t cell)  # as `cost_of` reads each
    Words gather "gw_gather"(const uint64_t *words, Words at)
    void put "gw_put"(double *address, Doubles value)
    void put_words "gw_put_words"(void *address, Words word)

    Doubles each "gw_all"(double value)
    Words each_word "gw_all_words"(uint64_t value)
    Doubles as_doubles "gw_as_doubles"(Words word)  # the same bits
    Doubles root "gw_root"(Doubles value)

    Words is_less "gw_is_less"(Doubles a, Doubles b)
    Words is_same "gw_is_same"(Words a, Words b)
    Doubles pick "gw_pick"(Words mask, Doubles yes, Doubles no)
    Words pick_words "gw_pick_words"(Words mask, Words yes, Words no)
    Words pick_at "gw_pick_at"(Words mask, const void *yes, const void *no)  # of the words at two addresses
    Doubles least "gw_least"(Doubles a, Doubles b)  # `a` if either is NaN

    # The time of a vertex if it is settled and one of these cells has it, or else infinity.
    Doubles time_if_joined "gw_time_if_joined"(Words word, Words cells, uint64_t low_bits)
