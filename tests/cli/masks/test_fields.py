import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image

import gridwave
from gridwave.cli.masks.summary import percent
from gridwave.formats import lazy, memory
from gridwave.formats.lazy import ArrayGrid
from gridwave.formats.painting import UNREACHED, WALL, colour_map
from gridwave.measure import nearest_open
from tests.formats.samples import noise

STEPS = [[0, 1, -1, 7, 8, -1, -1], [1, 2, -1, 6, 7, -1, -1], [2, 3, 4, 5, 6, 7, 8]]


def test_summary(invoke, facts, room):
    assert invoke("distance", "room.npy", "--source", "(0, 0)").stdout.splitlines() == [
        "grid      3 x 7, 21 cells",
        "rule      passable: true",
        "passable  16 cells, 76.2% of the grid",
        "method    face neighbours, counting steps",
        "reached   15 cells, 93.8% of the passable ones",
        "farthest  8 steps, at 0,4",
    ]
    assert facts("distance room.npy --source 0,0") == {
        "shape": [3, 7],
        "rule": "true",
        "passable": 16,
        "passable_fraction": 16 / 21,
        "reached": 15,
        "reached_fraction": 15 / 16,
        "farthest": {"cell": [0, 4], "distance": 8},
        "measure": "steps",
        "method": "grid",
        "unit": None,
    }


def test_outputs(facts, room):
    facts("distance room.npy --source 0,0 -o a.npy -o a.TIF -o a.png")
    np.testing.assert_array_equal(np.load("a.npy"), np.array(STEPS, np.int32), strict=True)
    np.testing.assert_array_equal(tifffile.imread("a.TIF"), np.array(STEPS, np.int16), strict=True)
    with Image.open("a.png") as image:
        np.testing.assert_array_equal(
            np.asarray(image)[0, [0, 2, 4, 6]], [colour_map()[0], WALL, colour_map()[-1], UNREACHED]
        )


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("--connectivity 3", {"connectivity": 3}),
        ("--connectivity 2 --no-cut-corners", {"connectivity": 2, "cut_corners": False}),
        ("--periodic 0,2", {"periodic": (True, False, True)}),
        ("--periodic all", {"periodic": True}),
        ("--limit 4", {"limit": 4}),
        ("--spacing 2.5,1,0.5 --limit 6.5", {"spacing": (2.5, 1, 0.5), "limit": 6.5}),
        ("--spacing 2 --workers 1", {"spacing": (2, 2, 2)}),
        ("--cost cost.npy", {"cost": noise((5, 6, 7), seed=3)}),
    ],
)
def test_flags_reach_the_library(facts, flags, options):
    passable = noise((5, 6, 7), bool, top=4)
    passable[0, 0, 0] = True
    passable.astype("<u2").tofile("a.raw")
    np.save("cost.npy", noise((5, 6, 7), seed=3))
    facts(f"distance a.raw --shape 5x6x7 --dtype uint16 --source 0,0,0 -o out.npy {flags}")
    wave = gridwave.travel_time if {"spacing", "cost"} & set(options) else gridwave.distance
    np.testing.assert_array_equal(np.load("out.npy"), wave(passable, (0, 0, 0), **options), strict=True)
    assert not np.array_equal(np.load("out.npy"), gridwave.distance(passable, (0, 0, 0)))


def test_sources_add_up(facts, room):
    marks = np.zeros(room.shape, np.uint8)
    marks[0, 2:4] = 255
    Image.fromarray(marks).save("marks.png")
    facts("distance room.npy --source 0,0 --source 2,0 --source-face 1:last --source-mask marks.png -o a.npy")
    assert np.argwhere(np.load("a.npy") == 0).tolist() == [[0, 0], [0, 3], [0, 6], [2, 0], [2, 6]]


def test_a_channel_is_picked_from_the_files_that_have_channels(facts, room):
    tifffile.imwrite("both.tif", np.uint8([~room, room]), imagej=True, metadata={"axes": "CYX"})
    tifffile.imwrite("marks.tif", np.equal(STEPS, 0).astype(np.uint8))
    facts("distance both.tif --channel 1 --source-mask marks.tif -o a.npy")
    assert np.load("a.npy").tolist() == STEPS
    assert facts("distance room.npy --channel 1 --source-mask both.tif")["farthest"]["distance"] == 0


def test_no_open_source(facts, room):
    np.save("none.npy", ~room)
    found = facts("distance room.npy --source-mask none.npy -o a.png -o a.tif")
    assert (found["reached"], found["farthest"]) == (0, None)


