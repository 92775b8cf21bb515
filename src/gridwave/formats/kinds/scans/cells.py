"""The cells of a scan. All three formats store them one after another, plain or as one compressed stream.

They are not left to nibabel and pynrrd, which may stop before a stream's checksum, and read no box alone.
"""

import bz2
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from zlib_ng import zlib_ng

from gridwave.errors import InputError
from gridwave.formats.kind import Hints, pick
from gridwave.formats.kinds.decoding import decoding
from gridwave.formats.kinds.raw import read_box
from gridwave.formats.lazy import Box, LazyGrid, Shape, box_shape, check_grid, sides
from gridwave.formats.memory import require_memory

Codec: TypeAlias = Literal["raw", "deflate", "bzip2", "text", "hex"]

_PIECE_BYTES = 1 << 22
_BEST_RATIO = {"raw": 1, "hex": 1, "text": 8, "deflate": 1032, "bzip2": 1 << 26}
_GZIP_OR_ZLIB = 47  # the window bits that take either wrapper


class Storage(NamedTuple):
    parts: Sequence[tuple[Path, int]]  # files that each hold an equal share, and where their streams begin
    codec: Codec
    dtype: np.dtype[Any]
    skip: int = 0  # the decoded bytes before the cells; -1 if these are the last


class Scan(LazyGrid):
    """`roles` says of each axis of `stored` whether it is of space, time or channel."""

    def __init__(self, path: Path, storage: Storage, stored: Shape, roles: list[str], hints: Hints) -> None:
        name = str(path)
        check_grid(name, stored, storage.dtype)
        if not 0 < roles.count("space") <= 3 or max(roles.count("time"), roles.count("channel")) > 1:
            raise InputError(
                f"{name}: expected up to 3 axes of space, a time and a channel, found {sides(stored)} cells"
            )
        self.picks: dict[int, int] = {}
        for role, index in (("time", hints.time), ("channel", hints.channel)):
            chosen = pick(name, role, index, stored[roles.index(role)] if role in roles else 1)
            self.picks |= {roles.index(role): chosen} if role in roles else {}
        shape = tuple(side for axis, side in enumerate(stored) if axis not in self.picks)
        self.is_compressed = storage.codec != "raw" or len(storage.parts) > 1
        super().__init__(name, shape, storage.dtype.newbyteorder("="), shape if self.is_compressed else None)
        self.stored, self.slope, self.shift = stored, 1.0, 0.0
        self.files = tuple(file for file, _ in storage.parts if file != path)
        self.storage = storage._replace(parts=[(file.absolute(), start) for file, start in storage.parts])
        self.share, rest = divmod(math.prod(stored) * storage.dtype.itemsize, len(storage.parts))
        if rest:
            raise InputError(f"{name}: {len(storage.parts)} files cannot share {sides(stored)} cells evenly")
        for file, start in storage.parts:
            room = (file.stat().st_size - start) * _BEST_RATIO[storage.codec]
            if room < self.share + max(storage.skip, 0):
                raise InputError(f"{file}: the file is cut short: it is too small for {sides(stored)} cells")

    def rescale(self, slope: float, shift: float) -> None:
        """Let the values be the stored ones times `slope`, plus `shift`."""
        if (slope, shift) != (1, 0):
            self.slope, self.shift, self.dtype = slope, shift, np.result_type(self.dtype, np.float32)

    def read(self, box: Box) -> NDArray[Any]:
        parts = iter(box[::-1])  # from the end, since a slice in space has an axis that is not stored
        picked = {axis: slice(index, index + 1) for axis, index in self.picks.items()}
        key = tuple(picked.get(axis) or next(parts) for axis in reversed(range(len(self.stored))))[::-1]
        with decoding(self.name, "scan"):
            cells = (self._decoded(key) if self.is_compressed else self._plain(key)).reshape(box_shape(box))
        if (self.slope, self.shift) != (1, 0):
            scaled = np.empty(cells.shape, self.dtype)
            with np.errstate(all="ignore"):  # No-data may be the least float, or a signalling NaN.
                for target, source in zip(np.atleast_2d(scaled), np.atleast_2d(cells), strict=True):
                    target[:] = source.astype(np.float64) * self.slope + self.shift
            return scaled
        return cells.astype(self.dtype, copy=False)

    def _plain(self, box: Box) -> NDArray[Any]:
        (path, start), skip = self.storage.parts[0], self.storage.skip
        with path.open("rb") as file:
            offset = start + skip if skip >= 0 else path.stat().st_size - self.share
            return read_box(file, offset, self.stored, self.storage.dtype, box)

    def _decoded(self, box: Box) -> NDArray[Any]:
        """Only the run from the box's first layer to its last is kept, such as one time of many."""
        axis = next((axis for axis, side in enumerate(self.stored) if side > 1), 0)
        layer = math.prod(self.stored[axis + 1 :]) * self.storage.dtype.itemsize
        first, size = box[axis].start * layer, box_shape(box)[axis] * layer
        require_memory(2 * size, f"{self.name}: decoding {sides(self.shape)} cells")
        run = np.empty(size, np.uint8)
        for number, (path, start) in enumerate(self.storage.parts):
            low, high = max(first, number * self.share), min(first + size, (number + 1) * self.share)
            if low < high:
                self._fill(run[low - first : high - first], path, start, low - number * self.share)
        return run.view(self.storage.dtype).reshape(-1, *self.stored[axis + 1 :])[:, *box[axis + 1 :]]

    def _fill(self, target: NDArray[np.uint8], path: Path, start: int, offset: int) -> None:
        """From `offset` in the file's cells. The stream is read to its end, where its checksum is."""
        skip = self.storage.skip
        if skip < 0:
            skip = max(sum(map(len, _pieces(path, start, self.storage))) - self.share, 0)
        at = -skip - offset
        for piece in _pieces(path, start, self.storage):
            wanted = np.frombuffer(piece, np.uint8)[max(-at, 0) : max(len(target) - at, 0)]
            target[max(at, 0) :][: len(wanted)] = wanted
            at += len(piece)
        if at + offset < self.share:
            raise EOFError("it ends before its last cell")


def _pieces(path: Path, start: int, storage: Storage) -> Iterator[bytes]:
    with path.open("rb") as file:
        file.seek(start)
        if storage.codec == "deflate":
            yield from _inflated(file)
        elif storage.codec == "text":
            yield np.array(file.read().replace(b",", b" ").split()).astype(storage.dtype).tobytes()
        elif storage.codec == "hex":
            yield bytes.fromhex(b"".join(file.read().split()).decode())
        else:
            stream = bz2.open(file) if storage.codec == "bzip2" else file  # noqa: SIM115
            while piece := stream.read(_PIECE_BYTES):
                yield piece


def _inflated(file: IO[bytes]) -> Iterator[bytes]:
    """One zlib stream, or the members of a gzip file."""
    stream, data = zlib_ng.decompressobj(_GZIP_OR_ZLIB), b""
    while True:
        data = data or file.read(_PIECE_BYTES // 16)
        yield (piece := stream.decompress(data, _PIECE_BYTES))
        if stream.eof:
            if not (data := stream.unused_data + file.read(2)).startswith(b"\x1f\x8b"):
                return
            stream = zlib_ng.decompressobj(_GZIP_OR_ZLIB)
        elif not data and not piece:
            raise EOFError("its compressed stream has no end")
        else:
            data = stream.unconsumed_tail
