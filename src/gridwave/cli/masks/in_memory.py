"""The wave of `gridwave distance`, with the whole grid in memory."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

import gridwave
from gridwave.cli.masks.loading import footprint, load, load_labels, load_terrain
from gridwave.cli.masks.question import Answer, Question, Reach
from gridwave.cli.masks.request import first_given
from gridwave.cli.masks.summary import counted
from gridwave.formats.lazy import ArrayGrid, sides
from gridwave.formats.memory import require_memory
from gridwave.grid.arrays import Mask
from gridwave.grid.options import as_bound, as_workers
from gridwave.measure.map import borrowing
from gridwave.measure.times import FLOAT64, fill_times
from gridwave.methods.seeds import of_sources
from gridwave.methods.terrain import Terrain

# Bytes a cell, beside the inputs: the field with the wave's own state, and what labels add.
_STEPS, _TIMES, _ANY_ANGLE, _LABELS = 5, 10, 16, 12
_LISTED = 5


def measure(question: Question, wants_labels: bool) -> Answer:
    inputs = question.inputs
    _require_memory(question, wants_labels)
    terrain, passable_cells, rule, floor = load_terrain(inputs, question.scale, question.sources.places)
    starts: NDArray[Any]
    if inputs.labels is not None:
        starts = load_labels(inputs, inputs.labels)
        _note_lost_labels(question, starts, terrain.passable)
        starts = starts if wants_labels else starts != 0
    elif wants_labels:
        starts = _seeds(question)
        _note_lost_labels(question, starts, terrain.passable)
    else:
        starts = _starts(question)
    spread = _count_steps if question.counts_steps else _take_times
    distances, labels = spread(question, terrain, starts, wants_labels)
    return Answer(
        rule,
        passable_cells,
        ArrayGrid(inputs.grid.name, floor),
        ArrayGrid("field", distances),
        reach_of(distances),
        None if labels is None else ArrayGrid("labels", labels),
        0 if labels is None else int(labels.max()),
    )


def _note_lost_labels(question: Question, seeds: NDArray[Any], passable: Mask) -> None:
    is_seed = seeds != 0
    labels, is_open = seeds[is_seed], passable[is_seed]
    if is_open.all() or not (lost := np.setdiff1d(labels[~is_open], labels[is_open]).tolist()):
        return
    shown = ", ".join(map(str, lost[:_LISTED])) + ", ..." * (len(lost) > _LISTED)
    near = "" if question.inputs.request.clearance is None else " or within --clearance of a wall"
    question.inputs.terminal.note(
        f"no wave starts for {counted(len(lost), 'label')} ({shown}), whose seeds are all blocked{near}"
    )


def _count_steps(
    question: Question, terrain: Terrain, starts: NDArray[Any], is_labels: bool
) -> tuple[NDArray[Any], NDArray[Any] | None]:
    request, stage = question.inputs.request, question.inputs.terminal.stage
    options = {
        **request.moves(terrain.passable.shape),
        "limit": request.limit,
        "workers": question.machines.workers,
    }
    with stage("Measuring") as progress:
        steps = gridwave.distance(
            terrain.passable, starts != 0 if is_labels else starts, progress=progress, **options
        )
    if not is_labels:
        return steps, None
    with stage("Labelling") as progress:
        return steps, gridwave.nearest(terrain.passable, starts, progress=progress, **options)


def _take_times(
    question: Question, terrain: Terrain, starts: NDArray[Any], is_labels: bool
) -> tuple[NDArray[Any], NDArray[Any] | None]:
    request = question.inputs.request
    limit, workers = as_bound(request.limit, "limit"), as_workers(question.machines.workers)
    with question.inputs.terminal.stage("Measuring") as progress:
        if is_labels:
            field = borrowing(terrain).spread(
                labels=starts, toward=request.toward, limit=limit, workers=workers, progress=progress
            )
            return field.times, field.labels
        way, seeds = (
            terrain.reversed() if request.toward else terrain,
            of_sources(terrain, starts, numbered=False),
        )
        return fill_times(way, seeds, limit=limit, dtype=FLOAT64, workers=workers, progress=progress), None


def _starts(question: Question) -> Mask | NDArray[np.int64]:
    inputs, sources = question.inputs, question.sources
    if not inputs.source_masks and not sources.faces:
        return sources.cells()
    mask = np.zeros(inputs.shape, bool)
    for marks in inputs.source_masks:
        mask |= load(inputs, marks)
    mask[*sources.cells().T] = True
    for face, _ in sources.faces:
        mask[face.box(inputs.shape)] = True
    return mask


def _seeds(question: Question) -> NDArray[Any]:
    """The sources as a grid of labels. Where several share a cell, the least label wins, as on any tie."""
    inputs, sources = question.inputs, question.sources
    seeds = np.zeros(inputs.shape, np.int32 if sources.largest_label() < 2**31 else np.int64)
    parts: list[tuple[Any, int]] = [
        *zip((place.cell for place in sources.places), sources.labels, strict=True)
    ]
    parts += [(face.box(inputs.shape), label) for face, label in sources.faces]
    parts += zip((load(inputs, marks) for marks in inputs.source_masks), sources.mask_labels, strict=True)
    for where, label in sorted(parts, key=lambda part: -part[1]):
        seeds[where] = label
    return seeds


def _require_memory(question: Question, wants_labels: bool) -> None:
    inputs, sources = question.inputs, question.sources
    each = footprint(inputs) + (_STEPS if question.counts_steps else _TIMES)
    each += _ANY_ANGLE * inputs.request.any_angle + _LABELS * wants_labels
    each += (
        len(inputs.source_masks)
        + bool(sources.faces)
        + (inputs.labels.dtype.itemsize if inputs.labels else 0)
    )
    flag = first_given(question.beyond_blocks())
    way = f"Without {flag} it can work in blocks" if flag else "To work in blocks"
    side = 1024 if len(inputs.shape) < 3 else 128
    require_memory(
        inputs.grid.size * each,
        f"{inputs.grid.name}: measuring {sides(inputs.shape)} cells",
        f". {way}: write to Zarr, as in -o field.zarr, or give --chunks {side}",
    )


def reach_of(distances: NDArray[Any]) -> Reach:
    """Of a field of steps or of times."""
    cells, largest, farthest = 0, -1, None
    for box, part in ArrayGrid("field", distances).parts():
        if part.dtype.kind == "f":
            part = np.where(np.isfinite(part), part, -1)
        cells += int(np.count_nonzero(part >= 0))
        index = np.unravel_index(part.argmax(), part.shape)
        if part[index] > largest:
            largest, farthest = (
                part[index].item(),
                tuple(a.start + int(x) for a, x in zip(box, index, strict=True)),
            )
    return Reach(cells, largest, farthest)
