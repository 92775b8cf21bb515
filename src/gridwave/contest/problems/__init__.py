"""The contest problems. Each has a folder, which is imported only when the problem is asked for."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gridwave.errors import InputError

if TYPE_CHECKING:
    from gridwave.contest.problems.base import Problem

# name: (number on Baekjoon Online Judge, folder)
TABLE = {
    "tomato": (7576, "tomato"),
    "tomato-3d": (7569, "tomato"),
    "hyper-tomato": (17114, "tomato"),
    "cheese": (2636, "cheese"),
    "maze": (16985, "maze"),
    "shark": (19237, "shark"),
}

NAMES = tuple(TABLE)
LISTING = ", ".join(f"{name} ({number})" for name, (number, _) in TABLE.items())


def find(key: str) -> Problem[Any]:
    """The problem with this name or number."""
    names = {spelling: name for name, (number, _) in TABLE.items() for spelling in (name, str(number))}
    spelling = key.strip().lower().replace("_", "-")
    if spelling not in names:
        from difflib import get_close_matches

        close = get_close_matches(spelling, names, n=1)
        guess = f" Did you mean {close[0]}?" if close else ""
        if not close and "." in key:
            guess = " The problem comes first, and then the file."
        raise InputError(f"there is no problem {key!r}.{guess} The problems are {LISTING}.")
    name = names[spelling]
    problem: Problem[Any] = import_module(f"{__name__}.{TABLE[name][1]}.puzzle").PROBLEMS[name]
    return problem
