"""Turn a source, or a shell command, into something that runs."""

import os
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import mkdtemp

from gridwave.contest.judge.languages import LANGUAGES, Allowance, Language
from gridwave.contest.judge.running import system
from gridwave.contest.judge.running.runner import Runner
from gridwave.contest.judge.running.runs import Limits, Program, Run
from gridwave.contest.judge.showing import decoded, ending, excerpt, visible, wrap
from gridwave.contest.judge.sources import Source
from gridwave.errors import InputError
from gridwave.grid.options import Progress
from gridwave.language import _

BUILD_LIMITS = Limits(seconds=300, memory=4 * 2**30)

_VISUAL_C = re.compile(rb"\b(?:[fs]?scanf|s?printf|gets|strn?(?:cpy|cat)|strtok|f(?:re)?open)_s\b")
# Online judges have these, by the start of a header's name. Any other missing header is the source's fault.
LIBRARIES = {"boost/": "Boost", "atcoder/": "AtCoder Library", "gmp": "GMP", "bits/stdc++.h": "libstdc++"}
_MISSING_HEADER = re.compile(r"fatal error: '?([\w/.+-]+)(?::|' file not found)")


class MissingLibraryError(InputError):
    """This machine is at fault, and not the source."""

    def __init__(self, source: str, library: str) -> None:
        message = _("{source} needs the library {library}, which is not installed here: install it")
        super().__init__(message.format(source=source, library=library))


class CompileError(InputError):
    """The source is at fault, and not its compiler."""

    def __init__(self, message: str, errors: str = "") -> None:
        super().__init__(message)
        self.errors = errors  # what the compiler printed


@dataclass(frozen=True)
class Build:
    """A program that is ready to run."""

    label: str  # the source's name, or the command
    command: tuple[str, ...] | str
    folder: Path  # where it runs
    language: Language | None
    source: Source | None = None
    environment: dict[str, str] = field(default_factory=dict)

    @property
    def allowance(self) -> Allowance:
        return self.language.allowance if self.language else Allowance()

    def within(self, limits: Limits) -> Program:
        return Program(self.command, self.folder, limits, self.environment)

    def in_own_words(self, message: bytes) -> bytes:
        return _in_own_words(message, self.source) if self.source else message


def _in_own_words(message: bytes, source: Source) -> bytes:
    """A compiler's or the program's message, with the source's name in place of that of our copy."""
    pattern = rb"""(?:(?<![^\s"'(])[^\s"'(]*[/\\])?\b%s\b""" % re.escape(source.name.encode())
    return re.sub(pattern, lambda _match: source.label.encode(), message)


def words_of(command: str) -> list[str]:
    """Roughly as the shell parts them."""
    lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    lexer.escape = lexer.escape.replace(os.sep, "")
    try:
        return list(lexer)
    except ValueError:  # an open quote, which the shell will report
        return command.split()


def from_command(command: str) -> Build:
    """The shell runs the command in the current folder."""
    if not (words := words_of(command)):
        raise InputError(_("found an empty command after -c, expected one such as 'python3 main.py'"))
    launcher = Path(words[0]).name.removesuffix(".exe")
    language = next(
        (one for one in LANGUAGES if one.launchers and re.fullmatch(one.launchers, launcher)), None
    )
    if language and not re.search(r"[$%`*?~\[{;&|<>(]", command):  # else only the shell knows what is meant
        script = next((word for word in words[1:] if not word.startswith("-")), "")
        if script.endswith(language.suffixes) and not Path(script).exists():
            why = _("there is no file {path}").format(path=visible(script))
            raise InputError(_("cannot run {program}: {why}").format(program=visible(command), why=why))
    return Build(visible(command), command, Path.cwd(), language)


def from_source(source: Source, runner: Runner) -> Build:
    """Build a copy of the source in the runner's folder, where it also runs."""
    folder = Path(mkdtemp(prefix="program-", dir=runner.folder))
    compile_each([(source, folder)], runner)
    return replace(built(source, folder), environment=system.offer_dev_stdin(folder))


