"""A command that speaks the user's language, in its help and in Click's own messages too."""

import inspect
import sys
from contextlib import suppress
from copy import copy
from io import TextIOWrapper
from itertools import pairwise
from typing import Any

import click

from gridwave import language
from gridwave.language import N_, _, narrowed, ngettext, widened

# Click asks gettext's global domain, which takes its language from the environment alone.
for _module in (click.core, click.exceptions, click.formatting, click.parser, click.types):
    vars(_module).update(_=_, ngettext=ngettext)


class SpokenCommand(click.Command):
    """It has the flag --lang. Its docstring and the help of its options need no mark."""

    def __init__(self, *args: Any, **settings: Any) -> None:  # noqa: ANN401
        super().__init__(*args, **settings)
        self.help = inspect.cleandoc(self.help or "")
        self.params.append(
            click.Option(
                ["--lang"],
                type=click.Choice(language.LANGUAGES),
                expose_value=False,
                help=N_("The language of messages. By default the locale's."),
            )
        )

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if isinstance(sys.stdout, TextIOWrapper):  # its encoding may lack Korean, or what a program printed
            sys.stdout.reconfigure(errors="backslashreplace")
        if not ctx.parent:  # the root sees all the arguments, outlasts its subcommand, and shows the errors
            ctx.with_resource(language.speaking(_asked_for(args) or language.of_locale()))
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            raise _shown(error, ctx) from None

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except click.UsageError as error:
            raise _shown(error, ctx) from None

    def get_help(self, ctx: click.Context) -> str:
        spoken = copy(self)
        spoken.help = widened("\n\n".join(map(_, paragraphs(self.help))))
        spoken.epilog = widened("\n\n".join(map(_, paragraphs(self.epilog))))
        spoken.params, spoken.add_help_option = list(map(copy, self.get_params(ctx))), False
        for option in spoken.params:
            if isinstance(option, click.Option):
                option.help = widened(_(option.help or ""))
        return narrowed(click.Command.get_help(spoken, ctx))


def paragraphs(text: str | None) -> list[str]:
    """Each is one text of the catalogue. One that begins with \\b keeps its lines."""
    return [part if part.startswith("\b") else " ".join(part.split()) for part in (text or "").split("\n\n")]


def summary(command: click.Command) -> str:
    """Its line in the list of commands."""
    return command.short_help or paragraphs(command.help)[0]


def _asked_for(args: list[str]) -> str | None:
    """The value of --lang, which is needed before the parser can find fault with anything else."""
    words = [part for word in args for part in word.split("=", 1)]
    asked = [value for flag, value in pairwise(words) if flag == "--lang" and value in language.LANGUAGES]
    return asked[-1] if asked else None


def _shown(error: click.UsageError, ctx: click.Context) -> click.exceptions.Exit:
    """Click would show it only once every context has ended, and the language with them."""
    error.ctx = error.ctx or ctx
    with suppress(OSError):
        error.show()
    return click.exceptions.Exit(error.exit_code)
