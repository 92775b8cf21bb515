"""Run programs on many inputs, several at a time, and give the results in order."""

import math
import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from gridwave.contest.judge.running import supervisor, system
from gridwave.contest.judge.running.runs import Program, Run
from gridwave.errors import InputError
from gridwave.grid.options import as_workers
from gridwave.language import _

Item = TypeVar("Item")

STEPS_VARIABLE = "GRIDWAVE_STEPS"
FIRST_TRY_SECONDS = 2
MOST_DEFAULT_JOBS = 8


class _Supervisor:
    """Our end of a supervisor process, which starts when it is first needed."""

    def __init__(self, input_file: Path, environment: dict[str, str]) -> None:
        self._input, self._environment = input_file, environment
        self._process: subprocess.Popen[bytes] | None = None
        self._busy = False

    def start(self, program: Program, text: bytes) -> None:
        self.cancel()
        # -P keeps a learner's queue.py in the current folder from standing in for Python's own.
        # Ctrl-C must not end the supervisor before it has ended the program.
        self._process = self._process or subprocess.Popen(
            [sys.executable, "-P", "-m", supervisor.__name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=self._environment,
            **system.APART,
        )
        self._input.write_bytes(text)
        self._send((program, self._input))
        self._busy = True

    def result(self) -> Run:
        assert self._process and self._process.stdout
        self._busy = False
        try:
            answer: Run | OSError = pickle.load(self._process.stdout)
        except (EOFError, pickle.UnpicklingError):
            raise InputError(_("cannot go on: the process that watches the program was killed")) from None
        if isinstance(answer, OSError):
            program = answer.filename or _("the program")
            raise InputError(_("cannot run {program}: {why}").format(program=program, why=answer.strerror))
        return answer

    def cancel(self) -> None:
        if self._busy:
            self._send(None)
            self.result()

    def close(self) -> None:
        if self._process:
            self._process.communicate()

    def _send(self, order: supervisor.Order) -> None:
        assert self._process and self._process.stdin
        with suppress(OSError):  # `result` reports it
            pickle.dump(order, self._process.stdin)
            self._process.stdin.flush()


class Runner:
    """Supervisors, and a temporary folder for them. `open_runner` makes one."""

    def __init__(self, folder: Path, supervisors: list[_Supervisor]) -> None:
        self.folder = folder
        self._supervisors = supervisors

    def run(self, program: Program, text: bytes = b"") -> Run:
        """Run the program once, with nothing else of this runner's running."""
        self._cancel()
        self._supervisors[0].start(program, text)
        return self._supervisors[0].result()

    def run_each(
        self, items: Iterable[Item], call: Callable[[Item], tuple[Program, bytes]], confirm: bool = False
    ) -> Iterator[tuple[Item, Run]]:
        """Run each item's program on its text. Runs begun ahead of need are dropped by the next call.

        With `confirm`, a run that is out of time is done again alone, and that second run counts. Once one
        is out of time even so, the program is known to be slow, and later ones are believed. Until a run has
        needed more, a first try gets `FIRST_TRY_SECONDS`, so that an endless loop uses a long limit once.
        """
        self._cancel()
        source = iter(items)
        again: deque[Item] = deque()
        running: deque[tuple[Item, _Supervisor]] = deque()
        idle = self._supervisors[::-1]
        most = FIRST_TRY_SECONDS if confirm else math.inf
        while True:
            while idle and (item := again.popleft() if again else next(source, None)) is not None:
                running.append((item, idle.pop()))
                program, text = call(item)
                running[-1][1].start(program.timed(min(most, program.limits.seconds)), text)
            if not running:
                return
            item, oldest = running.popleft()
            run = oldest.result()
            idle.append(oldest)
            if confirm and run.stop == "time":
                again.extendleft(reversed([waiting for waiting, _supervisor in running]))
                running.clear()
                idle = self._supervisors[::-1]
                program, text = call(item)
                run = self.run(program.timed(program.limits.seconds, has_slack=True), text)
                confirm, most = run.stop != "time", math.inf
            yield item, run

    def _cancel(self) -> None:
        for each in self._supervisors:
            each.cancel()


@contextmanager
def open_runner(jobs: int | None = None) -> Iterator[Runner]:
    """A runner of `jobs` programs at a time. However the block ends, no process and no file stays."""
    jobs = jobs or min(as_workers(None), MOST_DEFAULT_JOBS)
    with TemporaryDirectory(prefix="gridwave-", ignore_cleanup_errors=True) as name, ExitStack() as stack:
        folder = Path(name).resolve()
        environment = {**os.environ, **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(folder))}
        environment["PYTHONDONTWRITEBYTECODE"] = "1"
        environment.pop(STEPS_VARIABLE, None)
        supervisors = [_Supervisor(folder / f"stdin-{number}", environment) for number in range(jobs)]
        for each in supervisors:
            stack.callback(each.close)
        yield Runner(folder, supervisors)
