"""One check from end to end: build, search, shrink, name the mistake, and find the first wrong step."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from gridwave.contest.judge.builds import Build, from_command, from_source
from gridwave.contest.judge.parting import TwoRuns, two_runs
from gridwave.contest.judge.running import system
from gridwave.contest.judge.running.runner import open_runner
from gridwave.contest.judge.running.runs import Limits
from gridwave.contest.judge.showing import excerpt
from gridwave.contest.judge.shrink import Shrinker
from gridwave.contest.judge.sources import read_source
from gridwave.contest.judge.steps import Comparison, first_wrong_step
from gridwave.contest.judge.task import ALWAYS_RUN, Case, Diagnosis, ProgressBar, Task, no_bar
from gridwave.contest.judge.trials import Deadline, Tester, Trial, Verdict
from gridwave.errors import InputError
from gridwave.language import N_, _

REPEATS = 4  # of the shrunk input, to see whether the program always answers alike
PROBES = 20  # further cases for a program that has given one output so far


@dataclass(frozen=True)
class Settings:
    seconds: float | None = None  # None for the problem's limit, with the language's allowance
    megabytes: int | None = None
    jobs: int | None = None
    seed: int = 0
    budget: float = 60
    standard: str | None = None  # of C++


@dataclass
class Report:
    task: Task
    build: Build
    limits: Limits
    planned: int
    searched: list[Trial]  # in order
    unmade: int = 0  # as in the plan
    may_be_small: bool = False  # likewise
    failure: Trial | None = None  # the first of those that failed, shrunk
    fully_shrunk: bool = True
    steady: bool = True  # whether the failure's input always gave the same output
    diagnoses: list[Diagnosis] = field(default_factory=list)
    trials: list[Trial] = field(default_factory=list)  # all that the diagnoses rest on
    steps: Comparison | None = None
    runs: TwoRuns | None = None  # in place of `steps`, where a reference prints the right boards

    @property
    def verdict(self) -> Verdict:
        return self.failure.verdict if self.failure else "AC"

    @property
    def is_complete(self) -> bool:
        return len(self.searched) == self.planned and not self.unmade

    @property
    def cases(self) -> list[Case]:
        """Those that were run."""
        return [trial.case for trial in self.searched]

    @property
    def failed_at(self) -> int:
        """The place of the first failure among the searched."""
        return next(place for place, trial in enumerate(self.searched) if trial.verdict != "AC")

    @property
    def mistakes(self) -> list[str]:
        """The one that fits. Where several do, the evidence has not told them apart: they are candidates."""
        return [one.name for one in self.diagnoses if len(self.diagnoses) == 1]

    @property
    def candidates(self) -> list[str]:
        return [one.name for one in self.diagnoses if len(self.diagnoses) > 1]

    @property
    def seconds(self) -> float:
        return max(trial.run.seconds for trial in self.searched)

    @property
    def megabytes(self) -> float | None:
        """None if it was too little to see."""
        return max(trial.run.memory for trial in self.searched) / 2**20 or None


def check(
    task: Task, source: Path | str, settings: Settings, own: Sequence[Case] = (), bar: ProgressBar = no_bar
) -> Report:
    """Judge a source file, or a shell command, on the user's `own` cases and then on the task's."""
    with open_tester(task, source, settings) as (build, tester):
        ready = [*own, *task.ready_cases()]
        deadline = Deadline(settings.budget)
        found = _search(tester, ready, deadline, bar)
        with deadline.paused():
            plan = (task.short_plan if found else task.plan)(settings.seed, settings.budget / 4)
        cases = [*own, *plan.cases]
        found = found or _search(tester, cases, deadline, bar)
        last = tester.trials[-1]
        if not build.source and last.case is cases[0] and last.run.status in system.SHELL_CANNOT_RUN:
            why = "\n" + excerpt(last.run.errors, first=5, last=0)
            raise InputError(_("cannot run {program}: {why}").format(program=build.label, why=why))
        searched = list(tester.trials)
        report = Report(
            task, build, tester.program.limits, len(cases), searched, plan.unmade, plan.may_be_small
        )
        if found:
            explain(report, found, tester, cases, settings, bar)
    return report


@contextmanager
def open_tester(task: Task, source: Path | str, settings: Settings) -> Iterator[tuple[Build, Tester]]:
    with open_runner(settings.jobs) as runner:
        if isinstance(source, str):
            build = from_command(source)
        else:
            build = from_source(read_source(source, settings.standard or task.standard), runner)
        seconds = settings.seconds or build.allowance.seconds(task.seconds)
        megabytes = settings.megabytes or build.allowance.megabytes(task.megabytes)
        yield build, Tester(task, runner, build.within(Limits(seconds, megabytes * 2**20)))


def _search(tester: Tester, cases: list[Case], deadline: Deadline, bar: ProgressBar) -> Trial | None:
    """Run the untried cases, and give the first trial that fails. A case that proves doubtful is removed.

    If the largest are still to come, the random ones may use only half of the time.
    """
    random_share = 0.5 if any(case.phase == "largest" for case in cases) else 1

    def is_due(case: Case) -> bool:
        share = random_share if case.phase == "random" else 1
        return case is cases[0] or case.phase in ALWAYS_RUN or deadline.used < share

    tried = {trial.case for trial in tester.trials}
    untried = [case for case in cases if case not in tried]
    with bar(N_("Running cases")) as advance:
        for done, trial in enumerate(tester.try_each(filter(is_due, untried)), len(tried) + 1):
            if advance:
                advance(done, len(cases))
            if trial.verdict != "AC":
                if tester.task.is_beyond_doubt(trial.case):
                    return trial
                cases.remove(tester.trials.pop().case)
    return None


def explain(
    report: Report, found: Trial, tester: Tester, cases: Sequence[Case], settings: Settings, bar: ProgressBar
) -> None:
    """Fill in the report's failure, from the first one `found`, which is the tester's last trial."""
    task = report.task
    task.vouch_for(found.case)
    report.failure, report.trials = found, tester.trials
    if found.verdict not in ("WA", "RE"):
        return
    deadline = Deadline(settings.budget / 2)
    with _ticking(bar, N_("Shrinking the input"), deadline) as tick:
        shrinker = Shrinker(tester, found, deadline, tick)
        failure = shrinker.shrink()
    try:
        task.vouch_for(failure.case)
    except InputError:  # shrinking has reached a corner that the problem's authors never did
        failure = found
    report.failure, report.fully_shrunk = failure, failure is shrinker.best and not shrinker.gave_up
    report.steady = all(
        trial.verdict == failure.verdict
        and (trial.verdict == "RE" or trial.run.stop or trial.run.output == failure.run.output)
        for trial in tester.try_each([failure.case] * REPEATS)
    )

    # A slow program may well be wrong too, and its timeout on a large case would hide the mistake's name.
    later = cases[cases.index(found.case) + 1 :]
    evidence = [case for case in later if not is_large(case) or is_large(found.case)]
    evidence.sort(key=lambda case: case.phase == "random")
    _probe_for_another_output(tester, evidence)
    if task.naming:
        deadline = Deadline(settings.budget / 2)
        with _ticking(bar, N_("Comparing with known mistakes"), deadline) as tick:
            report.diagnoses = task.naming(tester, evidence, settings.seed, deadline, tick)
    if task.timeline:
        report.steps = first_wrong_step(tester.runner, tester.program, failure.case, task.timeline)
    report.runs = two_runs(tester, failure)


def is_large(case: Case) -> bool:
    return case.phase in ("grown", "largest") or len(case.text) > 2**16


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
