"""Solving vertices: the face that the wave crossed to reach each one is chosen, and then crossed.

       far        side        base
        o - - - - - o-----------o        The base is the earliest neighbour of the site, and the `normal`
                    |  crossed  |        heads for it. Along each other axis, the face goes from the base to
                    |   cell    |        the earlier of that one's two neighbours. A way along a wall or a
                    +-----------o site   quick road is the case of a foot on the face's rim.

Each ground of a site offers a face. The work goes in stages over a whole batch. Those that take a
place `i` do a vector of grounds from there on.
"""

from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int64_t, uint32_t, uint64_t

from gridwave.grid.intrinsics cimport highest_bit, lowest_bit, prefetch, with_avx2
from gridwave.methods.fast_marching._faces cimport cross_faces
from gridwave.methods.fast_marching._medium cimport (
    Axes, Many, Three, Two, cost_of, count_axes, is_beside_jump, is_jump
)
from gridwave.methods.fast_marching._mesh cimport (
    CORNERS, FACE_CORNERS, MISSING, TOWARD, UNSETTLED, Ground, all_cells, cheapest_ground, cost_at,
    low_bits_of, origin_of, time_of, visit
)
from gridwave.methods.fast_marching._origins cimport choose_origin, square_from
from gridwave.methods.fast_marching._vectors cimport (
    WIDTH, Doubles, Words, doubles_at, each, each_word, gather, is_less, is_same, least, pick, pick_at,
    pick_words, put, put_words, time_if_joined, words_at
)


cdef enum:
    FLAT = 16  # After so many diagonals, the curvature that a front has from its origin no longer matters.


cdef inline void take_diagonal(
    Axes *axes, const Mesh *mesh, const Site *site, uint64_t ground, Arrival *best
) noexcept nogil:
    """Beside a wall, the best way may bend at the far corner of any cell."""
    cdef int cell, last = (1 << count_axes(axes, &mesh.medium)) - 1
    cdef uint64_t word, earliest = MISSING, low_bits = low_bits_of(axes, mesh)
    for cell in range(last + 1):
        word = mesh.words[site.vertex + site.offsets.diagonals[cell]]
        earliest = min(earliest, word & ~low_bits | cell | (word >> (cell ^ last) & ground >> cell & 1) - 1)
    if earliest >= UNSETTLED:
        return
    cell = earliest & low_bits
    cdef double time = time_of(earliest, low_bits) + cost_at(mesh, site, cell) * mesh.diagonal
    if mesh.origins and time < best.time:
        best.origin = mesh.origins[site.vertex + site.offsets.diagonals[cell]]
    best.time = min(best.time, time)


cdef inline void add_ground(
    Axes *axes, const Mesh *mesh, Grounds *grounds, const Site *sites, int number, Ground ground
) noexcept nogil:
    cdef int heading, i = grounds.count
    grounds.sites[i], grounds.vertices[i], grounds.count = number, sites[number].vertex, i + 1
    grounds.cells[i], grounds.costs[i] = ground.cells, ground.cost
    for heading in range(2 * count_axes(axes, &mesh.medium) if mesh.wraps else 0):
        grounds.steps[heading][i] = sites[number].offsets.steps[heading]
        grounds.seconds[heading][i] = sites[number].offsets.seconds[heading]


cdef inline void visit_ahead(Axes *axes, const Mesh *mesh, int64_t vertex, Site *site) noexcept nogil:
    """Visit a vertex, and ask for the rows round it long before they are read."""
    cdef int row
    cdef const char *costs = <const char *>mesh.medium.cost
    visit(axes, mesh, vertex, site)
    for row in range(1 << count_axes(axes, &mesh.medium) - 1):
        prefetch(mesh.words + vertex + site.offsets.diagonals[row])
        if costs:
            prefetch(costs + (site.first_cell + site.offsets.cells[row]) * mesh.medium.cost_size)
    if mesh.origins:
        prefetch(mesh.origins + vertex)


