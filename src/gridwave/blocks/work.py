"""What an unfinished field keeps beside its chunks, so that tasks share it through the store.

`masks` and `rims` are Zarr arrays with one row, which is one chunk, for each block. A row exists only once
the wave has entered its block. `owner` names the run that may write.
"""

import math
import os

import numpy as np
from numpy.typing import DTypeLike, NDArray
from zarr.storage import StorePath

from gridwave.blocks.chunks import Chunks
from gridwave.blocks.layout import Layout
from gridwave.blocks.rims import BLOCKED, Steps, rim_length
from gridwave.blocks.stores import get, put
from gridwave.errors import InputError
from gridwave.grid.arrays import Mask

FOLDER = "gridwave-work"
LEVEL = -100  # of Zstandard: these rows are short-lived, so speed counts for more than size


class Work:
    """One run's access to the working arrays. Creating it takes them over from any earlier run."""

    def __init__(self, place: StorePath, layout: Layout) -> None:
        self._place, self._layout = place / FOLDER, layout
        self._owner = os.urandom(16).hex().encode()
        self._plane = -(-math.prod(layout.chunks) // 8)
        self.dtype = np.dtype(np.int32 if math.prod(layout.shape) < 2**31 else np.int64)
        put(self._place, "owner", self._owner)
        self._masks = self._rows("masks", 2 * self._plane, np.uint8, 0)
        self._rims = self._rows("rims", rim_length(layout), self.dtype, BLOCKED)

    def _rows(self, name: str, length: int, dtype: DTypeLike, fill: int) -> Chunks:
        shape = self._layout.blocks, length
        rows = Chunks(self._place / name, shape, (1, length), np.dtype(dtype), fill, LEVEL, ".")
        rows.create()
        return rows

    def write_rim(self, block: int, rim: Steps) -> None:
        self._rims[block, 0] = rim.reshape(1, -1)

    def read_rim(self, block: int) -> Steps:
        """The rim of a block that the wave has not entered is all `BLOCKED`."""
        return self._rims[block, 0].reshape(-1)

    def check_owner(self) -> None:
        found = get(self._place, "owner")
        if found is None:
            raise InputError(
                f"{self._place} is gone, or out of a worker's reach: every worker must see the output "
                "at this path, and no other run may use it"
            )
        if found != self._owner:
            raise InputError(f"{self._place}: another run has taken over this field")

    def write_masks(self, block: int, passable: Mask, sources: Mask | None) -> None:
        planes = np.zeros((2, self._plane), np.uint8)
        for plane, mask in zip(planes, (passable, sources), strict=True):
            if mask is not None:
                plane[: -(-mask.size // 8)] = np.packbits(mask)
        self._masks[block, 0] = planes.reshape(1, -1)

    def read_masks(self, block: int) -> tuple[Mask, Mask | None]:
        """The passable cells of a block, and its sources, or None where it has none."""
        passable, sources = self._masks[block, 0].reshape(2, -1)
        extent = self._layout.extent(block)

        def unpack(plane: NDArray[np.uint8]) -> Mask:
            return np.unpackbits(plane, count=math.prod(extent)).view(bool).reshape(extent)

        return unpack(passable), unpack(sources) if sources.any() else None
