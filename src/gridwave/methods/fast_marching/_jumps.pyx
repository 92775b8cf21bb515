"""Whether a terrain's cost jumps anywhere. If not, the march needs no Steiner points."""

cimport cython
from libc.stdint cimport int64_t

from gridwave.grid._lattice cimport Lattice
from gridwave.grid._team cimport Team
from gridwave.grid._watch cimport Watch
from gridwave.grid.intrinsics cimport atomic_load, atomic_swap
from gridwave.methods.fast_marching._medium cimport Medium, cost_of, describe, is_jump, shifted
from gridwave.methods.fast_marching._runs cimport Pass


@cython.final
cdef class Search(Pass):
    cdef Medium medium
    cdef int64_t has_found

    cdef void compare(self, int64_t one, int64_t other, int count) noexcept nogil:
        """Compare `count` cells from `one` on with those from `other` on, unless that is -1."""
        cdef const Medium *medium = &self.medium
        cdef int i
        for i in range(count if other >= 0 else 0):
            if is_jump(cost_of(medium, one + i), cost_of(medium, other + i)):
                if medium.passable[one + i] and medium.passable[other + i]:
                    atomic_swap(&self.has_found, True)
                    return

    cdef void do_run(self, const int64_t *index, int count, int part) noexcept nogil:
        cdef const Medium *medium = &self.medium
        cdef int axis, last = medium.ndim - 1
        cdef int64_t cell = 0
        if atomic_load(&self.has_found):
            return
        for axis in range(medium.ndim):
            cell += index[axis] * medium.stride[axis]
        for axis in range(last):
            self.compare(cell, shifted(medium, cell, axis, index[axis], 1), count)
        self.compare(cell, cell + 1, count - 1)
        cell += count - 1
        self.compare(cell, shifted(medium, cell, last, index[last] + count - 1, 1), 1)


def has_jumps(terrain, Lattice gates, int workers):
    """It looks at each two passable cells that share a face."""
    if not is_jump(terrain.least_cost, terrain.greatest_cost):
        return False
    cdef Search search = Search()
    describe(&search.medium, terrain, gates)
    search.run(Team(workers, Watch(None)), terrain.hood.shape, 0, terrain.hood.shape[0])
    return bool(search.has_found)
