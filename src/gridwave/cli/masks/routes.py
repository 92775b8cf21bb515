"""`gridwave path`: the route to each goal from its nearest start."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.cli.masks.inputs import Inputs
from gridwave.cli.masks.loading import footprint, load_terrain
from gridwave.cli.masks.places import Numbers, Place, typed_place
from gridwave.cli.masks.request import Request, Terminal
from gridwave.cli.masks.scale import scale_of, unit_of
from gridwave.cli.masks.sources import PointFile, Source, Sources
from gridwave.cli.masks.summary import Summary, counted, grid_summary
from gridwave.formats.lazy import sides
from gridwave.formats.memory import require_memory
from gridwave.formats.routes import Routes
from gridwave.formats.saving import Outputs, check_route_output
from gridwave.grid.route import Route
from gridwave.measure.map import Map, borrowing
from gridwave.methods.terrain import Terrain

_FIELD = 16  # bytes a cell. One search takes less: only for the cells that it visits.


def measure_routes(
    request: Request, given: list[Source], typed_goals: list[Numbers], terminal: Terminal
) -> Summary:
    inputs = Inputs(request, terminal)
    inputs.check_spared(request.outputs, [source.path for source in given if isinstance(source, PointFile)])
    for path in request.outputs:
        check_route_output(path, inputs.grid)
    scale = scale_of(inputs)
    unit = unit_of(inputs, scale)
    starts = Sources(inputs, given, "start").places
    goals = [typed_place(inputs, goal, "goal") for goal in typed_goals]
    each = footprint(inputs) + _FIELD * (len(starts) + len(goals) > 2)
    require_memory(inputs.grid.size * each, f"{request.grid}: loading {sides(inputs.shape)} cells")

    terrain, passable, rule, floor = load_terrain(inputs, scale, starts + goals)
    routes = _routes(borrowing(terrain), starts, goals, inputs)

    summary = grid_summary(inputs.shape, rule, passable, unit)
    _add_routes(summary, inputs, starts, goals, routes)
    found = Routes(
        routes,
        inputs.grid,
        floor,
        _shading(terrain),
        inputs.geometry,
        request.world,
        scale.spacing,
        unit,
        summary.facts,
    )
    with Outputs(terminal.note) as outputs:
        for path in request.outputs:
            if any(route is not None for route in routes):
                outputs.routes(path, found)
            else:
                terminal.note(f"{path}: not written, because there is no path")
    return summary


def _routes(ground: Map, starts: list[Place], goals: list[Place], inputs: Inputs) -> list[Route | None]:
    request = inputs.request
    with inputs.terminal.stage("Searching") as progress:
        if len(starts) == len(goals) == 1:
            first, last = (*goals, *starts) if request.toward else (*starts, *goals)
            return [ground.route(first.cell, last.cell, limit=request.limit)]
        cells = np.array([start.cell for start in starts])
        field = ground.spread(cells, toward=request.toward, limit=request.limit, progress=progress)
        return [field.route(goal.cell) for goal in goals]


def _shading(terrain: Terrain) -> NDArray[Any] | None:
    """What a picture shows under the routes: the costs, or else the heights above the lowest."""
    if terrain.cost is not None or terrain.elevation is None:
        return terrain.cost
    lowest = terrain.elevation[terrain.passable].min()
    heights = np.zeros(terrain.passable.shape, np.float32)
    np.subtract(terrain.elevation, lowest, out=heights, where=terrain.passable)
    return heights


def _add_routes(
    summary: Summary, inputs: Inputs, starts: list[Place], goals: list[Place], routes: list[Route | None]
) -> None:
    request, listed = inputs.request, list[dict[str, Any]]()
    named = {start.cell: str(start) for start in reversed(starts)}
    for goal, route in zip(goals, routes, strict=True):
        if route is None:
            start = str(starts[0]) if len(starts) == 1 else "any start"
            within = "" if request.limit is None else f" within the limit of {summary.amount(request.limit)}"
            summary.add("no path", _between(start, goal, request.toward) + within)
            listed.append(dict.fromkeys(("length", "cells", "points")))
            summary.negative = True
            continue
        start = named[tuple(route.cells[-request.toward].tolist())]
        legs = counted(len(route.points) - 1, "straight leg" if request.any_angle else "step")
        summary.add("path", f"{legs} {_between(start, goal, request.toward)}")
        summary.add("time" if request.elevation else "length", summary.amount(route.length))
        points = inputs.required_geometry().point(route.points) if request.world else route.points
        listed.append({"length": route.length, "cells": route.cells.tolist(), "points": points.tolist()})
    summary.facts.update(length=listed[-1]["length"], cells=listed[-1]["cells"], routes=listed)


def _between(start: str, goal: Place, toward: bool) -> str:
    return f"from {goal} to {start}" if toward else f"from {start} to {goal}"
