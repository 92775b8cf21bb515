"""Lengths in a file's own unit, and cells given as points of the world."""

import json
import math
from pathlib import Path

import numpy as np
import pyproj
import pytest
import rasterio
import SimpleITK as sitk

from tests.cli.masks.maps import geotiff

FIRST, DOOR, BEHIND = "500015,3999985", "500075,3999925", "500135,3999985"  # cells 0,0 and 2,2 and 0,4


@pytest.fixture
def placed(room):
    """The room as room.tif, in cells of 30 m."""
    geotiff("room.tif", room.astype(np.uint8))
    return room


def test_steps_are_counted_on_request_and_keep_their_place(invoke, facts, placed):
    assert "8 steps" in invoke("distance", "room.tif", "--source", "0,0", "--steps", "-o", "a.tif").stdout
    with rasterio.open("room.tif") as given, rasterio.open("a.tif") as written:
        assert (written.crs, written.transform, written.nodata) == (given.crs, given.transform, -1)
    assert not invoke("distance", "room.tif", "--source", "0,0", "--spacing", "2").stderr


@pytest.mark.parametrize(
    ("flags", "length", "unit"),
    [
        ("--source 0,0", 240, "m"),
        ("--source 0,0 --spacing file", 240, "m"),
        (f"--source {FIRST} --world", 240, "m"),
        (f"--source {FIRST} --world --spacing 2", 16, None),
        ("--source 0,0 --clearance 0", 240, "m"),
        ("--source 0,0 --spacing file --cost room.npy", 240, None),
        ("--source 0,0 --elevation room.npy", 240 * 0.6 * math.exp(3.5 * 0.05), "s"),
    ],
)
def test_the_size_of_a_cell_and_the_unit(facts, placed, flags, length, unit):
    found = facts(f"distance room.tif --connectivity 1 {flags}")
    assert (found["farthest"]["distance"], found["unit"]) == (pytest.approx(length), unit)


def test_a_route_in_the_world(invoke, facts, placed):
    line = f"path room.tif --world --start {FIRST} --goal {DOOR}"
    (route,) = facts(f"{line} -o a.csv -o a.geojson")["routes"]
    assert (route["cells"][-1], route["points"][-1]) == ([2, 2], [500075, 3999925])
    assert Path("a.csv").read_text().splitlines()[:2] == ["x,y", FIRST]
    (feature,) = json.loads(Path("a.geojson").read_text())["features"]
    degrees = pyproj.Transformer.from_crs(32633, 4326, always_xy=True).transform(500015, 3999985)
    assert feature["geometry"]["coordinates"][0] == pytest.approx(degrees)
    assert f"length    {60 * math.sqrt(2):.10g} m" in invoke(*line.split()).stdout


def test_points_from_geojson_need_no_flag(facts, placed):
    degrees = pyproj.Transformer.from_crs(32633, 4326, always_xy=True).transform(500135, 3999985)
    Path("a.geojson").write_text(json.dumps({"type": "Point", "coordinates": degrees}))
    facts("distance room.tif --source-points a.geojson -o a.npy")
    assert np.argwhere(np.load("a.npy") == 0).tolist() == [[0, 4]]


def test_an_oblique_scan(facts):
    image = sitk.GetImageFromArray(np.ones((3, 4, 5), np.uint8))
    image.SetSpacing((0.5, 1, 2))
    image.SetDirection(sitk.VersorTransform((0.6, 0, 0.8), 0.5).GetMatrix())
    sitk.WriteImage(image, "a.nii.gz")
    ends = [
        ",".join(map(str, image.TransformIndexToPhysicalPoint(index))) for index in ((0, 0, 0), (4, 3, 2))
    ]
    found = facts(f"path a.nii.gz --world --start {ends[0]} --goal {ends[1]}")
    (route,) = found["routes"]
    assert (route["length"], found["unit"], route["cells"][-1]) == (
        pytest.approx(math.hypot(2, 3, 4)),
        "mm",
        [2, 3, 4],
    )


@pytest.mark.parametrize("flag", ["--cost", "--elevation"])
def test_no_data_blocks(facts, refusal, placed, flag):
    values = np.ones(placed.shape, np.float32)
    values[2, 2] = -9999
    geotiff("values.tif", values, nodata=-9999)
    assert facts(f"distance room.tif {flag} values.tif --source 0,0")["reached"] == 6
    assert facts(f"distance values.tif {flag} values.tif --source 0,0")["reached"] == 20
    assert "with a finite value in values.tif" in refusal(f"distance room.tif {flag} values.tif --source 2,2")


@pytest.mark.parametrize("other", [7, 8])
def test_no_data_is_no_seed(facts, placed, other):
    marks = np.full(placed.shape, 255, np.uint8)
    marks[0, 0], marks[0, 6] = 7, other
    geotiff("marks.tif", marks, nodata=255)
    assert facts("distance room.tif --steps --source-mask marks.tif")["farthest"]["distance"] == 8


def test_uphill_and_downhill(facts, route):
    geotiff("hill.tif", np.float32([[0, 3, 6]]))
    up, down = (60 * 0.6 * math.exp(3.5 * abs(slope + 0.05)) for slope in (0.1, -0.1))
    for flags, time in (("", up), ("--toward", down)):
        line = f"hill.tif --elevation hill.tif {flags}"
        assert facts(f"distance {line} --source 0,0")["farthest"]["distance"] == pytest.approx(time)
        for more in ("", "--goal 0,1"):
            found = route(f"{line} --start 0,0 {more} --goal 0,2")
            assert (found["length"], found["cells"][0]) == (pytest.approx(time), [0, 2 * bool(flags)])


