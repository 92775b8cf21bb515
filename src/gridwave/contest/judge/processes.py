"""Watch and end the processes that descend from this one.

Linux shows them in /proc. Elsewhere a program is known only by its process group, and is measured only
once it has ended.
"""

import ctypes
import os
import resource
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

PROC = Path("/proc")
VISIBLE = (PROC / "self/stat").exists()
PR_SET_CHILD_SUBREAPER = 36
# Fields of /proc/PID/stat, counted from the one after the command's name.
PARENT, TICKS, PAGES = 1, slice(11, 15), 21


class Usage(NamedTuple):
    seconds: float  # of processor time
    memory: int  # resident bytes


def adopt_orphans() -> None:
    """Become the parent of every orphaned descendant, so that none gets away by detaching itself."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


class Family:
    """The program `leader`, which leads a process group, and whatever it starts."""

    def __init__(self, leader: int) -> None:
        self.leader = leader
        self._status: int | None = None
        self._reaped: list[resource.struct_rusage] = []
        self._strangers: set[int] = set()

    def sample(self) -> tuple[Usage, bool]:
        """What the family uses now, and whether all of it sleeps. Waiting for a processor is not sleep."""
        members = self._members()
        ticks = sum(int(field) for fields in members.values() for field in fields[TICKS])
        pages = sum(int(fields[PAGES]) for fields in members.values())
        seconds = ticks / os.sysconf("SC_CLK_TCK") + self._reaped_seconds()
        return Usage(seconds, pages * resource.getpagesize()), not any(map(_is_busy, members))

    def has_ended(self) -> bool:
        """Whether the leader has ended."""
        self._reap()
        return self._status is not None

    def end(self) -> tuple[int, Usage]:
        """Kill and reap every member. Give the leader's exit status, and what all have used."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.leader, signal.SIGKILL)
        while self._reap():
            self._strangers.clear()
            for pid in self._members() if VISIBLE else ():
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            time.sleep(0.001)
        assert self._status is not None
        return self._status, Usage(self._reaped_seconds(), _own_peak(self._reaped))

    def _reaped_seconds(self) -> float:
        return sum(used.ru_utime + used.ru_stime for used in self._reaped)

    def _reap(self) -> bool:
        """Collect the children that have ended, and say whether others are left."""
        try:
            while (ended := os.wait4(-1, os.WNOHANG))[0]:
                pid, status, used = ended
                self._reaped.append(used)
                if pid == self.leader:
                    self._status = os.waitstatus_to_exitcode(status)
        except ChildProcessError:
            return False
        return True

    def _members(self) -> dict[int, list[bytes]]:
        pids = {int(entry.name) for entry in os.scandir(PROC) if entry.name.isdigit()}
        self._strangers &= pids
        others = {pid: fields for pid in pids - self._strangers if (fields := _stat(PROC / str(pid)))}
        members: dict[int, list[bytes]] = {}
        parents = {os.getpid()}
        while parents := {pid for pid, fields in others.items() if int(fields[PARENT]) in parents}:
            members |= {pid: others.pop(pid) for pid in parents}
        # One whose parent has just gone may yet be handed to us, so it is looked at again.
        known = {0, *self._strangers, *others}
        self._strangers |= {pid for pid, fields in others.items() if int(fields[PARENT]) in known}
        return members


def _stat(folder: Path) -> list[bytes]:
    """The fields of a process or a thread; none if it has gone."""
    try:
        return (folder / "stat").read_bytes().rpartition(b")")[2].split()
    except OSError:
        return []


def _is_busy(pid: int) -> bool:
    try:
        return any(_stat(thread)[:1] in ([b"R"], [b"D"]) for thread in (PROC / f"{pid}/task").iterdir())
    except OSError:
        return False


def _own_peak(reaped: list[resource.struct_rusage]) -> int:
    """The most memory that one of the processes held; 0 if that cannot be told.

    Linux starts a child's peak at its parent's, so a figure no higher than ours says nothing of the child.
    """
    peak = max(used.ru_maxrss for used in reaped) * (1 if sys.platform == "darwin" else 1024)
    if not VISIBLE:
        return peak
    ours = int((PROC / "self/status").read_bytes().partition(b"VmHWM:")[2].split()[0]) * 1024
    return peak if peak > ours + 2**20 else 0  # the kernel's counters lag by some pages
