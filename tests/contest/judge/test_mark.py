"""`gridwave mark`."""

import csv
import os
import shutil
import sys
from pathlib import Path

import pytest

from tests.contest.judge import faulty
from tests.contest.judge.rows import CORRECT, NO_SEVENS, WHOLE, in_c, write

PAIRS = {"1.in": "1 1\n7\n", "1.out": "7\n", "2.in": "1 2\n1 2\n", "2.out": "3\n"}


@pytest.fixture
def mark(invoke, workplace):
    """The command's result, and the rows of its sheet by their file."""

    def mark(problem, sources, *options):
        write(workplace / "rows", problem)
        write(workplace / "class", sources)
        result = invoke("mark", "rows", "class", "-o", "class/marks.csv", "-t", 60, "-j", 1, *options)
        with Path("class/marks.csv").open(encoding="utf-8-sig", newline="") as sheet:
            return result, {row["file"]: row for row in csv.DictReader(sheet)}

    return mark


def test_each_program_runs_to_the_end_and_gets_a_row(mark):
    sources = {
        "김하나/main.py": CORRECT,
        "이두리/main.c": NO_SEVENS,
        "broken.c": "int main( {",
        "이두리/main.exe": "",
    }
    result, rows = mark(PAIRS, sources | {"__MACOSX/._a.c": "", "crash.py": "exit(3)"})
    assert result.exit_code == 0
    assert {name: (row["verdict"], row["passed"], row["cases"]) for name, row in rows.items()} == {
        "broken.c": ("CE", "0", "2"),
        "crash.py": ("RE", "0", "2"),
        "김하나/main.py": ("AC", "2", "2"),
        "이두리/main.c": ("WA", "1", "2"),
    }
    assert 0 < float(rows["김하나/main.py"]["time"]) < 60
    assert Path("class", rows["이두리/main.c"]["counterexample"]).read_text() == "1 1\n7\n"
    assert "does not compile" in Path("class/marks-failures/broken.c.txt").read_text()
    assert result.stdout.splitlines()[4].split()[:3] == ["이두리/main.c", "WA", "1/2"]
    assert "main.exe is not marked" in result.stderr


def test_a_counterexample_is_shrunk_and_goes_once_the_program_is_mended(mark):
    mark(WHOLE, {"a.c": NO_SEVENS})
    saved = {path.name: path.read_text() for path in Path("class/marks-failures").iterdir()}
    assert (saved["a.c.in"], saved["a.c.out"], saved["a.c.txt"][:3]) == ("1 1\n7\n", "7\n", "WA:")
    result, rows = mark(WHOLE, {"a.c": in_c()})
    assert [row["verdict"] for row in rows.values()] == ["AC"]
    assert "not marked" not in result.stderr
    assert not list(Path("class/marks-failures").iterdir())


def test_a_name_stays_text_in_a_spreadsheet(mark):
    names = ["=1+1.py", "+a.py", "-a.py", "@a.py", 'a,"b";\n.py']
    _, rows = mark(PAIRS, dict.fromkeys(names, b"\xff\0("))
    assert {row["verdict"] for row in rows.values()} == {"CE"}
    assert set(rows) == {"'=1+1.py", "'+a.py", "'-a.py", "'@a.py", 'a,"b";\\n.py'}


def test_a_file_in_no_known_language_gets_a_row(mark):
    result, rows = mark(PAIRS, dict.fromkeys(("a.py", "b.py.txt", "x.cs"), CORRECT))
    assert {name: row["verdict"] for name, row in rows.items()} == {
        "a.py": "AC",
        "b.py.txt": "JE",
        "x.cs": "JE",
    }
    assert result.exit_code == 2 and "b.py.txt is not marked" in result.stderr


def test_what_lies_beside_a_source_gets_no_row(mark):
    litter = ("Thumbs.db", "kim/Desktop.ini", "kim/input.txt", "kim/main.py~", "kim/main", "a.out")
    result, rows = mark(PAIRS, dict.fromkeys(("kim/main.py", "lee.py", *litter), CORRECT))
    assert (result.exit_code, set(rows)) == (0, {"kim/main.py", "lee.py"})


