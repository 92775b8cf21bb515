"""Block by block, the field of travel times is the one in memory, to the last bit."""

import errno
import shutil
import sys

import dask.array
import numpy as np
import pytest
import zarr
from zarr.storage import LocalStore

import gridwave
from gridwave.blocks import cache, travel_time
from tests.blocks import helpers
from tests.blocks.helpers import (
    Watched,
    contents,
    porous,
    random_case,
    random_labels,
    solve,
    spiral,
    stop_after,
)

GLOBE = gridwave.Geometry([[0, 30, -165], [-14, 0, 77], [0, 0, 1]], "EPSG:4326")
MERCATOR = gridwave.Geometry([[0, 2e5, 0], [2e5, 0, 0], [0, 0, 1]], "EPSG:3857")


def check(passable, sources, chunks, out=None, **options):
    unit = None if options.get("cost") is None else "factor"
    faces = None if "moves" in options else 1
    return helpers.check(
        passable,
        sources,
        chunks,
        out,
        **{"steps": False, "connectivity": faces, "cost_unit": unit, "workers": 1} | options,
    )


def random_cost(rng, shape):
    return [
        None,
        rng.integers(0, 4, shape, np.uint8),
        rng.integers(1, 2**40, shape),
        np.float32(10 ** rng.uniform(-6, 6, shape)),
        np.where(rng.random(shape) < 0.1, np.inf, rng.random(shape)),
        np.ma.masked_less(rng.random(shape) - 0.1, 0),
    ][rng.integers(6)]


def random_heights(rng, shape):
    heights = np.ma.masked_where(rng.random(shape) < 0.05, rng.integers(-3, 3, shape, np.int16))
    return [
        {},
        {"elevation": rng.random(shape), "toward": True},
        {"elevation": heights},
        {"elevation": heights, "slope_cost": lambda slope: np.where(slope > 1, np.inf, 1), "toward": True},
    ][rng.integers(4)]


@pytest.mark.parametrize("seed", range(70))
def test_random_grids_chunks_costs_heights_labels_and_moves(monkeypatch, seed):
    monkeypatch.setattr(cache, "MAX_BYTES", [0, 2000, 1 << 20][seed % 3])
    passable, _, chunks, options = random_case(seed)
    rng, shape = np.random.default_rng(seed), passable.shape
    sources = rng.random(shape) < 3 / passable.size
    if rng.random() < 0.6:
        sources, options["labels"] = None, random_labels(rng, shape)
    if passable.ndim == 2 and rng.random() < 0.7:
        options |= {"moves": "16-way", "connectivity": None, "cut_corners": None}
    options |= {"spacing": rng.choice([0.3, 0.7, 1], passable.ndim), "dtype": rng.choice(["f8", "f8", "f4"])}
    check(passable, sources, chunks, cost=random_cost(rng, shape), **random_heights(rng, shape), **options)


@pytest.mark.parametrize(
    ("geometry", "chunks", "moves"),
    [
        (GLOBE, (5, 5), {"connectivity": 2}),
        (GLOBE, (1, 7), {"moves": "16-way"}),
        (GLOBE, (12, 11), {"moves": "16-way"}),  # a knight's move leaps the last block, across the seam
        (MERCATOR, (3, 12), {"moves": "16-way"}),  # whose first blocks would be flat by themselves
    ],
)
def test_round_the_globe(geometry, chunks, moves):
    cost = np.random.default_rng(0).random((12, 12))
    check(porous((12, 12)), (0, 0), chunks, cost=cost, geometry=geometry, periodic=[False, True], **moves)


def test_a_knights_move_over_a_block_that_the_wave_never_enters():
    cost = np.ones((4, 4))
    cost[2, 1] = 100
    passable = np.zeros((4, 4), bool)
    passable[1:3, 1] = passable[2:4, 2] = True
    heights = np.where(cost > 1, 1.0, 0)
    only_gentle = {"elevation": heights, "slope_cost": lambda slope: np.where(abs(slope) > 0.5, np.inf, 1)}
    field = check(passable, (1, 1), 2, cost=cost, moves="16-way", **only_gentle).field
    assert field[2, 1] == np.inf > field[3, 2]


def test_a_label_does_not_outlive_its_way_on_free_ground():
    # Label 1 arrives first, by a way that label 2 then beats by less than the next move's rounding hides.
    cost = np.zeros((3, 8))
    cost[0, 0], cost[2, 0], cost[1, 2] = 2 + 1e-9, 2, 1e9
    passable = np.zeros((3, 8), bool)
    passable[:, 0] = passable[1] = True
    seeds = np.zeros((3, 8), np.uint8)
    seeds[0, 0], seeds[2, 0] = 1, 2
    assert check(passable, None, (2, 2), labels=seeds, cost=cost).labels[1].tolist() == [2] * 8


def test_free_ground_ends():
    assert (
        check(np.ones((12, 12), bool), (5, 5), 3, cost=np.zeros((12, 12)), connectivity=2).summary.farthest
        == 0
    )


