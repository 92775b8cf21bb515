"""The language of messages: English as it is written in the source, or Korean from the catalogue, ko.po.

`_` and `ngettext` translate now. `N_` only marks a text, for a `_` where it is shown. Fields are named, and
filled in afterwards: ``_("line {line}").format(line=4)``. ``python -m scripts.catalogue`` brings the
catalogue up to date with the source.

The catalogue is compiled when its first text is needed. So no compiled copy can go stale, and a command that
prints only an answer does not pay for it, as long as it calls no `_` on the way.
"""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

LANGUAGES = ("en", "ko")

_current = ContextVar("language", default="en")


def current() -> str:
    return _current.get()


@contextmanager
def speaking(language: str) -> Iterator[None]:
    token = _current.set(language)
    try:
        yield
    finally:
        _current.reset(token)


def of_locale() -> str:
    """The user's language, by gettext's variables in its order. Windows sets none, and says Korean_Korea."""
    import locale

    chosen = next(filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), None)
    return "ko" if re.match(r"(?i)ko(rean)?(?![a-z])", chosen or locale.setlocale(locale.LC_CTYPE)) else "en"


@cache
def _translations(language: str) -> NullTranslations:
    if language == "en":
        return NullTranslations()
    import polib

    return GNUTranslations(BytesIO(polib.pofile(str(Path(__file__).with_name(f"{language}.po"))).to_binary()))


def _(text: str) -> str:
    return text and _translations(current()).gettext(text)  # the empty text stands for the catalogue's header


def ngettext(one: str, many: str, count: int) -> str:
    return _translations(current()).ngettext(one, many, count)


def N_(text: str) -> str:
    return text


def widened(text: str) -> str:
    """With a filler after each Korean letter, which takes two columns, for code that wraps by counting."""
    return text if text.isascii() else re.sub("[\uac00-\ud7a3]", "\\g<0>\0", text)


def narrowed(text: str) -> str:
    return text.replace("\0", "")


def columns(text: str) -> int:
    """How many the text takes on a terminal."""
    return len(widened(text))


def marked_in_script(script: str) -> list[tuple[str, ...]]:
    """The texts of each ``t("text")`` and ``tn("one", "many")`` in JavaScript."""
    import json

    text = r'\s*("(?:[^"\\\n]|\\.)*")'
    calls = re.findall(rf"(?<![\w.])(?:t\({text}|tn\({text},{text})", script)
    return [tuple(json.loads(literal) for literal in call if literal) for call in calls]


def for_script(script: str) -> dict[str, str]:
    """Each text that the script marks, translated. Korean has no plural, so a pair goes by its first text."""
    if current() == "en":
        return {}
    return {one: ngettext(one, many[0], 1) if many else _(one) for one, *many in marked_in_script(script)}
