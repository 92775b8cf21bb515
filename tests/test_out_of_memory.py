"""Wherever memory runs out, a call raises MemoryError or still gives the right result, and leaks nothing."""

import ctypes
import faulthandler
import gc
import os
import platform
import re
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

import numpy as np
import pytest

import gridwave
from gridwave.contest.problems import find
from gridwave.contest.problems.cheese.puzzle import Tray
from gridwave.grid.neighbourhood import lattice_of
from tests.capped import ROOM, capped, leave_room, needs_caps

pytestmark = needs_caps

TESTS = Path(__file__).parent
M_MMAP_THRESHOLD, M_ARENA_MAX = -3, -8
NOT_OURS = "returned NULL without setting|can't allocate lock"  # how NumPy and Python may run out of memory
PACKAGE = Path(gridwave.__file__).parent


def calls(side):
    """Calls that go through every kernel, by name. Each gives something that `array_equal` can compare."""
    random = np.random.default_rng(0)
    flat, solid = random.random((side, side)) < 0.8, random.random((side // 8, side // 8, 64)) < 0.8
    flat[0] = flat[:, -1] = True
    seeds = random.integers(1, 9, flat.shape) * (random.random(flat.shape) < 0.01)
    faces, cost, far = random.random(solid.shape) < 0.01, random.random(flat.shape) ** -2, (side - 1,) * 2
    field = gridwave.distance(flat, [0, 0])
    plates = find("maze").read(find("maze").example).plates  # its best walk climbs back, so it takes a search
    tray, text = Tray(np.pad(flat, 1).astype(np.int8)), f"{side} {side}" + " 1" * side**2

    def swarm():
        positions = np.argwhere(flat & (seeds > 0))
        made = gridwave.Swarm(flat, positions, positions[:, 0] % 4, [[0, 2, 1, 3]] * 4, scent_life=3)
        made.step(20)
        return made.copy().departures

    return {
        "distance": lambda: gridwave.distance(flat, [0, 0], workers=2),
        "distance in 3-D": lambda: gridwave.distance(
            solid, faces, connectivity=3, cut_corners=False, workers=2
        ),
        "distance in bytes": lambda: gridwave.distance(solid, faces, periodic=True, dtype=np.int8),
        "fill_time": lambda: gridwave.fill_time(flat | True, [0, 0]),
        "nearest": lambda: gridwave.nearest(flat, seeds, workers=2),
        "many labels": lambda: gridwave.nearest(flat, np.cumsum(seeds).reshape(seeds.shape) * (seeds > 0)),
        "labels that tie": lambda: gridwave.nearest(flat, seeds, cost=cost > 4, workers=2),
        "descend": lambda: gridwave.descend(field, far),
        "travel_time": lambda: gridwave.travel_time(flat, [0, 0], cost=cost, connectivity=2, workers=2),
        "travel_time in 3-D": lambda: gridwave.travel_time(solid, faces, connectivity=3, workers=2),
        "shortest_path": lambda: gridwave.shortest_path(flat, (0, 0), far, cost=cost).length,
        "lengths": lambda: gridwave.Map(flat, cost=cost).lengths([(0, 0), (0, 9)], [far, (0, 50)], workers=2),
        "knight": lambda: gridwave.Map(flat, moves="knight").spread((0, 0), workers=2).times,
        "knight with costs": lambda: gridwave.travel_time(flat, [0, 0], cost=cost, moves="knight", workers=2),
        "any angle": lambda: gridwave.shortest_path(flat[:64], (0, 0), (63, side - 1), any_angle=True).cells,
        "any angle with costs": lambda: (
            gridwave.shortest_path(flat[:64], (0, 0), (63, side - 1), cost=cost[:64], any_angle=True).cells
        ),
        "best_stack": lambda: gridwave.best_stack(plates).length,
        "survey_stacks": lambda: list(gridwave.survey_stacks(plates[:3]).values()),
        "Swarm": swarm,
        "cheese": tray.answer,
        "reading": lambda: find("tomato").read(text).cells,
    }


def preparing():
    """These also use parts of NumPy that crash when memory runs out, so only the kernels are refused."""
    flat = np.random.default_rng(0).random((7, 7)) < 0.8
    flat[0] = flat[:, -1] = True
    ways = {"subgoals": {}, "landmarks": {"cost": np.tri(7) + 1}, "corners": {"any_angle": True}}
    return {
        name: lambda way=way: gridwave.Map(flat, **way).prepare().route((0, 0), (6, 6)).length
        for name, way in ways.items()
    }


def use_up_the_heap():
    """What malloc has to spare would serve a call without asking the system."""
    library = ctypes.CDLL(None)
    library.malloc.restype = ctypes.c_void_p
    library.mallopt(M_MMAP_THRESHOLD, 4096)
    library.mallopt(M_ARENA_MAX, 1)
    leave_room(0)
    while library.malloc(8192):
        pass
    leave_room(ROOM)


def starve():
    """Leave each call no room, and then ever more, until it has enough."""
    faulthandler.enable()
    starved = set()
    for name, call in (everything := calls(400)).items():
        right = call()
        use_up_the_heap()
        for room in (int(4096 * 1.5**power) - 4096 for power in count()):
            assert room < ROOM, name
            leave_room(room)
            try:
                result = call()
                break
            except Exception as caught:
                error = caught
            finally:
                leave_room(ROOM)
            assert isinstance(error, MemoryError) or re.search(NOT_OURS, str(error)), (name, error)
            starved.add(name)
            del error  # its traceback holds the call's memory
        assert np.array_equal(result, right), name
    assert set(everything) - starved <= {"best_stack", "survey_stacks", "descend"}  # they need very little


def test_under_a_cap_on_memory(tmp_path):
    ending = capped(tmp_path, starve)
    assert ending == (0, ""), ending.errors


def refuse_each():
    """Refuse each call its first allocation, then its second, and so on. Print the kernels that asked."""
    library = ctypes.CDLL(None)
    (ctypes.c_char * 4096).in_dll(library, "kernels").value = os.fsencode(PACKAGE)
    countdown, refused = (
        ctypes.c_long.in_dll(library, "countdown"),
        ctypes.c_char_p.in_dll(library, "refused"),
    )
    for name, call in (calls(200) | preparing()).items():
        right, number = call(), 0
        while countdown.value <= 0:
            lattice_of.cache_clear()
            countdown.value = number = number + 1 + number // 32
            with suppress(MemoryError):
                assert np.array_equal(call(), right), (name, number)
            if countdown.value <= 0:
                print(Path(os.fsdecode(refused.value)).relative_to(PACKAGE).as_posix().partition(".")[0])
        countdown.value = 0
        assert is_all_freed(library), name


def is_all_freed(library):
    lattice_of.cache_clear()
    gc.collect()
    unfreed, deadline = (ctypes.c_void_p * 2**16).in_dll(library, "unfreed"), time.monotonic() + 30
    while any(unfreed) and time.monotonic() < deadline:  # A team's threads end a little after its call.
        time.sleep(0.01)
    return not any(unfreed)


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc" or not shutil.which("cc"), reason="needs glibc and cc")
def test_when_any_one_allocation_is_refused(tmp_path):
    library = tmp_path / "refuse.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, TESTS / "refuse.c", "-ldl"], check=True)
    child = subprocess.run(
        [sys.executable, "-X", "faulthandler", "-c", f"import {__name__} as test; test.refuse_each()"],
        cwd=TESTS.parent,
        env={**os.environ, "LD_PRELOAD": str(library)},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert (child.returncode, child.stderr) == (0, "")
    allocating = {
        source.relative_to(PACKAGE).with_suffix("").as_posix()
        for source in PACKAGE.rglob("*.pyx")
        if re.search(r"\b(m|c|re)alloc\(", source.read_text(encoding="utf-8"))
    }
    assert allocating - set(child.stdout.split()) == set()
