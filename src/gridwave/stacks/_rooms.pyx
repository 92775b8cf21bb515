"""Where a walk that has left a pile at the bottom could climb back into it, and how high.

A *loop* is a part of a walk that climbs into the pile's last layer and later leaves it downwards again. A
*room* is a set of cells of the last layer that the pile joins to each other, and holds both ends of any loop.
No loop of a shortest walk rises above the layer that is its room's `top` (PROOFS.md, "Loops").
"""

cimport cython
from libc.stdint cimport uint64_t

from gridwave.stacks._board cimport (
    Board, ahead, around, both, count_cells, either, first_cell, flood, has_cells, overlap, within, without,
)
from gridwave.stacks._plates cimport Plates


@cython.final
cdef class Rooms(Owner):
    def __cinit__(self, Plates plates not None):
        cdef int pose
        self.plates = plates
        self.alone = <RoomList *> self.allocate(plates.pose_count + plates.layers + 1, sizeof(RoomList))
        self.laid = self.alone + plates.pose_count
        for pose in range(plates.pose_count):
            find_rooms(plates.poses[pose].open, &self.alone[pose])

    cdef void lay(self, int height, int pose) noexcept nogil:
        """A room above joins rooms of the new layer, and passes on its top, only if a loop can enter it."""
        cdef Board doors, passable = self.plates.poses[pose].open
        cdef RoomList *above = &self.laid[height - 1]
        cdef RoomList *here = &self.laid[height]
        cdef int i
        here.count = self.alone[pose].count
        for i in range(here.count):
            here.rooms[i].cells, here.rooms[i].top = self.alone[pose].rooms[i].cells, height
        for i in range(above.count):
            doors = both(above.rooms[i].cells, passable)
            if has_two_apart(doors):
                join(here, flood(doors, passable), above.rooms[i].top)

    cdef uint64_t poses_under(self, int height, int top) noexcept nogil:
        """A quick filter for `has_loop`: the poses with two open cells under one room that rises to `top`."""
        cdef RoomList *here = &self.laid[height]
        cdef uint64_t poses = 0
        cdef int i
        for i in range(here.count):
            if here.rooms[i].top <= top:
                poses |= self.plates.open_in(here.rooms[i].cells, 2)
        return poses

    cdef bint has_loop(self, int height, int top, Board below, Board ways_down, Board known) noexcept nogil:
        """Whether a walk might go down to the layer `below` at one of `ways_down`, loop up to layer `top`,
        and go down again at a cell that is not `known`."""
        cdef RoomList *here = &self.laid[height]
        cdef Board doors
        cdef int i
        for i in range(here.count):
            if here.rooms[i].top > top:
                continue
            doors = both(here.rooms[i].cells, below)
            if within(doors, known) or not has_two_apart(doors):
                continue
            if not within(ways_down, either(doors, around(doors))) or count_cells(doors) > 2:
                return True
        return False


cdef inline bint has_two_apart(Board cells) noexcept nogil:
    """Whether two of the cells are not neighbours. Of any three, two are not."""
    cdef Board first = first_cell(cells), rest = without(cells, first)
    if not has_cells(rest):
        return False
    return not overlap(around(first), rest) or not within(rest, first_cell(rest))


cdef void find_rooms(Board passable, RoomList *found) noexcept nogil:
    cdef Board cells, rest = both(passable, ahead(passable))  # no lone cell is among these
    found.count = 0
    while has_cells(rest):
        cells = flood(first_cell(rest), passable)
        rest = without(rest, cells)
        if has_two_apart(cells):
            found.rooms[found.count].cells = cells
            found.count += 1


cdef inline void join(RoomList *here, Board cells, int top) noexcept nogil:
    """Add a room, which takes in each one that it overlaps."""
    cdef int i, kept = 0
    for i in range(here.count):
        if overlap(here.rooms[i].cells, cells):
            cells, top = either(cells, here.rooms[i].cells), min(top, here.rooms[i].top)
        else:
            here.rooms[kept] = here.rooms[i]
            kept += 1
    here.rooms[kept].cells, here.rooms[kept].top = cells, top
    here.count = kept + 1
