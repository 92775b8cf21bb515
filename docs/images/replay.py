"""Take the screenshots of the replay that the docs show. Run `make screenshots`."""

import io
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np
from PIL import Image
from playwright.sync_api import Browser

from benchmarks import replay_inputs as inputs
from benchmarks.browser import chromium
from gridwave.cli.judging import open_task
from gridwave.contest.counterexample import write_counterexample
from gridwave.contest.judge.check import Settings, check
from gridwave.contest.judge.folders.shelves import WORKBOOK
from gridwave.contest.problems import find
from gridwave.contest.problems.base import Puzzle
from gridwave.contest.replay import write_replay

Scheme = Literal["light", "dark"]


def shots() -> list[tuple[str, Puzzle, str, Scheme]]:
    """Each problem with its puzzle, the fragment to open it at, and a colour scheme."""
    box = inputs.box((3, 1, 1, 2, 1, 1, 2, 1, 2, 4, 4), 0.55, 1, seed=233)
    days = box.days()
    last = ",".join(map(str, np.unravel_index(days.argmax(), days.shape)))
    maze = find("maze")
    return [
        ("hyper-tomato", box, f"t=8&cell={last}", "light"),
        ("cheese", inputs.tray(20, 30, seed=48), "t=2", "light"),
        ("maze", maze.read(maze.example), "t=11", "light"),
        ("shark", inputs.sea(8, 8, 6, seed=154), "t=8&shark=2", "dark"),
    ]


def photograph(browser: Browser, address: str, scheme: Scheme) -> Image.Image:
    page = browser.new_page(
        viewport={"width": 1120, "height": 740}, device_scale_factor=1.5, color_scheme=scheme, offline=True
    )
    page.goto(address)
    page.wait_for_selector(".ready")
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    page.close()
    return picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE)


def counterexample(page: Path) -> None:
    """A rain whose diagonals wrap round the edges, on an input large enough to look at."""
    random = np.random.default_rng(1)
    rows = [(6, 12), *random.integers(0, 9, (6, 6)), *random.integers(1, 9, (12, 2))]
    with open_task("21610") as task:
        case = task.own_case(
            "".join(" ".join(map(str, row)) + "\n" for row in rows).encode(), "rain.txt", print
        )
        source = WORKBOOK / "21610/rejected_diagonals_wrap.py"
        task.shrinking = replace(task.shrinking, moves=[])
        write_counterexample(page, check(task, source, Settings(budget=1), [case]))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        page = Path(folder, "boards.html")
        counterexample(page)
        photograph(browser, page.as_uri(), "light").save(
            Path(__file__).with_name("replay-boards.png"), optimize=True
        )
        for name, puzzle, fragment, scheme in shots():
            page = Path(folder, f"{name}.html")
            write_replay(page, find(name), puzzle, source=f"{name}.txt")
            picture = photograph(browser, f"{page.as_uri()}#{fragment}", scheme)
            picture.save(Path(__file__).with_name(f"replay-{name}.png"), optimize=True)


if __name__ == "__main__":
    main()
