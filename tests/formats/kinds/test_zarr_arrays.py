import json
import pickle

import numpy as np
import pytest
import zarr

import gridwave
from gridwave.errors import InputError
from gridwave.formats.grids import open_grid
from gridwave.formats.kind import Hints
from gridwave.formats.table import is_zarr
from tests.formats.samples import UPRIGHT, check_lazy, save_field

DATA = np.arange(2 * 3 * 4 * 5 * 6, dtype=np.uint16).reshape(2, 3, 4, 5, 6)
TYPED = [{"name": "when", "type": "time"}, {"name": "stain", "type": "channel"}] + [
    {"name": name, "type": "space"} for name in "zyx"
]


def open_zarr(path, **picks):
    return open_grid(path, Hints(**picks))


def image(path, version="0.4", axes=TYPED, data=DATA):
    """An OME-Zarr image whose full resolution is not named 0."""
    multiscale = {"datasets": [{"path": "full"}, {"path": "0"}], **({"axes": axes} if axes else {})}
    attributes = {"multiscales": [multiscale]}
    if version == "0.5":
        group = zarr.create_group(path, attributes={"ome": {"version": version, **attributes}})
    else:
        group = zarr.create_group(path, attributes=attributes, zarr_format=2)
    group.create_array("full", data=data, chunks=(1,) * (data.ndim - 2) + (3, 6))
    group.create_array("0", data=data[..., ::2, ::2])
    return path


@pytest.mark.parametrize("options", [{"zarr_format": 2}, {"zarr_format": 2, "order": "F"}, {}])
def test_a_plain_array(tmp_path, options):
    zarr.create_array(tmp_path, data=DATA[0, 0].astype(">u2"), chunks=(2, 2, 2), **options)
    grid = open_zarr(tmp_path)
    assert (grid.shape, grid.chunks) == ((4, 5, 6), (2, 2, 2))
    np.testing.assert_array_equal(grid.load(), DATA[0, 0])


@pytest.mark.parametrize("level", ["", "full"])
@pytest.mark.parametrize(
    ("version", "axes"),
    [
        ("0.5", TYPED),
        ("0.4", TYPED),
        ("0.4", [{"name": n} for n in "tczyx"]),
        ("0.3", [*"tczyx"]),
        ("0.2", None),
    ],
)
def test_a_time_and_a_channel_of_the_full_resolution(tmp_path, version, axes, level):
    grid = open_zarr(image(tmp_path, version, axes) / level, time=1, channel=2)
    assert (grid.shape, grid.chunks) == ((4, 5, 6), (1, 3, 6))
    np.testing.assert_array_equal(grid[1:3, 2:5, :], DATA[1, 2, 1:3, 2:5])


def test_a_single_time_needs_no_choice_and_a_flat_axis_of_space_stays(tmp_path):
    assert open_zarr(image(tmp_path, data=DATA[:1, :1, :1])).shape == (1, 5, 6)


def test_axes_named_in_a_plain_array(tmp_path):
    zarr.create_array(tmp_path, data=DATA[0, 0], dimension_names=["y", "x", "c"])
    np.testing.assert_array_equal(open_zarr(tmp_path, channel=5).load(), DATA[0, 0, ..., 5])


def test_the_only_image_of_a_group(tmp_path):
    zarr.create_group(tmp_path, zarr_format=2).create_group("OME")
    image(tmp_path / "0")
    assert open_zarr(tmp_path, time=0, channel=0).shape == (4, 5, 6)
    image(tmp_path / "1")
    with pytest.raises(InputError, match="a group that holds 0, 1: give the path of one"):
        open_zarr(tmp_path)


@pytest.mark.parametrize(
    ("axes", "choice", "message"),
    [
        (TYPED, {"channel": 0}, "has 2 times: pick one with `time`, from 0 to 1"),
        (TYPED, {"time": 0}, "has 3 channels: pick one with `channel`"),
        (TYPED, {"time": 2, "channel": 0}, "`time` must be from 0 to 1, found 2"),
        (TYPED, {"time": 0, "channel": -1}, "`channel` must be from 0 to 2, found -1"),
        ([*"vwzyx"], {"time": 0}, "no time axis"),
        (TYPED[1:], {}, "names 4 axes, but the array has 5"),
        ([*"cczyx"], {}, "at most one time and one channel"),
        (7, {}, "the Zarr metadata is cut short, damaged"),
    ],
)
def test_bad_axes_and_choices(tmp_path, axes, choice, message):
    with pytest.raises(InputError, match=message):
        open_zarr(image(tmp_path, axes=axes), **choice)


