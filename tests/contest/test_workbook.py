"""The workbook's programs, run in this process. ``make workbook`` runs them through the judge."""

import io
import json
import py_compile
import re
import runpy
import shutil
import sys
from contextlib import redirect_stdout
from unittest.mock import patch

import pytest

from gridwave.contest.judge.folders.contents import read_contents
from gridwave.contest.judge.folders.shelves import WORKBOOK
from gridwave.contest.judge.folders.task import LARGEST
from gridwave.contest.workbook.reference import run_changed

FOLDERS = sorted(WORKBOOK.glob("[0-9]*"))
each_folder = pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)


def run(program, text="", *arguments):
    with (
        patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode()))),
        patch.object(sys, "argv", [str(program), *map(str, arguments)]),
        redirect_stdout(io.StringIO()) as output,
    ):
        runpy.run_path(str(program), run_name="__main__")
    return output.getvalue()


def pairs(folder, inputs="*.in", suffix=".out"):
    return [(path.read_text(), path.with_suffix(suffix).read_text()) for path in sorted(folder.glob(inputs))]


def test_there_are_sixteen_whole_folders():
    assert len(FOLDERS) == 16
    for contents in map(read_contents, FOLDERS):
        assert contents.references and contents.validator and contents.generators and contents.metadata.title
        assert not contents.strays and not contents.metadata.unknown_keys
        assert any(LARGEST in path.name for path in (*contents.inputs, *contents.singles))
        assert len(list(contents.folder.glob("rejected_*"))) >= 4


def test_a_folder_with_its_own_largest_case_is_not_grown(invoke):
    arguments = ["check", "23291", WORKBOOK / "23291/correct.py", "--budget", 0.01, "--json"]
    with patch("gridwave.contest.judge.folders.task.grown_inputs") as grow:
        result = json.loads(invoke(*arguments).stdout)
    assert result["verdict"] == "AC" and not grow.called


def test_the_bytecode_that_pip_leaves_is_no_stray(tmp_path):
    folder = shutil.copytree(FOLDERS[0], tmp_path / "copy")
    py_compile.compile(folder / "correct.py", folder / "__pycache__/correct.cpython-311.pyc", doraise=True)
    assert read_contents(folder).strays == []


@each_folder
def test_the_reference_gives_the_stored_answers(folder):
    for text, answer in pairs(folder):
        run(folder / "validator.py", text)
        assert run(folder / "correct.py", text) == answer


@each_folder
def test_the_reference_answers_the_official_samples(folder, shared):
    # One answer file of 2178 holds more text after its number, so only numbers and colours are read.
    samples = pairs(shared / "cases/workbook" / folder.name, suffix=".ans")
    assert samples or folder.name == "21610"
    for text, answer in samples:
        run(folder / "validator.py", text.rstrip())
        assert run(folder / "correct.py", text).split() == answer.partition(")")[0].split()


@each_folder
def test_the_samples_catch_every_wrong_answer(folder):
    """Samples run whatever the budget and the seed. A program that is only slow needs the judge."""

    def is_caught(program, text, answer):
        try:
            return run(program, text) != answer
        except (IndexError, ZeroDivisionError):
            return True

    samples = pairs(folder, "sample*.in")
    for program in folder.glob("rejected_*.py"):
        caught = any(is_caught(program, *sample) for sample in samples)
        assert caught != program.name.startswith("rejected_slow"), program.name


@each_folder
def test_drawn_inputs_are_legal_and_repeatable(folder):
    texts = [run(folder / "generator.py", "", seed) for seed in (*range(1, 13), 100, 1)]
    assert texts[0] == texts[-1] and len(set(texts)) > 10
    for text in texts:
        run(folder / "validator.py", text)


@each_folder
def test_boards_are_printed_only_when_asked_for(folder, monkeypatch):
    text, answer = pairs(folder, "sample_1.in")[0]
    monkeypatch.setenv("GRIDWAVE_STEPS", "1")
    printed = run(folder / "correct.py", text)
    steps = list(map(int, re.findall(r"(?m)^step (\d+)$", printed)))
    assert len(steps) > 1 and steps == list(range(len(steps)))
    assert printed.splitlines()[-1] == answer.splitlines()[-1]


@each_folder
def test_a_validator_refuses_a_line_too_few_or_too_many(folder):
    lines = pairs(folder)[0][0].splitlines()
    for changed in (lines[:-1], [*lines, lines[-1]], [*lines[:-1], lines[-1] + " 1"]):
        with pytest.raises(SystemExit, match=r"line \d+: .*, expected"):
            run(folder / "validator.py", "\n".join(changed))


@pytest.mark.parametrize(
    ("number", "text", "objection"),
    [
        (21610, "51 1", r"line 1: N is 51, outside the range \[2, 50\]"),
        (21610, "2 1/0 0/0 x", "line 3: a cell is x"),
        (21610, "2\N{NO-BREAK SPACE}1/0 0/0 0/1 1", "line 1: the number of values is 1"),
        (2178, "2 2/10/01", "there is a way"),
        (2178, "2 2/01/11", "there is a way"),
        (2178, "2 2/11/121", "M digits"),
        (5373, "1/1/X+", "each turn"),
        (15683, "3 3/1 1 1/1 1 1/1 1 1", "8 cameras"),
        (16234, "1 2 1/0", "L is at most R"),
        (17822, "2 2 1/1 2/3 4/2 0 2", "k is 2"),
        (17837, "4 4" + "/0 0 0 0" * 4 + "/1 1 1" * 4, "one cell"),
        (19238, "2 1 9/0 1/0 0/1 1/1 1 1 2", "walls"),
        (19238, "2 2 9/0 0/0 0/1 1/1 1 1 2/1 1 2 2", "one cell"),
        (19238, "2 1 9/0 0/0 0/1 1/1 2 1 2", "differs"),
        (20057, "4" + "/0 0 0 0" * 4, "odd"),
        (20057, "3" + "/1 1 1" * 3, "centre"),
        (20061, "1/2 0 3", "within"),
        (21611, "3 1/0 0 0/0 0 0/1 0 0/1 1", "from its start"),
        (21611, "3 1/0 0 0/1 0 0/1 1 1/1 1", "no four"),
        (23289, "2 2 1/1 5/0 0/1/1 1 1", "faces a wall"),
        (23289, "2 2 1/2 5/0 0/0", "faces a wall"),
        (23289, "2 2 1/1 0/0 0/0", "a watched cell"),
        (23289, "2 2 1/1 5/0 0/1/1 1 0", "between two cells"),
        (23289, "2 2 1/1 5/0 0/2/2 1 1/2 1 1", "twice"),
        (23290, "5 100/1 3 1/4 1 6/2 3 2/1 2 1/2 1 7/2 3", "1,000,000"),
        (23291, "5 0/1 1 1 1 1", "multiple of 4"),
    ],
)
def test_a_validator_names_the_broken_promise(number, text, objection):
    with pytest.raises(SystemExit, match=objection):
        run(WORKBOOK / str(number) / "validator.py", text.replace("/", "\n"))


def test_a_change_that_no_longer_fits_the_reference_is_an_error():
    with pytest.raises(LookupError, match="0 times"):
        run_changed(2178, {"no such line": ""})
