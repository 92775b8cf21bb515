"""Every command meets a full disk, a closed pipe, a place where it may not write, and Ctrl-C.

None may leave a traceback or a part of a file, or change a file that was there.
"""

import ctypes
import json
import os
import re
import signal
import sys
import threading
from itertools import count
from pathlib import Path

import pytest

from gridwave.cli import COMMANDS
from gridwave.formats.output import whole_file
from tests.capped import ROOM, capped, command, needs_caps

pytestmark = needs_caps

CHECK = "check cheese -c false --jobs 1 --budget 0.001"
DISTANCE = "distance grid.txt --source 0,0"
PATH = "path grid.txt --start 0,0 --goal 29,29"

PRINTING = ["--help", "--version", "solve maze --example", "problems", CHECK, DISTANCE, PATH]
WRITING = [
    f"{CHECK} --view out/old.html",
    "mark cheese broken.py --jobs 1 --budget 0.001 -o out/old.csv",
    "cases cheese out/set",
    "view maze --example -o out/old.html",
    *(f"{DISTANCE} -o out/old{suffix}" for suffix in (".npy", ".tif", ".png")),
    f"{DISTANCE} -o out/new.zarr",
    f"{DISTANCE} --chunks 16 -o out/old.npy",
    *(f"{PATH} -o out/old{suffix}" for suffix in (".csv", ".json", ".png")),
]
OLD = {f"old{suffix}": b"precious" for suffix in (".html", ".npy", ".tif", ".png", ".csv", ".json")}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "grid.txt").write_text(("1 " * 30 + "\n") * 30)
    (tmp_path / "broken.py").write_text("(")
    (tmp_path / "out").mkdir()
    for name, contents in OLD.items():
        (tmp_path / "out" / name).write_bytes(contents)
    yield tmp_path
    (tmp_path / "out").chmod(0o755)


def assert_unharmed(folder):
    stores = [*folder.glob("out/*.zarr"), *folder.glob("out/*-failures")]
    assert not list(folder.glob("out/*-failures/*"))
    left = {path.name: path.is_file() and path.read_bytes() for path in {*folder.glob("out/*")} - {*stores}}
    assert left == OLD
    for metadata in folder.glob("out/*.zarr/zarr.json"):
        assert json.loads(metadata.read_bytes())["attributes"]["gridwave"]["complete"] is False


def assert_one_message(ending, words):
    assert ending.status == 2, ending.errors
    assert re.fullmatch(rf"gridwave: .*({words}).*\n", ending.errors)


def test_no_command_is_left_out():
    assert {line.split()[0] for line in PRINTING + WRITING} >= set(COMMANDS)


def with_stream(line, descriptor, kind):
    if kind == "full":
        target = os.open("/dev/full", os.O_WRONLY)
    else:
        reader, target = os.pipe()
        os.close(reader)
    os.dup2(target, descriptor)
    sys.stdout = sys.__stdout__ = os.fdopen(
        1, "w", closefd=False
    )  # the old one recalls what it could seek in
    command(line)


@pytest.mark.parametrize("line", PRINTING)
def test_standard_output_is_full(line, folder):
    assert_one_message(capped(folder, with_stream, line, 1, "full"), "No space left")


@pytest.mark.parametrize("line", PRINTING)
def test_nobody_reads_standard_output(line, folder):
    assert capped(folder, with_stream, line, 1, "unread") == (141, "")


@pytest.mark.parametrize("kind", ["full", "unread"])
def test_the_status_tells_of_an_error_that_cannot_be_printed(kind, folder):
    assert capped(folder, with_stream, "solve maze missing", 2, kind).status == 2


def without_standard_error(line):
    sys.stderr = None  # as Python leaves it after 2>&-
    command(line)


def test_standard_error_is_not_needed(folder):
    assert capped(folder, without_standard_error, DISTANCE).status == 0


def with_full_disk(line):
    import resource

    def fill(event, arguments):
        if is_writing(event, arguments):  # not before, because `check` needs its temporary files
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    sys.addaudithook(fill)
    command(line)


def is_writing(event, arguments):
    changes = event == "os.rename" or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
    return changes and Path.cwd() / "out" in Path(str(arguments[0])).absolute().parents


@pytest.mark.parametrize("line", WRITING)
def test_the_disk_is_full(line, folder):
    assert_one_message(capped(folder, with_full_disk, line), "out/.*File too large")
    assert_unharmed(folder)


def without_room_for_a_thread(line):
    threading.stack_size(2 * ROOM)
    command(line)


def test_there_is_no_memory_for_a_thread(folder):
    ending = capped(folder, without_room_for_a_thread, f"{DISTANCE} -o out/new.zarr")
    assert ending.status == 2
    assert ending.errors.startswith("gridwave: out of memory")  # Zarr may add a warning
    assert "Traceback" not in ending.errors
    assert_unharmed(folder)


def without_privileges(line):
    """Give up all capabilities, with which root may write anywhere."""
    version = 0x20080522
    assert ctypes.CDLL(None).capset((ctypes.c_uint32 * 2)(version, 0), (ctypes.c_uint32 * 6)()) == 0
    command(line)


@pytest.mark.parametrize("line", WRITING)
def test_the_folder_is_read_only(line, folder):
    (folder / "out").chmod(0o555)
    assert_one_message(capped(folder, without_privileges, line), "out/.*(Permission denied|read-only)")
    assert_unharmed(folder)


@pytest.mark.parametrize("line", ["view maze --example -o out/old.html", f"{PATH} -o out/old.csv"])
def test_a_read_only_file_is_not_replaced(line, folder):
    (folder / line.split()[-1]).chmod(0o444)
    assert_one_message(capped(folder, without_privileges, line), "out/.*read-only")
    assert_unharmed(folder)


def with_ctrl_c(line, moment, name="SIGINT"):
    """Press it at the given write, counted from 0, or for None at the first import."""
    moments = count()

    def press(event, arguments):
        due = event == "import" if moment is None else is_writing(event, arguments)
        if due and next(moments) == (moment or 0):
            os.kill(os.getpid(), getattr(signal, name))

    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.addaudithook(press)
    command(line)


@pytest.mark.parametrize(
    ("line", "moment"), [("solve maze --example", None), *((line, 1) for line in WRITING)]
)
def test_ctrl_c(line, moment, folder):
    assert capped(folder, with_ctrl_c, line, moment) == (130, "gridwave: interrupted\n")
    assert_unharmed(folder)


def test_a_kill_leaves_no_draft(folder):
    line = f"{PATH} -o out/old.csv"
    assert capped(folder, with_ctrl_c, line, 1, "SIGTERM") == (130, "gridwave: interrupted\n")
    assert_unharmed(folder)


def test_ctrl_c_before_the_command_has_loaded(tmp_path, spawn):
    (tmp_path / "click.py").write_text("raise KeyboardInterrupt")
    result = spawn("--version", cwd=tmp_path)
    assert (result.returncode, result.stderr) == (130, b"gridwave: interrupted\n")


def test_a_write_does_not_need_the_list_of_processes(tmp_path, monkeypatch):
    """Under qemu, /proc cannot be read once files may not grow, and the error is "No such file"."""

    def unreadable(_process):
        raise FileNotFoundError(2, "No such file or directory")

    monkeypatch.setattr("psutil.Process", unreadable)
    with whole_file(tmp_path / "marks.csv") as draft:
        draft.write_text("whole")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["whole"]
