"""The judge, with Python and C programs and no shell of Unix: what must hold on Windows too."""

import csv
import json
import sys
from pathlib import Path

import psutil
import pytest

from gridwave.contest.judge.running.runner import open_runner
from gridwave.contest.judge.running.runs import Limits, Program
from tests.contest.judge.rows import CORRECT, GENERATOR, NO_SEVENS, in_c, write

PAIRS = {"1.in": "1 1\n7\n", "1.out": "7\n", "2.in": "2 2\n1 2\n3 4\n", "2.out": "3\n7\n"}

HOG = "#include <stdlib.h>\nint main() { for (;;) { volatile char *p = malloc(4096); *p = 1; } }"

CLASS = {
    "right.c": (in_c(), "AC"),
    "맞음.py": (CORRECT, "AC"),
    "wrong.c": (NO_SEVENS, "WA"),
    "crash.c": ("int main() { return *(volatile int *)8; }", "RE"),
    "crash.py": ("1 / 0", "RE"),
    "hog.c": (HOG, "MLE"),
    "broken.c": ("int main( {", "CE"),
}


def test_a_class_is_marked(invoke, workplace):
    write(workplace / "rows", PAIRS)
    write(workplace / "class", {name: source for name, (source, _) in CLASS.items()})
    result = invoke("mark", "rows", "class", "-o", "marks.csv", "-t", 60, "--memory", 64, "-j", 1)
    assert result.exit_code == 0, result.stderr
    with Path("marks.csv").open(encoding="utf-8-sig", newline="") as sheet:
        found = {row["file"]: row["verdict"] for row in csv.DictReader(sheet)}
    assert found == {name: verdict for name, (_, verdict) in CLASS.items()}


def test_a_generated_counterexample_is_found(invoke, workplace):
    write(workplace, {"rows/correct.py": CORRECT, "rows/generator.py": GENERATOR, "wrong.c": NO_SEVENS})
    result = invoke("check", "rows", "wrong.c", "--json", "-t", 60)
    assert result.exit_code == 1, result.stderr
    found = json.loads(result.stdout)
    assert found["verdict"] == "WA"
    assert "7" in found["input"]


def test_one_of_the_six_is_shrunk(invoke):
    source = Path(__file__).parents[3] / "examples" / "wrong_tomato.py"
    found = json.loads(invoke("check", "tomato", source, "--json", "-t", 60).stdout)
    assert (found["verdict"], len(found["input"].split())) == ("WA", 6)


@pytest.mark.parametrize(
    ("ending", "seconds", "stop"),
    [("", 60, None), ("while True: pass", 2, "time"), ("child.wait()", 2, "time")],
)
def test_no_child_outlives_a_run(ending, seconds, stop):
    script = (
        "import subprocess, sys\n"
        "child = subprocess.Popen([sys.executable, '-S', '-c', 'import time; time.sleep(1000)'])\n"
        f"print(child.pid, flush=True)\n{ending}"
    )
    with open_runner(1) as runner:
        run = runner.run(Program((sys.executable, "-S", "-c", script), runner.folder, Limits(seconds, 2**29)))
        assert run.stop == stop
        assert not psutil.pid_exists(int(run.output))
