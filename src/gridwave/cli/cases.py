"""``gridwave cases``: write a test set."""

from pathlib import Path

import click

from gridwave.cli.judging import TASK_LIST, cases_option, open_task, say_size, seed_option
from gridwave.cli.progress import progress_bar
from gridwave.cli.puzzles import reference_option, say_note
from gridwave.cli.speech import SpokenCommand
from gridwave.contest.judge.testset import LAYOUTS, write_test_set
from gridwave.language import _, ngettext


@click.command("cases", cls=SpokenCommand, epilog=TASK_LIST)
@click.argument("problem")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path, file_okay=False, readable=False))
@click.option(
    "--format",
    "layout",
    type=click.Choice(list(LAYOUTS)),
    default="icpc",
    show_default=True,
    help="An ICPC package's data folder, or what online-judge-tools reads.",
)
@reference_option
@cases_option
@seed_option
def command(
    problem: str, folder: Path, layout: str, reference: Path | None, most: int | None, seed: int
) -> None:
    """Write a test set, with answers, into DIR.

    It holds the cases that `check` runs. No file is ever overwritten.
    """
    with open_task(problem, reference=reference) as task:
        plan = write_test_set(task, folder, LAYOUTS[layout], seed, most, progress_bar)
    say_size(plan)
    count = len(plan.cases)
    message = ngettext(
        "wrote {count} case of {problem} in {path}", "wrote {count} cases of {problem} in {path}", count
    )
    click.echo(message.format(count=count, problem=task.name, path=click.format_filename(folder)), err=True)
    if task.has_many_answers:
        say_note(
            _("the set holds one right answer to each case: judge the others with the problem's checker")
        )
