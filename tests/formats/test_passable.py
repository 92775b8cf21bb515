import numpy as np
import pytest

from gridwave.errors import InputError
from gridwave.formats import lazy
from gridwave.formats.lazy import ArrayGrid
from gridwave.formats.passable import PassableGrid, Rule

NAN = float("nan")


@pytest.fixture(autouse=True, params=[1, 100], ids=["cell by cell", "at once"])
def _box_size(request, monkeypatch):
    monkeypatch.setattr(lazy, "BOX_CELLS", request.param)


def apply(values, dtype, rule):
    return PassableGrid(ArrayGrid("a", np.array(values, dtype)), rule)


@pytest.mark.parametrize(
    ("values", "dtype", "rule", "mask", "words"),
    [
        ([0, 0, 255], "u1", Rule(), "001", "value 255"),
        ([-1, 0, -1], "i1", Rule(), "101", "value -1"),
        ([0, 0.5, -0.0], "f4", Rule(), "010", "value 0.5"),
        ([0, 7, 0], "u2", Rule(invert=True), "101", "value 0"),
        ([7, 7], "u2", Rule(), "11", "value 7"),
        ([0, 0], "u1", Rule(), "00", "no cell, since all have value 0"),
        ([0, 0], "u1", Rule(invert=True), "11", "every cell, since all have value 0"),
        ([1, 0], "?", Rule(), "10", "true"),
        ([1, 0], "?", Rule(invert=True), "01", "all but true"),
        ([1, 0], "?", Rule(("0",)), "01", "value False"),
        ([1, 0], "?", Rule(threshold=0.5), "10", "value at or above 0.5"),
        ([1, 2, 3], "u1", Rule(("1", "3.0")), "101", "value 1 or 3"),
        ([1, 2, NAN], "f8", Rule(("1",), invert=True), "010", "any value but 1.0"),
        ([2**60, 2**60 + 1], "u8", Rule((str(2**60 + 1),)), "01", f"value {2**60 + 1}"),
        ([0.1, 0.2], "f4", Rule(("0.1",)), "10", "value 0.1"),
        ([1, 2, 3], "u1", Rule(threshold=2), "011", "value at or above 2"),
        ([1, 2, 3], "u1", Rule(threshold=2.5), "001", "value at or above 2.5"),
        ([1, 255], "u1", Rule(threshold=256), "00", "value at or above 256"),
        ([0, 255], "u1", Rule(threshold=-1), "11", "value at or above -1"),
        ([0.7, 0.6, NAN], "f4", Rule(threshold=0.7), "100", "value at or above 0.7"),
        ([0.7, 0.6, NAN], "f4", Rule(threshold=0.7, invert=True), "010", "value below 0.7"),
    ],
)
def test_rules(values, dtype, rule, mask, words):
    grid = apply(values, dtype, rule)
    assert grid.load().tolist() == [flag == "1" for flag in mask]
    assert grid.words == words


@pytest.mark.parametrize(
    ("values", "dtype", "rule", "message"),
    [
        ([1, 1, 2], "u1", Rule(), "expected 0 and one other value, found 1, 2: .*`passable`"),
        ([0, 1, 0, 2], "u1", Rule(), "found .*1, 2"),
        ([0, NAN], "f4", Rule(), "found .*nan"),
        ([0, 1], "u1", Rule(("256",)), "no cell can be `passable` 256"),
        ([0, 1], "u1", Rule(("0.5",)), "no cell can be `passable` 0.5"),
        ([0, 1], "u1", Rule(("white",)), "it holds uint8 numbers"),
        ([0, 1], "f2", Rule(("1e9",)), "no cell can be"),
    ],
)
def test_nothing_is_guessed(values, dtype, rule, message):
    with pytest.raises(InputError, match=message):
        apply(values, dtype, rule).load()


def test_only_the_start_is_read_until_a_box_is_asked_for(monkeypatch):
    monkeypatch.setattr(lazy, "BOX_CELLS", 2)
    grid = apply([0, 1, 1, 0, 2], "u1", Rule())
    assert grid[(slice(1, 4),)].tolist() == [True, True, False]
    with pytest.raises(InputError, match="found 1, 2"):
        grid[(slice(4, 5),)]
