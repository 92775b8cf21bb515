"""A field's directions as degrees, and the Maps that have none."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, MethodError
from gridwave.grid.geometry import Geometry
from gridwave.measure.plan import Plan


def check_directions(plan: Plan) -> None:
    if plan.any_angle:
        raise MethodError("there are no directions at any angle: give `moves` 16-way, or `connectivity`")


def check_degrees(plan: Plan) -> None:
    """Refuse a Map whose directions cannot be written as degrees."""
    check_directions(plan)
    if len(plan.shape) != 2 or plan.is_listed:
        raise InputError("directions in degrees need a plane, and moves to neighbours or 16-way moves")


def in_degrees(
    offsets: NDArray[Any], reached: NDArray[np.bool_], geometry: Geometry | None
) -> NDArray[np.float32]:
    """GRASS puts each of the 16 moves at a multiple of 22.5 degrees, on a grid that has north up."""
    rows, columns = np.indices((5, 5)) - 2
    east, north = columns, -rows
    if geometry is not None:
        east, north = np.tensordot(geometry.affine[:2, :2] / geometry.spacing, [rows, columns], 1)
    degrees = (np.rint(np.degrees(np.arctan2(north, east)) / 22.5) * 22.5 - 1) % 360 + 1
    degrees[2, 2] = 0
    return np.where(
        reached, degrees.astype(np.float32)[offsets[..., 0] + 2, offsets[..., 1] + 2], np.float32(-1)
    )
