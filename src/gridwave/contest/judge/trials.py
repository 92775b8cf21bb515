"""Run the program on cases, and give each run its verdict."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from gridwave.contest.judge.keeper import Run
from gridwave.contest.judge.plan import Case
from gridwave.contest.judge.runner import Program, Runner
from gridwave.contest.problems.base import Answer

Verdict = Literal["AC", "WA", "TLE", "MLE", "RE"]

# What the runtimes print when they are refused memory, or reach a limit of their own before ours.
OUT_OF_MEMORY = (b"MemoryError", b"std::bad_alloc", b"out of memory", b"memory allocation of")


@dataclass(frozen=True)
class Trial:
    case: Case
    run: Run

    @property
    def verdict(self) -> Verdict:
        run = self.run
        if run.stop == "memory" or (run.status and any(sign in run.errors for sign in OUT_OF_MEMORY)):
            return "MLE"
        if run.stop == "time":
            return "TLE"
        if run.status and run.stop != "output":
            return "RE"
        return "AC" if self.gave(self.case.expected) else "WA"

    def gave(self, answer: Answer) -> bool:
        """Whether the program ended well, having printed just these tokens."""
        run = self.run
        return not (run.stop or run.status) and run.output.split() == [b"%d" % number for number in answer]


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._start, self.seconds = time.monotonic(), seconds

    @property
    def used(self) -> float:
        """The share of the time that has gone."""
        return (time.monotonic() - self._start) / self.seconds

    @property
    def passed(self) -> bool:
        return self.used >= 1


class Tester:
    """Keeps every trial that it has given. Runs begun ahead of need are not trials, so -j changes none."""

    def __init__(self, runner: Runner, program: Program) -> None:
        self.runner, self.program = runner, program
        self.trials: list[Trial] = []

    def try_each(self, cases: Iterable[Case]) -> Iterator[Trial]:
        for case, run in self.runner.run_each(self.program, cases, Case.text):
            self.trials.append(Trial(case, run))
            yield self.trials[-1]
