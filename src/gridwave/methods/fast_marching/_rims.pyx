"""What a block must hand on so that the next can go on marching: each cell's corners, and its origin."""

from libc.float cimport DBL_MIN
from libc.math cimport INFINITY
from libc.stdint cimport int16_t, int32_t, int64_t, uint32_t, uint64_t

from gridwave.methods.fast_marching._march cimport March
from gridwave.methods.fast_marching._medium cimport Many, Place, clamp, cost_of, locate
from gridwave.methods.fast_marching._mesh cimport UNSETTLED, Mesh, joined, low_bits_of, time_of, vertex_in

cdef Many *axes = NULL


def describe_cells(
    March march, const int64_t[:, ::1] spots, double per_unit, const double[::1] times,
    const uint32_t[::1] origins, const int64_t[:, ::1] positions, int16_t[:, :] lags, int32_t[:, :] to_origins
):
    """Fill `lags` and `to_origins` for the cells that were reached. window.py says what they are."""
    cdef const Mesh *mesh = &march.front.mesh
    cdef int64_t cell
    cdef int axis, k, piece
    cdef uint64_t word
    cdef double lag, cost
    cdef Place place
    with nogil:
        for cell in range(mesh.medium.size):
            if times[cell] == INFINITY:
                continue
            locate(axes, &mesh.medium, cell, &place)
            for axis in range(mesh.medium.ndim):
                to_origins[cell, axis] = positions[origins[cell], axis] - place.index[axis]
            cost = max(cost_of(&mesh.medium, cell), DBL_MIN)
            for k in range(spots.shape[0]):
                word = vertex_in(mesh, place.index, &spots[k, 0], &piece)
                word = joined(mesh, word, <uint64_t>1 << piece)
                lag = time_of(word, low_bits_of(axes, mesh)) - times[cell] if word < UNSETTLED else INFINITY
                lag = clamp(lag / cost * per_unit, -32767, 32767)
                lags[cell, k] = <int16_t>(<int>(lag + 32768.5) - 32768)
