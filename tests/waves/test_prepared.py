"""A prepared Map beside the naive Dijkstra, an unprepared Map, and published lengths."""

import math
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from gridwave import Geometry, Map
from gridwave.methods import engines, prepared
from tests.waves import naive_times as naive
from tests.waves.calling import holds_in_threads
from tests.waves.terrains import COSTS, random_case, with_heights

INF = math.inf
RULES = [{"connectivity": 1}, {"connectivity": 2}, {"connectivity": 2, "cut_corners": False}]


def indexed(passable, **options):
    """Without an index the plain search would answer, and every test here would still pass."""
    ground = Map(passable, **options).prepare()
    assert ground.is_prepared
    return ground


def check_routes(ground, passable, options, start, goals, times, walks=4):
    """Each route has the expected time, and the first few are walked."""
    for number, goal in enumerate(goals):
        route, expected = ground.route(start, goal), times[tuple(goal)]
        assert (INF if route is None else route.length) == pytest.approx(expected, rel=1e-12, abs=0)
        if route is not None and number < walks:
            assert_array_equal(route.cells[[0, -1]], [start, goal])
            assert naive.route_length(route.cells, passable, **options) == pytest.approx(expected, rel=1e-12)


def plane(seed):
    """Specks or blocks of any density, under each rule and with any spacing."""
    rng = np.random.default_rng(seed)
    passable = rng.random(rng.integers(2, 22, 2)) >= rng.choice([0.02, 0.1, 0.2, 0.35, 0.5])
    passable[0, 0] = True
    if seed % 5 == 0:
        passable = passable.repeat(2, 0).repeat(3, 1)
    options = RULES[seed % 3] | ({"spacing": rng.uniform(0.3, 3, 2)} if seed % 2 else {})
    return passable, rng.permutation(np.argwhere(passable)), options


def scattered(side, blocked, ndim=2):
    passable = np.random.default_rng(side).random((side,) * ndim) >= blocked
    return passable, np.random.default_rng(0).permutation(np.argwhere(passable))


@pytest.mark.parametrize("label_bytes", [0, 2000, 10**7])
def test_planes_with_few_labels_or_many(monkeypatch, label_bytes):
    monkeypatch.setattr(prepared, "LABEL_BYTES_A_CELL", 0)
    monkeypatch.setattr(prepared, "LABEL_BYTES", label_bytes)
    for seed in range(label_bytes, label_bytes + 45):
        passable, cells, options = plane(seed)
        ground = indexed(passable, **options)
        for start in cells[:3]:
            check_routes(ground, passable, options, start, cells[:100], ground.spread(start).times, walks=2)


@pytest.mark.parametrize("rule", RULES)
def test_jumps_of_hundreds_of_cells(rule):
    passable, cells = scattered(420, 0.0002)
    passable[380, 30:] = False
    cells = cells[passable[tuple(cells.T)]]
    ground = indexed(passable, **rule)
    for start in cells[:3]:
        check_routes(ground, passable, rule, start, cells[:300], ground.spread(start).times, walks=1)


def test_costs_spacing_wrapping_and_dimensions_in_combination():
    for seed in range(90):
        passable, cells, options = random_case(seed)
        times = naive.travel_time(passable, cells[:1].tolist(), **options)
        check_routes(indexed(passable, **options), passable, options, cells[0], cells[-25:], times, 2)


@pytest.mark.parametrize("kind", COSTS)
@pytest.mark.parametrize("shape", [(70, 80), (14, 16, 18)])
def test_searches_that_are_wide_or_give_way_to_a_wave(kind, shape):
    passable, cells, options = random_case(list(COSTS).index(kind), shape)
    plain, ground = Map(passable, **options), indexed(passable, **options)
    check_routes(ground, passable, options, cells[0], cells[:12], plain.spread(cells[0]).times, walks=1)
    pairs = cells[:12], cells[-12:]
    assert_allclose(ground.lengths(*pairs, workers=2), plain.lengths(*pairs), rtol=1e-12)


