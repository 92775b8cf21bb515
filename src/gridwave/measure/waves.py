"""Sending one wave over a Map in memory, for steps or for times."""

import math
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.options import Progress
from gridwave.grid.route import Route
from gridwave.measure.plan import Plan
from gridwave.methods import engines
from gridwave.methods.astar.routes import way_back
from gridwave.methods.bfs.fields import fill_labels, fill_steps
from gridwave.methods.rounding import FLOAT64, last_within, round_into
from gridwave.methods.seeds import Seeds


class TimeWave:
    """The times are summed in float64, and those sums are kept for the routes."""

    def __init__(
        self,
        plan: Plan,
        seeds: Seeds,
        toward: bool = False,
        limit: float = math.inf,
        dtype: np.dtype[Any] = FLOAT64,
        workers: int = 1,
        progress: Progress | None = None,
    ) -> None:
        terrain = plan.terrain.reversed() if toward else plan.terrain
        self.seeds, self.limit = seeds, limit
        self._sums, self._ranks = np.empty(plan.shape), seeds.blank_ranks(plan.shape)
        bound = last_within(limit, dtype)
        self.way_back = engines.spread(terrain, seeds, self._sums, self._ranks, bound, workers, progress)
        self.times: NDArray[Any] = self._sums
        if dtype != FLOAT64:
            self.times = np.empty(plan.shape, dtype)
            round_into(self.times, self._sums)

    @cached_property
    def labels(self) -> NDArray[Any]:
        return self.seeds.labels(self._sums, self._ranks)

    def labels_at(self, cells: NDArray[np.int64]) -> NDArray[Any]:
        """The labels of some flat cells, without those of the whole grid."""
        ranks = None if self._ranks is None else self._ranks.reshape(-1)[cells]
        return self.seeds.labels(self._sums.reshape(-1)[cells], ranks)


class StepWave:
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
        self.times: NDArray[Any] = np.empty(
            plan.shape, np.int32 if dtype is None else dtype.newbyteorder("=")
        )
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

    def way_back(self, cell: int) -> Route:
        terrain = self._plan.terrain.reversed() if self._toward else self._plan.terrain
        ranks = None if self.seeds.ranks is None else self._ranks
        return way_back(terrain, self.seeds, self.times, ranks, cell)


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
    engines.spread(plan.terrain, plain, field, None, last_within(limit, dtype), workers, progress)
