"""How a grid is cut into blocks, and which blocks touch.

A block is one chunk of the field, and is known by its number in C order. Its rim is its outermost cells
on the axes that are cut. Its window is the block with one more layer of cells, the halo, on each side
where it has a neighbour.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from gridwave.errors import InputError
from gridwave.formats.lazy import Box, Shape, box_shape
from gridwave.grid.neighbourhood import Periodic, as_neighbourhood, as_periodic
from gridwave.grid.options import as_integer

MAX_BLOCKS = 10_000_000  # the driver keeps about 35 bytes for each
MAX_WINDOW_CELLS = 1 << 30

BLOCK_CELLS = 1 << 21  # enough to outweigh the fixed cost of a task
LARGE_BLOCK_CELLS = 1 << 24
HUGE_BLOCK_CELLS = 1 << 27  # only in a grid so large that the number of tasks is what costs
FEW_BLOCKS = 4096


class Neighbour(NamedTuple):
    block: int
    offset: Shape  # -1, 0 or 1 for each axis
    back: Shape  # the offset from the neighbour to the block


class Moves(NamedTuple):
    """The steps between cells, as the waves' calls take them."""

    connectivity: int
    cut_corners: bool
    periodic: tuple[bool, ...]


def as_moves(shape: Shape, connectivity: int, cut_corners: bool, periodic: Periodic) -> Moves:
    hood = as_neighbourhood(shape, connectivity, cut_corners, periodic)
    return Moves(hood.connectivity, hood.cut_corners, as_periodic(periodic, len(shape)))


class Layout:
    """The blocks of a grid, and the steps between its cells."""

    def __init__(self, shape: Shape, chunks: Shape, moves: Moves) -> None:
        self.shape, self.chunks, self.moves = shape, chunks, moves
        self.counts = _counts(shape, chunks)
        self.blocks = math.prod(self.counts)
        self.cut_axes = tuple(axis for axis, count in enumerate(self.counts) if count > 1)
        if self.blocks > MAX_BLOCKS:
            raise InputError(
                f"chunks of {chunks} cut the grid into {self.blocks:,} blocks; "
                f"the limit is {MAX_BLOCKS:,}: choose larger chunks"
            )
        window = math.prod(
            side + (2 if wraps and count > 1 else min(max(count - 1, 0), 2))
            for side, count, wraps in zip(chunks, self.counts, moves.periodic, strict=True)
        )
        if window > MAX_WINDOW_CELLS:
            raise InputError(
                f"a chunk of {chunks} has {window:,} cells with the layer around it; "
                f"the limit is {MAX_WINDOW_CELLS:,}: choose smaller chunks"
            )

    def position(self, block: int) -> Shape:
        position = []
        for count in reversed(self.counts):
            block, index = divmod(block, count)
            position.append(index)
        return tuple(reversed(position))

    def box(self, block: int) -> Box:
        return tuple(
            slice(index * side, min((index + 1) * side, whole))
            for index, whole, side in zip(self.position(block), self.shape, self.chunks, strict=True)
        )

    def extent(self, block: int) -> Shape:
        """The shape of a block, which is less than `chunks` at the far edges of the grid."""
        return box_shape(self.box(block))

    def neighbours(self, block: int) -> list[Neighbour]:
        """The blocks one step away. On a periodic axis of two blocks, one is met on both sides."""
        position, periodic = self.position(block), self.moves.periodic
        among_blocks = as_neighbourhood(self.counts, self.moves.connectivity)
        found = []
        for move in among_blocks.moves().tolist() if self.cut_axes else []:
            offset = [0] * len(position)
            for axis, change in zip(among_blocks.axes, move, strict=True):
                offset[axis] = change
            other = 0
            for index, change, count, wraps in zip(position, offset, self.counts, periodic, strict=True):
                if not (wraps or 0 <= index + change < count):
                    break
                other = other * count + (index + change) % count
            else:
                found.append(Neighbour(other, tuple(offset), tuple(-change for change in offset)))
        return found

    def moves_within(self) -> Moves:
        """The steps inside a block or a window. A cut axis wraps through the halo, not within."""
        axes = zip(self.moves.periodic, self.counts, strict=True)
        return self.moves._replace(periodic=tuple(wraps and count == 1 for wraps, count in axes))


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
