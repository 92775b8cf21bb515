"""Answers, evidence and steps, from the command, against the rules followed word for word."""

import itertools
import json
import re
from collections import Counter

import numpy as np
import pytest

from gridwave.contest.problems import NAMES, find
from gridwave.contest.problems.base import format_rows
from tests.contest.problems import naive


def lines(*tables):
    rows = [row for table in map(np.asarray, tables) for row in table.reshape(-1, table.shape[-1]).tolist()]
    return "".join(" ".join(map(str, row)) + "\n" for row in rows)


def as_steps(boards, width):
    return "".join(f"step {t}\n{lines(np.reshape(board, (-1, width)))}" for t, board in enumerate(boards))


@pytest.fixture
def solve(invoke):
    def solve(problem, text, *flags):
        result = invoke("solve", problem, *flags, stdin=text)
        assert (result.exit_code, result.stderr) == (0, "")
        return json.loads(result.stdout) if "--json" in flags else result.stdout

    return solve


@pytest.mark.parametrize("problem", NAMES)
def test_shared_cases(problem, shared, solve):
    cases = sorted((shared / "cases" / problem).glob("*.in"))
    assert cases
    for case in cases:
        expected = case.with_suffix(".ans").read_text().split()
        assert solve(problem, case.read_bytes()) == "\n".join(expected) + "\n", case
        assert np.ravel(solve(problem, case.read_bytes(), "--json")["answer"]).tolist() == list(
            map(int, expected)
        )


@pytest.mark.parametrize("name", NAMES)
def test_the_example_is_legal_and_canonical(name):
    problem = find(name)
    puzzle = problem.read(problem.example)
    assert puzzle.broken_limit() is None
    assert puzzle.text() == problem.example
    assert puzzle.answer()[0] > 1


@pytest.mark.parametrize(("problem", "axes"), [("tomato", 2), ("tomato-3d", 3), ("hyper-tomato", 11)])
def test_tomatoes(problem, axes, solve):
    rng = np.random.default_rng(axes)
    kinds = set()
    for _ in range(60):
        sides = np.ones(axes, int)
        sides[rng.integers(axes, size=4)] = rng.integers(1, 5 if axes > 2 else 10, 4)
        cells = rng.choice([-1, 0, 1], sides[::-1], p=rng.dirichlet([0.5, 0.7, 0.3]))
        text = lines(sides, cells)
        (answer,), boards = naive.tomato(text, axes)
        kinds.add(np.sign(answer))
        assert solve(problem, text) == f"{answer}\n"
        assert solve(problem, text, "--steps") == as_steps(boards, sides[0])
        report = solve(problem, text, "--json")
        assert (report["problem"], report["answer"]) == (problem, answer)
        last, never = report["evidence"]["last_to_ripen"], report["evidence"]["never_ripens"]
        assert (last is not None, never is not None) == (answer > 0, answer < 0)
        boards = np.reshape(boards, (-1, *cells.shape))
        if last:
            assert boards[-2:, *last].tolist() == [0, 1]
        if never:
            assert boards[-1, *never] == 0
    assert kinds == {-1, 0, 1}


def test_a_corridor_outlasts_sixteen_bits(solve):
    assert solve("tomato", "1 70000\n1\n" + "0\n" * 69999) == "69999\n"


def test_cheese(solve):
    rng = np.random.default_rng(0)
    for _ in range(80):
        cells = np.pad(rng.random(rng.integers(0, 11, 2)) < rng.choice([0, 0.5, 0.8, 1]), 1).astype(int)
        text = lines(cells.shape, cells)
        answer, boards = naive.cheese(text)
        assert solve("cheese", text) == "{}\n{}\n".format(*answer)
        assert solve("cheese", text, "--steps") == as_steps(boards, cells.shape[1])
        evidence = {"cheese_left": list(map(sum, boards))}
        assert solve("cheese", text, "--json") == {
            "problem": "cheese",
            "answer": answer,
            "evidence": evidence,
        }


