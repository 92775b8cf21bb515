"""Near goals are searched for, and no wave crosses the grid for them."""

import numpy as np
import pytest

from gridwave import Map
from gridwave.methods import engines, jobs


@pytest.fixture
def waves(monkeypatch):
    sent, spread = [], engines.spread
    monkeypatch.setattr(engines, "spread", lambda *arguments: sent.append(1) or spread(*arguments))
    return sent


@pytest.mark.parametrize("moves", [{"any_angle": True}, {"connectivity": 2}])
def test_near_goals_take_no_wave_until_one_is_behind_a_long_wall(waves, moves):
    passable = np.ones((500, 500), bool)
    passable[:-1, 300] = False
    ground, start = Map(passable, **moves), (5, 290)
    near = [(row, 295) for row in range(20)]
    times = ground.spread(start).times
    waves.clear()
    np.testing.assert_allclose(ground.lengths(start, near), times[:20, 295])
    np.testing.assert_allclose([trip.route.length for trip in ground.routes(start, near)], times[:20, 295])
    assert not waves

    beyond = [(row, 302) for row in range(20)]
    np.testing.assert_allclose([trip.route.length for trip in ground.routes(start, beyond)], times[:20, 302])
    assert len(waves) == 1
    np.testing.assert_allclose(ground.lengths(start, near + beyond), times[:20, [295, 302]].T.ravel())


def test_lengths_do_not_wait_for_a_thread_that_dies_as_it_starts(monkeypatch):
    started = []
    monkeypatch.setattr(jobs, "start_new_thread", lambda *arguments: started.append(arguments))
    starts = [(row, 0) for row in range(9)]
    assert Map(np.ones((9, 9), bool)).lengths(starts, starts[::-1], workers=3).tolist() == [
        8,
        6,
        4,
        2,
        0,
        2,
        4,
        6,
        8,
    ]
    assert started
