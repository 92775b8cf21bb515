"""TIFF files: which pages make the grid, which axes are space, and whether the values are colours."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, cast

from numpy.typing import NDArray
from tifffile import ORIENTATION, PHOTOMETRIC, TiffFile, TiffFrame, TiffPage, TiffPageSeries

from gridwave.errors import InputError
from gridwave.formats.colours import is_colour
from gridwave.formats.kind import Hints, pick
from gridwave.formats.kinds.decoding import decoding
from gridwave.formats.kinds.raw import RawGrid
from gridwave.formats.kinds.tiff import calibration, colours, geo
from gridwave.formats.kinds.tiff.pages import Pages, check_chain
from gridwave.formats.kinds.tiff.writing import check, companions, keeps_unit, notes_on_place, write
from gridwave.formats.lazy import Box, LazyGrid, NoData, Shape, SizeError, box_shape, sides
from gridwave.grid.geometry import Geometry

__all__ = ["check", "companions", "keeps_unit", "notes_on_place", "read", "write"]


class _Stack(NamedTuple):
    """`stored` has the axes of `Pages`. Those longer than 1 are the ones of `shape`, in the same order."""

    stored: LazyGrid
    shape: Shape
    axes: str  # a letter an axis: T is time, C channel, S the samples of a pixel, Y row and X column
    pages: list[TiffPage]  # all, or the first if one description covers them

    @property
    def page(self) -> TiffPage:
        return self.pages[0]


def read(path: Path, hints: Hints) -> LazyGrid:
    check_chain(path)
    with decoding(str(path), "TIFF file"), TiffFile(path, _multifile=False) as file:
        stack = _plain_stack(path, file) if hints.is_slice else _find_stack(path, file)
        if len(stack.shape) == 2 and not hints.is_slice and calibration.recorded(file, 3):
            # ImageJ and OME do not tell a volume of one slice from a picture.
            stack = stack._replace(shape=(1, *stack.shape), axes=f"Z{stack.axes}")
        notes = list(_notes(stack.pages))
        is_placed = not hints.is_slice and geo.is_georeferenced(path, stack.page)
        grid = geo.open_band(path, hints) if is_placed and _is_bands(stack) else None
        if grid is None:
            grid = geo.described(path, _arranged(stack, hints, notes), stack.page, hints, notes)
        grid.notes = tuple(f"{path}: {note}" for note in notes)
        with grid.sizing():
            grid.geometry = _geometry(file, grid, hints)
        if stack.page.is_tiled and grid.shape[-2:] == (stack.page.imagelength, stack.page.imagewidth):
            tile = stack.page.tiledepth, stack.page.tilelength, stack.page.tilewidth
            grid.chunks = ((1,) * grid.ndim + tile)[-grid.ndim :]
        return grid


def _geometry(file: TiffFile, grid: LazyGrid, hints: Hints) -> Geometry | None:
    if hints.is_slice:
        if calibration.is_stated(file):
            raise SizeError("slices in a folder do not say how far apart they are")
        return None
    if grid.geometry or grid.lacks_extra:
        return grid.geometry
    if geo.has_placing_tags(file.pages.first):
        raise SizeError("it is a GeoTIFF with several pages, or with only control points")
    return calibration.read(file, grid.ndim)


def _is_bands(stack: _Stack) -> bool:
    """Whether it is one page of numbers, as GIS tools see it."""
    page = stack.page
    is_numbers = page.photometric in (PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.PALETTE) and page.bitspersample > 1
    return is_numbers and stack.shape == page.shape and page.imagedepth == 1


def _arranged(stack: _Stack, hints: Hints, notes: list[str]) -> LazyGrid:
    if hints.channel is None or "C" in stack.axes:
        stack = _with_colours(stack, hints.labels, notes)
    grid = _Arranged(stack, _picks(stack, hints, notes))
    nodata = stack.page.tags.valueof("GDAL_NODATA")
    if nodata is None or is_colour(grid.dtype) or not str(nodata).strip():
        return grid
    return NoData(grid, float(str(nodata).replace(",", ".")))


def _notes(pages: list[TiffPage]) -> Iterator[str]:
    """Where other programs see the file otherwise."""
    if any(page.photometric == PHOTOMETRIC.MINISWHITE and page.bitspersample > 1 for page in pages):
        yield "viewers show its 0 as white; its values are read as they are stored"
    if any(page.tags.valueof("Orientation", ORIENTATION.TOPLEFT) != ORIENTATION.TOPLEFT for page in pages):
        yield "viewers may turn or mirror it; its rows and columns are read as they are stored"


def _check_described_size(path: Path, stack: _Stack) -> None:
    """Where the description promises more than the file holds, tifffile may give just what is there."""
    description, claimed = stack.page.description, 0
    if images := re.match(r"ImageJ=.*?^images=(\d{1,18})$", description, re.DOTALL | re.MULTILINE):
        claimed = int(images[1]) * stack.page.imagelength * stack.page.imagewidth
    elif shape := re.match(r'{"shape": \[([\d, ]{1,200})\]', description):
        claimed = math.prod(map(int, re.findall(r"\d+", shape[1])))
    elif pixels := re.search(r"Pixels\s[^<>]*", stack.page.parent.ome_metadata or ""):
        claimed = math.prod(map(int, re.findall(r"\sSize[XYZTC]=[\"'](\d+)", pixels[0])))
    found = math.prod(stack.shape)
    parts = set(re.findall(r"FileName=[\"']([^\"']*)", description))
    if (claimed > found and len(parts) > 1) or re.search(r"<(\w+:)?BinaryOnly", description):
        count = f" of {len(parts)}" if parts else ""
        raise InputError(f"{path}: it is one part{count} of an image in several files: give their folder")
    if claimed > found:
        raise InputError(
            f"{path}: the file is cut short: its description promises {claimed:,} values, found {found:,}"
        )


def _find_stack(path: Path, file: TiffFile) -> _Stack:
    _check_ome_claim(path, file)
    found = [
        series for series in file.series if not series.keyframe.is_reduced and not series.keyframe.is_mask
    ]
    if len(found) > 1 and found[0].kind == "ome":
        raise InputError(
            f"{path}: it holds {len(found)} images: save the one to measure as a file of its own"
        )
    is_described = len(found) == 1 and found[0].kind not in ("generic", "uniform")
    stack = _series_stack(path, found[0]) if is_described else _plain_stack(path, file)
    if len(found) == 1 and found[0].kind == "uniform" and found[0].dataoffset is not None:
        stack = stack._replace(stored=_series_stack(path, found[0]).stored)  # quicker, as nothing is decoded
    _check_described_size(path, stack)
    return stack


def _check_ome_claim(path: Path, file: TiffFile) -> None:
    """tifffile makes a list with an entry for each plane that the metadata claim, however many."""
    for image in re.findall(r"Pixels\s[^<>]*", file.ome_metadata or ""):
        planes = math.prod(map(int, re.findall(r"\sSize[ZTC]=[\"'](\d+)", image)))
        if planes > file.filehandle.size:
            raise InputError(f"{path}: the file is cut short: it is too small to hold {planes:,} planes")


def _series_stack(path: Path, series: TiffPageSeries) -> _Stack:
    page, long = series.keyframe, [side for side in series.shape if side > 1]
    counts = tuple(long[: len(long) - sum(side > 1 for side in page.shaped)])
    if series.dataoffset is not None:
        dtype = series.dtype.newbyteorder(page.parent.byteorder)
        stored: LazyGrid = RawGrid(path, counts + page.shaped, dtype, series.dataoffset)
    elif len(pages := [part for part in series if part is not None]) == math.prod(counts):
        stored = Pages(path, pages, counts)
    else:
        raise InputError(
            f"{path}: expected {math.prod(counts):,} pages, found {len(pages):,}: the file is cut short, "
            "or it is one of several, and then their folder is the grid"
        )
    if [side for side in stored.shape if side > 1] != long:
        raise InputError(f"{path}: its pages of shape {page.shape} do not make up its shape {series.shape}")
    return _Stack(stored, series.shape, series.axes, [page])


def _plain_stack(path: Path, file: TiffFile) -> _Stack:
    """Every page but thumbnails and transparency masks, in the file's order."""
    pages = [page.aspage() for page in cast(Sequence[TiffPage | TiffFrame], file.pages)]
    pages = [page for page in pages if not page.is_reduced and not page.is_mask] or pages
    if not pages:
        raise InputError(f"{path}: the TIFF file is cut short or damaged (it has no page)")
    first = pages[0]
    for number, page in enumerate(pages, 1):
        if (page.shape, page.dtype) != (first.shape, first.dtype):
            raise InputError(
                f"{path}: page {number} has {sides(page.shape)} pixels of {page.dtype}, "
                f"but page 1 has {sides(first.shape)} of {first.dtype}"
            )
        colours.check_alike(path, number, page, first)
    counts = (len(pages),) if len(pages) > 1 else ()
    return _Stack(Pages(path, pages, counts), counts + first.shape, "Z" * len(counts) + first.axes, pages)


