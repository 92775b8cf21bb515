"""Each language, with its real compiler. One whose compiler is absent is skipped."""

import json
import os
import shutil
from pathlib import Path

import pytest

from gridwave.contest.judge.builds import from_command, from_source
from gridwave.contest.judge.languages import LANGUAGES
from gridwave.contest.judge.running.runner import open_runner
from gridwave.contest.judge.running.runs import Limits
from gridwave.contest.judge.sources import MAX_SOURCE_BYTES, read_source
from gridwave.errors import InputError
from tests.contest.judge.rows import write

# Each prints twice the number that it reads.
SOURCES = {
    "Python": "print(2 * int(input()))",
    "C": '#include <stdio.h>\nint main() { int n; scanf("%d", &n); printf("%d", 2 * n); }',
    "C++": '#include <cstdio>\nint main() { auto n = 0; std::scanf("%d", &n); std::printf("%d", 2 * n); }',
    "Java": (
        "package boj.week1; // public class Decoy\nclass Helper {}\npublic class Twice {"
        "public static void main(String[] a) {"
        "System.out.println(2 * new java.util.Scanner(System.in).nextInt()); }}"
    ),
    "Kotlin": "fun main() = println(2 * readLine()!!.toInt())",
    "JavaScript": "console.log(2 * require('fs').readFileSync('/dev/stdin', 'utf8'))",
    "Go": 'package main\nimport "fmt"\nfunc main() { var n int; fmt.Scan(&n); fmt.Println(2 * n) }',
    "Rust": (
        "fn main() { let mut s = String::new(); std::io::stdin().read_line(&mut s).unwrap();"
        'println!("{}", 2 * s.trim().parse::<i32>().unwrap()); }'
    ),
}


def need(tool):
    if shutil.which(tool) is None:
        pytest.skip(f"there is no {tool}")


def doubled(source):
    with open_runner(1) as runner:
        built = from_source(read_source(source, "17"), runner)
        return runner.run(built.within(Limits(60, 2**30)), b"21\n").output.strip()


@pytest.mark.parametrize("language", LANGUAGES, ids=lambda language: language.name)
def test_a_program_saved_on_windows_under_an_odd_name_runs(language, tmp_path, scratch):
    if language.name != "Python":
        need(language.build.split()[0])
    source = tmp_path / 'it\'s a "folder"' / f"-my $(답) 1{language.suffixes[0]}"
    source.parent.mkdir()
    source.write_text(SOURCES[language.name] + "\n", encoding="utf-8-sig", newline="\r\n")
    assert doubled(source) == b"42"
    assert list(source.parent.iterdir()) == [source]
    assert not list(scratch.iterdir())


@pytest.mark.parametrize(
    ("heading", "encoding"), [("# 토마토", "utf-16"), ("# coding: cp949 토마토", "cp949")]
)
def test_source_in_another_encoding_runs(tmp_path, heading, encoding):
    (source := tmp_path / "a.py").write_text(f"{heading}\n{SOURCES['Python']}", encoding=encoding)
    assert doubled(source) == b"42"


def test_korean_that_a_source_prints_is_kept(tmp_path):
    (source := tmp_path / "a.py").write_text('print("토마토가 모두 익었습니다")', encoding="cp949")
    assert doubled(source).decode() == "토마토가 모두 익었습니다"


def test_node_has_the_stack_and_the_dev_stdin_of_the_online_judge(tmp_path):
    need("node")
    (source := tmp_path / "a.js").write_text(
        "const cells = Array(1e6).fill(+require('fs').readFileSync('./dev/stdin', 'utf8'));"
        "console.log(2 * Math.max(...cells))"
    )
    assert doubled(source) == b"42"


@pytest.mark.parametrize(("options", "year"), [((), "2017"), (("--std", "c++14"), "2014")])
def test_the_standard_of_cpp_can_be_chosen(invoke, tmp_path, options, year):
    need("g++")
    (source := tmp_path / "a.cpp").write_text("template <long> struct Y; Y<__cplusplus / 100> y;")
    assert f"Y<{year}>" in invoke("check", "cheese", source, *options).stderr


