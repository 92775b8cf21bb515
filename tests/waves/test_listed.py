"""Listed moves against the naive twin."""

import itertools
import math

import numpy as np
import pytest

import gridwave
from gridwave import Map, Move
from gridwave.errors import InputError
from gridwave.grid.neighbourhood import as_neighbourhood
from tests.waves import naive_listed


def random_case(seed):
    """In half of the cases all moves take the same time, so that steps are counted."""
    rng = np.random.default_rng(seed)
    ndim = int(rng.integers(1, 5))
    shape = tuple(rng.integers(1, [150, 21, 8, 5][ndim - 1], ndim).tolist())
    passable = rng.random(shape) > 0.15
    passable.flat[0] = True
    masks = [
        None,
        None,
        *(rng.random(np.where(rng.random(ndim) < 0.5, shape, 1)[skip:]) < 0.8 for skip in (0, 0, 1)),
    ]
    costs = [[1], [0, 1, 2.5], [0.1], [1, 1, 7]][seed % 4]
    reach = int(rng.choice([1, 2, 3, 10]))
    moves = [
        Move(
            (rng.integers(-reach, reach + 1, ndim) * (rng.random(ndim) < 0.8)).tolist(),
            float(rng.choice(costs)),
            *(masks[i] for i in rng.integers(len(masks), size=2)),
        )
        for _ in range(rng.choice([2, 6, 12, 40]))
    ]
    cost = rng.integers(0, 4, shape) if seed % 3 == 0 and seed % 4 else None
    options = {"moves": moves, "cost": cost, "periodic": (rng.random(ndim) < 0.4).tolist()}
    return passable, rng.permutation(np.argwhere(passable)), options


def check_route(route, ends, time, edges):
    if time == math.inf:
        assert route is None
        return
    cells = list(map(tuple, route.cells.tolist()))
    assert [cells[0], cells[-1]] == list(map(tuple, ends))
    assert [route.length, sum(map(edges.get, itertools.pairwise(cells)))] == pytest.approx([time, time])


@pytest.mark.parametrize("seed", range(72))
def test_fields_labels_routes_and_lengths_equal_the_naive_ones(seed):
    passable, cells, options = random_case(seed)
    ground, edges = Map(passable, **options), naive_listed.edges(passable, **options)
    sources, others = cells[:3], cells[-3:]
    for toward in (False, True):
        alone = np.array(
            [naive_listed.times_from(cell, passable.shape, edges, toward) for cell in sources.tolist()]
        )
        least = alone.min(axis=0)
        for limit in (math.inf, float(least[least < math.inf].max()) / 2, float(least[tuple(others[0])])):
            field = ground.spread(sources, toward=toward, limit=limit)
            times = np.where(least <= limit, least, math.inf)
            assert np.array_equal(field.times, times)
            assert np.array_equal(field.labels, np.where(times < math.inf, 1 + alone.argmin(axis=0), 0))
            for cell in map(tuple, others):
                ends = sources[field.labels[cell] - 1], cell
                check_route(field.route(cell), ends[::-1] if toward else ends, times[cell], edges)
        table, pairs = alone[:, *others.T], (sources[:, None], others)
        np.testing.assert_allclose(ground.lengths(*pairs[:: -1 if toward else 1]), table)
        for cell, time in zip(others, table[0], strict=True):
            ends = (cell, sources[0]) if toward else (sources[0], cell)
            check_route(ground.route(*ends), ends, time, edges)


@pytest.mark.parametrize("periodic", [False, True])
@pytest.mark.parametrize("far", [1, 3, 20])
def test_both_engines_agree_on_a_large_board_with_threads(far, periodic):
    rng = np.random.default_rng(far)
    passable, mask = rng.random((2, 300, 300)) > 0.2
    moves = [Move((far, 1), entering=mask), (-far, 2), (1, -2), Move((-1, -1), leaving=mask[0]), (0, 1)]
    sources = rng.permutation(np.argwhere(passable))[:300]
    dear = Move((0, 1), cost=2)  # it is never taken, and makes the costs differ
    steps, times = (Map(passable, moves=each, periodic=periodic) for each in (moves, [*moves, dear]))
    one, other = (ground.spread(sources, workers=4) for ground in (steps, times))
    assert np.array_equal(one.times, other.times)
    assert np.array_equal(one.labels, other.labels)
    goal = np.unravel_index(
        np.where(passable, steps.spread(sources[0]).times, 0).argsort(axis=None)[80_000], mask.shape
    )
    assert steps.route(sources[0], goal).length == times.route(sources[0], goal).length


