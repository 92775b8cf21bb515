"""Fields over friction maps, where roads make costs jump, beside the peers.

Usage: python -m benchmarks.bench_friction [fields] [job]
  fields  travel_time() with all neighbours, and the default: 16-way moves with 30 labels
  job     the command, from a GeoTIFF of 23 million cells and 30 towns to two GeoTIFFs, beside GRASS
The libraries charge the cell entered, so they are only timed. The job needs GRASS (Debian's grass-core).
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import dijkstra3d
import numpy as np
import tifffile
from bioimage_cpp.distance import dijkstra_distance_field
from numpy.typing import NDArray
from scipy import ndimage

import gridwave
from benchmarks.bench_times import smooth_cost
from benchmarks.grids import DATA, summary
from benchmarks.harness import report, timed

Cost = NDArray[np.float64]


def land_cover(shape: tuple[int, int]) -> Cost:
    """Patches that cost 12 to 60, crossed by winding roads one cell wide that cost 1."""
    rng = np.random.default_rng(1)
    patches = ndimage.gaussian_filter(rng.random(shape), 6)
    cost = np.array([12.0, 15, 24, 40, 60])[np.digitize(patches, np.quantile(patches, [0.2, 0.4, 0.6, 0.8]))]
    blobs = ndimage.gaussian_filter(rng.random(shape), 40) > 0.5
    cost[blobs ^ ndimage.binary_erosion(blobs)] = 1
    return cost


def mirrored(cost: Cost, shape: tuple[int, ...]) -> Cost:
    return np.pad(cost, [(0, more) for more in np.subtract(shape, cost.shape)], "symmetric")


def maps() -> Iterator[tuple[str, Cost]]:
    if (DATA / "senegal").exists():
        senegal = tifffile.imread(DATA / "senegal/friction.tif").astype(float)
        yield "Senegal, mirrored", mirrored(senegal, tuple(3 * side for side in senegal.shape))
    else:
        print("Senegal: skipped, because it needs ../shared/data")
    yield "land cover", land_cover((2000, 2000))
    yield "smooth", smooth_cost((2000, 2000))


def towns(shape: tuple[int, ...]) -> NDArray[np.int64]:
    return np.random.default_rng(0).integers(0, shape, (30, 2))


def labels(ground: gridwave.Map, sources: NDArray[np.int64]) -> object:
    return ground.spread(sources).labels


def fields() -> None:
    print("nanoseconds a cell")
    ratios, prices = [], []
    for name, cost in maps():
        everywhere, source = np.ones(cost.shape, bool), tuple(side // 3 for side in cost.shape)
        ours = partial(gridwave.travel_time, everywhere, source, cost=cost, connectivity=2)
        options = {"costs": cost, "cost_mode": "node_times_physical", "number_of_threads": 0}
        row = {
            "gridwave": timed(ours)[0],
            "(one worker)": timed(ours, workers=1)[0],
            "default": timed(labels, gridwave.Map(everywhere, cost=cost, spacing=30), towns(cost.shape))[0],
            "dijkstra3d": timed(dijkstra3d.distance_field, cost.astype(np.float32).T, source[::-1])[0],
            "bioimage-cpp": timed(dijkstra_distance_field, everywhere, source, **options)[0],
        }
        ratios.append(min(row["dijkstra3d"], row["bioimage-cpp"]) / row["gridwave"])
        prices.append(row["default"] / row["gridwave"])
        times = (f"{who} {seconds / cost.size * 1e9:.1f}" for who, seconds in row.items())
        print(f"{name:18}", *times, f"{ratios[-1]:.1f}x", sep="  ", flush=True)
    target = "at least 25x with AVX-512, and 15x with AVX2"
    report(
        "friction, over the fastest library", summary(ratios), target, statistics.geometric_mean(ratios) >= 15
    )
    report("the default, with labels", f"{max(prices):.1f}x as long", "at most 2.5x", max(prices) <= 2.5)


def run(command: str, folder: Path) -> float:
    """Its seconds."""
    start = time.perf_counter()
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - start


def peak_bytes(command: str, folder: Path) -> int:
    """Through a small process, since a child's peak starts at the size of its parent."""
    script = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, capture_output=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    return 1024 * int(subprocess.check_output([sys.executable, "-c", script, *command.split()], cwd=folder))


def job() -> None:
    if not shutil.which("grass"):
        print("the whole job: skipped, because it needs GRASS")
        return
    cost = mirrored(land_cover((2000, 2000)), (4800, 4800)).astype(np.float32)
    place = gridwave.Geometry([[0, 30, 430_015], [-30, 0, 1_599_985], [0, 0, 1]], "EPSG:32628")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        gridwave.write(folder / "cost.tif", cost, place)
        np.savetxt(folder / "towns.csv", place.point(towns(cost.shape)), "%d", ",", header="x,y", comments="")
        command = (
            f"{sys.executable} -m gridwave distance cost.tif --cost cost.tif "
            "--source-points towns.csv --world -o times.tif --nearest nearest.tif"
        )
        ours, memory = timed(run, command, folder)[0], peak_bytes(command, folder) / cost.size

        run("grass -c cost.tif project -e", folder)
        grass = "grass project/PERMANENT --exec"
        run(f"{grass} r.in.gdal input=cost.tif output=cost", folder)
        run(f"{grass} v.in.ascii input=towns.csv output=towns separator=comma skip=1", folder)
        theirs = run(
            f"{grass} r.cost -k input=cost start_points=towns output=t nearest=n memory=3000", folder
        )
    measured = f"{ours:.2f} s against {theirs:.1f}, {theirs / ours:.1f}x"
    report("the whole job, beside r.cost -k alone", measured, "at least 20x", theirs >= 20 * ours)
    report("its memory", f"{memory:.1f} bytes a cell", "under 28", memory < 28)


def main() -> None:
    parts = {"fields": fields, "job": job}
    for name in sys.argv[1:] or parts:
        parts[name]()


if __name__ == "__main__":
    main()
