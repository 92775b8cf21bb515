"""The windows that this process solved last. A visit that finds its window pays only for what changes.

A wide wave returns to a block about once, and mostly too late for any cache, so its shelf is small enough to
be full on a modest grid. A thin wave may cross the same few blocks thousands of times, and has its own.
"""

from collections import OrderedDict
from threading import Lock

from gridwave.blocks.window import Window

MAX_BYTES = 48 << 20
MAX_THIN_BYTES = 256 << 20


class _Shelf:
    """Windows by run and block, each with its rim's digest and its bytes, the least recently used first."""

    def __init__(self) -> None:
        self.windows: OrderedDict[tuple[bytes, int], tuple[Window, int, int]] = OrderedDict()
        self.bytes = 0

    def add(self, key: tuple[bytes, int], window: Window, rim_digest: int, most: int) -> None:
        self.windows[key] = window, rim_digest, (size := window.nbytes)
        self.bytes += size
        while self.bytes > most:
            self.pop(next(iter(self.windows)))

    def pop(self, key: tuple[bytes, int]) -> tuple[Window, int]:
        window, rim_digest, size = self.windows.pop(key)
        self.bytes -= size
        return window, rim_digest


_wide, _thin = _Shelf(), _Shelf()
_lock = Lock()


def keep(run: bytes, block: int, rim_digest: int, window: Window, is_thin: bool) -> None:
    shelf, most = (_thin, MAX_THIN_BYTES) if is_thin else (_wide, MAX_BYTES)
    with _lock:
        _pop((run, block))
        shelf.add((run, block), window, rim_digest, most)


def take(run: bytes, block: int, rim_digest: int) -> Window | None:
    """The block's window, unless it has another rim: a worker may have missed a visit, or lost its report."""
    with _lock:
        window, kept_digest = _pop((run, block))
    return window if kept_digest == rim_digest else None


def forget(run: bytes) -> None:
    with _lock:
        for key in [*_wide.windows, *_thin.windows]:
            if key[0] == run:
                _pop(key)


def _pop(key: tuple[bytes, int]) -> tuple[Window | None, int]:
    return next((shelf.pop(key) for shelf in (_wide, _thin) if key in shelf.windows), (None, 0))
