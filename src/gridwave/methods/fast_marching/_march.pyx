"""Fast marching (Sethian, 1996) on the vertices of cells of constant cost (Podvin and Lecomte, 1991).

Walls and jumps of cost lie along the mesh, so a vertex needs only the cells round it, and a way bends round
the true edge of a wall. __init__.py lists the parts.

This one shares the work among threads. The wave goes in rounds. Each round chooses some of the earliest
tiles, no two of which touch, and each of those takes a turn. Tasks that leave a tile wait for the turn of the
next. A tile that an earlier wave reaches afterwards takes another turn, which lowers its times. The choice
never depends on the threads, so neither does the result.
"""

from libc.stdint cimport int64_t, intptr_t, uint32_t, uint64_t
from libc.stdlib cimport free

from gridwave.grid._buffers cimport address_of
from gridwave.grid._lattice cimport Lattice
from gridwave.grid._watch cimport Watch
from gridwave.grid.intrinsics cimport atomic_add
from gridwave.methods._queues cimport Heap, Keyed, append, append_keyed
from gridwave.methods.fast_marching._buckets cimport KIND_BITS, free_chunks
from gridwave.methods.fast_marching._medium cimport Many, Place, Three, Two, cost_of, describe, locate
from gridwave.methods.fast_marching._mesh cimport (
    MESH_AXES, UNSETTLED, Mesh, Site, corner_word, find_largest_group, find_offsets, low_bits_of, time_of,
    vertex_in, visit
)
from gridwave.methods.fast_marching._points cimport describe_points
from gridwave.methods.fast_marching._steiner cimport Arrival
from gridwave.methods.fast_marching._survey cimport survey
from gridwave.methods.fast_marching._tiles cimport MAX_AROUND, Box, box_of, tile_of, tiles_around
from gridwave.methods.fast_marching._turn cimport put_off_all, span_of, take_turn
from gridwave.methods.fast_marching._upwind cimport prepare_batch

import math

cdef Many *axes = NULL


cdef class March(Owner):
    """Plant its seeds, and then call `spread`. mesh.py says what `layout` and `arrays` hold."""

    def __init__(self, layout, arrays, double limit, int workers, progress):
        cdef Front *front = &self.front
        cdef int axis, part
        self.held, self.team = (layout, arrays), Team(workers, Watch(progress))
        describe_mesh(&front.mesh, layout)
        self.find_arrays()
        front.limit, front.width = limit, layout.width
        front.tiling.size, front.tiling.span = math.prod(layout.tiles), layout.span
        for axis in range(front.mesh.medium.ndim):
            front.tiling.shift[axis], front.tiling.count[axis] = layout.shifts[axis], layout.tiles[axis]
        # This memory costs nothing until it is touched.
        self.tiles = <Tile *>self.allocate(front.tiling.size, sizeof(Tile))
        if front.mesh.has_jumps:
            describe_points(&front.steiner.points, layout.points)
            front.steiner.near = layout.near
            front.steiner.end = layout.terrain.greatest_cost * (layout.near + front.mesh.diagonal)
            front.steiner.owned = <Arrival **>self.allocate(front.mesh.grid.size, sizeof(Arrival *))
        self.workers = <Worker *>self.allocate(self.team.size, sizeof(Worker))
        self.worker_count = self.team.size
        for part in range(self.worker_count):
            prepare_batch(&front.mesh, &self.workers[part].batch)
        self.team.watch.total = front.mesh.medium.size
        self.own(&self.seeds.waiting.items)
        self.own(&self.pending.items)
        self.own(&self.chosen.items)
        self.own(&self.surveyed.items)
        self.own_each(&self.tiles.waiting.items, front.tiling.size, sizeof(Tile))
        self.own_each(&self.workers.points.heap.items, self.worker_count, sizeof(Worker))
        self.own_each(&self.workers.points.blocks.items, self.worker_count, sizeof(Worker))
        self.own_each(&self.workers.buckets.heap.items, self.worker_count, sizeof(Worker))

    def __dealloc__(self):
        cdef int64_t i, part
        for part in range(self.worker_count):
            for i in range(self.workers[part].points.blocks.count):
                free(<void *><intptr_t>self.workers[part].points.blocks.items[i])
            free_chunks(&self.workers[part].buckets)

    def find_arrays(self):
        """Call this whenever one of them may have moved."""
        layout, arrays = self.held
        cdef Mesh *mesh = &self.front.mesh
        mesh.words = <uint64_t *>address_of(arrays.words) + <int64_t>layout.margin
        mesh.positions = <double *>address_of(arrays.positions)
        if arrays.origins is not None:
            mesh.origins = <uint32_t *>address_of(arrays.origins) + <int64_t>layout.margin

    def spread(self, int64_t goal):
        """Go on up to the limit, and return it. If `goal` is a cell, it drops to just past its time."""
        cdef int64_t i, known, round = 0
        with nogil:
            put_off_all(self.workers, &self.seeds)
            deliver(self, &self.seeds)
            while self.pending.count and not must_stop(self, 20 * self.pending.count):
                round, known = round + 1, self.surveyed.count
                choose(self, round)
                run(self, self.surveyed.items + known, self.surveyed.count - known)
                run(self, self.chosen.items, self.chosen.count)
                for i in range(self.chosen.count):
                    deliver(self, self.tiles + self.chosen.items[i])
                if goal >= 0:
                    stop_past(self, goal)
            must_stop(self, 0)
        self.team.watch.check()
        return self.front.limit


