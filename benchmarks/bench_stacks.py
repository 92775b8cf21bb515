"""`best_stack` and `survey_stacks` beside the write-up's program, which enumerates the stacks of 5x5x5."""

import subprocess
import time
from pathlib import Path
from statistics import median

import numpy as np
from numpy.typing import NDArray

from benchmarks import writeups
from benchmarks.harness import report, timed
from gridwave import SearchTimeout, best_stack, survey_stacks

Plates = NDArray[np.bool_]


class WriteUp:
    """The write-up's program. Its times leave out starting a process, which a library call does not pay."""

    def __init__(self, program: Path) -> None:
        self.program = program
        empty = program.with_name("empty")
        code = b"#include <iostream>\nint main() {}\n"
        subprocess.run([writeups.COMPILER, "-O2", "-xc++", "-o", empty, "-"], input=code, check=True)
        self.start_up, _ = timed(subprocess.run, [empty], input=b"", capture_output=True)

    def solve(self, plates: Plates) -> tuple[float, int | None]:
        text = " ".join(map(str, plates.astype(int).ravel())).encode()
        seconds, run = timed(subprocess.run, [self.program], input=text, capture_output=True, check=True)
        length = int(run.stdout)
        return seconds - self.start_up, None if length < 0 else length


def random_sets(count: int, layers: int, side: int, least_open: float, most_open: float) -> list[Plates]:
    rng = np.random.default_rng([layers, side])
    return [rng.random((layers, side, side)) < share for share in np.linspace(least_open, most_open, count)]


def contest_size(write_up: WriteUp) -> None:
    ours = theirs = 0.0
    for plates in random_sets(40, 5, 5, 0.25, 0.5):
        their_seconds, length = write_up.solve(plates)
        seconds, stack = timed(best_stack, plates)
        assert (stack and stack.length) == length
        ours, theirs = ours + seconds, theirs + their_seconds
    report(
        "best_stack, 40 random 5x5x5, 25% to 50% open",
        f"{ours * 1e3:.2f} ms against {theirs * 1e3:.0f} ms, {theirs / ours:.0f}x",
        "at least 200x the write-up",
        theirs >= 200 * ours,
    )


def search_times(sets: list[Plates], unit: float) -> list[float]:
    """The time of one search of each set, in units of T, or infinity if it is over 200 T."""
    times = []
    for plates in sets:
        start = time.perf_counter()
        try:
            best_stack(plates, timeout=200 * unit)
            times.append((time.perf_counter() - start) / unit)
        except SearchTimeout:
            times.append(np.inf)
    return times


def larger_sizes(unit: float) -> None:
    times = search_times(random_sets(100, 8, 8, 0.2, 0.6), unit)
    report(
        "best_stack, 100 sets of eight 8x8 plates, 20% to 60% open",
        f"median {median(times):.4f} T, worst {max(times):.3f} T",
        "median below T/10, worst below 20 T",
        median(times) < 0.1 and max(times) < 20,
    )
    times = search_times(random_sets(100, 12, 16, 0.2, 0.6), unit)
    finished = sum(seconds <= 200 for seconds in times)
    report(
        "best_stack, 100 sets of twelve 16x16 plates, 20% to 60% open",
        f"median {median(times):.3f} T, worst {max(times) * unit:.2f} s, {finished} within 200 T",
        "nine in ten within 200 T",
        finished >= 90,
    )
    times = search_times(random_sets(20, 12, 16, 0.19, 0.24), unit)
    print(
        "       the hardest share, 20 such sets 19% to 24% open, where a way through begins to exist: "
        f"median {median(times):.2f} T, worst {max(times) * unit:.2f} s"
    )


def survey(write_up: WriteUp) -> None:
    ratios, times = [], []
    for plates in random_sets(5, 5, 5, 0.7, 0.7):
        assert len({np.rot90(plate, turn).tobytes() for plate in plates for turn in range(4)}) == 20
        their_seconds, length = write_up.solve(plates)
        seconds, counts = timed(survey_stacks, plates)
        assert next(iter(counts)) == length
        ratios.append(their_seconds / seconds)
        times.append(seconds)
    report(
        "survey_stacks, five distinct 5x5 plates, 70% open, 5 sets",
        f"median {median(times) * 1e3:.2f} ms and {median(ratios):.0f}x, least {min(ratios):.0f}x",
        "at least 20x the write-up",
        min(ratios) >= 20,
    )


def main() -> None:
    if reason := writeups.missing():
        print(f"skipped: {reason}")
        return
    with writeups.built("maze") as program:
        write_up = WriteUp(program)
        unit, _ = write_up.solve(np.ones((5, 5, 5), bool))
        print(f"T, the write-up's time on an all-open 5x5x5 input, is {unit * 1e3:.0f} ms")
        contest_size(write_up)
        larger_sizes(unit)
        survey(write_up)


if __name__ == "__main__":
    main()
