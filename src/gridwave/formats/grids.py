"""Opening a grid file of any format."""

from pathlib import Path

from gridwave.errors import InputError, UnusedArgumentError
from gridwave.formats.kind import Hints
from gridwave.formats.lazy import LazyGrid, sides
from gridwave.formats.table import KINDS, RAW, SLICES, kind_of
from gridwave.grid.neighbourhood import MAX_AXES

MAX_CELLS = 10**14  # about as many as the most blocks hold; a few bytes of Zarr can claim any number


def open_grid(path: Path, hints: Hints | None = None) -> LazyGrid:
    """The values of a grid file, of which only a text file is read at once. Hints apply where they can."""
    hints = hints or Hints()
    grid: LazyGrid = kind_of(path, hints).code("reading").read(path, hints)
    if grid.ndim > MAX_AXES:
        raise InputError(f"{path}: the grid has {grid.ndim} axes; the limit is {MAX_AXES}")
    if grid.size > MAX_CELLS:
        raise InputError(f"{path}: the grid has {sides(grid.shape)} cells; the limit is {MAX_CELLS:,} in all")
    grid.files = (path, *grid.files)
    return grid


def check_hints(hints: Hints, path: Path, grid: LazyGrid) -> None:
    """Refuse hints that the file has no use for, unless they only repeat what it says."""
    if (kind := kind_of(path, hints)) is SLICES:
        kind = kind_of(grid.files[-1], hints)
    other_type = hints.dtype is not None and hints.dtype.name != grid.dtype.name
    if kind is not RAW and (other_type or hints.shape not in (None, grid.shape)):
        raise UnusedArgumentError(
            f"{path}: `shape` and `dtype` are for raw files; this has a type, and {sides(grid.shape)} cells",
            ("shape", "dtype"),
        )
    if not kind.picks and (hints.time, hints.channel) != (None, None):
        names = ", ".join(kind.name for kind in KINDS if kind.picks)
        raise UnusedArgumentError(
            f"{path}: `time` and `channel` are for {names}, and this is none of them", ("time", "channel")
        )
    if hints.ros_thresholds and kind.module != "ros":
        raise UnusedArgumentError(f"{path}: `ros_thresholds` is for a ROS map's YAML", ("ros_thresholds",))