cdef int describe_mesh(Mesh *mesh, layout) except -1:
    cdef int64_t[MESH_AXES] inside = [2, 2, 2, 2]
    cdef int axis, cells
    describe(&mesh.medium, layout.terrain, <Lattice?>layout.gates)
    mesh.grid.ndim, mesh.grid.size = mesh.medium.ndim, math.prod(layout.shape)
    mesh.least_side, mesh.diagonal = min(layout.sides), math.hypot(*layout.sides)
    mesh.wraps, mesh.has_jumps = any(layout.terrain.hood.periodic), layout.points is not None
    mesh.is_open = layout.is_open
    mesh.is_regular = not mesh.wraps and (not mesh.medium.cost or max(layout.pieces) == 1)
    for axis, side in enumerate(layout.sides):
        mesh.grid.shape[axis], mesh.grid.stride[axis] = layout.shape[axis], layout.strides[axis]
        mesh.grid.wraps[axis], mesh.pieces[axis] = mesh.medium.wraps[axis], layout.pieces[axis]
        mesh.shape[axis] = mesh.medium.shape[axis] * mesh.pieces[axis]
        mesh.side[axis], mesh.lead[axis] = side, side / mesh.diagonal * side
        mesh.steepness[axis] = (mesh.least_side / side) ** 2
        mesh.offsets.steps[2 * axis] = -layout.strides[axis]
        mesh.offsets.steps[2 * axis + 1] = layout.strides[axis]
    if mesh.is_regular:
        find_offsets(axes, mesh, inside, &mesh.offsets)
    for cells in range(1 << (1 << mesh.medium.ndim) if mesh.medium.ndim <= 3 else 0):
        mesh.groups[cells] = find_largest_group(&mesh.medium, cells)
    return 0


cdef void note(March march, bint has_room) noexcept nogil:
    march.workers.is_out_of_memory |= not has_room


cdef bint must_stop(March march, int64_t work) noexcept nogil:
    cdef int part
    cdef double settled = 0
    for part in range(march.worker_count):
        settled += march.workers[part].settled
        if march.workers[part].is_out_of_memory:
            march.team.watch.out_of_memory()
    march.team.watch.done = <int64_t>(min(settled / march.front.mesh.grid.size, 1.0) * march.team.watch.total)
    return march.team.watch.must_stop(work, 0)


cdef int64_t vertex_of(const Mesh *mesh, int64_t cell, const int64_t *spot, int *piece) noexcept nogil:
    """As `vertex_in`, for a flat cell."""
    cdef Place place
    locate(axes, &mesh.medium, cell, &place)
    return vertex_in(mesh, place.index, spot, piece)


cdef void survey_round(March march, const int64_t[::1] cells, const int64_t *spot) noexcept nogil:
    """Survey the tiles round the vertex at a spot of each of some cells."""
    cdef int64_t i, known = march.surveyed.count
    cdef int piece
    for i in range(cells.shape[0]):
        ask_for_surveys(march, tile_at(march, vertex_of(&march.front.mesh, cells[i], spot, &piece)))
    run(march, march.surveyed.items + known, march.surveyed.count - known)


cdef void stop_past(March march, int64_t goal) noexcept nogil:
    """Lower the limit to a time that a goal's centre cannot exceed, once one of its corners is settled."""
    cdef const Mesh *mesh = &march.front.mesh
    cdef int64_t spot[MESH_AXES]
    cdef int axis, corner, piece
    cdef uint64_t word
    cdef double across = cost_of(&mesh.medium, goal) * mesh.diagonal
    cdef Site site
    for axis in range(mesh.medium.ndim):
        spot[axis] = mesh.pieces[axis] // 2
    visit(axes, mesh, vertex_of(mesh, goal, spot, &piece), &site)
    for corner in range(piece + 1):
        word = corner_word(axes, mesh, &site, piece, corner)
        if word < UNSETTLED:
            march.front.limit = min(march.front.limit, time_of(word, low_bits_of(axes, mesh)) + across)


