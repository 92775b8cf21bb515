"""shortest_path. Where best ways tie any may come, so a route is checked to be allowed and as short."""

import dataclasses
import math
from itertools import permutations

import numpy as np
import pytest

from gridwave import Map, Route, shortest_path, travel_time
from gridwave.formats.grids import open_grid
from gridwave.formats.kinds.movingai import read_scenario
from gridwave.methods.astar import routes
from tests.waves import naive_times as naive
from tests.waves.terrains import COSTS, solved_case

METHODS = {
    "as it comes": {},
    "from the goal": {"FIRST_TURN": 1, "GOAL_SHARE": 1, "MAX_WAVE": 0},
    "by a wave": {"FIRST_TURN": 1, "SETTING_UP": 0},
}


@pytest.fixture(params=METHODS)
def method(request, monkeypatch):
    """Small grids end in the first turn of A*, unless they are pushed down the other ways."""
    for name, value in METHODS[request.param].items():
        monkeypatch.setattr(routes, name, value)


@pytest.fixture
def searches(monkeypatch):
    """Each A* search that is begun. No wave takes over from them."""
    begun, search = [], routes.Search
    monkeypatch.setattr(routes, "Search", lambda *args: begun.append(search(*args)) or begun[-1])
    monkeypatch.setattr(routes, "MAX_WAVE", 0)
    return begun


