"""The shortest call gives the right number: sizes, default moves, metres on the ground, and units of cost."""

import dataclasses
import math
import pickle
import zipfile

import numpy as np
import pytest
import rasterio
from numpy.testing import assert_allclose, assert_array_equal

import gridwave
from gridwave import Face, Geometry, Map, Point, Raster
from gridwave.errors import MethodError
from gridwave.measure import choice
from tests.cli.masks.maps import geotiff

PLANE, VOLUME = np.ones((4, 5), bool), np.ones((3, 4, 5), bool)
UTM = Geometry([[0, 30, 500_015], [-30, 0, 3_999_985], [0, 0, 1]], "EPSG:32633")
DEGREES = Geometry([[0, 1, 0.5], [-1, 0, 50.5], [0, 0, 1]], "EPSG:4326")


@pytest.mark.parametrize(
    ("grid", "arguments", "method", "length"),
    [
        (PLANE, {}, "grid", 7),
        (PLANE, {"cost": PLANE}, "grid", 7),
        (PLANE, {"spacing": 1}, "any-angle", 5),
        (PLANE[None], {"spacing": 1}, "any-angle", 5),
        (Raster(PLANE, UTM), {}, "any-angle", 150),
        (Raster(PLANE, UTM), {"spacing": 2}, "any-angle", 10),
        (Raster(PLANE, UTM), {"steps": True}, "grid", 7),
        (Raster(PLANE, UTM), {"steps": True, "connectivity": 2}, "grid", 4),
        (Raster(PLANE, UTM), {"any_angle": False}, "grid", 210),
        (Raster(PLANE, UTM), {"cut_corners": False}, "grid", 210),
        (PLANE, {"spacing": 1, "cost": PLANE}, "16-way", 2 * math.sqrt(2) + math.sqrt(5)),
        (PLANE, {"spacing": 1, "periodic": True}, "16-way", math.sqrt(2)),
        (VOLUME, {"spacing": 1}, "any-angle", math.sqrt(29)),
        (
            VOLUME,
            {"elevation": 0 * VOLUME, "slope_cost": lambda _: 1},
            "grid",
            math.sqrt(12) + math.sqrt(2) + 1,
        ),
        (np.ones((2, 2, 2, 2), bool), {"spacing": 1}, "grid", 4),
    ],
)
def test_a_board_and_a_place_get_their_own_moves(grid, arguments, method, length):
    ground = Map(grid, **arguments)
    first, last = (0,) * len(ground.shape), tuple(side - 1 for side in ground.shape)
    assert ground.method == method
    found = [
        ground.route(first, last).length,
        ground.lengths(first, last),
        ground.spread(first).route(last).length,
        gridwave.shortest_path(grid, first, last, **arguments).length,
        gridwave.travel_time(grid, first, **arguments)[last],
    ]
    assert_allclose(found, length, rtol=1e-6)


@pytest.mark.parametrize("arguments", [{}, {"cost": np.ones((6, 6))}, {"elevation": np.zeros((6, 6))}])
def test_no_default_passes_between_walls_that_touch_at_a_corner(arguments):
    assert gridwave.shortest_path(~np.eye(6, dtype=bool), (0, 5), (5, 0), spacing=1, **arguments) is None


def test_the_command_names_the_flag_that_joins_them(invoke):
    np.save("a.npy", ~np.eye(6, dtype=bool))
    for line in ("distance a.npy --source 0,5", "path a.npy --start 0,5 --goal 5,0"):
        assert "--connectivity 2 --any-angle passes" in invoke(*line.split(), "--spacing", "1").stderr
        assert not invoke(*line.split(), "--connectivity", "2").stderr


def test_mercator_is_measured_on_the_ground():
    north = 8_399_737.89  # 60 degrees
    geotiff("a.tif", np.ones((3, 11), np.uint8), "EPSG:3857", (1000, 0, 0, 0, -1000, north + 1500))
    ground = Map(gridwave.read("a.tif"))
    assert (ground.route((1, 0), (1, 10)).length, ground.unit) == (pytest.approx(5012.6, abs=0.05), "m")


def test_a_cost_is_per_metre_on_a_map_in_feet():
    geotiff("a.tif", np.full((3, 11), 0.012), "EPSG:2263", (1000, 0, 1e6, 0, -1000, 2e5))
    friction = gridwave.read("a.tif")
    route = gridwave.shortest_path(friction, (1, 0), (1, 10), cost=friction)
    assert (round(route.length, 2), round(route.distance)) == (36.58, 3048)


def test_a_globe_wraps_unless_it_is_told_not_to():
    globe = Raster(np.ones((18, 36), bool), Geometry([[0, 10, -175], [-10, 0, 85], [0, 0, 1]], "EPSG:4326"))
    ends = Point((175, 5)), Point((-175, 5))
    assert round(gridwave.shortest_path(globe, *ends).length / 1000) == 1109
    assert gridwave.shortest_path(globe, *ends, periodic=False).length > 15e6
    assert gridwave.distance(globe, (8, 0))[8, -1] == 1


def test_the_tortuosity_of_a_tube_at_45_degrees(facts):
    tube = abs(np.subtract(*np.indices((41, 41)))) <= 1
    np.save("tube.npy", tube)
    line = "distance tube.npy --source-face 0:first --goal-face 0:last"
    assert (
        gridwave.tortuosity(tube, 0)
        == facts(line)["goal_face"]["tortuosity"]
        == pytest.approx(1.39, rel=0.01)
    )
    assert round(facts(f"{line} --connectivity 2")["goal_face"]["tortuosity"], 3) == 1.399
    assert gridwave.tortuosity([[1, 0], [1, 0]]) == (1, math.inf)


