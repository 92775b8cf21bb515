# Cells with long to wait. They lie unsorted in a pile for each power of two of their times, and a pile goes
# into the heap only when it is due, as in a radix heap. By then a better time has called many of them back.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from gridwave.waves._queues cimport Heap, Keyed, enlarge, push


cdef enum:
    PILES = 2047  # the exponents of the finite numbers


cdef struct Parking:
    Heap heap
    Heap piles[PILES]  # only their lists are used
    int lowest         # the first pile that holds anything, or PILES


cdef inline double start_of(int pile) noexcept nogil:
    """Infinity for PILES."""
    cdef uint64_t bits = <uint64_t>pile << 52
    cdef double time
    memcpy(&time, &bits, sizeof(time))
    return time


cdef inline double earliest(const Parking *parking) noexcept nogil:
    """No parked time is less. Infinity if there is none."""
    return min(parking.heap.items[0].key if parking.heap.count else INFINITY, start_of(parking.lowest))


cdef inline bint park(Parking *parking, double time, int64_t cell, double threshold) noexcept nogil:
    """False, here and below, means that memory ran out."""
    cdef uint64_t bits
    memcpy(&bits, &time, sizeof(time))
    cdef int number = bits >> 52
    cdef Heap *pile = &parking.piles[number]
    if start_of(number) <= threshold:
        return push(&parking.heap, time, cell)
    if pile.count == pile.room:
        if not enlarge(<void **>&pile.items, &pile.room, pile.count + 64, sizeof(Keyed)):
            return False
    pile.items[pile.count] = Keyed(time, cell)
    pile.count += 1
    parking.lowest = min(parking.lowest, number)
    return True


cdef inline Keyed take_from_pile(Parking *parking) noexcept nogil:
    """Any cell of the lowest pile."""
    cdef Heap *pile = &parking.piles[parking.lowest]
    pile.count -= 1
    cdef Keyed item = pile.items[pile.count]
    while parking.lowest < PILES and not parking.piles[parking.lowest].count:
        parking.lowest += 1
    return item


cdef inline void free_parking(Parking *parking) noexcept nogil:
    cdef int pile
    free(parking.heap.items)
    for pile in range(PILES):
        if parking.piles[pile].items:
            free(parking.piles[pile].items)
