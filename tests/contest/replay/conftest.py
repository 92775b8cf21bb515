import os
from contextlib import ExitStack

import pytest

from benchmarks.browser import MISSING, chromium, find_chromium
from gridwave.contest.problems import find
from gridwave.contest.replay import write_replay
from tests.contest.replay.driver import DESKTOP, Replay, no_complaints

USUAL = {"offline": True, "viewport": DESKTOP, "reduced_motion": "reduce"}


@pytest.fixture(scope="module")  # Playwright runs an event loop, which must not outlast these tests
def browser():
    if find_chromium() is None:
        if os.environ.get("GRIDWAVE_NO_SKIP"):
            pytest.fail(MISSING)
        pytest.skip(MISSING)
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def tab(browser):
    """Most tests share a tab, since a new one costs more than they do."""
    return browser.new_page(**USUAL)


@pytest.fixture
def replay(browser, tab, tmp_path):
    """Write a puzzle's page and open it, offline. Any error, warning or request fails the test.

    With no puzzle, it is the problem's example. Options for the browser get a tab of their own.
    """
    with ExitStack() as stack:

        def replay(name, puzzle=None, fragment="", mismatch=None, source="test", **options):
            problem, path = find(name), tmp_path / f"{name}.html"
            puzzle = puzzle or problem.read(problem.example)
            write_replay(path, problem, puzzle, source=source, mismatch=mismatch)
            page = stack.enter_context(browser.new_page(**USUAL | options)) if options else tab
            stack.enter_context(no_complaints(page, path.as_uri()))
            page.goto(f"{path.as_uri()}#{fragment}")
            return Replay(page)

        yield replay
