"""Odd arrays and bad arguments: each gives the right field or a clear error."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from gridwave import descend, distance, fill_time, nearest
from tests.waves import naive

GRID = np.random.default_rng(1).random((11, 9, 10)) < 0.7
GRID[1, 2, 3] = True
SOURCE = np.zeros(GRID.shape, bool)
SOURCE[1, 2, 3] = True
FIELD = naive.distance(GRID, SOURCE)


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


def unaligned(array):
    moved = np.empty(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    moved[...] = array
    return moved


LAYOUTS = {
    "fortran": np.asfortranarray,
    "strided": lambda a: np.repeat(a, 2, axis=1)[:, ::2],
    "reversed": lambda a: a[::-1, :, ::-1].copy()[::-1, :, ::-1],
    "big-endian": lambda a: a.astype(a.dtype.newbyteorder(">")),
    "unaligned": unaligned,
}


@pytest.mark.parametrize("layout", [*LAYOUTS.values(), read_only, np.ndarray.tolist])
def test_inputs_in_any_layout(layout):
    for passable in (GRID, GRID * np.uint8(255), GRID * np.int8(-128), GRID * np.int32(256)):
        assert_array_equal(distance(layout(passable), layout(SOURCE)), FIELD)
    assert_array_equal(nearest(layout(GRID), layout(SOURCE * np.int32(258))), (FIELD >= 0) * 258)
    assert_array_equal(descend(layout(FIELD), (10, 8, 9)), descend(FIELD, (10, 8, 9)))


@pytest.mark.parametrize("layout", LAYOUTS.values())
def test_out_in_any_layout(layout):
    out = layout(np.full(GRID.shape, 77, np.int16))
    assert distance(GRID, SOURCE, out=out) is out
    assert_array_equal(out, FIELD)
    assert nearest(GRID, SOURCE * 300, out=out) is out
    assert_array_equal(out, (FIELD >= 0) * 300)


def test_fortran_order_with_options_for_each_axis():
    options = {"periodic": [True, False, False], "connectivity": 2}
    expected = naive.distance(GRID, SOURCE, **options)
    for sources in ((1, 2, 3), [[1, 2, 3]], SOURCE, np.asfortranarray(SOURCE)):
        assert_array_equal(distance(np.asfortranarray(GRID), sources, **options), expected)


def test_memory_mapped_files(tmp_path):
    np.save(tmp_path / "mask.npy", GRID)
    out = np.lib.format.open_memmap(tmp_path / "field.npy", "w+", np.int32, GRID.shape)
    assert distance(np.load(tmp_path / "mask.npy", mmap_mode="r"), SOURCE, out=out) is out
    out.flush()
    assert_array_equal(np.load(tmp_path / "field.npy"), FIELD)


def test_true_may_be_any_nonzero_byte(vector):
    for byte in (2, 128, 255):
        passable, sources = ((mask * np.uint8(byte)).view(bool) for mask in (GRID, SOURCE))
        assert_array_equal(distance(passable, sources), FIELD)


def test_calls_change_neither_their_arguments_nor_earlier_results():
    passable, sources = GRID.copy(), SOURCE.copy()
    first = distance(passable, sources)
    distance(passable, passable)
    for found, expected in ((first, FIELD), (passable, GRID), (sources, SOURCE)):
        assert_array_equal(found, expected)


def test_small_cases():
    assert distance([1, 0, 1], [0]).tolist() == [0, -1, -1]
    assert descend([0, -1, -1], [2]) is None
    assert descend([0, 1], [0]).tolist() == [[0]]
    assert distance([1] * 5, [0], limit=2).tolist() == [0, 1, 2, -1, -1]
    assert distance([1] * 5, [0], limit=2.9).tolist() == [0, 1, 2, -1, -1]
    assert distance([1] * 3, [0], limit=10**400).tolist() == [0, 1, 2]
    assert distance([[1]], (0, 0), periodic=True, connectivity=2).tolist() == [[0]]
    assert distance([1, 0, 1], [False, True, False]).tolist() == [-1, -1, -1]


@pytest.mark.parametrize("sources", [[], np.empty((0, 2), int), np.zeros((2, 2), bool)])
def test_no_source(sources):
    assert distance(np.ones((2, 2), bool), sources).tolist() == [[-1, -1], [-1, -1]]
    assert fill_time(np.ones((2, 2), bool), sources) is None
    assert fill_time(np.zeros((2, 2), bool), sources) == 0


def test_an_axis_of_length_0():
    empty = np.ones((3, 0, 2), bool)
    assert distance(empty, []).shape == nearest(empty, empty.astype(int)).shape == (3, 0, 2)
    assert fill_time(empty, empty) == 0


@pytest.mark.parametrize(("dtype", "largest"), [(np.int8, 127), (np.int16, 32767)])
def test_a_distance_fits_its_type_or_is_an_error(dtype, largest):
    row = np.ones(largest + 2, bool)
    assert distance(row[:-1], [0], dtype=dtype)[-1] == largest
    assert distance(row, [0], dtype=dtype, limit=largest)[-2:].tolist() == [largest, -1]
    with pytest.raises(ValueError, match=f"exceeds {largest}"):
        distance(row, [0], dtype=dtype)


OPEN = np.ones((3, 4), np.int8)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"passable": OPEN * 0.5}, TypeError, "booleans or integers"),
        ({"passable": 1}, ValueError, "at least one axis"),
        ({"passable": [[1], [1, 1]]}, ValueError, "different lengths"),
        ({"passable": OPEN * 0}, ValueError, r"source \(0, 0\) is blocked"),
        ({"passable": np.eye(2, dtype=int), "sources": [[0, 0], [1, 0]]}, ValueError, r"\(1, 0\) is blocked"),
        ({"sources": (0, -1)}, ValueError, "outside"),
        ({"sources": [[0, 0], [3, 0]]}, ValueError, r"\(3, 0\) is outside"),
        ({"sources": (0, 0, 0)}, ValueError, "2 coordinates"),
        ({"sources": OPEN}, ValueError, "sources != 0"),
        ({"sources": np.nonzero(OPEN)}, TypeError, "np.argwhere"),
        ({"sources": (0.0, 1.0)}, TypeError, "integer coordinates"),
        ({"sources": np.ones((4, 3), bool)}, ValueError, "shape"),
        ({"connectivity": 0}, ValueError, "at least 1"),
        ({"connectivity": 8}, ValueError, "how many axes"),
        ({"connectivity": 1.5}, TypeError, "integer"),
        ({"cut_corners": "no"}, TypeError, "True or False"),
        ({"periodic": [True]}, ValueError, "each of 2 axes"),
        ({"limit": -1}, ValueError, "0 or more"),
        ({"limit": float("nan")}, ValueError, "0 or more"),
        ({"workers": 0}, ValueError, "at least 1"),
        ({"progress": True}, TypeError, "function"),
        ({"dtype": np.uint8}, TypeError, "signed"),
        ({"dtype": float}, TypeError, "signed"),
        ({"dtype": np.int8, "out": np.empty((3, 4), np.int16)}, ValueError, "out holds int16"),
        ({"out": OPEN}, ValueError, "overlaps passable"),
        ({"out": np.empty(12, np.int32)}, ValueError, "shape"),
        ({"out": read_only(OPEN)}, ValueError, "read-only"),
        ({"out": OPEN.tolist()}, TypeError, "NumPy array"),
    ],
)
def test_bad_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        distance(**{"passable": OPEN, "sources": (0, 0), **arguments})


def test_neighbourhoods_up_to_the_limit_and_past_it():
    assert distance(np.ones((2,) * 9, bool), (0,) * 9, connectivity=9).max() == 1
    for ndim in (10, 11):
        with pytest.raises(ValueError, match="the limit is 20,000"):
            distance(np.ones((2,) * ndim, bool), (0,) * ndim, connectivity=ndim)


def test_bad_labels():
    with pytest.raises(ValueError, match=r"found -2 at \(1,\)"):
        nearest([1, 1], [1, -2])
    with pytest.raises(TypeError, match="integers"):
        nearest([1, 1], [1.0, 0.0])
    with pytest.raises(ValueError, match="shape"):
        nearest([1, 1], [1])
    with pytest.raises(ValueError, match="label 300 does not fit"):
        nearest([1, 1], [300, 0], out=np.empty(2, np.uint8))


def test_descend_refuses_a_field_that_its_options_did_not_make():
    diagonal = distance(np.eye(2, dtype=bool), (0, 0), connectivity=2)
    with pytest.raises(ValueError, match=r"cell \(1, 1\) holds 1, but no neighbour holds 0"):
        descend(diagonal, (1, 1))
    with pytest.raises(ValueError, match="no neighbour"):
        descend([2**40, 5], [0])
    with pytest.raises(TypeError, match="shortest_path"):
        descend([0.0, 1.0], [1])
