# The mesh of vertices on which the wave marches.
#
#     +-------+-------+      A vertex is a corner of the cells, which are numbered round it: bit j of a
#     |   0   |   2   |      cell's number is set if it lies on the high side along axis j. A set of those
#     +-------v-------+      cells has a bit for each. A *heading* is a way along an edge: heading 2j goes
#     |   1   |#######|      down axis j, and heading 2j + 1 goes up.
#     +-------+-------+
#
# A vertex has one time, so it belongs to one group of passable cells that a way can pass between. Where cells
# only touch and no way may squeeze through, the largest group has it. For the others it is the inside of a
# corner, to which no shortest way goes.
#
# A vertex is stored as one *word*: the bits of its time, of which the lowest hold the set of cells that have
# it, and one more says whether it is on the surface of its tile. Until it is settled, the sign is set and the
# time is its key. So words compare as their times do, and one that is not settled is later than any that is.
#
# A long cell is cut into an odd number of pieces, so that the middle piece has the cell's centre. Here a cell
# means such a piece, unless it is said to be a cell of the medium.

from libc.stdint cimport int64_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memcpy

from gridwave.grid.intrinsics cimport count_bits, lowest_bit
from gridwave.methods.fast_marching._medium cimport Axes, Many, Medium, cost_of, count_axes, jump_from


cdef extern from *:
    """
    static const uint64_t TOWARD[] = {0x5555, 0xaaaa, 0x3333, 0xcccc, 0x0f0f, 0xf0f0, 0x00ff, 0xff00};
    #define UNSETTLED (1ull << 63)
    #define UNREACHED (0xfffull << 52)
    #define LATEST 0x7fefffffffffffffull
    #define MISSING (~0ull)
    """
    const uint64_t *TOWARD  # for each heading, the cells round a vertex that lie along that edge
    const uint64_t UNSETTLED, UNREACHED, LATEST, MISSING


cdef enum:
    MESH_AXES = 4
    HEADINGS = 2 * MESH_AXES
    CORNERS = 1 << MESH_AXES
    FACE_CORNERS = CORNERS >> 1


cdef struct Offsets:  # from a vertex to what lies round it
    int64_t steps[HEADINGS]    # to the next vertex in each heading
    int64_t seconds[HEADINGS]  # from that to the one after it
    int64_t diagonals[CORNERS]  # to the far corner of each cell
    int64_t cells[CORNERS]     # in the medium, from cell 0 to each cell
    int64_t beyond[HEADINGS]   # in the medium, from a cell to the next one further out


cdef struct Mesh:
    Medium medium
    Medium grid                 # only the shape, strides and wrapping of the vertices
    Offsets offsets             # of every vertex, if the mesh is regular
    int64_t pieces[MESH_AXES]   # into which a cell of the medium is cut
    int64_t shape[MESH_AXES]    # in pieces
    double side[MESH_AXES]
    double lead[MESH_AXES]      # the least by which a face across the axis is ahead of a way through it
    double steepness[MESH_AXES]  # the square of the least side over this one
    double least_side, diagonal
    bint is_regular             # nothing wraps, and no cost is looked up for a piece
    bint is_open                # all cells are passable, and cost the same
    bint wraps, has_jumps
    uint8_t groups[256]         # the largest group of each set of cells, for up to three axes
    uint64_t *words             # It may be read up to two steps past either end.
    uint32_t *origins           # the source that each vertex's way starts from, or NULL if there is only one
    const double *positions     # the coordinates of each origin, in pieces from the first vertex


cdef struct Site:  # a vertex, and what lies round it
    int64_t vertex
    uint64_t cells
    const Offsets *offsets    # the mesh's, or `own`
    int64_t first_cell        # where cell 0 is in the medium; only with costs
    int64_t index[MESH_AXES]  # only with costs or origins, or if the mesh is not regular
    Offsets own


cdef struct Ground:  # some of the cells round a vertex, among which the cost does not jump
    uint64_t cells
    double cost  # of one of them


cdef inline uint64_t all_cells(Axes *axes, const Mesh *mesh) noexcept nogil:
    return (<uint64_t>1 << (1 << count_axes(axes, &mesh.medium))) - 1


cdef inline uint64_t low_bits_of(Axes *axes, const Mesh *mesh) noexcept nogil:
    """The bits of a word that are no part of its time."""
    return 2 * all_cells(axes, mesh) + 1


