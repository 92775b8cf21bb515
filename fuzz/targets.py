"""Each target hands bytes to one parser, and goes on to use what it has read.

A target may write in its folder only. No input chooses a file to write, a program to run or an address.
"""

import io
import json
import math
import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
import tifffile
from PIL import Image

from fuzz import seeds
from gridwave import Map
from gridwave.cli import distance, path, solve
from gridwave.contest.judge import sources, steps
from gridwave.contest.judge.folders import metadata, moves
from gridwave.contest.judge.step_report import describe_steps
from gridwave.contest.problems import NAMES, find
from gridwave.contest.problems.task import ExamTask
from gridwave.errors import InputError, Notice, UndecidedError
from gridwave.formats.grids import open_grid
from gridwave.formats.passable import PassableGrid, Rule
from gridwave.formats.places.reading import read_places
from gridwave.formats.table import KINDS
from gridwave.grid.geometry import Geometry

for _kind in KINDS:
    _kind.code("fuzzing")  # on first use would be too late to instrument it

SMALL_CELLS = 1 << 16  # a larger grid may rightly take long
MOST_SLICES = 8

FLAGS = {
    *("source", "source-face", "start", "goal", "passable", "threshold", "shape", "dtype", "time", "channel"),
    *(
        "connectivity",
        "periodic",
        "spacing",
        "limit",
        "workers",
        "side",
        "layers",
        "timeout",
        "fate",
        "until",
    ),
}
METADATA = {
    f"{folder}{name}" for folder in ("", "0/") for name in ("zarr.json", ".zarray", ".zgroup", ".zattrs")
}


class Target(NamedTuple):
    parse: Callable[[bytes, Path], None]
    seeds: Callable[[], Iterator[bytes]]
    is_json: bool = False

    def run(self, data: bytes, folder: Path) -> None:
        """Whatever this raises is a finding. The folder must be empty."""
        with suppress(InputError, UndecidedError, click.UsageError):
            self.parse(data, folder)


def _problem(data: bytes, _folder: Path) -> None:
    problem = find(NAMES[sum(data[:1]) % len(NAMES)])
    puzzle = problem.read(data[1:], note=len)
    assert problem.read(puzzle.text()).text() == puzzle.text()
    puzzle.broken_limit()
    assert puzzle.answer() == puzzle.solve().answer


def _grid_file(data: bytes, folder: Path) -> None:
    (folder / "grid").write_bytes(data)
    _use_grid(folder / "grid")


def _use_grid(file: Path) -> None:
    grid = open_grid(file)
    if grid.size <= SMALL_CELLS:
        PassableGrid(grid, Rule(("#",)) if grid.dtype.kind == "U" else Rule(threshold=1)).load()
        with suppress(InputError):
            PassableGrid(grid, Rule()).load()


def _scan(suffix: str, data: bytes, folder: Path) -> None:
    (folder / "1.raw").write_bytes(seeds.GRID.tobytes())
    (folder / f"a{suffix}").write_bytes(data if suffix == ".nii" else data.replace(b"/", b""))
    _use_grid(folder / f"a{suffix}")


def _robot_map(data: bytes, folder: Path) -> None:
    (folder / "a.png").write_bytes(_grid_as("png"))
    (folder / "map.yaml").write_bytes(data.replace(b"/", b"").replace(b"\\", b""))
    _use_grid(folder / "map.yaml")


def _point_table(data: bytes, folder: Path) -> None:
    _use_points(folder / "points.csv", data[1:], bool(sum(data[:1]) % 2))


def _point_features(data: bytes, folder: Path) -> None:
    _use_points(folder / "points.geojson", data, False)


def _use_points(file: Path, data: bytes, world: bool) -> None:
    file.write_bytes(data)
    geometry = Geometry([[0, 30, 500015], [-30, 0, 4099985], [0, 0, 1]], "EPSG:32633")
    with warnings.catch_warnings(record=True, action="always", category=Notice) as notes:
        places = read_places(file, world=world)
        placed = places.on(seeds.GRID.shape, geometry)
    assert len(placed) == len(places) and all(place.cells.shape[1:] == (2,) for place in placed)
    assert all(place.label is None or place.label > 0 for place in placed)
    assert all(text.isprintable() for text in (*(places.names or ()), *(str(n.message) for n in notes)))


def _scenario(data: bytes, folder: Path) -> None:
    for name, text in zip(("flat.map", "voxel.map"), seeds.maps(), strict=True):
        (folder / name).write_bytes(text)
    (folder / "scenario").write_bytes(data)
    _run(path.command, "--scen", str(folder / "scenario"))


