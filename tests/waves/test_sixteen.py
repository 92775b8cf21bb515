"""16-way moves against the naive twin, in every method that takes them."""

import itertools
import math

import numpy as np
import pytest

from gridwave import Geometry, Map
from gridwave.errors import InputError
from tests.waves import naive_times
from tests.waves.terrains import random_case, with_heights


def cliffs(slopes):
    return np.where(slopes > 0.6, np.inf, 1 + np.square(slopes))


def sixteen_case(seed):
    rng = np.random.default_rng(seed)
    passable, cells, options = random_case(seed, tuple(rng.integers(1, [5, 12][seed % 4 > 0], 2).tolist()))
    del options["connectivity"], options["cut_corners"]
    if seed % 5 < 2:
        scale = min(1 if options["spacing"] is None else options["spacing"].min(), 1)
        options = with_heights(options, rng.random(passable.shape) * scale)
    if seed % 5 == 1:
        options["slope_cost"] = cliffs
    return passable, cells, {**options, "moves": "16-way"}


def check_route(route, time, passable, options):
    if time == math.inf:
        assert route is None
        return
    ends = route.points.astype(int)
    assert route.length == pytest.approx(time, rel=1e-12)
    assert naive_times.route_length(ends, passable, **options) == pytest.approx(time, rel=1e-12)
    assert passable[tuple(route.cells.T)].all()
    gaps = abs(np.diff(route.cells, axis=0))
    assert (np.where(options["periodic"], np.minimum(gaps, passable.shape - gaps), gaps) <= 1).all()
    later = iter(route.cells.tolist())
    assert all(end in later for end in ends.tolist())


@pytest.mark.parametrize("seed", range(60))
def test_fields_routes_and_lengths_equal_the_naive_ones(seed):
    passable, cells, options = sixteen_case(seed)
    ground, start, goals = Map(passable, **options), cells[0], cells[-4:]
    times = naive_times.travel_time(passable, [start.tolist()], **options)
    field, expected = ground.spread(start), times[tuple(goals.T)]
    np.testing.assert_allclose(field.times, times, rtol=1e-12)
    back = [ground.spread(goal, toward=True).times[tuple(start)] for goal in goals]
    np.testing.assert_allclose(back, expected, rtol=1e-12)
    for _ in range(2):
        np.testing.assert_allclose(ground.lengths(start, goals), expected, rtol=1e-12)
        for goal, time in zip(goals, expected, strict=True):
            check_route(ground.route(start, goal), time, passable, options)
            check_route(field.route(goal), time, passable, options)
        assert ground.prepare().is_prepared


@pytest.mark.parametrize("seed", range(20))
def test_a_cell_takes_the_least_label_of_the_sources_that_reach_it_first(seed):
    passable, cells, options = sixteen_case(seed)
    if options["cost"] is not None:
        options["cost"] = np.where(
            options["cost"] < np.inf, np.random.default_rng(seed).integers(0, 3, passable.shape), np.inf
        )
    ground = Map(passable, **options)
    alone = np.array([ground.spread(cell).times for cell in cells[:4]])
    field = ground.spread(cells[:4])
    reached = field.times < math.inf
    assert np.array_equal(field.times, alone.min(axis=0))
    assert np.array_equal(field.labels[reached], 1 + alone.argmin(axis=0)[reached])


@pytest.mark.parametrize("periodic", [False, True])
def test_threads_change_no_bit(periodic):
    rng = np.random.default_rng(0)
    passable = rng.random((300, 300)) > 0.1
    ground = Map(passable, cost=rng.integers(1, 4, passable.shape), moves="16-way", periodic=periodic)
    sources = rng.permutation(np.argwhere(passable))[:200]
    one, many = (ground.spread(sources, workers=workers) for workers in (1, 4))
    assert np.array_equal(one.times, many.times)
    assert np.array_equal(one.labels, many.labels)


def test_a_route_holds_the_cells_that_a_knights_move_crosses():
    route = Map(np.ones((2, 3), bool), moves="16-way").route((0, 0), (1, 2))
    assert route.cells.tolist() == [[0, 0], [0, 1], [1, 1], [1, 2]]
    assert route.points.tolist() == [[0, 0], [1, 2]]
    assert route.length == math.sqrt(5)


@pytest.mark.parametrize(
    ("crs", "affine"),
    [("EPSG:4326", [[0, 2, 10], [-3, 0, 80]]), ("EPSG:3857", [[2e5, 0, 0], [0, 3e5, 8e6]])],
)
def test_moves_on_the_earth_are_geodesics(crs, affine):
    pyproj = pytest.importorskip("pyproj")
    geometry, passable = Geometry([*affine, [0, 0, 1]], crs), np.random.default_rng(0).random((8, 9)) > 0.2
    degrees = pyproj.Transformer.from_crs(crs, "EPSG:4326", always_xy=True).transform

    def between(cell, change):
        ends = (degrees(*geometry.point(at)) for at in (cell, np.add(cell, change)))
        return pyproj.Geod(ellps="WGS84").inv(*itertools.chain(*ends))[2]

    times = naive_times.travel_time(passable, [(0, 0)], moves="16-way", between=between)
    ground = Map(passable, geometry=geometry, moves="16-way")
    np.testing.assert_allclose(ground.spread((0, 0)).times, times, rtol=1e-9)
    np.testing.assert_allclose(ground.lengths((0, 0), (7, 8)), times[7, 8], rtol=1e-9)


def test_only_a_plane_takes_them():
    with pytest.raises(InputError, match="need a plane"):
        Map(np.ones((2, 2, 2), bool), moves="16-way")
