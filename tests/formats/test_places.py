import json
import warnings

import numpy as np
import pyogrio.raw
import pytest
import rasterio
import shapely
from pyproj import Transformer

from gridwave import Geometry
from gridwave.errors import InputError, MissingExtraError
from gridwave.formats.places.reading import read_places
from tests.formats.samples import without

# In this zone, longitude 15 on the equator is (500000, 0), which is the centre of cell 2,2.
ZONE = Geometry([[0, 1000, 498_000], [-1000, 0, 2000], [0, 0, 1]], "EPSG:32633")
PACIFIC = Geometry([[0, 10, 170], [-10, 0, 20], [0, 0, 1]], "EPSG:4326")
GLOBE = Geometry([[0, 10, 5], [-10, 0, 85], [0, 0, 1]], "EPSG:4326")
ROOM = Geometry([[0, 1, 0], [-1, 0, 0], [0, 0, 1]], unit="m")
HEAD = Geometry([[0, 0, -1, 0], [0, -1, 0, 0], [1, 0, 0, 0], [0, 0, 0, 1]], unit="mm")
MICRONS = Geometry([[0, 0, 0.5, 0], [0, 0.25, 0, 0], [2, 0, 0, 0], [0, 0, 0, 1]], unit="um")


@pytest.fixture
def notes():
    with warnings.catch_warnings(record=True, action="always") as caught:
        yield lambda: " ".join(str(note.message) for note in caught)


@pytest.fixture
def read(tmp_path, notes):
    def read(text, world=True, geometry=ZONE, shape=(5, 5), name=None):
        text = json.dumps(text) if isinstance(text, dict) else text
        (tmp_path / "p.txt").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_places(tmp_path / "p.txt", name=name, world=world).on(shape, geometry)

    return read


def feature(coordinates, label=None, kind="Point"):
    shape = coordinates and {"type": kind, "coordinates": coordinates}
    return {"type": "Feature", "properties": {"label": label}, "geometry": shape}


def collection(*features):
    return {"type": "FeatureCollection", "features": features}


def cells(places):
    return [cell for place in places for cell in place.cells.tolist()]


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
        "Clinics, 2024\n1.5,-2.125,7\n3,4,9\n",
        "label,x,y\n7,1.5,-2.125\n9,3,4\nTotal,4.5,1.875\n",
        "label,x,y\n7,1.5,-2.125\n9,3,4\nMean,2.25,0.938\nSD,1.061,4.331\n",
        "x,y,label,2019,2020\n1.5,-2.125,7,0,0\n3,4,9,0,0\n",
        'WKT,label\n"POINT (1.5 -2.125)",7\nPOINT Z (3 4 5),9\n',
        "이름\tx\ty\tlabel\r\n가 나\t1.5\t-2.125\t7\r\n다\t3\t4\t9\r\n".encode("utf-16"),
        "이름,x,y,label\n보건소,1.5,-2.125,7\n병원,3,4,9\n".encode("cp949"),
    ],
)
def test_the_same_points_however_they_were_saved(read, text):
    assert [(place.point, place.label, place.name) for place in read(text)] == [
        ((1.5, -2.125), 7, "7"),
        ((3, 4), 9, "9"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "3,7\n9,2",
        "row,column\n3,7\n9,2",
        "col,row\n7,3\n2,9",
        "x,y\n7,3\n2,9",
        "axis0,axis1,route\n3,7,1\n9,2,1",
        "index,axis-0,axis-1\n0,3.0,7.0\n1,8.51,2.49",  # napari
        ",0,1\n0,3,7\n1,9,2",  # pandas
        "0,1\n3.0,7.0\n9.0,2.0",
        ",area,centroid-0,centroid-1,bbox-0\n0,12.0,3.2,6.8,1\n1,5.0,9.0,2.4,8",  # regionprops
        " ,Label,Area,Mean,X,Y\n1,a.tif,0,255,6.6,3.4\n2,a.tif,0,255,2,9",  # Fiji's points
        " \tArea\tX\tY\n1\t1\t7.500\t3.500\n2\t4\t2.9\t9.1",  # Fiji's particles
        "Area,XM,YM\n1,7.5,3.5\n1,2.5,9.5",
    ],
)
def test_indices(read, notes, text):
    places = read(text, world=False, geometry=None)
    assert cells(places) == [[3, 7], [9, 2]]
    assert places[0][1:5] == ((3, 7), False, None, None)
    assert bool(notes()) == text.startswith("x")


def test_columns_that_say_what_they_are_need_no_flag_and_take_none(read):
    assert cells(read("row,column\n1,2", world=True)) == [[1, 2]]
    assert cells(read("lon,lat\n15,0", world=False)) == [[2, 2]]


