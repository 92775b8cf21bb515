# What a search keeps for each cell that it has reached.

from libc.float cimport DBL_EPSILON
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy

from gridwave.methods._graph cimport Graph


cdef struct Note:
    double left  # the estimate
    int32_t steps
    uint16_t move  # the last of the best way
    uint8_t waits  # for a turn


cdef inline double noise(Graph graph, double time) noexcept nogil:
    """How far the same steps in another order may be from this time, but far less than any step."""
    return min(time * (256 * DBL_EPSILON), graph.cheapest * 1e-7)


cdef inline uint64_t encode(double time) noexcept nogil:
    """How many floating-point numbers lie between a time and infinity. So fresh memory means "unreached"."""
    cdef uint64_t bits
    memcpy(&bits, &time, 8)
    return 0x7FF0000000000000ULL - bits


cdef inline double decode(uint64_t code) noexcept nogil:
    cdef double time
    code = 0x7FF0000000000000ULL - code
    memcpy(&time, &code, 8)
    return time
