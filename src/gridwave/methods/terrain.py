"""A Terrain: the arrays of a Map once they are read and checked, which is all that a method sees."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.errors import InputError
from gridwave.grid.arrays import Mask, as_grid, as_passable, cell_at
from gridwave.grid.neighbourhood import Neighbourhood
from gridwave.grid.route import Route
from gridwave.methods._graph import Graph, coordinates
from gridwave.methods.layers import as_layer, extremes, slices
from gridwave.methods.metric import Lengths, Metric, as_metric, lengths_of, unit_lengths
from gridwave.methods.slopes import SlopeCost, Slopes, tabulate, toblers_walk


@dataclass(frozen=True, eq=False)
class Terrain:
    """A grid with its moves, costs and heights. The arrays are C-contiguous, and finite where passable."""

    metric: Metric
    lengths: Lengths
    passable: Mask  # less the cells that are masked, or whose cost is inf
    cost: NDArray[Any] | None
    least_cost: float
    greatest_cost: float
    slopes: Slopes | None
    is_reversed: bool = False

    @property
    def hood(self) -> Neighbourhood:
        return self.metric.hood

    @property
    def spacing(self) -> tuple[float, ...]:
        return self.metric.spacing

    @property
    def elevation(self) -> NDArray[Any] | None:
        return None if self.slopes is None else self.slopes.elevation

    @property
    def is_directed(self) -> bool:
        """Whether a step may take another time than the step back."""
        return self.slopes is not None or self.hood.listed is not None

    @property
    def is_regular(self) -> bool:
        """Whether a move's time depends on its two costs alone."""
        return not self.is_directed and not self.metric.is_curved

    @property
    def even_step(self) -> float | None:
        """The time of every move, if they are listed or counted and all take the same."""
        lengths = self.lengths
        if not (self.hood.listed or lengths.face) or self.graph.may_overflow:
            return None
        is_even = lengths.shortest == lengths.longest and self.least_cost == self.greatest_cost
        return (lengths.shortest * self.least_cost or None) if is_even else None

    @cached_property
    def graph(self) -> Graph:
        return Graph(self)

    def reversed_if(self, toward: bool) -> "Terrain":
        """The terrain for a wave that measures toward its seeds if `toward`, and otherwise from them."""
        return self.reversed() if toward else self

    def reversed(self) -> "Terrain":
        """Return the terrain in which each step takes the time of this one's step back."""
        if not self.is_directed:
            return self
        metric = self.metric._replace(hood=self.hood.reversed())
        return replace(self, metric=metric, is_reversed=not self.is_reversed)

    def share_within(self, time: float) -> float:
        """About the largest share of the grid that a wave from one cell can cover in so long."""
        step = self.least_cost * self.lengths.shortest * (self.slopes.least if self.slopes else 1)
        width = 2 * time / step + 1 if step else math.inf
        return math.prod(min(width / side, 1) for side in self.hood.shape)

    def route(self, ends: NDArray[np.int64], length: float) -> Route:
        """The route whose moves join these flat cells, in this order."""
        shape, ends = self.passable.shape, np.ascontiguousarray(ends, np.int64)
        points = coordinates(ends, shape)
        if not self.hood.is_sixteen:
            return Route(points, length)
        return Route(coordinates(self.graph.with_crossed(ends), shape), length, points.astype(np.float64))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "graph"}


def as_terrain(
    passable: ArrayLike,
    *,
    cost: ArrayLike | None = None,
    elevation: ArrayLike | None = None,
    slope_cost: SlopeCost | None = None,
    steps: bool = False,
    copy: bool = False,
    origin: tuple[int, ...] | None = None,
    **of_metric: Any,  # noqa: ANN401
) -> Terrain:
    """Check the arguments, and make their Terrain. The other keywords are those of `as_metric`.

    With `copy` it shares no memory with the arguments. With `steps`, every move has length 1.

    For a block of a larger grid, `origin` is its first cell, and `whole` and `geometry` are the shape and the
    geometry of that grid.
    """
    grid = as_grid(passable)
    metric = as_metric(grid.shape, **of_metric)
    if slope_cost is not None and not callable(slope_cost):
        raise TypeError(f"slope_cost must be a function of an array of slopes, found {slope_cost!r}")
    if slope_cost is not None and elevation is None:
        raise InputError("`slope_cost` needs `elevation`")
    origin = origin or (0,) * grid.ndim
    lengths = unit_lengths(metric.hood) if steps else lengths_of(metric, origin)
    mask = as_passable(grid)
    if copy and np.may_share_memory(mask, grid):
        mask = mask.copy()

    costs, heights, slopes, cost_range = None, None, None, (1.0, 1.0)
    if elevation is not None:
        heights, mask = as_layer(elevation, mask, "elevation", copy)
    if cost is not None:
        costs, mask = as_layer(cost, mask, "cost", copy)
        cost_range = extremes(costs, mask)
        if cost_range[0] < 0:
            _refuse("cost", costs, mask & ~(costs >= 0), origin, "0 or more, or inf to block")
        if cost_range[1] == math.inf:
            mask = _without_infinite(mask, costs)
            cost_range = extremes(costs, mask)
    if heights is not None:
        if not all(map(math.isfinite, extremes(heights, mask))):
            _refuse("elevation", heights, mask & ~np.isfinite(heights), origin, "finite, or masked to block")
        if slope_cost is None:
            slopes = toblers_walk(heights)
        else:
            slopes = tabulate(slope_cost, heights, mask, metric.hood, lengths)
    return Terrain(metric, lengths, mask, costs, *cost_range, slopes)


def overflow(dtype: np.dtype[Any]) -> InputError:
    remedy = "scale the costs down" if dtype.itemsize == 8 else "use float64"
    return InputError(
        f"a travel time is too large for {dtype.name}: {remedy}, set a limit, or block cells with inf"
    )


def _refuse(name: str, layer: NDArray[Any], wrong: Mask, origin: tuple[int, ...], rule: str) -> NoReturn:
    cell = cell_at(int(wrong.argmax()), layer.shape)
    place = tuple(x + int(start) for x, start in zip(cell, origin, strict=True))
    raise InputError(f"{name} is {layer[cell]} at the passable cell {place}; it must be {rule}")


def _without_infinite(passable: Mask, cost: NDArray[Any]) -> Mask:
    mask = np.empty(passable.size, bool)
    for part in slices(mask.size):
        np.logical_and(passable.reshape(-1)[part], cost.reshape(-1)[part] < math.inf, out=mask[part])
    return mask.reshape(passable.shape)
