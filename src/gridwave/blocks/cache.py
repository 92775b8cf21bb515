"""The windows that this process solved last. A visit that finds its window pays only for what changes."""

from collections import OrderedDict
from threading import Lock

from gridwave.blocks.window import Window

MAX_BYTES = 300 << 20

_windows: OrderedDict[tuple[bytes, int], tuple[int, Window]] = OrderedDict()  # by run and block
_lock = Lock()
_bytes = 0


def keep(run: bytes, block: int, rim_digest: int, window: Window) -> None:
    global _bytes
    with _lock:
        _drop((run, block))
        _windows[run, block] = rim_digest, window
        _bytes += window.nbytes
        while _bytes > MAX_BYTES:
            _drop(next(iter(_windows)))


def take(run: bytes, block: int, rim_digest: int) -> Window | None:
    """The block's window, unless it has another rim: a worker may have missed a visit, or lost its report."""
    with _lock:
        kept_digest, window = _drop((run, block))
    return window if kept_digest == rim_digest else None


def forget(run: bytes) -> None:
    with _lock:
        for key in [key for key in _windows if key[0] == run]:
            _drop(key)


def _drop(key: tuple[bytes, int]) -> tuple[int, Window | None]:
    global _bytes
    rim_digest, window = _windows.pop(key, (0, None))
    _bytes -= window.nbytes if window else 0
    return rim_digest, window
