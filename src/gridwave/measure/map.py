"""A grid to ask many questions of."""

import math
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from gridwave.errors import InputError
from gridwave.grid.arrays import as_cells, as_flat_cell
from gridwave.grid.geometry import Geometry
from gridwave.grid.neighbourhood import Periodic
from gridwave.grid.options import Progress, as_bound, as_flag, as_workers, check_progress
from gridwave.grid.route import Route
from gridwave.measure.field import Field, spread
from gridwave.methods import engines, prepared
from gridwave.methods.pairs import Index, measure_pairs
from gridwave.methods.rounding import as_time_type
from gridwave.methods.seeds import of_labels, of_sources
from gridwave.methods.slopes import SlopeCost
from gridwave.methods.terrain import Terrain, as_terrain


class Map:
    """Where one may go, and what a step takes.

    A step takes its Euclidean length, times the mean of its two cells' `cost`, times the factor of its
    slope. A Map keeps its own copy of the arrays, and threads may share one.

    Parameters
    ----------
    passable : array_like of bool or int
        Nonzero cells are passable. Any number of dimensions. In a masked array, a masked cell is blocked,
        and so it is in `cost` and `elevation`.
    cost : array_like, optional
        The slowness of each cell, in the grid's shape. Zero is free to cross, and ``inf`` blocks a cell,
        for `cut_corners` too. NaN or a negative cost is an error on a passable cell, and ignored elsewhere.
    spacing : float or sequence of float, optional
        The size of a cell, on all axes or on each. The default is 1.
    geometry : Geometry, optional
        In place of `spacing`. Its axes must meet at right angles. In longitude and latitude, a step's
        length is the geodesic between its centres on the ellipsoid, in metres.
    connectivity : int
        How many axes one step may change: 1 for faces, ``ndim`` for all neighbours. Even with all, ways
        on the grid exceed straight lines by up to 8% in 2-D and 13% in 3-D, and more with unequal spacing.
    cut_corners : bool
        If False, a diagonal step needs the whole box that it spans to be passable.
    periodic : bool or sequence of bool
        Whether all axes, or each one, wrap around.
    any_angle : bool
        If True, a way is any curve through the passable cells, from centre to centre. `connectivity` and
        `cut_corners` then only say whether it may squeeze between cells that touch at an edge or a point.
    elevation : array_like, optional
        The height of each cell, in the unit of lengths. A step's slope is its rise over its length, so
        uphill and downhill differ.
    slope_cost : callable, optional
        Takes an array of slopes, and gives the factor of each: 0 or more, or ``inf`` to forbid the step.
        Its answers are stored, at 8 bytes a cell for each neighbour. The default needs no such memory. It is
        Tobler's walk in seconds a metre, ``0.6 * exp(3.5 * abs(slope + 0.05))``, on slopes up to 170.
        It refuses a `geometry` in another unit.

    Examples
    --------
    >>> ground = Map([1, 1, 1, 1, 1], cost=[1, 1, 1, 9, 1])
    >>> field = ground.spread([[0], [4]])
    >>> field.times.tolist(), field.labels.tolist()
    ([0.0, 1.0, 2.0, 5.0, 0.0], [1, 1, 1, 2, 2])
    >>> field.route([2]).cells.tolist()
    [[0], [1], [2]]
    >>> ground.lengths([0], [[1], [4]]).tolist()
    [1.0, 12.0]
    """

    _index: Index | None = None

    def __init__(
        self,
        passable: ArrayLike,
        *,
        cost: ArrayLike | None = None,
        spacing: ArrayLike | None = None,
        geometry: Geometry | None = None,
        connectivity: int = 1,
        cut_corners: bool = True,
        periodic: Periodic = False,
        any_angle: bool = False,
        elevation: ArrayLike | None = None,
        slope_cost: SlopeCost | None = None,
    ) -> None:
        self._terrain = as_terrain(
            passable,
            cost=cost,
            spacing=spacing,
            geometry=geometry,
            connectivity=connectivity,
            cut_corners=cut_corners,
            periodic=periodic,
            any_angle=any_angle,
            elevation=elevation,
            slope_cost=slope_cost,
            copy=True,
        )
        engines.check(self._terrain)

    def spread(
        self,
        sources: ArrayLike | None = None,
        *,
        labels: ArrayLike | None = None,
        toward: bool = False,
        limit: float | None = None,
        dtype: DTypeLike | None = None,
        workers: int | None = None,
        progress: Progress | None = None,
    ) -> Field:
        """Send a wave from `sources`, or from the seeds in `labels`.

        Parameters
        ----------
        sources : array_like, optional
            A boolean mask of the grid's shape, whose blocked cells are ignored and which has label 1. Or the
            coordinates of passable cells, of shape ``(ndim,)`` or ``(k, ndim)``, where row i has label i + 1.
        labels : array_like of integers from 0 up, optional
            The seeds, in the grid's shape. 0 is no seed, and a seed on a blocked cell is ignored.
        toward : bool
            If True, times and routes lead to the seeds. With `elevation` that changes the times.
        limit : float, optional
            The wave stops at this time, which is itself reached. It is the computed time that counts, in
            `dtype`: three steps of 0.1 are 0.30000000000000004 in float64, which is past a limit of 0.3.
        dtype : floating type, optional
            By default float64. Times are summed in float64 and rounded once, so they do not drift. A time
            that does not fit is an error. The Field keeps the sums too, for its routes.
        workers : int, optional
            The most threads to use, by default one a CPU. No bit of the result depends on it.
        progress : callable, optional
            Called now and then with (done, total), in passable cells.

        Notes
        -----
        The time is in proportion to the cells reached times their neighbours, plus two passes over the grid.
        Wildly uneven costs add a logarithmic factor at worst. Memory is 8 bytes a cell, 4 more with several
        labels, and 16 to 24 bytes for each cell of the wave's front.
        """
        if sources is not None and labels is None:
            seeds = of_sources(self._terrain, sources)
        elif labels is not None and sources is None:
            seeds = of_labels(self._terrain, labels)
        else:
            raise TypeError("give either sources or labels")
        check_progress(progress)
        return spread(
            self._terrain,
            seeds,
            toward=as_flag(toward, "toward"),
            limit=as_bound(limit, "limit"),
            dtype=as_time_type(dtype),
            workers=as_workers(workers),
            progress=progress,
        )

    def route(self, start: ArrayLike, goal: ArrayLike, *, limit: float | None = None) -> Route | None:
        """A quickest way from `start` to `goal`, or None if there is none within `limit`.

        Parameters
        ----------
        start, goal : sequence of int
            The coordinates of two passable cells. They may be the same.
        limit : float, optional
            The greatest length of interest. Ways that tie add their steps in different orders, so a length
            that only rounding puts above the limit is accepted, and reported as the limit.

        Notes
        -----
        Of ways that tie it takes one with the fewest steps, so it does not wander on free ground.
        The search heads for the goal and stops there, so a short query takes neither time nor memory in
        proportion to the grid. One that spreads widely goes on as `spread`, at that call's cost.
        """
        first, last = self._end(start, "start"), self._end(goal, "goal")
        bound = math.inf if limit is None else as_bound(limit, "limit")
        if self._index is not None:
            return self._index.route(first, last, bound)
        return engines.route(self._terrain, first, last, bound)

    def lengths(
        self,
        starts: ArrayLike,
        goals: ArrayLike,
        *,
        workers: int | None = None,
        progress: Progress | None = None,
    ) -> NDArray[np.float64]:
        """The length of the route from each start to its goal, and ``inf`` where there is none.

        Parameters
        ----------
        starts, goals : array_like of int
            Passable cells, with the coordinates on the last axis. The other axes broadcast: ``(k, ndim)``
            with ``(k, ndim)`` gives k pairs, and ``(k, 1, ndim)`` with ``(m, ndim)`` a table of k by m.
        workers, progress
            As for `spread`, but progress counts pairs.

        Notes
        -----
        Pairs that share an end share one wave, where that is quicker than a search for each. So a length
        may differ from that of `route` in its last digits.
        """
        shape = self._terrain.passable.shape
        first, last = as_cells(starts, shape, "start"), as_cells(goals, shape, "goal")
        self._terrain.check_open(first, "start")
        self._terrain.check_open(last, "goal")
        try:
            first, last = np.broadcast_arrays(first, last)
        except ValueError:
            raise InputError(
                f"starts of shape {(*first.shape, len(shape))} do not pair off with goals of shape "
                f"{(*last.shape, len(shape))}: for a table of all pairs, write starts[:, None]"
            ) from None
        threads = as_workers(workers)
        check_progress(progress)
        found = measure_pairs(self._terrain, self._index, first.flatten(), last.flatten(), threads, progress)
        return found.reshape(first.shape)

    def prepare(self, *, progress: Progress | None = None) -> Self:
        """Build an index that makes `route` and `lengths` fast, and changes no length. Returns this Map."""
        check_progress(progress)
        if self._index is None:
            self._index = prepared.prepare(self._terrain, progress)
        return self

    def _end(self, cell: ArrayLike, name: str) -> int:
        passable = self._terrain.passable
        flat = as_flat_cell(cell, passable.shape, name)
        if not passable.item(flat):
            self._terrain.refuse_blocked(flat, name)
        return flat


def borrowing(terrain: Terrain) -> Map:
    """A Map that copies nothing, for a caller that will not change the arrays."""
    engines.check(terrain)
    borrower = object.__new__(Map)
    borrower._terrain = terrain
    return borrower
