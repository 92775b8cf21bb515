"""A Plan and its sources, as the question that blocks answer. The grids are checked here, and not read."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.blocks.marching import Marching
from gridwave.blocks.method import Method
from gridwave.blocks.moves import Moves
from gridwave.blocks.question import Question
from gridwave.blocks.question import Sources as Starts
from gridwave.blocks.steps import Steps
from gridwave.blocks.times import Times
from gridwave.errors import InputError, MethodError
from gridwave.formats.labels import label_grid
from gridwave.formats.raster import Raster
from gridwave.grid.arrays import as_array, as_coordinates, as_labels, as_mask, check_shape, is_mask
from gridwave.measure import choice
from gridwave.measure.plan import Plan
from gridwave.measure.sources import Sources
from gridwave.methods.fast_marching.mesh import MAX_AXES
from gridwave.methods.layers import as_layer
from gridwave.methods.seeds import Seeds


def question_of(
    plan: Plan,
    starts: Starts,
    label_type: np.dtype[Any] | None,
    toward: bool,
    limit: float,
    dtype: np.dtype[Any],
) -> Question:
    passable = _grid(plan.grids["passable"], plan, "passable")
    as_mask(np.zeros(1, passable.dtype), "passable")
    cost, elevation = (_numbers(plan, name) for name in ("cost", "elevation"))
    return Question(
        passable,
        cost,
        elevation,
        starts,
        _method(plan, toward, limit, dtype.newbyteorder("=")),
        label_type and label_type.newbyteorder("="),
        plan.geometry,
        plan.method,
        plan.unit,
        tuple(sorted(plan.given - choice.TAKES["blocks"])),
    )


def starts_of_array(plan: Plan, sources: Any) -> tuple[Starts, NDArray[Any]]:  # noqa: ANN401
    """Those of a mask or of coordinates, and all their labels."""
    if is_mask(sources):
        return _of_grid(plan, _grid(sources, plan, "sources"), 1), np.ones(1, np.int32)
    shape = getattr(sources, "shape", None)
    if shape == plan.shape and (len(shape) > 2 or shape[-1] != len(shape)):
        sources = np.broadcast_to(np.zeros((), sources.dtype), shape)  # to be refused without being loaded
    cells = as_coordinates(sources, plan.shape)
    labels = np.arange(1, len(cells) + 1, dtype=np.int32 if len(cells) < 2**31 else np.int64)
    return Starts(cells, labels, [], []), labels


def starts_of_labels(plan: Plan, labels: Any) -> Starts:  # noqa: ANN401
    if isinstance(labels, Raster):
        grid = label_grid(labels, "labels")
        plan.check_beside(grid, labels.geometry)
    else:
        grid = _grid(labels, plan, "labels")
        as_labels(np.zeros(1, grid.dtype), (1,))
    return _of_grid(plan, grid, None)


def starts_of_list(sources: Sources) -> Starts:
    boxes = [(face.box(sources.shape), label) for face, label in sources.faces]
    return Starts(*sources.place_cells(), boxes, list(sources.grids))


def starts_of_seeds(plan: Plan, seeds: Seeds) -> Starts:
    cells = np.stack(np.unravel_index(seeds.cells, plan.shape), axis=1)
    return Starts(cells, seeds.labels_at(seeds.cells), [], [])


def _of_grid(plan: Plan, grid: object, label: int | None) -> Starts:
    return Starts(np.empty((0, len(plan.shape)), np.int64), np.empty(0, np.int32), [], [(grid, label)])


def _method(plan: Plan, toward: bool, limit: float, dtype: np.dtype[Any]) -> Method:
    hood = plan.hood
    moves = Moves(hood.connectivity, hood.cut_corners, plan.periodic, hood.is_sixteen)
    if plan.steps:
        return Steps(moves, dtype, limit, math.prod(plan.shape))
    plan.check_metric()
    if plan.any_angle and plan.long_axes > MAX_AXES:
        raise MethodError(f"blocks measure at any angle with at most {MAX_AXES} axes, found {plan.long_axes}")
    spacing = None if plan.sizing else plan.ruler.sides
    return (Marching if plan.any_angle else Times)(
        moves, dtype, limit, spacing, plan.sizing, plan.slope_cost, toward and "elevation" in plan.given
    )


def _numbers(plan: Plan, name: str) -> Any:  # noqa: ANN401
    if name not in plan.grids:
        return None
    grid = _grid(plan.grids[name], plan, name)
    as_layer(np.zeros(1, grid.dtype), np.ones(1, bool), name, copy=False)
    return grid


def _grid(value: Any, plan: Plan, name: str) -> Any:  # noqa: ANN401
    """An array of the grid's shape that can be sliced."""
    is_plain = isinstance(value, np.ndarray) and not isinstance(value, np.ma.MaskedArray)
    if is_plain or not isinstance(getattr(value, "dtype", None), np.dtype):
        value = as_array(value, name)
    if any(side != side for side in value.shape):
        raise InputError(f"{name} has chunks of unknown size: call its compute_chunk_sizes() first")
    check_shape(value, plan.shape, name)
    return value
