"""The public `read`."""

import operator
import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import DTypeLike

from gridwave.errors import notify
from gridwave.formats.grids import check_hints, open_grid
from gridwave.formats.kind import Hints
from gridwave.formats.quantities import declared, metres_in
from gridwave.formats.raster import Raster
from gridwave.formats.views import decoded_once, loaded


def read(
    path: str | os.PathLike[str],
    *,
    lazy: bool = False,
    time: int | None = None,
    channel: int | None = None,
    shape: Sequence[int] | None = None,
    dtype: DTypeLike | None = None,
    ros_thresholds: bool = False,
) -> Raster:
    """Read a grid file of any format that the commands take, with its geometry.

    `time` and `channel` pick from a file that has several. `shape` and `dtype` describe a raw file. With
    `lazy`, only the header is read now, and a Map reads the cells when it needs them: for blocks, a box at
    a time. With `ros_thresholds`, a ROS map's thresholds alone say what is free, even of unknown cells.
    A colour is a record of ``r``, ``g``, ``b`` and ``a``, and a text maze gives its characters. The path
    ``-`` reads text from standard input. A declared scale and offset are applied.
    Whatever had to be guessed is a warning, and a bad file raises ValueError.
    """
    hints = Hints(
        None if shape is None else tuple(map(operator.index, shape)),
        None if dtype is None else np.dtype(dtype),
        None if time is None else operator.index(time),
        None if channel is None else operator.index(channel),
        ros_thresholds=ros_thresholds,
    )
    grid = open_grid(Path(path), hints)
    check_hints(hints, Path(path), grid)
    for note in grid.notes:
        notify(note)
    if lazy:
        stored = decoded_once(grid)
        raster = Raster(declared(stored), grid.geometry)
    else:
        if grid.size_fault:
            notify(f"{path}: its cell size is not read, as {grid.size_fault}")
        metres = metres_in(grid.value_unit)
        if metres not in (None, 1) and grid.geometry and metres != metres_in(grid.geometry.unit):
            notify(
                f"{path}: its values are in {grid.value_unit}: for metres, multiply them by {metres:.10g}, "
                "or give a Map the Raster itself"
            )
        stored = loaded(grid)
        values = declared(stored)
        raster = Raster(stored.array if values is stored else values.load(), grid.geometry)
    raster._stored, raster._indices = stored, partial(open_grid, Path(path), replace(hints, labels=True))
    return raster
