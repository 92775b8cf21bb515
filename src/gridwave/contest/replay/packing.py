"""Data as text that is safe inside a script element. `web/data.js` reads it back."""

import json
import zlib
from base64 import b64encode
from typing import Any

import numpy as np
from numpy.typing import NDArray


def embed(data: dict[str, Any]) -> str:
    """JSON in ASCII with no ``<``, so that no string in it can end the element or open a comment."""
    return json.dumps(data, default=pack, separators=(",", ":")).replace("<", "\\u003c")


def pack(array: NDArray[Any]) -> dict[str, str | int]:
    """Integers of at most 32 bits, flattened, in the fewest bytes that hold them.

    All the lowest bytes come first, then all the next, and so on. The higher bytes of neighbours are
    mostly equal, so they then compress to almost nothing.
    """
    reach = max(int(array.max(initial=0)), -1 - int(array.min(initial=0)))
    width = next(width for width in (1, 2, 4) if reach < 2 ** (8 * width - 1))
    planes = array.astype(f"<i{width}").ravel().view(np.uint8).reshape(-1, width).T
    return {"packed": b64encode(zlib.compress(planes.tobytes())).decode(), "width": width}
