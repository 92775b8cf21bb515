"""travel_time beside the naive Dijkstra. They agree to the last bit, so nothing here is approximate."""

import functools
import math

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

from gridwave import travel_time
from gridwave.methods import fields
from tests.waves import naive_times as naive
from tests.waves.terrains import COSTS, random_case, solved_case

INF = math.inf


@pytest.mark.parametrize("workers", [1, 3])
def test_options_in_combination(vector, workers, fine_grain):
    for seed in range(180):
        passable, sources, options, expected = solved_case(seed)
        assert_array_equal(travel_time(passable, sources, workers=workers, **options), expected, f"{seed=}")


@pytest.mark.parametrize("shape", [(33, 37), (7, 8, 10)])
def test_grids_with_much_inside(vector, shape, fine_grain):
    for seed in range(len(COSTS)):
        passable, sources, options, expected = solved_case(seed, shape)
        assert_array_equal(travel_time(passable, sources, workers=4, **options), expected, f"{seed=}")


@pytest.mark.parametrize("ndim", range(1, 7))
def test_faces_across_an_open_grid(vector, ndim):
    shape = (4,) * (ndim - 1) + (9,)
    field = travel_time(
        np.ones(shape, bool), (0,) * len(shape), spacing=range(1, len(shape) + 1), connectivity=1
    )
    assert_array_equal(field, sum((axis + 1) * x for axis, x in enumerate(np.indices(shape))))


@pytest.mark.parametrize("shape", [(100, 110), (18, 24, 21), (3, 30, 50)])
def test_workers_and_vector_levels_give_the_same_bits(shape, monkeypatch):
    monkeypatch.setattr(fields, "GRAIN", 64)
    for seed in range(len(COSTS)):
        passable, cells, options = random_case(seed + len(COSTS) * shape[0], shape)
        sources = cells[:2] if seed % 2 else cells[cells[:, seed // 2 % len(shape)] == 0]
        monkeypatch.setenv("GRIDWAVE_VECTOR", "portable")
        expected = travel_time(passable, sources, workers=1, **options)
        monkeypatch.delenv("GRIDWAVE_VECTOR")
        for workers in (1, 2, 5):
            assert_array_equal(travel_time(passable, sources, workers=workers, **options), expected)


@pytest.mark.parametrize("connectivity", [2, 3])
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.float32, np.float64])
def test_the_corner_rule_with_each_type_of_cost(vector, connectivity, dtype):
    passable, options, expected = boxed_in(connectivity)
    options = options | {"cost": options["cost"].astype(dtype)}
    assert_array_equal(travel_time(passable, (3, 3, 3), **options), expected)


