# What a root sees, by shadow casting in integers.
#
# A shortest way is taut at each corner: it bends round the wall. So a corner's cone is only the directions
# between the ray that reached it and the side of its wall, all in one quadrant. A cone is mirrored so that y
# and x grow from its root, and of two rays the *low* one is that nearer to the y axis.
#
#     parent .
#              ' .
#                  root ------------> x       The wall in the middle cuts the cone into two intervals. Each
#               ####|  ' .                    grazes a corner of it (*), which becomes the root of a cone
#               ####|      ' .                in its shadow.
#                   |   ###*   ' . high
#               low |  *###
#                   y
#
# An interval holds its low ray and not its high one. No ray is lost by that: where a corner bounds an
# interval from above, its own cone starts with that ray. Rays along the lines of the grid are followed by
# `corner_along`. For each row a caller does `enter`, then `split`, then `leave`:
#
#     y      ---a--------b-------     `enter` raises the low ray to a, where a run of free cells begins.
#            ###   run    ###         `split` sets aside the rays that come beyond b, as another interval.
#     y + 2  ------------c-------     `leave` lowers the high ray to c, the last that the wall lets by.

from libc.stdint cimport int64_t, uint64_t

from gridwave.grid.intrinsics cimport lowest_bit
from gridwave.methods.cones._walls cimport LOADED, Plane, Point, is_wall, point_at, walls_from, x_of, y_of


cdef enum:
    FAR = 0x7FFFFFFF  # beyond any coordinate


cdef struct Ray:  # from the root, in doubled coordinates. As a corner, (0, 0) means none
    int64_t y, x


cdef struct Cone:  # its mirrored frame; its first interval gives its directions
    int64_t y, x         # of the root
    int64_t down, right  # 1 or -1
    int64_t bits         # the cell whose first corner is at (y, x) has the bit (bits + y * stride + x) / 2
    int64_t stride


cdef struct Interval:
    Ray low, high
    int64_t y    # where its row begins
    int64_t x    # where the cell begins in which `low` enters the row
    int64_t end  # after `enter`: where a wall ends the run, or a place that the interval does not reach


cdef inline int64_t turn(Ray a, Ray b) noexcept nogil:
    """Positive if b is higher than a, and 0 if they are in line."""
    return a.y * b.x - a.x * b.y


cdef inline Cone cone_at(const Plane *plane, Point root, int64_t down, int64_t right) noexcept nogil:
    cdef int64_t y = y_of(plane, root), x = x_of(plane, root)
    cdef int64_t mirror = 2 * (plane.height + 3) * plane.stride - 2 * x
    cdef int64_t bits = (y + down - 1) * plane.stride + x + (mirror & right >> 1)
    return Cone(y, x, down, right, bits, down * plane.stride)


cdef inline Interval whole_quadrant(const Cone *cone) noexcept nogil:
    return Interval(Ray(1, 0), Ray(0, 1), -(cone.y & 1), -(cone.x & 1), 0)


cdef inline Point point_in(const Plane *plane, const Cone *cone, Ray ray) noexcept nogil:
    return point_at(plane, cone.y + cone.down * ray.y, cone.x + cone.right * ray.x)


cdef inline Ray ray_to(const Plane *plane, const Cone *cone, Point point) noexcept nogil:
    return Ray(cone.down * (y_of(plane, point) - cone.y), cone.right * (x_of(plane, point) - cone.x))


cdef inline uint64_t walls_in(const Plane *plane, const Cone *cone, int64_t y, int64_t x) noexcept nogil:
    """The bits of the cell whose first corner is at (y, x), and of those after it in its row."""
    return walls_from(plane, (cone.bits + y * cone.stride + x) >> 1)


cdef inline Interval taut_interval(const Plane *plane, Cone *cone, Point corner, Point parent) noexcept nogil:
    """Set the cone of a corner that a ray from `parent` grazes, and give its first interval."""
    cdef int64_t y = y_of(plane, corner), x = x_of(plane, corner)
    cdef int64_t dy = y - y_of(plane, parent), dx = x - x_of(plane, parent)
    cdef int64_t down = dy >> 63 | 1, right = dx >> 63 | 1
    if dy == 0:  # it came along a wall, and may turn to that side
        down = 2 * <int64_t>is_wall(plane, y + 1, x - right) - 1
    elif dx == 0:
        right = 2 * <int64_t>is_wall(plane, y - down, x + 1) - 1
    cone[0] = cone_at(plane, corner, down, right)
    cdef Interval interval = Interval(Ray(1, 0), Ray(0, 1), 0, 0, 0)
    if dy and dx:
        if not walls_in(plane, cone, -2, 0) & 1:
            interval.high = Ray(dy * down, dx * right)
        elif not walls_in(plane, cone, 0, -2) & 1:
            interval.low = Ray(dy * down, dx * right)
    return interval


