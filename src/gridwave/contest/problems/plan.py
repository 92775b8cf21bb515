"""The cases of one problem and one seed, in the order in which they are run."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gridwave.contest.judge.task import Phase
from gridwave.contest.problems.base import Answer, Puzzle, format_answer
from gridwave.contest.problems.exam import Exam

SMALL_BYTES = 4096


@dataclass(frozen=True, eq=False)
class PuzzleCase:
    puzzle: Puzzle
    name: str = ""
    phase: Phase = "offer"

    @cached_property
    def answer(self) -> Answer:
        return self.puzzle.answer()

    @cached_property
    def text(self) -> bytes:
        return self.puzzle.text().encode()

    @property
    def expected(self) -> bytes:
        return format_answer(self.answer).encode()


def plan(exam: Exam[Any], example: Puzzle, seed: int) -> list[PuzzleCase]:
    """The few that catch every known mistake, edge cases, small ones, rare ones, middling ones, the largest.

    The large ones among those few wait, so that a plain fault is met on an input that is soon shrunk.
    """
    random = np.random.default_rng(seed)

    def named(phase: Phase, puzzles: Iterable[tuple[str, Puzzle]]) -> list[PuzzleCase]:
        return [PuzzleCase(puzzle, name, phase) for name, puzzle in puzzles]

    essential = named("essential", exam.first(random))
    edges = named("fixed", exam.edges(random))
    small = sorted((exam.draw_small(random) for _ in range(exam.small_count)), key=exam.complexity)
    medium = sorted((exam.draw_medium(random) for _ in range(exam.medium_count)), key=exam.complexity)
    cases = [
        *(case for case in essential if len(case.text) <= SMALL_BYTES),
        PuzzleCase(example, "example", "sample"),
        *edges,
        *named("random", (("small", puzzle) for puzzle in small)),
        *named("fixed", exam.rare(random)),
        *named("random", (("medium", puzzle) for puzzle in medium)),
        *(case for case in essential if len(case.text) > SMALL_BYTES),
        *named("largest", exam.largest(random)),
    ]
    # Where one input comes twice, it is kept as the case that always runs.
    by_text = {case.text: case for case in reversed(cases)}
    by_text |= {case.text: case for case in cases if case.phase in ("essential", "sample")}
    return [case for case in cases if by_text[case.text] is case]