def test_times_in_tiff_are_float32_and_it_is_said(invoke, room):
    Image.fromarray(np.full((*room.shape, 3), 3, np.uint8)).save("cost.png")
    result = invoke("distance", "room.npy", "--source", "0,0", "--cost", "cost.png", "-o", "a.tif")
    assert "float32" in result.stderr
    assert "travel time 24, at 0,4" in result.stdout
    expected = np.where(np.array(STEPS) < 0, np.inf, 3 * np.array(STEPS)).astype(np.float32)
    np.testing.assert_array_equal(tifffile.imread("a.tif"), expected, strict=True)


@pytest.mark.parametrize("dtype", [np.uint16, np.float32])
def test_labels(facts, room, dtype):
    seeds = np.zeros(room.shape, dtype)
    seeds[0, 0], seeds[0, 4] = 300, 7
    np.save("seeds.npy", seeds)
    found = facts("distance room.npy --source-mask seeds.npy --nearest a.tif --nearest a.png")
    assert (found["measure"], found["farthest"]) == ("steps", {"cell": [2, 2], "distance": 4})
    assert tifffile.imread("a.tif")[2].tolist() == [300, 300, 7, 7, 7, 7, 7]
    with Image.open("a.png") as image:
        assert len(image.getcolors()) == 4


def test_labels_too_large_for_tiff(refusal, room):
    np.save("seeds.npy", np.eye(*room.shape, dtype=int) * [[1], [2**24 + 1], [0]])
    assert "write .npy" in refusal("distance room.npy --source-mask seeds.npy --nearest a.tif")


def test_a_source_in_a_wall(refusal, room):
    assert refusal("distance room.npy --source 0,2 -o a.npy") == (
        "gridwave: source 0,2 is in a wall; the nearest open cell is 0,1. "
        "Remember that the row comes before the column (2,0 is open). Passable: true\n"
    )


@pytest.mark.parametrize("seed", range(20))
def test_the_nearest_open_cell(monkeypatch, seed):
    monkeypatch.setattr(lazy, "BOX_CELLS", 500)
    rng = np.random.default_rng(seed)
    shape = (40, 30, 9)[: 1 + seed % 3]
    cell, *open_cells = map(tuple, rng.integers(0, shape, (4, len(shape))).tolist())
    passable = np.zeros(shape, bool)
    passable[*np.transpose(open_cells)] = True
    periodic = rng.random(len(shape)) < 0.3
    grid = ArrayGrid("a", passable)
    found = nearest_open.nearest_open(np.array([cell]), grid, [1] * len(shape), periodic, np.inf).cell
    images = np.array(open_cells) + np.multiply.outer([-1, 0, 1], periodic * shape)[:, None]
    squares = np.square(images - cell).min(axis=0).sum(axis=1)
    assert squares[open_cells.index(found)] == squares.min()


def test_the_search_for_an_open_cell_is_bounded(monkeypatch, refusal):
    monkeypatch.setattr(nearest_open, "MAX_SEARCHED", 10)
    np.save("a.npy", np.arange(100) == 99)
    assert "no cell near it is open" in refusal("distance a.npy --source 0")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "say where to start"),
        ("--source 6,0", "outside the grid of 3 x 7: coordinates count from 0, and the row comes before"),
        ("--source -1,0", "outside the grid"),
        ("--source 0,0,0", "expected 2 coordinates"),
        ("--source 0.5,1", "expected whole numbers"),
        ("--source-face 2:first", "has the axes 0 to 1, found 2"),
        ("--source-face top", "such as 0:first"),
        ("--source 0,0 --goal-face 0:last --goal-face 1:last", "--goal-face takes one value"),
        ("--source 0,0 --cost room.npy --cost odd.npy", "--cost takes one value"),
        ("--source-mask odd.npy", "odd.npy: labels are whole numbers from 0 up, found -0.5 at 0,0"),
        (
            "--source 0,0 --cost odd.npy",
            "cost is -0.5 at the passable cell (0, 0); it must be 0 or more",
        ),
        ("--source 0,0 --cost red.png", "red.png: costs are numbers or grey levels"),
        ("--source-mask small.npy", "small.npy: expected 3 x 7 cells, as in room.npy, found 2 x 2"),
        ("--source-mask lost.npy", "lost.npy: no such file"),
        ("--source 0,0 --threshold 2", "no cell is passable under the rule (value at or above 2)"),
        ("--source 0,0 --threshold nan", "a finite number"),
        ("--source 0,0 --connectivity 8", "from 1 (faces) to 2"),
        ("--source 0,0 --periodic 1,1", "each once"),
        ("--source 0,0 --spacing 1,2,3", "one for each of 2 axes"),
        ("--source 0,0 --spacing 0", "above 0"),
        ("--source 0,0 --limit -1", "a number from 0 up"),
        ("--source 0,0 --shape 7,3", "are for raw files"),
        ("--source 0,0 --dtype u8", "such as uint8"),
        ("--source 0,0 --channel 0", "are for TIFF, Zarr"),
        ("--source 0,0 -o a.jpg", "must end in one of .npy"),
        ("--source 0,0 -o a.npy -o lost/a.png", "there is no folder lost"),
        ("--source 0,0 -o ./room.npy", "would replace an input"),
    ],
)
def test_refusals(refusal, room, flags, message):
    np.save("odd.npy", np.arange(21.0).reshape(3, 7) - 0.5)
    np.save("small.npy", np.ones((2, 2), bool))
    Image.new("RGB", (7, 3), "red").save("red.png")
    assert message in refusal(f"distance room.npy {flags}")


