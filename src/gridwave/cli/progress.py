"""A progress bar for the `progress` argument of a long call."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from gridwave.language import _

QUIET_SECONDS = 0.3


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None] | None]:
    """Give a callback that draws on standard error, or None where that is no terminal.

    A call that ends within `QUIET_SECONDS` draws nothing, and does not pay for importing Rich.
    """
    if sys.stderr is None or not sys.stderr.isatty():
        yield None
        return
    start = time.monotonic()
    draw: Callable[[int, int], None] | None = None

    def report(done: int, total: int) -> None:
        nonlocal draw
        if draw is None and time.monotonic() - start > QUIET_SECONDS:
            draw = stack.enter_context(_rich_bar(label))
        if draw is not None:
            draw(done, total)

    with ExitStack() as stack:
        yield report


@contextmanager
def _rich_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(_(label)))
        yield lambda done, total: bar.update(task, completed=done, total=total)