def test_scanf_s_gets_a_hint_and_a_compile_error_gets_json(invoke, tmp_path):
    need("gcc")
    (source := tmp_path / "a.c").write_text('#include <stdio.h>\nint n; int main() { scanf_s("%d", &n); }')
    result = invoke("check", "cheese", source, "--json")
    found = json.loads(result.stdout)
    assert (result.exit_code, found["verdict"], found["cases"], found["complete"]) == (2, "CE", 0, False)
    assert "scanf_s" in found["errors"]
    assert "online judges do not have it. Call scanf," in " ".join(result.stderr.split())


def test_a_broken_compiler_is_not_the_fault_of_the_source(invoke, tmp_path, monkeypatch):
    (compiler := tmp_path / "g++").write_text("#!/bin/sh\necho cannot execute cc1plus >&2; exit 1")
    compiler.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    (source := tmp_path / "a.cpp").write_text(SOURCES["C++"])
    result = invoke("check", "cheese", source, "--json")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "so a.cpp is not at fault:\n    cannot execute cc1plus" in result.stderr


@pytest.mark.parametrize(
    ("name", "code", "hinted"),
    [
        ("a.py", "import sys\nsys.stdin = open('input.txt')", True),
        ("a.c", 'int main() { freopen("C:\\\\ps\\\\input.txt", "r", stdin); puts("0 0"); }', True),
        (
            "a.c",
            'int main() {\n#ifdef HOME\nfreopen("input.txt", "r", stdin);\n#endif\nputs("0 0"); }',
            False,
        ),
        ("a.c", 'int main() { puts("0 0"); } // freopen("input.txt", "r", stdin);', False),
    ],
)
def test_opening_a_file_for_the_input_gets_a_hint(invoke, tmp_path, name, code, hinted):
    need("gcc")
    (source := tmp_path / name).write_text(f"#include <stdio.h>\n{code}")
    text = invoke("check", "cheese", source, "-t", 60).stdout
    assert ("seems to open input.txt" in text) == hinted
    assert ("ONLINE_JUDGE" in text) == (hinted and name == "a.c")


def test_dev_stdin_under_a_command_gets_a_hint(invoke, workplace):
    write(workplace, {"p/1.in": "21", "p/1.out": "42"})
    assert "Give it as SOURCE" in invoke("check", "p", "-c", "cat ./dev/stdin", "-t", 60).stdout


def test_void_main_gets_a_hint(invoke, workplace):
    write(
        workplace, {"p/1.in": "21", "p/1.out": "42", "a.c": '#include <stdio.h>\nvoid main() { puts("42"); }'}
    )
    assert "end it with return 0" in " ".join(invoke("check", "p", "a.c", "-t", 60).stdout.split())


def test_a_compile_error_names_the_source(tmp_path):
    (source := tmp_path / "mine.py").write_text("print(\x1b")
    with pytest.raises(
        InputError, match=r'mine.py does not compile as Python:\n *File "mine.py", line 1'
    ) as e:
        doubled(source)
    assert "\x1b" not in str(e.value)


def test_a_missing_compiler_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    (source := tmp_path / "a.rs").touch()
    with pytest.raises(InputError, match="Rust needs rustc, which is not on the PATH"):
        doubled(source)


def test_what_is_no_source_is_refused(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        doubled(Path("absent.py"))
    (source := tmp_path / "a.out").touch()
    with pytest.raises(InputError, match=r"cannot tell the language.*-c COMMAND"):
        doubled(source)
    with source.open("wb") as stream:
        stream.truncate(MAX_SOURCE_BYTES + 1)
    with pytest.raises(InputError, match="over 16 MiB"):
        doubled(source)


@pytest.mark.parametrize(
    ("command", "name"),
    [("python3.12 -m a", "Python"), ("/opt/pypy3 a", "Python"), ("java Main", "Java"), ("./javanese", None)],
)
def test_a_command_gets_its_languages_allowance(command, name):
    language = from_command(command).language
    assert (language and language.name) == name
