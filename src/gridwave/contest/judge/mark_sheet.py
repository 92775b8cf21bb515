"""The marks of a class as a table, and each failure as files."""

import csv
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from gridwave.contest.judge.check import Report
from gridwave.contest.judge.marking import Mark
from gridwave.contest.judge.report import as_text
from gridwave.contest.judge.showing import visible
from gridwave.formats.output import whole_file

COLUMNS = ("file", "verdict", "passed", "cases", "time", "memory", "mistake", "counterexample")


def failures_folder(sheet: Path) -> Path:
    return sheet.with_name(f"{sheet.stem}-failures")


def row(mark: Mark) -> list[str]:
    """All the columns but the last."""
    name = _shown(mark.name)
    if not isinstance(report := mark.result, Report):
        return [name, mark.verdict, "0" if mark.verdict == "CE" else "", str(mark.cases), "", "", ""]
    passed = sum(trial.verdict == "AC" for trial in report.searched)
    usage = f"{report.seconds:.3f}", f"{report.megabytes:.1f}" if report.megabytes else ""
    return [name, mark.verdict, str(passed), str(mark.cases), *usage, " ".join(report.mistakes)]


def write_sheet(sheet: Path, marks: Sequence[Mark]) -> None:
    """The byte-order mark is what tells Excel that the names are UTF-8."""
    rows = [[*row(mark), _save_failure(mark, failures_folder(sheet))] for mark in marks]
    with whole_file(sheet) as draft, draft.open("w", encoding="utf-8-sig", newline="") as stream:
        table = csv.writer(stream, quoting=csv.QUOTE_ALL)
        table.writerow(COLUMNS)
        table.writerows([_as_text(first), *middle, _as_text(last)] for first, *middle, last in rows)


def _shown(path: Path) -> str:
    """macOS stores a Korean name in parts, which other systems show apart."""
    return visible(unicodedata.normalize("NFC", path.as_posix()))


def _as_text(cell: str) -> str:
    """A spreadsheet would take these beginnings for a formula, a number or a date."""
    return f"'{cell}" if re.match(r"\s*[-=+@\uff0d\uff1d\uff0b\uff20]|[\d\W]+$", cell) else cell


def _save_failure(mark: Mark, folder: Path) -> str:
    """Write the input, its answer and the report, in place of any of an earlier marking. Name the input."""
    files: dict[str, bytes] = {}
    if not isinstance(report := mark.result, Report):
        files[".txt"] = f"{report}\n".encode(errors="replace")
    elif failure := report.failure:
        files = {".in": failure.case.text, ".out": failure.case.expected}
        files[".txt"] = f"{as_text(report)}\n".encode(errors="replace")
    for suffix in (".in", ".out", ".txt"):
        path = folder / f"{mark.name}{suffix}"
        if suffix in files:
            path.parent.mkdir(parents=True, exist_ok=True)
            with whole_file(path) as draft:
                draft.write_bytes(files[suffix])
        else:
            path.unlink(missing_ok=True)
    return _shown(Path(folder.name, f"{mark.name}.in")) if ".in" in files else ""
