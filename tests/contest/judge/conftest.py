import os
import shutil
from dataclasses import replace
from functools import partial

import pytest

from gridwave.contest.problems.plan import plan
from tests.contest.judge import faulty

# The others run shell commands.
collect_ignore_glob = [] if os.name == "posix" else ["test_[!a]*.py"]


@pytest.fixture(scope="session")
def program(tmp_path_factory):
    """program(problem, fault) is the command for a C program with that fault."""
    if shutil.which("cc") is None:
        pytest.skip("there is no C compiler")
    return partial(faulty.command, tmp_path_factory.mktemp("programs"))


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """An empty folder that stands in for the system's temporary one, here and in child processes."""
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    return folder


@pytest.fixture
def few_draws():
    """The six problems draw fewer random cases, until this is undone."""

    def thinned(exam, *others):
        return plan(replace(exam, small_count=8, medium_count=2), *others)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("gridwave.contest.problems.task.plan", thinned)
        patch.setattr("gridwave.contest.problems.naming.MAX_DRAWS", 20)
        yield patch


@pytest.fixture
def workplace(tmp_path, monkeypatch):
    """An empty current folder, in which a problem's generators make only a few cases."""
    if shutil.which("gcc") is None:
        pytest.skip("there is no gcc")
    monkeypatch.setattr("gridwave.contest.judge.folders.making.DRAWS", 6)
    monkeypatch.delenv("GRIDWAVE_PROBLEMS", raising=False)
    monkeypatch.chdir(tmp_path)
    return tmp_path
