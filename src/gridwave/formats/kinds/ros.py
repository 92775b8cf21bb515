"""The maps of ROS: a YAML file that places a picture and says which of its greys are free."""

import math
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
import yaml
from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.formats.colours import is_colour
from gridwave.formats.kind import Hints, Layer, check_axes
from gridwave.formats.kinds.pictures import Picture
from gridwave.formats.lazy import Box, LazyGrid, Shape
from gridwave.formats.metadata import UNITS
from gridwave.formats.table import kind_of
from gridwave.formats.text import as_number, decode, naming, quoted, read_bytes
from gridwave.grid.geometry import Geometry, is_sheared
from gridwave.grid.options import Progress

MAX_BYTES = 1 << 14  # a map's description is seven lines, and PyYAML is slow on deep nests

_UNKNOWN = 205  # the grey that the map saver writes, though the free_thresh of ROS 2 calls it free
_MODES = ("trinary", "scale", "raw")
_TRUTHS = {"yes": "1", "on": "1", "no": "0", "off": "0"}


class _FreeCells(LazyGrid):
    """Unknown cells are not free, and neither are those that are not opaque."""

    true_means = "cells that the map's thresholds call free"

    def __init__(
        self, name: str, picture: LazyGrid, mode: str, negate: bool, free: float, by_thresholds: bool
    ) -> None:
        super().__init__(name, picture.shape, bool, picture.grain)
        self.picture, self.is_compressed = picture, True
        self.top = np.iinfo(picture.dtype[0] if is_colour(picture.dtype) else picture.dtype).max
        sums = np.arange(3 * self.top + 1)  # of red, green and blue
        if mode == "raw":
            occupied = np.rint(sums / sums[-1] * 255) / 100
        else:
            occupied = (sums if negate else sums[::-1]) / sums[-1]
        self.is_free = occupied < free
        unknown = 3 * _UNKNOWN * self.top // 255
        if mode == "trinary" and not by_thresholds and not negate and self.is_free[unknown]:
            self.is_free[unknown] = False
            self.true_means += f", but not the grey {_UNKNOWN} of unknown cells"

    def read(self, box: Box) -> NDArray[Any]:
        pixels = self.picture.read(box)
        if not is_colour(pixels.dtype):
            return np.asarray(self.is_free[::3][pixels])
        sums = pixels["r"].astype(np.uint32) + pixels["g"] + pixels["b"]
        return np.asarray(self.is_free[sums] & (pixels["a"] == self.top))


def read(path: Path, hints: Hints) -> LazyGrid:
    data = read_bytes(path)
    with naming(path):
        entries = _entries(data)
        mode = entries.get("mode", "trinary")
        if not isinstance(mode, str) or mode.lower() not in _MODES:
            raise InputError(f"expected a mode of {', '.join(_MODES)}, found {_shown(mode)}")
        free = _number(entries.get("free_thresh"), "free_thresh")
        if not 0 <= free <= 1:
            raise InputError(f"expected a free_thresh from 0 to 1, found {free:g}")
        negate = bool(_number(entries.get("negate", "0"), "negate"))
        image = _image(path, entries.get("image"))
        kind = kind_of(image, Hints())
        if kind.module != "pictures":
            raise InputError(f"expected a picture such as PGM or PNG, but {image} is {kind.name}")
        grid = _FreeCells(
            str(path), Picture(image, kind.name), mode.lower(), negate, free, hints.ros_thresholds
        )
        grid.geometry, grid.files = _geometry(entries, grid.shape[0]), (image,)
    return grid


def _entries(data: bytes) -> dict[str, Any]:
    """Values stay text: YAML 1.1 would read 5e-2 as text and 010 as 8, which ROS does not."""
    if len(data) > MAX_BYTES:
        raise InputError(f"it is too long to describe a ROS map; the limit is {MAX_BYTES:,} bytes")
    text = decode(data).replace("\t", " ").replace("\u00a0", " ")
    try:
        entries = yaml.load(text, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"line {line}: it is not YAML: {error.problem}") from None
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError):
        raise InputError("it is not YAML") from None
    if not isinstance(entries, dict):
        raise InputError("expected a ROS map, with lines such as 'image: map.pgm' and 'resolution: 0.05'")
    return entries


