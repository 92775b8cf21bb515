"""``gridwave distance``"""

import math
from contextlib import suppress
from pathlib import Path
from typing import Any

import click
import numpy as np

import gridwave
from gridwave import Face, Field, Map, Outputs
from gridwave.cli.masks import values
from gridwave.cli.masks.corners import note_corners, with_diagonals
from gridwave.cli.masks.flags import (
    MACHINES,
    PLACES,
    RESULTS,
    MaskCommand,
    file_flag,
    flag,
    several,
    shared_flags,
)
from gridwave.cli.masks.job import Job, refuse
from gridwave.cli.masks.summary import Summary, counted, percent, spell
from gridwave.cli.progress import progress_bar
from gridwave.errors import InputError, MethodError, notify

MUCH = 0.1  # of the passable cells
_OF_A_WAVE = "nearest weights bands isochrones directions goal_face limit chunks scheduler"


@click.command(cls=MaskCommand, short_help="Measure how far every cell of a grid file is from the sources.")
@click.argument("grid", type=values.FILE)
@several(
    PLACES,
    "--source",
    "cell_sources",
    type=values.CELL,
    help="Start from ROW,COLUMN, SLICE,ROW,COLUMN or a character.",
)
@several(
    PLACES, "--source-face", "face_sources", type=values.FACE, help="Start from AXIS:first or AXIS:last."
)
@several(
    PLACES,
    "--source-points",
    "file_sources",
    type=values.PLACE_FILE,
    help="Start from the points, lines or polygons of a file.",
)
@several(
    PLACES,
    "--source-mask",
    "mask_sources",
    type=values.MASK_FILE,
    help="Start from the cells that a grid marks. If it has several values, they are labels.",
)
@file_flag(
    RESULTS,
    "-o",
    "--output",
    "outputs",
    multiple=True,
    help="Write the field, in the format that the name ends in, such as .npy, .tif, .nii.gz, .png or .zarr.",
)
@file_flag(RESULTS, "--nearest", multiple=True, help="Write whose wave reached each cell.")
@file_flag(
    RESULTS, "--table", help="Write a CSV with a row for each source: its cells, and how far they are."
)
@file_flag(RESULTS, "--weights", help="A grid, such as one of people, that the table sums up.")
@flag(RESULTS, "--bands", type=values.BANDS, help="Sum up what lies within each of these, such as 30,60,120.")
@file_flag(RESULTS, "--isochrones", multiple=True, help="Write the bands as polygons, to .gpkg or .geojson.")
@file_flag(RESULTS, "--directions", multiple=True, help="Write each cell's way back, in degrees as in GRASS.")
@flag(RESULTS, "--goal-face", type=values.FACE, help="Sum up the field on this face, with the tortuosity.")
@shared_flags
@flag(
    MACHINES, "--chunks", type=values.SIZES, help="Work in blocks of this size: one number, or one an axis."
)
@flag(MACHINES, "--scheduler", metavar="ADDRESS", help="Work in blocks, on the Dask cluster at this address.")
def command(grid: Path, **given: Any) -> None:  # noqa: ANN401
    """Measure how far every cell of GRID is from the sources, through its passable cells.

    If GRID declares the size of its cells, the field holds true lengths in its unit, or times if there is a
    cost or heights. A grid with no size is a board, on which steps are counted.

    GRID is a picture, a GeoTIFF, a scan, a robot's map, an array, a table or a folder of slices. With no flag
    it may hold 0 and one other value, which is passable; in a picture of two colours, the lighter is. If it
    also gives the costs or the heights, every cell with a value is passable. With Zarr in or out the work is
    done in blocks where that gives the same field, so it need not fit in memory and can be resumed.

    \b
    gridwave distance maze.png --source 0,1 -o steps.png
    gridwave distance scan.tif --passable 0 --source-face 0:first --goal-face 0:last
    gridwave distance hills.tif --elevation hills.tif --source-points clinics.gpkg -o seconds.tif
    """
    if not given["sources"] and given["within_labels"] and given["table"]:
        _list_diameters(Job(grid, given))
        return
    if not given["sources"]:
        raise InputError(
            "say where to start: --source ROW,COLUMN, --source-face AXIS:first, --source-points FILE "
            "or --source-mask FILE"
        )
    job = Job(grid, given)
    flags, sources, weights = job.flags, job.places(given["sources"]), job.raster(given["weights"])
    _check_bands(job)
    is_tortuous = bool(flags.goal_face) and not (flags.cost or flags.elevation or flags.centred)
    ground = job.map(steps=None, is_place=is_tortuous)
    if flags.goal_face:
        flags.goal_face.box(ground.shape)
    parts = {"directions": flags.directions, "isochrones": flags.isochrones}
    tables = [flags.table] if flags.table else []
    with Outputs(
        ground, fields=[*flags.outputs, *flags.nearest], **parts, tables=tables, inputs=job.inputs
    ) as files:
        field = _spread(grid, job, ground, sources, files)
        summary = Summary(ground, flags, field.summary["passable"], is_steps=field.times.dtype.kind == "i")
        if ground.method == "any-angle" and not isinstance(field.times, np.ndarray):
            summary.add("", "not exact: blocks are marched, to about 2% of the field in memory", exact=False)
        _add_reach(summary, job, ground, field)
        if flags.goal_face:
            _add_goal_face(summary, field, flags.goal_face, is_timed=not is_tortuous)
        if flags.table or flags.weights or flags.bands:
            table = field.table(weights, flags.bands or ())
            _add_totals(summary, table.totals)
            if flags.table and flags.within_labels:
                table.update(_diameters(job, ground))
            for path in tables:
                gridwave.write(path, table)
        for what, paths in {"times": flags.outputs, "labels": flags.nearest, **parts}.items():
            for path in paths:
                with progress_bar(f"Writing {path}") as progress:
                    field.write(path, what, bands=flags.bands or (), progress=progress)  # type: ignore[arg-type]
    summary.show(flags.as_json)