cdef inline Ray corner_along(
    const Plane *plane, const Cone *cone, int64_t dy, int64_t dx, int64_t farthest
) noexcept nogil:
    """Follow a cone's axis, in steps of (2, 0) or (0, 2), to the first place where a wall beside it ends."""
    cdef int64_t y = 0, x = 0
    cdef uint64_t behind, ahead = 0  # a bit for each side
    while y + x <= farthest:
        behind = ahead
        ahead = walls_in(plane, cone, y, x) & 1 | (walls_in(plane, cone, y - dx, x - dy) & 1) << 1
        if (ahead == 3) | (behind & ~ahead):
            return Ray(y, x) if ahead < 1 + 2 * <uint64_t>plane.squeeze else Ray(0, 0)
        y, x = y + dy, x + dx
    return Ray(0, 0)


cdef inline int64_t next_edge(
    const Plane *plane, const Cone *cone, const Interval *interval, bint to_wall
) noexcept nogil:
    """Where the first wall, or free cell, begins in the interval's row; or a place beyond the interval."""
    cdef uint64_t flip = <uint64_t>to_wall - 1
    cdef int64_t x = interval.x, run
    while True:
        run = lowest_bit(walls_in(plane, cone, interval.y, x) ^ flip | <uint64_t>1 << LOADED)
        x += 2 * run
        if run < LOADED or turn(Ray(interval.y + 2 * to_wall, x), interval.high) <= 0:
            return x


cdef inline bint enter(const Plane *plane, const Cone *cone, Interval *interval, Ray *grazed) noexcept nogil:
    """Find the first run in the row, and the corner that is grazed to get there. False if there is none."""
    grazed[0] = Ray(0, 0)
    if walls_in(plane, cone, interval.y, interval.x) & 1:
        interval.x = next_edge(plane, cone, interval, False)
        if turn(Ray(interval.y, interval.x), interval.high) <= 0:
            return False
        interval.low = grazed[0] = Ray(interval.y, interval.x)
    interval.end = next_edge(plane, cone, interval, True)
    return True


cdef inline bint is_walled(const Interval *interval) noexcept nogil:
    """Whether some of the interval's rays meet the wall that ends its run."""
    return turn(Ray(interval.y + 2, interval.end), interval.high) > 0


cdef inline bint split(Interval *interval, Interval *rest) noexcept nogil:
    """Take from an interval the rays that enter its row beyond its run. False if there are none."""
    cdef Ray edge = Ray(interval.y, interval.end)
    if turn(edge, interval.high) <= 0 or interval.y <= 0:
        return False
    rest[0] = Interval(edge, interval.high, interval.y, interval.end, 0)
    interval.high = edge
    return True


cdef inline bint leave(const Plane *plane, const Cone *cone, Interval *interval, Ray *grazed) noexcept nogil:
    """Go to the next row, and find the corner that is grazed on the way. False if no ray is left."""
    cdef Ray edge = Ray(interval.y + 2, interval.end)
    cdef uint64_t below
    grazed[0] = Ray(0, 0)
    if is_walled(interval):
        interval.high = edge
        below = walls_in(plane, cone, edge.y, edge.x - 2) & 3  # 1 is a pinch, and more is no corner
        if (turn(interval.low, edge) >= 0) & (below <= <uint64_t>plane.squeeze):
            grazed[0] = edge
    if turn(interval.low, interval.high) <= 0:
        return False
    # A low ray that meets a corner counts as in the cell before it, so that `enter` finds the corner.
    cdef int64_t odd = edge.y & 1
    interval.y = edge.y
    interval.x = 2 * ((interval.low.x * edge.y + odd * interval.low.y - 1) // (2 * interval.low.y)) - odd
    return True
