"""Planting seeds: the first vertices of a wave get their times as keys, and are queued."""

from libc.math cimport sqrt
from libc.stdint cimport int64_t, uint32_t, uint64_t

from gridwave.methods._queues cimport append_keyed
from gridwave.methods.fast_marching._buckets cimport SOLVE, task_of
from gridwave.methods.fast_marching._front cimport Front, key_after
from gridwave.methods.fast_marching._march cimport March, must_stop, note, survey_round, vertex_of
from gridwave.methods.fast_marching._medium cimport Many, cost_of, finite
from gridwave.methods.fast_marching._mesh cimport (
    UNSETTLED, Mesh, Site, corner_of, cost_at, low_bits_of, visit, with_time
)
from gridwave.methods.fast_marching._steiner cimport Arrival, PointQueue, offer_across

cdef Many *axes = NULL


cdef bint plant_vertex(March march, int64_t vertex, int cell, double time, uint32_t origin) noexcept nogil:
    """Offer a time to a vertex from one of the cells round it. False if that cell does not have it."""
    cdef const Mesh *mesh = &march.front.mesh
    cdef uint64_t known = mesh.words[vertex]
    cdef uint64_t word = with_time(known, finite(time), low_bits_of(axes, mesh)) | UNSETTLED
    cdef Site site
    cdef double key
    if known >> cell & 1 and word < known:
        mesh.words[vertex] = word
        if mesh.origins:
            mesh.origins[vertex] = origin
        visit(axes, mesh, vertex, &site)
        key = key_after(&march.front, finite(time), cost_at(mesh, &site, cell))
        note(march, append_keyed(&march.seeds.waiting, key, task_of(vertex, SOLVE)))
    return known >> cell & 1


cdef void plant_beyond_faces(March march, const Site *site, int source, uint32_t origin) noexcept nogil:
    """Give their times to the far corners of the cells that share a face at this site with a source."""
    cdef const Mesh *mesh = &march.front.mesh
    cdef int axis, cell, across
    cdef int64_t vertex
    cdef double time
    for axis in range(mesh.medium.ndim):
        cell = source ^ 1 << axis
        if site.cells >> cell & 1:
            time = sqrt(0.25 * mesh.diagonal * mesh.diagonal + 2 * mesh.side[axis] * mesh.side[axis])
            time *= cost_at(mesh, site, source) / 3 + cost_at(mesh, site, cell) / 1.5
            for across in range(1 << mesh.medium.ndim):
                if across >> axis & 1:
                    vertex = corner_of(axes, mesh, site, cell, across)
                    plant_vertex(march, vertex, cell ^ across, time, origin)


cdef void plant_source(
    March march, int64_t cell, const int64_t[:, ::1] spots, uint32_t origin
) noexcept nogil:
    """A source that lacks one of its corners plants further out, since its ways may have needed that one."""
    cdef const Front *front = &march.front
    cdef double time = cost_of(&front.mesh.medium, cell) * (0.5 * front.mesh.diagonal)
    cdef int k, piece = 0
    cdef int64_t vertex
    cdef bint has_all = True
    cdef PointQueue *queue
    cdef Arrival centre = Arrival(0, origin, -1)
    cdef Site site
    for k in range(spots.shape[0]):
        vertex = vertex_of(&front.mesh, cell, &spots[k, 0], &piece)
        has_all &= plant_vertex(march, vertex, piece, time, origin)
    for k in range(0 if has_all else spots.shape[0]):
        visit(axes, &front.mesh, vertex_of(&front.mesh, cell, &spots[k, 0], &piece), &site)
        if site.cells >> piece & 1:
            plant_beyond_faces(march, &site, piece, origin)
    if front.mesh.has_jumps:
        visit(axes, &front.mesh, vertex_of(&front.mesh, cell, &spots[0, 0], &piece), &site)
        k = front.steiner.points.count
        queue = &march.workers.points
        note(march, offer_across(axes, &front.mesh, &front.steiner, queue, &site, piece, k, centre))


def plant(
    March march, const int64_t[::1] cells, const uint32_t[::1] origins, const int64_t[:, ::1] spots,
    const double[:, ::1] times,
):
    """Give the vertices at some `spots` of each cell of the medium their `times`.

    With no `times` the cells are sources, and the spots are the corners of the middle piece.
    """
    cdef bint are_sources = times is None
    cdef int64_t i, k, vertex
    cdef int piece = 0
    with nogil:
        survey_round(march, cells, &spots[0, 0])
        for i in range(cells.shape[0]):
            if must_stop(march, 100 * spots.shape[0]):
                break
            if are_sources:
                plant_source(march, cells[i], spots, origins[i])
            for k in range(0 if are_sources else spots.shape[0]):
                vertex = vertex_of(&march.front.mesh, cells[i], &spots[k, 0], &piece)
                plant_vertex(march, vertex, piece, times[i, k], origins[i])
    march.team.watch.check()
