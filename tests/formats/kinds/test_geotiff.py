"""GeoTIFF and ESRI ASCII, against what rasterio writes and reads."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import rasterio
import tifffile

import gridwave
from gridwave.errors import InputError, MissingExtraError
from gridwave.formats import lazy
from gridwave.formats.grids import open_grid
from gridwave.formats.kind import Hints
from gridwave.formats.passable import PassableGrid, Rule
from gridwave.grid.geometry import agree
from tests.formats.samples import TURNED, UTM, check_geometry, check_lazy, mask_of, noise, save_field, without

CELLS = noise((40, 50), np.int16, top=9) + 1
HOLES = noise((40, 50), top=4, seed=1) == 0
LEAST = np.finfo("f4").min
NORTH_UP = rasterio.Affine(30, 0, 500000, 0, -30, 4100000)
HEADER = "ncols 3\nnrows 2\nxllcorner 10\nyllcorner 20\ncellsize 2\n"


@pytest.fixture
def save(tmp_path):
    def save(*bands, name="a.tif", mask=None, **profile):
        profile = {"crs": "EPSG:32633", "transform": NORTH_UP, "dtype": bands[0].dtype.name, **profile}
        with rasterio.open(tmp_path / name, "w", height=40, width=50, count=len(bands), **profile) as dataset:
            dataset.write(np.stack(bands))
            if mask is not None:
                dataset.write_mask(mask)
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    "profile", [{}, {"tiled": True, "blockxsize": 16, "blockysize": 32, "compress": "lzw"}]
)
def test_boxes_from_threads(save, profile):
    grid = open_grid(save(CELLS, **profile))
    check_lazy(grid, CELLS)
    assert (grid.geometry, grid.is_masked, grid.chunks) == (UTM, False, (32, 16) if profile else None)
    with ThreadPoolExecutor(4) as pool:
        rows = pool.map(lambda row: grid[row : row + 1, :], range(40))
    np.testing.assert_array_equal(np.vstack(list(rows)), CELLS)


def test_the_centres_of_a_turned_grid_and_a_picked_band(save):
    path = save(0 * CELLS, CELLS, transform=rasterio.Affine(24, 18, 500000, 18, -24, 4100000))
    with pytest.raises(InputError, match="2 channels"):
        open_grid(path)
    grid = open_grid(path, Hints(channel=1))
    check_lazy(grid, CELLS)
    with rasterio.open(path) as dataset:
        np.testing.assert_allclose(grid.geometry.point((7, 31)), dataset.xy(7, 31), rtol=1e-13)


def test_a_world_file(tmp_path):
    tifffile.imwrite(tmp_path / "a.tif", CELLS)
    (tmp_path / "a.tfw").write_text("30\n0\n0\n-30\n500015\n4099985\n")
    assert open_grid(tmp_path / "a.tif").geometry == gridwave.Geometry(UTM.affine)


def outside(save):
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=False):
        return save(CELLS, mask=~HOLES)


MASKED = {
    "a value": lambda save: save(np.where(HOLES, -9999, CELLS), nodata=-9999),
    "NaN": lambda save: save(np.where(HOLES, np.nan, CELLS), nodata=np.nan),
    "the least float32": lambda save: save(np.where(HOLES, -3.4e38, CELLS).astype("f4"), nodata=-3.4e38),
    "a rounded value": lambda save: save(np.where(HOLES, LEAST, CELLS).astype("f4"), nodata=-3.402823e38),
    "a mask band": lambda save: save(CELLS, mask=~HOLES),
    "a mask beside it": outside,
    "alpha": lambda save: save(CELLS.astype("f4"), 255 * ~HOLES, alpha="yes", dtype="float32"),
    "ESRI": lambda save: save(np.where(HOLES, -9999, CELLS), nodata=-9999, name="a.asc"),
}


@pytest.mark.parametrize("way", MASKED)
def test_no_data_is_masked_and_never_passable(save, way):
    grid = open_grid(MASKED[way](save))
    expected = np.ma.masked_array(CELLS, HOLES)
    assert grid.load().tolist() == expected.tolist()
    assert grid[3:9, 20:41].tolist() == expected[3:9, 20:41].tolist()
    check_geometry(grid.geometry, UTM)
    for rule in (Rule(threshold=0), Rule(("77",), invert=True), Rule(any_value=True)):
        np.testing.assert_array_equal(PassableGrid(grid, rule).load(), ~HOLES, strict=True)


@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize("nodata", [0, 0.1, -9999, -3.4e38, np.inf])
def test_floats_near_no_data_are_masked_as_by_gdal(save, dtype, nodata):
    with np.errstate(invalid="ignore"):
        near = nodata * (1 + (noise((40, 50), float, 41) - 20) * 3.7e-8)
    path = save(np.where(HOLES, near, CELLS).astype(dtype), nodata=nodata)
    with rasterio.open(path) as dataset:
        np.testing.assert_array_equal(gridwave.read(path).values.mask, dataset.read_masks(1) == 0)


@pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")
@pytest.mark.parametrize("place", [{}, {"crs": None, "transform": None}])
def test_each_band_has_its_own_scale_and_a_mask_needs_no_place(save, monkeypatch, place):
    path = save(*[np.full((40, 50), 10, "u1")] * 3, mask=~HOLES, **place)  # which GDAL tags as colours
    with rasterio.open(path, "r+") as dataset:
        dataset.scales = 1, 0.1, 0.01
    assert gridwave.read(path, channel=1).values.tolist() == np.where(HOLES, None, 1).tolist()
    without(monkeypatch, "rasterio")
    with pytest.raises(MissingExtraError, match="reading the mask"):
        open_grid(path, Hints(channel=1))


def test_the_masks_of_a_stack_are_not_passed_over(tmp_path):
    with tifffile.TiffWriter(tmp_path / "a.tif") as writer:
        for _ in range(2):
            writer.write(CELLS, metadata=None)
            writer.write(~HOLES, subfiletype=4, photometric="mask", metadata=None)
    with pytest.raises(InputError, match="its mask is read only"):
        open_grid(tmp_path / "a.tif")


@pytest.mark.parametrize("text", ["-9999 1 2\n3 4 5", "NODATA_value null\nnull 1 2\n3 4 5"])
def test_esris_default_and_null_are_no_data(tmp_path, text):
    (tmp_path / "a.asc").write_text(HEADER + text)
    assert gridwave.read(tmp_path / "a.asc").values.tolist() == [[None, 1, 2], [3, 4, 5]]
    with pytest.raises(InputError, match="stands for no data"):
        gridwave.write(tmp_path / "a.asc", [[-9999, 1]])


def test_a_prj_in_keywords(tmp_path):
    def read(keywords):
        (tmp_path / "a.asc").write_text(HEADER + "1 2 3\n4 5 6")
        (tmp_path / "a.prj").write_text(f"Projection {keywords}\nDatum WGS84\nParameters\n")
        return open_grid(tmp_path / "a.asc")

    grid = read("UTM\nZone 33\nUnits METERS\nZunits FEET")
    assert (rasterio.CRS.from_string(grid.geometry.crs).to_epsg(), grid.value_unit) == (32633, "FEET")
    assert agree(grid.geometry, gridwave.Geometry(grid.geometry.affine, "EPSG:32633"), grid.shape)
    assert read("GEOGRAPHIC\nUnits DS\nZunits NO").geometry.spacing == pytest.approx((2 / 3600,) * 2)
    with pytest.raises(InputError, match=r"a\.prj: expected a reference system .*'Projection MINE"):
        read("MINE\nUnits METERS")


def test_no_data_is_no_third_value_and_no_colour(save):
    path = save(np.where(HOLES, 255, CELLS > 4).astype("u1"), nodata=255)
    np.testing.assert_array_equal(mask_of(path), (CELLS > 4) & ~HOLES)
    np.testing.assert_array_equal(mask_of(path, invert=True), (CELLS <= 4) & ~HOLES)
    path = save(*[(CELLS > 4) * np.uint8(200)] * 3, ~HOLES * np.uint8(255), photometric="rgb", alpha="yes")
    np.testing.assert_array_equal(mask_of(path), (CELLS > 4) & ~HOLES)
    assert open_grid(path).geometry == UTM


@pytest.mark.parametrize("way", ["a value", "ESRI"])
def test_without_the_extra_it_opens_and_only_its_place_is_missing(save, monkeypatch, way):
    path = MASKED[way](save)
    without(monkeypatch, "rasterio", "pyproj")
    grid = open_grid(path)
    assert grid.load().tolist() == np.ma.masked_array(CELLS, HOLES).tolist()
    assert "'geo' extra" in grid.notes[0]
    with pytest.raises(MissingExtraError, match="'geo' extra"):
        grid.refuse_unread_size()


@pytest.mark.parametrize(
    ("name", "geometry", "tiled"), [("a.tif", TURNED, False), ("a.tif", TURNED, True), ("a.asc", UTM, False)]
)
@pytest.mark.parametrize(("nodata", "dtype"), [(-1, "int16"), (np.inf, "float32"), (0, "uint8")])
def test_a_field_opens_in_place_with_its_no_data(tmp_path, monkeypatch, name, geometry, tiled, nodata, dtype):
    monkeypatch.setattr(lazy, "BOX_CELLS", 999)
    values = noise((3, 600), np.int32, top=9)
    save_field(tmp_path / name, np.where(values == 0, nodata, values), geometry, nodata, tiled=tiled)
    with rasterio.open(tmp_path / name) as dataset:
        assert dataset.read(1, masked=True).tolist() == np.ma.masked_equal(values, 0).tolist()
        np.testing.assert_allclose(dataset.xy(2, 599), geometry.point((2, 599)), rtol=1e-13)
        assert dataset.crs.to_epsg() == 32633
    if name == "a.tif":
        with tifffile.TiffFile(tmp_path / name) as file:
            assert (file.pages[0].dtype, file.pages[0].is_tiled, file.is_imagej) == (dtype, tiled, not tiled)


def test_the_mask_of_a_file_that_is_replaced_goes_with_it(save):
    gridwave.write(path := outside(save), CELLS, UTM)
    assert not open_grid(path).is_masked


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "0.1 2 3\n4 5 6\n",
        "NCOLS\t3\r\nNROWS\t2\r\nXLLCENTER 11\r\nYLLCENTER 21\r\nDX 2\r\nDY 2\r\n 0.1 2\r\n3 4\r\n5 6",
        (HEADER.replace("2\n", "2,0\n") + "0,1 2,000 3\n4 5 6\n").encode("utf-16"),
    ],
)
def test_esri_text_as_programs_save_it(tmp_path, text):
    (tmp_path / "a.txt").write_bytes(text if isinstance(text, bytes) else text.encode())
    values, geometry = gridwave.read(tmp_path / "a.txt")
    assert (values.tolist(), geometry.point((0, 2)).tolist()) == ([[0.1, 2, 3], [4, 5, 6]], [15, 23])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "1 2 3\n4 O 6\n", "line 7, cell 2: expected a number, found 'O'"),
        (HEADER + "1 2 3\n4 5\n", "expected 2 x 3 cells, as its header says, found 5"),
        (HEADER.replace("cellsize 2", "") + "1 2 3\n4 5 6\n", "expected a number for cellsize"),
        (HEADER.replace("size 2", "size 0") + "1 2 3\n4 5 6\n", "above 0"),
    ],
)
def test_bad_esri_text(tmp_path, text, message):
    (tmp_path / "a.asc").write_text(text)
    with pytest.raises(InputError, match=f"a.asc: .*{message}"):
        open_grid(tmp_path / "a.asc")
