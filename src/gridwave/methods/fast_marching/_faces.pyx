"""The time at a target, by a straight way from one face of its cell. This is all the arithmetic of the march.

         far       side    foot   base        The way leaves the face at the *foot*, which is where the sum
    - - - o - - - - o-------*------o          of the face's time and the leg's is least. The face's times
                    |         '    |          are known at its corners. Between them, it is the square of
                    |           '  | height   the time that is interpolated, by a parabola along each axis.
                    |             '|
                    +--------------x target

Round a point source the square is exactly such a parabola, as in seismic moveout, so open ground has no
error. Behind the edge of a wall the front is more sharply curved, and the `far` vertex tells by how much.

Many faces are crossed at once, in short loops with no branch that the compiler turns into vector code.
"""

from libc.math cimport sqrt

from gridwave.grid.intrinsics cimport with_avx2
from gridwave.methods.fast_marching._medium cimport clamp
from gridwave.methods.fast_marching._mesh cimport FACE_CORNERS


cdef inline void cross(Faces *faces, int count, int ndim, bint to_centre, double diagonal) noexcept nogil:
    cdef int i, k, corner
    cdef double target = 0.5 * to_centre, least_aside = -1e300 * to_centre, flattest = 1 / diagonal
    cdef double time, length, least, pull, foot
    # Times and lengths are measured in a unit of about the base's time, so that no square overflows.
    cdef double unit[FACES]
    cdef double scale[FACES]
    cdef double base[FACES]
    cdef double rise[FACES]  # the height, as a time
    cdef double squares[FACE_CORNERS][FACES]
    cdef double curvature[FACE_AXES][FACES]
    cdef double inverse[FACE_AXES][FACES]  # of a side
    cdef double aside[FACE_AXES][FACES]    # The wave comes from an apparent source, so far from the base
    cdef double behind[FACES]              # and so far behind the face.
    cdef double nearest[FACES]             # the least that it may be behind the target
    cdef double dip[FACES]                 # of the parabolas at the foot
    cdef double leg[FACES]                 # its square
    cdef double cost[FACES]
    for i in range(count):
        time, length = faces.times[0][i], faces.cost[i] * faces.height[i]
        unit[i] = clamp(time + length, 1e-300, 1e300)
        scale[i] = 1 / unit[i]
        base[i], rise[i] = time * scale[i], clamp(length * scale[i], 1e-100, 1e100)
        behind[i] = squares[0][i] = base[i] * base[i]

    # A corner is no later than a way from the base makes it, which also stands in if it has no time.
    for corner in range(3, 1 << ndim - 1):
        for i in range(count if corner & (corner - 1) else 0):
            time = base[i] + faces.cost[i] * scale[i] * (2 * diagonal)
            time = min(faces.times[corner][i] * scale[i], time)
            squares[corner][i] = time * time

    # The parabola through the base, the side and the far vertex is at least as curved as a front from the
    # origin, and at most as one from just behind the face. Its slope at the base says where the source seems.
    for k in range(ndim - 1):
        for i in range(count):
            length = max(faces.cost[i] * scale[i] * faces.sides[k][i], 1e-100)
            time = min(faces.times[1 << k][i] * scale[i], base[i] + length)
            squares[1 << k][i], inverse[k][i] = time * time, 1 / length
            least, time = faces.pace[i] * scale[i] * faces.sides[k][i], faces.far[k][i] * scale[i]
            least *= least
            time = 0.5 * (time * time + squares[0][i]) - squares[1 << k][i]
            curvature[k][i] = clamp(time, least, least + length * (length + 0.5 * base[i]))
            time = 0.5 * (squares[0][i] - squares[1 << k][i] + curvature[k][i]) * inverse[k][i]
            aside[k][i] = max(time, least_aside)
            behind[i] -= aside[k][i] * aside[k][i]

    # The foot is where the line from that source to the target meets the face, and no leg is flatter than a
    # diagonal. Each axis then folds the corners' squares into half as many.
    for i in range(count):
        behind[i] = sqrt(max(behind[i], 0.0))
        nearest[i] = max(base[i] * faces.height[i] * flattest, 1e-100)
        dip[i], leg[i], cost[i] = 0, faces.height[i] * faces.height[i], faces.cost[i]
    for k in range(ndim - 2, -1, -1):
        for i in range(count):
            length = rise[i] * inverse[k][i]
            pull = length * (curvature[k][i] * inverse[k][i])
            foot = (length * aside[k][i] - target * pull) / max(behind[i] + pull, nearest[i])
            faces.feet[k][i] = target + foot
            foot = aside[k][i] = clamp(faces.feet[k][i], 0, 1)
            dip[i] += curvature[k][i] * foot * (1 - foot)
            length = (foot - target) * faces.sides[k][i]
            leg[i] += length * length
            cost[i] += faces.grades[k][i] * (0.5 - 0.5 * foot)  # This makes it the cost at the leg's middle.
        for corner in range(1 << k):
            for i in range(count):
                squares[corner][i] += aside[k][i] * (squares[1 << k | corner][i] - squares[corner][i])
    for i in range(count):
        faces.arrival[i] = unit[i] * sqrt(max(squares[0][i] - dip[i], 0.0)) + cost[i] * sqrt(leg[i])


cdef with_avx2 cross_quickly(
    Faces *faces, int count, int ndim, bint to_centre, double diagonal
) noexcept nogil:
    if ndim == 3:
        cross(faces, in_whole_vectors(count), 3, to_centre, diagonal)
    else:
        cross(faces, in_whole_vectors(count), ndim, to_centre, diagonal)


cdef void cross_faces(const Mesh *mesh, Faces *faces, int count, bint to_centre) noexcept nogil:
    """The target is the vertex opposite the base, or else the cell's centre."""
    cdef double diagonal = 0.5 * mesh.diagonal if to_centre else mesh.diagonal
    if mesh.medium.has_avx2:
        cross_quickly(faces, count, mesh.medium.ndim, to_centre, diagonal)
    else:
        cross(faces, in_whole_vectors(count), mesh.medium.ndim, to_centre, diagonal)
