"""The files that go with an output are guarded as it is, and never outlive it."""

from pathlib import Path

import numpy as np
import pytest

import gridwave
from tests.formats.samples import UTM


@pytest.mark.parametrize(
    ("grid", "output"),
    [
        ("ct.mhd", "-o ct.nhdr"),
        ("ct.mhd", "--nearest ct.nhdr"),
        ("ct.raw --shape 3,7 --dtype uint8", "-o ct.mhd"),
        ("ct.txt", "-o ct.asc"),
        ("ct.npy.unfinished.zarr", "-o ct.npy"),
    ],
)
def test_an_input_is_spared(refusal, room, grid, output):
    for name in ("ct.mhd", "ct.asc", "ct.npy.unfinished.zarr"):
        gridwave.write(name, room, UTM if name == "ct.asc" else None)
    Path("ct.asc").rename("ct.txt")
    assert "would replace an input" in refusal(f"distance {grid} --source 0,0 {output}")


@pytest.mark.parametrize("flag", ["-o", "--nearest"])
def test_two_outputs_share_no_file(refusal, room, flag):
    assert "would share d.raw" in refusal(f"distance room.npy --source 0,0 -o d.nhdr {flag} d.mhd")


@pytest.mark.parametrize(("name", "other"), [("a.mhd", "a.raw"), ("a.asc", "a.prj"), ("a.yaml", "a.pgm")])
def test_only_its_own_companion_is_replaced(room, name, other):
    place = gridwave.Geometry(UTM.affine, unit="m")
    Path(other).write_text("mine")
    with pytest.raises(ValueError, match="may belong to another file"):
        gridwave.write(name, room, place)
    Path(other).unlink()
    for values in (room, ~room):
        gridwave.write(name, values, place)
    np.testing.assert_array_equal(gridwave.read(name).values, ~room)


def test_what_placed_the_old_file_goes_with_it(facts, room):
    gridwave.write("a.asc", room, UTM)
    gridwave.write("a.tif", room)
    Path("a.tif.aux.xml").write_text("<PAMDataset/>")
    facts("distance room.npy --source 0,0 -o a.asc -o a.tif")
    assert {path.name for path in Path().iterdir()} == {"room.npy", "a.asc", "a.tif"}


@pytest.mark.parametrize("name", ["a.tfw", "a.wld"])
def test_a_world_file_stays(invoke, room, name):
    gridwave.write("a.tiff", room)
    Path(name).write_text("30\n0\n0\n-30\n500\n900\n")
    for grid in ("a.tiff", "a.tiff", "room.npy", "room.npy"):
        result = invoke("distance", grid, "--source", "0,0", "-o", "a.tif")
        assert (result.exit_code, name in result.stderr) == (0, grid == "room.npy")
    gridwave.write("a.tif", room, UTM)
    assert (gridwave.read("a.tif").geometry, gridwave.read("a.tiff").geometry.spacing) == (UTM, (30, 30))


def test_a_companion_that_a_namesake_shares_is_spared(refusal, room):
    gridwave.write("a.asc", room, UTM)
    Path("a.shp").touch()
    assert "a.prj, which may belong to a.shp" in refusal("distance room.npy --source 0,0 -o a.asc")


@pytest.mark.parametrize(
    "inputs", ["a.ome.zarr/0 -o", "room.npy --cost a.ome.zarr/0 -o", "a.ome.zarr/0 --nearest"]
)
def test_an_input_in_an_output_is_spared(refusal, room, inputs):
    gridwave.write("a.ome.zarr", room)
    assert "that lies in it" in refusal(f"distance {inputs} a.ome.zarr --source 0,0")


def test_no_output_lies_in_another(refusal, room):
    gridwave.write("a.ome.zarr", room)
    assert "would lie in" in refusal("distance room.npy --source 0,0 -o a.ome.zarr -o a.ome.zarr/b.npy")


@pytest.mark.parametrize("name", ["a.zarr", "a.ome.zarr"])
def test_what_was_added_to_our_store_is_spared(room, name):
    gridwave.write(name, room)
    Path(name, "labels").mkdir()
    with pytest.raises(ValueError, match="did not write the 'labels' in it"):
        gridwave.write(name, room)
