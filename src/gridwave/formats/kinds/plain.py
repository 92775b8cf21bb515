"""A 2-D grid as plain text, from a file or standard input: a table of numbers, or else of characters."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.formats.kind import Hints
from gridwave.formats.kinds.characters import read_characters
from gridwave.formats.kinds.tables import SPLIT, read_table
from gridwave.formats.lazy import ArrayGrid, LazyGrid
from gridwave.formats.table import KINDS
from gridwave.formats.text import STANDARD_STREAM, line_at, naming, plain_text, quoted, read_bytes

_SIZES = re.compile(rb"(?:\s|```)*+(\d{1,9}(?:[ \t]+\d{1,9}){0,5})[ \t]*\n")  # rows, columns and maybe more
_COMMENT = re.compile(rb"#+ +\w")


def read(path: Path, hints: Hints) -> LazyGrid:
    is_piped = path == STANDARD_STREAM
    name, data = "standard input" if is_piped else str(path), read_bytes(None if is_piped else path)
    with naming(name):
        if path.suffix.lower() == ".xyz":
            raise InputError("it is a list of points, not a grid: make a grid of it with gdal_translate")
        text = plain_text(data)
        if kind := next((kind for kind in KINDS if kind.opening and re.match(kind.opening, text)), None):
            raise InputError(f"it is {kind.name}, which is read only from a file")
        cells, notes = _below_sizes(text) or _cells(text)
    grid = ArrayGrid(name, cells)
    grid.notes = tuple(f"{name}: {note}" for note in notes)
    return grid


def _cells(text: bytes) -> tuple[NDArray[Any], list[str]]:
    notes: list[str] = []
    try:
        return read_table(text, notes), notes
    except InputError:
        notes.clear()
        if (characters := read_characters(text, notes.append)) is None:
            raise
        return characters, notes


def _below_sizes(text: bytes) -> tuple[NDArray[Any], list[str]] | None:
    """The grid under a contest's first line, if that gives its sizes and cannot be a row of it."""
    if not (first := _SIZES.match(text)):
        return None
    sizes, line = list(map(int, re.findall(rb"\d+", first[1]))), line_at(text, first.start(1))
    body = b"\n" * line + text[first.end() :]
    rows = [row.strip() for row in body.split(b"\n") if row.strip(b" \t`")]
    if all(_COMMENT.match(row) for row in rows):
        return None
    with suppress(InputError):
        if len(rows) in sizes[:2]:
            cells, notes = _cells(body)
            fits = sorted(cells.shape) == sorted(sizes[:2]) or (
                len(sizes) < 3 and set(cells.shape) == {sizes[0]}
            )
            if fits and not _may_be_a_row(len(sizes), rows, cells):
                return cells, [note for note in notes if SPLIT not in note]
    if min(len(rows), len(sizes), *sizes[:2]) > 1 and all(row.startswith(b"#") for row in rows):
        raise InputError(  # as a table, it would be that one line, with the maze for its comments
            f"line {line}: {quoted(first[1])} is not the size of the grid below, whose {len(rows)} rows "
            f"have {' or '.join(map(str, sorted({len(row.decode()) for row in rows})[:3]))} characters"
        )
    return None


def _may_be_a_row(count: int, rows: list[bytes], cells: NDArray[Any]) -> bool:
    """Whether a line of `count` numbers could be a row of a table with these."""
    if not all(row.isdigit() for row in rows):
        return cells.dtype.kind != "U" and count == cells.shape[1]
    # Lines of digits may be a column of numbers, unless they have leading zeros or only zeros and ones.
    return count == 1 and bool(cells.size == 1 or (cells[:, 0].all() and cells.max() > 1))
