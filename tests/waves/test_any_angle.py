"""Ways at any angle on a plane with no cost, where they are exact."""

import math
import pickle
import signal
import tracemalloc

import numpy as np
import pytest

from gridwave import Geometry, Map, distance, nearest, shortest_path, travel_time
from gridwave.errors import InputError
from gridwave.methods.cones import plane
from tests.waves.calling import holds_in_threads
from tests.waves.naive_taut import check_route, taut_times

RULES = (1, True), (2, True), (2, False)  # connectivity and cut_corners
SPACINGS = (1.0, 1.0), (1.0, 1.0), (2.5, 1.0), (0.01, 3.0)


def scene(seed, shapes):
    """A plane with specks and boxes, some cells of it, and a Map's keywords."""
    random = np.random.default_rng(seed)
    shape = shapes[seed % len(shapes)]
    passable = random.random(shape) >= min(random.choice([0.03, 0.15, 0.3, 0.45]), 40 / math.prod(shape))
    for _ in range(random.integers(3)):
        y, x = random.integers(shape)
        passable[y : y + random.integers(1, 6), x : x + random.integers(1, 6)] = False
    passable[tuple(random.integers(shape))] = True
    connectivity, cut_corners = RULES[random.integers(3)]
    options = {
        "spacing": SPACINGS[random.integers(4)],
        "connectivity": connectivity,
        "cut_corners": cut_corners,
    }
    return passable, random.permutation(np.argwhere(passable)), options


def truth(passable, sources, options):
    return taut_times(
        passable, sources, options["spacing"], options["connectivity"] == 2 and options["cut_corners"]
    )


def close(ours, theirs):
    return np.allclose(ours, theirs, rtol=1e-12, atol=0)


SMALL = (1, 1), (1, 7), (6, 1), (2, 9), (5, 5), (7, 8), (9, 6), (10, 11), (11, 9), (2, 66), (8, 8)


@pytest.mark.parametrize("seed", range(77))
def test_fields_labels_and_routes_are_those_of_the_visibility_graph(seed):
    passable, cells, options = scene(seed, SMALL)
    sources = cells[: 1 + seed % 4]
    fields = truth(passable, sources, options)
    limit = 4.0001 if seed % 5 == 0 else math.inf
    times = np.where(fields.min(axis=0) <= limit, fields.min(axis=0), np.inf)
    labels = np.where(times < np.inf, (fields <= times * (1 + 1e-12)).argmax(axis=0) + 1, 0)

    ground = Map(passable, any_angle=True, **options)
    prepared = Map(passable, any_angle=True, **options).prepare()
    assert prepared.is_prepared
    field = ground.spread(sources, limit=limit)
    assert close(field.times, times)
    assert np.array_equal(field.labels, labels)
    for goal in map(tuple, [*cells[-4:], sources[0]]):
        routes = [(field.route(goal), sources[labels[goal] - 1], times[goal])]
        routes += [(one.route(sources[0], goal), sources[0], fields[0][goal]) for one in (ground, prepared)]
        for route, start, time in routes:
            assert close(math.inf if route is None else route.length, time)
            if route is not None:
                check_route(route, passable, start, goal, **options)


