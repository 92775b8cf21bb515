"""The pages of a TIFF file as one array, read a box at a time."""

import math
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tifffile import TIFF, TiffFile, TiffFrame, TiffPage

from gridwave.errors import InputError, require_extra
from gridwave.formats.kinds.decoding import decoding
from gridwave.formats.lazy import Box, LazyGrid, Shape, box_shape, check_grid, sides
from gridwave.formats.memory import require_memory

# A small strip of one value may shrink without bound. A huge one that shrinks this far is a false claim.
_MODEST_BYTES = 1 << 28
_BEST_RATIO = 1 << 16
_PAGE_BYTES = 1 << 26  # a page up to this size is best decoded whole, since each strip of a box costs a call
_VALUE_BYTES = {code: struct.calcsize(f"<{form}") for code, form in TIFF.DATA_FORMATS.items()}


def check_chain(path: Path) -> None:
    """Each page has tags, and the place of the next. tifffile goes on without those that lie past the end of
    the file, and may follow a loop for ever."""
    with path.open("rb") as file:
        size, head = path.stat().st_size, file.read(16)
        order, is_big = "<" if head.startswith(b"II") else ">", b"+" in head[2:4]
        count, tag, link = (
            struct.Struct(order + form) for form in (("Q", "HHQQ", "Q") if is_big else ("H", "HHII", "I"))
        )

        def take(place: int, length: int) -> bytes:
            if place + length > size:
                raise InputError(f"{path}: the TIFF file is cut short or damaged (it points past its end)")
            file.seek(place)
            return file.read(length)

        (place,), seen = link.unpack(take(link.size, link.size)), set()
        while place:
            if place in seen:
                raise InputError(f"{path}: the TIFF file is cut short or damaged (its pages form a loop)")
            seen.add(place)
            length = count.unpack(take(place, count.size))[0] * tag.size
            tags = take(place + count.size, length + link.size)
            for _, form, values, start in tag.iter_unpack(tags[:length]):
                if (stored := values * _VALUE_BYTES.get(form, 0)) > link.size:
                    take(start + stored, 0)
            (place,) = link.unpack(tags[length:])


class Pages(LazyGrid):
    """The axes that count pages, then tifffile's five of a page: plane, depth, row, column and sample."""

    is_compressed = True

    def __init__(self, path: Path, pages: Sequence[TiffPage | TiffFrame], counts: Shape) -> None:
        first = pages[0].keyframe
        if first is None or first.dtype is None:
            raise InputError(f"{path}: its pixels are of a type that tifffile does not read")
        self.segment = _segment_shape(first)
        grain = (1,) * len(counts) + (first.shaped if first.nbytes <= _PAGE_BYTES else self.segment)
        super().__init__(str(path), counts + first.shaped, first.dtype, grain)
        check_grid(self.name, self.shape, self.dtype)
        self.path = path.absolute()
        self.offsets = np.reshape([page.offset for page in pages], counts)
        size, segment = path.stat().st_size, math.prod(self.segment) * self.dtype.itemsize
        least = segment // _BEST_RATIO if segment > _MODEST_BYTES else 0
        for number, page in enumerate(pages, 1):
            ends = map(sum, zip(page.dataoffsets, page.databytecounts, strict=True))
            too_few = len(page.dataoffsets) < math.prod(first.chunked)
            if max(ends) > size or too_few or 0 < page.databytecounts[0] < least:
                raise InputError(f"{path}: the file is cut short: page {number} lacks some of its pixels")

    def read(self, box: Box) -> NDArray[Any]:
        segment = self.segment
        need = 2 * math.prod(segment) * self.dtype.itemsize
        require_memory(need, f"{self.name}: decoding {sides(segment[2:4])} pixels at once")
        cells = np.empty(box_shape(box), self.dtype)
        with decoding(self.name, "TIFF file"), TiffFile(self.path, _multifile=False) as file:
            for index, offset in np.ndenumerate(self.offsets[box[:-5]]):
                file.filehandle.seek(int(offset))
                cells[index] = self._read_page(TiffPage(file, index=0), box[-5:])
        return cells

    def _read_page(self, page: TiffPage, box: Box) -> NDArray[Any]:
        if page.shaped != self.shape[-5:] or page.dtype != self.dtype:
            raise InputError(
                f"{self.name}: its pages differ: expected {sides(self.shape[-3:-1])} pixels of {self.dtype}, "
                f"found {sides(page.shaped[2:4])} of {page.dtype}"
            )
        if page.nbytes <= _PAGE_BYTES and page.size <= 4 * math.prod(box_shape(box)):
            return page.asarray(squeeze=False)[box]
        require_extra("images", "reading a part of a TIFF page", "zarr")
        import zarr

        key = tuple(part for axis, part in enumerate(box) if page.shaped[axis] > 1 or axis in (2, 3))
        with page.aszarr(fillvalue=page.nodata) as store:
            return np.reshape(zarr.open_array(store, mode="r", zarr_format=2)[key], box_shape(box))


def _segment_shape(page: TiffPage) -> Shape:
    """The shape of a tile or a strip, on a page's five axes."""
    if page.is_tiled:
        return 1, page.tiledepth, page.tilelength, page.tilewidth, page.shaped[4]
    return 1, 1, page.rowsperstrip, page.imagewidth, page.shaped[4]
