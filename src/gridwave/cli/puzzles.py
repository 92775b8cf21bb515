"""What the commands about problems share: their arguments, and reading the puzzle."""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from gridwave.contest.problems import LISTING, find
from gridwave.errors import InputError
from gridwave.formats.text import read_bytes

if TYPE_CHECKING:
    from gridwave.contest.problems.base import AnyPuzzle, Problem

Command = TypeVar("Command", bound=Callable[..., Any])

PROBLEM_LIST = "\b\nPROBLEM is a name or a number:\n  " + LISTING.replace(", ", "\n  ")


def problem_argument(command: Command) -> Command:
    """Give the command its `problem`."""
    return click.argument("problem", callback=lambda _context, _parameter, key: find(key))(command)


def seed_option(command: Command) -> Command:
    help_text = "Chooses the cases; 0 by default."
    return click.option("--seed", type=click.IntRange(min=0), default=0, metavar="N", help=help_text)(command)


def input_arguments(command: Command) -> Command:
    """Give the command its `file`, `example`, `side` and `layers`, for `load_puzzle`."""
    path = click.Path(path_type=Path, readable=False, allow_dash=True)
    for parameter in (
        click.option("--layers", type=int, metavar="L", help="maze: there are L plates.  [default: 5]"),
        click.option("--side", type=int, metavar="N", help="maze: the plates are N x N.  [default: 5]"),
        click.option("--example", is_flag=True, help="Use a built-in input."),
        click.argument("file", required=False, type=path),
    ):
        command = parameter(command)
    return command


def check_owner(flag: str, owner: str, problem: Problem[Any]) -> None:
    if problem.name != owner:
        raise InputError(f"--{flag} is for {owner} only, not for {problem.name}")


def load_puzzle(
    problem: Problem[AnyPuzzle], file: Path | None, example: bool, side: int | None, layers: int | None
) -> AnyPuzzle:
    """The puzzle in the example, the file or standard input. Notes and errors name the file."""
    if sizes := {flag: size for flag, size in (("side", side), ("layers", layers)) if size is not None}:
        problem = _resized(problem, sizes, example)
    if example:
        if file is not None:
            raise InputError(f"found both {file} and --example, expected one of them")
        return problem.read(problem.example)
    if file == Path("-"):
        file = None
    if file is None and sys.stdin is not None and sys.stdin.isatty():
        click.echo(_prompt(problem), err=True)
    data = read_bytes(file)
    place = "" if file is None else f"{file}: "
    try:
        return problem.read(data, lambda note: click.echo(f"gridwave: note: {place}{note}", err=True))
    except InputError as error:
        raise InputError(f"{place}{error}") from None


def say_written(path: Path, what: str = "") -> None:
    click.echo(f"wrote {what}{click.format_filename(path)}", err=True)


def _resized(problem: Problem[Any], sizes: dict[str, int], example: bool) -> Problem[Any]:
    from gridwave.contest.problems.maze.puzzle import resized

    for flag, size in sizes.items():
        check_owner(flag, "maze", problem)
        if example and size != 5:
            raise InputError(f"found --{flag} {size} with --example, which is 5 plates of 5 x 5")
    return resized(**sizes)


def _prompt(problem: Problem[Any]) -> str:
    keys = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
    return (
        f"Paste an input of {problem.name}: {problem.layout}.\n"
        f"Then press {keys} on a line of its own. Or name a FILE, or try --example."
    )
