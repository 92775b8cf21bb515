"""A base class for kernels, which frees the memory that they allocate through it, and their lists."""

from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from gridwave.grid._buffers cimport enlarge


cdef enum:
    HEADER = 16  # The bytes before the items of a block. They keep the alignment that `calloc` gives.


cdef class Owner:
    """A subclass's `__dealloc__` runs before this one, and so may still read the blocks."""

    def __dealloc__(self):
        cdef void **block
        cdef Pointers pointers
        cdef size_t i
        for pointers in self.adopted[:self.adopted_count]:
            for i in range(pointers.count):
                memcpy(&block, pointers.first + i * pointers.stride, sizeof(block))  # It may be of any type.
                free(block)
        free(self.adopted)
        while self.newest:
            block, self.newest = self.newest, <void **>self.newest[0]
            free(block)

    cdef void *allocate(self, size_t count, size_t item_size) except NULL:
        cdef void **block = <void **>calloc(1, HEADER + count * item_size)
        if not block:
            raise MemoryError()
        block[0], self.newest = self.newest, block
        return <char *>block + HEADER

    cdef int own(self, void *pointer) except -1:
        return self.own_each(pointer, 1, 0)

    cdef int own_each(self, void *pointer, size_t count, size_t struct_size) except -1:
        if not enlarge(<void **>&self.adopted, &self.adopted_room, self.adopted_count + 1, sizeof(Pointers)):
            raise MemoryError()
        self.adopted[self.adopted_count] = Pointers(<char *>pointer, count, struct_size)
        self.adopted_count += 1
        return 0
