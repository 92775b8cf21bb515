"""What `distance` and `path` share: the flags about the grid and its steps, and printing the summary."""

import json
import math
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click
import numpy as np

from gridwave.cli.masks.places import Numbers
from gridwave.cli.masks.request import Face, Request, Terminal
from gridwave.cli.masks.sources import PointFile
from gridwave.cli.masks.summary import Summary
from gridwave.cli.progress import progress_bar
from gridwave.cli.spelling import with_flags
from gridwave.formats.kind import Hints
from gridwave.formats.passable import Rule

Command = TypeVar("Command", bound=Callable[..., Any])

TERMINAL = Terminal(lambda note: click.echo(f"gridwave: note: {with_flags(note)}", err=True), progress_bar)


class Parsed(click.ParamType):  # type: ignore[type-arg]  # it is generic in recent Click only
    """A value that `parse` reads, or refuses with ValueError or TypeError."""

    def __init__(self, name: str, expected: str, parse: Callable[[str], object]) -> None:
        self.name, self.expected, self.parse = name, expected, parse

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> object:
        try:
            return self.parse(value)
        except (ValueError, TypeError):
            self.fail(f"expected {self.expected}, found {value!r}", param, ctx)


def _split(text: str) -> list[str]:
    """Numbers as people paste them: 3,4 or (3, 4) or [3 4]."""
    return re.split(r"\s*,\s*|\s+", text.strip("()[] ").removesuffix(","))


def _integers(text: str) -> tuple[int, ...]:
    return tuple(map(int, _split(text)))


def _sizes(text: str) -> tuple[int, ...]:
    sizes = _integers(text.replace("x", ","))
    if min(sizes) < 1:
        raise ValueError
    return sizes


def _finite(text: str) -> float:
    if not math.isfinite(float(text)):
        raise ValueError
    return float(text)


def _numbers(text: str) -> Numbers:
    return tuple(int(word) if re.fullmatch(r"[-+]?\d+", word) else _finite(word) for word in _split(text))


def _face(text: str) -> Face:
    found = re.fullmatch(r"(\d+):(first|last)", text)
    if found is None:
        raise ValueError
    return Face(int(found[1]), found[2] == "last")


def _radius(text: str) -> float:
    if _finite(text) < 0:
        raise ValueError
    return float(text)


def _spacing(text: str) -> tuple[float, ...] | str:
    if text == "file":
        return text
    spacing = tuple(map(_finite, _split(text)))
    if min(spacing) <= 0:
        raise ValueError
    return spacing


def _dtype(text: str) -> np.dtype[Any]:
    """NumPy's u8 is 8 bytes and its float is 64 bits. Only names that nobody can misread are taken."""
    if not re.fullmatch(r"bool|u?int\d+|float\d+|[<>][uif]\d", text):
        raise ValueError
    return np.dtype(text) if text[0] in "<>" else np.dtype(text).newbyteorder("<")


FILE = click.Path(path_type=Path, readable=False)
PLACE = Parsed("cell", "numbers such as 3,4, the row before the column", _numbers)
FACE = Parsed("face", "an axis and an end, such as 0:first or 2:last", _face)
POINTS = Parsed("file", "a file", lambda text: PointFile(Path(text)))
SIZES = Parsed("sizes", "whole numbers from 1 up, such as 100,200,300", _sizes)
_NUMBER = Parsed("number", "a finite number", _finite)
_SPACING = Parsed("sizes", "numbers above 0, such as 2.5,1,1, or 'file'", _spacing)
_RADIUS = Parsed("radius", "a number from 0 up", _radius)
_TYPE = Parsed("type", "a type such as uint8, int16 or float32, or '>u2' for big-endian uint16", _dtype)
_AXES = Parsed("axes", "'all', or axes such as 0,2", lambda text: text if text == "all" else _integers(text))
_INDEX = click.IntRange(0)

_OPTIONS = [
    click.option(
        "--passable",
        metavar="VALUE",
        multiple=True,
        help="Cells of this value or colour are passable. May be repeated.",
    ),
    click.option("--threshold", type=_NUMBER, help="Cells at or above this are passable."),
    click.option("--invert", is_flag=True, help="Swap passable and blocked."),
    click.option("--shape", type=SIZES, help="The shape of a raw file, its fastest axis last."),
    click.option("--dtype", type=_TYPE, help="The type of a raw file's cells, such as uint8."),
    click.option("--time", type=_INDEX, metavar="N", help="The time to take from OME-Zarr or TIFF."),
    click.option("--channel", type=_INDEX, metavar="N", help="The channel to take from OME-Zarr or TIFF."),
    click.option(
        "--connectivity",
        type=int,
        metavar="N",
        help="How many axes one step may change: 1 (the default) for faces, 2 for diagonals too, and so on.",
    ),
    click.option(
        "--cut-corners/--no-cut-corners",
        default=None,
        help="Whether a diagonal step may pass the corner of a wall. By default it may.",
    ),
    click.option("--periodic", type=_AXES, help="The axes that wrap round, such as 0,2, or 'all'."),
    click.option(
        "--spacing",
        type=_SPACING,
        help="The size of a cell: one number, one an axis, or 'file' for what GRID declares.",
    ),
    click.option(
        "--world", is_flag=True, help="Cells are given and written as the world's points: X,Y or X,Y,Z."
    ),
    click.option(
        "--cost", type=FILE, metavar="FILE", help="A grid of what a unit of length costs in each cell."
    ),
    click.option(
        "--elevation",
        type=FILE,
        metavar="FILE",
        help="A grid of heights, in metres unless it says otherwise: time a walk over them, in seconds.",
    ),
    click.option("--toward", is_flag=True, help="Go toward the sources or starts, which differs on slopes."),
    click.option("--any-angle", is_flag=True, help="Go in any direction, and not only from cell to cell."),
    click.option("--clearance", type=_RADIUS, help="Keep this far from walls, in the unit of --spacing."),
    click.option("--limit", type=_NUMBER, help="Look no farther than this."),
    click.option("--json", "as_json", is_flag=True, help="Print the summary as one JSON object."),
]


class SourcesInOrder(click.Command):
    """Its function gets `sources`, the values of all options whose names end in _source, as they were typed.

    Click keeps the order only among the values of one option.
    """

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        typed = list(args)
        rest = super().parse_args(ctx, args)
        values = {
            name: list(ctx.params.pop(name) or ()) for name in [*ctx.params] if name.endswith("_source")
        }
        order = [option.name or "" for option in self.make_parser(ctx).parse_args(typed)[2]]
        ctx.params["sources"] = [values[name].pop(0) for name in order if values.get(name)]
        return rest


def output_option(action: str) -> Callable[[Command], Command]:
    text = f"{action} May be repeated."
    return click.option("-o", "--output", "outputs", type=FILE, metavar="FILE", multiple=True, help=text)


def grid_options(command: Command) -> Command:
    """Give the command `as_json`, and the flags that `as_request` takes."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def as_request(grid: Path, flags: dict[str, Any]) -> Request:
    hints = Hints(*map(flags.pop, ("shape", "dtype", "time", "channel")))
    rule = Rule(*map(flags.pop, ("passable", "threshold", "invert")))
    return Request(grid, hints, rule, **flags)


def show(summary: Summary, as_json: bool) -> None:
    click.echo(json.dumps(summary.facts) if as_json else summary.text())
    if summary.negative:
        sys.exit(1)
