import tempfile

import numpy as np
import pytest

from gridwave.errors import InputError
from gridwave.formats import lazy
from gridwave.formats.grids import open_grid
from gridwave.formats.kind import Hints
from gridwave.formats.kinds import raw
from gridwave.formats.lazy import ArrayGrid, boxes
from gridwave.formats.unpacked import UnpackedMask
from tests.formats.samples import check_boxes, check_lazy, noise


@pytest.mark.parametrize("gap", [1, 20, 1 << 14])
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(
    ("shape", "dtype"), [((9,), "?"), ((5, 7), ">i4"), ((4, 1, 6), "f2"), ((3, 4, 5, 6), "u1")]
)
def test_npy_in_any_order_and_byte_order(tmp_path, monkeypatch, gap, order, shape, dtype):
    monkeypatch.setattr(raw, "_GAP_BYTES", gap)
    monkeypatch.setattr(lazy, "BOX_CELLS", 16)
    array = np.asarray(noise(shape, dtype, top=3), order=order)
    np.save(tmp_path / "a.npy", array)
    check_lazy(open_grid(tmp_path / "a.npy"), array)


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_every_npy_version(tmp_path, version):
    with (tmp_path / "a.npy").open("wb") as file:
        np.lib.format.write_array(file, noise((3, 4)), version)
    check_lazy(open_grid(tmp_path / "a.npy"), noise((3, 4)))


@pytest.mark.parametrize(
    ("array", "message"),
    [
        (np.array([{}, 1], object), "found object"),
        (np.array(["a"]), "found <U1"),
        (np.zeros(2, complex), "found complex"),
        (np.zeros(2, "u1,u1"), "expected booleans"),
        (np.zeros(()), "at least one axis"),
        (np.zeros((3, 0)), "one cell"),
    ],
)
def test_npy_that_is_no_grid(tmp_path, array, message):
    np.save(tmp_path / "a.npy", array)
    with pytest.raises(InputError, match=message):
        open_grid(tmp_path / "a.npy")


def test_npy_cut_anywhere(tmp_path):
    path = tmp_path / "a.npy"
    np.save(path, noise((3, 4)))
    data = path.read_bytes()
    for size in range(1, len(data)):
        path.write_bytes(data[:size])
        with pytest.raises(InputError, match="cut short"):
            open_grid(path)


def test_npy_header_that_claims_a_huge_array(tmp_path):
    with (tmp_path / "a.npy").open("wb") as file:
        np.lib.format.write_array_header_1_0(
            file, {"descr": "|u1", "fortran_order": False, "shape": (10**9,) * 3}
        )
    with pytest.raises(InputError, match=r"cut short.*found 0"):
        open_grid(tmp_path / "a.npy")


def test_file_cut_after_it_was_opened(tmp_path):
    np.save(tmp_path / "a.npy", noise((30, 40)))
    grid = open_grid(tmp_path / "a.npy")
    (tmp_path / "a.npy").write_bytes(bytes(200))
    with pytest.raises(InputError, match="cut short"):
        grid.load()


@pytest.mark.parametrize("name", ["a.raw", "a.RAW", "a.bin", "a"])
def test_raw(tmp_path, name):
    array = noise((3, 4, 5), ">u2", top=60000)
    array.tofile(tmp_path / name)
    check_lazy(open_grid(tmp_path / name, Hints(array.shape, array.dtype)), array)


@pytest.mark.parametrize(
    ("hints", "message"),
    [
        (Hints(), "give both `shape` and `dtype`"),
        (Hints((3, 4)), "give both `shape` and `dtype`"),
        (Hints((3, 5), np.dtype("u1")), "take 15 bytes, found 12.*cut short"),
        (Hints((2, 5), np.dtype("u1")), "take 10 bytes, found 12.*header"),
        (Hints((10**7,) * 3, np.dtype("u1")), "found 12"),
        (Hints((1,) * 32 + (12,), np.dtype("u1")), "33 axes; the limit is 32"),
    ],
)
def test_raw_needs_its_exact_size(tmp_path, hints, message):
    (tmp_path / "a.raw").write_bytes(bytes(12))
    with pytest.raises(InputError, match=message):
        open_grid(tmp_path / "a.raw", hints)


@pytest.mark.parametrize("grain", [(1, 1, 1), (2, 3, 4), (1, 7, 11), (50, 1, 1)])
def test_boxes_cover_each_cell_once_in_whole_grains(monkeypatch, grain):
    monkeypatch.setattr(lazy, "BOX_CELLS", 30)
    seen = np.zeros((5, 7, 11), int)
    for box in boxes(seen.shape, grain):
        seen[box] += 1
        assert seen[box].size <= max(30, np.prod(grain))
        assert not any(part.start % unit for part, unit in zip(box, grain, strict=True))
    assert (seen == 1).all()


@pytest.mark.parametrize("shape", [(21,), (9, 43), (4, 5, 19)])
def test_unpacked_mask(monkeypatch, shape):
    monkeypatch.setattr(lazy, "BOX_CELLS", 12)
    mask = noise(shape, bool, top=2)
    with tempfile.TemporaryFile() as file:
        unpacked = UnpackedMask(ArrayGrid("mask", mask), file)
        np.testing.assert_array_equal(unpacked.load(), mask)
        check_boxes(unpacked, mask)
