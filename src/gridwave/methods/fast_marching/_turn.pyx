"""One tile's turn: its vertices are settled in the order of their keys, until the turn's span is over.

A vertex's key is the least time of a step along an edge from a settled neighbour, rounded up. The corners
that a vertex is solved from are earlier by over half a step. So the vertices of one bucket do not need each
other, and are solved together, as in group marching (Kim, 2001).

The order is not strict. A dear step's key is coarse, and another tile's wave may come after the turn. So a
settled vertex that is later than a new neighbour is solved again.
"""

from libc.float cimport DBL_MAX
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t, uint64_t

from gridwave.grid.intrinsics cimport lowest_bit, prefetch, with_avx2
from gridwave.methods._queues cimport Keyed, append_keyed, pop, push
from gridwave.methods.fast_marching._buckets cimport (
    CHUNK, KINDS, KIND_BITS, POINT, Chunk, dequeue, enqueue, give_back, least_key
)
from gridwave.methods.fast_marching._faces cimport FACES
from gridwave.methods.fast_marching._front cimport key_after, offer
from gridwave.methods.fast_marching._in_sight cimport fill_in_sight
from gridwave.methods.fast_marching._medium cimport Axes, Many, Place, Three, Two, count_axes, locate
from gridwave.methods.fast_marching._mesh cimport (
    MESH_AXES, UNSETTLED, Mesh, Site, cheapest_ground, cost_at, is_on_surface, low_bits_of, time_of, visit,
    with_time
)
from gridwave.methods.fast_marching._steiner cimport Arrival, offer_to_vertex, pass_point, touches_near
from gridwave.methods.fast_marching._tiles cimport tile_of
from gridwave.methods.fast_marching._upwind cimport Batch, Grounds, solve
from gridwave.methods.fast_marching._vectors cimport (
    WIDTH, Doubles, Words, as_doubles, doubles_at, each, each_word, is_less, is_same, least, put, put_words,
    words_at
)


cdef struct Steps:  # from each ground of a batch
    double times[FACES]  # of its site, or infinity if that has not gained
    double lags[FACES]   # the share of a step by which a settled neighbour must be later, to be solved again
    double keys[MESH_AXES][FACES]
    uint64_t headings[FACES]  # in which the neighbour may take the step


cdef inline double least_gain(const Mesh *mesh, const Site *site) noexcept nogil:
    """What a time that has been passed on must gain, to be worth passing on again: a hundredth of a step."""
    cdef double cost = INFINITY
    cdef uint64_t left = site.cells
    while left:
        cost, left = min(cost, cost_at(mesh, site, lowest_bit(left))), left & (left - 1)
    return 0.01 * mesh.least_side * cost


cdef inline void choose_steps(
    Axes *axes, const Front *front, const Grounds *grounds, Steps *steps, int i
) noexcept nogil:
    """Find the keys and headings of a vector of grounds. Keys are rounded as by `rounded_up`."""
    cdef const Mesh *mesh = &front.mesh
    cdef uint64_t low_bits = low_bits_of(axes, mesh)
    cdef Doubles time = doubles_at(steps.times + i), cost = doubles_at(grounds.costs + i), step, key, known
    cdef Doubles width = cost * front.width, large = least(width * 2.0 ** 52, each(1e300))
    cdef Words headings = each_word(0), word, is_later
    cdef int heading
    for heading in range(2 * count_axes(axes, &mesh.medium)):
        step = cost * mesh.side[heading >> 1]
        key = least(time + step + 0.5 * width + large - large, each(1e308))
        word = words_at(grounds.nexts[heading] + i)
        known = as_doubles(word & ~low_bits)
        is_later = is_less(key, -known) | is_less(time + doubles_at(steps.lags + i) * step, known)
        headings |= is_later & ~is_same(word & low_bits, 0) & <uint64_t>1 << heading
        put(steps.keys[heading >> 1] + i, key)
    put_words(steps.headings + i, headings & is_less(time, front.limit + cost * (2 * mesh.diagonal) + 1e-300))


