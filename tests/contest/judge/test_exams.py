"""Each problem's cases and variants, beside the solver and beside programs written apart from them."""

import subprocess
from functools import cache
from itertools import islice

import numpy as np
import pytest

from gridwave.contest.problems import NAMES, find
from gridwave.contest.problems.maze.exam import mistakes as maze
from gridwave.contest.problems.shark.exam.game import Game
from gridwave.contest.problems.tomato.exam import mistakes as tomato
from gridwave.language import speaking
from tests.contest.judge import faulty

cases_of = cache(faulty.cases_of)


@cache
def right(puzzle):
    return puzzle.answer()


def puzzles_of(name):
    return [puzzle for _, puzzle in cases_of(name)]


def answers_of(name, part=0):
    return {right(puzzle)[part] for puzzle in puzzles_of(name)}


def printed(command, puzzle):
    """None after a crash."""
    run = subprocess.run(command, shell=True, input=puzzle.text().encode(), capture_output=True)
    return None if run.returncode else tuple(map(int, run.stdout.split()))


@pytest.mark.parametrize("name", NAMES)
def test_cases_and_moves_give_inputs_that_pass_strict(name):
    problem, exam = find(name), faulty.exam_of(name)
    for puzzle in puzzles_of(name):
        assert problem.read(puzzle.text()).broken_limit() is None
    for drawn in [puzzle for kind, puzzle in cases_of(name) if kind in ("small", "medium")][::12]:
        for move in exam.moves:
            for puzzle in islice(move(drawn), 12):
                if puzzle.broken_limit() is None:
                    assert problem.read(puzzle.text()).text() == puzzle.text()


@pytest.mark.parametrize("name", NAMES)
def test_a_few_first_cases_show_every_variant(name):
    """`make cases` finds new ones."""
    exam = faulty.exam_of(name)
    first = [puzzle for _, puzzle in exam.first(np.random.default_rng(1))]
    assert len(first) <= 8
    assert [puzzle.text() for puzzle in first] == [puzzle.text() for puzzle in puzzles_of(name)[: len(first)]]
    for mistake in exam.mistakes:
        for variant in mistake.variants:
            assert any(variant.answer(puzzle) != right(puzzle) for puzzle in first), mistake.name


def test_the_seed_alone_decides_the_cases():
    again, other = ([puzzle.text() for _, puzzle in faulty.cases_of("shark", seed)] for seed in (0, 1))
    assert [puzzle.text() for puzzle in puzzles_of("shark")] == again != other


@pytest.mark.parametrize("name", ["tomato", "tomato-3d", "hyper-tomato", "maze", "shark"])
def test_the_solver_under_the_variants_is_right(name):
    solvers = {"maze": maze.search, "shark": lambda sea: Game(sea).play()}
    solve = solvers.get(name, lambda box: tomato.last_day(box, tomato.search(box)))
    for kind, puzzle in cases_of(name):
        assert solve(puzzle) == right(puzzle), kind


@pytest.mark.parametrize(
    ("name", "sides", "days"),
    [
        ("tomato", [1000, 1000], 660_000),
        ("tomato-3d", [100, 100, 100], 320_000),
        ("hyper-tomato", [10**6, *[2**16] * 9, 10**6], 999_999),
    ],
)
def test_the_range_of_the_boxes(name, sides, days):
    assert (np.max([box.cells.shape for box in puzzles_of(name)], axis=0) >= sides).all()
    assert max(answers_of(name)) >= days
    assert {-1, 0, 1} <= {right(box)[0] for box in puzzles_of(name) if box.cells.size > 995_000}
    assert right(dict(cases_of(name))["corridor-past-65535-days"])[0] > 65535


def test_the_range_of_the_trays():
    assert {(3, 3), (3, 100), (100, 3), (100, 100)} <= {tray.cells.shape for tray in puzzles_of("cheese")}
    assert {1, 7, 16, 32, 33, 49} <= answers_of("cheese")
    assert max(answers_of("cheese", 1)) > 6400
    melted = {kind: -np.diff(tray.solve().evidence["cheese_left"]) for kind, tray in cases_of("cheese")}
    assert melted["last-hour-melts-the-most"][-1] > max(melted["last-hour-melts-the-most"][:-1])
    assert np.diff(melted["last-hour-melts-more-than-the-one-before"])[-1] > 0


