"""Finding a problem by its number or title, and answering with a folder's reference."""

import unicodedata

import pytest

from tests.contest.judge.rows import write

SUM = "print(sum(map(int, input().split())))"


@pytest.fixture
def clone(tmp_path, monkeypatch):
    for key, title in {
        "boj/7": "두 수의 합",
        "boj/8": "같은 제목",
        "boj/10": "같은 제목",
        "koi/2020/1": "합",
    }.items():
        files = {"metadata.yaml": f'title: "{title}"', "sample_1.in": "1 2\n", "correct.py": SUM}
        write(tmp_path / "testcase" / key, files | ({"correct.py": None} if key == "boj/8" else {}))
    monkeypatch.setenv("GRIDWAVE_PROBLEMS", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_problems_are_listed_by_number_or_title(invoke, clone):
    assert (
        invoke("problems", "같은제목").stdout == "8      같은 제목  (needs --reference)\n10     같은 제목\n"
    )
    assert {"7", "2178", "7576", "koi/2020/1"} <= {
        line.split()[0] for line in invoke("problems").stdout.splitlines()
    }
    assert invoke("problems", "없는 말").exit_code == 1


def test_a_title_names_a_problem_if_only_one_has_it(invoke, clone):
    assert invoke("solve", unicodedata.normalize("NFD", "두 수의 합"), "--example").stdout == "3\n"
    assert "Give a number: 8 (같은 제목), 10 (같은 제목)" in invoke("check", "같은 제목", "-c", "true").stderr


def test_what_the_clone_lacks_is_reported_as_that(invoke, clone, monkeypatch):
    assert f"testcase.ac in {clone} has no problem 9." in invoke("solve", 9).stderr
    monkeypatch.setenv("GRIDWAVE_PROBLEMS", "nowhere")
    assert "nowhere, which is no folder" in invoke("solve", 9).stderr


def test_a_reference_may_be_supplied_and_a_pasted_title_is_skipped(invoke, clone):
    write(clone, {"sum.py": SUM, "own.txt": "예제 입력 1 복사\n\n40 2\n", "echo.py": "print(input())"})
    assert "--reference FILE" in invoke("solve", 8, "own.txt").stderr
    result = invoke("solve", 8, "own.txt", "--reference", "sum.py")
    assert result.stdout == "42\n" and "own.txt: line 1: skipped the title '예제 입력 1'" in result.stderr
    result = invoke("check", 8, "echo.py", "--reference", "sum.py", "--input", "own.txt")
    assert "Input:\n    40 2\nExpected:\n    42\n" in result.stdout
