import pytest
import zarr
from zarr.storage import MemoryStore

from gridwave.blocks.layout import MAX_BLOCKS, MAX_WINDOW_CELLS, choose_chunks
from tests.blocks.helpers import solve


@pytest.mark.parametrize(
    ("shape", "stored", "chosen"),
    [
        ((2000,) * 3, None, (128,) * 3),
        ((50, 60), None, (50, 60)),
        ((3, 10**5, 10**5), None, (3, 1024, 1024)),
        ((50, 60), (7, 100), (7, 60)),
        ((2000,) * 3, (64,) * 3, (64,) * 3),
        ((2000,) * 3, (100, 200, 300), (100, 200, 300)),
        ((2000,) * 3, (16,) * 3, (128,) * 3),
        ((200,) * 3, (4,) * 3, (128,) * 3),
        ((2000,) * 3, (1, 2000, 2000), (32, 500, 1000)),
        ((2000,) * 3, (2000,) * 3, (250,) * 3),
        ((10**4,) * 3, (512,) * 3, (512,) * 3),
    ],
)
def test_chosen_chunks(shape, stored, chosen):
    assert choose_chunks(shape, stored) == chosen


@pytest.mark.parametrize(
    ("length", "chunks", "message"),
    [
        (MAX_BLOCKS + 1, 1, "10,000,001 blocks; the limit is 10,000,000"),
        (3 * MAX_WINDOW_CELLS, MAX_WINDOW_CELLS - 1, "1,073,741,825 cells with the layer around it"),
        (10**18, None, "blocks; the limit"),
    ],
)
def test_limits(length, chunks, message):
    with pytest.raises(ValueError, match=message):
        solve(zarr.ones(length, chunks=1000, dtype=bool), [0], MemoryStore(), chunks=chunks)
