"""The size of a cell, and so the unit of the result."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from gridwave.cli.masks.inputs import Inputs
from gridwave.cli.masks.request import for_each_axis
from gridwave.errors import InputError
from gridwave.formats.lazy import Shape
from gridwave.grid.geometry import Geometry, cell_size, is_geographic, length_unit, reference_system
from gridwave.grid.options import as_bound
from gridwave.methods.metric import as_metric


class Scale(NamedTuple):
    """The waves' arguments of the same names. With neither, lengths are in cells."""

    spacing: tuple[float, ...] | None
    geometry: Geometry | None

    def sides(self, ndim: int) -> tuple[float, ...]:
        return self.geometry.spacing if self.geometry else self.spacing or (1.0,) * ndim

    def across(self, shape: Shape, axis: int) -> float:
        """From the first centre on an axis to the last. On the ellipsoid, through the middle of the grid."""
        if self.geometry is None or self.geometry.crs is None or not is_geographic(self.geometry):
            return (shape[axis] - 1) * self.sides(len(shape))[axis]
        cells = np.tile(np.subtract(shape, 1) / 2, (shape[axis], 1))
        cells[:, axis] = range(shape[axis])
        ellipsoid = reference_system(self.geometry.crs).get_geod()
        assert ellipsoid is not None
        return ellipsoid.line_length(*self.geometry.point(cells).T)


def scale_of(inputs: Inputs) -> Scale:
    """Also has the library check how a step is measured, before any cell is read."""
    request, scale = inputs.request, _chosen(inputs)
    as_metric(inputs.shape, **scale._asdict(), **request.moves(inputs.shape), any_angle=request.any_angle)
    as_bound(request.limit, "--limit")
    return scale


def _chosen(inputs: Inputs) -> Scale:
    request = inputs.request
    if isinstance(request.spacing, tuple):
        return Scale(for_each_axis(request.spacing, inputs.shape, "--spacing"), None)
    if request.spacing or request.world or request.elevation:
        return Scale(None, inputs.required_geometry())
    if request.any_angle or request.clearance is not None:
        with suppress(InputError):
            return Scale(None, inputs.required_geometry())
        return Scale((1.0,) * len(inputs.shape), None)
    if inputs.geometry is not None:
        inputs.terminal.note(
            f"lengths are in cells; the input's cells measure {cell_size(inputs.geometry)}, "
            "and --spacing file uses that"
        )
    return Scale(None, None)


def unit_of(inputs: Inputs, scale: Scale) -> str | None:
    """A cost's unit is not known. The walk over slopes is in seconds a metre."""
    if inputs.cost:
        return None
    if inputs.elevation:
        return "s"
    return None if scale.geometry is None else length_unit(scale.geometry)
