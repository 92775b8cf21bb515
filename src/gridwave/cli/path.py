"""``gridwave path``"""

from pathlib import Path
from typing import Any

import click
import numpy as np

import gridwave
from gridwave import Map, Outputs, Raster, Route
from gridwave.cli.masks import values
from gridwave.cli.masks.corners import note_corners, with_diagonals
from gridwave.cli.masks.flags import PLACES, RESULTS, MaskCommand, file_flag, several, shared_flags, switch
from gridwave.cli.masks.job import Job
from gridwave.cli.masks.scenarios import run_scenario
from gridwave.cli.masks.summary import Summary, counted, number
from gridwave.cli.progress import progress_bar
from gridwave.errors import InputError

_PRINTED = Path("-")
SHOWN = 20  # routes in the summary


@click.command(cls=MaskCommand, short_help="Find a shortest path through a grid file.")
@click.argument("grid", type=values.FILE, required=False)
@several(
    PLACES,
    "--start",
    "cell_sources",
    type=values.CELL,
    help="Start from ROW,COLUMN, SLICE,ROW,COLUMN or a character.",
)
@several(
    PLACES, "--goal", "cell_goals", type=values.CELL, help="End here. Each goal takes its nearest start."
)
@several(
    PLACES,
    "--source-points",
    "file_sources",
    type=values.PLACE_FILE,
    help="More starts: the points, lines or polygons of a file.",
)
@several(PLACES, "--goal-points", "file_goals", type=values.PLACE_FILE, help="More goals, likewise.")
@switch(PLACES, "--all-pairs", help="Find the path from every start to every goal.")
@file_flag(
    PLACES, "--scen", help="Check a Moving AI scenario. Without GRID, its map is looked for beside it."
)
@file_flag(
    RESULTS,
    "-o",
    "--output",
    "outputs",
    multiple=True,
    help="Write the paths as .csv, .json, .geojson, .png or .txt. With -, print the maze.",
)
@file_flag(RESULTS, "--table", help="Write a CSV with a row for each path: from, to, length and distance.")
@shared_flags
def command(grid: Path | None, **given: Any) -> None:  # noqa: ANN401
    """Find a shortest path through the passable cells of GRID, or with a cost or heights a quickest.

    GRID is any file that `gridwave distance` reads. If it declares the size of its cells, the length is the
    true one, in its unit. The exit status is 1 if a goal has no path, or if a length in the scenario does not
    match.

    \b
    gridwave path maze.png --start 0,1 --goal 40,39 -o solved.png
    gridwave path - --start S --goal E -o - < maze.txt
    gridwave path map.yaml --world --start 1.5,2 --goal 8,4.5 --clearance 0.3 -o route.csv
    gridwave path arena.map --scen arena.map.scen
    """
    if given["scen"] is not None and not given["sources"] and not given["goals"]:
        summary = run_scenario(grid, given)
    elif given["scen"] is None and grid is not None and given["sources"] and given["goals"]:
        summary = _find_routes(Job(grid, given))
    else:
        raise click.UsageError("give GRID with both --start and --goal, or else --scen FILE")
    summary.show(given["as_json"], aside=_PRINTED in given["outputs"])


def _find_routes(job: Job) -> Summary:
    flags = job.flags
    starts, goals = job.places(flags.sources), job.places(flags.goals)
    ground = job.map()
    documents = [path for path in flags.outputs if path.suffix.lower() == ".json"]
    lines = [path for path in flags.outputs if path not in documents]
    suffixes = (".csv", ".json", ".geojson", ".png", ".txt")
    if odd := [path for path in lines if path.suffix.lower() not in suffixes and path != _PRINTED]:
        raise InputError(f"{odd[0]}: an output's name must be -, or end in one of {', '.join(suffixes)}")
    if flags.as_json and _PRINTED in lines:
        raise InputError("-o - and --json would both print to standard output: write the maze to a .txt")
    tables = [flags.table] if flags.table else []
    options = {name: vars(flags)[name] for name in ("all_pairs", "toward", "snap", "skip_outside", "workers")}
    with Outputs(ground, routes=lines, tables=[*documents, *tables], inputs=job.inputs):
        with progress_bar("Searching") as progress:
            trips = ground.routes(starts, goals, limit=flags.limit, progress=progress, **options)
        summary = Summary(ground, flags, int(np.count_nonzero(ground.passable)), flags.steps)
        rows = summary.facts["routes"] = [_facts(*trip) for trip in trips]
        if flags.as_json or documents:
            for row, trip in zip(rows, trips, strict=True):
                row.update(_way(trip.route, ground, flags.world))
        for trip in trips[:SHOWN]:
            _add_route(summary, job, ground, *trip)
        if len(trips) > SHOWN:
            summary.add("", f"and {len(trips) - SHOWN:,} more, which --table and --json list")
        missing = sum(route is None for _, _, route in trips)
        summary.negative = missing > 0
        if missing and (joined := with_diagonals(ground, job)):
            still = sum(route is None for _, _, route in joined.routes(starts, goals, **options))
            if still < missing:
                verb = "is" if missing - still == 1 else "are"
                note_corners(ground, job, f"{counted(missing - still, 'goal')} {verb}")

        # An output is written even if it holds no path, so that the last run's does not look current.
        for path in lines:
            in_cells = path.suffix.lower() == ".csv" and not flags.world
            gridwave.write(path, trips, Raster(ground.passable, None) if in_cells else ground)
        for path in documents:
            gridwave.write(path, summary.facts)
        for path in tables:
            gridwave.write(
                path, {key: [row[key] for row in rows] for key in ("from", "to", "length", "distance")}
            )
    return summary


def _facts(start: str | None, goal: str | None, route: Route | None) -> dict[str, Any]:
    return {"from": start, "to": goal, "length": route and route.length, "distance": route and route.distance}


def _way(route: Route | None, ground: Map, world: bool) -> dict[str, Any]:
    if route is None:
        return {"cells": None, "points": None}
    points = ground.geometry.point(route.points) if world and ground.geometry else route.points
    return {"cells": route.cells.tolist(), "points": points.tolist()}


def _add_route(
    summary: Summary, job: Job, ground: Map, start: str | None, goal: str | None, route: Route | None
) -> None:
    flags, between = job.flags, f"from {start or 'any start'} to {goal or 'any start'}"
    if route is None:
        within = "" if flags.limit is None else f" within the limit of {summary.amount(flags.limit)}"
        summary.add("no path", between + within)
        return
    leg = {"any-angle": "straight leg", "16-way": "move"}.get(ground.method, "step")
    summary.add("path", f"{counted(len(route.points) - 1, leg)} {between}")
    distance = f"{number(route.distance)} {ground.distance_unit or ''}".rstrip()
    if flags.centred:
        summary.add("distance", f"{distance}, along the centre line")
    elif flags.cost or flags.elevation:
        is_time = flags.elevation or ground.unit
        summary.add("time" if is_time else "cost", summary.amount(route.length))
        summary.add("distance", distance)
    else:
        summary.add("length", summary.amount(route.length))
