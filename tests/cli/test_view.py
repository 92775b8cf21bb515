import re
import webbrowser

import pytest

from benchmarks.replay_inputs import maze
from gridwave.contest.problems import NAMES, find
from gridwave.contest.problems.maze import scene
from gridwave.contest.replay.boards import MAX_PARTS
from tests.contest.judge import piles


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def answer_on(page):
    return re.findall(r'"part"><b>(-?\d+)<', page.read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", NAMES)
def test_each_example_gives_a_page_with_its_answer(invoke, tmp_path, name):
    result = invoke("view", name, "--example")
    assert (result.exit_code, result.stdout, result.stderr) == (0, "", f"wrote {name}.html\n")
    assert answer_on(tmp_path / f"{name}.html") == invoke("solve", name, "--example").stdout.split()


def test_the_page_and_the_errors_speak_korean(invoke, tmp_path):
    assert invoke("view", "cheese", "--example", "--lang", "ko").exit_code == 0
    assert "예제 · 백준 2636번" in (tmp_path / "cheese.html").read_text(encoding="utf-8")
    assert "파일 이름" in invoke("view", "cheese", "--example", "--lang", "ko", "-o", "-").stderr


def test_the_page_names_the_file_but_not_its_folder(invoke, tmp_path):
    (tmp_path / "box.txt").write_text(find("tomato").example)
    assert invoke("view", "7576", tmp_path / "box.txt", "-o", "out.html").exit_code == 0
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert "box.txt" in page
    assert tmp_path.name not in page


def test_standard_input_and_other_plates(invoke, tmp_path):
    assert invoke("view", "maze", "--side", 2, "--layers", 3, stdin="1 1\n" * 6).exit_code == 0
    assert answer_on(tmp_path / "maze.html") == ["4"]


@pytest.mark.parametrize("found", [True, False])
def test_open_hands_the_finished_page_to_a_browser(invoke, tmp_path, monkeypatch, found):
    page, opened = tmp_path.resolve() / "a #1.html", []
    monkeypatch.setattr(webbrowser, "open", lambda address: opened.append((address, page.exists())) or found)
    result = invoke("view", "cheese", "--example", "-o", page.name, "--open")
    assert (result.exit_code, opened) == (0, [(page.as_uri(), True)])
    assert ("found no browser" in result.stderr) != found


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["tomato", "old.html", "-o", "old.html"], "is the input"),
        (["tomato", "old.html", "-o", "new.html"], "old.html: "),
        (["tomato", "--example", "-o", "nowhere/new.html"], "cannot write"),
        (["tomato", "--example", "-o", "."], "it is a folder"),
        (["tomato", "--example", "-o", "-"], "expected the name of a file"),
        (["tomato", "--example", "--side", "3"], "--side is for maze only"),
        (["old.html", "tomato"], "The problem comes first"),
        (["old.html"], "is the input"),
        (["maze", "--example", "--side", "3"], "found --side 3 with --example"),
    ],
)
def test_a_mistake_is_named_and_harms_no_file(invoke, tmp_path, arguments, words):
    (tmp_path / "old.html").write_text("2 2 1")
    result = invoke("view", *arguments)
    assert result.exit_code == 2
    assert words in result.stderr
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("old.html", "2 2 1")]


def test_a_search_that_gives_up_writes_nothing(invoke, tmp_path, monkeypatch):
    monkeypatch.setattr(scene, "MAX_SEARCH_SECONDS", 0)
    result = invoke("view", "maze", "--side", 16, "--layers", 12, stdin=maze(12, 16, 0.16).text())
    assert result.exit_code == 1
    assert result.stderr.startswith("gridwave: ")
    assert list(tmp_path.iterdir()) == []


def test_a_folder_is_replayed_on_its_sample_or_on_any_input(invoke, tmp_path):
    piles.write(tmp_path)
    (tmp_path / "piles/generator.py").write_text("print(1, 2, 8); print(0)")
    assert invoke("view", "piles", "--example").exit_code == 0
    assert answer_on(tmp_path / "piles.html") == ["3"]
    assert invoke("view", "piles", stdin="5 6\n7\n").exit_code == 0
    assert answer_on(tmp_path / "piles.html") == ["5"]
    (tmp_path / "piles/correct.py").write_text("print(3)")
    assert "prints no boards" in invoke("view", "piles", "--example").stderr


def test_printed_boards_come_from_standard_input_too(invoke, tmp_path):
    assert invoke("view", "-", stdin="0 1\n\n1 1\n8\n").stderr == "wrote boards.html\n"
    assert answer_on(tmp_path / "boards.html") == ["8"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("step 0\n \n", "found no boards"),
        ("".join(f"part {number}: 1\n" for number in range(MAX_PARTS + 1)), "25 named parts"),
        ("0 " * 2001 + "\n" + "0 0\n" * 1999, "4,002,000 cells in one board"),
    ],
    ids=["empty", "parts", "cells"],
)
def test_boards_that_cannot_be_shown_are_refused(invoke, tmp_path, text, words):
    result = invoke("view", "-", stdin=text)
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert words in result.stderr
