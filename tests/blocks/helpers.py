"""What the tests of blocks share. In each grid, cell (0, ..., 0) is passable."""

import numpy as np
from zarr.storage import MemoryStore, WrapperStore

import gridwave

OF_SPREAD = "labels", "toward", "limit", "dtype", "chunks", "client", "workers", "progress"


def spread(passable, sources, out=None, **options):
    """The Field of a Map that counts steps unless told otherwise: in blocks at `out`, or else in memory."""
    asked = {"labels": False} | {name: options.pop(name) for name in OF_SPREAD if name in options}
    ground = gridwave.Map(passable, copy=False, **{"steps": True} | options)
    return ground.spread(sources, store=out, **asked)


def solve(passable, sources, out, **options):
    """What blocks report of their run."""
    return spread(passable, sources, out, **options)._data.outcome


def check(passable, sources, chunks, out=None, **options):
    """In blocks, the values, the labels and the summary are those in memory."""
    stored = spread(passable, sources, out or MemoryStore(), chunks=chunks, **options)
    expected = spread(passable, sources, **options)
    np.testing.assert_array_equal(stored.times[...], expected.times, strict=True)
    np.testing.assert_array_equal(stored.labels[...], expected.labels, strict=True)
    assert stored.summary == expected.summary
    np.testing.assert_array_equal(np.unique(stored._labels), np.unique(expected._labels), strict=True)
    return stored._data.outcome


def porous(shape, seed=0):
    passable = np.random.default_rng(seed).random(shape) < 0.8
    passable[(slice(2),) * len(shape)] = True
    return passable


def spiral(side):
    """One corridor that winds from the corner to the middle."""
    passable = np.zeros((side, side), bool)
    for low in range(0, side // 2, 2):
        high = side - 1 - low
        passable[low, max(low - 2, 0) : high] = passable[high, low:high] = True
        passable[low : high + 1, high] = passable[low + 2 : high, low] = True
    return passable


def random_case(seed):
    rng = np.random.default_rng(seed)
    ndim = int(rng.choice([1, 2, 2, 2, 3, 3, 4]))
    shape = tuple(rng.integers(1, [0, 14, 12, 6, 4][ndim] + 1, ndim).tolist())
    chunks = tuple(-(-side // int(rng.integers(1, [0, 7, 5, 4, 3][ndim]))) for side in shape)
    passable = rng.random(shape) < rng.choice([0.5, 0.7, 0.9])
    sources = rng.random(shape) < 1.5 / passable.size
    sources.flat[passable.argmax()] = True
    options = {
        "connectivity": int(rng.integers(1, ndim + 1)),
        "cut_corners": bool(rng.integers(2)),
        "periodic": (rng.random(ndim) < 0.4).tolist(),
        "limit": int(rng.integers(8)) if rng.random() < 0.3 else None,
        "workers": int(rng.integers(1, 4)),
    }
    return passable, sources if seed % 2 else np.argwhere(sources & passable), chunks, options


def random_labels(rng, shape):
    """A few seeds, with labels up to the largest of their type."""
    dtype = np.dtype(rng.choice(["u1", "i4", "u4", "u8"]))
    labels = np.iinfo(dtype).max - rng.integers(0, 5, shape, dtype)
    return labels * (rng.random(shape) < 5 / labels.size)


class Watched(WrapperStore):
    """A store that shows each key to `watch` before it writes."""

    def watch(self, key):
        pass

    async def set(self, key, value):
        self.watch(key)
        await super().set(key, value)


def contents(folder):
    """The bytes of each file below `folder`."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def stop_after(tasks):
    """A `progress` that acts as Ctrl-C."""

    def progress(done, _):
        if done == tasks:
            raise KeyboardInterrupt

    return progress
