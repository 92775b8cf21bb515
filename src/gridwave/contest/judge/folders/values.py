"""The moves that keep an input's shape, and lower its numbers and letters."""

import re
from collections.abc import Iterable, Iterator
from itertools import combinations

import numpy as np

from gridwave.contest.spans import spans

SINGLES = 100  # numbers, from the top, that are lowered one by one
PAIRED = 12  # with no more numbers than this, each two are lowered together

_NUMBER = re.compile(rb"(?<!\S)(0|-?[1-9]\d{0,18})(?!\S)")
_WORD = re.compile(rb"^[!-~]{2,}$|(?<!\S)[A-Za-z]+(?!\S)", re.MULTILINE)  # a row of a grid, or a name


class _Numbers:
    def __init__(self, text: bytes) -> None:
        self._parts = _NUMBER.split(text)
        self.values = list(map(int, self._parts[1::2]))
        self.header = len(_NUMBER.findall(text.partition(b"\n")[0]))  # how many are on the first line

    def changed(self, changes: Iterable[tuple[int, int]]) -> bytes:
        """The text with another value at each of these places."""
        parts = list(self._parts)
        for place, value in changes:
            parts[2 * place + 1] = b"%d" % value
        return b"".join(parts)


def lower_many(text: bytes) -> Iterator[bytes]:
    """Below the first line: stretches of numbers to 0 or 1, then all by half, then all of one value."""
    numbers = _Numbers(text)
    body = list(enumerate(numbers.values))[numbers.header :]
    for least in (0, 1):
        places = [place for place, value in body if abs(value) > least]
        yield from (numbers.changed((place, least) for place in places[span]) for span in spans(len(places)))
    yield numbers.changed((place, (value + 1) // 2) for place, value in body)
    # Equal numbers are often names of one thing, as a graph's vertices are.
    used = {value for _place, value in body}
    unused = min(set(range(1, len(used) + 2)) - used)
    for name in sorted(used, reverse=True)[:PAIRED]:
        for other in (unused, name - 1) if name > 1 else ():
            yield numbers.changed((place, other) for place, value in body if value == name)


def lower_letters(text: bytes) -> Iterator[bytes]:
    """Turn stretches of letters into the lowest one."""
    letters = np.frombuffer(text, np.uint8)
    in_word = np.zeros(len(letters), np.bool_)
    for word in _WORD.finditer(text):
        in_word[word.start() : word.end()] = True
    lowest = letters[in_word].min(initial=255)
    places = np.flatnonzero(in_word & (letters > lowest))
    for span in spans(len(places)):
        copy = letters.copy()
        copy[places[span]] = lowest
        yield copy.tobytes()


def lower_each(text: bytes) -> Iterator[bytes]:
    numbers = _Numbers(text)
    for place, value in enumerate(numbers.values[:SINGLES]):
        yield from (numbers.changed([(place, other)]) for other in _towards_zero(value))


def lower_pairs(text: bytes) -> Iterator[bytes]:
    """Keep the difference of two numbers, or their ratio."""
    numbers = _Numbers(text)
    positive = [(place, value) for place, value in enumerate(numbers.values) if value > 0]
    for (one, a), (other, b) in combinations(positive if len(positive) <= PAIRED else (), 2):
        for lowered in _towards_zero(min(a, b)):
            drop = min(a, b) - lowered
            yield numbers.changed([(one, a - drop), (other, b - drop)])
            yield numbers.changed([(one, a * lowered // min(a, b)), (other, b * lowered // min(a, b))])


MOVES = (lower_many, lower_letters, lower_each, lower_pairs)


def _towards_zero(value: int) -> list[int]:
    """0, 1, 2, and then a half, three quarters and so on of the value, as a binary search would try."""
    size, sign = abs(value), -1 if value < 0 else 1
    sizes = {0, 1, 2, *(size - (size >> shift) for shift in range(1, size.bit_length()))}
    return [sign * one for one in sorted(sizes) if one < size]