def test_fiji_measures_in_the_unit_of_the_image_and_counts_slices_from_1(read, notes):
    text = " ,Area,X,Y,Ch,Slice\n1,0,3.500,0.750,1,2\n"
    assert cells(read(text, False, MICRONS, (9, 9, 9))) == [[1, 3, 7]]
    assert "Fiji" in notes()


def fcsv(system, point):
    return (
        f"# Markups fiducial file version = 4.11\n# CoordinateSystem = {system}\n"
        "# columns = id,x,y,z,ow,ox,oy,oz,vis,sel,lock,label,desc,associatedNodeID\n"
        f"a,{point},0,0,0,1,1,1,0,tip,,\n"
    )


def markups(position, **members):
    points = [{"label": "tip", "position": position}, {"position": "", "positionStatus": "undefined"}]
    return {"markups": [{"type": "Fiducial", "controlPoints": points, **members}]}


@pytest.mark.parametrize(
    "text",
    [
        fcsv("RAS", "7,4,1"),
        fcsv("0", "7,4,1"),
        fcsv("LPS", "-7,-4,1"),
        "label,r,a,s,defined\ntip,7,4,1,1\nlater,0,0,0,0\n",
        "label,l,p,s\ntip,-7,-4,1\n",
        markups([-7, -4, 1]),
        markups([7000, 4000, 1000], coordinateSystem="RAS", coordinateUnits=["um", "UCUM", "micrometer"]),
    ],
)
def test_the_points_of_3d_slicer_arrive_in_lps(read, text):
    (place,) = read(text, False, HEAD, (9, 9, 9))
    assert (place.point, place.cells.tolist(), place.name) == (pytest.approx((-7, -4, 1)), [[1, 4, 7]], "tip")
    in_metres = Geometry(np.diag([1e-3, 1e-3, 1e-3, 1]) @ HEAD.affine, unit="m")
    assert cells(read(text, False, in_metres, (9, 9, 9))) == [[1, 4, 7]]


def test_a_place_may_be_called_total(read):
    assert [place.name for place in read("name,x,y\na,1,1\nCafe\u0301,2,2\nTotal,2,3")] == [
        "a",
        "Café",
        "Total",
    ]


def test_three_axes_and_where_a_place_stands(read):
    (place,) = read("z,y,x\n\n1,2,3\n", geometry=Geometry(np.eye(4)), shape=(2, 2, 2))
    assert place.point == (3, 2, 1)
    assert place.where.endswith("p.txt: line 3")


def test_names_are_printable_text_and_labels_only_if_all_are_whole_numbers(read, tmp_path):
    text = "x,y,name,Town\n1,1,\x1b[2Jb,4\n2,2,7,5\n3,3,,4\n"
    assert [place[3:5] for place in read(text)] == [("[2Jb", None), ("7", None), (None, None)]
    assert [place.label for place in read(text, name="town")] == [4, 5, 4]
    places = read_places(tmp_path / "p.txt")
    assert (len(places), places.names, places.files) == (3, ("[2Jb", "7", ""), (tmp_path / "p.txt",))


