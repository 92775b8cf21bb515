"""Many queries on one prepared Map, beside pyastar2d and beside the same Map unprepared."""

import math
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pyastar2d
from numpy.typing import NDArray
from scipy import ndimage

import gridwave
from benchmarks.grids import DATA, Mask, clutter, maze, sandstone
from benchmarks.harness import report, timed
from gridwave import Map

Cells = NDArray[np.int64]
Case = tuple[Mask, dict[str, Any]]

GAME_RULE: dict[str, Any] = {"connectivity": 2, "cut_corners": False}
RULES: dict[str, dict[str, Any]] = {
    "4 neighbours": {},
    "8, no cutting": GAME_RULE,
    "8, unequal sides": {"connectivity": 2, "spacing": (1, 1.7)},
}


def read(name: str) -> Mask:
    return np.asarray(gridwave.read(DATA / name).values, bool)


def cape() -> Mask:
    return read("movingai/AcrosstheCape.map")


def smooth_cost(passable: Mask) -> Case:
    noise = ndimage.uniform_filter(np.random.default_rng(0).random(passable.shape), 9)
    return passable, {"cost": 1 + 9 * (noise - noise.min()) / np.ptp(noise), "connectivity": passable.ndim}


def hills() -> Case:
    heights, geometry = gridwave.read(DATA / "terrain/jacksboro.tif")
    return np.ones(heights.shape, bool), {"elevation": heights, "geometry": geometry, "connectivity": 2}


PLANES: dict[str, Callable[[], Mask]] = {
    "warehouse": lambda: read("robots/warehouse.yaml"),
    "thin maze": maze,
    "clutter 30%": lambda: clutter((400, 400), 0.3)[0],
    "specks 2%": lambda: clutter((400, 400), 0.02)[0],
}
TERRAINS: dict[str, Callable[[], Case]] = {
    "game map with costs": lambda: smooth_cost(cape()),
    "open 512^2 with costs": lambda: smooth_cost(np.ones((512, 512), bool)),
    "slopes in longitude and latitude": hills,
    "clutter 80^3 with costs": lambda: smooth_cost(clutter((80,) * 3, 0.2)[0]),
    "sandstone 150^3": lambda: (sandstone()[:150, :150, :150], {"connectivity": 3}),
    "clutter 80^3": lambda: (clutter((80,) * 3, 0.4)[0], {"connectivity": 3}),
}


def joined_pairs(passable: Mask, count: int, within: int | None = None) -> tuple[Cells, Cells]:
    """Random cells of the largest region, each pair at most so far apart on any axis."""
    regions = ndimage.label(passable)[0]
    largest = regions == np.bincount(regions.ravel())[1:].argmax() + 1
    rng = np.random.default_rng(1)
    starts, goals = rng.choice(np.argwhere(largest), (2, 20 * count))
    if within is not None:
        goals = np.clip(
            starts + rng.integers(-within, within + 1, starts.shape), 0, np.subtract(largest.shape, 1)
        )
    kept = np.flatnonzero(largest[tuple(goals.T)])[:count]
    return starts[kept], goals[kept]


def time_routes(ground: Map, starts: Cells, goals: Cells) -> tuple[float, list[float]]:
    """The seconds for one, and the lengths."""
    pairs = [(tuple(start), tuple(goal)) for start, goal in zip(starts.tolist(), goals.tolist(), strict=True)]
    seconds, routes = timed(lambda: [ground.route(*pair) for pair in pairs])
    return seconds / len(pairs), [math.inf if route is None else route.length for route in routes]


