"""Write a problem's cases, with their answers, for another judge to use."""

from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from gridwave.contest.judge.task import ProgressBar, Schedule, Task, vouched_cases
from gridwave.errors import InputError
from gridwave.language import _


class Layout(NamedTuple):
    """What goes before the name of a sample and of each other case, and the suffix of an answer."""

    sample: str
    secret: str
    answer: str


LAYOUTS = {"icpc": Layout("data/sample/", "data/secret/", ".ans"), "oj": Layout("sample-", "secret-", ".out")}


def write_test_set(
    task: Task, folder: Path, layout: Layout, seed: int, most: int | None, bar: ProgressBar
) -> Schedule:
    """Write all of the set or none of it, and give it. No file is ever overwritten."""
    _refuse_to_mix(folder, layout)
    plan = vouched_cases(task, seed, most, bar)
    cases = plan.cases
    digits = max(3, len(str(len(cases))))  # other judges run the files in the order of their names
    with ExitStack() as undo:
        for prefix, is_sample in ((layout.sample, True), (layout.secret, False)):
            for number, case in enumerate((one for one in cases if (one.phase == "sample") == is_sample), 1):
                stem = f"{prefix}{number:0{digits}}-{case.name}"
                _create(folder / f"{stem}.in", case.text, undo)
                _create(folder / f"{stem}{layout.answer}", case.expected, undo)
        undo.pop_all()
    return plan


def _refuse_to_mix(folder: Path, layout: Layout) -> None:
    """Names differ from seed to seed, so a second set would not always collide with the first."""
    for prefix in (layout.sample, layout.secret):
        for suffix in (".in", layout.answer):
            if taken := min(folder.glob(f"{prefix}[0-9][0-9][0-9]*-*{suffix}"), default=None):
                message = _("{path}: already exists, and nothing is overwritten: name another folder")
                raise InputError(message.format(path=taken))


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
        message = _("{path}: cannot write: {cause}")
        raise InputError(message.format(path=error.filename or path, cause=error.strerror)) from None


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