def test_the_range_of_the_mazes():
    assert {-1, *range(12, 49, 2)} <= answers_of("maze")
    climbing = [puzzle.best().path for kind, puzzle in cases_of("maze") if kind == "climbs-back"]
    assert climbing
    assert all((np.diff(np.array(path)[:, 0]) < 0).any() for path in climbing)


def test_the_range_of_the_seas():
    ending = [sea for sea in puzzles_of("shark") if right(sea) != (-1,)]
    assert {len(sea.board) for sea in ending} == set(range(2, 21))
    assert {2, 200} <= {len(sea.facing) for sea in ending}  # 200 fill a colour of the chessboard
    assert {257, 308} <= {len(sea.facing) for sea in puzzles_of("shark")}
    assert {1, 1000} <= {sea.scent_life for sea in puzzles_of("shark")}
    assert {1, 128, 256, 512, 1000} <= answers_of("shark")
    seas = dict(cases_of("shark"))
    for second in (999, 1000, 1001, 1002):
        assert seas[f"ends-at-{second}"].swarm().run(2000) == second
        assert len(seas[f"ends-at-{second}"].board) <= 4
    departures = seas["three-on-a-cell"].solve().evidence["departures"]
    assert [(one["second"], one["cell"]) for one in departures] == [(1, [1, 1])] * 2


def test_a_crowd_leaves_one_shark_of_each_colour():
    for sharks in (257, 280, 308):
        sea = dict(cases_of("shark"))[f"two-left-of-{sharks}"]
        left = sea.solve().evidence["remaining"]
        assert sorted(np.argwhere(sea.board == shark).sum() % 2 for shark in left) == [0, 1]


@pytest.mark.parametrize(
    ("name", "fault"), [(name, fault) for name, faults in faulty.AT_THE_EXTREMES.items() for fault in faults]
)
def test_a_fault_at_the_extremes_is_caught(name, fault, program):
    wrong = (one for one in reversed(puzzles_of(name)) if printed(program(name, fault), one) != right(one))
    puzzle = next(wrong)
    assert printed(program(name), puzzle) == right(puzzle)


@pytest.mark.parametrize(
    ("name", "case", "fault"),
    [
        ("cheese", "last-hour-is-not-least", "fewest-melted"),
        ("maze", "long-walk-42", "gives-up-at-40"),
        ("shark", "crowd-of-272", "count-in-a-byte"),
    ],
)
def test_the_shared_extremes_show_faults_that_are_caught(name, case, fault, program, shared):
    puzzle = find(name).read((shared / "cases" / name / f"{case}.in").read_text())
    assert printed(program(name, fault), puzzle) != right(puzzle)


@pytest.mark.parametrize("name", ["hyper-tomato", "cheese", "maze", "shark"])
def test_a_program_with_each_mistake_matches_a_variant(name, program):
    """On the first cases, the C program with a mistake goes wrong, and just as one of its variants does."""
    exam = faulty.exam_of(name)
    first = [puzzle for _, puzzle in exam.first(np.random.default_rng(0))]
    for mistake in exam.mistakes:
        outputs = [printed(program(name, mistake.name), puzzle) for puzzle in first]
        assert outputs != list(map(right, first)), mistake.name
        assert any(outputs == list(map(variant.answer, first)) for variant in mistake.variants), mistake.name


def test_a_detail_is_in_the_language_of_the_moment():
    (mistake,) = (one for one in faulty.exam_of("tomato").mistakes if one.name == "short-queue")
    assert str(mistake.variants[0].detail) == "about 1,000 places"
    with speaking("ko"):
        assert str(mistake.variants[0].detail) == "크기 약 1,000"


@pytest.mark.parametrize("name", NAMES)
def test_the_manual_lists_the_mistakes(name):
    page = (faulty.PROGRAMS.parents[3] / "docs" / "judge.md").read_text(encoding="utf-8")
    assert "| " + " ".join(f"`{mistake}`" for mistake in faulty.modelled(name)) + " |" in page
