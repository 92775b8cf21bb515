"""The comparison of an output with the answer, where there is no checker.

As on Baekjoon and testcase.ac, a line break is as good as a space, and blanks at the end do not count.
Other blanks do, for some problems ask for pictures.
"""

import operator
from collections.abc import Callable
from itertools import zip_longest

from gridwave.contest.judge.showing import WIDTH, decoded, visible
from gridwave.contest.judge.task import Ruling
from gridwave.language import _

SHORT_LINES = 4  # of two texts whose difference is seen at a glance


def trimmed(text: bytes) -> bytes:
    """With no blanks at the end of a line, and no line break at the end, as testcase.ac cleans an output."""
    return b"\n".join(line.rstrip(b" \t\r") for line in text.rstrip(b" \t\r\n").split(b"\n"))


def compare(output: bytes, expected: bytes) -> Ruling:
    output, expected = trimmed(output), trimmed(expected)
    if output.replace(b"\n", b" ") == expected.replace(b"\n", b" "):
        return Ruling(True)
    if output.split() == expected.split():
        remark = _(
            "Only spaces, tabs or empty lines differ. An online judge calls that a presentation error."
        )
        return Ruling(False, remark, is_slip=True)
    if not output or all(len(one) <= WIDTH and one.count(b"\n") < SHORT_LINES for one in (output, expected)):
        return Ruling(False)
    return Ruling(False, first_difference(output, expected))


def first_difference(
    output: bytes, expected: bytes, alike: Callable[[bytes, bytes], bool] = operator.eq
) -> str:
    """Where the words differ; "" if none does."""
    placed = (
        (line, place, word)
        for line, words in enumerate(output.split(b"\n"), 1)
        for place, word in enumerate(words.split(), 1)
    )
    for found, right in zip_longest(placed, expected.split()):
        if found is None:
            return _("The output ends too soon: {expected} should come next.").format(expected=_word(right))
        if right is None or not alike(found[2], right):
            message = _("First difference: line {line}, word {place}: expected {expected}, found {found}.")
            wanted = _("the end") if right is None else _word(right)
            return message.format(line=found[0], place=found[1], expected=wanted, found=_word(found[2]))
    return ""


def _word(word: bytes) -> str:
    text = decoded(word)
    return visible(text if len(text) <= WIDTH else f"{text[:WIDTH]}...")
