"""What the tests of blocks share. In each grid, cell (0, ..., 0) is passable."""

import numpy as np
from zarr.storage import WrapperStore

from gridwave.blocks.sources import Labels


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
    return Labels(labels * (rng.random(shape) < 5 / labels.size))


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
