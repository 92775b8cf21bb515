"""Steps on planes of many sizes and shapes, against the naive twin."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from gridwave import distance, fill_time
from gridwave.errors import InputError
from tests.waves import naive

SIDES = [2, 3, 4, 5, 20, 23, 24, 25, 27, 28, 29, 32, 47, 48, 49, 52, 72, 97]


def winding(rows, columns, width):
    """Corridors of this width, joined at alternate ends."""
    passable = np.ones((rows, columns), bool)
    passable[width :: 2 * width + 2, :-width] = passable[2 * width + 1 :: 2 * width + 2, width:] = False
    return passable


def assert_right(passable, sources, **options):
    expected = naive.distance_by_sweeps(passable, sources, **options)
    for workers in (1, 2, 5):
        assert_array_equal(distance(passable, sources, workers=workers, **options), expected)


def test_random_planes(vector):
    for seed in range(250):
        rng = np.random.default_rng(seed)
        passable = rng.random(rng.choice(SIDES, 2)) < rng.choice([0.45, 0.62, 0.7, 0.9, 1])
        sources = np.zeros_like(passable)
        sources.flat[rng.integers(0, sources.size, rng.choice([0, 1, 2, 5, 100, 2000]))] = True
        limit = int(rng.integers(0, 30)) if rng.random() < 0.3 else None
        connectivity = int(rng.integers(1, 3))
        expected = naive.distance_by_sweeps(passable, sources, connectivity, limit=limit)
        types = [np.int16, np.int32, np.int64, *[np.int8] * (int(expected.max()) < 128)]
        given = sources if seed % 2 else np.argwhere(sources & passable)
        for dtype in types:
            field = distance(passable, given, connectivity=connectivity, limit=limit, dtype=dtype)
            assert_array_equal(field, expected, f"seed {seed}")
        if limit is None:
            time = None if (expected[passable] < 0).any() else expected.max(initial=0)
            assert fill_time(passable, given, connectivity=connectivity) == time, seed


@pytest.mark.parametrize("connectivity", [1, 2])
@pytest.mark.parametrize("options", [{}, {"limit": 13}])
def test_a_front_wide_enough_for_threads(connectivity, options):
    rng = np.random.default_rng(0)
    passable, sources = rng.random((750, 701)) < 0.75, rng.random((750, 701)) < 0.001
    assert_right(passable, sources, connectivity=connectivity, **options)


def test_many_small_mazes_at_once():
    cell = np.pad(winding(23, 23, 1), (0, 1))
    passable = np.tile(cell, (20, 21))
    sources = np.zeros_like(passable)
    sources[::24, ::24] = True
    assert distance(cell, (0, 0)).max() > 255
    assert_right(passable, sources)


@pytest.mark.parametrize("connectivity", [1, 2])
def test_a_front_that_thins_and_widens_in_turn(connectivity):
    passable = np.ones((300, 130), bool)
    passable[100:110] = passable[200:210] = np.pad(winding(8, 130, 1), [(1, 1), (0, 0)])
    passable[[100, 200], 0] = passable[[109, 209], 0] = True
    sources = np.zeros_like(passable)
    sources[0, 70] = True
    assert naive.distance_by_sweeps(passable, sources, connectivity)[-1, -1] > 1000
    assert_right(passable, sources, connectivity=connectivity)


@pytest.mark.parametrize("limit", range(124, 133))
def test_a_step_past_the_largest_value_is_an_error_only_within_the_limit(limit):
    passable, expected = np.ones((200, 200), bool), np.add.outer(np.arange(200), np.arange(200))
    if limit > 127:
        with pytest.raises(InputError, match="exceeds 127"):
            distance(passable, (0, 0), limit=limit, dtype=np.int8)
    else:
        field = distance(passable, (0, 0), limit=limit, dtype=np.int8)
        assert_array_equal(field, np.where(expected > limit, -1, expected))


def test_true_may_be_any_nonzero_byte():
    values = np.random.default_rng(0).choice(np.array([0, 1, 2, 128, 255], np.uint8), (200, 200))
    sources = values == 2
    assert_array_equal(distance(values.view(bool), sources), naive.distance_by_sweeps(values != 0, sources))
