"""A folder as a `Task`."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from gridwave.contest.judge.folders import moves
from gridwave.contest.judge.folders.case import FolderCase
from gridwave.contest.judge.folders.contents import STANDARD, Contents, read_contents
from gridwave.contest.judge.folders.grown import grown_inputs
from gridwave.contest.judge.folders.jury import BrokenFolderError, Jury
from gridwave.contest.judge.folders.making import Drawing, Input, as_accepted, fixed_inputs
from gridwave.contest.judge.folders.metadata import KEYS, METADATA
from gridwave.contest.judge.folders.shelves import WORKBOOK
from gridwave.contest.judge.folders.vouching import Voucher
from gridwave.contest.judge.running.runner import open_runner
from gridwave.contest.judge.showing import excerpt, visible
from gridwave.contest.judge.sources import as_utf8
from gridwave.contest.judge.task import ProgressBar, Ruling, Schedule, Shrinking, Task, no_bar
from gridwave.errors import InputError
from gridwave.formats.text import Note, plain_text, quoted
from gridwave.language import N_, _

SPARE_OUTPUT = 8 * 2**20  # bytes that a program may print beyond twice the answer
LARGEST = "largest"  # in a fixed input's name, it says that the folder reaches its limits without growing
ORDER = ("sample", "fixed", "random", "largest")
STRAYS_SHOWN = 8
EARLY_STRIDE = 10
FEW = 8

_TITLE = re.compile(
    r"\s*((?:예제\s*입력|입력\s*예[제시]|(?:sample|example)\s+input)\s*#?\d*)(?:\s*(?:복사|copy|:))?\s*?\n+(?=.*\S)",
    re.IGNORECASE | re.DOTALL,
)


class FolderTask(Task):
    def __init__(self, contents: Contents, jury: Jury, note: Note, bar: ProgressBar) -> None:
        self._contents, self._jury, self._note, self._bar = contents, jury, note, bar
        self._voucher = Voucher(jury, note)
        self._planned: list[FolderCase] = []
        self._cases: dict[Input, FolderCase] = {}
        self.name = contents.folder.name if contents.folder.parent == WORKBOOK else str(contents.folder)
        self.standard = STANDARD
        self.files = contents.files
        self.seconds, self.megabytes = contents.metadata.seconds, contents.metadata.megabytes
        self.title = f"{contents.folder.resolve().name} {contents.metadata.title}".strip()
        if jury.narrator:
            self.printout = lambda case: jury.printout(case.text, case.name)
        self.has_many_answers = jury.has_checker or bool(contents.package and contents.package.tolerances)
        if contents.validator and contents.references:
            edits = [partial(self._offers, move) for move in moves.MOVES]
            self.shrinking = Shrinking([self._later_cases, *edits], _size, self._is_legal)
        else:
            caveat = _(
                "Shrinking needs a validator and a reference solution. Without them, the smallest of the "
                "folder's cases that fails is shown."
            )
            self.shrinking = Shrinking([self._later_cases], _size, self._is_legal, caveat)

    def ready_cases(self) -> list[FolderCase]:
        contents, jury = self._contents, self._jury
        makers = [*contents.generators, *contents.singles]
        jury.build_each([contents.validator, contents.checker, *makers, *jury.references[:1]])
        return self._cases_of(_in_order(self._in_files, []))

    def plan(self, seed: int, seconds: float, enough: int | None = None) -> Schedule:
        contents, jury = self._contents, self._jury
        for case in self.ready_cases():
            if case.answer is not None:
                self._voucher.ask_first_reference(case)
        singles = fixed_inputs(replace(contents, inputs=[]), jury) if contents.singles else []
        fixed = [*self._in_files, *singles]
        drawn, unmade = self._draw(seed, seconds, enough=enough)
        has_largest = any(LARGEST in one.name for one in fixed)
        with self._bar(N_("Growing cases")):
            grown = [] if has_largest else grown_inputs(contents, jury, fixed)
        self._planned = self._cases_of(_in_order([*fixed, *drawn], grown))
        if not any(case.expected.strip() for case in self._planned):
            raise jury.broken(_("Every answer is empty, so a program that prints nothing would pass."))
        return Schedule(
            self._planned, unmade, may_be_small=not (has_largest or contents.metadata.output_only)
        )

    def short_plan(self, seed: int, seconds: float) -> Schedule:
        """Without a validator, the draws are the only smaller inputs to try, so all of them are made."""
        drawn, unmade = self._draw(seed, seconds, most=FEW if self._contents.validator else None)
        self._planned = self._cases_of(_in_order([*self._in_files, *drawn], []))
        if not any(case.expected.strip() for case in self._planned):
            return self.plan(seed, seconds)  # only the whole plan tells whether the folder is broken
        unmade += len(self._contents.singles)
        return Schedule(self._planned, unmade, may_be_small=not self._contents.metadata.output_only)

    @cached_property
    def _in_files(self) -> list[Input]:
        return fixed_inputs(replace(self._contents, singles=[]), self._jury)

    def _draw(
        self, seed: int, seconds: float, most: int | None = None, enough: int | None = None
    ) -> tuple[list[Input], int]:
        drawing = Drawing(self._contents, self._jury, self._note)
        with self._bar(N_("Making cases")) as advance:
            unmade = drawing.draw(seed, seconds, advance, most, enough)
        drawing.note_faults()
        return drawing.inputs, unmade

    def _cases_of(self, inputs: list[Input]) -> list[FolderCase]:
        """An input is the same case each time, so that one that has run is recognised in a plan."""
        return [self._cases.setdefault(one, FolderCase(self._jury, one)) for one in inputs]

    def example(self) -> FolderCase:
        inputs = sorted(self._in_files, key=lambda one: one.phase != "sample")
        if not inputs:
            drawing = Drawing(self._contents, self._jury, self._note)
            drawing.draw(0, math.inf, most=FEW)
            inputs = _in_order(drawing.inputs, []) or fixed_inputs(self._contents, self._jury)
        return FolderCase(self._jury, inputs[0])

    def own_case(self, data: bytes, name: str, note: Note) -> FolderCase:
        if not self._contents.references:
            raise InputError(_("the problem has no reference solution to answer it"))
        self._jury.build_each([self._contents.validator, self._jury.references[0]])
        text = _without_title(as_utf8(data), note)
        ((text, objection),) = as_accepted([text], self._contents, self._jury)
        if objection and not text.isascii():  # a copy from a web page has odd spaces and dashes
            ((text, objection),) = as_accepted([plain_text(text)], self._contents, self._jury)
        if objection:
            self.example()  # a validator that takes none of the folder's own inputs is what is wrong
            raise InputError(_("the validator refuses it: {objection}").format(objection=objection))
        case = FolderCase(self._jury, Input(text, name, "own"))
        if not self._contents.validator:
            try:
                self.vouch_for(case)
            except BrokenFolderError as error:
                doubt = _("this input may be illegal: the problem fails on it, and has no validator to tell.")
                raise InputError(f"{doubt}\n{error.fault}") from None
        return case

    def output_limit(self, case: FolderCase) -> int:
        return 2 * len(case.expected) + SPARE_OUTPUT

    def compare(self, case: FolderCase, output: bytes) -> Ruling:
        try:
            return case.rule_on(output)
        except BrokenFolderError as error:
            if not self.is_beyond_doubt(case):
                return Ruling(False)
            self.vouch_for(case)
            doubt = _(
                "the checker takes the problem's answer, but fails on this output, which may be malformed:"
            )
            raise InputError(f"{doubt}\n{excerpt(output, first=5, last=0)}\n{error.fault}") from None

    def vouch_for(self, case: FolderCase) -> None:
        if case.phase != "grown":
            self._voucher.vouch_for(case)

    def is_beyond_doubt(self, case: FolderCase) -> bool:
        ordinary = [one for one in self._planned if one.phase != "grown"][:FEW]
        return case.phase != "grown" or self._voucher.is_beyond_doubt(case, ordinary)

    def _later_cases(self, case: FolderCase) -> list[FolderCase]:
        """A fixed or grown case runs before random ones that are shorter."""
        later = self._planned[self._planned.index(case) :] if case in self._planned else []
        return sorted(later, key=_size)

    def _offers(self, move: Callable[[bytes], Iterable[bytes]], case: FolderCase) -> Iterator[FolderCase]:
        return (FolderCase(self._jury, Input(text, "shrunk", "offer")) for text in move(case.text))

    def _is_legal(self, case: FolderCase) -> bool:
        """A validator may let through what the problem never promises, and its reference cannot answer."""
        if case.phase == "offer" and self._jury.objections([case.text])[0]:
            return False
        try:
            return case.expected is not None
        except BrokenFolderError:
            return False


def _in_order(ordinary: list[Input], grown: list[Input]) -> list[Input]:
    """With no text twice. Within each phase the shortest come first, so that the first failure is small.

    Grown cases are slow to run and to shrink, so a sample of the random ones goes before them.
    """
    ordinary = sorted(ordinary, key=lambda one: (ORDER.index(one.phase), _size(one)))
    early = [one for one in ordinary if one.phase in ORDER[:2]]
    early += [one for one in ordinary if one.phase == "random"][::EARLY_STRIDE] if grown else []
    by_text: dict[bytes, Input] = {}
    for one in (*early, *grown, *ordinary):
        by_text.setdefault(one.text, one)
    return list(by_text.values())


def _without_title(text: bytes, note: Note) -> bytes:
    """Any line might be a problem's input, so only the titles that statements use are skipped."""
    if title := _TITLE.match(text.decode(errors="replace")):
        line = title[0].count("\n", 0, title.start(1)) + 1
        note(_("line {line}: skipped the title {title}").format(line=line, title=quoted(title[1].encode())))
        return text[len(title[0].encode()) :]
    return text


