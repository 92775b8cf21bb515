import os
import re
import subprocess
import sys

import pytest

from gridwave import SearchTimeout, best_stack
from gridwave.cli import gridwave
from gridwave.contest.problems import TABLE, find
from gridwave.contest.problems.base import MAX_STEP_CELLS
from gridwave.errors import InputError

ROW = "3 1\n1 0 0\n"


@pytest.mark.parametrize("name", TABLE)
def test_a_problem_by_name_or_number_from_each_source(name, invoke, tmp_path):
    file = tmp_path / "예제 1.txt"
    file.write_text(find(name).example)
    results = [
        invoke("solve", name, "--example", "--strict"),
        invoke("solve", TABLE[name][0], file),
        invoke("solve", TABLE[name][2], file),
        invoke("solve", name.upper(), "-", stdin=file.read_text()),
    ]
    assert {(result.exit_code, result.stdout, result.stderr) for result in results} == {
        (0, results[0].stdout, "")
    }


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("tomatoe", "Did you mean tomato?"),
        ("hyper-tomatoe", "Did you mean hyper-tomato?"),
        ("19273", "there is no problem '19273'. The problems are"),
        ("box.txt", "The problem comes first, and then the file."),
        ("zzz", "there is no problem 'zzz'. The problems are tomato (7576),"),
        ("tomato absent.txt", "absent.txt: no such file"),
        ("tomato .", ".: found a folder, expected a file"),
        ("tomato a.txt --example", "found both a.txt and --example"),
        ("tomato --strict", "outside the contest's limits: side 2 must be from 2 to 1,000, found 1"),
        ("tomato --steps --json", "found both --steps and --json"),
        ("tomato --side 0", "--side is for maze only"),
        ("maze --fate", "--fate is for shark only"),
        ("maze --survey --timeout 1", "found both --survey and --timeout"),
        ("maze --timeout nan", "--timeout must be 0 or more"),
        ("maze --side 17", "--side must be from 1 to 16, found 17"),
        ("maze --side 0", "--side must be from 1 to 16, found 0"),
        ("maze --layers 13", "--layers must be from 1 to 12, found 13"),
        ("maze --example --side 4", "found --side 4 with --example"),
        ("shark --until 5", "--until needs --fate"),
        ("shark --fate --until -1", "--until must be 0 or more"),
    ],
)
def test_bad_usage(arguments, message, invoke, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = invoke("solve", *arguments.split(), stdin=ROW)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_notes_and_errors_name_the_file(invoke, tmp_path):
    file = tmp_path / "input"
    file.write_text("Sample\n3 1\n1 x 0\n")
    assert invoke("solve", "tomato", file).stderr.splitlines() == [
        f"gridwave: note: {file}: line 1: skipped the title 'Sample'",
        f"gridwave: {file}: line 3: found 'x', expected a cell, -1, 0 or 1",
    ]


def test_too_many_steps_are_refused_before_any_is_printed(invoke):
    def corridor(days):
        return f"10000 1\n1{' 0' * days}{' -1' * (9999 - days)}\n"

    days = MAX_STEP_CELLS // 10000
    assert next(find("tomato").read(corridor(days - 1)).steps()).startswith("step 0\n1 0 0")
    result = invoke("solve", "tomato", "--steps", stdin=corridor(days))
    assert (result.exit_code, result.stdout) == (2, "")
    assert f"at most {MAX_STEP_CELLS:,} cells" in result.stderr


@pytest.mark.parametrize("name", ["cheese", "shark"])
def test_the_limit_on_steps_counts_every_board(name, monkeypatch):
    puzzle = find(name).read(find(name).example)
    cells = sum(board.size for board in puzzle.boards())
    monkeypatch.setattr("gridwave.contest.problems.base.MAX_STEP_CELLS", cells)
    assert next(puzzle.steps()).startswith("step 0")
    monkeypatch.setattr("gridwave.contest.problems.base.MAX_STEP_CELLS", cells - 1)
    with pytest.raises(InputError, match="`steps` prints at most"):
        puzzle.steps()


@pytest.mark.parametrize("flags", [(), ("--json",), ("--steps",)])
def test_a_search_that_times_out_gives_its_bounds_and_no_answer(flags, invoke, monkeypatch):
    def give_up(plates, timeout, progress):
        assert timeout == 0.5
        raise SearchTimeout(best_stack(plates), 14)

    monkeypatch.setattr("gridwave.contest.problems.maze.puzzle.best_stack", give_up)
    result = invoke("solve", "maze", "--example", "--timeout", 0.5, *flags)
    assert (result.exit_code, result.stdout) == (1, "")
    assert re.findall(r"\d+", result.stderr) == ["14", "16"]


def test_fate_is_undecided_until_the_second_of_the_answer(invoke):
    early, exact = (invoke("solve", "shark", "--example", "--fate", "--until", until) for until in (3, 4))
    assert (early.exit_code, early.stdout, exact.exit_code, exact.stdout) == (1, "", 0, "4\n")
    assert "undecided after 3 seconds" in early.stderr


def test_a_terminal_is_told_what_to_paste_and_one_ctrl_d_ends_it(spawn):
    pty = pytest.importorskip("pty")
    keyboard, terminal = pty.openpty()
    try:
        os.write(keyboard, ROW.encode() + b"\x04")
        result = spawn("solve", "tomato", stdin=terminal)
    finally:
        os.close(keyboard)
        os.close(terminal)
    assert (result.returncode, result.stdout) == (0, b"2\n")
    assert b"the columns and the rows" in result.stderr
    assert b"Ctrl-D" in result.stderr


def test_a_closed_pipe_ends_quietly():
    command = [sys.executable, "-m", "gridwave", "solve", "tomato", "--steps"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        process.stdout = None  # or on Windows, `communicate` would read it
        _, errors = process.communicate(ROW.encode(), timeout=120)
    assert (process.returncode, errors) == (141, b"")


@pytest.mark.parametrize(("stream", "name"), [("stdin", "input"), ("stdout", "output")])
def test_a_closed_stream_is_named(stream, name, monkeypatch, capsys):
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="2"):
        patch.setattr(sys, stream, None)
        gridwave(["solve", "tomato"])
    assert f"standard {name} is closed" in capsys.readouterr().err


def test_solve_loads_only_what_it_uses_and_leaves_the_environment_alone():
    script = (
        "import os, sys\nfrom gridwave.cli import main\n"
        "try: main()\nfinally: print(*sys.modules, *os.environ, file=sys.stderr)"
    )
    environment = {name: value for name, value in os.environ.items() if name != "OPENBLAS_NUM_THREADS"}
    command = [sys.executable, "-c", script, "solve", "hyper-tomato", "--example", "--lang", "ko"]
    loaded = set(
        subprocess.run(command, capture_output=True, text=True, env=environment, check=True).stderr.split()
    )
    assert "gridwave.measure.steps" in loaded
    unused = {
        "rich",
        "polib",
        "psutil",
        "json",
        "gridwave.stacks",
        "gridwave.swarm",
        "gridwave.contest.judge",
        "gridwave.contest.replay",
    }
    assert not loaded & {*unused, "OPENBLAS_NUM_THREADS"}


def test_the_demo_shows_the_answers_of_the_examples(request):
    demo = request.config.rootpath / "examples" / "demo.py"
    shown = subprocess.run([sys.executable, demo], capture_output=True, text=True, check=True).stdout
    answers = [line.split()[1] for line in shown.splitlines() if line.startswith("Answer:")]
    problems = map(find, ("hyper-tomato", "maze", "shark"))
    assert answers == [f"{problem.read(problem.example).answer()[0]}." for problem in problems]
