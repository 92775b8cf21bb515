"""Make a failing input simpler, while it stays legal and keeps its verdict."""

from collections.abc import Callable, Iterable, Iterator
from hashlib import blake2b
from itertools import islice
from typing import Any

from gridwave.contest.judge.plan import Case
from gridwave.contest.judge.trials import Deadline, Tester, Trial
from gridwave.contest.problems.base import Puzzle
from gridwave.contest.problems.exam import Exam

# A fault that needs a large input would otherwise be offered thousands of large ones.
MAX_BYTES = 48 * 2**20
MAX_TRIES = 2000


class Shrinker:
    """Each success lowers the exam's complexity, which is a tuple of counts, so shrinking ends."""

    def __init__(self, exam: Exam[Any], tester: Tester, failure: Trial, deadline: Deadline) -> None:
        self._exam, self._tester, self._deadline = exam, tester, deadline
        self.best = failure
        self._tried: set[bytes] = set()
        self._bytes = 0

    @property
    def gave_up(self) -> bool:
        return self._deadline.passed or len(self._tried) >= MAX_TRIES or self._bytes >= MAX_BYTES

    def shrink(self, tick: Callable[[], object]) -> Trial:
        """Make each move in turn, until a round of them all gains nothing."""
        before = None
        while self.best is not before:
            before = self.best
            for move in self._exam.moves:
                place: int | None = 0
                while place is not None and not self.gave_up:
                    place = self._advance(move, place, tick)
        return self.best

    def _advance(
        self, move: Callable[[Any], Iterable[Puzzle]], start: int, tick: Callable[[], object]
    ) -> int | None:
        """Take the move's first offer from `start` on that still fails, and give its place.

        The next search starts there, because the earlier offers are much like ones that have just passed.
        """
        offers: dict[Case, tuple[int, bytes, int]] = {}

        def fresh_cases() -> Iterator[Case]:
            to_beat = self._exam.complexity(self.best.case.puzzle)
            offered = set(self._tried)
            for place, puzzle in islice(enumerate(move(self.best.case.puzzle)), start, None):
                if puzzle.broken_limit() is None and self._exam.complexity(puzzle) < to_beat:
                    text = (case := Case(puzzle)).text()
                    if (digest := blake2b(text).digest()) not in offered:
                        offered.add(digest)
                        offers[case] = place, digest, len(text)
                        yield case

        for trial in self._tester.try_each(fresh_cases()):
            place, digest, size = offers[trial.case]
            self._tried.add(digest)
            self._bytes += size
            tick()
            if trial.verdict == self.best.verdict:
                self.best = trial
                return place
            if self.gave_up:
                break
        return None