@pytest.mark.parametrize("text", ["", "{", "[]", "{}", '{"zarr_format": 3, "node_type": "array"}'])
@pytest.mark.parametrize("name", ["zarr.json", ".zarray"])
def test_damaged_metadata(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=str(tmp_path.name)):
        open_zarr(tmp_path)


def test_a_damaged_chunk(tmp_path):
    zarr.create_array(tmp_path, data=DATA[0, 0, 0])
    (tmp_path / "c/0/0").write_bytes(b"torn")
    with pytest.raises(InputError, match="the Zarr chunk is cut short, damaged"):
        open_zarr(tmp_path).load()


def test_an_unfinished_field_is_no_input(tmp_path):
    zarr.create_array(tmp_path, data=DATA[0, 0], attributes={"gridwave": {"complete": False}})
    with pytest.raises(InputError, match="unfinished"):
        open_zarr(tmp_path)


def test_what_counts_as_zarr(tmp_path):
    assert is_zarr(tmp_path / "new.ome.zarr")
    assert not is_zarr(tmp_path)
    assert is_zarr(image(tmp_path))
    with pytest.raises(InputError, match="no such file or folder"):
        open_zarr(tmp_path / "new.zarr")


def test_it_pickles_with_its_whole_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = image(tmp_path / "scan").relative_to(tmp_path)
    pickled = pickle.dumps(open_zarr(path, time=0, channel=1))
    monkeypatch.chdir(tmp_path.parent)
    np.testing.assert_array_equal(pickle.loads(pickled).load(), DATA[0, 1])


def test_chunks_in_folders_that_the_metadata_does_not_mention(tmp_path):
    nested = {"name": "v2", "separator": "/"}
    zarr.create_array(tmp_path, data=DATA[0, 0], chunks=(2, 3, 6), zarr_format=2, chunk_key_encoding=nested)
    metadata = json.loads((tmp_path / ".zarray").read_text())
    del metadata["dimension_separator"]
    (tmp_path / ".zarray").write_text(json.dumps(metadata))
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(open_zarr(tmp_path))).load(), DATA[0, 0])


def test_an_axis_of_no_type_beside_those_of_space_is_a_channel(tmp_path):
    image(tmp_path, axes=[{"name": "view"}, *TYPED[3:]], data=DATA[0, 0])
    with pytest.raises(InputError, match="4 channels"):
        open_zarr(tmp_path)
    assert open_zarr(tmp_path, channel=0).shape == (5, 6)


@pytest.mark.parametrize(("names", "point"), [("zyx", [1.5, 2, 9]), ("xyz", [9, 2, 1.5])])
def test_the_scale_of_the_level_and_then_that_of_the_image(tmp_path, names, point):
    axes = [TYPED[1], *({"name": name, "type": "space", "unit": "micrometer"} for name in names)]
    steps = [{"type": "scale", "scale": [1, 2, 1, 0.5]}, {"type": "translation", "translation": [0, 1, 0, 0]}]
    level, whole = (
        {"path": "a", "coordinateTransformations": steps},
        [{"type": "scale", "scale": [1, 3, 1, 1]}],
    )
    attributes = {"multiscales": [{"axes": axes, "datasets": [level], "coordinateTransformations": whole}]}
    zarr.create_group(tmp_path, attributes=attributes, zarr_format=2).create_array("a", data=DATA[0])
    for path in (tmp_path, tmp_path / "a"):
        geometry = open_zarr(path, channel=0).geometry
        assert (geometry.point((1, 2, 3)).tolist(), geometry.unit) == (point, "um")


def test_an_image_is_written_as_the_specification_says(tmp_path):
    save_field(tmp_path / "a.ome.zarr", DATA[0, 0] / 3, UPRIGHT, np.inf)
    group = zarr.open_group(tmp_path / "a.ome.zarr")
    (multiscale,) = group.attrs["ome"]["multiscales"]
    assert multiscale["axes"] == [{"name": name, "type": "space", "unit": "micrometer"} for name in "zyx"]
    steps = [{"type": "scale", "scale": [2, 0.5, 0.25]}, {"type": "translation", "translation": [4, 2, 1]}]
    assert multiscale["datasets"] == [{"path": "0", "coordinateTransformations": steps}]
    assert (group["0"].fill_value, group["0"].metadata.dimension_names) == (np.inf, ("z", "y", "x"))
    np.testing.assert_array_equal(group["0"], DATA[0, 0] / 3, strict=True)


