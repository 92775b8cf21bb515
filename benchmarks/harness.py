"""What the benchmarks share: timing, and one way to report a figure against its target."""

import os
import platform
import re
import time
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

Result = TypeVar("Result")

SHARED = Path(__file__).resolve().parents[2] / "shared"


def timed(call: Callable[..., Result], *args: object, **options: object) -> tuple[float, Result]:
    """The best time of up to seven runs, fewer where a run is slow, and the last result."""
    times: list[float] = []
    while len(times) < 7 and sum(times) < 1.5:
        start = time.perf_counter()
        result = call(*args, **options)
        times.append(time.perf_counter() - start)
    return min(times), result


def in_turns(*calls: Callable[[], object]) -> list[float]:
    """The best time of each call. They take turns, so that a slow spell of the machine hits them alike."""
    rounds: list[list[float]] = []
    while len(rounds) < 3 or (len(rounds) < 100 and sum(map(sum, rounds)) < 6):
        rounds.append([timeit.timeit(call, number=1) for call in calls])
    return list(map(min, zip(*rounds, strict=True)))


def report(work: str, measured: str, target: str, met: bool) -> None:
    print(f"{'met   ' if met else 'MISSED'} {work}: {measured} (target: {target})", flush=True)


def machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    cpu = model[1] if model else platform.processor()
    return f"{cpu}, {os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}"
