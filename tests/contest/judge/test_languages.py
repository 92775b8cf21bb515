"""Each language, with its real compiler. One whose compiler is absent is skipped."""

import shlex
import shutil
from pathlib import Path

import pytest

from gridwave.contest.judge.keeper import Limits
from gridwave.contest.judge.languages import LANGUAGES, MAX_SOURCE_BYTES, from_command, from_source
from gridwave.contest.judge.runner import Program, open_runner
from gridwave.errors import InputError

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


def doubled(source):
    with open_runner(1) as runner:
        built = from_source(source, runner)
        return runner.run(Program(built.command, built.folder, Limits(60, 2**30)), b"21\n").output.strip()


@pytest.mark.parametrize("language", LANGUAGES, ids=lambda language: language.name)
def test_a_program_saved_on_windows_under_an_odd_name_runs(language, tmp_path, scratch):
    if shutil.which(compiler := shlex.split(language.build)[0]) is None:
        pytest.skip(f"there is no {compiler}")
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
