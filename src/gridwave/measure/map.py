"""The Map: the one way in to every method."""

import math
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from gridwave.errors import InputError, MethodError, require_extra
from gridwave.formats.places import Places
from gridwave.formats.raster import Raster
from gridwave.grid.arrays import Mask, as_cells
from gridwave.grid.geometry import Geometry
from gridwave.grid.moves import Moves
from gridwave.grid.neighbourhood import Periodic
from gridwave.grid.options import Progress, as_bound, as_flag, as_workers, check_progress
from gridwave.grid.route import Route, Trip
from gridwave.measure import choice, seeding, trips
from gridwave.measure.field import Field, field_of
from gridwave.measure.places import Located, Point, is_places, joined, locate, places_of
from gridwave.measure.plan import Plan
from gridwave.measure.steps import as_step_type
from gridwave.measure.waves import field_type
from gridwave.methods import engines, prepared
from gridwave.methods.objects import waves as in_objects
from gridwave.methods.objects.diameters import diameters_of_objects, diameters_of_pieces
from gridwave.methods.pairs import measure_pairs
from gridwave.methods.rounding import as_time_type
from gridwave.methods.slopes import SlopeCost

if TYPE_CHECKING:
    from distributed import Client

End: TypeAlias = ArrayLike | Point | Places | list[Point | Places | str]

# Bytes a cell, beside the inputs: the field with the wave's own state, and what labels add.
_STEPS, _TIMES, _ANY_ANGLE, _LABELS = 5, 10, 26, 4
_PIECE = 12  # for each further piece into which marching cuts a long cell


