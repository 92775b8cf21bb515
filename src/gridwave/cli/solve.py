"""``gridwave solve``: a problem's answer, its evidence, or its boards."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gridwave.cli.progress import progress_bar
from gridwave.cli.puzzles import (
    PROBLEM_TABLE,
    check_one_input,
    check_owner,
    clash,
    input_arguments,
    load_puzzle,
    reference_option,
    say_note,
)
from gridwave.cli.speech import SpokenCommand
from gridwave.contest.problems import find, name_of
from gridwave.contest.problems.base import Problem, Puzzle, check_contest_limits, format_answer, format_json
from gridwave.errors import InputError
from gridwave.formats.text import STANDARD_STREAM
from gridwave.language import N_, _

if TYPE_CHECKING:
    from gridwave.contest.problems.maze.puzzle import Maze
    from gridwave.contest.problems.shark.puzzle import Sea

DEFAULT_UNTIL = 10_000_000
EPILOG = (
    "PROBLEM is a folder, a number or a title, as for check, whose reference is then run. Or it is one of "
    f"these:\n\n{PROBLEM_TABLE}"
)

# The flags that belong to one problem, and the pairs that ask for two different things.
OWNERS = {"timeout": "maze", "survey": "maze", "fate": "shark", "until": "shark"}
CLASHES = (("steps", "json"), ("steps", "survey"), ("steps", "fate"), ("survey", "timeout"))


@click.command("solve", cls=SpokenCommand, epilog=EPILOG)
@click.argument("key", metavar="PROBLEM")
@input_arguments
@reference_option
@click.option("--json", is_flag=True, help="Print the answer with its evidence, as one object.")
@click.option("--steps", is_flag=True, help="Print the board at each time instead of the answer.")
@click.option("--strict", is_flag=True, help="Refuse an input that breaks the contest's limits.")
@click.option("--timeout", type=float, metavar="SECONDS", help="maze: give up then, and print the bounds.")
@click.option("--survey", is_flag=True, help="maze: count the stacks of each length.")
@click.option(
    "--fate", is_flag=True, help="shark: go on past second 1000, or prove that the game never ends."
)
@click.option(
    "--until", type=int, metavar="SECOND", help=f"shark: where --fate gives up.  [default: {DEFAULT_UNTIL}]"
)
def command(
    key: str,
    file: Path | None,
    example: bool,
    side: int | None,
    layers: int | None,
    reference: Path | None,
    **flags: Any,  # noqa: ANN401
) -> None:
    """Print the answer that the judge expects.

    The input is FILE, or else standard input.
    """
    flags = {name: value for name, value in flags.items() if value is not None and value is not False}
    if reference or not name_of(key):
        check_one_input(file, example)
        sizes = {flag: size for flag, size in (("side", side), ("layers", layers)) if size is not None}
        _solve_folder(key, None if example else file or STANDARD_STREAM, reference, flags | sizes)
        return
    problem = find(key)
    _check_flags(problem, flags)
    puzzle = load_puzzle(problem, file, example, side, layers)
    if "strict" in flags:
        check_contest_limits(puzzle)
    if "fate" in flags:
        output = _fate(puzzle, flags)
    elif "survey" in flags:
        output = _survey(puzzle, flags)
    elif problem.name == "maze":
        output = _search(puzzle, flags)
    else:
        output = _plain(problem.name, puzzle, flags)
    sys.stdout.writelines(output)


def _solve_folder(key: str, file: Path | None, reference: Path | None, flags: dict[str, Any]) -> None:
    """Run its reference. Its validator always holds the input to the limits, as --strict asks."""
    from gridwave.cli.judging import open_task, read_case

    with open_task(key, reference=reference) as task:
        for flag in flags.keys() - {"strict", "steps"}:
            raise InputError(_("--{flag} is for the built-in problems only").format(flag=flag))
        if "steps" in flags and not task.printout:
            raise InputError(_("--steps needs a reference that prints its boards"))
        case = read_case(task, file) if file else task.example()
        if "steps" in flags and task.printout:
            printout = task.printout(case)
            sys.stdout.writelines(
                f"{line}\n" for step in printout.steps for line in (f"step {step.number}", *step.lines)
            )
            if not printout.is_whole:
                say_note(_("the boards are too many, and the last ones are left out"))
        else:
            sys.stdout.buffer.write(case.expected)


def _check_flags(problem: Problem[Any], flags: dict[str, Any]) -> None:
    for name, value in flags.items():
        if name in OWNERS:
            check_owner(name, OWNERS[name], problem)
        if name in ("timeout", "until") and not value >= 0:
            raise InputError(_("--{flag} must be 0 or more, found {value}").format(flag=name, value=value))
    for one, other in CLASHES:
        if one in flags and other in flags:
            raise clash(f"--{one}", f"--{other}")
    if "until" in flags and "fate" not in flags:
        raise InputError(_("--until needs --fate"))


def _plain(problem: str, puzzle: Puzzle, flags: dict[str, Any]) -> Iterable[str]:
    if "steps" in flags:
        return puzzle.steps()
    return [format_json(problem, puzzle.solve()) if "json" in flags else format_answer(puzzle.answer())]


def _search(maze: Maze, flags: dict[str, Any]) -> Iterable[str]:
    """As `_plain`, for the one problem whose search may be long."""
    from gridwave.contest.problems.maze.puzzle import solution

    with progress_bar(N_("searching the stacks")) as progress:
        stack = maze.best(flags.get("timeout"), progress)
    if "steps" in flags:
        return maze.layers(stack)
    best = solution(stack)
    return [format_json("maze", best) if "json" in flags else format_answer(best.answer)]


def _survey(maze: Maze, flags: dict[str, Any]) -> Iterable[str]:
    from gridwave.contest.problems.maze import survey

    with progress_bar(N_("counting the stacks")) as progress:
        counts = survey.solution(maze, progress)
    return [format_json("maze", counts) if "json" in flags else survey.describe(counts)]


def _fate(sea: Sea, flags: dict[str, Any]) -> Iterable[str]:
    from gridwave.contest.problems.shark import fate

    with progress_bar(N_("following the sharks")) as progress:
        outcome = fate.solution(sea, flags.get("until", DEFAULT_UNTIL), progress)
    return [format_json("shark", outcome) if "json" in flags else fate.describe(outcome)]
