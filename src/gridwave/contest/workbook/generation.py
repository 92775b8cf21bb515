"""Draw the parts of an input."""

import sys
from collections.abc import Iterable, Sequence
from random import Random


class Draw(Random):
    """Seeded by the program's first argument, or by 0 for a generator of one fixed input."""

    def __init__(self) -> None:
        seed = int(sys.argv[1]) if sys.argv[1:] else 0
        super().__init__(seed)
        self._is_large, self._is_largest = seed % 10 == 0, seed % 100 == 0

    def size(self, low: int, small: int, high: int) -> int:
        """At most `small` for nine seeds in ten, since small inputs are quick and meet most corner cases."""
        return high if self._is_largest else self.randint(low, high if self._is_large else small)

    def grid(
        self, rows: int, columns: int, values: Sequence[int], weights: Sequence[float] | None = None
    ) -> list[list[int]]:
        return [self.choices(values, weights, k=columns) for _ in range(rows)]


def write(*lines: Iterable[object]) -> None:
    print("\n".join(" ".join(map(str, line)) for line in lines))
