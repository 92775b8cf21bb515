"""The judge on compiled programs, with its defaults.

Each faulty program is checked on one of ten seeds, in rotation. ``python -m benchmarks.bench_judge`` has
two slower options: --all-seeds checks each on all ten, and --languages adds one in every other language.
"""

import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks import writeups
from benchmarks.harness import report
from gridwave.contest.judge.check import Report, Settings, check
from gridwave.contest.problems import NAMES, find
from gridwave.contest.problems.task import ExamTask
from gridwave.errors import InputError
from tests.contest.judge import faulty

SEEDS = range(10)
EXAMPLES = Path(__file__).parents[1] / "examples"
SOURCES = [
    ("tomato", EXAMPLES / "wrong_tomato.py", "edge-leak"),
    ("shark", EXAMPLES / "WrongShark.java", "retreat-without-turning"),
    ("tomato", faulty.PROGRAMS / "tomato.js", "missed-unreachable"),
    ("tomato", faulty.PROGRAMS / "tomato.go", "off-by-one"),
    ("tomato", faulty.PROGRAMS / "tomato.rs", "header-order"),
    ("tomato", faulty.PROGRAMS / "tomato.kt", "one-source"),
]
# These show only on a long corridor or a crowded box.
NEED_SIZE = ("short-counter", "short-queue")


class Outcome(NamedTuple):
    problem: str
    fault: str
    seed: int
    seconds: float
    verdict: str
    named: list[str]
    small: bool

    def __str__(self) -> str:
        return f"{self.problem} {self.fault}, seed {self.seed}: {self.verdict} {' '.join(self.named)}"


def is_small(name: str, result: Report) -> bool:
    puzzle = (result.failure or result.searched[0]).case.puzzle
    return len(puzzle.board) <= 4 if name == "shark" else "tomato" not in name or puzzle.cells.size <= 8


def sweep(folder: Path, faults: list[tuple[str, str]], all_seeds: bool) -> Iterator[Outcome]:
    for turn, (name, fault) in zip(count(), faults):
        command = faulty.command(folder, name, fault)
        for seed in SEEDS if all_seeds else [SEEDS[turn % len(SEEDS)]]:
            start = time.perf_counter()
            result = check(ExamTask(find(name)), command, Settings(seed=seed))
            seconds = time.perf_counter() - start
            named = result.mistakes + result.candidates
            yield Outcome(name, fault, seed, seconds, result.verdict, named, is_small(name, result))


def report_all(work: str, outcomes: list[Outcome], misses: list[Outcome]) -> None:
    report(work, f"{len(outcomes) - len(misses)} of {len(outcomes)}", "all", not misses)
    for miss in misses:
        print(f"       {miss}")


def faulty_programs(folder: Path, all_seeds: bool) -> None:
    known, unknown = (
        list(sweep(folder, [(name, fault) for name in NAMES for fault in faults(name)], all_seeds))
        for faults in (faulty.modelled, faulty.unmodelled)
    )
    report_all(
        "modelled faults caught and named", known, [one for one in known if one.fault not in one.named]
    )
    wrong = [one for one in unknown if one.verdict != "WA" or one.named]
    report_all("other faults caught and given no name", unknown, wrong)
    small = [one for one in known + unknown if one.fault not in NEED_SIZE]
    report_all("shrunk to at most 8 tomatoes or 4x4 sharks", small, [one for one in small if not one.small])
    times = sorted(known + unknown, key=lambda one: one.seconds)
    measured = (
        f"median {times[len(times) // 2].seconds:.1f} s, longest {times[-1].seconds:.1f} s ({times[-1]})"
    )
    report("found, shrunk and named", measured, "20 s", times[-1].seconds <= 20)

    slow = list(sweep(folder, [(name, fault) for name in NAMES for fault in faulty.slow(name)], False))
    missed = [one for one in slow if one.verdict not in ("TLE", "MLE")]
    report_all("slow faults earn TLE or MLE", slow, missed)


def other_languages() -> None:
    for name, source, fault in SOURCES:
        try:
            result = check(ExamTask(find(name)), source, Settings())
        except InputError as error:
            print(f"skipped {source.name}: {error}")
            continue
        named = result.mistakes + result.candidates
        report(source.name, " ".join([result.verdict, *named]), f"WA {fault}", fault in named)


def whole_command(work: str, verdict: str, target: float, *arguments: object) -> None:
    """From starting Python to the last line, with the compiler where a source is given."""
    command = [sys.executable, "-m", "gridwave", "check", *map(str, arguments)]
    start = time.perf_counter()
    output = subprocess.run(command, capture_output=True, text=True).stdout
    seconds = time.perf_counter() - start
    found = output.partition(":")[0]
    report(
        work,
        f"{found} in {seconds:.1f} s",
        f"{verdict} in {target} s",
        found == verdict and seconds <= target,
    )
    if found != verdict:
        print(output)


def main() -> None:
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for name in NAMES:
            whole_command(f"a right {name} in C", "AC", 30, name, "-c", faulty.command(folder, name))
        if reason := writeups.missing():
            print(f"skipped the write-ups: {reason}")
        for name in () if reason else ("hyper-tomato", "maze"):
            source = folder / f"{name}.cpp"
            source.write_text(writeups.source(name), encoding="utf-8")
            whole_command(f"the write-up's {name}", "AC", 30, name, source)
        whole_command("examples/wrong_maze.cpp", "WA", 20, "maze", EXAMPLES / "wrong_maze.cpp")
        if "--languages" in sys.argv:
            other_languages()
        faulty_programs(folder, "--all-seeds" in sys.argv)


if __name__ == "__main__":
    main()
