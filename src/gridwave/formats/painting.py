"""Fields and masks as RGB pixels."""

from functools import cache
from typing import Any

import numpy as np
from cmap import Colormap
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]

WALL = (0, 0, 0)
UNREACHED = (190, 190, 190)
PATH = (230, 25, 25)


@cache
def colour_map(name: str = "viridis") -> Pixels:
    """256 colours. In viridis each step looks as large as the next, also in grey print."""
    return np.asarray(Colormap(name)(np.linspace(0, 1, 256), bytes=True), np.uint8)[:, :3]


def paint_field(field: NDArray[Any], passable: NDArray[np.bool_], largest: float) -> Pixels:
    """Steps or times, from 0 to `largest`."""
    reached = (field >= 0) & np.isfinite(field)
    levels = np.rint(np.clip(np.where(reached, field, 0) / np.float64(largest or 1), 0, 1) * 255)
    return _with_walls(colour_map()[levels.astype(np.uint8)], reached, passable)


def paint_labels(labels: NDArray[Any], passable: NDArray[np.bool_]) -> Pixels:
    """Labels have no order, so they get Glasbey's distinct colours, but not those that look like a grey."""
    palette = colour_map("glasbey:glasbey")
    palette = palette[np.ptp(palette, axis=1) > 64]
    return _with_walls(palette[labels.astype(np.uint64) % np.uint64(len(palette))], labels != 0, passable)


def paint_mask(passable: NDArray[np.bool_]) -> Pixels:
    return _with_walls(np.full((*passable.shape, 3), 255, np.uint8), passable, passable)


def _with_walls(pixels: Pixels, reached: NDArray[np.bool_], passable: NDArray[np.bool_]) -> Pixels:
    pixels[~reached] = UNREACHED
    pixels[~passable] = WALL
    return pixels
