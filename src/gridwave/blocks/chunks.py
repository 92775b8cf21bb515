"""The Zarr arrays that a run creates, written a whole chunk at a time in the calling thread.

Indexing a `zarr.Array` hands each chunk through several threads and copies, which doubles its cost.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import zarr
from numcodecs import Zstd  # type: ignore[import-untyped]
from numpy.typing import NDArray
from zarr.codecs import ZstdCodec
from zarr.storage import MemoryStore, StorePath

from gridwave.blocks.stores import put
from gridwave.formats.lazy import Shape

LEVEL = 1  # of Zstandard


@dataclass(frozen=True)
class Chunks:
    place: StorePath
    shape: Shape
    chunks: Shape
    dtype: np.dtype[Any]
    fill: float

    def create(self, attributes: dict[str, Any]) -> None:
        """Store the array's metadata, and leave any chunks as they are."""
        draft: dict[str, Any] = {}
        zarr.create_array(  # in memory, because Zarr creates no array over or below another
            MemoryStore(draft),
            shape=self.shape,
            chunks=self.chunks,
            dtype=self.dtype.str,  # NumPy has two types of some sizes, and Zarr knows only one
            fill_value=self.fill,
            filters=None,
            serializer={"name": "bytes", "configuration": {"endian": "little"}},
            compressors=ZstdCodec(level=LEVEL, checksum=True),
            chunk_key_encoding={"name": "default", "separator": "/"},
            zarr_format=3,
            attributes=attributes,
        )
        for key, text in draft.items():
            put(self.place, key, text.to_bytes())

    def __setitem__(self, position: Shape, values: NDArray[Any]) -> None:
        if values.shape != self.chunks:  # a chunk at the array's edge is stored whole
            values, part = np.full(self.chunks, self.fill, self.dtype), values
            values[tuple(map(slice, part.shape))] = part
        cells = np.ascontiguousarray(values, self.dtype.newbyteorder("<"))
        put(self.place, "/".join(["c", *map(str, position)]), Zstd(LEVEL, checksum=True).encode(cells))
