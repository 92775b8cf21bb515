"""Programs that misbehave."""

import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

from gridwave.contest.judge.running.runner import open_runner
from gridwave.contest.judge.running.runs import Limits, Program
from gridwave.errors import InputError

MB = 2**20
AMPLE = Limits(60, 512 * MB)

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")


@pytest.fixture(scope="module")
def runner():
    with open_runner(2) as runner:
        yield runner


def shell(runner, script, limits=AMPLE):
    return Program(script, runner.folder, limits)


def python(runner, script, limits=AMPLE):
    return Program((sys.executable, "-S", "-c", script), runner.folder, limits)


def is_alive(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def wait_for(condition):
    deadline = time.monotonic() + 100
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_output_errors_and_status_come_back(runner):
    run = runner.run(shell(runner, r"cat; printf '\377' >&2; exit 3"), b"1 2\n")
    assert (run.output, run.errors, run.status, run.stop) == (b"1 2\n", b"\xff", 3, None)


@pytest.mark.parametrize(
    "script",
    [
        "while :; do :; done",
        "sleep 1000",
        "yes >&2",
        "exec >&- 2>&-; sleep 1000",
        "kill -STOP $$",
        "yes | wc",
    ],
)
def test_an_endless_program_is_stopped(runner, script):
    run = runner.run(shell(runner, script, Limits(0.1, 512 * MB)))
    assert run.stop == "time"
    assert len(run.errors) <= 2**14


def test_endless_output_is_cut_off(runner):
    run = runner.run(shell(runner, "yes"))
    assert (run.stop, len(run.output)) == ("output", AMPLE.output)


@pytest.mark.parametrize(("extra", "stop"), [(0, None), (1, "output")])
def test_the_output_limit_is_exact(runner, extra, stop):
    assert runner.run(shell(runner, "cat"), b"1" * (AMPLE.output + extra)).stop == stop


def test_a_program_need_not_read_its_input(runner):
    assert runner.run(shell(runner, "echo 7"), b"0 " * MB).output == b"7\n"


def test_our_own_memory_is_not_charged_to_the_program():
    ballast = np.ones(64 * MB, np.uint8)
    with open_runner(1) as runner:
        run = runner.run(shell(runner, "echo", Limits(60, 8 * MB)))
    assert run.stop is None
    assert run.memory < 8 * MB < ballast.size


def test_a_brief_peak_of_memory_counts(runner):
    run = runner.run(python(runner, "len(b'x' * (48 << 20))", Limits(60, 40 * MB)))
    assert run.stop == "memory"


@linux
def test_children_count_towards_memory(runner):
    script = "import os, time; os.fork(); os.fork(); kept = b'x' * (12 << 20); time.sleep(1000)"
    assert runner.run(python(runner, script, Limits(60, 50 * MB))).stop == "memory"


@linux
def test_a_child_that_detaches_itself_is_ended(runner):
    script = "import subprocess; print(subprocess.Popen(['sleep', '1000'], start_new_session=True).pid)"
    run = runner.run(python(runner, script))
    assert run.stop is None
    assert not is_alive(int(run.output))


def test_results_keep_their_order(runner):
    program = shell(runner, "read pause; sleep $pause; echo $pause")
    pauses = [b"0.1\n", b"0\n", b"0.05\n", b"0.0\n"]
    assert [run.output for _, run in runner.run_each(pauses, lambda text: (program, text))] == pauses


def test_a_timeout_is_confirmed_alone(runner):
    script = "read name; if [ $name = slow ] && mkdir once 2>&-; then sleep 1000; fi; echo $name"
    names = [b"slow\n", b"b\n", b"c\n"]
    program = shell(runner, script, Limits(0.5, 512 * MB))
    runs = list(runner.run_each(names, lambda text: (program, text), confirm=True))
    assert [(run.output, run.stop) for _, run in runs] == [(name, None) for name in names]


def test_only_the_first_true_timeout_is_run_twice(runner):
    program = shell(runner, "echo >> starts; sleep 1000", Limits(0.2, 512 * MB))
    with open_runner(1) as alone:
        runs = list(alone.run_each([b"1", b"2", b"3"], lambda text: (program, text), confirm=True))
    assert [run.stop for _, run in runs] == ["time"] * 3
    assert (runner.folder / "starts").read_text() == "\n" * 4


@pytest.mark.parametrize(("seconds", "elapsed", "stop"), [(0.9, 1, None), (1.2, 1.3, "time"), (1.2, 4, None)])
def test_only_a_busy_machine_excuses_a_narrow_timeout(seconds, elapsed, stop):
    assert Limits(1, 0, has_slack=True).is_late(seconds, elapsed) == (stop == "time")
    assert Limits(1, 0).is_late(seconds, elapsed) == (seconds > 1)


def test_a_missing_program_is_an_error(runner):
    with pytest.raises(InputError, match="cannot run"):
        runner.run(Program(("./absent",), runner.folder, AMPLE))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_check_leaves_nothing(tmp_path, scratch, number):
    pids = tmp_path / "pids"
    script = 'touch "$TMPDIR/litter"; sleep 1000 & echo $! $$ >> pids; wait'
    command = [sys.executable, "-m", "gridwave", "check", "cheese", "-j2", "-t1000", "-c", script]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        stderr=subprocess.PIPE,
    ) as judge:
        try:
            wait_for(lambda: pids.exists() and len(pids.read_text().split()) == 4)
        finally:
            judge.send_signal(number)
        assert judge.communicate()[1] == b"gridwave: interrupted\n"
    assert judge.returncode == 130
    wait_for(lambda: not any(map(is_alive, map(int, pids.read_text().split()))))
    assert not list(scratch.iterdir())