def _check_bands(job: Job) -> None:
    """The Field would refuse these too, but only after the wave."""
    flags = job.flags
    if flags.isochrones and not flags.bands:
        raise InputError("--isochrones needs --bands, such as 30,60,120")
    if flags.bands and flags.limit is not None and max(flags.bands) > flags.limit:
        raise InputError(f"--bands go up to {max(flags.bands):g}, past the --limit of {flags.limit:g}")


def _list_diameters(job: Job) -> None:
    """The objects' diameters need no source, so with none the table holds only them."""
    flags = job.flags
    given = {f"--{name.replace('_', '-')}": vars(flags)[name] for name in _OF_A_WAVE.split()}
    refuse({"-o": flags.outputs, **given}, "needs a source")
    ground = job.map()
    with Outputs(ground, tables=[flags.table], inputs=job.inputs):
        gridwave.write(flags.table, table := _diameters(job, ground))
    summary = Summary(ground, flags, int(np.count_nonzero(ground.passable)), flags.steps)
    summary.add("objects", f"{len(table['label']):,}", objects=len(table["label"]))
    summary.show(flags.as_json)


def _diameters(job: Job, ground: Map) -> dict[str, Any]:
    with progress_bar("Measuring diameters") as progress:
        return ground.diameters(workers=job.flags.workers, progress=progress)


