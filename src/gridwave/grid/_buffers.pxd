# The memory of arrays: NumPy's, of any shape and width of integer, and the kernels' own, which grow.

from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t
from libc.stdlib cimport realloc
from libc.string cimport memcpy

ctypedef fused Item:
    int8_t
    int16_t
    int32_t
    int64_t


cdef inline void *address_of(object array) except? NULL:
    """The memory of a C-contiguous array of any shape, which the caller keeps alive."""
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_SIMPLE)
    cdef void *address = view.buf
    PyBuffer_Release(&view)
    return address


cdef inline bint enlarge(void **items, int64_t *room, int64_t needed, size_t item_size) noexcept nogil:
    """Have room for `needed` items in all, growing geometrically. False means that memory ran out."""
    if needed <= room[0]:
        return True
    cdef int64_t wanted = needed + needed // 2 + 4
    cdef void *moved
    memcpy(&moved, items, sizeof(moved))  # `items` points to a pointer of another type, so copy its bytes
    moved = realloc(moved, wanted * item_size)
    if moved:
        memcpy(items, &moved, sizeof(moved))
        room[0] = wanted
    return moved != NULL
