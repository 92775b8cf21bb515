"""The checks of array arguments: masks, cells, sources and results."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.errors import InputError

Mask: TypeAlias = NDArray[np.bool_]
Cell: TypeAlias = tuple[int, ...]


def _in_memory(value: Any) -> ArrayLike:  # noqa: ANN401
    """Read the `values` of a lazy Raster, which NumPy would take for one object. They alone have a grain."""
    return value.load() if hasattr(value, "grain") else value  # type: ignore[no-any-return]


def as_array(value: ArrayLike, name: str) -> NDArray[Any]:
    """`value` as an array. A masked array is refused, because NumPy would drop its mask silently."""
    if type(value) is np.ndarray:
        return value
    value = _in_memory(value)
    if hasattr(value, "filled") and np.any(getattr(value, "mask", False)):
        raise TypeError(f"{name} is a masked array: say what its masked cells hold, as in {name}.filled(0)")
    try:
        return np.asarray(value)
    except ValueError:
        raise InputError(f"{name} has rows of different lengths") from None


def unmasked(value: ArrayLike, name: str) -> tuple[NDArray[Any], Mask | None]:
    """The values of an array that may be masked, and its mask if it hides any."""
    if type(value) is np.ndarray:
        return value, None
    value = _in_memory(value)
    if hasattr(value, "filled") and np.any(mask := getattr(value, "mask", False)):
        return np.asarray(value), np.asarray(mask)
    return as_array(value, name), None


def as_grid(value: ArrayLike) -> NDArray[Any]:
    """`passable` with no copy and still masked, so that the limits on its shape can be checked first."""
    array, masked = unmasked(value, "passable")
    _check_mask(array, "passable")
    return array if masked is None else np.ma.masked_array(array, masked)


def as_passable(value: ArrayLike, name: str = "passable") -> Mask:
    """`as_mask`, where a masked cell is false."""
    array, masked = unmasked(value, name)
    mask = as_mask(array, name)
    return mask if masked is None else np.logical_and(mask, ~masked, order="C")


def _check_mask(array: NDArray[Any], name: str) -> None:
    if array.dtype.kind not in "biu" and array.size:
        raise TypeError(
            f"{name} must hold booleans or integers, found {array.dtype}: "
            f"compare it first, as in {name} > 0.5"
        )
    if array.ndim == 0:
        raise InputError(f"{name} must have at least one axis, found a single value")


def as_mask(value: ArrayLike, name: str = "passable") -> Mask:
    """Booleans or integers as a C-contiguous boolean array, with no copy if it is bytes in C order.

    A true cell may hold any nonzero byte (Pillow writes 255), so kernels compare with 0, never with 1.
    """
    array = as_array(value, name)
    _check_mask(array, name)
    if array.dtype.kind in "biu" and array.itemsize == 1:
        return np.ascontiguousarray(array).view(np.bool_)
    mask: Mask = np.not_equal(array, 0, order="C")
    return mask


def check_shape(array: NDArray[Any], shape: tuple[int, ...], name: str) -> None:
    if array.shape != shape:
        raise InputError(f"{name} has shape {array.shape}, expected the grid's shape {shape}")


def as_cell(value: ArrayLike, shape: tuple[int, ...], name: str) -> Cell:
    """The coordinates of one cell inside a grid of this shape."""
    array = as_array(value, name)
    if array.dtype.kind not in "iu" and array.size:
        raise TypeError(f"{name} must be integer coordinates, found {array.dtype}")
    if array.shape != (len(shape),):
        raise InputError(f"{name} must be {len(shape)} coordinates, one an axis, found shape {array.shape}")
    cell = tuple(array.tolist())
    if not all(0 <= x < side for x, side in zip(cell, shape, strict=True)):
        raise InputError(f"{name} {cell} is outside the grid of shape {shape}; coordinates count from 0")
    return cell


def as_flat_cell(value: ArrayLike, shape: tuple[int, ...], name: str) -> int:
    """`as_cell` as a flat index. Plain integers go round NumPy, which would take as long as a short query."""
    cell = value.tolist() if type(value) is np.ndarray and value.ndim == 1 else value
    if (type(cell) is tuple or type(cell) is list) and len(cell) == len(shape):
        index = 0
        for x, side in zip(cell, shape):  # noqa: B905
            if type(x) is not int or not 0 <= x < side:
                break
            index = index * side + x
        else:
            return index
    return flat_index(as_cell(value, shape, name), shape)


def as_cells(value: ArrayLike, shape: tuple[int, ...], name: str) -> NDArray[np.int64]:
    """Any array of cells, whose last axis holds the coordinates, as flat indices."""
    array = as_array(value, f"{name}s")
    if array.shape == (0,):
        return np.empty(0, np.int64)
    if array.dtype.kind not in "iu" and array.size:
        raise TypeError(f"{name}s must be integer coordinates, found {array.dtype}")
    if array.shape[-1:] != (len(shape),):
        raise InputError(
            f"{name}s must have {len(shape)} coordinates on their last axis, found shape {array.shape}"
        )
    cells = _inside(array.reshape(-1, len(shape)), shape, name)
    return flat_indices(cells, shape).reshape(array.shape[:-1])


def as_passable_cell(value: ArrayLike, passable: Mask, name: str) -> Cell:
    cell = as_cell(value, passable.shape, name)
    if not passable[cell]:
        raise blocked_cell(cell, name)
    return cell


def blocked_cell(cell: Cell, name: str) -> InputError:
    return InputError(f"{name} {cell} is blocked; coordinates are in NumPy order, the row before the column")


def flat_index(cell: Cell, shape: tuple[int, ...]) -> int:
    """The position of a cell in C order."""
    index = 0
    for x, side in zip(cell, shape, strict=True):
        index = index * side + x
    return index


def flat_indices(cells: NDArray[np.int64], shape: tuple[int, ...]) -> NDArray[np.int64]:
    flat = np.zeros(len(cells), np.int64)
    for column, side in zip(cells.T, shape, strict=True):
        flat = flat * side + column
    return flat


def cell_at(flat: int, shape: tuple[int, ...]) -> Cell:
    return tuple(map(int, np.unravel_index(flat, shape)))


def as_coordinates(sources: ArrayLike, shape: tuple[int, ...]) -> NDArray[np.int64]:
    """Sources that are no mask, as a (k, ndim) array of cells inside a grid of this shape."""
    ndim = len(shape)
    if isinstance(sources, tuple) and any(np.ndim(item) for item in sources):
        raise TypeError(
            "sources is a tuple of sequences, which could mean one for each axis or one for each cell: "
            "write np.argwhere(mask) or np.transpose(sources) for the first, list(sources) for the second"
        )
    array = as_array(sources, "sources")
    if array.shape in ((0,), (0, ndim)):
        return np.empty((0, ndim), np.int64)
    if array.dtype.kind not in "iu":
        raise TypeError(f"sources must be a boolean mask or integer coordinates, found {array.dtype}")
    if array.ndim not in (1, 2) or array.shape[-1] != ndim:
        raise InputError(
            f"integer sources are coordinates, of shape ({ndim},) or (k, {ndim}), found shape {array.shape}: "
            "for a mask, write sources != 0"
        )
    return _inside(array.reshape(-1, ndim), shape, "source")


def _inside(cells: NDArray[Any], shape: tuple[int, ...], name: str) -> NDArray[np.int64]:
    outside = (cells < 0) | (cells >= shape)
    if outside.any():
        as_cell(cells[outside.any(axis=1).argmax()], shape, name)
    return cells.astype(np.int64)


def as_sources(sources: ArrayLike, passable: Mask) -> Mask | NDArray[np.int64]:
    """Either a mask of the grid's shape, whose blocked cells do not count, or flat indices of open cells."""
    shape = passable.shape
    if is_one_cell(sources):
        cell = as_flat_cell(sources, shape, "source")
        if not passable.item(cell):
            raise blocked_cell(cell_at(cell, shape), "source")
        return np.array([cell], np.int64)
    if is_mask(sources):
        mask = as_passable(sources, "sources")
        check_shape(mask, shape, "sources")
        return mask
    cells = as_coordinates(sources, shape)
    flat = flat_indices(cells, shape)
    is_open = passable.reshape(-1)[flat]
    if not is_open.all():
        raise blocked_cell(tuple(cells[is_open.argmin()].tolist()), "source")
    return flat


