"""ESRI ASCII grids: a header of names and numbers, then the cells from the top row down.

The cells are not left to GDAL, which reads a slip as 0 and rounds to float32. A .prj file beside the grid
gives its reference system.
"""

import math
import re
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, require_extra
from gridwave.formats.kind import Hints, Layer, check_axes
from gridwave.formats.kinds.tables import narrow
from gridwave.formats.lazy import UNPLACED, ArrayGrid, LazyGrid, Shape, boxes, masked_value, sides
from gridwave.formats.memory import require_memory
from gridwave.formats.text import as_number, has_decimal_commas, line_at, quoted, text_of
from gridwave.grid.geometry import Geometry, point_unit, reference_system
from gridwave.grid.options import Progress

_ENTRY = re.compile(
    rb"(?i)\s*(n(?:cols|rows)|[xy]ll(?:corner|center)|cellsize|d[xy]|nodata_value)[ \t]+(\S+)"
)
_NULL = re.compile(rb"(?i)\bnull\b")
_PRJ = (".prj", ".PRJ")
_NODATA = -9999  # the format's default
_EXACT = 2**53


def read(path: Path, hints: Hints) -> LazyGrid:
    with text_of(path) as text:
        require_memory(10 * len(text), "reading it")
        header, end = {}, 0
        while entry := _ENTRY.match(text, end):
            name, end = entry[1].decode().lower(), entry.end()
            header[name] = as_number(_NULL.sub(b"nan", entry[2]), f"line {line_at(text, end)}")
        shape, geometry = _layout(header)
        cells = narrow(_cells(text, end, shape))
    masked = masked_value(cells, header.get("nodata_value", _NODATA))
    masked[np.isnan(cells)] = np.ma.masked
    grid = ArrayGrid(str(path), masked if "nodata_value" in header or np.ma.is_masked(masked) else cells)
    grid.files = tuple(filter(Path.is_file, map(path.with_suffix, _PRJ)))[:1]
    if not grid.files:
        grid.geometry = geometry
    elif find_spec("rasterio") is None:
        grid.lacks_extra, grid.notes = True, (f"{path}: {UNPLACED}",)
    else:
        grid.geometry, grid.value_unit = _in_system(geometry, grid.files[0])
    return grid


def _layout(header: dict[str, float]) -> tuple[Shape, Geometry]:
    def entry(*names: str) -> float:
        found = next((header[name] for name in names if name in header), math.nan)
        if not math.isfinite(found):
            raise InputError(f"expected a number for {names[0]} in the header")
        return found

    rows, columns = entry("nrows"), entry("ncols")
    width, height = entry("cellsize", "dx"), entry("cellsize", "dy")
    if min(rows, columns) < 1 or rows % 1 or columns % 1 or min(width, height) <= 0:
        raise InputError("expected whole numbers for nrows and ncols, and these and cellsize above 0")
    left = entry("xllcorner", "xllcenter") + width / 2 * ("xllcorner" in header)
    bottom = entry("yllcorner", "yllcenter") + height / 2 * ("yllcorner" in header)
    try:
        geometry = Geometry(
            np.array([[0, width, left], [-height, 0, bottom + (rows - 1) * height], [0, 0, 1]])
        )
    except ValueError as error:
        raise InputError(f"the header places it nowhere: {error}") from None
    return (int(rows), int(columns)), geometry


def _cells(text: bytes, start: int, shape: Shape) -> NDArray[np.float64]:
    """A line need not be a row, since some programs wrap them."""
    parts, lines = [], list(enumerate(text[start:].split(b"\n"), line_at(text, start)))
    commas = has_decimal_commas(lines)
    for number, line in lines:
        try:
            parts.append(np.array(line.split(), np.float64))
        except ValueError:
            fields = enumerate(_NULL.sub(b"nan", line).split(), 1)
            parts.append(
                np.array([as_number(field, f"line {number}, cell {at}", commas) for at, field in fields])
            )
    cells = np.concatenate(parts)
    if cells.size != math.prod(shape):
        raise InputError(f"expected {sides(shape)} cells, as its header says, found {cells.size:,}")
    return cells.reshape(shape)