@pytest.mark.parametrize(
    ("ndim", "output", "message"), [(4, "a.png", "write .npy"), (4, "a.tif", "write .npy")]
)
def test_too_many_axes_for_the_output(refusal, ndim, output, message):
    np.save("a.npy", np.ones((2,) * ndim, bool))
    assert message in refusal(f"distance a.npy --source-face 0:first -o {output}")


def test_an_output_among_the_slices(refusal, room):
    Path("slices").mkdir()
    np.save("slices/1.npy", room)
    assert "a part of the input" in refusal("distance slices --source 0,0,0 -o slices/2.npy")


@pytest.mark.parametrize("flags", ["", "--spacing 2"])
def test_what_would_not_fit_is_refused_before_it_is_read(monkeypatch, refusal, flags):
    monkeypatch.setattr(memory, "free_memory", lambda: 10**8)
    monkeypatch.delattr(lazy.LazyGrid, "parts")
    Path("a.3dmap").write_text("voxel 300 300 300\n")
    message = refusal(f"distance a.3dmap --source 0,0,0 {flags}")
    assert "100 MB is free" in message
    assert "give --chunks" in message


@pytest.mark.parametrize(("dtype", "need"), [("f4", "30 MB"), ("i4", "46 MB")])
def test_only_costs_that_are_copied_count_twice(monkeypatch, refusal, dtype, need):
    monkeypatch.setattr(memory, "free_memory", lambda: 0)
    np.lib.format.open_memmap("a.npy", "w+", dtype, (1000, 2000))
    assert f"needs about {need}" in refusal("distance a.npy --cost a.npy --source 0,0")


def test_a_refused_output_leaves_none_of_the_others(refusal, room):
    np.save("labels.npy", np.eye(*room.shape, dtype=int) * [[1], [2**24 + 1], [0]])
    Path("old.npy").write_bytes(b"kept")
    assert "write .npy" in refusal(
        "distance room.npy --source-mask labels.npy -o old.npy -o new.png --nearest last.tif"
    )
    assert Path("old.npy").read_bytes() == b"kept"


@pytest.mark.parametrize("output", ["a.npy", "a.zarr"])
def test_a_rule_that_leaves_nothing_passable(refusal, room, output):
    assert "no cell is passable" in refusal(
        f"distance room.npy --threshold 2 --source-face 0:last -o {output}"
    )


def test_the_farthest_cell_is_the_first_of_its_kind(monkeypatch):
    monkeypatch.setattr(lazy, "BOX_CELLS", 2)
    summary = gridwave.Map([[1, 1, 1], [1, 1, 1], [1, 0, 1]], steps=True).spread((1, 1)).summary
    assert summary == {"passable": 8, "reached": 8, "farthest": 2, "farthest_cell": (0, 0)}


def test_rounding_never_claims_all_or_none():
    assert [percent(n, 10**6) for n in (0, 1, 10**6 - 1, 10**6)] == ["0%", "under 0.1%", "over 99.9%", "100%"]


def test_the_core_needs_no_extra_and_the_rest_names_it(room):
    Image.fromarray(room).save("room.png")
    code = (
        "import sys; sys.modules.update(dict.fromkeys(['PIL', 'tifffile', 'imagecodecs', 'zarr', 'dask']));"
        "from gridwave.cli import main; main()"
    )
    for flags, extra in [("room.npy -o a.npy", None), ("room.png", "images"), ("room.npy -o a.zarr", "dask")]:
        command = [sys.executable, "-c", code, "distance", "--source", "0,0", *flags.split()]
        result = subprocess.run(command, capture_output=True, text=True)
        assert result.returncode == (2 if extra else 0), result.stderr
        assert not extra or f"the '{extra}' extra" in result.stderr
