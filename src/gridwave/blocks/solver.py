"""One run, from its arguments to a complete field."""

from __future__ import annotations  # zarr.Array takes no type argument in the oldest Zarr that we accept

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import zarr
from numpy.typing import ArrayLike, DTypeLike
from zarr.storage import MemoryStore

from gridwave.blocks.driver import Driver
from gridwave.blocks.inputs import Inputs, as_cost_grid, as_mask_grid, stored_chunks
from gridwave.blocks.layout import Layout, as_chunks, as_moves, choose_chunks
from gridwave.blocks.measures import Measure, TooFarError
from gridwave.blocks.output import Output, record_of
from gridwave.blocks.runners import Runner, as_runner
from gridwave.blocks.steps import as_steps
from gridwave.blocks.tasks import Run
from gridwave.blocks.times import as_times
from gridwave.blocks.work import Work
from gridwave.errors import InputError, StorageError
from gridwave.formats.text import Note
from gridwave.grid.arrays import Cell
from gridwave.grid.geometry import Geometry
from gridwave.grid.neighbourhood import Periodic
from gridwave.grid.options import Progress, check_progress

if TYPE_CHECKING:
    from distributed import Client

ATTEMPTS = 3  # a second is needed only after a task has written late


@dataclass(frozen=True)
class Travel:
    """What makes a field one of travel times, and not of steps."""

    cost: object = None
    spacing: ArrayLike | None = None
    geometry: Geometry | None = None


@dataclass(frozen=True)
class Outcome:
    field: zarr.Array[Any]
    passable: int  # cells
    reached: int  # cells
    farthest: float  # or -1 if nothing is reached
    farthest_cell: Cell | None  # the first in C order
    blocks: int  # in the grid
    visits: int  # how often this call spread the wave through a block
    resumed: bool  # whether the field was there before, finished or not


def solve(
    passable: object,
    sources: object,
    out: object,
    *,
    travel: Travel | None = None,
    geometry: Geometry | None = None,
    chunks: int | Sequence[int] | None = None,
    connectivity: int = 1,
    cut_corners: bool = True,
    periodic: Periodic = False,
    limit: float | None = None,
    dtype: DTypeLike | None = None,
    client: Client | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
    note: Note | None = None,
) -> Outcome:
    """`gridwave.blocks.distance` or, with `travel`, `travel_time`, with what the command needs besides.

    Each array may be anything with a shape and a dtype that can be sliced, and `sources` may be a `Face` or
    `Several`. `geometry` is only stored with the field. `workers` counts this machine's threads.
    """
    grid = as_mask_grid(passable, "passable")
    shape = tuple(map(int, grid.shape))
    moves = as_moves(shape, connectivity, cut_corners, periodic)
    measure: Measure = (
        as_steps(shape, limit, dtype)
        if travel is None
        else as_times(shape, moves, travel.spacing, travel.geometry, limit, dtype)
    )
    cost = None if travel is None or travel.cost is None else as_cost_grid(travel.cost, shape)
    check_progress(progress)
    output = Output(out, geometry)
    if client is not None and isinstance(output.place.store, MemoryStore):
        raise InputError("out is a store in this process's memory, which a cluster's workers cannot reach")

    field = output.find()
    if chunks is None and field is not None and field.shape == shape:
        chunks = field.chunks
    if chunks is None:
        chunks = choose_chunks(shape, stored_chunks(cost) or stored_chunks(grid))
    layout = Layout(shape, as_chunks(chunks, shape), moves)
    parameters = {**moves._asdict(), "periodic": list(moves.periodic), **measure.parameters()}
    record: dict[str, Any] = {"format": measure.format, "parameters": parameters}
    if field is not None:
        output.check(field, layout, measure.dtype, record)  # before the survey, which takes a while

    inputs = Inputs(grid, cost, sources, layout)
    with closing(as_runner(client, workers, note)) as runner:
        driver = Driver(layout, inputs, runner, progress)
        record["input"] = driver.survey()
        if not output.is_complete(layout, measure.dtype, record):
            with _resumable(output), output.claim():
                if not output.is_complete(layout, measure.dtype, record):  # another run may have been first
                    chunked = output.chunks(layout, measure)
                    output.mark(chunked, record, None)
                    work = Work(output.place, layout, measure.working_type, inputs.cost_type)
                    run = Run(layout, measure.among(driver.passable), work, chunked)
                    output.mark(chunked, record, _fill(output, run, driver, runner))
    output.update_geometry()
    output.tidy()
    driver.finish()
    return _outcome(output.open(), layout, driver, resumed=field is not None)


def _outcome(field: zarr.Array[Any], layout: Layout, driver: Driver, resumed: bool) -> Outcome:
    summary = record_of(field)["summary"]
    cell = summary["farthest_cell"] and tuple(summary["farthest_cell"])
    reached, farthest = summary["reached"], summary["farthest"]
    return Outcome(field, driver.passable, reached, farthest, cell, layout.blocks, driver.visits, resumed)


def _fill(output: Output, run: Run, driver: Driver, runner: Runner) -> dict[str, Any]:
    """Store every chunk of the field, and return its summary."""
    try:
        with closing(runner):  # no task may outlast the claim
            for _ in range(ATTEMPTS):
                if (summary := driver.write(run, driver.spread(run))) is not None:
                    run.work.check_owner()
                    return summary
    finally:
        runner.forget(run.work.owner)
    raise StorageError(
        f"{output.name} is unfinished: the store does not give back what was last written to it"
    )


@contextmanager
def _resumable(output: Output) -> Iterator[None]:
    """A run that fails leaves its field to be resumed, unless it could never be finished."""
    try:
        yield
    except TooFarError:
        output.discard()  # after the claim, whose open lock Windows would not remove
        raise
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        raise StorageError(
            f"{output.name} is unfinished: {place}{error.strerror or error}; "
            "once that is mended, run the same again to resume"
        ) from error
