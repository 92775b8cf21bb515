"""Find a problem's folder, and tell from the names of its files what each is for."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from gridwave.contest.judge.folders.metadata import Metadata, read_metadata
from gridwave.contest.judge.languages import language_of
from gridwave.contest.judge.sources import Source, read_source
from gridwave.errors import InputError
from gridwave.formats.text import read_bytes
from gridwave.language import _

ROOT_VARIABLE = "GRIDWAVE_PROBLEMS"
STANDARD = "23"  # of C++, by the format's specification
TESTLIB = "testlib.h"

SHELVES = ("testcase/boj", "testcase", "boj", ".")  # where a problem may lie below the root
CASE_FOLDERS = ("data", "sample", "secret")  # of an ICPC package
UNSUPPORTED = (".cs",)  # the specification has it, and we do not


@dataclass(frozen=True)
class Contents:
    folder: Path
    metadata: Metadata
    references: list[Path]
    generators: list[Path]  # each takes a seed
    singles: list[Path]  # generators of one fixed input
    validator: Path | None
    checker: Path | None
    inputs: list[Path]
    answers: dict[Path, Path]  # of those inputs and singles that have one

    def source(self, path: Path) -> Source:
        """One of the folder's programs, with the headers that it names."""
        source = read_source(path, STANDARD)
        headers = {one.name: one for one in (*_testlibs(self.folder), *self.folder.glob("*.h"))}
        if f'"{TESTLIB}"'.encode() in source.code and TESTLIB not in headers:
            raise InputError(
                _(
                    "{path} needs testlib.h: put it in that folder, or set {variable} to a clone of "
                    "testcase.ac, which has it"
                ).format(path=path, variable=ROOT_VARIABLE)
            )
        return replace(
            source,
            standard=self.metadata.standards.get(path.name, source.standard),
            headers={name: read_bytes(one) for name, one in headers.items() if name.encode() in source.code},
        )


def find_folder(key: str) -> Path | None:
    """A name is looked for in the root first, since a learner's own folder often has the problem's number."""
    root = _root()
    shelves = SHELVES if root and not key.startswith(".") else ()
    places = [*(root / shelf / key for shelf in shelves if root), Path(key)]
    return next(filter(os.path.isdir, places), None) if key else None


def _root() -> Path | None:
    value = os.environ.get(ROOT_VARIABLE)
    return Path(value).expanduser() if value else None


def _testlibs(folder: Path) -> Iterator[Path]:
    """The nearest comes last."""
    for place in filter(None, (_root(), *reversed(folder.resolve().parents), folder)):
        if os.path.isfile(header := place / "third_party/testlib" / TESTLIB):  # noqa: PTH113
            yield header


def read_contents(folder: Path) -> Contents:
    files = _visible_files(folder, "*")
    sources = [path for path in files if language_of(path) or path.suffix in UNSUPPORTED]
    named = {
        role: [path for path in sources if path.name.startswith(role)]
        for role in ("correct", "generator", "singlegen")
    }
    # The specification has these two only in C++, which therefore wins.
    only = {path.stem: path for path in sorted(sources, key=lambda path: path.suffix == ".cpp")}
    nested = [path for name in CASE_FOLDERS for path in _visible_files(folder, f"{name}/**/*")]
    inputs = [path for path in (*files, *nested) if path not in sources and _is_input(path.name)]
    answers = {path: found for path in (*inputs, *named["singlegen"]) if (found := _answer_file(path))}
    contents = Contents(
        folder,
        read_metadata(folder / "metadata.yaml"),
        named["correct"],
        named["generator"],
        named["singlegen"],
        only.get("validator"),
        only.get("checker"),
        inputs,
        answers,
    )
    _check_enough(contents)
    return contents


def _visible_files(folder: Path, pattern: str) -> list[Path]:
    return sorted(path for path in folder.glob(pattern) if path.is_file() and not path.name.startswith("."))


def _is_input(name: str) -> bool:
    is_answer = ".out" in name or name.endswith(".ans")
    return (name.startswith("testcase") or ".in" in name) and not is_answer and not name.endswith(".ini")


def _answer_file(path: Path) -> Path | None:
    if ".in" in path.name:
        names = [path.name.replace(".in", suffix, 1) for suffix in (".out", ".ans")]
    else:
        names = [f"{path.name}.out"]
    return next(filter(Path.is_file, map(path.with_name, names)), None)


def _check_enough(contents: Contents) -> None:
    providers = [*contents.inputs, *contents.singles, *contents.generators]
    unanswered = [path for path in providers if path not in contents.answers]
    if not contents.references and not contents.answers:
        message = _(
            "{folder}: found no reference solution, expected a program named like correct.py, or pairs of "
            "files like 1.in and 1.out"
        )
        raise InputError(message.format(folder=contents.folder))
    if not contents.references and unanswered:
        message = _("{path}: found no answer to it, and no reference solution, named like correct.py")
        raise InputError(message.format(path=unanswered[0]))
    if not providers and not contents.metadata.output_only:
        message = _(
            "{folder}: found no cases, expected a program named like generator.py, or files like 1.in"
        )
        raise InputError(message.format(folder=contents.folder))