cdef inline bint is_on_surface(Axes *axes, const Mesh *mesh, uint64_t word) noexcept nogil:
    return word & all_cells(axes, mesh) + 1 != 0


cdef inline uint64_t bits_of(double time) noexcept nogil:
    cdef uint64_t bits
    memcpy(&bits, &time, 8)
    return bits


cdef inline double time_of(uint64_t word, uint64_t low_bits) noexcept nogil:
    cdef double time
    word &= ~low_bits
    memcpy(&time, &word, 8)
    return time


cdef inline uint64_t with_time(uint64_t word, double time, uint64_t low_bits) noexcept nogil:
    """The time is rounded to the bits that it has."""
    return min(bits_of(time) + (low_bits >> 1), LATEST) & ~low_bits | word & low_bits


cdef inline uint64_t along(uint64_t cells, int heading) noexcept nogil:
    """Those of a vertex's cells that lie along an edge, as the vertex at its other end numbers them."""
    cells &= TOWARD[heading]
    return cells >> (1 << (heading >> 1)) if heading & 1 else cells << (1 << (heading >> 1))


cdef inline uint64_t joined(const Mesh *mesh, int64_t vertex, uint64_t cells) noexcept nogil:
    """The word of a vertex if one of these cells has it, or else MISSING."""
    cdef uint64_t word = mesh.words[vertex]
    return word | -<uint64_t>(not word & cells)


cdef inline uint32_t origin_of(const Mesh *mesh, int64_t vertex) noexcept nogil:
    return mesh.origins[vertex] if mesh.origins else 0


cdef inline uint64_t find_largest_group(const Medium *medium, uint64_t cells) noexcept nogil:
    """Flood each group in turn, by steps that change as many axes as may squeeze."""
    cdef uint64_t largest = 0, group, grown, before
    cdef int heading, _
    while cells:
        group, grown = 0, cells & -cells
        while grown != group:
            group = grown
            for _ in range(medium.squeeze):
                before = grown
                for heading in range(2 * medium.ndim):
                    grown |= along(before, heading)
            grown &= cells
        largest = group if count_bits(group) > count_bits(largest) else largest
        cells ^= group
    return largest


cdef inline uint64_t largest_group(Axes *axes, const Mesh *mesh, uint64_t cells) noexcept nogil:
    if Axes is Many:
        return cells if cells == all_cells(axes, mesh) else find_largest_group(&mesh.medium, cells)
    else:
        return mesh.groups[cells]


cdef inline int64_t wrapped(const Mesh *mesh, int axis, int64_t x) noexcept nogil:
    """An index that is at most one whole side off an axis that wraps, brought back onto it."""
    if not mesh.medium.wraps[axis]:
        return x
    return x + mesh.shape[axis] * ((x < 0) - (x >= mesh.shape[axis]))


