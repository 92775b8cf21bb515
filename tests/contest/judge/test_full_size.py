"""Grown cases in a check, and what a verdict says of its size."""

import json

import pytest

from tests.contest.judge.rows import GENERATOR, NO_SEVENS, VALIDATOR, WHOLE, in_c, write

BOUNDED = WHOLE | {
    "validator.c": VALIDATOR.replace("columns < 1", "columns < 1 || rows > 7 || columns > 16"),
}
IN_A_BYTE = in_c("(signed char) (total + cell)")


@pytest.fixture
def check(invoke, workplace):
    def check(files, code, *options):
        write(workplace, {"mine.c": code} | {f"rows/{name}": text for name, text in files.items()})
        return invoke("check", "rows", "mine.c", "-t", 60, "-j", 1, *options).stdout

    return check


def test_a_fault_that_needs_size_is_found_whatever_the_budget_and_shrunk(check):
    assert check(BOUNDED, IN_A_BYTE, "--budget", 1e-9).startswith("WA")
    shrunk = json.loads(check(BOUNDED, in_c("columns > 9 ? 0 : total + cell"), "--json"))["input"]
    assert sorted(shrunk.split()) == ["0"] * 9 + ["1", "1", "10"]


def test_a_verdict_says_how_large_the_cases_were(check):
    text = " ".join(check(BOUNDED, in_c()).split())
    assert text.endswith("Largest input: 229 bytes in 8 lines, beginning '7 16'.")
    assert "No input could be grown" in " ".join(check(WHOLE, in_c()).split())
    assert not json.loads(check(WHOLE, in_c(), "--json"))["full_size"]


@pytest.mark.parametrize(
    "files",
    [
        {"correct.c": IN_A_BYTE, "correct_2.c": in_c()},
        {"correct.c": in_c("columns < 9 ? total + cell : *(volatile int *) 0")},
        {"correct.c": in_c("total + cell + (columns > 9) * columns * 200000000")},
    ],
    ids=["disagreement", "crash", "overflow"],
)
def test_a_grown_case_that_is_in_doubt_blames_nobody(check, files):
    assert check(BOUNDED | files, in_c()).startswith("AC: ")


def test_grown_cases_are_kept_until_the_folder_changes(check, workplace, monkeypatch):
    check(BOUNDED, in_c())
    monkeypatch.setattr("gridwave.contest.judge.folders.grown._grow", lambda *_: pytest.fail("grown again"))
    assert "'7 16'" in check(BOUNDED, in_c())
    with pytest.raises(pytest.fail.Exception):
        check(BOUNDED | {"1.in": "1 1\n5\n"}, in_c())


def test_a_bounded_set_keeps_the_largest(invoke, workplace):
    write(workplace / "rows", BOUNDED)
    assert "wrote 3 cases" in invoke("cases", "rows", "set", "--format", "oj", "--cases", 3).stderr
    assert [path.read_text()[:4] for path in workplace.glob("set/*.in")] == ["7 16"] * 3


def test_a_failed_sample_is_reported_with_few_draws_and_no_growing(check, workplace, monkeypatch):
    monkeypatch.setattr("gridwave.contest.judge.folders.making.DRAWS", 300)
    monkeypatch.setattr("gridwave.contest.judge.folders.task.grown_inputs", lambda *_: pytest.fail("grown"))
    found = json.loads(check(BOUNDED | {"sample.in": "1 1\n7\n"}, NO_SEVENS, "--json"))
    assert [found[key] for key in ("verdict", "cases", "complete", "input")] == ["WA", 1, False, "1 1\n7\n"]
    assert found["planned"] < 10


def test_a_passed_sample_is_not_run_again(check):
    found = json.loads(check(WHOLE | {"sample.in": "1 1\n7\n"}, in_c(), "--json"))
    assert (found["cases"], found["planned"], found["complete"]) == (7, 7, True)


def test_a_bounded_set_draws_no_more_than_it_needs_and_keeps_each_fixed_large_input(invoke, workplace):
    files = {
        "correct.c": in_c(),
        "generator.py": f"open({str(workplace / 'draws')!r}, 'a').write('x')\n{GENERATOR}",
        "singlegen_a.py": "print('1 1 1')",
        "singlegen_b.py": "print('1 1 2')",
    }
    write(workplace / "rows", files)
    invoke("cases", "rows", "set", "--format", "oj", "--cases", 2)
    assert sorted(path.read_text() for path in workplace.glob("set/*.in")) == ["1 1 1\n", "1 1 2\n"]
    assert len((workplace / "draws").read_text()) < 6


@pytest.mark.parametrize(("files", "ran"), [({}, 7), ({"singlegen.py": "print('1 1\\n5')"}, 2)])
def test_random_cases_leave_half_of_the_budget_only_if_larger_ones_follow(check, monkeypatch, files, ran):
    monkeypatch.setattr("gridwave.contest.judge.check.Deadline.used", 0.75)
    monkeypatch.setattr("gridwave.contest.judge.folders.making.Deadline.passed", False)
    assert json.loads(check(WHOLE | {"sample.in": "1 1\n7\n"} | files, in_c(), "--json"))["cases"] == ran
