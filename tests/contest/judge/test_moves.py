"""The moves that know no format, on the usual ones. A pattern and a rule stand in for the validator."""

import re

import pytest

from gridwave.contest.judge.folders.moves import MOVES


def shrunk(text, fails):
    """`fails` is given the words of each line. It raises where they are not legal."""

    def still_fails(offer):
        try:
            return fails([line.split(" ") for line in offer.decode().splitlines()])
        except (AssertionError, ValueError, IndexError):
            return False

    best = text.encode()
    assert still_fails(best)
    while True:
        offers = (one for move in MOVES for one in move(best) if (len(one), one) < (len(best), best))
        if (better := next(filter(still_fails, offers), None)) is None:
            return best.decode()
        best = better


def numbers(words, count):
    assert len(words) == count > 0
    return list(map(int, words))


def list_with_a_large_number(lines):
    ((count,), words) = lines
    return max(numbers(words, int(count))) >= 777


def list_on_the_line_of_its_count(lines):
    ((count, *words),) = lines
    return 5 in numbers(words, int(count))


def two_lists_that_differ(lines):
    (count,), one, other = lines
    return numbers(one, int(count)) != numbers(other, int(count))


def square_with_two_marks_on_its_diagonal(lines):
    (side,), *rows = lines
    assert len(rows) == int(side) and all(re.fullmatch(f"[.x]{{{side}}}", row) for (row,) in rows)
    return sum(row[place] == "x" for place, (row,) in enumerate(rows)) >= 2


def start_on_a_nine(lines):
    (height, width), (row, column), *rows = lines
    assert len(rows) == int(height) and min(int(row), int(column)) >= 0
    return [numbers(words, int(width)) for words in rows][int(row)][int(column)] == 9


def graph_with_a_loop(lines):
    (vertices, count), *edges = lines
    assert len(edges) == int(count) and all(
        1 <= end <= int(vertices) for edge in edges for end in numbers(edge, 2)
    )
    return any(one == other for one, other in edges)


def one_of_several_tests_with_a_three(lines):
    (count,), *rest = lines
    found = False
    for _ in range(int(count)):
        height, width = numbers(rest.pop(0), 2)
        found |= any([3 in numbers(rest.pop(0), width) for _ in range(height)])  # noqa: C419 (all are read)
    return found and not rest


def word_with_a_double_letter(lines):
    ((word,),) = lines
    return re.search(r"([a-z])\1", word)


def two_numbers_seven_apart(lines):
    ((one, other),) = lines
    return int(other) - int(one) == 7 and int(one) >= 0


@pytest.mark.parametrize(
    ("fails", "text", "least"),
    [
        (list_with_a_large_number, "6\n4 90 12345 7 -8 1\n", "1\n777\n"),
        (list_on_the_line_of_its_count, "7 1 2 3 4 5 6 7\n", "1 5\n"),
        (two_lists_that_differ, "5\n1 2 3 4 5\n1 2 9 4 5\n", "1\n0\n1\n"),
        (square_with_two_marks_on_its_diagonal, "5\n.xx..\nxx.x.\n.x..x\nx.xx.\n..x..\n", "2\nx.\n.x\n"),
        (start_on_a_nine, "4 5\n2 3\n1 2 3 4 5\n5 4 3 2 1\n1 2 3 9 5\n0 0 0 0 0\n", "1 1\n0 0\n9\n"),
        (graph_with_a_loop, "90 4\n1 20\n33 7\n85 85\n4 90\n", "1 1\n1 1\n"),
        (
            one_of_several_tests_with_a_three,
            "3\n1 3\n1 1 1\n2 4\n1 2 2 2\n4 3 4 4\n3 1\n5\n6\n7\n",
            "1\n1 1\n3\n",
        ),
        (word_with_a_double_letter, "abracadabbra\n", "bb\n"),
        (two_numbers_seven_apart, "54321 54328\n", "0 7\n"),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_an_input_shrinks_to_the_least_that_fails(fails, text, least):
    assert shrunk(text, fails) == least


@pytest.mark.parametrize("text", [b"\n", b"0\n", b"\n\n3\n\n", b"2  \xff\n \n", b"9" * 5000 + b" 1\n-0 +1\n"])
def test_any_text_gets_offers_that_are_lines(text):
    assert all(offer.endswith(b"\n") for move in MOVES for offer in move(text))
