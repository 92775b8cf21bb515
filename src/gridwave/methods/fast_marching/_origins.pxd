# Origins: the source that each way starts from, which gives a label and a straight line that no way can beat.

from libc.math cimport INFINITY, fabs, sqrt
from libc.stdint cimport uint32_t

from gridwave.methods.fast_marching._medium cimport Axes, count_axes, finite
from gridwave.methods.fast_marching._mesh cimport Mesh, Site, corner_of


cdef inline double square_along(const Mesh *mesh, uint32_t origin, int axis, double x) noexcept nogil:
    cdef double apart = x - mesh.positions[<size_t>origin * mesh.medium.ndim + axis]
    if mesh.medium.wraps[axis]:
        apart = min(fabs(apart), fabs(mesh.shape[axis] - fabs(apart)))
    return (apart * mesh.side[axis]) * (apart * mesh.side[axis])


cdef inline double square_from(
    Axes *axes, const Mesh *mesh, uint32_t origin, const Site *site, int cell, int across, double inward
) noexcept nogil:
    """The squared length from an origin to a corner of a site's cell, or with an `inward` 0.5 its centre."""
    cdef int axis
    cdef double square = 0, x
    for axis in range(count_axes(axes, &mesh.medium)):
        x = site.index[axis] + (2 * (cell >> axis & 1) - 1) * ((across >> axis & 1) + inward)
        square += square_along(mesh, origin, axis, x)
    return square


cdef inline uint32_t choose_origin(
    Axes *axes, const Mesh *mesh, const Site *site, int cell, const double *times, double inward, double cost,
    const uint32_t *ranks,
) noexcept nogil:
    """The origin for a site or its cell's centre, among those of the cell's corners whose `times` are finite.

    Each corner's time is carried on as if its way came straight from its origin, and the earliest wins. In
    open ground that is the nearest origin. Elsewhere the way may be crooked, so the time must rise by at
    least a little. A tie goes to the least rank, or else to the first origin.
    """
    cdef uint32_t origin, best = 0
    cdef double time, rounding, earliest = INFINITY
    cdef double least_rise = -INFINITY if mesh.is_open else 0.5 * mesh.least_side
    cdef int corner
    for corner in range(1 << count_axes(axes, &mesh.medium)):
        if times[corner] == INFINITY:
            continue
        origin = mesh.origins[corner_of(axes, mesh, site, cell, corner)]
        time = sqrt(square_from(axes, mesh, origin, site, cell, 0, inward))
        time -= sqrt(square_from(axes, mesh, origin, site, cell, corner, 0))
        time = finite(times[corner] + cost * max(time, least_rise))
        rounding = 1e-10 * fabs(time)
        if time < earliest - rounding:
            best, earliest = origin, time
        elif time <= earliest + rounding and (ranks[origin] < ranks[best] if ranks else origin < best):
            best = origin
    return best
