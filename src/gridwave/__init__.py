"""Exact, fast search and simulation on grids of any dimension.

The names in ``__all__``, ``gridwave.blocks`` and ``gridwave.errors`` are the whole public interface.
Each loads its engine on first use, so that a command pays only for what it calls.
"""

from importlib import import_module

__version__ = "0.2.0"

TYPE_CHECKING = False  # importing typing would double the start of the workbook's small programs
if TYPE_CHECKING:
    from gridwave.formats.kinds.movingai import read_scenario
    from gridwave.formats.places import Places
    from gridwave.formats.places.reading import read_places
    from gridwave.formats.raster import Raster
    from gridwave.formats.reading import read
    from gridwave.grid.geometry import Geometry
    from gridwave.grid.moves import Move
    from gridwave.grid.route import Route
    from gridwave.measure.calls import shortest_path, tortuosity
    from gridwave.measure.field import Field
    from gridwave.measure.map import Map
    from gridwave.measure.outputs import Outputs
    from gridwave.measure.places import Point
    from gridwave.measure.sources import Face
    from gridwave.measure.steps import distance, fill_time
    from gridwave.measure.times import nearest, travel_time
    from gridwave.measure.writing import write
    from gridwave.methods.bfs.descent import descend
    from gridwave.stacks import SearchTimeout, Stack, best_stack, survey_stacks
    from gridwave.swarm import Swarm

_HOMES = {
    "Face": "measure.sources",
    "Field": "measure.field",
    "Geometry": "grid.geometry",
    "Map": "measure.map",
    "Move": "grid.moves",
    "Outputs": "measure.outputs",
    "Places": "formats.places",
    "Point": "measure.places",
    "Raster": "formats.raster",
    "Route": "grid.route",
    "SearchTimeout": "stacks",
    "Stack": "stacks",
    "Swarm": "swarm",
    "best_stack": "stacks",
    "descend": "methods.bfs.descent",
    "distance": "measure.steps",
    "fill_time": "measure.steps",
    "nearest": "measure.times",
    "read": "formats.reading",
    "read_places": "formats.places.reading",
    "read_scenario": "formats.kinds.movingai",
    "shortest_path": "measure.calls",
    "survey_stacks": "stacks",
    "tortuosity": "measure.calls",
    "travel_time": "measure.times",
    "write": "measure.writing",
}

__all__ = [
    "Face",
    "Field",
    "Geometry",
    "Map",
    "Move",
    "Outputs",
    "Places",
    "Point",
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
    "read_places",
    "read_scenario",
    "shortest_path",
    "survey_stacks",
    "tortuosity",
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
