"""The marks of a class as a table, and each failure as files."""

import csv
import os
import zlib
from collections.abc import Sequence
from pathlib import Path

from gridwave.contest.judge.check import Report
from gridwave.contest.judge.marking import Mark
from gridwave.contest.judge.report import as_text
from gridwave.contest.judge.showing import legible
from gridwave.errors import ReportedError
from gridwave.formats import sheets
from gridwave.formats.output import whole_file
from gridwave.language import N_, _, ngettext

COLUMNS = (
    *(N_("file"), N_("verdict"), N_("passed"), N_("cases"), N_("time"), N_("memory")),
    *(N_("mistake"), N_("counterexample"), N_("note")),
)
NAME_BYTES = 200  # of the 255 that a file's name may have


def failures_folder(sheet: Path) -> Path:
    return sheet.with_name(f"{sheet.stem}-failures")


def row(mark: Mark) -> list[str]:
    """The columns up to the mistake."""
    name = legible(mark.name)
    if not isinstance(report := mark.result, Report):
        return [name, mark.verdict, "0" if mark.verdict == "CE" else "", str(mark.cases), "", "", ""]
    passed = sum(trial.verdict == "AC" for trial in report.searched)
    usage = f"{report.seconds:.3f}", f"{report.megabytes:.1f}" if report.megabytes else ""
    return [name, mark.verdict, str(passed), str(mark.cases), *usage, " ".join(report.mistakes)]


def remark_on(mark: Mark) -> str:
    if not isinstance(report := mark.result, Report) or report.is_complete:
        return ""
    left = mark.cases - len(report.searched)
    return ngettext(
        "stopped for breaking the limits: {count:,} case not run",
        "stopped for breaking the limits: {count:,} cases not run",
        left,
    ).format(count=left)


def write_sheet(sheet: Path, marks: Sequence[Mark]) -> list[str]:
    """Give a note on each failure that could not be saved. The byte-order mark tells Excel of UTF-8."""
    rows, notes = [], []
    for mark in marks:
        try:
            saved = _save_failure(mark, failures_folder(sheet))
        except (ReportedError, OSError) as error:
            saved = ""
            message = _("the report on {name} was not saved: {why}")
            notes.append(message.format(name=legible(mark.name), why=error))
        name, *others = row(mark)
        rows.append([sheets.as_text(name), *others, sheets.as_text(saved), remark_on(mark)])
    with whole_file(sheet) as draft, draft.open("w", encoding="utf-8-sig", newline="") as stream:
        table = csv.writer(stream, quoting=csv.QUOTE_ALL)
        table.writerow(map(_, COLUMNS))
        table.writerows(rows)
    return notes


def _portable(name: str) -> str:
    """A name that the table can show as it is, with room for a suffix. A checksum parts changed ones."""
    plain = legible(Path(name)).replace("\\", "_").encode()[:NAME_BYTES].decode(errors="ignore")
    return name if plain == name else f"{plain}-{zlib.crc32(os.fsencode(name)):08x}"


def _save_failure(mark: Mark, folder: Path) -> str:
    """Write the input, its answer and the report, in place of any of an earlier marking. Name the input."""
    files: dict[str, bytes] = {}
    if not isinstance(report := mark.result, Report):
        files[".txt"] = f"{report}\n".encode(errors="replace")
    elif failure := report.failure:
        files = {".in": failure.case.text, ".out": failure.case.expected}
        files[".txt"] = f"{as_text(report)}\n".encode(errors="replace")
    stem = "/".join(map(_portable, mark.name.parts))
    for suffix in (".in", ".out", ".txt"):
        path = folder / f"{stem}{suffix}"
        if suffix in files:
            path.parent.mkdir(parents=True, exist_ok=True)
            with whole_file(path) as draft:
                draft.write_bytes(files[suffix])
        else:
            path.unlink(missing_ok=True)
    return legible(Path(folder.name, f"{stem}.in")) if ".in" in files else ""
