import errno
import json
import math
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from gridwave.formats.painting import PATH, WALL, colour_map
from gridwave.formats.sheets import WRITERS

MAP = "type octile\nheight 3\nwidth 4\nmap\n..@.\n..@@\n....\n"


def test_the_length_is_euclidean(invoke, route, room):
    assert invoke("path", "room.npy", "--start", "0,0", "--goal", "0,4").stdout.splitlines()[-2:] == [
        "path      8 steps from 0,0 to 0,4",
        "length    8",
    ]
    for flags, length in [
        ("--connectivity 2", 4 * math.sqrt(2)),
        ("--connectivity 2 --no-cut-corners", 4 + 2 * math.sqrt(2)),
        ("--spacing 10,1 --connectivity 1", 44),
        ("--connectivity 2 --steps", 4),
        ("--periodic 0", 6),
    ]:
        assert route(f"room.npy --start 0,0 --goal 0,4 {flags}")["length"] == pytest.approx(length)


def test_outputs(facts, room):
    found = facts("path room.npy --start 0,1 --goal 2,2 -o a.csv -o a.json -o a.png")
    assert (cells := found["routes"][0]["cells"]) == [[0, 1], [1, 1], [2, 1], [2, 2]]
    assert Path("a.csv").read_bytes() == b"row,column\n0,1\n1,1\n2,1\n2,2\n"
    assert json.loads(Path("a.json").read_text()) == found
    with Image.open("a.png") as image:
        assert np.argwhere((np.asarray(image) == PATH).all(axis=2)).tolist() == cells
        np.testing.assert_array_equal(np.asarray(image)[0, :3], [(255, 255, 255), PATH, WALL])


def test_a_path_is_drawn_on_the_picture_or_the_costs(facts, route, room):
    Image.fromarray(np.uint8([(0, 0, 90), (250, 240, 200)])[room.astype(int)]).save("room.png")
    np.save("cost.npy", np.where(room, 2.0, np.nan))
    facts("path room.png --start 0,1 --goal 0,1 -o a.png")
    assert route("room.png --start 0,1 --goal 1,1 --cost cost.npy -o b.png")["length"] == 2
    with Image.open("a.png") as on_picture, Image.open("b.png") as on_costs:
        np.testing.assert_array_equal(np.asarray(on_picture)[0, :3], [(250, 240, 200), PATH, (0, 0, 90)])
        np.testing.assert_array_equal(np.asarray(on_costs)[0, :3], [colour_map()[-1], PATH, WALL])


@pytest.mark.parametrize("flags", ["--goal 0,6", "--goal 0,4 --limit 7"])
def test_no_path_leaves_no_route_of_an_earlier_run(route, room, flags):
    route("room.npy --start 0,0 --goal 0,1 -o a.csv -o a.png")
    found = route(f"room.npy --start 0,0 {flags} -o a.csv -o a.png", status=1)
    assert (found["length"], found["cells"]) == (None, None)
    assert Path("a.csv").read_text() == "row,column\n"
    with Image.open("a.png") as image:
        assert not (np.asarray(image) == PATH).all(axis=2).any()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--start 0,0", "both --start and --goal"),
        ("--start 0,0 --goal 0,1 --scen a.scen", "or else --scen"),
        ("--start 0,0 --goal 1,6", "goal 1,6 is in a wall; the nearest open cell is 0,6"),
        ("--start 3,0 --goal 0,0", "start 3,0 is outside"),
        ("--start 0,0 --goal 0,1 -o a.npy", ".csv, .json, .geojson, .png"),
    ],
)
def test_refusals(refusal, room, flags, message):
    assert message in refusal(f"path room.npy {flags}")


def scenario(*queries, size="4\t3"):
    Path("a.map").write_text(MAP)
    Path("a.scen").write_text(
        "version 1\n" + "".join(f"0\tmaps/a.map\t{size}\t{query}\n" for query in queries)
    )


def test_a_scenario_takes_all_neighbours_and_cuts_no_corner(facts):
    scenario("0 0 3 2 4.41421", "1 1 1 1 0", "0 0 3 0 0")  # the last has no path, which is published as 0
    for line in ("path a.map --scen a.scen", "path --scen a.scen --connectivity 2 --no-cut-corners"):
        found = facts(line)
        assert (found["queries"], found["matched"], found["mismatches"]) == (3, 3, [])


def test_mismatches(invoke, facts):
    scenario("0 0 1 0 1", "0 0 3 2 4.4143", "0 0 3 0 3", "0 0 1 0 0", "2 0 0 0 2")
    found = facts("path --scen a.scen", status=1)
    assert [wrong["line"] for wrong in found["mismatches"]] == [3, 4, 5, 6]
    assert found["mismatches"][1] == {
        "line": 4,
        "start": [0, 0],
        "goal": [0, 3],
        "published": 3,
        "length": None,
    }
    assert (
        "line 3, from 0,0 to 2,3: published 4.4143, found 4.414213562"
        in invoke("path", "--scen", "a.scen").stdout
    )


def test_a_scenario_that_does_not_fit(refusal):
    scenario("0 0 1 0 1", size="8\t6")
    assert "for a map of 6 x 8, but the grid is 3 x 4" in refusal("path --scen a.scen")
    scenario("0 0 4 0 1")
    assert "a.scen: line 2: goal 0,4 is outside" in refusal("path --scen a.scen")
    for flag in ("--connectivity 1", "--cut-corners", "--limit 0", "--spacing 2", "-o a.csv"):
        assert "does not go with --scen" in refusal(f"path --scen a.scen {flag}")
    Path("a.map").unlink()
    assert "'maps/a.map', is not beside it" in refusal("path --scen a.scen")


def test_a_full_disk_at_the_last_output_leaves_none(refusal, monkeypatch, room):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setitem(WRITERS, ".json", fail)
    assert "b.json: cannot write" in refusal("path room.npy --start 0,0 --goal 2,2 -o a.csv -o b.json")
