"""Keys of a Zarr store, read and written from ordinary code."""

import asyncio
import os
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

import zarr
from zarr.abc.buffer import Buffer
from zarr.buffer import cpu
from zarr.storage import LocalStore, MemoryStore, StorePath

Result = TypeVar("Result")

_PAUSES = [0.001 * 2**attempt for attempt in range(12)]  # seconds


def get(place: StorePath, key: str) -> bytes | None:
    if type(place.store) is LocalStore:
        try:
            return _in_turn((place.store.root / place.path / key).read_bytes)
        except FileNotFoundError:
            return None
    found = _wait((place / key).get())
    return None if found is None else found.to_bytes()


def put(place: StorePath, key: str, data: bytes) -> None:
    store, target, value = place.store, place / key, cpu.Buffer.from_bytes(data)
    if type(store) is LocalStore and hasattr(store, "set_sync"):  # not in the oldest Zarr that we accept
        _in_turn(lambda: store.set_sync(target.path, value))
    else:
        _in_turn(lambda: _wait(target.set(value)))


def delete(place: StorePath, key: str) -> None:
    _wait((place / key).delete())


def delete_folder(place: StorePath, name: str) -> None:
    _wait((place / name).delete_dir())


def names(place: StorePath) -> list[str]:
    async def listed() -> list[str]:
        return [name async for name in place.store.list_dir(place.path)]

    return _wait(listed())


def _in_turn(access: Callable[[], Result]) -> Result:
    """Windows denies replacing a file that is being read, and reading one that is being replaced."""
    for pause in _PAUSES if os.name == "nt" else ():
        with suppress(PermissionError):
            return access()
        time.sleep(pause)
    return access()


def _wait(work: Coroutine[Any, Any, Result]) -> Result:
    return asyncio.run_coroutine_threadsafe(work, _loop_of_zarr(os.getpid())).result()


@cache
def _loop_of_zarr(_process: int) -> asyncio.AbstractEventLoop:
    """A remote store's connections belong to the loop that first used them, so there must be only Zarr's."""
    loops = []

    class Witness(MemoryStore):
        async def set(self, key: str, value: Buffer, byte_range: object = None) -> None:
            loops.append(asyncio.get_running_loop())

    zarr.create_group(Witness())
    return loops[0]
