"""The breadth-first search that a learner writes, compiled so that its variants keep up on large boxes."""

from libc.stdint cimport int32_t, int64_t

import numpy as np


def spread(int32_t[::1] days, int32_t unreached, const int64_t[::1] sources, const int64_t[:, ::1] moves,
           Py_ssize_t capacity, bint in_turn):
    """Write each cell's day into the flat `days`, entering only the cells that hold `unreached`.

    A move is (stride, sign, length). Its edge is checked against `length`, or, where that is 0, only
    against the ends of the whole array. A cell past the queue's `capacity` ripens but is not queued.
    With `in_turn`, each source's wave runs to its end before the next begins.
    Returns the sum of the days that the waves took.
    """
    # A cell is queued only as it stops being `unreached`, so at most once.
    cdef int64_t[::1] queue = np.empty(days.shape[0], np.int64)
    cdef Py_ssize_t source, move, head = 0, tail = 0, count = sources.shape[0]
    cdef int64_t cell, target, total = 0, last
    with nogil:
        for source in range(count):
            days[sources[source]] = 0
        for source in range(count):
            if tail < capacity:
                queue[tail] = sources[source]
                tail += 1
            if not in_turn and source < count - 1:
                continue
            last = 0
            while head < tail:
                cell = queue[head]
                head += 1
                for move in range(moves.shape[0]):
                    target = cell + moves[move, 0] * moves[move, 1]
                    if not 0 <= target < days.shape[0] or days[target] != unreached:
                        continue
                    if moves[move, 2] and crosses_edge(cell, moves[move, 0], moves[move, 1], moves[move, 2]):
                        continue
                    last = days[target] = days[cell] + 1
                    if tail < capacity:
                        queue[tail] = target
                        tail += 1
            total += last
    return total


cdef inline bint crosses_edge(int64_t cell, int64_t stride, int64_t sign, int64_t length) noexcept nogil:
    return not 0 <= cell // stride % length + sign < length
