"""What a file holds."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from gridwave.grid.geometry import Geometry

if TYPE_CHECKING:
    from gridwave.formats.lazy import LazyGrid

Values: TypeAlias = str | float | Iterable[str | float] | None  # numbers, characters, or colours as text


class _Pair(NamedTuple):
    values: Any
    geometry: Geometry | None


class Raster(_Pair):
    """A grid and where it lies. A Map takes one wherever it takes an array, and uses its geometry.

    Attributes
    ----------
    values : ndarray
        A masked array if the file declares no-data. If it was read with `lazy`, it has a `shape` and a
        `dtype`, and reads the cells of one slice for each axis on demand.
    geometry : Geometry or None
        None if the file has none.
    """

    _stored: "LazyGrid | None" = None  # the file's traits, and its values before their scale and offset
    _rule: str | None = None  # in words, if `passable` made it
    _ruled: "LazyGrid | None" = None  # the values that this rule was applied to
    _indices: "Callable[[], LazyGrid] | None" = None  # opens the file again, for the indices of a palette

    def passable(
        self,
        values: Values = None,
        *,
        threshold: float | None = None,
        invert: bool = False,
        wall: Values = None,
    ) -> "Raster":
        """A Raster of booleans, true where a cell is passable. NaN and no-data never are.

        With no argument, the grid may hold 0 and one other value, which is passable. In a picture of two
        colours the lighter is, and of characters all but ``#``. A rule sees the values as they are stored,
        before any scale and offset.

        Parameters
        ----------
        values : number, str, or a list of them, optional
            Cells of these values are passable. A colour is text, such as ``"#ff8000"`` or ``"white"``.
        threshold : float, optional
            Cells at or above it are passable.
        invert : bool
            Swap passable and blocked.
        wall : number, str, or a list of them, optional
            Cells of all other values are passable.

        Examples
        --------
        >>> Raster([[0, 3, 9]], None).passable(threshold=2).values.tolist()
        [[False, True, True]]
        """
        from gridwave.formats.passable import as_rule, ruled

        return ruled(self, as_rule(values, threshold, invert, wall))
