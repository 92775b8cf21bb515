"""Whose wave reaches a cell, how it crosses to a face, and the routes of several starts and goals."""

from pathlib import Path

import numpy as np
import pytest

import gridwave
from tests.formats.samples import noise


@pytest.mark.parametrize("flags", ["--cost cost.npy", "--spacing 9,1"])
def test_labels_go_by_time(facts, flags):
    seeds = np.array([[5, 0, 0], [0, 0, 8]])
    np.save("open.npy", np.ones((2, 3), bool))
    np.save("seeds.npy", seeds)
    np.save("cost.npy", [[1, 1, 1], [9, 9, 9]])
    assert facts(f"distance open.npy --source-mask seeds.npy {flags} --nearest a.npy")["measure"] == "time"
    assert np.load("a.npy")[0].tolist() == [5, 5, 5] != gridwave.nearest(seeds >= 0, seeds)[0].tolist()


@pytest.mark.parametrize("flags", ["", "--spacing 2"])
def test_nearest_counts_the_sources_as_they_were_given_and_changes_nothing_else(facts, room, flags):
    np.save("marks.npy", np.eye(3, 7, 3, bool) & np.eye(3, 7, 3, bool)[:1])
    Path("points.csv").write_text("2,3\n0,0\n")
    line = "distance room.npy --source 2,0 --source-face 1:last"
    line += f" --source-points points.csv --source-mask marks.npy --source 2,1 {flags}"
    assert facts(f"{line} -o a.npy --nearest near.npy") == facts(f"{line} -o b.npy")
    assert Path("a.npy").read_bytes() == Path("b.npy").read_bytes()
    near = np.load("near.npy")
    assert [near[cell] for cell in [(2, 0), (2, 6), (2, 3), (0, 0), (0, 3), (2, 1), (0, 2)]] == [
        1,
        2,
        3,
        4,
        5,
        6,
        0,
    ]


def test_points_keep_their_labels(facts, refusal, room):
    Path("points.csv").write_text("0,0,40\n0,4,1\n0,0,30\n")
    facts("distance room.npy --source-points points.csv --nearest near.npy")
    assert np.load("near.npy")[2].tolist() == [30, 30, 1, 1, 1, 1, 1]
    message = refusal("distance room.npy --source-points points.csv --source 2,2 --nearest b.npy")
    assert "source 2,2 and points.csv: line 2: source '1' at 0,4 both have the label 1" in message
    assert "the same file" in refusal("distance room.npy --source 0,0 -o b.npy --nearest ./b.npy")


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--goal-face 1:last", [1, 8, 8, 8, 8 / 6]),
        ("--goal-face 0:last --spacing 2,1", [7, 4, 7, 10, 7 / 4]),
        ("--goal-face 0:last --cost room.npy", [7, 2, 5, 8, None]),
        ("--goal-face 1:last --steps", [1, 8, 8, 8, None]),
        ("--goal-face 1:last --periodic 1", [2, 1, 2, 3, None]),
        ("--goal-face 0:last --source-face 1:last", [7, 0, 15 / 7, 4, None]),
        ("--goal-face 1:last --limit 3", [0, None, None, None, None]),
    ],
)
def test_goal_face(facts, room, flags, expected):
    found = facts(f"distance room.npy --source 0,0 --connectivity 1 {flags}")["goal_face"]
    assert found == dict(zip(["reached", "least", "mean", "largest", "tortuosity"], expected, strict=True))


def test_each_goal_gets_the_route_from_its_nearest_start(facts, room):
    found = facts("path room.npy --start 0,0 --start 0,4 --goal 2,0 --goal 0,6 --goal 2,4 -o a.csv", status=1)
    first, none, last = found["routes"]
    assert (first["cells"][0], first["length"], first["points"]) == ([0, 0], 2, first["cells"])
    assert none == {
        "from": None,
        "to": "0,6",
        "length": None,
        "distance": None,
        "cells": None,
        "points": None,
    }
    assert (last["from"], last["length"], last["cells"]) == ("0,4", 2, [[0, 4], [1, 4], [2, 4]])
    assert Path("a.csv").read_text().splitlines()[::3] == ["row,column,route", "2,0,1", "2,4,3"]


@pytest.mark.parametrize("periodic", [False, True])
@pytest.mark.parametrize("radius", [0, 0.1, 0.15, 0.25])
def test_clearance_blocks_what_is_nearer_to_a_wall(facts, radius, periodic):
    passable, tenths = noise((14, 17), bool, top=40), np.array([1, 0.5])
    np.save("a.npy", passable)
    gaps = np.abs(np.argwhere(np.ones_like(passable))[:, None] - np.argwhere(~passable))
    gaps = np.minimum(gaps, passable.shape - gaps) if periodic else gaps
    clear = passable & (np.square(gaps * tenths).sum(axis=2).min(axis=1) >= (10 * radius) ** 2).reshape(
        passable.shape
    )
    line = f"distance a.npy --spacing 0.1,0.05 --clearance {radius} --source-mask a.npy -o out.npy"
    assert facts(line + " --periodic all" * periodic)["passable"] == clear.sum() > 0
    np.testing.assert_array_equal(np.load("out.npy") == 0, clear)


def test_the_border_is_no_wall_and_a_start_needs_its_clearance(route, refusal, room):
    np.save("open.npy", np.ones((3, 3), bool))
    assert route("open.npy --start 0,0 --goal 2,2 --clearance 9")["length"] == 4
    message = refusal("path room.npy --start 0,1 --goal 0,0 --clearance 1.5")
    assert "start 0,1 is free, but nearer to a wall than --clearance" in message
    assert "at least 1.5 from a wall" in message
    assert "Remember" not in message
    assert "is in a wall" in refusal("path room.npy --start 0,2 --goal 0,0 --clearance 1.5")


@pytest.mark.parametrize(
    ("flags", "lost"),
    [
        ("--source-mask seeds.npy", "seed 9 of seeds.npy, whose"),
        ("--source-mask seeds.npy --clearance 1.5", "seed 7 of seeds.npy, seed 9 of seeds.npy, whose"),
        ("--source 0,0 --source-mask walls.npy --nearest a.npy", "the mask walls.npy"),
    ],
)
def test_a_label_whose_seeds_are_all_blocked_is_named(invoke, room, flags, lost):
    np.save("seeds.npy", np.pad([[3, 7, 9], [0, 0, 3]], ((0, 1), (0, 4))))
    np.save("walls.npy", ~room)
    assert f"no wave starts from {lost}" in invoke(*f"distance room.npy {flags}".split()).stderr
