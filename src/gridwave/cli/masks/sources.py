"""Where a wave starts, and the label that each source gives it."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridwave.cli.masks.inputs import Inputs
from gridwave.cli.masks.places import Numbers, Place, places_in, typed_place
from gridwave.cli.masks.request import Face, check_axis
from gridwave.errors import InputError


class PointFile(NamedTuple):
    path: Path


class MaskFile(NamedTuple):
    path: Path


Source: TypeAlias = Face | PointFile | MaskFile | Numbers


class Sources:
    """A cell, a point of a file, a face and a mask are each one source, and count from 1 unless labelled."""

    def __init__(self, inputs: Inputs, given: Sequence[Source], name: str = "source") -> None:
        self.places: list[Place] = []
        self.labels: list[int] = []  # of the places
        self.faces: list[tuple[Face, int]] = []
        self.mask_labels: list[int] = []
        self._count, self._stated = 0, dict[int, Place]()
        self._ndim = len(inputs.shape)
        for source in given:
            if isinstance(source, Face):
                check_axis(source.axis, inputs.shape, "--source-face")
                self.faces.append((source, self._next()))
            elif isinstance(source, MaskFile):
                self.mask_labels.append(self._next())
            elif isinstance(source, PointFile):
                self._add(*places_in(inputs, source.path, name))
            else:
                self._add([typed_place(inputs, source, name)], None)

    def cells(self) -> NDArray[np.int64]:
        return np.array([place.cell for place in self.places], np.int64).reshape(-1, self._ndim)

    def largest_label(self) -> int:
        """Also refuses labels that would not tell the sources apart."""
        if self._stated and (least := min(self._stated)) <= self._count:
            raise InputError(
                f"{self._stated[least].name} has the label {least}, which another source gets by counting "
                "from 1: give every source a label, or none"
            )
        return max(self._count, *self._stated, 0)

    def _add(self, places: list[Place], labels: NDArray[np.int64] | None) -> None:
        self.places += places
        if labels is None:
            self.labels += [self._next() for _ in places]
        else:
            self.labels += labels.tolist()
            self._stated.update(zip(labels.tolist(), places, strict=True))

    def _next(self) -> int:
        self._count += 1
        return self._count
