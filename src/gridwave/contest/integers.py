"""The one reader of the problems' inputs: a header of integers, then tables of them.

Where the lines break means nothing to a good input. It serves only to point at the fault in a bad one.
Names and nouns come marked with N_, so that a good input is read without the catalogue.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.contest._integers import census, find_word, scan, skip_rows, spread_digits
from gridwave.errors import InputError
from gridwave.formats.text import Note, line_at, plain_text, quoted, skip_titles
from gridwave.language import _, ngettext

_SHORT_LINE = 12  # numbers: the longest header, and one too many


class Table:
    """What the input holds next: `rows` lines of `width` values from `low` to `high`, each a `noun`."""

    def __init__(self, noun: str, rows: int, width: int, low: int, high: int) -> None:
        self.noun, self.rows, self.width, self.low, self.high = noun, rows, width, low, high
        self.size = rows * width


class Reader:
    """Call `number` for each number of the header, then `tables` once for all the rest."""

    def __init__(self, data: bytes, note: Note | None = None) -> None:
        self._text = plain_text(data)
        self._note = note
        self._offset = skip_titles(self._text, note)
        self._header: list[int] = []  # the offset of each of its numbers
        if not self._word(self._offset):
            found = _("no numbers below the title") if self._offset else _("an empty input")
            raise _mismatch(self._last_line(), found, _("the problem's numbers"))

    def number(self, name: str, low: int, high: int, **fields: int) -> int:
        """The next number of the header. `fields` are those of its name."""
        value = np.empty(1, np.int64)
        self._header.append(find_word(self._text, self._offset, 0)[0])
        count, self._offset = scan(self._text, self._offset, value, low, high)
        if not count:
            raise self._unexpected(
                self._offset, _("{name}, {span}").format(name=_(name).format(**fields), span=_span(low, high))
            )
        return int(value[0])

    def tables(self, *tables: Table, why: Callable[[], str]) -> list[NDArray[Any]]:
        """One array of shape (rows, width) for each table: int8 where that holds its values, else int32.

        `why` ends the sentence "expected 12 numbers ...".
        """
        arrays, stop = self._scan(tables)
        if not self._complete(tables, arrays, stop) and self._lacks_spaces(tables, stop):
            self._text = spread_digits(self._text, self._offset)
            arrays, stop = self._scan(tables)
        if not self._complete(tables, arrays, stop):
            raise InputError(f"{self._fault(tables, len(arrays), stop, why())}{self._doubt_header()}")
        return arrays

    def note_if_transposed(self, rows: int, width: int, order: str) -> None:
        """Lines that fit the header the other way round are legal, but seldom what was meant."""
        if self._note is None or rows == width or min(rows, width) == 1:
            return
        if skip_rows(self._text, self._offset, width, rows)[0] == width:
            line = line_at(self._text, self._header[-1])
            note = _(
                "read {rows} rows of {width} as the header says, though there are {width} lines of {rows}; "
                "the header gives {order}"
            )
            self._note(_at(line, note.format(rows=rows, width=width, order=_(order))))

    def header_error(self, message: str) -> InputError:
        """An error at the latest number of the header."""
        return InputError(_at(line_at(self._text, self._header[-1]), message))

    def error(self, index: int, message: str) -> InputError:
        """An error at a number of the tables."""
        return InputError(_at(self.line_of(index), message))

    def line_of(self, index: int) -> int:
        """The line of a number of the tables, which are counted together from 0."""
        return line_at(self._text, find_word(self._text, self._offset, index)[0])

    def _scan(self, tables: Sequence[Table]) -> tuple[list[NDArray[Any]], int]:
        """The tables before the first that has a fault, and the offset at which reading stopped."""
        arrays = []
        offset = self._offset
        for table in tables:
            # The text bounds the allocation, whatever its header claims.
            size = min(table.size, len(self._text) - offset)
            values: NDArray[Any] = np.empty(size, np.int8 if table.high < 128 else np.int32)
            count, offset = scan(self._text, offset, values, table.low, table.high)
            if count < table.size:
                break
            arrays.append(values.reshape(table.rows, table.width))
        return arrays, offset

    def _complete(self, tables: Sequence[Table], arrays: Sequence[object], stop: int) -> bool:
        return len(arrays) == len(tables) and stop == len(self._text)

    def _lacks_spaces(self, tables: Sequence[Table], stop: int) -> bool:
        """Whether each digit is meant as a value of its own.

        That gives more values than the words do, so at most one of the two readings has the right count.
        A run on a line of single digits is more likely a slip. If neither count is right, the reading
        that is nearer to it describes the fault.
        """
        if any(table.high > 9 for table in tables) or self._word(stop).strip(b"-0123456789"):
            return False
        words, digits, mixed = census(self._text, self._offset)
        expected = sum(table.size for table in tables)
        return not mixed and abs(digits - expected) < abs(words - expected)

    def _fault(self, tables: Sequence[Table], whole: int, stop: int, why: str) -> InputError:
        """Say what is wrong, given that `whole` tables were read and reading stopped at `stop`."""
        word = self._word(stop)
        is_integer = word.removeprefix(b"-").isdigit()
        expected = sum(table.size for table in tables)
        found = census(self._text, self._offset)[0]
        if found != expected and (is_integer or not word) and not self._doubt_header():
            ragged = self._ragged_line(tables, found - expected)
            if ragged is not None:
                return ragged
        if word and whole < len(tables):
            table = tables[whole]
            wanted = _("a {noun}, {span}").format(noun=_(table.noun), span=_span(table.low, table.high))
            return self._unexpected(stop, wanted)
        if word and not is_integer:
            return self._unexpected(stop, _("the end of the input"))
        count = ngettext(
            "expected {expected:,} number {why}, found {found:,}",
            "expected {expected:,} numbers {why}, found {found:,}",
            expected,
        ).format(expected=expected, why=why, found=found)
        if word:
            message = _("too many numbers from here on: {count}").format(count=count)
            return InputError(_at(line_at(self._text, stop), message))
        return InputError(_at(self._last_line(), _("too few numbers: {count}").format(count=count)))

    def _ragged_line(self, tables: Sequence[Table], surplus: int) -> InputError | None:
        """Blame the first line that is not one row, if it alone accounts for the wrong count."""
        offset = self._offset
        for table in tables:
            passed, offset, words = skip_rows(self._text, offset, table.rows, table.width)
            if passed < table.rows:
                if words == 0 or words - table.width != surplus:
                    return None
                message = ngettext(
                    "expected {expected:,} {noun}, found {found:,}",
                    "expected {expected:,} {noun}s, found {found:,}",
                    table.width,
                ).format(expected=table.width, noun=_(table.noun), found=words)
                return InputError(_at(line_at(self._text, offset), message))
        return None

    def _doubt_header(self) -> str:
        """A short first line that is not the whole header suggests a lost number, or another problem."""
        if not self._header:
            return ""
        words = skip_rows(self._text, self._header[0], 0, 0)[2]
        if words == len(self._header) or not 1 < words <= _SHORT_LINE:
            return ""
        line = line_at(self._text, self._header[0])
        doubt = _(" (line {line} has {found} numbers, and this problem's header has {expected})")
        return doubt.format(line=line, found=words, expected=len(self._header))

    def _unexpected(self, offset: int, expected: str) -> InputError:
        word = self._word(offset)
        if not word:
            return _mismatch(self._last_line(), _("the end of the input"), expected)
        return _mismatch(line_at(self._text, offset), quoted(word), expected)

    def _word(self, offset: int) -> bytes:
        start, end = find_word(self._text, offset, 0)
        return self._text[start:end]

    def _last_line(self) -> int:
        return line_at(self._text, len(self._text.rstrip()))


def _at(line: int, message: str) -> str:
    return _("line {line}: {message}").format(line=line, message=message)


def _mismatch(line: int, found: str, expected: str) -> InputError:
    return InputError(
        _at(line, _("found {found}, expected {expected}").format(found=found, expected=expected))
    )


def _span(low: int, high: int) -> str:
    if 0 < high - low < 4:
        return _("{others} or {last}").format(others=", ".join(map(str, range(low, high))), last=high)
    return _("from {low:,} to {high:,}").format(low=low, high=high) if low < high else str(low)
