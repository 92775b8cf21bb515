from libc.stdint cimport int8_t, int64_t

from gridwave.methods.fast_marching._medium cimport MAX_AXES, Axes, Medium


cdef enum Sight:
    HIDDEN   # no way to the anchor was found
    FAR      # nothing is in the way, as far as was looked
    SEEN     # there is a way to the anchor


cdef struct Ray:
    double time
    int64_t cell
    double length            # of the vector
    double vector[MAX_AXES]  # from the anchor to the cell's centre; the queue keeps no unused axes


cdef Sight mend(Axes *axes, const Medium *medium, Ray *ray, double cost, double bar) noexcept nogil
cdef void pass_gate(
    Axes *axes, const Medium *medium, const Ray *ray, const int8_t *change, Ray *onward, double bar
) noexcept nogil
