"""How far each cell is from a wall: a blocked cell, or one of another label. The grid's border is no wall."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.arrays import Mask
from gridwave.methods.distance_transform._envelope import lower_lines
from gridwave.methods.layers import SLICE, slices
from gridwave.methods.metric import Metric
from gridwave.methods.rounding import SLACK


def clear_of_walls(labels: NDArray[Any], metric: Metric, radius: float) -> Mask:
    """The nonzero cells whose centre is no nearer than `radius` to the centre of a wall."""
    squares = squared_distances(labels, metric, radius)
    return squares >= max(np.square(min(radius, 1e150) * (1 - SLACK)), math.ulp(0))


def centring_cost(labels: NDArray[Any], metric: Metric) -> NDArray[np.float64]:
    """One over the squared distance to a wall, which keeps a quickest way on the centre line."""
    squares = squared_distances(labels, metric)
    squares[(squares == 0) | (squares == math.inf)] = 1  # These are walls, or there is no wall at all.
    return np.reciprocal(squares, out=squares)


def squared_distances(labels: NDArray[Any], metric: Metric, reach: float = math.inf) -> NDArray[np.float64]:
    """From centre to centre, and 0 where the label is 0. Round a periodic axis it looks as far as `reach`."""
    hood = metric.hood
    margins = [
        math.ceil(min(reach / side, length // 2)) * wraps
        for side, length, wraps in zip(metric.spacing, hood.shape, hood.periodic, strict=True)
    ]
    grid = (labels != 0 if labels.dtype.kind == "b" else labels).reshape(hood.shape)
    grid = np.pad(grid, [(margin, margin) for margin in margins], "wrap") if any(margins) else grid
    grid = np.ascontiguousarray(grid).view(f"i{grid.itemsize}")
    squares = np.zeros(grid.shape)
    for part in slices(grid.size):
        np.copyto(squares.reshape(-1)[part], math.inf, where=grid.reshape(-1)[part] != 0)
    for axis, side in enumerate(metric.spacing if grid.size else ()):
        lines = math.prod(grid.shape[:axis]), grid.shape[axis], -1
        _in_slices(squares.reshape(lines), grid.reshape(lines), side)
    inner = tuple(slice(margin, margin + length) for margin, length in zip(margins, hood.shape, strict=True))
    return np.ascontiguousarray(squares[inner]).reshape(labels.shape)


def _in_slices(squares: NDArray[np.float64], labels: NDArray[Any], side: float) -> None:
    """Halve the set of lines until a pass over it is short enough for Ctrl-C to wait for."""
    axis = 0 if len(squares) > 1 else 2
    if squares.size <= SLICE // 4 or squares.shape[axis] == 1:
        lower_lines(squares, labels, side)
        return
    for halves in zip(np.array_split(squares, 2, axis), np.array_split(labels, 2, axis), strict=True):
        _in_slices(halves[0], halves[1], side)