@pytest.mark.parametrize(
    ("text", "geometry", "expected"),
    [
        ("Latitude,Longitude\n0,15", ZONE, [500_000, 0]),
        ({"type": "Point", "coordinates": [15, 0, 99]}, ZONE, [500_000, 0]),
        (collection(feature([[15, 0]], 3, "MultiPoint")), ZONE, [500_000, 0]),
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
    (place,) = read(text, world=False, geometry=geometry)
    assert place.in_world
    np.testing.assert_allclose(place.point, expected, atol=1e-6)


@pytest.mark.parametrize("text", ["lon,lat\n139.7,35.7", feature([139.7, 35.7])])
def test_longitudes_are_taken_to_the_datum_of_the_grid(read, text):
    tokyo = Geometry([[0, 1e-3, 139.69], [-1e-3, 0, 35.71], [0, 0, 1]], "EPSG:4301")
    assert cells(read(text, geometry=tokyo, shape=(20, 20))) == [[13, 13]]  # and not 10,10


@pytest.mark.parametrize("text", ["lon,lat,name\n,,a\n15,0,b", collection(feature(None), feature([15, 0]))])
def test_a_feature_with_no_geometry_is_skipped_with_a_note(read, notes, text):
    assert cells(read(text)) == [[2, 2]]
    assert notes().endswith(("no geometry: line 2", "no geometry: feature 1"))


def test_points_outside_are_left_to_the_caller(read):
    found = cells(read("lon,lat\n15,0\n0,15\n105,0\n15,0.009"))
    assert (found[0], found[3]) == ([2, 2], [1, 2])
    assert all(max(map(abs, cell)) > 5 for cell in found[1:3])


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
        ("y,height\n1,2\n", {}, "expected columns named x,y .*found 'y', 'height'"),
        ("id,down,across\n0,3,7\n", {}, "line 1: .*found 'id', 'down', 'across'"),
        ("# down across\n3 7\n", {}, "found 'down', 'across'"),
        ('"V1" "V2"\n"1" 3 7\n', {}, "found 'V1', 'V2'"),
        ("0,1\n3,7\n", {}, "pandas' numbers for the columns"),
        ("0,3,7\n1,9,2\n2,4,4\n", {}, "pandas' numbers for the rows"),
        ("index,shape-type,vertex-index,axis-0,axis-1\n0,line,0,1,1", {}, "napari's shapes"),
        ("index,axis-0,axis-1,axis-2\n0,1,2,3", {}, "grid's 2 axes, found 3"),
        (fcsv("2", "1,2,3"), {}, "RAS or LPS, found '2'"),
        (" ,X,Y\n1,2,3", {"geometry": Geometry(ZONE.affine)}, "origin"),
        ("1,2,3,4\n", {}, "expected 2 coordinates and maybe a label"),
        ("1,2,3\n1,2\n", {}, "line 2: expected 3 cells, found 2"),
        ("1,2,0\n", {}, "a whole number from 1 up, found 0"),
        ("1,nan\n", {}, "finite"),
        ("1.5,2\n", {"world": False}, "indices, unless `world` is given"),
        ("x,y,town\n1,2,a", {"name": "city"}, "'city', but its columns are 'x', 'y', 'town'"),
        ("lon,lat\n1,2\n", {"geometry": ROOM}, "no reference system"),
        ("x,y\n1,2\n", {"geometry": None}, "does not say where it lies"),
        ("wkt\nPOINT (1)", {}, "line 2: expected WKT"),
        (feature([0, 15]), {}, "feature 1: .*swapped"),
        (feature([500_000, 0]), {}, "expected longitude and latitude"),
        (feature([[5e5, 0], [5e5, 1e3]], kind="LineString"), {}, "expected longitude and latitude"),
        (feature([[[15, 0], [15, 1]]], kind="Polygon"), {}, "feature 1: the Polygon is damaged"),
        (feature([15, None]), {}, "expected 2 or 3 numbers"),
        ({**feature([1, 1]), "crs": {"properties": {"name": "+init=file:1"}}}, {}, "expected a crs such as"),
        ({**feature([1, 1]), "crs": {"type": "link", "properties": {"href": "a.prj"}}}, {}, "link"),
        ('{"type":\n}', {}, "line 2, column 1: it is not JSON"),
        ("<OGRVRTDataSource/>", {}, "the file is XML"),
    ],
)
def test_bad_places(read, text, options, message):
    with pytest.raises(InputError, match=f"p.txt: .*{message}"):
        read(text, **options)


def test_points_need_no_extra(read, monkeypatch):
    without(monkeypatch, "pyogrio", "shapely", "rasterio", "pyproj")
    assert cells(read("x,y\n2,-3", geometry=ROOM) + read(feature([2, -3]), geometry=ROOM)) == [[3, 2]] * 2
    with pytest.raises(MissingExtraError, match="geo"):
        read(feature([[0, 0], [1, 1]], kind="LineString"), geometry=ROOM)


def save_layer(path, figures, names, crs="EPSG:4326", **options):
    shapes = shapely.to_wkb(np.array(figures, object))
    kind = next(figure for figure in figures if figure).geom_type
    with warnings.catch_warnings(action="ignore"):
        pyogrio.raw.write(
            path, shapes, [np.array(names, object)], ["name"], geometry_type=kind, crs=crs, **options
        )
    return path


def in_degrees(figure):
    """From the columns and rows of `ZONE`."""
    convert = Transformer.from_crs(ZONE.crs, "EPSG:4326", always_xy=True).transform
    return shapely.transform(figure, lambda points: np.stack(convert(*ZONE.point(points[:, ::-1]).T), axis=1))


RING = shapely.box(-0.2, -0.2, 2.2, 2.2).difference(shapely.box(0.3, 0.3, 1.7, 1.7))


