"""Geometry and elevation, beside the naive Dijkstra."""

import functools
import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from gridwave import Geometry, Map
from gridwave.methods import fields
from gridwave.methods.terrain import as_terrain
from tests.waves import naive_times as naive
from tests.waves.terrains import random_case, with_heights

INF = math.inf
ROW = [1, 1, 1]
SLOPE_COSTS = [
    {},
    {"slope_cost": lambda slope: 1 + np.maximum(slope, 0) * 3},
    {"slope_cost": lambda slope: np.where(slope > 0.3, INF, np.maximum(slope, 0))},  # one way, or free
]


@functools.cache
def hilly_case(seed):
    passable, cells, options = random_case(seed, (13, 17) if seed % 4 else None)
    rng = np.random.default_rng(seed)
    options["spacing"] = rng.uniform(5, 20, passable.ndim)
    options = with_heights(
        options, rng.uniform(0, 12, passable.shape).astype(["f8", "f4", "i2", "u1", "u2"][seed % 5])
    )
    options |= SLOPE_COSTS[seed // 2 % 3]
    seeds = [(cell, label + 1) for label, cell in enumerate(cells[:2].tolist())]
    return passable, cells, options, naive.spread(passable, seeds, **options)


def test_slopes_in_combination(vector, fine_grain):
    for seed in range(45):
        passable, cells, options, (times, labels, _) = hilly_case(seed)
        field = Map(passable, **options).spread(cells[:2], workers=2)
        assert_allclose(field.times, times, rtol=1e-13, err_msg=f"{seed=}")
        assert_array_equal(field.labels, labels)


def test_toward_routes_and_lengths_agree_with_the_naive_steps(monkeypatch):
    for seed in range(45):
        passable, cells, options, _ = hilly_case(seed)
        ground, home, others = Map(passable, **options), cells[0], cells[-4:]
        field = ground.spread(home, toward=True)
        expected = [naive.travel_time(passable, [others[0].tolist()], **options)[tuple(home)]]
        assert_allclose(field.times[tuple(others[0])], expected, rtol=1e-13)
        assert_allclose(ground.lengths(others, home), field.times[tuple(others.T)], rtol=1e-13)
        for cell in others:
            for route in (field.route(cell), ground.route(cell, home)):
                assert (route is None) == (field.times[tuple(cell)] == INF)
                if route is not None:
                    assert_array_equal(route.cells[[0, -1]], [cell, home])
                    both = route.length, naive.route_length(route.cells, passable, **options)
                    assert_allclose(both, field.times[tuple(cell)], rtol=1e-13)
        with monkeypatch.context() as patch:
            patch.setenv("GRIDWAVE_VECTOR", "portable")
            assert_array_equal(ground.spread(home, toward=True).times, field.times)


def test_toblers_walk_at_every_slope():
    slopes = np.concatenate([np.linspace(-169, 169, 301), np.linspace(-1, 1, 201)])
    ground = Map(np.ones((len(slopes), 2), bool), elevation=slopes[:, None] * [0, 1], spacing=(1e-9, 1))
    times = ground.spread(np.ones((len(slopes), 1), bool) & [True, False]).times[:, 1]
    assert_allclose(times, [naive.tobler(slope) for slope in slopes], rtol=2e-15)
    assert Map([1, 1], elevation=[0, 171]).route([0], [1]) is None


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"elevation": [0, np.nan, 0]}, ValueError, r"elevation is nan at the passable cell \(1,\)"),
        ({"elevation": [0, 0, INF]}, ValueError, "elevation is inf"),
        ({"elevation": [0, 0]}, ValueError, "elevation has shape"),
        ({"slope_cost": np.abs}, ValueError, "needs `elevation`"),
        ({"elevation": ROW, "slope_cost": 2}, TypeError, "must be a function"),
        ({"elevation": [0, 1, 3], "slope_cost": np.negative}, ValueError, "is -1.0 at the slope 1"),
        ({"elevation": ROW, "slope_cost": lambda slope: slope * np.nan}, ValueError, "slope_cost is nan"),
        ({"elevation": ROW, "slope_cost": lambda slope: [slope]}, TypeError, "a number for each"),
        ({"geometry": np.eye(2)}, TypeError, "must be a Geometry"),
        ({"geometry": Geometry(np.eye(3))}, ValueError, "has 2 axes, but the grid has 1"),
        ({"geometry": Geometry(np.eye(2)), "spacing": 1}, ValueError, "not both"),
    ],
)
def test_bad_arguments(options, error, message):
    with pytest.raises(error, match=message):
        Map(ROW, **options)


def test_a_rotated_grid_measures_by_its_spacing_and_a_sheared_one_is_refused():
    square = np.ones((2, 2), bool)
    rotated = Geometry([[3 * 0.6, -4 * 0.8, 7], [3 * 0.8, 4 * 0.6, 9], [0, 0, 1]])
    assert_allclose(Map(square, geometry=rotated, connectivity=2).spread((0, 0)).times, [[0, 4], [3, 5]])
    with pytest.raises(ValueError, match="sheared"):
        Map(square, geometry=Geometry([[1, 1, 0], [0, 1, 0], [0, 0, 1]]))