def _slice_names(data: bytes, folder: Path) -> None:
    for name in data.replace(b"/", b"").replace(b"\0", b"").split(b"\n")[:MOST_SLICES]:
        (folder / os.fsdecode(name[:200] + b".npy")).write_bytes(_grid_as("npy"))
    _use_grid(folder)


def _options(data: bytes, folder: Path) -> None:
    first, *lines = os.fsdecode(data.replace(b"\0", b"")).split("\n")
    name, _, subject = first.partition(" ")
    flags = [f"--{line}" for line in lines if line.partition("=")[0] in FLAGS]
    if name == "solve":
        _run(solve.command, "--example", *flags, "--", subject)
        return
    suffix = subject if subject in ("raw", "png", "tif") else "npy"
    (file := folder / f"grid.{suffix}").write_bytes(_grid_as(suffix))
    _run(path.command if name == "path" else distance.command, str(file), *flags)


@cache
def _grid_as(suffix: str) -> bytes:
    file = io.BytesIO()
    if suffix == "npy":
        np.save(file, seeds.GRID)
    elif suffix == "png":
        Image.fromarray(seeds.GRID * 255).convert("RGB").save(file, "PNG")
    elif suffix == "tif":
        tifffile.imwrite(file, np.tile(seeds.GRID, (2, 2, 1, 1)), imagej=True, metadata={"axes": "TCYX"})
    return file.getvalue() or seeds.GRID.tobytes()


def _run(command: click.Command, *arguments: str) -> None:
    output = io.TextIOWrapper(io.BytesIO(), "utf-8", "backslashreplace")  # A command may write bytes too.
    with redirect_stdout(output), redirect_stderr(io.StringIO()), suppress(SystemExit):
        command.main(arguments, standalone_mode=False)


def _steps(data: bytes, _folder: Path) -> None:
    for settles in (False, True) if (boards := steps._boards(data)) else ():
        found = steps.compare(boards, seeds.STEPS_PUZZLE.boards(), settles)
        assert describe_steps(found, ExamTask(find("tomato")).timeline).isprintable()


def _store(data: bytes, folder: Path) -> None:
    try:
        files = dict(json.loads(data))
    except (ValueError, TypeError):
        return
    (folder / "0").mkdir()
    for name in METADATA & set(files):
        (folder / name).write_text(json.dumps(files[name]))
    with suppress(InputError):
        _use_grid(folder / "0")
    _use_grid(folder)


def _field(data: bytes, folder: Path) -> None:
    (folder / "zarr.json").write_bytes(data)
    summary = Map(seeds.GRID, steps=True).spread([0, 0], labels=False, store=folder, workers=1).summary
    assert summary["reached"] <= seeds.GRID.size and math.isfinite(summary["farthest"] or 0)


def _source(data: bytes, _folder: Path) -> None:
    assert "/" not in sources.public_class(sources.as_utf8(data))


def _shrinking(data: bytes, _folder: Path) -> None:
    for move in moves.MOVES:
        assert all(isinstance(offer, bytes) for offer in islice(move(data), 50))


def _metadata(data: bytes, folder: Path) -> None:
    (folder / "metadata.yaml").write_bytes(data)
    assert metadata.read_metadata(folder / "metadata.yaml").megabytes > 0


TARGETS = {
    "problem": Target(_problem, seeds.problems),
    "table": Target(_grid_file, seeds.tables),
    "map": Target(_grid_file, seeds.maps),
    "esri": Target(_grid_file, seeds.esri_grids),
    "ros": Target(_robot_map, seeds.robot_maps),
    "nifti": Target(partial(_scan, ".nii"), seeds.nifti_files),
    "nrrd": Target(partial(_scan, ".nrrd"), seeds.nrrd_files),
    "metaimage": Target(partial(_scan, ".mha"), seeds.metaimages),
    "points": Target(_point_table, seeds.point_tables),
    "geojson": Target(_point_features, seeds.point_features, is_json=True),
    "scenario": Target(_scenario, seeds.scenarios),
    "npy": Target(_grid_file, seeds.arrays),
    "picture": Target(_grid_file, seeds.pictures),
    "tiff": Target(_grid_file, seeds.tiffs),
    "slices": Target(_slice_names, seeds.slice_names),
    "options": Target(_options, seeds.options),
    "steps": Target(_steps, seeds.steps),
    "zarr": Target(_store, seeds.stores, is_json=True),
    "field": Target(_field, seeds.fields, is_json=True),
    "source": Target(_source, seeds.sources),
    "shrinking": Target(_shrinking, seeds.contest_inputs),
    "metadata": Target(_metadata, seeds.folder_metadata),
}
