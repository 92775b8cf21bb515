import numpy as np
import pytest

from gridwave.contest.judge.step_report import describe_steps, side_by_side
from gridwave.contest.judge.steps import AllRight, WrongSize, compare
from gridwave.contest.problems import find
from gridwave.contest.problems.task import ExamTask

RIGHT = np.array([[[1, 0], [0, -1]], [[1, 1], [1, -1]]])


def compared(*boards, settles=True, first=0):
    return compare(
        [(step, text.encode().split()) for step, text in enumerate(boards, first)], iter(RIGHT), settles
    )


def test_the_first_cell_that_differs_is_found():
    wrong = compared("1 0 0 -1", "1 1 0 1 7")
    assert (wrong.step, wrong.cell) == (1, (1, 0))


def test_the_answer_after_the_last_board_is_no_cell():
    assert compared("1 0 0 -1", "1 1 1 -1 2") == AllRight(1, 1)


def test_a_program_may_stop_early_or_start_late():
    assert compared("1 0 0 -1") == AllRight(0, 1)
    assert compared("1 1 1 -1", first=1) == AllRight(1, 1)


def test_a_board_past_the_end_is_compared_only_if_the_right_ones_settle():
    boards = ("1 0 0 -1", "1 1 1 -1", "1 1 1 1")
    words = describe_steps(compared(*boards), ExamTask(find("tomato")).timeline)
    assert words.startswith("The right run ends with step 1, but the program goes on, and its step 2 differs")
    assert compared(*boards, settles=False) == AllRight(2, 1)


@pytest.mark.parametrize(("board", "size"), [("1 0 0", 3), ("1 0 0 -1 0", 5)])
def test_a_board_of_another_size_is_not_misread(board, size):
    assert compared(board, "1 1 1 -1") == WrongSize(0, 4, size)


def test_a_cell_of_a_solid_box_is_named_by_its_layer():
    wrong = compare([(0, b"1 0 0 -1 1 1 0 -1".split())], iter([RIGHT]), settles=True)
    words = describe_steps(wrong, ExamTask(find("tomato-3d")).timeline)
    assert "day 0, layer 1, row 1, column 0 (counting from 0): expected 1, found 0" in words
    assert [line.split() for line in side_by_side(wrong)[3:]] == [[], ["1"] * 4, ["[1]", "-1", "[0]", "-1"]]
