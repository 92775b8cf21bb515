"""Make a failing input simpler, while it stays legal and keeps its verdict: greedy delta debugging."""

from collections.abc import Callable, Iterable, Iterator
from hashlib import blake2b
from itertools import islice

from gridwave.contest.judge.task import Case
from gridwave.contest.judge.trials import Deadline, Tester, Trial

# A fault that needs a large input would otherwise be offered thousands of large ones.
MAX_BYTES = 48 * 2**20
MAX_TRIES = 2000


class Shrinker:
    """Each success lowers the size, so shrinking ends. `tick` is called at each step of the work."""

    def __init__(
        self, tester: Tester, failure: Trial, deadline: Deadline, tick: Callable[[], object]
    ) -> None:
        self._tester, self._deadline, self._tick = tester, deadline, tick
        self._shrinking = tester.task.shrinking
        self.best = failure
        self._tried: set[bytes] = set()
        self._illegal: set[bytes] = set()
        self._bytes = 0

    @property
    def gave_up(self) -> bool:
        return self._deadline.passed or len(self._tried) >= MAX_TRIES or self._bytes >= MAX_BYTES

    def shrink(self) -> Trial:
        """Make each move in turn, until a round of them all gains nothing."""
        before = None
        while self.best is not before:
            before = self.best
            for move in self._shrinking.moves:
                place: int | None = 0
                while place is not None and not self.gave_up:
                    place = self._advance(move, place)
        return self.best

    def _advance(self, move: Callable[[Case], Iterable[Case]], start: int) -> int | None:
        """Take the move's first offer from `start` on that still fails, and give its place.

        The next search starts there, because the earlier offers are much like ones that have just passed.
        """
        places: dict[bytes, int] = {}

        def fresh_cases() -> Iterator[Case]:
            to_beat = self._shrinking.size(self.best.case)
            for place, case in islice(enumerate(move(self.best.case)), start, None):
                if self._deadline.passed:
                    return
                if self._shrinking.size(case) < to_beat and self._is_new(digest := _digest(case), places):
                    self._tick()
                    if self._shrinking.is_legal(case):
                        places[digest] = place
                        yield case
                    else:
                        self._illegal.add(digest)

        for trial in self._tester.try_each(fresh_cases()):
            self._tried.add(digest := _digest(trial.case))
            self._bytes += len(trial.case.text)
            if trial.verdict == self.best.verdict:
                self.best = trial
                return places[digest]
            if self.gave_up:
                break
        return None

    def _is_new(self, digest: bytes, offered: dict[bytes, int]) -> bool:
        return not (digest in offered or digest in self._tried or digest in self._illegal)


def _digest(case: Case) -> bytes:
    return blake2b(case.text).digest()
