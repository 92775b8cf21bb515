"""`gridwave solve` as a whole process, beside the import of NumPy and the write-up's C++."""

import compileall
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

import gridwave
from benchmarks import writeups
from benchmarks.harness import report
from gridwave.contest.problems.base import Puzzle, format_answer
from gridwave.contest.problems.cheese.puzzle import Tray
from gridwave.contest.problems.maze.puzzle import Maze
from gridwave.contest.problems.shark.puzzle import Sea
from gridwave.contest.problems.tomato.puzzle import EMPTY, RIPE, UNRIPE, Box

ROUNDS = 9
SOLVE = [str(Path(sys.executable).with_name("gridwave")), "solve"]
NUMPY = [sys.executable, "-c", "import numpy"]
MILLION = (2, 2, 2, 2, 4, 5, 5, 5, 5, 5, 5)

# A child's peak memory starts from its parent's, so a small process starts each one.
LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print([time.perf_counter() - start, peak / 1e6], file=sys.stderr)
sys.exit(status != 0)
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def run(command: list[str], stdin: Path) -> Run:
    with stdin.open("rb") as stream:
        launch = [sys.executable, "-IS", "-c", LAUNCHER, *command]
        done = subprocess.run(launch, stdin=stream, capture_output=True, text=True, check=True)
    return Run(*json.loads(done.stderr), done.stdout)


def race(*entries: tuple[list[str], Path]) -> list[Run]:
    """The best time and the peak memory of each. They take turns, so that noise falls on all alike."""
    rounds = [[run(*entry) for entry in entries] for _ in range(ROUNDS)]
    return [
        Run(min(r.seconds for r in runs), max(r.megabytes for r in runs), runs[0].output)
        for runs in zip(*rounds, strict=True)
    ]


def box(shape: tuple[int, ...], empty: float, ripe: int = 1) -> Box:
    rng = np.random.default_rng(0)
    cells = np.where(rng.random(shape) < empty, EMPTY, UNRIPE).astype(np.int8)
    cells.flat[rng.integers(cells.size, size=ripe)] = RIPE
    return Box(cells)


def corridor(shape: tuple[int, ...]) -> Box:
    cells = np.zeros(shape, np.int8)
    cells.flat[0] = RIPE
    return Box(cells)


def serpentine(side: int) -> Box:
    cells = corridor((side, side)).cells
    cells[1::4, :-1] = cells[3::4, 1:] = EMPTY
    return Box(cells)


def hardest_maze() -> Maze:
    """Of 200 sparse inputs, the one with the longest answer, where the bounds prune least."""
    rng = np.random.default_rng(0)
    return max((Maze((rng.random((5, 5, 5)) < 0.3).astype(np.int8)) for _ in range(200)), key=Maze.answer)


def crowded_sea() -> Sea:
    """Four cells in five hold a shark, which is as many as can all have an empty neighbour, or nearly."""
    rng = np.random.default_rng(0)
    rows, columns = np.indices((20, 20))
    taken = (rows + 2 * columns) % 5 != 0
    room = np.pad(~taken, 1)
    taken &= room[:-2, 1:-1] | room[2:, 1:-1] | room[1:-1, :-2] | room[1:-1, 2:]
    sharks = int(taken.sum())
    board = np.zeros((20, 20), np.int32)
    board[taken] = rng.permutation(sharks) + 1
    priorities = rng.permuted(np.tile(np.arange(1, 5, dtype=np.int8), (sharks, 4, 1)), axis=2)
    return Sea(board, rng.integers(1, 5, sharks, np.int8), priorities, 1000)


def largest_inputs() -> Iterator[tuple[str, str, Puzzle]]:
    yield "tomato", "1000x1000, 20% empty", box((1000, 1000), 0.2)
    yield "tomato", "1000x1000, one winding corridor", serpentine(1000)
    yield "tomato-3d", "100x100x100, 20% empty", box((100, 100, 100), 0.2)
    yield "hyper-tomato", "10^6 cells, 20% empty", box(MILLION, 0.2)
    yield "hyper-tomato", "a corridor of 10^6 cells on one line", corridor((1,) * 10 + (10**6,))
    yield "hyper-tomato", "a corridor of 10^6 lines", corridor((10**6,) + (1,) * 10)
    yield "cheese", "100x100, solid", Tray(np.pad(np.ones((98, 98), np.int8), 1))
    yield "maze", "a long way through", hardest_maze()
    yield "shark", "a crowded 20x20", crowded_sea()


def saved(puzzle: Puzzle, path: Path) -> Path:
    path.write_text(puzzle.text())
    return path


def against_the_write_up(folder: Path) -> None:
    if why := writeups.missing():
        print(f"skipped the write-up: {why}")
        return
    with writeups.built("hyper-tomato") as program:
        for empty in (0, 0.2):
            path = saved(box(MILLION, empty), folder / "input")
            ours, theirs = race(([*SOLVE, "hyper-tomato"], path), ([str(program)], path))
            assert ours.output.split() == theirs.output.split()
            ratio = theirs.seconds / ours.seconds
            report(
                f"hyper-tomato, 10^6 cells in 11 dimensions, {empty:.0%} empty",
                f"{ours.seconds * 1e3:.0f} ms against {theirs.seconds * 1e3:.0f} ms, {ratio:.2f}x",
                "at least 2x the write-up",
                ratio >= 2,
            )


def against_numpy(folder: Path) -> None:
    for problem, work, puzzle in largest_inputs():
        assert puzzle.broken_limit() is None
        path = saved(puzzle, folder / "input")
        ours, numpy = race(([*SOLVE, problem], path), (NUMPY, path))
        assert ours.output == format_answer(puzzle.solve().answer)
        ratio = ours.seconds / numpy.seconds
        report(
            f"{problem}, {work}",
            f"{ours.seconds * 1e3:.0f} ms against {numpy.seconds * 1e3:.0f} ms, {ratio:.2f}x, "
            f"{ours.megabytes:.0f} MB",
            "at most 1.5x import numpy, and 64 MB",
            ratio <= 1.5 and ours.megabytes <= 64,
        )


def ten_times_the_cells(folder: Path) -> None:
    small = saved(box(MILLION, 0.2), folder / "small")
    large = saved(box((4, 2, 2, 10, *MILLION[4:]), 0.2), folder / "large")
    one, ten = race(([*SOLVE, "hyper-tomato"], small), ([*SOLVE, "hyper-tomato"], large))
    time, memory = ten.seconds / one.seconds, ten.megabytes / one.megabytes
    report(
        "hyper-tomato, 10^7 cells",
        f"{ten.seconds * 1e3:.0f} ms, {time:.1f}x; {ten.megabytes:.0f} MB, {memory:.1f}x",
        "at most 12x the time and the memory of 10^6",
        max(time, memory) <= 12,
    )


if __name__ == "__main__":
    for package in (gridwave, click, np):  # as pip does, so that neither side is timed compiling its source
        compileall.compile_dir(package.__path__[0], quiet=2)
    with tempfile.TemporaryDirectory(prefix="gridwave-") as name:
        for benchmark in (against_the_write_up, against_numpy, ten_times_the_cells):
            benchmark(Path(name))
