"""`gridwave distance` in blocks, for grids that need not fit in memory."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NamedTuple

import numpy as np

from gridwave.errors import InputError, require_extra
from gridwave.formats.lazy import ArrayGrid, LazyGrid
from gridwave.formats.table import is_zarr
from gridwave.formats.unpacked import UnpackedMask
from gridwave.measure.cells import check_open
from gridwave.measure.fields import open_inputs
from gridwave.measure.request import Request, Sources, Terminal, for_each_axis, refuse
from gridwave.measure.saving import save_field
from gridwave.measure.summary import Reach, Summary, add_reach, grid_summary


class Machines(NamedTuple):
    """How the work is divided, and who does it."""

    chunks: tuple[int, ...] | None
    scheduler: str | None
    workers: int | None


def wants_blocks(request: Request, machines: Machines) -> bool:
    asked = machines.chunks is not None or machines.scheduler is not None
    return asked or any(map(is_zarr, (request.grid, *request.outputs)))


def measure_in_blocks(request: Request, sources: Sources, machines: Machines, terminal: Terminal) -> Summary:
    _refuse_unsupported(request, sources, machines)
    require_extra("dask", "working in blocks", "dask", "zarr")
    from gridwave.blocks.runners import connect
    from gridwave.blocks.solver import solve
    from gridwave.blocks.sources import Face, Several

    inputs = open_inputs(request, sources, terminal)
    moves = request.moves(inputs.shape)
    chunks = machines.chunks and for_each_axis(machines.chunks, inputs.shape, "--chunks")
    with ExitStack() as stack:
        client = None if machines.scheduler is None else stack.enter_context(connect(machines.scheduler))
        store = stack.enter_context(_store(request.outputs))

        def prepared(mask: LazyGrid) -> LazyGrid:
            """A cluster's workers cannot see a scratch file, so each decodes what it needs."""
            if client is not None or not mask.is_compressed:
                return mask
            scratch = stack.enter_context(TemporaryFile(dir=store.parent))
            with terminal.stage(f"Unpacking {mask.name}") as progress:
                return UnpackedMask(mask, scratch, progress)

        ruled, source_mask = inputs.passable(), inputs.source_mask()
        for cell in sources.cells:
            check_open(cell, ruled, ruled.words, "source")
        passable = prepared(ruled)
        if not sources.cells and not any(cells.any() for _, cells in passable.parts()):
            raise ruled.nothing_passable()
        starts = [
            np.array(sources.cells, np.int64).reshape(-1, passable.ndim),
            *(Face(axis, index) for axis, index in sources.planes(inputs.shape)),
            *([prepared(source_mask)] if source_mask else []),
        ]
        with terminal.stage("Measuring in blocks") as progress:
            outcome = solve(
                passable,
                Several(starts),
                store,
                chunks=chunks,
                client=client,
                workers=machines.workers,
                progress=progress,
                **moves,
            )
        if outcome.resumed:
            terminal.note(f"{store}: went on from what an earlier run had stored")
        copies = [path for path in request.outputs if path != store]
        save_field(
            copies, ArrayGrid(str(store), outcome.field), passable, "steps", outcome.farthest, terminal
        )
    summary = grid_summary(inputs.shape, ruled.words, outcome.passable)
    add_reach(summary, Reach(outcome.reached, outcome.farthest, outcome.farthest_cell), "steps")
    return summary


def _refuse_unsupported(request: Request, sources: Sources, machines: Machines) -> None:
    refuse(
        {"--spacing": request.spacing, "--cost": request.cost, "--labels": sources.labels},
        "needs a run in memory. With Zarr, --chunks or --scheduler the run is in blocks, "
        "which count steps only",
    )
    if sum(map(is_zarr, request.outputs)) > 1:
        raise InputError("give at most one Zarr output")
    if machines.scheduler is not None:
        refuse(
            {"--workers": machines.workers}, "counts this machine's threads, and does not go with --scheduler"
        )
        if not request.outputs:
            raise InputError("--scheduler needs an output, in a folder that every worker sees: -o field.zarr")


@contextmanager
def _store(outputs: tuple[Path, ...]) -> Iterator[Path]:
    """Where the blocks are kept: in the Zarr output, else beside the first output until that is written."""
    if zarr := next(filter(is_zarr, outputs), None):
        yield zarr
    elif outputs:
        store = outputs[0].with_name(f"{outputs[0].name}.unfinished.zarr")
        yield store
        shutil.rmtree(store)  # after an error it stays, for the same command to resume
    else:
        with TemporaryDirectory(prefix="gridwave-") as folder:
            yield Path(folder, "field.zarr")
