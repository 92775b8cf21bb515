"""The folder's own programs. Whatever goes wrong with one is the folder's fault, and is reported as that."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from gridwave.contest.judge.builds import Build, CompileError, MissingLibraryError
from gridwave.contest.judge.folders import icpc
from gridwave.contest.judge.folders.cache import cached_builds
from gridwave.contest.judge.folders.comparing import compare, trimmed
from gridwave.contest.judge.folders.contents import Contents
from gridwave.contest.judge.languages import language_of
from gridwave.contest.judge.printout import Printout, asked_for_boards, of_run
from gridwave.contest.judge.running import system
from gridwave.contest.judge.running.runner import STEPS_VARIABLE, Runner
from gridwave.contest.judge.running.runs import Limits, Program, Run
from gridwave.contest.judge.showing import decoded, ending, excerpt, visible
from gridwave.contest.judge.sources import read_utf8
from gridwave.contest.judge.task import ProgressBar, Ruling
from gridwave.errors import InputError
from gridwave.language import N_, _

MAX_OUTPUT = 64 * 2**20
LIMITS = Limits(seconds=10, memory=4 * 2**30, output=MAX_OUTPUT)  # the time is on top of the problem's
# These are testlib's statuses for a wrong answer, a wrong format, too much and too little.
REFUSALS = (1, 2, 4, 8)
# With these, a program stops at undefined behaviour. Traps need no library, unlike the sanitizers' reports.
TRAPPING_FLAGS = (
    "-O1",
    "-fsanitize=signed-integer-overflow,bounds",
    "-fsanitize-undefined-trap-on-error",
    "-D_GLIBCXX_ASSERTIONS",
)

_MISSING_MODULE = re.compile(rb"(?m)^ModuleNotFoundError: No module named '(\w+)")


class BrokenFolderError(InputError):
    def __init__(self, folder: Path, fault: str) -> None:
        heading = _("{folder}: the problem is broken, and the program is not at fault.")
        super().__init__(f"{heading.format(folder=folder)}\n{fault}")
        self.fault = fault


class Jury:
    """It has a runner of its own, so that its programs may run while the judged one does."""

    def __init__(self, contents: Contents, runner: Runner, bar: ProgressBar) -> None:
        self._contents, self._runner, self._bar = contents, runner, bar
        self.has_checker = contents.checker is not None
        # An ICPC package's output validator may keep any notes in the file of an answer.
        self.answers_are_outputs = not (self.has_checker and contents.package)
        self._builds: dict[Path, Build] = {}
        self._environment = system.offer_dev_stdin(runner.folder)

    @cached_property
    def references(self) -> list[Path]:
        """Those that can be built here; if none can, the first, whose build will say why."""
        contents = self._contents
        known = [path for path in contents.references if language_of(path)]
        return [path for path in known if not contents.source(path).missing_tool()] or contents.references[:1]

    def make(
        self, orders: Iterable[tuple[Path, int | None]]
    ) -> Iterator[tuple[tuple[Path, int | None], Run]]:
        """Run each generator, with its seed if it has one."""

        def call(order: tuple[Path, int | None]) -> tuple[Program, bytes]:
            program = self._program(order[0])
            return program if order[1] is None else program.given(order[1]), b""

        return self._runner.run_each(orders, call)

    def objections(self, texts: list[bytes]) -> list[str]:
        """The validator's to each text; "" for one that is legal, as all are if there is no validator."""
        if (validator := self._contents.validator) is None:
            return [""] * len(texts)
        program = self._program(validator)
        runs = (run for _text, run in self._runner.run_each(texts, lambda text: (program, text)))
        return [objection_in(run, program.limits) for run in runs]

    def validate(self, text: bytes, seconds: float) -> Run:
        assert self._contents.validator
        return self._runner.run(self._program(self._contents.validator).timed(seconds), text)

    def solve(self, text: bytes, name: str, reference: Path | None = None) -> Run:
        reference = reference or self.references[0]
        if not (run := self._runner.run(self._program(reference), text)).ended_well:
            raise self.broken(self.failure(reference, run, name), text)
        return run

    @cached_property
    def narrator(self) -> Path | None:
        """The first reference that can print its boards."""
        asked = STEPS_VARIABLE.encode()
        return next((path for path in self.references if asked in read_utf8(path)), None)

    def printout(self, text: bytes, name: str) -> Printout:
        """The boards that the narrator prints. Too many are cut off, but a crash is the folder's fault."""
        assert self.narrator
        run = self._runner.run(asked_for_boards(self._program(self.narrator)), text)
        if run.status and not run.stop:
            raise self.broken(self.failure(self.narrator, run, name), text)
        return of_run(run, self.solve(text, name, self.narrator).output)

    def answer_within_limits(self, text: bytes, reference: Path, share: float = 1) -> bytes | None:
        """None unless the reference ends well within the problem's memory, and this share of its time."""
        limits = self.limits_of(reference)
        limits = replace(limits, seconds=limits.seconds * share, output=MAX_OUTPUT, has_slack=True)
        run = self._runner.run(replace(self._program(reference), limits=limits), text)
        return run.output if run.ended_well else None

    def is_undefined(self, text: bytes) -> bool:
        """Whether the first reference overflows an integer or an array on this input, in C or C++."""
        if self._trapping_build is None:
            return False
        program = replace(self._program(self.references[0]), command=self._trapping_build.command)
        run = self._runner.run(program, text)
        return bool(run.status and not run.stop)

    @cached_property
    def _trapping_build(self) -> Build | None:
        source = self._contents.source(self.references[0])
        if source.language.name in ("C", "C++"):
            with suppress(InputError):
                return cached_builds([replace(source, flags=TRAPPING_FLAGS)], self._runner, None)[0]
        return None

    def limits_of(self, path: Path) -> Limits:
        """Those that the problem sets for a submission in this program's language."""
        allowance, metadata = self.build(path).allowance, self._contents.metadata
        return Limits(allowance.seconds(metadata.seconds), allowance.megabytes(metadata.megabytes) * 2**20)

    def rule(self, text: bytes, output: bytes, expected: bytes, name: str) -> Ruling:
        """On an output, by the folder's checker if it has one, and else as its format says."""
        checker, package = self._contents.checker, self._contents.package
        if checker is None:
            return package.compare(output, expected) if package else compare(output, expected)
        program = self._program(checker)
        if package:
            self._lay_out({"in": text, "ans": expected, icpc.FEEDBACK: b""})
            run = self._runner.run(program.given("in", "ans", "./", *package.flags), output)
            run = replace(run, output=(self._runner.folder / icpc.FEEDBACK).read_bytes() or run.output)
            accepted, *refusals = icpc.ACCEPTED, icpc.REFUSED
        else:
            self._lay_out({"in": text, "out": trimmed(output), "ans": trimmed(expected)})
            run = self._runner.run(program.given("in", "out", "ans"))
            accepted, *refusals = 0, *REFUSALS
        if run.stop or run.status not in (accepted, *refusals) or b"Traceback (most recent" in run.errors:
            raise self.broken(self.failure(checker, run, name), text)
        comment = _comment(run) if run.status != accepted else ""
        return Ruling(
            run.status == accepted, comment and _("The checker says: {comment}").format(comment=comment)
        )

    def _lay_out(self, files: dict[str, bytes]) -> None:
        for name, data in files.items():
            (self._runner.folder / name).write_bytes(data)

    def failure(self, path: Path, run: Run, name: str) -> str:
        """What one of the programs did, for the case of this name."""
        if module := _MISSING_MODULE.search(run.errors):
            raise MissingLibraryError(str(path), module[1].decode())
        deed = ending(run, self._program(path).limits)
        lines = [_("{program} {deed}, on the case {name}.").format(program=path.name, deed=deed, name=name)]
        if run.errors.strip():
            lines.append(excerpt(self._builds[path].in_own_words(run.errors).expandtabs(4), first=4, last=4))
        return "\n".join(lines)

    def broken(self, fault: str, text: bytes = b"") -> BrokenFolderError:
        shown = f"\n{_('Input')}:\n{excerpt(text, first=10, last=0)}" if text.strip() else ""
        return BrokenFolderError(self._contents.folder, fault + shown)

    def build(self, wanted: Path) -> Build:
        if wanted not in self._builds:
            self.build_each([wanted])
        return self._builds[wanted]

    def build_each(self, wanted: Iterable[Path | None]) -> None:
        """Side by side, which is quicker than building each when it is first run."""
        paths = [path for path in dict.fromkeys(wanted) if path and path not in self._builds]
        sources = [self._contents.source(path) for path in paths]
        try:
            with self._bar(N_("Building the problem's programs")) as advance:
                self._builds |= zip(paths, cached_builds(sources, self._runner, advance), strict=True)
        except CompileError as error:
            raise self.broken(str(error)) from None

    def _program(self, path: Path) -> Program:
        limits = replace(LIMITS, seconds=LIMITS.seconds + self.limits_of(path).seconds)
        return Program(self.build(path).command, self._runner.folder, limits, self._environment)


def objection_in(run: Run, limits: Limits = LIMITS) -> str:
    """A validator's; "" if it accepts the input."""
    return "" if run.ended_well else _comment(run) or ending(run, limits)


def _comment(run: Run) -> str:
    """The last line that a validator or a checker wrote."""
    lines = decoded(run.errors.strip() or run.output.strip()).splitlines()
    return visible(lines[-1][:300]) if lines else ""
