"""Growing, on folders drawn at random from the clone of testcase.ac that GRIDWAVE_PROBLEMS names.

For each folder: how near its largest grown case comes to the largest size that its validator allows, and the
verdict and time of a warm check of a right program. That program is the folder's second reference if it has
one, which the judge is then not shown. The first run builds the folders' programs, which takes ten minutes.

Numbers as arguments choose among the folders. --sizes leaves out the checks.
"""

import os
import shutil
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.harness import report
from gridwave.contest.judge.check import Settings, check
from gridwave.contest.judge.folders.shelves import ROOT_VARIABLE, clone
from gridwave.contest.judge.folders.task import open_folder

# LABELS
ENOUGH = 0.8
UNITS = {"words": lambda text: len(text.split()), "lines": lambda text: text.count(b"\n"), "bytes": len}


def cpu_seconds() -> float:
    return sum(os.times()[:4])


def alone(folder: Path, copy: Path) -> Path:
    """Copy the folder with only its first reference, and give the program to check."""
    references = sorted(folder.glob("correct*"))
    others = [path.name for path in references[1:]]
    shutil.copytree(folder, copy, ignore=lambda _folder, _names: others)
    return references[:2][-1]


def grown_texts(folder: Path) -> list[bytes]:
    with open_folder(folder, None, lambda _: None) as task:
        return [case.text for case in task.plan(0, 1e-9).cases if case.phase == "grown"]


def main() -> None:
    if not (root := clone()):
        print(f"skipped: {ROOT_VARIABLE} is not set")
        return
    chosen = [int(word) for word in sys.argv[1:] if word.isdigit()]
    shares, seconds, verdicts = [], [], []
    for number in chosen or [*DRAWN, *WITH_TWO_REFERENCES]:
        with TemporaryDirectory() as temporary:
            source = alone(published := root / f"testcase/boj/{number}", folder := Path(temporary, "problem"))
            texts = grown_texts(folder)
            line = f"       {number}: {len(texts)} grown"
            if largest := DRAWN.get(number):
                shares.append(max(map(UNITS[largest[1]], texts), default=0) / largest[0])
                line += f", {shares[-1]:.0%} of {largest[0]:,} {largest[1]}"
            if "--sizes" not in sys.argv:
                start, start_cpu = time.perf_counter(), cpu_seconds()
                with open_folder(folder, None, lambda _: None) as task:
                    result = check(task, source, Settings(budget=600))
                took = time.perf_counter() - start
                seconds += [took] if source.suffix == ".cpp" and number in DRAWN else []
                verdicts += [result.verdict] if source != min(published.glob("correct*")) else []
                line += f"; {source.name} {result.verdict} in {took:.1f} s, {cpu_seconds() - start_cpu:.1f} s of CPU"
                line += f", on {result.searched[-1].case.name}" if result.failure else ""
            print(line, flush=True)
    reached = sum(share >= ENOUGH for share in shares)
    report("folders grown to 4/5 of their size", f"{reached} of {len(shares)}", "80%", reached >= 0.8 * len(shares))
    if seconds:
        wrong = len(verdicts) - verdicts.count("AC")
        report("false verdicts on second references", f"{wrong} of {len(verdicts)}", "none", not wrong)
        report("median warm check of right C++", f"{median(seconds):.1f} s", "15 s", median(seconds) < 15)


if __name__ == "__main__":
    main()
