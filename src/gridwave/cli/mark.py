"""``gridwave mark``: judge the programs of a class."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gridwave.cli.judging import (
    TASK_LIST,
    budget_option,
    cases_option,
    check_output,
    open_task,
    running_options,
    say_size,
)
from gridwave.cli.progress import progress_bar
from gridwave.cli.puzzles import FILE, reference_option, say_note, say_written
from gridwave.cli.speech import SpokenCommand
from gridwave.cli.spelling import with_flags
from gridwave.errors import InputError
from gridwave.language import N_, _, columns

if TYPE_CHECKING:
    from gridwave.contest.judge.marking import Mark
    from gridwave.contest.judge.task import Task

HEADINGS = (N_("file"), N_("verdict"), N_("passed"), N_("time"), N_("memory"), N_("mistake"))
WIDTHS = (7, 9, 8, 9)  # of the columns between the first and the last


@click.command("mark", cls=SpokenCommand, epilog=TASK_LIST)
@click.argument("problem")
@click.argument("paths", metavar="FILES", nargs=-1, required=True, type=FILE)
@click.option(
    "-o",
    "--output",
    type=FILE,
    metavar="MARKS.csv",
    help="Write the table here, and each counterexample into the folder MARKS-failures.",
)
@reference_option
@cases_option
@running_options
@budget_option(20, "The longest to explain one program's failure.")
def command(
    problem: str,
    paths: tuple[Path, ...],
    output: Path | None,
    reference: Path | None,
    most: int | None,
    **options: Any,  # noqa: ANN401
) -> None:
    """Run a class's programs on the same cases, and list their marks.

    FILES are sources, or folders to search for them. They run with all your rights: this is not a sandbox.

    The exit status is 0 if every program was judged, whatever its verdict, and otherwise 2.
    """
    from gridwave.contest.judge.check import Settings
    from gridwave.contest.judge.mark_sheet import failures_folder
    from gridwave.contest.judge.marking import find_sources, mark_each
    from gridwave.contest.judge.showing import legible
    from gridwave.contest.judge.task import vouched_cases

    settings = Settings(**options)
    marks: list[Mark] = []
    with open_task(problem, settings.jobs, reference) as task:
        ours = [Path(problem), *([output, failures_folder(output)] if output else [])]
        sources = find_sources(paths, ours, say_note)
        if output:
            _check_sheet(output, task, sources.values())
        plan = vouched_cases(task, settings.seed, most, progress_bar)
        say_size(plan)
        width = max(map(columns, (_(HEADINGS[0]), *map(legible, sources))))
        try:
            for mark in mark_each(task, sources, plan, settings, progress_bar):
                if not marks:
                    _print_row(list(map(_, HEADINGS)), width)
                marks.append(mark)
                _print_mark(mark, width)
        except KeyboardInterrupt:
            if output and marks:
                _write(output, marks)
                message = _("the table has only the first {count} of {total} programs")
                say_note(message.format(count=len(marks), total=len(sources)))
            raise
    if output:
        _write(output, marks)
    if any(mark.verdict == "JE" for mark in marks):
        sys.exit(2)


def _check_sheet(output: Path, task: Task, sources: Iterable[Path]) -> None:
    from gridwave.contest.judge.mark_sheet import failures_folder

    check_output(output, task, {path.resolve(): _("it is one of the sources") for path in sources})
    if output.suffix.lower() != ".csv":
        message = _("{path}: the table is CSV, expected a name that ends in .csv")
        raise InputError(message.format(path=output))
    if failures_folder(output).is_file():
        raise InputError(_("{path}: found a file, expected a folder").format(path=failures_folder(output)))


def _write(output: Path, marks: list[Mark]) -> None:
    from gridwave.contest.judge.mark_sheet import write_sheet

    for note in write_sheet(output, marks):
        say_note(note)
    say_written(output)


def _print_mark(mark: Mark, width: int) -> None:
    from gridwave.contest.judge.mark_sheet import remark_on, row

    name, verdict, passed, cases, seconds, megabytes, mistake = row(mark)
    usage = seconds and f"{seconds} s", megabytes and f"{megabytes} MB"
    last = "; ".join(filter(None, (mistake, remark_on(mark))))
    _print_row([name, verdict, passed and f"{passed}/{cases}", *usage, last], width)
    if verdict == "JE":
        click.echo(f"gridwave: {with_flags(str(mark.result))}", err=True)


def _print_row(cells: list[str], first_width: int) -> None:
    widths = (first_width, *WIDTHS, 0)
    padded = (cell + " " * (width - columns(cell)) for cell, width in zip(cells, widths, strict=True))
    click.echo("  ".join(padded).rstrip())
