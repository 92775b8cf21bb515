"""Exact, fast search and simulation on grids of any dimension.

The names in ``__all__``, and ``gridwave.blocks.distance``, are the whole public interface.
Each loads its engine on first use, so that a command pays only for what it calls.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.2.0"

if TYPE_CHECKING:
    from gridwave.formats.rasters import Raster, read, write
    from gridwave.grid.geometry import Geometry
    from gridwave.grid.route import Route
    from gridwave.measure.field import Field
    from gridwave.measure.map import Map
    from gridwave.measure.paths import shortest_path
    from gridwave.measure.steps import distance, fill_time, nearest
    from gridwave.measure.times import travel_time
    from gridwave.methods.bfs.descent import descend
    from gridwave.stacks import SearchTimeout, Stack, best_stack, survey_stacks
    from gridwave.swarm import Swarm

_HOMES = {
    "Field": "measure.field",
    "Geometry": "grid.geometry",
    "Map": "measure.map",
    "Raster": "formats.rasters",
    "Route": "grid.route",
    "SearchTimeout": "stacks",
    "Stack": "stacks",
    "Swarm": "swarm",
    "best_stack": "stacks",
    "descend": "methods.bfs.descent",
    "distance": "measure.steps",
    "fill_time": "measure.steps",
    "nearest": "measure.steps",
    "read": "formats.rasters",
    "shortest_path": "measure.paths",
    "survey_stacks": "stacks",
    "travel_time": "measure.times",
    "write": "formats.rasters",
}

__all__ = [
    "Field",
    "Geometry",
    "Map",
    "Raster",
    "Route",
    "SearchTimeout",
    "Stack",
    "Swarm",
    "best_stack",
    "descend",
    "distance",
    "fill_time",
    "nearest",
    "read",
    "shortest_path",
    "survey_stacks",
    "travel_time",
    "write",
]

if not TYPE_CHECKING:  # a type checker would take this to mean that every misspelt name exists

    def __getattr__(name: str) -> object:
        if name == "blocks":
            return import_module("gridwave.blocks")
        if name not in _HOMES:
            raise AttributeError(f"module 'gridwave' has no attribute {name!r}")
        globals()[name] = value = getattr(import_module(f"gridwave.{_HOMES[name]}"), name)
        return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
