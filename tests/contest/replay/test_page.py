"""Scenes and the written file, with no browser."""

import zlib
from base64 import b64decode

import numpy as np
import pytest

from benchmarks import replay_inputs as inputs
from gridwave.contest.problems import find
from gridwave.contest.problems.cheese.puzzle import Tray
from gridwave.contest.problems.maze.scene import obstacle
from gridwave.contest.problems.scenes import MAX_WAVE_CELLS
from gridwave.contest.problems.shark.scene import MAX_SHARKS, MAX_SIDE
from gridwave.contest.problems.tomato.puzzle import Box
from gridwave.contest.problems.tomato.scene import parents
from gridwave.contest.replay import Mismatch, write_replay
from gridwave.contest.replay.packing import pack
from gridwave.contest.replay.page import MAX_TEXT
from gridwave.contest.replay.script import link
from gridwave.errors import InputError


@pytest.mark.parametrize(
    ("values", "width"),
    [([], 1), ([-128, 127], 1), ([128], 2), ([-129], 2), ([-32768, 32767], 2), ([-1, 32768, 10**9], 4)],
)
def test_arrays_take_the_fewest_bytes_that_hold_them(values, width):
    packed = pack(np.array(values, np.int64))
    planes = np.frombuffer(zlib.decompress(b64decode(packed["packed"])), np.uint8).reshape(width, -1)
    assert packed["width"] == width
    assert np.frombuffer(planes.T.tobytes(), f"<i{width}").tolist() == values


def test_linking_leaves_no_import_or_export():
    assert [line for line in link("main.js").splitlines() if line.startswith(("import", "export"))] == []


@pytest.mark.parametrize("shape", [(1, 30), (9, 8), (4, 5, 6), (2, 1, 3, 2, 1, 2, 2, 1, 3, 1, 2)])
def test_each_parent_is_a_neighbour_that_is_ripe_a_day_earlier(shape):
    days = inputs.box(shape, 0.3, 2).days()
    directions = parents(days)
    assert np.array_equal(directions >= 0, days > 0)
    for cell in np.argwhere(days > 0):
        axis, raises = divmod(directions[tuple(cell)], 2)
        parent = cell.copy()
        parent[axis] += 1 if raises else -1
        assert parent.min() >= 0
        assert days[tuple(parent)] == days[tuple(cell)] - 1


def plates(*open_cells):
    stack = np.zeros((len(open_cells), 3, 3), np.int8)
    for plate, cells in zip(stack, open_cells, strict=True):
        plate.flat[cells] = 1
    return stack


@pytest.mark.parametrize(
    ("stack", "words", "blamed"),
    [
        (plates([0], [], [0]), "Plate B has no open cell", [1]),
        (plates([1], [4]), "No plate has an open corner", [0, 1]),
        (plates([1], [1], [1, 6]), "Only plate C has an open corner", [0, 1]),
        (plates([0, 1], [4], [2]), "However plate B is turned", [1]),
        (plates([0], [2]), "In each of the 32 stacks", []),
        (plates([0, 8]), "No open cells join", []),
    ],
)
def test_a_maze_with_no_way_gets_the_simplest_reason(stack, words, blamed):
    reason, shown = obstacle(stack)
    assert reason.startswith(words)
    assert shown == blamed


@pytest.mark.parametrize(
    ("name", "puzzle", "words"),
    [
        ("tomato", lambda: Box(np.zeros((1, MAX_WAVE_CELLS + 1), np.int8)), "4,000,001 cells"),
        ("cheese", lambda: Tray(np.zeros((1, MAX_WAVE_CELLS + 1), np.int8)), "4,000,001 cells"),
        ("shark", lambda: inputs.sea(MAX_SIDE + 1, 2, 1), "129 rows"),
        ("shark", lambda: inputs.sea(64, MAX_SHARKS + 1, 1), "2,001 sharks"),
    ],
)
def test_just_past_a_limit_is_refused_and_nothing_is_written(tmp_path, name, puzzle, words):
    with pytest.raises(InputError, match=f"too large to replay: found {words}, expected at most"):
        write_replay(tmp_path / "page.html", find(name), puzzle(), source="large")
    assert list(tmp_path.iterdir()) == []


def test_a_flood_of_output_is_clipped_and_a_broken_name_is_written(tmp_path):
    page = tmp_path / "page.html"
    wrong = Mismatch("caf\udce9.py", "@" * (MAX_TEXT + 1))
    write_replay(page, find("tomato"), inputs.corridor(3), source="caf\udce9.txt", mismatch=wrong)
    text = page.read_text(encoding="utf-8")
    assert text.count("@" * (MAX_TEXT // 2) + "\\u2026" + "@" * (MAX_TEXT // 2) + '"') == 1
    assert "caf?.txt" in text
