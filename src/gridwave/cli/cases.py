"""``gridwave cases``: write a test set."""

from pathlib import Path
from typing import Any

import click

from gridwave.cli.puzzles import PROBLEM_LIST, problem_argument, say_written, seed_option
from gridwave.contest.judge.testset import LAYOUTS, write_test_set
from gridwave.contest.problems.base import Problem


@click.command("cases", epilog=PROBLEM_LIST)
@problem_argument
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path, file_okay=False, readable=False))
@click.option(
    "--format",
    "layout",
    type=click.Choice(list(LAYOUTS)),
    default="icpc",
    show_default=True,
    help="An ICPC package's data folder, or what online-judge-tools reads.",
)
@seed_option
def command(problem: Problem[Any], folder: Path, layout: str, seed: int) -> None:
    """Write a test set, with answers, into DIR.

    It holds the built-in example and the cases that `check` runs. No file is ever overwritten.
    """
    count = write_test_set(problem, folder, LAYOUTS[layout], seed)
    say_written(folder, f"{count} cases of {problem.name} in ")
