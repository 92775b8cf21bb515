"""Places in a GeoPackage or a Shapefile, through pyogrio.

pyogrio cannot be told which of GDAL's drivers to use, and some of them follow links to other files and to
the network. So it only gets a file whose first bytes are those of one of these two drivers.
"""

import re
import shlex
import warnings
from pathlib import Path

from gridwave.errors import InputError, require_extra
from gridwave.formats.kinds.decoding import decoding
from gridwave.formats.places.listing import Listing
from gridwave.formats.text import listed, naming

_SIGNATURES = {"GeoPackage": rb"SQLite format 3\0.{52}GP(KG|1[01])", "Shapefile": rb"\0\0\x27\x0a"}
_SHAPEFILE_PARTS = (".shx", ".dbf", ".prj", ".cpg")


def format_of(head: bytes) -> str | None:
    return next((kind for kind, start in _SIGNATURES.items() if re.match(start, head, re.DOTALL)), None)


def companions(path: Path) -> dict[str, Path]:
    """The other parts of a Shapefile, by their suffixes in small letters."""
    parts = (path.with_suffix(case(part)) for case in (str.upper, str.lower) for part in _SHAPEFILE_PARTS)
    return {part.suffix.lower(): part for part in parts if part.is_file()}


def read_layer(path: Path, kind: str, name: str | None) -> Listing:
    require_extra("geo", f"reading a {kind}", "pyogrio", "shapely", "rasterio", "pyproj")
    import pyogrio
    import shapely

    if kind == "Shapefile":
        _check_whole(path)
    with decoding(str(path), kind), naming(path), warnings.catch_warnings(action="ignore"):
        # pyogrio takes a ! for the end of an archive's name, unless the path is in GDAL's own notation.
        source = "/vsisubfile/0," * ("!" in str(path.absolute())) + str(path.absolute())
        layers = _layers(source)
        if len(layers) != 1:
            raise _no_single_layer(path, layers)
        about, _, shapes, columns = pyogrio.raw.read(source, layer=layers[0])
        figures = shapely.from_wkb(shapes)
        listing = Listing(crs=_stated_system(about["crs"], path, kind))
        column = listing.naming_column(about["fields"].tolist(), name)
    names = [None] * len(figures) if column is None else columns[column].tolist()
    for number, (figure, label) in enumerate(zip(figures, names, strict=True), 1):
        listing.add_figure(figure, label, f"feature {number}")
    if listing.crs is None:
        listing.notes.append("it declares no reference system, so it is taken to be in the grid's")
    return listing


def _layers(source: str) -> list[str]:
    """Those that have geometries. GDAL does not recognise a GeoPackage that holds only a raster."""
    import pyogrio

    try:
        return [layer for layer, geometry in pyogrio.list_layers(source) if geometry is not None]
    except pyogrio.errors.DataSourceError as error:
        if "not recognized" in str(error):
            return []
        raise


def _check_whole(path: Path) -> None:
    """GDAL gives the features past the end of a Shapefile as if they had no geometry."""
    if path.suffix.lower() != ".shp":  # GDAL goes by the name too
        raise InputError(f"{path}: it is a part of a Shapefile: give the one whose name ends in .shp")
    if ".shx" not in companions(path):
        raise InputError(f"{path}: {path.stem}.shx is missing: a Shapefile is several files, kept together")
    with path.open("rb") as file:
        stated = 2 * int.from_bytes(file.read(28)[24:], "big")
    if (found := path.stat().st_size) < stated:
        raise InputError(f"{path}: the file is cut short: expected {stated:,} bytes, found {found:,}")


def _no_single_layer(path: Path, layers: list[str]) -> InputError:
    if not layers:
        return InputError("it holds no layer of points, lines or polygons")
    command = shlex.join(["ogr2ogr", "places.gpkg", str(path), layers[0]])
    return InputError(f"it has the layers {listed(list(map(repr, layers)))}: take one out, as by {command}")


def _stated_system(crs: str | None, path: Path, kind: str) -> str | None:
    """GDAL passes over a .prj that it cannot read. A GeoPackage without a system has a stand-in for one."""
    if crs is None and kind == "Shapefile" and (prj := companions(path).get(".prj")) and prj.stat().st_size:
        raise InputError(f"{prj.name} holds no reference system that GDAL knows")
    return None if crs is None or re.match(r'\w+\["Undefined ', crs) else crs
