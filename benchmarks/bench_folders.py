"""The judge on published problem folders: faults planted in our programs, how many are caught, and how small.

The first run also builds the folders' programs, which takes some minutes. Numbers as arguments choose among
the problems, and --show prints each counterexample.
"""

import re
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.harness import SHARED, report
from gridwave.contest.judge.check import Settings, check
from gridwave.contest.judge.folders.task import open_folder

PROGRAMS = Path(__file__).with_name("planted")
SHELF = SHARED / "problem-set/testcase/boj"


def sweep(source: Path, binary: Path) -> list[tuple[int, int, float] | None]:
    """For each fault: the bytes of the first failure and of the shrunk one, and the seconds; or None."""
    subprocess.run(["cc", "-O2", "-w", "-o", binary, source], check=True)
    outcomes: list[tuple[int, int, float] | None] = []
    for fault in ["none", *dict.fromkeys(re.findall(r'HAS\("(.*?)"\)', source.read_text()))]:
        start = time.perf_counter()
        with open_folder(SHELF / source.stem, None, lambda _: None) as task:
            result = check(task, f"exec '{binary}' {fault}", Settings())
        seconds, failure = time.perf_counter() - start, result.failure
        found = f"{result.verdict} after {len(result.searched)} of {result.planned} cases, {seconds:.1f} s"
        if fault == "none":
            report(f"{source.stem}, a right program", found, "AC", not failure)
        elif failure:
            outcomes.append(sizes := (len(result.searched[-1].case.text), len(failure.case.text), seconds))
            print(f"       {fault}: {found}, {sizes[0]:,} to {sizes[1]:,} bytes", flush=True)
            if "--show" in sys.argv:
                print(failure.case.text.decode()[:400])
        else:
            outcomes.append(None)
            print(f"       {fault}: {found}", flush=True)
    return outcomes


def main() -> None:
    if not SHELF.is_dir():
        print("skipped: there is no ../shared/problem-set")
        return
    chosen = [word for word in sys.argv[1:] if word.isdigit()]
    sources = [path for path in sorted(PROGRAMS.glob("*.c")) if path.stem in chosen or not chosen]
    with TemporaryDirectory() as folder:
        outcomes = [one for source in sources for one in sweep(source, Path(folder, source.stem))]
    caught = [one for one in outcomes if one]
    report("planted faults caught", f"{len(caught)} of {len(outcomes)}", "all", len(caught) == len(outcomes))
    first, shrunk, seconds = zip(*caught, strict=True)
    print(
        f"       median {median(first):g} bytes as found and {median(shrunk):g} shrunk, "
        f"largest {max(first):,} and {max(shrunk):,}; "
        f"median {median(seconds):.1f} s, longest {max(seconds):.1f} s"
    )


if __name__ == "__main__":
    main()
