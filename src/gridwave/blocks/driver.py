"""The passes of a run. The driver hands out blocks, and keeps only a few numbers for each."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.blocks import tasks, tours
from gridwave.blocks.chunks import Chunks
from gridwave.blocks.dispatch import Dispatch
from gridwave.blocks.inputs import Inputs
from gridwave.blocks.layout import Layout
from gridwave.blocks.question import Question
from gridwave.blocks.record import Summary
from gridwave.blocks.runners import Runner
from gridwave.blocks.work import Work
from gridwave.grid.options import Progress


class Driver:
    def __init__(self, question: Question, layout: Layout, runner: Runner, progress: Progress | None) -> None:
        self._layout, self._method, self._inputs = layout, question.method, Inputs(question, layout)
        self._runner, self._progress = runner, progress
        self._starts: list[int] = []  # the blocks that hold sources
        self._done = 0  # surveys, tours and writes that have ended
        self.passable = 0
        self.labels = np.empty(0, np.uint64)  # of the sources, distinct and ascending
        self.visits = 0

    def survey(self, work: Work | None = None) -> dict[str, str]:
        """Read the whole input, copy it to `work` if that is given, and return what identifies it."""
        layout, labels, self.passable = self._layout, [self.labels], 0
        columns: dict[str, NDArray[np.uint64]] = defaultdict(lambda: np.zeros(layout.blocks, "<u8"))
        found: tasks.Survey
        for block, found in self._each(
            range(layout.blocks),
            tasks.survey,
            lambda block: (layout, self._method, work, block, self._inputs.piece(block)),
        ):
            self.passable += found.passable
            for name, digest in found.digests.items():
                columns[name][block] = digest
            if len(found.labels):
                labels.append(found.labels)
        self.labels = np.unique(np.concatenate(labels))
        self._starts = np.flatnonzero(columns["sources"]).tolist()
        return {name: hashlib.sha256(column.data).hexdigest() for name, column in columns.items()}

    def spread(self, run: tasks.Run) -> NDArray[np.uint64]:
        """Visit blocks until no rim can improve, and return each rim's digest, or 0 where there is none.

        Stored rims save visits, but none is taken to be final.
        """
        runner, dispatch = self._runner, Dispatch(self._layout, self._starts)
        report: tours.Report
        while dispatch.waiting or dispatch.tours:
            while runner.has_room() and (batch := dispatch.next_tours(runner.batch(len(dispatch.waiting)))):
                runner.start(tours.tour, {stops[0].block: (run, stops) for stops in batch})
            for first, report in runner.wait():
                dispatch.take_back(first, report)
                self.visits += report.visits
                self._report(len(dispatch.waiting) + len(dispatch.tours) + dispatch.entered)
        return dispatch.rim_digests

    def write(
        self, run: tasks.Run, field: Chunks, labels: Chunks | None, rim_digests: NDArray[np.uint64]
    ) -> Summary | None:
        """Write each block that the wave entered. Return a summary, or None if a rim was not as reported."""
        total, is_whole = Summary(0, -1, None), True
        found: Summary | None
        for _, found in self._each(
            np.flatnonzero(rim_digests),
            tasks.write,
            lambda block: (run, field, labels, block, int(rim_digests[block])),
        ):
            if found is None:
                is_whole = False
            elif found.reached:
                farther = min(total, found, key=lambda part: (-part.farthest, part.farthest_cell))
                total = farther._replace(reached=total.reached + found.reached)
        return total if is_whole else None

    def copy(self, target: Chunks, grid: Any) -> None:  # noqa: ANN401
        """Store a grid that this process holds."""
        layout = self._layout
        for _ in self._each(range(layout.blocks), tasks.copy, lambda block: (layout, target, grid, block)):
            pass

    def finish(self) -> None:
        if self._progress is not None:
            self._progress(self._done, self._done)

    def _each(
        self,
        blocks: Sequence[int] | NDArray[np.intp],
        task: Callable[..., object],
        arguments: Callable[[int], tuple[Any, ...]],
    ) -> Iterator[tuple[int, Any]]:
        """Run a function on each block, and give the results in any order."""
        runner, started, left = self._runner, 0, len(blocks)
        while left:
            while started < len(blocks) and runner.has_room():
                batch = blocks[started : started + runner.batch(len(blocks) - started)]
                runner.start(task, {block: arguments(block) for block in map(int, batch)})
                started += len(batch)
            for pair in runner.wait():
                yield pair
                left -= 1
                self._report(left)

    def _report(self, left: int) -> None:
        self._done += 1
        if self._progress is not None:
            self._progress(self._done, self._done + left)
