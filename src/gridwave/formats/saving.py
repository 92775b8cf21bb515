"""The outputs of a run: checked before the work, and written after it, all of them or none."""

import os
from contextlib import ExitStack
from pathlib import Path

from gridwave.errors import InputError
from gridwave.formats import routes
from gridwave.formats.kind import Layer
from gridwave.formats.lazy import LazyGrid, Shape
from gridwave.formats.output import check_writable, whole_file
from gridwave.formats.table import ZARR, is_zarr, kind_to_write, unknown_suffix
from gridwave.formats.text import Note, naming
from gridwave.grid.geometry import Geometry
from gridwave.grid.options import Progress


def is_plain_zarr(path: Path) -> bool:
    return is_zarr(path) and not path.name.lower().endswith(".ome.zarr")


def check_field_output(path: Path, shape: Shape, geometry: Geometry | None, *, field: bool = True) -> None:
    kind = kind_to_write(path, field)
    with naming(path):
        kind.code("writing").check(path, shape, geometry)
    _check_place(path, folder=kind is ZARR)


def check_route_output(path: Path, grid: LazyGrid) -> None:
    if path.suffix.lower() not in routes.WRITERS:
        raise unknown_suffix(path, list(routes.WRITERS))
    with naming(path):
        routes.check(path, grid)
    _check_place(path, folder=False)


def _check_place(path: Path, folder: bool) -> None:
    if not folder:
        check_writable(path)
    if not path.parent.is_dir():
        raise InputError(f"{path}: cannot write: there is no folder {path.parent}")
    if not path.exists() and not os.access(path.parent, os.W_OK):
        raise InputError(f"{path}: cannot write: the folder is read-only")


class Outputs(ExitStack):
    """No file takes its name until the `with` block ends without an error."""

    def __init__(self, note: Note) -> None:
        super().__init__()
        self._note = note

    def field(self, path: Path, layer: Layer, progress: Progress | None = None) -> None:
        is_field = layer.largest is not None
        check_field_output(path, layer.grid.shape, layer.geometry, field=is_field)
        kind = kind_to_write(path, is_field)
        code = kind.code("writing")
        draft = self.enter_context(whole_file(path, folder=kind is ZARR, stale=getattr(code, "STALE", ())))
        with naming(path):
            notes = code.write(draft, layer, progress)
        for note in notes:
            self._note(f"{path}: {note}")

    def routes(self, path: Path, found: routes.Routes) -> None:
        draft = self.enter_context(whole_file(path))
        with naming(path):
            routes.WRITERS[path.suffix.lower()](draft, found)
