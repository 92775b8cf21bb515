"""Printed boards of any kind: reading them, and where they part from a reference's."""

import pytest

from gridwave.contest.judge.parting import TwoRuns
from gridwave.contest.judge.parting_report import describe_runs, exhibit
from gridwave.contest.judge.printout import of_file, of_run
from gridwave.contest.judge.running.runs import Run
from gridwave.contest.judge.showing import WIDTH
from tests.contest.judge import piles

RIGHT = "step 0\n1 2\n3\nfuel: 9\nstep 1\n1\n3 2\nfuel: 8\nsmell:\na b\nc d\n"


def printout(text, answer="", status=0, stop=None):
    return of_run(Run(status, (text + answer).encode(), b"", 0, 0, stop), answer.encode())


def test_a_step_has_a_main_board_and_named_parts():
    (step,) = printout("debug\r\nStep 4:\r\nmy fuel: 1 2\r\n[1, -2]\r\n\r\n 3\r\n냄새:\r\na:1 .\r\n").steps
    assert step.number == 4
    assert step.parts() == {"my fuel": [["1", "2"]], "": [["1", "-2"], ["3"]], "냄새": [["a:1", "."]]}


@pytest.mark.parametrize(
    ("output", "answer"),
    [
        ("step 0\n7\nstep 1\n7\n7\n", "7\n"),
        ("step 0\n7\nwww\nstep 1\n7\nyyy\n", "www\nyyy\n"),
        ("step 0\n7\nstep 1\n7\n5\n", "step 0\n7\nstep 1\n7\n5\n"),
    ],
)
def test_the_answer_is_no_row(output, answer):
    steps = of_run(Run(0, output.encode(), b"", 0, 0, None), answer.encode()).steps
    assert steps == [(0, ["7"]), (1, ["7"])]


@pytest.mark.parametrize(
    ("text", "boards", "answer"),
    [
        ("1 0\n0 0\n\n \n1 1\n1 0\n3\n5\n", ["1 0/0 0", "1 1/1 0"], "3\n5"),
        ("1 0\n0 0\n\n42", ["1 0/0 0"], "42"),
        ("step 1\n.#\n10\nstep 1\n##\n11\n2", [". #/1 0", "# #/1 1"], "2"),
        ("step 1\n10\n5\nstep 2\n10\n15", ["10/5", "10/15"], ""),
    ],
)
def test_a_file_needs_no_headings_and_no_spaces(text, boards, answer):
    steps, found = of_file(text)
    assert (["/".join(step.lines) for step in steps], found) == (boards, answer)


@pytest.mark.parametrize(
    ("printed", "words"),
    [
        (printout(RIGHT, "5\n"), "No printed board is wrong. Look at how the answer"),
        (printout("step 1\n1\n3  2\nmine: 0\n"), "No printed board is wrong. Look at how the answer"),
        (printout("step 0\n1 2\n3\n"), "the last is step 0, expected step 1"),
        (printout(RIGHT + "step 2\n0\n"), "the last is step 2, expected step 1"),
        (printout(RIGHT + "step 1\n0\n"), "up to step 1, but step 1 follows it"),
        (
            printout("step 0\n1 2\n3\nstep 1\n1\n", status=-11),
            "up to step 0, the last that could be compared",
        ),
        (printout("step 0\n1 2\n3\nstep 1\n1\n3 2 1", stop="output"), "up to step 0, the last that could"),
        (printout("step 1\n1\n3\n"), "step 1, row 1, column 1 (counting from 0): expected 2, found no cell."),
        (printout("step 1\n1\n3 2\n4 4\n"), "expected no cell, found 4. There is 1 more wrong cell."),
        (
            printout(RIGHT.replace("8", "7").replace("d", "e")),
            "fuel: expected 8, found 7. Also wrong: smell.",
        ),
        (
            printout(RIGHT.replace("c", "\x1b")),
            "smell, row 1, column 0 (counting from 0): expected c, found \\x1b",
        ),
        (printout("step 0\n12\n3\n"), "That is before any step"),
        (printout("step 0\ngrid:\n1 2\n3\n"), "To see the first wrong step"),
        (printout("", "5\n"), "To see the first wrong step"),
    ],
)
def test_only_what_both_print_is_compared(printed, words):
    assert words in describe_runs(TwoRuns(printout(RIGHT), printed))


def test_a_large_board_is_shown_around_its_first_wrong_cell():
    text = "step 1\n" + "".join(" ".join(str(30 * y + x) for x in range(30)) + "\n" for y in range(30))
    _, *lines, note = exhibit(TwoRuns(printout(text), printout(text.replace(" 628 ", " 0 "))))
    assert max(map(len, lines)) <= WIDTH
    assert "row 14, column 22" in note
    assert (len(lines), lines[0].split()[0]) == (12, "442")
    assert lines[6].replace("[", " [").split()[6::8] == ["[628]", "[0]"]


def test_check_shows_both_boards_at_the_first_wrong_step(invoke, tmp_path):
    result = invoke("check", *piles.write(tmp_path))
    said, boards = result.stdout.split("First wrong step: ")[1].split("    expected ")
    assert " ".join(said.split()) == (
        "step 2, row 0, column 1 (counting from 0): expected 2, found 3. There is 1 more wrong cell. "
        "Also wrong: top, parity."
    )
    assert [line.split() for line in boards.splitlines()[1:]] == [
        ["1", "[2]", "1", "[3]"],
        ["0", "-1", "0", "-1"],
        ["9", "4", "[3]", "9", "4", "[2]"],
    ]


def test_a_program_that_prints_no_boards_is_shown_how_and_gets_the_right_ones(invoke, tmp_path):
    result = invoke("check", *piles.write(tmp_path, "print(0)"), "--view", tmp_path / "out.html")
    assert "may be left out.\n    step 0\n    1 2 3 4\n" in result.stdout
    assert '"runs":1' in (tmp_path / "out.html").read_text(encoding="utf-8")


def test_after_a_time_out_the_reference_prints_its_boards_only_for_a_replay(invoke, tmp_path, monkeypatch):
    arguments = "check", *piles.write(tmp_path, "while True: pass"), "-t", 0.1
    invoke(*arguments, "--view", tmp_path / "out.html")
    assert '"runs":1' in (tmp_path / "out.html").read_text(encoding="utf-8")
    monkeypatch.setattr("gridwave.contest.judge.folders.jury.Jury.printout", lambda *_: pytest.fail("asked"))
    assert invoke(*arguments).stdout.startswith("TLE")
