"""Places, such as sources and goals: points, lines and polygons with names. `reading` finds them in files."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.geometry import Geometry

if TYPE_CHECKING:
    from pathlib import Path


class Place(NamedTuple):
    """A place on a grid."""

    # A row a cell. A point has one, which may be outside the grid. A line or polygon has those inside.
    cells: NDArray[np.int64]
    point: tuple[float, ...] | None  # in the grid's own world, or its indices; None for a line or polygon
    in_world: bool
    name: str | None
    label: int | None  # the name as a number, if all the names are whole numbers from 1 up
    where: str  # such as "clinics.csv: line 3"
    shares_name: bool = False  # others of its name are the same source, and not its namesakes by chance

    @property
    def identity(self) -> str:
        """What the places of one file that are one source have in common. It is empty outside a file."""
        return f"named {self.name}" if self.name and self.shares_name else self.where


class Places(ABC):
    """The points, lines and polygons of a file, from `read_places`. They know no grid."""

    names: tuple[str, ...] | None  # one for each, or None if the file gives none
    files: "tuple[Path, ...]"  # the paths that were read

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def on(self, shape: tuple[int, ...], geometry: Geometry | None) -> list[Place]:
        """Each place on a grid of this shape, converted to the grid's reference system."""
