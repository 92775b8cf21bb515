"""The cells that points, lines and polygons mean. If one is outside or blocked, say what was likely meant."""

import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, notify
from gridwave.formats.degrees import wrapped
from gridwave.formats.lazy import ArrayGrid, LazyGrid, Shape, sides
from gridwave.formats.places import Place, Places
from gridwave.formats.views import OpenGrid, array_of, as_lazy, values_at
from gridwave.grid.arrays import Cell
from gridwave.grid.geometry import Geometry
from gridwave.measure.nearest_open import Nearest, nearest_open
from gridwave.measure.plan import Plan

_EXPLAINED = 10  # Only so many places in walls are given their nearest open cell, which takes a search.


@dataclass(frozen=True)
class Point:
    """One place, as a source or as the end of a route: x, y and z in the world, or else a cell's indices."""

    coordinates: Sequence[float]
    world: bool = True
    name: str | None = None

    def on(self, shape: Shape, geometry: Geometry | None) -> list[Place]:
        """As `Places.on`."""
        numbers = tuple(int(x) if isinstance(x, Integral) else float(x) for x in self.coordinates)
        if len(numbers) != len(shape):
            raise InputError(
                f"{spell(numbers)}: expected {len(shape)} coordinates for a grid of {sides(shape)}, "
                f"found {len(numbers)}"
            )
        if not self.world and not all(isinstance(x, int) for x in numbers):
            raise InputError(
                f"{spell(numbers)}: expected whole numbers, which are a cell's indices, or else `world`"
            )
        if self.world and geometry is None:
            raise InputError(
                f"{spell(numbers)} is a point of the world, but the grid declares no place in it"
            )
        cell = _cell(numbers, geometry if self.world else None, shape)
        return [Place(np.array([cell], np.int64), numbers, self.world, self.name, None, "")]


_PLACES, _LISTS = (Point, Places, str), (list, tuple)


class Located(NamedTuple):
    """A place, and its passable cells."""

    place: Place
    role: str  # "source", "start" or "goal"
    cells: NDArray[np.int64]  # a row for each

    @property
    def name(self) -> str:
        """For a table: its own name, or else its coordinates, or else where it stands in its file."""
        place = self.place
        return place.name or (place.where if place.point is None else spell(place.point))

    def __str__(self) -> str:
        """For a message, such as "clinics.csv: line 3: source 'Mill' at 4,7"."""
        place = self.place
        words = [f"{place.where}:" * bool(place.where), self.role, repr(place.name) * bool(place.name)]
        words += ["at" * bool(place.name), spell(place.point)] if place.point else []
        return " ".join(filter(None, words))


def spell(numbers: Sequence[float]) -> str:
    """Coordinates as they are typed."""
    return ",".join(str(x) if isinstance(x, int) else f"{x:.10g}" for x in numbers)


def is_places(value: object) -> bool:
    """Whether it is a Point, Places or a character, or a list that holds one."""
    for item in value if isinstance(value, _LISTS) else (value,):
        if type(item) is not int and isinstance(item, _PLACES):
            return True
    return False


def places_of(plan: Plan, given: object) -> list[Place]:
    """The places of a Point, of Places, of a character, of one cell or many, or of a list of any of these."""
    if isinstance(given, str):
        return [_marked(plan, given)]
    if isinstance(given, Point | Places):
        try:
            return given.on(plan.shape, plan.geometry)
        except InputError:
            if plan.geometry is None and plan.layers is not None:
                plan.layers.first.refuse_unread_size()
            raise
    if isinstance(given, list | tuple) and is_places(given):
        return [place for item in given for place in places_of(plan, item)]
    cells = np.asarray(given)
    if cells.size and (cells.dtype.kind not in "iu" or cells.ndim not in (1, 2)):
        raise TypeError(f"expected places, or integer coordinates with a row for each cell, found {given!r}")
    rows = np.atleast_2d(cells).tolist() if cells.size else []
    return [place for row in rows for place in Point(row, world=False).on(plan.shape, None)]


