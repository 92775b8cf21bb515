"""The stretches that a shrinker tries to drop, longest first, as in delta debugging."""

from collections.abc import Iterator

import numpy as np

MAX_SPANS = 32  # of one width


def spans(length: int) -> Iterator[slice]:
    """Stretches of ``range(length)``: the whole, its halves, its quarters, and so on down to single places.

    Where a width has over `MAX_SPANS` stretches, an even sample of them comes, with the first and the last.
    """
    width = length
    while width:
        count = -(-length // width)
        for index in np.linspace(0, count - 1, min(count, MAX_SPANS)).round().astype(int).tolist():
            yield slice(index * width, (index + 1) * width)
        width = (width + 1) // 2 if width > 1 else 0
