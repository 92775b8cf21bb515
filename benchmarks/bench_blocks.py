"""Blocks: peak memory, the price of going from store to store, a winding way, and a second worker.

Name parts to run only those: python -m benchmarks.bench_blocks memory store serpentine workers continent
"""

from __future__ import annotations  # zarr.Array takes no type argument in the oldest Zarr that we accept

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import zarr
from numpy.typing import NDArray
from zarr.codecs import ZstdCodec

import gridwave
from benchmarks.grids import GRIDS
from benchmarks.harness import report
from gridwave.blocks.layout import Layout, Reach, choose_chunks
from gridwave.blocks.solver import Outcome

CHUNKS = (128,) * 3
ROUNDS = 3
EXAMPLES = Path(__file__).resolve().parents[1] / "examples"


def porous(path: Path, side: int) -> zarr.Array[Any]:
    """A cube of grains of 4^3 cells, of which 40% are open, written without ever being whole in memory."""
    rng = np.random.default_rng(0)
    volume = zarr.create_array(path, shape=(side,) * 3, chunks=CHUNKS, dtype=bool)
    layout = Layout(volume.shape, CHUNKS, Reach(1, 1, (False,) * 3))
    for box in map(layout.box, range(layout.blocks)):
        grains = rng.random([(part.stop - part.start) // 4 for part in box]) < 0.4
        volume[box] = grains.repeat(4, 2).repeat(4, 1).repeat(4, 0)
    return volume


def afresh(out: Path, call: Callable[[], Any]) -> tuple[float, Any]:
    shutil.rmtree(out, ignore_errors=True)
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result


def best(out: Path, *calls: Callable[[], Any]) -> list[tuple[float, Any]]:
    """The best run of each call. They take turns, so that a slow spell of the machine hits them alike."""
    rounds = [[afresh(out, call) for call in calls] for _ in range(ROUNDS)]
    return [min(runs, key=lambda run: run[0]) for runs in zip(*rounds, strict=True)]


def solve(ground: gridwave.Map, sources: object, out: Path, **options: Any) -> Outcome:  # noqa: ANN401
    return ground.spread(sources, store=out, **{"labels": False} | options)._data.outcome


def describe(outcome: Outcome, seconds: float) -> str:
    return f"{seconds:.2f} s, {outcome.blocks} blocks, {outcome.visits / outcome.blocks:.1f} visits a block"


def peak_of(*arguments: object) -> tuple[float, int]:
    """The seconds of CPU and the peak bytes of one command, in a process of its own."""
    start = sum(os.times()[2:4])
    command = [sys.executable, "-m", "gridwave", "distance", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        peak = 0
        while process.poll() is None:  # its own high-water mark: rusage would count this process's too
            found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
            peak = int(found[1]) << 10 if found else peak
            time.sleep(0.05)
    if process.returncode:
        sys.exit(f"{' '.join(command)} failed")
    return sum(os.times()[2:4]) - start, peak


def growth(name: str, small: tuple[float, int], large: tuple[float, int]) -> None:
    figures = "; ".join(f"{peak / 1e6:.0f} MB, {seconds:.1f} s of CPU" for seconds, peak in (small, large))
    report(f"{name}, 10^8 and 10^9 cells", figures, "at most 1.5x the memory", large[1] <= 1.5 * small[1])


def memory(folder: Path) -> None:
    def peak(side: int) -> tuple[float, int]:
        porous(pores := folder / f"pores-{side}.zarr", side)
        return peak_of(pores, "--source-face", "0:first", "-o", folder / f"steps-{side}.zarr")

    growth("steps in pores", peak(464), peak(1000))


def continent(folder: Path) -> None:
    def peak(side: int) -> tuple[float, int]:
        subprocess.run([sys.executable, EXAMPLES / "continent.py", str(side)], cwd=folder, check=True)
        friction, points, out = folder / "friction.tif", folder / "towns.csv", folder / f"minutes-{side}.zarr"
        return peak_of(friction, "--cost", friction, "--source-points", points, "-o", out)

    growth("times over friction", peak(10_000), peak(31_623))


def compare(
    name: str,
    folder: Path,
    most: int,
    passable: NDArray[Any],
    sources: object,
    cost: object = None,
    labels: bool = False,
    **options: Any,  # noqa: ANN401
) -> None:
    """From store to store: loading, one wave and storing, against blocks. `options` are the Map's."""
    out, chunks = folder / "out.zarr", choose_chunks(passable.shape)
    mask, costs = (
        None if array is None else zarr.create_array(folder / file, data=array, chunks=chunks, overwrite=True)
        for file, array in (("mask.zarr", passable), ("cost.zarr", cost))
    )
    asked = {"labels": None if labels else False}

    def in_memory() -> NDArray[Any]:
        field = gridwave.Map(mask[...], cost=costs and costs[...], copy=False, **options).spread(
            sources, **asked
        )
        for name, array in {"times": field.times, **({"labels": field.labels} if labels else {})}.items():
            zarr.create_array(out / name, data=array, chunks=chunks, compressors=ZstdCodec(level=1))
        return field.times

    (whole, field), (ours, outcome) = best(
        out, in_memory, lambda: solve(gridwave.Map(mask, cost=costs, **options), sources, out, **asked)
    )
    if not np.array_equal(outcome.field[...], field):
        sys.exit(f"{name}: the fields differ")
    print(f"       in memory {whole:.2f} s; in blocks {describe(outcome, ours)}")
    report(name, f"{ours / whole:.2f}x the time", f"at most {most}x", ours <= most * whole)


def store(folder: Path) -> None:
    rng, side = np.random.default_rng(0), 4096
    cost = np.float32(10 ** rng.uniform(-1, 1, (side // 64,) * 2)).repeat(64, 0).repeat(64, 1)
    cost *= 1 + rng.random(cost.shape, np.float32)
    land, towns = np.ones(cost.shape, bool), rng.integers(side, size=(70, 2))
    compare("times, friction 4096^2, 1 source", folder, 3, land, towns[:1], cost, spacing=1)
    compare("times, friction 4096^2, 70 sources", folder, 3, land, towns, cost, spacing=1)
    compare("catchments, friction 4096^2, 70 sources", folder, 3, land, towns, cost, True, spacing=1)
    del cost, land
    try:
        passable, source = GRIDS["sandstone 400^3"]()
    except FileNotFoundError:
        print("sandstone: skipped, because it needs ../shared/data")
        return
    compare("steps, sandstone", folder, 3, passable, source, steps=True)
    compare("lengths, sandstone", folder, 3, passable, source, spacing=1, connectivity=3)


def serpentine(folder: Path) -> None:
    passable = np.ones((3000, 3000), bool)
    passable[1::4, :-1] = passable[3::4, 1:] = False
    for way, grid in (("rows", passable), ("columns", passable.T.copy())):
        compare(f"steps, serpentine 3000^2 along {way}", folder, 10, grid, (0, 0), steps=True)
        compare(f"lengths, serpentine 3000^2 along {way}", folder, 10, grid, (0, 0), connectivity=1)


def workers(folder: Path) -> None:
    from distributed import Client, LocalCluster

    volume, out = porous(folder / "cube.zarr", 512), folder / "out.zarr"

    def run(**options: Any) -> Callable[[], Outcome]:  # noqa: ANN401
        return lambda: solve(gridwave.Map(volume, steps=True), gridwave.Face(0, "first"), out, **options)

    def race(kind: str, *calls: Callable[[], Outcome]) -> None:
        (one, first), (two, second) = best(out, *calls)
        print(f"       porous 512^3, one: {describe(first, one)}; two: {describe(second, two)}")
        report(f"two {kind} against one", f"{one / two:.2f}x", "at least 1.5x", one >= 1.5 * two)

    def cluster(count: int) -> LocalCluster:
        local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
        return LocalCluster(n_workers=count, threads_per_worker=1, **local)

    race("threads", run(workers=1), run(workers=2))
    with cluster(1) as small, cluster(2) as large, Client(small) as one, Client(large) as two:
        race("Dask workers", run(client=one), run(client=two))
        start = time.process_time()
        _, outcome = afresh(out, run(client=two))
        cost = (time.process_time() - start) / outcome.visits
        print(f"       driver and scheduler together: {cost * 1e3:.0f} ms of CPU a visit")


def main() -> None:
    parts = {part.__name__: part for part in (store, serpentine, workers, memory, continent)}
    for name in sys.argv[1:] or parts:
        if name in ("memory", "continent") and sys.platform != "linux":
            print(f"{name}: skipped, because it reads the peak from Linux's /proc")
            continue
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