def test_the_named_moves():
    board = np.ones((8, 8), bool)
    assert Map(board, moves="knight").lengths((0, 0), [(1, 1), (7, 7)]).tolist() == [4, 6]
    assert Map(board, moves="hex").lengths((3, 3), [(6, 0), (6, 6)]).tolist() == [3, 6]


@pytest.mark.parametrize(
    ("moves", "error", "message"),
    [
        ("bishop", InputError, "16-way, knight, hex or a list"),
        ([], InputError, "from 1 to 1,000 moves"),
        ([(1, 0), (1,)], InputError, r"moves\[1\] must have a change for each of 2 axes"),
        ((1, 0), InputError, "a change for each of 2 axes"),
        ([(0.5, 1)], TypeError, "must be integers"),
        (Move((1, 0)), TypeError, "a list of offsets or Moves"),
        ([Move((1, 0), -1)], InputError, "finite and 0 or more"),
        ([Move((1, 0), np.ones((2, 3)))], TypeError, "must be a number"),
        ([Move((1, 0), leaving=[1, 0])], InputError, r"leaving has shape \(2,\), which does not broadcast"),
        ([Move((1, 0), entering=np.ones(3))], TypeError, "booleans or integers"),
    ],
)
def test_wrong_moves_are_refused(moves, error, message):
    with pytest.raises(error, match=message):
        Map(np.ones((2, 3), bool), moves=moves)


@pytest.mark.parametrize("seed", range(0, 48, 4))
def test_steps_are_counted_by_every_call(seed):
    passable, cells, options = random_case(seed)
    timed, counted = Map(passable, **options), Map(passable, steps=True, **options)
    edges, times = naive_listed.edges(passable, **options), timed.spread(cells[:3]).times
    del options["cost"]
    steps = np.where(times < math.inf, times, -1)
    assert np.array_equal(gridwave.distance(passable, cells[:3], **options), steps)
    assert np.array_equal(gridwave.travel_time(passable, cells[:3], **options), times)
    for toward in (False, True):
        field, expected = (ground.spread(cells[:3], toward=toward) for ground in (counted, timed))
        assert np.array_equal(field.labels, expected.labels)
        for cell in map(tuple, cells[-3:]):
            ends = cells[field.labels[cell] - 1], cell
            check_route(field.route(cell), ends[::-1] if toward else ends, expected.times[cell], edges)
    assert not counted.prepare().is_prepared


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"spacing": 2}, "listed `moves` does not take a size"),
        ({"elevation": np.ones((2, 3))}, "listed `moves` does not take `elevation`"),
        ({"connectivity": 2}, "does not take `connectivity`"),
        ({"any_angle": True}, "does not take lengths at any angle"),
        ({"steps": True}, "counting `steps` does not take `moves` that have a cost"),
    ],
)
def test_what_they_cannot_take_is_refused_by_name(options, message):
    with pytest.raises(InputError, match=message):
        Map(np.ones((2, 3), bool), moves=[Move((0, 1), 2)], **options)


def test_a_mask_is_copied_once_and_not_for_each_layer():
    mask, shape = np.ones((20, 30), bool), (50, 20, 30)
    moves = [Move((0, 0, 1), entering=np.broadcast_to(mask, shape)), Move((1, 0, 0), leaving=mask)]
    table = as_neighbourhood(shape, moves=moves).listed
    assert table.entering[0].shape == table.leaving[1].shape == (1, 20, 30)
    ground = Map(np.ones(shape, bool), moves=moves)
    mask[:] = False
    assert ground.lengths((0, 0, 0), (3, 0, 4)) == 7


@pytest.mark.parametrize("cut_corners", [False, True])
def test_a_search_counts_a_diagonal_move_as_one_step(cut_corners):
    passable = np.random.default_rng(0).random((6, 7, 8)) > 0.3
    cells, moves = np.argwhere(passable)[::9], {"connectivity": 2, "cut_corners": cut_corners}
    steps = gridwave.distance(passable, cells[0], **moves)[*cells.T]
    ground = Map(passable, steps=True, **moves)
    for _ in range(2):
        routes = [ground.route(cells[0], cell) for cell in cells]
        assert [-1 if route is None else len(route.cells) - 1 for route in routes] == steps.tolist()
        assert np.array_equal(ground.lengths(cells[0], cells), np.where(steps < 0, math.inf, steps))
        assert ground.prepare().is_prepared
