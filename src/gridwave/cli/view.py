"""``gridwave view``: a page that replays a puzzle."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from gridwave.cli.puzzles import PROBLEM_LIST, input_arguments, load_puzzle, problem_argument, say_written
from gridwave.cli.speech import SpokenCommand
from gridwave.contest.problems.base import Problem
from gridwave.contest.replay import write_replay
from gridwave.errors import InputError
from gridwave.language import _


@click.command("view", cls=SpokenCommand, epilog=PROBLEM_LIST)
@problem_argument
@input_arguments
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path, readable=False),
    metavar="OUT.html",
    help="Where to write the page.  [default: PROBLEM.html]",
)
@click.option("--open", "show", is_flag=True, help="Open the page in a browser.")
def command(
    problem: Problem[Any],
    file: Path | None,
    example: bool,
    side: int | None,
    layers: int | None,
    output: Path | None,
    show: bool,
) -> None:
    """Write a page that shows why the answer is what it is.

    The input is FILE, or else standard input. The page is one file, and needs no network.
    """
    output = output or Path(f"{problem.name}.html")
    if output == Path("-"):
        raise InputError(_("found -o -, expected the name of a file for the page"))
    if file is not None and file.is_file() and output.is_file() and output.samefile(file):
        raise InputError(_("{output} is the input, expected another name for the page").format(output=output))
    puzzle = load_puzzle(problem, file, example, side, layers)
    # Only the file's name goes into a page that may be sent on, not its folders.
    source = _("standard input") if file is None or file == Path("-") else file.name
    write_replay(output, problem, puzzle, source=_("example") if example else source)
    say_written(output)
    if show:
        _open(output)


def _open(page: Path) -> None:
    import webbrowser

    address = page.resolve().as_uri()
    if not webbrowser.open(address):
        click.echo(
            _("gridwave: found no browser to start; open {address} in one").format(address=address), err=True
        )
