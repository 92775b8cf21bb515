"""Places, such as sources and goals: the points, lines and polygons of a file, with their names."""

import os
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, notify
from gridwave.formats.lazy import ArrayGrid, Shape
from gridwave.formats.point_files import Listing, read_csv, read_geojson
from gridwave.formats.points import read_points
from gridwave.formats.text import text_of
from gridwave.grid.geometry import Geometry


class Place(NamedTuple):
    """A place on a grid."""

    # A row a cell. A point has one, which may be outside the grid. A line or polygon has those inside.
    cells: NDArray[np.int64]
    point: tuple[float, ...] | None  # in the grid's own world, or its indices; None for a line or polygon
    in_world: bool
    name: str | None
    label: int | None  # the name as a number, if all the names are whole numbers from 1 up
    where: str  # such as "clinics.csv: line 3"


class Places:
    """The points, lines and polygons of a file. `read_places` makes them, and they know no grid."""

    def __init__(self, path: Path, world: bool) -> None:
        self.files, self._world = (path,), world
        labels = self._listing(2).labels
        self._count = len(labels)
        self.names = tuple(label.decode() for label in labels) if any(labels) else None

    def __len__(self) -> int:
        return self._count

    def _listing(self, ndim: int) -> Listing:
        with text_of(self.files[0]) as text:
            if re.match(rb"\s*{", text):
                return read_geojson(text, ndim)
            try:
                return read_csv(text, ndim, self._world)
            except InputError:
                return read_csv(text, ndim + 1, self._world)

    def on(self, shape: Shape, geometry: Geometry | None) -> list[Place]:
        """Each place on a grid of this shape, converted to the grid's reference system."""
        grid = ArrayGrid("the grid", np.broadcast_to(True, shape))
        grid.geometry = geometry
        points = read_points(self.files[0], grid, self._world)
        for note in points.notes:
            notify(note)
        given = points.coordinates
        cells = geometry.cell(given) if geometry and points.in_world else given.astype(np.int64)
        names = [label.decode() or None for label in self._listing(len(shape)).labels]
        is_numbered = all(name and name.isdecimal() for name in names)
        return [
            Place(
                cell[None],
                tuple((point if points.in_world else cell).tolist()),
                points.in_world,
                name,
                int(str(name)) if is_numbered else None,
                where,
            )
            for cell, point, name, where in zip(cells, given, names, points.places, strict=True)
        ]


def read_places(path: str | os.PathLike[str], *, name: str | None = None, world: bool = False) -> Places:
    """The points, lines and polygons of a file.

    `name` is the column that names them: by default `label`, or else `name`. `world` says that a CSV which
    does not itself say so holds points of the world, not cells.
    """
    return Places(Path(path), world)