def test_tortuosity_on_the_ellipsoid(facts):
    geotiff("a.tif", np.ones((5, 3), np.uint8), "EPSG:4326", (1, 0, 0, 0, -1, 60))
    found = facts("distance a.tif --spacing file --source-face 0:first --goal-face 0:last")
    assert found["goal_face"]["least"] == pytest.approx(pyproj.Geod(ellps="WGS84").inv(0, 59.5, 0, 55.5)[2])
    assert found["goal_face"]["tortuosity"] == pytest.approx(1)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("room.npy --source 0,0 --spacing file", "room.npy: the file declares no cell size"),
        ("room.npy --source 0,0 --elevation room.npy", "declares no cell size: give --spacing"),
        ("room.tif --source 0.5,1", "expected whole numbers, which are a cell's indices, or else --world"),
        (
            "room.tif --world --source 3999985,500015",
            f"axes swapped: x or longitude comes before y or latitude, as in {FIRST}",
        ),
        (
            "room.tif --world --source 15,36",
            "outside the grid, which spans 500000 to 500210 by 3999910 to 4000000 in EPSG:32633",
        ),
        (
            "room.tif --world --source 500075,3999985",
            "is in a wall; the nearest open cell is at 500045,3999985",
        ),
        ("room.tif --world --source-points far.csv", "far.csv: line 3: source 1,2 is outside"),
        ("room.tif --source 0,0 --cost moved.tif", "room.tif: first cell at (500015, 3999985)"),
        ("room.tif --source-mask moved.tif", "moved.tif: first cell at (500045, 3999985)"),
        ("sheared.tif --source 0,0 --spacing file", "right angles"),
        ("degrees.tif --source 0,0 --clearance 1", "--clearance needs cells of one size"),
        ("feet.tif --source 0,0 --elevation feet.tif", "heights declare no unit"),
    ],
)
def test_refusals(refusal, placed, line, message):
    cells = placed.astype(np.uint8)
    geotiff("moved.tif", cells, transform=(30, 0, 500_030, 0, -30, 4_000_000))
    geotiff("sheared.tif", cells, transform=(30, 5, 0, 0, -30, 0))
    geotiff("degrees.tif", cells, "EPSG:4326", (1, 0, 0, 0, -1, 60))
    geotiff("feet.tif", cells, "EPSG:2263")
    Path("far.csv").write_text(f"x,y\n{BEHIND}\n1,2\n")
    assert message in refusal(f"distance {line}")


@pytest.mark.parametrize(("west", "typed", "column"), [(0, -75, 28), (0, 2, 0), (0, 360, 0), (170, -175, 1)])
def test_longitudes_wrap_in_flags_and_files(route, west, typed, column):
    geotiff("a.tif", np.ones((2, 36 if west == 0 else 2), np.uint8), "EPSG:4326", (10, 0, west, 0, -10, 50))
    for heading in ("lon,lat", "x,y"):
        Path("a.csv").write_text(f"{heading}\n{typed},45\n")
        assert route(f"a.tif --world --source-points a.csv --goal {typed},45")["cells"] == [[0, column]]


def test_a_band_is_picked_from_the_file_that_has_bands(facts, refusal, placed):
    with (
        rasterio.open("room.tif") as room,
        rasterio.open("two.tif", "w", **room.profile | {"count": 2}) as two,
    ):
        two.write(np.uint8([placed, 3 * placed]))
    line = "distance room.tif --source 0,0 --spacing 1 --connectivity 1"
    assert facts(f"{line} --cost two.tif --channel 1")["farthest"]["distance"] == 24
    assert "two.tif: --channel must be from 0 to 1" in refusal(f"{line} --cost two.tif --channel 2")
    assert "room.tif: --channel must be from 0 to 0" in refusal(f"{line} --cost room.npy --channel 1")


@pytest.mark.parametrize(
    ("west", "ends", "parts"),
    [
        (178, "--start 0,1 --goal 0,2", [[179.5, 180], [-180, -179.5]]),
        (178, "--start 0,2 --goal 0,1", [[-179.5, -180], [180, 179.5]]),
        (178.5, "--start 0,0 --goal 0,2", [[179, 180], [-180, -179]]),
        (178.5, "--start 0,2 --goal 0,0", [[-179, -180], [180, 179]]),
        (178.5, "--start 0,1 --goal 0,2", [[-180, -179]]),
    ],
)
def test_geojson_is_cut_at_the_antimeridian(facts, west, ends, parts):
    geotiff("a.tif", np.ones((1, 4), np.uint8), "EPSG:4326", (1, 0, west, 0, -1, 1))
    facts(f"path a.tif {ends} -o a.geojson")
    lines = [[[longitude, 0.5] for longitude in part] for part in parts]
    line = json.loads(Path("a.geojson").read_text())["features"][0]["geometry"]
    assert list(line.values()) == (["MultiLineString", lines] if lines[1:] else ["LineString", *lines])


def test_a_leg_over_more_than_half_the_earth_does_not_go_round_its_back(facts):
    geotiff("a.tif", np.ones((2, 38), np.uint8), "EPSG:3857", (1e6, 0, -19e6, 0, -1e6, 1e6))
    facts("path a.tif --start 0,0 --goal 1,37 --any-angle -o a.geojson")
    assert json.loads(Path("a.geojson").read_text())["features"][0]["geometry"]["type"] == "LineString"
