"""How a grid is cut into blocks, and which blocks touch.

A block is one chunk of the field, and is known by its number in C order. Its rim is its outermost cells on
the axes that are cut, as deep as a move is long. Its window is the block and its halo, which is the cells of
the neighbours' rims that lie within that depth.

    h h h h h h h
    h r r r r r h       r  rim
    h r . . . r h       h  halo
    h r r r r r h
    h h h h h h h
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations, product
from typing import NamedTuple

from gridwave.errors import InputError
from gridwave.formats.lazy import Box, Shape
from gridwave.grid.arrays import cell_at, flat_index
from gridwave.grid.options import as_integer

MAX_BLOCKS = 10_000_000  # the driver keeps about 50 bytes for each
MAX_WINDOW_CELLS = 1 << 30

BLOCK_CELLS = 1 << 21  # enough to outweigh the fixed cost of a task
LARGE_BLOCK_CELLS = 1 << 24
HUGE_BLOCK_CELLS = 1 << 27  # only in a grid so large that the number of tasks is what costs
FEW_BLOCKS = 4096


class Reach(NamedTuple):
    """How far a block must see into its neighbours."""

    depth: int  # in cells, along an axis
    axes: int  # how many axes one move may change
    periodic: tuple[bool, ...]


class Neighbour(NamedTuple):
    """A block that has cells in a window's halo. Where axes wrap, one may be met several times."""

    block: int
    extent: Shape
    halo: Box  # where those cells lie in the window
    face: int  # the face of its rim that holds them
    part: Box  # where they lie in that face


class _Span(NamedTuple):
    """The cells that one block gives to a window, along one axis."""

    position: int  # of that block on the axis
    length: int  # of that block
    in_block: slice
    in_window: slice


class Layout:
    def __init__(self, shape: Shape, chunks: Shape, reach: Reach) -> None:
        self.shape, self.chunks, self.reach = shape, chunks, reach
        self.counts = _counts(shape, chunks)
        self.blocks = math.prod(self.counts)
        self.cut_axes = tuple(axis for axis, count in enumerate(self.counts) if count > 1)
        if self.blocks > MAX_BLOCKS:
            raise InputError(
                f"chunks of {chunks} cut the grid into {self.blocks:,} blocks; "
                f"the limit is {MAX_BLOCKS:,}: choose larger chunks"
            )
        window = math.prod(
            side + reach.depth * (2 if wraps and count > 1 else min(max(count - 1, 0), 2))
            for side, count, wraps in zip(chunks, self.counts, reach.periodic, strict=True)
        )
        if window > MAX_WINDOW_CELLS:
            raise InputError(
                f"a chunk of {chunks} has {window:,} cells with the layer around it; "
                f"the limit is {MAX_WINDOW_CELLS:,}: choose smaller chunks"
            )

    @property
    def periodic_within(self) -> tuple[bool, ...]:
        """The axes that wrap inside a block or a window. A cut axis wraps through the halo."""
        return tuple(wraps and axis not in self.cut_axes for axis, wraps in enumerate(self.reach.periodic))

    def position(self, block: int) -> Shape:
        return cell_at(block, self.counts)

    def box(self, block: int) -> Box:
        return tuple(
            slice(index * side, min((index + 1) * side, whole))
            for index, whole, side in zip(self.position(block), self.shape, self.chunks, strict=True)
        )

    def window(self, block: int) -> Box:
        """On a periodic axis it may reach past the grid's ends."""
        return tuple(self._widened(axis, part) for axis, part in enumerate(self.box(block)))

    def neighbours(self, block: int) -> list[Neighbour]:
        own: list[_Span] = []
        beside = []  # for each axis, the spans outside the block, and whether each lies before it
        for axis, part in enumerate(self.box(block)):
            window, sizes = self._widened(axis, part), (self.shape[axis], self.chunks[axis])
            own += _spans(*sizes, window.start, part.start, part.stop)
            before = _spans(*sizes, window.start, window.start, part.start)
            after = _spans(*sizes, window.start, part.stop, window.stop)
            beside.append([*((span, True) for span in before), *((span, False) for span in after)])
        found = []
        for count in range(1, min(self.reach.axes, len(self.cut_axes)) + 1):
            for axes in combinations(self.cut_axes, count):
                for chosen in product(*(beside[axis] for axis in axes)):
                    spans = own.copy()
                    for axis, (span, _) in zip(axes, chosen, strict=True):
                        spans[axis] = span
                    found.append(self._neighbour(spans, axes[0], is_last_face=chosen[0][1]))
        return found

    def _neighbour(self, spans: list[_Span], axis: int, is_last_face: bool) -> Neighbour:
        indices, extent, in_block, halo = zip(*spans, strict=True)
        block = flat_index(indices, self.counts)
        start = max(extent[axis] - self.reach.depth, 0) if is_last_face else 0
        part = list(in_block)
        part[axis] = slice(part[axis].start - start, part[axis].stop - start)
        return Neighbour(block, extent, halo, 2 * self.cut_axes.index(axis) + is_last_face, tuple(part))

    def _widened(self, axis: int, part: slice) -> slice:
        if axis not in self.cut_axes:
            return part
        start, stop = part.start - self.reach.depth, part.stop + self.reach.depth
        if self.reach.periodic[axis]:
            return slice(start, stop)
        return slice(max(start, 0), min(stop, self.shape[axis]))


