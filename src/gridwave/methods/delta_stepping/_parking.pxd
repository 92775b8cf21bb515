# Cells with long to wait, in a radix heap (Ahuja, Mehlhorn, Orlin and Tarjan, 1990).
#
# A cell lies unsorted in the pile of the highest bit in which its time differs from the base. When a pile is
# due, the base rises to the wave's floor and the pile is emptied: the cells that are due leave, and the
# others are parked again, mostly in lower piles.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from gridwave.grid.intrinsics cimport highest_bit, lowest_bit, prefetch
from gridwave.methods._queues cimport Cells, Heap, Keyed, enlarge, extend, reserve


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
    if pile.count == pile.room:
        if not enlarge(<void **>&pile.items, &pile.room, pile.count + 64, sizeof(Keyed)):
            return False
    parking.least[number] = min(parking.least[number], time) if pile.count else time
    parking.used |= <uint64_t>1 << number
    pile.items[pile.count] = Keyed(time, cell)
    pile.count += 1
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


cdef inline bint extend_in_order(Cells *front, Cells *due, int64_t size) noexcept nogil:
    """Cells that come due together lie anywhere. A counting sort by their top bits spares the cache."""
    cdef int64_t ends[1025]
    cdef int64_t i, cell
    cdef int shift = highest_bit(size | 512) - 9
    if due.count < 1024:
        return extend(front, due)
    if not reserve(front, due.count):
        return False
    memset(ends, 0, sizeof(ends))
    for i in range(due.count):
        ends[(due.items[i] >> shift) + 1] += 1
    for i in range(1024):
        ends[i + 1] += ends[i]
    for i in range(due.count):
        cell = due.items[i]
        front.items[front.count + ends[cell >> shift]] = cell
        ends[cell >> shift] += 1
    front.count, due.count = front.count + due.count, 0
    return True


cdef inline void free_parking(Parking *parking) noexcept nogil:
    cdef int pile
    free(parking.opened.items)
    for pile in range(64):
        free(parking.piles[pile].items)