def is_one_cell(sources: object) -> bool:
    """Whether it is a tuple of plain integers, which is checked without NumPy, since that is quicker."""
    return type(sources) is tuple and set(map(type, sources)) == {int}


def is_mask(sources: ArrayLike) -> bool:
    """Whether `sources` holds booleans. An array that knows its type, such as Zarr's, is not loaded."""
    dtype = getattr(sources, "dtype", None)
    if isinstance(dtype, np.dtype):
        return dtype.kind == "b"
    try:
        return np.asarray(sources).dtype.kind == "b"
    except ValueError:
        return False


def source_cells(sources: ArrayLike, passable: Mask) -> NDArray[np.int64]:
    """The flat indices of the sources, however they were given. An index may repeat."""
    found = as_sources(sources, passable)
    if found.dtype.kind == "b":
        found = np.flatnonzero(found).astype(np.int64, copy=False)
        found = found[passable.reshape(-1)[found]]
    return found.astype(np.int64, copy=False)


def as_labels(value: ArrayLike, shape: tuple[int, ...]) -> NDArray[Any]:
    """Integers from 0 up in the grid's shape, with 0 where they are masked."""
    labels, masked = unmasked(value, "labels")
    if labels.dtype.kind not in "iu" and labels.size:
        raise TypeError(
            f"labels must be integers, found {labels.dtype}: convert them, as in labels.astype(int)"
        )
    check_shape(labels, shape, "labels")
    if masked is not None:
        labels = np.where(masked, labels.dtype.type(0), labels)
    if labels.size and labels.dtype.kind == "i" and labels.min() < 0:
        raise InputError(
            f"labels must be 0 or more, found {labels.min()} at {cell_at(int(labels.argmin()), shape)}"
        )
    return labels