@pytest.mark.parametrize("name", ["a.gpkg", "a.shp", "a.geojson"])
@pytest.mark.parametrize(
    ("figure", "expected"),
    [
        (shapely.Point(3, 1), [[1, 3]]),
        (shapely.LineString([(3, 0), (3, 1), (9, 1)]), [[0, 3], [1, 3], [1, 4]]),
        (RING, [[row, column] for row in range(3) for column in range(3) if (row, column) != (1, 1)]),
        (shapely.box(1.1, 3.1, 1.2, 3.2), [[3, 1]]),
        (shapely.Polygon([(0, 0), (0, 0.2), (4, 0), (4, 0.2)]), [[0, column] for column in range(5)]),
        (shapely.Polygon([(0, 0), (1, 0), (0, 0)]), [[0, 0], [0, 1]]),
        (shapely.box(7, 7, 8, 8), []),
    ],
)
def test_points_lines_and_polygons_of_every_format(tmp_path, notes, name, figure, expected):
    (tmp_path / "a").mkdir()
    save_layer(tmp_path / "a" / name, [None, in_degrees(figure)], ["none", "보건소"])
    folder = (tmp_path / "a").rename(tmp_path / "가 b!")
    places = read_places(folder / name)
    (place,) = places.on((5, 5), ZONE)
    assert (place.cells.tolist(), place.name, place.where[-9:]) == (expected, "보건소", "feature 2")
    assert (place.point is None, place.cells.shape[1]) == (figure.geom_type != "Point", 2)
    assert set(places.files) == set(folder.iterdir())
    assert "no geometry: feature 1" in notes()


def test_figures_cover_the_cells_that_they_meet(read, monkeypatch):
    monkeypatch.setattr("gridwave.formats.places.figures._TILE", 5)
    turned = Geometry([[0.6, 1.6, 3], [-0.8, 1.2, 7], [0, 0, 1]])
    rng, shape = np.random.default_rng(0), (11, 13)
    for kind in [shapely.LineString, shapely.Polygon] * 10:
        corners = rng.uniform(-4, 17, (3, 2))
        (place,) = read(f'wkt\n"{kind(turned.point(corners))}"', geometry=turned, shape=shape)
        meets = kind(corners + 0.5).intersects
        met = [[r, c] for r, c in np.ndindex(shape) if meets(shapely.box(r, c, r + 1, c + 1))]
        assert place.cells.tolist() == met


def test_a_polygon_of_many_corners_in_a_csv(read):
    circle = shapely.Point(2, -2).buffer(0.4, quad_segs=1000).wkt
    assert len(circle) > 2**17
    assert cells(read(f'geometry\n"{circle}"', geometry=ROOM)) == [[2, 2]]


def test_a_polygon_crosses_the_seam_of_a_globe(read):
    box = shapely.box(-8, 1, 8, 9).__geo_interface__
    assert cells(read(box, geometry=GLOBE, shape=(18, 36))) == [[8, 0], [8, 35]]


@pytest.mark.parametrize("name", ["a.gpkg", "a.shp"])
def test_a_layer_with_no_system_is_in_that_of_the_grid(tmp_path, notes, name):
    save_layer(tmp_path / name, [shapely.Point(500_000, 0)], ["a"], crs=None)
    assert cells(read_places(tmp_path / name).on((5, 5), ZONE)) == [[2, 2]]
    assert "declares no reference system" in notes()


@pytest.mark.parametrize(
    ("name", "part", "spoil", "message"),
    [
        ("a.shp", "a.shx", None, "a.shx is missing"),
        ("a.shp", "a.prj", lambda data: b"somewhere", "a.prj holds no reference system"),
        ("a.shp", "a.shp", lambda data: data[:-10], "cut short"),
        ("a.shp", "a.dbf", lambda data: data[:-60], "cut short"),
        ("a.gpkg", "a.gpkg", lambda data: data[:5000], "cut short"),
        ("a.gpkg", "a.gpkg", lambda data: b"x,y\n1,2\n", "does not begin as a .gpkg"),
    ],
)
def test_a_damaged_layer(tmp_path, capfd, name, part, spoil, message):
    save_layer(tmp_path / name, [shapely.Point(15, 0)] * 2, ["a", "b"])
    data = (tmp_path / part).read_bytes()
    (tmp_path / part).write_bytes(spoil(data)) if spoil else (tmp_path / part).unlink()
    with pytest.raises(InputError, match=message):
        read_places(tmp_path / name)
    assert capfd.readouterr().err == ""


def test_no_layer_of_several_is_taken_for_the_whole(tmp_path):
    for layer in ("clinics", "schools"):
        save_layer(tmp_path / "a.gpkg", [shapely.Point(15, 0)], ["a"], layer=layer)
    with pytest.raises(InputError, match=r"'clinics', 'schools': .*ogr2ogr"):
        read_places(tmp_path / "a.gpkg")


def test_a_geopackage_of_a_raster_is_not_called_damaged(tmp_path):
    profile = {
        "width": 1,
        "height": 1,
        "count": 1,
        "dtype": "uint8",
        "transform": rasterio.Affine.scale(2, -2),
    }
    with rasterio.open(tmp_path / "a.gpkg", "w", **profile) as dataset:
        dataset.write(np.ones((1, 1, 1), "u1"))
    with pytest.raises(InputError, match="it holds no layer of points"):
        read_places(tmp_path / "a.gpkg")


def test_a_url_is_called_one():
    with pytest.raises(InputError, match=r"^file://here/a\.csv: .*URL"):
        read_places("file://here/a.csv")
