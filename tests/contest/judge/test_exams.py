"""Each problem's cases and variants, beside the solver and beside programs written apart from them."""

from functools import cache
from itertools import islice

import numpy as np
import pytest

from gridwave.contest.judge.keeper import Limits
from gridwave.contest.judge.plan import plan
from gridwave.contest.judge.runner import Program, open_runner
from gridwave.contest.judge.trials import Tester as CaseTester
from gridwave.contest.problems import NAMES, find
from gridwave.contest.problems.maze.exam import mistakes as maze
from gridwave.contest.problems.shark.exam.game import Game
from gridwave.contest.problems.tomato.exam import mistakes as tomato
from tests.contest.judge import faulty

AMPLE = Limits(60, 2**30)


@cache
def cases_of(name):
    return plan(faulty.exam_of(name), 0)


@pytest.mark.parametrize("name", NAMES)
def test_cases_and_moves_give_inputs_that_pass_strict(name):
    problem, exam = find(name), faulty.exam_of(name)
    for case in cases_of(name):
        assert problem.read(case.text()).broken_limit() is None
    for case in [case for case in cases_of(name) if case.phase == "random"][::12]:
        for move in exam.moves:
            for puzzle in islice(move(case.puzzle), 12):
                if puzzle.broken_limit() is None:
                    assert problem.read(puzzle.text()).text() == puzzle.text()


@pytest.mark.parametrize("name", NAMES)
def test_every_variant_is_caught(name):
    for mistake in faulty.exam_of(name).mistakes:
        for variant in mistake.variants:
            assert any(case.shows(variant) for case in cases_of(name)), mistake.name


def test_the_seed_alone_decides_the_cases():
    exam = faulty.exam_of("shark")
    again, other = ([case.text() for case in plan(exam, seed)] for seed in (0, 1))
    assert [case.text() for case in cases_of("shark")] == again != other


@pytest.mark.parametrize("name", ["tomato", "tomato-3d", "hyper-tomato", "maze", "shark"])
def test_the_solver_under_the_variants_is_right(name):
    solvers = {"maze": maze.search, "shark": lambda sea: Game(sea).play()}
    solve = solvers.get(name, lambda box: tomato.last_day(box, tomato.search(box)))
    for case in cases_of(name):
        assert solve(case.puzzle) == case.expected, case.name


def test_the_rare_cases_are_what_their_names_say():
    seas = {case.name: case.puzzle for case in cases_of("shark")}
    for second in (999, 1000, 1001, 1002):
        assert seas[f"ends-at-{second}"].swarm().run(2000) == second
        assert len(seas[f"ends-at-{second}"].board) <= 4
    departures = seas["three-on-a-cell"].solve().evidence["departures"]
    assert [(one["second"], one["cell"]) for one in departures] == [(1, [1, 1])] * 2

    climbing = [case.puzzle.best().path for case in cases_of("maze") if case.name == "climbs-back"]
    assert climbing
    assert all((np.diff(np.array(path)[:, 0]) < 0).any() for path in climbing)

    for name in ("tomato", "tomato-3d", "hyper-tomato"):
        boxes = {case.name: case for case in cases_of(name)}
        assert boxes["corridor-past-65535-days"].expected[0] > 65535
        assert max(case.puzzle.cells.size for case in boxes.values()) == 10**6


@pytest.mark.parametrize("name", ["hyper-tomato", "cheese", "maze", "shark"])
def test_a_program_with_each_mistake_matches_a_variant(name, program):
    """Where a variant goes wrong, the C program with that mistake goes wrong in the same way."""
    with open_runner(1) as runner:
        for mistake in faulty.exam_of(name).mistakes:
            command = ("/bin/sh", "-c", program(name, mistake.name))
            tester = CaseTester(runner, Program(command, runner.folder, AMPLE))
            telling = (case for case in cases_of(name) if any(map(case.shows, mistake.variants)))
            failures = (trial for trial in tester.try_each(telling) if trial.verdict != "AC")
            assert list(islice(failures, 2)), mistake.name
            assert any(
                all(trial.gave(variant.answer(trial.case.puzzle)) for trial in tester.trials)
                for variant in mistake.variants
            ), mistake.name


@pytest.mark.parametrize("name", NAMES)
def test_the_manual_lists_the_mistakes(name):
    page = (faulty.PROGRAMS.parents[3] / "docs" / "judge.md").read_text(encoding="utf-8")
    assert "| " + " ".join(f"`{mistake}`" for mistake in faulty.modelled(name)) + " |" in page
