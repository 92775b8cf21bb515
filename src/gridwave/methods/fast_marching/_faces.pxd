from gridwave.methods.fast_marching._mesh cimport FACE_CORNERS, MESH_AXES, Mesh


cdef enum:
    FACES = 96
    FACE_AXES = MESH_AXES - 1


# Each face has one place in every row. Its base is corner 0, and its side along its axis k is corner 2**k.
cdef struct Faces:
    double times[FACE_CORNERS][FACES]  # infinite where there is none
    double height[FACES]
    double cost[FACES]
    double pace[FACES]                 # the mean cost along the straight line from the origin, at most `cost`
    double sides[FACE_AXES][FACES]
    double far[FACE_AXES][FACES]       # the time at the vertex past each side, or 0
    double grades[FACE_AXES][FACES]    # how much dearer the cell is that lies the other way from the base
    double arrival[FACES]              # the result
    double feet[FACE_AXES][FACES]      # in sides from the base. Past 1, the way enters by another face.


cdef inline int in_whole_vectors(int count) noexcept nogil:
    """A loop over faces goes on to a multiple of four, over stale ones, so that it needs no scalar end."""
    return count + 3 & -4


cdef void cross_faces(const Mesh *mesh, Faces *faces, int count, bint to_centre) noexcept nogil
