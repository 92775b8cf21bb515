"""``gridwave mark``: judge the programs of a class."""

import sys
from pathlib import Path
from typing import Any

import click

from gridwave.cli.judging import FILE, TASK_LIST, budget_option, check_output, open_task, running_options
from gridwave.cli.progress import progress_bar
from gridwave.cli.puzzles import say_note, say_written
from gridwave.cli.speech import SpokenCommand
from gridwave.cli.spelling import with_flags
from gridwave.errors import InputError
from gridwave.language import N_, _, columns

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
@running_options
@budget_option(20, "The longest to explain one program's failure.")
def command(problem: str, paths: tuple[Path, ...], output: Path | None, **options: Any) -> None:  # noqa: ANN401
    """Run a class's programs on the same cases, and list their marks.

    FILES are sources, or folders to search for them. They run with all your rights: this is not a sandbox.

    The exit status is 0 if every program was judged, whatever its verdict, and otherwise 2.
    """
    from gridwave.contest.judge.check import Settings
    from gridwave.contest.judge.mark_sheet import failures_folder, row, write_sheet
    from gridwave.contest.judge.marking import Mark, find_sources, mark_each
    from gridwave.contest.judge.showing import legible

    settings = Settings(**options)
    marks: list[Mark] = []
    with open_task(problem, settings.jobs) as task:
        ours = [Path(problem), *([output, failures_folder(output)] if output else [])]
        sources = find_sources(paths, ours, say_note)
        if output:
            taken = {path.resolve(): _("it is one of the sources") for path in sources.values()}
            check_output(output, task, taken)
            if output.suffix.lower() != ".csv":
                message = _("{path}: the table is CSV, expected a name that ends in .csv")
                raise InputError(message.format(path=output))
            if failures_folder(output).is_file():
                raise InputError(
                    _("{path}: found a file, expected a folder").format(path=failures_folder(output))
                )
        width = max(map(columns, (_(HEADINGS[0]), *map(legible, sources))))
        for mark in mark_each(task, sources, settings, progress_bar):
            if not marks:
                _print_row(list(map(_, HEADINGS)), width)
            marks.append(mark)
            name, verdict, passed, cases, seconds, megabytes, mistake = row(mark)
            usage = seconds and f"{seconds} s", megabytes and f"{megabytes} MB"
            _print_row([name, verdict, passed and f"{passed}/{cases}", *usage, mistake], width)
            if verdict == "JE":
                click.echo(f"gridwave: {with_flags(str(mark.result))}", err=True)
    if output:
        for note in write_sheet(output, marks):
            say_note(note)
        say_written(output)
    if any(mark.verdict == "JE" for mark in marks):
        sys.exit(2)


def _print_row(cells: list[str], first_width: int) -> None:
    widths = (first_width, *WIDTHS, 0)
    padded = (cell + " " * (width - columns(cell)) for cell, width in zip(cells, widths, strict=True))
    click.echo("  ".join(padded).rstrip())
