"""Tell from the names of a folder's files what each is for."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from gridwave.contest.judge.folders.icpc import PROBLEM, Package, read_package
from gridwave.contest.judge.folders.metadata import METADATA, Metadata, read_metadata
from gridwave.contest.judge.folders.shelves import ROOT_VARIABLE, clone
from gridwave.contest.judge.languages import language_of
from gridwave.contest.judge.sources import Source, as_code, read_source
from gridwave.errors import InputError
from gridwave.formats.text import read_bytes
from gridwave.language import _

STANDARD = "23"  # of C++, by the format's specification
TESTLIB = "testlib.h"
# The first two halve the time to compile testlib. Without the last, it wants CR LF line ends on Windows.
TESTLIB_FLAGS = ("-O1", "-fwhole-program", "-DFOR_LINUX")

CASE_FOLDERS = ("data", "sample", "secret")  # of an ICPC package
UNSUPPORTED = (".cs",)  # the specification has it, and we do not

_INPUT = re.compile(r"\.in(?:p|put)?(?![a-z])", re.IGNORECASE)
_ANSWER = re.compile(r"\.(?:out|output|ans)(?![a-z])", re.IGNORECASE)
_NO_CASES = re.compile(r"data/(invalid_|valid_output|bad/)")  # tests of an ICPC package's own validators
_BACKUP = re.compile(r"(?:\.(?:bak|old|orig|swp|tmp)|~)$", re.IGNORECASE)
_ROLE = re.compile(r"correct|generator|singlegen|testcase|validator|checker|metadata", re.IGNORECASE)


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
    package: Package | None  # if the folder is an ICPC package

    @property
    def files(self) -> list[Path]:
        """All that the problem is made of."""
        programs = [*self.references, *self.generators, *self.singles, self.validator, self.checker]
        data = [*self.inputs, *self.answers.values(), *self.folder.glob("*.h")]
        data += [*self.folder.glob(METADATA), *self.folder.glob(PROBLEM)]
        return [path for path in (*programs, *data) if path]

    @property
    def strays(self) -> list[Path]:
        """The files that are named much like the problem's, and are not among them."""
        near = {*_visible_files(self.folder, "*"), *_visible_files(self.folder, "*/*"), *_nested(self.folder)}
        return sorted(
            path
            for path in near.difference(self.files)
            if path.parent.name != "__pycache__"
            if _ROLE.match(path.name) or _INPUT.search(path.name) or _ANSWER.search(path.name)
        )

    def source(self, path: Path) -> Source:
        """One of the folder's programs, with the headers that it names."""
        source = read_source(path, STANDARD)
        headers = {
            one.name: one
            for one in (*_testlibs(self.folder), *path.parent.glob("*.h"), *path.parent.glob("*.hpp"))
        }
        if f'"{TESTLIB}"'.encode() in source.code and TESTLIB not in headers:
            raise InputError(
                _(
                    "{path} needs testlib.h: put it in that folder, or set {variable} to a clone of "
                    "testcase.ac, which has it"
                ).format(path=path, variable=ROOT_VARIABLE)
            )
        used = {
            name: as_code(read_bytes(one)) for name, one in headers.items() if name.encode() in source.code
        }
        standard = self.metadata.standards.get(path.name, source.standard)
        return replace(
            source, standard=standard, headers=used, flags=TESTLIB_FLAGS if TESTLIB in used else ()
        )


def _testlibs(folder: Path) -> Iterator[Path]:
    """The nearest comes last."""
    for place in filter(None, (clone(), *reversed(folder.resolve().parents), folder)):
        if os.path.isfile(header := place / "third_party/testlib" / TESTLIB):  # noqa: PTH113
            yield header


def read_contents(folder: Path, reference: Path | None = None) -> Contents:
    """A `reference` of the user's goes before the folder's own."""
    files = _visible_files(folder, "*")
    sources = [path for path in files if language_of(path) or path.suffix in UNSUPPORTED]
    named = {
        role: [path for path in sources if path.name.startswith(role)]
        for role in ("correct", "generator", "singlegen")
    }
    # The specification has these two only in C++, which therefore wins.
    only = {path.stem: path for path in sorted(sources, key=lambda path: path.suffix == ".cpp")}
    data = [path for path in (*files, *_nested(folder)) if not (path in sources or _BACKUP.search(path.name))]
    inputs = [path for path in data if _is_input(path.name)]
    outputs = {_case_of(path, _ANSWER): path for path in data if _ANSWER.search(path.name)}
    answers = {
        path: found
        for path in (*inputs, *named["singlegen"])
        if (found := outputs.get(_case_of(path, _INPUT)))
    }
    package = read_package(folder, inputs)
    contents = Contents(
        folder,
        package.metadata if package else read_metadata(folder / METADATA),
        [*filter(None, [reference]), *(path for path in named["correct"] if path != reference)],
        named["generator"],
        named["singlegen"],
        only.get("validator"),
        package.validator if package else only.get("checker"),
        inputs,
        answers,
        package,
    )
    _check_enough(contents, outputs.values())
    return contents


def _visible_files(folder: Path, pattern: str) -> list[Path]:
    return sorted(path for path in folder.glob(pattern) if path.is_file() and not path.name.startswith("."))


def _nested(folder: Path) -> list[Path]:
    files = (path for name in CASE_FOLDERS for path in _visible_files(folder, f"{name}/**/*"))
    return [path for path in files if not _NO_CASES.match(path.relative_to(folder).as_posix())]


def _is_input(name: str) -> bool:
    return bool(name.startswith("testcase") or _INPUT.search(name)) and not _ANSWER.search(name)


def _case_of(path: Path, mark: re.Pattern[str]) -> Path:
    """What an input's name and its answer's have in common."""
    return path.with_name(mark.sub("", path.name, count=1))


def _check_enough(contents: Contents, outputs: Iterable[Path]) -> None:
    providers = [*contents.inputs, *contents.singles, *contents.generators]
    unanswered = [path for path in providers if path not in contents.answers]
    if not contents.references and not contents.answers:
        message = _(
            "{folder}: found no reference solution, expected a program named like correct.py, or pairs of "
            "files like 1.in and 1.out. Give a program that you trust as --reference FILE"
        )
        raise InputError(message.format(folder=contents.folder))
    if not contents.references and unanswered:
        message = _(
            "{path}: found no answer to it, and no reference solution, named like correct.py. Give a program "
            "that you trust as --reference FILE"
        )
        raise InputError(message.format(path=unanswered[0]))
    # a.out is what a compiler leaves.
    unasked = sorted(set(outputs) - {*contents.answers.values(), contents.folder / "a.out"})
    if not contents.references and unasked:
        message = _("{path}: found no input to this answer, expected pairs of files like 1.in and 1.out")
        raise InputError(message.format(path=unasked[0]))
    if not providers and not contents.metadata.output_only:
        message = _(
            "{folder}: found no cases, expected a program named like generator.py, or files like 1.in"
        )
        raise InputError(message.format(folder=contents.folder))
