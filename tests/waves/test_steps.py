"""The waves of steps against their naive twins."""

import math
from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from gridwave import descend, distance, fill_time, nearest
from gridwave.grid.neighbourhood import as_neighbourhood
from gridwave.methods.bfs.fields import seeded_distance
from gridwave.methods.zero_one_bfs import zero_one_distance
from tests.waves import naive

SIDES = [1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 33, 63, 64, 65, 129]


def random_case(seed):
    """A grid of 1 to 7 axes, with sides around those of tiles and words, and any options."""
    rng = np.random.default_rng(seed)
    ndim = int(rng.choice([1, 2, 2, 2, 3, 3, 3, 4, 5, 7]))
    connectivity = 1 if rng.random() < 0.4 else int(rng.integers(1, min(ndim, 4) + 1))
    most = 6000 // len(naive.changes(ndim, connectivity)) + 16
    shape = []
    for _ in range(ndim):
        shape.append(rng.choice([side for side in SIDES if side * math.prod(shape) <= most]))
    shape = tuple(rng.permutation(shape).tolist())
    passable = rng.random(shape) < rng.choice([0, 0.3, 0.5, 0.7, 0.9, 1], p=[0.02, 0.13, 0.2, 0.3, 0.25, 0.1])
    sources = np.zeros(shape, bool)
    sources.flat[rng.integers(0, sources.size, rng.choice([0, 1, 1, 2, 2, 3, 5, 40]))] = True
    options = {
        "connectivity": connectivity,
        "cut_corners": bool(rng.random() < 0.5),
        "periodic": (rng.random(ndim) < 0.5).tolist() if rng.random() < 0.4 else False,
    }
    return rng, passable, sources, options


def random_limit(rng):
    return int(rng.integers(0, 9)) if rng.random() < 0.3 else None


@cache
def solved_case(seed):
    rng, passable, sources, options = random_case(seed)
    limit = random_limit(rng)
    return passable, sources, options, limit, naive.distance(passable, sources, limit=limit, **options)


def test_distance(vector):
    for seed in range(300):
        passable, sources, options, limit, expected = solved_case(seed)
        dtype = [np.int32, np.int16, np.int64][seed % 3]
        given = sources if seed % 2 else np.argwhere(sources & passable)
        field = distance(passable, given, limit=limit, dtype=dtype, **options)
        assert field.dtype == dtype
        assert_array_equal(field, expected, f"seed {seed}")


def test_fill_time():
    for seed in range(300):
        passable, sources, options, limit, expected = solved_case(seed)
        if limit is None:
            time = None if (expected[passable] < 0).any() else expected.max(initial=0)
            assert fill_time(passable, sources, **options) == time, seed


def test_descend_takes_legal_steps_to_a_source():
    for seed in range(300):
        passable, sources, options, _, field = solved_case(seed)
        top = np.unravel_index(field.argmax(), field.shape)
        cells = descend(field, top, **options)
        if field[top] < 0:
            assert cells is None
            continue
        walk = [tuple(cell) for cell in cells.tolist()]
        assert (walk[0], len(walk), sources[walk[-1]]) == (top, field[top] + 1, True)
        for i in range(1, len(walk)):
            assert walk[i] in naive.neighbours(passable, walk[i - 1], **options), seed


def test_nearest():
    for seed in range(1000, 1150):
        rng, passable, sources, options = random_case(seed)
        dtype = np.dtype(rng.choice(["u1", "i2", "u2", ">i4", "u4", "i8", "u8"]))
        values = np.iinfo(dtype).max - np.arange(5, dtype=dtype) if seed % 2 else np.arange(1, 6)
        labels = (rng.choice(values, passable.shape) * sources).astype(dtype)
        options["limit"] = random_limit(rng)
        field = nearest(passable, labels, **options)
        assert field.dtype == dtype
        assert_array_equal(field, naive.nearest(passable, labels, **options), f"seed {seed}")


def test_nearest_with_a_label_for_each_of_many_seeds():
    for seed in range(1200, 1280):
        rng, passable, _, options = random_case(seed)
        dtype = ["u2", "i4", "u8"][seed % 3]
        labels = (rng.permutation(passable.size) + 1).reshape(passable.shape).astype(dtype, order="F")
        labels[rng.random(passable.shape) > rng.choice([0.02, 0.1, 0.5, 1])] = 0
        options["limit"] = random_limit(rng)
        expected = naive.nearest(passable, labels, **options)
        assert_array_equal(nearest(passable, labels, **options), expected, f"seed {seed}")


@pytest.mark.parametrize("share", [0.001, 0.05])
@pytest.mark.parametrize(
    ("shape", "options"),
    [
        ((520, 512), {}),
        ((400, 411), {"connectivity": 2, "periodic": [True, False]}),
        ((64, 61, 63), {"limit": 4}),
        ((9, 8, 7, 6, 5, 4), {"periodic": True}),
    ],
)
def test_nearest_on_large_grids_whatever_the_workers(shape, options, share):
    rng = np.random.default_rng(0)
    passable, labels = rng.random(shape) < 0.8, rng.integers(1, 10**6, shape) * (rng.random(shape) < share)
    expected = naive.nearest_by_sweeps(passable, labels, **options)
    for workers in (1, 3):
        assert_array_equal(nearest(passable, labels, workers=workers, **options), expected)


