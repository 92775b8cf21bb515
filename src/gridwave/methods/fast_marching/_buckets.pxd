# One thread's queue of tasks. Keys are rounded, so that many vertices share one, as in Dial's buckets. A
# bucket is a number of chunks, and a heap orders those. So costs of any range need no table of buckets.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, intptr_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy

from gridwave.methods._queues cimport Heap, pop, push


cdef enum:
    CHUNK = 64
    SLOT_BITS = 8
    PROBES = 8


cdef enum:  # A task is a vertex, and in its lowest bits what is to be done there.
    SOLVE = 0
    SOLVE_AGAIN = 1
    POINT = 2  # and so on for each Steiner point that it owns: go on from that point
    KIND_BITS = 9
    KINDS = 1 << KIND_BITS


cdef struct Chunk:
    double key
    Chunk *next  # in the list of spare ones
    int count
    int64_t tasks[CHUNK]


cdef struct Buckets:
    Heap heap
    Chunk *spare
    Chunk *filling[(1 << SLOT_BITS) + PROBES]  # a hash table of the chunks that were last added to


cdef inline int64_t task_of(int64_t vertex, int kind) noexcept nogil:
    return vertex << KIND_BITS | kind


cdef inline double rounded_up(double time, double width) noexcept nogil:
    """Round to a multiple of the largest power of two that is at most `width`, by adding a large number."""
    cdef double large = min(width * 2.0 ** 52, 1e300)
    return min(time + 0.5 * width + large - large, 1e308)


cdef inline Chunk **first_slot(Buckets *buckets, double key) noexcept nogil:
    cdef uint64_t bits
    memcpy(&bits, &key, 8)
    return buckets.filling + ((bits ^ bits >> 32) * 0x9e3779b97f4a7c15ULL >> 64 - SLOT_BITS)


cdef inline bint enqueue(Buckets *buckets, double key, int64_t task) noexcept nogil:
    """False means that memory ran out."""
    cdef Chunk **slot = first_slot(buckets, key)
    cdef Chunk **last = slot + PROBES
    while slot < last and slot[0] and slot[0].key != key:
        slot += 1
    cdef Chunk *chunk = slot[0]
    if not chunk or chunk.key != key or chunk.count == CHUNK:
        chunk = buckets.spare if buckets.spare else <Chunk *>malloc(sizeof(Chunk))
        if not chunk or not push(&buckets.heap, key, <intptr_t>chunk):
            free(NULL if buckets.spare else chunk)
            return False
        buckets.spare = chunk.next if buckets.spare else NULL
        chunk.key, chunk.count, slot[0] = key, 0, chunk
    chunk.tasks[chunk.count] = task
    chunk.count += 1
    return True


cdef inline double least_key(const Heap *heap) noexcept nogil:
    return heap.items[0].key if heap.count else INFINITY


cdef inline Chunk *dequeue(Buckets *buckets) noexcept nogil:
    """Take a chunk of the least key. The caller gives it back when it is done with it."""
    cdef Chunk *chunk = <Chunk *><intptr_t>pop(&buckets.heap).cell
    cdef Chunk **slot = first_slot(buckets, chunk.key)
    cdef int i
    for i in range(PROBES + 1):
        slot[i] = NULL if slot[i] == chunk else slot[i]
    return chunk


cdef inline void give_back(Buckets *buckets, Chunk *chunk) noexcept nogil:
    chunk.next, buckets.spare = buckets.spare, chunk


cdef inline void free_chunks(Buckets *buckets) noexcept nogil:
    cdef Chunk *chunk
    while buckets.heap.count:
        free(dequeue(buckets))
    while buckets.spare:
        chunk, buckets.spare = buckets.spare, buckets.spare.next
        free(chunk)