@pytest.mark.parametrize(
    "slopes",
    [
        {},
        {"slope_cost": lambda slope: np.where(abs(slope) > 0.4, INF, 1 + slope)},
        {"slope_cost": lambda slope: np.where(slope > 0.1, INF, np.maximum(slope, 0))},  # one way, or free
    ],
)
def test_slopes(slopes):
    for seed in range(12):
        passable, cells, options = random_case(seed, (13, 17))
        heights = np.random.default_rng(seed).uniform(0, 9, (13, 17))
        options = with_heights(options, heights) | slopes | {"spacing": (7, 9)}
        ground = indexed(passable, **options)
        for start in cells[:3]:
            check_routes(ground, passable, options, start, cells[:40], ground.spread(start).times, walks=2)


def test_longitude_and_latitude():
    passable, cells = scattered(40, 0.2)
    geometry = Geometry([[0, 2, -30], [-1.5, 0, 85], [0, 0, 1]], "EPSG:4326")
    ground = indexed(passable, geometry=geometry, connectivity=2)
    check_routes(ground, passable, {}, cells[0], cells[:200], ground.spread(cells[0]).times, walks=0)


def test_a_plane_that_is_too_hard_to_contract_gets_landmarks(monkeypatch):
    monkeypatch.setattr(prepared, "CONTRACTION", 0)
    monkeypatch.setattr(prepared, "CONTRACTION_A_CELL", 1)
    for seed in range(24):
        passable, cells, options = plane(seed)
        ground = indexed(passable, **options)
        check_routes(ground, passable, options, cells[0], cells[:100], ground.spread(cells[0]).times, walks=2)


@pytest.mark.parametrize("options", [{}, {"cost": np.arange(1.0, 21).reshape(4, 5)}, {"any_angle": True}])
def test_the_index_answers_without_the_plain_search(monkeypatch, options):
    ground = indexed(np.ones((4, 5), bool), **options)
    expected = pytest.approx(ground.spread((0, 0)).times[3, 4], rel=1e-12)
    for plain in "route", "spread":
        monkeypatch.setattr(engines, plain, lambda *_: pytest.fail("the index was not used"))
    assert ground.route((0, 0), (3, 4)).length == expected
    assert ground.lengths([(0, 0)], [(3, 4)])[0] == expected


def test_one_cost_everywhere_and_axes_of_length_one():
    passable, cells, _ = plane(3)
    passable, cells = passable[:, None], np.insert(cells, 1, 0, axis=1)
    options = {"cost": np.full(passable.shape, 2.5), "spacing": (1, 7, 2), "connectivity": 3}
    times = naive.travel_time(passable, cells[:1].tolist(), **options)
    check_routes(indexed(passable, **options), passable, options, cells[0], cells, times)


def test_of_the_ways_that_tie_a_route_has_the_fewest_steps():
    for seed in range(20):
        passable, cells, _ = plane(seed)
        cost = np.random.default_rng(seed).integers(0, 2 + seed % 3, passable.shape)
        ground = indexed(passable, cost=cost)
        _, _, steps = naive.spread(passable, [(cells[0].tolist(), 1)], cost=cost)
        for goal in cells[:30]:
            route = ground.route(cells[0], goal)
            assert (-1 if route is None else len(route.cells) - 1) == steps[tuple(goal)]


@pytest.mark.parametrize("cost", [None, "mild"])
@pytest.mark.parametrize("rule", RULES)
def test_a_limit_is_kept_as_without_preparing(rule, cost):
    passable, cells = scattered(25, 0.2)
    cost = cost and COSTS[cost](np.random.default_rng(0), passable.shape)
    plain, ground = Map(passable, cost=cost, **rule), indexed(passable, cost=cost, **rule)
    for start, goal in zip(cells[:15], cells[-15:], strict=True):
        if (route := plain.route(start, goal)) is not None:
            assert ground.route(start, goal, limit=route.length).length <= route.length
            assert ground.route(start, goal, limit=route.length * (1 - 1e-11)) is None
            assert ground.route(start, goal, limit=route.length / 2) is None
            assert ground.route(start, start, limit=0).cells.tolist() == [start.tolist()]


