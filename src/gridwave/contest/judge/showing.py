"""Text made fit for a terminal: wrapped, and if it is a program's, safe and short."""

import os
import textwrap
import unicodedata
from pathlib import PurePath

from gridwave.contest.judge.running import system
from gridwave.contest.judge.running.runs import Limits, Run
from gridwave.formats.text import decode
from gridwave.language import _, narrowed, widened

WIDTH, LINES = 88, 40  # of a screen


def wrap(text: str) -> str:
    return narrowed(textwrap.fill(widened(text), WIDTH, break_long_words=False, break_on_hyphens=False))


def decoded(data: bytes) -> str:
    """Bytes that are not UTF-8 come out as ``\\xff``."""
    return data.decode(errors="backslashreplace")


def visible(line: str) -> str:
    """Every character that a terminal would act on, or not show, is spelt out."""
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in line)


def legible(path: PurePath) -> str:
    """A Korean name may be CP949, from an archive of Windows, or in separate letters, from macOS."""
    parts = (part if part.isprintable() else decode(os.fsencode(part)) for part in path.parts)
    return visible(unicodedata.normalize("NFC", "/".join(parts)))


def excerpt(data: bytes, *, first: int, last: int, width: int = 100) -> str:
    """The first and the last lines, indented. A tab is spelt out, so expand those of a message first."""
    lines = decoded(data).replace("\r\n", "\n").rstrip("\n").split("\n")
    if (hidden := len(lines) - first - last) > 1:
        lines[first : first + hidden] = [_("[{count:,} more lines]").format(count=hidden)]
    shown = (visible(line[: width + 1]) for line in lines)
    return "\n".join(f"    {line if len(line) <= width else line[:width] + '...'}".rstrip() for line in shown)


def ending(run: Run, limits: Limits) -> str:
    """What a program did that did not end well. It completes "The program ..."."""
    if run.stop == "time":
        return _("took more than {seconds:g} s").format(seconds=limits.seconds)
    if run.stop == "memory":
        return _("used more than {megabytes} MB").format(megabytes=limits.memory >> 20)
    if run.stop == "output":
        return _("printed more than {kilobytes:,} KB").format(kilobytes=len(run.output) >> 10)
    if crash := system.crash_name(run.status):
        return _("was killed by {crash}").format(crash=crash)
    return _("exited with status {status}").format(status=run.status)
