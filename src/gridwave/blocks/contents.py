"""What blocks hold: the input's layers and sources, and the arrivals of the wave."""

import hashlib
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.arrays import Mask

Change: TypeAlias = Callable[[NDArray[Any]], NDArray[Any]]


class Layers(NamedTuple):
    """The input at some cells: those of a block, of its rim, or of a window. Blocked cells hold zeros."""

    passable: Mask  # less the cells that are masked, or whose cost is inf
    cost: NDArray[Any] | None
    elevation: NDArray[Any] | None

    def map(self, change: Change) -> "Layers":
        return Layers(
            change(self.passable), *(None if layer is None else change(layer) for layer in self[1:])
        )


class Contents(NamedTuple):
    """One block of the input."""

    layers: Layers
    sources: Mask | None  # None where there is none
    labels: NDArray[Any] | None  # of the sources in C order, if labels are wanted


class Arrivals(NamedTuple):
    """When the wave reached some cells, and from where.

    Values are floats or unsigned integers, and a cell that is blocked or not reached has the largest one.
    """

    values: NDArray[Any]
    ranks: NDArray[np.uint32] | None  # of the sources' labels
    fronts: NDArray[np.void] | None = None  # at any angle; as raw bytes, so that a cell has one item

    def map(self, change: Change) -> "Arrivals":
        return Arrivals(change(self.values), *(None if part is None else change(part) for part in self[1:]))

    def reached(self) -> Mask:
        return self.values < (np.inf if self.values.dtype.kind == "f" else np.iinfo(self.values.dtype).max)

    def span(self) -> float:
        """From the least value that is reached to the greatest."""
        values = self.values[self.reached()]
        return float(np.ptp(values)) if values.size else 0

    def beats(self, other: "Arrivals | None") -> Mask:
        """The cells that have a lower value, or the same value and a lower rank."""
        if other is None:
            return self.reached()
        better: Mask = self.values < other.values
        if self.ranks is not None and other.ranks is not None:
            better |= (self.values == other.values) & (self.ranks < other.ranks) & self.reached()
        return better

    def least(self, other: "Arrivals") -> "Arrivals":
        """Each cell from whichever of the two reaches it first."""
        better = self.beats(other)
        parts: list[Any] = [
            a if a is None or b is None else np.where(better, a, b) for a, b in zip(self, other, strict=True)
        ]
        return Arrivals(*parts)


def digest(*arrays: NDArray[Any] | None) -> int:
    """The first 8 bytes of their SHA-256, or 0 if there is no array. Booleans count as bits."""
    given = [np.packbits(array) if array.dtype == bool else array for array in arrays if array is not None]
    found = hashlib.sha256()
    for array in given:
        found.update(array.data)
    return int.from_bytes(found.digest()[:8], "little") if given else 0
