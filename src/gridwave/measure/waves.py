"""Sending one wave over a Map in memory, for steps or for times."""

import math
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.options import Progress
from gridwave.grid.route import Route
from gridwave.measure.directions import check_directions
from gridwave.measure.plan import Plan
from gridwave.methods import engines
from gridwave.methods.astar.routes import WaysBack
from gridwave.methods.bfs.fields import check_fit, fill_labels, fill_steps
from gridwave.methods.flood.fills import offsets_back
from gridwave.methods.rounding import FLOAT64, last_within, round_into
from gridwave.methods.seeds import Seeds

if TYPE_CHECKING:
    from gridwave.methods.objects.waves import Waves

STEPS = np.dtype(np.int32)


def field_type(plan: Plan) -> "type[TimeField | StepField]":
    return StepField if plan.steps and "within_labels" not in plan.given else TimeField


class TimeField:
    """Times, or steps within objects. They are summed in float64, and the sums are kept for the routes."""

    def __init__(
        self,
        plan: Plan,
        seeds: Seeds,
        toward: bool = False,
        limit: float = math.inf,
        dtype: np.dtype[Any] | None = None,
        workers: int = 1,
        progress: Progress | None = None,
    ) -> None:
        self._plan, self.seeds, self.limit, self._toward = plan, seeds, limit, toward
        self._sums, self._ranks = np.empty(plan.shape), seeds.blank_ranks(plan.shape)
        kind = dtype or (STEPS if plan.steps else FLOAT64)
        bound = limit if plan.steps else last_within(limit, kind)
        self.way_back = _spread(plan, seeds, self._sums, self._ranks, bound, workers, progress, toward)
        self.times: NDArray[Any] = self._sums
        if plan.steps:
            self.times = _as_steps(self._sums, kind)
        elif kind != FLOAT64:
            self.times = np.empty(plan.shape, kind)
            round_into(self.times, self._sums)

    def directions(self) -> NDArray[Any]:
        plan = self._plan
        check_directions(plan)
        if plan.objects is not None:
            return cast("Waves", self.way_back).offsets()
        terrain = plan.terrain.reversed_if(self._toward)
        return offsets_back(terrain, self.seeds.cells, self._sums, self._ranks)

    @cached_property
    def labels(self) -> NDArray[Any]:
        return self.seeds.labels(self._sums, self._ranks)

    def labels_at(self, cells: NDArray[np.int64]) -> NDArray[Any]:
        """The labels of some flat cells, without those of the whole grid."""
        ranks = None if self._ranks is None else self._ranks.reshape(-1)[cells]
        return self.seeds.labels(self._sums.reshape(-1)[cells], ranks)


class StepField:
    """Breadth-first search finds the steps and the labels apart, so the labels wait until they are needed."""

    def __init__(
        self,
        plan: Plan,
        seeds: Seeds,
        toward: bool = False,
        limit: float = math.inf,
        dtype: np.dtype[Any] | None = None,
        workers: int = 1,
        progress: Progress | None = None,
    ) -> None:
        self._plan, self.seeds, self.limit, self._workers = plan, seeds, limit, workers
        self._toward, self._hood = toward, plan.hood.reversed() if toward else plan.hood
        self.times: NDArray[Any] = np.empty(plan.shape, (dtype or STEPS).newbyteorder("="))
        if self.times.size:
            fill_steps(self.times, plan.mask, seeds.cells, self._hood, limit, workers, progress)

    @cached_property
    def _ranks(self) -> NDArray[Any]:
        seeds, plan = self.seeds, self._plan
        if seeds.ranks is None:
            return (self.times >= 0).view(np.uint8)
        given, ranks = np.zeros(plan.shape, np.uint32), np.empty(plan.shape, np.uint32)
        given.reshape(-1)[seeds.cells] = seeds.ranks
        fill_labels(ranks, plan.mask, given, self._hood, self.limit, self._workers, None)
        return ranks

    @cached_property
    def labels(self) -> NDArray[Any]:
        return self.seeds.named(self._ranks)

    def labels_at(self, cells: NDArray[np.int64]) -> NDArray[Any]:
        """The labels of some flat cells that are seeds, each of which keeps its own."""
        return self.seeds.labels_at(cells)

    @cached_property
    def _ways_back(self) -> WaysBack:
        terrain = self._plan.terrain.reversed_if(self._toward)
        return WaysBack(terrain, self.seeds, self.times, None if self.seeds.ranks is None else self._ranks)

    def way_back(self, cell: int) -> Route:
        return self._ways_back(cell)

    def directions(self) -> NDArray[Any]:
        terrain = self._plan.terrain.reversed_if(self._toward)
        ranks = None if self.seeds.ranks is None else self._ranks
        return offsets_back(terrain, self.seeds.cells, np.where(self.times < 0, math.inf, self.times), ranks)


def fill_times(
    plan: Plan,
    seeds: Seeds,
    limit: float,
    dtype: np.dtype[Any],
    sums: NDArray[np.float64],
    workers: int,
    progress: Progress | None,
) -> None:
    """Fill `sums` with the times alone, for a result that will be rounded to `dtype`."""
    plain, field = replace(seeds, ranks=None), np.asarray(sums).reshape(plan.shape)
    _spread(plan, plain, field, None, last_within(limit, dtype), workers, progress)


def _spread(
    plan: Plan,
    seeds: Seeds,
    times: NDArray[np.float64],
    ranks: NDArray[np.uint32] | None,
    limit: float,
    workers: int,
    progress: Progress | None,
    toward: bool = False,
) -> engines.WayBack:
    if plan.objects is not None:
        from gridwave.methods.objects import waves as in_objects

        return in_objects.spread(plan.objects, seeds, times, ranks, limit, workers, progress, toward)
    return engines.spread(plan.terrain.reversed_if(toward), seeds, times, ranks, limit, workers, progress)


def _as_steps(sums: NDArray[np.float64], dtype: np.dtype[Any]) -> NDArray[Any]:
    steps = np.where(sums < math.inf, sums, -1)
    check_fit(dtype, int(steps.max(initial=0)))
    return steps.astype(dtype)
