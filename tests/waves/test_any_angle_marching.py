"""With costs or in space, ways at any angle are close to the truth, and reach the cells that steps do."""

import numpy as np
import pytest
from scipy.ndimage import distance_transform_edt, gaussian_filter

from gridwave import Map, travel_time
from gridwave.methods.fast_marching import nearby
from tests.waves.naive_eikonal import steiner_times, time_along

SHAPES = (9, 11), (5, 6, 7), (6, 1, 7), (4, 3, 4, 3), (12,), (7, 7, 4), (3, 3, 2, 3, 3), (2, 3, 2, 2, 3, 2, 2)


@pytest.mark.parametrize("seed", range(24))
def test_it_reaches_the_cells_of_the_grid_by_routes_from_the_seeds_of_their_labels(seed):
    random = np.random.default_rng(seed)
    shape = SHAPES[seed % len(SHAPES)]
    passable = random.random(shape) >= 0.25
    cost = None if seed % 12 in (1, 3, 5) else random.choice([0.5, 1, 4], shape)
    connectivity, cut_corners = int(random.integers(1, len(shape) + 1)), bool(random.integers(2))
    options = {"cost": cost, "connectivity": connectivity, "cut_corners": cut_corners}
    cells = random.permutation(np.argwhere(passable))
    sources, ground = cells[:3], Map(passable, any_angle=True, **options)
    field = ground.spread(sources)
    is_reached = Map(passable, **options).spread(sources).times < np.inf
    assert np.array_equal(field.times < np.inf, is_reached)
    assert np.array_equal(field.labels > 0, is_reached)
    assert not ground.spread(sources, limit=1.5).labels[field.times > 1.6].any()
    for goal in np.argwhere(is_reached)[::3]:
        start, traced = sources[field.labels[tuple(goal)] - 1], field.route(goal)
        assert traced.length == field.times[tuple(goal)]
        for route in traced, ground.route(start, goal):
            assert route.points[[0, -1]].tolist() == route.cells[[0, -1]].tolist() == [[*start], [*goal]]
            moves = abs(np.diff(route.cells, axis=0))
            assert passable[tuple(route.cells.T)].all()
            assert (moves <= 1).all() and (moves.sum(axis=1) <= connectivity).all()


