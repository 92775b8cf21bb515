"""A table of numbers: a row a line, with commas, semicolons, tabs, spaces or nothing between the cells."""

import re
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.formats.memory import require_memory
from gridwave.formats.places.columns import names_coordinates
from gridwave.formats.text import NUMBER, as_number, counted, has_decimal_commas, quoted

SPLIT = "split into digits, a cell each"  # in a note on a guess, which a line of sizes settles

_COMMENT = re.compile(rb"\s*(#(?![A-Z/0#]*[!?]?[,;\t]\s*[-+.\d])|```)")  # but #N/A is a spreadsheet's cell
_NUMBERLIKE = re.compile(rb"[-+.]*\d|.\d+$")
_SEPARATOR = rb"(?:(?<!\s)\s*)?[,;\t]\s*"  # a run of spaces is tried from its start only
_LONGEST_COINCIDENCE = 4  # a first row or column that counts further is a numbering


class _Line(NamedTuple):
    number: int
    text: bytes


def read_table(text: bytes, notes: list[str]) -> NDArray[Any]:
    require_memory(10 * len(text), "reading it")
    lines = [_Line(number, line) for number, line in enumerate(_unquoted(text).split(b"\n"), 1)]
    empty_rows = [line for line in lines if re.fullmatch(rb" *[,;\t][ ,;\t]*", line.text)]
    lines = [line for line in lines if line.text.strip(b" \t\f,;")]
    comments = [line for line in lines if _COMMENT.match(line.text)]
    lines = [line for line in lines if not _COMMENT.match(line.text)]
    pairs = enumerate(pairwise([*(line.text for line in lines), b""]))
    start = next((at for at, pair in pairs if not _is_heading(*pair)), len(lines))
    headings, rows = lines[:start], lines[start:]
    if not rows:
        raise InputError("found no row of cells: a text grid has a row a line, such as 0 1 1, 0,1,1 or #..#")
    if headings and names_coordinates(headings[-1].text.decode()):
        raise InputError(
            f"line {headings[-1].number}, {quoted(headings[-1].text)}, heads a list of points, not a grid: "
            "give it as places, or make a grid of it with gdal_translate"
        )
    if gap := next((line for line in empty_rows if rows[0].number < line.number < rows[-1].number), None):
        raise InputError(
            f"line {gap.number}: a row of empty cells may be a wall: fill it with numbers, or remove it"
        )
    _refuse_layers(rows)
    if _is_unspaced(rows):
        cells: NDArray[Any] = _digits(rows, notes)
    else:
        cells = _numbers(rows, headings[-1].text if headings else None, notes)
    notes += _check_numbering(cells, rows[0].number)
    if above := [line for line in empty_rows if line.number < rows[0].number]:
        notes.append(f"skipped the empty row on line {above[0].number}{_more(above)}, above the grid")
    if skipped := sorted(headings + comments):
        notes.append(f"skipped line {skipped[0].number}, {quoted(skipped[0].text)}{_more(skipped)}")
    return narrow(cells)


def _more(lines: list[_Line]) -> str:
    """For a note that names only the first of them."""
    return f", and {len(lines) - 1} more" if len(lines) > 1 else ""


def _unquoted(text: bytes) -> bytes:
    """Where quotes keep a comma inside a cell, the commas between cells become semicolons."""
    parts = text.split(b'"')
    if len(parts) % 2 and any(b"," in part for part in parts[1::2]) and not re.search(rb"[;\t]", text):
        parts[::2] = [part.replace(b",", b";") for part in parts[::2]]
    return b"".join(parts)


def _is_heading(line: bytes, below: bytes) -> bool:
    """A title, or the names of columns. A row with a slip in it is neither, and must not be skipped."""
    if not any(mark in line for mark in b" \t,;"):
        return not (_NUMBERLIKE.match(line) or NUMBER.fullmatch(line))
    fields = [field.strip() for field in re.split(rb"[,;\t]", line)]
    if len(fields) > 2 and not fields[0] and fields[1:] == [b"%d" % n for n in range(len(fields) - 1)]:
        return True  # pandas numbers its columns, and leaves the corner empty
    line, below = line.strip(b" \t,;"), below.strip(b" \t,;")
    if _NUMBERLIKE.match(line) or NUMBER.fullmatch(re.split(rb"[\s,;]", line)[0]):
        return False
    for gap in (_SEPARATOR, rb"[\s,;]+"):
        cells = re.split(gap, line)
        if len(cells) == len(re.split(gap, below)) and any(map(NUMBER.fullmatch, cells)):
            return False
    return True


def _refuse_layers(rows: list[_Line]) -> None:
    """Stray empty lines mean nothing. Between blocks of equal height they may part the layers of a volume."""
    blocks = [[row for _, row in run] for _, run in groupby(enumerate(rows), lambda at: at[1].number - at[0])]
    if len(blocks) > 1 and len(blocks[0]) > 1 and len(set(map(len, blocks))) == 1:
        raise InputError(
            f"line {blocks[0][-1].number + 1}: the rows come in {len(blocks)} blocks of {len(blocks[0])}: "
            "remove the lines between them if this is one 2-D grid, or save a volume as npy or TIFF"
        )


