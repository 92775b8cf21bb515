from libc.stdint cimport int64_t


cdef struct Pointers:  # They lie `stride` bytes apart.
    char *first
    size_t count, stride


cdef class Owner:
    cdef void **newest  # The first word of each block points to the block before it.
    cdef Pointers *adopted
    cdef int64_t adopted_count, adopted_room

    # Zeroed memory for `count` items, which lasts as long as this object. A lack of it is a MemoryError.
    cdef void *allocate(self, size_t count, size_t item_size) except NULL

    # When this object ends, free whatever a pointer then points to, as in `self.own(&self.heap.items)`.
    # The pointer must lie in this object or in a block from `allocate`, and be given only once.
    cdef int own(self, void *pointer) except -1

    # The same for one pointer in each struct of an array, given that of the first struct.
    cdef int own_each(self, void *pointer, size_t count, size_t struct_size) except -1
