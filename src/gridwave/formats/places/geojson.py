"""Places in GeoJSON (RFC 7946).

It is not left to GDAL, which follows a `crs` that is a link, takes one that it does not know for WGS 84,
and drops a damaged geometry as if it were null. Points then also need no extra, as on a robot's map.
"""

import json
import re
from typing import Any

from gridwave.errors import InputError, require_extra
from gridwave.formats.degrees import WGS84
from gridwave.formats.places.listing import Listing
from gridwave.formats.text import quoted
from gridwave.grid.geometry import reference_system

_FIGURES = ("LineString", "MultiLineString", "Polygon", "MultiPolygon", "GeometryCollection")


def parse_json(text: bytes) -> Any:  # noqa: ANN401
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}, column {error.colno}: it is not JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError("it is nested too deeply, or holds too long a number") from None


def member(value: object, name: str) -> Any:  # noqa: ANN401
    """That of an object, whatever its case. None if there is no such member, or no object."""
    pairs = value.items() if isinstance(value, dict) else ()
    return next((found for key, found in pairs if key.lower() == name), None)


def members(value: object, name: str) -> list[Any]:
    """A member that is a list, or else an empty list."""
    return found if isinstance(found := member(value, name), list) else []


def position(numbers: object, where: str) -> list[float]:
    given = numbers[:3] if isinstance(numbers, list) else []
    if len(given) < 2 or not all(type(number) in (int, float) and abs(number) < 1e300 for number in given):
        raise InputError(f"{where}: expected 2 or 3 numbers, found {quoted(json.dumps(numbers).encode())}")
    return list(map(float, given))


def read_geojson(document: object, name: str | None) -> Listing:
    listing = Listing(crs=_stated_system(member(document, "crs")))
    features = (
        members(document, "features") if member(document, "type") == "FeatureCollection" else [document]
    )
    tables = [found if isinstance(found := member(one, "properties"), dict) else {} for one in features]
    columns = list(dict.fromkeys(key for table in tables for key in table))
    column = listing.naming_column(columns, name)
    for number, (feature, table) in enumerate(zip(features, tables, strict=True), 1):
        shape = member(feature, "geometry") if member(feature, "type") == "Feature" else feature
        label = None if column is None else table.get(columns[column], member(table, columns[column].lower()))
        _add(listing, shape, label, f"feature {number}")
    return listing


def _add(listing: Listing, shape: object, label: object, where: str) -> None:
    kind, coordinates = member(shape, "type"), member(shape, "coordinates")
    if shape is None or coordinates == []:
        listing.empty.append(where)
    elif kind in _FIGURES:
        require_extra("geo", "reading lines and polygons", "shapely", "rasterio")
        import shapely

        try:
            figure = shapely.from_geojson(json.dumps(shape))
        except shapely.errors.GEOSException as error:
            raise InputError(f"{where}: the {kind} is damaged ({str(error).strip()[:120]!r})") from None
        listing.add_figure(figure, label, where)
    elif kind in ("Point", "MultiPoint") and isinstance(coordinates, list):
        for numbers in [coordinates] if kind == "Point" else coordinates:
            listing.add(position(numbers, where), label, where)
    else:
        found = quoted(kind.encode(errors="replace")) if isinstance(kind, str) else "no type"
        raise InputError(
            f"{where}: expected a GeoJSON point, line or polygon with coordinates, found {found}"
        )


def _stated_system(crs: object) -> str:
    """The standard has dropped this member, but GIS tools still write it for a layer that is projected."""
    name = member(member(crs, "properties"), "name")
    if crs is None or str(name).endswith("CRS84"):
        return WGS84
    code = re.fullmatch(r"(?:urn:ogc:def:crs:)?(EPSG|ESRI):(?:[\d.]*:)?(\d{1,6})", str(name))
    try:
        return reference_system(f"{code[1]}:{code[2]}" if code else "none").srs
    except ValueError:
        found = quoted((name if isinstance(name, str) else json.dumps(crs)).encode(errors="replace"))
        raise InputError(f"expected a crs such as EPSG:32633, found {found}") from None
