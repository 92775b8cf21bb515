"""A Map's arguments once they are checked, with their defaults settled and the method picked.

Counting steps through a plain array imports little of what is named here, since a command would wait for it.
"""

import math
from copy import deepcopy
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.errors import InputError
from gridwave.formats.raster import Raster
from gridwave.grid.arrays import Mask, as_grid, as_passable, blocked_cell, cell_at
from gridwave.grid.geometry import Geometry, length_unit
from gridwave.grid.moves import Moves, MoveTable, is_listed
from gridwave.grid.neighbourhood import Periodic, as_neighbourhood, as_periodic
from gridwave.grid.options import as_bound, as_flag
from gridwave.grid.route import Route
from gridwave.measure import choice

if TYPE_CHECKING:
    from gridwave.formats.lazy import LazyGrid
    from gridwave.measure.layers import Layers
    from gridwave.methods.metric import Metric
    from gridwave.methods.objects.batches import Objects
    from gridwave.methods.slopes import SlopeCost
    from gridwave.methods.terrain import Terrain


class MapArguments(TypedDict, total=False):
    """The keywords of `Map`, for the calls that pass them on."""

    cost: ArrayLike | Raster | None
    spacing: ArrayLike | None
    geometry: Geometry | None
    connectivity: int | None
    cut_corners: bool | None
    periodic: Periodic | None
    any_angle: bool | None
    elevation: ArrayLike | Raster | None
    slope_cost: "SlopeCost | None"
    cost_unit: str | None
    moves: Moves | None
    steps: bool | None
    clearance: float | None
    centred: bool
    within_labels: bool


