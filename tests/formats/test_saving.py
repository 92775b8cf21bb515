import json
import re
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image

import gridwave
from gridwave.errors import InputError, StorageError
from gridwave.formats import lazy
from gridwave.formats.kind import Layer
from gridwave.formats.kinds.tiff import writing
from gridwave.formats.lazy import ArrayGrid
from gridwave.formats.painting import PATH, UNREACHED, WALL, colour_map, paint_field, paint_labels
from gridwave.formats.saving import drafts
from tests.capped import capped, leave_room, needs_caps
from tests.formats.samples import UTM, noise, save_field


@pytest.mark.parametrize(
    ("shape", "stored"), [((9,), (1, 9)), ((5, 7), (5, 7)), ((3, 5, 4), (3, 5, 4)), ((5, 1, 6, 3), (5, 6, 3))]
)
def test_fields_are_written_box_by_box(tmp_path, monkeypatch, shape, stored):
    monkeypatch.setattr(lazy, "BOX_CELLS", 8)
    field = noise(shape, np.int32) - 1
    save_field(tmp_path / "a.npy", field)
    np.testing.assert_array_equal(np.load(tmp_path / "a.npy"), field, strict=True)
    save_field(tmp_path / "a.tif", field)
    with tifffile.TiffFile(tmp_path / "a.tif") as file:
        assert file.is_imagej
        assert file.series[0].axes == "ZYX"[-len(stored) :]
        np.testing.assert_array_equal(file.asarray(), field.reshape(stored))


@pytest.mark.parametrize(
    ("dtype", "largest", "nodata", "expected", "black"),
    [
        ("i4", 32767, -1, "i2", 32768),  # with a range from 0, ImageJ shows any int16 field as plain white
        ("i4", 32768, -1, "f4", 0),
        ("i4", 2**24, -1, "f4", 0),
        ("i8", 255, 0, "u1", 0),
        ("i8", 65535, 0, "u2", 0),
        ("i8", 65536, 0, "f4", 0),
        ("f8", 2.0**99, np.inf, "f4", 0),
    ],
)
def test_a_field_takes_the_least_type_of_imagej_that_holds_it(
    tmp_path, dtype, largest, nodata, expected, black
):
    field = np.array([[nodata, largest]], dtype)
    notes = save_field(tmp_path / "a.tif", field, nodata=nodata)
    assert len(notes) == (dtype == "f8")
    with tifffile.TiffFile(tmp_path / "a.tif") as file:
        np.testing.assert_array_equal(file.asarray(), field.astype(expected), strict=True)
        assert (file.imagej_metadata["min"], file.imagej_metadata["max"]) == (black, black + largest)


@pytest.mark.parametrize("field", [np.int32([[2**24 + 1]]), np.float64([[1e39]])])
def test_what_imagej_cannot_hold_is_refused_unless_it_is_a_geotiff(tmp_path, field):
    with pytest.raises(InputError, match=r"a\.tif: .*write \.npy"):
        save_field(tmp_path / "a.tif", field)
    save_field(tmp_path / "a.tif", field, UTM)
    np.testing.assert_array_equal(tifffile.imread(tmp_path / "a.tif"), field, strict=True)


def test_a_stack_too_large_for_page_offsets_has_one_header(tmp_path, monkeypatch):
    monkeypatch.setattr(writing, "_CLASSIC_TIFF_BYTES", 10)
    field = noise((5, 6, 7), np.int16)
    save_field(tmp_path / "a.tif", field)
    with tifffile.TiffFile(tmp_path / "a.tif") as file:
        assert len(file.pages) == 1
        np.testing.assert_array_equal(file.asarray(), field)


def test_walls_and_unreached_cells_are_like_no_value():
    passable = np.array([True, True, True, False])
    for field in (np.array([0, 9, -1, -1]), np.array([0, 9, np.inf, np.inf])):
        expected = [colour_map()[0], colour_map()[-1], UNREACHED, WALL]
        np.testing.assert_array_equal(paint_field(field, passable, 9), expected)
    labelled = paint_labels(np.arange(1, 2000), np.ones(1999, bool))
    for colour in (WALL, UNREACHED):
        assert np.abs(np.vstack([colour_map(), labelled]).astype(int) - colour).max(axis=1).min() > 30


def panels(path, *shapes):
    pixels = np.asarray(Image.open(path))
    gap = (pixels.shape[1] - sum(columns for _, columns in shapes)) // 2
    lefts = np.cumsum([0, *(columns + gap for _, columns in shapes[:2])])
    assert len(pixels) == max(rows for rows, _ in shapes)
    return [pixels[:rows, left : left + columns] for left, (rows, columns) in zip(lefts, shapes, strict=True)]