def test_seeds_that_enter_at_their_own_times():
    for seed in range(2000, 2100):
        rng, passable, _, options = random_case(seed)
        cells = rng.integers(0, passable.size, 8)
        times = rng.integers(0, 12, 8) + rng.choice([0, 65530, 10**9], 8) + rng.choice([0, 70000])
        seeds = [(t, 0, np.unravel_index(c, passable.shape)) for t, c in zip(times, cells, strict=True)]
        expected = naive.as_field(naive.settle(passable, seeds, **options), passable.shape, 0, -1)
        field = seeded_distance(passable, cells, times, as_neighbourhood(passable.shape, **options))
        assert_array_equal(field, expected, f"seed {seed}")


def test_zero_one_distance():
    for seed in range(3000, 3040):
        _, weights, sources, _ = random_case(seed)
        assert_array_equal(
            zero_one_distance(weights, sources), naive.zero_one_distance(weights, sources), f"seed {seed}"
        )


@pytest.mark.parametrize(
    ("shape", "options"),
    [
        ((1100, 1001), {}),
        ((130, 96, 99), {}),
        ((130, 96, 99), {"limit": 5}),
        ((141, 90, 90), {"periodic": True}),
        ((150, 50, 51), {"connectivity": 3, "periodic": [True, False, True]}),
        ((40, 9, 8, 7, 6, 5), {}),
        ((40, 9, 8, 7, 6, 5), {"limit": 3}),
    ],
)
def test_workers_change_nothing(shape, options):
    rng = np.random.default_rng(0)
    passable, sources = rng.random(shape) < 0.75, rng.random(shape) < 0.0008
    expected = naive.distance_by_sweeps(passable, sources, **options)
    for workers in (1, 2, 5):
        assert_array_equal(distance(passable, sources, workers=workers, **options), expected)


@pytest.mark.parametrize("shape", [(6, 5, 7, 4, 3, 9, 2, 2), (3,) * 10, (37, 35, 41)])
def test_fronts_that_fill_much_of_the_grid(shape, vector):
    rng = np.random.default_rng(0)
    passable, sources = rng.random(shape) < 0.45, rng.random(shape) < 0.0005
    for periodic in (True, np.arange(len(shape)) % 2 == 1):
        expected = naive.distance_by_sweeps(passable, sources, periodic=periodic)
        assert_array_equal(distance(passable, sources, periodic=periodic), expected)


def test_late_seeds_in_a_dense_front_whose_steps_outgrow_16_bits():
    rng = np.random.default_rng(0)
    passable = rng.random((16, 16, 12, 12)) < 0.5
    cells, times = rng.integers(0, passable.size, 61), np.append(rng.choice([0, 1, 4, 9], 60) + 65_529, 0)
    passable[-1, -1, -2:] = passable[-1, -2:, -1] = passable[-2:, -1, -1] = False
    cells[-1], passable.flat[-1] = passable.size - 1, True  # walled in, it only makes the steps begin at 0
    seeds = [(t, 0, np.unravel_index(c, passable.shape)) for t, c in zip(times, cells, strict=True)]
    expected = naive.as_field(naive.settle(passable, seeds), passable.shape, 0, -1)
    assert_array_equal(seeded_distance(passable, cells, times, as_neighbourhood(passable.shape)), expected)


def test_threads_change_nothing_where_corners_are_not_cut():
    passable = np.random.default_rng(0).random((200, 40, 41)) < 0.8
    options = {"connectivity": 3, "cut_corners": False, "periodic": True}
    sources = np.argwhere(passable)[::9000]
    alone = distance(passable, sources, workers=1, **options)
    assert_array_equal(distance(passable, sources, workers=4, **options), alone)


def test_late_seeds_on_threads_whose_steps_outgrow_16_bits():
    rng = np.random.default_rng(0)
    passable = rng.random((90, 70, 71)) < 0.7
    hood = as_neighbourhood(passable.shape)
    cells = rng.integers(0, passable.size, 3000)
    times = rng.integers(65_528, 65_545, 3000)
    alone = seeded_distance(passable, cells, times - 65_000, hood)
    # One early seed, walled in, makes the steps begin at 0.
    passable = np.pad(passable, [(0, 2), (0, 0), (0, 0)])
    passable.flat[-1] = True
    cells, times = np.append(cells, passable.size - 1), np.append(times, 0)
    field = seeded_distance(passable, cells, times, as_neighbourhood(passable.shape), workers=3)
    assert_array_equal(field[:-2], np.where(alone < 0, -1, alone + 65_000))


def test_a_corridor_of_more_steps_than_16_bits_hold(vector):
    rows, columns = 601, 300
    passable = np.ones((rows, columns), bool)
    passable[1::4, :-1] = passable[3::4, 1:] = False
    walk = [
        (row, column)
        for row in range(rows)
        for column in range(columns)[:: -1 if row % 4 == 2 else 1]
        if passable[row, column]
    ]
    expected = np.full(passable.shape, -1)
    expected[tuple(np.transpose(walk))] = range(len(walk))
    assert len(walk) > 2**16
    assert_array_equal(distance(passable, (0, 0)), expected)
    assert_array_equal(descend(expected, walk[-1]), walk[::-1])
    assert fill_time(passable, (0, 0)) == len(walk) - 1


def test_a_large_field_of_a_narrow_type():
    side = 4200
    expected = np.add.outer(np.arange(side, dtype=np.int16), np.arange(side, dtype=np.int16))
    expected[expected > 300] = -1
    assert np.array_equal(distance(np.ones((side, side), bool), (0, 0), limit=300, dtype=np.int16), expected)
