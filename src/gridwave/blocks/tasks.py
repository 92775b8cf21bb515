"""What a worker does with one block before the wave spreads and after: survey it, and write its values.

`tours.py` has the visits in between, and says why they leave every rim exact. A shortest way to an inner cell
starts in its block or enters it for the last time at its rim, so one more wave from the rim gives the whole
block. No upper bound is ever written in the field or in its type.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gridwave.blocks import kept
from gridwave.blocks.chunks import Chunks
from gridwave.blocks.ground import Digests, digest
from gridwave.blocks.inputs import Piece, read_piece
from gridwave.blocks.layout import Layout
from gridwave.blocks.measures import Measure
from gridwave.blocks.window import Window
from gridwave.blocks.work import Work
from gridwave.grid.arrays import Cell


@dataclass(frozen=True)
class Run:
    """What all tasks of a run share."""

    layout: Layout
    measure: Measure
    work: Work
    field: Chunks


class Survey(NamedTuple):
    passable: int
    digests: Digests


class Written(NamedTuple):
    reached: int
    farthest: float
    farthest_cell: Cell


def survey(piece: Piece) -> Survey:
    contents, passable = read_piece(piece)
    return Survey(passable, contents.digests())


def write(run: Run, block: int, digests: Digests, rim_digest: int) -> Written | None:
    """Fill a block from its final rim, and store it in the field, unless that rim has been overwritten."""
    layout, measure, work = run.layout, run.measure, run.work
    window = kept.take(work.owner, block, rim_digest)
    if window is None:
        contents, rim = work.read_contents(block), work.read_rim(block)
        found = digest(contents.ground.passable), digest(contents.sources), digest(rim)
        if rim is None or found != (digests.passable, digests.sources, rim_digest):
            work.check_owner()
            return None  # by a late task: of a dead run, or on a worker that was given up for dead
        window = Window(layout, measure, block, contents, [])
        window.fill(rim)
    work.check_owner()

    values = measure.values(window.cells())
    within = np.unravel_index(values.argmax(), values.shape)
    cell = tuple(part.start + int(x) for part, x in zip(layout.box(block), within, strict=True))
    reached, farthest = int(np.count_nonzero(values >= 0)), values[within].item()
    del values
    stored = measure.stored(window.cells(), cell, farthest)
    run.field[layout.position(block)] = stored
    return Written(reached, stored[within].item(), cell)
