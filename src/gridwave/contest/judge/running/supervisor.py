"""A supervisor: a small process that runs one program at a time within limits, and leaves none of it running.

It is a process of its own for three reasons. A child's peak memory starts at its parent's, which must
therefore be small. It can adopt and kill all its descendants without touching those of another run. And
it still does so when the judge is interrupted or killed, for then its standard input closes.

Its standard input carries pickles: a Program with the path of its input, or None to cancel that. Each Program
is answered on standard output, with its Run or with the OSError that kept it from starting.
"""

import os
import pickle
import sys
import time
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from subprocess import PIPE
from threading import Event, Thread
from typing import IO, TypeAlias

import psutil

from gridwave.contest.judge.running import system
from gridwave.contest.judge.running.runs import Limits, Program, Run, Stop

SAMPLE_SECONDS = 0.02
SAMPLES_A_CENSUS = 5  # to list a family's members may take a look at every process of the machine
ERRORS_KEPT = 8192  # bytes, from each end of standard error

Order: TypeAlias = tuple[Program, Path] | None

_orders: SimpleQueue[Order | EOFError] = SimpleQueue()
_wake = Event()  # set by whatever ends a run


def serve() -> None:
    system.prepare()
    Thread(target=_listen, daemon=True).start()
    while not isinstance(order := _orders.get(), EOFError):
        if order:
            try:
                answer: Run | OSError = _run(*order)
            except OSError as error:
                answer = error
            with suppress(OSError), os.fdopen(sys.stdout.fileno(), "wb", closefd=False) as judge:
                pickle.dump(answer, judge)


def _listen() -> None:
    with suppress(EOFError, pickle.UnpicklingError), os.fdopen(sys.stdin.fileno(), "rb") as judge:
        while True:
            _orders.put(pickle.load(judge))
            _wake.set()
    _orders.put(EOFError())
    _wake.set()


class _Stream(Thread):
    """What comes through a pipe: the first `head` bytes and the last `tail`."""

    def __init__(self, pipe: IO[bytes] | None, head: int, tail: int = 0) -> None:
        super().__init__(daemon=True)
        self._pipe, self._head, self._tail = pipe, head, tail
        self._kept = bytearray()
        self.overflowed = False
        self.start()

    def run(self) -> None:
        assert self._pipe is not None
        with self._pipe:
            while data := os.read(self._pipe.fileno(), 2**16):
                self._kept += data
                if len(self._kept) > self._head + self._tail:
                    self.overflowed = True
                    del self._kept[self._head : len(self._kept) - self._tail]

    def result(self) -> bytes:
        self.join(5)  # a process that got away may hold the pipe open
        return bytes(self._kept)


class _Meter:
    """A running program's time and memory, from samples."""

    def __init__(self, family: system.Family) -> None:
        self._family = family
        self._members: list[psutil.Process] = []
        self._samples = 0
        self._start = self._last = time.monotonic()
        self.busy = self.asleep = 0.0
        self.memory = 0

    def update(self) -> None:
        now = time.monotonic()
        if now - self._last < SAMPLE_SECONDS:
            return
        # Those that we know may only be waiting for one that we do not.
        awake = self._samples % SAMPLES_A_CENSUS > 0 and self._sample()
        if not awake:
            self._members = self._family.members()
            awake = self._sample()
        if not awake:  # after a long gap it was we who were held up, and the program may have waited for us
            self.asleep += min(now - self._last, 2 * SAMPLE_SECONDS)
        self._samples += 1
        self._last = now

    def _sample(self) -> bool:
        """Say whether the program has run since the last sample, or is ready to."""
        busy, memory, runnable = 0.0, 0, False
        for member in self._members:
            with suppress(psutil.Error):
                busy += sum(member.cpu_times()[:4])  # its own, and that of the children it has waited for
                memory += member.memory_info().rss
                runnable = runnable or self._family.is_runnable(member)
        awake = runnable or busy > self.busy + SAMPLE_SECONDS / 4
        self.record(busy, memory)
        return awake

    def record(self, busy: float, memory: int) -> None:
        self.busy, self.memory = max(self.busy, busy), max(self.memory, memory)

    def broken(self, limits: Limits) -> Stop | None:
        if self.memory > limits.memory:
            return "memory"
        return "time" if limits.is_late(self.busy + self.asleep, time.monotonic() - self._start) else None


def _run(program: Program, input_file: Path) -> Run:
    with input_file.open("rb") as source:
        family = system.Family(
            program.command,
            shell=isinstance(program.command, str),
            stdin=source,
            stdout=PIPE,
            stderr=PIPE,
            cwd=program.folder,
            env=os.environ | program.environment if program.environment else None,
        )
    ended = Event()

    def wait() -> None:
        family.wait()
        ended.set()
        _wake.set()

    Thread(target=wait).start()
    meter = _Meter(family)
    stop: Stop | None = None
    try:
        output = _Stream(family.leader.stdout, program.limits.output)
        errors = _Stream(family.leader.stderr, ERRORS_KEPT, ERRORS_KEPT)
        while not (stop or ended.is_set()):
            meter.update()
            stop = "output" if output.overflowed else meter.broken(program.limits)
            if not _orders.empty():
                stop = "cancelled"
            elif not stop and _wake.wait(SAMPLE_SECONDS):
                _wake.clear()
    finally:
        family.kill()
        ended.wait()
        meter.record(*family.close())
    printed = output.result(), errors.result()
    stop = stop or ("output" if output.overflowed else meter.broken(program.limits))
    return Run(family.leader.returncode, *printed, meter.busy + meter.asleep, meter.memory, stop)


if __name__ == "__main__":
    serve()
