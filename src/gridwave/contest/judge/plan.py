"""The cases of one problem and one seed, in the order in which they are run."""

from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from itertools import tee
from typing import Any, Literal

import numpy as np

from gridwave.contest.problems.base import Answer, Puzzle
from gridwave.contest.problems.exam import Exam, Random, Variant

MAX_DRAWS = 3000  # in the search for an input that shows one variant

Phase = Literal["edge", "sought", "random", "rare", "largest", "extra"]


@dataclass(frozen=True, eq=False)
class Case:
    puzzle: Puzzle
    name: str = ""
    phase: Phase = "extra"

    @cached_property
    def expected(self) -> Answer:
        return self.puzzle.answer()

    def text(self) -> bytes:
        return self.puzzle.text().encode()

    def shows(self, variant: Variant[Any]) -> bool:
        return variant.answer(self.puzzle) != self.expected


def plan(exam: Exam[Any], seed: int) -> list[Case]:
    """Edge cases, small ones, rare ones, middling ones and the largest. No input comes twice."""
    random = np.random.default_rng(seed)

    def named(phase: Phase, puzzles: Iterable[tuple[str, Puzzle]]) -> list[Case]:
        return [Case(puzzle, name, phase) for name, puzzle in puzzles]

    edges = named("edge", exam.edges(random))
    small = sorted((exam.draw_small(random) for _ in range(exam.small_count)), key=exam.complexity)
    medium = sorted((exam.draw_medium(random) for _ in range(exam.medium_count)), key=exam.complexity)
    cases = [
        *edges,
        *_sought(exam, edges, random),
        *named("random", (("small", puzzle) for puzzle in small)),
        *named("rare", exam.rare(random)),
        *named("random", (("medium", puzzle) for puzzle in medium)),
        *named("largest", exam.largest(random)),
    ]
    by_text: dict[bytes, Case] = {}
    for case in cases:
        by_text.setdefault(case.text(), case)
    return list(by_text.values())


def _sought(exam: Exam[Any], edges: list[Case], random: Random) -> list[Case]:
    """Small cases that between them show every variant that the edge cases let through."""
    draws = (Case(exam.draw_small(random)) for _ in range(MAX_DRAWS))
    pool: Iterator[Case] = tee(draws, 1)[0]  # each copy starts from the first draw
    found: list[Case] = []
    for mistake in exam.mistakes:
        for variant in () if mistake.constructed else mistake.variants:
            if any(case.shows(variant) for case in (*reversed(found), *edges)):
                continue
            if showing := next((case for case in copy(pool) if case.shows(variant)), None):
                found.append(Case(showing.puzzle, f"against-{mistake.name}", "sought"))
    return found
