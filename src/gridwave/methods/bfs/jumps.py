"""Listed moves as operations on tiles.

A move takes the cells of a tile to one tile or several. Those that land in one tile shift by one number of
bits, which makes a *link*. A *jump* is all the links into one tile whose moves have the same two masks.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.arrays import Mask
from gridwave.grid.neighbourhood import Neighbourhood

ALL_CELLS = 2**64 - 1


class Gate(NamedTuple):
    """A mask in tiles, with one tile along each axis that it broadcasts along."""

    words: NDArray[np.uint64]
    places: NDArray[np.intp]  # of each tile of the grid among the words; masks of one shape share this


class Jump(NamedTuple):
    tiles: tuple[int, ...]  # how many tiles on it lands, along each axis
    links: dict[int, int]  # the cells that take each turn
    leaving: Gate | None
    entering: Gate | None


def jumps_of(hood: Neighbourhood, sides: tuple[int, ...], counts: list[int]) -> list[Jump]:
    table = hood.listed
    assert table is not None
    masks = {id(mask): mask for mask in table.leaving + table.entering if mask is not None}
    words = {key: _in_tiles(mask, sides) for key, mask in masks.items()}
    shapes = {tiles.shape for tiles in words.values()}
    places = {
        shape: np.broadcast_to(np.arange(math.prod(shape)).reshape(shape), counts).copy() for shape in shapes
    }
    gates = {key: Gate(tiles, places[tiles.shape]) for key, tiles in words.items()}

    links: dict[tuple[tuple[int, ...], int, int], dict[int, int]] = defaultdict(lambda: defaultdict(int))
    for offset, leaving, entering in zip(table.offsets.tolist(), table.leaving, table.entering, strict=True):
        for parts in product(*(_parts(hood, sides, axis, change) for axis, change in enumerate(offset))):
            tiles, turns, layers = zip(*parts, strict=True)
            cells = ALL_CELLS
            for layer in layers:
                cells &= layer
            links[tiles, id(leaving), id(entering)][sum(turns) % 64] |= cells
    return [Jump(key[0], found, gates.get(key[1]), gates.get(key[2])) for key, found in links.items()]


def open_jumps(jumps: list[Jump], counts: list[int]) -> NDArray[np.uint64]:
    """A bit for each jump from each tile, at [jump // 64, *tile], unless the edge or a mask rules it out."""
    found = np.zeros((len(jumps) // 64 + 1, *counts), np.uint64)
    for number, jump in enumerate(jumps):
        pairs = list(zip(jump.tiles, counts, strict=True))
        starts = tuple(slice(max(-tiles, 0), count - max(tiles, 0)) for tiles, count in pairs)
        ends = tuple(slice(max(tiles, 0), count - max(-tiles, 0)) for tiles, count in pairs)
        bits = np.array(1 << number % 64, np.uint64)
        for gate, box in (jump.leaving, starts), (jump.entering, ends):
            if gate is not None:
                own = (
                    part if side > 1 else slice(1) for part, side in zip(box, gate.words.shape, strict=True)
                )
                bits = bits * (gate.words[*own] != 0)
        found[number // 64][starts] |= bits
    return found


def _parts(
    hood: Neighbourhood, sides: tuple[int, ...], axis: int, change: int
) -> Iterator[tuple[int, int, int]]:
    """For a change along one axis: how many tiles on it lands, by how many bits it shifts, and which cells.

    A move that wraps is the same as one that goes the long way back. Where one of the two applies, the other
    lands outside the grid: on no tile, or on cells that are never open.
    """
    length, side, stride = hood.shape[axis], sides[axis], math.prod(sides[axis + 1 :])
    first_layer = ALL_CELLS // (2 ** (side * stride) - 1) * (2**stride - 1)
    wrapped = [change - length if change > 0 else change + length] if hood.periodic[axis] and change else []
    for way in (change, *wrapped):
        tiles, shift = divmod(way, side)
        staying = first_layer * ((2 ** ((side - shift) * stride) - 1) // (2**stride - 1))
        for part in (
            (tiles, shift * stride, staying),
            (tiles + 1, (shift - side) * stride, ALL_CELLS ^ staying),
        ):
            if part[2] and abs(part[0]) * side < length:
                yield part


def _in_tiles(mask: Mask, sides: tuple[int, ...]) -> NDArray[np.uint64]:
    """Pack one axis after another. Along an axis of length 1, each bit is repeated across its tile."""
    words: NDArray[Any] = mask
    repeats = 1
    for axis, side in enumerate(sides):
        stride, length = math.prod(sides[axis + 1 :]), mask.shape[axis]
        if length == 1:
            repeats *= (2 ** (side * stride) - 1) // (2**stride - 1)
        elif side > 1:
            layers = np.moveaxis(words, axis, 0)
            packed = layers[::side].astype(np.uint64)
            for x in range(1, side):
                packed[: len(layers[x::side])] |= layers[x::side] << np.uint64(x * stride)
            words = np.moveaxis(packed, 0, axis)
    return np.ascontiguousarray(words * np.uint64(repeats))
