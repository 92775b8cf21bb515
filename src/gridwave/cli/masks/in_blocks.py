"""The wave of `gridwave distance` in blocks, for grids that need not fit in memory."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Any

from gridwave.cli.masks.loading import blocked_by_values
from gridwave.cli.masks.places import check_open
from gridwave.cli.masks.question import Answer, Question, Reach
from gridwave.cli.masks.request import first_given, for_each_axis, refuse
from gridwave.cli.masks.stores import draft_store
from gridwave.errors import InputError, require_extra
from gridwave.formats.costs import OpenGrid, SharedGrid
from gridwave.formats.lazy import ArrayGrid, LazyGrid
from gridwave.formats.passable import PassableGrid
from gridwave.formats.quantities import as_costs
from gridwave.formats.table import is_zarr
from gridwave.formats.unpacked import UnpackedCosts, UnpackedMask

if TYPE_CHECKING:
    from gridwave.blocks.solver import Outcome

FEW_PLACES = 16  # are looked up at once. The survey finds any other that is blocked.


def is_wanted(question: Question) -> bool:
    """When they are asked for, and with Zarr in or out if they can do the work."""
    machines, request = question.machines, question.inputs.request
    if machines.chunks is None and machines.scheduler is None:
        return any(map(is_zarr, (request.grid, *request.outputs))) and not first_given(
            question.beyond_blocks()
        )
    refuse(question.beyond_blocks(), "needs the grid in memory, and does not go with --chunks or --scheduler")
    if machines.scheduler is not None:
        refuse(
            {"--workers": machines.workers}, "counts this machine's threads, and does not go with --scheduler"
        )
        if not request.outputs:
            raise InputError("--scheduler needs an output, in a folder that every worker sees: -o field.zarr")
    return True


@contextmanager
def measure(question: Question, store: Path | None) -> Iterator[Answer]:
    """The answer lasts as long as the context. Without a `store`, the blocks are kept in a draft."""
    require_extra("dask", "working in blocks", "dask", "zarr")
    from gridwave.blocks.inputs import BlockedSourceError
    from gridwave.blocks.runners import connect
    from gridwave.blocks.solver import Travel
    from gridwave.blocks.sources import Face, Several

    inputs, sources, machines = question.inputs, question.sources, question.machines
    chunks = machines.chunks and for_each_axis(machines.chunks, inputs.shape, "--chunks")
    ruled, rule = inputs.passable, inputs.passable.words + blocked_by_values(inputs)
    cost = None if inputs.cost is None else as_costs(inputs.cost)
    check_open(sources.places[:FEW_PLACES], OpenGrid(ruled, cost), rule)
    if not sources.places and not any(cells.any() for _, cells in ruled.parts()):
        raise ruled.nothing_passable()
    with ExitStack() as stack:
        client = None if machines.scheduler is None else stack.enter_context(connect(machines.scheduler))
        place = store or stack.enter_context(draft_store(inputs.request.outputs))
        passable, costs, marks = _quick_to_read(question, None if client else place.parent, stack)
        faces = (Face(face.axis, face.index(inputs.shape)) for face, _ in sources.faces)
        options = {
            "passable": passable,
            "sources": Several([sources.cells(), *faces, *marks]),
            "travel": None if question.counts_steps else Travel(costs, *question.scale),
            "chunks": chunks,
            "client": client,
        }
        try:
            outcome = _solve(question, place, is_draft=store is None, **options)
        except BlockedSourceError as error:
            check_open(
                [at for at in sources.places if at.cell == error.cell], OpenGrid(passable, costs), rule
            )
            raise
        reach = Reach(outcome.reached, outcome.farthest, outcome.farthest_cell)
        yield Answer(
            ruled.words,
            outcome.passable,
            OpenGrid(passable, costs),
            ArrayGrid(str(place), outcome.field),
            reach,
        )


def _solve(question: Question, place: Path, is_draft: bool, **options: Any) -> "Outcome":  # noqa: ANN401
    from gridwave.blocks.output import OtherFieldError, Output
    from gridwave.blocks.solver import solve

    inputs = question.inputs
    try:
        with inputs.terminal.stage("Measuring in blocks") as progress:
            outcome = solve(
                out=place,
                geometry=inputs.geometry,
                limit=inputs.request.limit,
                workers=question.machines.workers,
                progress=progress,
                note=inputs.terminal.note,
                **inputs.request.moves(inputs.shape),
                **options,
            )
    except OtherFieldError:
        if not is_draft:
            raise
        inputs.terminal.note(f"{place}: an earlier run left it for another question, so it is replaced")
        Output(place).remove()
        return _solve(question, place, False, **options)
    if outcome.resumed:
        inputs.terminal.note(f"{place}: went on from what an earlier run had stored")
    return outcome


def _quick_to_read(
    question: Question, scratch: Path | None, stack: ExitStack
) -> tuple[LazyGrid, LazyGrid | None, list[LazyGrid]]:
    """The mask, the costs and the marks of sources, each decoded no more often than need be.

    A cluster's workers cannot see a scratch file, so they get none, and each decodes what it needs.
    """
    inputs = question.inputs
    passable, cost = inputs.passable, inputs.cost
    if cost is inputs.grid:
        cost = SharedGrid(inputs.grid)
        passable = PassableGrid(cost, passable.rule)

    def unpacked(grid: LazyGrid, kind: type[UnpackedMask | UnpackedCosts]) -> LazyGrid:
        if scratch is None or not grid.is_compressed or grid.chunks:
            return grid
        with inputs.terminal.stage(f"Unpacking {grid.name}") as progress:
            return kind(grid, stack.enter_context(TemporaryFile(dir=scratch)), progress)

    return (
        unpacked(passable, UnpackedMask),
        cost and unpacked(as_costs(cost), UnpackedCosts),
        [unpacked(marks, UnpackedMask) for marks in inputs.source_masks],
    )