def scene(seed):
    """Walls, and costs that are even, gradual, in jumps, free in places, or a million apart."""
    random = np.random.default_rng(seed)
    shape = [(9, 11), (4, 5, 5)][seed % 2]
    passable = random.random(shape) >= 0.2
    cost = [
        None if len(shape) == 3 else random.uniform(1, 1.05, shape),
        1 + 0.05 * np.indices(shape).sum(axis=0),
        random.choice([1.0, 3.0], shape),
        random.choice([0.0, 1.0, 1.0, 2.0], shape),
        random.choice([1.0, 1.0, 1e6], shape),
    ][seed // 2 % 5]
    options = {"cost": cost, "spacing": random.choice([1.0, 1.0, 2.0], len(shape))}
    options |= {"connectivity": int(random.integers(1, len(shape) + 1)), "cut_corners": seed % 3 > 0}
    return passable, random.permutation(np.argwhere(passable)), options


@pytest.mark.parametrize("seed", [*range(10), 139, 165])
def test_times_and_routes_are_near_those_over_points_on_every_face(seed):
    passable, cells, options = scene(seed)
    field = Map(passable, any_angle=True, **options).spread(cells[0])
    truth = steiner_times(passable, cells[:1], **options)
    assert np.array_equal(field.times < np.inf, truth < np.inf)
    assert np.array_equal(field.times == 0, truth == 0)

    cost = np.ones(passable.shape) if options["cost"] is None else options["cost"]
    # These ways are a few cells long, and a part of a cell is a large share of that.
    assert np.allclose(field.times, truth, rtol=0.15)
    for goal in np.argwhere(truth < np.inf)[::3]:
        walked = time_along(field.route(goal).points, passable, cost, options["spacing"])
        assert walked == pytest.approx(truth[tuple(goal)], rel=0.15, abs=1e-9)


def test_a_route_leaves_a_dear_cell_by_its_nearest_face():
    cost = np.ones((3, 3, 3))
    cost[0, 0, 0] = 1e6
    route = Map(cost > 0, cost=cost, spacing=(1, 2, 2), any_angle=True).route((0, 0, 0), (1, 1, 1))
    assert time_along(route.points, cost > 0, cost, (1, 2, 2)) == pytest.approx(5e5, rel=1e-4)


@pytest.mark.parametrize("blocked", [0.02, 0.1, 0.3])
def test_errors_do_not_add_up_in_clutter(blocked):
    flat = np.random.default_rng(0).random((120, 120)) >= blocked
    flat[:3, :3] = True
    truth = np.hypot(travel_time(flat, (0, 0), any_angle=True), 7)
    times = travel_time(np.stack([flat] * 8), (0, 0, 0), any_angle=True)[7]
    assert abs(times[truth < np.inf] / truth[truth < np.inf] - 1).mean() <= 0.01


@pytest.mark.parametrize("spacing", [(1, 1, 1), (5, 0.3, 1), (1, 2, 3, 4), (1,) * 6])
def test_open_space_is_exact(spacing):
    shape = (round(20_000 ** (1 / len(spacing))),) * len(spacing)
    times = travel_time(np.ones(shape, bool), [2] * len(shape), spacing=spacing, any_angle=True)
    assert np.allclose(times, np.linalg.norm((np.indices(shape).T - 2) * spacing, axis=-1).T, rtol=1e-9)


@pytest.mark.parametrize("shape", [(30, 40, 45), (9, 9, 8, 8), (5, 6, 5, 4, 5)])
def test_in_open_space_each_cell_has_the_nearest_of_several_sources(shape):
    sources = np.random.default_rng(0).choice(np.argwhere(np.ones(shape)), 9, replace=False)
    is_away = np.ones(shape, bool)
    is_away[tuple(sources.T)] = False
    field, nearest = (
        Map(np.ones(shape, bool), any_angle=True).spread(sources),
        distance_transform_edt(is_away),
    )
    own = np.linalg.norm(np.moveaxis(np.indices(shape), 0, -1) - sources[field.labels - 1], axis=-1)
    assert (own <= field.times + 1e-9).all()
    assert np.allclose(field.times, nearest, rtol=0, atol=0.3)
    assert np.isclose(field.times, nearest, rtol=1e-9).mean() > 0.999


@pytest.mark.parametrize("seed", range(4))
def test_a_label_is_that_of_a_source_that_is_nearest_within_a_cell(seed):
    random = np.random.default_rng(seed)
    passable = gaussian_filter(random.normal(size=(20, 22, 24)), 1 + seed % 2) > 0
    ground, sources = (
        Map(passable, any_angle=True, periodic=seed > 1),
        random.choice(np.argwhere(passable), 6),
    )
    field, alone = ground.spread(sources), np.array([ground.spread(source).times for source in sources])
    is_reached = field.labels > 0
    own = np.take_along_axis(alone, field.labels[None] - 1, axis=0)[0]
    assert (own[is_reached] <= alone.min(axis=0)[is_reached] + 1).all()


def test_a_wall_shades_open_ground_far_behind_it():
    flat = np.ones((150, 200), bool)
    flat[20:26, 20:24] = False
    times = travel_time(np.stack([flat] * 3), (0, 5, 5), any_angle=True)[0]
    exact = travel_time(flat, (5, 5), any_angle=True)
    assert np.allclose(times, exact, rtol=0.02)
    assert times[140, 130] - np.hypot(135, 125) > 0.5 * (exact[140, 130] - np.hypot(135, 125)) > 0.1
    assert np.allclose(times[:, :8], exact[:, :8], rtol=1e-9)


@pytest.mark.parametrize("dear", [1e100, 1e300])
@pytest.mark.parametrize("unit", [1e-200, 1.0])
def test_the_size_of_the_costs_changes_no_ratio(unit, dear):
    flat = np.ones((30, 30), bool)
    flat[10:14, :22] = False
    times = travel_time(np.ones_like(flat), (0, 0), cost=np.where(flat, unit, dear), any_angle=True)
    assert np.allclose(times[flat] / unit, travel_time(flat, (0, 0), any_angle=True)[flat], rtol=0.02)
    assert times[10, 5] == pytest.approx(dear / 2)


@pytest.mark.parametrize("shape", [(600,), (3, 600), (2, 2, 600), (2, 2, 2, 2, 600)])
def test_a_time_that_overflows_is_refused(shape):
    cost = np.full(shape, 4e305)
    cost.flat[0] = 1
    with pytest.raises(ValueError, match="too large for float64"):
        travel_time(cost > 0, (0,) * len(shape), cost=cost, any_angle=True)


def test_five_axes_go_round_a_wall_and_a_route_takes_the_time_of_its_polyline():
    passable = np.ones((7, 7, 2, 2, 2), bool)
    passable[3, :6] = False
    cost = np.random.default_rng(0).uniform(1, 3, passable.shape)
    ground, start, goal = Map(passable, cost=cost, any_angle=True), (0, 0, 0, 0, 0), (6, 0, 1, 1, 1)
    route = ground.route(start, goal)
    assert route.length == ground.spread(start).times[goal]
    assert route.length < travel_time(passable, start, cost=cost, connectivity=5, cut_corners=False)[goal]
    assert time_along(route.points, passable, cost) == pytest.approx(route.length, rel=0.03)


def test_walls_that_are_drawn_out_are_gone_round_as_on_the_plane():
    flat = np.ones((40, 40), bool)
    flat[8:12, :25] = flat[22:30, 12:] = False
    times = travel_time(np.stack([flat] * 12), (0, 0, 0), any_angle=True)
    truth = np.hypot(travel_time(flat, (0, 0), any_angle=True), np.arange(12)[:, None, None])
    assert np.allclose(times, truth, rtol=0.005)


def test_a_thin_diagonal_tube_is_as_long_as_the_diagonal():
    z, y, x = np.indices((20, 20, 20))
    for tube, connectivity in ((z >= y) & (y >= x) & (z - x <= 1), 1), ((z == y) & (y == x), 3):
        route = Map(tube, connectivity=connectivity, any_angle=True).route((0, 0, 0), (19, 19, 19))
        assert route.length == pytest.approx(19 * 3**0.5)


def test_errors_shrink_as_the_grid_is_refined():
    """Where the speed rises evenly with depth, rays are arcs of circles."""
    errors = []
    for side in 20, 100, 540:
        rows, columns = np.indices((side, side))
        speed = 1 + 2 * rows / side
        truth = side / 2 * np.arccosh(1 + 2 * (rows**2 + (columns - side // 2) ** 2) / side**2 / speed)
        times = travel_time(speed > 0, (0, side // 2), cost=1 / speed, any_angle=True)
        errors.append(abs(times[side // 2 :] / truth[side // 2 :] - 1).mean())
    assert errors[2] < errors[1] / 2 < errors[0] / 4


@pytest.mark.parametrize("seed", range(8))
def test_a_grid_that_wraps_is_the_middle_of_its_copies(seed):
    random = np.random.default_rng(seed)
    shape = [(9, 36, 8), (2, 7, 70), (140, 11), (12, 9, 10)][seed % 4]
    periodic = [(True, True, True), (True, False, True), (True, False), (False, True, True)][seed % 4]
    passable = gaussian_filter(random.normal(size=shape), 1, mode="wrap") > -0.15
    cost = random.choice([1.0, 5.0], shape) if seed in (2, 7) else None
    cells, copies = random.permutation(np.argwhere(passable)), np.where(periodic, 3, 1)
    ground = Map(passable, cost=cost, periodic=periodic, any_angle=True)
    field, middle = ground.spread(cells[0]), copies // 2 * shape
    is_source = np.zeros(shape, bool)
    is_source[tuple(cells[0])] = True
    passables, costs = np.tile(passable, copies), None if cost is None else np.tile(cost, copies)
    times = travel_time(passables, np.tile(is_source, copies), cost=costs, any_angle=True)
    inner = tuple(slice(start, start + side) for start, side in zip(middle, shape, strict=True))
    assert np.allclose(field.times, times[inner], rtol=0.03, atol=0.2)
    for goal in cells[field.times[tuple(cells.T)] < np.inf][1:6]:
        for route in field.route(goal), ground.route(cells[0], goal):
            assert route.cells[[0, -1]].tolist() == [[*cells[0]], [*goal]]
            assert passable[tuple(route.cells.T)].all()
            assert (
                np.minimum(*(sign * np.diff(route.cells, axis=0) % shape for sign in (1, -1))).sum(1) == 1
            ).all()
            walked = time_along(route.points + middle, passables, costs)
            assert walked == pytest.approx(route.length, rel=0.03, abs=0.5)  # It may be under ten cells.


@pytest.mark.parametrize("has_cost", [False, True])
def test_workers_and_vector_instructions_change_no_bit(has_cost, monkeypatch):
    random = np.random.default_rng(0)
    shape = (200, 200) if has_cost else (5, 100, 200)
    passable = gaussian_filter(random.normal(size=shape), 2) > -0.03
    cost = np.exp(10 * gaussian_filter(random.normal(size=shape), 6)) if has_cost else None
    ground, sources = Map(passable, cost=cost, any_angle=True), random.choice(np.argwhere(passable), 5)
    shared = ground.spread(sources, workers=5)
    monkeypatch.setenv("GRIDWAVE_VECTOR", "portable")
    alone = ground.spread(sources, workers=1)
    assert np.array_equal(alone.times, shared.times)
    assert np.array_equal(alone.labels, shared.labels)


def test_a_route_is_as_long_as_the_field_says_and_keeps_to_a_limit():
    random = np.random.default_rng(1)
    passable = gaussian_filter(random.normal(size=(40, 40, 70)), 2) > -0.03
    ground, cells = Map(passable, any_angle=True), random.permutation(np.argwhere(passable))
    times = ground.spread(cells[0]).times
    assert np.allclose(
        ground.spread(cells[0], limit=20).times, np.where(times <= 20, times, np.inf), rtol=1e-3
    )
    for goal in cells[times[tuple(cells.T)] < np.inf][1:4]:
        assert ground.route(cells[0], goal).length == pytest.approx(times[tuple(goal)], rel=0.01)
        assert ground.route(cells[0], goal, limit=0.98 * times[tuple(goal)]) is None


@pytest.mark.parametrize("periodic", [False, True])
def test_a_short_route_marches_only_near_its_ends_unless_it_must_go_round(periodic, monkeypatch):
    passable, marched = np.ones((70, 70, 70), bool), []
    passable[35, 20:51, 20:51] = False
    spread_to = nearby.spread_to
    monkeypatch.setattr(nearby, "spread_to", lambda *a: marched.append(a[0].passable.size) or spread_to(*a))
    ground = Map(passable, any_angle=True, periodic=periodic)
    assert ground.route((10, 10, 10), (13, 14, 10)).points.tolist() == [[10, 10, 10], [13, 14, 10]]
    across = 2 if periodic else 68
    assert ground.route((10, 10, 1), (10, 10, 69)).length == pytest.approx(across)
    assert marched[0] < 20**3
    assert ground.route((34, 35, 35), (36, 35, 35), limit=20) is None
    assert ground.route((34, 35, 35), (36, 35, 35)).length == pytest.approx(
        1 + 2 * np.hypot(15.5, 0.5), rel=0.005
    )


@pytest.mark.parametrize("width", [181, 184])
def test_a_route_goes_round_a_wrap_that_lies_outside_its_window(width):
    ground = Map(np.ones((400, width), bool), any_angle=True, periodic=[False, True])
    left = (width - 100) // 2
    assert ground.route((200, left), (200, left + 100)).length == pytest.approx(width - 100)


def test_free_ground_far_away_does_not_make_a_short_route_march_everywhere(monkeypatch):
    cost, marched = np.ones((60, 60, 60)), []
    cost[-1, -1, -1] = 0
    spread_to = nearby.spread_to
    monkeypatch.setattr(nearby, "spread_to", lambda *a: marched.append(a[0].passable.size) or spread_to(*a))
    assert Map(cost >= 0, cost=cost, any_angle=True).route(
        (20, 20, 20), (23, 24, 20)
    ).length == pytest.approx(5)
    assert max(marched) < 30**3
