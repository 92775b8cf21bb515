"""The Rasters of a Map, as the mask, the costs and the heights that a method reads."""

import math
import re
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.formats.labels import label_grid
from gridwave.formats.lazy import LazyGrid, Shape, boxes, sides
from gridwave.formats.passable import PassableGrid, Rule
from gridwave.formats.quantities import COST_UNITS, CostUnit, as_costs, as_heights, cost_unit_in, metres_in
from gridwave.formats.raster import Raster
from gridwave.formats.views import SharedGrid, array_of, as_lazy, as_numbers, grid_of, is_in_memory, stored_of
from gridwave.grid.geometry import Geometry, agree, describe, is_geographic, length_unit, point_unit

FLAT_PACE = 0.6 * math.exp(3.5 * 0.05)  # Tobler's seconds a metre on level ground
_RATE = r"(?i)/| per |-1|^\s*(mph|fps|kn|kts?|knots?)\s*$"  # a unit that may be a speed


class Layers:
    """The grids that a Map was given, which must lie on one another, cell for cell. No cell is read here."""

    def __init__(self, given: dict[str, Any], geometry: Geometry | None) -> None:
        """`given` holds `passable`, and `cost` and `elevation` if there are any: Rasters or arrays."""
        self._rasters = {name: value for name, value in given.items() if isinstance(value, Raster)}
        self.grids = {name: _grid(value, name) for name, value in given.items()}
        self.first = self.grids["passable"]
        self.shape = self.first.shape
        placed = [(self.grids[name].name, raster.geometry) for name, raster in self._rasters.items()]
        for grid in self.grids.values():
            check_fit(grid, self.shape, self.first.name)
        self.geometry = geometry or common_geometry(placed, self.shape)
        self.is_lazy = not all(map(is_in_memory, self.grids.values()))
        self.holds_arrays = any(map(is_in_memory, self.grids.values()))  # which the caller may change
        self.files = [path for grid in self.grids.values() for path in grid.files]
        self.rule = "nonzero cells"
        self.values = self.first  # what the rule is applied to
        self._shared: str | None = None  # the layer that is read from the same file as the mask

    def check_size(self, needs_metres: bool) -> None:
        """Refuse to measure by the files' own size if it was not read, is missing, or seems to be angles."""
        first = self.first
        if self.geometry is None:
            for grid in self.grids.values():
                grid.refuse_unread_size()
            if first.files and first.geometry is None and needs_metres:
                raise InputError(f"{first.name}: the file declares no cell size: give `spacing` as numbers")
        elif first.files and _looks_like_degrees(self.geometry, self.shape):
            raise InputError(
                f"{first.name}: it names no reference system, and its cells look like degrees "
                f"({describe(self.geometry)}): put its .prj file beside it, or give `spacing` in metres"
            )

    def cost_unit(self, stated: str | None) -> str | None:
        """The unit that the caller states, or else the one that the cost's band declares."""
        if stated is not None and stated not in (*COST_UNITS, "factor"):
            raise InputError(
                f"`cost_unit` must be one of {', '.join(COST_UNITS)} or factor, found {stated!r}"
            )
        if (cost := self.grids.get("cost")) is None:
            if stated is not None:
                raise InputError("`cost_unit` needs `cost`")
            return None
        if stated or not cost.value_unit:
            return stated
        unit = cost_unit_in(cost.value_unit)
        if unit is None and re.search(_RATE, cost.value_unit):
            raise InputError(
                f"{cost.name}: its unit, {cost.value_unit!r}, is none of {', '.join(COST_UNITS)}: "
                "convert the values to one of those, and name it with `cost_unit`"
            )
        return unit

    def convert(
        self, unit: CostUnit | None, metric: Geometry | None, is_toblers: bool, is_labels: bool
    ) -> None:
        """Apply the rule and the units. `metric` is the geometry that gives lengths, if one does."""
        raster = self._rasters.get("passable")
        if raster is not None and is_labels:
            if raster._rule is not None:
                raise InputError(
                    "`within_labels` takes the labels as they are, with 0 for a wall, and no rule"
                )
            self.grids["passable"], self.rule = label_grid(raster, "passable"), "any label but 0"
        elif raster is not None:
            self._apply_rule(raster, unit)
        if "cost" in self.grids:
            # With heights a pace is that on the flat, so Tobler's function may only scale it.
            metres = _metres_in_a_length(metric) / (FLAT_PACE if is_toblers else 1) if unit else 1
            self.grids["cost"] = as_costs(self.grids["cost"], unit, metres)
        if "elevation" in self.grids:
            _check_unit_of_heights(self.grids["elevation"], metric, is_toblers)
            self.grids["elevation"] = as_heights(self.grids["elevation"])

    def _apply_rule(self, raster: Raster, unit: CostUnit | None) -> None:
        """With no rule, a grid that also gives the costs or the heights is passable where it has a value."""
        stored = stored_of(raster, "passable")
        self.values = raster._ruled or stored
        twin = next((name for name in ("cost", "elevation") if self._holds(name, raster)), None)
        if isinstance(stored, PassableGrid):
            rule = stored.rule
        elif raster._rule is not None:
            self.rule = raster._rule
            return
        elif twin is None or stored.dtype.kind == "b":
            rule = Rule()
        else:
            is_speed = unit is not None and unit.is_speed
            rule = Rule(
                any_value=True, asks_of_zero=twin == "cost" and not is_speed and not stored.scaling[1]
            )
        values = self.values
        if twin is not None and not is_in_memory(values):
            values = self.grids[twin] = SharedGrid(values)
            self._shared = twin
        self.grids["passable"] = ruled = PassableGrid(
            as_numbers(values, "costs") if rule.any_value else values, rule
        )
        self.rule = ruled.words

    def _holds(self, name: str, raster: Raster) -> bool:
        other = self._rasters.get(name)
        return other is not None and (other is raster or other._stored is self.values)

    @property
    def blockers(self) -> list[str]:
        """The names of the other grids whose no-data blocks."""
        others = (grid.name for name, grid in self.grids.items() if name != "passable")
        return [name for name in dict.fromkeys(others) if name != self.first.name]

    def footprint(self, kernel_types: Iterable[str]) -> int:
        """The bytes a cell that loading takes. Values of a type that no kernel reads are also copied."""
        values = [grid for name, grid in self.grids.items() if name != "passable"]
        copies = sum(8 * (grid.dtype.char not in kernel_types) + 2 * grid.is_masked for grid in values)
        return 1 + sum(grid.dtype.itemsize for grid in values) + copies

    def load(self) -> dict[str, Any]:
        """Each grid as an array. A file that gives two of them is decoded once."""
        arrays: dict[str, Any] = {}
        if self._shared is not None:
            pair = {name: self.grids[name] for name in ("passable", self._shared)}
            arrays = {name: grid.empty(self.shape) for name, grid in pair.items()}
            for box in boxes(self.shape, self.values.grain):
                for name, grid in pair.items():
                    arrays[name][box] = grid.read(box)
        arrays |= {name: array_of(grid) for name, grid in self.grids.items() if name not in arrays}
        if self.first.files and not arrays["passable"].any():
            raise self._nothing_passable()
        return arrays

    def check_something_passable(self) -> None:
        """As `load` does, but without holding the grid. It stops at the first passable cell."""
        if self.first.files and not any(cells.any() for _, cells in self.grids["passable"].parts()):
            raise self._nothing_passable()

    def _nothing_passable(self) -> InputError:
        return InputError(
            f"{self.first.name}: no cell is passable under the rule ({self.rule}): "
            "see `passable`, `threshold` and `invert`"
        )


