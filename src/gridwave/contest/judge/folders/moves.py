"""Ways to make an input simpler, knowing nothing of its format.

A contest's input is nearly always numbers that count, and then what they count. So each move guesses what a
number counts, drops some of that and lowers the number to match. Most guesses are wrong, and the validator
refuses them: it alone says what is legal.
"""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple, TypeAlias

from gridwave.contest.judge.folders import values
from gridwave.contest.spans import spans

Lines: TypeAlias = list[list[bytes]]  # the words of each line

COUNTS = 24  # numbers, from the top, that are tried as counts
HEADER_WORDS = 6  # a longer line is data, and only its first word may be a count
HEADER_LINES = 3  # what a number counts starts within so many lines of it
BOUNDARIES = 64  # lines that are tried as the start of a second test


class Count(NamedTuple):
    line: int
    place: int
    value: int


def drop_tests(text: bytes) -> Iterator[bytes]:
    """Of several tests of any length, keep the first or drop it. A count or a last line ends them."""
    lines = _split(text)
    counted = len(lines[0]) == 1 and _number(lines[0][0]) > 1
    for top in (1, 0) if counted else (0,):
        alike = (line for line in range(top + 1, len(lines)) if len(lines[line]) == len(lines[top]))
        for second in islice(alike, BOUNDARIES):
            if top:
                yield _join([[b"1"], *lines[1:second]])
                yield _join([[b"%d" % (_number(lines[0][0]) - 1)], *lines[second:]])
            elif second > 1 and len(lines[second - 1]) != len(lines[0]):
                yield from map(_join, (lines[:second], [*lines[:second], lines[-1]], lines[second:]))


def drop_rows(text: bytes) -> Iterator[bytes]:
    """Drop records of one or several lines."""
    lines = _split(text)
    for count in _counts(lines):
        for start, height in _records(lines, count):
            for first, last in _stretches(count.value):
                rest = lines[: start + first * height] + lines[start + last * height :]
                yield from _recounted(rest, count, start, first, last)


def drop_columns(text: bytes) -> Iterator[bytes]:
    """Drop words or letters of a list, or the same ones from each row of a table; of a square, rows too."""
    lines = _split(text)
    for count in _counts(lines):
        words, after = lines[count.line], count.place + 1
        for first, last in _stretches(count.value) if len(words) - after == count.value else ():
            rest = [
                *lines[: count.line],
                words[: after + first] + words[after + last :],
                *lines[count.line + 1 :],
            ]
            yield _join(_lowered(rest, count.line, count.place, last - first))
        for start, end in _tables(lines, count):
            for first, last in _stretches(count.value):
                table = [_without(row, count.value, first, last) for row in lines[start:end]]
                yield from _recounted(lines[:start] + table + lines[end:], count, start, first, last)
                if len(table) >= count.value:
                    rest = lines[:start] + table[:first] + table[last:] + lines[end:]
                    yield from _recounted(rest, count, start, first, last)


def drop_uncounted(text: bytes) -> Iterator[bytes]:
    """Drop lines, or words or letters of one of the first lines, and change nothing else."""
    lines = _split(text)
    for first, last in _stretches(len(lines)):
        yield _join(lines[:first] + lines[last:])
    for line, words in enumerate(lines[:HEADER_LINES]):
        width = len(words) if len(words) > 1 else len(words[0])
        for first, last in _stretches(width):
            yield _join([*lines[:line], _without(words, width, first, last), *lines[line + 1 :]])


MOVES = (drop_tests, drop_rows, drop_columns, drop_uncounted, *values.MOVES)


def _split(text: bytes) -> Lines:
    return [line.split(b" ") for line in text.removesuffix(b"\n").split(b"\n")]


def _join(lines: Lines) -> bytes:
    return b"\n".join(map(b" ".join, lines)) + b"\n"


def _number(word: bytes) -> int:
    """0 for a word that could not count anything."""
    return int(word) if re.fullmatch(rb"[1-9]\d{0,7}", word) else 0


def _stretches(length: int) -> Iterator[tuple[int, int]]:
    return ((span.start, min(span.stop, length)) for span in spans(length))


def _counts(lines: Lines) -> Iterator[Count]:
    """The numbers of the first lines, and of any line that does not look like the one before it."""
    counts = (
        Count(line, place, _number(word))
        for line, words in enumerate(lines)
        if line < HEADER_LINES or len(words) != len(lines[line - 1])
        for place, word in enumerate(words if len(words) <= HEADER_WORDS else words[:1])
    )
    return islice((count for count in counts if count.value > (count.line > 0)), COUNTS)


def _starts(lines: Lines, count: Count) -> range:
    return range(count.line + 1, min(count.line + 1 + HEADER_LINES, len(lines)))


def _records(lines: Lines, count: Count) -> Iterator[tuple[int, int]]:
    """Where the counted records may start, and how many lines each has: they look alike, or end the text."""
    guesses = []
    for start in _starts(lines, count):
        if (len(lines) - start) % count.value == 0:
            guesses.append((start, (len(lines) - start) // count.value))
        block = lines[start : start + count.value]
        if len(block) == count.value and len(set(map(len, block))) == 1:
            guesses.append((start, 1))
    if len(lines) - count.value > count.line:
        guesses.append((len(lines) - count.value, 1))
    return iter(dict.fromkeys(guesses))


def _tables(lines: Lines, count: Count) -> Iterator[tuple[int, int]]:
    """Runs of lines that are as wide as the count: each whole, and its first line alone."""

    def fits(words: list[bytes]) -> bool:
        return count.value == len(words) or (len(words) == 1 and count.value == len(words[0]))

    for start in _starts(lines, count):
        height = sum(1 for _words in takewhile(fits, lines[start:]))
        yield from ((start, start + rows) for rows in dict.fromkeys((height, min(height, 1))) if rows)


def _without(words: list[bytes], width: int, first: int, last: int) -> list[bytes]:
    """A line of `width` words or letters, less some."""
    return words[:first] + words[last:] if len(words) == width else [words[0][:first] + words[0][last:]]


def _recounted(rest: Lines, count: Count, start: int, first: int, last: int) -> Iterator[bytes]:
    """The text with the count lowered. Another number of the header may be a position, which moves too."""
    rest = _lowered(rest, count.line, count.place, last - first)
    yield _join(rest)
    for line in range(count.line, min(start, count.line + HEADER_LINES)):
        for place, word in enumerate(rest[line][:HEADER_WORDS]):
            if (line, place) != count[:2] and last <= _number(word) <= count.value:
                yield _join(_lowered(rest, line, place, last - first))


def _lowered(lines: Lines, line: int, place: int, amount: int) -> Lines:
    words = list(lines[line])
    words[place] = b"%d" % (int(words[place]) - amount)
    return [*lines[:line], words, *lines[line + 1 :]]
