"""Write hills.tif, heights in metres whose lakes are no-data; people.tif; and clinics.csv."""

import random
from pathlib import Path

import numpy as np

import gridwave

SHAPE, HILLS, SECOND = (200, 320), 60, 1 / 3600

if __name__ == "__main__":
    rng = random.Random(4)
    y, x = np.indices(SHAPE)
    height = np.full(SHAPE, 75.0)
    for _ in range(HILLS):
        row, column, width = SHAPE[0] * rng.random(), SHAPE[1] * rng.random(), 8 + 16 * rng.random()
        height += (450 * rng.random() - 180) * np.exp(-((y - row) ** 2 + (x - column) ** 2) / (2 * width**2))
    place = gridwave.Geometry([[0, SECOND, 30], [-SECOND, 0, -2], [0, 0, 1]], "EPSG:4326")
    gridwave.write("hills.tif", np.ma.masked_less(height.round().astype(np.int16), 0), place)
    Path("clinics.csv").write_text(
        "name,lon,lat\nRidge,30.0101,-2.0102\nLakeside,30.0451,-2.0452\nEast Pass,30.0821,-2.0182\n"
    )
    people = np.where(height < 0, 0, np.round(40 / np.maximum(height, 20), 2))  # Most live low down.
    gridwave.write("people.tif", people.astype(np.float32), place)
