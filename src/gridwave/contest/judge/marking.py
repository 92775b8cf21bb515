"""Judge the programs of a whole class on the same cases."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from gridwave.contest.judge.builds import CompileError
from gridwave.contest.judge.check import Report, Settings, explain, is_large, open_tester
from gridwave.contest.judge.languages import language_of
from gridwave.contest.judge.task import Case, ProgressBar, Schedule, Task
from gridwave.contest.judge.trials import Trial
from gridwave.errors import InputError
from gridwave.formats.text import Note
from gridwave.language import N_, _

# A program is stopped after so many time-outs, or once its runs that broke a limit have taken so long.
MOST_TIMEOUTS, MOST_WASTED_SECONDS = 3, 10
LITTER = ("__MACOSX", "__pycache__", "node_modules")
# What lies beside a source: a header, a build, a case, a backup or a system's file. Any other may be all that
# a student handed in, so it gets a row.
BESIDE_A_SOURCE = re.compile(
    r"(?i)[^.]*|(in|out)put\d*\.txt|.*(~|\.(h|hpp|o|obj|class|exe|in|out|ans|md|csv|bak|db|ini))"
)


@dataclass(frozen=True)
class Mark:
    name: Path  # the source's, from the folder that holds them all
    cases: int
    result: Report | InputError  # the error is why it could not be run

    @property
    def verdict(self) -> str:
        """JE, a judge error, is no fault of the source: its compiler is missing, say."""
        if isinstance(self.result, Report):
            return self.result.verdict
        return "CE" if isinstance(self.result, CompileError) else "JE"


def find_sources(paths: Sequence[Path], ours: Sequence[Path], note: Note) -> dict[Path, Path]:
    """Each source by its name, from the files and all below the folders, but not in `ours`."""
    found: dict[Path, Path] = {}  # by its absolute path
    for path in paths:
        if not path.exists():
            raise InputError(_("{path}: no such file").format(path=path))
        for file in _files_below(path, ours) if path.is_dir() else [path]:
            if file == path or not BESIDE_A_SOURCE.fullmatch(file.name):
                found[Path(os.path.abspath(file))] = file  # noqa: PTH100 (a link keeps its own name)
            else:
                note(_no_language(file))
    if not found:
        raise InputError(_("{path}: found no source to mark").format(path=paths[0]))
    if len({path.anchor for path in found}) > 1:
        raise InputError(_("found sources on several drives, expected them on one"))
    folders = [os.path.abspath(path if path.is_dir() else path.parent) for path in paths]  # noqa: PTH100
    return {path.relative_to(os.path.commonpath(folders)): file for path, file in sorted(found.items())}


def _no_language(path: Path) -> str:
    return _("{path} is not marked: its name tells no language").format(path=path)


def _files_below(folder: Path, ours: Sequence[Path]) -> Iterator[Path]:
    inside = [one.resolve() for one in ours if folder.resolve() in one.resolve().parents]
    for path in sorted(folder.rglob("*")):
        hidden = any(part.startswith(".") or part in LITTER for part in path.relative_to(folder).parts)
        if not (hidden or path.is_dir() or any(map(path.resolve().is_relative_to, inside))):
            yield path


def mark_each(
    task: Task, sources: dict[Path, Path], plan: Schedule, settings: Settings, bar: ProgressBar
) -> Iterator[Mark]:
    """The large cases run last, so that a program that is stopped for being slow has had all the others."""
    cases = sorted(plan.cases, key=is_large)
    for name, source in sources.items():
        try:
            yield Mark(name, len(cases), _judge(task, source, cases, settings, bar))
        except InputError as error:
            yield Mark(name, len(cases), error)


def _judge(task: Task, source: Path, cases: Sequence[Case], settings: Settings, bar: ProgressBar) -> Report:
    if not language_of(source):
        raise InputError(_no_language(source))
    with open_tester(task, source, settings) as (build, tester):
        found = None
        with bar(N_("Running cases")) as advance:
            for done, trial in enumerate(tester.try_each(cases), 1):
                found = found or (trial if trial.verdict != "AC" else None)
                if advance:
                    advance(done, len(cases))
                if trial.run.stop and _is_hopeless(tester.trials):
                    break
        report = Report(task, build, tester.program.limits, len(cases), list(tester.trials))
        if found:
            del tester.trials[report.failed_at + 1 :]
            explain(report, found, tester, cases, settings, bar)
    return report


def _is_hopeless(trials: Sequence[Trial]) -> bool:
    wasted = sum(trial.run.seconds for trial in trials if trial.run.stop)
    return sum(trial.verdict == "TLE" for trial in trials) >= MOST_TIMEOUTS or wasted >= MOST_WASTED_SECONDS
