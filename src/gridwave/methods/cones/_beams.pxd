# What a point sees, by shadow casting in integers.
#
# A shortest way is straight between convex corners, and is taut at each: it bends towards the wall. So a
# corner need only light its *cone*, the directions between the ray that reached it and the edge of its wall.
# A cone lies in one quadrant, and is mirrored so that y and x grow from its *root*. Walls cut it into
# *beams*, which go through one run of free cells in each row. A beam finds the corners that it *grazes*; no
# others cast a shadow. In each row a caller does `enter`, then `split`, then `leave`.
#
#     root +-------------> x      The low ray is the one nearer the y axis. The wall cuts the cone into two
#          |\ ' .                 beams, and each grazes a corner of it (*), from which a new cone will
#          | \    ' .  high       light a part of the shadow.
#          |  \  ###*  ' .
#          |   \ *###
#          y    low
#
# A beam holds its low ray and not its high one. No ray is lost by that: where a
# corner bounds a beam from above, its own cone starts with that ray. Rays along the lines of the grid have no
# beam, and are followed by `corner_along`.

from libc.stdint cimport int64_t, uint64_t

from gridwave.grid.intrinsics cimport lowest_bit
from gridwave.methods.cones._walls cimport WINDOW, Plane, Point, is_wall, point_at, walls_from, x_of, y_of


cdef struct Ray:  # from a cone's root, in doubled coordinates. As a corner, (0, 0) is none
    int64_t y, x


cdef struct Cone:
    int64_t y, x         # of the root
    int64_t down, right  # 1 or -1
    int64_t bits         # the cell whose first corner is at (y, x) has the bit (bits + y * stride + x) / 2
    int64_t stride


cdef struct Beam:
    Ray low, high
    int64_t y    # where its row begins
    int64_t x    # where the cell begins in which `low` enters the row
    int64_t end  # after `enter`: where a wall ends the run, or a place that the beam does not reach


cdef inline int64_t turn(Ray a, Ray b) noexcept nogil:
    """Positive if b is higher than a, and 0 if they are in line."""
    return a.y * b.x - a.x * b.y


cdef inline Cone cone_at(const Plane *plane, Point root, int64_t down, int64_t right) noexcept nogil:
    cdef int64_t y = y_of(plane, root), x = x_of(plane, root)
    cdef int64_t mirror = 2 * (plane.height + 3) * plane.stride - 2 * x
    cdef int64_t bits = (y + down - 1) * plane.stride + x + (mirror & right >> 1)
    return Cone(y, x, down, right, bits, down * plane.stride)


cdef inline Beam whole_quadrant(const Cone *cone) noexcept nogil:
    return Beam(Ray(1, 0), Ray(0, 1), -(cone.y & 1), -(cone.x & 1), 0)


cdef inline Point point_in(const Plane *plane, const Cone *cone, Ray ray) noexcept nogil:
    return point_at(plane, cone.y + cone.down * ray.y, cone.x + cone.right * ray.x)


cdef inline Ray ray_to(const Plane *plane, const Cone *cone, Point point) noexcept nogil:
    return Ray(cone.down * (y_of(plane, point) - cone.y), cone.right * (x_of(plane, point) - cone.x))


cdef inline uint64_t walls_in(const Plane *plane, const Cone *cone, int64_t y, int64_t x) noexcept nogil:
    """The bits of the cell whose first corner is at (y, x), and of those after it in its row."""
    return walls_from(plane, (cone.bits + y * cone.stride + x) >> 1)


cdef inline Beam taut_beam(const Plane *plane, Cone *cone, Point corner, Point parent) noexcept nogil:
    """Set the cone of a corner that a ray from `parent` grazes, and give its first beam."""
    cdef int64_t y = y_of(plane, corner), x = x_of(plane, corner)
    cdef int64_t dy = y - y_of(plane, parent), dx = x - x_of(plane, parent)
    cdef int64_t down = dy >> 63 | 1, right = dx >> 63 | 1
    if dy == 0:  # it came along a wall, and may turn to that side
        down = 2 * <int64_t>is_wall(plane, y + 1, x - right) - 1
    elif dx == 0:
        right = 2 * <int64_t>is_wall(plane, y - down, x + 1) - 1
    cone[0] = cone_at(plane, corner, down, right)
    cdef Beam beam = Beam(Ray(1, 0), Ray(0, 1), 0, 0, 0)
    if dy and dx:
        if not walls_in(plane, cone, -2, 0) & 1:
            beam.high = Ray(dy * down, dx * right)
        elif not walls_in(plane, cone, 0, -2) & 1:
            beam.low = Ray(dy * down, dx * right)
    return beam


