"""Make a friction map too large to load, friction.tif, and 1,000 towns on it, towns.csv.

    python examples/continent.py [SIDE]      # 31623 gives 10^9 cells

The map is in longitude and latitude, and holds minutes a metre. Its lakes are no-data. It is written a tile
at a time, with rasterio, from the extra `geo`.
"""

import csv
import sys
from pathlib import Path

import numpy as np
import rasterio
from numpy.typing import NDArray
from rasterio.transform import from_bounds, xy

TILE, TOWNS, LAKE = 512, 1000, -1

side = int(sys.argv[1]) if sys.argv[1:] else 1024
rng = np.random.default_rng(0)
waves = rng.normal(size=(24, 2)) * np.geomspace(5, 500, 24)[:, None]  # broad plains, and small hills
phases, weights = rng.uniform(0, 2 * np.pi, 24), np.geomspace(0.6, 0.1, 24)


def friction(rows: NDArray[np.int_], columns: NDArray[np.int_]) -> NDArray[np.float32]:
    down, across = np.outer(rows / side, waves[:, 0]) + phases, np.outer(columns / side, waves[:, 1])
    roughness = np.float32((weights * np.exp(1j * down) @ np.exp(1j * across).T).real)
    minutes = np.round(0.012 * np.exp(roughness), 4)
    minutes[rows % 500 == 250] = minutes[:, columns % 700 == 350] = 0.001  # roads
    return np.where(roughness < -1.6, np.float32(LAKE), minutes)


transform = from_bounds(10, -15, 40, 15, side, side)
layout = {"tiled": True, "blockxsize": TILE, "blockysize": TILE, "compress": "zstd", "zstd_level": 1}
place = {"crs": "EPSG:4326", "transform": transform, "nodata": LAKE, "bigtiff": "if_safer"}
with rasterio.open("friction.tif", "w", "GTiff", side, side, 1, dtype="float32", **layout, **place) as file:
    for _, tile in file.block_windows():
        file.write(friction(*(np.arange(*span) for span in tile.toranges())), 1, window=tile)

on_land = [cell for cell in rng.integers(side, size=(2 * TOWNS, 2)) if friction(cell[:1], cell[1:]) > 0]
with Path("towns.csv").open("w", newline="") as file:
    csv.writer(file).writerows([("lon", "lat"), *(xy(transform, *cell) for cell in on_land[:TOWNS])])