cdef inline void pass_on(Axes *axes, const Front *front, Worker *worker, const double *lags) noexcept nogil:
    """Offer the steps along the edges from each site of the batch that has a `best`, through each ground."""
    cdef const Mesh *mesh = &front.mesh
    cdef const Batch *batch = &worker.batch
    cdef const Grounds *grounds = &batch.grounds
    cdef int i, heading, vectors = (grounds.count + WIDTH - 1) // WIDTH
    cdef uint64_t left
    cdef int64_t vertex
    cdef uint32_t origin
    cdef const Site *site
    cdef double bar, gain
    cdef Steps steps
    for i in range(grounds.count):
        steps.times[i], steps.lags[i] = batch.best[grounds.sites[i]].time, lags[grounds.sites[i]]
    for i in range(grounds.count, vectors * WIDTH):
        steps.times[i] = steps.lags[i] = 0
    for i in range(vectors):
        choose_steps(axes, front, grounds, &steps, i * WIDTH)
    for i in range(grounds.count):
        left, origin = steps.headings[i], batch.best[grounds.sites[i]].origin
        while left:
            heading, left = lowest_bit(left), left & (left - 1)
            bar = steps.times[i] + steps.lags[i] * grounds.costs[i] * mesh.side[heading >> 1]
            vertex = grounds.vertices[i] + grounds.steps[heading][i]
            offer(axes, front, worker, vertex, steps.keys[heading >> 1][i], bar, origin)
    for i in range(batch.count if mesh.has_jumps else 0):
        site = batch.sites + i
        if touches_near(axes, mesh, &front.steiner, site, site.cells, batch.best[i].time):
            gain = least_gain(mesh, site)
            if not offer_to_vertex(&front.steiner, &worker.points, site.vertex, batch.best[i], gain):
                worker.is_out_of_memory = True


cdef inline void settle(Axes *axes, const Front *front, Worker *worker) noexcept nogil:
    """Store the batch's times and pass them on.

    In a wave that keeps its order, only a neighbour that is over half a step later can have needed a vertex.
    Where the order may be broken, any later one can.
    """
    cdef const Mesh *mesh = &front.mesh
    cdef Batch *batch = &worker.batch
    cdef uint64_t word, low_bits = low_bits_of(axes, mesh)
    cdef double lags[FACES]
    cdef Site *site
    cdef int i
    for i in range(batch.count):
        site = batch.sites + i
        word = mesh.words[site.vertex]
        lags[i] = 0.5 * ((word >= UNSETTLED) & (not is_on_surface(axes, mesh, word)))
        worker.settled += word >= UNSETTLED
        if word < UNSETTLED:
            if not batch.best[i].time + least_gain(mesh, site) < time_of(word, low_bits) * (1 - 1e-10):
                batch.best[i].time = INFINITY
                continue
        word = mesh.words[site.vertex] = with_time(word, batch.best[i].time, low_bits)
        batch.best[i].time = time_of(word, low_bits)
        if mesh.origins:
            mesh.origins[site.vertex] = batch.best[i].origin
    pass_on(axes, front, worker, lags)


cdef inline bint is_sent_away(
    Axes *axes, const Front *front, Worker *worker, Tile *tile, int64_t number, Keyed task
) noexcept nogil:
    """If a task is another tile's, list it to be handed over."""
    cdef Place place
    if not is_on_surface(axes, &front.mesh, front.mesh.words[task.cell >> KIND_BITS]):
        return False
    locate(axes, &front.mesh.grid, task.cell >> KIND_BITS, &place)
    if tile_of(axes, &front.mesh.grid, &front.tiling, &place) == number:
        return False
    worker.is_out_of_memory |= not append_keyed(&tile.waiting, task.key, task.cell)
    return True


cdef inline int take_chunk(
    Axes *axes, const Front *front, Worker *worker, Tile *tile, int64_t number
) noexcept nogil:
    cdef const Mesh *mesh = &front.mesh
    cdef Chunk *chunk = dequeue(&worker.buckets)
    cdef int64_t vertices[CHUNK]
    cdef int64_t task
    cdef int i, heading, count = 0, done = 0
    cdef double key = chunk.key
    for i in range(chunk.count):
        task = chunk.tasks[i]
        vertices[count] = task >> KIND_BITS
        for heading in range(2 * count_axes(axes, &mesh.medium) - 2):
            prefetch(mesh.words + vertices[count] + mesh.offsets.steps[heading])
        if (task & KINDS - 1 != 0) | (mesh.words[vertices[count]] >= UNSETTLED):
            count += not is_sent_away(axes, front, worker, tile, number, Keyed(key, task))
    give_back(&worker.buckets, chunk)
    while done < count:
        solve(mesh, &front.steiner, &worker.batch, vertices + done, count - done, key)
        settle(axes, front, worker)
        done += worker.batch.count
    return count


