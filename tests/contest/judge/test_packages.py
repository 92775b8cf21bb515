"""Folders are judged as their own formats say: that of testcase.ac, and ICPC packages."""

import pytest

from gridwave.contest.judge.builds import from_command
from gridwave.contest.judge.folders.contents import read_contents
from tests.contest.judge.rows import write

THIRD = {"data/secret/1.in": "1\n", "data/secret/1.ans": "Yes 0.333333333\n"}
OUTPUT_VALIDATOR = """\
import sys
open(sys.argv[3] + "judgemessage.txt", "w").write("expected " + sys.argv[4])
sys.exit(42 if input() == sys.argv[4] else 43)
"""


@pytest.fixture
def check(invoke, workplace):
    def check(files, command, *options):
        return invoke("check", write(workplace / "problem", files), "-c", command, "-j", 1, *options)

    return check


@pytest.mark.parametrize(
    ("settings", "output", "status"),
    [
        ({"problem.yaml": "name: Third"}, "yes   0.333333333", 0),
        ({"problem.yaml": "name: Third"}, "Yes 0.3333333", 1),
        ({"problem.yaml": "validator_flags: float_tolerance 1e-6"}, "Yes 3.333333e-1", 0),
        ({"problem.yaml": "validator_flags: float_tolerance 1e-6"}, "Yes 0.3333", 1),
        ({"problem.yaml": "validator_flags: float_relative_tolerance 0.1"}, "Yes 0.4", 1),
        ({"problem.yaml": "validator_flags: case_sensitive"}, "yes 0.333333333", 1),
        ({"problem.yaml": "validator_flags: space_change_sensitive"}, "Yes  0.333333333", 1),
        (
            {
                "problem.yaml": "",
                "data/secret/test_group.yaml": "output_validator_args: [float_absolute_tolerance, 0.1]",
            },
            "Yes 0.4",
            0,
        ),
        ({"problem.yaml": "", "data/invalid_input/1.in": "x"}, "Yes 0.333333333", 0),
    ],
)
def test_the_default_output_validator(check, settings, output, status):
    assert check(THIRD | settings, f"echo '{output}'").exit_code == status


def test_a_package_has_its_own_limits_and_output_validator(check):
    settings = "validation: custom\nvalidator_flags: open\nlimits: {time_limit: 33, memory: 77}"
    files = THIRD | {"problem.yaml": settings, "output_validators/one/main.py": OUTPUT_VALIDATOR}
    assert "of 33 s" in (text := check(files, "echo open").stdout) and "of 77 MB" in text
    assert "The checker says: expected open" in check(files, "echo shut").stdout


@pytest.mark.parametrize(
    ("settings", "name"),
    [
        ("validation: custom interactive", "interactive"),
        ("type: [pass-fail, multi-pass]", "multi-pass"),
        ("type: scoring", "scoring"),
        ("validator_flags: fuzzy", "fuzzy"),
        ("validation: custom", "an output validator that is not one source file"),
    ],
)
def test_a_package_that_cannot_be_judged_is_refused_by_name(check, settings, name):
    result = check(THIRD | {"problem.yaml": settings}, "true")
    assert result.exit_code == 2 and f"cannot judge an ICPC package with this: {name}" in result.stderr


def test_an_input_keeps_its_blanks_and_a_checker_gets_cleaned_text(check, workplace):
    files = {"1.in": "a \n\n", "validator.py": "", "correct.py": "print(len(open(0).read()), '')"}
    files["checker.py"] = "import sys\nsys.exit({open(name).read() for name in sys.argv[2:]} != {'4'})"
    write(workplace, {"own.txt": "bc \n"})
    assert check(files, "wc -c | tr -d ' '", "--input", "own.txt").stdout.startswith("AC: ")


def test_a_limit_of_zero_is_the_default(tmp_path):
    folder = write(tmp_path, {"1.in": "", "1.out": "", "metadata.yaml": "timeLimitMs: 0\nmemoryLimitMb: 0"})
    assert (read_contents(folder).metadata.seconds, read_contents(folder).metadata.megabytes) == (2, 256)


def test_a_language_gets_the_larger_of_two_allowances():
    python, pypy = (from_command(name).allowance for name in ("python3", "pypy3"))
    assert (python.seconds(0.25), python.seconds(1), pypy.megabytes(128)) == (2.75, 10, 384)


def test_a_missing_library_is_called_that(invoke, workplace):
    write(
        workplace,
        {"p/1.in": "", "p/1.out": "1", "a.c": "#include <boost/absent.h>", "b.c": "#include <conio.h>"},
    )
    assert "a.c needs the library Boost" in invoke("check", "p", "a.c").stderr
    assert "b.c does not compile" in invoke("check", "p", "b.c").stderr
    write(workplace, {"p/correct.py": "import absent"})
    assert "correct.py needs the library absent" in invoke("check", "p", "-c", "true").stderr