def queries():
    """Cases with one source, each with some goals and their naive times."""
    for seed in (seed for seed in range(270) if seed // len(COSTS) % 3 == 0):
        passable, (start,), options, times = solved_case(seed)
        cost = 0 if options["cost"] is None else options["cost"]
        goals = np.argwhere(passable & (cost < np.inf))
        for goal in np.random.default_rng(seed).choice(goals, 3).tolist():
            yield passable, start.tolist(), goal, options, times[tuple(goal)]


def test_options_in_combination(method):
    for passable, start, goal, options, time in queries():
        route = shortest_path(passable, start, goal, **options)
        if time == math.inf:
            assert route is None
        else:
            assert route.cells[[0, -1]].tolist() == [start, goal]
            assert len(np.unique(route.cells, axis=0)) == len(route.cells)
            assert route.length == naive.route_length(route.cells, passable, **options)
            assert math.isclose(route.length, time, rel_tol=1e-14)


def test_the_travel_time_is_always_within_the_limit(method):
    for passable, start, goal, options, time in queries():
        if 0 < time < math.inf:
            assert shortest_path(passable, start, goal, limit=time, **options).length <= time
            assert shortest_path(passable, start, goal, limit=time * (1 - 1e-12), **options) is None


def test_rounding_does_not_decide_the_limit():
    passable = np.ones((30, 70), bool)
    for goal, time in np.ndenumerate(travel_time(passable, (0, 0), connectivity=2)[:, -1]):
        assert shortest_path(passable, (0, 0), (*goal, 69), connectivity=2, limit=time).length <= time
    sooner = 1 + math.sqrt(2) + math.sqrt(2)  # Taken first, the two diagonals have an exact and greater sum.
    for start, goal in permutations([(0, 0), (2, 3)]):
        assert shortest_path(passable, start, goal, connectivity=2, limit=sooner).length == sooner
    assert shortest_path([1] * 5, [0], [4], limit=math.nextafter(4, 0)) is None


def test_small_cases(method):
    assert shortest_path([1, 0, 1], [0], [2]) is None
    assert shortest_path([[1]], (0, 0), (0, 0), limit=0) == Route(np.array([[0, 0]]), 0)
    cost = np.array([1, 255, 3], np.uint8)
    assert shortest_path([1] * 3, [0], [2], cost=cost).length == 257
    assert shortest_path([1] * 3, [2], [0], cost=cost).length == 257
    straight = shortest_path(np.ones((3, 5), bool), (1, 0), (1, 4), connectivity=2)
    assert straight.cells.tolist() == [[1, column] for column in range(5)]
    assert shortest_path([1] * 9, [1], [8], periodic=True).cells.tolist() == [[1], [0], [8]]


def test_a_large_cost_at_the_start_does_not_blur_the_small_ones(method):
    cost = np.random.default_rng(0).integers(1, 4, (12, 12)) * 2.0
    cost[0, 0] = 2.0**52
    passable = np.ones(cost.shape, bool)
    expected = naive.travel_time(passable, [(0, 0)], cost=cost)[11, 11]
    assert shortest_path(passable, (0, 0), (11, 11), cost=cost).length == expected


def test_of_the_quickest_ways_it_takes_the_fewest_steps(method):
    rng = np.random.default_rng(0)
    for _ in range(40):
        passable = rng.random((9, 12)) < 0.9
        passable[0, 0] = passable[5, 9] = True
        options = {
            "cost": rng.integers(0, 3, passable.shape),
            "spacing": rng.integers(1, 3, 2),
            "connectivity": 1,
        }
        steps = naive.spread(passable, [((0, 0), 1)], **options)[2][5, 9]
        route = shortest_path(passable, (0, 0), (5, 9), **options)
        assert (0 if route is None else len(route.cells)) == steps + 1


@pytest.mark.parametrize("connectivity", [1, 2])
def test_no_route_wanders_on_free_ground(method, connectivity):
    free = Map(np.ones((300, 300), bool), cost=np.zeros((300, 300)), connectivity=connectivity)
    field = free.spread((100, 100))
    for goal, cells in (((100, 102), 3), ((299, 100), 200)):
        assert len(free.route((100, 100), goal).cells) == len(field.route(goal).cells) == cells


def test_a_route_is_a_frozen_value():
    route, twin, other = (shortest_path([1, 1, 1], [0], [goal]) for goal in (2, 2, 1))
    assert (route.cells.dtype, type(route.length)) == (np.int64, float)
    assert route == twin != other
    assert len({route, twin, other}) == 2
    with pytest.raises(dataclasses.FrozenInstanceError):
        route.length = 0


@pytest.mark.parametrize("spacing", [None, (0.3, 1.7, 1.1)])
@pytest.mark.parametrize("connectivity", [1, 3])
def test_open_ground_is_crossed_without_a_look_aside(searches, connectivity, spacing):
    passable = np.ones((40, 90, 200), bool)
    route = shortest_path(passable, (39, 3, 0), (0, 80, 199), connectivity=connectivity, spacing=spacing)
    assert searches[0].expanded == len(route.cells) - 1


def test_a_length_on_free_ground_heads_for_the_goal(searches):
    free = Map(np.ones((300, 300), bool), cost=np.zeros((300, 300)))
    assert free.lengths((150, 150), [(140, 160)]).tolist() == [0]
    assert [search.expanded for search in searches] == [20]


def test_a_goal_that_is_shut_in_ends_the_search_early(searches):
    passable = np.ones((2000, 2000), bool)
    passable[1000:1030, 1000:1030] = False
    passable[1001:1029, 1001:1029] = True
    assert shortest_path(passable, (0, 0), (1010, 1010)) is None
    assert sum(search.expanded for search in searches) < 12 * 28**2


def test_cells_past_two_to_the_32():
    passable = np.zeros((2**16 + 8, 2**16), bool)  # pages that are only read take no memory
    passable[-10:, -50:] = True
    start, goal = [2**16 - 2, 2**16 - 50], [2**16 + 7, 2**16 - 1]
    route = shortest_path(passable, start, goal)
    assert (route.length, route.cells[[0, -1]].tolist()) == (58, [start, goal])


@pytest.mark.parametrize(
    "name", ["arena.map.scen", "maze512-32-9.map.scen", "AcrosstheCape.map.scen", "Simple.3dmap.3dscen"]
)
def test_published_scenario_lengths(shared, name):
    file = shared / "data/movingai" / name
    passable = open_grid(file.with_suffix("")).load()
    listed = read_scenario(file).queries
    options = {"connectivity": passable.ndim, "cut_corners": False}
    for query in listed[:: len(listed) // 25]:
        route = shortest_path(passable, query.start, query.goal, **options)
        assert math.isclose(0 if route is None else route.length, query.length, rel_tol=1e-5)
    field = travel_time(passable, query.start, **options)
    assert math.isclose(field[query.goal], query.length, rel_tol=1e-5)


def test_published_maze_lengths(shared):
    image = pytest.importorskip("PIL.Image")
    for name, steps in {"tiny": 15, "normal": 308, "combo400": 1008, "braid2k": 4572}.items():
        with image.open(shared / f"data/mazes/{name}.png") as picture:
            maze = np.array(picture.convert("L")) > 127
        assert shortest_path(maze, (0, maze[0].argmax()), (len(maze) - 1, maze[-1].argmax())).length == steps
