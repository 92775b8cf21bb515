"""Exact lengths on a plane: fields beside the fast marching libraries, and routes beside pyastar2d."""

import statistics
from collections.abc import Iterator

import numpy as np
import pyastar2d
from numpy.typing import NDArray
from PIL import Image

from benchmarks.grids import DATA, Cell, Mask, clutter, game_map, maze, summary, with_source
from benchmarks.harness import report, timed
from benchmarks.marching_peers import PEERS
from benchmarks.taut import taut_lengths
from gridwave import Map, shortest_path, travel_time

SQUARE = 1.0, 1.0


def planes() -> Iterator[tuple[str, Mask, Cell, tuple[float, float], bool]]:
    """Each with its spacing, and whether it has few enough corners for the plain visibility graph."""
    yield "open 2000^2", *clutter((2000, 2000), 0), SQUARE, True
    yield "clutter 30%", *clutter((1000, 1000), 0.3), SQUARE, False
    yield "clutter 15%", *clutter((1000, 1000), 0.15), SQUARE, False
    yield "specks 2%", *clutter((1000, 1000), 0.02), SQUARE, False
    if not DATA.exists():
        print("four grids and the routes are skipped, because they need ../shared/data")
        return
    depot = np.array(Image.open(DATA / "robots/depot.pgm")) > 191
    rows = (DATA / "movingai/maze512-32-9.map").read_text().splitlines()[4:]
    yield "game map 768^2", *with_source(game_map()), SQUARE, True
    yield "depot, tall cells", *with_source(depot), (2.5, 1.0), True
    yield "rooms 512^2", *with_source(np.array([[cell == "." for cell in row] for row in rows])), SQUARE, True
    yield "maze 2001x1940", *with_source(maze()), SQUARE, False


def far_cells(times: NDArray[np.float64], source: Cell) -> NDArray[np.intp]:
    """Marching errs most beside the source, where it matters least."""
    cells = np.argwhere(times < np.inf)
    return np.random.default_rng(0).choice(cells[np.linalg.norm(cells - source, axis=1) > 10], 400)


def fields() -> None:
    print("Nanoseconds a cell, then the mean and largest difference from our lengths")
    ratios, errors = [], []
    for name, passable, source, spacing, is_checked in planes():
        ours, times = timed(travel_time, passable, source, spacing=spacing, any_angle=True)
        cells = far_cells(times, source)
        lengths = times[tuple(cells.T)]
        if is_checked:
            errors.append(abs(lengths / taut_lengths(passable, source, cells, spacing) - 1).max())
        row, fastest = [f"gridwave {ours / times.size * 1e9:.1f}"], np.inf
        for peer, solve in PEERS.items():
            seconds, theirs = timed(solve, passable, source, None, spacing)
            error, fastest = abs(theirs[tuple(cells.T)] / lengths - 1), min(fastest, seconds)
            row.append(f"{peer} {seconds / times.size * 1e9:.0f} ({error.mean():.2%}, {error.max():.2%})")
        ratios.append(fastest / ours)
        print(f"{name:18}", *row, f"{ratios[-1]:.1f}x", sep="  ", flush=True)
        if name == "clutter 30%":
            report(f"{name}, over the fastest peer", f"{ratios[-1]:.1f}x", "2x", ratios[-1] >= 2)
    is_met = statistics.geometric_mean(ratios) >= 4 and min(ratios) >= 1.5
    report("fields, over the fastest peer", summary(ratios), "4x, and 1.5x on each", is_met)
    report("largest relative error", f"{max(errors):.0e}", "1e-9", max(errors) <= 1e-9)


def streets(side: int) -> tuple[Mask, Cell]:
    is_street = np.arange(side) % 8 < 3
    return is_street[:, None] | is_street, (0, 0)


def growth() -> None:
    for name, make in {
        "open": lambda side: clutter((side, side), 0),
        "specks 2%": lambda side: clutter((side, side), 0.02),
        "clutter 30%": lambda side: clutter((side, side), 0.3),
        "streets": streets,
    }.items():
        small, large = (timed(travel_time, *make(side), any_angle=True)[0] for side in (1000, 3162))
        report(
            f"{name}, from 10^6 to 10^7 cells", f"{large / small:.1f}x", "15x at most", large <= 15 * small
        )


def short_route() -> None:
    def seconds(side: int) -> float:
        passable, middle = streets(side)[0], side // 16 * 8
        return timed(shortest_path, passable, (middle, middle), (middle + 16, middle + 24), any_angle=True)[0]

    small, large = seconds(100), seconds(8000)
    measured = f"{small * 1e6:.0f} µs on 100^2, {large * 1e6:.0f} µs on 8000^2"
    report("a short route in one call", measured, "2x at most", large <= 2 * small)


def routes() -> None:
    passable = game_map()
    lines = (DATA / "movingai/AcrosstheCape.map.scen").read_text().splitlines()[1:]
    rows = np.array([line.split()[4:] for line in lines], float)
    rows = rows[rows[:, 4] > 0]
    some = rows[np.linspace(0, len(rows) - 1, 100).astype(int), :4].astype(int).tolist()
    pairs = [((y, x), (goal_y, goal_x)) for x, y, goal_x, goal_y in some]

    def lengths(ground: Map) -> list[float]:
        return [ground.route(start, goal).length for start, goal in pairs]

    plain, expected = timed(lengths, Map(passable, any_angle=True))
    preparing, ground = timed(lambda: Map(passable, any_angle=True).prepare())
    prepared, found = timed(lengths, ground)
    if not np.allclose(found, expected, rtol=1e-12, atol=0):
        raise SystemExit("preparing changed a length")
    weights = np.where(passable, np.float32(1), np.float32(np.inf))
    peer, _ = timed(lambda: [pyastar2d.astar_path(weights, *pair, allow_diagonal=True) for pair in pairs])
    each = 1e6 / len(pairs)
    print(
        f"AcrosstheCape, microseconds a route: pyastar2d {peer * each:.0f}, unprepared {plain * each:.0f}, "
        f"prepared {prepared * each:.0f} after {preparing:.2f} s"
    )
    report("prepared routes, over pyastar2d", f"{peer / prepared:.0f}x", "50x", peer >= 50 * prepared)


if __name__ == "__main__":
    fields()
    growth()
    short_route()
    if DATA.exists():
        routes()
