"""What can be said of all stacks at once, whatever their order (PROOFS.md, "Quick bounds")."""

from gridwave.stacks._board cimport (
    MAX_LAYERS, Board, both, either, flood, has_cells, no_cells, one_cell, within,
)
from gridwave.stacks._maze cimport Maze, measure
from gridwave.stacks._plates cimport Plates


def sideways_detours(Plates plates not None):
    """The detours that every walk makes without changing layer, or None if there can be no walk.

    Seen from above, a walk stays in the union of the layers. Each kind in turn shows one real pose, and the
    other plates show all of theirs at once.
    """
    cdef Board unions[MAX_LAYERS]
    cdef Maze flat
    cdef int kind, pose, length, shortest, bound = 0
    flat.layers, flat.side = 1, plates.side
    for kind in range(plates.kind_count):
        unions[kind] = no_cells()
    for pose in range(plates.pose_count):
        kind = plates.poses[pose].kind
        unions[kind] = either(unions[kind], plates.poses[pose].open)
    for kind in range(plates.kind_count):
        shortest = -1
        for pose in range(plates.pose_count):
            if plates.poses[pose].kind == kind and not 0 <= shortest <= bound:
                flat.open[0] = either(of_others(plates, unions, kind), plates.poses[pose].open)
                length = measure(&flat)
                if length >= 0 and not 0 <= shortest <= length:
                    shortest = length
        if shortest < 0:
            return None
        bound = max(bound, shortest)
    return bound // 2 - (plates.side - 1)


def can_use_every_plate(Plates plates not None):
    """False if no walk can use all plates, not even one that may change to any other plate at any cell."""
    cdef Board reached[MAX_LAYERS]
    cdef Board passable, seeds, entrance = one_cell(0, 0)
    cdef int kind, pose, entered = 0, with_corner = 0
    cdef bint gained = True
    if plates.layers == 1:
        return True
    for kind in range(plates.kind_count):
        reached[kind] = no_cells()
    while gained:
        gained = False
        for pose in range(plates.pose_count):
            kind, passable = plates.poses[pose].kind, plates.poses[pose].open
            seeds = both(of_others(plates, reached, kind), passable)
            entered |= has_cells(seeds) << kind
            seeds = flood(either(seeds, both(entrance, passable)), passable)
            gained |= not within(seeds, reached[kind])
            reached[kind] = either(reached[kind], seeds)
    for kind in range(plates.kind_count):
        if plates.poses_of[kind] & plates.open_in(entrance, 1):
            with_corner += plates.copies[kind]
    return with_corner >= 2 and entered == (1 << plates.kind_count) - 1


cdef Board of_others(Plates plates, const Board *by_kind, int kind) noexcept:
    """The union of the boards of all plates but one of this kind."""
    cdef Board cells = no_cells()
    cdef int other
    for other in range(plates.kind_count):
        if other != kind or plates.copies[kind] > 1:
            cells = either(cells, by_kind[other])
    return cells