@pytest.mark.parametrize(
    ("value", "unit", "time", "name"),
    [
        (2, "s/m", 120, "s"),
        (2, "min/m", 120, "min"),
        (2, "h/km", 0.12, "h"),
        (2, "m/s", 30, "s"),
        (2, "km/h", 0.03, "h"),
    ],
)
@pytest.mark.parametrize("heights", [None, np.zeros((1, 3))])
def test_a_pace_or_speed_is_that_on_the_flat(value, unit, time, name, heights):
    ground = Map([[1, 1, 1]], cost=np.full((1, 3), value), cost_unit=unit, geometry=UTM, elevation=heights)
    route = ground.route((0, 0), (0, 2))
    assert (route.length, route.distance, ground.unit) == (pytest.approx(time), 60, name)


@pytest.mark.parametrize("spelt", ["km/h", "kph", "km h-1", "kilometres per hour"])
@pytest.mark.parametrize("lazy", [False, True])
def test_a_band_declares_a_speed_whose_zeros_block(spelt, lazy):
    geotiff("a.tif", np.uint8([[6, 6, 0, 6]]))
    with rasterio.open("a.tif", "r+") as file:
        file.units = (spelt,)
    speeds = gridwave.read("a.tif", lazy=lazy)
    ground = Map(speeds, cost=speeds)
    assert_allclose(ground.spread((0, 0)).times, [[0, 0.005, math.inf, math.inf]])
    assert ground.unit == "h"


def test_what_is_ambiguous_is_refused(refusal, route):
    geotiff("zeros.tif", np.uint8([[2, 2, 0, 2, 2]]))
    line = "zeros.tif --cost zeros.tif --start 0,0 --goal 0,4"
    assert "with --wall 0 or --threshold 0" in refusal(f"path {line}")
    assert route(f"{line} --wall 0", status=1)["length"] is None
    assert route(f"{line} --threshold 0")["length"] == 180
    assert "needs its --cost-unit" in refusal(f"path {line} --wall 0 --elevation zeros.tif")
    gridwave.write("a.asc", np.ones((2, 3)), Geometry([[0, 0.01, 10.005], [-0.01, 0, 50.015], [0, 0, 1]]))
    assert "look like degrees" in refusal("path a.asc --elevation a.asc --start 0,0 --goal 0,2")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"steps": True, "cost": PLANE}, "`steps` does not take `cost`"),
        ({"steps": True, "any_angle": True}, "`steps` does not take"),
        ({"moves": "16-way", "connectivity": 2}, "does not take `connectivity`"),
        ({"any_angle": True, "geometry": DEGREES}, "longitude and latitude.*give `connectivity` 2"),
    ],
)
def test_a_method_refuses_by_name(arguments, words):
    with pytest.raises(MethodError, match=words):
        Map(PLANE, **arguments)


def test_the_refusals_come_from_the_table(monkeypatch):
    monkeypatch.setitem(choice.TAKES, "grid", choice.TAKES["grid"] - {"cost"})
    with pytest.raises(MethodError, match="does not take `cost`"):
        Map(PLANE, cost=PLANE)


def test_a_route_keeps_its_points_and_distance():
    route = Map(PLANE, spacing=2, cost=3 * PLANE).route((0, 0), (1, 2))
    for copy in (dataclasses.replace(route, length=1), gridwave.Route(**dataclasses.asdict(route))):
        assert (copy.points.tolist(), len(copy.cells)) == ([[0, 0], [1, 2]], 4)
        assert copy.distance == pytest.approx(route.length / 3) == pytest.approx(math.sqrt(20))


def test_a_lazy_map_reads_nothing_until_it_is_asked(monkeypatch):
    geotiff("a.tif", np.float32([[1, 2, 3], [4, 5, 6]]))
    lazy, loaded = gridwave.read("a.tif", lazy=True), gridwave.read("a.tif")
    with monkeypatch.context() as patch:
        patch.delattr(type(lazy.values), "read")
        ground = Map(lazy, cost=lazy)
    expected = Map(loaded, cost=loaded).spread(Face(1, "first")).times
    assert_array_equal(pickle.loads(pickle.dumps(ground)).spread(Face(1, "first")).times, expected)
    assert_array_equal(ground.spread(Face(1, "first"), labels=False, chunks=2).times[...], expected)


def test_the_published_figures_take_four_lines(shared, monkeypatch):
    monkeypatch.chdir(shared / "data")
    depot = gridwave.read("robots/depot.yaml")
    assert (
        round(gridwave.shortest_path(depot, Point((-5.01, -5.01)), Point((21.01, 5.01))).length, 6)
        == 27.90345
    )
    aorta = gridwave.read("vessel/aorta-final-levelset.mha").passable(threshold=0, invert=True)
    ends = Point((-235.5, -98.4, 30.0)), Point((-218.8, -180.2, 15.0))
    assert round(gridwave.shortest_path(aorta, *ends).length, 3) == 84.765
    hills, ends = gridwave.read("terrain/jacksboro.tif"), (Point((-84.40, 36.72)), Point((-84.10, 36.46)))
    assert round(gridwave.shortest_path(hills, *ends, elevation=hills).length, 2) == 32_111.46
    friction, cities = gridwave.read("senegal/friction.tif"), gridwave.read_places("senegal/cities.geojson")
    assert round(Map(friction, cost=friction).spread(cities).summary["farthest"], 2) == 1238.44


def test_the_tortuosity_of_the_sandstone(shared):
    with zipfile.ZipFile(shared / "data/rock/berea.zip") as archive:
        path = archive.extract(next(name for name in archive.namelist() if name.endswith(".tif")))
    assert gridwave.tortuosity(gridwave.read(path).passable(0), 0) == pytest.approx(1.095, rel=0.01)
