"""A progress bar for the `progress` argument of a long call."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from threading import Timer

from gridwave.language import _

QUIET_SECONDS = 0.3


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None] | None]:
    """Give a callback that draws on standard error, or None where that is no terminal.

    A call that ends within `QUIET_SECONDS` draws nothing, and does not pay for importing Rich. The bar of one
    that reports nothing pulses.
    """
    if sys.stderr is None or not sys.stderr.isatty():
        yield None
        return
    title, drawers = _(label), list[Callable[[int, int], None]]()

    def report(done: int, total: int) -> None:
        for draw in drawers:
            draw(done, total)

    with ExitStack() as stack:
        timer = Timer(QUIET_SECONDS, lambda: drawers.append(stack.enter_context(_rich_bar(title))))
        timer.start()
        try:
            yield report
        finally:
            timer.cancel()
            timer.join()


@contextmanager
def _rich_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(title), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
