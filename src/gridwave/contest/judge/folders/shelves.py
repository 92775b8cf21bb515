"""Where the problem folders are: the workbook that comes with gridwave, and a clone of testcase.ac."""

import os
from pathlib import Path

ROOT_VARIABLE = "GRIDWAVE_PROBLEMS"
WORKBOOK = Path(__file__).parents[2] / "workbook"


def clone() -> Path | None:
    value = os.environ.get(ROOT_VARIABLE)
    return Path(value).expanduser() if value else None
