"""Routes and lengths between places, by a search for each pair or by one wave for many."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from gridwave.grid.arrays import flat_indices
from gridwave.grid.options import Progress
from gridwave.grid.route import Route, Trip, backwards
from gridwave.measure.places import Located
from gridwave.measure.plan import Plan
from gridwave.measure.tables import or_infinity
from gridwave.measure.waves import StepField, TimeField, field_type
from gridwave.methods.seeds import of_cells

WAVES = 16  # Searches give way to one wave once they may have done the work of so many, as in a maze.
SETUP = 5000  # The cells that a wave would reach in the time that it takes to start a search.


class Journey(NamedTuple):
    """How the routes of one call are to be found."""

    plan: Plan
    search: Callable[[int, int, float], Route | None]  # from one flat cell to another, within a limit
    toward: bool
    limit: float
    workers: int
    progress: Progress | None

    def trips(self, starts: list[Located], goals: list[Located]) -> Iterator[Trip]:
        """For each goal, the route from its nearest start, or with `toward` to it."""
        found = list(self._by_search(starts, goals)) if self._are_near(starts, goals) else []
        if len(found) < len(goals):
            found += self._by_wave(starts, goals[len(found) :])
        for goal, (start, route) in zip(goals, found, strict=True):
            name = start.name if start else starts[0].name if len(starts) == 1 else None
            yield Trip(goal.name, name, route) if self.toward else Trip(name, goal.name, route)

    def lengths(self, start: Located, goals: list[Located]) -> list[float]:
        times = self._wave([start]).times
        return [float(or_infinity(times[*goal.cells.T]).min()) for goal in goals]

    def _are_near(self, starts: list[Located], goals: list[Located]) -> bool:
        """Whether the searches would cover less than the grid, if the ground between were open."""
        pairs, size = len(starts) * len(goals), math.prod(self.plan.shape)
        if pairs > max(size // SETUP, WAVES) or any(len(end.cells) > 1 for end in (*starts, *goals)):
            return False
        first, last = (np.concatenate([end.cells for end in ends]) for ends in (starts, goals))
        radii = abs(first[:, None] - last).max(axis=2).min(axis=0)
        covered = len(starts) * ((4.0 * radii) ** self.plan.long_axes).sum()
        return pairs == 1 or bool(covered < size)

    def _by_search(
        self, starts: list[Located], goals: list[Located]
    ) -> Iterator[tuple[Located | None, Route | None]]:
        """The nearest start as the crow flies goes first, so that its length bounds the other searches."""
        terrain, waves = self.plan.terrain, 0.0
        for goal in goals:
            if waves >= WAVES:
                return
            best: tuple[float, int, Route | None] = self.limit, len(starts), None
            for at in np.argsort([abs(start.cells - goal.cells).sum() for start in starts]).tolist():
                ends = flat_indices(np.concatenate([starts[at].cells, goal.cells]), self.plan.shape).tolist()
                first, last = ends[::-1] if self.toward else ends
                route = self.search(first, last, best[0])
                if route is not None and (route.length, at) < best[:2]:
                    best = route.length, at, route
            waves += len(starts) * terrain.share_within(best[0])
            yield (None if best[2] is None else starts[best[1]]), best[2]

    def _by_wave(
        self, starts: list[Located], goals: list[Located]
    ) -> Iterator[tuple[Located | None, Route | None]]:
        wave, shape = self._wave(starts), self.plan.shape
        owners = {
            cell: start for start in reversed(starts) for cell in flat_indices(start.cells, shape).tolist()
        }
        for goal in goals:
            times = or_infinity(wave.times[*goal.cells.T])
            if times.min() == math.inf:
                yield None, None
                continue
            route = self.plan.measured(wave.way_back(int(flat_indices(goal.cells, shape)[times.argmin()])))
            yield (
                owners[int(flat_indices(route.cells[:1], shape)[0])],
                backwards(route) if self.toward else route,
            )

    def _wave(self, starts: list[Located]) -> StepField | TimeField:
        plan = self.plan
        cells = flat_indices(np.concatenate([start.cells for start in starts]), plan.shape)
        seeds = of_cells(cells, np.repeat(np.arange(len(starts)) + 1, [len(start.cells) for start in starts]))
        return field_type(plan)(
            plan, seeds, self.toward, self.limit, workers=self.workers, progress=self.progress
        )
