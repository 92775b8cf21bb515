"""What a worker does with one block: survey it, spread the wave through it, and write its distances.

While the wave spreads, only rims are stored. A rim holds lengths of real ways from a source, so each value
is an upper bound, and solving a block again from its halo only lowers them. When no block can lower a cell
of another's rim, induction along a shortest way shows that all are exact.
A shortest way to an inner cell starts in its block or enters it for the last time at its rim, so one more
wave from the rim gives the whole block. No upper bound is ever written in the field or in its type.

What a task reports depends on what it computed, never on whether the store changed. So a task that died
after writing, and is run again, wakes the same neighbours.
"""

import hashlib
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave.blocks.chunks import Chunks
from gridwave.blocks.inputs import Piece, read_mask, read_piece
from gridwave.blocks.layout import Layout, Neighbour
from gridwave.blocks.rims import BLOCKED, UNREACHED, Seeds, Steps, cut_rim, edge, faces, rim_edge, seeds
from gridwave.blocks.work import Work
from gridwave.errors import InputError
from gridwave.formats.lazy import Box, Shape
from gridwave.grid.arrays import Cell, Mask
from gridwave.waves.bfs.fields import seeded_distance


class TooFarError(InputError):
    """A final distance does not fit the field's type."""


@dataclass(frozen=True)
class Job:
    """What all tasks of a run share."""

    layout: Layout
    limit: int
    work: Work
    field: Chunks


class Survey(NamedTuple):
    passable: int
    mask_digest: int
    source_digest: int  # 0 where there is no source


class Visit(NamedTuple):
    """What the driver knows of a block when it has the wave spread through it."""

    block: int
    piece: Piece | None  # its input, unless this run has entered it before
    digests: tuple[int, int]  # of its mask and its sources, from the survey
    rim_digest: int  # of the rim that this run last stored, or 0
    strangers: dict[int, int]  # the neighbours that this run has not entered, with their masks' digests
    corners: dict[int, Any]  # their masks, where corners may not be cut


class Spread(NamedTuple):
    rim_digest: int  # 0 if the wave did not enter
    woken: dict[int, int]  # for each neighbour that may improve, the least value that it may gain


class Written(NamedTuple):
    reached: int
    farthest: int
    farthest_cell: Cell


def survey(layout: Layout, block: int, piece: Piece) -> Survey:
    passable, sources = read_piece(piece, layout.box(block))
    return Survey(int(np.count_nonzero(passable)), _digest(passable), _digest(sources))


def spread(job: Job, visit: Visit) -> Spread:
    """Solve a block from its sources and its halo, and store its rim."""
    layout, work, block = job.layout, job.work, visit.block
    if visit.piece is None:
        passable, sources = work.read_masks(block)
    else:
        passable, sources = read_piece(visit.piece, layout.box(block))
        _check_input((_digest(passable), _digest(sources)) == visit.digests, layout, block)

    halo = _read_halo(job, visit)
    if sources is None and not any(_may_enter(layout, passable, near, halo[near]) for near in halo):
        work.check_owner()  # a worker that does not see the store finds every halo blocked
        return Spread(0, {})
    inner, window = _window(passable, halo)
    entries = [seeds(halo[near], _beside(inner, near.offset), window.shape) for near in halo]
    if sources is not None:
        entries.append(_source_seeds(sources, inner, window.shape))
    field = _solve(job, window, entries)

    rim = cut_rim(layout, passable, field[inner])
    rim_digest = _digest(rim)
    work.check_owner()
    if sources is None and rim.max() < 0:
        return Spread(0, {})
    if visit.piece is not None:
        work.write_masks(block, passable, sources)
    if rim_digest != visit.rim_digest:
        work.write_rim(block, rim)
    return Spread(rim_digest, _woken(job, visit, field, inner, halo))


def write(job: Job, block: int, digests: tuple[int, int], rim_digest: int) -> Written | None:
    """Fill a block from its final rim, and store it in the field, unless that rim has been overwritten."""
    layout, work = job.layout, job.work
    passable, sources = work.read_masks(block)
    rim = work.read_rim(block)
    work.check_owner()
    if (_digest(passable), _digest(sources), _digest(rim)) != (*digests, rim_digest):
        return None  # by a late task: of a dead run, or on a worker that was given up for dead
    entries = [seeds(face, edge(way), passable.shape) for way, face in faces(layout, rim, passable.shape)]
    if sources is not None:
        entries.append(_source_seeds(sources, (slice(None),) * sources.ndim, sources.shape))
    field = _solve(job, passable, entries)

    box = layout.box(block)
    within = np.unravel_index(field.argmax(), field.shape)
    cell = tuple(part.start + int(x) for part, x in zip(box, within, strict=True))
    farthest = int(field[within])
    if farthest > np.iinfo(job.field.dtype).max:
        raise TooFarError(
            f"cell {cell} is {farthest:,} steps away, which does not fit {job.field.dtype}: "
            "choose a wider dtype, or set a limit"
        )
    job.field[layout.position(block)] = field
    return Written(int(np.count_nonzero(field >= 0)), farthest, cell)


