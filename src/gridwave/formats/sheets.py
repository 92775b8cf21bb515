"""A dict as a file: JSON, or if it holds columns, a CSV that a spreadsheet opens."""

import csv
import json
import math
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from gridwave.errors import InputError


def as_text(cell: str) -> str:
    """Put an apostrophe before what a spreadsheet would take for a formula, a number or a date."""
    return f"'{cell}" if re.match(r"\s*[-=+@\uff0d\uff1d\uff0b\uff20]|[\d\W]+$", cell) else cell


def _write_csv(path: Path, table: Mapping[str, Any]) -> None:
    """The byte-order mark tells Excel of UTF-8. A number that is missing or not finite is an empty cell."""
    columns = [np.asarray(column, object) for column in table.values()]
    if len({column.shape for column in columns}) > 1 or any(column.ndim != 1 for column in columns):
        raise InputError("a table is a dict of columns that all have the same length")
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        sheet = csv.writer(file, lineterminator="\n")
        sheet.writerow(map(_cell, table))
        sheet.writerows(map(_cell, row) for row in zip(*columns, strict=True))


def _cell(value: object) -> object:
    if isinstance(value, str):
        return as_text(value)
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _write_json(path: Path, table: Mapping[str, Any]) -> None:
    try:  # Long lists of plain numbers, such as a route's cells, are not worth a walk in Python.
        text = json.dumps(table, allow_nan=False)
    except (TypeError, ValueError):
        text = json.dumps(_plain(table))
    path.write_bytes(text.encode() + b"\n")


def _plain(value: object) -> object:
    """JSON has no arrays, and no numbers that are not finite."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, np.ndarray | np.generic):
        return (np.ma.masked_invalid(value) if value.dtype.kind == "f" else value).tolist()
    return None if isinstance(value, float) and not math.isfinite(value) else value


WRITERS: dict[str, Callable[[Path, Mapping[str, Any]], None]] = {".csv": _write_csv, ".json": _write_json}
