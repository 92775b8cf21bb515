"""Write hills.tif, heights in metres whose lakes are no-data, and clinics.csv, as a spreadsheet saves it."""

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
        "label,lon,lat\n11,30.0101,-2.0102\n12,30.0451,-2.0452\n13,30.0821,-2.0182\n"
    )
