"""`Map.spread` in blocks, whose field lies in a Zarr store."""

import os
import weakref
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import numpy as np

from gridwave.blocks import sources as in_blocks
from gridwave.blocks.output import OtherFieldError, Output
from gridwave.blocks.runners import connect
from gridwave.blocks.solver import Outcome, Travel, solve
from gridwave.blocks.temporary import temporary_store
from gridwave.errors import InputError, MethodError, notify
from gridwave.formats.lazy import LazyGrid
from gridwave.formats.unpacked import UnpackedCosts, UnpackedMask
from gridwave.grid.options import Progress
from gridwave.grid.route import Route
from gridwave.measure.field import Field, field_of
from gridwave.measure.outputs import DRAFT
from gridwave.measure.plan import Plan
from gridwave.measure.sources import listed


class StoredWave:
    def __init__(self, outcome: Outcome) -> None:
        self.times = outcome.field

    @property
    def labels(self) -> Any:  # noqa: ANN401
        raise MethodError("a field in blocks has no labels")

    def way_back(self, cell: int) -> Route:
        raise MethodError("a field in blocks has no routes: ask a Map in memory")


def spread(
    plan: Plan,
    sources: Any,  # noqa: ANN401
    store: Any,  # noqa: ANN401
    client: Any,  # noqa: ANN401
    snap: float | None,
    skip_outside: bool,
    progress: Progress | None,
    **options: Any,  # noqa: ANN401
) -> Field:
    """Without a `store`, the blocks are kept in a temporary folder for as long as the Field lives."""
    found = listed(plan, sources, False, snap, skip_outside)
    if found is not None:
        found.note_losers()
    if plan.layers is not None and not (found and found.places):
        plan.layers.check_something_passable()
    if client is not None and store is None:
        raise InputError("a cluster needs an output, in a folder that every worker sees, such as field.zarr")
    with ExitStack() as lasting, ExitStack() as stack:
        place = lasting.enter_context(temporary_store()) if store is None else store
        is_folder = isinstance(place, os.PathLike) or (isinstance(place, str) and "://" not in place)
        if isinstance(client, str):
            client = stack.enter_context(connect(client))
        scratch = Path(place).parent if is_folder and client is None else None

        def unpacked(grid: Any, kind: type[UnpackedMask | UnpackedCosts]) -> Any:  # noqa: ANN401
            """Decode a grid once that has no chunks. A cluster's workers cannot see a scratch file."""
            if scratch is None or not isinstance(grid, LazyGrid) or not grid.is_compressed or grid.chunks:
                return grid
            return kind(grid, stack.enter_context(TemporaryFile(dir=scratch)))

        if found is not None:
            faces = [
                in_blocks.Face(face.axis, face.box(plan.shape)[face.axis].start) for face, _ in found.faces
            ]
            masks = [unpacked(grid, UnpackedMask) for grid in found.masks()]
            sources = in_blocks.Several([found.place_cells()[0], *faces, *masks])
        cost = unpacked(plan.grids.get("cost"), UnpackedCosts)
        outcome = _solve(
            unpacked(plan.grids["passable"], UnpackedMask),
            sources,
            place,
            replaces=is_folder and Path(place).name.endswith(DRAFT),
            travel=None if plan.steps else Travel(cost, plan.spacing, plan.sizing),
            geometry=plan.geometry,
            client=client,
            progress=progress,
            note=notify,
            **plan.moves,
            **options,
        )
        field = field_of(
            plan, StoredWave(outcome), False, found.labels if found else np.ones(1, np.int32), found
        )
        weakref.finalize(outcome.field.store, lasting.pop_all().close)
    field._store = Path(place) if is_folder else None
    field.summary = {
        "passable": outcome.passable,
        "reached": outcome.reached,
        "farthest": outcome.farthest if outcome.reached else None,
        "farthest_cell": outcome.farthest_cell,
    }
    return field


def _solve(passable: object, sources: object, place: Any, replaces: bool, **options: Any) -> Outcome:  # noqa: ANN401
    try:
        outcome = solve(passable, sources, place, **options)
    except OtherFieldError:
        if not replaces:
            raise
        notify(f"{place}: an earlier run left it for another question, so it is replaced")
        Output(place).remove()
        outcome = solve(passable, sources, place, **options)
    if outcome.resumed and isinstance(sources, in_blocks.Several):
        notify(f"{place}: went on from what an earlier run had stored")
    return outcome