def _grid(value: object, name: str) -> LazyGrid:
    return grid_of(value, name) if isinstance(value, Raster) else as_lazy(value, name)


def check_fit(grid: LazyGrid, shape: Shape, first: str) -> None:
    if grid.shape != shape:
        raise InputError(
            f"{grid.name}: expected {sides(shape)} cells, as in {first}, found {sides(grid.shape)}"
        )


def common_geometry(grids: Iterable[tuple[str, Geometry | None]], shape: Shape) -> Geometry | None:
    """The place that all declare. A file that declares none is taken to lie where the others do."""
    placed = [(name, geometry) for name, geometry in grids if geometry is not None]
    for name, geometry in placed[1:]:
        if not agree(placed[0][1], geometry, shape):
            raise InputError(
                f"{name} does not lie where {placed[0][0]} does: resample one onto the other\n"
                f"  {placed[0][0]}: {describe(placed[0][1])}\n  {name}: {describe(geometry)}"
            )
    return placed[0][1] if placed else None


def _looks_like_degrees(geometry: Geometry, shape: Shape) -> bool:
    """A map with north up, no unit and small cells, which lies on the globe but not at the origin."""
    if geometry.crs or geometry.unit or len(shape) != 2 or geometry.affine[1, 0] >= 0:
        return False
    corners: NDArray[np.float64] = geometry.point(np.array([(0, 0), shape]) - 0.5)
    is_on_globe = (abs(corners) <= [360.001, 90.001]).all()
    is_at_origin = (abs(corners).min(axis=0) <= geometry.spacing[::-1]).all()
    return bool(is_on_globe and not is_at_origin and max(geometry.spacing) < 1)


def _metres_in_a_length(geometry: Geometry | None) -> float:
    """Lengths that have no unit, as those of `spacing`, are taken to be in metres."""
    unit = None if geometry is None else length_unit(geometry)
    if unit and not metres_in(unit):
        raise InputError(f"`cost_unit` needs cells of a known length, not {unit}: give `spacing` in metres")
    return metres_in(unit) or 1


def _check_unit_of_heights(heights: LazyGrid, geometry: Geometry | None, is_toblers: bool) -> None:
    """Heights and lengths must be in one unit, which for Tobler's walk is the metre."""
    if heights.value_unit and not metres_in(heights.value_unit):
        raise InputError(
            f"{heights.name}: its values are in {heights.value_unit!r}, which is no length that gridwave "
            "knows: convert the heights to metres"
        )
    if geometry is None or is_geographic(geometry) or metres_in(across := point_unit(geometry) or "m") == 1:
        return
    if geometry.crs is not None and not heights.value_unit:
        raise InputError(
            f"{heights.name}: its heights declare no unit, and its cells are in {across}: declare the band's "
            "unit, as with gdal_edit -units ft, or give `spacing` in metres if the heights are in metres too"
        )
    if geometry.crs is None and (is_toblers or heights.value_unit):
        raise InputError(
            f"`elevation` times a walk in metres, up as well as along, and the grid's cells are in {across}: "
            "give the size of a cell in metres with `spacing`"
        )
