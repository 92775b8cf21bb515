import subprocess
import sys

import psutil
import pytest

from gridwave.errors import InputError
from gridwave.formats.output import whole_file


def test_the_file_appears_only_at_the_end(tmp_path):
    path = tmp_path / "a.txt"
    with whole_file(path) as draft:
        draft.write_text("new")
        assert not path.exists()
    assert path.read_text() == "new"
    assert list(tmp_path.iterdir()) == [path]


def test_an_interruption_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), whole_file(path) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("name", ["missing/a.txt", "."])
def test_a_place_that_cannot_be_written_is_named(tmp_path, name):
    with pytest.raises(InputError, match="cannot write"), whole_file(tmp_path / name):
        pass


def test_the_next_run_clears_the_draft_of_a_killed_one_but_not_of_a_living_one(tmp_path, monkeypatch):
    started = psutil.Process.create_time  # Setting the clock moves this.
    monkeypatch.setattr(psutil.Process, "create_time", lambda process: started(process) + 60)
    code = "import sys, pathlib, gridwave.formats.output as o\n"
    code += "with o.whole_file(pathlib.Path(sys.argv[1])): input('in')"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code, tmp_path / "a[1].txt"], **pipes) as other:
        assert other.stdout.read(2) == b"in"
        for drafts in (1, 0):
            with whole_file(tmp_path / "a[1].txt") as draft:
                draft.write_text("new")
            assert len(list(tmp_path.glob(".*"))) == drafts
            other.kill()
            other.wait()


def test_a_run_with_a_killed_ones_process_number_clears_its_draft_but_not_its_own(tmp_path):
    path = tmp_path / "a.txt"
    with whole_file(path) as draft:
        draft.write_text("first")
        *start, _, end = draft.parent.name.split("-")
        (tmp_path / "-".join([*start, "another", end])).mkdir()
        with whole_file(path) as second:
            second.write_text("second")
        assert list(tmp_path.glob(".*")) == [draft.parent]
    assert path.read_text() == "first"
