"""The contest problems. Each has a folder, which is imported only when the problem is asked for.

To add a problem that is solved, explained and replayed:

1. Make a folder here, and add its line to `TABLE`.
2. In `puzzle.py`, write a `Puzzle` subclass, a function that parses one from a `Reader`, and `PROBLEMS`.
   ``gridwave solve`` now works. `cheese` is the shortest model.
3. In `exam/`, write ``make(problem)``, which gives an `Exam`: its cases, shrinking moves and mistakes.
   ``check``, ``mark`` and ``cases`` now work. ``make cases`` stores in `found.txt` those that take a search.
4. In `scene.py`, write ``make(problem)`` for the replay. A new kind of picture needs a module in
   `replay/web`, which only draws. `types.d.ts` describes its data, and ``t("...")`` marks text to translate.
5. Run ``python -m scripts.catalogue``, and translate the new texts in `language/ko.po`. Add a naive solver to
   tests/contest/problems/naive.py, and a page to docs/problems.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gridwave.errors import InputError
from gridwave.language import _

if TYPE_CHECKING:
    from gridwave.contest.problems.base import Problem

# name: (number on Baekjoon Online Judge, folder, title there)
TABLE = {
    "tomato": (7576, "tomato", "토마토"),
    "tomato-3d": (7569, "tomato", "토마토-3D"),  # its title is that of 7576
    "hyper-tomato": (17114, "tomato", "하이퍼 토마토"),
    "cheese": (2636, "cheese", "치즈"),
    "maze": (16985, "maze", "Maaaaaaaaaze"),
    "shark": (19237, "shark", "어른 상어"),
}

NAMES = tuple(TABLE)


def find(key: str) -> Problem[Any]:
    """The problem with this name, number or title."""
    if (name := name_of(key)) is None:
        raise InputError(no_such_problem(key))
    problem: Problem[Any] = import_module(f"{__name__}.{TABLE[name][1]}.puzzle").PROBLEMS[name]
    return problem


def name_of(key: str) -> str | None:
    return _spellings().get(_plain(key))


def no_such_problem(key: str) -> str:
    """A number that is near one of ours is another problem, and no slip."""
    from difflib import get_close_matches

    words = {spelling: name for spelling, name in _spellings().items() if not spelling.isdigit()}
    sentences = [_("there is no problem {key!r}.").format(key=key)]
    if close := get_close_matches(_plain(key), words, n=1):
        sentences.append(_("Did you mean {name}?").format(name=words[close[0]]))
    elif "." in key.lstrip("."):
        sentences.append(_("The problem comes first, and then the file."))
    listing = ", ".join(f"{name} ({row[0]})" for name, row in TABLE.items())
    return " ".join([*sentences, _("The problems are {listing}.").format(listing=listing)])


def _spellings() -> dict[str, str]:
    return {_plain(key): name for name, row in TABLE.items() for key in (name, str(row[0]), row[2])}


def _plain(key: str) -> str:
    return "".join(key.lower().replace("_", " ").replace("-", " ").split())
