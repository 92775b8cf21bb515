"""A small process that runs one program at a time within limits, and leaves nothing of it running.

It is a process of its own for three reasons. A child's peak memory starts at its parent's, which must
therefore be small. It can adopt and kill all its descendants without touching those of another run. And
it still does so when the judge is interrupted or killed, for then its connection closes.
"""

import os
import resource
import select
import signal
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import IO, Literal

from gridwave.contest.judge.processes import VISIBLE, Family, adopt_orphans

SAMPLE_SECONDS = 0.02
STACK_BYTES = 512 * 2**20  # online judges let recursion use the whole memory limit
ERRORS_KEPT = 8192  # bytes, from each end of standard error

Stop = Literal["time", "memory", "output", "cancelled"]


@dataclass(frozen=True)
class Limits:
    seconds: float
    memory: int  # bytes
    output: int = 2**16  # bytes


@dataclass(frozen=True)
class Job:
    command: tuple[str, ...]
    folder: Path
    environment: dict[str, str]
    input: Path
    limits: Limits


@dataclass(frozen=True)
class Run:
    status: int  # the exit status, or minus the signal that ended it
    output: bytes
    errors: bytes
    seconds: float  # on a processor or asleep, but not waiting for a processor
    memory: int  # at its peak, in bytes; 0 if it was too little and too brief to see
    stop: Stop | None  # the limit that it broke


def serve(descriptor: int) -> None:
    """Answer each Job with its Run, or with the OSError that kept it from starting. None cancels a job."""
    adopt_orphans()
    _set_limit(resource.RLIMIT_CORE, 0)
    _set_limit(resource.RLIMIT_STACK, STACK_BYTES)
    child_ended, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    with Connection(descriptor) as judge, suppress(EOFError, ConnectionError):
        while True:
            if job := judge.recv():
                try:
                    answer: Run | OSError = _run(job, judge.fileno(), child_ended)
                except OSError as error:
                    answer = error
                judge.send(answer)


def _set_limit(kind: int, wanted: int) -> None:
    hard = resource.getrlimit(kind)[1]
    with suppress(ValueError, OSError):
        resource.setrlimit(kind, (wanted if hard == resource.RLIM_INFINITY else min(wanted, hard), hard))


class _Stream:
    """What comes through a pipe: the first `head` bytes and the last `tail`."""

    def __init__(self, pipe: IO[bytes] | None, head: int, tail: int = 0) -> None:
        assert pipe is not None
        self._descriptor, self._head, self._tail = pipe.fileno(), head, tail
        os.set_blocking(self._descriptor, False)
        self.kept = bytearray()
        self.open = True
        self.overflowed = False

    def fileno(self) -> int:
        return self._descriptor

    def read(self) -> None:
        with suppress(BlockingIOError):
            data = os.read(self._descriptor, 2**20)  # more than a pipe holds
            self.open = bool(data)
            self.kept += data
            if len(self.kept) > self._head + self._tail:
                self.overflowed = True
                del self.kept[self._head : len(self.kept) - self._tail]


class _Meter:
    """A running program's time and memory, from samples."""

    def __init__(self, family: Family) -> None:
        self._family = family
        self._start = self._last = time.monotonic()
        self.busy = self.asleep = 0.0
        self.memory = 0

    def update(self) -> None:
        now = time.monotonic()
        if now - self._last < SAMPLE_SECONDS:
            return
        if VISIBLE:
            usage, sleeps = self._family.sample()
            self.busy, self.memory = usage.seconds, max(self.memory, usage.memory)
            if sleeps:  # after a long gap it was we who were held up, and the program may have waited for us
                self.asleep += min(now - self._last, 2 * SAMPLE_SECONDS)
        else:  # only the clock can be seen, so allow for a busy machine
            self.busy = (now - self._start) / 3
        self._last = now

    def broken(self, limits: Limits) -> Stop | None:
        if self.memory > limits.memory:
            return "memory"
        return "time" if self.busy + self.asleep > limits.seconds else None


def _run(job: Job, judge: int, child_ended: int) -> Run:
    with job.input.open("rb") as source:
        process = subprocess.Popen(
            job.command,
            stdin=source,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=job.folder,
            env=job.environment,
            start_new_session=True,
        )
    with process:
        family = Family(process.pid)
        meter = _Meter(family)
        output = _Stream(process.stdout, job.limits.output)
        errors = _Stream(process.stderr, ERRORS_KEPT, ERRORS_KEPT)
        stop: Stop | None = None
        try:
            while not (stop or family.has_ended()):
                cancelled = _wait([output, errors], judge, child_ended)
                meter.update()
                stop = "cancelled" if cancelled else "output" if output.overflowed else None
                stop = stop or meter.broken(job.limits)
        finally:
            process.returncode, usage = family.end()
        output.read()
        errors.read()
    meter.busy, meter.memory = usage.seconds, max(meter.memory, usage.memory)
    stop = stop or ("output" if output.overflowed else meter.broken(job.limits))
    seconds = meter.busy + meter.asleep
    return Run(process.returncode, bytes(output.kept), bytes(errors.kept), seconds, meter.memory, stop)


def _wait(streams: list[_Stream], judge: int, child_ended: int) -> bool:
    """Take in output until something happens or a sample is due. Say whether the judge has spoken or gone."""
    watched: list[_Stream | int] = [judge, child_ended, *(stream for stream in streams if stream.open)]
    ready = select.select(watched, [], [], SAMPLE_SECONDS)[0]
    if child_ended in ready:
        os.read(child_ended, 4096)
    for stream in streams:
        if stream in ready:
            stream.read()
    return judge in ready
