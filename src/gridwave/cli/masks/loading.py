"""The inputs in memory, as the waves take them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave.cli.masks.inputs import Inputs
from gridwave.cli.masks.places import Place, check_open, spell
from gridwave.cli.masks.scale import Scale
from gridwave.errors import InputError
from gridwave.formats.costs import NumberGrid
from gridwave.formats.lazy import ArrayGrid, LazyGrid
from gridwave.formats.passable import PassableGrid
from gridwave.formats.quantities import as_costs, as_heights, metres_in
from gridwave.grid.arrays import Mask
from gridwave.methods import engines
from gridwave.methods._graph import LAYER_TYPES
from gridwave.methods.clearance import clear_of_walls
from gridwave.methods.terrain import Terrain, as_terrain


class Loaded(NamedTuple):
    terrain: Terrain
    passable: int  # cells, by the rule and the clearance
    rule: str
    floor: Mask  # the passable cells, whatever the clearance


def _layers(inputs: Inputs) -> dict[str, LazyGrid]:
    layers = {"cost": as_costs(inputs.cost)} if inputs.cost else {}
    return layers | ({"elevation": as_heights(inputs.elevation)} if inputs.elevation else {})


def footprint(inputs: Inputs) -> int:
    """The bytes a cell of the mask and the values. Those of a type that no kernel reads are also copied."""
    values = _layers(inputs).values()
    copies = sum(8 * (grid.dtype.char not in LAYER_TYPES) + 2 * grid.is_masked for grid in values)
    clearance = 0 if inputs.request.clearance is None else 9 + 16 * len(inputs.shape)
    return 1 + sum(grid.dtype.itemsize for grid in values) + copies + clearance


def load(inputs: Inputs, grid: LazyGrid) -> NDArray[Any]:
    with inputs.terminal.stage(f"Reading {grid.name}") as progress:
        return grid.load(progress)


def load_passable(inputs: Inputs, ruled: PassableGrid) -> Mask:
    mask = load(inputs, ruled)
    if not mask.any():
        raise ruled.nothing_passable()
    return mask


def load_terrain(inputs: Inputs, scale: Scale, places: list[Place]) -> Loaded:
    """The `places` must be open."""
    request, ruled = inputs.request, inputs.passable
    if inputs.elevation:
        _note_guessed_unit(inputs, inputs.elevation)
    values = {name: load(inputs, grid) for name, grid in _layers(inputs).items()}
    if ruled.rule.any_value:  # the grid is among the values, and need not be decoded again
        own = values["cost" if inputs.grid is inputs.cost else "elevation"]
        ruled = PassableGrid(ArrayGrid(inputs.grid.name, own), ruled.rule)
    mask, rule = load_passable(inputs, ruled), ruled.words
    options = {**values, **scale._asdict(), **request.moves(inputs.shape), "any_angle": request.any_angle}
    terrain = as_terrain(mask, **options)
    engines.check(terrain)
    floor = terrain.passable
    if request.clearance is not None:
        with inputs.terminal.stage("Keeping clear of walls"):
            mask = clear_of_walls(terrain, request.clearance)
        rule += f", at least {request.clearance:g} from a wall"
        terrain = as_terrain(mask, **options)
    name = inputs.grid.name
    check_open(places, ArrayGrid(name, terrain.passable), rule + blocked_by_values(inputs), floor)
    return Loaded(terrain, int(np.count_nonzero(mask)), rule, floor)


def _note_guessed_unit(inputs: Inputs, heights: LazyGrid) -> None:
    across = inputs.geometry.unit if inputs.geometry else None
    if heights.value_unit and not metres_in(heights.value_unit):
        inputs.terminal.note(f"{heights.name}: its unit, {heights.value_unit!r}, is taken to be the metre")
    elif not heights.value_unit and metres_in(across) not in (None, 1):
        inputs.terminal.note(
            f"{heights.name}: its heights declare no unit, and are taken to be in metres, "
            f"though its cells are in {across}"
        )


def blocked_by_values(inputs: Inputs) -> str:
    """What a message adds to the rule."""
    said = inputs.grid if inputs.passable.rule.any_value else None
    names = [grid.name for grid in (inputs.cost, inputs.elevation) if grid not in (None, said)]
    return f", with a finite value in {' and '.join(dict.fromkeys(names))}" if names else ""


def load_labels(inputs: Inputs, grid: LazyGrid) -> NDArray[Any]:
    """No-data is no seed. Whole numbers stored as floats, as ImageJ's 32-bit images are, become integers."""
    labels: NDArray[Any] = np.ma.filled(load(inputs, NumberGrid(grid, "labels")), 0)
    wrong = labels < 0
    if labels.dtype.kind == "f":
        wrong |= (labels != np.rint(labels)) | (labels >= np.float32(2**53))
    if wrong.any():
        cell = tuple(map(int, np.unravel_index(wrong.argmax(), wrong.shape)))
        raise InputError(
            f"{grid.name}: labels are whole numbers from 0 up, found {labels[cell]} at {spell(cell)}"
        )
    return labels if labels.dtype.kind in "iu" else labels.astype(np.min_scalar_type(int(labels.max())))
