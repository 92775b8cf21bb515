"""The public `read_places`, which tells the format of a file and has its module list the places."""

import os
import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, notify
from gridwave.formats.lazy import Shape
from gridwave.formats.places import Place, Places, layers, placing
from gridwave.formats.places.columns import read_csv
from gridwave.formats.places.geojson import member, parse_json, read_geojson
from gridwave.formats.places.listing import Feature, Frame, Listing
from gridwave.formats.places.markups import read_markups
from gridwave.formats.table import refuse_url
from gridwave.formats.text import listed, naming, plain_text, read_bytes
from gridwave.grid.geometry import Geometry

_LABEL = re.compile(r"\+?0*([1-9]\d{0,14})([.,]0*)?", re.ASCII)

# What people may well bring as places, but gridwave does not read.
_FOREIGN = {
    "a zip archive (as .xlsx and .kmz files are): unpack it, or save it as CSV": rb"PK\x03\x04",
    "XML (as .kml and .gpx files are): run ogr2ogr places.gpkg on it": rb"(\xef\xbb\xbf)?\s*<[?\w]",
    "one of ImageJ's ROIs: measure it in Fiji, and save the results as CSV": rb"Iout",
}


class _Listed(Places):
    def __init__(self, listing: Listing, files: tuple[Path, ...], is_geojson: bool) -> None:
        self._listing, self._is_geojson, self.files = listing, is_geojson, files
        names = tuple(feature.name for feature in listing.features)
        self.names = names if any(names) else None

    def __len__(self) -> int:
        return len(self._listing.features)

    def __repr__(self) -> str:
        return f"<Places: {len(self):,} from {self.files[0]}>"

    def on(self, shape: Shape, geometry: Geometry | None) -> list[Place]:
        path = self.files[0]
        with naming(path):
            listing = placing.with_labels(self._listing, len(shape))
            if in_world := listing.frame is Frame.WORLD:
                found = self._in_world(listing, tuple(shape), geometry)
            else:
                cells = placing.indices(listing, len(shape), geometry, self._note)
                found = [(cell[None], tuple(cell.tolist())) for cell in cells]
        places, labels = [], _labels(listing.features)
        for (covered, point), feature, label in zip(found, listing.features, labels, strict=True):
            name, where = str(label or feature.name) or None, f"{path}: {feature.where}"
            places.append(Place(covered, point, in_world, name, label, where, listing.has_labels))
        return places

    def _in_world(
        self, listing: Listing, shape: Shape, geometry: Geometry | None
    ) -> list[tuple[NDArray[np.int64], tuple[float, ...] | None]]:
        if geometry is None:
            raise InputError(
                "it holds points of the world, but the grid does not say where it lies: "
                "give its cells instead, in a CSV with columns such as row,column"
            )
        crs = placing.system_of(listing, geometry, self._is_geojson, self._note)
        points = [feature for feature in listing.features if isinstance(feature.shape, list)]
        coordinates, cells = placing.world_points(points, listing, crs, shape, geometry)
        placed = zip(cells[:, None], map(tuple, coordinates.tolist()), strict=True)
        return [
            next(placed)
            if isinstance(one.shape, list)
            else (placing.covered(one, crs, shape, geometry), None)
            for one in listing.features
        ]

    def _note(self, text: str) -> None:
        notify(f"{self.files[0]}: {text}")


def _labels(features: list[Feature]) -> list[int | None]:
    numbers = [_LABEL.fullmatch(feature.name) for feature in features]
    return [number and int(number[1]) for number in numbers] if all(numbers) else [None] * len(features)


def read_places(path: str | os.PathLike[str], *, name: str | None = None, world: bool = False) -> Places:
    """Read the points, lines and polygons of a GeoPackage, Shapefile, GeoJSON, CSV or 3D Slicer file.

    `name` is the column that names them: by default ``label``, or else ``name``. `world` says that a CSV
    which does not itself say so holds points of the world, not cells. A bad file raises ValueError.
    """
    refuse_url(path := Path(path))
    data, files, is_geojson = read_bytes(path), [path], False
    if kind := layers.format_of(data):
        listing = layers.read_layer(path, kind, name)
        files += layers.companions(path).values() if kind == "Shapefile" else ()
    else:
        with naming(path):
            listing, is_geojson = _read_text(data, path.suffix.lower(), name, world)
    if not listing.features:
        raise InputError(f"{path}: found no points, lines or polygons")
    if listing.empty:
        listing.notes.append(f"skipped what has no geometry: {listed(listing.empty)}")
    for note in listing.notes:
        notify(f"{path}: {note}")
    return _Listed(listing, tuple(files), is_geojson)


def _read_text(data: bytes, suffix: str, name: str | None, world: bool) -> tuple[Listing, bool]:
    """Its listing, and whether it is GeoJSON."""
    for advice, signature in _FOREIGN.items():
        if re.match(signature, data):
            raise InputError(f"the file is {advice}")
    if suffix in (".gpkg", ".shp"):
        raise InputError(f"the file is cut short or damaged: it does not begin as a {suffix} file does")
    try:
        text = plain_text(data)
    except InputError:
        raise InputError(
            "expected a GeoPackage, a Shapefile's .shp, GeoJSON or CSV, found other binary data, "
            "or UTF-16 without its mark"
        ) from None
    if not (suffix.endswith("json") or re.match(rb"\s*{", text)):
        return read_csv(text.decode(), name, world), False
    document = parse_json(text)
    if member(document, "markups") is not None:
        return read_markups(document, name), False
    return read_geojson(document, name), True
