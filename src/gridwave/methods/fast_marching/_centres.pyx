"""The time at each cell's centre, from the times at its corners.

The way comes through a face that has the earliest corner: that across which the time rises most steeply.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memset

from gridwave.grid._buffers cimport address_of
from gridwave.grid.intrinsics cimport with_avx2
from gridwave.methods.fast_marching._faces cimport FACES, Faces, cross_faces, in_whole_vectors
from gridwave.methods.fast_marching._march cimport March
from gridwave.methods.fast_marching._medium cimport (
    Axes, Many, Three, Two, cost_of, count_axes, finite, has_passable, next_passable
)
from gridwave.methods.fast_marching._mesh cimport (
    CORNERS, FACE_CORNERS, MESH_AXES, UNSETTLED, Mesh, Site, corner_of, corner_word, look_round, low_bits_of,
    time_of
)
from gridwave.methods.fast_marching._origins cimport choose_origin, square_along
from gridwave.methods.fast_marching._runs cimport Pass
from gridwave.methods.fast_marching._steiner cimport Arrival, Steiner, arrival_at_centre
from gridwave.methods.fast_marching._vectors cimport (
    WIDTH, Doubles, Words, doubles_at, each, gather, is_less, least, pick, put, root, time_if_joined, words_at
)


cdef struct Job:
    const Mesh *mesh
    const Steiner *steiner
    double *times
    uint32_t *ranks  # or NULL
    const uint32_t *origin_ranks


cdef struct Cells:  # Each cell has one place in every row, and so has its face.
    int count
    int64_t cells[FACES]             # of the medium
    int64_t vertices[FACES]          # its lowest corner
    int64_t steps[MESH_AXES][FACES]  # from there up each axis
    uint32_t origins[FACES]
    double lines[FACES]              # the straight length from its origin; at first, its square
    double known[FACES]              # its time by the Steiner points, or infinity
    Faces faces


cdef inline void choose_face(Axes *axes, const Mesh *mesh, Cells *cells, int i) noexcept nogil:
    """Choose the faces of a vector of cells."""
    cdef int axis, corner, k, ndim = count_axes(axes, &mesh.medium), last = (1 << ndim) - 1
    cdef const uint64_t *words = mesh.words
    cdef Faces *faces = &cells.faces
    cdef Words vertices[CORNERS]
    cdef Doubles times[CORNERS]
    cdef Doubles face[FACE_CORNERS]
    cdef Doubles sides[MESH_AXES]
    cdef Doubles low, high, rise, cost = doubles_at(faces.cost + i), steepest = each(-1), height = each(0)
    cdef Words word, mask
    vertices[0] = words_at(cells.vertices + i)
    for axis in range(ndim):
        for corner in range(1 << axis):
            vertices[1 << axis | corner] = vertices[corner] + words_at(cells.steps[axis] + i)
    for corner in range(last + 1):
        word = gather(words, vertices[corner])
        times[corner] = time_if_joined(word, <uint64_t>1 << (corner ^ last), low_bits_of(axes, mesh))

    for axis in range(ndim - 1, -1, -1):  # The cell is mirrored until its earliest corner is corner 0.
        low, high = times[0], times[1 << axis]
        for corner in range(1, 1 << axis):
            low = least(low, times[corner])
            high = least(high, times[corner | 1 << axis])
        mask = is_less(high, low)
        for k in range(1 << ndim - 1):
            corner = k + (k >> axis << axis)
            low, high = times[corner], times[corner | 1 << axis]
            times[corner] = pick(mask, high, low)
            times[corner | 1 << axis] = pick(mask, low, high)

    cdef Doubles latest = times[0] + cost * (0.5 * mesh.diagonal), scale = 1 / (latest + 1e-300)
    for corner in range(1 << ndim - 1):
        face[corner] = times[0]
    for k in range(ndim - 1):
        sides[k] = height
    for axis in range(ndim):  # What counts is the rise of the square, over the square of the side.
        rise = least(times[1 << axis] - times[0], cost * mesh.side[axis])
        rise *= (2 * times[0] + rise) * scale * mesh.steepness[axis]
        mask = is_less(steepest, rise)
        steepest = pick(mask, rise, steepest)
        height = pick(mask, each(0.5 * mesh.side[axis]), height)
        for corner in range(1 << ndim - 1):
            face[corner] = pick(mask, times[corner + (corner >> axis << axis)], face[corner])
        for k in range(ndim - 1):
            sides[k] = pick(mask, each(mesh.side[k + (k >= axis)]), sides[k])
    for corner in range(1 << ndim - 1):
        put(faces.times[corner] + i, face[corner])
    for k in range(ndim - 1):
        put(faces.sides[k] + i, sides[k])
    low = root(doubles_at(cells.lines + i))
    put(cells.lines + i, low)
    put(faces.pace + i, least(cost, latest / low))
    put(faces.height + i, height)


cdef inline void finish(Axes *axes, const Job *job, Cells *cells) noexcept nogil:
    """Find and store the times of the cells that have been listed."""
    cdef const Mesh *mesh = job.mesh
    cdef Faces *faces = &cells.faces
    cdef double time, line, least_cost = mesh.medium.least_cost, half = 0.5 * mesh.diagonal
    # No time is below the straight line's, and one that is above it only by rounding is the same.
    cdef double slack = INFINITY if mesh.is_open else 1 + 1e-9
    cdef int i
    for i in range((cells.count + WIDTH - 1) // WIDTH):
        choose_face(axes, mesh, cells, i * WIDTH)
    cross_faces(mesh, faces, cells.count, True)
    for i in range(in_whole_vectors(cells.count)):
        time = min(faces.times[0][i] + faces.cost[i] * half, faces.arrival[i])
        time, line = cells.known[i] if cells.known[i] < INFINITY else time, least_cost * cells.lines[i]
        time = finite(time if time > line * slack else line)
        faces.arrival[i] = time if faces.times[0][i] < INFINITY else INFINITY
    for i in range(cells.count):
        job.times[cells.cells[i]] = faces.arrival[i]
    for i in range(cells.count if job.ranks else 0):
        job.ranks[cells.cells[i]] = job.origin_ranks[cells.origins[i]] if faces.arrival[i] < INFINITY else 0
    cells.count = 0


cdef inline uint32_t origin_at_centre(
    Axes *axes, const Job *job, const Site *site, double cost
) noexcept nogil:
    cdef const Mesh *mesh = job.mesh
    cdef int corner, cell = (1 << count_axes(axes, &mesh.medium)) - 1
    cdef uint32_t origin = mesh.origins[site.vertex], differences = 0
    cdef uint64_t word
    cdef double times[CORNERS]
    cdef double earliest = INFINITY, spread = 0.5 * (mesh.diagonal - mesh.least_side) + 1e-9 * mesh.diagonal
    for corner in range(1, cell + 1):
        differences |= origin ^ mesh.origins[corner_of(axes, mesh, site, cell, corner)]
    if not differences:
        return origin
    for corner in range(cell + 1):
        word = corner_word(axes, mesh, site, cell, corner)
        times[corner] = time_of(word, low_bits_of(axes, mesh)) if word < UNSETTLED else INFINITY
        earliest = min(earliest, times[corner])
    for corner in range(0 if mesh.is_open else cell + 1):  # A later corner's wave is not first at the centre.
        times[corner] = times[corner] if times[corner] <= earliest + cost * spread else INFINITY
    return choose_origin(axes, mesh, site, cell, times, 0.5, cost, job.origin_ranks)


cdef inline void add_run(
    Axes *axes, const Job *job, const int64_t *index, int count, Cells *cells
) noexcept nogil:
    """List the passable cells of a run. Any that are left over must be finished later."""
    cdef const Mesh *mesh = job.mesh
    cdef int last = count_axes(axes, &mesh.medium) - 1, axis, i, row
    cdef int64_t first = 0, start = 0, pieces = mesh.pieces[last]
    cdef uint32_t origin = 0
    cdef double cost, across = 0  # the squared length from `last_origin` to the run, across it
    cdef Arrival arrival = Arrival(INFINITY, 0, -1)
    cdef Site site
    for axis in range(last + 1):
        site.index[axis] = index[axis] * mesh.pieces[axis] + mesh.pieces[axis] // 2
        first += index[axis] * mesh.medium.stride[axis]
        start += site.index[axis] * mesh.grid.stride[axis]
    cdef int64_t x = site.index[last], last_origin = -1
    cdef const uint8_t *passable = mesh.medium.passable + first
    site.offsets = &mesh.offsets
    for i in range(count):
        job.times[first + i] = INFINITY
    if not has_passable(&mesh.medium, first, count):
        return
    i = -1
    while True:
        i += 1
        if i < count and not passable[i]:
            i = next_passable(&mesh.medium, first + i, first + count) - first
        if i == count:
            return
        if not mesh.words[start + i * pieces]:  # The wave has not been near.
            continue
        site.vertex, site.index[last], row = start + i * pieces, x + i * pieces, cells.count
        if not mesh.is_regular:
            look_round(axes, mesh, &site)
        cells.vertices[row] = site.vertex
        for axis in range(last + 1):
            cells.steps[axis][row] = site.offsets.steps[2 * axis + 1]
        cells.faces.cost[row] = cost = cost_of(&mesh.medium, first + i)
        if mesh.has_jumps:
            arrival = arrival_at_centre(axes, mesh, job.steiner, &site, cost)
        if mesh.origins:
            origin = arrival.origin if arrival.time < INFINITY else origin_at_centre(axes, job, &site, cost)
        if origin != last_origin:
            last_origin, across = origin, 0
            for axis in range(last):
                across += square_along(mesh, origin, axis, site.index[axis] + 0.5)
        cells.lines[row] = across + square_along(mesh, origin, last, site.index[last] + 0.5)
        cells.cells[row], cells.origins[row], cells.known[row] = first + i, origin, arrival.time
        cells.count += 1
        if cells.count == FACES:
            finish_cells(job, cells)


cdef with_avx2 finish_quickly(const Job *job, Cells *cells) noexcept nogil:
    if job.mesh.medium.ndim == 2:
        finish(<Two *>NULL, job, cells)
    else:
        finish(<Three *>NULL, job, cells)


cdef void finish_cells(const Job *job, Cells *cells) noexcept nogil:
    if not 2 <= job.mesh.medium.ndim <= 3:
        finish(<Many *>NULL, job, cells)
    elif job.mesh.medium.has_avx2:
        finish_quickly(job, cells)
    elif job.mesh.medium.ndim == 2:
        finish(<Two *>NULL, job, cells)
    else:
        finish(<Three *>NULL, job, cells)


@cython.final
cdef class Centres(Pass):
    """`ranks` and `origin_ranks` may be None."""

    cdef Job job
    cdef Cells *cells  # for each thread
    cdef object held   # keeps the memory of the job's pointers

    def __init__(self, March march, times, ranks, origin_ranks):
        self.held, self.team = (march, times, ranks, origin_ranks), march.team
        self.job = Job(&march.front.mesh, &march.front.steiner, <double *>address_of(times), NULL, NULL)
        if ranks is not None:
            self.job.ranks = <uint32_t *>address_of(ranks)
            self.job.origin_ranks = <uint32_t *>address_of(origin_ranks)
        self.cells = <Cells *>self.allocate(self.team.size, sizeof(Cells))

    def find(self, shape, int64_t first, int64_t last):
        """Fill the layers from `first` to before `last`."""
        self.run(self.team, shape, first, last)
        for part in range(self.team.size):
            finish_cells(&self.job, self.cells + <int>part)
            memset(self.cells + <int>part, 0, sizeof(Cells))  # Stale vertices may soon be outside the mesh.

    cdef void do_run(self, const int64_t *index, int count, int part) noexcept nogil:
        if self.ndim == 2:
            add_run(<Two *>NULL, &self.job, index, count, self.cells + part)
        elif self.ndim == 3:
            add_run(<Three *>NULL, &self.job, index, count, self.cells + part)
        else:
            add_run(<Many *>NULL, &self.job, index, count, self.cells + part)
