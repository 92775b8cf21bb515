"""What a Map keeps, accepts and refuses, and its lengths."""

import math
import pickle
import signal

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import gridwave
from gridwave import Map
from gridwave.methods.astar import routes
from tests.waves.calling import holds_in_threads
from tests.waves.terrains import random_case

INF = math.inf
SQUARE = np.ones((3, 3), bool)


def test_it_keeps_its_own_copy():
    passable, cost, elevation = np.ones(3, bool), np.ones(3), np.zeros(3)
    ground = Map(passable, cost=cost, elevation=elevation, cost_unit="factor")
    before = ground.spread([0]).times
    passable[1], cost[2], elevation[0] = False, 9, 5
    assert_array_equal(ground.spread([0]).times, before)
    assert_array_equal(pickle.loads(pickle.dumps(ground)).spread([0]).times, before)


@pytest.mark.parametrize("shape", [(5, 6), (3, 5, 6)])
@pytest.mark.parametrize("any_angle", [False, True])
def test_a_pickled_field_is_the_same_and_still_read_only(shape, any_angle):
    passable = np.ones(shape, bool)
    passable[..., 1:, 2] = False
    cells = np.argwhere(passable)
    field = Map(passable, any_angle=any_angle).spread(cells[[0, 1]], limit=7)
    labels, loaded = field.labels, pickle.loads(pickle.dumps(field))
    assert_array_equal(loaded.times, field.times)
    assert_array_equal(loaded.labels, labels)
    assert not (loaded.times.flags.writeable or loaded.labels.flags.writeable)
    for cell in np.argwhere(labels):
        assert_array_equal(loaded.route(cell).points, field.route(cell).points)


@pytest.mark.parametrize("name", ["passable", "cost", "elevation"])
def test_a_masked_cell_is_blocked_whatever_it_holds(name):
    values = np.ma.array([1, 1, 1 if name == "passable" else np.nan, 1], mask=[0, 0, 1, 0])
    field = Map(**{"passable": [1] * 4, name: values}).spread([0])
    assert field.labels.tolist() == [1, 1, 0, 0]


def test_the_one_call_functions_take_masked_arrays_too():
    row = np.ma.array([1, 1, 1, 1], mask=[0, 0, 1, 0])
    assert gridwave.distance(row, [0]).tolist() == [0, 1, -1, -1]
    assert gridwave.fill_time(row, [0]) is gridwave.shortest_path(row, [0], [3]) is None
    assert gridwave.travel_time([1] * 4, [0], cost=row).tolist() == [0, 1, INF, INF]
    assert gridwave.travel_time([1] * 4, row > 0).tolist() == [0, 0, 1, 0]
    assert gridwave.nearest([1] * 4, np.ma.array([5, 0, -9, 7], mask=row.mask)).tolist() == [5, 5, 7, 7]


def test_a_field_cannot_be_changed_under_its_routes():
    field = Map(SQUARE).spread([[0, 0], [2, 2]])
    for array in (field.times, field.labels):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0


@pytest.mark.parametrize("first_turn", [1, 1024])
def test_lengths_equal_the_fields(first_turn, monkeypatch):
    monkeypatch.setattr(routes, "FIRST_TURN", first_turn)
    monkeypatch.setattr(routes, "SETTING_UP", 0)
    for seed in range(36):
        passable, cells, options = random_case(seed)
        ground, starts, goals = Map(passable, **options), cells[:4], cells[-6:]
        table = np.array([ground.spread(start).times[tuple(goals.T)] for start in starts])
        found = ground.lengths(starts[:, None], goals, workers=3)
        assert_allclose(found, table, rtol=1e-13)
        assert_array_equal(ground.lengths(starts[:, None], goals, workers=1), found)
        assert_allclose(ground.lengths(goals[:, None], starts), table.T, rtol=1e-13)
        assert_allclose(ground.lengths(starts, goals[: len(starts)]), table.diagonal(), rtol=1e-13)


def test_lengths_on_a_grid_too_large_for_a_wave(monkeypatch):
    monkeypatch.setattr(routes, "FIRST_TURN", 1)
    monkeypatch.setattr(routes, "MAX_WAVE", 0)
    assert Map([1, 1, 1, 1, 0, 1]).lengths([0], [[3], [5]]).tolist() == [3, INF]


def test_the_shapes_of_lengths():
    ground, calls = Map(SQUARE), []
    assert ground.lengths((0, 0), (2, 1)).tolist() == 3
    assert ground.lengths([], (2, 1)).shape == (0,)
    assert ground.lengths(np.empty((0, 1, 2), int), [(2, 1)] * 3).shape == (0, 3)
    cells = np.argwhere(SQUARE).astype(np.uint8)
    assert ground.lengths(cells[:, None], cells, progress=lambda *call: calls.append(call)).shape == (9, 9)
    assert calls == sorted(calls)
    assert calls[-1] == (81, 81)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda ground: ground.spread(), TypeError, "either sources or labels"),
        (lambda ground: ground.spread([0], labels=[1, 0, 0]), TypeError, "either sources or labels"),
        (lambda ground: ground.spread(labels=[1, -2, 0]), ValueError, r"found -2 at \(1,\)"),
        (lambda ground: ground.spread([0], toward="yes"), TypeError, "toward"),
        (lambda ground: ground.spread([0]).route([3]), ValueError, r"cell \(3,\) is outside"),
        (lambda ground: ground.route([0], [-1]), ValueError, r"goal \(-1,\) is outside"),
        (lambda ground: ground.route([0.0], [1]), TypeError, "start must be integer"),
        (lambda ground: ground.lengths([[0], [2]], [0]), ValueError, r"start \(2,\) is blocked"),
        (lambda ground: ground.lengths([0], [2]), ValueError, r"goal \(2,\) is blocked"),
        (lambda ground: ground.lengths([0], [[1], [5]]), ValueError, r"goal \(5,\) is outside"),
        (lambda ground: ground.lengths([0, 1], [0]), ValueError, "1 coordinates on their last axis"),
        (lambda ground: ground.lengths([[0]] * 2, [[1]] * 3), ValueError, r"write starts\[:, None\]"),
        (lambda _: Map([1] * 3, cost=[1e308] * 3).lengths([0], [2]), ValueError, "too large for float64"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call(Map([1, 1, 0]))


def test_threads_may_share_a_map_and_a_field():
    ground = Map(np.ones((60, 60), bool), cost=np.random.default_rng(0).random((60, 60)))
    field = ground.spread((0, 0))
    assert holds_in_threads(lambda x: ground.route((0, 0), (59, x)) == field.route((59, x)), 16)


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer signal")
def test_a_signal_ends_a_table_in_the_middle():
    passable = np.ones((4,) * 8, bool)  # billions of neighbours
    ground = Map(passable, cost=np.random.default_rng(0).random(passable.shape), connectivity=4)
    cells = np.random.default_rng(0).integers(0, 4, (200, 8))
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.2)
            ground.lengths(cells[:, None], cells, workers=2)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