def _in_system(geometry: Geometry, prj: Path) -> tuple[Geometry, str | None]:
    """With the system of a .prj, in WKT or in ArcInfo's keywords, and the unit of heights that it states."""
    import rasterio

    from gridwave.formats.kinds.tiff.geo import crs_text

    # GDAL reads keywords only from beside a grid, so the plain text goes beside a grid of one cell.
    with text_of(prj) as text, TemporaryDirectory() as folder:
        Path(folder, "a.prj").write_bytes(text.strip())
        Path(folder, "a.asc").write_text("ncols 1\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n0\n")
        with rasterio.open(Path(folder, "a.asc"), driver="AAIGrid") as dataset:
            system, scale = dataset.crs, dataset.transform.a  # below 1 for a grid in seconds of arc
        if not system or not (b"[" in text or system.is_projected or system.is_geographic):
            raise InputError(f"expected a reference system that GDAL knows, found {quoted(text)}")
    affine, crs = np.diag([scale, scale, 1]) @ geometry.affine, crs_text(system)
    heights = [axis.unit_name for axis in reference_system(crs).axis_info if axis.direction == "up"]
    heights += re.findall(r"(?im)^Zunits\s+(?!NO\b)([a-z]+)", text.decode())
    return Geometry(affine, crs, point_unit(Geometry(affine, crs))), next(iter(heights), None)


def companions(path: Path) -> list[Path]:
    return [*map(path.with_suffix, _PRJ), path.with_name(f"{path.name}.aux.xml")]


def check(path: Path, shape: Shape, geometry: Geometry | None) -> None:
    check_axes("an ESRI ASCII grid", shape, 2, 2)
    if geometry is not None:
        if np.sign(geometry.affine[:2, :2]).tolist() != [[0, 1], [-1, 0]]:
            raise InputError("an ESRI ASCII grid has north at its top, and this grid has not: write .tif")
        if geometry.crs:
            require_extra("geo", "writing a reference system", "pyproj")


def write(path: Path, layer: Layer, progress: Progress | None) -> list[str]:
    grid, (rows, columns) = layer.grid, layer.grid.shape
    geometry = layer.geometry or Geometry(np.array([[0, 1, 0.5], [-1, 0, rows - 0.5], [0, 0, 1]]))
    (height, width), (left, bottom) = geometry.spacing, geometry.point([rows - 0.5, -0.5]).tolist()
    header: dict[str, float] = {"ncols": columns, "nrows": rows, "xllcorner": left, "yllcorner": bottom}
    header |= (
        {"cellsize": width} if math.isclose(width, height, rel_tol=1e-12) else {"dx": width, "dy": height}
    )
    is_real = grid.dtype.kind == "f"
    if layer.nodata is not None:
        header["NODATA_value"] = _NODATA if is_real else layer.nodata
    with path.open("w", encoding="ascii", newline="\n") as file:
        file.writelines(f"{name} {value}\n" for name, value in header.items())
        for box in boxes(grid.shape, (1, columns)):
            cells = grid[box]
            if (is_real or layer.nodata is None) and np.ma.is_masked(masked_value(cells, _NODATA)):
                raise InputError(f"a cell holds {_NODATA}, which stands for no data here: write .tif")
            if is_real and layer.nodata is not None:
                cells = np.where(np.isfinite(cells), cells, _NODATA)
            if not is_real and max(int(cells.max()), -int(cells.min())) > _EXACT:
                raise InputError(
                    f"an ESRI ASCII grid is read as floats, which round whole numbers past {_EXACT:,}: "
                    "write .tif"
                )
            np.savetxt(file, cells, "%s" if is_real else "%d")
            if progress:
                progress(box[0].stop * columns, grid.size)
    if geometry.crs:
        system = layer.system()
        path.with_suffix(".prj").write_bytes((system.to_wkt("WKT1_ESRI") or system.to_wkt()).encode())
    return []