def _with_colours(stack: _Stack, labels: bool, notes: list[str]) -> _Stack:
    page = stack.page
    if page.samplesperpixel == 1:
        return stack._replace(stored=colours.looked_up(stack.stored, stack.pages, labels))
    count = colours.samples_of_a_colour(page)
    if count == 1 or (_may_be_a_volume(page) and _is_a_volume(stack, notes)):
        return stack
    at = stack.axes.rindex("S") if "S" in stack.axes else len(stack.axes) - 1
    return _Stack(
        colours.Coloured(stack.stored, page, count),
        stack.shape[:at] + stack.shape[at + 1 :],
        stack.axes[:at] + stack.axes[at + 1 :],
        stack.pages,
    )


def _may_be_a_volume(page: TiffPage) -> bool:
    """Given an array with 3 or 4 slices or columns, and no names of axes, tifffile stores them as colours."""
    description = page.shaped_description or ""
    return bool(description) and not (
        description[0] == "{" and "S" in json.loads(description).get("axes", "")
    )


def _is_a_volume(stack: _Stack, notes: list[str]) -> bool:
    """Pictures are seldom saved by planes, and none is so dark as to hold only 0 and 1."""
    is_volume = stack.page.shaped[0] > 1 or all(cells.max() <= 1 for _, cells in stack.stored.parts())
    taken, other = ("volume", "picture") if is_volume else ("picture", "volume")
    tone = "rgb" if is_volume else "minisblack"
    axes = "SYX" if stack.page.shaped[0] > 1 else "YXS" if is_volume else "ZYX"
    notes.append(
        f"its {sides(stack.shape)} values may be colours or a volume, and are read as a {taken}: "
        f"for a {other}, save it with photometric='{tone}', metadata={{'axes': '{axes}'}}"
    )
    return is_volume


