"""The cells that the user means. If one is outside or blocked, the message says what was likely meant."""

import itertools
import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridwave.cli.masks.inputs import Inputs
from gridwave.errors import InputError
from gridwave.formats.degrees import wrapped
from gridwave.formats.lazy import Box, LazyGrid, Shape, box_shape, boxes, sides
from gridwave.formats.points import read_points
from gridwave.grid.arrays import Cell, Mask
from gridwave.grid.geometry import Geometry

MAX_SEARCHED = 1 << 28  # cells looked at for the nearest open one

Numbers: TypeAlias = tuple[float, ...]  # as they were typed: a cell's indices, or a point in the world


class Place(NamedTuple):
    """A cell inside the grid, and how the user gave it."""

    cell: Cell
    name: str  # such as "goal", or "clinics.csv: line 3: source"
    numbers: Numbers
    geometry: Geometry | None  # None if the numbers are indices

    def __str__(self) -> str:
        return spell(self.numbers)


def spell(numbers: Sequence[float]) -> str:
    """As it is typed."""
    return ",".join(str(x) if isinstance(x, int) else f"{x:.10g}" for x in numbers)


def typed_place(inputs: Inputs, numbers: Numbers, name: str) -> Place:
    return locate(numbers, inputs.shape, name, inputs.required_geometry() if inputs.request.world else None)


def places_in(inputs: Inputs, path: Path, name: str) -> tuple[list[Place], NDArray[np.int64] | None]:
    """The points of a file, and their labels if it gives any."""
    points = read_points(path, inputs.grid, inputs.request.world)
    for note in points.notes:
        inputs.terminal.note(note)
    geometry = inputs.required_geometry() if points.in_world else None
    rows = [tuple(row if geometry else map(int, row)) for row in points.coordinates.tolist()]
    pairs = zip(rows, points.places, strict=True)
    return [locate(row, inputs.shape, f"{where}: {name}", geometry) for row, where in pairs], points.labels


def locate(numbers: Numbers, shape: Shape, name: str, geometry: Geometry | None = None) -> Place:
    said = f"{name} {spell(numbers)}"
    if len(numbers) != len(shape):
        raise InputError(
            f"{said}: expected {len(shape)} coordinates for a grid of {sides(shape)}, found {len(numbers)}"
        )
    if geometry is None and not all(isinstance(x, int) for x in numbers):
        raise InputError(f"{said}: expected whole numbers, which are a cell's indices, or else --world")
    place = Place(_cell(numbers, geometry, shape), name, numbers, geometry)
    if _is_inside(place.cell, shape):
        return place
    if geometry is None:
        raise InputError(
            f"{said} is outside the grid of {sides(shape)}: coordinates count from 0, and {_order(place)}"
        )
    if swapped := [other for other in _swaps(place) if _is_inside(_cell(other, geometry, shape), shape)]:
        raise InputError(
            f"{said} is outside the grid, and seems to have its axes swapped: {_order(place)}, "
            f"as in {spell(swapped[0])}"
        )
    raise InputError(f"{said} is outside the grid, which spans {_extent(geometry, shape)}")


def check_open(places: Sequence[Place], passable: LazyGrid, rule: str, floor: Mask | None = None) -> None:
    """`floor` is what would be passable without a clearance."""
    if (place := next((place for place in places if not _is_open(place.cell, passable)), None)) is None:
        return
    found = "no cell near it is open"
    if nearest := nearest_open(place.cell, passable):
        where = (
            spell(nearest)
            if place.geometry is None
            else f"at {spell(place.geometry.point(nearest).tolist())}"
        )
        found = f"the nearest open cell is {where}"
    if floor is not None and floor[place.cell]:
        raise InputError(
            f"{place.name} {place} is free, but nearer to a wall than --clearance; {found}. Passable: {rule}"
        )
    swapped = [
        other for other in _swaps(place) if _is_open(_cell(other, place.geometry, passable.shape), passable)
    ]
    if swapped or place.geometry is None:
        found += f". Remember that {_order(place)}" + (f" ({spell(swapped[0])} is open)" if swapped else "")
    raise InputError(f"{place.name} {place} is in a wall; {found}. Passable: {rule}")


def _cell(numbers: Numbers, geometry: Geometry | None, shape: Shape) -> Cell:
    cell = tuple(map(int, numbers if geometry is None else geometry.cell(numbers)))
    if geometry is None or _is_inside(cell, shape):
        return cell
    return tuple(geometry.cell(wrapped(np.array(numbers, float), geometry, shape)).tolist())


def _swaps(place: Place) -> list[Numbers]:
    numbers = place.numbers
    return [numbers[::-1]] if place.geometry is None else [numbers[::-1], (*numbers[1::-1], *numbers[2:])]


def _order(place: Place) -> str:
    if place.geometry is not None:
        return "x or longitude comes before y or latitude"
    return "the row comes before the column" + (", and the slice before both" if len(place.cell) == 3 else "")


def _extent(geometry: Geometry, shape: Shape) -> str:
    corners = geometry.point(list(itertools.product(*((-0.5, side - 0.5) for side in shape))))
    spans = zip(corners.min(axis=0), corners.max(axis=0), strict=True)
    system = f" in {geometry.crs}" if geometry.crs and len(geometry.crs) < 40 else ""
    return " by ".join(f"{low:.8g} to {high:.8g}" for low, high in spans) + system


def _is_inside(cell: Cell, shape: Shape) -> bool:
    return all(0 <= x < side for x, side in zip(cell, shape, strict=True))


def _is_open(cell: Cell, passable: LazyGrid) -> bool:
    return _is_inside(cell, passable.shape) and bool(
        passable.read(tuple(slice(x, x + 1) for x in cell)).any()
    )


def nearest_open(cell: Cell, passable: LazyGrid) -> Cell | None:
    """By straight-line distance, looking in ever larger windows. None if there is none within reach."""
    radius, best = 1, None
    while True:
        window = tuple(
            slice(max(0, x - radius), min(side, x + radius + 1))
            for x, side in zip(cell, passable.shape, strict=True)
        )
        if math.prod(box_shape(window)) > MAX_SEARCHED:
            return best
        best = _nearest_within(cell, passable, window)
        # Every cell outside the window is farther away than its radius.
        if box_shape(window) == passable.shape or (best and math.dist(best, cell) <= radius):
            return best
        radius = math.ceil(math.dist(best, cell)) if best else 4 * radius


def _nearest_within(cell: Cell, passable: LazyGrid, window: Box) -> Cell | None:
    best, least = None, math.inf
    for part in boxes(box_shape(window), passable.grain):
        box = tuple(slice(a.start + b.start, a.start + b.stop) for a, b in zip(window, part, strict=True))
        is_open = passable.read(box)
        if is_open.any():
            offsets = np.ix_(
                *(np.arange(a.start - x, a.stop - x, dtype=float) for a, x in zip(box, cell, strict=True))
            )
            squares = np.where(is_open, sum(offset**2 for offset in offsets), np.inf)
            index = np.unravel_index(squares.argmin(), squares.shape)
            if squares[index] < least:
                best, least = tuple(a.start + int(x) for a, x in zip(box, index, strict=True)), squares[index]
    return best
