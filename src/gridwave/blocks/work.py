"""The scratch folder of an unfinished field, through which tasks share all that they need.

    cells/N     the contents of block N, which the survey copies from the input
    borders/N   the layers on its rim, for its neighbours' halos
    rims/N      the arrivals on its rim, once the wave has entered it
    stamp       whose input the first two hold, once the survey has ended
    owner       the run that may write

A release that writes these files differently finds a wrong stamp, and starts anew.
"""

import json
import math
import os
from collections.abc import Sequence
from typing import Any, NoReturn

import numpy as np
from numcodecs import Zstd  # type: ignore[import-untyped]
from numpy.typing import NDArray
from zarr.storage import StorePath

from gridwave.blocks.contents import Arrivals, Contents, Layers
from gridwave.blocks.stores import delete, delete_folder, get, put
from gridwave.errors import StorageError

FOLDER = "gridwave-work"
VERSION = 3  # of the files in it
LEVEL = -100  # of Zstandard: these files are short-lived, so speed counts for more than size
ALIGNMENT = 8  # bytes, so that an array can be used where it was decoded


class TakenOverError(StorageError):
    """The scratch folder now belongs to another run."""


class Work:
    """One run's access to the scratch folder. Creating it takes the folder over from any earlier run."""

    def __init__(self, place: StorePath) -> None:
        self._place = place / FOLDER
        self.owner = os.urandom(16).hex().encode()
        put(self._place, "owner", self.owner)

    def check_owner(self) -> None:
        found = get(self._place, "owner")
        if found is None:
            raise StorageError(
                f"{self._place} is gone, or out of a worker's reach: every worker must see the output "
                "at this path, and no other run may use it"
            )
        if found != self.owner:
            raise TakenOverError(f"{self._place}: another run has taken over this field")

    def holds(self, digests: dict[str, str]) -> bool:
        """Whether the input of these digests has been copied whole."""
        return get(self._place, "stamp") == _stamp(digests)

    def stamp(self, digests: dict[str, str]) -> None:
        self.check_owner()
        put(self._place, "stamp", _stamp(digests))

    def clear(self) -> None:
        delete(self._place, "stamp")
        for name in ("cells", "borders", "rims"):
            delete_folder(self._place, name)

    def write_contents(self, block: int, contents: Contents, border: Layers) -> None:
        self.check_owner()
        put(self._place, f"cells/{block}", _packed([*contents.layers, *contents[1:]]))
        put(self._place, f"borders/{block}", _packed(border))

    def read_contents(self, block: int) -> Contents:
        *layers, sources, labels = self._read(f"cells/{block}") or self._refuse(f"cells/{block}")
        return Contents(Layers(*layers), sources, labels)

    def read_border(self, block: int) -> Layers:
        return Layers(*self._read(f"borders/{block}") or self._refuse(f"borders/{block}"))

    def write_rim(self, block: int, rim: Arrivals) -> None:
        put(self._place, f"rims/{block}", _packed(rim))

    def read_rim(self, block: int) -> Arrivals | None:
        """None for a block that the wave has not entered."""
        arrays = self._read(f"rims/{block}")
        return None if arrays is None else Arrivals(*arrays)

    def _read(self, key: str) -> list[Any] | None:
        data = get(self._place, key)
        try:
            return None if data is None else _unpacked(data)
        except (RuntimeError, ValueError):
            self._refuse(key)

    def _refuse(self, key: str) -> NoReturn:
        self.check_owner()
        raise StorageError(
            f"{self._place} has lost {key}, or holds it damaged: delete that folder and run again"
        )


def _stamp(digests: dict[str, str]) -> bytes:
    return json.dumps([VERSION, digests], sort_keys=True).encode()


def _packed(arrays: Sequence[NDArray[Any] | None]) -> bytes:
    """A line of JSON with their types and shapes, and then their cells. Booleans are stored as bits."""
    header = json.dumps([None if array is None else [array.dtype.str, array.shape] for array in arrays])
    parts = [np.frombuffer(f"{header}\n".encode(), np.uint8)]
    parts += [
        np.packbits(a) if a.dtype == bool else a.reshape(-1).view(np.uint8) for a in arrays if a is not None
    ]
    padded = [piece for part in parts for piece in (part, np.zeros(-len(part) % ALIGNMENT, np.uint8))]
    data: bytes = Zstd(LEVEL, checksum=True).encode(np.concatenate(padded))
    return data


def _unpacked(packed: bytes) -> list[NDArray[Any] | None]:
    data = Zstd().decode(packed)
    start = data.index(b"\n") + 1
    arrays: list[NDArray[Any] | None] = []
    for entry in json.loads(data[:start]):
        if entry is None:
            arrays.append(None)
            continue
        dtype, count = np.dtype(entry[0]), math.prod(entry[1])
        size = -(-count // 8) if dtype.kind == "b" else count * dtype.itemsize
        start += -start % ALIGNMENT
        part = np.frombuffer(data, np.uint8, size, start)
        arrays.append(
            (np.unpackbits(part, count=count) if dtype.kind == "b" else part).view(dtype).reshape(entry[1])
        )
        start += size
    return arrays
