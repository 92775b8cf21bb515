from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint32_t

from gridwave.methods.fast_marching._medium cimport MAX_AXES, Axes, Medium, Place


cdef enum Sight:
    HIDDEN  # no way to the anchor was found
    FAR     # nothing is in the way, as far back as was looked
    SEEN    # there is a way to the anchor

cdef enum Kind:
    UNCHECKED  # it went straight on, and may have run into a shadow
    IN_SIGHT   # it sees its anchor, so only a gradual change of cost can make it wrong
    SURE       # its time needs no correction
    AT_POINT   # it has crossed its cell from one Steiner point to another, and has no vector
    LIT_POINT  # it has come to a Steiner point of its cell from the anchor of the cell's ray


cdef enum:  # an anchor that does not slide
    FIXED = -1
    VIRTUAL = -2  # The upwind equation has turned the ray, so to see its anchor proves nothing.


cdef struct Care:  # wave.py says what these are
    int look_back
    int bends
    bint has_hinges
    double gains


cdef struct Hinge:  # _hinges.pxd has a diagram
    double base  # the height of the pivot in its layer of cells
    double rise  # from the pivot to the anchor, along the edge
    double run   # the length of the way between them, across the edge


cdef struct Ray:
    double time
    int64_t cell
    uint32_t origin          # the number of the seed that it came from
    int32_t link             # in a queue, the next ray's place; between turns, the tile that it waits for
    int8_t kind
    int8_t edge              # the axis along which its anchor may slide, or FIXED or VIRTUAL
    int16_t via              # the move by which it came, or the number of its Steiner point
    int8_t was_turned        # the upwind equation has turned it or a ray before it, so it may be early
    Hinge hinge              # unused if there is no such axis
    double length            # of the vector
    double vector[MAX_AXES]  # from the anchor to the cell's centre; a stored ray has only the grid's axes


cdef Sight mend(
    Axes *axes, const Medium *medium, const Care *care, const int64_t *index, Ray *ray, double cost,
    double dearest, double bar
) noexcept nogil
cdef bint is_in_sight(
    Axes *axes, const Medium *medium, const Care *care, const Place *place, const double *offset,
    const double *vector
) noexcept nogil
cdef void pass_gate(
    Axes *axes, const Medium *medium, const Care *care, const Place *place, const Ray *ray, const int *change,
    Ray *onward, double bar,
) noexcept nogil
