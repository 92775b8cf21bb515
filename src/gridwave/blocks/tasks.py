"""What a worker does with one block before the wave spreads and after: survey it, and write its values.

`tours.py` has the visits in between, and says why they leave every rim exact. A shortest way to an inner cell
starts in its block or enters it for the last time at its rim, so one more wave from the rim gives the whole
block. No upper bound is ever written in the field or in its type.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave.blocks import cache
from gridwave.blocks.chunks import Chunks
from gridwave.blocks.contents import digest
from gridwave.blocks.inputs import Piece, read_piece
from gridwave.blocks.layout import Layout
from gridwave.blocks.method import Frame, Method
from gridwave.blocks.ranks import Ranking
from gridwave.blocks.record import Summary
from gridwave.blocks.rims import rim_of
from gridwave.blocks.window import Window
from gridwave.blocks.work import Work
from gridwave.formats.lazy import cell_in, corner_of


@dataclass(frozen=True)
class Run:
    """What all tasks of a pass share."""

    layout: Layout
    method: Method
    work: Work
    ranking: Ranking | None = None  # None while the pass carries no ranks

    def window(self, block: int, *, has_halo: bool = True) -> Window:
        neighbours = self.layout.neighbours(block) if has_halo else []
        borders = [(near, self.work.read_border(near.block)) for near in neighbours]
        return Window(self.layout, self.method, block, self.work.read_contents(block), borders, self.ranking)


class Survey(NamedTuple):
    passable: int
    digests: dict[str, int]
    labels: NDArray[np.uint64]  # the distinct ones, if labels are wanted


def survey(layout: Layout, method: Method, work: Work | None, block: int, piece: Piece) -> Survey:
    """Read and check a block of the input, and copy it to `work` if that is given."""
    contents, labels = read_piece(piece)
    layers = contents.layers
    digests = {name: digest(layer) for name, layer in layers._asdict().items() if layer is not None}
    digests["sources"] = digest(contents.sources)
    if piece.wants_labels:
        digests["labels"] = digest(contents.labels)
    digests |= method.digests(layers, Frame(piece.corner, layout.periodic_within, layout.shape))
    if work is not None:
        work.write_contents(block, contents, layers.map(partial(rim_of, layout)))
    return Survey(int(np.count_nonzero(layers.passable)), digests, labels)


def write(run: Run, field: Chunks, labels: Chunks | None, block: int, rim_digest: int) -> Summary | None:
    """Fill a block from its final rim, and store it in the field, unless that rim has been overwritten."""
    layout, work = run.layout, run.work
    window, rim = cache.take(work.owner, block, rim_digest), work.read_rim(block)
    if rim is None or digest(*rim) != rim_digest:
        work.check_owner()
        return None  # by a late task: of a dead run, or on a worker that was given up for dead
    if window is None and run.method.is_exact:
        window = run.window(block, has_halo=False)
        window.fill(rim)
    elif window is None:  # marching needs the cells behind the rim too
        window = run.window(block)
        window.spread(work.read_rim(near.block) for near in window.neighbours)
    cells = window.cells()
    del window
    if not (reached := cells.reached()).any():  # at any angle, its last cell may now be just past the limit
        return Summary(0, -1, None)
    corner = corner_of(layout.box(block))
    stored = run.method.stored(cells.values, corner)
    farthest = stored.max(where=reached, initial=0)
    cell = cell_in(corner, stored == farthest)
    work.check_owner()
    field[layout.position(block)] = stored
    if labels is not None:
        assert run.ranking is not None and cells.ranks is not None
        labels[layout.position(block)] = run.ranking.labels_of(cells.ranks) * reached
    return Summary(int(np.count_nonzero(reached)), farthest.item(), cell)


def copy(layout: Layout, target: Chunks, grid: Any, block: int) -> None:  # noqa: ANN401
    target[layout.position(block)] = np.asarray(grid[layout.box(block)])
