"""Text made fit for a terminal: wrapped, and if it is a program's, safe and short."""

import textwrap

WIDTH = 88


def wrap(text: str) -> str:
    return textwrap.fill(text, WIDTH, break_long_words=False, break_on_hyphens=False)


def decoded(data: bytes) -> str:
    """Bytes that are not UTF-8 come out as ``\\xff``."""
    return data.decode(errors="backslashreplace")


def visible(line: str) -> str:
    """Every character that a terminal would act on, or not show, is spelt out."""
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in line)


def excerpt(data: bytes, *, first: int, last: int, width: int = 100) -> str:
    """The first and the last lines, indented."""
    lines = decoded(data).replace("\r\n", "\n").rstrip("\n").split("\n")
    if (hidden := len(lines) - first - last) > 1:
        lines[first : first + hidden] = [f"[{hidden:,} more lines]"]
    shown = (visible(line[: width + 1].expandtabs(4)) for line in lines)
    return "\n".join(f"    {line if len(line) <= width else line[:width] + '...'}".rstrip() for line in shown)