def rough_ground(seed):
    """Too large for the twin: wide beams, long rows, and more than one strip of the queue."""
    random = np.random.default_rng(seed)
    shape = [(150, 150), (600, 40), (30, 700)][seed % 3]
    passable = random.random(shape) >= [0.002, 0.02, 0.1, 0.3][seed % 4]
    for _ in range(8):
        y, x = random.integers(shape)
        passable[y : y + random.integers(1, 25), x : x + random.integers(1, 25)] = False
    if seed % 5 == 0:  # pillars in rows, for ties and for corners in line
        passable[::7, ::7] = False
    options = {"spacing": SPACINGS[seed // 4 % 4], "connectivity": 1 + seed // 2 % 2}
    return passable, random.permutation(np.argwhere(passable)), options


@pytest.mark.parametrize("seed", range(16))
def test_large_fields_agree_with_searches_that_trim_nothing_and_with_their_transposes(seed):
    passable, cells, options = rough_ground(seed)
    ground = Map(passable, any_angle=True, **options)
    fields = np.array([ground.spread(source).times for source in cells[:5]])
    assert np.array_equal(
        fields[0] < np.inf, distance(passable, cells[0], connectivity=options["connectivity"]) >= 0
    )
    for goal in cells[-12:]:
        route = ground.route(cells[0], goal)
        assert close(math.inf if route is None else route.length, fields[0][tuple(goal)])
    turned = {**options, "spacing": options["spacing"][::-1]}
    assert close(travel_time(passable.T, cells[0, ::-1], any_angle=True, **turned).T, fields[0])

    field, least = ground.spread(cells[:5]), fields.min(axis=0)
    assert close(field.times, least)
    first = (fields <= least * (1 + 1e-13)).argmax(axis=0) + 1
    assert np.array_equal(field.labels, np.where(least < np.inf, first, 0))
    assert close(ground.spread(cells[:5], limit=30.0001).times, np.where(least <= 30.0001, least, np.inf))


@pytest.mark.parametrize("blocked", [0.01, 0.3])
def test_a_field_is_the_same_to_the_bit_on_any_number_of_threads(blocked):
    random = np.random.default_rng(0)
    passable = random.random((700, 200)) >= blocked
    cells = random.choice(np.argwhere(passable), 26)
    ground = Map(passable, any_angle=True)
    one, *others = (ground.spread(cells[:6], workers=workers) for workers in (1, 2, 5))
    for other in others:
        assert np.array_equal(other.times, one.times) and np.array_equal(other.labels, one.labels)
        for goal in cells[one.times[tuple(cells.T)] < np.inf]:
            assert np.array_equal(other.route(goal).points, one.route(goal).points)


@pytest.mark.parametrize("seed", [0, 3, 4, 7, 8])
def test_preparing_changes_no_length(seed):
    passable, cells, options = rough_ground(seed)
    passable, cells = passable[:100, :100], cells[(cells < 100).all(axis=1)]
    ground = Map(passable, any_angle=True, **options)
    lengths = np.array([ground.spread(start).times[tuple(cells[-30:].T)] for start in cells[:3]])
    assert close(ground.lengths(cells[:3, None], cells[-30:]), lengths)
    assert ground.prepare().is_prepared
    assert close(ground.lengths(cells[:3, None], cells[-30:], workers=2), lengths)

    def is_right(k):
        route = ground.route(cells[k % 3], cells[k - 30])
        return close(math.inf if route is None else route.length, lengths[k % 3, k])

    assert holds_in_threads(is_right, 30)


@pytest.mark.parametrize("count", [40, 3000])
def test_in_the_open_the_labels_are_the_voronoi_cells_with_the_least_on_a_tie(count):
    random = np.random.default_rng(count)
    labels = np.zeros((70, 90), np.int32)
    labels.flat[random.choice(labels.size, count)] = random.integers(1, 50, count)
    labels[:, 0] = np.arange(70, 0, -1)
    seeds = np.argwhere(labels)[np.argsort(labels[labels > 0])].astype(np.int16)
    y, x = np.ogrid[:70, :90]
    squares = (y.astype(np.int16) - seeds[:, :1, None]) ** 2 + (x.astype(np.int16) - seeds[:, 1:, None]) ** 2
    passable = np.ones(labels.shape, bool)
    assert np.array_equal(
        nearest(passable, labels, any_angle=True), np.sort(labels[labels > 0])[squares.argmin(axis=0)]
    )
    assert close(travel_time(passable, labels > 0, any_angle=True) ** 2, squares.min(axis=0))


def test_a_route_bends_at_corners_and_nowhere_else():
    passable = np.ones((5, 7), bool)
    passable[:4, 1:6:2] = False
    route = shortest_path(passable, (0, 0), (0, 6), any_angle=True)
    assert route.points.tolist() == [[0, 0], [3.5, 0.5], [3.5, 5.5], [0, 6]]
    assert route.length == pytest.approx(2 * math.hypot(3.5, 0.5) + 5, rel=1e-15)
    back = Map(passable, any_angle=True).spread((0, 0), toward=True).route((0, 6))
    assert np.array_equal(back.points, route.points[::-1])
    stay = shortest_path(passable, (2, 2), (2, 2), any_angle=True)
    assert (stay.points.tolist(), stay.cells.tolist(), stay.length) == ([[2, 2]], [[2, 2]], 0)


@pytest.mark.parametrize("is_prepared", [False, True])
def test_a_route_is_within_a_limit_of_its_own_length_however_that_was_summed(is_prepared):
    passable, cells, options = rough_ground(3)
    ground = Map(passable[:60, :60], any_angle=True, **options)
    cells = cells[(cells < 60).all(axis=1)]
    if is_prepared:
        ground.prepare()
    times = ground.spread(cells[0]).times
    goals = np.argwhere(times < np.inf)[1::60]
    assert len(goals) > 20
    for goal in goals:
        length = times[tuple(goal)]
        assert ground.route(goal, cells[0], limit=length).length <= length
        assert ground.route(goal, cells[0], limit=length * (1 - 1e-8)) is None


def test_axes_of_length_one_and_one_cost_for_all_cells_leave_a_plane_exact():
    passable, cells, _ = scene(7, SMALL)
    plain = Map(passable, any_angle=True, spacing=(2, 3)).spread(cells[0])
    y, x = np.argwhere(plain.times < np.inf)[-1]
    thick = passable[:, None, :, None]
    ground = Map(thick, any_angle=True, spacing=(2, 9, 3, 9), cost=np.full(thick.shape, 0.7))
    start = (cells[0, 0], 0, cells[0, 1], 0)
    assert close(ground.spread(start).times.squeeze(), 0.7 * plain.times)
    for route in ground.route(start, (y, 0, x, 0)), ground.prepare().route(start, (y, 0, x, 0)):
        assert np.array_equal(route.points, np.insert(plain.route((y, x)).points, [1, 2], 0, axis=1))
        assert np.array_equal(route.cells, np.insert(plain.route((y, x)).cells, [1, 2], 0, axis=1))
    assert travel_time([1, 1, 1, 0, 1], [1], spacing=2, any_angle=True).tolist() == [2, 0, 2, np.inf, np.inf]


@pytest.mark.parametrize("spacing", [(1e-100, 1e-100), (1e100, 1e100), (1e-100, 1e100), (1e9, 1)])
def test_extreme_spacing(spacing):
    passable, cells, _ = scene(8, SMALL)
    field = Map(passable, any_angle=True, spacing=spacing).spread(cells[:2])
    assert close(field.times, taut_times(passable, cells[:2], spacing, False).min(axis=0))
    for goal in np.argwhere(field.times < np.inf):
        assert field.route(goal).cells[-1].tolist() == goal.tolist()


@pytest.mark.parametrize("shape", [(0, 4), (3, 0), (0,), (3, 4)])
def test_no_source_reaches_nothing(shape):
    times = travel_time(np.ones(shape, bool), np.zeros(shape, bool), any_angle=True)
    assert times.shape == shape and np.isinf(times).all()


def test_a_map_can_be_pickled_after_use():
    ground = Map(np.ones((4, 5), bool), any_angle=True).prepare()
    assert (
        ground.route((0, 0), (3, 4)).length
        == pickle.loads(pickle.dumps(ground)).route((0, 0), (3, 4)).length
        == 5
    )


@pytest.mark.parametrize("floor", ["pillars", "rooms"])
def test_a_floor_whose_corners_see_many_others_is_indexed(floor):
    along = np.arange(260)
    if floor == "pillars":
        passable = ~((along % 9 < 2)[:, None] & (along % 9 < 2))
    else:  # The doors are in line.
        is_wall, is_door = along % 12 < 2, abs(along % 12 - 6) < 3
        passable = ~(is_wall[:, None] & ~is_door | is_wall & ~is_door[:, None])
    passable[100:140, [100, 140]] = passable[[100, 140], 100:141] = False  # no way leads in here
    cells = np.random.default_rng(0).choice(np.argwhere(passable), 60)
    cells[1] = np.argwhere(passable[120:, 120:])[0] + 120
    ground = Map(passable, any_angle=True)
    fields = [ground.spread(start).times for start in cells[:3]]
    assert ground.prepare().is_prepared
    for start, times in zip(cells[:3], fields, strict=True):
        for goal in cells:
            route = ground.route(start, goal)
            assert close(math.inf if route is None else route.length, times[tuple(goal)])
            assert route is None or close(route.distance, route.length)


@pytest.mark.parametrize("seed", range(8))
def test_landmarks_change_no_length(seed, monkeypatch):
    monkeypatch.setattr(plane, "contract", lambda *_: None)
    passable, cells, options = rough_ground(2 * seed + seed // 4)
    ground, calls = Map(passable, any_angle=True, **options), []
    lengths = np.array([ground.spread(start).times[tuple(cells[-30:].T)] for start in cells[:3]])
    assert ground.prepare(progress=lambda *call: calls.append(call)).is_prepared
    assert close(ground.lengths(cells[:3, None], cells[-30:]), lengths)
    assert len(calls) > 2 and calls == sorted(calls)


@pytest.mark.parametrize("seed", range(4))
def test_a_short_route_in_a_window_is_that_of_the_whole_plane(seed):
    random = np.random.default_rng(seed)
    passable = random.random((600, 500)) >= [0.02, 0.35, 0.2, 0.3][seed]
    options = {"any_angle": True, "spacing": SPACINGS[seed], "connectivity": 1 + seed // 2}
    whole = Map(passable, **options)
    for origin in (0, 0), (300, 200), (570, 470):
        cells = origin + random.choice(np.argwhere(passable[origin[0] :, origin[1] :][:30, :30]), 12)
        times = whole.spread(cells[0], limit=50).times
        for goal in cells:
            route, other = (
                shortest_path(passable, cells[0], goal, limit=50, **options),
                whole.route(cells[0], goal, limit=50),
            )
            assert close(math.inf if route is None else route.length, times[tuple(goal)])
            assert route is other is None or np.array_equal(route.points, other.points)


def test_a_short_route_takes_no_memory_in_proportion_to_the_plane():
    passable = np.ones((3000, 3000), bool)
    passable[1505, 1490:1511] = False
    shortest_path(passable[:2, :2], (0, 0), (1, 1), any_angle=True)  # The imports are not to be counted.
    tracemalloc.start()
    try:
        route = shortest_path(passable, (1500, 1500), (1510, 1500), any_angle=True)
        assert tracemalloc.get_traced_memory()[1] < passable.size / 100
    finally:
        tracemalloc.stop()
    assert route.length == pytest.approx(2 * math.hypot(4.5, 10.5) + 1)


def test_what_it_cannot_measure_is_refused_by_name():
    passable = np.ones((3, 3), bool)
    with pytest.raises(InputError, match="any angle does not take `elevation`"):
        Map(passable, elevation=np.zeros((3, 3)), any_angle=True)
    with pytest.raises(InputError, match=r"32,767 by 32,766 is too large .* 1,073,741,824 cells"):
        travel_time(np.zeros((32767, 32766), bool), (0, 0), any_angle=True)  # its pages are never touched
    pytest.importorskip("pyproj")
    globe = Geometry([[0, 1, 0], [-1, 0, 50], [0, 0, 1]], "EPSG:4326")
    with pytest.raises(InputError, match="any angle does not take longitude and latitude"):
        Map(passable, geometry=globe, any_angle=True)


def test_a_plane_past_the_limit_is_refused_before_a_cell_is_read():
    def unread():
        raise AssertionError("the mask was read")

    dask, arrays = pytest.importorskip("dask"), pytest.importorskip("dask.array")
    passable = arrays.from_delayed(dask.delayed(unread)(), (32767, 32766), bool)
    with pytest.raises(InputError, match=r"32,767 by 32,766 is too large .* 1,073,741,824 cells"):
        Map(passable, any_angle=True).route((0, 0), (1, 1))


SPECKS = np.random.default_rng(0).random((1200, 1200)) >= 0.02
SPECKS[0, 0] = True


def test_progress_rises_to_the_passable_cells():
    calls = []
    travel_time(SPECKS, (0, 0), any_angle=True, progress=lambda *call: calls.append(call))
    assert calls == sorted(calls)
    assert 0 < calls[0][0] < calls[-1][0] == calls[-1][1] == SPECKS.sum()


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer signal")
def test_a_signal_ends_a_wave_in_the_middle():
    out = np.zeros(SPECKS.shape)
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
            travel_time(SPECKS, (0, 0), any_angle=True, out=out)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
    assert np.isinf(out[-10:, -10:]).all()
