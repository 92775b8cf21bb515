"""A folder's metadata.yaml. The keys that only a web site needs are passed over."""

import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from gridwave.contest.judge.showing import excerpt, visible
from gridwave.contest.judge.sources import read_utf8
from gridwave.errors import InputError
from gridwave.language import _

DEFAULT_MILLISECONDS, DEFAULT_MEGABYTES = 2000, 256  # as on testcase.ac
KEYS = ("timeLimitMs", "memoryLimitMb", "isSpecialJudge", "outputOnly", "codes")
SITE_KEYS = ("title", "externalLink", "authors")


@dataclass(frozen=True)
class Metadata:
    seconds: float
    megabytes: int
    is_special: bool  # whether several answers may be right
    output_only: bool  # whether there is no input
    standards: dict[str, str]  # of C or C++, by the name of a source
    unknown_keys: list[str]
    title: str


def read_metadata(path: Path) -> Metadata:
    text = read_utf8(path) if path.exists() else b""
    try:
        values = yaml.safe_load(text)
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        why = excerpt(str(error).encode(errors="replace"), first=8, last=0)
        raise InputError(_("{path}: cannot read it as YAML:").format(path=path) + f"\n{why}") from None
    if not isinstance(values := values or {}, dict):
        raise InputError(_("{path}: expected lines such as timeLimitMs: 2000").format(path=path))

    def value(key: str, default: object, kinds: tuple[type, ...], expected: str) -> Any:  # noqa: ANN401
        found: Any = default if values.get(key) is None else values[key]
        if type(found) not in kinds or (int in kinds and not 0 < found < 10**9):
            shown = type(found).__name__ if isinstance(found, list | dict) else visible(str(found)[:40])
            message = _("{path}: found {key}: {found}, expected {expected}")
            raise InputError(message.format(path=path, key=key, found=shown, expected=expected))
        return found

    tags = value("codes", {}, (dict,), _("a language for each file's name")).items()
    return Metadata(
        value("timeLimitMs", DEFAULT_MILLISECONDS, (int, float), _("a number above 0")) / 1000,
        math.ceil(value("memoryLimitMb", DEFAULT_MEGABYTES, (int, float), _("a number above 0"))),
        value("isSpecialJudge", False, (bool,), _("true or false")),
        value("outputOnly", False, (bool,), _("true or false")),
        {name: tag[-2:] for name, tag in tags if isinstance(tag, str) and re.fullmatch(r"c(pp)?\d\d", tag)},
        [visible(str(key)[:40]) for key in values if key not in (*KEYS, *SITE_KEYS)],
        visible(values["title"][:80]) if isinstance(values.get("title"), str) else "",
    )
