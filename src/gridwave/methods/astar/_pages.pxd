# The state of a search, in pages of consecutive cells that come into being when first touched.
# A hash table finds them, so nothing is in proportion to the grid. All zeros is an empty table.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, malloc

from gridwave.grid._lattice cimport edges_of, move_target
from gridwave.methods._graph cimport Graph


cdef enum:
    PAGE_CELLS = 16


cdef struct Page:
    double time[PAGE_CELLS]       # of the best way so far; the fields below are set only where it is finite
    double estimate[PAGE_CELLS]   # of the time that is left
    uint32_t steps[PAGE_CELLS]    # of that way
    uint16_t move[PAGE_CELLS]     # its last
    uint8_t is_queued[PAGE_CELLS]
    Page *next                    # in the list of used pages, or of spare ones
    int64_t slot


cdef struct Slot:
    int64_t number
    Page *page  # NULL in a free slot


cdef struct Pages:
    Slot *slots
    int64_t count
    int64_t room     # a power of two, at least twice the count
    uint64_t factor  # of the hash function
    Page *used
    Page *spare


cdef inline Slot *slot_of(const Pages *pages, int64_t number) noexcept nogil:
    cdef uint64_t index = number * pages.factor >> 28, mask = pages.room - 1
    while pages.slots[index & mask].number != number and pages.slots[index & mask].page:
        index += 1
    return &pages.slots[index & mask]


cdef inline void insert(Pages *pages, int64_t number, Page *page) noexcept nogil:
    page.slot = slot_of(pages, number) - pages.slots
    pages.slots[page.slot] = Slot(number, page)


cdef inline bint rehash(Pages *pages, int64_t room, uint64_t factor) noexcept nogil:
    """False means that memory ran out."""
    cdef Slot *old = pages.slots
    cdef Slot *slots = <Slot *>calloc(room, sizeof(Slot))
    cdef Page *page = pages.used
    if not slots:
        return False
    pages.slots, pages.room, pages.factor = slots, room, factor
    while page:
        insert(pages, old[page.slot].number, page)
        page = page.next
    free(old)
    return True


cdef inline bint index_directly(Pages *pages, int64_t cells) noexcept nogil:
    """Give each page of a grid a slot of its own, in order. Nothing then collides, which is quicker."""
    cdef int64_t room = 64
    while room <= 2 * (cells // PAGE_CELLS + 1):
        room *= 2
    return rehash(pages, room, 1 << 28)


cdef inline Page *add_page(Pages *pages, int64_t number) noexcept nogil:
    cdef int i
    if 2 * pages.count >= pages.room and not rehash(pages, max(2 * pages.room, 64), 0x9E3779B97F4A7C15ULL):
        return NULL
    cdef Page *page = pages.spare if pages.spare else <Page *>malloc(sizeof(Page))
    if page:
        pages.spare = page.next if pages.spare else NULL
        page.next, pages.used = pages.used, page
        pages.count += 1
        insert(pages, number, page)
        for i in range(PAGE_CELLS):
            page.time[i] = INFINITY
    return page


cdef inline Page *page_of(Pages *pages, int64_t cell) noexcept nogil:
    """The page that holds a cell, or NULL if memory ran out."""
    cdef Page *page = slot_of(pages, cell // PAGE_CELLS).page if pages.room else NULL
    return page if page else add_page(pages, cell // PAGE_CELLS)


cdef inline int64_t cell_before(Graph graph, Pages *pages, int64_t cell, int *move) noexcept nogil:
    """The cell from which the search came to one that it has reached. The move that it made is set too."""
    move[0] = page_of(pages, cell).move[cell % PAGE_CELLS]
    return move_target(graph.lattice, cell, edges_of(graph.lattice, cell), graph.opposite[move[0]])


cdef inline void clear_pages(Pages *pages) noexcept nogil:
    """Forget every cell, and keep the memory for the next search."""
    cdef Page *page
    while pages.used:
        page, pages.used = pages.used, pages.used.next
        page.next, pages.spare = pages.spare, page
        pages.slots[page.slot].page = NULL
    pages.count = 0


cdef inline void free_pages(Pages *pages) noexcept nogil:
    clear_pages(pages)
    while pages.spare:
        pages.used, pages.spare = pages.spare, pages.spare.next
        free(pages.used)
    free(pages.slots)
