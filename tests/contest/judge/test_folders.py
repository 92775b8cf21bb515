"""`check` and `cases` on problems that are folders. benchmarks/bench_folders.py does it on published ones."""

import json
import shutil

import pytest

from gridwave.contest.judge.folders.comparing import compare
from gridwave.contest.judge.folders.contents import read_contents
from tests.contest.judge.rows import CORRECT, GENERATOR, NO_SEVENS, WHOLE, in_c, write

ANY_ORDER = """\
import sys
_, output, answer = (sorted(open(name).read().split()) for name in sys.argv[1:])
sys.exit(0 if output == answer else "wrong answer: other sums")
"""
UNSTEADY = "import random; print(random.random())"
SAMPLE = {"sample_1.in": "1 2\n3 4\n", "sample_1.out": "7\n"}


@pytest.fixture
def check(invoke, workplace, monkeypatch):
    """No input is grown, which takes seconds. test_full_size.py has those tests."""
    monkeypatch.setattr("gridwave.contest.judge.folders.task.grown_inputs", lambda *_: [])

    def check(files, code, *options, problem="rows", source="mine.c"):
        write(workplace / "rows", files)
        write(workplace, {source: code})
        budget = () if "--budget" in options else ("--budget", 600)
        return invoke("check", problem, source, "-t", 60, *budget, "-j", 1, *options)

    return check


def found(result):
    assert result.stdout, result.stderr
    return json.loads(result.stdout)


def test_a_reference_and_a_generator_are_enough(check):
    result = check({"correct.py": CORRECT, "generator.py": GENERATOR}, in_c())
    assert (result.exit_code, result.stdout[:31]) == (0, "AC: mine.c passed 6 of 6 cases.")
    assert "the programs in rows run with all your rights" in result.stderr


def test_a_counterexample_shrinks_as_far_as_the_validator_lets_it(check):
    result = found(check(WHOLE, NO_SEVENS, "--json"))
    assert [result[key] for key in ("verdict", "input", "expected", "output")] == [
        "WA",
        "1 1\n7\n",
        "7\n",
        "0\n",
    ]


def test_without_a_validator_the_smallest_case_that_fails_is_shown(check, invoke, workplace):
    files = {**WHOLE, "validator.c": None, "testcase_1.txt": "50 1\n" + "7\n" * 50}
    shown = found(check(files, NO_SEVENS, "--json"))["input"]
    assert "Shrinking needs a validator" in check({}, in_c("rows < 40 ? total + cell : 0")).stdout
    invoke("cases", "rows", "set", "--format", "oj")
    texts = [path.read_text() for path in (workplace / "set").glob("*.in")]
    assert shown == min((text for text in texts if "7" in text), key=lambda text: (len(text), text))


@pytest.mark.parametrize("layout", ["icpc", "oj"])
def test_what_cases_writes_is_a_problem(check, invoke, workplace, layout):
    write(workplace / "rows", WHOLE | SAMPLE)
    assert "wrote 7 cases of rows" in invoke("cases", "rows", "set", "--format", layout).stderr
    assert [path.read_text() for path in workplace.glob("set/**/*001-sample_1.in")] == ["1 2\n3 4\n"]
    assert "passed 7 of 7" in check({}, in_c(), problem="set").stdout
    assert "7" in found(check({}, NO_SEVENS, "--json", problem="set"))["input"]


def test_files_saved_on_windows_read_like_clean_ones(check):
    files = {
        "1.in": "1 2 \r\n3 4".encode("utf-16"),
        "1.out": "\ufeff7\r\n\r\n",
        "desktop.ini": "[x]",
        "._1.in": "?",
    }
    assert "passed 7 of 7" in check(WHOLE | files, in_c()).stdout


def test_old_line_ends_and_ctrl_z_are_no_part_of_a_case(check):
    files = {"1.in": "2 1\r3\r4\r\x1a", "1.out": "3\r4\r", "2.in": "1 1\n5\n", "2.out": "5\r\n\x1a\r\n"}
    assert "passed 2 of 2" in check(files, CORRECT, source="a.py").stdout


def test_a_header_is_decoded_like_its_source(check):
    reference = '#include <stdio.h>\n#include "odd.h"\nint main() { puts(ODD); }'
    files = {"1.in": "1", "odd.h": '#define ODD "홀수"\n'.encode("cp949"), "correct.c": reference}
    assert check(files, "print('홀수')", source="a.py").exit_code == 0


