"""What a wave leaves."""

import math
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.grid.arrays import as_cell, flat_index
from gridwave.grid.options import Progress
from gridwave.grid.route import Route, backwards
from gridwave.methods import engines
from gridwave.methods.rounding import FLOAT64, last_within, round_into
from gridwave.methods.seeds import Seeds
from gridwave.methods.terrain import Terrain

Item = TypeVar("Item", bound=np.generic)


class Field:
    """What a wave leaves: a time for each cell, whose wave it was, and the way back. `Map.spread` makes one.

    Its arrays are read-only, because its routes are traced on them.
    """

    _times: NDArray[Any]
    _sums: NDArray[np.float64]  # the times before they were rounded
    _seeds: Seeds
    _ranks: NDArray[np.uint32] | None
    _labels: NDArray[Any] | None = None
    _way_back: engines.WayBack
    _toward: bool

    def __init__(self) -> None:
        raise TypeError("a Field comes from Map.spread")

    @property
    def times(self) -> NDArray[Any]:
        """The least time of each cell, and ``inf`` where it is blocked or not reached."""
        return _read_only(self._times)

    @property
    def labels(self) -> NDArray[Any]:
        """The label of the seed that arrives first: the smallest on a tie, and 0 where none arrives."""
        if self._labels is None:
            self._labels = self._seeds.labels(self._sums, self._ranks)
        return _read_only(self._labels)

    def route(self, cell: ArrayLike) -> Route | None:
        """The way from the seed of a cell's label to that cell, or with `toward` from the cell to the seed.

        None if the cell was not reached. It takes time in proportion to the way's length, and to the
        ground of zero cost that must be searched. Of ways that tie it takes the fewest steps, unless
        thousands of cells of positive cost lie on them; it then takes the quickest to find.
        """
        at = as_cell(cell, self._sums.shape, "cell")
        if self._sums[at] == math.inf:
            return None
        route = self._way_back(flat_index(at, self._sums.shape))
        return backwards(route) if self._toward else route


def spread(
    terrain: Terrain,
    seeds: Seeds,
    *,
    toward: bool = False,
    limit: float = math.inf,
    dtype: np.dtype[Any] = FLOAT64,
    workers: int = 1,
    progress: Progress | None = None,
) -> Field:
    shape = terrain.passable.shape
    sums, ranks = np.empty(shape), seeds.blank_ranks(shape)
    field = object.__new__(Field)
    field._way_back = engines.spread(
        terrain.reversed() if toward else terrain,
        seeds,
        sums,
        ranks,
        last_within(limit, dtype),
        workers,
        progress,
    )
    times = sums
    if dtype != FLOAT64:
        times = np.empty(shape, dtype)
        round_into(times, sums)
    field._times, field._sums, field._toward = times, sums, toward
    field._seeds, field._ranks = seeds, ranks
    return field


def _read_only(array: NDArray[Item]) -> NDArray[Item]:
    view = array.view()
    view.flags.writeable = False
    return view
