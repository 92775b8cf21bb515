"""Places in a CSV file, as spreadsheets, pandas, napari, scikit-image, Fiji, 3D Slicer and QGIS save it."""

import re
from itertools import count, takewhile

import numpy as np

from gridwave.errors import InputError, require_extra
from gridwave.formats.degrees import WGS84
from gridwave.formats.places.listing import Frame, Listing
from gridwave.formats.places.markups import signs_of
from gridwave.formats.places.rows import Row, split_rows
from gridwave.formats.text import MAX_TITLES, as_number, counted, has_decimal_commas, listed, quoted

_SYNONYMS = {
    **dict.fromkeys(("easting", "point_x", "xcoord"), "x"),
    **dict.fromkeys(("northing", "point_y", "ycoord"), "y"),
    **dict.fromkeys(("long", "lng", "longitude", "경도"), "lon"),
    **dict.fromkeys(("latitude", "위도"), "lat"),
    **dict.fromkeys(("geometry", "geom"), "wkt"),
    "col": "column",
}
# The columns that may hold the coordinates, in the order of preference. A third may follow the first two.
_OF_THE_WORLD = ("lon lat z", "l p s", "r a s")
_OF_CELLS = ("axis0 axis1", "row column", "centroid0 centroid1")
_OF_EITHER = ("x y z", "xm ym")
_ALL = (*_OF_CELLS, *_OF_THE_WORLD, *_OF_EITHER)
_COORDINATES = {"wkt", "x", "y", "lon", "lat", "row", "column", "axis0", "centroid0", "xm"}
_SUMMARIES = {"total", "sum", "mean", "average", "합계", "평균"}  # Fiji's begins with Mean
_IMAGEJ_FIRST = {"Area", "Mean", "StdDev", "Mode", "Min", "XM"}  # the measures that Fiji puts before X and Y


def read_csv(text: str, name: str | None, world: bool) -> Listing:
    """Columns go by their names. With no heading they are the coordinates, and then maybe a label."""
    listing, rows = Listing(), split_rows(text, _is_heading)
    start = next((at for at, row in enumerate(rows[:MAX_TITLES]) if _is_heading(row)), None)
    if start is not None:
        above = rows[:start]
        _read_named(listing, above, rows[start], rows[start + 1 :], name, world)
    else:
        above, rows = _below_titles(rows)
        if name is not None:
            raise InputError(f"`name` is {name!r}, but its columns have no names")
        if rows:
            _add_points(listing, *_by_order(rows, listing, world))
    if titles := [row for row in above if not row.is_comment()]:
        listing.notes.append(f"skipped {counted(len(titles), 'line')} at its top, down to {titles[-1]}")
    return listing


def _read_named(
    listing: Listing, above: list[Row], heading: Row, rows: list[Row], name: str | None, world: bool
) -> None:
    columns, label = _by_name(heading, listing, world), listing.naming_column(_cells(heading), name)
    rows, names = _checked(rows, heading, columns), _names(heading)
    if names[columns[0]] == "wkt":
        _add_figures(listing, rows, columns[0], label)
    elif listing.frame is Frame.IMAGEJ:
        _add_points(listing, rows, columns, None if name is None else label)  # Label is the image's title.
        listing.has_areas = "area" in names and any(r.cell(names.index("area")).strip("0.,") for r in rows)
    else:
        _add_points(listing, rows, columns, label)
        if system := _slicers_system(above, names, names[columns[0]]):
            listing.frame, listing.unit, listing.signs = Frame.WORLD, "mm", signs_of(system)


def _cells(heading: Row) -> list[str]:
    """Without the start of a comment, which NumPy and 3D Slicer put before the names."""
    return [re.sub(r"^#\s*(columns\s*=\s*)?", "", heading.cells[0]), *heading.cells[1:]]


def _names(heading: Row) -> list[str]:
    """In one spelling: without case, a unit in brackets, or the mark before the number of an axis."""
    names = (re.split(r"[(\[]", cell)[0].strip().lower() for cell in _cells(heading))
    names = (re.sub(r"^(axis|centroid)[-_ ]", r"\1", name) for name in names)
    return [_SYNONYMS.get(name, name) for name in names]


