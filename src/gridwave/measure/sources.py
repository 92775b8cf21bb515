"""Where a wave starts, and the label and name that each source gives it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, notify
from gridwave.formats import text
from gridwave.formats.labels import as_marks
from gridwave.formats.lazy import Box, LazyGrid, Shape, sides, whole
from gridwave.formats.places import Place, Places
from gridwave.formats.raster import Raster
from gridwave.formats.views import array_of, as_lazy
from gridwave.grid.arrays import Mask, flat_indices, is_mask
from gridwave.grid.options import as_integer
from gridwave.measure.places import Located, Point, locate, places_of
from gridwave.measure.plan import Plan
from gridwave.methods.seeds import of_cells


@dataclass(frozen=True)
class Face:
    """The cells whose coordinate on `axis` is the "first" or the "last". As a source, it has one label."""

    axis: int
    side: Literal["first", "last"]

    def __post_init__(self) -> None:
        as_integer(self.axis, "axis", 0)
        if self.side not in ("first", "last"):
            raise InputError(f"side must be 'first' or 'last', found {self.side!r}")

    def box(self, shape: Shape) -> Box:
        """The slices that cut it from a grid of this shape."""
        if self.axis >= len(shape):
            raise InputError(
                f"the face {self}: a grid of {sides(shape)} has the axes 0 to {len(shape) - 1}, "
                f"found {self.axis}"
            )
        index = 0 if self.side == "first" else shape[self.axis] - 1
        return (*whole(shape[: self.axis]), slice(index, index + 1), *whole(shape[self.axis + 1 :]))

    def __str__(self) -> str:
        return f"{self.axis}:{self.side}"


def listed(
    plan: Plan,
    sources: Any,  # noqa: ANN401
    is_labelled: bool,
    snap: float | None,
    skip_outside: bool,
) -> "Sources | None":
    """None for one plain array of booleans or of coordinates, which needs no more than its cells."""
    is_plain = not (isinstance(sources, _KINDS) or _is_several(sources, plan.shape))
    if is_plain and ((snap is None and not skip_outside) or is_mask(sources)):
        return None
    found = Sources(plan, sources, snap, skip_outside)
    if is_labelled and found.clash:
        raise InputError(found.clash)
    return found


_KINDS = (Raster, Face, Point, Places, str)


def _is_several(sources: object, shape: Shape) -> bool:
    if not isinstance(sources, list | tuple) or isinstance(sources, Raster):
        return False
    return any(
        isinstance(item, _KINDS) or (getattr(item, "shape", None) == shape and is_mask(item))
        for item in sources
    )


class Sources:
    """A point, line or polygon, a face and a mask are each one source.

    A source that states a number has that label. The others count from 1 in the order given. The parts of
    one feature share a label, and so do the places of one file that are labelled with the same name.
    """

    def __init__(self, plan: Plan, given: Any, snap: float | None, skip_outside: bool) -> None:  # noqa: ANN401
        self.shape, self._has_clearance = plan.shape, plan.clearance is not None
        self.faces: list[tuple[Face, int]] = []
        self.grids: list[tuple[LazyGrid, int | None]] = []  # A grid of labels has None.
        self.names: dict[int, str] = {}
        self.clash: str | None = None  # why the labels cannot tell the sources apart
        self._owners: dict[int, tuple[int, str]] = {}  # of each label: its argument, and a message's words
        self._count = 0

        places: list[Place] = []
        labels: list[int] = []
        for argument, item in enumerate(given if _is_several(given, self.shape) else [given]):
            if isinstance(item, Face):
                item.box(self.shape)
                self.faces.append((item, self._claim(None, argument, f"the face {item}")))
            elif isinstance(item, Raster) or is_mask(item):
                self._add_grid(plan, item, argument)
            else:
                found = places_of(plan, item)
                places += found
                labels += self._label_places(found, argument)
        self._of_grids = list(self._owners.keys() - set(labels))
        located = locate(plan, places, "source", snap, skip_outside)
        self.places = [
            (found, label) for found, label in zip(located, labels, strict=True) if len(found.cells)
        ]
        if places and not (self.places or self.faces or self.grids):
            raise InputError("no source lies on the grid")
        cells, their_labels = self.place_cells()
        # `open_seeds` adds the faces and the grids.
        self._seeds = flat_indices(cells, self.shape), their_labels

    @property
    def labels(self) -> NDArray[Any]:
        """Those of all the sources."""
        return np.array(list(self._owners), np.int32 if max(self._owners, default=0) < 2**31 else np.int64)

    def _claim(self, stated: int | None, argument: int, words: str) -> int:
        self._count += stated is None
        label = stated or self._count
        owner, other = self._owners.setdefault(label, (argument, words))
        if owner != argument:
            self.clash = self.clash or (
                f"{words} and {other} both have the label {label}: give every source a number of its own, "
                "or give none a number"
            )
        return label

    def _label_places(self, places: list[Place], argument: int) -> Iterator[int]:
        shared: dict[str, int] = {}
        for place in places:
            key = place.identity
            label = shared.get(key) or self._claim(
                place.label, argument, str(Located(place, "source", place.cells))
            )
            if key:
                shared[key] = label
            if place.name is not None:
                self.names[label] = place.name
            yield label

    def _add_grid(self, plan: Plan, item: object, argument: int) -> None:
        grid, stated = as_marks(item) if isinstance(item, Raster) else (as_lazy(item, "sources"), None)
        plan.check_beside(grid, item.geometry if isinstance(item, Raster) else None)
        if stated is None:
            self.grids.append((grid, self._claim(None, argument, f"the mask {grid.name}")))
        else:
            self.grids.append((grid, None))
            for label in stated:
                self._claim(label, argument, f"seed {label} of {grid.name}")

    def place_cells(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The coordinates of all the places' cells, and the label of each."""
        cells = [np.empty((0, len(self.shape)), np.int64), *(found.cells for found, _ in self.places)]
        labels = np.array([label for _, label in self.places], np.int64)
        return np.concatenate(cells), np.repeat(labels, [len(part) for part in cells[1:]])

    def open_seeds(self, passable: Mask) -> tuple[NDArray[np.int64], NDArray[Any]]:
        """The passable cells of all sources, flat, and the label of each. A cell may repeat."""
        parts = [self._seeds]
        for face, label in self.faces:
            ranges = [np.arange(part.start, part.stop) for part in face.box(self.shape)]
            cells = np.ravel_multi_index(np.ix_(*ranges), self.shape).ravel()
            parts.append((cells, np.full(len(cells), label)))
        for grid, own in self.grids:
            values = np.ma.filled(array_of(grid), 0).reshape(-1)
            cells = np.flatnonzero(values)
            parts.append((cells, values[cells] if own is None else np.full(len(cells), own)))
        cells = np.concatenate([part for part, _ in parts], dtype=np.int64)
        labels = np.concatenate([part for _, part in parts], dtype=self.labels.dtype, casting="unsafe")
        is_open = passable.reshape(-1)[cells]
        self._seeds = cells[is_open], labels[is_open]
        if lost := np.setdiff1d(self._of_grids, self._seeds[1]).tolist():
            owners = text.listed([self._owners[label][1] for label in lost], 20)
            near = " or within `clearance` of a wall" * self._has_clearance
            notify(f"no wave starts from {owners}, whose cells are all blocked{near}")
        return self._seeds

    def note_losers(self, labels_at: Callable[[NDArray[np.int64]], NDArray[Any]] | None = None) -> None:
        """Name each source that wins no cell. `labels_at` gives the labels that a wave left on flat cells.

        A source that loses its own cells loses all, so those are enough to look at. Without a wave, a cell
        goes to the least label that starts in it.
        """
        if len(self._owners) < 2 or self.clash:
            return
        cells, labels = self._seeds
        if labels_at is None:
            labels_at = of_cells(cells, labels).labels_at
        winners = labels_at(cells)
        for label in np.setdiff1d(labels, winners).tolist():
            winner = self._owners[int(winners[labels == label][0])][1]
            notify(
                f"{self._owners[label][1]} has no catchment: it shares its cell, or is tied, with {winner}"
            )
