"""The passable cell that is nearest to a place in a wall."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave.formats.lazy import Box, LazyGrid, box_shape, boxes
from gridwave.grid.arrays import Cell
from gridwave.methods.rounding import with_slack

MAX_SEARCHED = 1 << 28  # cells


class Nearest(NamedTuple):
    distance: float
    cell: Cell


def nearest_open(
    cells: NDArray[np.int64],
    passable: LazyGrid,
    sides: Sequence[float],
    periodic: Sequence[bool],
    reach: float,
) -> Nearest | None:
    """Look in ever larger windows round `cells`, by straight distance. None if none lies within `reach`."""
    reach = with_slack(reach)
    radius, best = min(min(sides), reach), None
    while True:
        margins = np.minimum(np.ceil(radius / np.maximum(sides, 1e-300)), passable.shape).astype(np.int64)
        low = np.maximum(cells.min(axis=0) - margins, 0)
        high = np.minimum(cells.max(axis=0) + margins + 1, passable.shape)
        # A window that meets a periodic edge goes on at the other end, so it takes that whole axis.
        is_round = np.logical_and(periodic, (low == 0) | (high == passable.shape))
        low, high = np.where(is_round, 0, low), np.where(is_round, passable.shape, high)
        window = tuple(map(slice, low.tolist(), high.tolist()))
        if math.prod(box_shape(window)) > MAX_SEARCHED:
            break
        best = _nearest_within(cells, passable, sides, is_round, window)
        # Every cell outside the window is farther away than its radius.
        if box_shape(window) == passable.shape or radius >= min(best.distance if best else reach, reach):
            break
        radius = min(best.distance if best else 4 * (radius or max(sides)), reach)
    return best if best and best.distance <= reach else None


def _nearest_within(
    cells: NDArray[np.int64],
    passable: LazyGrid,
    sides: Sequence[float],
    is_round: NDArray[np.bool_],
    window: Box,
) -> Nearest | None:
    found = []
    for part in boxes(box_shape(window), passable.grain):
        box = tuple(slice(a.start + b.start, a.start + b.stop) for a, b in zip(window, part, strict=True))
        candidates = np.argwhere(passable.read(box)) + np.array([axis.start for axis in box])
        for cell in cells if len(candidates) else ():
            gaps = abs(candidates - cell)
            gaps = np.where(is_round, np.minimum(gaps, passable.shape - gaps), gaps)
            distances = np.linalg.norm(gaps * sides, axis=1)
            found.append(Nearest(float(distances.min()), tuple(candidates[distances.argmin()].tolist())))
    return min(found, default=None)
