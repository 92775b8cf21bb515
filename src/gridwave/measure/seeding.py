"""The `sources` or `labels` of a call, as the seeds of a wave in memory.

Plain arrays do not wait for the import of the code for places and files.
"""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave.formats.raster import Raster
from gridwave.grid.arrays import as_coordinates, as_labels, flat_indices, is_mask, is_one_cell, source_cells
from gridwave.measure.plan import Plan
from gridwave.methods.seeds import Seeds, of_cells, of_one_label

if TYPE_CHECKING:
    from gridwave.measure.sources import Sources

_ONE = np.ones(1, np.int32)


class Seeding(NamedTuple):
    seeds: Seeds
    labels: NDArray[Any]  # those of all the sources, whether or not they start a wave; they may repeat
    sources: "Sources | None" = None  # None for plain arrays, which have no names to account for


def of_sources(
    plan: Plan,
    sources: Any,  # noqa: ANN401
    is_labelled: bool = False,
    snap: float | None = None,
    skip_outside: bool = False,
) -> Seeding:
    """A mask has label 1. Row k of an array of cells has label k + 1, and must be passable."""
    passable = plan.mask
    if is_one_cell(sources) and snap is None and not skip_outside:
        return Seeding(of_one_label(np.array([plan.open_cell(sources, "source")], np.int64)), _ONE)
    found = None
    if type(sources) is not np.ndarray or snap is not None or skip_outside:
        from gridwave.measure.sources import listed

        found = listed(plan, sources, is_labelled, snap, skip_outside)
    if found is not None:
        cells, labels = found.open_seeds(passable)
        if is_labelled:
            return Seeding(of_cells(cells, labels), found.labels, found)
        found.note_losers()
        return Seeding(of_one_label(cells), _ONE)
    if is_mask(sources):
        return Seeding(of_one_label(source_cells(sources, passable)), _ONE)
    cells = flat_indices(as_coordinates(sources, plan.shape), plan.shape)
    plan.check_open(cells, "source")
    if not is_labelled or len(cells) == 1:
        return Seeding(of_one_label(cells), _ONE)
    labels = np.arange(1, len(cells) + 1, dtype=np.int32 if len(cells) < 2**31 else np.int64)
    return Seeding(of_cells(cells, labels), labels)


def label_array(plan: Plan, labels: Any) -> NDArray[Any]:  # noqa: ANN401
    """`labels` as integers in the grid's shape."""
    if isinstance(labels, Raster):
        from gridwave.formats.labels import label_grid
        from gridwave.formats.views import array_of

        grid = label_grid(labels, "labels")
        plan.check_beside(grid, labels.geometry)
        labels = array_of(grid)
    return as_labels(labels, plan.shape)


def of_labels(plan: Plan, values: NDArray[Any]) -> Seeding:
    """The nonzero cells of an array of labels, of which the blocked ones are ignored."""
    cells = np.flatnonzero(values != 0)
    labels, is_open = values.flat[cells], plan.mask.reshape(-1)[cells]
    return Seeding(of_cells(cells[is_open], labels[is_open]), labels)