def _marked(plan: Plan, character: str) -> Place:
    """All the cells of one character are one place, as those of a polygon are."""
    if plan.layers is None or plan.layers.values.dtype.kind != "U":
        raise InputError(f"{character!r} names cells by their character, and the grid holds no characters")
    cells = np.argwhere(array_of(plan.layers.values) == character)
    if not len(cells):
        raise InputError(f"{plan.layers.values.name}: no cell holds the character {character!r}")
    return Place(cells, tuple(cells[0].tolist()) if len(cells) == 1 else None, False, character, None, "")


def open_cells(plan: Plan) -> LazyGrid:
    """The cells that a way may enter, without loading a Map that is not in memory yet."""
    if plan.is_loaded:
        return ArrayGrid("passable", plan.mask)
    return OpenGrid(*(as_lazy(grid, name) for name, grid in plan.grids.items()))


def locate(
    plan: Plan, places: list[Place], role: str, snap: float | None = None, skip_outside: bool = False
) -> list[Located]:
    """Each place with its passable cells, of which one that is skipped has none. All faults are listed."""
    passable, shape = open_cells(plan), plan.shape
    cells = np.concatenate([np.empty((0, len(shape)), np.int64), *(place.cells for place in places)])
    is_inside = np.asarray(((cells >= 0) & (cells < shape)).all(axis=1))
    is_open = is_inside.copy()
    is_open[is_inside] = values_at(passable, cells[is_inside])
    ends = np.cumsum([len(place.cells) for place in places]).tolist()

    located, faults, ways_on = [], list[str](), set[str]()
    for place, end in zip(places, ends, strict=True):
        part = slice(end - len(place.cells), end)
        found = Located(place, role, place.cells[is_open[part]])
        if len(found.cells):
            pass
        elif not is_inside[part].any():
            if skip_outside:
                notify(f"{found} is outside the grid, and is skipped")
            else:
                faults.append(_outside(plan, found))
                ways_on.add("`skip_outside` leaves out those outside the grid")
        elif snap is not None and (cell := _snapped(plan, found, passable, snap)):
            found = found._replace(cells=np.array([cell], np.int64))
        else:
            faults.append(_blocked(plan, found, passable, explain=len(faults) < _EXPLAINED))
            ways_on.add(f"{'a larger ' * (snap is not None)}`snap` moves places to the nearest passable cell")
        located.append(found)
    if faults:
        _refuse(plan, faults, ways_on, f"{len(places):,} {role}s", any(place.where for place in places))
    return located


def joined(located: Iterable[Located]) -> list[Located]:
    """Of the places of one file, make one of the parts of each feature, and of those that share a label."""
    groups: dict[str | int, list[Located]] = {}
    for number, found in enumerate(located):
        groups.setdefault(found.place.identity or number, []).append(found)
    return [group[0] if len(group) == 1 else _as_one(group) for group in groups.values()]


def _as_one(parts: list[Located]) -> Located:
    place, role, _ = parts[0]
    return Located(place._replace(point=None), role, np.concatenate([part.cells for part in parts]))


def _refuse(plan: Plan, faults: list[str], ways_on: set[str], among: str, is_from_file: bool) -> None:
    notes = []
    if any("`snap`" in way for way in ways_on):
        others = [] if plan.layers is None else plan.layers.blockers
        notes = [f"Passable: {plan.rule}" + f", with a finite value in {' and '.join(others)}" * bool(others)]
    notes += sorted(ways_on) if is_from_file else []
    if len(faults) == 1:
        raise InputError(". ".join([*faults, *notes]))
    lines = [f"{len(faults):,} of the {among} are not on a passable cell:", *(f"  {x}" for x in faults)]
    raise InputError("\n".join([*lines, *notes]))


def _snapped(plan: Plan, found: Located, passable: LazyGrid, reach: float) -> Cell | None:
    nearest = _nearest(plan, found.place, passable, reach)
    if nearest is None:
        return None
    moved = f"{nearest.distance:.4g} {plan.distance_unit or ''}".rstrip()
    notify(
        f"{found} is not passable, and is moved by {moved} to {_spell_cell(plan, found.place, nearest.cell)}"
    )
    return nearest.cell