def _shown(value: object) -> str:
    return (
        quoted(value.encode(errors="replace")) if isinstance(value, str) else "a list" if value else "nothing"
    )


def _number(value: object, name: str) -> float:
    if isinstance(value, str):
        number = as_number(_TRUTHS.get(value.lower(), value).encode(errors="replace"), name)
        if abs(number) < 1e100:
            return number
    raise InputError(f"{name}: expected a number, found {_shown(value)}")


def _image(path: Path, name: object) -> Path:
    if not isinstance(name, str) or not name.isprintable() or not 0 < len(name.encode()) < 256:
        raise InputError(f"image: expected the name of a picture, found {_shown(name)}")
    image = path.parent / name
    if not image.is_file():  # the map saver writes the whole path that the picture had on the robot
        raise InputError(
            f"its image {image} is missing: if it lies beside it, write image: {PureWindowsPath(name).name}"
        )
    return image


def _geometry(entries: dict[str, Any], rows: int) -> Geometry:
    """The origin is the outer corner of the bottom left cell, and the map is turned about it by the yaw."""
    size, origin = _number(entries.get("resolution"), "resolution"), entries.get("origin")
    if not size > 1e-100:
        raise InputError(f"resolution: expected a size above 0, found {size:g}")
    if not isinstance(origin, list) or len(origin) != 3:
        found = len(origin) if isinstance(origin, list) else _shown(origin)
        raise InputError(f"origin: expected 3 numbers, [x, y, yaw], found {found}")
    x, y, yaw = (_number(value, "origin") for value in origin)
    pose = np.array([[math.cos(yaw), -math.sin(yaw), x], [math.sin(yaw), math.cos(yaw), y], [0, 0, 1]])
    return Geometry(pose @ [[0, size, size / 2], [-size, 0, (rows - 0.5) * size], [0, 0, 1]], unit="m")


def companions(path: Path) -> list[Path]:
    return [path.with_suffix(".pgm")]


def check(path: Path, shape: Shape, geometry: Geometry | None) -> None:
    check_axes("a ROS map", shape, 2, 2)
    if geometry is None or geometry.unit not in (None, *UNITS):
        raise InputError("a ROS map needs a geometry in a unit of length")
    if is_sheared(geometry) or not math.isclose(*geometry.spacing) or np.linalg.det(geometry.affine) < 0:
        raise InputError("a ROS map has square cells, and rows that run against y: write .tif")


def write(path: Path, layer: Layer, progress: Progress | None) -> list[str]:
    grid, geometry = layer.grid, layer.geometry
    assert geometry is not None
    if grid.dtype.kind != "b":
        raise InputError(f"a ROS map holds booleans, true where a cell is free, not {grid.dtype}: write .tif")
    rows, columns = grid.shape
    metres = UNITS[geometry.unit or "m"].metres
    corner = (geometry.point([rows - 0.5, -0.5]) * metres).tolist()
    entries = {
        "image": path.with_suffix(".pgm").name,
        "mode": "trinary",
        "resolution": geometry.spacing[1] * metres,
        "origin": [*corner, math.atan2(geometry.affine[1, 1], geometry.affine[0, 1])],
        "negate": 0,
        "occupied_thresh": 0.65,
        "free_thresh": 0.196,
    }
    greys = grid.load(progress) * np.uint8(254)
    path.with_suffix(".pgm").write_bytes(b"P5\n%d %d\n255\n" % (columns, rows) + greys.tobytes())
    path.write_text(yaml.safe_dump(entries, default_flow_style=None, sort_keys=False), "ascii", newline="\n")
    return ["a ROS map holds no reference system"] if geometry.crs else []
