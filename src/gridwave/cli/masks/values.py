"""The values of flags, as people type them."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
import numpy as np

from gridwave import Face


@dataclass
class PlaceFile:
    path: Path


@dataclass
class MaskFile:
    path: Path


class Parsed(click.ParamType):  # type: ignore[type-arg]  # it is generic in recent Click only
    """A value that `parse` reads, or refuses with ValueError or TypeError."""

    def __init__(self, name: str, expected: str, parse: Callable[[str], object]) -> None:
        self.name, self.expected, self.parse = name, expected, parse

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> object:
        try:
            return self.parse(value)
        except (ValueError, TypeError):
            self.fail(f"expected {self.expected}, found {value!r}", param, ctx)


def _split(text: str) -> list[str]:
    """Numbers as people paste them: 3,4 or (3, 4) or [3 4]."""
    return re.split(r"\s*,\s*|\s+", text.strip("()[] ").removesuffix(","))


def _integers(text: str) -> tuple[int, ...]:
    return tuple(map(int, _split(text)))


def _sizes(text: str) -> tuple[int, ...]:
    sizes = _integers(text.replace("x", ","))
    if min(sizes) < 1:
        raise ValueError
    return sizes


def _finite(text: str) -> float:
    if not math.isfinite(float(text)):
        raise ValueError
    return float(text)


def _numbers(text: str) -> tuple[float, ...]:
    return tuple(int(word) if re.fullmatch(r"[-+]?\d+", word) else _finite(word) for word in _split(text))


def _cell(text: str) -> tuple[float, ...] | str:
    return text if len(text) == 1 and not text.isdecimal() else _numbers(text)


def _face(text: str) -> Face:
    found = re.fullmatch(r"(\d+):(first|last)", text)
    if found is None:
        raise ValueError
    return Face(int(found[1]), "last" if found[2] == "last" else "first")


def _distance(text: str) -> float:
    if _finite(text) < 0:
        raise ValueError
    return float(text)


def _spacing(text: str) -> tuple[float, ...] | float | str:
    if text == "file":
        return text
    spacing = tuple(map(_finite, _split(text)))
    if min(spacing) <= 0:
        raise ValueError
    return spacing if len(spacing) > 1 else spacing[0]


def _axes(text: str) -> tuple[int, ...] | bool:
    return text == "all" if text in ("all", "none") else _integers(text)


def _dtype(text: str) -> np.dtype[Any]:
    """NumPy's u8 is 8 bytes and its float is 64 bits. Only names that nobody can misread are taken."""
    if not re.fullmatch(r"bool|u?int\d+|float\d+|[<>][uif]\d", text):
        raise ValueError
    return np.dtype(text) if text[0] in "<>" else np.dtype(text).newbyteorder("<")


FILE = click.Path(path_type=Path, readable=False)
CELL = Parsed("cell", "numbers such as 3,4, the row before the column, or a character such as S", _cell)
FACE = Parsed("face", "an axis and an end, such as 0:first or 2:last", _face)
PLACE_FILE = Parsed("file", "a file", lambda text: PlaceFile(Path(text)))
MASK_FILE = Parsed("file", "a file", lambda text: MaskFile(Path(text)))
SIZES = Parsed("sizes", "whole numbers from 1 up, such as 100,200,300", _sizes)
NUMBER = Parsed("number", "a finite number", _finite)
SPACING = Parsed("sizes", "numbers above 0, such as 2.5,1,1, or 'file'", _spacing)
DISTANCE = Parsed("distance", "a number from 0 up", _distance)
BANDS = Parsed(
    "times", "numbers from 0 up, such as 30,60,120", lambda text: tuple(map(_distance, _split(text)))
)
TYPE = Parsed("type", "a type such as uint8, int16 or float32, or '>u2' for big-endian uint16", _dtype)
AXES = Parsed("axes", "'all', 'none', or axes such as 0,2", _axes)