def beside_pyastar2d(name: str, route_target: int, lengths_target: int) -> None:
    passable = read(f"movingai/{name}.map")
    rows = np.loadtxt(DATA / f"movingai/{name}.map.scen", skiprows=1, usecols=(5, 4, 7, 6, 8))
    rows = rows[rows[:, 4] > 0]
    starts, goals, published = rows[:, :2].astype(int), rows[:, 2:4].astype(int), rows[:, 4]
    some = np.linspace(0, len(rows) - 1, 100).astype(int)
    preparing, ground = timed(lambda: Map(passable, **GAME_RULE).prepare())
    one, walked = time_routes(ground, starts[some], goals[some])
    batch, lengths = timed(ground.lengths, starts, goals, workers=1)
    assert np.allclose(lengths, published, rtol=1e-5)
    assert np.allclose(walked, published[some], rtol=1e-5)

    weights = np.where(
        passable, np.float32(1), np.float32(np.inf)
    )  # its diagonals cost 1, so it is only timed
    peer, _ = timed(lambda: [pyastar2d.astar_path(weights, starts[k], goals[k], True) for k in some])
    report(f"{name}, preparing", f"{preparing:.2f} s", "1 s", preparing <= 1)
    for work, seconds, target in (
        ("route", one, route_target),
        ("lengths", batch / len(rows), lengths_target),
    ):
        ratio = peer / len(some) / seconds
        report(
            f"{name}, {work}",
            f"{seconds * 1e6:.1f} µs, {ratio:,.0f}x pyastar2d",
            f"{target:,}x",
            ratio >= target,
        )
    print(f"       {name}, lengths on all cores: {batch / timed(ground.lengths, starts, goals)[0]:.1f}x one")


def beside_unprepared(name: str, case: Case, target: int, ends: tuple[Cells, Cells]) -> None:
    ground = Map(case[0], **case[1])
    plain, expected = time_routes(ground, *ends)
    began = time.perf_counter()
    ground.prepare()
    preparing = time.perf_counter() - began
    quick, found = time_routes(ground, *ends)
    assert np.allclose(found, expected, rtol=1e-12)
    measured = f"{quick * 1e6:,.0f} µs, {plain / quick:,.1f}x unprepared, after {preparing:.1f} s"
    report(name, measured, f"{target}x", plain / quick >= target)


def voxels() -> None:
    rows = np.loadtxt(DATA / "movingai/Simple.3dmap.3dscen", skiprows=2)[::50]
    case = read("movingai/Simple.3dmap"), {"connectivity": 3, "cut_corners": False}
    beside_unprepared("Simple.3dmap", case, 5, (rows[:, :3].astype(int), rows[:, 3:6].astype(int)))


def growth() -> None:
    def seconds(passable: Mask) -> float:
        return timed(lambda: Map(passable, **GAME_RULE).prepare())[0]

    small, large = seconds(cape()), seconds(np.tile(cape(), (2, 5)))
    report("preparing 10 game maps as one", f"{large / small:.1f}x one", "15x", large <= 15 * small)


def short_and_hopeless() -> None:
    """The same queries in the corner of a small map and of a large one, each cut in two by a wall."""
    cost = smooth_cost(np.ones((1000, 1000), bool))[1]["cost"]
    cost[50] = math.inf
    ends = joined_pairs(np.ones((50, 50), bool), 200, within=10)
    seconds = []
    for side in (100, 1000):
        ground = Map(np.ones((side, side), bool), cost=cost[:side, :side], connectivity=2).prepare()
        seconds.append(time_routes(ground, *ends)[0])
    small, large = seconds
    report(
        "ten steps with costs on 1000^2",
        f"{large * 1e6:.0f} µs, {large / small:.1f}x 100^2",
        "2x",
        large <= 2 * small,
    )
    hopeless, _ = time_routes(ground, ends[0] + 500, ends[1])
    report("a goal that cannot be reached", f"{hopeless * 1e6:.1f} µs", "a short query", hopeless <= large)


def planes() -> Iterator[tuple[str, Case]]:
    for name, make in PLANES.items():
        passable = make()
        for rule, options in RULES.items():
            yield f"{name}, {rule}", (passable, options)


def main() -> None:
    if not DATA.exists():
        print("skipped, because it needs ../shared/data")
        return
    beside_pyastar2d("AcrosstheCape", 250, 1000)
    beside_pyastar2d("maze512-32-9", 700, 3000)
    growth()
    for name, case in planes():
        beside_unprepared(name, case, 1, joined_pairs(case[0], 10))
    for name, make in TERRAINS.items():
        case = make()
        beside_unprepared(name, case, 5, joined_pairs(case[0], 40))
    voxels()
    short_and_hopeless()


if __name__ == "__main__":
    main()
