# Cells with long to wait, in a radix heap (Ahuja, Mehlhorn, Orlin and Tarjan, 1990).
#
# A cell lies unsorted in the pile of the highest bit in which its time differs from the base. When a pile is
# due, the base rises to the wave's floor and the pile is emptied: the cells that are due leave, and the
# others are parked again, mostly in lower piles. Unlike the shared heap, it never sorts the many cells that
# come due together. With that heap, a wave takes up to a third longer where costs vary widely.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy

from gridwave.grid.intrinsics cimport highest_bit, lowest_bit, prefetch
from gridwave.methods._queues cimport Heap, Keyed, append_keyed


cdef struct Parking:  # all zeros is an empty one
    double base
    Heap opened       # the pile that is being taken out; of this and the next, only the list is used
    Heap piles[64]
    double least[64]  # of each pile
    uint64_t used     # a bit for each pile that holds anything


cdef inline uint64_t bits_of(double time) noexcept nogil:
    cdef uint64_t bits
    memcpy(&bits, &time, sizeof(time))
    return bits


cdef inline double earliest(const Parking *parking) noexcept nogil:
    """No parked time is less. Infinity if there is none."""
    if parking.opened.count:
        return parking.base
    return parking.least[lowest_bit(parking.used)] if parking.used else INFINITY


cdef inline bint park(Parking *parking, double time, int64_t cell) noexcept nogil:
    """False if memory ran out."""
    cdef int number = highest_bit((bits_of(time) ^ bits_of(parking.base)) << 1 | 1)
    cdef Heap *pile = &parking.piles[number]
    parking.least[number] = min(parking.least[number], time) if pile.count else time
    if not append_keyed(pile, time, cell):
        return False
    parking.used |= <uint64_t>1 << number
    return True


cdef inline Keyed unpark(Parking *parking, const double *field, double floor) noexcept nogil:
    """Any cell of the earliest pile. No time that is parked, now or later, may be below `floor`."""
    cdef int number
    if not parking.opened.count:
        number = lowest_bit(parking.used)
        parking.used &= parking.used - 1
        parking.base = floor
        parking.opened, parking.piles[number] = parking.piles[number], parking.opened
    parking.opened.count -= 1
    prefetch(field + parking.opened.items[max(parking.opened.count - 16, 0)].cell)
    return parking.opened.items[parking.opened.count]
