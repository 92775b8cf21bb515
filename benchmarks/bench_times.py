"""travel_time and shortest_path beside the peers, in one run, on the 2-D and 3-D grids.

Usage: python -m benchmarks.bench_times [lengths] [costs] [paths] [hard] [extras]
  lengths  travel_time(): all neighbours, Euclidean step lengths
  costs    travel_time() with a smooth cost from 1 to 10, all neighbours
  paths    shortest_path() to a cell farther than three quarters of the others, all neighbours, no cost
  hard     costs from 1e-9 to 1e9 in 3-D, and routes over a raster that is 60% zeros, beside dijkstra3d
  extras   what labels and slopes add to a field, and a short query on a large map and a small one
The first three take several minutes, nearly all of it the peers'. Results are compared too, wherever a peer
measures the same thing.
"""

import statistics
import sys
from collections.abc import Callable
from functools import partial

import dijkstra3d
import numpy as np
from bioimage_cpp.distance import dijkstra_distance_field, dijkstra_path
from numpy.typing import NDArray
from scipy import ndimage
from skimage.graph import MCP_Geometric

import gridwave
from benchmarks.grids import Cell, Mask, grids, same, summary
from benchmarks.harness import in_turns, report, timed

Timings = tuple[dict[str, float], dict[str, float]]  # seconds: ours, and the peers'


def our_field(
    passable: Mask, source: Cell, **options: object
) -> tuple[dict[str, float], NDArray[np.float64]]:
    options["connectivity"] = passable.ndim
    alone, _ = timed(gridwave.travel_time, passable, source, workers=1, **options)
    seconds, field = timed(gridwave.travel_time, passable, source, **options)
    return {"gridwave": seconds, "(one worker)": alone}, field


def lengths(passable: Mask, source: Cell) -> Timings:
    ours, field = our_field(passable, source)
    calls = {
        "dijkstra3d": lambda: dijkstra3d.euclidean_distance_field(passable.T, source[::-1]).T,
        "bioimage-cpp": lambda: dijkstra_distance_field(passable, source, number_of_threads=0),
        "scikit-image": lambda: MCP_Geometric(np.where(passable, 1.0, np.inf)).find_costs([source])[0],
    }
    peers = {}
    for peer, call in calls.items():
        peers[peer], theirs = timed(call)
        if not same(field, theirs):
            sys.exit(f"the field differs from that of {peer}")
    return ours, peers


def smooth_cost(shape: tuple[int, ...]) -> NDArray[np.float64]:
    noise = ndimage.uniform_filter(np.random.default_rng(0).random(shape), 9)
    return 1 + 9 * (noise - noise.min()) / np.ptp(noise)


def costs(passable: Mask, source: Cell) -> Timings:
    """Only scikit-image shares our cost of a step. The others charge the cell entered, and are only timed."""
    cost = smooth_cost(passable.shape)
    walled = np.where(passable, cost, np.inf)
    ours, field = our_field(passable, source, cost=cost)
    scikit, theirs = timed(lambda: MCP_Geometric(walled).find_costs([source])[0])
    if not same(field, theirs):
        sys.exit("the field differs from that of scikit-image")
    options = {"costs": cost, "cost_mode": "node_times_physical", "number_of_threads": 0}
    return ours, {
        "dijkstra3d": timed(dijkstra3d.distance_field, walled.astype(np.float32).T, source[::-1])[0],
        "bioimage-cpp": timed(dijkstra_distance_field, passable, source, **options)[0],
        "scikit-image": scikit,
    }


def paths(passable: Mask, source: Cell) -> Timings:
    field = dijkstra_distance_field(passable, source)
    far = np.quantile(field[np.isfinite(field)], 0.75, method="lower")
    goal = tuple(np.argwhere(field == far)[0].tolist())
    seconds, route = timed(gridwave.shortest_path, passable, source, goal, connectivity=passable.ndim)
    if not np.isclose(route.length, far):
        sys.exit("the length differs from that of bioimage-cpp")
    neighbours = 3**passable.ndim - 1
    return {"gridwave": seconds}, {
        "dijkstra3d": timed(
            dijkstra3d.binary_dijkstra, passable.T, source[::-1], goal[::-1], connectivity=neighbours
        )[0],
        "bioimage-cpp": timed(dijkstra_path, passable, source, goal, number_of_threads=0)[0],
    }


