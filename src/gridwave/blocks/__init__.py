"""Steps, travel times and catchments in grids larger than memory, on Dask and Zarr.

The two calls here are clients of `Map.spread`, whose back end is the rest of this package.
"""

from typing import TYPE_CHECKING, Any, Unpack

from numpy.typing import DTypeLike

from gridwave.errors import require_extra
from gridwave.grid.neighbourhood import Periodic
from gridwave.grid.options import Progress

if TYPE_CHECKING:
    from os import PathLike

    import zarr
    from distributed import Client
    from zarr.abc.store import Store
    from zarr.storage import StorePath

    from gridwave.measure.map import Map
    from gridwave.measure.plan import MapArguments

__all__ = ["distance", "travel_time"]


def distance(
    passable: Any,  # noqa: ANN401
    sources: Any,  # noqa: ANN401
    out: "str | PathLike[str] | Store | StorePath",
    *,
    connectivity: int = 1,
    cut_corners: bool = True,
    periodic: Periodic | None = None,
    limit: float | None = None,
    dtype: DTypeLike | None = None,
    client: "Client | None" = None,
    workers: int | None = None,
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
    connectivity, cut_corners, periodic, limit, workers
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
    The whole input is read once, and copied beside the unfinished field. Each block that the wave enters is
    solved a few times, and written once. A thread needs about 20 bytes for each cell of one block, a process
    48 MB for the blocks that it solved last, and the caller about 50 bytes for each block.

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
    from gridwave.measure.map import Map

    ground = Map(
        passable,
        connectivity=connectivity,
        cut_corners=cut_corners,
        periodic=periodic,
        steps=True,
        copy=False,
    )
    return _times(
        ground, sources, out, limit=limit, dtype=dtype, client=client, workers=workers, progress=progress
    )


def travel_time(
    passable: Any,  # noqa: ANN401
    sources: Any,  # noqa: ANN401
    out: "str | PathLike[str] | Store | StorePath",
    *,
    limit: float | None = None,
    dtype: DTypeLike | None = None,
    client: "Client | None" = None,
    workers: int | None = None,
    progress: Progress | None = None,
    **map_arguments: "Unpack[MapArguments]",
) -> "zarr.Array[Any]":
    """The least time from any source to each cell, found block by block and stored in Zarr.

    The field equals that of `gridwave.Map.spread`, and at any angle comes within about 2% of it. If the call
    is interrupted, the same call resumes.

    Parameters
    ----------
    passable, sources, out, client, progress
        As in `distance`.
    cost : Zarr, Dask or NumPy array, optional
        As in `gridwave.Map`. If it has chunks, the field follows them rather than those of `passable`.
    limit, workers, map_arguments
        As in `gridwave.Map` and its `spread`. The field keeps the geometry, for `gridwave.read`.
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
    >>> gridwave.blocks.travel_time(cost, (0, 0), zarr.storage.MemoryStore(), cost=cost)[:]
    array([[0., 1., 6.],
           [1., 3., 5.]])
    """
    from gridwave.measure.map import Map

    ground = Map(passable, copy=False, **map_arguments)
    return _times(
        ground, sources, out, limit=limit, dtype=dtype, client=client, workers=workers, progress=progress
    )


def _times(ground: "Map", sources: object, out: object, **options: Any) -> "zarr.Array[Any]":  # noqa: ANN401
    if out is None:
        raise TypeError("out must be a path or a Zarr store, where the array is created, found None")
    times: zarr.Array[Any] = ground.spread(sources, labels=False, store=out, **options).times
    return times


require_extra("dask", "solving block by block", "zarr", "locket")
