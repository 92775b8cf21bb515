"""Fast marching (Sethian, 1996) in which each cell of the front carries a ray, as in Theta* (Nash, 2007).

Cells are settled in the order of their times, to within a bucket, a small part of the quickest step (Yatziv,
Bartesaghi and Sapiro, 2006). A settled cell offers its ray to its neighbours, and each keeps the earliest.

- In even, open ground the ray goes straight on from its anchor. That is exact, however far it goes.
- Beside a wall or a jump of cost, the ray is checked by a look back, and bends where it must: _rays.pyx.
- Where the cost changes gradually, or a shadow falls, the upwind equation corrects it: _upwind.pxd.

An offer follows a move that the grid allows, or a chain of such moves, and every such move ends in an offer
or has a chain beside it. So the wave reaches exactly the cells that it reaches on the grid.
"""

cimport cython
from libc.stdint cimport int8_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from gridwave.grid._buffers cimport address_of
from gridwave.grid._lattice cimport Lattice, edges_of
from gridwave.grid._watch cimport Watch
from gridwave.grid.intrinsics cimport lowest_bit, prefetch
from gridwave.methods.fast_marching._buckets cimport CHUNK, Chunk, give_back, item_at, key_of, release, take
from gridwave.methods.fast_marching._front cimport (
    AT_GATE, IN_SIGHT, MOVE_BIT, TRUST_BIT, UNCHECKED, Front, Offer, list_offers, make_offers,
    offer_diagonals, offer_with_care
)
from gridwave.methods.fast_marching._medium cimport (
    MAX_AXES, Axes, Many, Medium, Three, Two, cost_of, count_axes, describe
)
from gridwave.methods.fast_marching._rays cimport SEEN, Ray, mend
from gridwave.methods.fast_marching._survey cimport BORDER, DONE, GRADED, ROUGH, finish, survey
from gridwave.methods.fast_marching._upwind cimport correct, is_shaded

import numpy as np


@cython.final
cdef class March:
    cdef Front front
    cdef Lattice lattice
    cdef Watch watch

    def __dealloc__(self):
        release(&self.front.queue)


cdef void offer_roughly(
    Axes *axes, Front *front, const Ray *ray, uint64_t edges, uint64_t moves
) noexcept nogil:
    while moves:
        offer_with_care(axes, front, ray, lowest_bit(moves))
        moves &= moves - 1
    if front.flags[ray.cell] & ROUGH and front.move_count > 2 * count_axes(axes, &front.medium):
        offer_diagonals(axes, front, ray, edges)


cdef inline void pass_on(
    Axes *axes, Front *front, const Ray *ray, uint64_t edges, Offer **end
) noexcept nogil:
    cdef uint64_t moves = list_offers(axes, front, ray, edges, end)
    if moves or front.flags[ray.cell] & ROUGH:
        offer_roughly(axes, front, ray, edges, moves)


cdef inline void prefetch_cell(const Front *front, int64_t cell) noexcept nogil:
    prefetch(front.times + cell)
    prefetch(front.flags + cell)
    prefetch(<const char *>front.medium.cost + cell * front.medium.cost_size)


cdef inline int64_t claim_cells(Axes *axes, Front *front, Chunk *chunk, Ray **rays) noexcept nogil:
    """List the rays of a chunk that no later offer has beaten, and fetch what they will need."""
    cdef const Medium *medium = &front.medium
    cdef int64_t i, count = 0, cell, other
    cdef int axis
    cdef bint is_live
    cdef Ray *ray
    for i in range(chunk.count):
        ray = rays[count] = <Ray *>item_at(&front.queue, chunk, i)
        cell = ray.cell & (<int64_t>1 << TRUST_BIT) - 1
        is_live = (ray.time == front.times[cell]) & (front.flags[cell] & DONE == 0)
        if front.origins:  # an earlier seed may have taken the cell at the very same time
            other = cell - front.moves[ray.cell >> MOVE_BIT].offset
            is_live &= front.origins[cell] == front.origins[other]
        front.flags[cell] |= DONE * is_live
        count += is_live
        prefetch(front.arrivals + cell)
        prefetch(<const char *>medium.cost + cell * medium.cost_size)
        for axis in range(count_axes(axes, medium) - 1):
            prefetch_cell(front, cell - medium.stride[axis])
            prefetch_cell(front, cell + medium.stride[axis])
    return count


cdef void settle_roughly(
    Axes *axes, Front *front, Ray *ray, int move, uint64_t edges, int trust
) noexcept nogil:
    """The ray came through a face, so the cell is no later than that step makes it."""
    cdef const Medium *medium = &front.medium
    cdef int64_t parent = ray.cell - front.moves[move].offset
    cdef double cost = cost_of(medium, ray.cell), side = medium.side[move >> 1]
    cdef double latest = front.times[parent] + 0.5 * (cost + cost_of(medium, parent)) * side
    if not front.flags[ray.cell] & GRADED:  # it is in a shadow, and what casts it may be near
        # At the edge of a shadow the way round is barely longer. A long one has gone round the wrong side.
        if mend(axes, medium, ray, cost, min(latest, ray.time + 0.25 * cost * side)) == SEEN:
            return
    correct(axes, medium, front.times, ray, parent, edges, False, trust == IN_SIGHT)
    ray.time = min(ray.time, latest)


