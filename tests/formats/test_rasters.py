from contextlib import nullcontext

import numpy as np
import pytest
import zarr

import gridwave
from gridwave import Geometry
from tests.formats.samples import OBLIQUE, TURNED, UPRIGHT, UTM, check_geometry, noise, without

FLAT, VOLUME = noise((6, 7), np.float64) / 7, noise((3, 6, 4), np.int32) - 9


@pytest.mark.parametrize(
    ("suffixes", "values", "geometry"),
    [
        (".tif .asc .zarr", FLAT, UTM),
        (".tif .zarr", FLAT.astype(np.float32), TURNED),
        (".tif .asc", FLAT, Geometry([[0, 2, 1], [-3, 0, 9], [0, 0, 1]])),
        (".tif", FLAT, Geometry([[1, 2, 1], [-3, 0, 9], [0, 0, 1]], unit="m")),
        (".nii .nii.gz .nrrd .nhdr .mha .mhd .zarr", VOLUME, OBLIQUE),
        (".tif .ome.tif .ome.zarr .nrrd .mha", VOLUME, UPRIGHT),
        (".tif", VOLUME.astype(np.int64), UPRIGHT),
        (".yaml", FLAT > 9, Geometry([[0.3, 0.4, 1], [-0.4, 0.3, 2], [0, 0, 1]], unit="m")),
        (".npy .tif .ome.tif .zarr .ome.zarr", VOLUME, None),
        (".png", noise((6, 7), np.uint16, 60000), None),
    ],
)
@pytest.mark.filterwarnings("error::UserWarning")
def test_what_is_written_is_read_again(tmp_path, suffixes, values, geometry):
    for suffix in suffixes.split():
        for _twice in range(2):
            gridwave.write(str(tmp_path / f"지도 #{suffix[1:3]}{suffix}"), values, geometry)
        found = gridwave.read(str(tmp_path / f"지도 #{suffix[1:3]}{suffix}"))
        np.testing.assert_array_equal(found.values, values, strict=True)
        assert not np.ma.is_masked(found.values)
        if geometry is None:
            assert found.geometry is None
        else:
            check_geometry(found.geometry, geometry)
    assert not list(tmp_path.glob(".*"))


@pytest.mark.parametrize("suffix", [".tif", ".ome.tif", ".ome.zarr"])
def test_a_direction_that_a_format_cannot_state_is_kept_for_us_with_a_warning(tmp_path, suffix):
    with pytest.warns(UserWarning, match="holds no direction"):
        gridwave.write(tmp_path / f"a{suffix}", VOLUME.astype(np.int16), OBLIQUE)
    assert gridwave.read(tmp_path / f"a{suffix}").geometry == OBLIQUE


@pytest.mark.parametrize(
    ("suffix", "geometry"), [(".tif", UTM), (".tif", None), (".asc", UTM), (".zarr", None)]
)
@pytest.mark.parametrize(
    "cells", [np.uint8([[0, 255, 7]]), np.int32([[-(2**31), 0, 7]]), np.float32([[0, 0.5, 7]])]
)
def test_masked_cells_come_back_masked(tmp_path, suffix, geometry, cells):
    gridwave.write(tmp_path / f"a{suffix}", np.ma.masked_equal(cells, 7), geometry)
    assert gridwave.read(tmp_path / f"a{suffix}").values.tolist() == [[*cells[0, :2], None]]


@pytest.mark.parametrize("suffix", [".tif", ".asc", ".zarr", ".npy", ".png", ".nii"])
def test_masked_booleans_come_back_masked_or_else_false_with_a_warning(tmp_path, suffix):
    path, has_mask = tmp_path / f"a{suffix}", suffix in (".tif", ".asc", ".zarr")
    with nullcontext() if has_mask else pytest.warns(UserWarning, match="masked cells hold False"):
        gridwave.write(path, np.ma.masked_array([[True, False, True]], [[0, 0, 1]]))
    assert (gridwave.read(path).values != 0).tolist() == [[True, False, None if has_mask else False]]


def test_what_is_lost_or_guessed_is_a_warning(tmp_path):
    with pytest.warns(UserWarning) as caught:
        gridwave.write(tmp_path / "a.npy", np.ma.masked_less(FLAT, 9), UTM)
    assert ["no mask" in str(caught[0].message), "no geometry" in str(caught[1].message)] == [True, True]
    (tmp_path / "a.csv").write_text("Floor 2\n1,0,1\n")
    with pytest.warns(UserWarning, match="skipped line 1"):
        assert gridwave.read(tmp_path / "a.csv").values.tolist() == [[1, 0, 1]]


