"""One run, from a question to a complete field in a store: solved in blocks, or copied from memory."""

from __future__ import annotations  # zarr.Array takes no type argument in the oldest Zarr that we accept

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import zarr
from numpy.typing import NDArray
from zarr.storage import MemoryStore

from gridwave.blocks.driver import Driver
from gridwave.blocks.layout import Layout, as_chunks, choose_chunks
from gridwave.blocks.method import TooFarError
from gridwave.blocks.output import Output
from gridwave.blocks.question import Question
from gridwave.blocks.ranks import ranking_of
from gridwave.blocks.record import LABELS, Record, Summary, summary_of
from gridwave.blocks.runners import Runner, as_runner
from gridwave.blocks.tasks import Run
from gridwave.blocks.work import TakenOverError, Work
from gridwave.errors import InputError, StorageError
from gridwave.formats.lazy import stored_chunks
from gridwave.grid.options import Progress

if TYPE_CHECKING:
    from distributed import Client

ATTEMPTS = 3  # a second is needed only after a task has written late


class Outcome(NamedTuple):
    field: zarr.Array[Any]
    labels: zarr.Array[Any] | None  # of each cell, if they were asked for
    source_labels: NDArray[np.uint64]  # if so, those of the sources, distinct and ascending
    passable: int  # cells
    summary: Summary
    blocks: int  # in the grid
    visits: int  # how often this call spread the wave through a block
    resumed: bool  # whether the field was there before, finished or not


def solve(
    question: Question,
    out: object,
    chunks: int | Sequence[int] | None = None,
    client: Client | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Outcome:
    """Find the field block by block, or finish it. `workers` counts this machine's threads."""
    output = Output(out)
    if client is not None and isinstance(output.place.store, MemoryStore):
        raise InputError("out is a store in this process's memory, which a cluster's workers cannot reach")
    with closing(as_runner(client, workers)) as runner:
        job = _Job(question, output, chunks, runner, progress)
        return job.complete(job.solve)


def store(
    question: Question, out: object, grids: tuple[Any, Any], summary: Summary, progress: Progress | None
) -> None:
    """Store a field that has been found already, just as `solve` would. `grids` are its values and labels.

    If the record does not settle every bit of the field, one that is there for the same record is rewritten.
    """
    with closing(as_runner(None, None)) as runner:
        job = _Job(question, Output(out), None, runner, progress)
        is_settled = question.method.is_exact and not question.extras
        job.complete(lambda: job.copy(grids, summary), reuses=is_settled)


class _Job:
    def __init__(
        self,
        question: Question,
        output: Output,
        chunks: int | Sequence[int] | None,
        runner: Runner,
        progress: Progress | None,
    ) -> None:
        shape, field = question.shape, output.find()
        if chunks is None and field is not None and field.shape == shape:
            chunks = field.chunks
        if chunks is None:
            grids = question.cost, question.elevation, question.passable
            chunks = choose_chunks(shape, next(filter(None, map(stored_chunks, grids)), None))
        self._layout = Layout(shape, as_chunks(chunks, shape), question.method.reach)
        self._question, self._output, self._runner = question, output, runner
        self._record = Record(question, self._layout)
        self._driver = Driver(question, self._layout, runner, progress)
        self._resumed = field is not None

    def complete(self, fill: Callable[[], Summary], reuses: bool = True) -> Outcome:
        """Have `fill` store the chunks, unless this very field is there and finished. Another is refused."""
        output, record, driver = self._output, self._record, self._driver
        if not (self._is_complete() and reuses):
            with _claimed(output), closing(self._runner):  # no task may outlast the claim
                if not (self._is_complete() and reuses):  # another run may have been first
                    output.mark(record, fill())
        output.describe(self._question)
        output.tidy()
        driver.finish()
        field = output.open()
        labels = None if self._question.label_type is None else output.open(LABELS)
        counts = self._layout.blocks, driver.visits
        return Outcome(
            field, labels, driver.labels, driver.passable, summary_of(field), *counts, self._resumed
        )

    def solve(self) -> Summary:
        record, work = self._record, Work(self._output.place)
        if record.digests is None or not work.holds(record.digests):
            work.clear()
            digests = self._driver.survey(work)
            if record.digests not in (None, digests):
                raise InputError("the input changed during the run")
            record.digests = digests
            work.stamp(digests)
        self._output.mark(record, None)
        try:
            return self._spread_and_write(work)
        finally:
            self._runner.close()  # so that no task keeps a window afterwards
            self._runner.forget(work.owner)

    def copy(self, grids: tuple[Any, Any], summary: Summary) -> Summary:
        record = self._record
        record.digests = record.digests or self._driver.survey()
        self._output.mark(record, None)
        for chunks, grid in zip(record.arrays(self._output.place), grids, strict=True):
            if chunks is not None:
                self._driver.copy(chunks, grid)
        return summary

    def _is_complete(self) -> bool:
        record, field = self._record, self._output.find()
        if field is None:
            return False
        if record.digests is None:
            self._output.check(field, record)  # before the survey, which takes a while
            record.digests = self._driver.survey()
        self._output.check(field, record)
        return record.is_answered_by(field)

    def _spread_and_write(self, work: Work) -> Summary:
        driver, method = self._driver, self._question.method
        passes = [Run(self._layout, method.among(driver.passable), work)]
        if self._question.label_type is not None:
            labelling = replace(passes[0], ranking=ranking_of(driver.labels))
            passes = [*passes, labelling] if method.is_exact else [labelling]
        for _ in range(ATTEMPTS):
            for run in passes:
                rim_digests = driver.spread(run)
            summary = driver.write(run, *self._record.arrays(self._output.place), rim_digests)
            if summary is not None:
                work.check_owner()
                return summary
        raise StorageError(
            f"{self._output.name} is unfinished: the store does not give back what was last written to it"
        )


@contextmanager
def _claimed(output: Output) -> Iterator[None]:
    """A run that fails leaves its field to be resumed, unless it is not begun or could never be finished."""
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
