"""What a stored field records of itself, in the attribute `gridwave`, and whether it answers a question.

A digest of the input is the SHA-256 of 8 bytes for each block, in C order: the start of the SHA-256 of its
cells, or zeros if it has no sources. Masks count as `np.packbits` gives them. Numbers count as float32, or as
float64 where their type does not fit that, with 0 in blocked cells.
"""

from __future__ import annotations  # zarr.Array takes no type argument in the oldest Zarr that we accept

import math
import sys
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import zarr
from zarr.storage import StorePath

from gridwave.blocks.chunks import Chunks
from gridwave.blocks.layout import Layout
from gridwave.blocks.question import Question
from gridwave.formats.lazy import Shape
from gridwave.formats.metadata import FIELD_RECORD
from gridwave.grid import earth
from gridwave.grid.arrays import Cell
from gridwave.grid.geometry import from_json, is_geographic

FORMAT = 3
LABELS = "gridwave-labels"  # the array in a field's folder that holds each cell's label

_EARLIER = {"method": "grid", "toward": False, "extras": []}  # what formats 1 and 2 imply, and do not say
_OTHER_INPUT = {
    "cost": "another cost",
    "elevation": "another elevation",
    "passable": "another mask",
    "sources": "other sources",
    "slope_cost": "another slope_cost",
}


class Summary(NamedTuple):
    reached: int  # cells
    farthest: float  # or -1 if nothing is reached
    farthest_cell: Cell | None  # the first in C order


@dataclass
class Record:
    question: Question
    layout: Layout
    digests: dict[str, str] | None = None  # of the input, once it has been surveyed

    def arrays(self, place: StorePath) -> tuple[Chunks, Chunks | None]:
        """The field, and its labels if they are wanted."""
        method, label_type = self.question.method, self.question.label_type
        shapes = self.layout.shape, self.layout.chunks
        labels = None if label_type is None else Chunks(place / LABELS, *shapes, label_type, 0)
        return Chunks(place, *shapes, method.dtype, method.fill), labels

    def as_json(self, summary: Summary | None) -> dict[str, Any]:
        """A field is complete once it has a `summary`."""
        return {
            "format": FORMAT,
            "method": self.question.method_name,
            "unit": self.question.unit,
            "parameters": self._parameters(),
            "input": self.digests,
            "complete": summary is not None,
        } | ({} if summary is None else {"summary": summary._asdict()})

    def difference(self, field: zarr.Array[Any]) -> str | None:
        """How a stored field differs from this one, as far as this one is known. Either may lack labels."""
        stored, dtype = record_of(field), self.question.method.dtype
        if _kind(field.dtype) != _kind(dtype):
            return f"of {_kind(field.dtype)}, not of {_kind(dtype)}"
        wanted: dict[str, Any] = {
            "method": self.question.method_name,
            "shape": self.layout.shape,
            "chunks": self.layout.chunks,
        }
        found = {"method": stored.get("method"), "shape": field.shape, "chunks": field.chunks}
        wanted |= {"dtype": dtype} | self._parameters()
        found |= {"dtype": field.dtype} | (_EARLIER if stored["format"] < 3 else {}) | stored["parameters"]
        for name, value in wanted.items():
            if found.get(name) != value:
                return f"with {name} {found.get(name)}, not {value}"
        if stored["format"] == 2 and _is_rescaled(found.get("geometry"), field.shape):
            return "that was measured in the map's own unit, and not in metres on the ground"
        if self.digests is None:
            return None
        both_labelled = "labels" in self.digests and "labels" in stored["input"]
        for name, other in (_OTHER_INPUT | ({"labels": "other labels"} if both_labelled else {})).items():
            if stored["input"].get(name) != self.digests.get(name):
                return f"made from {other}"
        return None

    def is_answered_by(self, field: zarr.Array[Any]) -> bool:
        """Whether a field with no `difference` holds all that is wanted."""
        stored = record_of(field)
        return bool(stored["complete"]) and (self.question.label_type is None or "labels" in stored["input"])

    def _parameters(self) -> dict[str, Any]:
        return self.question.method.parameters() | {"extras": list(self.question.extras)}


def summary_of(field: zarr.Array[Any]) -> Summary:
    """That of a complete field."""
    summary = record_of(field)["summary"]
    cell = summary["farthest_cell"]
    return Summary(summary["reached"], summary["farthest"], cell and tuple(cell))


def record_of(field: zarr.Array[Any]) -> dict[str, Any]:
    record: Any = field.attrs[FIELD_RECORD]
    return dict(record)


def is_sound(field: zarr.Array[Any]) -> bool:
    """Whether its record has every part that a later run reads. `difference` compares the values."""
    record = record_of(field)
    if not all(isinstance(record.get(name), dict) for name in ("parameters", "input")):
        return False
    match record:
        case {"complete": False}:
            return True
        case {"complete": True, "summary": {"reached": 0, "farthest": -1, "farthest_cell": None}}:
            return True
        case {
            "complete": True,
            "summary": {
                "reached": int(cells),
                "farthest": int(value) | float(value),
                "farthest_cell": [*cell],
            },
        }:
            is_cell = len(cell) == field.ndim and all(isinstance(x, int) for x in cell)
            most = cells - 1 if field.dtype.kind == "i" else sys.float_info.max
            return is_cell and 0 <= value <= most and 0 < cells <= math.prod(field.shape)
    return False


def _is_rescaled(recorded: Any, shape: Shape) -> bool:  # noqa: ANN401
    """Whether a projected grid's lengths differ from its spacing, which is what format 2 took them to be."""
    if recorded is None or is_geographic(geometry := from_json(recorded)):
        return False
    return not earth.is_flat(geometry, shape) or earth.flat_spacing(geometry) != geometry.spacing


def _kind(dtype: np.dtype[Any]) -> str:
    return "steps" if dtype.kind == "i" else "travel times"
