"""The rows of a CSV file of places, whose separator is found by trying each."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from gridwave.errors import InputError
from gridwave.formats.text import MAX_BYTES, MAX_TITLES, NUMBER, quoted

_GROUPED = re.compile(r"-?\d{1,3}([ .,]\d{3})+([.,]\d+)?")


class Row(NamedTuple):
    line: int
    cells: list[str]
    mark: str  # the separator
    is_indented: bool = False

    def __str__(self) -> str:
        return quoted(self.mark.join(self.cells).strip(self.mark).encode())

    def cell(self, at: int) -> str:
        return self.cells[at] if at < len(self.cells) else ""

    def margin(self) -> int:
        return next(at for at, cell in enumerate(self.cells) if cell)

    def width(self) -> int:
        return max(at for at, cell in enumerate(self.cells, 1) if cell)

    def filled(self) -> int:
        return self.width() - self.margin()

    def has_number(self, at: int) -> bool:
        return NUMBER.fullmatch(self.cell(at).encode()) is not None

    def numbers(self) -> int:
        return sum(map(self.has_number, range(len(self.cells))))

    def is_point(self) -> bool:
        """Also one with marks for thousands, which is better refused for that than parted at them."""
        return max(self.numbers(), sum(_GROUPED.fullmatch(cell) is not None for cell in self.cells)) > 1

    def is_comment(self) -> bool:
        """But #N/A is a spreadsheet's cell."""
        return re.match(r"#(?![A-Z#])|```", self.cells[0]) is not None


def split_rows(text: str, is_heading: Callable[[Row], bool]) -> list[Row]:
    """The rows that hold anything, parted by the first separator that gives a heading or else a point."""
    before = csv.field_size_limit(MAX_BYTES)  # One polygon as WKT may pass the default.
    try:
        return _split_rows(io.StringIO(text).readlines(), is_heading)
    finally:
        csv.field_size_limit(before)


def _split_rows(lines: list[str], is_heading: Callable[[Row], bool]) -> list[Row]:
    tops = {mark: list(_split(lines, mark, MAX_TITLES)) for mark in ";\t,| "}
    named = (mark for mark, rows in tops.items() if any(is_heading(row) and row.width() > 1 for row in rows))
    counts = (mark for mark, rows in tops.items() if any(r.is_point() and not r.is_comment() for r in rows))
    is_one_column = any(map(is_heading, tops[","]))
    return list(_split(lines, next(named, None) or ("," if is_one_column else next(counts, ",")), None))


def _split(lines: list[str], mark: str, most: int | None) -> Iterator[Row]:
    """A trial of the first `most` lines ends quietly at a fault."""
    reader = csv.reader(lines, delimiter=mark, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if mark == " " and cells[:1] == ["#"]:  # NumPy puts it before the names, and it is no column
                cells[:2] = [" ".join(cells[:2])]
            if any(cells := [cell.strip() for cell in cells]):
                if most is None and any(_swallows_rows(cell, mark) for cell in cells if "\n" in cell):
                    raise csv.Error("a quote is not closed")
                yield Row(line, cells, mark, mark != " " and lines[line - 1].startswith(" " + mark))
            line = reader.line_num + 1
            if most is not None and line > most:
                return
    except csv.Error as error:
        if most is None:
            raise InputError(f"line {line}: it is not CSV: {error}") from None


def _swallows_rows(cell: str, mark: str) -> bool:
    """A quoted cell may have several lines, but not lines of numbers."""
    return any(Row(0, line.split(mark), mark).numbers() > 1 for line in cell.split("\n")[1:])
