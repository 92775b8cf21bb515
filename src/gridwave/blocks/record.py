"""What a stored field records of itself, in the attribute `gridwave`, and whether it answers a question."""

from __future__ import annotations  # zarr.Array takes no type argument in the oldest Zarr that we accept

import math
import sys
from dataclasses import dataclass
from typing import Any

import numpy as np
import zarr
from zarr.storage import StorePath

from gridwave.blocks.chunks import Chunks
from gridwave.blocks.layout import Layout
from gridwave.blocks.method import Method
from gridwave.formats.lazy import Shape
from gridwave.formats.metadata import FIELD_RECORD
from gridwave.grid import earth
from gridwave.grid.geometry import from_json, is_geographic

FORMAT = 3
LABELS = "gridwave-labels"  # the array in a field's folder that holds each cell's label

# Formats 1 and 2 leave out the parameters that had only one value then.
_EARLIER_PARAMETERS = {"moves": None, "toward": False}
_OTHER_INPUT = {
    "cost": "another cost",
    "elevation": "another elevation",
    "passable": "another mask",
    "sources": "other sources",
    "slope_cost": "another slope_cost",
}


@dataclass
class Question:
    """The field that a run is asked for."""

    layout: Layout
    method: Method
    label_type: np.dtype[Any] | None  # None if labels are not wanted
    digests: dict[str, str] | None = None  # of the input, once it has been surveyed

    def field(self, place: StorePath) -> Chunks:
        return Chunks(place, self.layout.shape, self.layout.chunks, self.method.dtype, self.method.fill)

    def labels(self, place: StorePath) -> Chunks | None:
        if self.label_type is None:
            return None
        return Chunks(place / LABELS, self.layout.shape, self.layout.chunks, self.label_type, 0)

    def record(self, summary: dict[str, Any] | None) -> dict[str, Any]:
        state = {"complete": False} if summary is None else {"complete": True, "summary": summary}
        return {"format": FORMAT, "parameters": self.method.parameters(), "input": self.digests, **state}

    def difference(self, field: zarr.Array[Any]) -> str | None:
        """How a stored field differs from this one, as far as this one is known. Either may lack labels."""
        stored, layout = record_of(field), self.layout
        if (has := _kind(field.dtype)) != (wants := _kind(self.method.dtype)):
            return f"of {has}, not of {wants}"
        wanted = {"shape": layout.shape, "chunks": layout.chunks, "dtype": self.method.dtype}
        found = {"shape": field.shape, "chunks": field.chunks, "dtype": field.dtype}
        found |= _EARLIER_PARAMETERS | stored["parameters"]
        for name, value in (wanted | self.method.parameters()).items():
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
        return bool(stored["complete"]) and (
            "labels" in stored["input"] or "labels" not in (self.digests or ())
        )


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
