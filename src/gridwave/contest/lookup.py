"""Find a problem by its number or title: among the six, in the workbook, and in a clone of testcase.ac."""

import json
import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gridwave.contest.judge.folders.shelves import ROOT_VARIABLE, WORKBOOK, clone
from gridwave.contest.problems import TABLE, no_such_problem
from gridwave.errors import InputError
from gridwave.language import _

SHELVES = ("testcase/boj", "testcase", "boj", ".")  # where a problem may lie below the clone
CHOICES_SHOWN = 8

# A YAML parser would take seconds over the 8,000 files of a clone.
_TITLE = re.compile(r"^title: *(.*?)\s*$", re.MULTILINE)


class Entry(NamedTuple):
    key: str  # what `check` takes: a number, or the folders below a shelf
    title: str
    folder: Path | None  # None for a built-in problem
    has_answers: bool = True  # whether it needs no reference of the user's


def find_folder(key: str) -> Path:
    """By its number, its path or its title.

    The workbook and the clone come first, since a learner's own folder often has the problem's number.
    """
    places = [WORKBOOK / key] if key.isdecimal() else []
    if (root := clone()) and not key.startswith("."):
        places += [root / shelf / key for shelf in SHELVES]
    if key and (folder := next(filter(os.path.isdir, [*places, Path(key)]), None)):
        return folder
    _check_clone()
    if key.isdecimal() and root:
        message = _(
            "the clone of testcase.ac in {path} has no problem {key}. A newer one may: run git pull there"
        )
        raise InputError(message.format(path=root, key=key))
    near = [] if key.isdecimal() or not _plain(key) else [one for one in search(key) if one.folder]
    exact = [one for one in near if _plain(one.title) == _plain(key)]
    if len(exact) == 1 and exact[0].folder:
        return exact[0].folder
    if near:
        choices = [f"{one.key} ({one.title})" for one in exact or near]
        listing = ", ".join(choices[:CHOICES_SHOWN]) + (", ..." if choices[CHOICES_SHOWN:] else "")
        message = _("{key!r} is not the title of exactly one problem. Give a number: {listing}")
        raise InputError(message.format(key=key, listing=listing))
    other = _(
        "`gridwave problems` lists more. For any other, name its folder, or set {variable} to a clone of "
        "testcase.ac that has it."
    )
    raise InputError(f"{no_such_problem(key)} {other.format(variable=ROOT_VARIABLE)}")


def search(word: str = "") -> list[Entry]:
    """The problems whose number or title holds the word, in order. Case and blanks do not count."""
    _check_clone()
    entries = {
        str(number): Entry(str(number), f"{title} ({name})", None)
        for name, (number, _part, title) in TABLE.items()
    }
    root = clone()
    for entry in (
        *_entries(WORKBOOK),
        *(_entries(root / "testcase" if (root / "testcase").is_dir() else root) if root else ()),
    ):
        entries.setdefault(entry.key, entry)
    wanted = _plain(word)
    found = (one for one in entries.values() if wanted in _plain(one.key) or wanted in _plain(one.title))
    return sorted(found, key=lambda one: (not one.key.isdecimal(), one.key.zfill(9)))


def _check_clone() -> None:
    if (root := clone()) and not root.is_dir():
        message = _("{variable} is {path}, which is no folder: set it to a clone of testcase.ac")
        raise InputError(message.format(variable=ROOT_VARIABLE, path=root))


def _entries(shelf: Path) -> Iterator[Entry]:
    for folder, below, names in os.walk(shelf):
        below[:] = [name for name in below if not name.startswith((".", "_"))]
        has_reference = any(name.startswith("correct") for name in names)
        if has_reference or "metadata.yaml" in names:
            below.clear()
            key = folder[len(str(shelf)) + 1 :].replace(os.sep, "/").removeprefix("boj/")
            yield Entry(key, _title_in(path := Path(folder)), path, has_reference)


def _title_in(folder: Path) -> str:
    title = ""
    with suppress(OSError, ValueError):
        if found := _TITLE.search((folder / "metadata.yaml").read_text("utf-8-sig", "replace")):
            title = found[1].strip("\"'")
            title = str(json.loads(found[1])) if found[1].startswith('"') else title
    return title


def _plain(text: str) -> str:
    return "".join(unicodedata.normalize("NFC", text).casefold().split())
