"""Arguments that are right alone give a right result together, or are refused."""

import math
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gridwave
from gridwave import Face, Map
from gridwave.errors import Notice
from gridwave.measure import loading
from gridwave.measure.plan import Plan
from tests.cli.masks.maps import geotiff, rows_of

OPEN = np.ones((4, 5), bool)
OBJECTS = np.array([[4, 4, 4, 7], [4, 4, 4, 7], [4, 4, 4, 9]])


@pytest.mark.parametrize("blocks", [{}, {"chunks": 4}])
def test_a_limit_cuts_no_band_and_no_tortuosity_short(blocks):
    field = Map(OPEN, connectivity=1).spread((0, 0), limit=4, **blocks)
    assert field.table(bands=[4]).totals["within_4"] == np.asarray(field.labels).sum() == 14
    with pytest.raises(ValueError, match="up to 5, past the `limit` of 4"):
        field.table(bands=[5, 1])
    with pytest.raises(ValueError, match="past the `limit`"):
        field.write("bands.geojson", "isochrones", bands=[5])
    with pytest.raises(ValueError, match="`limit` may have cut off"):
        field.tortuosity(Face(0, "last"))


def test_a_tortuosity_comes_from_true_lengths_or_from_named_moves():
    def across(**arguments):
        return Map(OPEN, **arguments).spread(Face(0, "first"), limit=3).tortuosity(Face(0, "last"))

    assert across(spacing=1) == across(connectivity=1) == 1
    with pytest.raises(ValueError, match="give the Map `spacing`"):
        across()
    with pytest.raises(ValueError, match="listed `moves` have none"):
        gridwave.tortuosity(OPEN, 0, moves="knight")


def test_the_places_that_are_one_source_are_one_end_of_a_route():
    Path("gates.csv").write_text("label,row,column\npark,0,4\npark,0,1\nzoo,3,4\n")
    gates = gridwave.read_places("gates.csv")
    trips = Map(OPEN).routes((0, 0), [gates, gates])
    assert [(goal, route.length) for _, goal, route in trips] == [("park", 1), ("zoo", 7)] * 2
    assert [route.length for *_, route in Map(OPEN).routes(gates, gates, all_pairs=True)] == [0, 3, 3, 0]


def test_each_mask_of_a_list_is_a_source():
    left, right = np.eye(5, dtype=bool)[[0, 4], None]
    assert Map(OPEN[:1]).spread([left, right, (0, 2)]).labels.tolist() == [[1, 1, 3, 2, 2]]
    assert gridwave.distance(OPEN[:1], [left, right]).tolist() == [[0, 1, 2, 1, 0]]


def test_a_place_snaps_across_a_periodic_edge():
    with pytest.warns(Notice, match="moved by 1 to 0,4"):
        field = Map([[0, 0, 0, 1, 1]], periodic=True).spread((0, 0), snap=3)
    assert field.times.tolist() == [[math.inf] * 3 + [1, 0]]


def test_threads_that_share_a_map_load_it_once(monkeypatch):
    loads, load = [], loading.load
    monkeypatch.setattr(loading, "load", lambda *given: (loads.append(time.sleep(0.05)), load(*given))[1])
    ground = Map(OPEN, centred=True, copy=False)
    with ThreadPoolExecutor(3) as pool:
        assert_array_equal(*list(pool.map(lambda _: ground.spread((0, 0)).times, range(3)))[1:])
    assert len(loads) == 1


def test_an_empty_grid_has_a_summary_and_a_table():
    field = Map(OPEN[:0]).spread(OPEN[:0])
    assert field.summary["reached"] == field.table().totals["cells"] == 0


def test_no_route_is_written_as_a_file_without_one():
    gridwave.write("route.csv", gridwave.shortest_path([[1, 0, 1]], (0, 0), (0, 2)))
    assert Path("route.csv").read_text().split() == ["row,column"]


def test_objects_that_the_clearance_removes_are_named():
    with pytest.warns(Notice, match=r"no cell of these objects.* 7.* 9"):
        assert Map(OBJECTS, within_labels=True, clearance=1.5).diameters()["label"].tolist() == [4]


def test_objects_are_read_when_they_are_first_asked_for():
    assert Plan(OBJECTS, within_labels=True).objects.labels.tolist() == [4, 7, 9]


@pytest.mark.parametrize("moves", ["16-way", "knight"])
@pytest.mark.parametrize(("name", "value"), [("connectivity", 1), ("connectivity", 2), ("cut_corners", True)])
def test_moves_take_no_rule_of_the_grid_even_at_its_default(moves, name, value):
    for call in (gridwave.travel_time, gridwave.distance, gridwave.fill_time):
        with pytest.raises(ValueError, match=f"does not take (`{name}`|16-way `moves`)"):
            call(OPEN, (0, 0), moves=moves, **{name: value})


def test_a_call_is_checked_whatever_calls_came_before():
    gridwave.travel_time(OPEN, (0, 0), connectivity=1)
    assert gridwave.travel_time(np.eye(4, 5, dtype=bool), (0, 0), connectivity=1)[0, 1] == math.inf
    for grid, options in (OPEN, {"connectivity": True}), (OPEN, {"conectivity": 1}), (OPEN / 2, {}):
        with pytest.raises(TypeError, match=r"must be an integer|'conectivity'|booleans or integers"):
            gridwave.travel_time(grid, (0, 0), **options)


@pytest.mark.parametrize(
    "measure",
    [
        lambda values: Map(values).spread((0, 0)).times,
        lambda values: Map(values, within_labels=True).spread((0, 0)).times,
        lambda values: gridwave.travel_time(OPEN[:3, :4], (0, 0), cost=values),
        lambda values: gridwave.nearest(OPEN[:3, :4], values),
    ],
)
def test_the_values_of_a_lazy_raster_serve_as_an_array(measure):
    geotiff(path := Path("objects.tif"), OBJECTS.astype(np.int16), nodata=7)
    assert_array_equal(
        measure(gridwave.read(path, lazy=True).values), measure(np.ma.masked_equal(OBJECTS, 7))
    )


def test_times_through_an_array_import_no_code_for_files_or_indexes():
    program = "import sys, gridwave; gridwave.travel_time([1, 1], (0,)); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "gridwave.methods.fields" in modules
    assert not {"gridwave.formats.lazy", "gridwave.methods.prepared"} & set(modules)


def test_diameters_need_no_source(facts):
    np.save("objects.npy", OBJECTS)
    assert facts("distance objects.npy --within-labels --table rows.csv")["objects"] == 3
    assert [float(row["diameter"]) for row in rows_of("rows.csv")] == [4, 1, 0]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--source 0,0 --limit 2 --bands 1,3", "past the --limit"),
        ("--source 0,0 --moves 16-way --connectivity 1", "--moves does not take --connectivity"),
        ("--source 0,0 --moves 16-way --cut-corners", "--moves does not take --cut-corners"),
        ("--source 0,0 --cut-corners --no-cut-corners", "more than once"),
        ("--source 0,0 --steps --spacing 1,2,3", "one for each of 2 axes"),
        ("--source 0,0 --name id", "a file of places"),
        ("--source-face 0:first --world", "where it lies"),
        ("--source 0,0 --within-labels --centred --table rows.csv", "a cost and no length"),
        ("--within-labels --table rows.csv -o field.npy", "-o needs a source"),
        ("--source 9,9 --skip-outside", "no source lies on the grid"),
    ],
)
def test_what_would_be_ignored_or_wrong_is_refused(refusal, room, flags, words):
    assert words in refusal(f"distance room.npy {flags}")
