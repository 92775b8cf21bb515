"""Grown cases in a check, and what a verdict says of its size."""

import json

import pytest

from tests.contest.judge.rows import VALIDATOR, WHOLE, in_c, write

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
