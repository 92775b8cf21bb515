"""The browsers that the replay's tests, benchmark and screenshots drive."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Playwright, sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
MAC_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
MISSING = "there is no Chromium on PATH: install one, or name it in GRIDWAVE_CHROMIUM"

# The browser itself must not reach for the network either.
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
]


def find_chromium() -> Path | None:
    setting = os.environ.get("GRIDWAVE_CHROMIUM")
    if setting:
        return Path(shutil.which(setting) or setting)  # a wrong setting fails at launch, and does not skip
    return next((Path(found) for name in (*NAMES, MAC_CHROME) if (found := shutil.which(name))), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright, launch_chromium(playwright) as browser:
        yield browser


def launch_chromium(playwright: Playwright) -> Browser:
    program = find_chromium()
    if program is None:
        raise FileNotFoundError(MISSING)
    return playwright.chromium.launch(executable_path=program, args=FLAGS)


def launch_firefox(playwright: Playwright, program: str, *, dark: bool) -> Browser:
    """An ordinary Firefox, through WebDriver BiDi. That cannot set a page's media, so preferences do."""
    return playwright.firefox.launch(
        channel="moz-firefox",
        executable_path=shutil.which(program) or program,
        firefox_user_prefs={
            "layout.css.prefers-color-scheme.content-override": 0 if dark else 1,
            "ui.prefersReducedMotion": 1,
        },
    )
