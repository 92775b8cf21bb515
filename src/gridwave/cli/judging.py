"""What `check`, `mark` and `cases` share: their options, and finding the task."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gridwave.cli.progress import progress_bar
from gridwave.cli.puzzles import PROBLEM_TABLE, Command, say_note
from gridwave.contest.judge.languages import STANDARDS, language_of
from gridwave.contest.problems import find, name_of, no_such_problem
from gridwave.errors import InputError
from gridwave.formats.output import check_writable
from gridwave.language import _

if TYPE_CHECKING:
    from gridwave.contest.judge.task import Task

MAX_JOBS = 64

FILE = click.Path(path_type=Path, readable=False)
TASK_LIST = (
    "PROBLEM is a folder in the format of testcase.ac, a number in the clone of it that GRIDWAVE_PROBLEMS "
    "names, or a folder of inputs and answers. A folder's programs run with all your rights. Or it is one of "
    f"these, which win over a folder of the same name:\n\n{PROBLEM_TABLE}"
)


class _Standard(click.Choice[str]):
    """It takes c++20 for 20, since that is how a compiler is told."""

    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        return re.sub(r"(?i)^(c|gnu)(\+\+|pp)", "", str(choice))


def _seconds(_context: click.Context, _parameter: click.Parameter, value: float | None) -> float | None:
    if value is not None and not 0 < value < math.inf:
        raise click.BadParameter(
            _("found {value:g}, expected a number of seconds above 0").format(value=value)
        )
    return value


def seed_option(command: Command) -> Command:
    help_text = "Chooses the cases; 0 by default."
    return click.option("--seed", type=click.IntRange(min=0), default=0, metavar="N", help=help_text)(command)


def budget_option(default: int, help_text: str) -> Callable[[Command], Command]:
    return click.option(
        "--budget",
        type=float,
        callback=_seconds,
        default=default,
        show_default=True,
        metavar="SECONDS",
        help=help_text,
    )


def running_options(command: Command) -> Command:
    """Give the command all the fields of the judge's Settings but `budget`."""
    for option in (
        click.option(
            "--std",
            "standard",
            type=_Standard(STANDARDS),
            help="The standard of C++. By default 17, and 23 for a folder.",
        ),
        seed_option,
        click.option(
            "-j",
            "--jobs",
            type=click.IntRange(1, MAX_JOBS),
            metavar="N",
            help="How many cases run at a time.",
        ),
        click.option(
            "--memory",
            "megabytes",
            type=click.IntRange(min=1),
            metavar="MB",
            help="The memory limit, likewise.",
        ),
        click.option(
            "-t",
            "--time",
            "seconds",
            type=float,
            callback=_seconds,
            metavar="SECONDS",
            help="The time limit of a case. By default the problem's, and more for a slow language.",
        ),
    ):
        command = option(command)
    return command


@contextmanager
def open_task(key: str, jobs: int | None = None) -> Iterator[Task]:
    if name_of(key):
        from gridwave.contest.problems.task import ExamTask

        yield ExamTask(find(key))
        return
    from gridwave.contest.judge.folders.contents import ROOT_VARIABLE, find_folder
    from gridwave.contest.judge.folders.task import open_folder

    if (folder := find_folder(key)) is None:
        other = _("For any other, name its folder, or set {variable} to a clone of testcase.ac that has it.")
        raise InputError(f"{no_such_problem(key)} {other.format(variable=ROOT_VARIABLE)}")
    with open_folder(folder, jobs, say_note, progress_bar) as task:
        yield task


def check_output(path: Path, task: Task, taken: dict[Path, str]) -> None:
    """Refuse before the work, and not after it. `taken` says why each other resolved path will not do."""
    check_writable(path)
    why = taken.get(path.resolve())
    if not path.parent.is_dir():
        why = _("there is no folder {path}").format(path=path.parent)
    elif path.exists() and any(map(path.samefile, task.files)):
        why = _("it is part of the problem")
    elif path.exists() and language_of(path):
        why = why or _("it is a program's source")
    if why:
        raise InputError(_("{path}: cannot write: {cause}").format(path=path, cause=why))
