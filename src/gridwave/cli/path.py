"""``gridwave path``"""

from pathlib import Path
from typing import Any

import click

from gridwave.cli.masks.flags import (
    FILE,
    PLACE,
    POINTS,
    TERMINAL,
    SourcesInOrder,
    as_request,
    grid_options,
    output_option,
    show,
)
from gridwave.cli.masks.places import Numbers
from gridwave.cli.masks.routes import measure_routes
from gridwave.cli.masks.scenarios import load_scenario, map_beside, run_scenario
from gridwave.cli.masks.sources import Source


@click.command(cls=SourcesInOrder, short_help="Find a shortest path through a grid file.")
@click.argument("grid", type=FILE, required=False)
@click.option(
    "--start",
    "cell_source",
    type=PLACE,
    multiple=True,
    help="The first cell, as ROW,COLUMN or SLICE,ROW,COLUMN. May be repeated.",
)
@click.option(
    "--source-points",
    "points_source",
    type=POINTS,
    multiple=True,
    help="More starts: the points of a CSV or GeoJSON file.",
)
@click.option(
    "--goal",
    "goals",
    type=PLACE,
    multiple=True,
    help="The last cell. May be repeated: each gets the path from its nearest start.",
)
@click.option(
    "--scen",
    type=FILE,
    metavar="FILE",
    help="Check the lengths of a Moving AI scenario. Without GRID, its map is looked for beside it.",
)
@output_option("Write the paths as .csv, .json or .geojson, or draw them as .png.")
@grid_options
def command(
    grid: Path | None,
    sources: list[Source],
    goals: tuple[Numbers, ...],
    scen: Path | None,
    as_json: bool,
    **flags: Any,  # noqa: ANN401
) -> None:
    """Find a shortest path through the passable cells of GRID, and give its Euclidean length.

    GRID is any file that `gridwave distance` reads. The exit status is 1 if a goal has no path, or if a
    length in the scenario does not match.

    \b
    gridwave path maze.png --start 0,1 --goal 40,39 -o solved.png
    gridwave path map.yaml --world --start 1.5,2 --goal 8,4.5 --any-angle --clearance 0.3 -o route.csv
    gridwave path arena.map --scen arena.map.scen
    """
    if scen is not None and not sources and not goals:
        scenario = load_scenario(scen)
        request = as_request(grid or map_beside(scen, scenario), flags)
        show(run_scenario(request, scen, scenario, TERMINAL), as_json)
    elif scen is None and grid is not None and sources and goals:
        show(measure_routes(as_request(grid, flags), sources, list(goals), TERMINAL), as_json)
    else:
        raise click.UsageError("give GRID with both --start and --goal, or else --scen FILE")
