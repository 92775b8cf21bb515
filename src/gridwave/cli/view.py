"""``gridwave view``: a page that replays a puzzle, or the boards that a program has printed."""

from __future__ import annotations

import os
from pathlib import Path

import click

from gridwave.cli.judging import check_output, open_task, read_case, read_pasted
from gridwave.cli.puzzles import (
    FILE,
    PROBLEM_TABLE,
    check_one_input,
    input_arguments,
    load_puzzle,
    say_note,
    say_written,
)
from gridwave.cli.speech import SpokenCommand
from gridwave.contest.judge.showing import decoded
from gridwave.contest.problems import find, name_of
from gridwave.contest.replay import write_boards, write_replay
from gridwave.errors import InputError
from gridwave.formats.text import STANDARD_STREAM, naming, plain_text
from gridwave.language import _

EPILOG = (
    "PROBLEM is a folder or a number, as for check, whose reference prints its boards. Or it is one of these:"
    f"\n\n{PROBLEM_TABLE}"
)


@click.command("view", cls=SpokenCommand, epilog=EPILOG)
@click.argument("problem")
@input_arguments
@click.option(
    "-o", "--output", type=FILE, metavar="OUT.html", help="Where to write the page.  [default: PROBLEM.html]"
)
@click.option("--open", "show", is_flag=True, help="Open the page in a browser.")
def command(
    problem: str,
    file: Path | None,
    example: bool,
    side: int | None,
    layers: int | None,
    output: Path | None,
    show: bool,
) -> None:
    """Write a page that shows why the answer is what it is.

    The input is FILE, or else standard input. The page is one file, and needs no network.

    To watch your own program on any problem, give a file of the boards that it prints in place of PROBLEM,
    or - for standard input. Put a line such as "step 3", or a blank line, before each board.
    """
    name = name_of(problem)
    is_printed = not name and (problem == "-" or os.path.isfile(problem))  # noqa: PTH113
    if not name and (side, layers) != (None, None):
        raise InputError(_("--side and --layers are for maze only"))
    if is_printed and (file or example):
        message = _(
            "{path} is a file, so it is read as printed boards, which take no input. The problem comes first."
        )
        raise InputError(message.format(path=problem))
    check_one_input(file, example)
    file = Path(problem) if is_printed else file or STANDARD_STREAM
    stem = "boards" if problem == "-" else Path(os.path.abspath(problem)).stem  # noqa: PTH100
    output = output or Path(f"{name or stem}.html")
    if output == STANDARD_STREAM:
        raise InputError(_("found -o -, expected the name of a file for the page"))
    if file.is_file() and output.is_file() and output.samefile(file):
        raise InputError(_("{output} is the input, expected another name for the page").format(output=output))
    # Only the file's name goes into a page that may be sent on, not its folders.
    source = _("example") if example else _("standard input") if file == STANDARD_STREAM else file.name
    if name:
        puzzle = load_puzzle(find(name), None if example else file, example, side, layers)
        write_replay(output, find(name), puzzle, source=source)
    elif is_printed:
        _view_printed(output, file, source)
    else:
        _view_folder(output, problem, None if example else file, source)
    say_written(output)
    if show:
        _open(output)


def _view_printed(output: Path, file: Path, source: str) -> None:
    from gridwave.contest.judge.printout import of_file

    data = read_pasted(file)
    with naming(file):
        steps, answer = of_file(decoded(plain_text(data)))
        write_boards(output, [steps], title=_("Printed boards"), source=source, answer=answer)


def _view_folder(output: Path, problem: str, file: Path | None, source: str) -> None:
    """With no file, it is the folder's first case, which is a sample if it has one."""
    with open_task(problem) as task:
        check_output(output, task, {})
        unseen = _(
            "the reference of {problem} prints no boards. To watch your own program, save the boards that it "
            "prints, and view that file."
        ).format(problem=problem)
        if not task.printout:
            raise InputError(unseen)
        case = task.example() if file is None else read_case(task, file)
        answer, printout = decoded(case.expected).strip(), task.printout(case)
    if not printout.steps:
        raise InputError(unseen)
    if not printout.is_whole:
        message = _("the boards are too many, so the replay ends with step {step}")
        say_note(message.format(step=printout.steps[-1].number))
    write_boards(
        output, [printout.steps], title=task.title, source=source, answer=answer, given=decoded(case.text)
    )


def _open(page: Path) -> None:
    import webbrowser

    address = page.resolve().as_uri()
    if not webbrowser.open(address):
        click.echo(
            _("gridwave: found no browser to start; open {address} in one").format(address=address), err=True
        )
