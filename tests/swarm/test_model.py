import copy
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from gridwave import Swarm
from tests.swarm.games import ATTRIBUTES, corridor, open_game, snapshot


def stepped(game, count):
    swarm = Swarm(**game)
    swarm.step(count)
    return swarm


def test_many_steps_at_once_are_single_steps():
    game = open_game((90, 90), 2500, life=2000)  # crowded for long enough to take several slices
    swarm = Swarm(**game)
    for _ in range(1500):
        swarm.step()
    assert snapshot(swarm) == snapshot(stepped(game, 1500))


def test_run_stops_at_a_time_and_step_goes_on():
    swarm = Swarm(**corridor(11))
    assert (swarm.run(0), swarm.run(3), swarm.run(2), swarm.time) == (None, None, None, 3)
    assert (swarm.run(10**30), swarm.time) == (5, 5)
    swarm.step(2)
    assert swarm.positions.tolist() == [[7], [5]]
    assert (swarm.run(100), swarm.run(4), swarm.time) == (5, None, 7)
    assert repr(swarm) == "<Swarm at time 7: 1 of 2 agents on (11,)>"


@pytest.mark.parametrize(("shape", "count"), [((3, 3), 1), ((3, 3), 0), ((0, 3), 0)])
def test_one_agent_or_none(shape, count):
    swarm = Swarm(np.ones(shape, bool), [[1, 1]] * count, [0] * count, [[0, 1, 2, 3]] * 4, scent_life=1)
    assert swarm.run(5) == 0
    swarm.step(1)
    assert swarm.positions.tolist() == [[0, 1]] * count
    assert (swarm.departures.shape, swarm.scent_left.sum()) == ((0, 3), count)


def through_pickle(swarm):
    return pickle.loads(pickle.dumps(swarm, pickle.HIGHEST_PROTOCOL))


@pytest.mark.parametrize("duplicate", [Swarm.copy, copy.copy, copy.deepcopy, through_pickle])
def test_a_copy_steps_on_its_own(duplicate):
    game = {**open_game((9, 9), 20, life=3), "periodic": (True, False)}
    swarm = stepped(game, 2)
    twin = duplicate(swarm)
    twin.step(20)
    assert snapshot(swarm) == snapshot(stepped(game, 2))
    swarm.step(5)
    assert snapshot(twin) == snapshot(stepped(game, 22))


def test_attributes_are_snapshots_and_arguments_are_not_kept():
    game = open_game((9, 9), 20, life=3)
    game["priorities"] = game["priorities"].astype(np.uint8)
    original = copy.deepcopy(game)
    swarm = stepped(game, 3)
    early = {name: getattr(swarm, name) for name in ATTRIBUTES[1:]}
    swarm.step(3)
    for name, array in early.items():
        assert np.array_equal(array, getattr(stepped(original, 3), name))
        array[...] = 0
    for name in "passable", "positions", "facing", "priorities":
        assert np.array_equal(game[name], original[name])
        game[name][...] = 0
    swarm.step(3)
    assert snapshot(swarm) == snapshot(stepped(original, 9))


def test_threads_take_turns():
    game = open_game((60, 60), 900, life=300)
    swarm = Swarm(**game)

    def work():
        for _ in range(40):
            swarm.step(25)
            seen = swarm.copy()
            assert seen.time % 25 == 0
            assert (seen.scent_left == 300).sum() == seen.alive.sum()
            assert (swarm.positions < 60).all()

    with ThreadPoolExecutor(3) as pool:
        for job in [pool.submit(work) for _ in range(3)]:
            job.result()
    assert snapshot(swarm) == snapshot(stepped(game, 3000))


INTERRUPTED = """
import _thread, pickle, sys, threading
swarms = pickle.load(sys.stdin.buffer)

def watch(swarm):
    while swarm.time == 0:
        pass
    _thread.interrupt_main()

for swarm, call in zip(swarms, ["step", "run"]):
    try:
        threading.Thread(target=watch, args=[swarm]).start()
        getattr(swarm, call)(10**30)
    except KeyboardInterrupt:
        pass
pickle.dump(swarms, sys.stdout.buffer)
"""


def test_a_long_run_can_be_watched_and_ctrl_c_leaves_a_whole_step():
    game = open_game((40, 40), 300, life=50)
    given = pickle.dumps([Swarm(**game), Swarm(**game)])
    run = subprocess.run([sys.executable, "-c", INTERRUPTED], input=given, capture_output=True, timeout=120)
    assert run.returncode == 0, run.stderr
    for swarm in pickle.loads(run.stdout):
        assert swarm.time > 0
        assert snapshot(swarm) == snapshot(stepped(game, swarm.time))