def test_a_tab_in_an_answer_is_seen(check):
    assert "Expected:\n    3\\t4\n" in check({"1.in": "2 1\n3\n4\n", "1.out": "3\t4"}, in_c()).stdout


@pytest.mark.parametrize(
    "pair",
    [
        "2.IN 2.OUT",
        "a.in a.out",
        "2.inp 2.out",
        "x.in.2 x.out.2",
        "2.in.txt 2.ans.txt",
        "testcase testcase.out",
    ],
)
def test_an_input_finds_its_answer(tmp_path, pair):
    text, answer = pair.split()
    contents = read_contents(write(tmp_path, dict.fromkeys((text, answer), "1")))
    assert (contents.answers, contents.strays) == ({tmp_path / text: tmp_path / answer}, [])


def test_what_looks_like_part_of_the_problem_and_is_not_used_is_noted(check):
    strays = ["1.in.bak", "Validator.py", "a.out", "metadata.yaml.txt", "tests/2.in"]
    files = dict.fromkeys((*strays, "problem.info"), "?") | {"metadata.yaml": "title: a\ntimeLimitMS: 100"}
    result = check(SAMPLE | files, in_c())
    assert "passed 1 of 1" in result.stdout
    assert f"check their names and places: {', '.join(strays)}\n" in result.stderr
    assert "the key timeLimitMS is not used" in result.stderr and "title" not in result.stderr


def test_the_limits_and_the_standard_are_the_folders(invoke, workplace):
    write(workplace / "rows", SAMPLE | {"metadata.yaml": "title: 합\ntimeLimitMs: 30000\nmemoryLimitMb: 77"})
    write(workplace, {"a.c": in_c(), "a.cpp": f"static_assert(__cplusplus > 202002);{in_c()}"})
    assert "s of 30 s" in (text := invoke("check", "rows", "a.c").stdout) and "of 77 MB" in text
    assert [invoke("check", "rows", "a.cpp", *std).exit_code for std in ((), ("--std", 17))] == [0, 2]


def test_a_checker_decides_and_is_quoted(check, invoke):
    files = {"1.in": "2 1\n3\n4\n", "1.out": "4\n3\n", "checker.py": ANY_ORDER}
    assert check(files, in_c()).exit_code == 0
    assert "The checker says: wrong answer: other sums" in check(files, in_c("1")).stdout
    assert "one right answer" in invoke("cases", "rows", "set").stderr


def test_an_answer_may_be_any_text_and_long(check):
    files = {"correct.py": "print('가나다 *\\n' * 10**5)", "metadata.yaml": "outputOnly: true"}
    assert check(files, "for _ in range(10**5): print('가나다 * ')", source="a.py").exit_code == 0
    text = check(files, "print('가나다 *\\n' * 70000 + '가나다 #')", source="a.py").stdout
    assert "First difference: line 70001, word 2: expected *, found #." in text
    assert len(text) < 1500


@pytest.mark.parametrize(
    ("output", "right", "remark"),
    [
        (b" *\n**\n", True, ""),
        (b" *  \r\n**\r\n\r\n", True, ""),
        (b" * **", True, ""),
        (b"*\n**\n", False, "presentation error"),
        (b" *\n\n**\n", False, "presentation error"),
        (b" *\n**\n\n\n\n*", False, "line 6, word 1: expected the end, found *"),
        (b"\n\n\n\n*", False, "ends too soon: ** should come next"),
    ],
)
def test_blanks_count_as_on_the_online_judge(output, right, remark):
    ruling = compare(output, b" *\n**\n")
    assert ruling.right == right
    assert remark in ruling.remark


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"correct.c": "int main( {"}, "correct.c does not compile as C"),
        (
            {"correct.c": "int main() { return 4; }"},
            "correct.c exited with status 4, on the case generator-seed-",
        ),
        ({**SAMPLE, "sample_1.out": "8"}, "correct.c and the answer's file disagree on the case sample_1"),
        ({"correct_2.c": NO_SEVENS}, "correct_2.c and correct.c disagree"),
        ({"correct.c": "int main() {}"}, "Every answer is empty"),
        ({"correct.c": None, "correct.py": UNSTEADY}, "correct.py does not always give the same answer"),
        ({"generator.py": "1 / 0"}, "ZeroDivisionError"),
        ({"generator.py": "pass"}, "generator.py printed nothing"),
        ({"generator.py": "print('1 1\\nx')"}, "refuses, the input of generator.py 1: FAIL expected a digit"),
        ({"singlegen.py": "exit(5)"}, "singlegen.py exited with status 5"),
        ({"testcase_1.txt": "1 1\n10\n"}, "refuses, the input of testcase_1.txt"),
        ({"checker.py": "1 / 0"}, "checker.py exited with status 1"),
        ({"checker.c": "int main() { return 3; }"}, "checker.c exited with status 3"),
        ({"checker.c": "int main() { return 1; }"}, "The checker refuses the answer"),
    ],
)
def test_a_broken_folder_is_never_the_fault_of_the_program(check, files, message):
    result = check(WHOLE | files, NO_SEVENS, "--json")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "rows: the problem is broken, and the program is not at fault" in result.stderr
    assert message in result.stderr