cdef inline void take_point(
    Axes *axes, const Front *front, Worker *worker, Tile *tile, int64_t number
) noexcept nogil:
    """Go on from the earliest Steiner point. One that is a vertex is queued too."""
    cdef const Mesh *mesh = &front.mesh
    cdef Keyed task = pop(&worker.points.heap)
    cdef int64_t vertex = task.cell >> KIND_BITS
    cdef int slot = (task.cell & KINDS - 1) - POINT
    cdef Arrival arrival = front.steiner.owned[vertex][slot]
    cdef Site site
    cdef double key
    if arrival.time != task.key or arrival.time > front.limit:
        return
    if is_sent_away(axes, front, worker, tile, number, task):
        return
    visit(axes, mesh, vertex, &site)
    if slot == 0:
        key = key_after(front, arrival.time, cheapest_ground(axes, mesh, &site, site.cells).cost)
        offer(axes, front, worker, vertex, key, arrival.time, arrival.origin)
    if not pass_point(axes, mesh, &front.steiner, &worker.points, &site, slot, arrival):
        worker.is_out_of_memory = True


cdef inline int64_t march_through(
    Axes *axes, const Front *front, Worker *worker, Tile *tile, int64_t number
) noexcept nogil:
    cdef double end = min(tile.first.key + span_of(front, tile), DBL_MAX), point_key, vertex_key
    cdef int64_t i, work = 0
    cdef Keyed task
    for i in range(tile.waiting.count):
        task = tile.waiting.items[i]
        if task.cell & KINDS - 1 >= POINT:
            worker.is_out_of_memory |= not push(&worker.points.heap, task.key, task.cell)
        else:
            worker.is_out_of_memory |= not enqueue(&worker.buckets, task.key, task.cell)
    tile.waiting.count = 0
    if not tile.has_had_turn:
        fill_in_sight(axes, front, worker, number, tile.first.key)
    while not worker.is_out_of_memory:
        point_key, vertex_key = least_key(&worker.points.heap), least_key(&worker.buckets.heap)
        if min(point_key, vertex_key) > end:
            break
        if point_key <= vertex_key:
            take_point(axes, front, worker, tile, number)
            work += 1
        else:
            work += take_chunk(axes, front, worker, tile, number)
    put_off_all(worker, tile)
    return work


cdef double span_of(const Front *front, const Tile *tile) noexcept nogil:
    """How long a tile's turn lasts, at the cost that its earliest wave has."""
    cdef Site site
    visit(<Many *>NULL, &front.mesh, tile.first.cell >> KIND_BITS, &site)
    return front.tiling.span * cheapest_ground(<Many *>NULL, &front.mesh, &site, site.cells).cost


cdef void put_off_all(Worker *worker, Tile *tile) noexcept nogil:
    """Empty a thread's queues into a tile's list."""
    cdef Chunk *chunk
    cdef Keyed task
    cdef int64_t i
    for i in range(worker.points.heap.count):
        task = worker.points.heap.items[i]
        worker.is_out_of_memory |= not append_keyed(&tile.waiting, task.key, task.cell)
    worker.points.heap.count = 0
    while worker.buckets.heap.count:
        chunk = dequeue(&worker.buckets)
        for i in range(chunk.count):
            worker.is_out_of_memory |= not append_keyed(&tile.waiting, chunk.key, chunk.tasks[i])
        give_back(&worker.buckets, chunk)


cdef with_avx2 march_quickly(
    const Front *front, Worker *worker, Tile *tile, int64_t number, int64_t *work
) noexcept nogil:
    if front.mesh.medium.ndim == 2:
        work[0] = march_through(<Two *>NULL, front, worker, tile, number)
    else:
        work[0] = march_through(<Three *>NULL, front, worker, tile, number)


cdef int64_t take_turn(const Front *front, Worker *worker, Tile *tile, int64_t number) noexcept nogil:
    """Returns how many vertices and points it took."""
    cdef int64_t work
    if front.mesh.medium.has_avx2 and 2 <= front.mesh.medium.ndim <= 3:
        march_quickly(front, worker, tile, number, &work)
        return work
    return march_through(<Many *>NULL, front, worker, tile, number)
