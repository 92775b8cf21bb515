"""One check from end to end: build, search, shrink, name the mistake, and find the first wrong step."""

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from gridwave.contest.judge.keeper import Limits
from gridwave.contest.judge.languages import Allowance, Submission, from_command, from_source
from gridwave.contest.judge.naming import Diagnosis, diagnose
from gridwave.contest.judge.plan import Case, plan
from gridwave.contest.judge.runner import Program, open_runner
from gridwave.contest.judge.showing import excerpt
from gridwave.contest.judge.shrink import Shrinker
from gridwave.contest.judge.steps import Comparison, first_wrong_step
from gridwave.contest.judge.trials import Deadline, Tester, Trial, Verdict
from gridwave.contest.problems.base import Problem
from gridwave.contest.problems.exam import Exam
from gridwave.errors import InputError
from gridwave.grid.options import Progress

# Opens a bar with a label, and gives its callback, or None where no bar is drawn.
ProgressBar: TypeAlias = Callable[[str], AbstractContextManager[Progress | None]]

REPEATS = 4  # of the shrunk input, to see whether the program always answers alike
PROBES = 20  # further cases for a program that has given one output so far
SHELL_CANNOT_RUN = (126, 127)
MOST_DEFAULT_JOBS = 8


@dataclass(frozen=True)
class Settings:
    seconds: float | None = None  # None for the problem's limit, with the language's allowance
    megabytes: int | None = None
    jobs: int | None = None
    seed: int = 0
    budget: float = 60


@dataclass
class Report:
    exam: Exam[Any]
    submission: Submission
    limits: Limits
    planned: int
    searched: list[Trial]  # in order; only the last may have failed
    failure: Trial | None = None  # shrunk
    fully_shrunk: bool = True
    steady: bool = True  # whether the failure's input always gave the same output
    diagnoses: list[Diagnosis] = field(default_factory=list)
    trials: list[Trial] = field(default_factory=list)  # all that the diagnoses rest on
    steps: Comparison | None = None

    @property
    def verdict(self) -> Verdict:
        return self.searched[-1].verdict


def check(
    problem: Problem[Any],
    source: Path | str,
    settings: Settings,
    bar: ProgressBar = lambda _: nullcontext(),
) -> Report:
    """Judge a source file, or a shell command."""
    exam = problem.part("exam", Exam)
    with open_runner(settings.jobs or _default_jobs()) as runner:
        submission = from_source(source, runner) if isinstance(source, Path) else from_command(source)
        program = Program(submission.command, submission.folder, _limits(problem, submission, settings))
        tester = Tester(runner, program)
        cases = plan(exam, settings.seed)
        _search(tester, cases, Deadline(settings.budget), bar)
        report = Report(exam, submission, program.limits, len(cases), list(tester.trials))
        last = report.searched[-1]
        if isinstance(source, str) and last.case is cases[0] and last.run.status in SHELL_CANNOT_RUN:
            raise InputError(f"cannot run {submission.label}:\n{excerpt(last.run.errors, first=5, last=0)}")
        if report.verdict != "AC":
            report.failure = last
        if report.verdict in ("WA", "RE"):
            _explain(report, tester, cases, settings, bar)
    return report


def _default_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_DEFAULT_JOBS)


def _limits(problem: Problem[Any], submission: Submission, settings: Settings) -> Limits:
    allowed = submission.language.allowance if submission.language else Allowance()
    seconds = settings.seconds or problem.seconds * allowed.time_factor + allowed.extra_seconds
    megabytes = settings.megabytes or problem.megabytes * allowed.memory_factor + allowed.extra_megabytes
    return Limits(seconds, megabytes * 2**20)


def _search(tester: Tester, cases: list[Case], deadline: Deadline, bar: ProgressBar) -> None:
    """Run the cases until one fails. Random ones may use only half of the time, so the largest get theirs."""
    due = (case for case in cases if case.phase != "random" or deadline.used < 0.5)
    with bar("Running cases") as advance:
        for done, trial in enumerate(tester.try_each(due), 1):
            if advance:
                advance(done, len(cases))
            if trial.verdict != "AC" or deadline.passed:
                return


def _explain(report: Report, tester: Tester, cases: list[Case], settings: Settings, bar: ProgressBar) -> None:
    exam, found = report.exam, report.searched[-1]
    deadline = Deadline(settings.budget / 2)
    shrinker = Shrinker(exam, tester, found, deadline)
    with _ticking(bar, "Shrinking the input", deadline) as tick:
        report.failure = failure = shrinker.shrink(tick)
    report.fully_shrunk = not shrinker.gave_up
    report.steady = all(
        trial.verdict == failure.verdict
        and (trial.verdict == "RE" or trial.run.stop or trial.run.output == failure.run.output)
        for trial in tester.try_each([failure.case] * REPEATS)
    )

    # A slow program may well be wrong too, and its timeout on a large case would hide the mistake's name.
    later = cases[cases.index(found.case) + 1 :]
    evidence = [case for case in later if case.phase != "largest" or found.case.phase == "largest"]
    evidence.sort(key=lambda case: case.phase == "random")
    _probe_for_another_output(tester, evidence)
    deadline = Deadline(settings.budget / 2)
    with _ticking(bar, "Comparing with known mistakes", deadline) as tick:
        random = np.random.default_rng([settings.seed, 1])
        report.diagnoses = diagnose(exam, tester, evidence, random, deadline, tick)
    report.trials = tester.trials
    if exam.time_unit:
        report.steps = first_wrong_step(tester.runner, tester.program, failure.case, exam.settles)


def _probe_for_another_output(tester: Tester, cases: list[Case]) -> None:
    """The report remarks on a program that always prints the same, which the first few cases cannot show."""
    first = tester.trials[0].run
    if all(trial.run.output == first.output and trial.verdict in ("AC", "WA") for trial in tester.trials):
        for trial in tester.try_each(cases[:PROBES]):
            if trial.run.output != first.output or trial.run.stop:
                return


@contextmanager
def _ticking(bar: ProgressBar, label: str, deadline: Deadline) -> Iterator[Callable[[], object]]:
    """Work of unknown length shows how much of its time it has used."""
    with bar(label) as advance:
        yield lambda: advance(int(100 * deadline.used), 100) if advance else None