class Map:
    """Where one may go, and what a move takes.

    A grid with no size is a *board*, on which a move goes to a face neighbour. One with `spacing`, `geometry`
    or `elevation`, or from a file that declares its size, is a *place*, and is measured as truly as can be:

    - a plane with a cost, heights, wrapping, or cells that differ in size on the ground, by 16-way moves;
    - any other plane, and a volume, at any angle;
    - a volume with heights, by all neighbours and no cutting of corners.

    Any of `connectivity`, `cut_corners`, `any_angle` and `moves` switches that choice off, and the others
    then default as on a board. A move takes its length, times the mean `cost` of the cells that it crosses,
    times the factor of its slope. Threads may share a Map.

    Parameters
    ----------
    passable : array_like of bool or int, or Raster
        Nonzero cells are passable, in any number of dimensions. A masked cell is blocked, and so it is in
        `cost` and `elevation`. A Raster brings its geometry, and is taken by the rule of `Raster.passable`;
        if it is also the cost or the heights, every cell that has a value is passable.
    cost : array_like or Raster, optional
        The slowness of each cell, in the grid's shape. Zero is free to cross, and ``inf`` blocks a cell,
        for `cut_corners` too. NaN or a negative cost is an error on a passable cell, and ignored elsewhere.
    spacing : float or sequence of float, optional
        The size of a cell, on all axes or on each. It overrides that of a Raster.
    geometry : Geometry, optional
        In place of `spacing`. Its axes must meet at right angles. With a reference system, lengths are metres
        on the ground.
    connectivity : int, optional
        How many axes one step may change: 1 for faces, ``ndim`` for all neighbours. Even with all, ways
        on the grid exceed straight lines by up to 8% in 2-D and 13% in 3-D, and more with unequal spacing.
    cut_corners : bool, optional
        If False, a diagonal step needs the whole box that it spans to be passable.
    periodic : bool or sequence of bool, optional
        Whether all axes, or each one, wrap around. By default only a raster that spans 360 degrees does.
    any_angle : bool, optional
        If True, a way is any curve through the passable cells, from centre to centre. `connectivity` and
        `cut_corners` then only say whether it may squeeze between cells that touch at an edge or a point.
    elevation : array_like or Raster, optional
        The height of each cell, in the unit of lengths. A move's slope is its rise over its length, so
        uphill and downhill differ.
    slope_cost : callable, optional
        Takes an array of slopes, and gives the factor of each: 0 or more, or ``inf`` to forbid the move.
        Its answers are stored, at 8 bytes a cell for each move. The default needs no such memory. It is
        Tobler's walk in seconds a metre, ``0.6 * exp(3.5 * abs(slope + 0.05))``, on slopes up to 170.
        It refuses a `geometry` in another unit.
    cost_unit : {"s/m", "min/m", "h/km", "m/s", "km/h", "factor"}, optional
        By default, the unit that the cost's file declares. A speed is inverted, and a speed of 0 blocks. With
        heights, a pace or speed is that on the flat, and a factor multiplies Tobler's own seconds.
    moves : "16-way", "knight", "hex", or list of offsets or Moves, optional
        16-way moves are a plane's 8 neighbours and 8 knight's moves, and overstate a length by at most 2.8%.
        The others are jumps on a board, as `Move` says, and take no size. "hex" is for axial coordinates.
    steps : bool or None
        If True, every move counts 1, whatever the size. None counts steps only on a board with no cost.
    clearance : float, optional
        Block each cell whose centre is nearer than this to a blocked centre. The grid's border is no wall.
    centred : bool
        Multiply the cost by one over the squared distance to a wall, which keeps a route on the centre line.
        Its length along that line is then `Route.distance`.
    within_labels : bool
        `passable` is a label image, and no move changes the label. Other objects count as walls.
    copy : bool
        If False, the arrays are not copied, and must not be changed. Like lazy Rasters, and Zarr and Dask
        arrays, they are then read and checked at the first question.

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

    _index: prepared.Prepared | None = None

    def __init__(
        self,
        passable: ArrayLike | Raster,
        *,
        cost: ArrayLike | Raster | None = None,
        spacing: ArrayLike | None = None,
        geometry: Geometry | None = None,
        connectivity: int | None = None,
        cut_corners: bool | None = None,
        periodic: Periodic | None = None,
        any_angle: bool | None = None,
        elevation: ArrayLike | Raster | None = None,
        slope_cost: SlopeCost | None = None,
        cost_unit: str | None = None,
        moves: Moves | None = None,
        steps: bool | None = False,
        clearance: float | None = None,
        centred: bool = False,
        within_labels: bool = False,
        copy: bool = True,
    ) -> None:
        arguments = dict(locals())
        del arguments["self"]
        self._plan = plan = Plan(**arguments)
        if as_flag(copy, "copy") and not plan.is_lazy:
            plan.load()
        elif not plan.steps and plan.is_lazy:
            plan.check_metric()

    @property
    def method(self) -> str:
        """How ways are measured: "any-angle", "16-way", or "grid" for all other moves."""
        return self._plan.method

    @property
    def unit(self) -> str | None:
        """The unit of times and lengths, such as "m" or "min". None if it is not known, and for steps."""
        return self._plan.unit

    @property
    def distance_unit(self) -> str | None:
        """The unit of `Route.distance`, `clearance` and `snap`. None if it is not known."""
        return self._plan.distance_unit

    @property
    def shape(self) -> tuple[int, ...]:
        """The grid's shape."""
        return tuple(self._plan.shape)

    @property
    def geometry(self) -> Geometry | None:
        """Where the grid lies, by the argument or by its Rasters."""
        return self._plan.geometry

    @property
    def passable(self) -> Mask:
        """The cells that a way may enter. No-data, infinite costs and the clearance block too."""
        mask = self._plan.mask.view()
        mask.flags.writeable = False
        return mask

    @property
    def rule(self) -> str:
        """Which cells are passable, in words."""
        return self._plan.rule

    @property
    def is_prepared(self) -> bool:
        """Whether `prepare` has built an index. It builds none where none would help."""
        return self._index is not None

    def spread(
        self,
        sources: Any = None,  # noqa: ANN401
        *,
        labels: ArrayLike | Raster | Literal[False] | None = None,
        toward: bool = False,
        limit: float | None = None,
        dtype: DTypeLike | None = None,
        snap: float | None = None,
        skip_outside: bool = False,
        store: Any = None,  # noqa: ANN401
        chunks: int | tuple[int, ...] | Literal["auto"] | None = None,
        client: "Client | str | None" = None,
        workers: int | None = None,
        progress: Progress | None = None,
    ) -> Field:
        """Send a wave from `sources`, or from the seeds in `labels`.

        Parameters
        ----------
        sources : array_like, Point, Places, Face, Raster, or a list of these
            A boolean mask of the grid's shape, whose blocked cells are ignored and which has label 1. Or the
            coordinates of passable cells, of shape ``(ndim,)`` or ``(k, ndim)``, where row i has label i + 1.
            In a list, each place, face and mask is one source, and they count on from 1 unless they state
            numbers. A Raster with several nonzero values holds labels.
        labels : array_like of integers from 0 up, Raster, or False
            The seeds, in the grid's shape. 0 is no seed, and a seed on a blocked cell is ignored. False gives
            all `sources` the label 1, which is quicker.
        toward : bool
            If True, times and routes lead to the seeds. With `elevation` that changes the times.
        limit : float, optional
            The wave stops at this time, which is itself reached. It is the computed time that counts, in
            `dtype`: three steps of 0.1 are 0.30000000000000004 in float64, which is past a limit of 0.3.
        dtype : floating type, or for steps a signed integer type
            By default float64, or int32. Times are summed in float64 and rounded once, so they do not
            drift. A time that does not fit is an error. The Field keeps the sums too, for its routes.
        snap : float, optional
            Move a place that is not passable to the nearest cell that is, within this distance. Each move is
            a warning, and is not counted in the times.
        skip_outside : bool
            Leave out the places that lie outside the grid, each with a warning.
        store, chunks, client : optional
            Any of them asks for blocks, so that the grid need not fit in memory. `store` is the path or Zarr
            store of the field, which the same call resumes; `chunks` is the size of a block, or "auto"; and
            `client` is a Dask client, or its scheduler's address.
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
        plan, is_labelled = self._plan, labels is not False
        if (sources is None) == (labels is None or labels is False):
            raise TypeError("give either sources or labels")
        check_progress(progress)
        toward, reach = as_flag(toward, "toward"), None if snap is None else as_bound(snap, "snap")
        bound, kind = as_bound(limit, "limit"), (as_step_type if plan.steps else as_time_type)(dtype)
        if store is not None or chunks is not None or client is not None:
            choice.check("blocks", plan.given, plan.long_axes)
            require_extra("dask", "working in blocks", "zarr", "locket")
            from gridwave.measure import stored

            size = None if chunks == "auto" else chunks
            asked = sources, labels, reach, skip_outside, (toward, bound, kind)
            return stored.spread(plan, *asked, store, client, chunks=size, workers=workers, progress=progress)

        each = _STEPS if plan.steps else _ANY_ANGLE if plan.any_angle else _TIMES
        if plan.any_angle and (plan.long_axes > 2 or plan.is_timed):
            from gridwave.methods.fast_marching.mesh import pieces_of

            each += _PIECE * (math.prod(pieces_of(plan.metric.spacing)) - 1)
        side = 1024 if plan.long_axes < 3 else 128
        plan.require_memory(
            each + _LABELS * is_labelled, "measuring", f". To work in blocks, give `chunks` {side}"
        )
        if sources is None:
            seeds, all_labels, listed = seeding.of_labels(plan, seeding.label_array(plan, labels))
        else:
            seeds, all_labels, listed = seeding.of_sources(plan, sources, is_labelled, reach, skip_outside)
        wave = field_type(plan)(plan, seeds, toward, bound, kind, as_workers(workers), progress)
        if listed is not None:
            listed.note_losers(wave.labels_at)
        return field_of(plan, wave, toward, bound, all_labels, listed)

    def route(
        self, start: End, goal: End, *, limit: float | None = None, workers: int | None = None
    ) -> Route | None:
        """A quickest way from `start` to `goal`, or None if there is none within `limit`.

        Parameters
        ----------
        start, goal : sequence of int, Point or Places
            Two passable cells, which may be the same. Of several places, the nearest counts.
        limit : float, optional
            The greatest length of interest. Ways that tie add their steps in different orders, so a length
            that only rounding puts above the limit is accepted, and reported as the limit.
        workers : int, optional
            The most threads to use, if the search goes on as a wave.

        Notes
        -----
        Of ways that tie it takes one with the fewest steps, so it does not wander on free ground.
        The search heads for the goal and stops there, so a short query takes neither time nor memory in
        proportion to the grid. One that spreads widely goes on as `spread`, at that call's cost.
        """
        bound = math.inf if limit is None else as_bound(limit, "limit")
        if workers is not None:
            as_workers(workers)
        if is_places(start) or is_places(goal):
            found = (route for _, _, route in self.routes(start, goal, limit=limit, workers=workers) if route)
            return min(found, key=lambda route: route.length, default=None)
        plan = self._plan
        return self._search(plan.open_cell(start, "start"), plan.open_cell(goal, "goal"), bound, workers)

    def routes(
        self,
        starts: End,
        goals: End,
        *,
        all_pairs: bool = False,
        toward: bool = False,
        limit: float | None = None,
        snap: float | None = None,
        skip_outside: bool = False,
        workers: int | None = None,
        progress: Progress | None = None,
    ) -> list[Trip]:
        """For each goal, the route from its nearest start; with `all_pairs`, from each start in turn.

        The ends are cells, Points, Places, or lists of these, and the other arguments are those of `spread`.
        With `toward`, the routes lead from the goals to the starts. The places of a file that are one source
        for `spread`, such as a park's gates with one label, are one end here.

        Returns
        -------
        list of (start, goal, route)
            The names of the two ends, and a Route, or None if there is no way.
        """
        journey = self._journey(as_flag(toward, "toward"), as_bound(limit, "limit"), workers, progress)
        first, last = (
            self._located(ends, role, snap, skip_outside, is_joined=True)
            for ends, role in ((starts, "start"), (goals, "goal"))
        )
        groups = [[start] for start in first] if as_flag(all_pairs, "all_pairs") else [first]
        return [trip for group in groups for trip in journey.trips(group, last)]

    def lengths(
        self,
        starts: End,
        goals: End,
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
            If either is Places, or a list of Points, the result is the table of each start by each goal,
            in the order of `Places.names`.
        workers, progress
            As for `spread`, but progress counts pairs.

        Notes
        -----
        Pairs that share an end share one wave, where that is quicker than a search for each. So a length
        may differ from that of `route` in its last digits.
        """
        plan, shape = self._plan, self._plan.shape
        if is_places(starts) or is_places(goals):
            origins, ends = self._located(starts, "start"), self._located(goals, "goal")
            if any(len(end.cells) > 1 for end in (*origins, *ends)):
                journey = self._journey(False, math.inf, workers, progress)
                return np.array([journey.lengths(start, ends) for start in origins])
            starts, goals = np.array([end.cells for end in origins]), np.array([end.cells[0] for end in ends])
        first, last = as_cells(starts, shape, "start"), as_cells(goals, shape, "goal")  # type: ignore[arg-type]
        plan.check_open(first, "start")
        plan.check_open(last, "goal")
        try:
            first, last = np.broadcast_arrays(first, last)
        except ValueError:
            raise InputError(
                f"starts of shape {(*first.shape, len(shape))} do not pair off with goals of shape "
                f"{(*last.shape, len(shape))}: for a table of all pairs, write starts[:, None]"
            ) from None
        threads = as_workers(workers)
        check_progress(progress)
        measure = (
            partial(measure_pairs, plan.terrain, self._index)
            if plan.objects is None
            else partial(in_objects.lengths, plan.objects)
        )
        return measure(first.flatten(), last.flatten(), threads, progress).reshape(first.shape)

    def diameters(
        self, *, workers: int | None = None, progress: Progress | None = None
    ) -> dict[str, NDArray[Any]]:
        """The columns `label` and `diameter`: the longest shortest way in each object, by repeated sweeps.

        That is exact where an object has no loop, and else a lower bound, of at least half. Without
        `within_labels`, the objects are the connected pieces, from 1 in the order of their first cells.
        """
        plan, threads = self._plan, as_workers(workers)
        check_progress(progress)
        if plan.is_listed:
            raise MethodError("diameters need moves that go both ways, which listed `moves` need not")
        if "centred" in plan.given:
            raise MethodError("with `centred`, a diameter would be a cost and no length: leave it out")
        if plan.objects is not None:
            return {
                "label": plan.objects.labels.copy(),
                "diameter": diameters_of_objects(plan.objects, threads, progress),
            }
        diameters = diameters_of_pieces(plan.terrain, threads, progress)[1]
        return {"label": np.arange(1, len(diameters) + 1), "diameter": diameters}

    def prepare(self, *, workers: int | None = None, progress: Progress | None = None) -> Self:
        """Build an index that makes `route` and `lengths` fast, where one applies. Returns this Map.

        Of two ways that tie, the other may then come, so a length may change in its last digits.
        """
        check_progress(progress)
        if self._index is None and "within_labels" not in self._plan.given:
            self._index = prepared.prepare(self._plan.terrain, progress, as_workers(workers))
        return self

    def _search(self, start: int, goal: int, limit: float, workers: int | None) -> Route | None:
        plan = self._plan
        if self._index is not None:
            route = self._index.route(start, goal, limit)
        elif plan.objects is not None:
            route = in_objects.route(plan.objects, start, goal, limit, workers)
        else:
            route = engines.route(plan.terrain, start, goal, limit, workers)
        return route and plan.measured(route)

    def _journey(
        self, toward: bool, limit: float, workers: int | None, progress: Progress | None
    ) -> trips.Journey:
        check_progress(progress)
        search = partial(self._search, workers=workers)
        return trips.Journey(self._plan, search, toward, limit, as_workers(workers), progress)

    def _located(
        self,
        ends: End,
        role: str,
        snap: float | None = None,
        skip_outside: bool = False,
        is_joined: bool = False,
    ) -> list[Located]:
        plan, reach = self._plan, None if snap is None else as_bound(snap, "snap")
        items = [
            places_of(plan, item)
            for item in (ends if isinstance(ends, list | tuple) and is_places(ends) else [ends])
        ]
        plan.load()
        located = locate(plan, list(chain(*items)), role, reach, skip_outside)
        if is_joined:
            rest = iter(located)
            located = [end for item in items for end in joined(islice(rest, len(item)))]
        located = [found for found in located if len(found.cells)]
        if not located:
            raise InputError(f"no {role} lies on the grid")
        return located
