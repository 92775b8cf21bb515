"""Fast marching (Sethian, 1996) in which each cell of the front carries a ray, as in Theta* (Nash, 2007).

A ray is a time at a cell's centre and a vector from its anchor, the point where the way last bent.

- In even, open ground a ray goes straight on from its anchor, which is exact at any distance: _offers.pxd.
- Beside a wall the ray is followed back, and bends where it must: _rays.pyx.
- Where the cost changes gradually, or a shadow falls, the upwind equation corrects it: _upwind.pxd.
- Where the cost jumps, ways also cross between fixed points on the cells' surfaces: _crossings.pxd.
- At the end, no time is left above that of the grid: _grid_bound.pxd.

This module shares the work among threads. The wave goes in rounds. Each round chooses some of the earliest
tiles, no two of which touch, and each of those takes a turn. Rays that leave a tile wait for the turn of the
next. A tile that an earlier ray reaches afterwards takes another turn, which lowers its times. The choice
never depends on the threads, so neither does the result.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memset

from gridwave.grid._buffers cimport address_of
from gridwave.grid._lattice cimport Lattice
from gridwave.grid._team cimport Team
from gridwave.grid._watch cimport Watch
from gridwave.grid.intrinsics cimport atomic_add
from gridwave.methods._queues cimport Cells, Heap, append, push
from gridwave.methods.fast_marching._buckets cimport Queue, append_ray, ray_at
from gridwave.methods.fast_marching._front cimport Front, record
from gridwave.methods.fast_marching._grid_bound cimport find_suspects, lower_by_steps
from gridwave.methods.fast_marching._medium cimport Many, Medium, Place, clamp, describe, locate, norm
from gridwave.methods.fast_marching._points cimport describe_points
from gridwave.methods.fast_marching._rays cimport FIXED, SURE, VIRTUAL, Ray
from gridwave.methods.fast_marching._survey cimport HAS_POINTS, IS_SURE, SOURCE, survey, typical_cost
from gridwave.methods.fast_marching._tiles cimport (
    MAX_AROUND, Box, Rays, Tile, Tiling, box_of, first_row, is_near_rough, next_row, tile_of, tiles_around
)
from gridwave.methods.fast_marching._turn cimport take_turn

import numpy as np

cdef Many *axes = NULL


cdef enum Job:  # what is done to each tile of a list
    SURVEY
    TURN
    CHECK
    FINISH


cdef struct Seat:
    Queue queue
    char gap[64]  # keeps two threads' queues out of one cache line


@cython.final
cdef class March:
    cdef Front front
    cdef Tiling tiling
    cdef Tile *tiles
    cdef Cells pending   # the tiles that rays wait for
    cdef Cells chosen    # those whose turn it is
    cdef Cells fresh     # those that are about to be surveyed
    cdef Cells surveyed  # those and all that have been
    cdef Seat *seats  # one for each thread
    cdef Heap heap
    cdef int seat_count
    cdef Team team
    cdef Watch watch
    cdef const double *halves  # half of each move's length
    cdef double limit, greatest_cost
    cdef Job job
    cdef const Cells *listed  # the tiles that the job is done to, or NULL for all
    cdef int64_t handed_out   # of those

    def __dealloc__(self):
        cdef int64_t i
        cdef Tile *tile
        for i in range(self.surveyed.count):
            tile = self.tiles + self.surveyed.items[i]
            free(tile.waiting.items)
            free(tile.points)
            free(tile.suspects.items)
        for i in range(self.seat_count):
            free(self.seats[i].queue.pool.items)
            free(self.seats[i].queue.moves)
        free(self.seats)
        free(self.heap.items)
        free(self.pending.items)
        free(self.chosen.items)
        free(self.fresh.items)
        free(self.surveyed.items)
        free(self.tiles)
        free(self.front.end_times)
        free(self.front.point_times)

    cdef inline void note(self, bint has_room) noexcept nogil:
        if not has_room:
            self.watch.out_of_memory()

    cdef void run(self, Job job, const Cells *listed) noexcept nogil:
        """Do a job to some tiles, on as many threads as they can keep busy."""
        cdef int64_t count = listed.count if listed else self.tiling.size
        self.job, self.listed, self.handed_out = job, listed, 0
        if count:
            self.team.run(serve, <void *>self, min(self.team.size, count))

    cdef void survey_tile(self, Tile *tile, const Box *box) noexcept nogil:
        cdef Front *front = &self.front
        cdef int64_t i, count = survey(&front.medium, box, front.flags, front.times, &tile.is_rough)
        cdef int last = front.medium.ndim - 1
        cdef Place row
        cdef double cost = typical_cost(&front.medium, box) or self.greatest_cost
        tile.span = clamp(1.25 * self.tiling.diagonal * cost, 1e-300, 1e300)  # A wave crosses it in one turn.
        if not count:
            return
        tile.points = <double *>malloc(count * front.points.own_count * sizeof(double))
        if not tile.points:
            self.watch.out_of_memory()
            return
        for i in range(count * front.points.own_count):
            tile.points[i] = INFINITY
        first_row(&front.medium, box, &row)
        while count:
            for i in range(row.cell, row.cell + box.high[last] - box.low[last]):
                if front.flags[i] & HAS_POINTS:
                    count -= 1
                    front.point_times[i] = tile.points + count * front.points.own_count
            next_row(&front.medium, box, &row)

    cdef void finish_tile(self, const Tile *tile, const Box *box) noexcept nogil:
        """Clear the times past the limit, and those of a tile that the wave never came near."""
        cdef Front *front = &self.front
        cdef int64_t i, last = front.medium.ndim - 1
        cdef Place row
        first_row(&front.medium, box, &row)
        while True:
            for i in range(row.cell, row.cell + box.high[last] - box.low[last]):
                if not tile.is_surveyed:
                    front.times[i] = INFINITY
                elif self.limit < front.times[i] < INFINITY:
                    front.times[i] = INFINITY
                    if front.ranks:
                        front.ranks[i] = 0
            if not next_row(&front.medium, box, &row):
                return

    cdef void ask_for_survey(self, int64_t number) noexcept nogil:
        if not self.tiles[number].is_surveyed:
            self.tiles[number].is_surveyed = True
            self.note(append(&self.fresh, number) and append(&self.surveyed, number))

    cdef void survey_fresh(self) noexcept nogil:
        self.run(SURVEY, &self.fresh)
        self.fresh.count = 0

    cdef inline void wake(self, const Ray *ray) noexcept nogil:
        """Note that a ray waits for its tile."""
        cdef Tile *tile = self.tiles + ray.link
        if not tile.is_pending:
            tile.is_pending, tile.key = True, INFINITY
            self.note(append(&self.pending, ray.link))
        tile.key = min(tile.key, ray.time)

    cdef void plant(self, int64_t count, const double *times, const float *vectors) noexcept nogil:
        """Let the seeds wait for their tiles. Without `times` and `vectors` they are sources."""
        cdef Front *front = &self.front
        cdef const Medium *medium = &front.medium
        cdef int64_t i
        cdef int axis
        cdef Place place
        cdef Ray ray
        memset(&ray, 0, sizeof(ray))
        for i in range(count):
            locate(axes, medium, front.seeds[i], &place)
            self.ask_for_survey(tile_of(axes, medium, &self.tiling, &place))
        self.survey_fresh()
        for i in range(count):
            if self.watch.must_stop(50, 0):
                return
            locate(axes, medium, front.seeds[i], &place)
            ray.cell, ray.origin, ray.kind = place.cell, i, SURE
            ray.time, ray.link = times[i] if times else 0, tile_of(axes, medium, &self.tiling, &place)
            for axis in range(medium.ndim):
                ray.vector[axis] = vectors[i * medium.ndim + axis] if vectors else 0
            ray.length = norm(axes, medium, ray.vector)
            ray.edge = VIRTUAL if ray.length else FIXED
            record(front, &ray)
            front.flags[ray.cell] |= IS_SURE | SOURCE * (ray.length == 0)
            self.note(append_ray(axes, medium, &self.tiles[ray.link].waiting, &ray))
            self.wake(&ray)

    cdef void choose(self, int64_t round, double last) noexcept nogil:
        """Choose the tiles of a round, from those that are due by the time `last`.

        A tile waits while one beyond a face is earlier, since the rays of that one may lower its times.
        """
        cdef int64_t around[MAX_AROUND]
        cdef int64_t i, number, kept = 0
        cdef int k, count
        cdef bint is_ready
        cdef Tile *tile
        cdef Tile *other
        self.chosen.count = 0
        for i in range(self.pending.count):
            number = self.pending.items[i]
            tile = self.tiles + number
            is_ready = tile.key <= last and tile.round != round
            count = tiles_around(&self.front.medium, &self.tiling, number, True, around) if is_ready else 0
            for k in range(1, count):
                other = self.tiles + around[k]
                is_ready &= not (other.is_pending and other.key < tile.key)
            if not is_ready:
                self.pending.items[kept] = number
                kept += 1
                continue
            self.note(append(&self.chosen, number))
            for k in range(tiles_around(&self.front.medium, &self.tiling, number, False, around)):
                self.tiles[around[k]].round = round
                self.ask_for_survey(around[k])
        self.pending.count = kept

    cdef void deliver(self, int64_t number) noexcept nogil:
        """After a tile's turn, hand the rays that it left to their own tiles."""
        cdef const Medium *medium = &self.front.medium
        cdef Tile *tile = self.tiles + number
        cdef Rays left = tile.waiting
        cdef Ray *ray
        cdef int64_t i
        tile.waiting, tile.is_pending, tile.has_had_turn = Rays(NULL, 0, 0), False, True
        self.watch.done += tile.passed
        for i in range(left.count):
            ray = ray_at(axes, medium, &left, i)
            self.note(append_ray(axes, medium, &self.tiles[ray.link].waiting, ray))
            self.wake(ray)
        free(left.items)

    cdef double spread(self, double horizon, int64_t goal) noexcept nogil:
        """Go on until the time `horizon`, or that of the cell `goal` if it is less, and return it."""
        cdef int64_t i, round = 0
        cdef Tile *first
        while self.pending.count and not self.watch.must_stop(20 * self.pending.count, 0):
            first = self.tiles + self.pending.items[0]
            for i in range(self.pending.count):
                if self.tiles[self.pending.items[i]].key < first.key:
                    first = self.tiles + self.pending.items[i]
            if goal >= 0 and self.front.flags[goal] & IS_SURE:
                horizon = min(horizon, self.front.times[goal])
            if first.key > horizon:
                break
            round += 1
            self.choose(round, min(first.key + first.span, horizon))
            self.survey_fresh()
            self.run(TURN, &self.chosen)
            for i in range(self.chosen.count):
                self.deliver(self.chosen.items[i])
        return horizon

    cdef void hold_to_grid(self, double horizon) noexcept nogil:
        cdef Queue *queue = &self.seats[0].queue
        cdef Cells *suspects
        cdef int64_t i, k
        self.run(CHECK, &self.surveyed)
        for i in range(self.surveyed.count):
            suspects = &self.tiles[self.surveyed.items[i]].suspects
            for k in range(suspects.count):
                self.note(push(&self.heap, self.front.times[suspects.items[k]], suspects.items[k]))
        self.note(lower_by_steps(&self.front, &self.heap, self.halves, horizon, queue.is_joined, self.watch))

    cdef int64_t work_on(self, int64_t number, Queue *queue) noexcept nogil:
        """Do the current job to a tile, and return the work in rough nanoseconds."""
        cdef Tile *tile = self.tiles + number
        cdef int64_t taken = 0
        cdef Box box
        box_of(&self.front.medium, &self.tiling, number, &box)
        if self.job == SURVEY:
            self.survey_tile(tile, &box)
        elif self.job == TURN:
            queue.is_rough = is_near_rough(&self.front.medium, &self.tiling, self.tiles, number)
            taken = take_turn(&self.front, queue, &self.tiling, tile, number)
            self.note(not queue.is_out_of_memory)
        elif self.job == CHECK and tile.has_had_turn:
            self.note(find_suspects(&self.front, &box, self.halves, queue.is_joined, &tile.suspects))
        elif self.job == FINISH and (not tile.is_surveyed or self.limit < INFINITY):
            self.finish_tile(tile, &box)
        return 50_000 + 200 * taken

    cdef void take_tiles(self, int part) noexcept nogil:
        """One thread's share of a job: it takes tiles until none is left."""
        cdef int64_t i, work = 0
        while not self.watch.must_stop(work, part):
            i = atomic_add(&self.handed_out, 1)
            if i >= (self.listed.count if self.listed else self.tiling.size):
                return
            work = self.work_on(self.listed.items[i] if self.listed else i, &self.seats[part].queue)


