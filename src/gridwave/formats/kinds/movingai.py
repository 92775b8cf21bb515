"""The maps and scenarios of the Moving AI benchmarks (movingai.com/benchmarks/formats.html).

A cell of a 2-D map is (y, x), which is its row and column. A cell of a voxel map is (x, y, z).
"""

import os
import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.formats.kind import Hints
from gridwave.formats.lazy import ArrayGrid, Box, LazyGrid, Shape, box_shape, sides
from gridwave.formats.text import quoted, text_of
from gridwave.grid.arrays import Cell

PASSABLE, BLOCKED = b".GS", b"@OTW"

_WHOLE = rb"(\d{1,18})"
_LENGTH = rb"(\d{1,18}(?:[.,]\d*)?(?:[eE][-+]?\d{1,2})?)"
_FLAT_QUERY = re.compile(rb"\d+\s+(\S.*?)" + (rb"\s+" + _WHOLE) * 6 + rb"\s+" + _LENGTH)
_VOXEL_QUERY = re.compile(rb"\s+".join([_WHOLE] * 6 + [_LENGTH]) + rb"(?:\s+\S+)?")
_VOXEL = re.compile(rb"\s+".join([_WHOLE] * 3))


class Query(NamedTuple):
    line: int
    start: Cell
    goal: Cell
    length: float


class Scenario(NamedTuple):
    path: Path
    map_name: str
    shape: Shape | None  # that of its map, which a voxel scenario does not give
    queries: list[Query]
    rounding: float  # how far a published length may be off, where it has only two decimals

    def check_fit(self, shape: Shape) -> None:
        """Refuse a grid that is not of the size of its map."""
        if self.shape not in (None, shape):
            raise InputError(
                f"{self.path}: it is for a map of {sides(self.shape or ())}, but the grid is {sides(shape)}"
            )
        for query in self.queries:
            for role, cell in (("start", query.start), ("goal", query.goal)):
                if len(cell) != len(shape) or any(x >= side for x, side in zip(cell, shape, strict=True)):
                    raise InputError(
                        f"{self.path}: line {query.line}: {role} {','.join(map(str, cell))} is outside the "
                        f"grid of {sides(shape)}"
                    )


def _lines(text: bytes) -> list[tuple[int, bytes]]:
    """The lines that hold anything, each with its number."""
    lines = [(number, line.strip()) for number, line in enumerate(text.split(b"\n"), 1) if line.strip()]
    if not lines:
        raise InputError("the file is empty")
    return lines


def _match(pattern: re.Pattern[bytes] | bytes, line: tuple[int, bytes], expected: str) -> tuple[bytes, ...]:
    found = re.fullmatch(pattern, b" ".join(line[1].split()))
    if found is None:
        raise InputError(f"line {line[0]}: expected {expected}, found {quoted(line[1])}")
    return found.groups()


def read(path: Path, hints: Hints) -> LazyGrid:
    """True is passable."""
    with text_of(path) as text:
        lines = _lines(text)
        first = lines[0][1].lower()
        if first.startswith(b"version"):
            raise InputError("it is a scenario, not a map: give it as `scen`")
        grid = (_voxel_map if first.startswith(b"voxel") else _flat_map)(str(path), lines)
    grid.true_means = "voxels that the map does not list" if grid.ndim == 3 else "terrain '.', 'G' or 'S'"
    return grid


def _flat_map(name: str, lines: list[tuple[int, bytes]]) -> LazyGrid:
    if len(lines) < 4:
        raise InputError("the file is cut short: a map begins with the lines type, height, width and map")
    _match(rb"(?i)type octile", lines[0], "'type octile'")
    sizes = [_match(rb"(?i)(height|width) " + _WHOLE, line, "a height or a width") for line in lines[1:3]]
    size = {word.lower(): int(number) for word, number in sizes}
    if len(size) < 2 or not all(size.values()):
        raise InputError(f"line {lines[2][0]}: expected one height and one width, of at least 1")
    _match(rb"(?i)map", lines[3], "'map'")
    height, width, rows = size[b"height"], size[b"width"], lines[4:]
    for number, row in rows:
        if stray := row.lstrip(PASSABLE + BLOCKED):
            raise InputError(
                f"line {number}, cell {len(row) - len(stray) + 1}: expected one of "
                f"{(PASSABLE + BLOCKED).decode()}, found {stray.decode(errors='replace')[0]!r}"
            )
        if len(row) != width:
            raise InputError(f"line {number}: expected {width} cells, found {len(row)}")
    if len(rows) != height:
        raise InputError(f"expected {height} rows, as its height says, found {len(rows)}")
    terrain = np.frombuffer(b"".join(row for _, row in rows), np.uint8).reshape(height, width)
    return ArrayGrid(name, np.isin(np.arange(256), list(PASSABLE))[terrain])


