"""A grid of characters, such as a maze of # and . that was pasted from a puzzle."""

import re
import textwrap
from collections import Counter
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.formats.memory import require_memory
from gridwave.formats.text import NUMBER, Note, counted, quoted

_WORD = re.compile(r"[A-Za-z][a-z]{2}|[가-힣]{2}")
_SLIPS = set("0123456789OolI")  # the digits, and the letters that are typed for them


def read_characters(text: bytes, note: Note) -> NDArray[np.str_] | None:
    """None if the text is rather a table of numbers with a fault in it."""
    require_memory(12 * len(text), "reading it")
    lines = [line.rstrip(" \t") for line in text.decode().split("\n")]
    rows = {
        number: line for number, line in enumerate(lines, 1) if line and not line.startswith(("```", "sep="))
    }
    rows = _without_titles(_unparted(rows), note)
    texts = textwrap.dedent("\n".join(rows.values())).split("\n")
    below_names = texts[len(texts) > 1 and texts[0].isalpha() :]
    if any(map(_is_numbers, texts)) or _SLIPS.issuperset("".join(below_names)):
        return None
    _refuse_gaps(list(rows))
    # Editors take the spaces off the end of a line, so where spaces are cells, short rows get them back.
    width = Counter(map(len, texts)).most_common(1)[0][0]
    if sum(" " in row for row in texts) > 1 or any(" " in row for row in texts if len(row) == width):
        width = max(map(len, texts))
        require_memory(5 * width * len(texts), "reading it")
        texts = [row.ljust(width) for row in texts]
    for number, row in zip(rows, texts, strict=True):
        if not row.isprintable():
            raise InputError(
                f"line {number}: expected characters that can be seen, found {quoted(row.encode())}"
            )
        if len(row) != width:
            raise InputError(f"line {number}: expected {counted(width, 'character')}, found {len(row):,}")
    return np.array(texts).view("U1").reshape(len(texts), width)


def _unparted(rows: dict[int, str]) -> dict[int, str]:
    """The same rows without the separators, if they are single characters between spaces or as in a CSV."""
    if all(re.fullmatch(r" *\S( \S)+", row) for row in rows.values()):
        return {number: row.replace(" ", "") for number, row in rows.items()}
    for mark in ",;\t":
        if 2 * sum(mark in row for row in rows.values()) < len(rows):
            continue
        table = {n: [cell.strip(' "') for cell in row.rstrip(mark).split(mark)] for n, row in rows.items()}
        table = {number: cells for number, cells in table.items() if any(cells)}
        others = [cell for cells in table.values() for cell in cells if not cell.isdigit() or len(cell) > 1]
        is_short = 2 * sum(len(cell) == 1 for cell in others) > len(others)
        if is_short and not any(NUMBER.fullmatch(cell.encode()) for cell in set(others)):
            return {number: _joined(number, cells) for number, cells in table.items()}
    return rows


def _joined(line: int, cells: list[str]) -> str:
    """A line of one cell may be a title, and stays as it is."""
    for at, cell in enumerate(cells, 1):
        if len(cell) != 1 and len(cells) > 1:
            found = quoted(cell.encode()) if cell else "nothing"
            raise InputError(f"line {line}, cell {at}: expected one character, found {found}")
    return "".join(cells)


def _is_numbers(row: str) -> bool:
    """Whether it has several fields, and at least half are numbers."""
    fields = re.split(r'[\s,;"]+', row.strip(' "'), maxsplit=20)
    numbers = sum(bool(NUMBER.fullmatch(field.encode())) for field in fields)
    return 1 < len(fields) <= 2 * numbers


def _without_titles(rows: dict[int, str], note: Note) -> dict[int, str]:
    """A title has a word and a length of its own, above rows that have no word."""
    titles = [number for number, row in rows.items() if _WORD.search(row)]
    body = {number: row for number, row in rows.items() if not titles or number > titles[-1]}
    if len(body) < 2 or len(body) + len(titles) < len(rows):
        return rows
    if not {len(rows[number]) for number in titles}.isdisjoint(map(len, body.values())):
        return rows
    for number in titles[:1]:
        note(f"skipped {counted(len(titles), 'line')} above the grid, from {quoted(rows[number].encode())}")
    return body


def _refuse_gaps(numbers: list[int]) -> None:
    """A copy from a web page may have an empty line after each row. Any other may part grids, or be a row."""
    rises = [after - before for before, after in pairwise(numbers)]
    if len(set(rises)) > 1:
        line = numbers[rises.index(max(rises))] + 1
        raise InputError(f"line {line}: it is empty, and rows follow: give one 2-D grid, with no empty line")
