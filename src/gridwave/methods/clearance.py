"""Keeping a way at a distance from walls."""

import math

import numpy as np

from gridwave.errors import require_extra
from gridwave.grid.arrays import Mask
from gridwave.methods.metric import Metric

_SLACK = 1e-6  # relative: 5 cells of 0.05 are not nearer than 0.25, though a header rounds the 0.05


def clear_of_walls(passable: Mask, metric: Metric, radius: float) -> Mask:
    """The passable cells whose centre is no nearer than `radius` to a blocked one. The border is no wall."""
    require_extra("images", "keeping clear of walls", "scipy")
    from scipy.ndimage import distance_transform_edt  # type: ignore[import-untyped]

    hood, spacing = metric.hood, metric.spacing
    if passable.all():
        return passable
    margins = [
        min(math.ceil(min(radius / side, length)), length // 2) * wraps
        for side, length, wraps in zip(spacing, hood.shape, hood.periodic, strict=True)
    ]
    wrapped = np.pad(passable.reshape(hood.shape), [(margin, margin) for margin in margins], "wrap")
    inner = tuple(slice(margin, margin + length) for margin, length in zip(margins, hood.shape, strict=True))
    distances = distance_transform_edt(wrapped, sampling=spacing)[inner]
    is_clear: Mask = (distances >= radius * (1 - _SLACK)) & (distances > 0)
    return is_clear.reshape(passable.shape)
