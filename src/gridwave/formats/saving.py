"""The outputs of a run: checked before the work, and written after it, all of them or none."""

import os
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from itertools import product
from pathlib import Path
from typing import Any

from gridwave.errors import InputError, notify
from gridwave.formats import isochrones, routes, sheets
from gridwave.formats.kind import Layer
from gridwave.formats.lazy import LazyGrid, Shape
from gridwave.formats.output import check_writable, whole_file
from gridwave.formats.table import KINDS, ZARR, is_zarr, kind_to_write, unknown_suffix
from gridwave.formats.text import STANDARD_STREAM, naming
from gridwave.grid.geometry import Geometry
from gridwave.grid.options import Progress

# A companion has only the stem of its file's name, so any of these may own it.
_OWNERS = {".prj": ".asc .shp .bil .bip .bsq .flt .sdat", ".raw": ".mhd .nhdr", ".pgm": ".yaml .yml"}


def is_plain_zarr(path: Path) -> bool:
    return is_zarr(path) and not path.name.lower().endswith(".ome.zarr")


def companions_of(path: Path) -> list[Path]:
    """The other files that writing a grid makes or removes. They lie where a symbolic link leads."""
    kind = next((kind for kind in KINDS if kind.writes and kind.names(path)), None)
    listed = getattr(kind.code("writing"), "companions", None) if kind else None
    places = [path.resolve(), path.resolve().with_name(path.name)] if path.is_symlink() else [path]
    return [other for place in places for other in listed(place)] if listed else []


def check_spared(outputs: Iterable[Path], inputs: Collection[Path]) -> None:
    """No output may take the place of an input, or of a folder above one, or lie in one."""
    for output, path in product(outputs, inputs):
        if output.exists() and path.exists() and output.samefile(path):
            raise InputError(f"{output}: the output would replace an input: give it another name")
        if output.is_dir() and path.exists() and any(map(output.samefile, path.resolve().parents)):
            raise InputError(
                f"{output}: the output would replace an input, {path}, that lies in it: give it another name"
            )
        if path.resolve() in output.resolve().parents:
            raise InputError(
                f"{output}: the output would become a part of the input {path}: write it elsewhere"
            )


def check_apart(paths: Sequence[Path]) -> None:
    """Two outputs may not be the same file or share a companion, nor one lie in the other."""
    owners: dict[Path, Path] = {}
    for at, path in enumerate(paths):
        if path.resolve() in map(Path.resolve, paths[:at]):
            raise InputError(f"{path}: two outputs name the same file")
        if outer := next((other for other in paths if other.resolve() in path.resolve().parents), None):
            raise InputError(f"{path} would lie in the output {outer}: write it elsewhere")
        for other in companions_of(path):
            if (owner := owners.setdefault(other.resolve(), path)).resolve() != path.resolve():
                raise InputError(f"{owner} and {path} would share {other}: give one of them another name")


def check_field_output(path: Path, shape: Shape, geometry: Geometry | None, *, field: bool = True) -> None:
    kind = kind_to_write(path, field)
    with naming(path):
        kind.code("writing").check(path, shape, geometry)
    _check_place(path, folder=kind is ZARR)
    for other in filter(Path.exists, companions_of(path)):
        check_writable(other)
        if suffixes := _OWNERS.get(other.suffix.lower()):
            _check_owner(path, other, suffixes)


def _check_owner(path: Path, companion: Path, suffixes: str) -> None:
    harm = f"{path}: the output would replace {companion}, which may belong to"
    for owner in filter(Path.exists, map(companion.with_suffix, f"{suffixes} {suffixes.upper()}".split())):
        if not (path.exists() and owner.samefile(path)):
            raise InputError(f"{harm} {owner}: give it another name")
    if not path.exists():
        raise InputError(f"{harm} another file: give it another name, or delete that")


def check_route_output(path: Path, shape: Shape, geometry: Geometry | None) -> None:
    with naming(path):
        routes.check(path, shape, geometry)
    if path != STANDARD_STREAM:
        _check_suffix(path, routes.WRITERS)
        _check_place(path, folder=False)


def check_table_output(path: Path) -> None:
    _check_suffix(path, sheets.WRITERS)
    _check_place(path, folder=False)


def check_isochrone_output(path: Path, shape: Shape, geometry: Geometry | None) -> None:
    _check_suffix(path, isochrones.DRIVERS)
    with naming(path):
        isochrones.check(shape, geometry)
    _check_place(path, folder=False)


def _check_suffix(path: Path, suffixes: Collection[str]) -> None:
    if path.suffix.lower() not in suffixes:
        raise unknown_suffix(path, list(suffixes))


def _check_place(path: Path, folder: bool) -> None:
    if not folder:
        check_writable(path)
    if not path.parent.is_dir():
        raise InputError(f"{path}: cannot write: there is no folder {path.parent}")
    if not path.exists() and not os.access(path.parent, os.W_OK):
        raise InputError(f"{path}: cannot write: the folder is read-only")


_open: ContextVar["Drafts | None"] = ContextVar("drafts", default=None)


@contextmanager
def drafts() -> Iterator["Drafts"]:
    """No file takes its name until the outermost of these blocks ends without an error."""
    if (files := _open.get()) is not None:
        yield files
        return
    with Drafts() as files:
        token = _open.set(files)
        try:
            yield files
        finally:
            _open.reset(token)
    for note in files.notes:
        notify(note)


class Drafts(ExitStack):
    def __init__(self) -> None:
        super().__init__()
        self.notes: list[str] = []

    def field(self, path: Path, layer: Layer, progress: Progress | None = None) -> None:
        is_field = layer.largest is not None
        check_field_output(path, layer.grid.shape, layer.geometry, field=is_field)
        kind = kind_to_write(path, is_field)
        draft = self.enter_context(whole_file(path, folder=kind is ZARR, stale=companions_of(path)))
        code = kind.code("writing")
        with naming(path):
            notes = code.write(draft, layer, progress)
        if hasattr(code, "notes_on_place"):
            notes += code.notes_on_place(path, layer.geometry)
        if layer.value_unit and not (hasattr(code, "keeps_unit") and code.keeps_unit(path, layer.geometry)):
            notes.append(f"it does not say that the values are in {layer.value_unit}, as a GeoTIFF would")
        self.notes += [f"{path}: {note}" for note in notes]

    def routes(self, path: Path, found: routes.Routes) -> None:
        check_route_output(path, found.shape, found.geometry)
        if path == STANDARD_STREAM:
            sys.stdout.write(routes.as_maze(found))
            return
        draft = self.enter_context(whole_file(path))
        with naming(path):
            routes.WRITERS[path.suffix.lower()](draft, found)

    def isochrones(
        self, path: Path, times: LazyGrid, geometry: Geometry | None, bands: Sequence[float], unit: str | None
    ) -> None:
        check_isochrone_output(path, times.shape, geometry)
        if not bands:
            raise InputError(f"{path}: isochrones need `bands`")
        assert geometry is not None
        isochrones.write(self.enter_context(whole_file(path)), times, geometry, bands, unit)

    def table(self, path: Path, table: Mapping[str, Any]) -> None:
        check_table_output(path)
        draft = self.enter_context(whole_file(path))
        with naming(path):
            sheets.WRITERS[path.suffix.lower()](draft, table)
