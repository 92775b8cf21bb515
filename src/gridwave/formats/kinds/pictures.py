"""PNG, BMP, GIF, JPEG and PGM pictures, as grey levels or as colours.

Pillow reads the headers, but libpng decodes PNG: Pillow keeps only the high byte of 16-bit colour, and fills
missing rows with black without a word.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from imagecodecs import png_decode, png_encode
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps
from PIL.BmpImagePlugin import BmpImageFile
from PIL.GifImagePlugin import GifImageFile
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile
from PIL.PpmImagePlugin import PpmImageFile

from gridwave.errors import InputError, require_extra
from gridwave.formats.colours import as_colours, colour_type, is_colour, is_grey
from gridwave.formats.kind import Hints, Layer, check_axes, image_shape
from gridwave.formats.kinds.decoding import decoding
from gridwave.formats.lazy import Box, LazyGrid, Shape, SizeError, sides
from gridwave.formats.memory import require_memory
from gridwave.formats.table import kind_of
from gridwave.formats.text import naming
from gridwave.grid.geometry import Geometry
from gridwave.grid.options import Progress

MAX_SIDE = 1_000_000  # libpng's limit
_MOST_PIXELS_A_BYTE = 8 * 1032  # one bit a pixel, at the best ratio that deflate can reach

# Called directly, these skip the cap on pixels in `Image.open`, which real mazes and maps exceed.
_READERS: dict[str, Callable[[Path], Image.Image]] = {
    "PNG": PngImageFile,
    "BMP": BmpImageFile,
    "GIF": GifImageFile,
    "JPEG": JpegImageFile,
    "PGM": PpmImageFile,
}


def read(path: Path, hints: Hints) -> LazyGrid:
    picture = Picture(path, kind_of(path, hints).name, hints.labels)
    endings = f"{path.suffix[:2]}{path.suffix[-1:]}w", f"{path.suffix}w", ".wld"
    beside = (path.with_name(path.stem + ending) for ending in endings)
    with picture.sizing():
        if path.suffix and (world_file := next(filter(Path.is_file, beside), None)):
            raise SizeError(f"{world_file.name} is read only for a GeoTIFF, which gdal_translate makes of it")
    return picture


def check(path: Path, shape: Shape, geometry: Geometry | None) -> None:
    require_extra("images", "writing PNG", "cmap")
    image_shape("a PNG", shape)


def write(path: Path, layer: Layer, progress: Progress | None) -> list[str]:
    """A field is painted, and anything else must be a picture already."""
    if layer.largest is not None:
        from gridwave.formats.drawing import draw_field

        save_png(path, draw_field(layer, progress))
        return []
    check_axes("a PNG", layer.grid.shape, 2, 2)
    cells = layer.grid.load(progress)
    if cells.dtype.kind == "b":
        cells = cells * np.uint8(255)
    elif is_colour(cells.dtype):
        cells = cells[..., None].view(cells.dtype[0])
    if cells.dtype not in (np.uint8, np.uint16):
        raise InputError(f"a PNG holds booleans, uint8, uint16 or colours, not {cells.dtype}: write .tif")
    save_png(path, cells)
    return layer.unkept("a PNG")


def save_png(path: Path, pixels: NDArray[Any]) -> None:
    _check_sides(pixels.shape[:2])
    path.write_bytes(png_encode(pixels, level=3))


def _check_sides(shape: Shape) -> None:
    if max(shape) > MAX_SIDE:
        raise InputError(f"the picture has {sides(shape)} pixels; the limit is {MAX_SIDE:,} a side")


class Picture(LazyGrid):
    """Black and white reads as 0 and 255. With `labels`, a palette gives its indices.

    A GIF or a BMP has no other way to store greys, so there a palette of greys gives those.
    """

    is_picture = is_compressed = True

    def __init__(self, path: Path, kind: str, labels: bool = False) -> None:
        self.path, self.kind = path.absolute(), kind
        with decoding(str(path), f"{kind} picture"), _READERS[kind](path) as image:
            if kind != "JPEG" and getattr(image, "is_animated", False):
                raise InputError(f"{path}: an animation is no grid: save its frames as a folder of slices")
            turned = kind == "JPEG" and image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
            shape = image.size if turned else image.size[::-1]
            deep = _png_depth(path) == 16 if kind == "PNG" else image.mode == "I"
            sample = np.dtype(np.uint16 if deep else np.uint8)
            grey = _has_only_greys(image)
            self.as_indices = labels and image.mode == "P" and (kind == "PNG" or not grey)
        super().__init__(str(path), shape, sample if grey or self.as_indices else colour_type(sample), shape)
        if self.size > _MOST_PIXELS_A_BYTE * path.stat().st_size:
            raise InputError(f"{path}: the file is cut short: it is too small to hold {sides(shape)} pixels")
        with naming(path):
            _check_sides(shape)

    def read(self, box: Box) -> NDArray[Any]:
        need = self.size * (4 + 2 * self.dtype.itemsize)
        require_memory(need, f"{self.name}: decoding {sides(self.shape)} pixels")
        with decoding(self.name, f"{self.kind} picture"):
            pixels = self._decode().reshape(*self.shape, -1)[box]
        return as_colours(pixels) if is_colour(self.dtype) else np.ascontiguousarray(pixels[..., 0])

    def _decode(self) -> NDArray[Any]:
        if self.kind == "PNG":
            pixels: NDArray[Any] = png_decode(self.path.read_bytes())
            if not self.as_indices:
                return pixels
        with _READERS[self.kind](self.path) as image:
            if self.as_indices or self.dtype == np.uint16:
                return np.asarray(image, self.dtype)
            ImageOps.exif_transpose(image, in_place=True)
            return np.asarray(image.convert("RGBA" if is_colour(self.dtype) else "L"))


def _png_depth(path: Path) -> int:
    with path.open("rb") as file:
        return file.read(25)[24]  # after the signature, and the header's length, name, width and height


def _has_only_greys(image: Image.Image) -> bool:
    """Whether the header alone shows that every pixel is an opaque grey."""
    if "transparency" in image.info:
        return False
    if image.mode == "P" and image.palette is not None:
        mode, table = image.palette.getdata()  # RGB, or BGRX in a BMP file
        return is_grey(as_colours(np.frombuffer(bytes(table), np.uint8).reshape(-1, len(mode))[:, :3]))
    return image.mode in ("1", "L", "I", "I;16")
