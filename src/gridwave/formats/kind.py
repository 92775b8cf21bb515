"""What a format is handed: `Hints` to read a file with, and a `Layer` to write."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from gridwave.errors import InputError, UnusedArgumentError
from gridwave.formats.lazy import LazyGrid, Shape, sides
from gridwave.grid.geometry import Geometry, reference_system

if TYPE_CHECKING:
    from pyproj import CRS


@dataclass(frozen=True)
class Hints:
    """What files cannot say: the shape and type of a raw one, and which time and channel to take."""

    shape: Shape | None = None
    dtype: np.dtype[Any] | None = None
    time: int | None = None
    channel: int | None = None
    labels: bool = False  # a palette of colours gives its indices
    ros_thresholds: bool = False  # a ROS map's thresholds also decide on the grey for unknown
    is_slice: bool = False  # what the file says of its whole stack is not true of it alone


@dataclass(frozen=True)
class Layer:
    """A grid to write. A field has a `largest`, and a format may narrow or paint it. Others stay exact."""

    grid: LazyGrid
    geometry: Geometry | None = None
    nodata: float | None = None  # the value of cells that have none; in a field, 0 means that it holds labels
    largest: float | None = None  # of the finite values
    passable: LazyGrid | None = None  # tells a wall from a cell that was not reached, in a picture
    spacing: tuple[float, ...] | None = None  # the proportions of a picture, if not those of the geometry
    tiled: bool = False  # it will be read a box at a time
    was_masked: bool = False  # it must come back masked, also where declaring `nodata` is no custom
    value_unit: str | None = None  # as the file of a Raster declared it

    @property
    def is_labels(self) -> bool:
        return self.nodata == 0

    def system(self) -> "CRS":
        """A field's has no vertical part, which would declare its values to be heights in that unit."""
        assert self.geometry is not None
        system = reference_system(str(self.geometry.crs))
        return system.to_2d() if self.largest is not None and len(system.axis_info) > 2 else system

    def unkept(self, what: str, *, geometry: bool = True) -> list[str]:
        """Notes for a format that has no mask, and maybe no `geometry`. A field's user expects no more."""
        notes = [f"{what} holds no mask, so masked cells hold {self.nodata}"] if self.was_masked else []
        if geometry and self.geometry is not None and self.largest is None:
            notes.append(f"{what} holds no geometry")
        return notes


def pick(name: str, axis: str, index: int | None, count: int) -> int:
    """`axis` is time or channel, `index` what the hints give, and `count` how many the file has."""
    if index is None and count > 1:
        raise InputError(f"{name}: it has {count} {axis}s: pick one with `{axis}`, from 0 to {count - 1}")
    if index is not None and not 0 <= index < count:
        message = f"{name}: `{axis}` must be from 0 to {count - 1}, found {index}"
        raise UnusedArgumentError(message, (axis,)) if count == 1 else InputError(message)
    return index or 0


def check_axes(what: str, shape: Shape, least: int, most: int, instead: str = ".npy") -> None:
    if not least <= len(shape) <= most:
        span = least if least == most else f"{least} or {most}"
        raise InputError(f"{what} holds {span} axes, and the grid has {sides(shape)} cells: write {instead}")


def image_shape(what: str, shape: Shape, instead: str = ".npy") -> Shape:
    """The shape with 2 or 3 axes that adding or dropping axes of length 1 gives."""
    kept = shape if len(shape) <= 3 else tuple(side for side in shape if side > 1)
    if len(kept) > 3:
        raise InputError(f"{what} holds up to 3 axes, and the grid has {sides(shape)} cells: write {instead}")
    return (1,) * (2 - len(kept)) + kept
