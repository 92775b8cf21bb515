"""With costs or in space, ways at any angle are close to the truth, and reach the cells that steps do."""

import tracemalloc

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

from gridwave import Map, travel_time
from tests.waves.naive_eikonal import steiner_times, time_along

SHAPES = (9, 11), (5, 6, 7), (6, 1, 7), (4, 3, 4, 3), (12,), (7, 7, 4)


@pytest.mark.parametrize("seed", range(36))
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


@pytest.mark.parametrize("seed", [*range(20), 139, 165])
def test_times_and_routes_are_near_those_over_points_on_every_face(seed):
    passable, cells, options = scene(seed)
    field = Map(passable, any_angle=True, **options).spread(cells[0])
    truth = steiner_times(passable, cells[:1], **options)
    assert np.array_equal(field.times < np.inf, truth < np.inf)
    assert np.array_equal(field.times == 0, truth == 0)

    # A time errs by at most half of what one cell takes to cross, and by much less in the mean.
    cost = np.ones(passable.shape) if options["cost"] is None else options["cost"]
    is_reached = truth < np.inf
    crossing = np.minimum(np.linalg.norm(options["spacing"]) * cost.max(), 2 * truth)[is_reached]
    errors = abs(field.times[is_reached] - truth[is_reached])
    assert (errors <= 0.5 * crossing).all()
    assert errors.sum() <= 0.15 * crossing.sum()
    for goal, room in zip(np.argwhere(is_reached), crossing, strict=True):
        walked = time_along(field.route(goal).points, passable, cost, options["spacing"])
        assert abs(walked - truth[tuple(goal)]) <= 0.5 * room + 1e-9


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


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("spacing", [(1, 1, 1), (2, 0.5, 0.5)])
def test_no_cell_in_a_shadow_is_much_more_than_a_step_later_than_its_neighbour(seed, spacing):
    pores = gaussian_filter(np.random.default_rng(seed).normal(size=(20, 30, 30)), 2.5) > 0
    cells = np.argwhere(pores)
    times = travel_time(pores, cells[len(cells) // 2], spacing=spacing, any_angle=True)
    times[times == np.inf] = np.nan
    for axis, side in enumerate(spacing):
        assert np.nanmax(abs(np.diff(times, axis=axis))) <= 1.5 * side


@pytest.mark.parametrize("seed", range(30))
def test_no_time_is_less_than_the_straight_line_at_the_least_cost(seed):
    passable, cells, options = scene(seed)
    times = travel_time(passable, cells[0], any_angle=True, **options)[tuple(cells.T)]
    least = 1 if options["cost"] is None else options["cost"][passable].min()
    assert (times >= least * np.linalg.norm((cells - cells[0]) * options["spacing"], axis=1) - 1e-12).all()


@pytest.mark.parametrize("spacing", [(1, 1, 1), (5, 0.3, 1), (1, 2, 3, 4), (1,) * 6])
def test_open_space_is_exact(spacing):
    shape = (round(20_000 ** (1 / len(spacing))),) * len(spacing)
    times = travel_time(np.ones(shape, bool), [2] * len(shape), spacing=spacing, any_angle=True)
    assert np.allclose(times, np.linalg.norm((np.indices(shape).T - 2) * spacing, axis=-1).T, rtol=1e-9)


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


def test_space_takes_at_most_16_bytes_a_cell_beyond_the_field():
    passable = np.ones((50, 50, 50), bool)
    tracemalloc.start()
    times = travel_time(passable, [[0, 0, 0], [9, 9, 9]], any_angle=True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak - times.nbytes <= 16 * passable.size
