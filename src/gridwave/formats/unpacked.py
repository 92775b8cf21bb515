"""Compressed grids, decoded once into a scratch file.

A block needs a small part of each slice that it crosses. Decoding those slices anew for each block would take
far longer than the wave does.
"""

import math
import threading
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from gridwave.formats.kinds.raw import read_box, write_box
from gridwave.formats.lazy import Box, LazyGrid, boxes


class UnpackedNumbers(LazyGrid):
    """The values, and then any mask. It lasts as long as `file` is open, and serves this process only."""

    def __init__(self, grid: LazyGrid, file: IO[bytes]) -> None:
        super().__init__(grid.name, grid.shape, grid.dtype)
        self.file, self.lock, self.is_masked = file, threading.Lock(), grid.is_masked
        self.mask_start = self.size * self.dtype.itemsize
        for box, cells in grid.parts():
            write_box(file, 0, self.shape, box, np.asarray(cells, self.dtype))
            if self.is_masked:
                write_box(file, self.mask_start, self.shape, box, np.ma.getmaskarray(cells))
        file.flush()

    def read(self, box: Box) -> NDArray[Any]:
        with self.lock:
            cells = read_box(self.file, 0, self.shape, self.dtype, box)
            if not self.is_masked:
                return cells
            return np.ma.masked_array(
                cells, read_box(self.file, self.mask_start, self.shape, np.dtype(bool), box)
            )


class UnpackedMask(LazyGrid):
    """A bit a cell. It lasts as long as `file` is open, and serves this process only."""

    def __init__(self, mask: LazyGrid, file: IO[bytes]) -> None:
        super().__init__(mask.name, mask.shape, bool)
        self.file, self.lock = file, threading.Lock()
        self.bytes_shape = (*mask.shape[:-1], -(-mask.shape[-1] // 8))
        for box in boxes(mask.shape, (*mask.grain[:-1], math.lcm(mask.grain[-1], 8))):
            write_box(file, 0, self.bytes_shape, _in_bytes(box), np.packbits(mask.read(box), axis=-1))
        file.flush()

    def read(self, box: Box) -> NDArray[Any]:
        with self.lock:
            packed = read_box(self.file, 0, self.bytes_shape, np.dtype(np.uint8), _in_bytes(box))
        skip = box[-1].start % 8
        return np.unpackbits(packed, axis=-1)[..., skip : skip + box[-1].stop - box[-1].start].view(bool)


def _in_bytes(box: Box) -> Box:
    return *box[:-1], slice(box[-1].start // 8, -(-box[-1].stop // 8))