def _picks(stack: _Stack, hints: Hints, notes: list[str]) -> dict[int, int]:
    """The index to take on the time and channel axes.

    Programs often save a plain stack as time or channels, so a lone third axis is depth unless it is picked.
    """
    picks, name = {}, stack.stored.name
    lone = sum(side > 1 for side in stack.shape) <= 3 and hints.time is None and hints.channel is None
    channels = "C" if "C" in stack.axes else "S"
    for word, letter, index in (("time", "T", hints.time), ("channel", channels, hints.channel)):
        axis = stack.axes.find(letter)
        count = stack.shape[axis] if axis >= 0 else 1
        if index is None and (count == 1 or (lone and (letter != "S" or stack.page.parent.is_shaped))):
            if count > 1 and letter != "S" and _is_no_depth(stack.page, letter):
                raise InputError(
                    f"{name}: it has {count} {word}s: pick one with `{word}`, from 0 to {count - 1}, "
                    "or if they are slices, save them as such (in Fiji: Image, Properties)"
                )
            if count > 1 and (letter != "S" or not _may_be_a_volume(stack.page)):
                notes.append(
                    f"its {count} {word}s are taken as depth: to measure in one, pick it with `{word}`"
                )
            continue
        index = pick(name, word, index, count)
        if axis >= 0:
            picks[axis] = index
    return picks


def _is_no_depth(page: TiffPage, letter: str) -> bool:
    """Whether its channels or times are meant so. tifffile names a third axis C unasked."""
    if letter == "C":
        return not page.software.startswith("tifffile") and "tifffile.py" not in page.description
    return re.search(r"finterval=|TimeIncrement=|DeltaT=", page.description) is not None


class _Arranged(LazyGrid):
    """A stack in its own shape, without the axes that are picked."""

    def __init__(self, stack: _Stack, picks: dict[int, int]) -> None:
        self.stored = stored = stack.stored
        long = (axis for axis, side in enumerate(stored.shape) if side > 1)
        homes = [next(long) if side > 1 else None for side in stack.shape]
        kept = [axis for axis in range(len(homes)) if axis not in picks]
        self.homes = [homes[axis] for axis in kept]
        self.corner = [0] * stored.ndim
        for axis, index in picks.items():
            if (home := homes[axis]) is not None:
                self.corner[home] = index
        grain = tuple(1 if home is None else stored.grain[home] for home in self.homes)
        super().__init__(stored.name, tuple(stack.shape[axis] for axis in kept), stored.dtype, grain)
        self.inherit(stored)

    def read(self, box: Box) -> NDArray[Any]:
        parts = [slice(x, x + 1) for x in self.corner]
        for home, part in zip(self.homes, box, strict=True):
            if home is not None:
                parts[home] = part
        return self.stored.read(tuple(parts)).reshape(box_shape(box))
