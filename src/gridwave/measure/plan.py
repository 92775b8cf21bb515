"""A Map's arguments once they are checked, with their defaults settled and the method picked.

Counting steps through a plain array imports little of what is named here, since a command would wait for it.
"""

import math
from collections.abc import Mapping
from copy import deepcopy
from functools import cached_property, lru_cache
from itertools import compress
from threading import RLock
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.errors import InputError
from gridwave.formats.raster import Raster
from gridwave.grid import earth
from gridwave.grid.arrays import Mask, as_flat_cell, as_grid, as_passable, blocked_cell, cell_at
from gridwave.grid.geometry import Geometry, length_unit
from gridwave.grid.moves import Moves, MoveTable, is_listed
from gridwave.grid.neighbourhood import Periodic, as_neighbourhood, as_periodic
from gridwave.grid.options import as_bound, as_flag
from gridwave.grid.route import Route
from gridwave.measure import choice

if TYPE_CHECKING:
    from gridwave.formats.lazy import LazyGrid
    from gridwave.measure.layers import Layers
    from gridwave.measure.ruler import Ruler
    from gridwave.methods.metric import Metric
    from gridwave.methods.objects.batches import Objects
    from gridwave.methods.slopes import SlopeCost
    from gridwave.methods.terrain import Terrain

