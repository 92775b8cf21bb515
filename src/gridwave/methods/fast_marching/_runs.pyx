"""A pass over a whole grid on all threads. It goes by runs, which are short stretches of the last axis."""

from libc.stdint cimport int64_t

from gridwave.grid.intrinsics cimport atomic_add


cdef enum:
    SHARE = 64  # the runs that a thread takes at once
    WORTH_A_THREAD = 1 << 16  # places


cdef class Pass(Owner):
    """A subclass says in `do_run` what is done to the `count` places from `index` on."""

    cdef int run(self, Team team, shape, int64_t first, int64_t last) except -1:
        """Pass over the layers from `first` to before `last`, or over all of a grid that has one axis."""
        cdef int64_t rows = 1
        self.team, self.ndim = team, len(shape)
        for axis, side in enumerate(shape):
            self.shape[axis] = side
            rows *= side if 0 < axis < self.ndim - 1 else 1
        rows *= (shape[self.ndim - 1] + RUN - 1) // RUN
        self.taken = first * rows if self.ndim > 1 else 0
        self.stop = last * rows if self.ndim > 1 else rows
        cdef int64_t places = (self.stop - self.taken) * min(shape[self.ndim - 1], RUN)
        with nogil:
            team.run(take_runs, <void *>self, min(team.size, 1 + places // WORTH_A_THREAD))
        return team.watch.check()

    cdef void take_runs(self, int part) noexcept nogil:
        cdef int64_t index[MAX_AXES]
        cdef int axis, last = self.ndim - 1
        cdef int64_t first, rest, _, in_row = (self.shape[last] + RUN - 1) // RUN
        while not self.team.watch.must_stop(SHARE * min(self.shape[last], RUN) << self.ndim + 2, part):
            first = atomic_add(&self.taken, SHARE)
            if first >= self.stop:
                return
            index[last], rest = first % in_row * RUN, first // in_row
            for axis in range(last - 1, -1, -1):
                index[axis], rest = rest % self.shape[axis], rest // self.shape[axis]
            for _ in range(min(SHARE, self.stop - first)):
                self.do_run(index, min(RUN, self.shape[last] - index[last]), part)
                index[last], axis = index[last] + RUN, last
                while axis and index[axis] >= self.shape[axis]:
                    index[axis], index[axis - 1], axis = 0, index[axis - 1] + 1, axis - 1

    cdef void do_run(self, const int64_t *index, int count, int part) noexcept nogil:
        pass


cdef void take_runs(void *job, int part) noexcept nogil:
    (<Pass>job).take_runs(part)
