"""A folder as a `Task`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from gridwave.contest.judge.folders import moves
from gridwave.contest.judge.folders.case import FolderCase
from gridwave.contest.judge.folders.contents import METADATA, STANDARD, Contents, read_contents
from gridwave.contest.judge.folders.jury import BrokenFolderError, Jury
from gridwave.contest.judge.folders.making import Drawing, Input, fixed_inputs, tidy
from gridwave.contest.judge.folders.metadata import KEYS
from gridwave.contest.judge.folders.vouching import Voucher
from gridwave.contest.judge.running.runner import open_runner
from gridwave.contest.judge.showing import excerpt, visible
from gridwave.contest.judge.sources import as_utf8
from gridwave.contest.judge.task import Plan, ProgressBar, Ruling, Shrinking, Task, no_bar
from gridwave.errors import InputError
from gridwave.formats.text import Note
from gridwave.language import N_, _

SPARE_OUTPUT = 8 * 2**20  # bytes that a program may print beyond twice the answer
ORDER = ("sample", "fixed", "random", "largest")
STRAYS_SHOWN = 8
MOMENT = 0.01  # seconds, in which a plan draws little more than its one legal input


class FolderTask(Task):
    def __init__(self, contents: Contents, jury: Jury, note: Note, bar: ProgressBar) -> None:
        self._contents, self._jury, self._note, self._bar = contents, jury, note, bar
        self._voucher = Voucher(jury, note)
        self._planned: list[FolderCase] = []
        self.name, self.standard = str(contents.folder), STANDARD
        self.files = contents.files
        self.seconds, self.megabytes = contents.metadata.seconds, contents.metadata.megabytes
        self.title = f"{contents.folder.resolve().name} {contents.metadata.title}".strip()
        if jury.narrator:
            self.printout = lambda case: jury.printout(case.text, case.name)
        self.has_many_answers = jury.has_checker
        if contents.validator and contents.references:
            edits = [partial(self._offers, move) for move in moves.MOVES]
            self.shrinking = Shrinking([self._later_cases, *edits], _size, self._is_legal)
        else:
            caveat = _(
                "Shrinking needs a validator and a reference solution. Without them, the smallest of the "
                "folder's cases that fails is shown."
            )
            self.shrinking = Shrinking([self._later_cases], _size, self._is_legal, caveat)

    def plan(self, seed: int, seconds: float) -> Plan:
        """Within each phase the shortest come first, so that the first failure is the smallest."""
        fixed = [FolderCase(self._jury, one) for one in fixed_inputs(self._contents, self._jury)]
        for case in fixed:
            if case.answer is not None:
                self._voucher.ask_first_reference(case)
        drawing = Drawing(self._contents, self._jury, self._note)
        with self._bar(N_("Making cases")) as advance:
            unmade = drawing.draw(seed, seconds, advance)
        drawing.note_faults()
        cases = [*fixed, *(FolderCase(self._jury, one) for one in drawing.inputs)]
        cases.sort(key=lambda case: (ORDER.index(case.phase), _size(case)))
        by_text: dict[bytes, FolderCase] = {}
        for case in cases:
            by_text.setdefault(case.text, case)
        self._planned = list(by_text.values())
        if not any(case.expected.strip() for case in self._planned):
            raise self._jury.broken(_("Every answer is empty, so a program that prints nothing would pass."))
        return Plan(self._planned, unmade)

    def own_case(self, data: bytes, name: str) -> FolderCase:
        if not self._contents.references:
            raise InputError(_("the problem has no reference solution to answer it"))
        text = tidy(as_utf8(data), self._contents)
        if objection := self._jury.objections([text])[0]:
            self.plan(0, MOMENT)  # a validator that takes none of the folder's own inputs is what is wrong
            raise InputError(_("the validator refuses it: {objection}").format(objection=objection))
        case = FolderCase(self._jury, Input(text, name, "own"))
        if not self._contents.validator:
            self._jury.build(self._jury.references[0])  # no input is to blame if this fails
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
            self.vouch_for(case)
            doubt = _(
                "the checker takes the problem's answer, but fails on this output, which may be malformed:"
            )
            raise InputError(f"{doubt}\n{excerpt(output, first=5, last=0)}\n{error.fault}") from None

    def vouch_for(self, case: FolderCase) -> None:
        self._voucher.vouch_for(case)

    def _later_cases(self, case: FolderCase) -> list[FolderCase]:
        """A fixed case runs before random ones that are shorter."""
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


def _size(case: FolderCase) -> tuple[int, bytes]:
    return len(case.text), case.text


@contextmanager
def open_folder(
    folder: Path, jobs: int | None, note: Note, bar: ProgressBar = no_bar
) -> Iterator[FolderTask]:
    contents = read_contents(folder)
    if contents.references or contents.singles or contents.validator or contents.checker:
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
