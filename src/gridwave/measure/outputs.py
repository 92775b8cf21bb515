"""The files that one job will write: checked before the work, and written together."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from itertools import chain
from pathlib import Path
from typing import Any, Self, TypeAlias

from gridwave.errors import InputError, MissingExtraError, require_extra
from gridwave.formats import saving
from gridwave.formats.metadata import FIELD_RECORD, has_record
from gridwave.formats.places import Places
from gridwave.formats.raster import Raster
from gridwave.formats.table import is_zarr
from gridwave.measure.directions import check_degrees
from gridwave.measure.map import Map

Paths: TypeAlias = Iterable[str | os.PathLike[str]]

DRAFT = ".unfinished.zarr"  # This follows an output's name, for the store of its blocks.


class Outputs:
    """Files that appear together or not at all. Making it refuses those that could not be written.

    Inside its ``with`` block, `write` and `Field.write` make drafts, which take their names when the block
    ends without an error.

    Parameters
    ----------
    ground : Map
        What is measured. No output may replace one of its files.
    fields, directions, isochrones, routes, tables : lists of paths
        The files, by what they will hold.
    inputs : list
        More Rasters, Places or paths that no output may replace.
    """

    def __init__(
        self,
        ground: Map,
        *,
        fields: Paths = (),
        directions: Paths = (),
        isochrones: Paths = (),
        routes: Paths = (),
        tables: Paths = (),
        inputs: Iterable[Any] = (),
    ) -> None:
        plan, self._stack = ground._plan, ExitStack()
        given = fields, directions, isochrones, routes, tables
        self._fields, arrows, polygons, lines, sheets = (list(map(Path, paths)) for paths in given)
        if arrows:
            check_degrees(plan)
        self._fields += arrows
        self._draft = next((path.with_name(path.name + DRAFT) for path in self._fields), None)
        paths = [*self._fields, *polygons, *lines, *sheets]
        touched = [*paths, *chain(*map(saving.companions_of, self._fields)), *filter(None, [self._draft])]
        saving.check_spared(touched, {*(plan.layers.files if plan.layers else ()), *_files_of(inputs)})
        saving.check_apart(paths)
        for path in self._fields:
            if not has_record(path, FIELD_RECORD):  # A field is checked against the one that comes.
                saving.check_field_output(path, plan.shape, plan.geometry)
        for path in lines:
            if plan.layers is not None and path.suffix == ".geojson":
                plan.layers.first.refuse_unread_size()
            saving.check_route_output(path, plan.shape, plan.geometry)
        for path in polygons:
            saving.check_isochrone_output(path, plan.shape, plan.geometry)
        for path in sheets:
            saving.check_table_output(path)

    def store(self, outputs: Paths) -> Path | None:
        """Where blocks should keep the times that go to these `outputs`, so that a run can be resumed.

        It is the first that is a plain Zarr array, or else a draft that goes once all the files are written.
        """
        stores = (path for path in map(Path, outputs) if saving.is_plain_zarr(path) or _holds_a_field(path))
        return next(stores, self._draft)

    def __enter__(self) -> Self:
        self._stack.enter_context(saving.drafts())
        return self

    def __exit__(self, *error: Any) -> None:  # noqa: ANN401
        self._stack.__exit__(*error)
        if error[0] is None and self._draft is not None and self._draft.exists():
            with suppress(InputError, MissingExtraError):  # Another run may be writing it.
                from gridwave.blocks.output import Output

                Output(self._draft).remove()


def _files_of(inputs: Iterable[Any]) -> Iterator[Path]:
    for given in inputs:
        if isinstance(given, Raster):
            yield from given._stored.files if given._stored else ()
        elif isinstance(given, Places):
            yield from given.files
        elif isinstance(given, str | os.PathLike):
            yield Path(given)


def _holds_a_field(path: Path) -> bool:
    if not is_zarr(path):
        return False
    require_extra("dask", "working in blocks", "dask", "zarr")
    from gridwave.blocks.output import Output

    try:
        return Output(path).find() is not None
    except InputError:
        return False
