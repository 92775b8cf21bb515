import pytest

from gridwave import Swarm
from gridwave.swarm.fate import Alone, Cycle, find_fate
from tests.swarm.games import contest_game, corridor, random_game, snapshot
from tests.swarm.naive import NaiveSwarm


def told(fate):
    if isinstance(fate, Alone):
        return "alone", fate.time
    return ("cycle", fate.start, fate.period) if isinstance(fate, Cycle) else None


@pytest.mark.parametrize(("ndim", "longest"), [(1, 12), (2, 5), (3, 3), (4, 2)])
def test_fate_agrees_with_remembering_every_state(ndim, longest):
    kinds = set()
    for seed in range(100):
        game = random_game(seed, ndim, longest, most=4)
        expected = NaiveSwarm(**game).fate(120)
        assert told(find_fate(Swarm(**game), 120)) == expected, seed
        kinds.add(expected and expected[0])
    assert kinds == {"alone", "cycle", None}


def cycles(ndim, longest):
    games = [random_game(seed, ndim, longest, most=4) for seed in range(60)]
    fates = [find_fate(Swarm(**game), 300) for game in games]
    found = [(game, fate) for game, fate in zip(games, fates, strict=True) if isinstance(fate, Cycle)]
    assert len(found) >= 10
    return found


@pytest.mark.parametrize(("ndim", "longest"), [(1, 12), (2, 7), (3, 3), (4, 2)])
def test_each_cycle_replays(ndim, longest):
    for game, cycle in cycles(ndim, longest):
        twin, states = NaiveSwarm(**game), []
        for _ in range(cycle.start + cycle.period):
            if twin.time == cycle.start:
                assert snapshot(cycle.swarm) == twin.snapshot()
            states.append(twin.state())
            twin.step()
        assert twin.state() == states[cycle.start]
        assert len(set(states)) == len(states)


def test_a_cycle_is_decided_from_the_time_that_it_closes():
    for game, cycle in cycles(2, 6):
        closes = cycle.start + cycle.period
        assert find_fate(Swarm(**game), closes - 1) is None
        assert told(find_fate(Swarm(**game), closes)) == told(cycle)
        assert told(find_fate(Swarm(**game), 10**30)) == told(cycle)


def test_an_end_is_decided_from_its_time_and_the_swarm_is_left_as_it_is():
    swarm = Swarm(**contest_game(1904))
    before = snapshot(swarm)
    assert find_fate(swarm, 0) is find_fate(swarm, 1000) is None
    fate = find_fate(swarm, 1001)
    assert told(fate) == ("alone", 1001)
    assert (fate.swarm.time, fate.swarm.alive.sum()) == (1001, 1)
    assert snapshot(swarm) == before


def test_an_old_scent_alone_keeps_two_states_apart():
    # Agents 0 and 1 meet at once, and the winner then goes to and fro. Agent 2 is walled in.
    life = 300_000
    swarm = Swarm([1, 1, 1, 0, 1], [[0], [2], [4]], [1, 0, 0], [[0, 1], [1, 0]], scent_life=life)
    assert told(find_fate(swarm, 10**9)) == ("cycle", life + 2, 4)


def test_progress_rises_and_can_stop_the_search():
    swarm, calls = Swarm(**corridor(10_001)), []
    assert find_fate(swarm, 1000, lambda *call: calls.append(call)) is None
    assert calls == sorted(calls)
    assert calls[-1] == (2000, 2000)

    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        find_fate(swarm, 10**18, interrupt)
