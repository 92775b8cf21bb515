# A monotone priority queue: multi-level buckets (Denardo and Fox, 1979), a radix heap in base 256.
#
# An item waits at the level of the highest byte in which its key differs from the current one. When the
# lower levels are empty, the next bucket of a level is dealt out among them. Items of equal keys leave in
# the order of their coming. A bucket is a list of chunks, and spent chunks are used again, so memory follows
# the number of items that wait.

from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy

from gridwave.grid.intrinsics cimport lowest_bit


cdef enum:
    CHUNK = 32  # items
    BUCKETS = 8 * 256
    WORDS = 8 * 4  # with a bit for each bucket


cdef struct Chunk:
    Chunk *next
    int64_t count  # the items follow; each begins with its time, a double


cdef struct Buckets:  # all zeros but for `item_size` and `offset` is an empty queue
    size_t item_size
    double offset     # 2^52 times the width of a bucket
    uint64_t current
    Chunk *spare
    Chunk *first[BUCKETS]
    Chunk *last[BUCKETS]
    uint64_t used[WORDS]


cdef inline uint64_t key_of(const Buckets *queue, double time) noexcept nogil:
    """The sum rounds the time to whole buckets, and its bits are in the order of its value."""
    cdef uint64_t key
    time += queue.offset
    memcpy(&key, &time, 8)
    return key


cdef inline void *item_at(const Buckets *queue, Chunk *chunk, int64_t index) noexcept nogil:
    return <char *>(chunk + 1) + index * queue.item_size


cdef inline void *make_room(Buckets *queue, double time) noexcept nogil:
    """The place of a new item, or NULL if memory ran out. A time in the past counts as now."""
    cdef uint64_t key = max(key_of(queue, time), queue.current), rest = (key ^ queue.current) >> 8
    cdef int bucket = 0
    while rest:
        rest, key, bucket = rest >> 8, key >> 8, bucket + 256
    bucket += key & 255
    cdef Chunk *last = queue.last[bucket]
    cdef Chunk *chunk = last
    if not last or last.count == CHUNK:
        chunk = queue.spare
        if chunk:
            queue.spare = chunk.next
        else:
            chunk = <Chunk *>malloc(sizeof(Chunk) + CHUNK * queue.item_size)
            if not chunk:
                return NULL
        chunk.next, chunk.count = NULL, 0
        if last:
            last.next = chunk
        else:
            queue.first[bucket] = chunk
            queue.used[bucket >> 6] |= <uint64_t>1 << (bucket & 63)
        queue.last[bucket] = chunk
    chunk.count += 1
    return item_at(queue, chunk, chunk.count - 1)


cdef inline void give_back(Buckets *queue, Chunk *chunk) noexcept nogil:
    chunk.next = queue.spare
    queue.spare = chunk


cdef inline bint take(Buckets *queue, Chunk **taken) noexcept nogil:
    """Take a chunk of the earliest items, to be given back, or NULL. False if memory ran out."""
    cdef int word, bucket, shift
    cdef int64_t i
    cdef Chunk *chunk
    cdef void *place
    cdef bint is_left
    taken[0] = NULL
    while True:
        word = 0
        while not queue.used[word]:
            word += 1
            if word == WORDS:
                return True
        bucket = 64 * word + lowest_bit(queue.used[word])
        shift = 8 * (bucket >> 8)
        queue.current = ((queue.current >> shift) & ~<uint64_t>255 | bucket & 255) << shift
        is_left = True
        while is_left:
            chunk = queue.first[bucket]
            queue.first[bucket] = chunk.next
            is_left = chunk.next != NULL
            if not is_left:
                queue.last[bucket] = NULL
                queue.used[word] &= ~(<uint64_t>1 << (bucket & 63))
            if not shift:
                taken[0] = chunk
                return True
            for i in range(chunk.count):
                place = make_room(queue, (<double *>item_at(queue, chunk, i))[0])
                if not place:
                    give_back(queue, chunk)
                    return False
                memcpy(place, item_at(queue, chunk, i), queue.item_size)
            give_back(queue, chunk)


cdef inline void release(Buckets *queue) noexcept nogil:
    cdef int bucket
    cdef Chunk *chunk
    for bucket in range(BUCKETS):
        if queue.last[bucket]:
            queue.last[bucket].next = queue.spare
            queue.spare, queue.last[bucket] = queue.first[bucket], NULL
    while queue.spare:
        chunk, queue.spare = queue.spare, queue.spare.next
        free(chunk)
