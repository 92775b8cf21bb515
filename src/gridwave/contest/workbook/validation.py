"""Read an input line by line, and exit with the reason at the first thing that is not legal."""

import sys


def require(condition: object, promise: str) -> None:
    if not condition:
        sys.exit(f"the problem promises that {promise}")


class Lines:
    """The standard input. Leaving the `with` block requires that all of it has been read."""

    def __init__(self) -> None:
        self._lines = sys.stdin.buffer.read().splitlines()
        self._done = 0

    def __enter__(self) -> "Lines":
        return self

    def __exit__(self, error: type[BaseException] | None, *_details: object) -> None:
        if not error and self._lines[self._done :]:
            sys.exit(f"line {self._done + 1}: found more, expected the end of the input")

    def words(self, count: int) -> list[str]:
        self._done += 1
        if self._done > len(self._lines):
            sys.exit(f"line {self._done}: found the end of the input, expected more")
        # Bytes are split only at ASCII blanks, as scanf would split them.
        words = [word.decode(errors="replace") for word in self._lines[self._done - 1].split()]
        if len(words) != count:
            sys.exit(f"line {self._done}: the number of values is {len(words)}, expected {count}")
        return words

    def numbers(self, **ranges: tuple[int, int]) -> list[int]:
        """A line of one number for each name, from the first of its range to the last."""
        words = self.words(len(ranges))
        return [self._number(word, name, *ranges[name]) for word, name in zip(words, ranges, strict=True)]

    def grid(self, rows: int, columns: int, low: int, high: int, name: str = "a cell") -> list[list[int]]:
        return [[self._number(word, name, low, high) for word in self.words(columns)] for _ in range(rows)]

    def _number(self, word: str, name: str, low: int, high: int) -> int:
        if not (word.isascii() and word.isdigit() and len(word) < 20 and low <= int(word) <= high):
            sys.exit(f"line {self._done}: {name} is {word[:20]}, outside the range [{low}, {high}]")
        return int(word)