@pytest.mark.parametrize("workers", [1, 3])
def test_a_spiral_with_a_short_cut_that_is_found_late(workers):
    cost = np.where(spiral(31), 0.1, 30)
    check(np.ones(cost.shape, bool), (0, 0), 8, cost=cost, workers=workers)


@pytest.mark.parametrize("kind", ["zarr", "dask", "list"])
def test_kinds_of_cost(kind, tmp_path):
    cost = np.random.default_rng(0).integers(1, 9, (7, 8))
    given = {
        "zarr": lambda: zarr.create_array(tmp_path / "cost", data=cost, chunks=(4, 5)),
        "dask": lambda: dask.array.from_array(cost, chunks=(4, 5)),
        "list": cost.tolist,
    }[kind]()
    field = travel_time(porous(cost.shape), (0, 0), tmp_path / "out", cost=given)
    np.testing.assert_array_equal(field[...], gridwave.travel_time(porous(cost.shape), (0, 0), cost=cost))
    assert field.chunks == ((7, 8) if kind == "list" else (4, 5))


def test_what_is_stored(tmp_path):
    field = travel_time(np.ones((12, 12), bool), (0, 0), tmp_path / "a.zarr", geometry=GLOBE, limit=0)
    record = field.attrs["gridwave"]
    assert (record["format"], field.dtype, field.fill_value) == (3, np.float64, np.inf)
    assert record["summary"] == {"reached": 1, "farthest": 0, "farthest_cell": [0, 0]}
    assert gridwave.read(tmp_path / "a.zarr").geometry == GLOBE


GRID, COST = spiral(9), np.arange(81.0).reshape(9, 9)


def run(out, cost=COST, spacing=None, **options):
    return solve(
        GRID,
        (0, 0),
        out,
        cost=cost,
        spacing=spacing,
        steps=False,
        connectivity=1,
        chunks=5,
        workers=1,
        **options,
    )


def test_a_run_resumes_wherever_it_was_interrupted(tmp_path):
    calls = []
    run(tmp_path / "whole", progress=lambda *call: calls.append(call))
    for count in range(5, len(calls), 2):
        with pytest.raises(KeyboardInterrupt):
            run(tmp_path / str(count), progress=stop_after(count))
        assert check(GRID, (0, 0), 5, tmp_path / str(count), cost=COST).resumed


@pytest.mark.parametrize("full_at", ["cells/1", "rims/3", "c/1/0"])
def test_a_run_resumes_after_a_full_disk(tmp_path, full_at):
    def watch(key):
        if key.endswith(full_at):
            raise OSError(errno.ENOSPC, "No space left on device")

    store = Watched(LocalStore(tmp_path))
    store.watch = watch
    with pytest.raises(ValueError, match="unfinished: No space left"):
        run(store)
    check(GRID, (0, 0), 5, tmp_path, cost=COST)


@pytest.mark.parametrize("lost", ["cells/3", "borders/1"])
def test_lost_scratch_is_not_taken_for_walls_or_for_zero_cost(tmp_path, lost):
    with pytest.raises(ValueError, match=f"has lost {lost}, or holds it damaged: delete that folder"):
        run(tmp_path, progress=lambda done, _: done == 4 and (tmp_path / "gridwave-work" / lost).unlink())
    shutil.rmtree(tmp_path / "gridwave-work")
    check(GRID, (0, 0), 5, tmp_path, cost=COST)


def test_a_change_is_noticed_on_resuming(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        run(tmp_path, progress=stop_after(7))
    before, other = contents(tmp_path), COST.copy()
    other[8, 8] += 1e-9
    for options, message in [
        ({"cost": other}, "another cost"),
        ({"cost": None}, "another cost"),
        ({"spacing": 2}, "spacing"),
    ]:
        with pytest.raises(ValueError, match=message):
            run(tmp_path, **options)
    with pytest.raises(ValueError, match="a field of travel times, not of steps"):
        solve(GRID, (0, 0), tmp_path)
    assert contents(tmp_path) == before
    assert run(tmp_path, cost=np.where(GRID, COST, np.nan)).resumed  # the cost of a wall does not count


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"cost": np.where(COST == 80, -1, COST)}, ValueError, r"cost is -1.0 at the passable cell \(8, 8\)"),
        ({"cost": np.where(COST == 0, np.inf, COST)}, ValueError, r"source \(0, 0\) is blocked"),
        ({"cost": COST[1:]}, ValueError, "cost has shape"),
        ({"cost": COST * 1j}, TypeError, "real numbers"),
        ({"spacing": (1, 2, 3)}, ValueError, "spacing"),
        ({"dtype": np.int32}, TypeError, "float64"),
        ({"cost": COST * 1e3, "dtype": np.float16}, ValueError, "too large for float16"),
    ],
)
def test_bad_arguments_leave_nothing(tmp_path, options, error, message):
    with pytest.raises(error, match=message):
        run(tmp_path / "out", **options)
    assert not list(tmp_path.iterdir())


def test_a_sum_that_overflows_is_an_error(tmp_path):
    with pytest.raises(ValueError, match="too large for float64"):
        run(tmp_path / "out", cost=np.full(GRID.shape, sys.float_info.max / 20))