def _nearest(plan: Plan, place: Place, passable: LazyGrid, reach: float = math.inf) -> Nearest | None:
    return nearest_open(place.cells, passable, plan.ruler.sides_at(place.cells[0]), plan.periodic, reach)


def _spell_cell(plan: Plan, place: Place, cell: Cell) -> str:
    return spell(plan.geometry.point(cell).tolist() if place.in_world and plan.geometry else cell)


def _outside(plan: Plan, found: Located) -> str:
    place, shape = found.place, plan.shape
    if not place.in_world or plan.geometry is None:
        return f"{found} is outside the grid of {sides(shape)}: coordinates count from 0, and {_order(place)}"
    for other in _swaps(place):
        if _is_inside(_cell(other, plan.geometry, shape), shape):
            return (
                f"{found} is outside the grid, and seems to have its axes swapped: {_order(place)}, "
                f"as in {spell(other)}"
            )
    return f"{found} is outside the grid, which spans {_extent(plan.geometry, shape)}"


def _blocked(plan: Plan, found: Located, passable: LazyGrid, explain: bool) -> str:
    place = found.place
    is_free = plan.floor is not None and plan.floor[*place.cells.T].any()
    state = "free, but nearer to a wall than `clearance`" if is_free else f"in {_obstacle(plan, place)}"
    if not explain:
        return f"{found} is {state}"
    advice = "no cell near it is open"
    if nearest := _nearest(plan, place, passable):
        advice = f"the nearest open cell is {'at ' * place.in_world}{_spell_cell(plan, place, nearest.cell)}"
    geometry = plan.geometry if place.in_world else None
    others = [(other, _cell(other, geometry, plan.shape)) for other in _swaps(place)]
    swapped = [
        other
        for other, cell in others
        if _is_inside(cell, plan.shape) and values_at(passable, np.array([cell]))
    ]
    if not is_free and place.point and (swapped or not place.in_world):
        advice += f". Remember that {_order(place)}" + (f" ({spell(swapped[0])} is open)" if swapped else "")
    return f"{found} is {state}; {advice}"


def _obstacle(plan: Plan, place: Place) -> str:
    grids = [] if plan.layers is None else [plan.layers.values, *plan.layers.grids.values()]
    for grid in grids:
        if grid.is_masked and grid.dtype.names is None and np.ma.count(values_at(grid, place.cells)) == 0:
            return f"the no-data of {grid.name}"
    return "a wall"


def _cell(numbers: Sequence[float], geometry: Geometry | None, shape: Shape) -> Cell:
    if geometry is None:
        return tuple(int(min(max(x, -1), 2**62)) for x in numbers)
    cell = tuple(geometry.cell(numbers).tolist())
    if _is_inside(cell, shape):
        return cell
    return tuple(geometry.cell(wrapped(np.array(numbers, float), geometry, shape)).tolist())


def _swaps(place: Place) -> list[tuple[float, ...]]:
    if (numbers := place.point) is None or not all(map(math.isfinite, numbers)):
        return []
    return [numbers[::-1], (*numbers[1::-1], *numbers[2:])] if place.in_world else [numbers[::-1]]


def _order(place: Place) -> str:
    if place.in_world:
        return "x or longitude comes before y or latitude"
    return "the row comes before the column" + ", and the slice before both" * (len(place.cells.T) == 3)


def _extent(geometry: Geometry, shape: Shape) -> str:
    corners = geometry.point(list(itertools.product(*((-0.5, side - 0.5) for side in shape))))
    spans = zip(corners.min(axis=0), corners.max(axis=0), strict=True)
    system = f" in {geometry.crs}" if geometry.crs and len(geometry.crs) < 40 else ""
    return " by ".join(f"{low:.8g} to {high:.8g}" for low, high in spans) + system


def _is_inside(cell: Cell, shape: Shape) -> bool:
    return all(0 <= x < side for x, side in zip(cell, shape, strict=True))
