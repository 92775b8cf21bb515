"""The text of a point file: a CSV as spreadsheets save it, or GeoJSON (RFC 7946).

The readers take plain text. Their errors name the line or the feature, but not the file.
"""

import csv
import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gridwave.errors import InputError
from gridwave.formats.degrees import WGS84
from gridwave.formats.text import MAX_TITLES, NUMBER, as_number, counted, has_decimal_commas, quoted
from gridwave.grid.geometry import reference_system

_SYNONYMS = {
    **dict.fromkeys(("easting", "point_x", "xcoord"), "x"),
    **dict.fromkeys(("northing", "point_y", "ycoord"), "y"),
    **dict.fromkeys(("long", "lng", "longitude", "경도"), "lon"),
    **dict.fromkeys(("latitude", "위도"), "lat"),
    "col": "column",
}
_AXIS_NAMES = {"x", "y", "z", "lon", "lat", "row", "column", "axis0", "axis1"}


@dataclass
class Listing:
    rows: list[list[float]] = field(default_factory=list)
    labels: list[bytes] = field(default_factory=list)  # empty where there is none
    places: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    crs: str | None = None  # None for the grid's own

    def add(self, row: list[float], label: bytes, place: str) -> None:
        self.rows.append(row)
        self.labels.append(label)
        self.places.append(place)


class _Row(NamedTuple):
    line: int
    cells: list[str]

    def width(self) -> int:
        return max(at for at, cell in enumerate(self.cells, 1) if cell)

    def numbers(self) -> int:
        return sum(NUMBER.fullmatch(cell.encode()) is not None for cell in self.cells)

    def is_comment(self, ndim: int) -> bool:
        """But #N/A is a spreadsheet's cell."""
        return self.numbers() < ndim and re.match(r"#(?![A-Z#])|```", self.cells[0]) is not None

    def names(self) -> list[str]:
        """Without case, a unit in brackets, or the # of a comment."""
        names = (re.split(r"[(\[]", cell)[0].strip("# ").lower() for cell in self.cells)
        return [_SYNONYMS.get(name, name) for name in names]


def read_csv(text: bytes, ndim: int, world: bool) -> Listing:
    """Columns go by their names, or else by their order: the coordinates, and then a label."""
    listing, rows = Listing(), _rows(text.decode(), ndim)
    start = next((at for at, row in enumerate(rows) if _is_heading(row)), None)
    if start is None:
        start = next((at for at, row in enumerate(rows) if row.numbers() or _has_point(row, ndim)), len(rows))
        skipped, rows = rows[:start], rows[start:]
        if not rows:
            return listing
        columns, label, width = _by_order(rows, ndim)
    else:
        skipped, heading, rows = rows[:start], rows[start], rows[start + 1 :]
        columns, label, width = _by_name(heading, ndim, world, listing)
    if skipped:
        shown = quoted(" ".join(skipped[-1].cells).strip().encode())
        listing.notes.append(f"skipped {counted(len(skipped), 'line')} above the points, down to {shown}")
    rows = [row for row in rows if not row.is_comment(ndim)]
    numbers = [
        (row.line, ";".join(row.cells[at] for at in columns if at < len(row.cells)).encode()) for row in rows
    ]
    commas = has_decimal_commas(numbers)
    for row in rows:
        if row.width() > width:
            raise InputError(f"line {row.line}: expected up to {width} cells, found {row.width()}")
        cells = [cell.encode() for cell in row.cells] + [b""] * width
        point = [as_number(cells[at], f"line {row.line}, cell {at + 1}", commas) for at in columns]
        listing.add(point, b"" if label is None else cells[label], f"line {row.line}")
    return listing


def _is_heading(row: _Row) -> bool:
    return bool(_AXIS_NAMES.intersection(row.names())) and not row.numbers()


def _has_point(row: _Row, ndim: int) -> bool:
    """Also one with marks for thousands, which is better refused for that than parted at them."""
    grouped = sum(re.fullmatch(r"-?\d{1,3}([ .,]\d{3})+([.,]\d+)?", cell) is not None for cell in row.cells)
    return max(row.numbers(), grouped) >= ndim


def _rows(text: str, ndim: int) -> list[_Row]:
    """Parted by the first separator that gives a heading its names, or else a point its numbers."""
    tops = {mark: list(_split(text, mark, MAX_TITLES)) for mark in ";\t,| "}
    named = (
        mark for mark, rows in tops.items() if any(_is_heading(row) and row.width() >= ndim for row in rows)
    )
    counts = (mark for mark, rows in tops.items() if any(_has_point(row, ndim) for row in rows))
    return list(_split(text, next(named, None) or next(counts, ","), None))


def _split(text: str, mark: str, most: int | None) -> Iterator[_Row]:
    """The rows that hold anything. A trial of the first `most` lines ends quietly at a fault."""
    reader = csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if mark == " " and cells[:1] == ["#"]:  # NumPy puts it before the names, and it is no column
                cells[:2] = [" ".join(cells[:2])]
            if any(cells := [cell.strip() for cell in cells]):
                if most is None and any(_swallows_rows(cell, mark) for cell in cells):
                    raise csv.Error("a quote is not closed")
                yield _Row(line, cells)
            line = reader.line_num + 1
            if most is not None and line > most:
                return
    except csv.Error as error:
        if most is None:
            raise InputError(f"line {line}: it is not CSV: {error}") from None