cdef inline void add_site(Axes *axes, const Mesh *mesh, const Steiner *steiner, Batch *batch) noexcept nogil:
    cdef Site *site = batch.sites + batch.count
    cdef int64_t vertex = site.vertex
    cdef Arrival *best = batch.best + batch.count
    cdef Ground ground
    # A key is no earlier than some way. So it stands if nothing better is found, and so does a settled time.
    best.time = time_of(mesh.words[vertex] & ~UNSETTLED, low_bits_of(axes, mesh))
    best.origin = origin_of(mesh, vertex)
    if mesh.has_jumps and steiner.owned[vertex] and steiner.owned[vertex].time <= best.time:
        best[0] = steiner.owned[vertex][0]
    cdef uint64_t left = site.cells
    while left:
        ground = cheapest_ground(axes, mesh, site, left)
        add_ground(axes, mesh, &batch.grounds, batch.sites, batch.count, ground)
        if ground.cells != all_cells(axes, mesh):
            take_diagonal(axes, mesh, site, ground.cells, best)
        left ^= ground.cells
    batch.count += 1


cdef inline void read_neighbours(Axes *axes, const Mesh *mesh, Grounds *grounds, int i) noexcept nogil:
    cdef const uint64_t *words = mesh.words
    cdef Words cells = words_at(grounds.cells + i), at, word
    cdef int heading, shift
    for heading in range(2 * count_axes(axes, &mesh.medium)):
        at = words_at(grounds.vertices + i) + words_at(grounds.steps[heading] + i)
        shift = 1 << (heading >> 1)
        word = cells & TOWARD[heading]
        if heading & 1:
            word >>= shift
        else:
            word <<= shift
        put_words(grounds.nexts[heading] + i, gather(words, at) & (word | ~low_bits_of(axes, mesh)))


cdef inline void choose_base(Axes *axes, const Mesh *mesh, Grounds *grounds, int i) noexcept nogil:
    """The base is the neighbour that is earliest after its lead is added."""
    cdef uint64_t low_bits = low_bits_of(axes, mesh)
    cdef Doubles earliest = each(INFINITY), rival = each(INFINITY), height = each(mesh.side[0]), due
    cdef Doubles cost = doubles_at(grounds.costs + i)
    cdef Words normal = each_word(0), base = each_word(0), step = each_word(0), word, is_first
    cdef int heading
    for heading in range(2 * count_axes(axes, &mesh.medium)):
        word = words_at(grounds.nexts[heading] + i)
        due = time_if_joined(word, low_bits, low_bits) + cost * mesh.lead[heading >> 1]
        is_first = is_less(due, earliest)
        rival = least(rival, pick(is_first, earliest, due))
        earliest = pick(is_first, due, earliest)
        height = pick(is_first, each(mesh.side[heading >> 1]), height)
        normal = pick_words(is_first, each_word(heading), normal)
        base = pick_words(is_first, word, base)
        step = pick_words(is_first, words_at(grounds.steps[heading] + i), step)
    put_words(grounds.normals + i, normal)
    put_words(grounds.corners[0] + i, words_at(grounds.vertices + i) + step)
    put_words(grounds.base_cells + i, base & low_bits)
    put(grounds.faces.times[0] + i, time_if_joined(base, low_bits, low_bits))
    put(grounds.faces.height + i, height)
    put(grounds.rivals + i, rival + cost * (0.05 * mesh.least_side))