class Plan:
    """What a Map is. The grids are read when `mask` or `terrain` is first asked for, and never for blocks."""

    layers: "Layers | None" = None  # where any grid is a Raster, or units must agree
    grids: dict[str, Any]  # `passable`, `cost` and `elevation`: arrays or lazy grids
    unit: str | None = None
    objects: "Objects | None" = None  # with `within_labels`, once the grids are read
    floor: Mask | None = None  # the passable cells before the clearance, once they are read

    def __init__(
        self,
        passable: Any,  # noqa: ANN401
        *,
        cost: Any = None,  # noqa: ANN401
        spacing: ArrayLike | None = None,
        geometry: Geometry | None = None,
        connectivity: int | None = None,
        cut_corners: bool | None = None,
        periodic: Periodic | None = None,
        any_angle: bool | None = None,
        elevation: Any = None,  # noqa: ANN401
        slope_cost: "SlopeCost | None" = None,
        cost_unit: str | None = None,
        moves: Moves | None = None,
        steps: bool | None = False,
        clearance: float | None = None,
        centred: bool = False,
        within_labels: bool = False,
        copy: bool = False,
    ) -> None:
        self.copy, self.slope_cost = copy, slope_cost
        self.spacing = deepcopy(spacing) if copy else spacing
        self.clearance = None if clearance is None else as_bound(clearance, "clearance")
        self._open(passable, cost, elevation, geometry, cost_unit)
        self.is_listed = is_listed(moves)
        is_sized = spacing is not None or self.sizing is not None
        is_place = is_sized or elevation is not None
        self.periodic = self._wrapping(periodic)
        table = (
            as_neighbourhood(self.shape, periodic=self.periodic, moves=moves).listed
            if self.is_listed
            else None
        )
        has_move_costs = table is not None and bool((table.costs != 1).any())
        if steps is None:
            is_weighed = has_move_costs or (moves is not None and table is None)
            steps = not (is_place or any_angle or is_weighed) and cost is clearance is None and not centred
            if steps and self.layers is not None and table is None:
                self.layers.check_size(needs_metres=False)
        self.steps = as_flag(steps, "steps")

        # These are the arguments of `choice.TAKES` that the call has.
        self.given = set(self.grids) - {"passable"}
        self.given |= {"slope_cost"} if slope_cost is not None else set()
        self.given |= {"clearance"} if clearance is not None else set()
        if centred is not False or within_labels is not False:
            flags = {"centred": centred, "within_labels": within_labels}
            self.given.update(name for name, flag in flags.items() if as_flag(flag, name))
        self.given |= (
            {"periodic"}
            if any(wraps and side > 1 for wraps, side in zip(self.periodic, self.shape, strict=True))
            else set()
        )
        if table is not None:
            self.given |= {"move costs"} if has_move_costs else set()
            self.given |= {"size"} if spacing is not None or geometry is not None else set()
        if geometry is not None and spacing is not None:
            raise InputError("give `spacing` or `geometry`, not both: a geometry has its own spacing")
        if self.sizing is not None and not self.steps:
            self._note_curvature(self.sizing)

        named: dict[str, Any] = {
            "connectivity": connectivity,
            "cut_corners": cut_corners,
            "any_angle": any_angle,
            "moves": table or moves,
        }
        named = {name: value for name, value in named.items() if value is not None}
        if is_place and not named and not self.steps:
            named = choice.default_moves(self.long_axes, self.given)
        self._pick_method(**named)
        if not self.steps:
            self._settle_unit(cost_unit, is_sized)
        elif self.layers is not None:
            self.layers.cost_unit(cost_unit)
            self.layers.convert(None, None, False, "within_labels" in self.given)
        if self.layers is not None:
            self.grids = self.layers.grids

    def _open(
        self, passable: object, cost: object, elevation: object, geometry: Geometry | None, unit: str | None
    ) -> None:
        if geometry is not None and not isinstance(geometry, Geometry):
            raise TypeError(f"geometry must be a Geometry, found {type(geometry).__name__}")
        self.geometry = geometry
        self.grids = {"passable": passable}
        if cost is not None:
            self.grids["cost"] = cost
        if elevation is not None:
            self.grids["elevation"] = elevation
        self._given_grids = {} if self.copy else dict(self.grids)
        needs_units = unit is not None or (elevation is not None and geometry is not None)
        if needs_units or any(isinstance(grid, Raster) for grid in self.grids.values()):
            from gridwave.measure.layers import Layers

            self.layers = Layers(self.grids, geometry)
            self.shape, self.geometry = self.layers.shape, self.layers.geometry
        else:
            if isinstance(passable, np.ndarray | np.generic) or not isinstance(
                getattr(passable, "dtype", None), np.dtype
            ):
                self.grids["passable"] = as_grid(passable)  # type: ignore[arg-type]
            self.shape = self.grids["passable"].shape
        if any(side != side for side in self.shape):
            raise InputError("passable has chunks of unknown size: call its compute_chunk_sizes() first")
        if self.geometry is not None and len(self.geometry.spacing) != len(self.shape):
            raise InputError(
                f"the geometry has {len(self.geometry.spacing)} axes, but the grid has {len(self.shape)}"
            )

    @property
    def sizing(self) -> Geometry | None:
        """The geometry that gives the lengths. With `spacing` or listed moves, it only places points."""
        return self.geometry if self.spacing is None and not self.is_listed else None

    @property
    def long_axes(self) -> int:
        return len(self.shape) - self.shape.count(1)

    def _wrapping(self, periodic: Periodic | None) -> tuple[bool, ...]:
        """A raster that spans 360 degrees wraps, unless `periodic` says otherwise."""
        if periodic is not None or self.geometry is None or self.geometry.crs is None:
            return as_periodic(False if periodic is None else periodic, len(self.shape))
        from gridwave.grid import earth

        around = earth.wrapping_axis(self.geometry, self.shape)
        return tuple(axis == around for axis in range(len(self.shape)))

    def _note_curvature(self, geometry: Geometry) -> None:
        from gridwave.grid import earth

        if not earth.is_flat(geometry, self.shape):
            self.given.add("curved")

    def _pick_method(
        self,
        connectivity: int = 1,
        cut_corners: bool = True,
        any_angle: bool = False,
        moves: str | MoveTable | None = None,
    ) -> None:
        self.any_angle = as_flag(any_angle, "any_angle")
        self.method = "any-angle" if self.any_angle else "16-way" if moves == "16-way" else "grid"
        flags = {
            "connectivity": connectivity != 1,
            "cut_corners": not cut_corners,
            "any_angle": self.any_angle,
            "listed" if self.is_listed else "moves": moves is not None,
        }
        self.given.update(name for name, is_given in flags.items() if is_given)
        if self.is_listed:
            choice.check("listed", self.given, self.long_axes)
        if self.given and (self.steps or not self.is_listed):
            choice.check("steps" if self.steps else self.method, self.given, self.long_axes)
        self.moves: dict[str, Any] = {
            "connectivity": connectivity,
            "cut_corners": cut_corners,
            "periodic": self.periodic,
            "moves": moves,
        }
        self.hood = as_neighbourhood(self.shape, **self.moves)

    def _settle_unit(self, cost_unit: str | None, is_sized: bool) -> None:
        """Name the unit of the result, and convert the Rasters' values to it."""
        has_cost, has_heights = "cost" in self.given, "elevation" in self.given
        is_toblers = has_heights and self.slope_cost is None
        pace = None
        if self.layers is not None:
            from gridwave.formats.quantities import COST_UNITS

            cost_unit = self.layers.cost_unit(cost_unit)
            pace = COST_UNITS.get(cost_unit or "")
            if self.spacing is None and not self.is_listed:
                self.layers.check_size(needs_metres=has_heights or pace is not None)
            if pace is not None and not is_sized:
                raise InputError(f"a cost in {cost_unit} needs the size of a cell: give `spacing` in metres")
            self.layers.convert(pace, self.sizing, is_toblers, "within_labels" in self.given)
        if has_cost and is_toblers and cost_unit is None:
            raise InputError(
                "with `elevation`, a `cost` needs its `cost_unit`: s/m, min/m, h/km, m/s or km/h if it is "
                "the pace or speed on the flat, or factor if it multiplies a walker's seconds"
            )
        if "centred" in self.given:
            self.unit = None
        elif pace is not None or is_toblers:
            self.unit = "s" if pace is None else pace.time
        elif not (has_cost or has_heights):
            self.unit = self.distance_unit

    @property
    def distance_unit(self) -> str | None:
        return None if self.sizing is None else length_unit(self.sizing)

    @property
    def is_timed(self) -> bool:
        """Whether a move takes other than its length."""
        return not self.given.isdisjoint(("cost", "elevation", "centred"))

    @property
    def arrays_given(self) -> dict[str, Any]:
        """The caller's own grids, which an `out` must not overlap."""
        return {
            name: grid.values if isinstance(grid, Raster) else grid
            for name, grid in self._given_grids.items()
        }

    @property
    def is_loaded(self) -> bool:
        return self.floor is not None

    @property
    def is_lazy(self) -> bool:
        """Whether a grid lies in a file, a Zarr store or a Dask array."""
        if self.layers is not None:
            return self.layers.is_lazy
        return any(type(grid).__module__.startswith(("zarr.", "dask.")) for grid in self.grids.values())

    @property
    def rule(self) -> str:
        words = "nonzero cells" if self.layers is None else self.layers.rule
        return words if self.clearance is None else f"{words}, at least {self.clearance:g} from a wall"

    def load(self) -> Mask:
        """Read and check the grids now."""
        return self.mask

    def check_metric(self) -> "Metric":
        """Refuse a size that cannot be measured, before any cell is read."""
        return self.metric

    @cached_property
    def metric(self) -> "Metric":
        """The size of a cell, also where steps are counted."""
        from gridwave.methods.metric import as_metric

        return as_metric(
            self.shape, spacing=self.spacing, geometry=self.sizing, any_angle=self.any_angle, **self.moves
        )

    @cached_property
    def mask(self) -> Mask:
        """The cells that a way may enter. Counting steps through them alone needs no terrain."""
        if not self.steps or "clearance" in self.given or "within_labels" in self.given:
            return self.terrain.passable
        grid = as_grid(self._arrays()["passable"])
        mask = as_passable(grid)
        self.floor = mask.copy() if self.copy and np.may_share_memory(mask, grid) else mask
        self.grids = {"passable": self.floor}
        return self.floor

    @cached_property
    def terrain(self) -> "Terrain":
        """The arrays as the kernels read them. For steps, each move is of length 1."""
        from gridwave.measure.loading import load

        copy = self.copy and not self.is_loaded and (self.layers is None or self.layers.holds_arrays)
        floor, terrain, self.objects = load(self, self._arrays(), copy)
        arrays = {"passable": terrain.passable, "cost": terrain.cost, "elevation": terrain.elevation}
        self.grids = {name: array for name, array in arrays.items() if array is not None}
        self.floor = floor
        return terrain

    def _arrays(self) -> dict[str, Any]:
        if self.layers is None or self.is_loaded:
            return self.grids
        self.require_memory(0, "loading")
        return self.layers.load()

    def require_memory(self, extra: int, work: str, advice: str = "") -> None:
        """Refuse, before a file is read, work that takes more than is free. `extra` is in bytes a cell."""
        if self.layers is not None and self.layers.is_lazy and not self.is_loaded:
            from gridwave.formats.lazy import sides
            from gridwave.formats.memory import require_memory
            from gridwave.methods._graph import LAYER_TYPES

            first = self.layers.first
            each = self.layers.footprint(LAYER_TYPES) + extra + 9 * len(self.given & {"clearance", "centred"})
            require_memory(first.size * each, f"{first.name}: {work} {sides(self.shape)} cells", advice)

    def check_open(self, cells: NDArray[np.int64], name: str) -> None:
        """Cells that were named by their coordinates, here flat, must be passable."""
        is_open = self.mask.reshape(-1)[cells]
        if is_open.all():
            return
        cell = cell_at(int(cells.flat[is_open.argmin()]), self.shape)
        if self.floor is not None and self.floor[cell]:
            raise InputError(f"{name} {cell} is free, but nearer to a wall than `clearance`")
        if "cost" in self.given and self.grids["cost"][cell] == math.inf:
            raise InputError(f"{name} {cell} is blocked, because its cost is inf")
        raise blocked_cell(cell, name)

    def check_beside(self, grid: "LazyGrid", geometry: Geometry | None) -> None:
        """Another grid, such as one of sources or weights, must lie on this one cell for cell."""
        from gridwave.measure.layers import check_fit, common_geometry

        name = "the grid" if self.layers is None else self.layers.first.name
        check_fit(grid, self.shape, name)
        common_geometry([(name, self.geometry), (grid.name, geometry)], self.shape)

    def measured(self, route: Route) -> Route:
        """The route with its `distance`, where that is not its length."""
        is_marched = self.any_angle and self.long_axes > 2
        if self.steps or is_marched or self.is_timed or self.is_listed:
            vars(route)["distance"] = self.length_of(route.points)
        return route

    def length_of(self, points: NDArray[Any]) -> float:
        """The length of a polyline in cell coordinates. A move across a periodic edge goes the short way."""
        legs = np.diff(points, axis=0).astype(np.float64, copy=False)
        if "periodic" in self.given and not self.any_angle:
            legs -= np.multiply(self.shape, self.periodic) * np.rint(legs / self.shape)
        if self.sizing is not None and self.sizing.crs is not None:
            from gridwave.grid import earth

            return earth.ground_length(self.sizing, self.shape, np.vstack([points[:1], legs]).cumsum(axis=0))
        legs *= self.sides
        return float(np.sqrt(np.einsum("ij,ij->i", legs, legs)).sum())

    def across(self, axis: int) -> float:
        """The length from the first centre on an axis to the last, through the middle of the grid."""
        if self.sizing is None:
            return float((self.shape[axis] - 1) * self.sides[axis])
        from gridwave.grid import earth

        return earth.across(self.sizing, self.shape, axis)

    @cached_property
    def sides(self) -> tuple[float, ...]:
        """The size of a cell along each axis, in the unit of the geometry's points or of `spacing`."""
        sides = self.sizing.spacing if self.sizing else 1 if self.spacing is None else self.spacing
        return tuple(np.broadcast_to(np.array(sides, np.float64), len(self.shape)).tolist())
