"""Run the program on cases, and give each run its verdict."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Literal

from gridwave.contest.judge.running.runner import Runner
from gridwave.contest.judge.running.runs import Program, Run
from gridwave.contest.judge.task import Case, Ruling, Task

Verdict = Literal["AC", "WA", "TLE", "MLE", "RE"]

# What the runtimes print when they are refused memory, or reach a limit of their own before ours.
OUT_OF_MEMORY = (b"MemoryError", b"std::bad_alloc", b"out of memory", b"memory allocation of")
OUTPUT_KEPT = 2**16  # bytes, of each trial in a tester's record


@dataclass(frozen=True)
class Trial:
    case: Case
    run: Run
    ruling: Ruling

    @property
    def verdict(self) -> Verdict:
        run = self.run
        if run.stop == "memory" or (run.status and any(sign in run.errors for sign in OUT_OF_MEMORY)):
            return "MLE"
        if run.stop == "time":
            return "TLE"
        if run.status and run.stop != "output":
            return "RE"
        return "AC" if self.ruling.right else "WA"


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._start, self.seconds = time.monotonic(), seconds

    @contextmanager
    def paused(self) -> Iterator[None]:
        began = time.monotonic()
        yield
        self._start += time.monotonic() - began

    @property
    def used(self) -> float:
        """The share of the time that has gone."""
        return (time.monotonic() - self._start) / self.seconds

    @property
    def passed(self) -> bool:
        return self.used >= 1


class Tester:
    """Records every trial that it has given. Runs begun ahead of need are not trials, so -j changes none."""

    def __init__(self, task: Task, runner: Runner, program: Program) -> None:
        self.task, self.runner, self.program = task, runner, program
        self.trials: list[Trial] = []

    def try_each(self, cases: Iterable[Case]) -> Iterator[Trial]:
        def call(case: Case) -> tuple[Program, bytes]:
            return self.program.printing(self.task.output_limit(case)), case.text

        for case, run in self.runner.run_each(cases, call, confirm=True):
            ruling = self.task.compare(case, run.output) if run.ended_well else Ruling(False)
            self.trials.append(Trial(case, replace(run, output=run.output[:OUTPUT_KEPT]), ruling))
            yield Trial(case, run, ruling)
