"""`distance` and `nearest` beside the libraries and a compiled queue. Every field is compared."""

import statistics
import sys
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy import ndimage

import gridwave
from benchmarks.grids import DATA, Cell, Mask, grids, same, sandstone, summary, with_source
from benchmarks.harness import in_turns, report, timed
from benchmarks.step_peers import libraries, numba_queue


def compare_on(name: str, passable: Mask, source: Cell) -> tuple[float, float]:
    """Print one row, and return the speed-ups over the fastest library and over the queue."""
    ours, field = timed(gridwave.distance, passable, source)
    alone, _ = timed(gridwave.distance, passable, source, workers=1)
    numba_queue(np.ones((1,) * passable.ndim, bool), (0,) * passable.ndim)  # compile first
    times = {}
    for peer, call in {**libraries(passable.ndim), "queue": numba_queue}.items():
        times[peer], theirs = timed(call, passable, source)
        if not same(field, theirs):
            sys.exit(f"{name}: the field differs from that of {peer}")
    floor, _ = timed(passable.astype, field.dtype)  # read the mask, write the field
    row = {"gridwave": ours, "one-thread": alone, **times, "floor": floor}
    print(
        f"{name:16}",
        *(f"{who} {t / passable.size * 1e9:.1f}" for who, t in row.items()),
        sep="  ",
        flush=True,
    )
    queue = times.pop("queue")
    return min(times.values()) / ours, queue / ours


def against_the_peers() -> None:
    library, queue = map(list, zip(*(compare_on(*grid) for grid in grids()), strict=True))
    report(
        "distance over the fastest library", summary(library), "20x", statistics.geometric_mean(library) >= 20
    )
    fast_enough = statistics.geometric_mean(queue) >= 5 and min(queue) >= 1.3
    report("distance over the compiled queue", summary(queue), "5x, and never below 1.3x", fast_enough)


def resident_bytes(key: str) -> int:
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) * 1024 for line in lines if line.startswith(key))


def in_memory() -> None:
    if sys.platform != "linux" or not DATA.is_dir():
        print("memory on the sandstone: skipped, because it needs Linux and ../shared/data")
        return
    passable, source = with_source(sandstone())
    gridwave.distance([1], [0])
    Path("/proc/self/clear_refs").write_text("5")  # start this process's peak afresh
    before = resident_bytes("VmRSS")
    field = gridwave.distance(passable, source)
    extra = (resident_bytes("VmHWM") - before - field.nbytes) / passable.size
    report(
        "memory beyond the sandstone's mask and field", f"{extra:.2f} bytes a cell", "at most 1", extra <= 1
    )


def on_a_tiny_grid() -> None:
    passable = np.random.default_rng(0).random((10, 10)) < 0.8
    passable[0, 0] = True
    ours, label = (
        min(timeit.repeat(call, number=1000, repeat=15)) * 1e3
        for call in (lambda: gridwave.distance(passable, (0, 0)), lambda: ndimage.label(passable))
    )
    measured = f"{ours:.1f} us, {ours / label:.2f}x the time of scipy.ndimage.label"
    report("distance on 10x10", measured, "at most 3x", ours <= 3 * label)


def open_square(side: int) -> Mask:
    return np.ones((side, side), bool)


def cluttered_square(side: int) -> Mask:
    passable = np.random.default_rng(0).integers(10, size=(side, side), dtype=np.uint8) >= 3
    passable[:8, :8] = True
    return passable


def spiral(side: int) -> Mask:
    """One corridor that winds from the first cell to the middle."""
    passable = np.zeros((side, side), bool)
    for low in range(0, side // 2 - 2, 2):
        high = side - 1 - low
        passable[low, max(low - 2, 0) : high + 1] = passable[high, low : high + 1] = True
        passable[low : high + 1, high] = passable[low + 2 : high + 1, low] = True
    return passable


def in_a_corridor() -> None:
    """The worst case for tiles: the wave's front is one cell."""
    passable = spiral(2000)
    ours, queue = in_turns(lambda: gridwave.distance(passable, (0, 0)), lambda: numba_queue(passable, (0, 0)))
    print(f"       distance in one thin corridor: {queue / ours:.1f}x the compiled queue")


def nanoseconds(make: Callable[[int], Mask], side: int) -> float:
    passable = make(side)
    field = gridwave.distance(passable, (0, 0))
    if (field >= 0).sum() < 0.9 * passable.sum():
        sys.exit(f"the wave does not fill {make.__name__}")
    del field
    return min(timeit.repeat(lambda: gridwave.distance(passable, (0, 0)), number=1, repeat=7)) * 1e9


def at_ten_times_the_size() -> None:
    for make in (open_square, cluttered_square, spiral):
        small, large = (nanoseconds(make, side) for side in (3162, 10_000))
        measured = f"{large / small:.1f}x the time ({small / 1e7:.1f} and {large / 1e8:.1f} ns a cell)"
        report(f"10^8 cells against 10^7, {make.__name__}", measured, "at most 15x", large <= 15 * small)


def with_labels(shape: tuple[int, ...], count: int) -> tuple[float, float]:
    """The seconds of `nearest` and of SciPy's transform, on open ground with so many distinct labels."""
    passable, labels = np.ones(shape, bool), np.zeros(shape, np.int32)
    seeds = np.random.default_rng(0).choice(labels.size, count, replace=False)
    labels.flat[seeds] = np.arange(1, count + 1)
    ours, field = timed(gridwave.nearest, passable, labels)
    theirs, (steps, _) = timed(ndimage.distance_transform_cdt, labels == 0, "taxicab", return_indices=True)
    # SciPy breaks ties in its own way, so compare how far the chosen seeds are.
    chosen = np.unravel_index(seeds[field - 1], shape)
    if (sum(abs(a - b) for a, b in zip(chosen, np.indices(shape, sparse=True), strict=True)) != steps).any():
        sys.exit(f"{count} labels on {shape}: some cell's seed is not its nearest")
    return ours, theirs


def with_a_million_labels() -> None:
    seconds = {}
    for shape in (1415, 1415), (3162, 3162), (215, 215, 215):
        seconds[shape], theirs = with_labels(shape, 10**6)
        ratio = theirs / seconds[shape]
        work = f"nearest with 10^6 labels on {'x'.join(map(str, shape))} over distance_transform_cdt"
        report(work, f"{ratio:.1f}x ({seconds[shape] * 1e3:.0f} ms)", "1x", ratio >= 1)
    growth = seconds[3162, 3162] / with_labels((1000, 1000), 10**5)[0]
    work = "nearest, 10^7 cells and 10^6 labels against a tenth of each"
    report(work, f"{growth:.1f}x the time", "at most 15x", growth <= 15)


if __name__ == "__main__":
    in_memory()  # first, while no freed memory lies about for the call to reuse
    against_the_peers()
    in_a_corridor()
    with_a_million_labels()
    on_a_tiny_grid()
    at_ten_times_the_size()
