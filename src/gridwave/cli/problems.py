"""``gridwave problems``: list what can be checked."""

import sys

import click

from gridwave.cli.puzzles import say_note
from gridwave.cli.speech import SpokenCommand
from gridwave.contest.judge.folders.shelves import ROOT_VARIABLE, clone
from gridwave.contest.lookup import search
from gridwave.language import _


@click.command("problems", cls=SpokenCommand)
@click.argument("word", nargs=-1)
def command(word: tuple[str, ...]) -> None:
    """List the problems that can be checked.

    With WORD, list those whose number or title holds it. The exit status is 1 if there is none.
    """
    from gridwave.contest.judge.showing import visible

    entries = search(wanted := " ".join(word))
    lacking = _("(needs --reference)")
    for one in entries:
        sys.stdout.write(
            visible(f"{one.key:5}  {one.title}  {'' if one.has_answers else lacking}").rstrip() + "\n"
        )
    sys.stdout.flush()  # The notes belong below the list.
    if not entries:
        say_note(_("no number or title holds {word!r}").format(word=wanted))
    if not clone():
        say_note(
            _("for thousands more, set {variable} to a clone of testcase.ac").format(variable=ROOT_VARIABLE)
        )
    sys.exit(0 if entries else 1)
