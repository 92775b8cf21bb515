"""Run the named benchmarks, or all of them, each in a process of its own."""

import subprocess
import sys
import time
from pathlib import Path

from benchmarks.harness import machine


def main() -> None:
    known = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
    names = sys.argv[1:] or known
    if unknown := [name for name in names if name not in known]:
        sys.exit(f"there is no benchmark {unknown[0]!r}; choose from {', '.join(known)}")
    print(machine())
    failed = []
    for name in names:
        print(f"\n== {name}", flush=True)
        start = time.perf_counter()
        if subprocess.run([sys.executable, "-m", f"benchmarks.bench_{name}"]).returncode:
            failed.append(name)
        print(f"       {name} took {time.perf_counter() - start:.0f} s", flush=True)
    if failed:
        sys.exit(f"did not finish: {', '.join(failed)}")


main()
