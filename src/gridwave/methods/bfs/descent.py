"""From a field of steps to a path."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.errors import InputError
from gridwave.grid.arrays import as_array, as_cell, flat_index
from gridwave.grid.neighbourhood import Periodic, as_neighbourhood, lattice_of
from gridwave.methods.bfs._descent import walk_down


def descend(
    field: ArrayLike,
    cell: ArrayLike,
    *,
    connectivity: int = 1,
    cut_corners: bool = True,
    periodic: Periodic = False,
) -> NDArray[np.int64] | None:
    """Follow a field of `distance` from a cell down to its source.

    One field serves any number of cells. On a C-contiguous field, time is linear in the path alone.

    Parameters
    ----------
    field : array_like of signed integers
        What `distance` returned.
    cell : array_like
        The coordinates to start from.
    connectivity, cut_corners, periodic
        The same as `distance` was given.

    Returns
    -------
    ndarray or None
        One row of coordinates for each cell, from `cell` to a source. None if `cell` was not reached.

    Examples
    --------
    >>> descend([[0, 1], [-1, 2]], (1, 1)).tolist()
    [[1, 1], [0, 1], [0, 0]]
    """
    steps = as_array(field, "field")
    if steps.dtype.kind != "i":
        raise TypeError(
            f"field must hold the signed integers that distance returns, found {steps.dtype}; "
            "for a path under lengths or costs, use shortest_path"
        )
    if steps.ndim == 0:
        raise InputError("field must have at least one axis, found a single value")
    hood = as_neighbourhood(steps.shape, connectivity, cut_corners, periodic)
    top = as_cell(cell, steps.shape, "cell")
    if steps[top] < 0:
        return None
    flat = np.require(steps, steps.dtype.newbyteorder("="), ["C", "A"]).reshape(-1)
    walk = np.empty(min(int(steps[top]) + 1, flat.size), np.int64)
    walk = walk[: walk_down(lattice_of(hood), flat, flat_index(top, steps.shape), walk)]
    cells = np.stack(np.unravel_index(walk, steps.shape), axis=1).astype(np.int64, copy=False)
    if left := flat[walk[-1]]:
        raise InputError(
            f"cell {tuple(cells[-1].tolist())} holds {left}, but no neighbour holds {left - 1}: "
            "give descend the connectivity, cut_corners and periodic that made the field"
        )
    return cells
