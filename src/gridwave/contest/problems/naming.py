"""Find the modelled mistakes whose variants give the program's output on every input that it was run on."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from gridwave.contest.judge.task import Diagnosis
from gridwave.contest.judge.trials import Deadline, Tester, Trial
from gridwave.contest.problems.base import Answer
from gridwave.contest.problems.exam import Exam, Mistake, Random
from gridwave.contest.problems.plan import PuzzleCase
from gridwave.language import _

MAX_DRAWS = 100  # in the search for an input that tells the suspects apart


class _Suspect:
    """The variants of one mistake that share a detail. One that fits is enough, so they are tried in turn."""

    def __init__(self, mistake: Mistake[Any], detail: object) -> None:
        self.mistake, self.detail = mistake, detail
        self._variants = [variant for variant in mistake.variants if variant.detail == detail]
        self._explained = 0  # how many of the trials the first variant is known to fit

    def fits(self, trials: list[Trial]) -> bool:
        while self._variants:
            # The newest first: most variants fail on the shrunk input, and so never meet a large one.
            if all(self._explains(trial) for trial in reversed(trials[self._explained :])):
                self._explained = len(trials)
                return True
            del self._variants[0]
            self._explained = 0
        return False

    def answer(self, case: PuzzleCase) -> Answer:
        return self._variants[0].answer(case.puzzle)

    def _explains(self, trial: Trial) -> bool:
        assert isinstance(trial.case, PuzzleCase)
        run = trial.run
        return run.ended_well and run.output.split() == [b"%d" % one for one in self.answer(trial.case)]


def diagnose(
    exam: Exam[Any],
    tester: Tester,
    evidence: Iterable[PuzzleCase],
    seed: int,
    deadline: Deadline,
    tick: Callable[[], object],
) -> list[Diagnosis]:
    """While any variant still fits, run the program on the `evidence`, then on inputs that divide them."""
    suspects = [
        suspect
        for mistake in exam.mistakes
        for detail in {variant.detail for variant in mistake.variants}
        if (suspect := _Suspect(mistake, detail)).fits(tester.trials)
    ]

    def question(cases: Iterable[PuzzleCase]) -> None:
        for _trial in tester.try_each(cases) if suspects and not deadline.passed else ():
            suspects[:] = [suspect for suspect in suspects if suspect.fits(tester.trials)]
            tick()
            if not suspects or deadline.passed:
                return

    question(evidence)
    for case in _draws(exam, np.random.default_rng([seed, 1])):
        if len({suspect.mistake.name for suspect in suspects}) < 2 or deadline.passed:
            break
        if len({suspect.answer(case) for suspect in suspects}) > 1:
            question([case])

    diagnoses = []
    for mistake in exam.mistakes:
        if details := [suspect.detail for suspect in suspects if suspect.mistake is mistake]:
            detail = f" ({details[0]})" if len(details) == 1 and details[0] else ""
            diagnoses.append(Diagnosis(mistake.name, _(mistake.summary) + detail, _(mistake.hint)))
    return diagnoses


def _draws(exam: Exam[Any], random: Random) -> Iterator[PuzzleCase]:
    for _draw in range(MAX_DRAWS // 2):
        yield PuzzleCase(exam.draw_small(random))
        yield PuzzleCase(exam.draw_medium(random))
