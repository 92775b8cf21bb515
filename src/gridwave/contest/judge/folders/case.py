"""One input of a folder, with its answer."""

from functools import cached_property

from gridwave.contest.judge.folders.jury import Jury
from gridwave.contest.judge.folders.making import Input, plain_lines
from gridwave.contest.judge.task import Ruling


class FolderCase:
    def __init__(self, jury: Jury, given: Input) -> None:
        self._jury = jury
        self.text, self.name, self.phase, self.answer = given

    @cached_property
    def expected(self) -> bytes:
        if self.answer is None:
            return plain_lines(self._jury.solve(self.text, self.name).output)
        return self.answer

    def rule_on(self, output: bytes) -> Ruling:
        if output == self.expected and self._jury.answers_are_outputs:
            return Ruling(True)
        return self._jury.rule(self.text, output, self.expected, self.name)
