"""MetaImage: lines of `Name = value`, of which ElementDataFile is the last, and then the cells.

Its only library is ITK, which gives other cells for a damaged stream, passes over DistanceUnits, and prints
its complaints to the terminal.
"""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from zlib_ng import zlib_ng

from gridwave.errors import InputError
from gridwave.formats.kind import Hints, Layer, check_axes
from gridwave.formats.kinds.decoding import decoding
from gridwave.formats.kinds.scans.cells import Codec, Scan, Storage
from gridwave.formats.kinds.scans.headers import (
    UNIT_KEY,
    data_files,
    lines_of,
    place,
    placement,
    steps_of,
    to_store,
    unit_word,
)
from gridwave.formats.lazy import LazyGrid, Shape
from gridwave.formats.metadata import unit_symbol
from gridwave.grid.geometry import Geometry
from gridwave.grid.options import Progress

_INTEGERS = {"CHAR": 1, "SHORT": 2, "INT": 4, "LONG": 4, "LONG_LONG": 8}
_TYPES = {
    **{name: f"i{size}" for name, size in _INTEGERS.items()},
    **{f"U{name}": f"u{size}" for name, size in _INTEGERS.items()},
    "FLOAT": "f4",
    "DOUBLE": "f8",
}
_SYNONYMS = {
    **dict.fromkeys(("Position", "Origin"), "Offset"),
    **dict.fromkeys(("Orientation", "Rotation"), "TransformMatrix"),
    "ElementByteOrderMSB": "BinaryDataByteOrderMSB",
}


def read(path: Path, hints: Hints) -> LazyGrid:
    with decoding(str(path), "MetaImage file"):
        header, parts = _parsed(path)
        sizes = [int(side) for side in header["DimSize"].split()][: int(header["NDims"])]
        channels = int(header.get("ElementNumberOfChannels", 1))
        roles = ["time"] * (len(sizes) - 3) + ["space"] * min(len(sizes), 3) + ["channel"]
        scan = Scan(path, _storage(path, header, parts), (*sizes[::-1], channels), roles, hints)
        slope, shift = (f"ElementToIntensityFunction{name}" for name in ("Slope", "Offset"))
        scan.scaling = float(header.get(slope, 1)), float(header.get(shift, 0))
        return place(scan, _geometry(header, len(sizes)))


def _parsed(path: Path) -> tuple[dict[str, str], list[tuple[Path, int]]]:
    """The header, and the files of the cells, each with the place where they begin."""
    header = {}
    with path.open("rb") as file:
        for line in (lines := lines_of(file)):
            name, _, value = map(str.strip, line.partition("="))
            header[_SYNONYMS.get(name, name)] = value
            if name == "ElementDataFile":
                break
        for name in ("NDims", "DimSize", "ElementType", "ElementDataFile"):
            if name not in header:
                raise ValueError(f"its header has no {name}")
        if header["ElementDataFile"].upper() == "LOCAL":
            return header, [(path, file.tell())]
        return header, [(data, 0) for data in data_files(path, header["ElementDataFile"], lines)]


def _storage(path: Path, header: dict[str, str], parts: list[tuple[Path, int]]) -> Storage:
    def is_true(name: str, default: str = "False") -> bool:
        return header.get(name, default).startswith(("T", "t", "1"))

    code = _TYPES.get(header["ElementType"].removeprefix("MET_").removesuffix("_ARRAY"))
    if code is None:
        raise InputError(f"{path}: expected integers or real numbers, found {header['ElementType']!r}")
    codec: Codec = "deflate" if is_true("CompressedData") else "raw" if is_true("BinaryData", "T") else "text"
    dtype = np.dtype((">" if is_true("BinaryDataByteOrderMSB") else "<") + code)
    start = int(header.get("HeaderSize", 0))  # -1 if the cells are the last bytes
    return Storage([(file, max(at, start)) for file, at in parts], codec, dtype, min(start, 0))


def _geometry(header: dict[str, str], ndim: int) -> Geometry | None:
    def numbers(name: str, default: NDArray[Any]) -> NDArray[np.float64]:
        stated = np.array(header.get(name, "").split()[: default.size], np.float64)
        return stated.reshape(default.shape) if stated.any() else default

    if not {"ElementSpacing", "ElementSize"} & set(header):
        return None
    spacing = numbers("ElementSpacing", numbers("ElementSize", np.ones(ndim)))
    steps = numbers("TransformMatrix", np.eye(ndim)).T * spacing
    unit = header.get("DistanceUnits", "").strip("?") or header.get(UNIT_KEY, "mm")
    return placement(steps[:3, :3], numbers("Offset", np.zeros(ndim)), unit_symbol(unit))


def companions(path: Path) -> list[Path]:
    return [path.with_suffix(".raw")] if path.suffix.lower() == ".mhd" else []


def check(path: Path, shape: Shape, geometry: Geometry | None) -> None:
    check_axes("MetaImage", shape, 2, 3)


def write(path: Path, layer: Layer, progress: Progress | None) -> list[str]:
    cells, notes = to_store(layer, "MetaImage", progress)
    detached = companions(path)
    data = cells.data if detached else zlib_ng.compress(cells.data, 1)
    fields: dict[str, Any] = {"ObjectType": "Image", "NDims": cells.ndim, "BinaryData": True}
    fields |= {"BinaryDataByteOrderMSB": False, "CompressedData": not detached}
    fields |= {} if detached else {"CompressedDataSize": len(data)}
    if (geometry := layer.geometry) is not None:
        fields["ElementSpacing"] = spacing = np.array(geometry.spacing[::-1])
        fields["TransformMatrix"] = steps_of(geometry) / spacing[:, None]
        fields["Offset"] = geometry.affine[:-1, -1]
        fields["DistanceUnits" if geometry.unit in ("um", "mm", "cm") else UNIT_KEY] = unit_word(geometry)
    fields["DimSize"] = cells.shape[::-1]
    fields["ElementType"] = "MET_" + next(name for name, code in _TYPES.items() if cells.dtype == f"<{code}")
    fields["ElementDataFile"] = detached[0].name if detached else "LOCAL"
    lines = (f"{name} = {' '.join(map(str, np.ravel(value).tolist()))}\n" for name, value in fields.items())
    path.write_bytes("".join(lines).encode())
    with (detached[0] if detached else path).open("ab") as file:
        file.write(data)
    return notes
