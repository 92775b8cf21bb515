import math

import pytest
import zarr
from zarr.storage import MemoryStore

from gridwave.blocks.layout import choose_chunks
from tests.blocks.helpers import solve

LARGE = (2000,) * 3


@pytest.mark.parametrize(
    ("shape", "stored", "chosen"),
    [
        ((50, 60), None, (50, 60)),
        ((50, 60), (7, 100), (7, 60)),
        (LARGE, (64,) * 3, (64,) * 3),
        (LARGE, (100, 200, 300), (100, 200, 300)),
    ],
)
def test_a_small_grid_or_ordinary_chunks_are_kept(shape, stored, chosen):
    assert choose_chunks(shape, stored) == chosen


@pytest.mark.parametrize(
    ("shape", "stored"),
    [(LARGE, None), ((3, 10**5, 10**5), None), (LARGE, (16,) * 3), (LARGE, (1, 2000, 2000)), (LARGE, LARGE)],
)
def test_other_blocks_are_neither_tiny_nor_thin_nor_huge_and_nest_with_the_chunks(shape, stored):
    chosen = choose_chunks(shape, stored)
    assert 10**5 < math.prod(chosen) < 10**8
    assert all(min(side, 16) <= ours <= side for ours, side in zip(chosen, shape, strict=True))
    assert all(max(pair) % min(pair) == 0 for pair in zip(chosen, stored or chosen, strict=True))


@pytest.mark.parametrize(
    ("length", "chunks", "message"),
    [
        (10**7 + 1, 1, "10,000,001 blocks; the limit is 10,000,000"),
        (3 * 2**30, 2**30 - 1, "1,073,741,825 cells with the layer around it"),
        (10**18, None, "blocks; the limit"),
    ],
)
def test_limits(length, chunks, message):
    with pytest.raises(ValueError, match=message):
        solve(zarr.ones(length, chunks=1000, dtype=bool), [0], MemoryStore(), chunks=chunks)