def _axes_in(names: list[str], choices: tuple[str, ...]) -> str | None:
    """The first set of columns that is there. Single letters but x and y count only if all three are."""
    needed = (axes.split()[: 3 if axes.endswith(" s") else 2] for axes in choices)
    return next((axes for axes, some in zip(choices, needed, strict=True) if set(some) <= set(names)), None)


def _is_heading(row: Row) -> bool:
    names = _names(row)
    return bool(_axes_in(names, _ALL)) or not (_COORDINATES.isdisjoint(names) or row.numbers())


def names_coordinates(line: str) -> bool:
    """Whether it heads a list of points, and not columns that go by the alphabet."""
    headings = map(_names, split_rows(line, _is_heading))
    return any(_axes_in(names, _ALL) and not {"b", "c", "d"} <= set(names) for names in headings)


def _below_titles(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """The lines above the first point, and the points. None of the former may be the names of columns."""
    has_point = (at for at, row in enumerate(rows[:MAX_TITLES]) if not row.is_comment() and row.is_point())
    start = next(has_point, next((at for at, row in enumerate(rows) if row.numbers()), len(rows)))
    above, rows = rows[:start], [row for row in rows[start:] if not row.is_comment()]
    width = rows[0].filled() if rows else 2
    for row in above:
        if row.numbers() == row.filled():
            raise InputError(f"line {row.line}: expected {width} cells, found {row.filled()}")
        # Prose has spaces, and may have a comma. R gives no heading to the names of its rows.
        is_prose = row.is_comment() or row.mark == " " or row.numbers()
        widths = (width,) if row.is_comment() or row.numbers() else (width - 1, width)
        if row.filled() > 1 and (row.filled() in widths or not is_prose):
            raise _unknown(row)
    return above, rows


def _unknown(heading: Row) -> InputError:
    found = listed([quoted(cell.encode()) for cell in _cells(heading) if cell], 12)
    return InputError(
        f"line {heading.line}: expected columns named x,y or lon,lat or row,column or axis-0,axis-1, "
        f"found {found}: rename those that hold the coordinates"
    )


def _by_order(rows: list[Row], listing: Listing, world: bool) -> tuple[list[Row], list[int], int | None]:
    """The rows without pandas' numbers for the columns, the coordinates' columns, and that of the names."""
    listing.frame, listing.is_headless = Frame.WORLD if world else Frame.AXES, True
    first = rows[0].cells[: rows[0].width()]
    margin = min(row.margin() for row in rows)
    is_numbering = len(rows) > 1 and first[rows[0].margin() :] == list(map(str, range(rows[0].filled())))
    if is_numbering and (rows[0].margin() > margin or all("." in row.cells[margin] for row in rows[1:])):
        margin, rows = rows[0].margin(), rows[1:]
    elif is_numbering:
        raise InputError(
            f"line {rows[0].line}: {rows[0]} may be a point, or pandas' numbers for the columns: "
            "name the columns in a first line, such as row,column"
        )
    elif len(first) - margin > 2 < len(rows) and all(r.cell(margin) == str(n) for n, r in enumerate(rows)):
        raise InputError(
            "its first column counts from 0, and may be pandas' numbers for the rows: "
            "name the columns in a first line, such as index,row,column"
        )
    width = rows[0].width()
    if uneven := next((row for row in rows if row.width() != width), None):
        raise InputError(f"line {uneven.line}: expected {width - margin} cells, found {uneven.filled()}")
    if width - margin > 2 and not all(row.has_number(width - 1) for row in rows):
        return rows, list(range(margin, width - 1)), width - 1
    return rows, list(range(margin, width)), None


def _by_name(heading: Row, listing: Listing, world: bool) -> list[int]:
    """The columns of the coordinates. `world` settles what x and y are, and picks among several sets."""
    names = _names(heading)
    if "shape-type" in names:
        raise InputError("it holds napari's shapes, not points: convert them to labels, and give that image")
    axes = _axes_in(names, (*_OF_EITHER, *_OF_THE_WORLD, *_OF_CELLS) if world else _ALL)
    if axes is None and "wkt" in names:
        return [names.index("wkt")]
    if axes is None and len(_COORDINATES.intersection(names)) == 1 and {"x", "axis0"} & set(names):
        axes = "x" if "x" in names else "axis0 axis1"  # a grid of one axis
    if axes is None:
        raise _unknown(heading)
    wanted = axes.split()
    if wanted[0].endswith("0"):
        wanted = list(takewhile(names.__contains__, (f"{wanted[0][:-1]}{axis}" for axis in count())))
    listing.crs = WGS84 if wanted[0] == "lon" else None
    if axes in _OF_CELLS:
        listing.frame, wanted = Frame.AXES, ["slice", *wanted] if wanted[0] == "row" else wanted
    elif axes in _OF_EITHER and _is_imagej(heading, names):
        listing.frame, wanted = Frame.IMAGEJ, [*wanted[:2], "slice"]
    elif axes not in _OF_THE_WORLD and not world:
        listing.frame = Frame.XYZ
    if twice := next((name for name in (*wanted, "label") if names.count(name) > 1), None):
        raise InputError(f"line {heading.line}: two columns stand for {twice}")
    return [names.index(name) for name in wanted if name in names]


def _is_imagej(heading: Row, names: list[str]) -> bool:
    """Fiji heads its numbers of the rows with one space, and spells its measures in its own way."""
    before = heading.cells[: heading.cells.index("X")] if "X" in heading.cells else heading.cells
    has_marks = heading.is_indented or "Slice" in heading.cells or _IMAGEJ_FIRST.intersection(before)
    return bool(has_marks and {"X", "XM"}.intersection(heading.cells)) and "z" not in names


def _checked(rows: list[Row], heading: Row, columns: list[int]) -> list[Row]:
    """The rows that are no comments."""
    rows = [row for row in rows if not row.is_comment() or all(map(row.has_number, columns))]
    for row in rows:
        if row.width() > len(heading.cells):
            raise InputError(
                f"line {row.line}: expected up to {len(heading.cells)} cells, found {row.width()}"
            )
    if "defined" in (names := _names(heading)):  # 3D Slicer lists a point that was never placed at 0,0,0
        return [row._replace(cells=[]) if row.cell(names.index("defined")) == "0" else row for row in rows]
    return rows


def _add_points(listing: Listing, rows: list[Row], columns: list[int], label: int | None) -> None:
    commas = has_decimal_commas([(row.line, ";".join(map(row.cell, columns)).encode()) for row in rows])
    for row in rows:
        where = f"line {row.line}"
        if not any(map(row.cell, columns)):
            listing.empty.append(where)
            continue
        point = [as_number(row.cell(at).encode(), f"{where}, cell {at + 1}", commas) for at in columns]
        if not _SUMMARIES.isdisjoint(map(str.lower, row.cells)) and _sums_up(point, listing):
            listing.notes.append(f"skipped the summary of its columns, from {where} on")
            return
        listing.add(point, None if label is None else row.cell(label), where)


def _sums_up(point: list[float], listing: Listing) -> bool:
    """Whether it is the sum or the mean of the points so far, as far as rounding tells."""
    above = np.array([feature.shape for feature in listing.features])
    return len(above) > 1 and any(
        np.allclose(point, of(above, axis=0), 1e-7, 1e-3) for of in (np.sum, np.mean)
    )


def _add_figures(listing: Listing, rows: list[Row], column: int, label: int | None) -> None:
    require_extra("geo", "reading a column of WKT", "shapely")
    import shapely

    for row in rows:
        where, text = f"line {row.line}", row.cell(column)
        figure = shapely.from_wkt(text, on_invalid="ignore")
        if text and figure is None:
            raise InputError(f"{where}: expected WKT, such as POINT (1 2), found {quoted(text.encode())}")
        listing.add_figure(figure, None if label is None else row.cell(label), where)


def _slicers_system(above: list[Row], names: list[str], first_axis: str) -> str | None:
    """3D Slicer states it in a comment of an .fcsv file, and by the names of the columns in a table."""
    for row in above:
        if stated := re.match(r"(?i)#\s*CoordinateSystem\s*=\s*(\w+)", " ".join(row.cells)):
            return stated[1]
    if "associatednodeid" in names:
        raise InputError("it does not say whether it is in RAS or LPS: add the line # CoordinateSystem = RAS")
    return {"l": "LPS", "r": "RAS"}.get(first_axis)
