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

# The first 60 of the 7,094 Baekjoon folders that have a validator and a reference at commit 3b14093e7, sorted
# as text and shuffled by random.Random(23). The growing was tuned on the last 45. Each has its largest size,
# model-labelled from the validator, or None if every input is a few words. Where all tests at full size would
# be gigabytes, the size is that of one test.
DRAWN = {
    10423: (301_003, "words"), 14600: None, 25032: (160_408, "bytes"), 9251: (2_002, "bytes"),
    2626: (1_001, "lines"), 3230: (201, "lines"), 31825: (202, "lines"), 9825: (2_001, "words"), 1755: None,
    10493: (1_000, "lines"), 18324: (1_001, "lines"), 5978: (100_001, "lines"), 8464: None,
    21216: (100_001, "lines"), 30830: (200_001, "lines"), 12230: (1_601, "lines"),
    11585: (2_000_001, "words"), 30342: None, 11661: None, 1513: (51, "lines"), 2153: (21, "bytes"),
    5615: (100_001, "lines"), 29469: None, 25547: None, 24523: (1_000_001, "words"),
    33616: (10_001, "lines"), 26073: (350_001, "words"), 6171: (50_001, "lines"), 25672: (200_001, "lines"),
    1827: (11, "lines"), 16953: None, 16465: (103, "words"), 9465: (200_002, "words"), 25241: (209, "words"),
    2320: (1_619, "bytes"), 13410: None, 11469: (1_001, "lines"), 23832: None, 15904: (1_001, "bytes"),
    31789: (102, "lines"), 30642: None, 7558: (100_001, "lines"), 10763: (12_002, "words"), 2526: None,
    6156: (4_501, "lines"), 2518: (304, "words"), 25527: (100_101, "words"), 18085: (400_001, "words"),
    15927: (500_001, "bytes"), 17452: (2_100_007, "bytes"), 15720: (3_003, "words"),
    2841: (500_001, "lines"), 1302: (51_005, "bytes"), 15668: None, 10012: (1_000_001, "lines"),
    29952: (1_001, "lines"), 2253: (9_999, "lines"), 28144: (10_001, "lines"), 11161: (5_051, "lines"),
    5508: None,
}  # fmt: skip
# The next in that order that have a second reference.
WITH_TWO_REFERENCES = [
    1978, 2675, 9937, 2568, 10043, 1987, 14746, 15664, 11779, 14553, 1213, 30398, 2892, 1966, 10826,
]  # fmt: skip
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
                took, cpu = time.perf_counter() - start, cpu_seconds() - start_cpu
                seconds += [cpu] if source.suffix == ".cpp" and number in DRAWN else []
                verdicts += [result.verdict] if source != min(published.glob("correct*")) else []
                line += f"; {source.name} {result.verdict} in {took:.1f} s"
                line += f", {cpu:.1f} s of CPU"
                line += f", on {result.searched[-1].case.name}" if result.failure else ""
            print(line, flush=True)
    reached = sum(share >= ENOUGH for share in shares)
    report(
        "folders grown to 4/5 of their size",
        f"{reached} of {len(shares)}",
        "80%",
        reached >= 0.8 * len(shares),
    )
    if seconds:
        wrong = len(verdicts) - verdicts.count("AC")
        report("false verdicts on second references", f"{wrong} of {len(verdicts)}", "none", not wrong)
        work = f"median warm check of right C++, {len(seconds)} folders"
        report(work, f"{median(seconds):.1f} s of CPU", "15 s", median(seconds) < 15)


if __name__ == "__main__":
    main()