def globe(affine):
    pytest.importorskip("pyproj")
    return Geometry([*affine, [0, 0, 1]], "EPSG:4326")


@pytest.mark.parametrize(
    ("affine", "shape"),
    [
        ([[0, 0.01, 10], [-0.02, 0, 61]], (9, 12)),
        ([[0, 30, -165], [-20, 0, 80]], (9, 12)),  # the whole earth
        ([[-2, 0, 10], [0, 3, -40]], (9, 12)),  # latitude along the last axis
        ([[0, 1, 0], [1, 0, 45]], (1, 6)),
        ([[0, 1, 0], [1, 0, 45]], (6, 1)),
    ],
)
def test_longitude_and_latitude_are_measured_on_the_ellipsoid(vector, affine, shape):
    geometry = globe(affine)
    ellipsoid = pytest.importorskip("pyproj").Geod(ellps="WGS84")

    @functools.cache
    def between(cell, change):
        return ellipsoid.inv(*geometry.point(cell), *geometry.point(np.add(cell, change)))[2]

    for seed in range(4):
        passable, cells, options = random_case(seed, shape)
        options["spacing"], options["periodic"] = None, [side == 30 for side in geometry.spacing]
        if seed % 2:
            options = (
                with_heights(options, np.random.default_rng(seed).random(shape) * 300)
                | SLOPE_COSTS[seed // 2]
            )
        times = naive.travel_time(passable, cells[:1].tolist(), between=between, **options)
        ground = Map(passable, geometry=geometry, **options)
        assert_allclose(ground.spread(cells[0]).times, times, rtol=1e-10)
        assert_allclose(ground.lengths(cells[0], cells), times[tuple(cells.T)], rtol=1e-10)


def test_a_block_has_the_steps_of_its_grid_to_the_bit():
    geometry, passable = globe([[0, 0.013, 10], [-0.017, 0, 61.3]]), np.zeros((30, 20), bool)
    passable[11:19, 5:] = True
    whole = Map(passable, geometry=geometry, connectivity=2).spread((11, 5)).times
    block = as_terrain(passable[11:19, 5:], geometry=geometry, connectivity=2, origin=(11, 5))
    times = np.empty((8, 15))
    fields.fill(block, np.array([0]), times, INF, 1)
    assert_array_equal(times, whole[11:19, 5:])


def test_a_row_on_the_pole_is_one_place():
    times = Map(np.ones((3, 4), bool), geometry=globe([[0, 90, 0], [-1, 0, 90]])).spread((1, 0)).times
    assert_allclose(times[1, 2], 2 * times[0, 0])


@pytest.mark.parametrize(
    ("affine", "options", "message"),
    [
        ([[0, 1, 0], [1, 0, 89]], {}, "from 89 to 91, which is past a pole"),
        ([[0.6, -0.8, 0], [0.8, 0.6, 0]], {}, "rotated"),
        ([[0, 1, 0], [1, 0, 0]], {"periodic": True}, "axis 0 is latitude"),
    ],
)
def test_grids_that_the_ellipsoid_refuses(affine, options, message):
    with pytest.raises(ValueError, match=message):
        Map(np.ones((3, 3), bool), geometry=globe(affine), **options)


def test_the_published_terrain(shared):
    rasterio = pytest.importorskip("rasterio")
    with rasterio.open(shared / "data/terrain/jacksboro.tif") as file:
        heights, (west, north), (width, height) = file.read(1), file.xy(0, 0), file.res
    geometry = globe([[0, width, west], [-height, 0, north]])
    here, there = ends = geometry.cell([(-84.40, 36.72), (-84.10, 36.46)])
    options = {"passable": np.ones(heights.shape, bool), "geometry": geometry, "connectivity": 2}
    assert round(Map(**options).route(here, there).length, 2) == 40_638.12
    hills = Map(**options, elevation=heights)
    assert hills.lengths(ends, ends[::-1]).round(2).tolist() == [33_133.99, 33_369.97]
    assert round(hills.spread(here, toward=True).times[tuple(there)], 2) == 33_369.97


@pytest.mark.parametrize("place", [{"crs": "EPSG:2227"}, {"unit": "km"}])
def test_the_default_walk_needs_metres(place):
    options = {"passable": np.ones((2, 2), bool), "elevation": np.eye(2)}
    with pytest.raises(ValueError, match=r"a walk in metres|heights declare no unit"):
        Map(**options, geometry=Geometry(np.eye(3), **place))
    if "crs" not in place:  # with one, lengths are in metres, and the heights may not be
        Map(**options, geometry=Geometry(np.eye(3), **place), slope_cost=np.abs)
    Map(**options, geometry=Geometry(np.eye(3), unit="metre"))


def test_a_periodic_axis_of_one_cell_gives_no_gentler_diagonal():
    ground = Map([[1, 1]], elevation=[[0, 2]], connectivity=2, periodic=[True, False])
    assert_allclose(ground.spread((0, 0)).times, [[0, 0.6 * np.exp(3.5 * 2.05)]])


def test_a_slope_cost_that_returns_booleans_is_refused():
    with pytest.raises(TypeError, match="False would make a step free"):
        Map([1, 1], elevation=[0, 9], slope_cost=lambda slopes: slopes < 1)