@lru_cache(maxsize=4096)
def _spans(whole: int, side: int, window_start: int, start: int, stop: int) -> tuple[_Span, ...]:
    """The blocks that hold the cells from `start` to `stop` of an axis. A thin block is passed through."""
    spans = []
    while start < stop:
        index, first = divmod(start % whole, side)
        length = min(side, whole - index * side)
        count, at = min(length - first, stop - start), start - window_start
        spans.append(_Span(index, length, slice(first, first + count), slice(at, at + count)))
        start += count
    return tuple(spans)


def as_chunks(chunks: int | Sequence[int], shape: Shape) -> Shape:
    """One side for each axis, none longer than the grid's."""
    sides = tuple(chunks) if isinstance(chunks, Sequence) else (chunks,) * len(shape)
    if len(sides) != len(shape):
        raise InputError(
            f"chunks must be one length, or one for each of {len(shape)} axes, found {len(sides)}"
        )
    return tuple(
        min(as_integer(side, "a chunk's length", 1), max(whole, 1))
        for side, whole in zip(sides, shape, strict=True)
    )


def choose_chunks(shape: Shape, stored: Sequence[int] | None = None) -> Shape:
    """Chunks for a grid whose input is `stored` in chunks of that shape, if it has any.

    The input's chunks are kept where they serve, so that a block reads just one. In a large grid small
    or flat ones are joined, because a wave that crosses many thin blocks solves each many times.
    """
    sides = list(as_chunks(1 if stored is None else [max(side, 1) for side in stored], shape))
    is_small = math.prod(shape) <= LARGE_BLOCK_CELLS and math.prod(_counts(shape, sides)) <= FEW_BLOCKS
    if stored is not None and is_small:
        return tuple(sides)
    thin = BLOCK_CELLS ** (1 / max(sum(whole > 1 for whole in shape), 1)) / 4

    def shortest() -> int | None:
        cut = [axis for axis, whole in enumerate(shape) if sides[axis] < whole]
        return min(reversed(cut), key=sides.__getitem__, default=None)

    if (axis := shortest()) is not None and (math.prod(sides) < BLOCK_CELLS // 8 or sides[axis] < thin):
        while axis is not None and (math.prod(sides) < BLOCK_CELLS or sides[axis] < thin):
            sides[axis] = min(2 * sides[axis], shape[axis])
            axis = shortest()
    largest = min(max(math.prod(shape) // FEW_BLOCKS, LARGE_BLOCK_CELLS), HUGE_BLOCK_CELLS)
    while math.prod(sides) > largest:
        axis = sides.index(max(sides))
        sides[axis] = -(-sides[axis] // 2)
    return tuple(sides)


def _counts(shape: Shape, chunks: Sequence[int]) -> Shape:
    return tuple(-(-whole // side) for whole, side in zip(shape, chunks, strict=True))