cdef inline void choose_sides(Axes *axes, const Mesh *mesh, Grounds *grounds, int i) noexcept nogil:
    """Find the other corners of a face, and its far vertices."""
    cdef int k, corner, face_axes = count_axes(axes, &mesh.medium) - 1
    cdef const uint64_t *words = mesh.words
    cdef uint64_t low_bits = low_bits_of(axes, mesh)
    cdef Faces *faces = &grounds.faces
    cdef Words normal = words_at(grounds.normals + i), cells = words_at(grounds.base_cells + i)
    cdef Words one = each_word(1), crossed = (normal & 1) << (normal >> 1), is_past = each_word(0)
    cdef Words axis, down, up, low_word, high_word, is_up, step, low_cells, word, cell
    cdef Words vertices[FACE_CORNERS]
    cdef Words across[FACE_CORNERS]  # the axes from the site to each corner, a bit for each
    cdef Words side_words[FACE_AXES]
    cdef Words far[FACE_AXES]
    cdef Doubles low, high, time
    vertices[0] = words_at(grounds.corners[0] + i)
    across[0] = one << (normal >> 1)
    for k in range(face_axes):
        is_past |= is_same(normal >> 1, k)  # From the normal's axis on, a face's axis k is the grid's k + 1.
        axis = k + (is_past & 1)
        low_cells = cells & pick_words(is_past, each_word(TOWARD[2 * k + 2]), each_word(TOWARD[2 * k]))
        down = pick_at(is_past, grounds.steps[2 * k + 2] + i, grounds.steps[2 * k] + i)
        up = pick_at(is_past, grounds.steps[2 * k + 3] + i, grounds.steps[2 * k + 1] + i)
        low_word = gather(words, vertices[0] + down)
        high_word = gather(words, vertices[0] + up)
        low = time_if_joined(low_word, low_cells << (one << axis), low_bits)
        high = time_if_joined(high_word, (cells ^ low_cells) >> (one << axis), low_bits)
        is_up = is_less(high, low) | is_same(low_cells, 0)
        step = pick_words(is_up, up, down)
        for corner in range(1 << k):
            vertices[1 << k | corner] = vertices[corner] + step
            across[1 << k | corner] = across[corner] | one << axis
            put_words(grounds.corners[1 << k | corner] + i, vertices[1 << k | corner])
        if mesh.wraps:
            down = pick_at(is_past, grounds.seconds[2 * k + 2] + i, grounds.seconds[2 * k] + i)
            up = pick_at(is_past, grounds.seconds[2 * k + 3] + i, grounds.seconds[2 * k + 1] + i)
            step = pick_words(is_up, up, down)
        far[k] = vertices[1 << k] + step
        side_words[k] = pick_words(is_up, high_word, low_word)
        crossed |= (is_up & 1) << axis
        put_words(grounds.headings[k] + i, 2 * axis + (is_up & 1))
        put(faces.times[1 << k] + i, pick(is_up, high, low))
        put(faces.sides[k] + i, pick(is_past, each(mesh.side[k + 1]), each(mesh.side[k])))
    put_words(grounds.crossed + i, crossed)

    # The base knows the crossed cell by the number by which a side knows the cell beyond it.
    cell = crossed ^ across[0]
    for k in range(face_axes):
        word = gather(words, far[k])
        time = time_if_joined(word, (side_words[k] >> cell & 1) << (crossed ^ across[1 << k]), low_bits)
        put(faces.far[k] + i, pick(is_less(time, each(INFINITY)), time, each(0)))
    for corner in range(3, 1 << face_axes):
        if corner & (corner - 1):
            word = gather(words, vertices[corner])
            time = time_if_joined(word, (cells >> cell & 1) << (crossed ^ across[corner]), low_bits)
            put(faces.times[corner] + i, time)
            avoid_if_missing(faces, i, corner)


cdef inline void avoid_if_missing(Faces *faces, int i, int corner) noexcept nogil:
    """The foot must keep away from a corner that has no time, so the later of two sides toward it goes."""
    cdef double *one = faces.times[1 << lowest_bit(corner)] + i
    cdef double *other = faces.times[1 << highest_bit(corner)] + i
    cdef Words has_time = is_less(doubles_at(faces.times[corner] + i), each(INFINITY))
    cdef Words is_earlier = is_less(doubles_at(one), doubles_at(other))
    put(one, pick(has_time | is_earlier, doubles_at(one), each(INFINITY)))
    put(other, pick(has_time | ~is_earlier, doubles_at(other), each(INFINITY)))


