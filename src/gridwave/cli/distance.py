"""``gridwave distance``"""

from pathlib import Path
from typing import Any

import click

from gridwave.cli.masks.fields import ask, measure_field
from gridwave.cli.masks.flags import (
    FACE,
    FILE,
    PLACE,
    POINTS,
    SIZES,
    TERMINAL,
    Parsed,
    SourcesInOrder,
    as_request,
    grid_options,
    output_option,
    show,
)
from gridwave.cli.masks.request import Face, Machines
from gridwave.cli.masks.sources import MaskFile, Source


@click.command(
    cls=SourcesInOrder, short_help="Measure how far every cell of a grid file is from the sources."
)
@click.argument("grid", type=FILE)
@click.option(
    "--source",
    "cell_source",
    type=PLACE,
    multiple=True,
    help="A cell to start from, as ROW,COLUMN or SLICE,ROW,COLUMN. May be repeated.",
)
@click.option(
    "--source-face",
    "face_source",
    type=FACE,
    multiple=True,
    help="Start from a whole face: AXIS:first or AXIS:last. May be repeated.",
)
@click.option(
    "--source-points",
    "points_source",
    type=POINTS,
    multiple=True,
    help="Start from the points of a CSV or GeoJSON file, which may have labels. May be repeated.",
)
@click.option(
    "--source-mask",
    "mask_source",
    type=Parsed("file", "a file", lambda text: MaskFile(Path(text))),
    multiple=True,
    help="Start from the cells that this grid marks. May be repeated.",
)
@click.option(
    "--labels", type=FILE, metavar="FILE", help="Give each cell the label of the nearest seed in this grid."
)
@output_option(
    "Write the field, in the format that the name ends in, such as .npy, .tif, .nii.gz, .png or .zarr."
)
@click.option("--nearest", type=FILE, metavar="FILE", help="Also write whose wave reached each cell.")
@click.option(
    "--goal-face",
    type=FACE,
    help="Sum up the field on this face, with the tortuosity: AXIS:first or AXIS:last.",
)
@grid_options
@click.option(
    "--workers", type=click.IntRange(1), metavar="N", help="Threads to use. By default, one for each CPU."
)
@click.option("--chunks", type=SIZES, help="Work in blocks of this size: one number, or one an axis.")
@click.option("--scheduler", metavar="ADDRESS", help="Work in blocks, on the Dask cluster at this address.")
def command(
    grid: Path,
    sources: list[Source],
    labels: Path | None,
    nearest: Path | None,
    goal_face: Face | None,
    workers: int | None,
    chunks: tuple[int, ...] | None,
    scheduler: str | None,
    as_json: bool,
    **flags: Any,  # noqa: ANN401
) -> None:
    """Measure how far every cell of GRID is from the sources, through its passable cells.

    The field holds steps, unless a flag gives a step a length or a cost. With --labels it holds the nearest
    seed's label. --world, --any-angle, --elevation and --clearance imply --spacing file.

    GRID is a picture, a GeoTIFF, a scan, a robot's map, an array, a table or a folder of slices. With no flag
    it may hold 0 and one other value, which is passable; in a picture of two colours, the lighter is. If it
    also gives the costs or the heights, every cell with a value is passable. With Zarr in or out the work is
    done in blocks where it can be, so it need not fit in memory and can be resumed.

    \b
    gridwave distance maze.png --source 0,1 -o steps.png
    gridwave distance scan.tif --passable 0 --source-face 0:first --goal-face 0:last --any-angle
    gridwave distance hills.tif --elevation hills.tif --source-points clinics.geojson -o seconds.tif
    """
    request, machines = as_request(grid, flags), Machines(chunks, scheduler, workers)
    show(measure_field(ask(request, sources, labels, nearest, machines, TERMINAL), goal_face), as_json)
