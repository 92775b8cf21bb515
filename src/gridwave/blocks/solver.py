"""One run, from its arguments to a complete field."""

from __future__ import annotations  # zarr.Array takes no type argument in the oldest Zarr that we accept

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import zarr
from numpy.typing import ArrayLike, DTypeLike, NDArray
from zarr.storage import MemoryStore

from gridwave.blocks.driver import Driver
from gridwave.blocks.inputs import Inputs, as_mask_grid, as_number_grid, stored_chunks
from gridwave.blocks.layout import Layout, as_chunks, choose_chunks
from gridwave.blocks.method import Method, TooFarError
from gridwave.blocks.moves import Moves, as_moves
from gridwave.blocks.output import Output
from gridwave.blocks.ranks import ranking_of
from gridwave.blocks.record import Question, record_of
from gridwave.blocks.runners import Runner, as_runner
from gridwave.blocks.steps import as_steps
from gridwave.blocks.tasks import Run
from gridwave.blocks.times import Times
from gridwave.blocks.work import TakenOverError, Work
from gridwave.errors import InputError, StorageError
from gridwave.formats.lazy import Shape
from gridwave.formats.text import Note
from gridwave.grid.arrays import Cell
from gridwave.grid.geometry import Geometry
from gridwave.grid.neighbourhood import Periodic
from gridwave.grid.options import Progress, as_bound, check_progress
from gridwave.methods.metric import as_metric
from gridwave.methods.rounding import as_time_type
from gridwave.methods.slopes import SlopeCost

if TYPE_CHECKING:
    from distributed import Client

ATTEMPTS = 3  # a second is needed only after a task has written late


@dataclass(frozen=True)
class Travel:
    """What makes a field one of travel times, and not of steps."""

    cost: object = None
    spacing: ArrayLike | None = None
    geometry: Geometry | None = None
    elevation: object = None
    slope_cost: SlopeCost | None = None
    toward: bool = False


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
    labels: zarr.Array[Any] | None  # of each cell, if they were asked for
    source_labels: NDArray[np.uint64]  # those of the passable sources, distinct and ascending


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
    moves: str | None = None,
    label_type: DTypeLike | None = None,
    limit: float | None = None,
    dtype: DTypeLike | None = None,
    client: Client | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
    note: Note | None = None,
) -> Outcome:
    """`gridwave.blocks.distance` or, with `travel`, `travel_time`, with what the command needs besides.

    Each array may be anything with a shape and a dtype that can be sliced, and `sources` may be a `Face` or
    `Several`. `geometry` is only stored with the field. `workers` counts this machine's threads. With
    `label_type`, each cell's label is stored too.
    """
    grid = as_mask_grid(passable, "passable")
    shape = tuple(map(int, grid.shape))
    rules = as_moves(shape, connectivity, cut_corners, periodic, moves)
    method: Method = (
        as_steps(shape, rules, limit, dtype)
        if travel is None
        else _as_times(shape, rules, travel, limit, dtype)
    )
    travel = travel or Travel()
    cost = as_number_grid(travel.cost, shape, "cost")
    elevation = as_number_grid(travel.elevation, shape, "elevation")
    check_progress(progress)
    output = Output(out, geometry)
    if client is not None and isinstance(output.place.store, MemoryStore):
        raise InputError("out is a store in this process's memory, which a cluster's workers cannot reach")

    field = output.find()
    if chunks is None and field is not None and field.shape == shape:
        chunks = field.chunks
    if chunks is None:
        chunks = choose_chunks(shape, stored_chunks(cost) or stored_chunks(elevation) or stored_chunks(grid))
    layout = Layout(shape, as_chunks(chunks, shape), method.reach)
    question = Question(
        layout, method, None if label_type is None else np.dtype(label_type).newbyteorder("=")
    )
    inputs = Inputs(layout, (grid, cost, elevation), sources, label_type is not None)
    with closing(as_runner(client, workers, note)) as runner:
        driver = Driver(layout, method, inputs, runner, progress)
        if not _is_complete(output, question, driver):
            with _resumable(output):
                if not _is_complete(output, question, driver):  # another run may have been first
                    _finish(output, question, driver, runner)
    output.update_geometry()
    output.tidy()
    driver.finish()
    return _outcome(output, question, driver, resumed=field is not None)


