"""What the commands that take a folder share: their options, and finding the task."""

from __future__ import annotations

import math
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gridwave.cli.progress import progress_bar
from gridwave.cli.puzzles import PROBLEM_TABLE, Command, say_note
from gridwave.contest.judge.languages import STANDARDS, language_of
from gridwave.contest.problems import find, name_of
from gridwave.errors import InputError
from gridwave.formats.output import check_writable
from gridwave.formats.text import STANDARD_STREAM, naming, read_bytes
from gridwave.language import _

if TYPE_CHECKING:
    from gridwave.contest.judge.task import Case, Schedule, Task

MAX_JOBS = 64

TASK_LIST = (
    "PROBLEM is a number or a title that `gridwave problems` lists, or a folder: in the format of "
    "testcase.ac, an ICPC package, or inputs with answers. A folder's programs run with all your rights. "
    f"These win over a folder of the same name:\n\n{PROBLEM_TABLE}"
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


seed_option = click.option(
    "--seed", type=click.IntRange(min=0), default=0, metavar="N", help="Chooses the cases; 0 by default."
)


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


def cases_option(command: Command) -> Command:
    help_text = "Use at most so many cases. The samples and the largest are kept first."
    return click.option("--cases", "most", type=click.IntRange(min=1), metavar="N", help=help_text)(command)


@contextmanager
def open_task(key: str, jobs: int | None = None, reference: Path | None = None) -> Iterator[Task]:
    if name_of(key):
        from gridwave.contest.problems.task import ExamTask

        if reference:
            raise InputError(_("--reference is for a folder: a built-in problem has its own solver"))
        yield ExamTask(find(key))
        return
    from gridwave.contest.judge.folders.task import open_folder
    from gridwave.contest.lookup import find_folder

    with open_folder(find_folder(key), jobs, say_note, progress_bar, reference) as task:
        yield task


def read_case(task: Task, path: Path) -> Case:
    """The user's own input, from a file or from standard input. Notes and errors name the file."""
    from gridwave.contest.judge.showing import visible

    data = read_pasted(path)
    place = Path(_("standard input")) if path == STANDARD_STREAM else path
    with naming(place):
        return task.own_case(data, visible(place.name), lambda note: say_note(f"{place}: {note}"))


def read_pasted(path: Path) -> bytes:
    if path == STANDARD_STREAM and sys.stdin is not None and sys.stdin.isatty():
        keys = _("Ctrl-Z and Enter") if sys.platform == "win32" else "Ctrl-D"
        click.echo(_("Paste the text, then press {keys} on a line of its own.").format(keys=keys), err=True)
    return read_bytes(None if path == STANDARD_STREAM else path)


def say_size(plan: Schedule) -> None:
    """Of a folder's set, which may fall short of the problem's limits."""
    from gridwave.contest.judge.report import describe_size

    if plan.may_be_small:
        say_note(describe_size(plan.cases, plan.may_be_small))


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
