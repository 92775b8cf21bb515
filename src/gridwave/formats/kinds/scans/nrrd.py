"""NRRD (teem.sourceforge.net/nrrd/format.html), whose headers pynrrd reads."""

import io
from itertools import takewhile
from pathlib import Path
from typing import Any

import nrrd
import numpy as np
from zlib_ng import gzip_ng

from gridwave.errors import InputError
from gridwave.formats.kind import Hints, Layer, check_axes
from gridwave.formats.kinds.decoding import decoding
from gridwave.formats.kinds.scans.cells import Codec, Scan, Storage
from gridwave.formats.kinds.scans.headers import (
    RAS,
    UNIT_KEY,
    data_files,
    lines_of,
    place,
    placement,
    steps_of,
    to_store,
    unit_word,
)
from gridwave.formats.lazy import LazyGrid, Shape, SizeError
from gridwave.formats.metadata import common_unit
from gridwave.grid.geometry import Geometry
from gridwave.grid.options import Progress

_CODECS: dict[str, Codec] = {
    **dict.fromkeys(("gzip", "gz"), "deflate"),
    **dict.fromkeys(("bzip2", "bz2"), "bzip2"),
    **dict.fromkeys(("ascii", "text", "txt"), "text"),
    "raw": "raw",
    "hex": "hex",
}
_TO_LPS = {
    **dict.fromkeys(("right-anterior-superior", "ras", "rast"), RAS),
    **dict.fromkeys(("left-anterior-superior", "las", "last"), np.array([1.0, -1, 1])),
    **dict.fromkeys(("left-posterior-superior", "lps", "lpst", ""), np.ones(3)),
    **dict.fromkeys(("scanner-xyz", "3d-right-handed", "3d-left-handed"), np.ones(3)),
}
_OF_SPACE = ("domain", "space", "none", "???")  # the kinds of axis that may be


def read(path: Path, hints: Hints) -> LazyGrid:
    with decoding(str(path), "NRRD file"):
        header, storage = _parsed(path)
        roles = _roles(header)
        scan = Scan(path, storage, tuple(header["sizes"].tolist()[::-1]), roles[::-1], hints)
        with scan.sizing():
            place(scan, _geometry(header, roles))
        return scan


def _parsed(path: Path) -> tuple[dict[str, Any], Storage]:
    """pynrrd gets the lines as text, since from bytes it would drop the µ of µm."""
    with path.open("rb") as file:
        lines, start = list(takewhile(bool, lines_of(file))), file.tell()
    end = next(
        (at for at, line in enumerate(lines, 1) if line.partition(":")[2].split()[:1] == ["LIST"]), None
    )
    fields = [line for line in lines[:end] if ":=" not in line or line.startswith(UNIT_KEY)]
    header: dict[str, Any] = {key.replace(" ", ""): value for key, value in nrrd.read_header(fields).items()}
    if missing := [name for name in ("type", "sizes", "encoding") if name not in header]:
        raise ValueError(f"its header has no {missing[0]}")
    codec = _CODECS.get(header["encoding"].lower())
    if codec is None:
        raise InputError(f"{path}: its encoding is {header['encoding']!r}, which gridwave does not read")
    if header.get("byteskip", 0) < -1:
        raise ValueError("its byte skip is below -1")
    parts = [(path, start)]
    if "datafile" in header:
        parts = [(file, 0) for file in data_files(path, header["datafile"], iter(lines[end:]))]
    parts = [(file, _past_lines(file, start, header.get("lineskip", 0))) for file, start in parts]
    # pynrrd knows the many names of the types, and tells one by reading no cells of it.
    empty: dict[str, Any] = {"endian": "little"} if codec == "text" else {}
    empty |= {**header, "dimension": 1, "sizes": np.array([0]), "encoding": "raw", "datafile": None}
    dtype = nrrd.read_data(empty | {"lineskip": 0, "byteskip": 0}, io.BytesIO()).dtype
    return header, Storage(parts, codec, dtype, header.get("byteskip", 0))


def _past_lines(path: Path, start: int, count: int) -> int:
    with path.open("rb") as file:
        file.seek(start)
        while count > 0 and file.readline():
            count -= 1
        return file.tell()


