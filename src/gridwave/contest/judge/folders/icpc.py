"""What an ICPC package's problem.yaml asks for: limits, tolerances and an output validator.

The specification is Kattis/problem-package-format, in its legacy version and that of 2023 and later. What we
cannot judge as it says is refused by name.
"""

import math
import re
from dataclasses import dataclass
from pathlib import Path

from gridwave.contest.judge.folders.comparing import first_difference
from gridwave.contest.judge.folders.metadata import DEFAULT_MILLISECONDS, Keys, Metadata
from gridwave.contest.judge.languages import language_of
from gridwave.contest.judge.showing import visible
from gridwave.contest.judge.sources import read_utf8
from gridwave.contest.judge.task import Ruling
from gridwave.errors import InputError
from gridwave.language import _

PROBLEM = "problem.yaml"
DEFAULT_MEGABYTES = 2048
ACCEPTED, REFUSED = 42, 43  # an output validator's exit statuses
FEEDBACK = "judgemessage.txt"
JUDGED_KINDS = ("default", "custom", "pass-fail")
FLAG_KEYS = ("output_validator_flags", "output_validator_args")
TOLERANCES = {
    "float_tolerance": ("relative", "absolute"),
    "float_relative_tolerance": ("relative",),
    "float_absolute_tolerance": ("absolute",),
}
SWITCHES = ("case_sensitive", "space_change_sensitive")

_FLOAT = re.compile(rb"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_WORD = re.compile(rb"\S+")


@dataclass(frozen=True)
class Package:
    metadata: Metadata
    validator: Path | None  # of outputs; None for the format's default one
    flags: tuple[str, ...]  # for either
    tolerances: dict[str, float]  # of the default one

    def compare(self, output: bytes, expected: bytes) -> Ruling:
        """As the default output validator does."""
        if difference := first_difference(output, expected, self._alike):
            return Ruling(False, difference)
        if "space_change_sensitive" in self.flags and _WORD.split(output) != _WORD.split(expected):
            return Ruling(False, _("Only the blanks differ, which count in this package."), is_slip=True)
        return Ruling(True)

    def _alike(self, found: bytes, right: bytes) -> bool:
        if self.tolerances and _FLOAT.fullmatch(right) and _FLOAT.fullmatch(found) and found != right:
            relative, absolute = (self.tolerances.get(kind, 0) for kind in ("relative", "absolute"))
            return abs(float(found) - float(right)) <= max(absolute, relative * abs(float(right)))
        return found == right if "case_sensitive" in self.flags else found.lower() == right.lower()


def read_package(folder: Path, inputs: list[Path]) -> Package | None:
    if not (folder / PROBLEM).is_file():
        return None
    keys = Keys(folder / PROBLEM)
    kinds = [word for key in ("type", "validation") for word in _words(keys, key)]
    for kind in kinds:
        if kind not in JUDGED_KINDS:
            raise _refusal(keys.path, kind)
    if (folder / "include").is_dir():
        raise _refusal(folder, "include")
    limits = Keys(keys.path, keys.values.get("limits") or {})
    seconds = limits.limit("time_limit", _domjudge_seconds(folder) or DEFAULT_MILLISECONDS / 1000)
    metadata = Metadata(seconds, math.ceil(limits.limit("memory", DEFAULT_MEGABYTES)), keys.title("name"))
    of_cases = {_flags_of(case, folder) for case in inputs} or {()}
    if len(of_cases) > 1:
        raise _refusal(folder, _("output validator flags that differ from case to case"))
    flags = (*_words(keys, "validator_flags"), *of_cases.pop())
    is_custom = "custom" in kinds or (folder / "output_validator").exists()
    if is_custom:
        return Package(metadata, _output_validator(folder), flags, {})
    return Package(metadata, None, flags, _tolerances(keys.path, flags))


def _refusal(path: Path, what: str) -> InputError:
    message = _("{path}: cannot judge an ICPC package with this: {what}")
    return InputError(message.format(path=path, what=visible(what[:80])))


def _words(keys: Keys, key: str) -> tuple[str, ...]:
    value = keys.get(key, "", (str, list), _("words"))
    return tuple(value.split() if isinstance(value, str) else map(str, value))


def _domjudge_seconds(folder: Path) -> float | None:
    """The legacy version has no key for the time, so DOMjudge and BAPCtools keep it in a file."""
    for name, before in ((".timelimit", rb""), ("domjudge-problem.ini", rb"timelimit *= *['\"]?")):
        text = read_utf8(folder / name) if (folder / name).is_file() else b""
        if found := re.search(rb"(?m)^ *%s(\d{1,6}(\.\d+)?)" % before, text):
            return float(found[1])
    return None


def _flags_of(case: Path, folder: Path) -> tuple[str, ...]:
    """Those of the case's own settings, or else of the nearest group that has any."""
    groups = [parent for parent in case.parents if folder in parent.parents]
    settings = [group / name for group in groups for name in ("testdata.yaml", "test_group.yaml")]
    for keys in map(Keys, (case.with_suffix(".yaml"), *settings)):
        for key in FLAG_KEYS:
            if key in keys.values:
                return _words(keys, key)
    return ()


def _output_validator(folder: Path) -> Path:
    files = sorted(path for path in folder.glob("output_validator*/**/*") if path.is_file())
    sources = [path for path in files if language_of(path)]
    if len(sources) != 1 or any(path.name in ("build", "run") for path in files):
        raise _refusal(folder, _("an output validator that is not one source file and its headers"))
    return sources[0]


def _tolerances(path: Path, flags: tuple[str, ...]) -> dict[str, float]:
    tolerances: dict[str, float] = {}
    words = iter(flags)
    for flag in words:
        if flag in TOLERANCES and _FLOAT.fullmatch((value := next(words, "")).encode(errors="replace")):
            tolerances |= dict.fromkeys(TOLERANCES[flag], float(value))
        elif flag not in SWITCHES:
            raise _refusal(path, flag)
    return tolerances