def _swallows_rows(cell: str, mark: str) -> bool:
    """A quoted cell may have several lines, but not lines of numbers."""
    return any(_Row(0, line.split(mark)).numbers() > 1 for line in cell.split("\n")[1:])


def _by_order(rows: list[_Row], ndim: int) -> tuple[list[int], int | None, int]:
    margin = min(next(at for at, cell in enumerate(row.cells) if cell) for row in rows)
    if not ndim <= (found := rows[0].width() - margin) <= ndim + 1:
        raise InputError(
            f"line {rows[0].line}: expected {ndim} coordinates and maybe a label, "
            f"found {counted(found, 'cell')}: name the columns in a first line, such as x,y,label"
        )
    return list(range(margin, margin + ndim)), margin + ndim, margin + ndim + 1


def _by_name(heading: _Row, ndim: int, world: bool, listing: Listing) -> tuple[list[int], int | None, int]:
    names, where = heading.names(), f"line {heading.line}"
    xyz = list("xyz"[:ndim])
    in_world = [xyz, ["lon", "lat", "z"][:ndim]]
    indices = [[f"axis{axis}" for axis in range(ndim)], ["slice", "row", "column"][-ndim:], xyz[::-1]]
    choices = [wanted for wanted in (in_world if world else indices) if len(wanted) == ndim]
    wanted = next((wanted for wanted in choices if set(wanted) <= set(names)), None)
    if wanted is None:
        if any(set(other) <= set(names) for other in (indices if world else in_world)):
            advice = "leave out `world`" if world else "give `world`"
            raise InputError(
                f"{where}: its columns are {'indices' if world else 'points of the world'}: {advice}"
            )
        expected = " or ".join(",".join(wanted) for wanted in choices) or "none"
        raise InputError(
            f"{where}: expected columns named {expected}, found {quoted(','.join(heading.cells).encode())}"
        )
    if twice := next((name for name in (*wanted, "label") if names.count(name) > 1), None):
        raise InputError(f"{where}: two columns stand for {twice}")
    if wanted[0] == "lon":
        listing.crs = WGS84
    elif not world and wanted[-1] == "x" and ndim > 1:
        listing.notes.append(
            "without `world` it holds indices, of which x is the last axis and y the one before"
        )
    return list(map(names.index, wanted)), names.index("label") if "label" in names else None, len(names)


def read_geojson(text: bytes, ndim: int) -> Listing:
    """Points and multipoints, each with the `label` among its feature's properties."""
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}, column {error.colno}: it is not JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError("it is nested too deeply, or holds too long a number") from None
    listing = Listing(crs=_stated_system(_member(document, "crs")))
    features = (
        _member(document, "features") if _member(document, "type") == "FeatureCollection" else [document]
    )
    for number, feature in enumerate(features if isinstance(features, list) else (), 1):
        shape = _member(feature, "geometry") if _member(feature, "type") == "Feature" else feature
        kind, positions = _member(shape, "type"), _member(shape, "coordinates")
        if kind not in ("Point", "MultiPoint") or not isinstance(positions, list):
            found = quoted(kind.encode(errors="replace")) if isinstance(kind, str) else "no geometry"
            raise InputError(
                f"feature {number}: expected a GeoJSON Point or MultiPoint with coordinates, found {found}"
            )
        label = _member(_member(feature, "properties"), "label")
        for position in [positions] if kind == "Point" else positions:
            row = _position(position, ndim, f"feature {number}")
            listing.add(
                row,
                b"" if label is None else str(label).strip().encode(errors="replace"),
                f"feature {number}",
            )
    return listing


def _member(value: object, name: str) -> Any:  # noqa: ANN401
    members = value.items() if isinstance(value, dict) else ()
    return next((member for key, member in members if key.lower() == name), None)


def _position(position: object, ndim: int, place: str) -> list[float]:
    """A height is passed over on a flat grid."""
    numbers = position[:ndim] if isinstance(position, list) else []
    if len(numbers) < ndim or not all(
        type(number) in (int, float) and abs(number) < 1e300 for number in numbers
    ):
        raise InputError(f"{place}: expected {ndim} numbers, found {quoted(json.dumps(position).encode())}")
    return list(map(float, numbers))


def _stated_system(crs: object) -> str:
    """The standard has dropped this member, but GIS tools still write it for a layer that is projected."""
    name = _member(_member(crs, "properties"), "name")
    if crs is None or str(name).endswith("CRS84"):
        return WGS84
    code = re.fullmatch(r"(?:urn:ogc:def:crs:)?(EPSG|ESRI):(?:[\d.]*:)?(\d{1,6})", str(name))
    try:
        return reference_system(f"{code[1]}:{code[2]}" if code else "none").srs
    except ValueError:
        found = quoted(str(name).encode(errors="replace"))
        raise InputError(f"expected a crs such as EPSG:32633, found {found}") from None