def _as_times(
    shape: Shape, moves: Moves, travel: Travel, limit: float | None, dtype: DTypeLike | None
) -> Times:
    spacing, geometry = travel.spacing, travel.geometry
    as_metric(shape, spacing=spacing, geometry=geometry, periodic=moves.periodic)
    sides = np.broadcast_to(np.asarray(1 if spacing is None else spacing, float), len(shape)).tolist()
    return Times(
        moves,
        as_time_type(dtype).newbyteorder("="),
        as_bound(limit, "limit"),
        None if geometry else tuple(sides),
        geometry,
        travel.slope_cost,
        travel.toward and travel.elevation is not None,
    )


def _is_complete(output: Output, question: Question, driver: Driver) -> bool:
    """Whether this very field is there and finished. Any other is refused."""
    if (field := output.find()) is None:
        return False
    if question.digests is None:
        output.check(field, question)  # before the survey, which takes a while
        question.digests = driver.survey()
    output.check(field, question)
    return question.is_answered_by(field)


def _finish(output: Output, question: Question, driver: Driver, runner: Runner) -> None:
    work = Work(output.place)
    try:
        with closing(runner):  # no task may outlast the claim
            if question.digests is None or not work.holds(question.digests):
                _copy_input(work, question, driver)
            output.mark(question, None)
            summary = _fill(output, question, driver, work)
    finally:
        runner.forget(work.owner)
    output.mark(question, summary)


def _copy_input(work: Work, question: Question, driver: Driver) -> None:
    work.clear()
    digests = driver.survey(work)
    if question.digests not in (None, digests):
        raise InputError("the input changed during the run")
    question.digests = digests
    work.stamp(digests)


def _fill(output: Output, question: Question, driver: Driver, work: Work) -> dict[str, Any]:
    """Store every chunk of the field, and return its summary."""
    passes = [Run(question.layout, question.method.among(driver.passable), work)]
    if question.label_type is not None:
        passes.append(replace(passes[0], ranking=ranking_of(driver.labels)))
    field, labels = question.field(output.place), question.labels(output.place)
    for _ in range(ATTEMPTS):
        for run in passes:
            rim_digests = driver.spread(run)
        if (summary := driver.write(run, field, labels, rim_digests)) is not None:
            work.check_owner()
            return summary
    raise StorageError(
        f"{output.name} is unfinished: the store does not give back what was last written to it"
    )


def _outcome(output: Output, question: Question, driver: Driver, resumed: bool) -> Outcome:
    field, labels = output.open(), None if question.label_type is None else output.open_labels()
    summary = record_of(field)["summary"]
    cell = summary["farthest_cell"] and tuple(summary["farthest_cell"])
    reached, farthest, blocks = summary["reached"], summary["farthest"], question.layout.blocks
    return Outcome(
        field, driver.passable, reached, farthest, cell, blocks, driver.visits, resumed, labels, driver.labels
    )


@contextmanager
def _resumable(output: Output) -> Iterator[None]:
    """Claim the output. A run that fails leaves its field to be resumed, if it is begun and can end."""
    is_worthless = False
    try:
        with output.claim():
            try:
                yield
            except BaseException as error:
                is_worthless = isinstance(error, TooFarError) or (
                    not isinstance(error, TakenOverError) and output.is_free()
                )
                raise
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        raise StorageError(
            f"{output.name} is unfinished: {place}{error.strerror or error}; "
            "once that is mended, run the same again to resume"
        ) from error
    finally:
        if is_worthless:
            output.discard()  # after the claim, whose open lock Windows would not remove
