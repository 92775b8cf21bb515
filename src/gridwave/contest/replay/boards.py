"""The scene of any printed boards: those of one run, or the right ones beside a program's."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count
from typing import Any

import numpy as np

from gridwave.contest.judge.printout import MAIN, Rows, Step, check_size
from gridwave.contest.problems.scenes import MAX_WAVE_CELLS
from gridwave.language import _

MAX_PARTS = 24
MAX_WORD = 24  # characters shown of a cell


def scene(runs: Sequence[Sequence[Step]]) -> dict[str, Any]:
    """A cell is an index into `words`, and a board that is printed twice is stored once.

    The first run says which parts there are.
    """
    numbers, timed = _aligned(runs)
    words: dict[str, int] = defaultdict(count().__next__)
    boards: dict[tuple[tuple[int, ...], ...], int] = defaultdict(count().__next__)

    def stored(rows: Rows) -> int:
        return boards[tuple(tuple(map(words.__getitem__, row)) for row in rows)]

    printed = [
        [{part: stored(rows) for part, rows in step.parts().items()} if step else {} for step in run]
        for run in timed
    ]
    parts = sorted(dict.fromkeys(chain(*printed[0])), key=lambda part: part != MAIN)
    check_size(_("named parts"), len(parts), MAX_PARTS)
    # The index of each part's board, in each run, at each time; -1 where there is none.
    table = np.array([[[step.get(part, -1) for step in run] for run in printed] for part in parts], np.int32)
    sizes = np.array([*((len(rows), max(map(len, rows), default=0)) for rows in boards), (0, 0)])
    shapes = sizes[table].max(axis=(1, 2)).clip(1).tolist()
    check_size(_("cells in one board"), max(rows * columns for rows, columns in shapes), MAX_WAVE_CELLS)
    return {
        "kind": "boards",
        "numbers": np.array(numbers),
        "runs": len(runs),
        "parts": [{"name": part, "shape": shape} for part, shape in zip(parts, shapes, strict=True)],
        "words": [word if len(word) <= MAX_WORD else f"{word[:MAX_WORD]}…" for word in words],
        "table": table,
        "heights": sizes[:-1, 0],
        "widths": np.fromiter(map(len, chain(*boards)), np.int32),
        "cells": np.fromiter(chain.from_iterable(chain(*boards)), np.int32),
    }


def _aligned(runs: Sequence[Sequence[Step]]) -> tuple[list[int], Sequence[Sequence[Step | None]]]:
    """The number of the step at each time, and each run's step then. A lone run may repeat a number."""
    if len(runs) == 1:
        return [step.number for step in runs[0]], runs
    by_number = [{step.number: step for step in run} for run in runs]
    numbers = sorted(set(chain(*by_number)))
    return numbers, [list(map(run.get, numbers)) for run in by_number]
