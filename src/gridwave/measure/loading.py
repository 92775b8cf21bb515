"""From a Plan's arrays to the terrain that a method sees, with its clearance, centre lines and objects."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, notify
from gridwave.grid import earth
from gridwave.grid.arrays import Mask, as_grid, as_labels
from gridwave.methods import engines
from gridwave.methods.terrain import Terrain, as_terrain

if TYPE_CHECKING:
    from gridwave.measure.plan import Plan
    from gridwave.methods.objects.batches import Objects


class Loaded(NamedTuple):
    floor: Mask  # the passable cells before the clearance
    terrain: Terrain
    objects: "Objects | None"


def _note_thin_objects(image: NDArray[Any], passable: Mask) -> None:
    if lost := np.setdiff1d(image[image != 0], image[passable]).tolist():
        from gridwave.formats.text import listed

        notify(
            f"`clearance` leaves no cell of these objects, so no table has them: {listed([*map(str, lost)])}"
        )


def load(plan: "Plan", arrays: dict[str, Any], copy: bool) -> Loaded:
    """`arrays` holds `passable`, and `cost` and `elevation` if there are any."""
    arguments: dict[str, Any] = {**plan.moves, "steps": plan.steps}
    if not plan.steps:
        arguments.update(
            spacing=plan.spacing, geometry=plan.sizing, any_angle=plan.any_angle, slope_cost=plan.slope_cost
        )
    of_walls = plan.given & {"clearance", "centred"}
    if of_walls and not earth.is_flat(plan.sizing, plan.shape):
        raise InputError(
            f"`{min(of_walls)}` needs cells of one size on the ground, which this reference system lacks: "
            "reproject the grid, or give `spacing`"
        )
    terrain = as_terrain(**arrays, **arguments, copy=copy)
    floor = image = terrain.passable
    if "within_labels" in plan.given:
        labels = as_grid(arrays["passable"])
        labels = as_labels(labels.view(np.uint8) if labels.dtype == bool else labels, plan.shape)
        image = np.multiply(labels, floor, order="C", dtype=labels.dtype.newbyteorder("="))
    if of_walls:
        from gridwave.methods.distance_transform.walls import centring_cost, clear_of_walls

        passable, cost = floor, terrain.cost
        if "centred" in of_walls:
            centring = centring_cost(image, plan.metric)
            cost = centring if cost is None else np.multiply(centring, cost, out=centring, where=floor)
        if plan.clearance is not None:
            passable = clear_of_walls(image, plan.metric, plan.clearance)
            if "within_labels" in plan.given:
                _note_thin_objects(image, passable)
            image = image * passable
        terrain = as_terrain(passable, cost=cost, elevation=terrain.elevation, **arguments)
    engines.check(terrain)
    if "within_labels" not in plan.given:
        return Loaded(floor, terrain, None)
    from gridwave.methods.objects.batches import Objects

    return Loaded(floor, terrain, Objects(terrain, image, arguments))
