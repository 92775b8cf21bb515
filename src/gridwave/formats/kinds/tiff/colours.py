"""The stored samples of a TIFF file as the picture that a viewer shows. Each page says for itself how."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC, TiffPage

from gridwave.errors import InputError
from gridwave.formats.colours import as_colours, colour_type
from gridwave.formats.lazy import Box, LazyGrid, View, box_shape


def check_alike(path: Path, number: int, page: TiffPage, first: TiffPage) -> None:
    """Pages of one sample may differ in palette or in which end is white. Other differences are refused."""

    def words(page: TiffPage) -> str:
        if page.samplesperpixel == 1:
            return f"{page.bitspersample} bits a pixel"
        kinds = [page.photometric, *page.extrasamples]
        return f"{page.bitspersample}-bit {' and '.join(getattr(kind, 'name', str(kind)) for kind in kinds)}"

    if words(page) != words(first):
        raise InputError(f"{path}: page {number} has {words(page)}, but page 1 has {words(first)}")


def samples_of_a_colour(page: TiffPage) -> int:
    """2 for grey and alpha, 3 for RGB, 4 for RGBA, and 1 if the samples are channels of numbers."""
    if page.dtype not in (np.uint8, np.uint16):
        return 1
    decoded_to_rgb = page.photometric == PHOTOMETRIC.YCBCR and page.compression == COMPRESSION.JPEG
    if page.photometric == PHOTOMETRIC.RGB or decoded_to_rgb:
        count = 3
    elif page.photometric in (PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.MINISWHITE, PHOTOMETRIC.PALETTE):
        count = 1
    else:
        return 1
    return count + (tuple(page.extrasamples[:1]) in ((EXTRASAMPLE.ASSOCALPHA,), (EXTRASAMPLE.UNASSALPHA,)))


class Coloured(LazyGrid):
    """The first `count` samples of each pixel as one colour. Their axis is left with length 1."""

    def __init__(self, stored: LazyGrid, page: TiffPage, count: int) -> None:
        self.axis = axis = stored.ndim - (5 if page.shaped[0] > 1 else 1)
        shape = (*stored.shape[:axis], 1, *stored.shape[axis + 1 :])
        super().__init__(stored.name, shape, colour_type(stored.dtype), stored.grain)
        self.inherit(stored)
        self.stored, self.count, self.is_picture = stored, count, True
        self.top = int(np.iinfo(stored.dtype).max)
        self.stored_top = 2**page.bitspersample - 1 if isinstance(page.bitspersample, int) else self.top
        self.is_premultiplied = tuple(page.extrasamples[:1]) == (EXTRASAMPLE.ASSOCALPHA,)
        self.palette = _palette(page) if page.photometric == PHOTOMETRIC.PALETTE else None

    def read(self, box: Box) -> NDArray[Any]:
        stored = self.stored.read((*box[: self.axis], slice(0, self.count), *box[self.axis + 1 :]))
        samples = stored = np.moveaxis(stored, self.axis, -1)
        if self.is_premultiplied or self.stored_top != self.top:
            full = np.full(samples.shape, self.stored_top, np.uint32)  # what stands for the most of each
            if self.is_premultiplied:
                full[..., :-1] = np.maximum(samples[..., -1:], 1)
            samples = ((np.minimum(samples, full) * self.top + full // 2) // full).astype(stored.dtype)
        if self.palette is not None:
            rgb = self.palette.take(stored[..., 0], axis=0, mode="clip").astype(stored.dtype)
            samples = np.concatenate([rgb * (self.top // 255), samples[..., 1:]], axis=-1)
        return as_colours(samples).reshape(box_shape(box))


def looked_up(stored: LazyGrid, pages: list[TiffPage], labels: bool) -> LazyGrid:
    """Pages of one sample: colours if one has a palette, 0 and 255 if one holds ink, else as they are."""
    first, file = pages[0], pages[0].parent
    # To ImageJ and to GIS tools a palette is only a way to show the values.
    if any(map(_has_palette, pages)) and not (labels or file.is_imagej or first.is_geotiff):
        return _LookedUp(stored, as_colours(np.stack([_palette(page) for page in pages])))
    # Scanners and fax machines store ink as 1. tifffile marks an array of booleans so too, but means True.
    is_inked = [page.photometric == PHOTOMETRIC.MINISWHITE for page in pages]
    from_an_array = (file.is_shaped or first.software == "tifffile.py") and all(is_inked)
    if first.bitspersample == 1 and any(is_inked) and not from_an_array:
        return _LookedUp(stored, np.array([[255, 0] if ink else [0, 255] for ink in is_inked], np.uint8))
    return stored


def _has_palette(page: TiffPage) -> bool:
    return page.photometric == PHOTOMETRIC.PALETTE and page.colormap is not None


def _palette(page: TiffPage) -> NDArray[np.uint8]:
    """RGB for each value. A page that has none shows greys."""
    count = 2 ** min(page.bitspersample, 16)
    if page.colormap is None or not _has_palette(page):
        greys = np.linspace(0, 255, count).round().astype(np.uint8)
        return np.stack([greys[::-1] if page.photometric == PHOTOMETRIC.MINISWHITE else greys] * 3, axis=-1)
    shift = 8 if page.colormap.max() > 255 else 0  # the format asks for 16 bits, but some programs write 8
    return np.asarray(page.colormap.T >> shift, np.uint8).take(range(count), axis=0, mode="clip")


class _LookedUp(View):
    """`tables` has one for each page, or one for all."""

    def __init__(self, stored: LazyGrid, tables: NDArray[Any]) -> None:
        super().__init__(stored, tables.dtype)
        self.is_picture = True
        self.tables = tables[:1] if (tables == tables[0]).all() else tables

    def read(self, box: Box) -> NDArray[Any]:
        values = self.grid.read(box)
        if len(self.tables) == 1:
            return np.asarray(self.tables[0].take(values, mode="clip"))
        pages = zip(self.tables[box[0]], values, strict=True)
        return np.stack([table.take(page, mode="clip") for table, page in pages])