def test_a_codec_of_imagecodecs(tmp_path):
    zarr.create_array(tmp_path, data=DATA[0, 0], zarr_format=2, compressors={"id": "zlib"})
    metadata = json.loads((tmp_path / ".zarray").read_text())
    (tmp_path / ".zarray").write_text(json.dumps({**metadata, "compressor": {"id": "imagecodecs_zlib"}}))
    check_lazy(open_zarr(tmp_path), DATA[0, 0])


def calibrated_image(path, axes):
    steps = [{"type": "scale", "scale": [2, 0.5, 0.25]}, {"type": "translation", "translation": [10, 20, 30]}]
    multiscale = {"axes": axes, "datasets": [{"path": "0", "coordinateTransformations": steps}]}
    zarr.create_group(path, attributes={"multiscales": [multiscale]}).create_array("0", data=DATA[0, 0])
    return multiscale


@pytest.mark.parametrize("names", ["xyz", "yxz", "zyx"])
def test_an_image_keeps_the_order_of_its_axes(tmp_path, names):
    axes = [{"name": name, "type": "space", "unit": "micrometer"} for name in names]
    multiscale = calibrated_image(tmp_path / "a.zarr", axes)
    assert not save_field(tmp_path / "b.ome.zarr", DATA[0, 0] / 3, open_zarr(tmp_path / "a.zarr").geometry)
    group = zarr.open_group(tmp_path / "b.ome.zarr")
    assert group.attrs["ome"]["multiscales"] == [multiscale]
    assert group["0"].metadata.dimension_names == tuple(names)


@pytest.mark.parametrize("bare", "zx")
def test_a_unit_is_not_guessed(tmp_path, bare):
    calibrated_image(tmp_path, [{"name": name, "unit": None if name == bare else "um"} for name in "zyx"])
    with pytest.raises(InputError, match="one axis is in um, and another has no unit"):
        open_zarr(tmp_path).refuse_unread_size()


@pytest.mark.parametrize("level", ["", "full"])
def test_a_later_version_is_refused(tmp_path, level):
    group = zarr.open_group(image(tmp_path, "0.5"))
    group.attrs["ome"] = {**group.attrs["ome"], "version": "0.6"}
    with pytest.raises(InputError, match=r"it is OME-Zarr '0\.6'"):
        open_zarr(tmp_path / level)


@pytest.mark.parametrize("step", [{"type": "scale", "path": "s"}, {"type": "affine", "affine": []}])
def test_a_transformation_that_is_not_understood_is_named(tmp_path, step):
    group = zarr.open_group(image(tmp_path))
    group.attrs["multiscales"] = [{**group.attrs["multiscales"][0], "coordinateTransformations": [step]}]
    with pytest.raises(InputError, match=f"a transformation '{step['type']}'"):
        open_zarr(tmp_path, time=0, channel=0).refuse_unread_size()


@pytest.mark.parametrize(
    ("attributes", "options"),
    [
        ({"_ARRAY_DIMENSIONS": ["y", "x"], "missing_value": 9}, {"zarr_format": 2, "fill_value": -1}),
        ({"_FillValue": -1, "missing_value": [9]}, {}),
        ({"_FillValue": "AAAAAAAA8L8=", "missing_value": 9}, {}),
    ],
)
def test_the_scale_and_fill_value_of_cf_apply(tmp_path, attributes, options):
    attributes = {"scale_factor": 0.5, "add_offset": 10, **attributes}
    zarr.create_array(tmp_path, data=np.int16([[-1, 0, 4, 9]]), attributes=attributes, **options)
    assert gridwave.read(tmp_path).values.tolist() == [[None, 10, 12, None]]


def test_a_projection_is_named(tmp_path):
    zarr.create_array(tmp_path, data=DATA[0, 0, 0], attributes={"grid_mapping": "spatial_ref"})
    with pytest.raises(InputError, match=r"its projection \(grid_mapping\)"):
        open_zarr(tmp_path).refuse_unread_size()


@pytest.mark.parametrize("dtype", [np.intc, np.longlong, np.ulonglong])
def test_either_name_of_an_integer_type_is_stored(tmp_path, dtype):
    seeds = np.array([[7, 0, 0, 3]], dtype)
    gridwave.write(tmp_path / "a.zarr", seeds)
    assert gridwave.read(tmp_path / "a.zarr").values.tolist() == seeds.tolist()
    field = gridwave.Map(np.ones((1, 4), bool)).spread(labels=seeds, store=tmp_path / "b.zarr")
    assert field.labels[...].tolist() == [[7, 7, 3, 3]]
