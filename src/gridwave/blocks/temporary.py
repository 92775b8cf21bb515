"""Where blocks are kept if no store is asked for."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

import locket  # type: ignore[import-untyped]

_PREFIX = "gridwave-blocks-"


@contextmanager
def temporary_store() -> Iterator[Path]:
    """Also remove those of runs that were killed, whose locks are free."""
    for lock in Path(gettempdir()).glob(f"{_PREFIX}*/lock"):
        with suppress(OSError, locket.LockError):
            with locket.lock_file(lock, timeout=0):
                pass
            shutil.rmtree(lock.parent)
    with TemporaryDirectory(prefix=_PREFIX) as folder, locket.lock_file(Path(folder, "lock")):
        yield Path(folder, "field.zarr")
