"""Write a problem's cases, with their answers, for another judge to use."""

from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, NamedTuple

from gridwave.contest.judge.plan import Case, plan
from gridwave.contest.problems.base import Problem, format_answer
from gridwave.contest.problems.exam import Exam
from gridwave.errors import InputError


class Layout(NamedTuple):
    """What goes before the name of the sample and of each other case, and the suffix of an answer."""

    sample: str
    secret: str
    answer: str


LAYOUTS = {"icpc": Layout("data/sample/", "data/secret/", ".ans"), "oj": Layout("sample-", "secret-", ".out")}


def write_test_set(problem: Problem[Any], folder: Path, layout: Layout, seed: int) -> int:
    """Write all of the set or none of it, and give the number of cases. No file is ever overwritten."""
    cases = {f"{layout.sample}001-example": Case(problem.read(problem.example))}
    for number, case in enumerate(plan(problem.part("exam", Exam), seed), 1):
        cases[f"{layout.secret}{number:03}-{case.name}"] = case
    _refuse_to_mix(folder, layout)
    with ExitStack() as undo:
        for stem, case in cases.items():
            _create(folder / f"{stem}.in", case.text(), undo)
            _create(folder / f"{stem}{layout.answer}", format_answer(case.expected).encode(), undo)
        undo.pop_all()
    return len(cases)


def _refuse_to_mix(folder: Path, layout: Layout) -> None:
    """Names differ from seed to seed, so a second set would not always collide with the first."""
    for prefix in (layout.sample, layout.secret):
        for suffix in (".in", layout.answer):
            if taken := min(folder.glob(f"{prefix}[0-9][0-9][0-9]-*{suffix}"), default=None):
                raise InputError(f"{taken}: already exists, and nothing is overwritten: name another folder")


def _create(path: Path, data: bytes, undo: ExitStack) -> None:
    try:
        for parent in reversed(path.parents):
            if not parent.is_dir():
                parent.mkdir()
                undo.callback(_remove_if_empty, parent)
        with path.open("xb") as stream:
            undo.callback(path.unlink, missing_ok=True)
            stream.write(data)
    except OSError as error:
        raise InputError(f"{error.filename or path}: cannot write: {error.strerror}") from None


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
