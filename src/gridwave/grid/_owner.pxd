cdef class Owner:
    cdef void **newest  # The first word of each block points to the block before it.

    # Zeroed memory for `count` items, which lasts as long as this object. A lack of it is a MemoryError.
    cdef void *allocate(self, size_t count, size_t item_size) except NULL