cdef inline int64_t in_medium(const Mesh *mesh, int axis, int64_t x) noexcept nogil:
    """What the piece at `x` on an axis adds to an index of the medium."""
    x = wrapped(mesh, axis, x)
    return (x if mesh.pieces[axis] == 1 else x // mesh.pieces[axis]) * mesh.medium.stride[axis]


cdef inline int64_t vertex_in(
    const Mesh *mesh, const int64_t *index, const int64_t *spot, int *piece
) noexcept nogil:
    """The vertex at a `spot` of a cell of the medium. `piece` gets the number there of a piece of it."""
    cdef int axis
    cdef int64_t vertex = 0
    piece[0] = 0
    for axis in range(mesh.medium.ndim):
        vertex += wrapped(mesh, axis, index[axis] * mesh.pieces[axis] + spot[axis]) * mesh.grid.stride[axis]
        piece[0] |= (spot[axis] < mesh.pieces[axis]) << axis
    return vertex


cdef inline int64_t find_offsets(
    Axes *axes, const Mesh *mesh, const int64_t *index, Offsets *offsets
) noexcept nogil:
    """Fill the offsets of the vertex at an index, and return where its cell 0 is in the medium."""
    cdef int axis, up, cell
    cdef int64_t x, next, second, low, high, first = 0
    offsets.cells[0] = offsets.diagonals[0] = 0
    for axis in range(count_axes(axes, &mesh.medium)):
        x = index[axis]
        for up in range(2):
            next = wrapped(mesh, axis, x + 2 * up - 1)
            offsets.steps[2 * axis + up] = (next - x) * mesh.grid.stride[axis]
            second = wrapped(mesh, axis, next + 2 * up - 1)
            offsets.seconds[2 * axis + up] = (second - next) * mesh.grid.stride[axis]
        for cell in range(1 << axis):
            offsets.diagonals[1 << axis | cell] = offsets.diagonals[cell] + offsets.steps[2 * axis + 1]
            offsets.diagonals[cell] += offsets.steps[2 * axis]
        if mesh.medium.cost:
            low, high = in_medium(mesh, axis, x - 1), in_medium(mesh, axis, x)
            first += low
            offsets.beyond[2 * axis] = in_medium(mesh, axis, x - 2) - low
            offsets.beyond[2 * axis + 1] = in_medium(mesh, axis, x + 1) - high
            for cell in range(1 << axis):
                offsets.cells[1 << axis | cell] = offsets.cells[cell] + high - low
    return first


cdef inline void look_round(Axes *axes, const Mesh *mesh, Site *site) noexcept nogil:
    """Set a site's offsets and first cell from its index."""
    cdef int axis
    if mesh.is_regular:
        site.offsets, site.first_cell = &mesh.offsets, 0
        for axis in range(count_axes(axes, &mesh.medium)):
            site.first_cell += (site.index[axis] - 1) * mesh.medium.stride[axis]
    else:
        site.offsets, site.first_cell = &site.own, find_offsets(axes, mesh, site.index, &site.own)


cdef inline void visit(Axes *axes, const Mesh *mesh, int64_t vertex, Site *site) noexcept nogil:
    cdef int axis, ndim = count_axes(axes, &mesh.medium)
    cdef uint64_t rest = vertex, stride
    site.vertex, site.cells, site.offsets = vertex, mesh.words[vertex] & all_cells(axes, mesh), &mesh.offsets
    if mesh.medium.cost or mesh.origins or not mesh.is_regular:
        for axis in range(ndim - 1):
            stride = mesh.grid.stride[axis]
            site.index[axis], rest = rest // stride, rest % stride
        site.index[ndim - 1] = rest
        look_round(axes, mesh, site)


cdef inline double cost_at(const Mesh *mesh, const Site *site, int cell) noexcept nogil:
    """The cost of one of a site's own cells."""
    return cost_of(&mesh.medium, site.first_cell + site.offsets.cells[cell]) if mesh.medium.cost else 1


cdef inline Ground cheapest_ground(
    Axes *axes, const Mesh *mesh, const Site *site, uint64_t cells
) noexcept nogil:
    """The first ground among some of a site's cells."""
    cdef Ground ground = Ground(cells, cost_at(mesh, site, lowest_bit(cells)))
    cdef int cell, count = 1 << count_axes(axes, &mesh.medium)
    cdef double costs[CORNERS]
    cdef double dearest = 0
    if not mesh.medium.cost or not mesh.has_jumps and cells == all_cells(axes, mesh):
        return ground
    for cell in range(count):
        costs[cell] = cost_at(mesh, site, cell if cells >> cell & 1 else lowest_bit(cells))
        ground.cost, dearest = min(ground.cost, costs[cell]), max(dearest, costs[cell])
    for cell in range(count if dearest > jump_from(ground.cost) else 0):
        ground.cells &= ~(<uint64_t>(costs[cell] > jump_from(ground.cost)) << cell)
    return ground


cdef inline int64_t corner_of(
    Axes *axes, const Mesh *mesh, const Site *site, int cell, int across
) noexcept nogil:
    """The corner of one of a site's cells that lies across it along these axes. There it is cell ^ across."""
    cdef int axis
    cdef int64_t vertex = site.vertex
    for axis in range(count_axes(axes, &mesh.medium)):
        vertex += site.offsets.steps[2 * axis + (cell >> axis & 1)] & -<int64_t>(across >> axis & 1)
    return vertex


cdef inline uint64_t corner_word(
    Axes *axes, const Mesh *mesh, const Site *site, int cell, int across
) noexcept nogil:
    return joined(mesh, corner_of(axes, mesh, site, cell, across), <uint64_t>1 << (cell ^ across))
