import tempfile
from pathlib import Path

import locket
import numpy as np
import pytest
import rasterio
import tifffile
import zarr
from PIL import Image

import gridwave
import gridwave.blocks
from gridwave.formats.kinds import raw
from tests.cli.masks.maps import geotiff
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


def test_a_draft_for_another_question_is_replaced_or_cleared(facts, volume):
    for flags in ("--chunks 6", ""):
        facts("distance a.npy --source-face 0:last --chunks 6 -o out.npy.unfinished.zarr")
        facts(f"distance a.npy {SOURCE} {flags} -o out.npy")
        np.testing.assert_array_equal(np.load("out.npy"), gridwave.distance(volume, (1, 2, 3)))
        assert {path.name for path in Path().iterdir()} == {"a.npy", "out.npy"}


def test_the_temporary_store_of_a_killed_run_is_cleared(facts, volume, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    for name in ("dead", "alive"):
        Path(f"gridwave-blocks-{name}/field.zarr").mkdir(parents=True)
        Path(f"gridwave-blocks-{name}/lock").touch()
    with locket.lock_file(tmp_path / "gridwave-blocks-alive/lock"):
        facts(f"distance a.npy {SOURCE} --chunks 6")
    assert {path.name for path in Path().iterdir()} == {"a.npy", "gridwave-blocks-alive"}


def test_a_plain_field_is_resumed_under_the_name_of_an_image(invoke, volume):
    gridwave.blocks.distance(volume, (1, 2, 3), "out.ome.zarr")
    assert "an earlier run" in invoke(*f"distance a.npy {SOURCE} -o out.ome.zarr".split()).stderr


@pytest.mark.parametrize(
    "flags", ["--source-mask a.npy --spacing 2", f"{SOURCE} --nearest near.zarr --clearance 1"]
)
def test_zarr_that_fits_in_memory_takes_every_flag(facts, volume, flags):
    in_memory = facts(f"distance a.npy {flags} -o expected.npy")
    assert facts(f"distance {as_zarr(np.load('a.npy'))} {flags} -o out.zarr") == in_memory
    np.testing.assert_array_equal(zarr.open_array("out.zarr")[...], np.load("expected.npy"))


@pytest.mark.parametrize("tiled", [False, True])
@pytest.mark.parametrize("output", ["out.zarr", "out.ome.zarr", "out.tif"])
def test_times_over_a_friction_map_keep_its_place(facts, tiled, output):
    friction = np.float32(noise((40, 50), top=9))
    friction[3, 3] = friction[30, 40] = 1
    layout = {"tiled": tiled, "blockxsize": 16, "blockysize": 16, "compress": "deflate", "nodata": 0}
    geotiff("a.tif", friction, "EPSG:4326", (0.5, 0, 10, 0, -0.5, 60), **layout)
    Path("towns.csv").write_text("lon,lat\n11.75,58.25\n30.25,44.75\n")
    line = "distance a.tif --cost a.tif --world --source-points towns.csv --connectivity 2 --goal-face 1:last"
    assert facts(f"{line} --chunks 16 -o {output}") == facts(f"{line} -o expected.npy")
    times, geometry = gridwave.read(output).values, gridwave.read(output).geometry
    np.testing.assert_allclose(
        np.ma.filled(times, np.inf), np.load("expected.npy"), 1e-7 * (output == "out.tif")
    )
    assert geometry == gridwave.read("a.tif").geometry


@pytest.mark.parametrize("tiled", [False, True])
def test_catchments_over_hills_with_their_table_and_tiled_geotiffs(facts, tiled):
    layout = {"tiled": tiled, "blockxsize": 16, "blockysize": 16, "compress": "deflate", "nodata": 0}
    geotiff("hills.tif", np.int16(noise((40, 50), top=9)), **layout)
    seeds = np.zeros((40, 50), np.uint16)
    seeds[3:6, 3:6], seeds[30:33, 40:43], seeds[20, :] = 700, 2, 5
    geotiff("seeds.tif", seeds, compress="deflate")
    line = "distance hills.tif --elevation hills.tif --source-mask seeds.tif --toward --bands 100 "
    line += "--weights hills.tif -o {0}.tif --nearest {0}-near.tif --table {0}.csv"
    in_memory = facts(line.format("a"))
    assert facts(line.format("b") + " --chunks 16") == in_memory | {
        "totals": pytest.approx(in_memory["totals"])
    }
    assert in_memory["method"] == "16-way"
    assert Path("a.csv").read_text() == Path("b.csv").read_text()
    for ending in (".tif", "-near.tif"):
        with rasterio.open(f"a{ending}") as whole, rasterio.open(f"b{ending}") as tiles:
            np.testing.assert_array_equal(tiles.read(), whole.read(), strict=True)
            assert (tiles.crs, tiles.transform, tiles.nodata) == (whole.crs, whole.transform, whole.nodata)
            assert tiles.profile["tiled"]


def test_any_angle_takes_blocks_only_when_asked_and_then_says_so(invoke, facts, room):
    line = "distance room.npy --source 0,0 --spacing 1"
    assert facts(f"{line} -o a.zarr") == facts(line)
    assert "not exact" in invoke(*f"{line} --chunks 2".split()).stdout
    in_blocks = facts(f"{line} --chunks 2")
    assert (in_blocks["method"], in_blocks["exact"]) == ("any-angle", False)


def test_a_late_point_in_a_wall_is_named_by_its_line(refusal, room):
    Path("points.csv").write_text("0,0\n" * 30 + "1,2\n")
    message = refusal("distance room.npy --source-points points.csv -o out.zarr")
    assert "points.csv: line 31: source 1,2 is in a wall" in message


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
    assert (
        facts("path a.ome.zarr --time 1 --channel 2 --start 1,2,3 --goal 1,2,3")["routes"][0]["length"] == 0
    )


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (f"{SOURCE} --clearance 0 --chunks 4", "--clearance, which needs the grid in memory"),
        (f"{SOURCE} --chunks 4,4", "one for each of 3 axes"),
        (f"{SOURCE} --chunks 0", "from 1 up"),
        (f"{SOURCE} --invert -o out.zarr", "is in a wall; the nearest open cell"),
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


@pytest.mark.parametrize("first", ["room.npy", "old.tif"])
def test_a_field_that_is_reused_lies_where_its_input_does_now(facts, room, first):
    geotiff("old.tif", room.astype(np.uint8))
    geotiff("new.tif", room.astype(np.uint8), transform=(10, 0, 700_000, 0, -10, 4_000_000))
    facts(f"distance {first} --source 0,0 --steps -o a.zarr")
    zarr.open_array("a.zarr").attrs["mine"] = 1
    facts("distance new.tif --source 0,0 --steps -o a.zarr")
    assert gridwave.read("a.zarr").geometry == gridwave.read("new.tif").geometry
    assert zarr.open_array("a.zarr").attrs["mine"] == 1
