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
    Path("a.tfw").write_text("30\n0\n0\n-30\n500\n900\n")
    facts("distance room.npy --source 0,0 -o a.asc -o a.tif")
    assert {path.name for path in Path().iterdir()} == {"room.npy", "a.asc", "a.tif"}