cdef void serve(void *march, int part) noexcept nogil:
    (<March>march).take_tiles(part)


cdef void *address_or_null(array) except? NULL:
    return NULL if array is None else address_of(array)


def fill(plan, starts, field, double limit, double horizon, int64_t goal, int workers, progress):
    """Fill a field from its seeds. wave.py says what `plan`, `starts` and `field` hold.

    The wave stops at the time `horizon`. If `goal` is a cell it also stops there, and only the tiles near the
    wave are filled. The result is False if the goal is not in one of those.
    """
    cdef March march = March()
    cdef Front *front = &march.front
    cdef Queue *queue
    cdef int axis, part
    describe(&front.medium, plan.terrain, <Lattice?>plan.gates)
    march.watch = Watch(progress)
    march.watch.total = front.medium.size
    march.team = Team(workers, march.watch)
    march.limit, march.halves = limit, <double *>address_of(plan.halves)
    march.greatest_cost = plan.terrain.greatest_cost
    march.tiling.size, march.tiling.diagonal = 1, plan.diagonal
    for axis, (shift, tiles) in enumerate(plan.cuts):
        march.tiling.shift[axis], march.tiling.count[axis] = shift, tiles
        march.tiling.size *= march.tiling.count[axis]

    # Memory from calloc costs nothing until it is touched, so a short route takes no longer on a large grid.
    march.tiles = <Tile *>calloc(march.tiling.size, sizeof(Tile))
    march.note(march.tiles != NULL)
    flags = np.zeros(front.medium.size, np.uint8)  # NumPy asks for huge pages, which a volume's strides need.
    front.flags = <uint8_t *>address_of(flags)
    spacing = plan.terrain.spacing
    front.least_side, front.longest_side = min(spacing), max(spacing)
    front.long_axis = spacing.index(max(spacing))
    front.near, front.care_near, front.care_far = plan.near, plan.care_near._asdict(), plan.care_far._asdict()
    if plan.has_long_cells:
        front.end_times = <double *>calloc(front.medium.size, 2 * sizeof(double))
        march.note(front.end_times != NULL)
    if plan.points is not None:
        describe_points(&front.points, plan.points)
        front.point_times = <double **>calloc(front.medium.size, sizeof(double *))
        march.note(front.point_times != NULL)
    march.seats = <Seat *>calloc(march.team.size, sizeof(Seat))
    march.note(march.seats != NULL)
    march.seat_count = march.team.size if march.seats else 0
    for part in range(march.seat_count):
        queue = &march.seats[part].queue
        queue.moves = <int *>malloc((front.medium.move_count + 1) * (sizeof(int) + 1))
        queue.is_joined = <uint8_t *>(queue.moves + front.medium.move_count + 1)
        march.note(queue.moves != NULL)
    march.watch.check()

    front.times, front.ranks = <double *>address_of(field.times), <uint32_t *>address_or_null(field.ranks)
    front.vectors = <float *>address_or_null(field.vectors)
    front.seeds = <int64_t *>address_of(starts.cells)
    front.seed_ranks = <uint32_t *>address_or_null(starts.ranks)
    cdef const double *times = <double *>address_or_null(starts.times)
    cdef const float *vectors = <float *>address_or_null(starts.vectors)
    cdef int64_t count = len(starts.cells)
    with nogil:
        march.plant(count, times, vectors)
        march.hold_to_grid(march.spread(horizon, goal))
        if goal < 0:
            march.run(FINISH, NULL)
    march.watch.check()
    march.watch.report_done()
    return goal < 0 or front.flags[goal] != 0