_NUMPY = np.ndarray, np.generic
_GRIDS = "passable", "cost", "elevation"
_LAZY = "gridwave.", "zarr.", "dask."  # the packages whose arrays are read on demand
_SCALARS = {type(None), bool, int, float, str}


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

    # These wait until the grids are read.
    floor: Mask | None = None  # the passable cells before the clearance
    _mask: Mask | None = None
    _terrain: "Terrain | None" = None
    _objects: "Objects | None" = None

    def __init__(self, passable: Any, copy: bool = False, **arguments: Unpack[MapArguments]) -> None:  # noqa: ANN401
        if type(passable) is np.ndarray and _SCALARS.issuperset(map(type, arguments.values())):
            vars(self).update(_settled(as_grid(passable).shape, **arguments))  # type: ignore[arg-type]
            self.grids = {**self.grids, "passable": passable}
        else:
            self._settle(passable, arguments)
        self.copy = copy
        self._loading = RLock()  # Of the threads that share a Map, the first reads its grids.
        grids = passable, arguments.get("cost"), arguments.get("elevation")
        self._own_grids = {} if copy else dict(zip(_GRIDS, grids, strict=True))

    def _settle(self, passable: Any, arguments: Mapping[str, Any]) -> None:  # noqa: ANN401
        """Check the arguments, settle their defaults and pick the method, without reading a cell."""
        if unknown := arguments.keys() - MapArguments.__annotations__.keys():
            raise TypeError(f"found an unexpected keyword argument {min(unknown)!r}, which Map does not take")
        get = arguments.get
        spacing, geometry, moves, steps = get("spacing"), get("geometry"), get("moves"), get("steps", False)
        connectivity, cut_corners, any_angle = get("connectivity"), get("cut_corners"), get("any_angle")
        self.spacing, self.slope_cost, self.is_listed = deepcopy(spacing), get("slope_cost"), is_listed(moves)
        self.clearance = None if get("clearance") is None else as_bound(get("clearance"), "clearance")

        # The arguments that the call has, by their names in `choice.TAKES`.
        given = {name for name in ("cost", "elevation", "slope_cost", "clearance") if get(name) is not None}
        given.update(name for name in ("centred", "within_labels") if as_flag(get(name, False), name))
        self.given = given

        self.grids = {"passable": passable} | {name: get(name) for name in _GRIDS if name in given}
        self._open(geometry, get("cost_unit"))
        self._wrap(get("periodic"))
        self.long_axes = len(self.shape) - self.shape.count(1)
        # With `spacing` or listed moves, a geometry only places points.
        self.sizing = self.geometry if spacing is None and not self.is_listed else None
        is_sized = spacing is not None or self.sizing is not None
        is_place = is_sized or "elevation" in given
        table = self._list(moves, has_size=spacing is not None or geometry is not None)
        if steps is None:
            is_board = not (is_place or any_angle) and (moves is None or self.is_listed)
            steps = is_board and given.isdisjoint(("cost", "clearance", "centred", "move costs"))
            if steps and self.layers is not None and not self.is_listed:
                self.layers.check_size(needs_metres=False)
        self.steps = as_flag(steps, "steps")

        if self.sizing is not None and not self.steps and not earth.is_flat(self.sizing, self.shape):
            given.add("curved")
        names_no_moves = connectivity is None and cut_corners is None and any_angle is None and moves is None
        self.is_plain_board = names_no_moves and not is_place and self.long_axes in (2, 3)
        if is_place and names_no_moves and not self.steps:
            self._pick_method(**choice.default_moves(self.long_axes, given))
        else:
            self._pick_method(connectivity, cut_corners, any_angle, table or moves)
        if self.steps and spacing is not None:
            self.check_metric()  # Steps ignore the size, but a route's distance and `snap` do not.
        if self.layers is not None or not self.steps:
            self._settle_unit(get("cost_unit"), is_sized)
        # Whether a move takes other than its length; and whether a route may, as a marched one does.
        self.is_timed = not given.isdisjoint(("cost", "elevation", "centred"))
        is_marched = self.any_angle and (self.long_axes > 2 or "periodic" in given)
        self._has_own_distance = self.steps or self.is_listed or self.is_timed or is_marched

    def __getstate__(self) -> dict[str, Any]:
        with self._loading:
            return {name: value for name, value in vars(self).items() if name != "_loading"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _loading=RLock())

    def _open(self, geometry: Geometry | None, cost_unit: str | None) -> None:
        """Find the shape and the geometry."""
        if geometry is not None and not isinstance(geometry, Geometry):
            raise TypeError(f"geometry must be a Geometry, found {type(geometry).__name__}")
        if geometry is not None and self.spacing is not None:
            raise InputError("give `spacing` or `geometry`, not both: a geometry has its own spacing")
        passable = self.grids["passable"]
        has_units = cost_unit is not None or ("elevation" in self.given and geometry is not None)
        if has_units or Raster in map(type, self.grids.values()):
            from gridwave.measure.layers import Layers

            self.layers = Layers(self.grids, geometry)
            self.grids, self.shape, geometry = self.layers.grids, self.layers.shape, self.layers.geometry
        elif isinstance(passable, _NUMPY) or not isinstance(getattr(passable, "dtype", None), np.dtype):
            self.grids["passable"] = grid = as_grid(passable)
            self.shape = grid.shape
        else:
            self.shape = passable.shape
        if math.isnan(sum(self.shape)):
            raise InputError("passable has chunks of unknown size: call its compute_chunk_sizes() first")
        if geometry is not None and len(geometry.spacing) != len(self.shape):
            raise InputError(
                f"the geometry has {len(geometry.spacing)} axes, but the grid has {len(self.shape)}"
            )
        self.geometry = geometry

    def _wrap(self, periodic: Periodic | None) -> None:
        """A raster that spans 360 degrees wraps, unless `periodic` says otherwise."""
        if periodic is not None:
            self.periodic = as_periodic(periodic, len(self.shape))
        elif self.geometry is None or self.geometry.crs is None:
            self.periodic = (False,) * len(self.shape)
        else:
            around = earth.wrapping_axis(self.geometry, self.shape)
            self.periodic = tuple(axis == around for axis in range(len(self.shape)))
        if True in self.periodic and max(compress(self.shape, self.periodic)) > 1:
            self.given.add("periodic")

    def _list(self, moves: Moves | None, has_size: bool) -> MoveTable | None:
        """Check listed moves once. None if the moves are not listed."""
        if not self.is_listed:
            return None
        table = as_neighbourhood(self.shape, periodic=self.periodic, moves=moves).listed
        assert table is not None
        traits = {"listed": True, "move costs": (table.costs != 1).any(), "size": has_size}
        self.given.update(name for name, holds in traits.items() if holds)
        return table

    def _pick_method(
        self,
        connectivity: int | None = None,
        cut_corners: bool | None = None,
        any_angle: bool | None = None,
        moves: Moves | MoveTable | None = None,
    ) -> None:
        """Those that are None default as they do on a board."""
        self.any_angle = any_angle is not None and as_flag(any_angle, "any_angle")
        is_sixteen = moves is not None and not self.is_listed
        self.method = "any-angle" if self.any_angle else "16-way" if is_sixteen else "grid"
        self.moves: dict[str, Any] = {
            "connectivity": 1 if connectivity is None else connectivity,
            "cut_corners": True if cut_corners is None else cut_corners,
            "periodic": self.periodic,
            "moves": moves,
        }
        named = connectivity is not None, cut_corners is not None, self.any_angle, is_sixteen
        self.given.update(compress(("connectivity", "cut_corners", "any_angle", "moves"), named))
        if self.is_listed:
            choice.check("listed", self.given, self.long_axes)
        if self.steps or not self.is_listed:
            choice.check("steps" if self.steps else self.method, self.given, self.long_axes)
        self.hood = as_neighbourhood(self.shape, *self.moves.values())

    def _settle_unit(self, cost_unit: str | None, is_sized: bool) -> None:
        """Name the unit of the result, and convert the Rasters' values to it."""
        has_cost, has_heights = "cost" in self.given, "elevation" in self.given
        is_toblers = has_heights and self.slope_cost is None
        pace = None
        if self.layers is not None:
            from gridwave.formats.quantities import COST_UNITS

            cost_unit = self.layers.cost_unit(cost_unit)
            pace = COST_UNITS.get(cost_unit or "")
            if self.spacing is None and not (self.steps or self.is_listed):
                self.layers.check_size(needs_metres=has_heights or pace is not None)
            if pace is not None and self.is_listed:
                raise InputError(f"listed `moves` have no length, so they take no cost in {cost_unit}")
            if pace is not None and not is_sized:
                raise InputError(f"a cost in {cost_unit} needs the size of a cell: give `spacing` in metres")
            self.layers.convert(pace, self.sizing, is_toblers, "within_labels" in self.given)
        if has_cost and is_toblers and cost_unit is None:
            raise InputError(
                "with `elevation`, a `cost` needs its `cost_unit`: s/m, min/m, h/km, m/s or km/h if it is "
                "the pace or speed on the flat, or factor if it multiplies a walker's seconds"
            )
        if self.steps or "centred" in self.given:
            self.unit = None
        elif pace is not None or is_toblers:
            self.unit = "s" if pace is None else pace.time
        elif not (has_cost or has_heights):
            self.unit = self.distance_unit

    @property
    def distance_unit(self) -> str | None:
        return None if self.sizing is None else length_unit(self.sizing)

    @property
    def arrays_given(self) -> dict[str, Any]:
        """The caller's own grids, which an `out` must not overlap."""
        return {
            name: grid.values if isinstance(grid, Raster) else grid for name, grid in self._own_grids.items()
        }

    @property
    def is_loaded(self) -> bool:
        return self.floor is not None

    @property
    def is_lazy(self) -> bool:
        """Whether a grid lies in a file, a Zarr store or a Dask array."""
        if self.layers is not None:
            return self.layers.is_lazy
        return any(type(grid).__module__.startswith(_LAZY) for grid in self.grids.values())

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

    @property
    def mask(self) -> Mask:
        """The cells that a way may enter."""
        if self._mask is None:
            with self._loading:
                if self._mask is None:
                    self._mask = self._read_mask()
        return self._mask

    def _read_mask(self) -> Mask:
        """Steps through a mask alone need no terrain, and a plain board needs none to be copied."""
        is_bare = self.steps or (self.copy and self.is_plain_board and not self.given)
        if not is_bare or "clearance" in self.given or "within_labels" in self.given:
            return self.terrain.passable
        grid = self._arrays()["passable"]
        mask = as_passable(grid)
        self.floor = mask.copy() if self.copy and np.may_share_memory(mask, grid) else mask
        self.grids = {"passable": self.floor}
        return self.floor

    @property
    def terrain(self) -> "Terrain":
        """The arrays as the kernels read them. For steps, each move is of length 1."""
        if self._terrain is None:
            with self._loading:
                if self._terrain is None:
                    self._terrain = self._read_terrain()
        return self._terrain

    @property
    def objects(self) -> "Objects | None":
        """With `within_labels`, the objects of the label image."""
        return self._objects if "within_labels" in self.given and self.terrain else None

    def _read_terrain(self) -> "Terrain":
        from gridwave.measure.loading import load

        if self.any_angle and self.long_axes <= 2 and self.given.isdisjoint(("cost", "centred", "periodic")):
            from gridwave.methods.any_angle import check_plane

            check_plane(self.hood.shape)  # Otherwise the method is known only once the costs are read.
        copy = self.copy and not self.is_loaded and (self.layers is None or self.layers.holds_arrays)
        self.floor, terrain, self._objects = load(self, self._arrays(), copy)
        arrays = {"passable": terrain.passable, "cost": terrain.cost, "elevation": terrain.elevation}
        self.grids = {name: array for name, array in arrays.items() if array is not None}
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

    def open_cell(self, cell: Any, name: str) -> int:  # noqa: ANN401
        """The coordinates of one passable cell, as a flat index."""
        flat = as_flat_cell(cell, self.shape, name)
        if not self.mask.item(flat):
            self.check_open(np.array([flat]), name)
        return flat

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
        if self._has_own_distance:
            vars(route)["distance"] = self.ruler.length(route.points)
        return route

    @cached_property
    def ruler(self) -> "Ruler":
        from gridwave.measure.ruler import Ruler

        sides = self.sizing.spacing if self.sizing else 1 if self.spacing is None else self.spacing
        # The points of a way at any angle go on past the edge, so they need no unwrapping.
        wraps = "periodic" in self.given and not self.any_angle
        return Ruler(
            self.shape,
            tuple((np.ones(len(self.shape)) * sides).tolist()),
            self.sizing if self.sizing and self.sizing.crs else None,
            tuple(np.multiply(self.shape, self.periodic).tolist()) if wraps else None,
        )


@lru_cache(maxsize=64, typed=True)
def _settled(shape: tuple[int, ...], **arguments: object) -> dict[str, Any]:
    """The attributes of a Plan for any plain array. Settling them takes as long as searching a small grid."""
    plan = Plan.__new__(Plan)
    plan._settle(np.broadcast_to(True, shape), arguments)
    return vars(plan)
