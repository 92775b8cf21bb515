"""What released commits stored opens whole. Each folder in `released` bears the name of its commit."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import gridwave
from gridwave.blocks import distance, travel_time
from tests.blocks.helpers import contents

PASSABLE = np.array([[1, 1, 0, 1, 1], [0, 1, 0, 0, 1], [1, 1, 1, 1, 1]], bool)
COST = np.arange(1, 16).reshape(3, 5)
STEPS = np.array([[0, 1, -1, 9, 8], [-1, 2, -1, -1, 7], [4, 3, 4, 5, 6]])
TIMES = np.where(PASSABLE, [[0, 1.5, 0, 80.5, 76], [0, 6, 0, 0, 68.5], [27, 15.5, 28, 41.5, 56]], np.inf)
UTM = gridwave.Geometry([[0, 100, 5e5], [-100, 0, 4e6], [0, 0, 1]], "EPSG:32633")
MERCATOR = gridwave.Geometry([[0, 100, 5e5], [-100, 0, 8.4e6], [0, 0, 1]], "EPSG:3857")


@pytest.fixture
def released(tmp_path):
    return lambda name: shutil.copytree(Path(__file__).parent / f"released/{name}.zarr", tmp_path / "a.zarr")


def round_a_cylinder(out):
    passable = [[1, 1, 0, 1, 1], [0, 1, 0, 0, 1], [1, 0, 1, 0, 1]]
    return distance(passable, (0, 1), out, connectivity=2, periodic=[False, True], limit=3, dtype=np.int16)


@pytest.mark.parametrize(
    ("name", "ask", "values", "geometry"),
    [
        ("a6a199a-steps", round_a_cylinder, [[1, 0, -1, 3, 2], [-1, 1, -1, -1, 2], [2, -1, 2, -1, 3]], None),
        ("c03b7c2-steps", lambda out: distance(PASSABLE, (0, 0), out), STEPS, None),
        (
            "c03b7c2-times",
            lambda out: travel_time(PASSABLE, (0, 0), out, cost=COST, geometry=UTM, connectivity=1),
            100 * TIMES,
            UTM,
        ),
    ],
)
def test_a_field_is_read_and_reused_as_it_is(released, name, ask, values, geometry):
    out = released(name)
    before, raster = contents(out), gridwave.read(out)
    np.testing.assert_array_equal(raster.values, values)
    assert raster.geometry == geometry
    np.testing.assert_array_equal(ask(out)[...], values)
    assert contents(out) == before


def test_a_field_in_mercators_own_metres_is_read_but_not_reused(released):
    out = released("c03b7c2-mercator")
    before, raster = contents(out), gridwave.read(out)
    np.testing.assert_array_equal(raster.values, np.where(PASSABLE, 100 * STEPS, np.inf))
    assert raster.geometry == MERCATOR
    with pytest.raises(ValueError, match="not in metres on the ground"):
        travel_time(PASSABLE, (0, 0), out, geometry=MERCATOR, connectivity=1)
    assert contents(out) == before


def test_an_unfinished_field_is_finished_without_its_scratch(released):
    out = released("c03b7c2-unfinished")
    np.testing.assert_array_equal(travel_time(PASSABLE, (0, 0), out, cost=COST)[...], TIMES)
    assert sorted(contents(out)) == ["c/0/0", "c/0/1", "zarr.json"]


def test_a_written_raster_is_read(released):
    raster = gridwave.read(released("c03b7c2-raster"))
    assert raster.values.tolist() == np.ma.masked_array(COST, ~PASSABLE).tolist()
    assert raster.geometry == UTM