@pytest.mark.parametrize(("layers", "side"), [(1, 1), (1, 4), (2, 3), (3, 3)])
def test_mazes(layers, side, solve):
    rng = np.random.default_rng(side)
    for density in (0, 0.4, 0.5, 0.7, 1):
        text = lines((rng.random((layers, side, side)) < density).astype(int))
        size = ("--layers", layers, "--side", side)
        counts = Counter(naive.maze(text, layers, side))
        answer = min(counts.keys() - {None}, default=-1)
        assert solve("maze", text, *size) == f"{answer}\n"

        survey = solve("maze", text, *size, "--survey", "--json")
        assert survey["answer"] == answer
        assert {row["length"]: row["stacks"] for row in survey["evidence"]["survey"]} == counts
        rows = re.findall(r"(?m)^ *(\w+) +(\d+)", solve("maze", text, *size, "--survey"))
        named = {str(length).lower(): str(count) for length, count in counts.items()}
        assert dict(rows) == {**named, "total": str(counts.total())}

        evidence = solve("maze", text, *size, "--json")["evidence"]
        steps = solve("maze", text, *size, "--steps")
        if answer < 0:
            assert evidence == {"order": None, "turns": None, "path": None}
            assert steps == "no stack has a way through\n"
        else:
            check_walk(text, side, answer, **evidence)
            check_layers(text, side, answer, steps)


def check_walk(text, side, answer, order, turns, path):
    path = list(map(tuple, path))
    assert (path[0], path[-1], len(path)) == ((0, 0, 0), (len(order) - 1, side - 1, side - 1), answer + 1)
    assert set(path) <= naive.stacked(text, side, order, turns)
    assert all(after in naive.neighbours(before) for before, after in itertools.pairwise(path))


def check_layers(text, side, answer, steps):
    heading = r"layer \d+: plate (\d+), turns (\d)\n"
    order, turns = np.array(re.findall(heading, steps), int).T.tolist()
    found = naive.distances(naive.stacked(text, side, order, turns), [(0, 0, 0)])
    expected = [found.get(cell, -1) for cell in np.ndindex(len(order), side, side)]
    assert list(map(int, re.sub(heading, "", steps).split())) == expected
    assert expected[-1] == answer


def test_the_example_maze_climbs_back(solve):
    text = find("maze").example
    report = solve("maze", text, "--json")
    check_walk(text, 5, report["answer"], **report["evidence"])
    assert min(np.diff([layer for layer, _, _ in report["evidence"]["path"]])) == -1


def random_sea(rng):
    side = rng.integers(1, 6)
    sharks = rng.integers(1, min(side * side, 12) + 1)
    board = rng.permutation(np.pad(np.arange(1, sharks + 1), (0, side * side - sharks))).reshape(side, side)
    preferences = rng.permuted(np.tile([1, 2, 3, 4], (4 * sharks, 1)), axis=1)
    return side, lines([side, sharks, rng.integers(1, 5)], board, rng.integers(1, 5, sharks), preferences)


def test_sharks(solve):
    rng = np.random.default_rng(0)
    kinds = set()
    for _ in range(30):
        side, text = random_sea(rng)
        (answer,), boards, departures = naive.shark(text)
        kinds.add(np.sign(answer))
        assert solve("shark", text) == f"{answer}\n"
        assert solve("shark", text, "--steps") == as_steps(boards, side)
        evidence = {"departures": departures, "remaining": sorted(set(boards[-1]) - {0})}
        assert solve("shark", text, "--json") == {"problem": "shark", "answer": answer, "evidence": evidence}
    assert kinds == {-1, 0, 1}


def test_each_fate_is_replayed(solve):
    rng = np.random.default_rng(1)
    kinds = set()
    for _ in range(30):
        _, text = random_sea(rng)
        report = solve("shark", text, "--fate", "--json")
        cycle = report["evidence"]["cycle"]
        kinds.add(cycle is None)
        if cycle is None:
            boards = [
                board for board, _, _ in itertools.islice(naive.shark_seconds(text), report["answer"] + 1)
            ]
            assert [max(board) == 1 for board in boards] == [False] * report["answer"] + [True]
            assert solve("shark", text, "--fate") == f"{report['answer']}\n"
        else:
            start, period = cycle["start"], cycle["period"]
            states = [
                state for _, _, state in itertools.islice(naive.shark_seconds(text), start + period + 1)
            ]
            assert states[start] == states[-1]
            assert (report["answer"], report["evidence"]["remaining"]) == (-1, sorted(states[-1][0].values()))
            assert (
                solve("shark", text, "--fate")
                == f"never: a cycle starts at second {start}, with period {period}\n"
            )
    assert kinds == {True, False}


def test_fate_goes_past_the_last_second(shared, solve):
    text = (shared / "cases/shark/ends-at-1001.in").read_text()
    assert (solve("shark", text), solve("shark", text, "--fate")) == ("-1\n", "1001\n")


@pytest.mark.parametrize("board", [[[-1]], [[127, -128], [0, 9]], [7, 100, 7]])
def test_rows_of_any_width_of_number(board):
    assert format_rows(np.array(board, np.int8)) == lines(board)
