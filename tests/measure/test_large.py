from pathlib import Path

import numpy as np
import pytest
import tifffile
import zarr
from PIL import Image

import gridwave
from gridwave.formats.kinds import raw
from tests.formats.samples import noise

SOURCE = "--source 1,2,3"


@pytest.fixture
def volume():
    """Saved as a.npy, with 9 for passable."""
    volume = noise((7, 9, 11), bool, top=3)
    volume[1, 2, 3] = True
    np.save("a.npy", volume * np.uint8(9))
    return volume


def as_zarr(values, version=3):
    zarr.create_array("a.zarr", data=values, chunks=(4, 5, 6), zarr_format=version)
    return "a.zarr"


def as_raw(values):
    values.tofile("a.raw")
    return "a.raw --shape 7,9,11 --dtype uint8"


def as_tiff(values):
    tifffile.imwrite("a.tif", values, compression="lzw")
    return "a.tif"


def as_slices(values):
    Path("slices").mkdir()
    for z, layer in enumerate(values):
        Image.fromarray(layer).save(f"slices/{z}.png")
    return "slices"


@pytest.mark.parametrize("save", [as_zarr, lambda values: as_zarr(values, 2), as_raw, as_tiff, as_slices])
def test_blocks_give_the_field_and_summary_of_memory(facts, volume, save):
    np.save("marks.npy", noise(volume.shape, top=200, seed=5) == 0)
    flags = f"{SOURCE} --source-face 2:last --source-mask marks.npy "
    flags += "--connectivity 2 --no-cut-corners --periodic 0 --limit 4"
    in_memory = facts(f"distance a.npy {flags} -o expected.npy")
    in_blocks = facts(f"distance {save(np.load('a.npy'))} {flags} --chunks 4,5,6 -o out.zarr")
    assert {**in_blocks, "rule": ""} == {**in_memory, "rule": ""}
    field = zarr.open_array("out.zarr", mode="r")
    assert field.chunks == (4, 5, 6)
    np.testing.assert_array_equal(field[:], np.load("expected.npy"))


@pytest.mark.parametrize("suffix", ["npy", "tif", "png"])
def test_other_outputs_are_the_same_and_leave_no_store(facts, room, suffix):
    facts(f"distance room.npy --source 0,0 -o a.{suffix}")
    facts(f"distance room.npy --source 0,0 -o b.{suffix} --chunks 2")
    assert Path(f"a.{suffix}").read_bytes() == Path(f"b.{suffix}").read_bytes()
    assert {path.name for path in Path().iterdir()} == {"room.npy", f"a.{suffix}", f"b.{suffix}"}


def test_a_summary_alone(facts, volume):
    grid = as_zarr(np.load("a.npy"))
    assert facts(f"distance {grid} {SOURCE}") == facts(f"distance a.npy {SOURCE}")
    assert {path.name for path in Path().iterdir()} == {"a.npy", "a.zarr"}


def test_the_same_command_resumes_after_ctrl_c(invoke, monkeypatch, volume):
    def interrupt(*_):
        raise KeyboardInterrupt

    line = f"distance a.npy {SOURCE} --chunks 6 -o out.npy".split()
    with monkeypatch.context() as patch:
        patch.setattr(raw, "write_box", interrupt)
        assert invoke(*line).exit_code == 130
    assert {path.name for path in Path().iterdir()} == {"a.npy", "out.npy.unfinished.zarr"}
    assert "an earlier run" in invoke(*line).stderr
    np.testing.assert_array_equal(np.load("out.npy"), gridwave.distance(volume, (1, 2, 3)))


def test_ome_zarr_with_a_time_and_a_channel(facts, refusal, volume):
    values = np.zeros((2, 3, *volume.shape), np.float32)
    values[1, 2] = volume * 0.8
    axes = [{"name": name} for name in "tczyx"]
    multiscales = [{"version": "0.4", "axes": axes, "datasets": [{"path": "full"}]}]
    zarr.create_group("a.ome.zarr", zarr_format=2, attributes={"multiscales": multiscales}).create_array(
        "full", data=values
    )
    assert "--time" in refusal(f"distance a.ome.zarr {SOURCE} --channel 2")
    facts(f"distance a.ome.zarr {SOURCE} --time 1 --channel 2 --threshold 0.5 -o out.npy")
    np.testing.assert_array_equal(np.load("out.npy"), gridwave.distance(volume, (1, 2, 3)))
    assert facts("path a.ome.zarr --time 1 --channel 2 --start 1,2,3 --goal 1,2,3")["length"] == 0


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (f"{SOURCE} --spacing 2 -o out.zarr", "--spacing needs a run in memory"),
        (f"{SOURCE} --cost a.npy --chunks 4", "--cost needs a run in memory"),
        ("--labels a.npy --chunks 4", "--labels needs a run in memory"),
        (f"{SOURCE} --chunks 4,4", "one for each of the 3 axes"),
        (f"{SOURCE} --chunks 0", "from 1 up"),
        (f"{SOURCE} -o b.zarr -o c.zarr", "at most one Zarr output"),
        (f"{SOURCE} --invert -o out.zarr", "is in a wall; the nearest open cell"),
        (f"{SOURCE} --chunks 4 -o out.png", "a PNG holds 2 axes"),
    ],
)
def test_refusals(refusal, volume, flags, message):
    assert message in refusal(f"distance a.npy {flags}")


def test_a_third_value_far_from_the_source_leaves_no_output(refusal, monkeypatch, volume):
    monkeypatch.setattr("gridwave.formats.lazy.BOX_CELLS", 99)
    values = np.load("a.npy")
    values[-1, -1, -1] = 4
    np.save("a.npy", values)
    assert "found 0, 4, 9" in refusal(f"distance a.npy {SOURCE} -o out.zarr")
