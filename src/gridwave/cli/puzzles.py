"""What the commands about problems share: their arguments, and reading the puzzle."""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from gridwave.contest.problems import TABLE
from gridwave.errors import InputError
from gridwave.formats.text import STANDARD_STREAM, read_bytes
from gridwave.language import _

if TYPE_CHECKING:
    from gridwave.contest.problems.base import AnyPuzzle, Problem

Command = TypeVar("Command", bound=Callable[..., Any])

PROBLEM_TABLE = "\n".join(["\b", *(f"  {name:14}{row[0]:<7}{row[2]}" for name, row in TABLE.items())])


FILE = click.Path(path_type=Path, readable=False)

reference_option = click.option(
    "--reference", type=FILE, metavar="FILE", help="A program that you trust, to answer a folder's cases."
)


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
        message = _("--{flag} is for {owner} only, not for {problem}")
        raise InputError(message.format(flag=flag, owner=owner, problem=problem.name))


def clash(one: object, other: str) -> InputError:
    return InputError(_("found both {one} and {other}, expected one of them").format(one=one, other=other))


def check_one_input(file: Path | None, example: bool) -> None:
    if example and file is not None:
        raise clash(file, "--example")


def load_puzzle(
    problem: Problem[AnyPuzzle], file: Path | None, example: bool, side: int | None, layers: int | None
) -> AnyPuzzle:
    """The puzzle in the example, the file or standard input. Notes and errors name the file."""
    if sizes := {flag: size for flag, size in (("side", side), ("layers", layers)) if size is not None}:
        problem = _resized(problem, sizes, example)
    check_one_input(file, example)
    if example:
        return problem.read(problem.example)
    if file == STANDARD_STREAM:
        file = None
    if file is None and sys.stdin is not None and sys.stdin.isatty():
        click.echo(_prompt(problem), err=True)
    data = read_bytes(file)
    place = "" if file is None else f"{file}: "
    try:
        return problem.read(data, lambda note: say_note(f"{place}{note}"))
    except InputError as error:
        raise InputError(f"{place}{error}") from None


def say_note(note: str) -> None:
    click.echo(_("gridwave: note: {note}").format(note=note), err=True)


def say_written(path: Path) -> None:
    click.echo(_("wrote {path}").format(path=click.format_filename(path)), err=True)


def _resized(problem: Problem[Any], sizes: dict[str, int], example: bool) -> Problem[Any]:
    from gridwave.contest.problems.maze.puzzle import resized

    for flag, size in sizes.items():
        check_owner(flag, "maze", problem)
        if example and size != 5:
            message = _("found --{flag} {size} with --example, which is 5 plates of 5 x 5")
            raise InputError(message.format(flag=flag, size=size))
    return resized(**sizes)


def _prompt(problem: Problem[Any]) -> str:
    keys = _("Ctrl-Z and Enter") if sys.platform == "win32" else "Ctrl-D"
    return _(
        "Paste an input of {problem}: {layout}.\n"
        "Then press {keys} on a line of its own. Or name a FILE, or try --example."
    ).format(problem=problem.name, layout=_(problem.layout), keys=keys)