cdef inline void read_costs(
    Axes *axes, const Mesh *mesh, const Steiner *steiner, Batch *batch, Grounds *grounds, int i, double now
) noexcept nogil:
    """Give a face the costs round it. In a near cell beside a jump, the Steiner points stand in for it."""
    cdef const Site *site = batch.sites + grounds.sites[i]
    cdef Faces *faces = &grounds.faces
    cdef int k, heading, other, crossed = grounds.crossed[i], normal = grounds.normals[i]
    if not grounds.cells[i] >> crossed & 1:
        crossed = lowest_bit(grounds.cells[i] & TOWARD[normal])
    cdef int64_t cell = site.first_cell + site.offsets.cells[crossed]
    cdef int64_t beyond
    cdef uint32_t origin
    cdef double cost = cost_of(&mesh.medium, cell), time = faces.times[0][i]
    faces.cost[i], faces.pace[i] = cost, mesh.medium.least_cost
    if time < FLAT * mesh.diagonal * cost:
        origin = origin_of(mesh, grounds.corners[0][i])
        time /= sqrt(square_from(axes, mesh, origin, site, crossed, 1 << (normal >> 1), 0))
        faces.pace[i] = min(cost, time)
    for k in range(count_axes(axes, &mesh.medium) - 1):
        heading = grounds.headings[k][i]
        other = crossed ^ 1 << (heading >> 1)
        faces.grades[k][i] = cost_at(mesh, site, other if grounds.cells[i] >> other & 1 else crossed) - cost
        if mesh.has_jumps and faces.far[k][i]:  # A vertex beyond a jump tells nothing.
            beyond = cell + site.offsets.beyond[heading]
            if crossed != grounds.crossed[i] or is_jump(cost, cost_of(&mesh.medium, beyond)):
                faces.far[k][i] = 0
    if mesh.has_jumps and now < steiner.near * cost and is_beside_jump(&mesh.medium, cell):
        faces.times[0][i] = INFINITY


cdef inline uint32_t origin_by_face(
    Axes *axes, const Mesh *mesh, const Site *site, const Grounds *grounds, int i
) noexcept nogil:
    """Only the corners round the foot have a say."""
    cdef int k, corner, across, ndim = count_axes(axes, &mesh.medium)
    cdef double times[CORNERS]
    cdef double time
    for corner in range(1 << ndim):
        times[corner] = INFINITY
    for corner in range(1 << ndim - 1):
        across, time = 1 << (grounds.normals[i] >> 1), grounds.faces.times[corner][i]
        for k in range(ndim - 1):
            across |= (corner >> k & 1) << (grounds.headings[k][i] >> 1)
            time = INFINITY if corner >> k & 1 and not grounds.faces.feet[k][i] > 0 else time
        times[across] = time
    return choose_origin(axes, mesh, site, grounds.crossed[i], times, 0, grounds.faces.cost[i], NULL)


cdef inline void take_face(
    Axes *axes, const Mesh *mesh, Batch *batch, const Grounds *grounds, int i
) noexcept nogil:
    """Give a site the time by a face if that is its best, and the origin that goes with it."""
    cdef Arrival *best = batch.best + grounds.sites[i]
    cdef int corner
    cdef bint is_mixed = False
    if mesh.origins and grounds.faces.arrival[i] <= best.time and grounds.faces.times[0][i] < INFINITY:
        best.origin = mesh.origins[grounds.corners[0][i]]
        for corner in range(1, 1 << count_axes(axes, &mesh.medium) - 1):
            is_mixed |= (mesh.origins[grounds.corners[corner][i]] != best.origin) & (
                grounds.faces.times[corner][i] < INFINITY
            )
    if is_mixed:
        best.origin = origin_by_face(axes, mesh, batch.sites + grounds.sites[i], grounds, i)
    best.time = min(best.time, grounds.faces.arrival[i])


cdef inline void take_nearest(Axes *axes, const Mesh *mesh, Batch *batch, int i) noexcept nogil:
    """In open ground, go straight to the nearest origin that a neighbour has (Danielsson, 1980).

    Interpolation is not exact where the waves of two origins meet, and this is.
    """
    cdef const Site *site = batch.sites + i
    cdef Arrival *best = batch.best + i
    cdef double square, nearest = square_from(axes, mesh, best.origin, site, 0, 0, 0)
    cdef uint32_t origin
    cdef int heading
    for heading in range(2 * count_axes(axes, &mesh.medium)):
        if site.cells & TOWARD[heading]:
            origin = mesh.origins[site.vertex + site.offsets.steps[heading]]
            square = square_from(axes, mesh, origin, site, 0, 0, 0)
            if square < nearest or square == nearest and origin < best.origin:
                best.origin, nearest = origin, square
    best.time = mesh.medium.least_cost * sqrt(nearest)