@pytest.mark.parametrize("passable", [[[1]], [1, 1], [[1, 0], [0, 0]], np.ones((2, 2, 2), bool)])
def test_the_smallest_grids(passable):
    start = (0,) * np.ndim(passable)
    assert indexed(passable).route(start, start).length == 0


@pytest.mark.parametrize("passable", [np.zeros((3, 3), bool), np.zeros((0, 3), bool)])
def test_a_grid_with_no_passable_cell(passable):
    none = np.zeros((0, 2), int)
    assert Map(passable).prepare().lengths(none, none).shape == (0,)


@pytest.mark.parametrize("scale", [1e-320, 1e-200, 1e200, 1e305])
def test_costs_at_the_ends_of_float64(scale):
    passable, cells = scattered(9, 0.2)
    for cost in (np.full((9, 9), scale), scale * np.random.default_rng(0).integers(1, 5, (9, 9))):
        ground = Map(passable, cost=cost).prepare()  # there is no index where a time may overflow
        check_routes(ground, passable, {}, cells[0], cells, ground.spread(cells[0]).times, walks=0)


@pytest.mark.parametrize("ndim", [2, 3])
def test_threads_share_one_map(monkeypatch, ndim):
    monkeypatch.setattr(prepared, "BATCH", 20_000)
    passable, cells = scattered(round(3000 ** (1 / ndim)), 0.2 * ndim, ndim)
    ground, pairs = indexed(passable), (cells[:200], cells[-200:])
    expected = Map(passable).lengths(*pairs)
    assert INF in expected
    assert holds_in_threads(lambda _: np.array_equal(ground.lengths(*pairs, workers=3), expected), 8)


def test_a_prepared_map_can_be_pickled():
    passable, cells, options = plane(1)
    ground = indexed(passable, **options)
    copy = pickle.loads(pickle.dumps(ground))
    assert copy.is_prepared
    assert copy.route(*cells[:2]) == ground.route(*cells[:2])


@pytest.mark.parametrize("ndim", [2, 3])
def test_progress_rises_to_its_total(ndim):
    passable, cells = scattered(20, 0.2, ndim)
    ground, preparing, measuring = Map(passable), [], []
    ground.prepare(progress=lambda *report: preparing.append(report))
    ground.lengths(cells[:9], cells[-9:], progress=lambda *report: measuring.append(report))
    for reports, total in ((preparing, len(cells)), (measuring, 9)):
        assert reports == sorted(reports)
        assert reports[-1] == (total, total)


@pytest.mark.parametrize(("side", "ndim"), [(200, 2), (20, 3)])
def test_an_interrupt_stops_preparing_and_spoils_nothing(side, ndim):
    passable, cells = scattered(side, 0.1, ndim)

    def interrupt(done, total):
        assert done < total
        raise KeyboardInterrupt

    ground = Map(passable, connectivity=2)
    with pytest.raises(KeyboardInterrupt):
        ground.prepare(progress=interrupt)
    check_routes(ground, passable, {}, cells[0], cells[:3], ground.spread(cells[0]).times, walks=0)


@pytest.mark.parametrize("name", ["arena", "maze512-32-9", "AcrosstheCape"])
def test_every_published_length_of_a_game_map(shared, name):
    file = shared / f"data/movingai/{name}.map"
    passable = np.array([[mark in ".GS" for mark in row] for row in file.read_text().splitlines()[4:]])
    rows = np.loadtxt(f"{file}.scen", skiprows=1, usecols=(5, 4, 7, 6, 8))
    starts, goals, published = rows[:, :2].astype(int), rows[:, 2:4].astype(int), rows[:, 4]
    published[(published == 0) & (starts != goals).any(axis=1)] = INF
    ground = indexed(passable, connectivity=2, cut_corners=False)
    assert_allclose(ground.lengths(starts, goals), published, rtol=1e-5)