def built(source: Source, folder: Path) -> Build:
    """The program that `compile_each` has left in this folder."""
    main = _main_class(folder, source.label) if source.language.name == "Java" else ""
    return Build(
        source.label, source.command(source.language.run, folder, main), folder, source.language, source
    )


def compile_each(
    jobs: Sequence[tuple[Source, Path]], runner: Runner, progress: Progress | None = None
) -> None:
    """Build each source in its folder, several at a time."""
    for source, _folder in jobs:
        if tool := source.missing_tool():
            message = _("{source}: {language} needs {tool}, which is not on the PATH: install it")
            raise InputError(message.format(source=source.label, language=source.language.name, tool=tool))
    runs = runner.run_each(jobs, lambda job: (_compiler(*job, runner), b""))
    for done, ((source, _folder), run) in enumerate(runs, 1):
        if progress:
            progress(done, len(jobs))
        if not run.ended_well:
            _check_libraries(source, run)
            _check_compiler(source, runner)
            raise _refusal(source, run)


def _compiler(source: Source, folder: Path, runner: Runner) -> Program:
    source.write(folder)
    environment = source.language.environment.items()
    filled = {name: value.format(scratch=runner.folder) for name, value in environment}
    return Program(source.command(source.language.build), folder, BUILD_LIMITS, filled)


def _check_libraries(source: Source, run: Run) -> None:
    if header := _MISSING_HEADER.search(decoded(run.errors)):
        for start, library in LIBRARIES.items():
            if header[1].startswith(start):
                raise MissingLibraryError(source.label, library)


def _check_compiler(source: Source, runner: Runner) -> None:
    """A compiler that fails on an empty program tells nothing of the source."""
    empty = replace(source, code=source.language.empty.encode())
    compiler = _compiler(empty, Path(mkdtemp(dir=runner.folder)), runner)
    if not (run := runner.run(compiler)).ended_well:
        message = _("the compiler of {language} fails even on an empty program, so {source} is not at fault:")
        lines = [message.format(language=source.language.name, source=source.label)]
        lines.append(excerpt(run.errors + run.output or ending(run, BUILD_LIMITS).encode(), first=8, last=0))
        if b"-std=" in run.errors:
            lines.append(_("It may be too old for this standard of C++. `std` chooses another."))
        raise InputError("\n".join(lines))


def _refusal(source: Source, run: Run) -> CompileError:
    errors = _in_own_words(run.errors + run.output, source)
    heading = _("{source} does not compile as {language}:")
    lines = [heading.format(source=source.label, language=source.language.name)]
    if run.stop:
        lines.append(_("The compiler {deed}.").format(deed=ending(run, BUILD_LIMITS)))
    else:
        lines.append(excerpt(errors.expandtabs(4), first=30, last=0, width=200))
    if found := _VISUAL_C.search(errors):
        hint = _(
            "{function} is Visual C++'s own, and online judges do not have it. Call {standard}, and put "
            "#define _CRT_SECURE_NO_WARNINGS on the first line to keep Visual Studio quiet."
        )
        standard = "fgets" if found[0] == b"gets_s" else found[0].decode().removesuffix("_s")
        lines.append(wrap(hint.format(function=found[0].decode(), standard=standard)))
    return CompileError("\n".join(lines), decoded(errors))


def _main_class(folder: Path, label: str) -> str:
    """The class, in any package, whose constants hold the name and the type of a main method."""
    for path in sorted(folder.rglob("*.class"), key=lambda path: (path.stem != "Main", len(path.stem), path)):
        compiled = path.read_bytes()
        if b"\x00\x04main" in compiled and b"([Ljava/lang/String;)V" in compiled:
            return ".".join(path.relative_to(folder).with_suffix("").parts)
    message = _("{source}: found no class with a `public static void main(String[] args)`")
    raise CompileError(message.format(source=label))
