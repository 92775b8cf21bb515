"""Make sure of a folder's answers, before a program is blamed for another or they are handed out."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from gridwave.contest.judge.builds import MissingLibraryError
from gridwave.contest.judge.folders.case import FolderCase
from gridwave.contest.judge.folders.jury import BrokenFolderError, Jury
from gridwave.contest.judge.running.runs import Run
from gridwave.contest.judge.showing import ending, excerpt
from gridwave.errors import InputError
from gridwave.formats.text import Note
from gridwave.language import _


class Voucher:
    def __init__(self, jury: Jury, note: Note) -> None:
        self._jury, self._note = jury, note
        self._has_noted_limit = False

    def vouch_for(self, case: FolderCase) -> None:
        """The checker must accept the answer itself, and each reference must give it: the first, again."""
        if self._jury.has_checker and self._jury.answers_are_outputs:
            ruling = self._jury.rule(case.text, case.expected, case.expected, case.name)
            if not ruling.right:
                fault = _("The checker refuses the answer to the case {name}.").format(name=case.name)
                raise self._jury.broken(f"{fault} {ruling.remark}", case.text)
        self.ask_first_reference(case)
        for reference in self._jury.references[1:] if case.answer is None else ():
            try:
                run = self._jury.solve(case.text, case.name, reference)
            except (BrokenFolderError, MissingLibraryError) as error:
                self._dismiss(reference, error)
            else:
                self._compare(reference, case, run.output)

    def is_beyond_doubt(self, case: FolderCase, ordinary: Sequence[FolderCase]) -> bool:
        """Whether a grown case may be held against a program. The problem's authors have never seen it.

        Every reference must give its answer within the limits, and the first must not overflow on the way.
        Some references overflow harmlessly, which shows on the `ordinary` cases.
        """
        jury = self._jury
        for reference in jury.references[1:]:
            try:
                jury.build(reference)
            except (BrokenFolderError, MissingLibraryError) as error:
                self._dismiss(reference, error)
        try:
            for reference in jury.references:
                output = jury.answer_within_limits(case.text, reference)
                if output is None or not jury.rule(case.text, output, case.expected, case.name).right:
                    return False
        except BrokenFolderError:  # the checker cannot cope
            return False
        return not jury.is_undefined(case.text) or any(jury.is_undefined(one.text) for one in ordinary)

    def _dismiss(self, reference: Path, error: InputError) -> None:
        """A further reference that gives no answer casts no doubt on the first's."""
        self._jury.references.remove(reference)
        fault = error.fault if isinstance(error, BrokenFolderError) else error
        self._note(_("a further reference solution is not used: {fault}").format(fault=fault))

    def ask_first_reference(self, case: FolderCase) -> None:
        for reference in self._jury.references[:1]:
            run = self._jury.solve(case.text, case.name)
            self._compare(reference, case, run.output)
            self._note_limit(reference, case, run)

    def _compare(self, reference: Path, case: FolderCase, output: bytes) -> None:
        if case.rule_on(output).right:
            return
        first = self._jury.references[0]
        other = first.name if case.answer is None else _("the answer's file")
        if reference == first and case.answer is None:
            fault = _("{one} does not always give the same answer to the case {name}.")
        else:
            fault = _("{one} and {other} disagree on the case {name}.")
        lines = [fault.format(one=reference.name, other=other, name=case.name)]
        for label, answer in ((reference.name, output), (other, case.expected)):
            lines.append(f"{label}:\n{excerpt(answer, first=5, last=0)}")
        raise self._jury.broken("\n".join(lines), case.text)

    def _note_limit(self, reference: Path, case: FolderCase, run: Run) -> None:
        """Only a note, since a busy machine may be the cause."""
        limits = self._jury.limits_of(reference)
        if not self._has_noted_limit and (run.seconds > limits.seconds or run.memory > limits.memory):
            self._has_noted_limit = True
            deed = ending(replace(run, stop="time" if run.seconds > limits.seconds else "memory"), limits)
            message = _("the problem's limit may be too tight: its own {program} {deed}, on the case {name}")
            self._note(message.format(program=reference.name, deed=deed, name=case.name))
