"""What travel_time and shortest_path accept and refuse, and how their long calls behave."""

import math
import signal

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from gridwave import shortest_path, travel_time
from gridwave.methods import layers
from gridwave.methods.astar import routes
from tests.waves.calling import holds_in_threads, status_after_a_fork

INF = math.inf
RNG = np.random.default_rng(0)
PASSABLE = RNG.random((9, 11)) < 0.85
PASSABLE[0, 0] = PASSABLE[8, 10] = True
COST = RNG.integers(0, 100, PASSABLE.shape)
ROW = [1, 1, 1]

both = pytest.mark.parametrize(
    "measure",
    [
        lambda passable, **options: travel_time(passable, [0] * np.ndim(passable), **options).flat[-1],
        lambda passable, **options: (
            shortest_path(
                passable, [0] * np.ndim(passable), np.array(np.shape(passable)) - 1, **options
            ).length
        ),
    ],
    ids=["travel_time", "shortest_path"],
)


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


def unaligned(array):
    return np.frombuffer(bytearray(b"x" + array.tobytes()), array.dtype, offset=1).reshape(array.shape)


LAYOUTS = [
    np.asfortranarray,
    lambda array: np.repeat(array, 2, axis=1)[:, ::2],
    lambda array: array[::-1, ::-1].copy()[::-1, ::-1],
    lambda array: array.astype(array.dtype.newbyteorder(">")),
    read_only,
    unaligned,
]


@both
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_and_type_reads_alike(measure, layout, monkeypatch):
    monkeypatch.setattr(layers, "SLICE", 7)
    expected = measure(PASSABLE, cost=COST.astype(float), connectivity=2)
    for passable in (PASSABLE, PASSABLE.astype(np.int16) * -256):
        for dtype in ("u1", "i1", "u2", "i2", "i4", "u8", "f2", "f4", "f8", "g"):
            cost = layout(COST.astype(dtype))
            assert measure(layout(passable), cost=cost, connectivity=2) == expected
            assert_array_equal(cost, COST)


@both
def test_true_is_one_whatever_its_byte(measure):
    true = np.full(3, 255, np.uint8).view(bool)
    assert measure(true, cost=true) == 2


@both
@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"cost": [1, np.nan, 1]}, ValueError, r"cost is nan at the passable cell \(1,\)"),
        ({"cost": [1, 1, -2]}, ValueError, r"cost is -2.0 at the passable cell \(2,\)"),
        ({"cost": [1, INF, -INF]}, ValueError, "cost is -inf"),
        ({"cost": [INF, 1, 1]}, ValueError, r"\(0,\) is blocked, because its cost is inf"),
        ({"cost": [1, 1]}, ValueError, "cost has shape"),
        ({"cost": [1j, 1, 1]}, TypeError, "real numbers"),
        ({"cost": [1e308] * 3}, ValueError, "too large for float64"),
        ({"cost": [1e300] * 3, "spacing": 1e10}, ValueError, "too large for float64"),
        ({"spacing": 0}, ValueError, "spacing must be positive"),
        ({"spacing": -1}, ValueError, "spacing must be positive"),
        ({"spacing": np.nan}, ValueError, "spacing must be positive"),
        ({"spacing": 1.1e100}, ValueError, r"to 1e\+100"),
        ({"spacing": 0.9e-100}, ValueError, "from 1e-100"),
        ({"spacing": (1, 2)}, ValueError, "one for each of 1 axes"),
        ({"spacing": "1"}, TypeError, "spacing must be numbers"),
        ({"limit": -1}, ValueError, "limit"),
        ({"limit": np.nan}, ValueError, "limit"),
        ({"connectivity": 2}, ValueError, "connectivity"),
    ],
)
def test_bad_arguments(measure, options, error, message):
    with pytest.raises(error, match=message):
        measure(ROW, **options)


@both
def test_extremes_that_are_allowed(measure):
    assert measure(ROW, spacing=1e100) == 2e100
    assert measure(ROW, spacing=1e-100) == 2e-100
    assert measure(ROW, cost=[8e307] * 3) == 1.6e308