@pytest.mark.skipif(sys.platform != "linux", reason="other systems take no such names")
def test_any_name_is_legible_and_leads_to_its_counterexample(mark):
    long = ["가" * 84 + ".py", "가" * 83 + "나.py"]
    korean = ["김철수.py", "김영희.py", "1반/이철수.py"]
    names = [*long, *(os.fsdecode(name.encode("cp949")) for name in korean)]
    _, rows = mark(PAIRS, dict.fromkeys(names, "print(3)"))
    assert set(rows) == {*long, *korean}
    saved = {Path("class", row["counterexample"]) for row in rows.values()}
    assert [path.read_text() for path in saved] == [PAIRS["1.in"]] * len(names)


def test_a_counterexample_that_cannot_be_saved_costs_no_marks(mark):
    result, rows = mark(PAIRS, {"kim/a.py": "print(3)", "marks-failures/kim": "in the way"})
    assert [(row["verdict"], row["counterexample"]) for row in rows.values()] == [("WA", "")]
    assert "the report on kim/a.py was not saved" in result.stderr


def test_a_missing_compiler_is_nobodys_fault_and_stops_nobody_else(mark, monkeypatch):
    which = shutil.which
    monkeypatch.setattr(shutil, "which", lambda tool: None if tool == "rustc" else which(tool))
    result, rows = mark(PAIRS, {"a.rs": "fn main() {}", "b.py": CORRECT})
    assert [(row["verdict"], row["passed"]) for row in rows.values()] == [("JE", ""), ("AC", "2")]
    assert result.exit_code == 2
    assert "Rust needs rustc" in result.stderr


def test_a_known_mistake_is_named(invoke, workplace, few_draws):
    header = (faulty.PROGRAMS / "fault.h").read_text()
    code = (faulty.PROGRAMS / "cheese.c").read_text().replace('#include "fault.h"', header)
    write(workplace, {"a.c": code.replace("arguments[count - 1]", '"holes-as-air"')})
    assert invoke("mark", "치즈", "a.c", "-t", 60, "--budget", 600).stdout.split()[-1] == "holes-as-air"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("rows absent.py", "absent.py: no such file"),
        ("rows rows", "found no source to mark"),
        ("rows a.py -o a.py", "it is one of the sources"),
        ("rows -o a.py broken/correct.py", "a.py: cannot write: it is a program's source"),
        ("rows . -o a.py", "a.py: cannot write: it is a program's source"),
        ("rows a.py -o rows/1.out", "it is part of the problem"),
        ("rows a.py -o marks.xlsx", "expected a name that ends in .csv"),
        ("rows a.py -o absent/marks.csv", "there is no folder absent"),
        ("broken a.py -o marks.csv", "the problem is broken"),
    ],
)
def test_marking_that_cannot_be_done_says_why(invoke, workplace, arguments, message):
    write(workplace / "rows", PAIRS)
    write(workplace, {"a.py": CORRECT, "broken/1.in": "1", "broken/correct.py": "exit(1)"})
    result = invoke("mark", *arguments.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert not Path("marks.csv").exists()


def test_an_endless_loop_is_stopped_and_its_row_says_so(invoke, workplace):
    pairs = {f"rows/{number}.{end}": str(number) for number in range(9) for end in ("in", "out")}
    write(workplace, pairs | {"loop.c": "#include <unistd.h>\nint main() { pause(); }"})
    result = invoke("mark", "rows", "loop.c", "-o", "marks.csv", "-t", 0.05, "-j", 1)
    assert "TLE" in result.stdout and "stopped for breaking the limits: 6 cases not run" in result.stdout
    assert Path("marks.csv").read_text("utf-8").endswith('6 cases not run"\n')


def test_finished_rows_outlast_an_interrupt(invoke, workplace):
    interrupt = f"import os, time\nos.kill({os.getpid()}, 2)\ntime.sleep(60)"
    write(workplace / "rows", PAIRS)
    write(workplace, {"a.py": CORRECT, "b.py": interrupt})
    result = invoke("mark", "rows", "a.py", "b.py", "-o", "marks.csv", "-j", 1, "--lang", "ko")
    heading, row = csv.reader(Path("marks.csv").read_text("utf-8-sig").splitlines())
    assert (result.exit_code, heading[0], row[:3]) == (130, "파일", ["a.py", "AC", "2"])
