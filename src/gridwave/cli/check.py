"""``gridwave check``: test somebody's program."""

from __future__ import annotations

import json
import math
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gridwave.cli.progress import progress_bar
from gridwave.cli.puzzles import PROBLEM_LIST, problem_argument, say_written, seed_option
from gridwave.errors import InputError
from gridwave.formats.output import whole_file

if TYPE_CHECKING:
    from gridwave.contest.judge.check import Report
    from gridwave.contest.problems.base import Problem

MAX_JOBS = 64

FILE = click.Path(path_type=Path, readable=False)


def _seconds(_context: click.Context, _parameter: click.Parameter, value: float | None) -> float | None:
    if value is not None and not 0 < value < math.inf:
        raise click.BadParameter(f"found {value:g}, expected a number of seconds above 0")
    return value


@click.command("check", epilog=PROBLEM_LIST)
@problem_argument
@click.argument("source", required=False, type=FILE)
@click.option(
    "-c", "--command", "shell", metavar="COMMAND", help="Run this shell command, in place of SOURCE."
)
@click.option(
    "-t",
    "--time",
    "seconds",
    type=float,
    callback=_seconds,
    metavar="SECONDS",
    help="The time limit of a case. By default the problem's, and more for a slow language.",
)
@click.option("--memory", type=click.IntRange(min=1), metavar="MB", help="The memory limit, likewise.")
@click.option(
    "-j", "--jobs", type=click.IntRange(1, MAX_JOBS), metavar="N", help="How many cases run at a time."
)
@seed_option
@click.option(
    "--budget",
    type=float,
    callback=_seconds,
    default=60,
    show_default=True,
    metavar="SECONDS",
    help="The longest to search. Explaining a failure may take as long again.",
)
@click.option("--save", type=FILE, metavar="FILE", help="Write the failing input here.")
@click.option("--view", type=FILE, metavar="OUT.html", help="Write a replay page of the failing input.")
@click.option("--json", "as_object", is_flag=True, help="Print one JSON object.")
def command(
    problem: Problem[Any],
    source: Path | None,
    shell: str | None,
    seconds: float | None,
    memory: int | None,
    jobs: int | None,
    seed: int,
    budget: float,
    save: Path | None,
    view: Path | None,
    as_object: bool,
) -> None:
    """Find a small input that breaks a program, and say why.

    SOURCE is one file of Python, C, C++, Java, Kotlin, JavaScript, Go or Rust. It runs with all your
    rights: this is not a sandbox.

    The exit status is 0 if every case passed, 1 if one failed, and 2 if the check could not be run.
    """
    program = source if shell is None else shell
    if program is None:
        raise click.UsageError("found no program, expected a SOURCE file or -c COMMAND")
    if source is not None and shell is not None:
        raise click.UsageError("expected a SOURCE file or -c COMMAND, and not both")
    if os.name != "posix":
        raise InputError("check needs Linux or macOS: on Windows, run it in WSL")

    from gridwave.contest.judge.check import Settings, check
    from gridwave.contest.judge.languages import words_of
    from gridwave.contest.judge.report import as_json, as_text

    _check_outputs([source] if source else list(map(Path, words_of(str(shell)))), save, view)
    report = check(problem, program, Settings(seconds, memory, jobs, seed, budget), progress_bar)
    click.echo(json.dumps(as_json(report)) if as_object else as_text(report))
    if report.failure is None:
        for path in filter(None, (save, view)):
            click.echo(f"gridwave: note: nothing failed, so {path} was not written", err=True)
        return
    if save:
        with whole_file(save) as draft:
            draft.write_bytes(report.failure.case.text())
        say_written(save)
    if view:
        _write_view(view, problem, report)
        say_written(view)
    sys.exit(1)


def _check_outputs(program: list[Path], *outputs: Path | None) -> None:
    """Refuse before the check, and not after it."""
    files = filter(os.path.exists, program)  # Path.exists fails on a word that is too long for a name
    taken = {path.resolve(): "part of the program" for path in files}
    for path in filter(None, outputs):
        if path.is_dir():
            raise InputError(f"{path}: cannot write: it is a folder")
        if not path.parent.is_dir():
            raise InputError(f"{path}: cannot write: there is no folder {path.parent}")
        if path.resolve() in taken:
            raise InputError(f"{path}: cannot write: it is {taken[path.resolve()]}")
        taken[path.resolve()] = "also given to --save"


def _write_view(path: Path, problem: Problem[Any], report: Report) -> None:
    from gridwave.contest.judge.report import in_brief
    from gridwave.contest.judge.showing import decoded
    from gridwave.contest.judge.step_report import describe_cell, describe_steps
    from gridwave.contest.judge.steps import AllRight, WrongCell
    from gridwave.contest.problems.base import format_answer
    from gridwave.contest.replay import Mismatch, write_replay

    assert report.failure is not None
    case, wrong = report.failure.case, report.steps if isinstance(report.steps, WrongCell) else None
    note, step = in_brief(report), wrong.step if wrong else None
    if isinstance(report.steps, AllRight) and report.steps.last_printed != report.steps.last_expected:
        note = " ".join([note, *describe_steps(report.steps, report.exam).split()])
        step = min(report.steps.last_printed + 1, report.steps.last_expected)
    mismatch = Mismatch(
        program=report.submission.label,
        expected=format_answer(case.expected).strip(),
        output=decoded(report.failure.run.output).strip(),
        note=note,
        step=step,
        cell=wrong.cell if wrong else None,
        cell_note=describe_cell(wrong, report.exam) if wrong else "",
    )
    write_replay(path, problem, case.puzzle, source="counterexample", mismatch=mismatch)