cdef void advance(Axes *axes, March march, Chunk *chunk) noexcept nogil:
    """Settle the cells of a chunk, and pass their rays on. Each stage is a loop, so that cells overlap."""
    cdef Front *front = &march.front
    cdef Ray *rays[CHUNK]
    cdef uint64_t edges[CHUNK]
    cdef Offer offers[CHUNK * 2 * MAX_AXES]
    cdef Offer *end = offers
    cdef Ray *ray
    cdef int64_t i, parent, move, trust, count = claim_cells(axes, front, chunk, rays)
    cdef uint8_t flags
    for i in range(count):
        ray = rays[i]
        move, trust = ray.cell >> MOVE_BIT, ray.cell >> TRUST_BIT & 3
        ray.cell &= (<int64_t>1 << TRUST_BIT) - 1
        front.arrivals[ray.cell], flags = move + 1, front.flags[ray.cell]
        parent = ray.cell - front.moves[move].offset
        edges[i] = edges_of(march.lattice, ray.cell) if flags & BORDER else 0
        if flags == DONE | GRADED and trust == UNCHECKED:
            correct(axes, &front.medium, front.times, ray, parent, 0, True, False)
        elif trust != AT_GATE if flags & GRADED else (
            trust == UNCHECKED and is_shaded(axes, &front.medium, front.times, ray, edges[i], front.shade)
        ):
            settle_roughly(axes, front, ray, move, edges[i], trust)
    for i in range(count):
        front.times[rays[i].cell] = rays[i].time
        if edges[i]:
            pass_on(axes, front, rays[i], edges[i], &end)
        else:  # compiled apart, with no test for the border
            pass_on(axes, front, rays[i], 0, &end)
    make_offers(axes, front, offers, end)
    march.watch.done += count


cdef bint must_stop(March march, int64_t cells) noexcept nogil:
    if march.front.is_out_of_memory:
        march.watch.out_of_memory()
    return march.watch.must_stop(cells * (50 + 20 * march.front.move_count), 0)


cdef bint take_turn(Axes *axes, March march, double horizon) noexcept nogil:
    """Advance by one chunk. False if the wave is over."""
    cdef Chunk *chunk
    if not take(&march.front.queue, &chunk):
        march.watch.out_of_memory()
    if not chunk:
        return False
    cdef bint goes_on = march.front.queue.current <= key_of(&march.front.queue, horizon)
    if goes_on:
        advance(axes, march, chunk)
    give_back(&march.front.queue, chunk)
    return not must_stop(march, chunk.count) and goes_on


cdef void run(
    Axes *axes, March march, const int64_t *seeds, int64_t count, double horizon, int64_t goal
) noexcept nogil:
    cdef Front *front = &march.front
    cdef Offer offers[2 * MAX_AXES]
    cdef Offer *end
    cdef Ray ray
    cdef int64_t i
    memset(&ray, 0, sizeof(ray))
    for i in range(count):
        front.times[seeds[i]], front.arrivals[seeds[i]] = 0, 0
        front.flags[seeds[i]] |= DONE
        if front.origins:
            front.origins[seeds[i]] = i + 1
    march.watch.done = count
    for i in range(count):
        ray.cell, end = seeds[i], offers
        pass_on(axes, front, &ray, edges_of(march.lattice, ray.cell), &end)
        make_offers(axes, front, offers, end)
        if must_stop(march, 1):
            return
        while front.queue.first[0]:  # ground that costs nothing goes to the first seed that stands on it
            if not take_turn(axes, march, horizon):
                return
    while (goal < 0 or not front.flags[goal] & DONE) and take_turn(axes, march, horizon):
        pass


def fill(
    terrain, Lattice lattice, changes, seeds, times, arrivals, origins,
    double width, double limit, double horizon, int64_t goal, progress,
):
    """Fill `times`, `arrivals` and `origins`, which begins as zeros or is None. False if a time overflows.

    `changes` are the moves of `lattice`. `width` is that of a bucket, a power of two. The wave stops at the
    time `horizon`, or at the cell `goal`.
    """
    cdef March march = March()
    cdef Front *front = &march.front
    cdef Watch watch = Watch(progress)
    flags, joined = np.empty(times.size, np.uint8), np.empty(lattice.count, np.uint8)
    describe(&front.medium, terrain)
    march.lattice, march.watch, watch.total = lattice, watch, front.medium.size
    front.moves, front.move_count = lattice.moves, lattice.count
    front.changes, front.joined = <const int8_t *>address_of(changes), <uint8_t *>address_of(joined)
    front.squeeze = terrain.hood.connectivity if terrain.hood.cut_corners else 1
    front.times, front.flags = <double *>address_of(times), <uint8_t *>address_of(flags)
    front.arrivals = <uint16_t *>address_of(arrivals)
    front.origins = NULL if origins is None else <uint32_t *>address_of(origins)
    front.shade, front.margin = 0.03 * min(terrain.spacing), width / 16
    front.queue.item_size = sizeof(Ray) - (MAX_AXES - front.medium.ndim) * sizeof(double)
    front.queue.offset = width * 2.0**52
    front.queue.current = key_of(&front.queue, 0)
    cdef const int64_t *cells = <const int64_t *>address_of(seeds)
    cdef int64_t count = len(seeds)
    cdef double least_cost = terrain.least_cost
    cdef bint fits
    with nogil:
        survey(&front.medium, front.flags, front.times, watch)
    watch.check()
    with nogil:
        if front.medium.ndim == 2:
            run(<Two *>NULL, march, cells, count, horizon, goal)
        elif front.medium.ndim == 3:
            run(<Three *>NULL, march, cells, count, horizon, goal)
        else:
            run(<Many *>NULL, march, cells, count, horizon, goal)
        fits = finish(&front.medium, front.flags, front.times, front.origins, cells, least_cost, limit, watch)
    watch.check()
    watch.report_done()
    return fits
