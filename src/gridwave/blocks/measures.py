"""What a run must know of its type of field. `steps.py` and `times.py` hold all that tells the two apart."""

from typing import Any, ClassVar, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from gridwave.blocks.ground import Ground
from gridwave.blocks.layout import Moves
from gridwave.blocks.rims import Values
from gridwave.errors import InputError
from gridwave.formats.lazy import Box, Shape
from gridwave.grid.arrays import Cell


class TooFarError(InputError):
    """A final value does not fit the field's type."""


class Entries(NamedTuple):
    """Flat cells where a wave enters, and when."""

    cells: NDArray[np.int64]
    values: Values


class Wave(Protocol):
    field: NDArray[Any]

    def lower(self, entries: Entries) -> bool:
        """Let more cells enter. False if a new wave would be quicker, and this one is then spoilt."""
        ...


class Measure(Protocol):
    format: ClassVar[int]  # the version of its stored fields
    fill: ClassVar[float]  # of the stored field
    is_repaired_quickly: ClassVar[bool]  # even a wide wave, which makes every window worth keeping

    @property
    def dtype(self) -> np.dtype[Any]:
        """That of the stored field."""
        ...

    @property
    def working_type(self) -> np.dtype[Any]:
        """That of rims and windows, which holds any upper bound."""
        ...

    def parameters(self) -> dict[str, Any]:
        """What the stored field records, beside the moves."""
        ...

    def among(self, passable: int) -> Self:
        """The same measure, on a grid of which so many cells are passable."""
        ...

    def solve(
        self, ground: Ground, moves: Moves, corner: Shape, entries: Entries, known: tuple[Box, Values] | None
    ) -> Wave:
        """A wave on a window that starts at `corner`. It may take over a `known` part of an earlier one."""
        ...

    def values(self, part: NDArray[Any]) -> Values:
        """A part of a wave's field, with `UNREACHED` for each cell that has no value."""
        ...

    def stored(self, part: NDArray[Any], farthest: Cell, value: float) -> NDArray[Any]:
        """A part of a wave's field, to be stored. Its largest `value` must fit."""
        ...
