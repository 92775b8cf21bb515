"""A base class for kernels, which frees the memory that they allocate through it."""

from libc.stdlib cimport calloc, free


cdef enum:
    HEADER = 16  # The bytes before the items of a block. They keep the alignment that `calloc` gives.


cdef class Owner:
    """A subclass's `__dealloc__` runs before this one, and so may still read the blocks."""

    def __dealloc__(self):
        cdef void **block
        while self.newest:
            block, self.newest = self.newest, <void **>self.newest[0]
            free(block)

    cdef void *allocate(self, size_t count, size_t item_size) except NULL:
        cdef void **block = <void **>calloc(1, HEADER + count * item_size)
        if not block:
            raise MemoryError()
        block[0], self.newest = self.newest, block
        return <char *>block + HEADER
