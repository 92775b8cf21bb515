"""`gridwave check` from end to end. The benchmark does this for every fault."""

import json
import re
import shlex
from pathlib import Path

import pytest

from gridwave.cli.judging import MAX_JOBS
from gridwave.contest.judge import shrink
from gridwave.contest.problems import find
from gridwave.contest.problems.base import format_answer

EXAMPLES = Path(__file__).parents[3] / "examples"

pytestmark = pytest.mark.usefixtures("few_draws")


@pytest.fixture
def check(invoke):
    """The JSON of a check, with limits that a busy machine cannot break."""

    def check(name, command, *options):
        budget = () if "--budget" in options else ("--budget", 600)
        result = invoke("check", name, "-c", command, "--json", "-t", 60, *budget, *options)
        found = json.loads(result.stdout)
        assert result.exit_code == (found["verdict"] != "AC")
        return found

    return check


@pytest.mark.parametrize("name", ["tomato-3d", "cheese", "maze", "shark"])
def test_a_right_program_is_accepted(check, program, name, few_draws):
    few_draws.undo()
    found = check(name, program(name))
    assert found.pop("cases") == found.pop("planned") > 50
    assert 0 < found.pop("time") < 60
    assert (found.pop("memory") or 0) < 512
    assert found.pop("largest") > 200 and found.pop("full_size")
    nothing = dict.fromkeys(["input", "expected", "output", "errors"])
    assert found == {"verdict": "AC", "complete": True, "mistakes": [], "candidates": [], **nothing}


@pytest.mark.parametrize(
    ("name", "fault", "seed"),
    [
        ("tomato", "sources-in-turn", 1),
        ("hyper-tomato", "edge-leak", 2),
        ("cheese", "hole-stays-closed", 3),
        ("maze", "never-climbs", 4),
        ("shark", "runs-late", 5),
        ("shark", "loser-scents", 6),
    ],
)
def test_a_modelled_mistake_is_shrunk_and_named(check, program, name, fault, seed):
    found = check(name, program(name, fault), "--seed", seed)
    assert (found["verdict"], found["mistakes"]) == ("WA", [fault])
    puzzle = find(name).read(found["input"])
    assert puzzle.broken_limit() is None
    assert found["expected"] == format_answer(puzzle.answer()) != found["output"]
    assert "tomato" not in name or puzzle.cells.size <= 8
    assert name != "shark" or len(puzzle.board) <= 4


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("tomato", "wraps-round"),
        ("cheese", "two-faces"),
        ("shark", "stops-at-500"),
        ("shark", "stops-at-2000"),
    ],
)
def test_another_fault_is_caught_and_given_no_name(check, program, name, fault):
    found = check(name, program(name, fault))
    assert (found["verdict"], found["mistakes"]) == ("WA", [])


def test_a_fault_that_needs_a_large_input_is_named_when_shrinking_gives_up(invoke, program, monkeypatch):
    monkeypatch.setattr(shrink, "MAX_BYTES", 2**21)
    text = invoke(
        "check", "tomato", "-c", program("tomato", "short-counter"), "-t", 60, "--budget", 600
    ).stdout
    assert "a smaller one may exist" in text
    assert "a day counter that is too small (16 bits)" in " ".join(text.split())
    assert "too many steps" in text
    assert len(text) < 2000


def test_the_number_of_jobs_changes_nothing(invoke, program):
    arguments = ["check", "shark", "-c", program("shark", "one-pass"), "-t", 60, "--budget", 600]
    one, three = (invoke(*arguments, "-j", jobs).stdout for jobs in (1, 3))
    assert one == three
    assert "consistent with taking the shark's own scent" in " ".join(one.split())


def test_a_crash_is_shrunk(check, program):
    found = check("tomato", program("tomato", "crash-at-three"))
    assert (found["verdict"], found["mistakes"]) == ("RE", [])
    assert find("tomato").read(found["input"]).cells.size == 6


@pytest.mark.parametrize(
    ("name", "fault", "limit", "verdict", "hint"),
    [
        ("tomato", "rescan", ("-t", 0.2), "TLE", "a scan of the whole box on every day"),
        ("tomato", "mark-late", ("-t", 60, "--memory", 30), "MLE", "never hold a cell twice"),
    ],
)
def test_a_slow_mistake_gets_a_hint(invoke, program, name, fault, limit, verdict, hint):
    result = invoke("check", name, "-c", program(name, fault), *limit)
    assert (result.exit_code, result.stdout[:3]) == (1, verdict)
    assert hint in " ".join(result.stdout.split())
    assert "shrunk" not in result.stdout


