"""Multi-source BFS that carries labels, which gives the Voronoi diagram of a graph.

The front is kept in groups of one label, smallest first, and each group claims its neighbours before the
next one moves. A cell therefore takes the smallest label among its neighbours of the step before; by
induction, that is the smallest label among its closest seeds.
"""

cimport cython
from libc.stdint cimport int64_t, uint64_t

from gridwave.grid._owner cimport Owner
from gridwave.methods.bfs._tiled cimport TiledMask
from gridwave.methods.bfs._recorder cimport STAMP_VALUES, Recorder
from gridwave.methods.bfs._front cimport Patches, Touched, cells_for_progress, claim, enter, spread


def run_labels(
    TiledMask tiled, field, const int64_t[::1] cells, int64_t[::1] ends, uint64_t[::1] labels, int64_t limit
):
    """Fill `field` with labels, which ascend. The seeds of labels[i] are cells[ends[i - 1]:ends[i]].

    `ends` and `labels` are used up.
    """
    cdef LabelWave wave = LabelWave.__new__(LabelWave)
    wave.tiled = tiled
    wave.groups = len(labels)
    wave.recorder = Recorder(tiled, field, 0, 0)
    with nogil:
        if wave.groups:
            wave.ends = &ends[0]
            wave.labels = &labels[0]
            if labels[wave.groups - 1] >= STAMP_VALUES:
                wave.recorder.write_out()
            wave.move_groups(&cells[0])
        while wave.groups and limit and not tiled.watch.must_stop(20, 0):
            wave.move_groups(NULL)
            limit -= 1
        wave.recorder.write_out()
    tiled.watch.check()


@cython.final
cdef class LabelWave(Owner):
    cdef TiledMask tiled
    cdef Recorder recorder
    cdef Touched touched
    cdef Patches front
    cdef Patches old_front
    cdef int64_t *ends  # where each group ends in the front
    cdef uint64_t *labels
    cdef int64_t groups

    def __cinit__(self):
        self.own(&self.touched.items)
        self.own(&self.front.items)
        self.own(&self.old_front.items)

    cdef void move_groups(self, const int64_t *seeds) noexcept nogil:
        """Make the next front, from the seeds or else from the last front, and drop the groups that end."""
        cdef int64_t group, start = 0, end, before, gained, kept = 0
        self.front, self.old_front = self.old_front, self.front
        self.front.count = 0
        for group in range(self.groups):
            end = self.ends[group]
            if seeds:
                enter(self.tiled, seeds + start, end - start, &self.touched)
            else:
                spread(self.tiled, self.old_front.items + start, end - start, &self.touched, 0, NULL)
            start = end
            before = self.front.count
            claim(self.tiled, &self.touched, &self.front)
            gained = self.front.count - before
            if self.tiled.watch.must_stop(20, 0):
                return
            if gained:
                self.recorder.record(self.front.items + before, gained, <int64_t>self.labels[group])
                self.tiled.watch.done += cells_for_progress(self.tiled, self.front.items + before, gained)
                self.ends[kept] = self.front.count
                self.labels[kept] = self.labels[group]
                kept += 1
        self.groups = kept
