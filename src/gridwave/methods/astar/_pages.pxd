# The state of a search, in pages of consecutive cells that come into being when first touched.
# A hash table finds them, so nothing is in proportion to the grid. All zeros is an empty table.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, malloc

from gridwave.grid._lattice cimport edges_of, move_target
from gridwave.methods._graph cimport Graph


cdef enum:
    PAGE_CELLS = 16


cdef struct Page:
    double time[PAGE_CELLS]
    uint32_t steps[PAGE_CELLS]  # of the way that took this time
    uint16_t move[PAGE_CELLS]   # the last of them


cdef struct Slot:
    int64_t number
    Page *page  # NULL in a free slot


cdef struct Pages:
    Slot *slots
    int64_t count
    int64_t room  # a power of two, at least twice the count


cdef inline Slot *slot_of(Slot *slots, int64_t room, int64_t number) noexcept nogil:
    cdef uint64_t index = <uint64_t>number * 0x9E3779B97F4A7C15ULL >> 28
    while slots[index & (room - 1)].page and slots[index & (room - 1)].number != number:
        index += 1
    return &slots[index & (room - 1)]


cdef inline Page *add_page(Pages *pages, int64_t number) noexcept nogil:
    cdef int64_t i, room = max(2 * pages.room, 64)
    cdef Slot *slots
    if 2 * pages.count >= pages.room:
        slots = <Slot *>calloc(room, sizeof(Slot))
        if not slots:
            return NULL
        for i in range(pages.room):
            if pages.slots[i].page:
                slot_of(slots, room, pages.slots[i].number)[0] = pages.slots[i]
        free(pages.slots)
        pages.slots, pages.room = slots, room
    cdef Page *page = <Page *>malloc(sizeof(Page))
    if page:
        for i in range(PAGE_CELLS):
            page.time[i] = INFINITY
        slot_of(pages.slots, pages.room, number)[0] = Slot(number, page)
        pages.count += 1
    return page


cdef inline Page *page_of(Pages *pages, int64_t cell) noexcept nogil:
    """The page that holds a cell, or NULL if memory ran out."""
    cdef Page *page = slot_of(pages.slots, pages.room, cell // PAGE_CELLS).page if pages.room else NULL
    return page if page else add_page(pages, cell // PAGE_CELLS)


cdef inline int64_t cell_before(Graph graph, Pages *pages, int64_t cell, int *move) noexcept nogil:
    """The cell from which the search came to one that it has reached. The move that it made is set too."""
    move[0] = page_of(pages, cell).move[cell % PAGE_CELLS]
    return move_target(graph.lattice, cell, edges_of(graph.lattice, cell), graph.opposite[move[0]])


cdef inline void free_pages(Pages *pages) noexcept nogil:
    cdef int64_t i
    for i in range(pages.room):
        free(pages.slots[i].page)
    free(pages.slots)
    pages[0] = Pages(NULL, 0, 0)
