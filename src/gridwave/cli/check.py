"""``gridwave check``: test somebody's program."""

from __future__ import annotations

import json
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gridwave.cli.judging import TASK_LIST, budget_option, check_output, open_task, read_case, running_options
from gridwave.cli.progress import progress_bar
from gridwave.cli.puzzles import FILE, reference_option, say_note, say_written
from gridwave.cli.speech import SpokenCommand
from gridwave.contest.problems import name_of
from gridwave.errors import InputError
from gridwave.formats.output import whole_file
from gridwave.language import _

if TYPE_CHECKING:
    from gridwave.contest.judge.check import Report
    from gridwave.contest.judge.task import Task


@click.command("check", cls=SpokenCommand, epilog=TASK_LIST)
@click.argument("problem")
@click.argument("source", required=False, type=FILE)
@click.option(
    "-c", "--command", "shell", metavar="COMMAND", help="Run this shell command, in place of SOURCE."
)
@click.option(
    "--input",
    "inputs",
    type=FILE,
    multiple=True,
    metavar="FILE",
    help="Try this input first. May be repeated.",
)
@reference_option
@running_options
@budget_option(60, "The longest to search. Explaining a failure may take as long again.")
@click.option("--save", type=FILE, metavar="FILE", help="Write the failing input here.")
@click.option("--view", type=FILE, metavar="OUT.html", help="Write a replay page of the failing input.")
@click.option("--json", "as_object", is_flag=True, help="Print one JSON object.")
def command(
    problem: str,
    source: Path | None,
    shell: str | None,
    inputs: tuple[Path, ...],
    reference: Path | None,
    save: Path | None,
    view: Path | None,
    as_object: bool,
    **settings: Any,  # noqa: ANN401
) -> None:
    """Find a small input that breaks a program, and say why.

    SOURCE is one file of Python, C, C++, Java, Kotlin, JavaScript, Go or Rust. It runs with all your
    rights: this is not a sandbox.

    The exit status is 0 if every case passed, 1 if one failed, and 2 if the check could not be run.
    """
    from gridwave.contest.judge.builds import CompileError, words_of
    from gridwave.contest.judge.check import Settings, check
    from gridwave.contest.judge.report import as_json, as_text

    with open_task(problem, settings["jobs"], reference) as task:
        program = _program(source, shell)
        if view and not (name_of(problem) or task.printout):
            raise InputError(
                _("--view needs a reference that prints its boards: --save keeps the failing input")
            )
        parts = [source] if source else list(map(Path, words_of(str(shell))))
        _check_outputs(task, parts, inputs, save, view)
        own = [read_case(task, path) for path in inputs]
        try:
            report = check(task, program, Settings(**settings), own, progress_bar)
        except CompileError as error:
            if as_object:
                click.echo(json.dumps(as_json(error)))
            raise
        click.echo(json.dumps(as_json(report)) if as_object else as_text(report))
        _write_outputs(report, save, view)
    if report.failure:
        sys.exit(1)


def _write_outputs(report: Report, save: Path | None, view: Path | None) -> None:
    if report.failure is None:
        for path in filter(None, (save, view)):
            say_note(_("nothing failed, so {path} was not written").format(path=path))
        return
    if save:
        with whole_file(save) as draft:
            draft.write_bytes(report.failure.case.text)
        say_written(save)
    if view:
        from gridwave.contest.counterexample import write_counterexample

        write_counterexample(view, report)
        say_written(view)


def _program(source: Path | None, shell: str | None) -> Path | str:
    if source is not None and shell is not None:
        raise click.UsageError(_("expected a SOURCE file or -c COMMAND, and not both"))
    if (program := source if shell is None else shell) is None:
        raise click.UsageError(_("found no program, expected a SOURCE file or -c COMMAND"))
    return program


def _check_outputs(task: Task, program: list[Path], inputs: tuple[Path, ...], *outputs: Path | None) -> None:
    files = filter(os.path.exists, program)  # Path.exists fails on a word that is too long for a name
    taken = {path.resolve(): _("it is part of the program") for path in files}
    taken |= {path.resolve(): _("it is also given to --input") for path in inputs}
    for path in filter(None, outputs):
        check_output(path, task, taken)
        taken[path.resolve()] = _("it is also given to --save")
