# The growable array and the priority queue that the kernels share: a list of cells, and a 4-ary heap of them.
# All zeros is an empty one, and `Owner.own` sees that it is freed. A list of any other type grows by
# `enlarge` too.
#
# C++'s vector would free itself, but it reports a lack of memory by an exception, which a `noexcept`
# kernel cannot pass on, and every kernel that shares a list would have to be built as C++.
#
# Four kernels need only a rough order, and put buckets in front of this heap or build them from its lists.
# They stay apart because each knows something else about its keys:
#
#   astar/_buckets.pxd            Keys may fall, and buckets are narrow. So there are thousands, which are
#                                 linked lists in one array, and a short query clears only those that it used.
#   cones/_buckets.pxd            Threads share rounds of a fixed time. So there are few buckets, which are
#                                 arrays that keep each key and can be read ahead.
#   delta_stepping/_parking.pxd   Keys never fall below a floor, and have any range, so it is a radix heap.
#   fast_marching/_buckets.pxd    Keys of any range are rounded, so that many share one entry of the heap.

from libc.stdint cimport int64_t
from libc.stdlib cimport qsort
from libc.string cimport memcpy

from gridwave.grid._buffers cimport address_of, enlarge
from gridwave.grid.intrinsics cimport prefetch


cdef struct Cells:
    int64_t *items
    int64_t count
    int64_t room


cdef struct Keyed:
    double key
    int64_t cell


cdef struct Heap:
    Keyed *items  # no item has a smaller key than its parent, (index - 1) // 4
    int64_t count
    int64_t room


cdef inline bint reserve(Cells *cells, int64_t more) noexcept nogil:
    """Make room for `more` cells. False, here and below, means that memory ran out."""
    return enlarge(<void **>&cells.items, &cells.room, cells.count + more, sizeof(int64_t))


cdef inline bint append(Cells *cells, int64_t cell) noexcept nogil:
    if not reserve(cells, 1):
        return False
    cells.items[cells.count] = cell
    cells.count += 1
    return True


cdef inline bint extend(Cells *cells, Cells *more) noexcept nogil:
    """Move all of `more` to the end of `cells`."""
    if more.count:
        if not reserve(cells, more.count):
            return False
        memcpy(cells.items + cells.count, more.items, more.count * sizeof(int64_t))
        cells.count += more.count
        more.count = 0
    return True


cdef inline object copy_into(object array, const Cells *cells):
    """Fill a C-contiguous array of as many 64-bit integers, and return it."""
    if cells.count:
        memcpy(address_of(array), cells.items, cells.count * sizeof(int64_t))
    return array


cdef inline int compare_integers(const void *first, const void *second) noexcept nogil:
    cdef int64_t a = (<const int64_t *>first)[0], b = (<const int64_t *>second)[0]
    return (a > b) - (a < b)


cdef inline void sort_integers(int64_t *items, size_t count) noexcept nogil:
    qsort(items, count, sizeof(int64_t), compare_integers)


cdef inline bint append_keyed(Heap *pile, double key, int64_t cell) noexcept nogil:
    """Add an item at the end, which uses a Heap as a list in no order."""
    if not enlarge(<void **>&pile.items, &pile.room, pile.count + 1, sizeof(Keyed)):
        return False
    pile.items[pile.count] = Keyed(key, cell)
    pile.count += 1
    return True


cdef inline void lift(Keyed *items, int64_t hole, Keyed item) noexcept nogil:
    while hole and item.key < items[(hole - 1) >> 2].key:
        items[hole] = items[(hole - 1) >> 2]
        hole = (hole - 1) >> 2
    items[hole] = item


cdef inline bint push(Heap *heap, double key, int64_t cell) noexcept nogil:
    if not append_keyed(heap, key, cell):
        return False
    lift(heap.items, heap.count - 1, Keyed(key, cell))
    return True


cdef inline Keyed pop(Heap *heap) noexcept nogil:
    """Take the least item. Its hole sinks to a leaf with no branch to mispredict; the last item fills it."""
    cdef Keyed *items = heap.items
    cdef Keyed least = items[0]
    cdef int64_t hole = 0, first = 1, count = heap.count - 1, child, other, i
    while first + 3 <= count:
        if 4 * first + 16 <= count:
            for i in range(5):
                prefetch(items + 4 * first + max(4 * i, 1))
        child = first + (items[first + 1].key < items[first].key)
        other = first + 2 + (items[first + 3].key < items[first + 2].key)
        child += (other - child) * (items[other].key < items[child].key)
        items[hole] = items[child]
        hole, first = child, 4 * child + 1
    if first <= count:  # Only the last parent may have fewer than four children.
        child = first
        for other in range(first + 1, count + 1):
            child = other if items[other].key < items[child].key else child
        items[hole] = items[child]
        hole = child
    lift(items, hole, items[count])
    heap.count = count
    return least
