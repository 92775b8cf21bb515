"""Running jobs of kernels on several threads, of which the caller is one.

A thread that runs out of memory as it starts never says so, and `threading` would wait for it for ever.
Here nobody waits for a thread, but only for a job that one has taken. So the caller may have to do them all.
"""

from _thread import allocate_lock, start_new_thread
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np

from gridwave.grid.options import Progress

Part = TypeVar("Part")

ROOM = 1 << 27  # The bytes of address space that must be free for a thread's stack and its malloc arena.


def run_jobs(
    job: Callable[[Part, Progress], int], parts: Sequence[Part], threads: int, report: Callable[[int], object]
) -> None:
    """Call `job` on each part. It stores its own results, and returns how many there are.

    The calling thread reports their sum after each of its jobs, and at the end. A job is to call its second
    argument now and then, which raises once another job has, or Ctrl-C has reached the caller.
    """
    waiting, counts = iter(range(len(parts))), np.zeros(min(threads, len(parts)), np.int64)
    locks = [allocate_lock() for _ in counts]
    failure: list[Any] = [None]

    def pulse(_done: int, _total: int) -> None:
        if failure[0] is not None:
            raise KeyboardInterrupt

    def work(thread: int) -> None:
        with locks[thread]:
            try:
                while failure[0] is None and (number := next(waiting, -1)) >= 0:
                    counts[thread] += job(parts[number], pulse)
                    if thread == 0:
                        report(int(counts.sum()))
            except BaseException as error:
                failure[0] = failure[0] or error

    try:
        with suppress(MemoryError, RuntimeError):
            for thread in range(1, len(locks)):
                np.empty(thread * ROOM, np.uint8)
                start_new_thread(work, (thread,))
        if locks:
            work(0)
        for lock in locks:
            with lock:
                pass
    except BaseException as error:
        failure[0] = error  # so that the other threads stop
        raise
    if failure[0] is not None:
        raise failure[0]
    report(int(counts.sum()))
