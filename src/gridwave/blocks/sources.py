"""The sources of a wave, in the forms that need no array of the grid's size."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Face:
    """Every passable cell whose coordinate on `axis` is `index`."""

    axis: int
    index: int


@dataclass(frozen=True)
class Labels:
    """Every passable cell that is not 0 in a grid of integers, with that label."""

    grid: Any


@dataclass(frozen=True)
class Labelled:
    """A face or a mask with one label, or coordinates with one for all or for each.

    Without this, a face and a mask have label 1, and coordinates count from 1.
    """

    part: Any
    label: Any


@dataclass(frozen=True)
class Several:
    """The sources of all `parts`, each of which is one of the above, a mask or coordinates."""

    parts: Sequence[Any]
