"""The reader's loops against regular expressions, on text that is mostly wrong."""

import random
import re

import numpy as np
import pytest

from gridwave.contest._integers import census, find_word, scan, skip_rows, spread_digits

WORD = re.compile(rb'[^ \t\n\v\f,;"]+')
PIECES = [
    *b"0 1 1 7 -1 - + x . 127 9999999999 \xc3\xa9".split(),
    *[b" "] * 6,
    *[b"\n"] * 3,
    b",",
    b";",
    b'"',
    b"\t",
]


def texts():
    rng = random.Random(0)
    for _ in range(1500):
        text = b"".join(rng.choices(PIECES, k=rng.randrange(16)))
        yield text, rng.randint(0, len(text)), rng.randrange(5)


@pytest.mark.parametrize(
    ("dtype", "low", "high"), [(np.int8, -1, 127), (np.int32, 1, 2**31 - 1), (np.int64, -(10**17), 10**17)]
)
def test_scan(dtype, low, high):
    for text, start, size in texts():
        values, stop = [], len(text)
        for word in WORD.finditer(text, start):
            if (
                len(values) == size
                or not re.fullmatch(rb"[-+]?\d+", word[0])
                or not low <= int(word[0]) <= high
            ):
                stop = word.start()
                break
            values.append(int(word[0]))
        out = np.zeros(size, dtype)
        assert scan(text, start, out, low, high) == (len(values), stop), text
        assert out.tolist() == values + [0] * (size - len(values))


def test_find_word():
    for text, start, index in texts():
        spans = [word.span() for word in WORD.finditer(text, start)] + [(len(text), len(text))] * 5
        assert find_word(text, start, index) == spans[index]


def test_census():
    for text, start, _ in texts():
        lines = [
            [len(re.findall(rb"\d", word)) for word in WORD.findall(line)]
            for line in text[start:].split(b"\n")
        ]
        mixed = any(len({digits > 1 for digits in line}) == 2 for line in lines)
        assert census(text, start) == (sum(map(len, lines)), sum(map(sum, lines)), mixed)


def test_skip_rows():
    for text, start, rows in texts():
        lines = [list(WORD.finditer(text, *line.span())) for line in re.compile(rb".+").finditer(text, start)]
        lines = [(words[0].start(), len(words)) for words in lines if words] + [(len(text), 0)]
        for width in (1, 2):
            passed = min(rows, next(index for index, (_, words) in enumerate(lines) if words != width))
            assert skip_rows(text, start, rows, width) == (passed, *lines[passed])


def test_spread_digits():
    for text, start, _ in texts():
        assert spread_digits(text, start) == text[:start] + re.sub(rb"(\d)", rb"\1 ", text[start:])


@pytest.mark.parametrize("start", [-1, 2])
def test_an_offset_outside_the_text_is_refused(start):
    with pytest.raises(IndexError):
        census(b"1", start)
