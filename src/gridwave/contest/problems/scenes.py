"""What a replay page needs of a problem. A folder's `scene.py` computes it, and the page only draws it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic

import numpy as np
from numpy.typing import NDArray

from gridwave.contest.problems.base import Answer, AnyPuzzle
from gridwave.errors import InputError
from gridwave.language import _

MAX_WAVE_CELLS = 4_000_000


@dataclass(frozen=True, eq=False)
class Scene:
    """One puzzle, worked out for every time.

    `data` holds JSON values and integer arrays, as `replay/web/types.d.ts` describes them.
    """

    answer: Answer
    data: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Stage(Generic[AnyPuzzle]):
    """What `make` gives in a folder's `scene.py`."""

    title: str
    rules: str
    scene: Callable[[AnyPuzzle], Scene]
    meanings: Callable[[Answer], tuple[str, ...]]  # the words that follow each number of any answer


def check_size(things: str, found: int, most: int) -> None:
    if found > most:
        raise InputError(
            _(
                "too large to replay: found {found:,} {things}, expected at most {most:,} "
                "(gridwave solve can still answer it)"
            ).format(found=found, things=things, most=most)
        )


def wave_data(
    kind: str,
    axes: Sequence[str],
    filled: NDArray[np.bool_],
    times: NDArray[np.int32],
    parents: NDArray[np.int8] | None = None,
) -> dict[str, Any]:
    """A wave in which each cell changes once, at its time, or never if that is -1."""
    changed = np.bincount(times[filled & (times >= 0)], minlength=1)
    return {
        "kind": kind,
        "shape": times.shape,
        "axes": axes,
        "filled": filled,
        "times": times,
        "parents": parents,
        "changed": changed,
        "remaining": np.count_nonzero(filled) - changed.cumsum(),
    }
