"""Run a command on many inputs, several at a time, and give the results in order."""

import os
import socket
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from gridwave.contest.judge.keeper import Job, Limits, Run
from gridwave.errors import InputError

Item = TypeVar("Item")

STEPS_VARIABLE = "GRIDWAVE_STEPS"
BUSY_SLACK = 1.5
_SERVE = "import sys; from gridwave.contest.judge.keeper import serve; serve(int(sys.argv[1]))"


@dataclass(frozen=True)
class Program:
    command: tuple[str, ...]
    folder: Path
    limits: Limits
    environment: dict[str, str] = field(default_factory=dict)  # on top of our own


class _Keeper:
    """Our end of a keeper process, which starts when it is first needed."""

    def __init__(self, input_file: Path, environment: dict[str, str]) -> None:
        self._input, self._environment = input_file, environment
        self._process: subprocess.Popen[bytes] | None = None
        self._busy = False

    def start(self, program: Program, text: bytes) -> None:
        self.cancel()
        if self._process is None:
            self._launch()
        self._input.write_bytes(text)
        environment = self._environment | program.environment
        self._send(Job(program.command, program.folder, environment, self._input, program.limits))
        self._busy = True

    def result(self) -> Run:
        self._busy = False
        try:
            answer: Run | OSError = self._connection.recv()
        except (EOFError, ConnectionError):
            raise InputError("cannot go on: the process that watches the program was killed") from None
        if isinstance(answer, OSError):
            raise InputError(f"cannot run {answer.filename or 'the program'}: {answer.strerror}")
        return answer

    def cancel(self) -> None:
        if self._busy:
            self._send(None)
            self.result()

    def close(self) -> None:
        if self._process is not None:
            self._connection.close()
            self._process.wait()

    def _send(self, message: Job | None) -> None:
        with suppress(ConnectionError):  # `result` reports it
            self._connection.send(message)

    def _launch(self) -> None:
        ours, theirs = socket.socketpair()
        self._connection = Connection(ours.detach())
        with theirs:
            # -P keeps a learner's queue.py in the current folder from standing in for Python's own.
            # A session of its own keeps Ctrl-C from ending the keeper before it has ended the program.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _SERVE, str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )


class Runner:
    """Keepers, and a temporary folder for them. `open_runner` makes one."""

    def __init__(self, folder: Path, keepers: list[_Keeper]) -> None:
        self.folder = folder
        self._keepers = keepers

    def run(self, program: Program, text: bytes = b"") -> Run:
        """Run the program once, with nothing else of ours running."""
        self._cancel()
        self._keepers[0].start(program, text)
        return self._keepers[0].result()

    def run_each(
        self, program: Program, items: Iterable[Item], text_of: Callable[[Item], bytes]
    ) -> Iterator[tuple[Item, Run]]:
        """Run the program on each item's text. Runs begun ahead of need are dropped by the next call.

        A run that is out of time is done again alone, and that second run counts.
        """
        self._cancel()
        source = iter(items)
        again: deque[Item] = deque()
        running: deque[tuple[Item, _Keeper]] = deque()
        idle = list(self._keepers)
        while True:
            while idle and (item := again.popleft() if again else next(source, None)) is not None:
                running.append((item, idle.pop()))
                running[-1][1].start(program, text_of(item))
            if not running:
                return
            item, keeper = running.popleft()
            run = keeper.result()
            idle.append(keeper)
            if run.stop == "time":
                again.extendleft(reversed([waiting for waiting, _ in running]))
                running.clear()
                idle = list(self._keepers)
                run = self._confirm_timeout(program, text_of(item))
            yield item, run

    def _confirm_timeout(self, program: Program, text: bytes) -> Run:
        limit = program.limits.seconds
        start = time.monotonic()
        run = self.run(replace(program, limits=replace(program.limits, seconds=limit * BUSY_SLACK)), text)
        return held_to(limit, run, time.monotonic() - start)

    def _cancel(self) -> None:
        for keeper in self._keepers:
            keeper.cancel()


def held_to(limit: float, run: Run, elapsed: float) -> Run:
    """A run that was given `BUSY_SLACK` times the limit keeps that slack only if the machine was busy.

    Even processor time swells then, because other programs share the cores and empty their caches.
    """
    busy = elapsed > run.seconds * BUSY_SLACK
    return replace(run, stop="time") if run.seconds > limit and not (busy or run.stop) else run


@contextmanager
def open_runner(jobs: int) -> Iterator[Runner]:
    """A runner of `jobs` programs at a time. However the block ends, no process and no file stays."""
    with TemporaryDirectory(prefix="gridwave-") as name, ExitStack() as stack:
        folder = Path(name).resolve()
        environment = {**os.environ, "TMPDIR": str(folder), "PYTHONDONTWRITEBYTECODE": "1"}
        environment.pop(STEPS_VARIABLE, None)
        keepers = [_Keeper(folder / f"stdin-{number}", environment) for number in range(jobs)]
        for keeper in keepers:
            stack.callback(keeper.close)
        yield Runner(folder, keepers)
