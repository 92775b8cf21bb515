"""A program and all that it starts, on Linux and macOS: a session of its own, below a subreaper.

macOS has no subreaper, so there a process that leaves the session gets away.
"""

import ctypes
import os
import resource
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path
from subprocess import Popen
from typing import Any

import psutil

from gridwave.contest.judge.running.runs import Usage

APART: dict[str, Any] = {"start_new_session": True}  # for Popen: out of the reach of the terminal's Ctrl-C
EXECUTABLE = "main"
LINKER_FLAGS: tuple[str, ...] = ()
SHELL_CANNOT_RUN = (126, 127)

STACK_BYTES = 512 * 2**20  # online judges let recursion use the whole memory limit
PR_SET_CHILD_SUBREAPER = 36


def prepare() -> None:
    """Set what the programs inherit, and adopt every orphan, so that none gets away by detaching itself."""
    for kind, wanted in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_STACK, STACK_BYTES)):
        hard = resource.getrlimit(kind)[1]
        with suppress(ValueError, OSError):
            resource.setrlimit(kind, (wanted if hard == resource.RLIM_INFINITY else min(wanted, hard), hard))
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def offer_dev_stdin(folder: Path) -> dict[str, str]:
    """Let a program that runs in `folder`, with the environment that this gives, read ./dev/stdin."""
    (folder / "dev").mkdir()
    (folder / "dev/stdin").symlink_to("/dev/stdin")
    return {}


def crash_name(status: int) -> str | None:
    """What the system ended a program for; None if the program chose its status."""
    if status >= 0:
        return None
    return next((known.name for known in signal.Signals if known == -status), f"signal {-status}")


class Family:
    """The program, which is the leader, and whatever it starts. This process has no other children."""

    def __init__(self, command: tuple[str, ...] | str, **options: Any) -> None:  # noqa: ANN401
        self.leader = Popen(command, start_new_session=True, **options)
        self._reaped: list[resource.struct_rusage] = []

    def members(self) -> list[psutil.Process]:
        return psutil.Process().children(recursive=True)

    def is_runnable(self, member: psutil.Process) -> bool:
        """Whether a thread runs, or waits for a processor or a disk. Only Linux tells, by the thread's id."""
        if sys.platform != "linux":
            return False
        states = {psutil.Process(thread.id).status() for thread in member.threads()}
        return not states.isdisjoint((psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP))

    def wait(self) -> None:
        """Until the leader has ended."""
        _, status, used = os.wait4(self.leader.pid, 0)
        self._reaped.append(used)
        self.leader.returncode = os.waitstatus_to_exitcode(status)

    def kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.leader.pid, signal.SIGKILL)

    def close(self) -> Usage:
        """Once `wait` has returned: end those that have left the session, and give what all have used."""
        while self._reap():
            for member in self.members():
                with suppress(psutil.Error):
                    member.kill()
            time.sleep(0.001)
        seconds = sum(used.ru_utime + used.ru_stime for used in self._reaped)
        return Usage(seconds, _own_peak(max(used.ru_maxrss for used in self._reaped)))

    def _reap(self) -> bool:
        """Collect the children that have ended, and say whether others are left."""
        try:
            while (ended := os.wait4(-1, os.WNOHANG))[0]:
                self._reaped.append(ended[2])
        except ChildProcessError:
            return False
        return True


def _own_peak(maxrss: int) -> int:
    """Linux starts a child's peak at its parent's, so one no higher than ours says nothing, and is 0."""
    if sys.platform != "linux":
        return maxrss
    ours = int(Path("/proc/self/status").read_bytes().partition(b"VmHWM:")[2].split()[0])
    return maxrss * 1024 if maxrss > ours + 1024 else 0  # in KiB; the kernel's counters lag by some pages
