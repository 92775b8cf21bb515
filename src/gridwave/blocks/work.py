"""What an unfinished field keeps beside its chunks, so that tasks share it through the store.

`masks` and `rims` are Zarr arrays with one row, which is one chunk, for each block. A row exists only once
the wave has entered its block. A row of `masks` is the bits of the passable cells, those of the sources, and
then the bytes of any costs, so that no block is ever found with the one and without the other.
`owner` names the run that may write.
"""

import math
import os
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from zarr.storage import StorePath

from gridwave.blocks.chunks import Chunks
from gridwave.blocks.ground import Contents, Ground
from gridwave.blocks.layout import Layout
from gridwave.blocks.rims import BLOCKED, Rim, rim_length
from gridwave.blocks.stores import get, put
from gridwave.errors import StorageError
from gridwave.grid.arrays import Mask

FOLDER = "gridwave-work"
LEVEL = -100  # of Zstandard: these rows are short-lived, so speed counts for more than size


class Work:
    """One run's access to the working arrays. Creating it takes them over from any earlier run."""

    def __init__(
        self, place: StorePath, layout: Layout, rim_type: np.dtype[Any], cost_type: np.dtype[Any] | None
    ) -> None:
        self._place, self._layout = place / FOLDER, layout
        self.owner = os.urandom(16).hex().encode()
        self._cost_type = None if cost_type is None else cost_type.newbyteorder("<")
        cells = math.prod(layout.chunks)
        self._plane = -(-cells // 8)
        cost_bytes = 0 if cost_type is None else cells * cost_type.itemsize
        self._rim_rows = 1 if cost_type is None else 2
        put(self._place, "owner", self.owner)
        self._masks = self._rows("masks", 2 * self._plane + cost_bytes, np.uint8, 0)
        self._rims = self._rows("rims", self._rim_rows * rim_length(layout), rim_type, BLOCKED)

    def _rows(self, name: str, length: int, dtype: DTypeLike, fill: int) -> Chunks:
        shape = self._layout.blocks, length
        rows = Chunks(self._place / name, shape, (1, length), np.dtype(dtype), fill, LEVEL, ".")
        rows.create()
        return rows

    def check_owner(self) -> None:
        found = get(self._place, "owner")
        if found is None:
            raise StorageError(
                f"{self._place} is gone, or out of a worker's reach: every worker must see the output "
                "at this path, and no other run may use it"
            )
        if found != self.owner:
            raise StorageError(f"{self._place}: another run has taken over this field")

    def write_rim(self, block: int, rim: Rim) -> None:
        self._rims[block, 0] = rim.reshape(1, -1)

    def read_rim(self, block: int) -> Rim | None:
        """None for a block that the wave has not entered."""
        row = self._rims.get((block, 0))
        return None if row is None else row.reshape(self._rim_rows, -1)

    def write_contents(self, block: int, contents: Contents) -> None:
        (passable, cost), sources = contents
        row = np.zeros(self._masks.chunks, np.uint8)
        for part, mask in zip(self._parts(row), (passable, sources), strict=False):
            if mask is not None:
                part[: -(-mask.size // 8)] = np.packbits(mask)
        if cost is not None and self._cost_type is not None:
            self._parts(row)[2].view(self._cost_type)[: cost.size] = cost.reshape(-1)
        self._masks[block, 0] = row

    def read_contents(self, block: int) -> Contents:
        """All is blocked in a block whose row the store has lost."""
        row = self._masks.get((block, 0))
        passable, sources, costs = self._parts(np.zeros(self._masks.chunks, np.uint8) if row is None else row)
        extent = self._layout.extent(block)
        cells = math.prod(extent)

        def unpack(plane: NDArray[np.uint8]) -> Mask:
            return np.unpackbits(plane, count=cells).view(bool).reshape(extent)

        cost = None if self._cost_type is None else costs.view(self._cost_type)[:cells].reshape(extent)
        return Contents(Ground(unpack(passable), cost), unpack(sources) if sources.any() else None)

    def _parts(self, row: NDArray[np.uint8]) -> list[NDArray[np.uint8]]:
        return np.split(row[0], [self._plane, 2 * self._plane])