def test_a_timeout_that_is_met_while_explaining_gets_its_hint_too(invoke, program):
    text = invoke("check", "shark", "-c", program("shark", "never-stops"), "-t", 0.2, "--budget", 2).stdout
    assert "stop after second 1000" in " ".join(text.split())


def test_a_short_budget_is_owned_up_to(invoke, check, program):
    found = check("cheese", program("cheese"), "--budget", 1e-9)
    assert (found["verdict"], found["complete"]) == ("AC", False)
    text = invoke("check", "cheese", "-c", program("cheese"), "--budget", 1e-9).stdout
    assert f"passed {found['cases']} of up to {found['planned']} cases" in text.splitlines()[0]
    assert text.startswith("AC so far (partial)")
    assert f"The time budget left out {found['planned'] - found['cases']} cases" in text


@pytest.mark.parametrize(
    ("name", "fault"), [("maze", "never-climbs"), ("shark", "runs-late"), ("tomato", "short-counter")]
)
def test_a_known_mistake_is_caught_whatever_the_budget(check, program, name, fault):
    assert check(name, program(name, fault), "--budget", 1e-9)["verdict"] == "WA"


def test_mistakes_that_no_input_tells_apart_are_only_candidates(check, program):
    found = check("shark", program("shark", "scent-while-choosing"))
    assert (found["mistakes"], found["candidates"]) == ([], ["scent-while-choosing", "larger-wins"])


def test_the_users_own_inputs_run_first(invoke, program, tmp_path):
    (passing := tmp_path / "a.txt").write_text("2 2\n1 1\n1 1\n")
    (failing := tmp_path / "b.txt").write_text("예제 입력\r\n3 2\r\n1 0 0 \r\n0 0 1", encoding="cp949")
    arguments = ["check", "tomato", "-c", program("tomato", "one-source"), "-t", 60]
    assert re.search(
        r"on case 2 \(b.txt\)", invoke(*arguments, "--input", passing, "--input", failing).stdout
    )
    failing.write_text("3 1\n1 0 1\n")
    result = invoke(*arguments, "--input", failing)
    assert (result.exit_code, result.stdout) == (2, "")
    assert f"{failing}: outside the contest's limits" in result.stderr


def test_an_output_that_is_not_written_is_owned_up_to(invoke, program, tmp_path):
    result = invoke("check", "cheese", "-c", program("cheese"), "--budget", 1e-9, "--save", tmp_path / "a")
    assert "nothing failed, so" in result.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("printf 'Enter M N: '; {right}", "must be 1 integer and nothing else"),
        ("echo 7; {right}", "must be 1 integer and nothing else"),
        ("echo $( {right} ).0", "must be 1 integer and nothing else"),
        ("{right} >&2", "printed nothing"),
        ("echo 2 2 1 1 1 1 | {right}", "printed 0 every time"),
    ],
)
def test_a_slip_in_reading_or_printing_is_pointed_out(invoke, program, command, advice):
    command = command.format(right=f"({program('tomato')})")
    text = " ".join(invoke("check", "tomato", "-c", command, "-t", 60).stdout.split())
    assert advice in text
    assert "To see the first wrong step" not in text


def test_a_missing_number_is_pointed_out(invoke, program):
    text = invoke("check", "cheese", "-c", f"({program('cheese')}) | sed 1q", "-t", 60).stdout
    assert "must be 2 integers, with a line break between them" in text


def test_a_timeout_on_a_tiny_input_points_to_an_endless_loop(invoke):
    assert "never ends" in invoke("check", "tomato", "-c", "while :; do :; done", "-t", 0.1).stdout


def test_one_output_on_the_first_cases_is_not_taken_for_a_slip(invoke, program):
    text = invoke("check", "tomato", "-c", f"({program('tomato')}) | sed s/-1/0/", "-t", 60).stdout
    assert text.startswith("WA")
    assert "every time" not in text


def test_a_crash_that_needs_a_large_input_points_to_sizes(invoke, program, monkeypatch):
    monkeypatch.setattr(shrink, "MAX_TRIES", 0)
    command = 'read -r rows columns; test "$rows" -lt 100 && (echo $rows $columns; cat) | {right}'
    text = invoke("check", "cheese", "-c", command.format(right=f"({program('cheese')})"), "-t", 60).stdout
    assert "No small input failed" in " ".join(text.split())