def _voxel_map(name: str, lines: list[tuple[int, bytes]]) -> LazyGrid:
    shape = tuple(map(int, _match(rb"(?i)voxel " + _VOXEL.pattern, lines[0], "'voxel' and three sides")))
    if not all(shape):
        raise InputError(f"line {lines[0][0]}: expected sides of at least 1, found {sides(shape)}")
    numbers = (int(x) for line in lines[1:] for x in _match(_VOXEL, line, "x y z"))
    blocked = np.fromiter(numbers, np.int64).reshape(-1, 3)
    outside = np.flatnonzero((blocked >= shape).any(axis=1))
    if outside.size:
        number, line = lines[1 + outside[0]]
        raise InputError(f"line {number}: voxel {quoted(line)} is outside the map of {sides(shape)}")
    return _Voxels(name, shape, blocked)


class _Voxels(LazyGrid):
    """Only the blocked cells are kept, because a short file can describe a large map."""

    def __init__(self, name: str, shape: Shape, blocked: NDArray[np.int64]) -> None:
        super().__init__(name, shape, bool)
        self.blocked = blocked

    def read(self, box: Box) -> NDArray[Any]:
        cells = np.ones(box_shape(box), bool)
        shifted = self.blocked - [part.start for part in box]
        cells[*shifted[((shifted >= 0) & (shifted < cells.shape)).all(axis=1)].T] = False
        return cells


def read_scenario(path: str | os.PathLike[str]) -> Scenario:
    """Read a Moving AI scenario. Each of its `queries` has a `line`, a `start`, a `goal` and a `length`."""
    with text_of(Path(path)) as text:
        return _scenario(Path(path), _lines(text))


def _scenario(path: Path, lines: list[tuple[int, bytes]]) -> Scenario:
    _match(rb"(?i)version 1(?:\.0)?", lines[0], "'version 1', which begins a Moving AI scenario")
    # A voxel scenario names its map on a line of its own. A 2-D one names it in each query.
    is_voxel = len(lines) > 1 and not re.match(rb"\d+\s", lines[1][1])
    rows = lines[2:] if is_voxel else lines[1:]
    if not rows:
        raise InputError("the scenario has no start and goal")
    shape: Shape | None = None
    if is_voxel:
        name = lines[1][1]
        found = [
            _match(_VOXEL_QUERY, row, "the start's x y z, the goal's x y z and a length") for row in rows
        ]
        ends = [(tuple(map(int, fields[:3])), tuple(map(int, fields[3:6]))) for fields in found]
    else:
        found = [
            _match(_FLAT_QUERY, row, "bucket, map, width, height, start x y, goal x y, length")
            for row in rows
        ]
        name, shape = found[0][0], (int(found[0][2]), int(found[0][1]))
        ends = [((int(fields[4]), int(fields[3])), (int(fields[6]), int(fields[5]))) for fields in found]
        for (number, _), fields in zip(rows, found, strict=True):
            if fields[:3] != found[0][:3]:
                raise InputError(
                    f"line {number}: its map or size is not that of line {rows[0][0]}; a scenario has one map"
                )
    lengths = [fields[-1].replace(b",", b".") for fields in found]
    queries = [
        Query(row[0], *pair, float(length)) for row, pair, length in zip(rows, ends, lengths, strict=True)
    ]
    two_decimals = all(re.fullmatch(rb"\d+\.\d\d", length) for length in lengths)  # the oldest sets
    return Scenario(path, name.decode(errors="replace"), shape, queries, 0.005 if two_decimals else 0.0)
