from libc.stdint cimport int64_t, uint64_t

from gridwave.methods.fast_marching._faces cimport FACES, FACE_AXES, Faces
from gridwave.methods.fast_marching._mesh cimport FACE_CORNERS, HEADINGS, Mesh, Site
from gridwave.methods.fast_marching._steiner cimport Arrival, Steiner


cdef struct Grounds:  # Each ground of a site has one place in every row, and so has the face that it offers.
    int count
    int sites[FACES]
    uint64_t cells[FACES]
    double costs[FACES]                   # of one of its cells
    int64_t vertices[FACES]               # These three are the site's own.
    int64_t steps[HEADINGS][FACES]
    int64_t seconds[HEADINGS][FACES]
    uint64_t nexts[HEADINGS][FACES]       # each neighbour's word, with only the cells that join the two
    int64_t normals[FACES]                # the heading from the site to the face's base
    double rivals[FACES]                  # a time that no other face can beat by much
    uint64_t base_cells[FACES]            # the cells between the site and the base, as the base numbers them
    int64_t corners[FACE_CORNERS][FACES]  # the face's vertices
    int64_t headings[FACE_AXES][FACES]    # from the base to each side
    int64_t crossed[FACES]                # the cell that those headings and the normal enclose
    Faces faces


cdef struct Batch:
    int count
    Arrival best[FACES]
    Grounds grounds, second_tries
    Site sites[FACES]


cdef void prepare_batch(const Mesh *mesh, Batch *batch) noexcept nogil
cdef void solve(
    const Mesh *mesh, const Steiner *steiner, Batch *batch, const int64_t *vertices, int count, double now
) noexcept nogil
