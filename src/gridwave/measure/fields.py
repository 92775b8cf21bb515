"""`gridwave distance` in memory."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

import gridwave
from gridwave.formats.lazy import ArrayGrid, sides
from gridwave.formats.memory import require_memory
from gridwave.formats.saving import check_field_output
from gridwave.grid.arrays import Mask
from gridwave.measure.cells import check_inside, check_open
from gridwave.measure.inputs import Inputs
from gridwave.measure.request import Request, Sources, Terminal, refuse
from gridwave.measure.saving import save_field
from gridwave.measure.summary import Summary, add_reach, grid_summary, reach_of

# Bytes a cell for the mask, the field and the wave's own state.
_FOOTPRINT = {"steps": 6, "time": 11, "labels": 7}

_IN_BLOCKS = "write to Zarr, as in -o field.zarr, or give --chunks 128"


def measure_field(request: Request, sources: Sources, workers: int | None, terminal: Terminal) -> Summary:
    measure = "labels" if sources.labels else "time" if request.spacing or request.cost else "steps"
    if sources.labels:
        reason = "does not go with --labels, which finds the seed that is nearest in steps"
        refuse({"--spacing": request.spacing, "--cost": request.cost}, reason)
    inputs = open_inputs(request, sources, terminal)
    options = {**request.moves(inputs.shape), "workers": workers}
    spacing = request.spacings(inputs.shape)
    _require_memory(inputs, sources, measure)

    passable, rule = inputs.load_passable()
    lazy_passable = ArrayGrid(inputs.grid.name, passable)
    for cell in sources.cells:
        check_open(cell, lazy_passable, rule, "source")
    labels = inputs.load_labels() if sources.labels else None
    starts = _starts(inputs, sources) if labels is None else labels != 0
    cost = inputs.load_cost(passable)

    with terminal.stage("Measuring") as progress:
        if measure == "time":
            field = gridwave.travel_time(
                passable, starts, cost=cost, spacing=spacing, progress=progress, **options
            )
        else:
            field = gridwave.distance(passable, starts, progress=progress, **options)
    reach = reach_of(field)
    largest = reach.distance
    if labels is not None and request.outputs:
        del field, starts  # the steps were for the summary only
        with terminal.stage("Labelling") as progress:
            field = gridwave.nearest(passable, labels, progress=progress, **options)
        largest = int(field.max())

    save_field(request.outputs, ArrayGrid("field", field), lazy_passable, measure, largest, terminal)
    summary = grid_summary(inputs.shape, rule, int(np.count_nonzero(passable)))
    add_reach(summary, reach, measure)
    return summary


def open_inputs(request: Request, sources: Sources, terminal: Terminal) -> Inputs:
    """Open the files, and make every check of the sources and outputs that needs no cell."""
    inputs = Inputs(request, terminal, sources.mask, sources.labels)
    for path in request.outputs:
        check_field_output(path, inputs.shape, None)
    sources.planes(inputs.shape)
    for cell in sources.cells:
        check_inside(cell, inputs.shape, "source")
    return inputs


def _require_memory(inputs: Inputs, sources: Sources, measure: str) -> None:
    footprint = _FOOTPRINT[measure] + bool(sources.mask or sources.faces)
    footprint += inputs.cost_bytes()
    footprint += 2 * inputs.labels.dtype.itemsize if inputs.labels else 0
    way = (
        "To work in blocks"
        if measure == "steps"
        else "Steps, without --spacing, --cost or --labels, work in blocks"
    )
    work = f"{inputs.grid.name}: measuring {sides(inputs.shape)} cells"
    require_memory(inputs.grid.size * footprint, work, f". {way}: {_IN_BLOCKS}")


def _starts(inputs: Inputs, sources: Sources) -> Mask | NDArray[Any]:
    cells = np.array(sources.cells, np.int64).reshape(-1, len(inputs.shape))
    lazy_mask = inputs.source_mask()
    if lazy_mask is None and not sources.faces:
        return cells
    mask = np.zeros(inputs.shape, bool) if lazy_mask is None else inputs.load(lazy_mask)
    mask[*cells.T] = True
    for axis, index in sources.planes(inputs.shape):
        np.moveaxis(mask, axis, 0)[index] = True
    return mask
