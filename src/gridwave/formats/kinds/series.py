"""The order of a folder's slices, from the numbers in their names."""

import re
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from gridwave.errors import InputError

_COUNT = r"\d+"
_DECIMAL = r"(?<!\d)(?<!\d\.)\d+\.\d+(?!\.?\d)|\d+"  # 0.5, but no part of 1.2.840


class _Name(NamedTuple):
    numbers: tuple[Fraction, ...]
    pattern: tuple[str, ...]  # what stands around them
    text: str


def in_order(folder: Path, names: list[str]) -> tuple[list[str], tuple[str, ...]]:
    """The names in natural order, and notes. A stray picture is refused, as it would shift the rest."""
    series = _likelier(folder, _read(names, _DECIMAL), _read(names, _COUNT))
    if series[-1].numbers:
        _check_one_series(folder, series)
    return [name.text for name in series], _gap_notes(folder, series)


def _read(names: list[str], number: str) -> list[_Name]:
    def parse(name: str) -> _Name:
        stem = Path(name).stem.casefold()
        return _Name(tuple(map(Fraction, re.findall(number, stem))), tuple(re.split(number, stem)), name)

    return sorted(map(parse, names))


def _likelier(folder: Path, decimals: list[_Name], counts: list[_Name]) -> list[_Name]:
    """0.25 comes before 0.5 as a position, but 1.9 before 1.10 as a count. Even rises tell which is meant."""
    even = [series for series in (decimals, counts) if len(set(_rises(series))) < 2]
    differing = [(one, other) for one, other in zip(decimals, counts, strict=True) if one.text != other.text]
    if differing and len(even) != 1:
        one, other = differing[0]
        raise InputError(
            f"{folder}: {one.text} comes first if the numbers are decimals, and {other.text} if they are "
            "counts: rename the slices so that their numbers have equally many digits"
        )
    return even[0] if even else decimals


def _rises(series: list[_Name]) -> list[Fraction]:
    """From each name to the next, in the first number that differs."""
    return [
        next((b - a for a, b in zip(low.numbers, high.numbers, strict=False) if a != b), Fraction(0))
        for low, high in pairwise(series)
    ]


def _check_one_series(folder: Path, series: list[_Name]) -> None:
    for before, name in pairwise(series):
        if before.pattern != name.pattern or before.numbers == name.numbers:
            raise InputError(
                f"{folder}: {before.text} and {name.text} are not slices of one series, whose names differ "
                "in their numbers and in nothing else: move what is no slice out of the folder"
            )
    choices = [len(set(values)) for values in zip(*(name.numbers for name in series), strict=True)]
    if max(choices) < len(series):
        raise InputError(
            f"{folder}: from {series[0].text} to {series[-1].text}, the names run through combinations "
            "of several numbers, as with channels or times: put the slices of one volume in a folder of "
            "their own, numbered in order"
        )


def _gap_notes(folder: Path, series: list[_Name]) -> tuple[str, ...]:
    """A gap among numbers that mostly rise by one step is a lost slice. Others may be a choice of names."""
    rises = _rises(series)
    if len(set(rises)) < 2:
        return ()
    before, after = series[rises.index(max(rises)) :][:2]
    jump, step = f"{folder}: the numbers jump from {before.text} to {after.text}", min(rises)
    if step > 0 and 2 * rises.count(step) > len(rises) and max(rises) % step == 0:
        raise InputError(f"{jump}, so a slice is missing: add it, or number the slices without a gap")
    return (f"{jump}; the slices are taken to lie evenly",)