def check_out(out: object, shape: tuple[int, ...], **inputs: object) -> None:
    """`out` must be a writable array of the grid's shape that shares no memory with the `inputs`."""
    if not isinstance(out, np.ndarray):
        raise TypeError(f"out must be a NumPy array, found {type(out).__name__}")
    check_shape(out, shape, "out")
    if not out.flags.writeable:
        raise InputError("out is read-only")
    if out.size and any(stride == 0 and side > 1 for stride, side in zip(out.strides, shape, strict=True)):
        raise InputError("out is a broadcast array, whose cells share their memory")
    for name, value in inputs.items():
        if isinstance(value, np.ndarray) and np.shares_memory(out, value):
            raise InputError(f"out overlaps {name}")


def direct_target(out: NDArray[Any] | None, shape: tuple[int, ...], dtype: np.dtype[Any]) -> NDArray[Any]:
    """Where a kernel writes: `out` itself if it is plain C-ordered memory of `dtype`, else a new array."""
    if out is not None and out.dtype == dtype and out.flags.c_contiguous and out.flags.aligned:
        return out
    return np.empty(shape, dtype)


def deliver(result: NDArray[Any], out: NDArray[Any] | None, dtype: np.dtype[Any]) -> NDArray[Any]:
    """What a kernel wrote, in `out` or as `dtype`. The caller has checked that the values fit."""
    if out is None:
        return result.astype(dtype, copy=False)
    if result is not out:
        out[...] = result
    return out
