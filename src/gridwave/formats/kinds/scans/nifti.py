"""NIfTI-1 and NIfTI-2, whose headers nibabel reads and writes. They are in RAS."""

import logging
from pathlib import Path
from typing import Any

import nibabel
import numpy as np
from numpy.typing import NDArray
from zlib_ng import gzip_ng

from gridwave.errors import InputError
from gridwave.formats.kind import Hints, Layer, check_axes
from gridwave.formats.kinds.decoding import decoding
from gridwave.formats.kinds.scans.cells import Scan, Storage
from gridwave.formats.kinds.scans.headers import RAS, place, placement, steps_of, to_store
from gridwave.formats.lazy import LazyGrid, Shape
from gridwave.formats.metadata import UNITS
from gridwave.grid.geometry import Geometry, agree, describe, is_sheared
from gridwave.grid.options import Progress

_MILLIMETRES = {1: 1e3, 2: 1, 3: 1e-3}  # in each unit of xyzt_units
_SCANNER = 1  # the code of a transform into the scanner's own frame
_UNHEARD = logging.Logger(__name__, logging.CRITICAL + 1)  # nibabel would print each slip that it mends


def read(path: Path, hints: Hints) -> LazyGrid:
    with decoding(str(path), "NIfTI file"):
        with path.open("rb") as file:
            is_packed = file.read(2) == b"\x1f\x8b"
        with gzip_ng.open(path) if is_packed else path.open("rb") as file:
            header = _header(file.read(nibabel.Nifti2Header.sizeof_hdr))
        start = max(header.get_data_offset(), header.single_vox_offset)
        storage = Storage([(path, 0)], "deflate" if is_packed else "raw", header.get_data_dtype(), start)
        sizes = header.get_data_shape()
        roles = ["space"] * 3 + ["time"] + ["channel"] * 3
        if len(sizes) > 4 and sizes[2:4] == (1, 1):  # as ITK stores a plane of vectors
            roles[2] = ""
        axes = [
            (side, role) for side, role in zip(sizes, roles, strict=False) if role == "space" or side != 1
        ]
        scan = Scan(path, storage, tuple(s for s, _ in axes[::-1]), [role for _, role in axes[::-1]], hints)
        if np.isfinite(header["scl_slope"]) and header["scl_slope"]:
            scan.rescale(float(header["scl_slope"]), float(np.nan_to_num(header["scl_inter"])))
        notes: list[str] = []
        return place(scan, _geometry(header, scan.shape, notes), notes)


def _header(head: bytes) -> Any:  # noqa: ANN401
    kinds: tuple[Any, ...] = nibabel.Nifti1Header, nibabel.Nifti2Header
    kind = next((kind for kind in kinds if kind.may_contain_header(head)), None)
    if kind is None:
        raise ValueError("it does not begin with a NIfTI header")
    header = kind(head[: kind.sizeof_hdr], check=False)
    header.check_fix(_UNHEARD, logging.CRITICAL + 1)
    # Rounding may leave the quaternion a little longer than 1, which nibabel would refuse.
    parts = [f"quatern_{part}" for part in "bcd"]
    length = max(float(np.linalg.norm([header[part] for part in parts])), 1)
    for part in parts:
        header[part] = header[part] / length
    return header


def _geometry(header: Any, shape: Shape, notes: list[str]) -> Geometry:  # noqa: ANN401
    """As in ITK: the qform, unless there is none or the sform is the scanner's. A shear is never hidden."""
    scale = _MILLIMETRES.get(int(header["xyzt_units"]) & 7)

    def in_lps(affine: NDArray[np.float64]) -> Geometry:
        rows = affine[:3] * RAS[:, None] * (scale or 1)
        return placement(rows[:, : len(shape)], rows[:, 3], "mm" if scale else None)

    has_qform, sform = header["qform_code"] > 0, None
    try:
        sform = in_lps(header.get_sform()) if header["sform_code"] > 0 else None
    except ValueError:
        notes.append(
            f"its sform gives its cells no size, so its {'qform' if has_qform else 'pixdim'} is used"
        )
    if sform and not has_qform:
        return sform
    qform = in_lps(header.get_qform() if has_qform else np.diag([*header["pixdim"][1:4] * RAS, 1]))
    if sform is None or agree(qform, sform, (1, *shape)[-len(qform.spacing) :]):
        return sform or qform
    is_scanners = header["sform_code"] == _SCANNER and np.allclose(
        sform.spacing[-2:], qform.spacing[-2:], 1e-3
    )
    forms = [("sform", sform), ("qform", qform)][:: 1 if is_scanners or is_sheared(sform) else -1]
    used, other = (f"its {name} ({describe(geometry)})" for name, geometry in forms)
    notes.append(f"it is placed by {used}, and not by {other}")
    return forms[0][1]


def check(path: Path, shape: Shape, geometry: Geometry | None) -> None:
    check_axes("NIfTI", shape, 2, 3)
    if max(shape) >= 2**15 or (geometry is not None and is_sheared(geometry)):
        raise InputError("NIfTI holds sides below 32,768, on axes at right angles: write .nrrd")


def write(path: Path, layer: Layer, progress: Progress | None) -> list[str]:
    """In millimetres, as ITK writes it."""
    cells, notes = to_store(layer, "NIfTI", progress)
    if not (finite := np.isfinite(cells)).all():
        if layer.largest is None:
            notes.append("programs that use ITK read inf and NaN in NIfTI as 0: for them, write .nrrd")
        else:
            cells[~finite] = -1
            notes.append("cells that are not reached hold -1, since ITK would read inf in NIfTI as 0")
    affine, geometry, ndim = np.eye(4), layer.geometry, cells.ndim
    if geometry is not None:
        scale = UNITS[geometry.unit].metres * 1000 if geometry.unit in UNITS else 1
        affine[:ndim, :ndim] = steps_of(geometry).T * scale
        affine[:ndim, 3] = geometry.affine[:-1, -1] * scale
    affine[:3] *= RAS[:, None]
    kind: Any = nibabel.Nifti1Image
    image = kind(cells.T, affine, dtype=cells.dtype)
    image.set_qform(affine, _SCANNER)
    image.set_sform(affine, _SCANNER)
    image.header.set_xyzt_units("mm" if geometry and geometry.unit in UNITS else None)
    with gzip_ng.open(path, "wb", 1) if path.suffix.lower() == ".gz" else path.open("wb") as file:
        image.to_stream(file)
    return notes
