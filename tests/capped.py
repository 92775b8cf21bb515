"""Run a function in a process whose memory and processor time are capped. Linux only.

Each is forked from a server that has imported gridwave already, so it costs milliseconds.
"""

import multiprocessing
import os
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from gridwave.cli import COMMANDS, main

needs_caps = pytest.mark.skipif(
    sys.platform != "linux" or "asan" in os.environ.get("LD_PRELOAD", ""),
    reason="the caps need Linux, and AddressSanitizer cannot run under them",
)

ROOM = 256 << 20
SECONDS = 20
PRELOADED = [
    *(
        "pytest",
        "numpy.random",
        "gridwave.blocks.solver",
        "gridwave.formats.kinds.pictures",
        "gridwave.formats.kinds.tiff",
    ),
    *(f"gridwave.cli.{name}" for name in COMMANDS),
]


class Ending(NamedTuple):
    status: int
    errors: str


def capped(folder, function, *arguments):
    """The function must be one that its module's name finds."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(PRELOADED)
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_child, args=(theirs, folder, function, arguments))
    with theirs:
        process.start()
    with ours, open(ours.fileno(), errors="replace", closefd=False) as stream:
        errors = stream.read()
    process.join()
    return Ending(process.exitcode, errors)


def _child(errors, folder, function, arguments):
    import resource

    os.chdir(folder)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.dup2(errors.fileno(), 2)
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-2:])  # each thread's stack counts as memory
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    leave_room(ROOM)
    function(*arguments)


def leave_room(room):
    """Let this process map so many more bytes. Only the soft limit moves, so this may be called again."""
    import resource

    hard = resource.getrlimit(resource.RLIMIT_AS)[1]
    resource.setrlimit(resource.RLIMIT_AS, (hard, hard))  # reading the size takes memory too
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (mapped + room, hard))


def command(line):
    """Run ``gridwave LINE``, to its very end."""
    sys.argv[1:] = line.split()
    try:
        main()
    finally:
        sys.stdout.flush()  # as Python does at exit, where a failure is printed
