"""What marching promises on rough ground. Each bound here is one that the manual states."""

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter, label

from gridwave import Map, travel_time
from tests.waves.naive_eikonal import steiner_times, time_along

FAR = 10  # cells, beyond which the relative bounds hold


def largest_region(passable):
    regions, _ = label(passable)
    return regions == 1 + np.bincount(regions.ravel())[1:].argmax()


def land_cover(random, shape):
    """Patches of four costs, crossed by roads one cell wide."""
    cost = np.array([5.0, 12, 30, 60])[
        np.digitize(gaussian_filter(random.normal(size=shape), 2), [-0.05, 0, 0.05])
    ]
    for ends in random.random((5, 2, len(shape))) * shape:
        cost[tuple(np.linspace(*ends, 200).astype(int).T)] = 1
    return np.ones(shape, bool), cost


def wild_costs(random, shape):
    return np.ones(shape, bool), 1000 ** random.random(shape)


def mild_costs(random, shape):
    return np.ones(shape, bool), random.uniform(1, 1.15, shape)


def fences(random, shape):
    """Dear lines one cell thick, oblique and straight, among specks of wall."""
    index, cost = np.indices(shape), np.ones(shape)
    cost[(index[0] + index[1] // 2) % 9 == 0], cost[index[-1] % 11 == 5] = 100, 30
    return largest_region(random.random(shape) > 0.1), cost


def pores(random, shape):
    return largest_region(gaussian_filter(random.normal(size=shape), 1.3) > 0), None


def specks(random, shape):
    """So many walls that the rest only just hangs together."""
    return largest_region(random.random(shape) > 0.55), None


GROUNDS = [
    *(
        (make, (26, 26), sides)
        for make in (land_cover, wild_costs, mild_costs, fences)
        for sides in [(1, 1), (1, 4)]
    ),
    *((make, (6, 8, 18), (1, 1, 1)) for make in (land_cover, wild_costs, fences)),
    *((pores, (16, 18, 18), sides) for sides in [(1, 1, 1), (1, 1, 2), (4, 1, 1), (1, 4, 4)]),
    *((specks, (14, 16, 16), sides) for sides in [(1, 1, 1), (1, 1, 1), (4, 1, 1)]),
]


@pytest.mark.parametrize("seed", range(len(GROUNDS)))
def test_times_lie_between_the_line_and_the_grid_and_agree_with_the_way_back_and_the_polyline(seed):
    random = np.random.default_rng(seed)
    make, shape, spacing = GROUNDS[seed]
    passable, cost = make(random, shape)
    squeezes = seed % 3 == 0
    options = {"cost": cost, "spacing": spacing, "connectivity": len(shape), "cut_corners": squeezes}
    ground, cells = Map(passable, any_angle=True, **options), np.argwhere(passable)
    ends = random.choice(cells, 8, replace=False)
    fields = [ground.spread(end, workers=1) for end in ends]
    least = 1 if cost is None else cost[passable].min()
    for end, field in zip(ends, fields, strict=True):
        line = least * np.linalg.norm((cells - end) * spacing, axis=1)
        assert (field.times[passable] >= line * (1 - 1e-12)).all()
        assert (field.times <= travel_time(passable, end, **options) * (1 + 1e-12)).all()

    pairs = np.argwhere(np.linalg.norm(ends[:, None] - ends, axis=2) > FAR)
    assert len(pairs) >= 8
    for one, other in pairs:
        assert fields[one].times[tuple(ends[other])] == pytest.approx(
            fields[other].times[tuple(ends[one])], rel=0.03
        )
    for one, other in random.choice(pairs, 6):
        route = fields[one].route(ends[other])
        assert time_along(route.points, passable, cost, spacing) == pytest.approx(route.length, rel=0.03)


@pytest.mark.parametrize(
    ("spacing", "parts"), [((1, 1, 1), 4), ((4, 1, 1), (12, 4, 4)), ((10, 1, 1), (20, 4, 4))]
)
def test_in_pores_the_mean_error_is_at_most_one_percent_and_the_largest_five(spacing, parts):
    passable, _ = pores(np.random.default_rng(3), (12, 14, 14))
    cells = np.argwhere(passable)
    far = tuple(cells[np.linalg.norm(cells - cells[0], axis=1) > FAR].T)
    truth = steiner_times(passable, cells[:1], spacing=spacing, parts=parts)
    errors = abs(travel_time(passable, cells[0], spacing=spacing, any_angle=True)[far] / truth[far] - 1)
    assert len(errors) > 300
    assert errors.mean() <= 0.01
    assert errors.max() <= 0.05


@pytest.mark.parametrize(
    ("seed", "one", "other"), [(105, (1, 1, 7), (5, 15, 5)), (126, (13, 15, 7), (3, 13, 5))]
)
def test_there_and_back_agree_in_pores_of_cells_twice_as_long_as_wide(seed, one, other):
    passable, _ = pores(np.random.default_rng(seed), (16, 18, 18))
    ground = Map(passable, spacing=(1, 1, 2), any_angle=True, connectivity=3, cut_corners=True)
    assert ground.spread(one).times[other] == pytest.approx(ground.spread(other).times[one], rel=0.03)


def test_a_route_takes_the_better_side_of_a_wall_beside_a_fence():
    passable, cost = fences(np.random.default_rng(110), (26, 26))
    ground = Map(passable, cost=cost, spacing=(1, 4), any_angle=True, connectivity=2, cut_corners=False)
    route = ground.spread((1, 13)).route((23, 12))
    assert time_along(route.points, passable, cost, (1, 4)) == pytest.approx(route.length, rel=0.03)


def test_a_diagonal_between_dear_cells_takes_the_same_both_ways():
    ground = Map(np.ones((2, 2), bool), cost=[[60, 60], [60, 1]], any_angle=True)
    for start, goal in ((0, 0), (1, 1)), ((1, 1), (0, 0)):
        assert ground.route(start, goal).length == pytest.approx(61 * 0.5**0.5)


def test_a_way_crosses_a_dear_cell_along_its_side():
    inf = np.inf
    cost = np.array([[1, 100, inf, 1], [1, 100, 100, 1], [1, 100, 100, inf], [inf, 1, 1, 1]])
    route = Map(cost < inf, cost=cost, connectivity=2, any_angle=True).route((0, 0), (1, 3))
    assert route.length == pytest.approx(np.hypot(2.5, 0.5) + 2 + 100 + 0.5**0.5, rel=1e-3)
    assert time_along(route.points, cost < inf, cost) == pytest.approx(route.length, rel=1e-3)
