# A ray that has bent round an edge may slide its anchor along that edge, as a string does.
#
#        pivot                         Seen from the side, with the way unfolded into one plane. The best
#     -----o--------+-------------     place for the anchor is on the straight line from the pivot to the
#            ' .    |                  cell, so it differs from cell to cell. It matters most where cells are
#                ' .o anchor           long. The pivot and the anchor stay in one layer of cells, in which the
#                   |  ' .             walls are the same at every height, so the way stays a real one.
#     --------------+------' .----
#          <-- run -->         o cell

from libc.math cimport fabs, sqrt

from gridwave.methods.fast_marching._medium cimport Axes, Medium, clamp, count_axes
from gridwave.methods.fast_marching._rays cimport FIXED, Hinge, Ray


cdef inline double square_across(
    Axes *axes, const Medium *medium, const double *vector, int along
) noexcept nogil:
    cdef double square = 0
    cdef int axis
    for axis in range(count_axes(axes, medium)):
        square += 0 if axis == along else vector[axis] * vector[axis]
    return square


cdef inline void slide(Axes *axes, const Medium *medium, Ray *ray, double cost) noexcept nogil:
    """Move the anchor of a ray that has a hinge to the best place for the ray's end."""
    cdef Hinge *hinge = &ray.hinge
    cdef double square = square_across(axes, medium, ray.vector, ray.edge), run = hinge.run
    cdef double climb = ray.vector[ray.edge] + hinge.rise
    cdef double before = ray.length + sqrt(run * run + hinge.rise * hinge.rise)
    hinge.rise = clamp(climb * (run / (run + sqrt(square))), -hinge.base, medium.side[ray.edge] - hinge.base)
    ray.vector[ray.edge] = climb = climb - hinge.rise
    ray.length = sqrt(square + climb * climb)
    ray.time += cost * (ray.length + sqrt(run * run + hinge.rise * hinge.rise) - before)


cdef inline void set_hinge(
    Axes *axes, const Medium *medium, Ray *ray, int edge, double height, const double *leg, bint is_next
) noexcept nogil:
    """Give a ray the hinge of its new anchor, which `leg` leads to, at a `height` in its layer along `edge`.

    With `is_next` the leg starts at the old anchor. If that slid in the same layer, the old pivot is kept.
    """
    cdef Hinge *hinge = &ray.hinge
    cdef double side = medium.side[edge], start = height - leg[edge], near = 1e-9 * side
    cdef double run = sqrt(square_across(axes, medium, leg, edge))
    if is_next and ray.edge == edge and fabs(hinge.base + hinge.rise - start) < near:
        hinge.run, hinge.rise = hinge.run + run, hinge.rise + leg[edge]
        return
    hinge.base = clamp(start, 0, side)  # The pivot is where the leg enters the layer.
    hinge.rise = height - hinge.base
    if fabs(leg[edge]) > near:
        hinge.run = run * (hinge.rise / leg[edge])
    else:  # A leg between two layers may have been in the other one.
        hinge.run = run if near < height < side - near else 0
    ray.edge = edge if hinge.run > near else FIXED
