"""Exact steps and travel times through grids larger than memory, on Dask and Zarr."""

from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike, DTypeLike

from gridwave.errors import require_extra
from gridwave.grid.geometry import Geometry
from gridwave.grid.neighbourhood import Periodic
from gridwave.grid.options import Progress

if TYPE_CHECKING:
    from os import PathLike

    import zarr
    from distributed import Client
    from zarr.abc.store import Store
    from zarr.storage import StorePath

__all__ = ["distance", "travel_time"]


def distance(
    passable: Any,  # noqa: ANN401
    sources: Any,  # noqa: ANN401
    out: "str | PathLike[str] | Store | StorePath",
    *,
    connectivity: int = 1,
    cut_corners: bool = True,
    periodic: Periodic = False,
    limit: float | None = None,
    dtype: DTypeLike | None = None,
    client: "Client | None" = None,
    progress: Progress | None = None,
) -> "zarr.Array[Any]":
    """The fewest steps from any source to each cell, found block by block and stored in Zarr.

    The field equals that of `gridwave.distance`. If the call is interrupted, the same call resumes.

    Parameters
    ----------
    passable : Zarr, Dask or NumPy array of booleans or integers
        Nonzero cells can be entered. The field takes its chunks, unless they are very large, or are small
        or flat in a large grid.
    sources : array
        Integer coordinates, of shape ``(ndim,)`` or ``(k, ndim)``, or a boolean Zarr, Dask or NumPy array
        of the grid's shape, whose blocked cells are ignored.
    out : path or Zarr store
        Where the field is created. It must be empty, or hold the field of the same input and parameters,
        which is then finished if need be. Anything else is refused and left untouched.
    connectivity, cut_corners, periodic, limit
        As in `gridwave.distance`.
    dtype : signed integer type, default int32
        A distance that does not fit is an error.
    client : distributed.Client, optional
        The cluster to run on. Its workers need gridwave, and must see `out` and a stored input at the same
        paths. By default the call runs on this machine's threads, and opens no port.
    progress : callable, optional
        Called with ``(done, total)``. The total grows as the wave spreads.

    Returns
    -------
    zarr.Array
        The steps to each cell, and -1 where it is blocked or not reached.

    Notes
    -----
    The whole input is read once, to identify it. Each block that the wave enters is solved a few times,
    and written once. A thread needs about 20 bytes for each cell of one block, a process up to 300 MB for
    the blocks that it solved last, and the caller about 35 bytes for each block.

    Examples
    --------
    >>> import zarr
    >>> import gridwave.blocks
    >>> passable = zarr.array([[1, 1, 1, 1], [0, 0, 0, 1], [1, 1, 1, 1]], chunks=(2, 2))
    >>> field = gridwave.blocks.distance(passable, (0, 0), zarr.storage.MemoryStore())
    >>> field[:]
    array([[ 0,  1,  2,  3],
           [-1, -1, -1,  4],
           [ 8,  7,  6,  5]], dtype=int32)
    """
    from gridwave.blocks.solver import solve

    return solve(
        passable,
        sources,
        out,
        connectivity=connectivity,
        cut_corners=cut_corners,
        periodic=periodic,
        limit=limit,
        dtype=dtype,
        client=client,
        progress=progress,
    ).field


def travel_time(
    passable: Any,  # noqa: ANN401
    sources: Any,  # noqa: ANN401
    out: "str | PathLike[str] | Store | StorePath",
    *,
    cost: Any = None,  # noqa: ANN401
    spacing: ArrayLike | None = None,
    geometry: Geometry | None = None,
    connectivity: int = 1,
    cut_corners: bool = True,
    periodic: Periodic = False,
    limit: float | None = None,
    dtype: DTypeLike | None = None,
    client: "Client | None" = None,
    progress: Progress | None = None,
) -> "zarr.Array[Any]":
    """The least time from any source to each cell, found block by block and stored in Zarr.

    The field equals that of `gridwave.Map.spread`. If the call is interrupted, the same call resumes.

    Parameters
    ----------
    passable, sources, out, client, progress
        As in `distance`.
    cost : Zarr, Dask or NumPy array, optional
        As in `gridwave.Map`. If it has chunks, the field follows them rather than those of `passable`.
    spacing, geometry, connectivity, cut_corners, periodic, limit
        As in `gridwave.Map`. The field keeps the geometry, and `gridwave.read` finds it there.
    dtype : floating type, default float64
        Times are summed in float64 and rounded once. A time that does not fit is an error.

    Returns
    -------
    zarr.Array
        The time of each cell, and ``inf`` where it is blocked or not reached.

    Notes
    -----
    As in `distance`, but a thread needs about 50 bytes for each cell of one block.

    Examples
    --------
    >>> import zarr
    >>> import gridwave.blocks
    >>> cost = zarr.array([[1, 1, 9], [1, 3, 1]], chunks=(2, 2))
    >>> gridwave.blocks.travel_time(cost, (0, 0), zarr.storage.MemoryStore(), cost=cost, spacing=10)[:]
    array([[ 0., 10., 60.],
           [10., 30., 50.]])
    """
    from gridwave.blocks.solver import Travel, solve

    return solve(
        passable,
        sources,
        out,
        travel=Travel(cost, spacing, geometry),
        geometry=geometry,
        connectivity=connectivity,
        cut_corners=cut_corners,
        periodic=periodic,
        limit=limit,
        dtype=dtype,
        client=client,
        progress=progress,
    ).field


require_extra("dask", "solving block by block", "zarr", "locket")
