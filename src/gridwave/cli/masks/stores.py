"""Where the command keeps its blocks: in a Zarr output, or else in a draft that goes when the run is done."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

from gridwave.errors import InputError, MissingExtraError, require_extra
from gridwave.formats.metadata import FIELD_RECORD, RECORD, has_record
from gridwave.formats.saving import is_plain_zarr
from gridwave.formats.table import is_zarr

_PREFIX = "gridwave-blocks-"


def store_among(outputs: Sequence[Path]) -> Path | None:
    """The output that blocks write themselves. A field that is there is resumed, whatever its name."""
    stores = [path for path in outputs if is_plain_zarr(path) or (is_zarr(path) and _holds_a_field(path))]
    if len(stores) > 1:
        raise InputError("give at most one Zarr output that is a plain array")
    if stores and not stores[0].parent.is_dir():
        raise InputError(f"{stores[0]}: cannot write: there is no folder {stores[0].parent}")
    if stores and has_record(stores[0], RECORD) and not has_record(stores[0], FIELD_RECORD):
        raise InputError(
            f"{stores[0]} holds a grid that was written from memory, which blocks cannot resume; "
            "it is left untouched: choose another output, or delete it"
        )
    return stores[0] if stores else None


@contextmanager
def draft_store(outputs: Sequence[Path]) -> Iterator[Path]:
    """Beside the first output, where it stays until `clear_draft`, so that the same command can resume."""
    if outputs:
        yield draft_of(outputs)
        return
    import locket  # type: ignore[import-untyped]

    for lock in Path(gettempdir()).glob(f"{_PREFIX}*/lock"):
        with suppress(OSError, locket.LockError):
            with locket.lock_file(lock, timeout=0):  # its run was killed
                pass
            shutil.rmtree(lock.parent)
    with TemporaryDirectory(prefix=_PREFIX) as folder, locket.lock_file(Path(folder, "lock")):
        yield Path(folder, "field.zarr")


def clear_draft(outputs: Sequence[Path]) -> None:
    """Whichever run left it, unless another is writing it now."""
    if outputs and draft_of(outputs).exists():
        with suppress(InputError, MissingExtraError):
            from gridwave.blocks.output import Output

            Output(draft_of(outputs)).remove()


def draft_of(outputs: Sequence[Path]) -> Path:
    return outputs[0].with_name(f"{outputs[0].name}.unfinished.zarr")


def _holds_a_field(path: Path) -> bool:
    require_extra("dask", "working in blocks", "dask", "zarr")
    from gridwave.blocks.output import Output

    try:
        return Output(path).find() is not None
    except InputError:
        return False