cdef inline void list_second_tries(Axes *axes, const Mesh *mesh, Batch *batch) noexcept nogil:
    """A ground tries another face if its foot lay beyond the first, or if another wave may be earlier."""
    cdef const Grounds *grounds = &batch.grounds
    cdef Grounds *tries = &batch.second_tries
    cdef int i, k, heading, across = count_axes(axes, &mesh.medium) - 1
    cdef uint64_t headings
    cdef double foot
    cdef Ground ground
    tries.count = 0
    for i in range(grounds.count):
        foot = 1 + 1e-9
        for k in range(across):
            foot = max(foot, grounds.faces.feet[k][i])
        if (foot > 1 + 1e-9) | (grounds.rivals[i] < batch.best[grounds.sites[i]].time):
            headings = ~(<uint64_t>1 << grounds.normals[i])
            for k in range(across):
                headings = 1 << grounds.headings[k][i] if grounds.faces.feet[k][i] == foot else headings
            for heading in range(2 * across + 2):
                tries.nexts[heading][tries.count] = grounds.nexts[heading][i] & -(headings >> heading & 1)
            ground = Ground(grounds.cells[i], grounds.costs[i])
            add_ground(axes, mesh, tries, batch.sites, grounds.sites[i], ground)


cdef inline void solve_in(
    Axes *axes, const Mesh *mesh, const Steiner *steiner, Batch *batch, const int64_t *vertices, int count,
    double now
) noexcept nogil:
    cdef Grounds *grounds = &batch.grounds
    cdef int i
    batch.count = grounds.count = 0
    for i in range(count):
        visit_ahead(axes, mesh, vertices[i], batch.sites + i)
    while batch.count < count and grounds.count <= FACES - CORNERS:
        add_site(axes, mesh, steiner, batch)
    for i in range((grounds.count + WIDTH - 1) // WIDTH):
        read_neighbours(axes, mesh, grounds, i * WIDTH)
    if mesh.is_open and mesh.origins:
        for i in range(batch.count):
            take_nearest(axes, mesh, batch, i)
        return
    while grounds.count:
        for i in range((grounds.count + WIDTH - 1) // WIDTH):
            choose_base(axes, mesh, grounds, i * WIDTH)
        for i in range((grounds.count + WIDTH - 1) // WIDTH):
            choose_sides(axes, mesh, grounds, i * WIDTH)
        for i in range(grounds.count if mesh.medium.cost else 0):
            if grounds.faces.times[0][i] < INFINITY:
                read_costs(axes, mesh, steiner, batch, grounds, i, now)
        cross_faces(mesh, &grounds.faces, grounds.count, False)
        for i in range(grounds.count):
            take_face(axes, mesh, batch, grounds, i)
        if grounds == &batch.second_tries:
            break
        list_second_tries(axes, mesh, batch)
        grounds = &batch.second_tries


cdef with_avx2 solve_quickly(
    const Mesh *mesh, const Steiner *steiner, Batch *batch, const int64_t *vertices, int count, double now
) noexcept nogil:
    if mesh.medium.ndim == 2:
        solve_in(<Two *>NULL, mesh, steiner, batch, vertices, count, now)
    else:
        solve_in(<Three *>NULL, mesh, steiner, batch, vertices, count, now)


cdef void prepare_batch(const Mesh *mesh, Batch *batch) noexcept nogil:
    """Fill the rows that are the same for all grounds, unless the mesh wraps or has costs."""
    cdef Grounds *grounds
    cdef int i, heading, is_second
    for is_second in range(2):
        grounds = &batch.second_tries if is_second else &batch.grounds
        for i in range(FACES):
            grounds.faces.cost[i] = grounds.faces.pace[i] = 1
            for heading in range(2 * mesh.medium.ndim):
                grounds.steps[heading][i] = grounds.seconds[heading][i] = mesh.offsets.steps[heading]


cdef void solve(
    const Mesh *mesh, const Steiner *steiner, Batch *batch, const int64_t *vertices, int count, double now
) noexcept nogil:
    """Fill a batch with as many of some vertices as it holds, and find the `best` of each."""
    if not 2 <= mesh.medium.ndim <= 3:
        solve_in(<Many *>NULL, mesh, steiner, batch, vertices, count, now)
    elif mesh.medium.has_avx2:
        solve_quickly(mesh, steiner, batch, vertices, count, now)
    elif mesh.medium.ndim == 2:
        solve_in(<Two *>NULL, mesh, steiner, batch, vertices, count, now)
    else:
        solve_in(<Three *>NULL, mesh, steiner, batch, vertices, count, now)