def test_tokens_are_compared_and_not_spaces(check, program):
    assert check("cheese", f"({program('cheese')}) | tr '\\n' '\\t'", "--budget", 0.2)["verdict"] == "AC"


def test_output_is_shown_and_not_sent_to_the_terminal(invoke, check):
    command = r"printf '\033[2J\377\r\a\302\233'"
    assert r"    \x1b[2J\xff\r\x07\x9b" in invoke("check", "cheese", "-c", command).stdout.splitlines()
    assert check("cheese", command)["output"] == "\x1b[2J\\xff\r\a\x9b"


def test_endless_output_is_a_wrong_answer(invoke):
    text = invoke("check", "cheese", "-c", "yes").stdout
    assert text.startswith("WA: yes printed more than 64 KB")
    assert len(text) < 1000
    assert "To see the first wrong step" not in text


def test_a_different_answer_on_each_run_is_noticed(invoke):
    assert "does not always do the same" in invoke("check", "cheese", "-c", "echo $$").stdout


def test_the_first_wrong_step_is_shown_saved_and_replayed(invoke, tmp_path, scratch):
    saved, page = tmp_path / "in put.txt", tmp_path / "replay.html"
    source = EXAMPLES / "wrong_tomato.py"
    result = invoke("check", "tomato", source, "--save", saved, "--view", page, "--budget", 600)
    assert "First wrong step: day 1, row 0, column 1 (counting from 0): expected 0, found 1." in result.stdout
    assert saved.read_text() == "2 2\n0 0\n1 0\n"
    assert result.stderr == f"wrote {saved}\nwrote {page}\n"
    shown = page.read_text(encoding="utf-8")
    assert "consistent with a wave that leaks" in shown
    assert "row 0, column 1 (counting from 0): expected 0, found 1." in shown
    assert not list(scratch.iterdir())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "found no program, expected a SOURCE file or -c COMMAND"),
        ("a.py -c true", "and not both"),
        ("-c ' '", "empty command"),
        ("-c ./absent", "cannot run ./absent"),
        ("-c true -t nan", "expected a number of seconds above 0"),
        ("-c true --budget 0", "expected a number of seconds above 0"),
        (f"-c true -j {MAX_JOBS + 1}", "not in the range"),
        ("a.py --save a.py", "it is part of the program"),
        ("-c 'python3 ./a.py|cat' --view a.py", "it is part of the program"),
        ("-c 'python3 -u mian.py'", "there is no file mian.py"),
        ("a.py --save x --view x", "also given to --save"),
        ("a.py --view absent/x.html", "there is no folder absent"),
    ],
)
def test_a_check_that_cannot_be_run_says_why(invoke, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.py").write_text("print(0)")
    result = invoke("check", "cheese", *shlex.split(arguments))
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.fixture
def mismatch(invoke, tmp_path, monkeypatch):
    """What the page of --view is told of a Python program."""

    def mismatch(name, code):
        told = []
        monkeypatch.setattr(
            "gridwave.contest.counterexample.write_replay", lambda *_, source, mismatch: told.append(mismatch)
        )
        (source := tmp_path / "mine.py").write_text(code)
        invoke("check", name, source, "--view", tmp_path / "replay.html", "--budget", 0.5)
        return told[0]

    return mismatch


STEP_0 = (
    "import os, sys\n"
    "_, cells = input(), sys.stdin.read()\n"
    "if os.environ.get('GRIDWAVE_STEPS'): print('step 0', cells, sep='\\n')\n"
)


def test_a_program_that_stops_at_another_step_has_no_wrong_one(mismatch):
    told = mismatch("tomato", STEP_0 + "print(-1 if '0' in cells.split() else 0)")
    assert (told.step, told.last_printed, told.errors) == (None, 0, "")
    assert "the test that ends the run" in told.notes[-1]


def test_a_crash_shows_its_error_and_not_its_last_step(mismatch):
    told = mismatch("tomato", STEP_0 + "print(1 // 0 if '0' in cells.split() else 0)")
    assert (told.step, told.last_printed) == (None, None)
    assert 'File "mine.py", line 4' in told.errors
    assert "ends the run" not in " ".join(told.notes)
