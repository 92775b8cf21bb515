"""With costs or in space, what a Map promises at any angle whatever the error of its times."""

import numpy as np
import pytest

from gridwave import Map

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