def test_a_volume_is_pictured_along_each_axis_in_its_proportions(tmp_path, monkeypatch):
    monkeypatch.setattr(lazy, "BOX_CELLS", 8)
    passable = noise((3, 5, 4), top=4) == 0
    field = np.where(passable & (noise((3, 5, 4), seed=1) < 150), noise((3, 5, 4), seed=2), np.inf)
    save_field(tmp_path / "a.png", field, nodata=np.inf, passable=passable, spacing=(2, 1, 1))
    reached = np.where(np.isfinite(field), field, -1)
    for axis, panel in enumerate(panels(tmp_path / "a.png", (5, 4), (6, 4), (6, 5))):
        expected = paint_field(reached.max(axis), passable.any(axis), reached.max())
        np.testing.assert_array_equal(panel, expected.repeat(2 if axis else 1, axis=0))


def save_routes(path, cells, shape=(4, 4), geometry=UTM, world=False):
    routes = [None if way is None else gridwave.Route(np.array(way), 30.0 * len(way)) for way in cells]
    in_cells = path.suffix == ".csv" and not world
    gridwave.write(path, routes, gridwave.Map(np.ones(shape, bool), geometry=None if in_cells else geometry))
    return path


def test_a_route_through_a_volume_is_pictured_along_each_axis(tmp_path):
    save_routes(tmp_path / "a.png", [[(0, 1, 2), (1, 1, 2)], None], (2, 3, 4), None)
    found = [
        np.argwhere((panel == PATH).all(-1)).tolist()
        for panel in panels(tmp_path / "a.png", (3, 4), (2, 4), (2, 3))
    ]
    assert found == [[[1, 2]], [[0, 2], [1, 2]], [[0, 1], [1, 1]]]


def test_routes_as_csv(tmp_path):
    way = [(0, 0), (0, 1)]
    assert save_routes(tmp_path / "a.csv", [way]).read_bytes() == b"row,column\n0,0\n0,1\n"
    assert save_routes(tmp_path / "a.csv", [way, None, [(1, 0)]], world=True).read_bytes() == (
        b"x,y,route\n500015,4099985,1\n500045,4099985,1\n500015,4099955,3\n"
    )


def test_routes_as_geojson_are_in_longitude_and_latitude(tmp_path):
    equator = gridwave.Geometry([[0, 1000, 500_000], [-1000, 0, 0], [0, 0, 1]], "EPSG:32633")
    path = save_routes(tmp_path / "a.geojson", [[(0, 0), (0, 1)], None, [(0, 0)]], geometry=equator)
    first, lost, point = json.loads(path.read_text())["features"]
    east = np.degrees(1000 / 0.9996 / 6378137)
    np.testing.assert_allclose(first["geometry"]["coordinates"], [[15, 0], [15 + east, 0]], atol=1e-8)
    assert first["properties"] == {
        "route": 1,
        "from": None,
        "to": None,
        "unit": "m",
        "length": 60,
        "distance": 60,
    }
    assert (lost["geometry"], lost["properties"]["length"]) == (None, None)
    assert len(point["geometry"]["coordinates"]) == 2


def test_all_files_appear_or_none(tmp_path):
    with pytest.raises(InputError), drafts() as outputs:
        outputs.field(tmp_path / "a.asc", Layer(ArrayGrid("a", noise((2, 2))), UTM))
        outputs.field(tmp_path / "a.png", Layer(ArrayGrid("a", noise((2, 2), float))))
    assert not list(tmp_path.iterdir())


def fill_the_disk(name, tiled):
    import resource

    leave_room(8 << 30)  # for the libraries
    field = noise((300, 300), np.int32, 30000)
    save_field(Path(name), field, UTM, tiled=tiled)
    size = max(file.stat().st_size for file in Path().rglob("*") if file.is_file())
    before = {file: file.read_bytes() for file in Path().rglob("*") if file.is_file()}
    for room in (0, size // 2, size - 9):
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, size))
        with pytest.raises(StorageError, match=f"{re.escape(name)}: cannot write"):
            save_field(Path(name), field, UTM, tiled=tiled)
        assert {file: file.read_bytes() for file in Path().rglob("*") if file.is_file()} == before


@needs_caps
@pytest.mark.parametrize(
    ("name", "tiled"),
    [
        ("a.tif", True),
        *((f"a.{end}", False) for end in ("tif", "ome.zarr", "nii.gz", "nrrd", "mhd")),
    ],
)
def test_a_full_disk_is_noticed_whatever_library_writes(tmp_path, name, tiled):
    ending = capped(tmp_path, fill_the_disk, name, tiled)
    assert ending.status == 0, ending.errors


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (np.inf, "null"),
        ([1.5, np.nan], "[1.5, null]"),
        (np.array([1.5, np.inf]), "[1.5, null]"),
        ([np.int64(1), {"b": np.float32(2)}], '[1, {"b": 2.0}]'),
    ],
)
def test_a_dict_of_any_numbers_becomes_valid_json(tmp_path, value, text):
    gridwave.write(tmp_path / "a.json", {"a": value})
    assert (tmp_path / "a.json").read_text() == f'{{"a": {text}}}\n'