cdef inline Ray corner_along(const Plane *plane, const Cone *cone, int64_t dy, int64_t dx) noexcept nogil:
    """Follow a cone's axis, in steps of (2, 0) or (0, 2), to the first place where a wall beside it ends."""
    cdef int64_t y = 0, x = 0
    cdef uint64_t behind, ahead = 0  # a bit for each side
    while True:
        behind = ahead
        ahead = walls_in(plane, cone, y, x) & 1 | (walls_in(plane, cone, y - dx, x - dy) & 1) << 1
        if (ahead == 3) | (behind & ~ahead):
            return Ray(y, x) if ahead < 1 + 2 * <uint64_t>plane.squeeze else Ray(0, 0)
        y, x = y + dy, x + dx


cdef inline int64_t next_edge(
    const Plane *plane, const Cone *cone, const Beam *beam, bint to_wall
) noexcept nogil:
    """Where the first wall, or free cell, begins in the beam's row; or a place beyond the beam."""
    cdef uint64_t flip = <uint64_t>to_wall - 1
    cdef int64_t x = beam.x, run
    while True:
        run = lowest_bit(walls_in(plane, cone, beam.y, x) ^ flip | <uint64_t>1 << WINDOW)
        x += 2 * run
        if run < WINDOW or turn(Ray(beam.y + 2 * to_wall, x), beam.high) <= 0:
            return x


cdef inline bint enter(const Plane *plane, const Cone *cone, Beam *beam, Ray *grazed) noexcept nogil:
    """Find the beam's first run in its row, and the corner that it grazes to get there. False if none."""
    grazed[0] = Ray(0, 0)
    if walls_in(plane, cone, beam.y, beam.x) & 1:
        beam.x = next_edge(plane, cone, beam, False)
        if turn(Ray(beam.y, beam.x), beam.high) <= 0:
            return False
        beam.low = grazed[0] = Ray(beam.y, beam.x)
    beam.end = next_edge(plane, cone, beam, True)
    return True


cdef inline bint is_walled(const Beam *beam) noexcept nogil:
    """Whether some of the beam's rays meet the wall that ends its run."""
    return turn(Ray(beam.y + 2, beam.end), beam.high) > 0


cdef inline bint split(Beam *beam, Beam *rest) noexcept nogil:
    """Take from a beam the rays that enter its row beyond its run. False if there are none."""
    cdef Ray edge = Ray(beam.y, beam.end)
    if turn(edge, beam.high) <= 0 or beam.y <= 0:
        return False
    rest[0] = Beam(edge, beam.high, beam.y, beam.end, 0)
    beam.high = edge
    return True


cdef inline bint leave(const Plane *plane, const Cone *cone, Beam *beam, Ray *grazed) noexcept nogil:
    """Take a beam to the next row, and find the corner that it grazes on the way. False if none is left."""
    cdef Ray edge = Ray(beam.y + 2, beam.end)
    cdef uint64_t below
    grazed[0] = Ray(0, 0)
    if is_walled(beam):
        beam.high = edge
        below = walls_in(plane, cone, edge.y, edge.x - 2) & 3  # 1 is a pinch, and more is no corner
        if (turn(beam.low, edge) >= 0) & (below <= <uint64_t>plane.squeeze):
            grazed[0] = edge
    if turn(beam.low, beam.high) <= 0:
        return False
    # A low ray that meets a corner counts as in the cell before it, so that `enter` finds the corner.
    cdef int64_t odd = edge.y & 1
    beam.y = edge.y
    beam.x = 2 * ((beam.low.x * edge.y + odd * beam.low.y - 1) // (2 * beam.low.y)) - odd
    return True
