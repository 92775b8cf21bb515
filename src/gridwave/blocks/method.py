"""What a run must know of its kind of field. `steps.py`, `times.py` and `marching.py` each hold one."""

from typing import Any, ClassVar, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from gridwave.blocks.contents import Arrivals, Layers
from gridwave.blocks.layout import Reach
from gridwave.errors import InputError
from gridwave.formats.lazy import Shape
from gridwave.methods.terrain import Terrain


class TooFarError(InputError):
    """A final value does not fit the field's type."""


class Seeds(NamedTuple):
    """Distinct flat cells at which the wave enters a window, and how it arrives there."""

    cells: NDArray[np.int64]
    arrivals: Arrivals


class Frame(NamedTuple):
    """Where a window lies."""

    corner: Shape
    periodic: tuple[bool, ...]  # the axes that wrap inside it
    whole: Shape  # of the grid


class Solver(Protocol):
    """The wave in one window."""

    terrain: Terrain
    found: Arrivals  # in the window's shape, with the kernel's own values, which `Method.values` reads

    def solve(self, seeds: Seeds) -> None:
        """Start afresh from all the seeds."""

    def repair(self, seeds: Seeds) -> bool:
        """Take in more seeds, at the cost of what changes. False if `solve` must be called instead."""


class Method(Protocol):
    fill: ClassVar[float]  # of the stored field
    is_exact: ClassVar[bool]  # whether every order of visits gives the same field, to the last bit
    is_repaired_quickly: ClassVar[bool]  # even when much changes, which makes every window worth keeping

    @property
    def dtype(self) -> np.dtype[Any]:
        """That of the stored field."""

    @property
    def working_type(self) -> np.dtype[Any]:
        """That of the values in rims, which holds any upper bound."""

    @property
    def reach(self) -> Reach: ...

    def parameters(self) -> dict[str, Any]:
        """What the stored field records of it."""

    def digests(self, layers: Layers, frame: Frame) -> dict[str, int]:
        """What identifies, in one block, the arguments that `parameters` cannot state."""

    def among(self, passable: int) -> Self:
        """The same method, on a grid of which so many cells are passable."""

    def solver(self, layers: Layers, frame: Frame) -> Solver: ...

    def values(self, part: NDArray[Any]) -> NDArray[Any]:
        """A part of a solver's field, as `Arrivals` holds it."""

    def stored(self, values: NDArray[Any], corner: Shape) -> NDArray[Any]:
        """A block's values as the field holds them, or a `TooFarError`."""