def _steps(header: dict[str, Any]) -> list[Any]:
    """For each axis its direction or its spacing, which is NaN if it has none."""
    steps = header.get("spacedirections", header.get("spacings", [np.nan] * len(header["sizes"])))
    return [np.nan if step is None else step for step in steps]


def _roles(header: dict[str, Any]) -> list[str]:
    """A fourth axis of space is time, as ITK writes it. So is a list of volumes that have channels."""
    has_step = [not np.isnan(step).all() for step in _steps(header)]
    roles: list[str] = []
    for kind, is_placed in zip(header.get("kinds", ["domain"] * len(has_step)), has_step, strict=True):
        if kind.lower() in _OF_SPACE and (is_placed or not any(has_step) or "kinds" in header):
            roles.append("space" if roles.count("space") < 3 else "time")
        else:
            roles.append("time" if kind.lower() == "time" or "channel" in roles else "channel")
    return roles


def _geometry(header: dict[str, Any], roles: list[str]) -> Geometry | None:
    axes = [axis for axis, role in enumerate(roles) if role == "space"]
    steps = [_steps(header)[axis] for axis in axes]
    if all(np.isnan(step).all() for step in steps):
        return None
    if any(np.isnan(step).any() for step in steps):
        raise SizeError("it gives no size along one axis")
    if "spacedirections" in header:
        columns = np.transpose(steps)[:3]
        origin, units = header.get("spaceorigin", np.zeros(3)), header.get("spaceunits", [])
    else:
        # An axis's least position is that of a cell's edge, unless its samples are nodes.
        is_cell = np.array(header.get("centerings", header.get("centers", "").split()) or roles) != "node"
        edges = np.asarray(header.get("axismins", np.full(len(roles), np.nan)))
        columns, origin = np.diag(steps), np.nan_to_num(edges[axes] + is_cell[axes] * np.divide(steps, 2))
        units = [header["units"][axis] for axis in axes] if "units" in header else []
    space = header.get("space", "").lower().removesuffix("-time")
    if space not in _TO_LPS:
        raise SizeError(f"its space is {space!r}")
    count = len(columns)
    units = (units + [""] * count)[:count] if any(units[:count]) else [header.get(UNIT_KEY, "mm")] * count
    unit, factors = common_unit(units[::-1])
    scale = _TO_LPS[space][:count] * factors[::-1]
    return placement(columns * scale[:, None], np.nan_to_num(origin[:count]) * scale, unit)


def companions(path: Path) -> list[Path]:
    return [path.with_suffix(".raw")] if path.suffix.lower() == ".nhdr" else []


def check(path: Path, shape: Shape, geometry: Geometry | None) -> None:
    check_axes("NRRD", shape, 2, 3)


def write(path: Path, layer: Layer, progress: Progress | None) -> list[str]:
    """pynrrd's writer takes only ASCII for the name of a data file, and compresses more slowly."""
    cells, notes = to_store(layer, "NRRD", progress)
    fields = {
        "type": {"float32": "float", "float64": "double"}.get(cells.dtype.name, cells.dtype.name),
        "dimension": cells.ndim,
        "sizes": nrrd.format_number_list(np.array(cells.shape[::-1])),
        "kinds": " ".join(["domain"] * cells.ndim),
        "endian": "little",
    }
    if (geometry := layer.geometry) is not None:
        fields |= {"space": "left-posterior-superior"} if cells.ndim == 3 else {"space dimension": 2}
        fields["space directions"] = nrrd.format_matrix(steps_of(geometry))
        fields["space origin"] = nrrd.format_vector(geometry.affine[:-1, -1])
        fields["space units"] = " ".join([f'"{unit_word(geometry)}"'] * cells.ndim)
    detached = companions(path)
    fields |= {"encoding": "raw", "data file": detached[0].name} if detached else {"encoding": "gzip"}
    with path.open("wb") as file:
        file.write(
            "".join(["NRRD0004\n", *(f"{key}: {value}\n" for key, value in fields.items()), "\n"]).encode()
        )
        with detached[0].open("wb") if detached else gzip_ng.GzipNGFile("", "wb", 1, file, 0) as stream:
            stream.write(cells.data)
    return notes