@functools.cache
def boxed_in(connectivity):
    rng = np.random.default_rng(0)
    passable = rng.random((7, 7, 9)) < 0.85
    passable[3, 3, 3] = True
    options = {
        "cost": rng.integers(1, 256, passable.shape),
        "connectivity": connectivity,
        "cut_corners": False,
    }
    return passable, options, naive.travel_time(passable, [(3, 3, 3)], **options)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_a_limit_keeps_just_the_times_up_to_it(dtype, fine_grain):
    for seed in range(90):
        passable, sources, options, full = solved_case(seed)
        full = full.astype(dtype)
        reached = np.sort(full[full < INF])
        middle = reached[len(reached) // 2]
        for limit in (float(middle), float(np.nextafter(middle, dtype(0))), 0):
            field = travel_time(passable, sources, limit=limit, dtype=dtype, **options)
            assert_array_equal(field, np.where(full <= limit, full, INF), f"{seed=}")


def test_a_mask_of_sources_ignores_blocked_cells(fine_grain):
    for seed in range(len(COSTS)):
        passable, cells, options = random_case(seed, (40, 41))
        mask = np.random.default_rng(seed).random(passable.shape) < 0.1
        expected = travel_time(passable, cells[mask[tuple(cells.T)]], **options)
        assert_array_equal(travel_time(passable, mask, **options), expected)


def test_more_dimensions_than_the_vector_code_takes():
    passable, cells, options = random_case(1, (2, 3, 1, 2, 2, 2, 2))
    options["connectivity"] = 2
    expected = naive.travel_time(passable, cells[:1].tolist(), **options)
    assert_array_equal(travel_time(passable, cells[0], **options), expected)


def test_small_cases():
    assert travel_time([1, 0, 1], [0]).tolist() == [0, INF, INF]
    assert travel_time([1] * 5, [0], limit=2).tolist() == [0, 1, 2, INF, INF]
    cost = np.array([1, 255, 3], np.uint8)
    assert travel_time([1] * 3, [0], cost=cost)[2] == travel_time([1] * 3, [2], cost=cost)[0] == 257
    assert travel_time([[1, 1], [1, 1]], (0, 0), spacing=(3, 4), connectivity=2).tolist() == [[0, 4], [3, 5]]
    assert travel_time([1] * 4, [0], cost=[0, 0, 0, 2]).tolist() == [0, 0, 0, 1]
    assert travel_time([1] * 3, [[0], [0]]).tolist() == [0, 1, 2]


def test_axes_of_length_0_and_1():
    assert travel_time([[[1]]], (0, 0, 0), periodic=True).tolist() == [[[0]]]
    assert travel_time([[1], [1]], (0, 0), spacing=(2, 7), periodic=True).tolist() == [[0], [2]]
    for dtype in (np.float64, np.float32):
        empty = np.ones((4, 0), bool)
        assert travel_time(empty, empty, cost=np.ones((4, 0)), dtype=dtype).shape == (4, 0)


@pytest.mark.parametrize("sources", [[], np.zeros((0, 2), int), np.zeros((3, 4), bool)])
def test_no_source_reaches_nothing(sources):
    assert (travel_time(np.ones((3, 4), bool), sources) == INF).all()


def test_an_infinite_cost_blocks_corners_too():
    cost = [[1, INF], [1, 1]]
    assert travel_time(np.ones((2, 2), bool), (0, 0), cost=cost, connectivity=2, cut_corners=False)[1, 1] == 2


def test_a_large_cost_beside_a_tiny_one():
    field = travel_time([1] * 5, [2], cost=[1e300, 1e-300, 1e-300, 1e-300, 5e-324])
    assert field.tolist() == [5e299, 1e-300, 0, 1e-300, 1e-300 + 5e-301]


def test_float32_is_rounded_once_and_does_not_drift(fine_grain):
    row = np.ones(100_000, bool)
    field = travel_time(row, [0], spacing=0.1, dtype=np.float32)
    assert field.dtype == np.float32
    assert field.base is None  # the float64 sums are not kept behind it
    assert_array_equal(field, (np.arange(row.size) / 10).astype(np.float32))


def test_costs_over_many_powers_of_ten_give_the_times_of_a_plain_heap():
    """Enough cells come due together to be sorted."""
    cost = 10 ** np.random.default_rng(0).uniform(-9, 9, (30, 30, 30))
    cells = np.arange(cost.size).reshape(cost.shape)
    ends = np.hstack([[np.delete(cells, end, axis).ravel() for end in (0, -1)] for axis in range(3)])
    steps = sparse.csr_matrix((cost.flat[ends].mean(axis=0), tuple(ends)))
    steps.resize(cost.size, cost.size)
    expected = sparse.csgraph.dijkstra(steps, directed=False, indices=0)
    assert_array_equal(travel_time(cost > 0, (0, 0, 0), cost=cost).ravel(), expected)


def hard_costs(side):
    rng = np.random.default_rng(0)
    rows, columns = np.indices((side, side))
    winding = (rows % 2 == 0) | (columns == np.where(rows % 4 == 1, side - 1, 0))
    yield from (make(rng, (side, side)) for name, make in COSTS.items() if name not in ("none", "infinite"))
    yield np.where(winding, 0, 1)
    yield np.where(winding, 1e-9, rng.uniform(1, 2, (side, side)))
    yield np.where(rows + columns == 0, 2.0**56, np.where(winding, 1, 20))
    yield 2.0 ** (rows + columns)
    yield 2.0 ** -(rows + columns)


@pytest.mark.parametrize("connectivity", [1, 2])
@pytest.mark.parametrize("by_tiles", [False, True])
def test_no_cost_makes_the_work_quadratic(connectivity, by_tiles, monkeypatch):
    waves, wave = [], fields._wave
    monkeypatch.setattr(fields, "_wave", lambda *args: waves.append(wave(*args)) or waves[-1])
    monkeypatch.setattr(fields, "suits", lambda terrain: by_tiles)
    for cost in hard_costs(160):
        travel_time(np.ones(cost.shape, bool), (0, 0), cost=cost, connectivity=connectivity)
        assert waves[-1].reached == cost.size
        assert (waves[-1].swept / 4 if by_tiles else waves[-1].looked) < 100 * cost.size
