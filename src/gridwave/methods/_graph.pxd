from libc.float cimport DBL_MAX
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint8_t, uint64_t

from gridwave.grid._lattice cimport Lattice, find_neighbours
from gridwave.grid._owner cimport Owner


cdef extern from "gridwave/methods/step.h" nogil:
    enum:
        UINT8 "GW_UINT8"
        UINT16 "GW_UINT16"
        FLOAT32 "GW_FLOAT32"
        FLOAT64 "GW_FLOAT64"
        FIRST_KNIGHT "GW_FIRST_KNIGHT"

    ctypedef struct Knight "gw_knight":
        int64_t offset, lead, span

    ctypedef struct Run "gw_run":
        uint64_t stride, cells, step

    ctypedef struct Mask "gw_mask":
        const uint8_t *values
        int count
        Run runs[16]

    ctypedef struct Listed "gw_listed":
        double cost
        const Mask *leaving
        const Mask *entering

    ctypedef struct Layer "gw_layer":
        const void *values
        int type

    ctypedef struct Steps "gw_steps":
        Layer cost
        int moves
        const double *halves
        int64_t bands
        int64_t band_stride
        Layer elevation
        const double *factors
        bint reversed
        const int *opposite
        const Knight *knights
        const Listed *listed

    # NaN if a slope or a mask forbids the step.
    double step_time "gw_step_time"(const Steps *steps, int64_t cell, int64_t target, int move)


cdef class Graph(Owner):
    cdef list arrays  # keeps the memory of the pointers below
    cdef Lattice lattice
    cdef const uint8_t *open
    cdef Steps steps
    cdef Knight knights[8]
    cdef const int *opposite  # of each move
    cdef int connectivity

    # No step is quicker than `pace` times its length on a flat grid whose cells have these sides.
    cdef double sides[32]
    cdef double pace
    cdef double face  # nor is a listed move quicker than `pace` times this for each face that it crosses
    cdef double cheapest  # no step is quicker

    cdef bint is_even     # whether a move takes the same time everywhere
    cdef bint is_uniform  # whether ways that take the same time also take as many steps
    cdef readonly bint may_overflow  # whether the sum along some way might not fit in a double


cdef inline double arrival(double time, double step) noexcept nogil:
    """A sum that overflows is held at the largest number, so that it is not taken for "unreached"."""
    return DBL_MAX if time + step > DBL_MAX else time + step


cdef inline double least_step_into(Graph graph, int64_t goal, int64_t *found) noexcept nogil:
    """Without this bound, a search would first cross all free ground that is quicker than the goal."""
    cdef double least = INFINITY, step
    cdef int move
    find_neighbours(graph.lattice, graph.open, goal, found)
    for move in range(graph.lattice.count):
        if found[move] >= 0:
            step = step_time(&graph.steps, found[move], goal, graph.opposite[move])
            least = step if step < least else least
    return least if least < INFINITY else 0
