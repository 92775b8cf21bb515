"""`gridwave cases`."""

import argparse

import pytest

from gridwave.contest.problems import find
from gridwave.contest.problems.base import format_answer

pytestmark = pytest.mark.usefixtures("few_draws")


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_an_icpc_set_has_an_answer_for_each_input(invoke, tmp_path):
    result = invoke("cases", "shark", tmp_path / "new" / "set")
    files = contents(tmp_path / "new" / "set")
    assert f"wrote {len(files) // 2} cases" in result.stderr
    assert {path.parent.as_posix() for path in files} == {"data/sample", "data/secret"}
    for path, text in files.items():
        if path.suffix != ".ans":
            puzzle = find("shark").read(text)
            assert (path.suffix, text, puzzle.broken_limit()) == (".in", puzzle.text().encode(), None)
            assert files[path.with_suffix(".ans")] == format_answer(puzzle.answer()).encode()


def test_nothing_is_overwritten_or_mixed(invoke, tmp_path):
    invoke("cases", "cheese", tmp_path)
    before = contents(tmp_path)
    result = invoke("cases", "cheese", tmp_path, "--seed", 1)
    assert result.exit_code == 2
    assert "already exists" in result.stderr
    assert contents(tmp_path) == before


def test_a_set_that_cannot_be_finished_is_removed(invoke, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "secret").write_text("in the way")
    result = invoke("cases", "cheese", tmp_path)
    assert result.exit_code == 2
    assert "cannot write" in result.stderr
    assert [path.name for path in (tmp_path / "data").iterdir()] == ["secret"]


@pytest.mark.parametrize(("fault", "passes"), [("none", True), ("diagonal-air", False)])
def test_online_judge_tools_reads_the_oj_set(invoke, program, tmp_path, fault, passes):
    oj = pytest.importorskip("onlinejudge_command.subcommand.test")  # the `oj` command would use the network
    invoke("cases", "cheese", tmp_path, "--format", "oj")
    parser = argparse.ArgumentParser()
    oj.add_subparser(parser.add_subparsers())
    command = program("cheese", fault).removeprefix("exec ")
    assert oj.run(parser.parse_args(["test", "-c", command, "-d", str(tmp_path)])) is passes
