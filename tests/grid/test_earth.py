"""Metres on the ground, in each kind of reference system."""

import numpy as np
import pytest

from gridwave import Geometry, Map
from gridwave.errors import InputError
from gridwave.grid import earth

pyproj = pytest.importorskip("pyproj")


def north_up(crs, side, west, north):
    return Geometry([[0, side, west], [-side, 0, north], [0, 0, 1]], crs)


@pytest.mark.parametrize(
    ("geometry", "is_flat", "metres"),
    [
        (north_up(None, 30, 0, 0), True, 300),
        (north_up("EPSG:32628", 30, 3e5, 1.6e6), True, 300),
        (north_up("EPSG:2263", 12, 1e6, 2e5), True, 36.576),  # US survey feet
        (north_up("EPSG:27572", 30, 6e5, 2.2e6), True, 300),  # its angles are grads
        (north_up("EPSG:3857", 1000, 0, 8_400_738), False, 5012.6),  # at 60 degrees north
        (north_up("EPSG:6933", 1000, 0, 1000), False, 11537),  # EASE-Grid, on the equator
        (north_up("EPSG:4326", 1, 0, 1), False, 1_113_195),
    ],
)
def test_ten_columns_are_measured_on_the_ground(geometry, is_flat, metres):
    shape = (3, 11)
    assert earth.is_flat(geometry, shape) == is_flat
    assert earth.wrapping_axis(geometry, shape) is None
    found = [
        earth.across(geometry, shape, 1),
        earth.ground_length(geometry, shape, [(1, column) for column in range(11)]),
        Map(np.ones(shape, bool), geometry=geometry).lengths((1, 0), (1, 10)),
    ]
    assert found == pytest.approx([metres] * 3, rel=1e-4)


@pytest.mark.parametrize(("crs", "span"), [("EPSG:4326", 360), ("EPSG:3857", 40_075_016.7)])
def test_an_axis_wraps_if_it_spans_the_globe(crs, span):
    geometry = north_up(crs, span / 100, -span * 0.495, 0)
    assert [earth.wrapping_axis(geometry, (5, columns)) for columns in (99, 100, 101)] == [None, 1, None]
    assert earth.ground_length(geometry, (5, 100), [(0, 0), (0, 99)]) == pytest.approx(400_750, rel=1e-5)


@pytest.mark.parametrize(
    ("geometry", "fault"),
    [
        (north_up("EPSG:3413", 1e5, -1e5, 1e5), "0.97 to 0.97 times"),
        (north_up("ESRI:54008", 1e5, 8e6, 5e6), "0.545 to 1.83 times"),
        (north_up("ESRI:54009", 1e6, -1.8e7, 9e6), "off the Earth"),
    ],
)
def test_any_other_projection_is_refused_with_its_distortion(geometry, fault):
    with pytest.raises(InputError, match=f"{fault}.*reproject.*`spacing`"):
        Map(np.ones((3, 3), bool), geometry=geometry)
