"""Judge the workbook's own programs: ``python -m scripts.check_workbook [NUMBER...]``.

Each reference must pass all the cases of its folder, and each wrong program must fail.
"""

import json
import subprocess
import sys
from pathlib import Path

from gridwave.contest.judge.folders.shelves import WORKBOOK

FAILURES = ("WA", "RE", "TLE", "MLE")


def is_judged_as_named(program: Path) -> bool:
    is_reference = program.name == "correct.py"
    # The samples run whatever the budget, and catch all but a slow program.
    budget = "3600" if is_reference else "60" if program.name.startswith("rejected_slow") else "0.1"
    arguments = ["check", program.parent.name, str(program), "--json", "--budget", budget]
    done = subprocess.run([sys.executable, "-m", "gridwave", *arguments], stdout=subprocess.PIPE)
    result = json.loads(done.stdout or '{"verdict": "not judged", "cases": 0}')
    print(program.parent.name, program.name, result["verdict"], f"after {result['cases']} cases", flush=True)
    if is_reference:
        return bool(result["verdict"] == "AC" and result["complete"])
    return result["verdict"] in FAILURES and "LookupError" not in (result.get("errors") or "")


def main() -> None:
    folders = [WORKBOOK / number for number in sys.argv[1:]] or sorted(WORKBOOK.glob("[0-9]*"))
    programs = [path for one in folders for path in (one / "correct.py", *sorted(one.glob("rejected_*.py")))]
    if misjudged := [str(path.relative_to(WORKBOOK)) for path in programs if not is_judged_as_named(path)]:
        sys.exit(f"These got the wrong verdict: {', '.join(misjudged)}")


if __name__ == "__main__":
    main()
