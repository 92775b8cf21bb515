"""Long calls: progress, Ctrl-C, threads, forks, and grids past 2^31 cells."""

import signal

import numpy as np
import pytest

from gridwave import distance, fill_time, nearest
from tests.waves.calling import holds_in_threads, status_after_a_fork

CUBE = np.ones((120, 100, 100), bool)
CUBE_FIELD = np.indices(CUBE.shape).sum(axis=0)
SLOW_GRID = np.ones((60, 24, 24, 24), bool)
SLOW = {"connectivity": 4, "cut_corners": False}


@pytest.mark.parametrize("workers", [1, 3])
@pytest.mark.parametrize("wave", [distance, nearest])
def test_progress_rises_to_the_passable_cells(wave, workers):
    calls = []
    seeds = np.zeros(SLOW_GRID.shape, bool if wave is distance else np.uint8)
    seeds.flat[0] = 1
    wave(SLOW_GRID, seeds, workers=workers, progress=lambda *call: calls.append(call), **SLOW)
    assert calls == sorted(calls)
    assert 0 < calls[-2][0] < SLOW_GRID.size
    assert calls[-1] == (SLOW_GRID.size, SLOW_GRID.size)


def test_progress_and_its_errors_with_many_labels():
    labels = np.zeros(SLOW_GRID.shape, np.int32)
    labels.flat[::150] = np.arange(1, labels.flat[::150].size + 1)
    calls = []
    nearest(SLOW_GRID, labels, connectivity=4, workers=3, progress=lambda *call: calls.append(call))
    assert calls == sorted(calls)
    assert 0 < calls[0][0] < calls[-1][0] == SLOW_GRID.size
    with pytest.raises(ZeroDivisionError):
        nearest(SLOW_GRID, labels, connectivity=4, workers=3, progress=lambda done, total: done / 0)


@pytest.mark.parametrize("shape", ["open", "corridor"])
def test_progress_on_a_plane(shape):
    calls, passable = [], np.ones((5001, 4000), bool)
    if shape == "corridor":
        passable[1::4, :-1] = passable[3::4, 1:] = False
    distance(passable, (0, 0), workers=1, progress=lambda *call: calls.append(call))
    assert calls == sorted(calls)
    assert 0 < calls[-2][0] <= passable.sum()
    assert calls[-1] == (passable.sum(), passable.sum())


@pytest.mark.parametrize("workers", [1, 3])
def test_an_error_in_progress_ends_the_call(workers):
    calls = []

    def fail(done, total):
        calls.append(done)
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        distance(SLOW_GRID, (0, 0, 0, 0), workers=workers, progress=fail, **SLOW)
    assert len(calls) == 1


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer signal")
def test_a_signal_ends_a_wave_in_the_middle():
    passable = np.ones((3,) * 9, bool)
    out = np.full(passable.shape, 99, np.int32)
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
            distance(passable, (0,) * 9, connectivity=9, cut_corners=False, periodic=True, out=out)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
    assert out.max() != 1


def cube_is_right(_=None):
    return np.array_equal(distance(CUBE, (0, 0, 0), workers=3), CUBE_FIELD)


def test_calls_from_several_threads():
    assert holds_in_threads(cube_is_right, 12)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_call_after_a_fork():
    assert cube_is_right()
    assert status_after_a_fork(cube_is_right) == 0


@pytest.mark.parametrize("periodic", [False, [True, False]])
def test_cells_past_two_to_the_31(periodic):
    passable = np.zeros((2**15 + 8, 2**16), bool)  # pages that are only read take no memory
    passable[-2:, -50:] = True
    assert fill_time(passable, (2**15 + 7, 2**16 - 1), periodic=periodic) == 50