def _is_unspaced(rows: list[_Line]) -> bool:
    """Rows such as 0110, as against a column of numbers."""
    texts = [row.text.strip() for row in rows]
    if any(re.search(rb"[\s,;.]", text) for text in texts) or not texts[0][:1].isdigit():
        return False
    return len(set(map(len, texts))) == 1 or not any(text.strip(b"01") for text in texts)


def _digits(rows: list[_Line], notes: list[str]) -> NDArray[np.uint8]:
    texts = [row.text.strip() for row in rows]
    for row, text in zip(rows, texts, strict=True):
        if stray := re.search(rb"\D", text):
            raise InputError(
                f"line {row.number}, cell {stray.end()}: expected a digit, found {quoted(stray[0])}"
            )
        _check_width(row, len(text), len(texts[0]))
    may_be_numbers = len(texts[0]) > 1 and not any(text.startswith(b"0") for text in texts)
    if may_be_numbers:
        notes.append(
            f"its lines, such as {quoted(texts[0])}, are {SPLIT}: if each is one number, end it with a comma"
        )
    return np.frombuffer(b"".join(texts), np.uint8).reshape(len(rows), -1) - np.uint8(ord("0"))


def _numbers(rows: list[_Line], heading: bytes | None, notes: list[str]) -> NDArray[np.float64]:
    separator = next((mark for mark in (b";", b"\t", b",") if mark in rows[0].text.strip()), None)
    first = _fields(rows[0].text, separator)
    margin = next(at for at, field in enumerate(first) if field.strip())  # a sheet's empty first columns
    named = heading is not None and not margin and _names_rows(_fields(heading, separator), first)
    width = len(first) - margin - named
    if margin or named:
        dropped = "the names of its rows" if named else f"{counted(margin, 'empty column')} at the left"
        notes.append(f"dropped {dropped}, so the next column is column 0")
    require_memory(8 * len(rows) * width, "reading it")
    commas = separator != b"," and has_decimal_commas(rows)
    cells = np.empty((len(rows), width))
    for row, target in zip(rows, cells, strict=True):
        fields = _fields(row.text, separator)
        if b"".join(fields[:margin]).strip():
            raise InputError(f"line {rows[0].number}, cell 1: expected a number, found nothing")
        fields = fields[margin + named :]
        _check_width(row, len(fields), width)
        try:
            target[:] = np.array(fields, np.float64)
        except ValueError:
            places = enumerate(fields, 1)
            target[:] = [
                as_number(field.strip(), f"line {row.number}, cell {at}", commas) for at, field in places
            ]
    return cells


def _fields(line: bytes, separator: bytes | None) -> list[bytes]:
    if separator == b"\t" and not re.search(rb"\S\t\t+\S", line):
        # Tabs and spaces may mix, unless two tabs leave a cell empty. So does a tab at the start.
        return [b""] * (len(line) - len(line.lstrip(b"\t"))) + line.split()
    return line.rstrip(b" \t,;").split(separator)


def _names_rows(heading: list[bytes], row: list[bytes]) -> bool:
    """pandas and R put a name before each row, and leave the heading of that column empty or out."""
    if heading == [b"V%d" % n for n in range(1, len(row))]:
        return True
    return len(heading) == len(row) and not heading[0].strip() and all(name.strip() for name in heading[1:])


def _check_width(row: _Line, found: int, expected: int) -> None:
    if found != expected:
        raise InputError(f"line {row.number}: expected {expected} cells, found {found}")


def _check_numbering(cells: NDArray[Any], line: int) -> list[str]:
    """An edge that counts up is refused if it is long and the cells beside it do not count. Else a note."""
    notes = []
    for table, place in ((cells, f"line {line}"), (cells.T, "the first column")):
        if min(table.shape) < 2 or table[0, 0] not in ((0, 1) if table.shape[1] > 2 else (0,)):
            continue
        edge, beside = table[0], table[1].astype(float)
        if np.array_equal(edge, np.arange(len(edge)) + int(edge[0])):
            counts = f"{place} counts from {edge[0]:g} to {edge[-1]:g}"
            advice = "(in pandas, save with header=False, index=False)"
            if len(edge) > _LONGEST_COINCIDENCE and (np.diff(beside) != 1).any():
                raise InputError(f"{counts}: remove this numbering {advice}, or save such cells as npy")
            notes.append(f"{counts}, and is read as cells: if it is a numbering, remove it {advice}")
    return notes


def narrow(cells: NDArray[Any]) -> NDArray[Any]:
    """Whole numbers as integers, so that they can serve as labels."""
    if cells.dtype.kind != "f" or not (np.all(np.abs(cells) < 2**53) and np.all(cells == np.rint(cells))):
        return cells
    small = cells.min() >= 0 and cells.max() <= 255
    return cells.astype(np.uint8 if small else np.int32 if np.abs(cells).max() < 2**31 else np.int64)