def _digest(array: NDArray[Any] | None) -> int:
    if array is None:
        return 0
    data = np.packbits(array) if array.dtype == bool else array
    return int.from_bytes(hashlib.sha256(data.data).digest()[:8], "little")


def _check_input(is_same: bool, layout: Layout, block: int) -> None:
    if not is_same:
        corner = tuple(part.start for part in layout.box(block))
        raise InputError(f"the input changed during the run, in the block that starts at {corner}")


def _read_halo(job: Job, visit: Visit) -> dict[Neighbour, Steps]:
    """For each neighbour, the values of its cells that touch the block.

    A neighbour with no rim counts as blocked, which loses no step into the block, since it has no value
    to give. But a step that may cut no corner needs to know the cells that it passes.
    """
    layout = job.layout
    neighbours = layout.neighbours(visit.block)
    rims = {block: job.work.read_rim(block) for block in {near.block for near in neighbours}}
    for block, part in visit.corners.items():
        if rims[block].max() == BLOCKED:
            mask = read_mask(part)
            _check_input(_digest(mask) == visit.strangers[block], layout, block)
            rims[block] = cut_rim(layout, mask, np.broadcast_to(job.work.dtype.type(UNREACHED), mask.shape))
    return {
        near: rim_edge(layout, rims[near.block], layout.extent(near.block), tuple(-x for x in near.offset))
        for near in neighbours
    }


def _may_enter(layout: Layout, passable: Mask, near: Neighbour, values: Steps) -> bool:
    """False if no step leads from a reached cell of this neighbour to a passable cell of the block."""
    doors, reached = passable[edge(near.offset)], values >= 0
    return bool(np.any(doors & reached) if layout.connectivity == 1 else doors.any() and reached.any())


def _window(passable: Mask, halo: dict[Neighbour, Steps]) -> tuple[Box, Mask]:
    """Where the block lies in its window, and the window's passable cells."""
    offsets = np.array([(0,) * passable.ndim, *(near.offset for near in halo)])
    before, after = -offsets.min(axis=0), offsets.max(axis=0)
    inner = tuple(slice(start, start + side) for start, side in zip(before, passable.shape, strict=True))
    window = np.zeros(before + passable.shape + after, bool)
    window[inner] = passable
    for near, values in halo.items():
        window[_beside(inner, near.offset)] = values != BLOCKED
    return inner, window


def _beside(inner: Box, offset: Shape) -> Box:
    """The cells of the window that belong to the neighbour at `offset`."""
    return tuple(
        outer if change else own for own, outer, change in zip(inner, edge(offset), offset, strict=True)
    )


def _source_seeds(sources: Mask, box: Box, shape: Shape) -> Seeds:
    placed = np.zeros(shape, bool)
    placed[box] = sources
    cells = np.flatnonzero(placed).astype(np.int64, copy=False)
    return cells, np.zeros_like(cells)


def _solve(job: Job, passable: Mask, entries: list[Seeds]) -> Steps:
    cells, times = map(np.concatenate, zip(*entries, strict=True))
    hood = job.layout.steps_within(passable.shape)
    return seeded_distance(passable, cells, times, hood, limit=job.limit, dtype=job.work.dtype)


def _woken(job: Job, visit: Visit, field: Steps, inner: Box, halo: dict[Neighbour, Steps]) -> dict[int, int]:
    """The neighbours to visit next.

    One that this run has entered is woken if the wave lowered a cell of it. Any other is woken if the wave
    touches it, whatever its rim holds: so a resumed run finds its way to every block that was entered.
    """
    woken: dict[int, int] = {}
    for near, stored in halo.items():
        if near.block in visit.strangers:
            touching = field[inner][edge(near.offset)]
            gains = touching[(touching >= 0) & (touching < job.limit)] + 1
        else:
            found = field[_beside(inner, near.offset)]
            gains = found[(found >= 0) & ((found < stored) | (stored == UNREACHED))]
        if gains.size:
            woken[near.block] = min(int(gains.min()), woken.get(near.block, job.limit))
    return woken
