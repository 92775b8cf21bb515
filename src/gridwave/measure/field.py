"""What a wave leaves."""

import math
import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.errors import InputError, require_extra
from gridwave.formats.lazy import LazyGrid, cell_in, corner_of
from gridwave.formats.raster import Raster
from gridwave.formats.views import as_lazy
from gridwave.grid.arrays import as_cell, flat_index
from gridwave.grid.options import Progress, as_bound
from gridwave.grid.route import Route, backwards
from gridwave.measure.directions import check_degrees, in_degrees
from gridwave.measure.places import Point, is_places, locate, open_cells, places_of
from gridwave.measure.plan import Plan
from gridwave.measure.sources import Face, Sources
from gridwave.measure.tables import Table, is_reached, or_infinity, tabulate


class FieldData(Protocol):
    """What a wave has left in memory or in blocks, of which a Field is the public face."""

    @property
    def times(self) -> Any: ...  # noqa: ANN401

    @property
    def labels(self) -> Any: ...  # noqa: ANN401

    def directions(self) -> NDArray[Any]:
        """As `Field.directions`."""

    def way_back(self, cell: int, /) -> Route:
        """The route from a seed to a flat cell that was reached."""


class Field:
    """What a wave leaves: a time for each cell, whose wave it was, and the way back. `Map.spread` makes one.

    Its arrays are read-only, because its routes are traced on them. In blocks they are Zarr arrays.
    """

    _plan: Plan
    _data: FieldData
    _toward: bool
    _sources: Sources | None
    _labels: NDArray[Any]  # those of all the sources, which may repeat
    _limit: float
    _store: Path | None = None  # where blocks have written the times

    def __init__(self) -> None:
        raise TypeError("a Field comes from Map.spread")

    @property
    def times(self) -> Any:  # noqa: ANN401
        """The least time of each cell, and ``inf`` where it is blocked or not reached; or steps, and -1."""
        return _read_only(self._data.times)

    @property
    def labels(self) -> Any:  # noqa: ANN401
        """The label of the seed that arrives first: the smallest on a tie, and 0 where none arrives."""
        return _read_only(self._data.labels)

    @property
    def names(self) -> dict[int, str]:
        """The name of each label whose place has one."""
        return {} if self._sources is None else dict(self._sources.names)

    @cached_property
    def directions(self) -> NDArray[Any]:
        """The offset from each cell to the next of its way back, and 0 where there is none.

        Its shape is ``(*grid, ndim)``. It leads to the seed of the cell's label, in the cell's time.
        """
        directions: NDArray[Any] = _read_only(self._data.directions())
        return directions

    @cached_property
    def summary(self) -> dict[str, Any]:
        """How many cells are `passable` and `reached`, the `farthest` time, and the first `farthest_cell`.

        The last two are None if no cell is reached.
        """
        reached, farthest, cell = 0, -1, None
        for box, part in as_lazy(self.times, "times").parts():
            part = np.where(is_reached(part), part, -1)
            reached += int(np.count_nonzero(part >= 0))
            if (most := part.max().item()) > farthest:
                farthest, cell = most, cell_in(corner_of(box), part)
        return {
            "passable": int(np.count_nonzero(self._plan.mask)),
            "reached": reached,
            "farthest": farthest if reached else None,
            "farthest_cell": cell,
        }

    def route(self, cell: ArrayLike | Point) -> Route | None:
        """The way from the seed of a cell's label to that cell, or with `toward` from the cell to the seed.

        None if the cell was not reached. Of several places, the one that is reached first counts. It takes
        time in proportion to the way's length, and to the ground of zero cost that must be searched. Of ways
        that tie it takes the fewest steps, unless thousands of cells of positive cost lie on them; it then
        takes the quickest to find.
        """
        plan = self._plan
        if is_places(cell):
            located = locate(plan, places_of(plan, cell), "goal")
            cells = np.concatenate([found.cells for found in located])
            cell = cells[or_infinity(self._data.times[*cells.T]).argmin()]
        at = as_cell(cell, plan.shape, "cell")  # type: ignore[arg-type]
        if not 0 <= self._data.times[at] < math.inf:
            return None
        route = plan.measured(self._data.way_back(flat_index(at, plan.shape)))
        return backwards(route) if self._toward else route

    def table(self, weights: ArrayLike | Raster | None = None, bands: Iterable[float] = ()) -> Table:
        """A dict of columns, which pandas takes as it is, with a row for each label.

        The columns are `label`, `name`, `cells`, and the `mean` and `farthest` time of those cells. With
        `weights`, such as people, `weight` is their sum. For each band B, `within_B` is the weight, or else
        the number, of the cells that are reached within that time. The table's `totals` has the same sums
        over all labels, with `weight_blocked` and `weight_not_reached`, so that all the weights add up.
        With `within_labels`, the rows are the objects.
        """
        bands = self._bands(bands)
        if (objects := self._plan.objects) is not None:
            return tabulate(self._plan, self.times, objects.image, objects.labels, {}, weights, bands)
        return tabulate(
            self._plan, self.times, self.labels, np.unique(self._labels), self.names, weights, bands
        )

    def _bands(self, bands: Iterable[float]) -> list[float]:
        """In ascending order. One past the wave's limit would lack the cells between the two."""
        checked = sorted(as_bound(band, "`bands`") for band in bands)
        if checked and checked[-1] > self._limit:
            raise InputError(f"`bands` go up to {checked[-1]:g}, past the `limit` of {self._limit:g}")
        return checked

    def tortuosity(self, face: Face) -> float:
        """The mean length to the reached cells of a face, over the straight length from the opposite face.

        All sources must lie on the opposite face, and the Map must have a size or name its moves. It is
        ``inf`` if no way crosses the grid.
        """
        plan, times = self._plan, as_lazy(self.times, "times")
        lengths = times[box := face.box(plan.shape)]
        opposite = Face(face.axis, "first" if face.side == "last" else "last")
        if plan.steps or plan.is_timed:
            reason = "it is a ratio of lengths, and the field holds " + ("steps" if plan.steps else "times")
        elif plan.is_listed:
            reason = "it is a ratio of lengths, and listed `moves` have none"
        elif plan.is_plain_board:
            reason = "a board's face moves overstate lengths: give the Map `spacing`, or name its moves"
        elif self._limit < math.inf and not is_reached(lengths)[open_cells(plan)[box]].all():
            reason = f"`limit` may have cut off the longer ways to the face {face}"
        elif plan.periodic[face.axis]:
            reason = f"axis {face.axis} is periodic"
        elif plan.shape[face.axis] < 2:
            reason = f"axis {face.axis} is one cell long"
        elif _zeros(times) > np.count_nonzero(times[opposite.box(plan.shape)] == 0):
            reason = f"not all sources lie on the face {opposite}"
        elif (reached := lengths[is_reached(lengths)]).size:
            return float(reached.mean(dtype=np.float64)) / plan.ruler.across(face.axis)
        else:
            return math.inf
        raise InputError(f"there is no tortuosity, since {reason}")

    def write(
        self,
        path: str | os.PathLike[str],
        what: Literal["times", "labels", "directions", "isochrones"] = "times",
        *,
        bands: Iterable[float] = (),
        progress: Progress | None = None,
    ) -> None:
        """Write a part of the field in place over the Map, in the format that the name gives.

        A plane's directions are degrees anticlockwise from east, as GRASS's ``r.path`` reads them: east is
        360, and a seed is 0. Isochrones are the polygons within each band, in GeoPackage or GeoJSON.
        """
        from gridwave.formats.saving import drafts, is_plain_zarr

        plan, target = self._plan, Path(path)
        if what == "isochrones":
            limits = self._bands(bands)
            with drafts() as files:
                files.isochrones(target, as_lazy(self.times, "times"), plan.geometry, limits, plan.unit)
        elif what == "labels":
            self._write_grid(target, self.labels, 0, int(self._labels.max(initial=0)), progress)
        elif what == "directions":
            check_degrees(plan)
            degrees = in_degrees(self.directions, is_reached(self.times), plan.geometry)
            self._write_grid(target, degrees, -1, 360, progress)
        elif what != "times":
            raise InputError(f"what must be 'times', 'labels', 'directions' or 'isochrones', found {what!r}")
        elif self._store is not None and self._store.resolve() == target.resolve():
            pass  # Blocks have written it there already.
        elif is_plain_zarr(target):
            require_extra("dask", "writing a field as Zarr", "zarr", "locket")
            from gridwave.measure import stored

            stored.write(self, target, progress)
        else:
            nodata = -1 if plan.steps else math.inf
            self._write_grid(target, self.times, nodata, self.summary["farthest"] or 0, progress)

    def _write_grid(
        self, path: Path, values: object, nodata: float, largest: float, progress: Progress | None
    ) -> None:
        from gridwave.formats.kind import Layer
        from gridwave.formats.saving import drafts

        plan = self._plan
        layer = Layer(
            as_lazy(values, "the field"),
            plan.geometry,
            nodata=nodata,
            largest=largest,
            passable=open_cells(plan) if plan.floor is None else as_lazy(plan.floor, "passable"),
            spacing=plan.ruler.sides,
            tiled=not isinstance(values, np.ndarray) and plan.geometry is not None,
        )
        with drafts() as files:
            files.field(path, layer, progress)


def field_of(
    plan: Plan, data: FieldData, toward: bool, limit: float, labels: NDArray[Any], sources: Sources | None
) -> Field:
    field = object.__new__(Field)
    vars(field).update(_plan=plan, _data=data, _toward=toward, _limit=limit, _labels=labels, _sources=sources)
    return field


def _zeros(grid: LazyGrid) -> int:
    return sum(int(np.count_nonzero(part == 0)) for _, part in grid.parts())


def _read_only(array: Any) -> Any:  # noqa: ANN401
    if isinstance(array, np.ndarray):
        array = array.view()
        array.flags.writeable = False
    return array
