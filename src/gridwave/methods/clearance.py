"""Keeping a way at a distance from walls."""

import math

import numpy as np

from gridwave.errors import InputError, require_extra
from gridwave.grid.arrays import Mask
from gridwave.methods.terrain import Terrain

_SLACK = 1e-6  # relative: 5 cells of 0.05 are not nearer than 0.25, though a header rounds the 0.05


def clear_of_walls(terrain: Terrain, radius: float) -> Mask:
    """The passable cells whose centre is no nearer than `radius` to a blocked one. The border is no wall."""
    if terrain.metric.is_geographic:
        raise InputError(
            "`clearance` needs cells of one size, which longitude and latitude lack: reproject the grid"
        )
    require_extra("images", "keeping clear of walls", "scipy")
    from scipy.ndimage import distance_transform_edt  # type: ignore[import-untyped]

    hood, spacing = terrain.hood, terrain.spacing
    if terrain.passable.all():
        return terrain.passable
    margins = [
        min(math.ceil(min(radius / side, length)), length // 2) * wraps
        for side, length, wraps in zip(spacing, hood.shape, hood.periodic, strict=True)
    ]
    wrapped = np.pad(terrain.passable.reshape(hood.shape), [(margin, margin) for margin in margins], "wrap")
    inner = tuple(slice(margin, margin + length) for margin, length in zip(margins, hood.shape, strict=True))
    distances = distance_transform_edt(wrapped, sampling=spacing)[inner]
    is_clear: Mask = (distances >= radius * (1 - _SLACK)) & (distances > 0)
    return is_clear.reshape(terrain.passable.shape)
