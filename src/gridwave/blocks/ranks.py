"""A label travels as its rank, which is 32 bits wide and in the labels' order. The least rank wins a tie."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

NO_RANK = np.uint32(2**32 - 1)


class Ranking(NamedTuple):
    """A label is its own rank, unless some label is too large for that."""

    labels: NDArray[Any] | None  # then all of them, ascending, after a 0: the kernels take no rank of 0

    def ranks_of(self, labels: NDArray[Any]) -> NDArray[np.uint32]:
        return (labels if self.labels is None else np.searchsorted(self.labels, labels)).astype(np.uint32)

    def labels_of(self, ranks: NDArray[np.uint32]) -> NDArray[Any]:
        """A cell of `NO_RANK` gets any label."""
        return ranks if self.labels is None else self.labels.take(ranks, mode="clip")


def ranking_of(labels: NDArray[Any]) -> Ranking:
    """For these distinct, ascending labels."""
    return Ranking(np.insert(labels, 0, 0) if len(labels) and int(labels[-1]) >= NO_RANK else None)
