"""Where tasks run: on this machine's threads, or on the workers of a Dask cluster."""

import logging
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from gridwave.blocks import cache
from gridwave.blocks.inputs import Piece, is_dask
from gridwave.errors import InputError, WorkerError, notify, require_extra
from gridwave.grid.options import as_workers

if TYPE_CHECKING:
    from distributed import Client

CONNECT_SECONDS = 10
POLL_SECONDS = 1
BATCH = 8  # the most blocks in one task


class Runner(ABC):
    """Runs a function on batches of blocks, and gives the results as they come."""

    def __init__(self) -> None:
        self._batches: dict[Any, list[int]] = {}  # by future
        self._ended: SimpleQueue[Any] = SimpleQueue()

    def has_room(self) -> bool:
        return len(self._batches) < self._slots()

    def batch(self, waiting: int) -> int:
        """How many blocks to put in one task, while so many are `waiting`."""
        return 1

    def start(self, task: Callable[..., object], calls: dict[int, tuple[Any, ...]]) -> None:
        """Have one thread call `task` with the arguments of each block in turn."""
        future = self._submit(task, list(calls.values()))
        self._batches[future] = list(calls)
        future.add_done_callback(self._ended.put)

    def wait(self) -> list[tuple[int, Any]]:
        """Each block of the next batch to end, with its result."""
        while True:
            with suppress(Empty):
                future = self._ended.get(timeout=POLL_SECONDS)  # Windows sees no Ctrl-C in an endless wait
                break
            self._idle()
        return list(zip(self._batches.pop(future), future.result(), strict=True))

    @abstractmethod
    def close(self) -> None:
        """Start no task that has not started yet."""

    def forget(self, run: bytes) -> None:
        """Free the windows that were kept for a run."""
        cache.forget(run)

    def _idle(self) -> None:  # noqa: B027
        """Called now and then while no task ends."""

    @abstractmethod
    def _slots(self) -> int: ...

    @abstractmethod
    def _submit(self, task: Callable[..., object], calls: list[tuple[Any, ...]]) -> Any: ...  # noqa: ANN401


class Threads(Runner):
    def __init__(self, workers: int | None) -> None:
        super().__init__()
        self._workers = as_workers(workers)
        self._pool = ThreadPoolExecutor(self._workers, "gridwave")

    def _slots(self) -> int:
        return self._workers

    def _submit(self, task: Callable[..., object], calls: list[tuple[Any, ...]]) -> Any:  # noqa: ANN401
        return self._pool.submit(_each, task, calls)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


class Cluster(Runner):
    def __init__(self, client: "Client") -> None:
        from distributed import Client

        if not isinstance(client, Client) or client.asynchronous:
            raise TypeError(f"client must be a synchronous distributed.Client or None, found {client!r}")
        super().__init__()
        self._client: Any = client
        self._threads, self._counted = 0, -float("inf")
        self._is_waiting = False

    def forget(self, run: bytes) -> None:
        with suppress(OSError, RuntimeError):  # the windows of a worker out of reach give way to later ones
            self._client.run(cache.forget, run, on_error="ignore")

    def _idle(self) -> None:
        self._slots()
        if not self._threads and not self._is_waiting:
            notify(f"the cluster at {self._client.scheduler.address} has no worker: waiting for one")
        self._is_waiting = not self._threads

    def batch(self, waiting: int) -> int:
        return min(max(waiting // (2 * self._slots()), 1), BATCH)  # a task costs the scheduler milliseconds

    def _slots(self) -> int:
        if time.monotonic() - self._counted > POLL_SECONDS:  # workers come and go
            self._threads, self._counted = sum(self._client.nthreads().values()), time.monotonic()
        return 2 * max(self._threads, 1)  # one waits, so that no thread idles

    def _submit(self, task: Callable[..., object], calls: list[tuple[Any, ...]]) -> Any:  # noqa: ANN401
        return self._client.submit(_each, task, self._on_workers(calls), key=f"{task.__name__}-{uuid4().hex}")

    def _on_workers(self, value: Any) -> Any:  # noqa: ANN401
        """`value`, with a future in place of each Dask array, so that its cells stay on the workers."""
        if is_dask(value):
            return self._client.compute(value)
        if isinstance(value, Piece):
            return type(value)(*map(self._on_workers, value))
        if type(value) in (list, tuple):
            return type(value)(map(self._on_workers, value))
        return value

    def wait(self) -> list[tuple[int, Any]]:
        from distributed import KilledWorker
        from distributed.comm.core import CommClosedError

        try:
            return super().wait()
        except KilledWorker as error:
            raise WorkerError(
                "one block ended several workers in turn, most likely for lack of memory: "
                "give them more and run again to resume, or start anew with smaller chunks"
            ) from error
        except (CancelledError, CommClosedError) as error:
            raise WorkerError("the cluster is gone or has cancelled a task: run again to resume") from error

    def close(self) -> None:
        for future in self._batches:
            future.release()  # Dask drops a task whose result nobody wants
        self._batches.clear()


def _each(task: Callable[..., object], calls: list[tuple[Any, ...]]) -> list[object]:
    return [task(*arguments) for arguments in calls]


def as_runner(client: "Client | None", workers: int | None) -> Runner:
    if client is None:
        return Threads(workers)
    if workers is not None:
        raise InputError("`workers` counts this machine's threads, and does not go with a cluster")
    return Cluster(client)


@contextmanager
def connect(address: str) -> Iterator["Client"]:
    """A client of the scheduler at `address`, for the command."""
    require_extra("dask", "joining a cluster", "distributed")
    from distributed import Client

    if not address.strip():
        raise InputError("the scheduler's address is empty; it looks like tcp://127.0.0.1:8786")
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise WorkerError(f"no Dask scheduler answers at {address}: {error}") from error
    logging.disable(logging.ERROR)  # Dask would log a traceback for what we report in one line
    try:
        with client:
            yield client
    finally:
        logging.disable(logging.NOTSET)
