"""One of the problems as the judge's `Task`."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from gridwave.contest.judge.running.runs import Limits
from gridwave.contest.judge.task import Ruling, Schedule, Shrinking, Task, Timeline
from gridwave.contest.problems.base import Board, Problem, Puzzle, check_contest_limits, name_cell
from gridwave.contest.problems.exam import Exam
from gridwave.contest.problems.naming import diagnose
from gridwave.contest.problems.plan import PuzzleCase, plan
from gridwave.errors import InputError
from gridwave.formats.text import Note
from gridwave.language import _, ngettext


class ExamTask(Task):
    def __init__(self, problem: Problem[Any]) -> None:
        self.problem = problem
        exam: Exam[Any] = problem.part("exam")
        self._exam = exam
        self.name, self.seconds, self.megabytes = problem.name, problem.seconds, problem.megabytes
        self.standard = "17"
        self.time_hint, self.memory_hint = _(exam.time_hint), _(exam.memory_hint)
        moves = [partial(_legal_offers, move) for move in exam.moves]
        self.shrinking = Shrinking(moves, size=lambda case: exam.complexity(case.puzzle))
        self.naming = partial(diagnose, exam)
        if exam.time_unit:
            self.timeline = Timeline(
                _(exam.time_unit), exam.settles, _boards, partial(name_cell, axes=exam.axes)
            )

    def plan(self, seed: int, seconds: float, enough: int | None = None) -> Schedule:
        return Schedule(plan(self._exam, self.example().puzzle, seed))

    def example(self) -> PuzzleCase:
        return PuzzleCase(self.problem.read(self.problem.example), "example", "sample")

    def own_case(self, data: bytes, name: str, note: Note) -> PuzzleCase:
        check_contest_limits(puzzle := self.problem.read(data, note))
        return PuzzleCase(puzzle, name, "own")

    def output_limit(self, case: PuzzleCase) -> int:
        return Limits.output

    def compare(self, case: PuzzleCase, output: bytes) -> Ruling:
        """Token by token."""
        tokens, count = output.split(), len(case.answer)
        if tokens == case.expected.split() or not tokens:
            return Ruling(bool(tokens))
        if len(tokens) > count or not all(token.removeprefix(b"-").isdigit() for token in tokens):
            remark = ngettext(
                "The output must be {count} integer and nothing else. Remove any prompt or debugging output, "
                "or send it to standard error.",
                "The output must be {count} integers and nothing else. Remove any prompt or debugging "
                "output, or send it to standard error.",
                count,
            )
        elif len(tokens) < count:
            remark = _("The output must be {count} integers, with a line break between them.")
        else:
            return Ruling(False)
        return Ruling(False, remark.format(count=count), is_slip=True)


def _legal_offers(move: Callable[[Any], Iterable[Puzzle]], case: PuzzleCase) -> Iterator[PuzzleCase]:
    return (PuzzleCase(puzzle) for puzzle in move(case.puzzle) if puzzle.broken_limit() is None)


def _boards(case: PuzzleCase) -> Iterator[Board] | None:
    try:
        case.puzzle.steps()
    except InputError:
        return None
    return case.puzzle.boards()
