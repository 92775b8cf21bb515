import os
from contextlib import ExitStack
from functools import cache

import pytest
from playwright.sync_api import sync_playwright

from benchmarks.browser import MISSING, find_chromium, launch_chromium, launch_firefox
from gridwave.contest.problems import find
from gridwave.contest.replay import write_replay
from tests.contest.replay.driver import DESKTOP, FIREFOX, Replay, no_complaints

USUAL = {"offline": True, "viewport": DESKTOP, "reduced_motion": "reduce", "has_touch": True}


@pytest.fixture(scope="module")  # Playwright runs an event loop, which must not outlast these tests
def browser():
    """Gives the browser for a light or a dark page. Only Firefox needs one for each."""
    if not FIREFOX and find_chromium() is None:
        if os.environ.get("GRIDWAVE_NO_SKIP"):
            pytest.fail(MISSING)
        pytest.skip(MISSING)
    with sync_playwright() as playwright, ExitStack() as stack:
        if FIREFOX:
            yield cache(lambda dark: stack.enter_context(launch_firefox(playwright, FIREFOX, dark=dark)))
        else:
            chromium = stack.enter_context(launch_chromium(playwright))
            yield lambda dark: chromium


@pytest.fixture(scope="module")
def tab(browser):
    """Most tests share a tab, since a new one costs more than they do."""
    return browser(False).new_page(**USUAL)


@pytest.fixture
def visit(browser, tab):
    """Open a page, offline. Any error, warning or request fails the test.

    Options for the browser get a tab of their own.
    """
    with ExitStack() as stack:

        def visit(path, fragment="", size=DESKTOP, **options):
            dark = options.get("color_scheme") == "dark"
            page = stack.enter_context(browser(dark).new_page(**USUAL | options)) if options else tab
            if page.viewport_size != size:
                page.set_viewport_size(size)
            stack.enter_context(no_complaints(page, path.parent.as_uri()))
            page.goto(f"{path.as_uri()}#{fragment}")
            return Replay(page)

        yield visit


@pytest.fixture
def replay(visit, tmp_path):
    """Write a puzzle's page and open it. With no puzzle, it is the problem's example."""

    def replay(name, puzzle=None, fragment="", mismatch=None, source="test", **options):
        problem, path = find(name), tmp_path / f"{name}.html"
        puzzle = puzzle or problem.read(problem.example)
        write_replay(path, problem, puzzle, source=source, mismatch=mismatch)
        return visit(path, fragment, **options)

    return replay
