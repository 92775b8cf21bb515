"""Level-synchronous BFS, which counts steps.

A thin front runs as a plain queue, a wide one on several threads in slabs, and a dense one bottom-up. All
three reach the same cells at each step, so the wave may change between them at any step.
"""

cimport cython
from libc.stdint cimport INT64_MAX, int64_t
from libc.string cimport memmove

from gridwave.grid._owner cimport Owner
from gridwave.methods.bfs._tiled cimport TiledMask
from gridwave.methods.bfs._recorder cimport STAMP_VALUES, Recorder
from gridwave.methods.bfs._front cimport (
    Patches,
    Touched,
    cells_for_progress,
    claim,
    enter,
    list_incoming,
    reserve,
    spread,
)
from gridwave.methods.bfs._slabs cimport Slabs
from gridwave.methods.bfs._spread cimport spread_faces
from gridwave.methods.bfs._bottom_up cimport BottomUp
from gridwave.methods.bfs._tiling cimport Patch


cdef enum:
    THIN = 3                  # a front of at most this many patches becomes a queue,
    NO_LONGER_THIN = 8        # and stays one up to this many
    STEPS_IN_A_QUEUE = 256
    STEPS_BETWEEN_DIVISIONS = 24


def run_steps(TiledMask tiled, field, const int64_t[::1] cells, const int64_t[::1] times, int64_t limit):
    """Run a wave up to step `limit`, and return the last step that reached a cell, or -1.

    The cells that are incoming enter at step 0, and cells[i] at times[i], which ascend. `field` is an array
    for the steps, or None.
    """
    cdef StepWave wave = StepWave.__new__(StepWave)
    wave.tiled = tiled
    wave.seeds = len(cells)
    wave.limit = limit
    wave.latest = -1
    if wave.seeds:
        wave.cells = &cells[0]
        wave.times = &times[0]
        wave.step = times[0]
    if field is not None:
        wave.recorder = Recorder(tiled, field, -1, wave.step)
    wave.slabs = Slabs(tiled, wave.recorder)
    wave.bottom_up = BottomUp(tiled, wave.recorder)
    with nogil:
        wave.run()
    tiled.watch.check()
    return wave.latest


@cython.final
cdef class StepWave(Owner):
    """Between steps, the incoming cells are those that the wave reaches at `step`, apart from new seeds."""

    cdef TiledMask tiled
    cdef Recorder recorder
    cdef Slabs slabs
    cdef BottomUp bottom_up
    cdef Touched touched
    cdef Patches front
    cdef const int64_t *cells  # the seeds that have not entered yet
    cdef const int64_t *times
    cdef int64_t seeds
    cdef int64_t step
    cdef int64_t limit
    cdef int64_t latest

    def __cinit__(self):
        self.own(&self.touched.items)
        self.own(&self.front.items)

    cdef void run(self) noexcept nogil:
        cdef int slabs
        if not self.seeds:
            list_incoming(self.tiled, &self.touched)
        while self.step <= self.limit and not self.tiled.watch.must_stop(20, 0):
            self.enter_seeds()
            if not self.touched.count:
                if not self.seeds:
                    break
                self.step = self.times[0]
                continue
            if self.step > self.last_in_stamps():
                self.recorder.write_out()
                continue
            slabs = self.slabs.worth(self.touched.count)
            if slabs > 1 and not self.bottom_up.pays(self.touched.count):
                self.go_in_slabs(slabs)
            else:
                self.go_alone()
        if self.recorder is not None:
            self.recorder.write_out()

    cdef inline void enter_seeds(self) noexcept nogil:
        cdef int64_t due = 0
        while due < self.seeds and self.times[due] == self.step:
            due += 1
        if due:
            enter(self.tiled, self.cells, due, &self.touched)
            self.cells += due
            self.times += due
            self.seeds -= due

    cdef inline int64_t last_in_stamps(self) noexcept nogil:
        """The last step that fits the recorder's 16-bit stamps."""
        if self.recorder is None or not self.recorder.stamps:
            return INT64_MAX
        return self.recorder.least + STAMP_VALUES - 1

    cdef inline int64_t last_undisturbed(self) noexcept nogil:
        """The last step before the limit, the end of the stamps or the next seed needs attention."""
        return min(self.limit, self.last_in_stamps(), self.times[0] - 1 if self.seeds else INT64_MAX)

    cdef void go_alone(self) noexcept nogil:
        """Take a step on one thread, and further steps if the front is thin or dense."""
        self.front.count = 0
        claim(self.tiled, &self.touched, &self.front)
        if self.recorder is not None:
            self.recorder.record(self.front.items, self.front.count, self.step)
        self.tiled.watch.done += cells_for_progress(self.tiled, self.front.items, self.front.count)
        if 0 < self.front.count <= THIN and self.tiled.bitmap.tables.connectivity == 1:
            self.go_as_queue()
        self.latest = self.step
        if self.bottom_up.pays(self.front.count):
            self.go_bottom_up()
        if self.step < self.limit:
            spread(self.tiled, self.front.items, self.front.count, &self.touched, 0, NULL)
        self.step += 1

    cdef void go_as_queue(self) noexcept nogil:
        """Advance a thin front as a plain queue of patches, until it widens or the queue is full."""
        cdef int64_t last = min(self.step + STEPS_IN_A_QUEUE, self.last_undisturbed())
        cdef int64_t first = self.front.count, head = 0, tail = first, end
        cdef int64_t room = NO_LONGER_THIN * (STEPS_IN_A_QUEUE + self.tiled.bitmap.tables.fanout)
        cdef int64_t[STEPS_IN_A_QUEUE] ends
        cdef Patch *queue
        cdef int steps = 0
        if not reserve(self.tiled, &self.front, room):
            return
        queue = self.front.items
        while self.step + steps < last and tail - head <= NO_LONGER_THIN:
            end = spread_faces(&self.tiled.bitmap, queue + head, tail - head, queue + tail) - queue
            head, tail = tail, end
            if head == tail:
                break
            ends[steps] = tail - first
            steps += 1
        if steps and self.recorder is not None:
            self.recorder.record_steps(queue + first, ends, steps, self.step + 1)
        self.tiled.watch.done += cells_for_progress(self.tiled, queue + first, tail - first)
        self.tiled.watch.must_stop(10 * tail, 0)
        self.step += steps
        self.front.count = tail - head
        memmove(queue, queue + head, self.front.count * sizeof(Patch))

    cdef void go_bottom_up(self) noexcept nogil:
        """Move the front on while it is dense."""
        cdef int64_t patches = self.front.count, last = self.last_undisturbed()
        if self.step == last or not self.bottom_up.take(&self.front):
            return
        while self.step < last and self.bottom_up.pays(patches) and not self.tiled.watch.must_stop(0, 0):
            self.step += 1
            patches = self.bottom_up.step(self.step)
            if patches:
                self.latest = self.step
        self.bottom_up.give(&self.front)

    cdef void go_in_slabs(self, int slabs) noexcept nogil:
        """Take a few steps on several threads. The front moves, so the slabs must then be chosen again."""
        cdef int64_t last = min(self.step + STEPS_BETWEEN_DIVISIONS - 1, self.limit, self.last_in_stamps())
        cdef int64_t patches
        self.slabs.divide(&self.touched, slabs)
        while self.step <= last and not self.tiled.watch.must_stop(0, 0):
            self.enter_seeds()
            patches = self.slabs.step(self.step, &self.touched)
            if patches:
                self.latest = self.step
            self.step += 1
            if self.bottom_up.pays(patches):
                break
        self.slabs.collect(&self.touched)
