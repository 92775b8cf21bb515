"""The control points that 3D Slicer saves as .mrk.json. They are taken to LPS, in which scans are read."""

from typing import Any

from gridwave.errors import InputError
from gridwave.formats.metadata import UNITS, unit_symbol
from gridwave.formats.places.geojson import member, members, position
from gridwave.formats.places.listing import Listing

_SIGNS = {"LPS": (1, 1, 1), "1": (1, 1, 1), "RAS": (-1, -1, 1), "0": (-1, -1, 1)}


def signs_of(system: object) -> tuple[int, int, int]:
    """The factors that take a point to LPS. Old .fcsv files give the system as a number."""
    if str(system).upper() not in _SIGNS:
        raise InputError(f"expected a coordinate system of RAS or LPS, found {str(system)[:40]!r}")
    return _SIGNS[str(system).upper()]


def read_markups(document: dict[str, Any], name: str | None) -> Listing:
    listing, number = Listing(unit="mm"), 0
    for markup in members(document, "markups"):
        if (kind := member(markup, "type")) in ("ROI", "Plane"):
            raise InputError(f"expected a list of points, found 3D Slicer's {kind}: save it as a labelmap")
        signs = signs_of(member(markup, "coordinatesystem") or "LPS")
        stated = member(markup, "coordinateunits") or "mm"
        unit = unit_symbol(stated[0] if isinstance(stated, list) else stated)
        if unit not in UNITS:
            raise InputError(f"expected coordinateUnits such as mm, found {unit!r}")
        for point in members(markup, "controlpoints"):
            where = f"point {(number := number + 1)}"
            if member(point, "positionstatus") not in (None, "defined"):
                listing.empty.append(where)
                continue
            numbers = zip(signs, position(member(point, "position"), where), strict=False)
            column = listing.naming_column(list(point), name)
            label = None if column is None else list(point.values())[column]
            listing.add([sign * x * (UNITS[unit].metres / 1e-3) for sign, x in numbers], label, where)
    return listing
