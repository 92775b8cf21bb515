"""Compressed masks and costs, decoded once into a scratch file.

A block needs a small part of each slice that it crosses, and a wave may return to it many times. Decoding
those slices anew for each visit would take far longer than the wave does.
"""

import math
import threading
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from gridwave.formats.kinds.raw import read_box, write_box
from gridwave.formats.lazy import Box, LazyGrid, boxes
from gridwave.grid.options import Progress


class UnpackedCosts(LazyGrid):
    """No-data becomes inf. It lasts as long as `file` is open, and serves this process only."""

    def __init__(self, costs: LazyGrid, file: IO[bytes], progress: Progress | None = None) -> None:
        super().__init__(costs.name, costs.shape, np.promote_types(costs.dtype, np.float32))
        self.file, self.lock = file, threading.Lock()
        for box, cells in costs.parts(progress):
            write_box(file, 0, self.shape, box, np.ma.filled(cells.astype(self.dtype, copy=False), np.inf))
        file.flush()

    def read(self, box: Box) -> NDArray[Any]:
        with self.lock:
            return read_box(self.file, 0, self.shape, self.dtype, box)


class UnpackedMask(LazyGrid):
    """A bit a cell. It lasts as long as `file` is open, and serves this process only."""

    def __init__(self, mask: LazyGrid, file: IO[bytes], progress: Progress | None = None) -> None:
        super().__init__(mask.name, mask.shape, bool)
        self.file, self.lock = file, threading.Lock()
        self.bytes_shape = (*mask.shape[:-1], -(-mask.shape[-1] // 8))
        done = 0
        for box in boxes(mask.shape, (*mask.grain[:-1], math.lcm(mask.grain[-1], 8))):
            cells = mask.read(box)
            write_box(file, 0, self.bytes_shape, _in_bytes(box), np.packbits(cells, axis=-1))
            done += cells.size
            if progress:
                progress(done, self.size)
        file.flush()

    def read(self, box: Box) -> NDArray[Any]:
        with self.lock:
            packed = read_box(self.file, 0, self.bytes_shape, np.dtype(np.uint8), _in_bytes(box))
        skip = box[-1].start % 8
        return np.unpackbits(packed, axis=-1)[..., skip : skip + box[-1].stop - box[-1].start].view(bool)


def _in_bytes(box: Box) -> Box:
    return *box[:-1], slice(box[-1].start // 8, -(-box[-1].stop // 8))
