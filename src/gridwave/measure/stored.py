"""Fields that lie in a Zarr store: `Map.spread` in blocks, and `Field.write` to a plain array."""

import os
import weakref
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gridwave.blocks import solver
from gridwave.blocks.output import OtherFieldError, Output
from gridwave.blocks.question import Question
from gridwave.blocks.record import Summary
from gridwave.blocks.runners import connect
from gridwave.blocks.temporary import temporary_store
from gridwave.errors import InputError, MethodError, notify
from gridwave.formats.lazy import LazyGrid
from gridwave.formats.unpacked import UnpackedMask, UnpackedNumbers
from gridwave.grid.options import Progress
from gridwave.grid.route import Route
from gridwave.measure import questions
from gridwave.measure.field import Field, field_of
from gridwave.measure.outputs import DRAFT
from gridwave.measure.plan import Plan
from gridwave.measure.sources import listed
from gridwave.measure.tables import is_reached


class StoredField:
    def __init__(self, question: Question, outcome: solver.Outcome, labels: NDArray[Any]) -> None:
        self.question, self.outcome, self.times = question, outcome, outcome.field
        self.labels = _OneLabel(outcome.field, labels) if outcome.labels is None else outcome.labels

    def directions(self) -> Any:  # noqa: ANN401
        raise MethodError("a field in blocks has no directions: ask a Map in memory")

    def way_back(self, cell: int) -> Route:
        raise MethodError("a field in blocks has no routes: ask a Map in memory")


class _OneLabel:
    """The labels of a field whose sources all have the same one, which need no array of their own."""

    def __init__(self, times: Any, labels: NDArray[Any]) -> None:  # noqa: ANN401
        self._times, self._label = times, labels.max(initial=0)
        self.shape, self.chunks, self.dtype = times.shape, times.chunks, labels.dtype

    def __getitem__(self, key: object) -> Any:  # noqa: ANN401
        return is_reached(self._times[key]) * self._label

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self[...], dtype)


def spread(
    plan: Plan,
    sources: Any,  # noqa: ANN401
    labels: Any,  # noqa: ANN401
    snap: float | None,
    skip_outside: bool,
    wave: tuple[bool, float, np.dtype[Any]],
    store: Any,  # noqa: ANN401
    client: Any,  # noqa: ANN401
    **machines: Any,  # noqa: ANN401
) -> Field:
    """`wave` is toward, limit and dtype. With no `store`, a temporary one lasts as long as the Field."""
    found, all_labels = None, np.ones(1, np.int32)
    if sources is None:
        starts = questions.starts_of_labels(plan, labels)
        label_type = np.dtype(starts.grids[0][0].dtype)
    else:
        found = listed(plan, sources, labels is None, snap, skip_outside)
        if found is None:
            starts, stated = questions.starts_of_array(plan, sources)
        else:
            found.note_losers()
            starts, stated = questions.starts_of_list(found), found.labels
        all_labels = stated if labels is None else all_labels
        label_type = all_labels.dtype if len(all_labels) > 1 else None
    question = questions.question_of(plan, starts, label_type, *wave)
    if plan.layers is not None and not (found and found.places):
        plan.layers.check_something_passable()
    if client is not None and store is None:
        raise InputError("a cluster needs an output, in a folder that every worker sees, such as field.zarr")

    with ExitStack() as lasting, ExitStack() as stack:
        place = lasting.enter_context(temporary_store()) if store is None else store
        is_folder = isinstance(place, os.PathLike) or (isinstance(place, str) and "://" not in place)
        if isinstance(client, str):
            client = stack.enter_context(connect(client))
        # A cluster's workers cannot see a scratch file.
        quick = _unpacked(question, Path(place).parent, stack) if is_folder and client is None else question
        outcome = _solve(
            quick, place, is_folder and Path(place).name.endswith(DRAFT), client=client, **machines
        )
        weakref.finalize(outcome.field.store, lasting.pop_all().close)
    if outcome.resumed and found is not None:
        notify(f"{place}: went on from what an earlier run had stored")
    if sources is None:
        all_labels = outcome.source_labels.astype(label_type)
    field = field_of(plan, StoredField(question, outcome, all_labels), wave[0], wave[1], all_labels, found)
    field._store = Path(place) if is_folder else None
    summary = outcome.summary._asdict() | ({} if outcome.summary.reached else {"farthest": None})
    field.summary = {"passable": outcome.passable, **summary}
    return field


def write(field: Field, path: Path, progress: Progress | None) -> None:
    """Store a field as blocks would have, so that there is one kind of Zarr output and one rule for it."""
    wave: Any = field._data
    if isinstance(wave, StoredField):
        question = wave.question
    else:
        starts = questions.starts_of_seeds(field._plan, wave.seeds)
        label_type = wave.seeds.dtype if len(np.unique(field._labels)) > 1 else None
        question = questions.question_of(
            field._plan, starts, label_type, field._toward, wave.limit, wave.times.dtype
        )
    _, reached, farthest, cell = field.summary.values()
    grids = wave.times, None if question.label_type is None else wave.labels
    solver.store(question, path, grids, Summary(reached, farthest if reached else -1, cell), progress)


def _unpacked(question: Question, scratch: Path, stack: ExitStack) -> Question:
    """Each compressed grid that has no chunks is decoded once, into a file that `stack` closes."""

    def unpacked(grid: Any) -> Any:  # noqa: ANN401
        if not isinstance(grid, LazyGrid) or not grid.is_compressed or grid.chunks:
            return grid
        kind = UnpackedMask if grid.dtype.kind == "b" and not grid.is_masked else UnpackedNumbers
        return kind(grid, stack.enter_context(TemporaryFile(dir=scratch)))

    passable, cost, elevation = map(unpacked, question.layers)
    sources = question.sources._replace(grids=[(unpacked(grid), n) for grid, n in question.sources.grids])
    return question._replace(passable=passable, cost=cost, elevation=elevation, sources=sources)


def _solve(question: Question, place: object, is_draft: bool, **machines: Any) -> solver.Outcome:  # noqa: ANN401
    try:
        return solver.solve(question, place, **machines)
    except OtherFieldError:
        if not is_draft:
            raise
    notify(f"{place}: an earlier run left it for another question, so it is replaced")
    Output(place).remove()
    return solver.solve(question, place, **machines)