cdef inline int64_t tile_at(March march, int64_t vertex) noexcept nogil:
    cdef Place place
    locate(axes, &march.front.mesh.grid, vertex, &place)
    return tile_of(axes, &march.front.mesh.grid, &march.front.tiling, &place)


cdef void ask_for_surveys(March march, int64_t number) noexcept nogil:
    """List those of a tile and the tiles that touch it that have had no survey."""
    cdef int64_t around[MAX_AROUND]
    cdef int k
    if march.tiles[number].is_surrounded:
        return
    march.tiles[number].is_surrounded = True
    for k in range(tiles_around(&march.front.mesh.grid, &march.front.tiling, number, False, around)):
        if not march.tiles[around[k]].is_listed:
            march.tiles[around[k]].is_listed = True
            note(march, append(&march.surveyed, around[k]))


cdef void deliver(March march, Tile *sender) noexcept nogil:
    """Hand the tasks that a turn has left to their own tiles."""
    cdef Heap left = sender.waiting
    cdef Keyed task
    cdef Tile *tile
    cdef int64_t i, number
    sender.waiting, sender.is_pending, sender.has_had_turn = Heap(NULL, 0, 0), False, True
    for i in range(left.count):
        task = left.items[i]
        number = tile_at(march, task.cell >> KIND_BITS)
        tile = march.tiles + number
        note(march, append_keyed(&tile.waiting, task.key, task.cell))
        if not tile.is_pending:
            note(march, append(&march.pending, number))
        if not tile.is_pending or task.key < tile.first.key:
            tile.first, tile.is_pending = task, True
    free(left.items)


cdef void choose(March march, int64_t round) noexcept nogil:
    """Choose the tiles of a round, from those that are due within the turn of the earliest.

    A tile waits while one beyond a face is earlier, since the wave of that one may lower its times.
    """
    cdef const Front *front = &march.front
    cdef int64_t around[MAX_AROUND]
    cdef int64_t i, number, kept = 0
    cdef int k, count
    cdef bint is_ready
    cdef Tile *tile = march.tiles + march.pending.items[0]
    cdef Tile *other
    for i in range(march.pending.count):
        other = march.tiles + march.pending.items[i]
        tile = other if other.first.key < tile.first.key else tile
    cdef double last = tile.first.key + span_of(front, tile)
    march.chosen.count = 0
    for i in range(march.pending.count):
        number = march.pending.items[i]
        tile = march.tiles + number
        is_ready = tile.first.key <= last and tile.round != round
        count = tiles_around(&front.mesh.grid, &front.tiling, number, True, around) if is_ready else 0
        for k in range(1, count):
            other = march.tiles + around[k]
            is_ready &= not (other.is_pending and other.first.key < tile.first.key)
        if not is_ready:
            march.pending.items[kept] = number
            kept += 1
            continue
        note(march, append(&march.chosen, number))
        ask_for_surveys(march, number)
        for k in range(tiles_around(&front.mesh.grid, &front.tiling, number, False, around)):
            march.tiles[around[k]].round = round
    march.pending.count = kept


cdef void run(March march, const int64_t *tiles, int64_t count) noexcept nogil:
    """Survey some tiles or let them take a turn, on as many threads as they can keep busy."""
    march.listed, march.listed_count, march.handed_out = tiles, count, 0
    if count:
        march.team.run(take_tiles, <void *>march, min(march.worker_count, count))


cdef int64_t work_on(March march, int64_t number, Worker *worker) noexcept nogil:
    """Returns the work in rough nanoseconds."""
    cdef const Mesh *mesh = &march.front.mesh
    cdef Box box
    if march.tiles[number].is_surveyed:
        return 20_000 + 200 * take_turn(&march.front, worker, march.tiles + number, number)
    box_of(&mesh.grid, &march.front.tiling, number, &box)
    if mesh.medium.ndim == 2:
        survey(<Two *>NULL, mesh, &box)
    elif mesh.medium.ndim == 3:
        survey(<Three *>NULL, mesh, &box)
    else:
        survey(axes, mesh, &box)
    march.tiles[number].is_surveyed = True
    return 200_000


cdef void take_tiles(void *march, int part) noexcept nogil:
    """One thread's share of a list: it takes tiles until none is left."""
    cdef int64_t i, work = 0
    while not (<March>march).team.watch.must_stop(work, part):
        i = atomic_add(&(<March>march).handed_out, 1)
        if i >= (<March>march).listed_count:
            return
        work = work_on(<March>march, (<March>march).listed[i], (<March>march).workers + part)
