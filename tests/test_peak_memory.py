"""How much memory a call takes, as the rise in a child process's resident size, which counts `malloc` too.

Each case makes its input and returns the call to measure.
"""

import ctypes
import platform
import re
import sys
from pathlib import Path

import numpy as np
import pytest

import gridwave
from gridwave.formats.grids import open_grid
from gridwave.formats.kind import Hints
from gridwave.swarm.fate import find_fate
from tests.capped import capped, needs_caps
from tests.swarm.games import open_game

pytestmark = [needs_caps, pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="this needs glibc")]

M_MMAP_THRESHOLD, PR_SET_THP_DISABLE = -3, 41
NOISE = 1 << 19  # bytes; Linux counts resident pages in batches


def status(name):
    return 1024 * int(re.search(rf"{name}:\s*(\d+) kB", Path("/proc/self/status").read_text())[1])


def print_peak(case, *arguments):
    libc = ctypes.CDLL(None)
    libc.prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0)  # huge pages would round each array up
    libc.mallopt(M_MMAP_THRESHOLD, 1 << 16)
    call = case(*arguments)
    call()  # the first call also loads code
    libc.malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # the peak starts again from the present size
    before = status("VmRSS")
    call()
    print(status("VmHWM") - before, file=sys.stderr)


@pytest.fixture
def peak(tmp_path):
    def peak(case, *arguments):
        ending = capped(tmp_path, print_peak, case, *arguments)
        assert ending.status == 0, ending.errors
        return int(ending.errors)

    return peak


def from_malloc(size):
    malloc = ctypes.CDLL(None).malloc
    malloc.restype = ctypes.c_void_p
    return lambda: ctypes.memset(malloc(size), 1, size)


def test_the_measure_sees_malloc(peak):
    assert peak(from_malloc, 1 << 23) == pytest.approx(1 << 23, abs=NOISE)


def any_angle(shape, blocked):
    passable = np.random.default_rng(0).random(shape) >= blocked
    sources = np.argwhere(passable)[[0, -1, passable.sum() // 2]]
    return lambda: gridwave.Map(passable, any_angle=True, connectivity=2).spread(sources, workers=1)


@pytest.mark.parametrize(("shape", "blocked"), [((900, 900), 0.3), ((64, 64, 64), 0)])
def test_any_angle_takes_at_most_16_bytes_a_cell_beyond_the_field(peak, shape, blocked):
    times, labels, mask = 8, 4, 1
    assert times <= peak(any_angle, shape, blocked) / np.prod(shape) <= times + labels + mask + 16


def swarm(side, count):
    game = open_game((side, side), count, life=5)
    return lambda: gridwave.Swarm(**game).step(3)


@pytest.mark.parametrize("count", [1, 250_000])
def test_a_swarm_takes_9_bytes_a_cell_and_64_an_agent(peak, count):
    assert peak(swarm, 1000, count) <= 9 * 1000**2 + 64 * count + NOISE


def fate(until):
    game = gridwave.Swarm(**open_game((60, 60), 100, life=2**40))

    def search():
        assert find_fate(game, until) is None

    return search


def test_the_search_for_a_cycle_does_not_grow_with_the_time_searched(peak):
    assert peak(fate, 100_000) < NOISE


def raw_block():
    with Path("a.raw").open("wb") as file:
        file.truncate(600**3)
    grid = open_grid(Path("a.raw"), Hints((600,) * 3, np.dtype("u1")))
    return lambda: grid[100:228, 100:228, 100:228]


def test_a_block_of_a_large_file_takes_little_memory(peak):
    assert peak(raw_block) < 2 * 128**3


def refusal(name):
    grid, places = np.broadcast_to(True, (2,) * 22), [(0,) * 22] * {"Map": 0, "shortest_path": 2}.get(name, 1)

    def call():
        with pytest.raises(ValueError, match="the limit is"):
            getattr(gridwave, name)(grid, *places, connectivity=22)

    return call


@pytest.mark.parametrize("name", ["distance", "fill_time", "nearest", "travel_time", "shortest_path", "Map"])
def test_limits_are_checked_before_anything_is_copied(peak, name):
    assert peak(refusal, name) < 2**22 // 4