@pytest.mark.parametrize("command", ["mark rows a.py -o marks.csv", "cases rows set"])
@pytest.mark.parametrize(
    "files", [{"correct_2.py": "print(0)"}, {"correct.py": UNSTEADY}, {"correct.py": ""}], ids=str
)
def test_no_mark_and_no_answer_comes_of_a_broken_folder(invoke, workplace, command, files):
    write(workplace / "rows", {"1.in": "1 1\n5\n", "correct.py": CORRECT} | files)
    write(workplace, {"a.py": CORRECT})
    result = invoke(*command.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert "the problem is broken" in result.stderr
    assert sorted(path.name for path in workplace.iterdir()) == ["a.py", "rows"]


@pytest.mark.parametrize(
    ("limit", "deed"), [("timeLimitMs: 0.001", "took more than"), ("memoryLimitMb: 1", "used more than")]
)
def test_a_limit_that_the_reference_misses_is_noted(check, limit, deed):
    holding = "static volatile char held[1 << 26]; for (int at = 0; at < 1 << 26; at += 4096) held[at] = 1"
    reference = in_c(ending=f'{holding}; printf("%d\\n", total)')
    result = check({"1.in": "1 1\n7\n", "correct.c": reference, "metadata.yaml": limit}, NO_SEVENS)
    assert result.stderr.count(f"may be too tight: its own correct.c {deed}") == 1


@pytest.mark.parametrize(
    ("files", "text", "message", "is_broken"),
    [
        ({"correct.py": CORRECT}, "abc", "own.txt: this input may be illegal", False),
        ({"correct.py": "print("}, "1 1\n5", "does not compile", True),
        ({"correct.py": CORRECT, "validator.py": "import absent"}, "1 1\n5", "No module named", True),
    ],
)
def test_an_own_input_is_doubted_only_with_cause(check, workplace, files, text, message, is_broken):
    write(workplace, {"own.txt": text})
    result = check(files | {"generator.py": GENERATOR}, in_c(), "--input", "own.txt")
    assert result.exit_code == 2 and message in result.stderr
    assert ("the problem is broken" in result.stderr) == is_broken


def test_a_checker_that_fails_only_on_the_output_clears_nobody(check):
    checker = "import sys\nint(open(sys.argv[2]).read())"
    result = check(SAMPLE | {"checker.py": checker}, "print('hi')", source="a.py")
    assert result.exit_code == 2 and "may be malformed:\n    hi\n" in result.stderr
    assert "not at fault" not in result.stderr


def test_a_further_reference_that_gives_no_answer_is_noted(check):
    result = check(WHOLE | {"correct_2.c": "int main( {"}, NO_SEVENS)
    assert (result.exit_code, result.stderr.count("is not used: correct_2.c does not compile")) == (1, 1)


def test_a_shrunk_input_on_which_the_references_disagree_is_not_shown(check):
    result = found(check(WHOLE | {"correct_2.c": in_c("total + cell * (columns > 1)")}, NO_SEVENS, "--json"))
    assert result["verdict"] == "WA" and int(result["input"].split()[1]) > 1


def test_a_generator_that_fails_on_a_rare_seed_is_noted(check):
    result = check(WHOLE | {"generator.py": f"{GENERATOR}assert sys.argv[1] != '2'"}, in_c())
    assert "passed 5 of 5" in result.stdout
    assert "generator.py gave no legal input on 1 of 6 seeds" in result.stderr


def test_cases_that_there_was_no_time_to_make_are_owned_up_to(check):
    result = found(check(WHOLE, in_c(), "--json", "--budget", 1e-9))
    assert [result[key] for key in ("verdict", "cases", "planned", "complete")] == ["AC", 1, 1, False]
    text = check(WHOLE, in_c(), "--budget", 1e-9).stdout
    assert (
        text.startswith("AC so far (partial): mine.c passed 1 of up to 6 cases")
        and "no time for 5 more random draws" in text
    )


@pytest.mark.parametrize(
    ("files", "options", "message"),
    [
        ({"generator.py": GENERATOR}, (), "rows: found no reference solution"),
        ({"correct.py": CORRECT}, (), "rows: found no cases"),
        ({**SAMPLE, "2.in": "1 1\n1"}, (), "2.in: found no answer to it"),
        ({**SAMPLE, "2.txt": "1 1\n1", "2.out": "1"}, (), "2.out: found no input to this answer"),
        ({**SAMPLE, "sample_1.out": "7\r\n".encode("utf-16-le")}, (), "UTF-16 without its mark"),
        (WHOLE, ("--save", "rows/correct.c"), "it is part of the problem"),
        (SAMPLE, ("--save", "rows/../rows/sample_1.in"), "it is part of the problem"),
        ({**SAMPLE, "other.py": ""}, ("--save", "rows/other.py"), "it is a program's source"),
        ({**SAMPLE, "metadata.yaml": "a: ["}, (), "cannot read it as YAML"),
        ({**SAMPLE, "metadata.yaml": "- 1"}, (), "expected lines such as"),
        (
            {**SAMPLE, "metadata.yaml": "timeLimitMs: 2s"},
            (),
            "found timeLimitMs: '2s', expected a number above 0",
        ),
        ({**SAMPLE, "metadata.yaml": 'timeLimitMs: "1500"'}, (), "found timeLimitMs: '1500', expected"),
        ({**SAMPLE, "validator.cpp": '#include "testlib.h"'}, (), "validator.cpp needs testlib.h"),
        ({**SAMPLE, "correct.cs": ""}, (), "correct.cs: cannot tell the language"),
        (SAMPLE, ("--view", "a.html"), "--view needs a reference that prints its boards"),
        (SAMPLE, ("--input", "mine.c"), "mine.c: the problem has no reference"),
        (WHOLE, ("--input", "mine.c"), "mine.c: the validator refuses it"),
    ],
)
def test_a_folder_that_will_not_do_says_why(check, files, options, message):
    result = check(files, in_c(), *options)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_number_is_found_in_the_clone_and_the_six_win(check, workplace, monkeypatch):
    files = {**SAMPLE, "validator.c": '#include "testlib.h"'}
    for folder in ("clone/testcase/boj/2206", "clone/testcase/boj/2636", "cheese"):
        write(workplace / folder, SAMPLE if folder == "cheese" else files)
    write(workplace, {"clone/third_party/testlib/testlib.h": "int main() {}", "2206/mine.c": in_c()})
    assert "The problems are" in (errors := check({}, in_c(), problem="2637").stderr) and "mean" not in errors
    monkeypatch.setenv("GRIDWAVE_PROBLEMS", "clone")
    statuses = {
        key: check({}, in_c(), problem=key).exit_code for key in ("2206", "2636", "cheese", "./cheese")
    }
    assert statuses == {"2206": 0, "2636": 1, "cheese": 1, "./cheese": 0}


def test_a_build_is_kept_until_its_source_changes_or_a_file_of_it_goes(check, workplace, monkeypatch):
    monkeypatch.setenv("GRIDWAVE_CACHE", "cache")

    def builds(reference):
        assert check({"1.in": "1 1\n5\n", "correct.c": reference}, in_c()).exit_code == 0
        return {path: path.stat().st_mtime_ns for path in workplace.glob("cache/*/*/main")}

    first = builds(in_c())
    assert len(first) == 1 and builds(in_c()) == first
    next(iter(first)).unlink()
    assert builds(in_c()).keys() == first.keys()
    assert len(builds(in_c("cell + total"))) == 2
    shutil.rmtree("cache")
    write(workplace, {"cache": "in the way"})
    assert "Set GRIDWAVE_CACHE to another folder" in check({}, in_c()).stderr


def test_the_published_folders_are_understood(shared, invoke):
    shelf = shared / "problem-set/testcase/boj"
    assert "found no reference solution" in invoke("check", shelf / "2178", "-c", "true").stderr
    robot, seek = read_contents(shelf / "14503"), read_contents(shelf / "13913")
    assert [len(files) for files in (robot.references, robot.generators, robot.answers)] == [2, 2, 2]
    assert (seek.checker.name, seek.metadata.megabytes, len(seek.inputs)) == ("checker.cpp", 512, 1)
    assert robot.strays == seek.strays == robot.metadata.unknown_keys == []
    assert list(seek.source(seek.checker).headers) == ["testlib.h"]
