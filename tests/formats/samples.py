"""What the tests of grid files share."""

import pickle
import struct
import sys
import zlib

import numpy as np

from gridwave import Geometry
from gridwave.formats.grids import open_grid
from gridwave.formats.kind import Layer
from gridwave.formats.lazy import ArrayGrid
from gridwave.formats.passable import PassableGrid, Rule
from gridwave.formats.saving import Drafts


def noise(shape, dtype=np.uint8, top=200, seed=0):
    return np.random.default_rng(seed).integers(0, top, shape).astype(dtype)


def check_lazy(grid, expected):
    """It loads as `expected`, and after pickling gives the same cells in any box."""
    assert grid.shape == expected.shape
    assert grid.dtype == expected.dtype.newbyteorder("=")
    np.testing.assert_array_equal(grid.load(), expected)
    check_boxes(pickle.loads(pickle.dumps(grid)), expected)


def check_boxes(grid, expected):
    rng = np.random.default_rng(1)
    for _ in range(8):
        box = tuple(slice(*sorted(rng.choice(side + 1, 2, replace=False).tolist())) for side in grid.shape)
        np.testing.assert_array_equal(grid[box], expected[box])


def mask_of(path, *values, **rule):
    return PassableGrid(open_grid(path), Rule(values, **rule)).load()


def png(width, height, depth, colour_type, rows, interlaced=False):
    """A PNG file that says whatever it is told to, which no library would write."""

    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = struct.pack(">IIBBBBB", width, height, depth, colour_type, 0, 0, interlaced)
    pixels = zlib.compress(b"".join(b"\0" + row for row in rows))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


UTM = Geometry([[0, 30, 500015], [-30, 0, 4099985], [0, 0, 1]], "EPSG:32633", "m")
TURNED = Geometry([[18, 24, 500015], [-24, 18, 4099985], [0, 0, 1]], "EPSG:32633", "m")
OBLIQUE = Geometry([[0, 0.3, -0.4, 5], [0, 0.4, 0.3, -7], [2, 0, 0, 11], [0, 0, 0, 1]], unit="mm")
UPRIGHT = Geometry([[0, 0, 0.25, 1], [0, 0.5, 0, 2], [2, 0, 0, 4], [0, 0, 0, 1]], unit="um")


def check_geometry(found, expected):
    np.testing.assert_allclose(found.affine, expected.affine, rtol=1e-7, atol=1e-6)
    assert (found.crs, found.unit) == (expected.crs, expected.unit)


def save_field(path, cells, geometry=None, nodata=-1, passable=None, **options):
    """As a command does. It returns the notes."""
    largest = cells[np.isfinite(cells)].max()
    passable = ArrayGrid("mask", np.ones(cells.shape, bool) if passable is None else passable)
    with Drafts() as outputs:
        outputs.field(path, Layer(ArrayGrid("field", cells), geometry, nodata, largest, passable, **options))
    return outputs.notes


def without(monkeypatch, *modules):
    for module in modules:
        monkeypatch.setitem(sys.modules, module, None)
