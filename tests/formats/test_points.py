import json

import numpy as np
import pytest

from gridwave import Geometry
from gridwave.errors import InputError
from gridwave.formats.lazy import ArrayGrid
from gridwave.formats.points import read_points

# In this zone, longitude 15 on the equator is (500000, 0).
ZONE = Geometry([[0, 1000, 498_000], [-1000, 0, 2000], [0, 0, 1]], "EPSG:32633")
PACIFIC = Geometry([[0, 10, 170], [-10, 0, 20], [0, 0, 1]], "EPSG:4326")
ROOM = Geometry([[0, 1, 0], [-1, 0, 0], [0, 0, 1]], unit="m")


@pytest.fixture
def read(tmp_path):
    def read(text, world=True, geometry=ZONE, shape=(5, 5)):
        text = json.dumps(text) if isinstance(text, dict) else text
        (tmp_path / "p.txt").write_bytes(text if isinstance(text, bytes) else text.encode())
        grid = ArrayGrid("map", np.ones(shape))
        grid.geometry = geometry
        return read_points(tmp_path / "p.txt", grid, world)

    return read


def feature(coordinates, label=None, kind="Point"):
    return {
        "type": "Feature",
        "properties": {"label": label},
        "geometry": {"type": kind, "coordinates": coordinates},
    }


@pytest.mark.parametrize(
    "text",
    [
        "x,y,label\n1.5,-2.125,7\n3,4,9\n",
        "1.5,-2.125,7\r\n3,4,9",
        "1.5  -2.125 7\n 3 4 9\n",
        ",1.5,-2.125,7,\n,,,,\n,3,4,9,\n",
        'Label;Name;Y (m);X (m)\n7;"a;b, c";-2,125;1,5\n9;=1+1;4;3\n',
        'sep=,\nname,x,y,label\n"two\nlines","1,5","-2,125",7.0\nb; c,3,4,9\n',
        ",x,y,label\n0,1.5,\u22122.125,7\n# gone\n1,3e0,4,9\n",
        "Clinics, 2024\n\n# x y label\n1.5 -2.125 7\n3 4 9\n",
        "이름\tx\ty\tlabel\r\n가 나\t1.5\t-2.125\t7\r\n다\t3\t4\t9\r\n".encode("utf-16"),
        "이름,x,y,label\n보건소,1.5,-2.125,7\n병원,3,4,9\n".encode("cp949"),
    ],
)
def test_the_same_points_however_they_were_saved(read, text):
    points = read(text)
    assert (points.coordinates.tolist(), points.labels.tolist()) == ([[1.5, -2.125], [3, 4]], [7, 9])


@pytest.mark.parametrize(
    "text", ["1,2", "row,column\n1,2", "col,row\n2,1", "x,y\n2,1", "axis0,axis1,route\n1,2,1"]
)
def test_indices(read, text):
    points = read(text, world=False, geometry=None)
    assert (points.coordinates.tolist(), points.in_world, points.labels) == ([[1, 2]], False, None)
    assert len(points.notes) == text.startswith("x")


def test_three_axes_and_places(read):
    points = read("z,y,x\n\n1,2,3\n", geometry=Geometry(np.eye(4)), shape=(2, 2, 2))
    assert points.coordinates.tolist() == [[3, 2, 1]]
    assert points.places[0].endswith("p.txt: line 3")


def test_names_as_labels_are_numbered_and_shown_as_text(read):
    points = read("x,y,label\n1,1,\x1b[2Jb\n2,2,a\n3,3,\x1b[2Jb\n")
    assert points.labels.tolist() == [1, 2, 1]
    assert points.notes[0].endswith(r"1 is '\x1b[2Jb', 2 is 'a'")


@pytest.mark.parametrize(
    ("text", "geometry", "expected"),
    [
        ("Latitude,Longitude\n0,15", ZONE, [500_000, 0]),
        ({"type": "Point", "coordinates": [15, 0, 99]}, ZONE, [500_000, 0]),
        (
            {"type": "FeatureCollection", "features": [feature([[15, 0]], 3, "MultiPoint")]},
            ZONE,
            [500_000, 0],
        ),
        (
            {**feature([499_000, 5]), "crs": {"properties": {"name": "urn:ogc:def:crs:EPSG::32633"}}},
            ZONE,
            [499_000, 5],
        ),
        (feature([-170, 5]), PACIFIC, [190, 5]),
        (feature([2, -3]), ROOM, [2, -3]),
    ],
)
def test_points_arrive_in_the_system_of_the_grid(read, text, geometry, expected):
    points = read(text, world=isinstance(text, str), geometry=geometry)
    assert points.in_world
    np.testing.assert_allclose(points.coordinates, [expected], atol=1e-6)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("x,y\n", {}, "found no points"),
        ("x,y\n1,2\n#N/A,3\n", {}, "line 3, cell 1: expected a number, found '#N/A'"),
        ("x,y\n1,5,2,5\n", {}, "line 2: expected up to 2 cells, found 4"),
        ("x;y\n1,500;2\n", {}, "decimals or thousands"),
        ("x;y\n1.500;2,5\n", {}, "may mark thousands"),
        ('x,y,name\n1,2,"a\n3,4,b\n', {}, "line 2: .*a quote is not closed"),
        ("x,y,X\n1,2,3\n", {}, "two columns stand for x"),
        ("x,height\n1,2\n", {}, "expected columns named x,y or lon,lat"),
        ("1,2,3,4\n", {}, "expected 2 coordinates and maybe a label"),
        ("1,2,3\n1,2\n", {}, "line 2: expected a label"),
        ("1,2,0\n", {}, "a whole number from 1 up, found '0'"),
        ("1,nan\n", {}, "finite"),
        ("1.5,2\n", {"world": False}, "indices, unless `world` is given"),
        ("lon,lat\n1,2\n", {"world": False}, "give `world`"),
        ("row,column\n1,2\n", {}, "leave out `world`"),
        ("lon,lat\n1,2\n", {"geometry": ROOM}, "no reference system"),
        (feature([0, 15]), {}, "feature 1: .*swapped"),
        (feature([500_000, 0]), {}, "outside the grid: .* in longitude and latitude"),
        (feature([[15, 0]], kind="LineString"), {}, "feature 1: .*found 'LineString'"),
        (feature([15, None]), {}, "expected 2 numbers"),
        ({**feature([1, 1]), "crs": {"properties": {"name": "+init=file:1"}}}, {}, "expected a crs such as"),
        ('{"type":\n}', {}, "line 2, column 1: it is not JSON"),
    ],
)
def test_bad_points(read, text, options, message):
    with pytest.raises(InputError, match=f"p.txt: .*{message}"):
        read(text, **options)


def test_a_number_among_names_is_a_name(read):
    points = read("label,x,y\nSt Mary,1,1\n7,2,2\n")
    assert points.labels.tolist() == [1, 2]
    assert points.notes[0].endswith("2 is '7'")