# Each comparison: what it times, how, and the least speed-ups in the geometric mean and on any grid.
COMPARISONS: dict[str, tuple[str, Callable[[Mask, Cell], Timings], int, int]] = {
    "lengths": ("travel_time, lengths", lengths, 20, 1),
    "costs": ("travel_time, costs", costs, 15, 1),
    "paths": ("shortest_path", paths, 3, 0),
}


def compare(comparison: str) -> None:
    work, measure, mean, least = COMPARISONS[comparison]
    print(f"{work}, in milliseconds")
    ratios = []
    for name, passable, source in grids():
        if passable.ndim <= 3:
            ours, peers = measure(passable, source)
            ratios.append(min(peers.values()) / ours["gridwave"])
            row = (f"{who} {seconds * 1e3:.2f}" for who, seconds in (ours | peers).items())
            print(f"{name:16}", *row, f"{ratios[-1]:.1f}x", sep="  ", flush=True)
    target = f"at least {mean}x" + (f", and on no grid below {least}x" if least else "")
    met = statistics.geometric_mean(ratios) >= mean and min(ratios) >= least
    report(f"{work}, over the fastest library", summary(ratios), target, met)


def race(work: str, ours: Callable[[], object], other: Callable[[], object], most: float) -> None:
    seconds, base = in_turns(ours, other)
    measured = f"{seconds * 1e3:.4g} ms against {base * 1e3:.4g}, {seconds / base:.2f}x the time"
    report(work, measured, f"at most {most}x", seconds <= most * base)


def hard() -> None:
    """dijkstra3d charges the cell entered, so it is only timed."""
    rng = np.random.default_rng(0)
    wild = 10 ** rng.uniform(-9, 9, (100,) * 3)
    ours = partial(gridwave.travel_time, wild > 0, (0, 0, 0), cost=wild, connectivity=3)
    theirs = partial(dijkstra3d.distance_field, wild.astype(np.float32).T, (0, 0, 0))
    race("costs from 1e-9 to 1e9 on 100^3, beside dijkstra3d", ours, theirs, 1)

    cost = rng.uniform(1, 10, (1000, 1000)) * (rng.random((1000, 1000)) > 0.6)
    passable, single, pairs = cost >= 0, cost.astype(np.float32).T, rng.integers(0, 1000, (10, 2, 2))

    def routes(connectivity: int) -> object:
        return [gridwave.shortest_path(passable, *at, cost=cost, connectivity=connectivity) for at in pairs]

    def their_routes(neighbours: int) -> object:
        return [dijkstra3d.dijkstra(single, *at[:, ::-1], connectivity=neighbours) for at in pairs]

    for connectivity, neighbours in ((1, 4), (2, 8)):
        work = f"10 routes over 60% zeros, {neighbours} neighbours, beside dijkstra3d"
        race(work, partial(routes, connectivity), partial(their_routes, neighbours), 1)


def extras() -> None:
    def labels(ground: gridwave.Map, seeds: NDArray[np.int64]) -> object:
        return ground.spread(seeds).labels

    rng = np.random.default_rng(0)
    for shape in ((120,) * 3, (1500, 1500)):
        cost, seeds = smooth_cost(shape), rng.integers(0, shape, (100, len(shape)))
        for name, layer in (("no cost", None), ("a cost", cost)):
            options = {"passable": cost > 0, "cost": layer, "connectivity": len(shape)}
            labelled = partial(labels, gridwave.Map(**options), seeds)
            plain = partial(gridwave.travel_time, sources=seeds, **options)
            race(f"100 labels on {shape} with {name}, beside times alone", labelled, plain, 1.5)

    def walk(**layer: NDArray[np.float64]) -> gridwave.Field:
        return gridwave.Map(cost > 0, spacing=30, connectivity=2, **layer).spread((0, 0))

    hills = ndimage.gaussian_filter(cost, 10)
    hills *= 30 * 0.15 / np.diff(hills).std()
    race("slopes, beside a cost", partial(walk, elevation=hills), partial(walk, cost=cost), 2)

    maps = [gridwave.Map(part > 0, cost=part, connectivity=2) for part in (cost, cost[:100, :100])]
    large, small = (partial(ground.route, (50, 50), (55, 60)) for ground in maps)
    race("ten steps with a cost on 1500^2, beside 100^2", large, small, 1.5)


def main() -> None:
    parts = {name: partial(compare, name) for name in COMPARISONS} | {"hard": hard, "extras": extras}
    for name in sys.argv[1:] or parts:
        parts[name]()


if __name__ == "__main__":
    main()
