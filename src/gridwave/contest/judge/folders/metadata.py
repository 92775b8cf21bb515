"""A folder's metadata.yaml. The keys that only a web site needs are passed over."""

import math
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from gridwave.contest.judge.showing import excerpt, visible
from gridwave.contest.judge.sources import read_utf8
from gridwave.errors import InputError
from gridwave.language import _

METADATA = "metadata.yaml"
DEFAULT_MILLISECONDS, DEFAULT_MEGABYTES = 2000, 256  # as on testcase.ac
KEYS = ("timeLimitMs", "memoryLimitMb", "isSpecialJudge", "outputOnly", "codes")
SITE_KEYS = ("title", "externalLink", "authors")


@dataclass(frozen=True)
class Metadata:
    seconds: float
    megabytes: int
    title: str = ""
    is_special: bool = False  # whether several answers may be right
    output_only: bool = False  # whether there is no input
    standards: dict[str, str] = field(default_factory=dict)  # of C or C++, by the name of a source
    unknown_keys: list[str] = field(default_factory=list)


class Keys:
    """The keys of a YAML file, or of a section of it. A missing file has none."""

    def __init__(self, path: Path, values: object = None) -> None:
        self.path = path
        values = _load(path) if values is None else values
        if not isinstance(values := values or {}, dict):
            raise InputError(_("{path}: expected lines such as timeLimitMs: 2000").format(path=path))
        self.values: dict[Any, Any] = values

    def get(self, key: str, default: object, kinds: tuple[type, ...], expected: str) -> Any:  # noqa: ANN401
        found: Any = default if self.values.get(key) is None else self.values[key]
        if type(found) not in kinds or (int in kinds and not 0 <= found < 10**9):
            shown = type(found).__name__ if isinstance(found, list | dict) else visible(repr(found)[:40])
            message = _("{path}: found {key}: {found}, expected {expected}")
            raise InputError(message.format(path=self.path, key=key, found=shown, expected=expected))
        return found

    def limit(self, key: str, default: float) -> float:
        """On testcase.ac, a limit of 0 means the default."""
        return float(self.get(key, 0, (int, float), _("a number above 0")) or default)

    def title(self, key: str) -> str:
        return visible(title[:80]) if isinstance(title := self.values.get(key), str) else ""


def _load(path: Path) -> object:
    try:
        return yaml.safe_load(read_utf8(path)) if path.exists() else None
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        why = excerpt(str(error).encode(errors="replace"), first=8, last=0)
        raise InputError(_("{path}: cannot read it as YAML:").format(path=path) + f"\n{why}") from None


def read_metadata(path: Path) -> Metadata:
    keys = Keys(path)
    tags = keys.get("codes", {}, (dict,), _("a language for each file's name")).items()
    return Metadata(
        keys.limit("timeLimitMs", DEFAULT_MILLISECONDS) / 1000,
        math.ceil(keys.limit("memoryLimitMb", DEFAULT_MEGABYTES)),
        keys.title("title"),
        keys.get("isSpecialJudge", False, (bool,), _("true or false")),
        keys.get("outputOnly", False, (bool,), _("true or false")),
        {name: tag[-2:] for name, tag in tags if isinstance(tag, str) and re.fullmatch(r"c(pp)?\d\d", tag)},
        [visible(str(key)[:40]) for key in keys.values if key not in (*KEYS, *SITE_KEYS)],
    )
