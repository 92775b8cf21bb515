"""The replay of each problem's largest inputs: the page's size, its first picture, and a step."""

import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import Page

from benchmarks import replay_inputs as inputs
from benchmarks.browser import MISSING, chromium, find_chromium
from benchmarks.harness import report
from gridwave.contest.problems import find
from gridwave.contest.problems.base import Puzzle
from gridwave.contest.problems.shark.puzzle import LAST_SECOND
from gridwave.contest.problems.tomato.puzzle import Box
from gridwave.contest.replay import write_replay

MOST_MEGABYTES = 5
MOST_DRAW_SECONDS = 2
MOST_STEP_MS = 50

# Rows in view at the dearest zooms, where the most cells have shapes and numbers.
SPANS = (34, 36)

# Reading a pixel back makes the browser finish drawing, which it would otherwise put off.
FINISH = """() => {
  for (const canvas of document.querySelectorAll("main canvas, .timeline canvas")) {
    canvas.getContext("2d").getImageData(0, 0, 1, 1);
  }
}"""

# Steps back and forth by key, at five times spread over the replay. Each counts its best of three tries.
STEPS = f"""async () => {{
  const scrubber = document.getElementById("scrubber");
  const finish = {FINISH};
  const step = async (key) => {{
    finish();
    await new Promise((resume) => requestAnimationFrame(() => setTimeout(resume)));
    const [before, start] = [scrubber.value, performance.now()];
    document.body.dispatchEvent(new KeyboardEvent("keydown", {{ key, bubbles: true }}));
    finish();
    if (scrubber.value === before) throw new Error("the key did not step");
    return performance.now() - start;
  }};
  const times = [];
  for (let part = 1; part <= 5; part++) {{
    scrubber.value = Math.round((scrubber.max * part) / 5);
    scrubber.dispatchEvent(new Event("input"));
    const [back, forth] = [[], []];
    for (let tries = 0; tries < 3; tries++) {{
      back.push(await step("ArrowLeft"));
      forth.push(await step("ArrowRight"));
    }}
    times.push(Math.min(...back), Math.min(...forth));
  }}
  return times;
}}"""


def crowd(scent_life: int) -> tuple[str, str, Puzzle]:
    sea = inputs.sea(64, 400, scent_life)
    swarm = sea.swarm()
    swarm.step(LAST_SECOND)
    survivors = int(swarm.alive.sum())
    assert survivors >= 100
    return "shark", f"400 on 64 x 64, k = {scent_life}, {survivors} alive at second {LAST_SECOND}", sea


def works() -> list[tuple[str, str, Puzzle]]:
    legal: list[tuple[str, str, Puzzle]] = [
        ("tomato", "1000 x 1000, clutter", inputs.box((1000, 1000), 0.35, 5)),
        ("tomato", "1000 x 1000, one corridor", inputs.corridor(1000)),
        ("tomato-3d", "100 x 100 x 100", inputs.box((100,) * 3, 0.5, 5)),
        ("hyper-tomato", "4^6 x 3^5", inputs.box((4,) * 6 + (3,) * 5, 0.5, 5)),
        ("hyper-tomato", "one line of a million", inputs.box((1,) * 10 + (10**6,), 0, 1)),
        ("cheese", "100 x 100", inputs.tray(100, 100)),
        ("maze", "5 x 5 x 5", inputs.maze(5, 5, 0.45)),
        ("shark", "300 on 20 x 20", inputs.sea(20, 300, 1000)),
    ]
    assert not any(puzzle.broken_limit() for _, _, puzzle in legal)
    return [*legal, crowd(400), crowd(1000)]


def selection(puzzle: Puzzle) -> str:
    """The fragment that makes a step dearest: the longest chain traced, or a shark explained."""
    if not isinstance(puzzle, Box):
        return "shark=1"
    days = puzzle.days()
    return "cell=" + ",".join(map(str, np.unravel_index(days.argmax(), days.shape)))


def measure(page: Page, address: str) -> tuple[float, list[float], list[float]]:
    """Seconds until the first picture, and the milliseconds of each step: whole, and at the dearest zoom."""
    page.goto("about:blank")
    start = time.perf_counter()
    page.goto(address)
    page.wait_for_selector(".ready")
    page.evaluate(FINISH)
    drawn = time.perf_counter() - start
    whole: list[float] = page.evaluate(STEPS)
    zoomed: list[list[float]] = []
    for span in SPANS if page.locator("#board").count() else ():
        page.goto(f"{address}&span={span},{span}")
        zoomed.append(page.evaluate(STEPS))
    return drawn, whole, max(zoomed, key=max, default=whole)


def main() -> None:
    if find_chromium() is None:
        print(f"skipped: {MISSING}")
        return
    target = f"{MOST_MEGABYTES} MB, {MOST_DRAW_SECONDS} s, {MOST_STEP_MS} ms"
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        print(f"Chromium {browser.version}, headless, 1440 x 900")
        page = browser.new_page(viewport={"width": 1440, "height": 900}, offline=True)
        for name, size, puzzle in works():
            path = Path(folder, "replay.html")
            start = time.perf_counter()
            write_replay(path, find(name), puzzle, source=size)
            written = time.perf_counter() - start
            megabytes = path.stat().st_size / 1e6
            drawn, steps, zoomed = measure(page, f"{path.as_uri()}#{selection(puzzle)}")
            measured = (
                f"{megabytes:.2f} MB, written in {written:.2f} s, drawn in {drawn:.2f} s, "
                f"a step {statistics.median(steps):.0f} ms and the slowest {max(steps):.0f} ms, "
                f"zoomed in {statistics.median(zoomed):.0f} and {max(zoomed):.0f} ms"
            )
            met = (
                megabytes <= MOST_MEGABYTES
                and drawn <= MOST_DRAW_SECONDS
                and max(steps + zoomed) <= MOST_STEP_MS
            )
            report(f"{name}, {size}", measured, target, met)


if __name__ == "__main__":
    main()
