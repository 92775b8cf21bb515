"""Every source is accounted for, and ends in a table or a route under its own name."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import gridwave
from gridwave import Map, Point, Raster
from gridwave.errors import Notice
from gridwave.formats import lazy
from gridwave.measure import trips
from tests.cli.masks.maps import geotiff, rows_of
from tests.waves import naive_times
from tests.waves.terrains import random_case

SITE = gridwave.Geometry([[0, 10, 5], [10, 0, 5], [0, 0, 1]], unit="m")


def places(text, name="places.csv"):
    Path(name).write_text(text)
    return gridwave.read_places(name)


def cells(*rows):
    return [Point(row, world=False) for row in rows]


def test_labels_are_distinct_across_files(room):
    clinics = places("label,row,column\nMill,0,0\nFord,0,4\nMill,2,0\n", "clinics.csv")
    hospitals = places("label,row,column\nMill,2,6\n", "hospitals.csv")
    field = Map(room).spread([clinics, hospitals])
    assert field.names == {1: "Mill", 2: "Ford", 3: "Mill"}
    assert field.labels[[0, 0, 2, 2], [0, 4, 0, 6]].tolist() == [1, 2, 1, 3]
    numbered = [places("label,row,column\n7,0,0\n", "a.csv"), places("label,row,column\n7,0,4\n", "b.csv")]
    with pytest.raises(ValueError, match=r"b.csv: line 2.* and a.csv: line 2.* both have the label 7"):
        Map(room).spread(numbered)


@pytest.mark.parametrize("arguments", [{}, {"steps": True}, {"spacing": 1}])
@pytest.mark.parametrize("labels", [None, False])
def test_a_source_that_shares_a_cell_is_named(room, arguments, labels):
    with pytest.warns(Notice, match="line 3: source 'Ford' at 0,0 has no catchment.*'Mill'"):
        Map(room, **arguments).spread(places("name,row,column\nMill,0,0\nFord,0,0\n"), labels=labels)


def test_a_source_that_free_ground_ties_is_named_and_has_a_row():
    with pytest.warns(Notice, match="source 0,1 has no catchment"):
        table = Map([[1, 1, 1]], cost=[[0, 0, 1]]).spread(cells((0, 0), (0, 1))).table()
    assert (table["cells"].tolist(), math.isnan(table["mean"][1])) == ([3, 0], True)


def test_all_places_in_walls_or_outside_are_listed(refusal, room):
    geotiff("a.tif", np.where(room, 1, 255).astype(np.uint8), nodata=255)
    places("name,row,column\nMill,0,2\nFine,0,0\nFar,9,9\nFord,1,6\n")
    lines = refusal("distance a.tif --source-points places.csv").splitlines()
    assert "3 of the 4 sources" in lines[0]
    assert "line 2: source 'Mill' at 0,2 is in the no-data of a.tif" in lines[1]
    assert "line 4: source 'Far' at 9,9 is outside" in lines[2]
    assert "line 5: source 'Ford'" in lines[3]
    assert all(flag in "".join(lines) for flag in ("--snap", "--skip-outside"))


def test_snapping_and_skipping_list_each_place(invoke, refusal, room):
    geotiff("a.tif", room.astype(np.uint8), transform=(10, 0, 500_000, 0, -30, 4_000_000))
    places("name,row,column\nMill,1,2\nFar,9,9\n")
    line = "distance a.tif --source-points places.csv --skip-outside -o a.npy"
    assert "a larger --snap" in refusal(f"{line} --snap 9.9")
    notes = invoke(*f"{line} --snap 10".split()).stderr
    assert "'Mill' at 1,2 is not passable, and is moved by 10 m to 1,1" in notes
    assert "'Far' at 9,9 is outside the grid, and is skipped" in notes
    assert np.argwhere(np.load("a.npy") == 0).tolist() == [[1, 1]]


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.filterwarnings("ignore::gridwave.errors.Notice")
def test_a_table_equals_sums_over_the_field(monkeypatch, seed):
    monkeypatch.setattr(lazy, "BOX_CELLS", 16)
    rng = np.random.default_rng(seed)
    passable, seeds = rng.random((9, 11)) < 0.7, np.zeros((9, 11), np.int64)
    seeds.flat[rng.choice(99, 4, replace=False)] = [3, 5, 8, 2**40 if seed % 3 else 9]
    weights = np.ma.masked_less(rng.random(passable.shape), 0.1)
    field = Map(passable, steps=seed % 2 == 0).spread(labels=seeds, limit=6)
    table = field.table(weights, bands=[4, 2.5])
    assert list(table) == ["label", "name", "cells", "mean", "farthest", "weight", "within_2.5", "within_4"]
    assert_array_equal(table["label"], np.unique(seeds)[1:])
    for label, _, count, mean, farthest, weight, near, _ in zip(*table.values(), strict=True):
        times, own = field.times[field.labels == label], weights.filled(0)[field.labels == label]
        expected = [times.mean(), times.max()] if count else [math.nan] * 2
        assert_allclose(
            [count, mean, farthest, weight, near], [len(times), *expected, own.sum(), own[times <= 2.5].sum()]
        )
    parts = [table.totals[key] for key in ("weight", "weight_blocked", "weight_not_reached")]
    assert_allclose([sum(parts), parts[1]], [weights.sum(), weights[~passable].sum()])


def test_weights_that_no_row_holds_are_reported_and_bad_ones_refused(room):
    field = Map(room).spread((0, 0))
    with pytest.warns(
        Notice, match="a weight of 5 lies on blocked cells, and 1 on cells that are not reached"
    ):
        field.table(np.ones(room.shape))
    with pytest.raises(ValueError, match="found -9999 at 0,0"):
        field.table(np.full(room.shape, -9999))


def test_names_stay_text_in_a_spreadsheet(facts, room):
    Path("a.csv").write_text('name,row,column\n"=SUM(A1)",0,0\n"Mill, 北",0,4\n', encoding="utf-8")
    facts("distance room.npy --source-points a.csv --table b.csv")
    assert [row["name"] for row in rows_of("b.csv")] == ["'=SUM(A1)", "Mill, 北"]


@pytest.mark.parametrize("searches", [0, 99])
@pytest.mark.parametrize("toward", [False, True])
def test_routes_lead_from_the_nearest_start(monkeypatch, searches, toward):
    monkeypatch.setattr(trips.Journey, "_are_near", lambda *_: bool(searches))
    for seed in range(18):
        passable, open_cells, options = random_case(seed, (7, 8))
        starts, goals = open_cells[:3].tolist(), open_cells[-3:].tolist()
        times = [naive_times.travel_time(passable, [start], **options) for start in starts]
        ground = Map(passable, **options)
        expected = np.array([field[*np.transpose(goals)] for field in times])
        for all_pairs in (False, True):
            found = ground.routes(starts, goals, toward=toward, all_pairs=all_pairs)
            lengths = [math.inf if route is None else route.length for _, _, route in found]
            assert_allclose(lengths, expected.ravel() if all_pairs else expected.min(axis=0), rtol=1e-12)
            for first, last, route in found:
                assert route is None or [first, last] == [
                    "{},{}".format(*cell) for cell in route.cells[[0, -1]]
                ]


def test_from_polygon_to_polygon(facts):
    def square(name, x):
        ring = [[x + 1, 1], [x + 19, 1], [x + 19, 19], [x + 1, 19], [x + 1, 1]]
        shape = {"type": "Polygon", "coordinates": [ring]}
        return {"type": "Feature", "properties": {"name": name}, "geometry": shape}

    patches = {"type": "FeatureCollection", "features": [square("West", 0), square("East", 70)]}
    Path("a.geojson").write_text(json.dumps(patches))
    gridwave.write("a.tif", np.ones((4, 9), np.uint8), SITE)
    facts(
        "path a.tif --source-points a.geojson --goal-points a.geojson --all-pairs --table a.csv -o b.geojson"
    )
    rows = [(row["from"], row["to"], float(row["distance"])) for row in rows_of("a.csv")]
    assert rows == [("West", "West", 0), ("West", "East", 60), ("East", "West", 60), ("East", "East", 0)]
    assert json.loads(Path("b.geojson").read_text())["features"][1]["properties"]["to"] == "East"
    both = gridwave.read_places("a.geojson")
    ground = Map(Raster(np.ones((4, 9), bool), SITE))
    assert ground.lengths(both, both).tolist() == [[0, 60], [60, 0]]
    assert ground.route(Point((45, 5)), both).length == 30


@pytest.mark.parametrize("connectivity", [1, 2])
def test_a_route_of_steps_leads_to_the_seed_of_its_label(connectivity):
    for seed in range(8):
        passable, open_cells, _ = random_case(9 * seed, (8, 9))
        ground = Map(passable, steps=True, connectivity=connectivity, cut_corners=seed % 2)
        field = ground.spread(open_cells[:5])
        for cell in np.argwhere(field.times >= 0):
            route = field.route(cell)
            assert_array_equal(route.cells[0], open_cells[field.labels[*cell] - 1])
            assert route.length == len(route.cells) - 1 == field.times[*cell]
        assert ground.lengths(open_cells[:5], cell).min() == field.times[*cell]


def test_outputs_appear_together_or_not_at_all(room):
    ground = Map(room)
    with pytest.raises(ZeroDivisionError), gridwave.Outputs(ground, fields=["a.npy"]):
        ground.spread((0, 0)).write("a.npy")
        raise ZeroDivisionError
    assert not Path("a.npy").exists()