@both
def test_too_many_neighbours_are_refused(measure):
    with pytest.raises(ValueError, match="neighbours"):
        measure(np.ones((2,) * 11, bool), connectivity=11)


def test_blocked_ends():
    with pytest.raises(ValueError, match=r"source \(1,\) is blocked"):
        travel_time([1, 0], [1])
    with pytest.raises(ValueError, match=r"goal \(1,\) is blocked"):
        shortest_path([1, 0], [0], [1])
    with pytest.raises(ValueError, match=r"goal \(1,\) is blocked, because its cost is inf"):
        shortest_path([1, 1], [0], [1], cost=[1, INF])
    with pytest.raises(ValueError, match="outside"):
        shortest_path(np.ones((0, 3), bool), (0, 0), (0, 0))


@pytest.mark.parametrize(("dtype", "cost"), [("f2", 4e4), ("f4", 2e38), ("f8", 8e307)])
def test_a_time_too_large_for_the_type_is_an_error_unless_past_the_limit(dtype, cost):
    for where in ({"dtype": dtype}, {"out": np.empty(4, dtype)}):
        with pytest.raises(ValueError, match="too large for float"):
            travel_time([1] * 4, [0], cost=[cost] * 4, **where)
        field = travel_time([1] * 4, [0], cost=[cost] * 4, limit=cost, **where)
        assert_array_equal(field, np.array([0, cost, INF, INF], dtype))


def test_times_need_a_floating_type():
    with pytest.raises(TypeError, match="found int32"):
        travel_time(ROW, [0], dtype=np.int32)
    assert travel_time(ROW, [0], dtype=">f8").tolist() == [0, 1, 2]


@pytest.mark.parametrize("dtype", ["f8", "f4"])
def test_out_is_filled_and_returned(dtype, tmp_path):
    expected = travel_time(PASSABLE, (0, 0), cost=COST).astype(dtype)
    outs = [layout(np.zeros(PASSABLE.shape, dtype)) for layout in LAYOUTS if layout is not read_only]
    for out in [*outs, np.memmap(tmp_path / "field", dtype, "w+", shape=PASSABLE.shape)]:
        assert travel_time(PASSABLE, (0, 0), cost=COST, out=out) is out
        assert_array_equal(out, expected)


def test_out_must_not_be_the_cost():
    cost = np.ones(3)
    with pytest.raises(ValueError, match="out overlaps cost"):
        travel_time(ROW, [0], cost=cost, out=cost)


def test_a_second_call_leaves_the_first_result_alone():
    field, route = travel_time(ROW, [0]), shortest_path(ROW, [0], [2])
    travel_time(ROW, [2]), shortest_path(ROW, [2], [0])
    assert field.tolist() == route.cells.ravel().tolist() == [0, 1, 2]


CUBE = np.ones((60, 90, 90), bool)
CUBE_FIELD = np.indices(CUBE.shape).sum(axis=0)


@pytest.mark.parametrize("cost", [None, CUBE])
def test_progress_rises_to_the_passable_cells(cost):
    calls = []
    travel_time(CUBE, (0, 0, 0), cost=cost, connectivity=3, progress=lambda *call: calls.append(call))
    assert calls == sorted(calls)
    assert 0 < calls[0][0] < CUBE.size
    assert calls[-1] == (CUBE.size, CUBE.size)


@both
@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer signal")
def test_a_signal_ends_a_search_in_the_middle(measure, monkeypatch):
    monkeypatch.setattr(routes, "FIRST_TURN", 10**9)
    passable = np.ones((4,) * 9, bool)  # billions of neighbours
    cost = np.random.default_rng(0).random(passable.shape)
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.3)
            measure(passable, cost=cost, connectivity=7)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def cube_is_right(_=None):
    route = shortest_path(CUBE, (0, 0, 0), (59, 89, 89))
    return route.length == 237 and np.array_equal(travel_time(CUBE, (0, 0, 0), workers=3), CUBE_FIELD)


def test_calls_from_several_threads():
    assert holds_in_threads(cube_is_right, 8)


def test_a_call_after_a_fork():
    assert cube_is_right()
    assert status_after_a_fork(cube_is_right) == 0
