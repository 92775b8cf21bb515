"""A program and all that it starts, on Windows: a Job Object, which no process can leave.

The program starts suspended, so that it is in the job before it can start another. The system ends the job
when its last handle closes, which holds even if the supervisor is killed.
"""

import ctypes
import json
import subprocess
import sys
import time
from contextlib import suppress
from ctypes import c_int64, c_size_t, c_uint32, c_void_p
from pathlib import Path
from typing import Any, TypeVar

import psutil

from gridwave.contest.judge.running.runs import Usage

assert sys.platform == "win32"

APART: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}  # out of the reach of Ctrl-C
EXECUTABLE = "main.exe"
LINKER_FLAGS: tuple[str, ...] = ("-static", f"-Wl,--stack,{256 * 2**20}")  # the stack is fixed at linking
SHELL_CANNOT_RUN = (9009,)

CREATE_SUSPENDED = 0x4
NO_ERROR_DIALOGS = 0x1 | 0x2  # SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX
JOB_FLAGS = 0x2000 | 0x400  # JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, and DIE_ON_UNHANDLED_EXCEPTION
PROCESS_RIGHTS = 0x1 | 0x10 | 0x100 | 0x400  # PROCESS_TERMINATE, VM_READ, SET_QUOTA, QUERY_INFORMATION
TICKS_A_SECOND = 10**7
CRASHES = {0xC0000005: "ACCESS_VIOLATION", 0xC0000094: "INTEGER_DIVIDE_BY_ZERO", 0xC00000FD: "STACK_OVERFLOW"}

_READ_DEV_STDIN = """\
const fs = require("fs"), read = fs.readFileSync;
fs.readFileSync = (path, ...rest) => read(/^(\\.?\\/)?dev\\/stdin$/.test(path) ? 0 : path, ...rest);
"""

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = c_void_p


class _Accounting(ctypes.Structure):
    """JOBOBJECT_BASIC_ACCOUNTING_INFORMATION"""

    kind = 1
    _fields_ = (("ticks", c_int64 * 2), ("_", c_int64 * 3), ("active", c_uint32), ("__", c_uint32))


class _ProcessIds(ctypes.Structure):
    """JOBOBJECT_BASIC_PROCESS_ID_LIST"""

    kind = 3
    _fields_ = (("_", c_uint32), ("count", c_uint32), ("ids", c_size_t * 4096))


class _JobLimits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, as a 64-bit system lays it out."""

    kind = 9
    _fields_ = (("_", c_int64 * 2), ("flags", c_uint32), ("__", c_int64 * 15))


class _MemoryCounters(ctypes.Structure):
    """PROCESS_MEMORY_COUNTERS"""

    _fields_ = (("_", c_uint32 * 2), ("peak_working_set", c_size_t), ("__", c_size_t * 7))


Facts = TypeVar("Facts", _Accounting, _ProcessIds)


def _checked(result: int | None) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result


def _buffer(structure: ctypes.Structure) -> tuple[object, int]:
    return ctypes.byref(structure), ctypes.sizeof(structure)


def prepare() -> None:
    """The programs inherit this, so that a crash ends one and does not wait for a click."""
    _kernel.SetErrorMode(NO_ERROR_DIALOGS)


def offer_dev_stdin(folder: Path) -> dict[str, str]:
    """There is no such file, so Node.js, whose programs ask for it, is taught to read standard input."""
    (script := folder / "dev-stdin.cjs").write_text(_READ_DEV_STDIN)
    return {"NODE_OPTIONS": f"--require {json.dumps(script.as_posix(), ensure_ascii=False)}"}


def crash_name(status: int) -> str | None:
    """What the system ended a program for; None if the program chose its status."""
    return CRASHES.get(status, f"0x{status:X}") if status >> 28 == 0xC else None


class Family:
    """The program, which is the leader, and whatever it starts."""

    def __init__(self, command: tuple[str, ...] | str, **options: Any) -> None:  # noqa: ANN401
        self._job = c_void_p(_checked(_kernel.CreateJobObjectW(None, None)))
        limits = _JobLimits(flags=JOB_FLAGS)
        _checked(_kernel.SetInformationJobObject(self._job, limits.kind, *_buffer(limits)))
        self.leader = subprocess.Popen(command, creationflags=CREATE_SUSPENDED, **options)
        try:
            self._handle = c_void_p(_checked(_kernel.OpenProcess(PROCESS_RIGHTS, False, self.leader.pid)))
            _checked(_kernel.AssignProcessToJobObject(self._job, self._handle))
        except OSError:
            self.leader.kill()
            raise
        psutil.Process(self.leader.pid).resume()

    def members(self) -> list[psutil.Process]:
        listed, members = self._query(_ProcessIds()), []
        for pid in listed.ids[: listed.count]:
            with suppress(psutil.Error):
                members.append(psutil.Process(pid))
        return members

    def is_runnable(self, member: psutil.Process) -> bool:
        """Windows does not tell waiting for a processor from sleep."""
        return False

    def wait(self) -> None:
        """Until the leader has ended."""
        self.leader.wait()

    def kill(self) -> None:
        _checked(_kernel.TerminateJobObject(self._job, 1))

    def close(self) -> Usage:
        """Once `wait` has returned: wait for the others, which hold files open, and give what all used."""
        while (accounting := self._query(_Accounting())).active:
            self.kill()
            time.sleep(0.001)
        counters = _MemoryCounters()
        _kernel.K32GetProcessMemoryInfo(self._handle, *_buffer(counters))  # it stays 0 if this fails
        _kernel.CloseHandle(self._handle)
        _kernel.CloseHandle(self._job)
        return Usage(sum(accounting.ticks) / TICKS_A_SECOND, counters.peak_working_set)

    def _query(self, facts: Facts) -> Facts:
        _checked(_kernel.QueryInformationJobObject(self._job, facts.kind, *_buffer(facts), None))
        return facts