def _size(case: FolderCase | Input) -> tuple[int, bytes]:
    return len(case.text), case.text


@contextmanager
def open_folder(
    folder: Path, jobs: int | None, note: Note, bar: ProgressBar = no_bar, reference: Path | None = None
) -> Iterator[FolderTask]:
    contents = read_contents(folder, reference)
    has_programs = contents.references or contents.singles or contents.validator or contents.checker
    if has_programs and folder.parent != WORKBOOK:
        note(_("the programs in {folder} run with all your rights").format(folder=folder))
    if contents.metadata.is_special and not contents.checker:
        note(_("several answers may be right, but there is no checker: only the reference's is accepted"))
    if strays := [visible(path.relative_to(folder).as_posix()) for path in contents.strays]:
        names = ", ".join(strays[:STRAYS_SHOWN]) + (", ..." if strays[STRAYS_SHOWN:] else "")
        message = _("{folder}: these files are not used, so check their names and places: {names}")
        note(message.format(folder=folder, names=names))
    for key in contents.metadata.unknown_keys:
        message = _("{path}: the key {key} is not used, expected one of {keys}")
        note(message.format(path=folder / METADATA, key=key, keys=", ".join(KEYS)))
    with open_runner(jobs) as runner:
        yield FolderTask(contents, Jury(contents, runner, bar), note, bar)
