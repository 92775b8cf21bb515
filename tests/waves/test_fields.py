"""Map.spread: whose wave, and by which way, beside a naive Dijkstra on (time, label, steps)."""

import functools
import math
import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from gridwave import Map, nearest, travel_time
from gridwave.methods import fields
from gridwave.methods.terrain import as_terrain
from tests.waves import naive_times as naive
from tests.waves.terrains import COSTS, random_case, solved_case

INF = math.inf


@functools.cache
def labelled_case(seed, shape=None):
    passable, cells, options = random_case(seed, shape)
    rng = np.random.default_rng(seed)
    if seed % 2:  # few values, and so many ties: exact ones, and ones that rounding makes and breaks
        options["cost"] = rng.choice([[0, 1, 2], [0.1, 0.2, 0.3], [1, 1, 1e15]][seed % 3], passable.shape)
        options["spacing"] = rng.integers(1, 3, passable.ndim)
    labels = np.zeros(passable.shape, np.uint16)
    labels[tuple(cells[:7].T)] = rng.integers(1, 6, len(cells[:7]))
    seeds = [(cell, labels[tuple(cell)]) for cell in cells[:7].tolist()]
    return passable, labels, options, naive.spread(passable, seeds, **options)


CASES = [(seed, None) for seed in range(90)] + [(seed, (24, 27)) for seed in range(18)]
CASES += [(seed, (6, 7, 9)) for seed in range(6)]


@pytest.mark.parametrize("workers", [1, 3])
def test_labels_are_those_of_the_first_seed_and_the_smallest_on_a_tie(vector, workers, fine_grain):
    for case in CASES:
        passable, labels, options, (times, winners, _) = labelled_case(*case)
        field = Map(passable, **options).spread(labels=labels, workers=workers)
        assert_array_equal(field.times, times, f"{case=}")
        assert_array_equal(field.labels, winners, f"{case=}")
        assert field.labels.dtype == labels.dtype


def test_a_route_starts_at_the_seed_of_its_label_and_takes_the_fewest_steps():
    for case in CASES:
        passable, labels, options, (times, winners, steps) = labelled_case(*case)
        field = Map(passable, **options).spread(labels=labels)
        for cell in map(tuple, np.random.default_rng(0).integers(0, passable.shape, (4, passable.ndim))):
            route = field.route(cell)
            if times[cell] == INF:
                assert route is None
                continue
            assert (labels[tuple(route.cells[0])], tuple(route.cells[-1])) == (winners[cell], cell)
            assert route.length == times[cell] == naive.route_length(route.cells, passable, **options)
            assert len(route.cells) == steps[cell] + 1, case
            assert_array_equal(route.points, route.cells)


def test_a_gain_that_rounding_loses_leaves_no_stale_label(fine_grain):
    """Behind a huge cost, all the seeds' times round to one."""
    rng = np.random.default_rng(0)
    passable = np.ones((14, 30), bool)
    for _ in range(15):
        cost = rng.choice([0.1, 0.2, 0.7, 0, 1e17], passable.shape, p=[0.25, 0.25, 0.25, 0.1, 0.15])
        sources = rng.integers(0, passable.shape, (20, 2))
        seeds = zip(sources.tolist(), range(1, 21), strict=True)
        expected = naive.spread(passable, seeds, cost=cost, connectivity=2)[1]
        assert_array_equal(
            Map(passable, cost=cost, connectivity=2).spread(sources, workers=2).labels, expected
        )


def test_a_limit_and_a_narrow_type_cut_labels_and_routes_too():
    for case in CASES[:36]:
        passable, labels, options, (times, winners, _) = labelled_case(*case)
        limit = float(np.median(times[times < INF]).astype(np.float32))
        field = Map(passable, **options).spread(labels=labels, limit=limit, dtype=np.float32)
        within = times.astype(np.float32) <= limit
        assert_array_equal(field.times, np.where(within, times, INF).astype(np.float32), strict=True)
        assert_array_equal(field.labels, winners * within)
        cell = np.unravel_index(np.where(within, times, -1).argmax(), times.shape)
        assert field.route(cell).length == times[cell]


def test_nearest_by_time():
    for case in CASES[1:36:2]:
        passable, labels, options, (_, winners, _) = labelled_case(*case)
        assert_array_equal(nearest(passable, labels, **options), winners.astype(labels.dtype), strict=True)
    out = np.empty((2, 2), np.int8)
    assert nearest(np.ones((2, 2), bool), [[0, 1], [2, 0]], spacing=(1, 3), out=out) is out
    assert out.tolist() == [[2, 1], [2, 1]]


def test_how_sources_are_labelled():
    row = Map([1, 1, 1, 1, 0, 1])
    assert row.spread([[3], [0], [3]]).labels.tolist() == [2, 2, 1, 1, 0, 0]
    assert row.spread(np.array([1, 0, 0, 1, 1, 0], bool)).labels.tolist() == [1, 1, 1, 1, 0, 0]
    assert row.spread([]).labels.tolist() == row.spread(labels=[0, 0, 0, 0, 4, 0]).labels.tolist() == [0] * 6
    assert row.spread(labels=[0, 9, 0, 0, 4, 0]).labels.tolist() == [9, 9, 9, 9, 0, 0]
    for large in (2**32 - 2, 2**32 - 1, 2**64 - 1):
        labels = np.array([large, 0, 5, 0, 0, large], np.uint64)
        assert row.spread(labels=labels).labels.tolist() == [large, 5, 5, 5, 0, large]


def test_a_route_over_a_wide_tie_is_still_a_quickest():
    cost = np.ones((400, 400))
    cost[150:200, 150:200] = 0
    cost[300, 5:] = 50
    field = Map(np.ones(cost.shape, bool), cost=cost).spread([[0, 0], [1, 0]])
    for cell in [(299, 399), (399, 399), (140, 399)]:
        route = field.route(cell)
        assert naive.route_length(route.cells, cost >= 0, cost=cost) == field.times[cell]
        assert len(route.cells) < 1.5 * sum(cell)


@pytest.mark.parametrize(
    "moves", [{"connectivity": 2}, {"moves": "16-way"}, {"spacing": (1, 2), "connectivity": 1}]
)
def test_a_route_does_not_depend_on_those_asked_for_before(moves):
    rng = np.random.default_rng(0)
    cost = rng.choice([0, 1, 1, 1, 1, 3], (5, 5)).repeat(70, 0).repeat(70, 1)
    field = Map(rng.random(cost.shape) > 0.01, cost=cost, **moves).spread([(0, 0), (200, 90)])
    unused = pickle.dumps(field)
    goals = rng.integers(0, 350, (60, 2))
    routes = [field.route(goal) for goal in goals]
    assert routes == [field.route(goal) for goal in goals]
    assert routes[::6] == [pickle.loads(unused).route(goal) for goal in goals[::6]]
    assert pickle.loads(pickle.dumps(field)).route(goals[0]) == routes[0]


def test_lowering_a_working_field_equals_spreading_afresh(fine_grain):
    for seed in range(2 * len(COSTS), 3 * len(COSTS)):
        passable, sources, options, times = solved_case(seed, (20, 23))
        terrain = as_terrain(passable, **options)
        for limit in (INF, float(np.median(times[times < INF]))):
            field = fields.blank(terrain)
            for source in np.ravel_multi_index(sources.T, passable.shape):
                for time in (3.5, 0.0, 1.0):
                    fields.lower(terrain, field, np.array([source]), np.array([time]), limit, workers=2)
            expected = np.where(
                terrain.passable, travel_time(passable, sources, limit=limit, **options), np.nan
            )
            assert_array_equal(field, expected)
