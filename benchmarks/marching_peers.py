"""The fast marching libraries. Each takes (passable, source, cost, spacing), and gives the times."""

import eikonalfm
import numpy as np
import skfmm
from bioimage_cpp.distance import geodesic_distance_field
from numpy.typing import NDArray

from benchmarks.grids import Cell, Mask

Floats = NDArray[np.float64]


def bioimage_cpp(passable: Mask, source: Cell, cost: Floats | None, spacing: tuple[float, ...]) -> Floats:
    speed = None if cost is None else 1 / cost
    return geodesic_distance_field(passable, np.array(source), sampling=spacing, speed=speed)


def scikit_fmm(passable: Mask, source: Cell, cost: Floats | None, spacing: tuple[float, ...]) -> Floats:
    front = np.ma.MaskedArray(np.ones(passable.shape), ~passable)
    front[source] = 0
    times = (
        skfmm.distance(front, dx=spacing) if cost is None else skfmm.travel_time(front, 1 / cost, dx=spacing)
    )
    return np.ma.filled(times, np.inf)


def factored(passable: Mask, source: Cell, cost: Floats | None, spacing: tuple[float, ...]) -> Floats:
    """It has no mask, so walls are very slow ground."""
    speed = np.where(passable, 1.0 if cost is None else 1 / cost, 1e-6)
    straight = eikonalfm.distance(passable.shape, spacing, source, indexing="ij")
    return straight * eikonalfm.factored_fast_marching(speed, source, spacing, 2)


PEERS = {"bioimage-cpp": bioimage_cpp, "scikit-fmm": scikit_fmm, "eikonalfm": factored}