def test_hints(tmp_path):
    VOLUME.tofile(tmp_path / "a.raw")
    np.testing.assert_array_equal(
        gridwave.read(tmp_path / "a.raw", shape=[3, 6, 4], dtype="i4").values, VOLUME
    )
    np.save(tmp_path / "a.npy", VOLUME)
    with pytest.raises(ValueError, match="`time` and `channel` are for"):
        gridwave.read(tmp_path / "a.npy", channel=0)


@pytest.mark.parametrize(
    ("name", "values", "geometry", "message"),
    [
        ("a.xyz", FLAT, None, r"must end in one of \.npy, "),
        ("a.npy", FLAT, OBLIQUE, "geometry has 3 axes, but values has 2"),
        ("a.npy", [["a"]], None, "expected booleans, integers or real numbers"),
        ("a.png", FLAT, None, "not float64"),
        ("a.asc", FLAT, TURNED, "north at its top"),
        ("a.yaml", FLAT, UTM, "holds booleans"),
        ("a.nii", FLAT, Geometry([[1, 2, 0], [3, 0, 0], [0, 0, 1]]), "right angles"),
        ("a.ome.zarr", np.ones((2,) * 4), None, "holds 2 or 3 axes"),
        ("a.tif", np.ma.masked_array(np.arange(257).astype("u1"), np.arange(257) == 0), None, "wider type"),
    ],
)
def test_what_cannot_be_written_leaves_nothing(tmp_path, name, values, geometry, message):
    with pytest.raises(ValueError, match=message):
        gridwave.write(tmp_path / name, values, geometry)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["a.zarr", "a.ome.zarr"])
def test_a_store_of_someone_else_is_left_untouched(tmp_path, name):
    zarr.create_array(tmp_path / name, data=VOLUME)
    with pytest.raises(ValueError, match="left untouched"):
        gridwave.write(tmp_path / name, FLAT)
    np.testing.assert_array_equal(gridwave.read(tmp_path / name).values, VOLUME)


@pytest.mark.parametrize(
    ("name", "module", "extra"),
    [("a.nii", "nibabel", "scans"), ("a.tif", "rasterio", "geo"), ("a.zarr", "zarr", "dask")],
)
def test_a_missing_extra_is_named(tmp_path, monkeypatch, name, module, extra):
    without(monkeypatch, module)
    with pytest.raises(ImportError, match=f"'{extra}' extra"):
        gridwave.write(tmp_path / name, FLAT, UTM)


@pytest.mark.parametrize(
    ("name", "point", "cell", "count"),
    [
        ("robots/depot.yaml", (-5.01, -5.01), [250, 42], 170_587),
        ("terrain/jacksboro.tif", (-84.40, 36.72), [15, 16], 344 * 403),
        ("vessel/aorta-final-levelset.mha", (-235.5, -98.4, 30.0), [20, 84, 90], 11_590),
    ],
)
def test_real_files(shared, name, point, cell, count):
    values, geometry = gridwave.read(shared / "data" / name)
    assert geometry.cell(point).tolist() == cell
    assert np.count_nonzero(values < 0 if "vessel" in name else values) == count


@pytest.mark.filterwarnings("ignore:.*only gridwave")
@pytest.mark.parametrize("name", ["a.tif", "a.ome.tif"])
@pytest.mark.parametrize("shape", [(1, 3, 5), (3, 1, 5), (3, 5, 1), (1, 5, 1)])
def test_a_tiff_keeps_a_side_of_one_cell(tmp_path, name, shape):
    values = np.arange(np.prod(shape), dtype=np.uint8).reshape(shape)
    place = gridwave.Geometry([[0, 0.3, -0.4, 5], [0, 0.4, 0.3, -7], [2, 0, 0, 11], [0, 0, 0, 1]], unit="mm")
    gridwave.write(tmp_path / name, values, place)
    found = gridwave.read(tmp_path / name)
    assert (found.values.tolist(), found.geometry) == (values.tolist(), place)


@pytest.mark.parametrize("value", [2**53 + 1, -(2**63)])
def test_esri_ascii_refuses_whole_numbers_that_would_come_back_rounded(tmp_path, value):
    with pytest.raises(ValueError, match="round whole numbers"):
        gridwave.write(tmp_path / "a.asc", np.int64([[value, 0]]))