def _spread(grid: Path, job: Job, ground: Map, sources: list[Any], files: Outputs) -> Field:
    """In blocks if they are asked for, or with Zarr in or out if they give the same field."""
    flags = job.flags
    options = {name: vars(flags)[name] for name in ("toward", "limit", "snap", "skip_outside", "workers")}
    is_labelled = flags.nearest or (flags.table and not flags.within_labels)
    options["labels"] = None if is_labelled else False
    is_asked = flags.chunks is not None or flags.scheduler is not None
    has_zarr = any(path.suffix == ".zarr" or (path / "zarr.json").exists() for path in (grid, *flags.outputs))
    if flags.scheduler is not None:
        refuse(
            {"--workers": flags.workers}, "counts this machine's threads, and does not go with --scheduler"
        )
    if is_asked:
        refuse({"--directions": flags.directions}, "needs the grid in memory, and does not go with blocks")
    with progress_bar("Measuring") as progress:
        if is_asked or (has_zarr and ground.method != "any-angle" and not flags.directions):
            chunks = flags.chunks[0] if flags.chunks and len(flags.chunks) == 1 else flags.chunks
            blocks = {
                "store": files.store(flags.outputs),
                "chunks": chunks or "auto",
                "client": flags.scheduler,
            }
            with suppress(*([] if is_asked else [MethodError])):
                return ground.spread(sources, **options, **blocks, progress=progress)
        return ground.spread(sources, **options, progress=progress)


def _add_reach(summary: Summary, job: Job, ground: Map, field: Field) -> None:
    passable, reached, far, cell = field.summary.values()
    is_steps = field.times.dtype.kind == "i"
    measure = "steps" if is_steps else "time"
    words = f"{reached:,} cells, {percent(reached, passable)} of the passable ones"
    summary.add(
        "reached", words, reached=reached, reached_fraction=reached / max(passable, 1), measure=measure
    )
    if cell is None:
        summary.add("farthest", "none: no source is on a passable cell", farthest=None)
        return
    flags = job.flags
    noun = "cost" if flags.centred else "travel time" if flags.cost or flags.elevation else "length"
    where, farthest = spell(cell), {"cell": list(cell), "distance": far}
    if job.flags.world and ground.geometry:
        farthest["point"] = point = ground.geometry.point(cell).tolist()
        where = f"{spell(point)} (cell {where})"
    amount = counted(int(far), "step") if is_steps else f"{noun} {summary.amount(far)}"
    summary.add("farthest", f"{amount}, at {where}", farthest=farthest)

    is_cut_off = passable - reached > MUCH * passable and isinstance(field.times, np.ndarray)
    if is_cut_off and (joined := with_diagonals(ground, job)):
        more = joined.spread(field.times == 0, workers=job.flags.workers).summary["reached"] - reached
        if more > MUCH * passable:
            note_corners(ground, job, f"{more:,} passable cells are")


def _add_goal_face(summary: Summary, field: Field, face: Face, is_timed: bool) -> None:
    times = field.times[face.box(field.times.shape)]
    times = times[(times >= 0) & (times < math.inf)]
    facts: dict[str, Any] = {
        "reached": times.size,
        **dict.fromkeys(("least", "mean", "largest", "tortuosity")),
    }
    if not times.size:
        summary.add("goal face", f"{face}, not reached", goal_face=facts)
        return
    facts.update(least=times.min().item(), mean=float(times.mean()), largest=times.max().item())
    amounts = ", ".join(f"{name} {summary.amount(facts[name])}" for name in ("least", "mean", "largest"))
    summary.add("goal face", f"{face}, {counted(times.size, 'cell')} reached: {amounts}", goal_face=facts)
    try:
        if not is_timed:
            facts["tortuosity"] = field.tortuosity(face)
            summary.add("", f"tortuosity {facts['tortuosity']:.6g}")
    except InputError as reason:
        notify(str(reason))


def _add_totals(summary: Summary, totals: dict[str, Any]) -> None:
    summary.add("mean", "none" if totals["mean"] is None else summary.amount(totals["mean"]), totals=totals)
    if "weight" in totals:
        words = [
            f"{totals[key]:,.8g} {key[7:].replace('_', ' ') or 'reached'}"
            for key in totals
            if "weight" in key
        ]
        summary.add("weight", ", ".join(words))
    for key in totals:
        if key.startswith("within_"):
            amount = f"{totals[key]:,.8g}" if "weight" in totals else f"{totals[key]:,} cells"
            summary.add("within", f"{summary.amount(float(key[7:]))}: {amount}")
