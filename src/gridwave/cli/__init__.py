"""The ``gridwave`` command: it finds the subcommand, and turns errors into messages and exit statuses."""

import errno
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import NoReturn, TextIO

import click

from gridwave import __version__
from gridwave.cli.speech import SpokenCommand, summary
from gridwave.cli.spelling import with_flags
from gridwave.cli.startup import load_numpy, skip_last_collection
from gridwave.errors import MissingExtraError, ReportedError, UndecidedError
from gridwave.language import _, speaking, widened

# Each is the `command` of the module of that name, which is imported only when it is used.
COMMANDS = ("solve", "check", "mark", "cases", "problems", "view", "distance", "path")

UNDECIDED = 1
BAD_INPUT = 2
INTERRUPTED = 130
PIPE_CLOSED = 141

# What Python says in place of MemoryError when there is no room for a library or for a thread's stack.
_NO_ROOM = ("failed to map segment", "can't start new thread")


class _Commands(SpokenCommand, click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        load_numpy()
        with speaking("en"):  # Click translates the names of types at once, which would load the catalogue.
            command: click.Command = import_module(f"gridwave.cli.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            ctx.fail(_no_such_command(args[0]))
        name, command, rest = super().resolve_command(ctx, args)
        if not isinstance(command, SpokenCommand):
            ctx.with_resource(speaking("en"))
        if command is not None and not ctx.resilient_parsing:
            _refuse_repeats(click.Context(command, ctx, name), rest)
        return name, command, rest

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        commands = {name: self.get_command(ctx, name) for name in COMMANDS}
        with formatter.section(_("Commands")):
            formatter.write_dl([(name, widened(_(summary(one)))) for name, one in commands.items() if one])

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _errors_as_messages():  # --help and --version print from here
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> None:
        with _errors_as_messages(), _tidy_when_terminated():
            super().invoke(ctx)


def _refuse_repeats(ctx: click.Context, args: list[str]) -> None:
    """Click would keep the last value of a flag that is given twice, and drop the other."""
    try:
        order = ctx.command.make_parser(ctx).parse_args(list(args))[2]
    except click.UsageError:  # The command reports it.
        return
    for option in order:
        if not isinstance(option, click.Option) or order.count(option) == 1:
            continue
        if not (option.multiple or (option.is_flag and not option.secondary_opts)):
            ctx.fail(_("{flag} takes one value, and is given more than once").format(flag=option.opts[-1]))


def _no_such_command(word: str) -> str:
    from difflib import get_close_matches

    from gridwave.contest.problems import NAMES

    is_problem = word in NAMES or word.isdecimal()
    close = [f"solve {word}"] if is_problem else get_close_matches(word.lower(), COMMANDS, n=1)
    sentences = [
        _("there is no command {word!r}.").format(word=word),
        *(_("Did you mean {command}?").format(command=command) for command in close),
        _("The commands are {commands}.").format(commands=", ".join(COMMANDS)),
    ]
    return " ".join(sentences)


@contextmanager
def _tidy_when_terminated() -> Iterator[None]:
    """Treat `kill` and a closed terminal as Ctrl-C, so that drafts and temporary folders are removed."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    fatal = [number for number in numbers if signal.getsignal(number) is signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


@contextmanager
def _errors_as_messages() -> Iterator[None]:
    if sys.stdout is None:
        _fail(_("standard output is closed"))
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except (ReportedError, MissingExtraError) as error:
        _fail(with_flags(str(error)))
    except UndecidedError as error:
        _fail(with_flags(str(error)), UNDECIDED)
    except MemoryError:
        _fail(_("out of memory"))
    except (ImportError, RuntimeError) as error:
        if not any(words in str(error) for words in _NO_ROOM):
            raise
        _fail(f"out of memory ({error})")
    except KeyboardInterrupt:
        _fail(_("interrupted"), INTERRUPTED)
    except OSError as error:
        _discard(sys.stdout)
        if _is_closed_pipe(error):
            _discard(sys.stderr)
            sys.exit(PIPE_CLOSED)
        _fail(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error))


def _is_closed_pipe(error: OSError) -> bool:
    """Windows reports one as an invalid argument."""
    is_invalid = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return is_invalid or isinstance(error, BrokenPipeError)


def _fail(message: str, status: int = BAD_INPUT) -> NoReturn:
    try:
        click.echo(f"gridwave: {message}", err=True)
    except OSError:
        _discard(sys.stderr)
    sys.exit(status)


def _discard(stream: TextIO | None) -> None:
    """Keep Python from flushing a broken standard stream again at exit, and reporting that too."""
    if stream in (sys.__stdout__, sys.__stderr__) and stream is not None:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@click.group("gridwave", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="gridwave %(version)s")
def gridwave() -> None:
    """Exact, fast search and simulation on grids of any dimension.

    The commands distance and path speak only English.
    """


def main() -> None:
    try:
        gridwave(prog_name="gridwave")
    finally:
        skip_last_collection()
